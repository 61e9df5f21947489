/* What stands in for support/os/, and for the parts of the compiler that need a real machine.
 *
 * A browser has no terminal, no files, no other programs and no `longjmp`, which the reader of
 * stored quadruples uses. The engine refuses every option that would lead to them. */
#include "support/os/system.h"
#include "codegen/codegen.h"
#include "ir/profile.h"
#include "ir/read.h"
#include "support/os/file.h"

#include <errno.h>

bool is_terminal(int file)
{
    (void)file;
    return false;
}

const char *current_folder(Arena *arena)
{
    (void)arena;
    return ".";
}

double clock_seconds(void)
{
    return 0;
}

int64_t peak_memory_bytes(void)
{
    return 0;
}

bool file_read(const char *path, size_t limit, Text *text)
{
    (void)path, (void)limit, (void)text;
    errno = ENOENT;
    return false;
}

const char *path_destination(Arena *arena, const char *path)
{
    (void)arena;
    return path;
}

bool is_fragment_text(const Source *source)
{
    (void)source;
    return false;
}

Program *read_program(Arena *arena, Diagnostics *diagnostics)
{
    (void)arena, (void)diagnostics;
    internal_error("the playground reads no quadruples");
}

Status llvm_emit_assembly(Program *program, const CodegenOptions *options, Text *out)
{
    (void)program, (void)options, (void)out;
    internal_error("the playground has no LLVM");
}

bool profile_instrument(Program *program, const char *path)
{
    (void)program, (void)path;
    internal_error("the playground has no profiles");
}

void profile_annotate(Program *program, Text *text, const char *path, Diagnostics *diagnostics)
{
    (void)program, (void)text, (void)path, (void)diagnostics;
    internal_error("the playground has no profiles");
}
