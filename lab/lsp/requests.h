/* The questions about one document that are answered at once. Each function gives the protocol's
 * result, or NULL for `null`. */
#ifndef LAB_LSP_REQUESTS_H
#define LAB_LSP_REQUESTS_H

#include "lab/lsp/document.h"

/* What the client has said that it can show. */
typedef struct {
    bool markdown, nested_symbols;
} Client;

typedef struct {
    Document *document;
    Client client;
    const json_t *params;
    Point point, end;    /* its position, or the two ends of its range */
    Arena arena;         /* lasts until the answer is sent */
    const char *refusal; /* if an answer sets this, it is sent as an error */
    /* An answer that may hold thousands of ranges is written here, and its function gives NULL.
     * Jansson would take several times as long over it as the compiler takes over the program. */
    Text written;
} Request;

/* problems.c */
json_t *list_diagnostics(const Document *document);
json_t *answer_code_action(Request *request);
const char *title_of_mend(Arena *arena, const Positions *positions, const Diagnostic *diagnostic);

/* navigate.c */
json_t *answer_definition(Request *request);
json_t *answer_declaration(Request *request);
json_t *answer_references(Request *request);
json_t *answer_highlight(Request *request);
json_t *answer_symbols(Request *request);

/* Writes an array with an object for each mention of the symbol: `members`, and then its range. */
void write_mentions(Request *request, const Symbol *symbol, bool with_declarations,
                    const char *members);

/* rename.c */
json_t *answer_prepare_rename(Request *request);
json_t *answer_rename(Request *request);

/* describe.c */
json_t *answer_hover(Request *request);
json_t *answer_signature(Request *request);
json_t *answer_completion(Request *request);

/* As its declaration would read, such as "var n : integer". */
const char *declaration_spelling(Arena *arena, const Symbol *symbol);

#endif
