/* Checking a program as it is typed. */
#ifndef LAB_PLAYGROUND_ENGINE_CHECK_H
#define LAB_PLAYGROUND_ENGINE_CHECK_H

#include "support/source.h"

#include <jansson.h>

/* An array with a Diagnostic of protocol.ts for each that `pclc lsp` would give. */
json_t *check_source(Source source, Arena *arena);

#endif
