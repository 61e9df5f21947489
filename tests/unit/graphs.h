/* Random control-flow graphs, irreducible ones included, for testing analyses against their
 * definitions. */
#ifndef TESTS_UNIT_GRAPHS_H
#define TESTS_UNIT_GRAPHS_H

#include "ir/ir.h"

/* A function in SSA form with one integer parameter, on which its blocks branch. */
Function *random_graph(unsigned seed);

/* Whether a path, which may be empty, leads from `from` to `to` without touching `avoided`. */
bool path_exists(const Block *from, const Block *to, const Block *avoided);

#endif
