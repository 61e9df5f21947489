/* Loop-invariant code motion, for passes that want it done to one loop in the middle of their work.
 */
#ifndef OPT_CLASSIC_LICM_H
#define OPT_CLASSIC_LICM_H

#include "opt/analysis/alias.h"
#include "opt/pass.h"

/* Moves code from the loop's own blocks to its preheader, which may be younger than the analysis.
 */
void licm_hoist(PassContext *context, const Aliases *aliases, const Loop *loop);

#endif
