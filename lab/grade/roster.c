/* Reading the roster. Where commas mark decimals, as in Greece, spreadsheets separate the fields
 * of a CSV file with semicolons. */
#include "lab/grade/roster.h"

#include "lab/grade/names.h"
#include "support/map.h"
#include "support/os/file.h"
#include "support/source.h"

#include <errno.h>
#include <strings.h>

enum {
    ROSTER_LIMIT = 1 << 20
};

typedef struct {
    Arena *arena;
    const char *path, *next;
    char separator;
    int line; /* on which the last record began */
    int lines_read;
} Reader;

/* Takes a field, without the blanks around it. Returns NULL if its quotes are not closed. */
static const char *take_field(Reader *reader)
{
    Text field = {0};
    const char *next = reader->next + strspn(reader->next, " ");
    bool is_quoted = *next == '"';
    for (next += is_quoted; *next; next++) {
        if (is_quoted && *next == '"' && *++next != '"')
            is_quoted = false;
        if (!*next || (!is_quoted && (*next == reader->separator || strchr("\r\n", *next))))
            break;
        reader->lines_read += *next == '\n';
        text_add_char(&field, *next);
    }
    reader->next = next;
    while (field.length > 0 && strchr(" \t", field.bytes[field.length - 1]))
        field.length--;
    const char *copy = arena_string(reader->arena, text_string(&field), field.length);
    text_free(&field);
    return is_quoted ? NULL : copy + strspn(copy, " \t");
}

/* Takes a line's fields, without the empty ones at its end. */
static Status take_record(Reader *reader, StringVec *fields)
{
    reader->line = ++reader->lines_read;
    *fields = (StringVec){0};
    for (bool has_more = true; has_more; reader->next += has_more) {
        const char *field = take_field(reader);
        if (!field)
            return usage_error("%s:%d: a quote is not closed", reader->path, reader->line);
        VEC_PUSH(reader->arena, fields, field);
        has_more = *reader->next == reader->separator;
    }
    reader->next += *reader->next == '\r';
    reader->next += *reader->next == '\n';
    while (fields->count > 0 && !*VEC_LAST(fields))
        fields->count--;
    return STATUS_OK;
}

static int column_of(StringVec header, const char *name)
{
    for (int i = 0; i < header.count; i++)
        if (strcasecmp(header.items[i], name) == 0)
            return i;
    return -1;
}

/* The header is the first line with a field `student`, and it tells the separator. */
static Status take_header(Reader *reader, StringVec *header)
{
    while (*reader->next) {
        Reader start = *reader;
        for (const char *separator = ",;\t"; *separator; separator++) {
            *reader = start;
            reader->separator = *separator;
            if (take_record(reader, header) != STATUS_OK)
                return STATUS_USAGE;
            if (column_of(*header, "student") >= 0)
                return STATUS_OK;
        }
    }
    return usage_error("%s: the roster needs a column 'student'", reader->path);
}

static const char *field_of(StringVec header, StringVec fields, const char *name)
{
    int column = column_of(header, name);
    return column >= 0 && column < fields.count && *fields.items[column] ? fields.items[column]
                                                                         : NULL;
}

static Status add_student(Roster *roster, const Reader *reader, StringVec header, StringVec fields,
                          NameTable *seen)
{
    Student student = {field_of(header, fields, "student"),    field_of(header, fields, "id"),
                       field_of(header, fields, "build"),      field_of(header, fields, "compiler"),
                       field_of(header, fields, "executable"), .line = reader->line};
    if (fields.count > header.count)
        return usage_error("%s:%d: there are more fields than columns; a field with a '%c' needs "
                           "quotes",
                           reader->path, reader->line, reader->separator);
    if (!student.name)
        return usage_error("%s:%d: the student has no name", reader->path, reader->line);
    if (student.executable && (*student.executable == '/' || strstr(student.executable, "..")))
        return usage_error("%s:%d: the executable must lie in the compiler's folder", reader->path,
                           reader->line);
    const char *identity = student.id ? student.id : student.name;
    if (name_find(seen, identity, strlen(identity)))
        return usage_error("%s:%d: '%s' is on the roster twice", reader->path, reader->line,
                           identity);
    name_intern(reader->arena, seen, identity, strlen(identity));
    student.key = name_key(reader->arena, student.name);
    VEC_PUSH(reader->arena, &roster->students, student);
    return STATUS_OK;
}

static Status read_students(Roster *roster, Reader *reader)
{
    StringVec header = {0}, fields;
    NameTable seen = {0};
    Status status = take_header(reader, &header);
    roster->has_ids = column_of(header, "id") >= 0;
    while (status == STATUS_OK && *reader->next) {
        status = take_record(reader, &fields);
        if (status == STATUS_OK && fields.count > 0)
            status = add_student(roster, reader, header, fields, &seen);
    }
    return status;
}

Status roster_read(Roster *roster, Arena *arena, const char *path)
{
    Text text = {0};
    Status status;
    if (!file_read(path, ROSTER_LIMIT, &text))
        status = usage_error("cannot read '%s': %s", path, strerror(errno));
    else if (text.length > ROSTER_LIMIT)
        status = usage_error("%s: a roster may have 1 MiB at most", path);
    else if (strlen(text.bytes) < text.length)
        status =
            usage_error("%s: this is a workbook, or text in UTF-16; save it as CSV UTF-8", path);
    else
        status = read_students(
            roster, &(Reader){arena, path, .next = name_in_utf8(arena, without_mark(&text).bytes)});
    text_free(&text);
    return status;
}
