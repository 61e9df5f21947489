/* Whether flattening a shape pays.
 *
 * A branch that the processor predicts costs almost nothing, and lets it run ahead; one that it
 * mispredicts costs some fifteen cycles. A select always waits for its condition, and makes both
 * arms run. So the question is how regular the condition is, and how much work the arms hold. */
#ifndef OPT_CONTROL_IF_CONVERT_COST_H
#define OPT_CONTROL_IF_CONVERT_COST_H

#include "opt/analysis/loops.h"
#include "opt/control/if_convert/shape.h"
#include "opt/pass.h"

/* Why the branch should stay, in words for a remark; NULL if it should be flattened. `loop` is the
 * innermost one around the shape, or NULL. */
const char *reason_to_keep_branch(const IfShape *shape, const Loop *loop, Level level);

#endif
