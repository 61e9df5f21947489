/* Taking a line of stored quadruples apart: names, numbers, strings and constants. */
#include "ir/read/reader.h"

#include <ctype.h>
#include <errno.h>
#include <stdlib.h>

void reader_fail(Reader *reader, Word word, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    const char *message = arena_vprintf(reader->scratch, format, args);
    va_end(args);
    const char *start = reader->lines.items[reader->line].bytes;
    size_t length = reader->lines.items[reader->line].length;
    if ((uintptr_t)word.text - (uintptr_t)start > length) /* it is only implied by this line */
        word = (Word){start, length};
    Pos pos = {reader->line + 1, character_count(start, (size_t)(word.text - start)) + 1};
    diagnose(reader->diagnostics, ERROR_QUADRUPLES,
             span_at(pos, character_count(word.text, word.length)), "%s", message);
    longjmp(reader->on_failure, 1);
}

void go_to_line(Reader *reader, int line)
{
    reader->line = line;
    reader->rest = (Word){reader->lines.items[line].bytes, reader->lines.items[line].length};
}

bool word_is(Word word, const char *text)
{
    size_t same = 0;
    while (same < word.length && text[same] && word.text[same] == text[same])
        same++;
    return same == word.length && !text[same];
}

static Word take(Word *word, size_t length)
{
    Word taken = {word->text, length};
    *word = (Word){word->text + length, word->length - length};
    return taken;
}

static void skip_blanks(Word *word)
{
    while (word->length > 0 && isspace((unsigned char)word->text[0]))
        take(word, 1);
}

static Word here(const Reader *reader)
{
    return (Word){reader->rest.text, 0};
}

bool take_if(Reader *reader, const char *text)
{
    skip_blanks(&reader->rest);
    size_t length = strlen(text);
    if (reader->rest.length < length || memcmp(reader->rest.text, text, length) != 0)
        return false;
    take(&reader->rest, length);
    return true;
}

void expect(Reader *reader, const char *text)
{
    if (!take_if(reader, text))
        reader_fail(reader, here(reader), "expected '%s'", text);
}

void expect_line_end(Reader *reader)
{
    skip_blanks(&reader->rest);
    if (reader->rest.length > 0)
        reader_fail(reader, reader->rest, "expected the end of the line");
}

static size_t name_length(Word word)
{
    size_t length = 0;
    for (; length < word.length; length++) {
        unsigned char byte = (unsigned char)word.text[length];
        if (!isalnum(byte) && byte != '_' && byte != '.' && byte != '$')
            break;
    }
    return length;
}

Word next_word(Reader *reader)
{
    skip_blanks(&reader->rest);
    return take(&reader->rest, name_length(reader->rest));
}

bool is_name(Word word)
{
    if (word.length == 0 || name_length(word) < word.length)
        return false;
    return !isdigit((unsigned char)word.text[0]) && word.text[0] != '.' && !word_is(word, "nil") &&
           !word_is(word, "true") && !word_is(word, "false");
}

Word expect_name(Reader *reader)
{
    Word name = next_word(reader);
    if (!is_name(name))
        reader_fail(reader, name, "expected a name");
    return name;
}

static const char *word_string(const Reader *reader, Word word)
{
    return arena_string(reader->scratch, word.text, word.length);
}

int64_t word_to_number(Reader *reader, Word word, int64_t least, int64_t most)
{
    const char *digits = word_string(reader, word);
    char *end;
    errno = 0;
    long long number = strtoll(digits, &end, 10);
    if (word.length == 0 || end != digits + word.length || errno || number < least || number > most)
        reader_fail(reader, word, "expected a whole number from %lld to %lld", (long long)least,
                    (long long)most);
    return number;
}

int64_t expect_number(Reader *reader, int64_t least, int64_t most)
{
    return word_to_number(reader, next_word(reader), least, most);
}

/* Takes one byte of a string or a char, plain or escaped, from a word that is not empty. */
static char take_byte(Reader *reader, Word *word)
{
    static const char letters[] = "ntr\\'\"0", bytes[] = "\n\t\r\\'\"";
    const char *text = word->text;
    if (text[0] != '\\')
        return take(word, 1).text[0];
    const char *letter = word->length >= 2 && text[1] ? strchr(letters, text[1]) : NULL;
    if (letter) {
        take(word, 2);
        return bytes[letter - letters];
    }
    if (word->length < 4 || text[1] != 'x' || !isxdigit((unsigned char)text[2]) ||
        !isxdigit((unsigned char)text[3]))
        reader_fail(reader, (Word){text, 1}, "unknown escape");
    take(word, 4);
    return (char)strtol((const char[]){text[2], text[3], '\0'}, NULL, 16);
}

Word expect_string(Reader *reader)
{
    expect(reader, "\"");
    char *bytes = arena_alloc(reader->program->arena, reader->rest.length + 1);
    size_t length = 0;
    while (reader->rest.length > 0 && reader->rest.text[0] != '"')
        bytes[length++] = take_byte(reader, &reader->rest);
    expect(reader, "\"");
    return (Word){bytes, length};
}

/* Up to the next comma, which in `','` is not one. */
static Word next_field(Reader *reader)
{
    Word *rest = &reader->rest;
    skip_blanks(rest);
    size_t length = rest->length >= 3 && memcmp(rest->text, "','", 3) == 0 ? 3 : 0;
    while (length < rest->length && rest->text[length] != ',')
        length++;
    Word field = take(rest, length);
    while (field.length > 0 && isspace((unsigned char)field.text[field.length - 1]))
        field.length--;
    if (field.length == 0)
        reader_fail(reader, field, "expected a field of 'N: op, x, y, z'; an empty one is '-'");
    return field;
}

QuadLine expect_quad_line(Reader *reader)
{
    QuadLine line = {.label = next_word(reader)};
    if (line.label.length == 0 || !take_if(reader, ":"))
        reader_fail(reader, line.label, "expected a quadruple, 'N: op, x, y, z'");
    Word *fields[] = {&line.op, &line.x, &line.y, &line.z};
    for (int i = 0; i < COUNT_OF(fields); i++) {
        if (i > 0)
            expect(reader, ",");
        *fields[i] = next_field(reader);
    }
    expect_line_end(reader);
    return line;
}

Type word_to_type(Word word)
{
    Type type = TYPE_NONE;
    while (type < TYPE_COUNT && !word_is(word, type_name(type)))
        type++;
    return type;
}

static Value *word_to_char(Reader *reader, Word word)
{
    Word rest = word;
    take(&rest, 1);
    unsigned char byte = rest.length > 0 ? (unsigned char)take_byte(reader, &rest) : 0;
    if (!word_is(rest, "'"))
        reader_fail(reader, word, "expected one character in single quotes");
    return constant_of(reader->program, TYPE_CHAR, (Scalar){.integer = byte});
}

static Value *word_to_integer_or_real(Reader *reader, Word word)
{
    const char *digits = word_string(reader, word);
    if (strspn(digits + 1, "0123456789") == word.length - 1)
        return constant_integer(reader->program,
                                word_to_number(reader, word, INT64_MIN, INT64_MAX));
    char *end;
    double real = strtod(digits, &end);
    if (end != digits + word.length)
        reader_fail(reader, word, "expected a number");
    return constant_real(reader->program, real);
}

Value *word_to_constant(Reader *reader, Word word)
{
    if (word.length == 0)
        return NULL;
    char first = word.text[0];
    if (first == '\'')
        return word_to_char(reader, word);
    if (isdigit((unsigned char)first) || first == '-' || first == '+')
        return word_to_integer_or_real(reader, word);
    if (word_is(word, "true") || word_is(word, "false"))
        return constant_boolean(reader->program, first == 't');
    return word_is(word, "nil") ? constant_zero(reader->program, TYPE_POINTER) : NULL;
}

void *meaning_of(const NameTable *table, Word word)
{
    const Name *name = name_find(table, word.text, word.length);
    return name ? name->meaning : NULL;
}

void give_meaning(Reader *reader, NameTable *table, Word word, void *meaning)
{
    Name *name = name_intern(reader->scratch, table, word.text, word.length);
    if (name->meaning)
        reader_fail(reader, word, "'" WORD_FORMAT "' is there twice", WORD_ARGS(word));
    name->meaning = meaning;
}
