/* --print=symbols: the symbol table, scope by scope. */
#ifndef DRIVER_SYMBOLS_H
#define DRIVER_SYMBOLS_H

#include "opt/manager.h"
#include "support/source.h"

/* The source is a valid program. `options` selects the subprograms. */
void print_symbols(Text *out, Source source, const OptOptions *options);

#endif
