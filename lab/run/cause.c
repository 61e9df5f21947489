/* Each cause is recognised from the messages of the failed run, and checked against the files or
 * the sandbox. */
#include "lab/run/cause.h"

#include "lab/run/ending.h"
#include "lab/run/folders.h"
#include "support/os/file.h"

enum {
    SEARCHED_BYTES = 4096, /* of the messages, for the names of scripts */
    FIRST_LINE_BYTES = 256
};

/* The kernel takes the CR of `#!/bin/sh` CR LF as part of the interpreter's name, and then says
 * that the script does not exist. A shell takes it as part of each line's last word. */
static bool is_script_with_cr_lf(Confinement *confinement, const char *name)
{
    const char *path =
        *name == '/' ? name : path_join(&confinement->arena, confinement->work, name);
    Text text = {0};
    if (is_file(path))
        file_read(path, FIRST_LINE_BYTES, &text);
    const char *start = text_string(&text);
    bool is_script = strncmp(start, "#!", 2) == 0 || strcmp(path_extension(name), ".sh") == 0;
    bool has_cr_lf = strncmp(start + strcspn(start, "\r\n"), "\r\n", 2) == 0;
    text_free(&text);
    return is_script && has_cr_lf;
}

static bool starts_script_with_cr_lf(Confinement *confinement, const char *const *argv)
{
    const char *program = path_base(argv[0]);
    bool is_shell = strcmp(program, "sh") == 0 || strcmp(program, "bash") == 0;
    return is_script_with_cr_lf(confinement, is_shell && argv[1] ? argv[1] : argv[0]);
}

/* A shell or `make` names the script that it could not run, and `env` the interpreter. */
static bool blames_script_with_cr_lf(Confinement *confinement, const char *messages)
{
    if (!strstr(messages, "not found") && !strstr(messages, "No such file"))
        return false;
    if (strstr(messages, "env: ") && strstr(messages, "\\r"))
        return true;
    char *rest = arena_string(&confinement->arena, messages, strnlen(messages, SEARCHED_BYTES));
    for (const char *word; (word = strsep(&rest, " :'\"\n"));)
        if (*word && *word != '/' && is_script_with_cr_lf(confinement, word))
            return true;
    return false;
}

static const char *cause_in_sandbox(const Sandbox *sandbox, const char *messages)
{
    if (sandbox->landlock_version == 1 && strcasestr(messages, "cross-device link"))
        return "before Linux 5.19 the sandbox (Landlock 1) cannot let a file move to another "
               "folder; use a newer kernel, or --no-sandbox";
    if (sandbox->filters_calls &&
        (strstr(messages, "not resolve host") || strstr(messages, "failure in name resolution") ||
         strstr(messages, "Could not transfer artifact") || strstr(messages, "offline mode")))
        return "the sandbox has no network; fetch the libraries that it needs beforehand";
    return NULL;
}

static const char *cause_in(Confinement *confinement, const char *messages)
{
    if (blames_script_with_cr_lf(confinement, messages))
        return "a script that it calls has Windows line ends (CR LF); save that with LF";
    return cause_in_sandbox(confinement->sandbox, messages);
}

const char *find_cause(Confinement *confinement, const char *const *argv, const Run *run)
{
    if (starts_script_with_cr_lf(confinement, argv))
        return "its script has Windows line ends (CR LF); save it with LF";
    const char *cause = cause_in(confinement, text_string(&run->process.err));
    return cause ? cause : cause_in(confinement, text_string(&run->process.out));
}
