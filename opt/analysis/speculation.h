/* Safe speculation: may memory be touched where the program might not have touched it?
 *
 *     while ... do if ready then s := s + x     =>     $1 := x; while ... do if ready then ...
 *
 * That load is right only if it cannot fault. Bytes can be loaded, and stored back unchanged, if
 *
 * 1. they lie *inside* an object. Either its size is known, or the program has just accessed them;
 * 2. and the object is *alive*: it has not been disposed of, nor has the call that owns it
 *    returned. A `var` parameter proves no such thing, since a dead object may be passed.
 *
 * Every answer rests on sizes, lifetimes and accesses that stand in the code. None rests on the
 * absence of a check, so no pass that removes checks can make one wrong. "Yes" is a proof, and "no"
 * may only mean that a search ran out of its budget. */
#ifndef OPT_ANALYSIS_SPECULATION_H
#define OPT_ANALYSIS_SPECULATION_H

#include "opt/analysis/alias.h"

/* Whether the location can be accessed just before `at`. */
bool can_speculate(const Aliases *aliases, const Location *location, const Quad *at);

/* Whether something in the loop may dispose of the location's object. If not, what is safe before
 * the loop is safe inside it. */
bool loop_may_dispose(const Aliases *aliases, const Loop *loop, const Location *location);

/* ---- Elements with a variable index ----
 * The element `array x, i` can be accessed if the array x exists and 0 <= i < its length. The
 * caller shows the second part, usually by a run-time test. */

/* For an OP_ARRAY: a number of elements that its array has at least, if it exists; or NULL. */
Value *known_length(const Quad *element);

/* Whether, just before `at`, the pointer leads to the start of a living array, or of a row that
 * lies inside one. */
bool array_exists(const Aliases *aliases, Value *array, const Quad *at);

/* The same for a pointer that the program holds, given that it is not nil. */
bool array_exists_unless_nil(const Aliases *aliases, Value *array, const Quad *at);

/* Whether the array exists wherever this quadruple has run, because it accesses an element. */
bool proves_array_exists(const Quad *quad, const Value *array);

#endif
