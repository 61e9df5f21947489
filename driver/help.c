/* --help. The texts are the files in driver/help/. */
#include "driver/commands.h"

#include "support/embedded.h"
#include "support/os/output.h"

#include <stdio.h>

bool wants_help(int count, const char *const *args)
{
    for (int i = 0; i < count; i++)
        if (strcmp(args[i], "--help") == 0 || strcmp(args[i], "-h") == 0)
            return true;
    return false;
}

Status print_help(const char *name)
{
    char path[64];
    snprintf(path, sizeof path, "driver/help/%s.txt", name);
    const EmbeddedFile *file = embedded_find(path);
    return output_write("-", &(Text){.bytes = (char *)file->bytes, .length = file->length});
}
