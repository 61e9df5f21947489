/* Instructions that ask whether the processor runs vectors of some size. The runtime has found that
 * out at the start, and under -march the answer is known already. */
#include "codegen/x86/select/selector.h"

#include "ir/cfg.h"

static bool is_promised(const Selector *selector, const Quad *supports)
{
    return arg(supports, 0)->constant.integer <= longest_vector(selector->module->options->march);
}

/* The answer is yes on CC_AE. */
static void ask_runtime(Selector *selector, const Quad *supports)
{
    put2(&selector->at, X_CMP, at_symbol(selector->module->vector_size),
         immediate((int32_t)arg(supports, 0)->constant.integer))
        ->size = 1;
}

void select_supports(Selector *selector, const Quad *quad, Operand result)
{
    if (selector->module->options->march == MARCH_DISPATCH) {
        ask_runtime(selector, quad);
        put1(&selector->at, X_SET, result)->condition = CC_AE;
    } else {
        put2(&selector->at, X_MOV, result, immediate(is_promised(selector, quad)));
    }
}

void select_branch_on_support(Selector *selector, const Quad *branch)
{
    const Quad *supports = arg(branch, 0)->def;
    int edge = edge_with_vectors(branch);
    if (selector->module->options->march == MARCH_DISPATCH) {
        ask_runtime(selector, supports);
        put0(&selector->at, X_BRANCH)->condition = edge == 0 ? CC_AE : CC_B;
    } else {
        put1(&selector->at, X_DECIDED, immediate(is_promised(selector, supports) ? edge : !edge));
    }
}
