/* pclc lsp: a language server on standard input and output. */
#ifndef LAB_LSP_LSP_H
#define LAB_LSP_LSP_H

#include "support/base.h"

Status lsp_main(int count, const char *const *args);

#endif
