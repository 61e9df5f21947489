/* gzip runs as a tool, as Graphviz does, so that the compiler links no library for it. */
#include "lab/explore/pack.h"

#include "support/file.h"
#include "support/process.h"
#include "support/workspace.h"

static void add_base64(Text *out, const Text *data)
{
    static const char digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    for (size_t at = 0; at < data->length; at += 3) {
        unsigned char bytes[3] = {0};
        size_t count = MIN(sizeof bytes, data->length - at);
        memcpy(bytes, data->bytes + at, count);
        int group = bytes[0] << 16 | bytes[1] << 8 | bytes[2];
        for (size_t i = 0; i < 4; i++)
            text_add_bytes(out, i <= count ? &digits[group >> (18 - 6 * i) & 63] : "=", 1);
    }
}

static bool add_packed_file(Text *out, const char *path)
{
    ProcessResult result =
        process_run(&(Command){.argv = (const char *[]){"gzip", "-3n", NULL}, .input_path = path});
    bool is_packed = process_succeeded(&result);
    if (is_packed) {
        text_add_char(out, '"');
        add_base64(out, &result.out);
        text_add_char(out, '"');
    }
    process_result_free(&result);
    return is_packed;
}

bool add_packed(Text *out, const Text *data)
{
    Workspace workspace;
    bool is_packed = false;
    if (workspace_open(&workspace) == STATUS_OK) {
        const char *path = workspace_path(&workspace, "data.json");
        is_packed = file_write(path, data->bytes, data->length) && add_packed_file(out, path);
    }
    workspace_close(&workspace);
    return is_packed;
}
