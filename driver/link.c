/* Assembling and linking.
 *
 * The run-time library for the host is built into pclc as an object file. For the other target its
 * sources are, and the cross compiler that links a program compiles them first. So pclc can be
 * built without a cross compiler, and still use one later. */
#include "driver/link.h"

#include "driver/machine.h"
#include "ir/notation.h"
#include "support/embedded.h"
#include "support/os/file.h"
#include "support/os/workspace.h"
#include "support/source.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>

#define RUNTIME_SOURCES "runtime-source/" /* among the embedded files */

typedef struct {
    Target target;
    StringVec cc;
    bool is_system_cc; /* the host's own `cc`, which needs no questioning */
    Workspace workspace;
} Linker;

/* ---- The C compiler ---- */

Status cc_command(Arena *arena, Target target, StringVec *words)
{
    const char *chosen = getenv("PCLC_CC");
    if (chosen && !command_split(arena, chosen, words))
        return usage_error("a quote is not closed in PCLC_CC='%s'", chosen);
    if (words->count == 0)
        VEC_PUSH(arena, words,
                 target == host_target()
                     ? "cc"
                     : arena_printf(arena, "%s-linux-gnu-gcc", target_name(target)));
    return STATUS_OK;
}

static Status linker_open(Linker *linker, Target target)
{
    *linker = (Linker){.target = target};
    Status status = workspace_open(&linker->workspace);
    if (status == STATUS_OK)
        status = cc_command(&linker->workspace.arena, target, &linker->cc);
    linker->is_system_cc =
        target == host_target() && linker->cc.count == 1 && strcmp(linker->cc.items[0], "cc") == 0;
    return status;
}

/* Runs cc on the `files`, with the options in `rest`, which ends in NULL. */
static ProcessResult run_cc(Linker *linker, StringVec files, const char *const *rest)
{
    Arena *arena = &linker->workspace.arena;
    StringVec argv = {0};
    for (int i = 0; i < linker->cc.count; i++)
        VEC_PUSH(arena, &argv, linker->cc.items[i]);
    for (int i = 0; i < files.count; i++)
        VEC_PUSH(arena, &argv, files.items[i]);
    do
        VEC_PUSH(arena, &argv, *rest);
    while (*rest++);
    /* So cc's own temporary files vanish with our folder, even if it is interrupted. */
    return process_run(&(Command){.argv = argv.items, .temp_folder = linker->workspace.folder});
}

static const char *package_for(Target target)
{
    if (target == host_target())
        return "gcc libc6-dev";
    return target == TARGET_AARCH64 ? "gcc-aarch64-linux-gnu libc6-dev-arm64-cross"
                                    : "gcc-x86-64-linux-gnu libc6-dev-amd64-cross";
}

/* A compiler for another processor would refuse each line of the assembly, and never say why. One
 * that does not tell its machine, such as a script, is trusted. */
static Status check_cc(Linker *linker)
{
    if (linker->is_system_cc)
        return STATUS_OK;
    ProcessResult cc = run_cc(linker, (StringVec){0}, (const char *[]){"-dumpmachine", NULL});
    const char *triple = text_string(&cc.out);
    const char *processor = arena_string(&linker->workspace.arena, triple, strcspn(triple, "-\n"));
    Target found;
    bool tells = process_succeeded(&cc) && triple[strlen(processor)] == '-';
    bool is_wrong = tells && !(target_find(processor, &found) && found == linker->target);
    process_result_free(&cc);
    if (!is_wrong)
        return STATUS_OK;
    const char *wanted = target_name(linker->target);
    return usage_error("PCLC_CC names '%s', which compiles for %s, but the target is %s; name a "
                       "compiler such as %s-linux-gnu-gcc, or choose another --target",
                       linker->cc.items[0], processor, wanted, wanted);
}

/* Says why cc has failed at its `job`, if it has. Frees the result. */
static Status judge(const Linker *linker, ProcessResult cc, const char *job, const char *user_file)
{
    const char *name = linker->cc.items[0];
    fputs(text_string(&cc.err), stderr);
    process_result_free(&cc);
    if (process_succeeded(&cc))
        return STATUS_OK;
    if (cc.end == PROCESS_NOT_STARTED)
        return usage_error("cannot run '%s', which assembles and links: %s (on Debian or Ubuntu: "
                           "apt install %s; PCLC_CC names another)",
                           name, strerror(cc.code), package_for(linker->target));
    if (cc.end == PROCESS_INTERRUPTED)
        return STATUS_USAGE;
    if (user_file) {
        usage_error("'%s' does not assemble and link for %s", user_file,
                    target_name(linker->target));
        return STATUS_REJECTED;
    }
    return usage_error("'%s' could not %s", name, job);
}

static Status cannot_write(const Linker *linker)
{
    return usage_error("cannot write in '%s': %s", linker->workspace.folder, strerror(errno));
}

/* ---- The run-time library ---- */

static Status compile_runtime(Linker *linker, const char *path)
{
    Workspace *workspace = &linker->workspace;
    StringVec sources = {0};
    for (const EmbeddedFile *file = embedded_files; file->path; file++) {
        if (strncmp(file->path, RUNTIME_SOURCES, strlen(RUNTIME_SOURCES)) != 0)
            continue;
        const char *copy = workspace_path(workspace, file->path + strlen(RUNTIME_SOURCES));
        if (!make_folder_of(&workspace->arena, copy) ||
            !file_write(copy, file->bytes, file->length))
            return cannot_write(linker);
        if (has_extension(copy, ".c"))
            VEC_PUSH(&workspace->arena, &sources, copy);
    }
    const char *flags = arena_printf(&workspace->arena, "@%s/runtime/flags.txt", workspace->folder);
    const char *rest[] = {flags, "-I", workspace->folder, "-r", "-nostdlib", "-o", path, NULL};
    const char *job = arena_printf(&workspace->arena,
                                   "compile the run-time library (on Debian or Ubuntu: apt "
                                   "install %s)",
                                   package_for(linker->target));
    return judge(linker, run_cc(linker, sources, rest), job, NULL);
}

static Status write_runtime(Linker *linker, const char *path)
{
    if (linker->target != host_target())
        return compile_runtime(linker, path);
    const EmbeddedFile *object = embedded_find("runtime.o");
    return file_write(path, object->bytes, object->length) ? STATUS_OK : cannot_write(linker);
}

Status runtime_object(Target target, Text *out)
{
    if (target == host_target()) {
        const EmbeddedFile *object = embedded_find("runtime.o");
        text_add_bytes(out, object->bytes, object->length);
        return STATUS_OK;
    }
    Linker linker;
    Status status = linker_open(&linker, target);
    if (status == STATUS_OK)
        status = check_cc(&linker);
    if (status == STATUS_OK) {
        const char *path = workspace_path(&linker.workspace, "runtime.o");
        status = compile_runtime(&linker, path);
        if (status == STATUS_OK && !file_read(path, SIZE_MAX, out))
            status =
                usage_error("'%s' made no object file: %s", linker.cc.items[0], strerror(errno));
    }
    workspace_close(&linker.workspace);
    return status;
}

/* ---- A program ---- */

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

static Status link_with(Linker *linker, const Text *assemblies, int count, const char *user_file,
                        const char *path)
{
    Workspace *workspace = &linker->workspace;
    const char *runtime = workspace_path(workspace, "runtime.o");
    if (check_cc(linker) != STATUS_OK || write_runtime(linker, runtime) != STATUS_OK)
        return STATUS_USAGE;
    StringVec files = {0};
    for (int i = 0; i < count; i++) {
        VEC_PUSH(&workspace->arena, &files,
                 arena_printf(&workspace->arena, "%s/%d.s", workspace->folder, i));
        if (!write_assembly(VEC_LAST(&files), &assemblies[i], user_file))
            return cannot_write(linker);
    }
    const char *rest[] = {runtime, "-no-pie", "-lm", "-o", path, NULL};
    return judge(linker, run_cc(linker, files, rest), "assemble and link the program", user_file);
}

Status link_executable(Target target, const Text *assemblies, int count, const char *user_file,
                       const char *path)
{
    Linker linker;
    Status status = linker_open(&linker, target);
    if (status == STATUS_OK)
        status = link_with(&linker, assemblies, count, user_file, path);
    workspace_close(&linker.workspace);
    return status;
}
