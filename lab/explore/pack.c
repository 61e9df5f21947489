/* Compression with zlib, and Base64. */
#include "lab/explore/pack.h"

#include <zlib.h>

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

void add_packed(Text *out, const Text *data)
{
    enum {
        QUICK_LEVEL = 3
    };
    Text packed = {0};
    uLongf length = compressBound(data->length);
    text_reserve(&packed, length);
    if (compress2((Bytef *)packed.bytes, &length, (const Bytef *)data->bytes, data->length,
                  QUICK_LEVEL) != Z_OK)
        require_memory(NULL); /* with that much room, nothing else can fail */
    packed.length = length;
    text_add_char(out, '"');
    add_base64(out, &packed);
    text_add_char(out, '"');
    text_free(&packed);
}
