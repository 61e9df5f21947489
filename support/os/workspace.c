/* Temporary folders that clean up after themselves. */
#include "support/os/workspace.h"

#include "support/os/file.h"
#include "support/os/process.h"

#include <errno.h>

Status workspace_open(Workspace *workspace)
{
    *workspace = (Workspace){.hold = interrupts_hold()};
    workspace->folder = temp_folder_create(&workspace->arena);
    if (!workspace->folder)
        return usage_error("cannot make a temporary folder in $TMPDIR or /tmp: %s",
                           strerror(errno));
    return STATUS_OK;
}

const char *workspace_path(Workspace *workspace, const char *name)
{
    return arena_printf(&workspace->arena, "%s/%s", workspace->folder, name);
}

void workspace_close(Workspace *workspace)
{
    if (workspace->folder)
        folder_remove(workspace->folder);
    arena_free(&workspace->arena);
    interrupts_release(&workspace->hold);
}
