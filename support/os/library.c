/* Loading shared libraries. */
#include "support/os/library.h"

#include <dlfcn.h>
#include <string.h>

bool library_is_loaded(const char *name)
{
    return dlopen(name, RTLD_LAZY | RTLD_NOLOAD) != NULL;
}

const char *library_load(const char *name, const LibraryFunction *functions, int count, void *table)
{
    void *library = dlopen(name, RTLD_LAZY);
    if (!library)
        return dlerror();
    for (int i = 0; i < count; i++) {
        void *address = dlsym(library, functions[i].symbol);
        if (!address)
            return dlerror();
        memcpy((char *)table + functions[i].offset, (const void *)&address, sizeof address);
    }
    return NULL;
}
