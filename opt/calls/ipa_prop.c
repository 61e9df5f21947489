/* ipa-prop: carries constants, ranges and array lengths across calls. Not written yet. */
#include "opt/passes.h"

void pass_ipa_prop(PassContext *context)
{
    (void)context;
}
