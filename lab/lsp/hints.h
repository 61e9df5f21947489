/* The optimiser's remarks for the margin: which checks stay and why, and which loops are
 * vectorised. */
#ifndef LAB_LSP_HINTS_H
#define LAB_LSP_HINTS_H

#include "driver/options.h"
#include "lab/lsp/document.h"

/* Optimises a document that has no errors. Gives the protocol's InlayHints, in the lines' order. */
json_t *find_hints(Document *document, const Options *options);

#endif
