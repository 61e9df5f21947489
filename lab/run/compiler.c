/* Finding the command of somebody else's compiler. */
#include "lab/run/compiler.h"

#include "lab/run/folders.h"
#include "lab/run/guess.h"
#include "support/os/file.h"
#include "support/os/process.h"

static const char *find_tool(Arena *arena, const char *name)
{
    StringVec folders = search_path(arena);
    for (int i = 0; i < folders.count; i++)
        if (is_executable(path_join(arena, folders.items[i], name)))
            return path_join(arena, folders.items[i], name);
    return NULL;
}

/* Tests run in another folder, so the files that the command names need their full paths. Each may
 * use what lies beside it. */
static void anchor_word(Compiler *compiler, Arena *arena, const char **word)
{
    if (**word != '/')
        *word = path_join(arena, path_resolve(arena, "."), *word);
    const char *resolved = path_resolve(arena, *word);
    const char *folder = is_folder(resolved) ? resolved : path_parent(arena, resolved);
    const char *library = path_resolve(arena, path_join(arena, folder, "../lib"));
    VEC_PUSH(arena, &compiler->readable, folder);
    if (library && strcmp(path_base(folder), "bin") == 0)
        VEC_PUSH(arena, &compiler->readable, library);
}

/* A bare word such as `build` may be a subcommand, whatever folder has that name. */
static bool is_path(const char *word)
{
    return is_file(word) || (strchr(word, '/') && is_folder(word));
}

Status compiler_set_command(Compiler *compiler, Arena *arena, const char *line, bool runs_in_copy)
{
    StringVec *words = &compiler->command;
    if (!command_split(arena, line, words) || words->count == 0)
        return usage_error("--compiler needs a command with its quotes closed, not '%s'", line);
    const char **program = &words->items[0];
    /* The course has students name their compilers pclc, and that name on $PATH is ours. */
    bool is_own_file = strchr(*program, '/') || (runs_in_copy && strcmp(*program, "pclc") == 0);
    const char *tool = is_own_file ? NULL : find_tool(arena, *program);
    if (tool)
        *program = tool;
    else if (runs_in_copy && !strchr(*program, '/'))
        *program = path_join(arena, ".", *program);
    if ((!runs_in_copy || **program == '/') && !is_executable(*program))
        return usage_error("cannot run the compiler '%s': %s", *program,
                           is_file(*program) ? "it is not executable" : "there is no such file");
    for (int i = 0; i < words->count; i++)
        if ((!runs_in_copy || words->items[i][0] == '/') && is_path(words->items[i]))
            anchor_word(compiler, arena, &words->items[i]);
    return STATUS_OK;
}

const char *compiler_find_command(Compiler *compiler, Arena *arena)
{
    return guess_compiler(arena, compiler->folder, &compiler->command);
}
