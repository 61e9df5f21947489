/* Zip files as students' machines write them. `zip` itself would not: it keeps run bits, and
 * refuses names that lead outside. */
#ifndef TESTS_LAB_GRADE_ARCHIVES_H
#define TESTS_LAB_GRADE_ARCHIVES_H

#include "support/os/file.h"
#include "tests/lab/grade/mocks.h"

#include <zlib.h>

typedef struct {
    const char *name;
    const char *contents; /* or "<PATH", for those of a file in the test's folder */
    bool is_marked_utf8;
    uint32_t claimed_size; /* unless 0 */
} ZipEntry;

static inline void add_number(Text *out, int size, uint64_t number)
{
    for (int i = 0; i < size; i++)
        text_add_char(out, (char)(number >> 8 * i));
}

/* The fields that an entry's header and its line in the table of contents share. */
static inline void add_description(Text *out, const ZipEntry *entry, const Text *data)
{
    add_number(out, 2, 20);
    add_number(out, 2, entry->is_marked_utf8 ? 1 << 11 : 0);
    add_number(out, 2, 0);
    add_number(out, 4, 0x50210000);
    add_number(out, 4, crc32(0, (const Bytef *)text_string(data), (uInt)data->length));
    add_number(out, 4, data->length);
    add_number(out, 4, entry->claimed_size ? entry->claimed_size : data->length);
    add_number(out, 4, strlen(entry->name));
}

static inline void write_zip(const char *path, const ZipEntry *entries)
{
    Text zip = {0}, table = {0};
    int count = 0;
    for (const ZipEntry *entry = entries; entry->name; entry++, count++) {
        Text data = {0};
        if (*entry->contents == '<')
            ck_assert(file_read(test_path(entry->contents + 1), SIZE_MAX, &data));
        else
            text_add(&data, entry->contents);
        text_add_bytes(&table, "PK\1\2\24", 6);
        add_description(&table, entry, &data);
        add_number(&table, 2, 0);
        add_number(&table, 8, 0);
        add_number(&table, 4, zip.length);
        text_add(&table, entry->name);
        text_add(&zip, "PK\3\4");
        add_description(&zip, entry, &data);
        text_add(&zip, entry->name);
        text_add_bytes(&zip, data.bytes, data.length);
        text_free(&data);
    }
    size_t table_start = zip.length;
    text_add_bytes(&zip, text_string(&table), table.length);
    text_add_bytes(&zip, "PK\5\6\0\0\0", 8);
    add_number(&zip, 2, (uint64_t)count);
    add_number(&zip, 2, (uint64_t)count);
    add_number(&zip, 4, table.length);
    add_number(&zip, 6, table_start);
    put_file(path, "");
    ck_assert(file_write(test_path(path), zip.bytes, zip.length));
    text_free(&zip);
    text_free(&table);
}

#define PUT_ZIP(path, ...) write_zip(path, (const ZipEntry[]){__VA_ARGS__, {0}})
#define FILE_IN_ZIP(path, text)            \
    {                                      \
        .name = (path), .contents = (text) \
    }

#endif
