/* The parts of a path. These need nothing of the system, so the playground has them too. */
#include "support/os/file.h"

const char *path_base(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

const char *path_extension(const char *path)
{
    const char *base = path_base(path), *dot = strrchr(base, '.');
    return dot && dot != base ? dot : base + strlen(base);
}

bool has_extension(const char *path, const char *extension)
{
    return equal_ignoring_case(path_extension(path), extension);
}
