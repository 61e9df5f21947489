/* Options that cannot take effect in a call are usage errors, so that none is silently ignored.
 *
 * The options that describe a build, such as -O2, -fNAME, -g, -march and --backend, are an
 * exception in a call that only stops before their stage or starts after it. There gcc accepts them
 * too, so that a Makefile can give one set of flags to every call. */
#ifndef DRIVER_EFFECT_H
#define DRIVER_EFFECT_H

#include "driver/options.h"

/* Reports the first such option. `language` is that of the input. */
Status check_options_take_effect(const Options *options, Language language, bool interprets);

/* Whether an option asks for a report on the passes, which must then run even if no code is kept.
 */
bool reports_on_passes(const Options *options);

/* Whether an option asks for any output or report, and does not just describe a build. */
bool asks_for_output(const Options *options);

#endif
