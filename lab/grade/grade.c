/* `pclc grade`. */
#include "lab/grade/grade.h"

#include "driver/commands.h"

Status grade_main(int count, const char *const *args)
{
    return wants_help(count, args) ? print_help("grade") : usage_error("grade runs no tests yet");
}
