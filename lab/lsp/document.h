/* A file that is open in the editor: its text as it is there, and what is known about that text. */
#ifndef LAB_LSP_DOCUMENT_H
#define LAB_LSP_DOCUMENT_H

#include "lab/lsp/names.h"
#include "lab/lsp/positions.h"

/* All but the URI and the text is made afresh after each edit, so nothing piles up. */
typedef struct {
    json_t *uri;
    Text text;
    Arena arena;
    Positions positions;
    Diagnostics diagnostics;
    Names *names; /* NULL until a request needs them */
} Document;

/* Applies a TextDocumentContentChangeEvent. Returns false if the JSON is none. */
bool document_edit(Document *document, const json_t *change);

/* Runs the compiler's front end, for the diagnostics. */
void document_check(Document *document, WarningSettings warnings);

const Names *document_names(Document *document);

/* A Location of the protocol. */
json_t *location_json(const Document *document, Span span);

void document_free(Document *document);

#endif
