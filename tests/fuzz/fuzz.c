/* What must hold after either parser, whatever its input was. */
#include "tests/fuzz/fuzz.h"

#include "ir/course/course.h"
#include "ir/print.h"
#include "ir/read.h"
#include "ir/verify.h"

static void examine_program(Program *program)
{
    Arena arena = {0};
    for (int i = 0; i < program->functions.count; i++) {
        Flaw flaw = verify_function(program->functions.items[i], &arena);
        if (flaw.message)
            internal_error("invalid quadruples: %s", flaw.message);
    }
    Text printed = {0};
    if (program->fragment)
        print_course(&printed, program);
    else
        print_program(&printed, program);
    Diagnostics diagnostics = {.source = {"printed.imm", printed.bytes, printed.length}};
    if (!read_program(&arena, &diagnostics))
        internal_error("%s, in:\n%s", diagnostics.list.items[0].message, printed.bytes);
    diagnostics_free(&diagnostics);
    if (!program->fragment)
        print_course(&printed, program);
    text_free(&printed);
    arena_free(&arena);
}

void examine_outcome(Program *program, Diagnostics *diagnostics)
{
    if ((program != NULL) != (diagnostics->error_count == 0))
        internal_error("%s", program ? "accepted with an error" : "rejected in silence");
    Text rendered = {0};
    diagnostics_render(diagnostics, &rendered);
    diagnostics->settings.json = true;
    diagnostics_render(diagnostics, &rendered);
    text_free(&rendered);
    diagnostics_free(diagnostics);
    if (program)
        examine_program(program);
}
