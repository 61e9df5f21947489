/* Assembling and linking. */
#include "driver/link.h"

#include "ir/notation.h"
#include "support/os/file.h"
#include "support/os/process.h"
#include "support/os/workspace.h"
#include "support/source.h"

#include <errno.h>
#include <stdio.h>

const EmbeddedFile *runtime_object(void)
{
    return embedded_find("runtime.o");
}

static Status judge(const ProcessResult *cc, const char *user_file)
{
    if (cc->end == PROCESS_NOT_STARTED)
        return usage_error("cannot run 'cc', which assembles and links: %s (on Debian or Ubuntu: "
                           "apt install gcc)",
                           strerror(cc->code));
    fputs(text_string(&cc->err), stderr);
    if (process_succeeded(cc))
        return STATUS_OK;
    if (cc->end == PROCESS_INTERRUPTED)
        return STATUS_USAGE;
    if (user_file) {
        usage_error("'%s' does not assemble and link", user_file);
        return STATUS_REJECTED;
    }
    return usage_error("'cc' could not assemble and link the program");
}

/* Without `.file` the linker records the name of a temporary object, which differs each time. The
 * line marker makes the assembler's messages name the user's file and not our copy of it. */
static bool write_assembly(const char *path, const Text *assembly, const char *user_file)
{
    Text marked = {0};
    text_add(&marked, ".file \"program\"\n");
    if (user_file) {
        text_add(&marked, "# 1 ");
        print_quoted(&marked, user_file, strlen(user_file));
        text_add_char(&marked, '\n');
    }
    Text unmarked = without_mark(assembly);
    text_add_bytes(&marked, unmarked.bytes, unmarked.length);
    bool written = file_write(path, marked.bytes, marked.length);
    text_free(&marked);
    return written;
}

static Status link_in(Workspace *workspace, const Text *assemblies, int count,
                      const char *user_file, const char *path)
{
    const char *folder = workspace->folder, *runtime = workspace_path(workspace, "runtime.o");
    bool written = file_write(runtime, runtime_object()->bytes, runtime_object()->length);
    StringVec argv = {0};
    VEC_PUSH(&workspace->arena, &argv, "cc");
    for (int i = 0; i < count && written; i++) {
        VEC_PUSH(&workspace->arena, &argv, arena_printf(&workspace->arena, "%s/%d.s", folder, i));
        written = write_assembly(VEC_LAST(&argv), &assemblies[i], user_file);
    }
    if (!written)
        return usage_error("cannot write in '%s': %s", folder, strerror(errno));
    const char *rest[] = {runtime, "-no-pie", "-lm", "-o", path, NULL};
    for (int i = 0; i < COUNT_OF(rest); i++)
        VEC_PUSH(&workspace->arena, &argv, rest[i]);

    /* So cc's own temporary files vanish with our folder, even if it is interrupted. */
    ProcessResult cc = process_run(&(Command){.argv = argv.items, .temp_folder = folder});
    Status status = judge(&cc, user_file);
    process_result_free(&cc);
    return status;
}

Status link_executable(const Text *assemblies, int count, const char *user_file, const char *path)
{
    Workspace workspace;
    Status status = workspace_open(&workspace);
    if (status == STATUS_OK)
        status = link_in(&workspace, assemblies, count, user_file, path);
    workspace_close(&workspace);
    return status;
}
