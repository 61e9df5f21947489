/* Taking the lines of a fragment apart, as people type them or paste them from slides:
 *
 *     7: <=, i, j, 9        (7) <=, i, j, (9)        7. (<=, i, j, 9)   ; a comment */
#include "ir/notation.h"
#include "ir/read/fragment/parts.h"

#include <ctype.h>

enum {
    MAX_LABEL = 999999999
};

static Word part_of(Word word, size_t from, size_t to)
{
    while (from < to && isspace((unsigned char)word.text[from]))
        from++;
    while (to > from && isspace((unsigned char)word.text[to - 1]))
        to--;
    return (Word){word.text + from, to - from};
}

static Word between(Word word, char open, char close)
{
    bool is_so = word.length > 2 && word.text[0] == open && word.text[word.length - 1] == close;
    return is_so ? part_of(word, 1, word.length - 1) : (Word){0};
}

Word dereferenced(Word word)
{
    return between(word, '[', ']');
}

Word addressed(Word word)
{
    return word.length > 1 && word.text[0] == '@' ? part_of(word, 1, word.length)
                                                  : between(word, '{', '}');
}

/* ---- Characters ---- */

/* What word processors put in place of a plain character. One stands for one, so columns hold. */
static void use_plain_characters(Reader *reader, SourceLine *line)
{
    static const struct {
        const char *fancy;
        char plain;
    } replacements[] = {
        {"\xc2\xa0", ' '},      {"\xe2\x80\x93", '-'},  {"\xe2\x80\x94", '-'},
        {"\xe2\x88\x92", '-'},  {"\xe2\x88\x97", '*'},  {"\xc3\x97", '*'},
        {"\xe2\x80\x98", '\''}, {"\xe2\x80\x99", '\''}, {"\xe2\x80\x9c", '"'},
        {"\xe2\x80\x9d", '"'},
    };
    char *bytes = arena_string(reader->scratch, line->bytes, line->length);
    size_t length = 0;
    for (size_t i = 0; i < line->length; i++) {
        char byte = bytes[i];
        for (int k = 0; (unsigned char)byte > 127 && k < COUNT_OF(replacements); k++) {
            size_t size = strlen(replacements[k].fancy);
            if (strncmp(bytes + i, replacements[k].fancy, size) == 0) {
                byte = replacements[k].plain;
                i += size - 1;
            }
        }
        bytes[length++] = byte;
    }
    *line = (SourceLine){bytes, length};
}

/* The index of the first of `wanted` that stands outside quotes, or the word's length. A `/`
 * counts only before another. */
static size_t find_unquoted(Word word, const char *wanted)
{
    char quote = '\0';
    for (size_t i = 0; i < word.length; i++) {
        char byte = word.text[i];
        if (quote && byte == '\\')
            i++;
        else if (quote && byte == quote)
            quote = '\0';
        else if (!quote && (byte == '\'' || byte == '"'))
            quote = byte;
        else if (!quote && byte && strchr(wanted, byte) &&
                 (byte != '/' || (i + 1 < word.length && word.text[i + 1] == '/')))
            return i;
    }
    return word.length;
}

/* ---- Labels ---- */

static size_t count_leading(Word word, bool letters_too)
{
    size_t count = 0;
    while (count < word.length &&
           (isdigit((unsigned char)word.text[count]) ||
            (letters_too && (isalpha((unsigned char)word.text[count]) || word.text[count] == '_'))))
        count++;
    return count;
}

const char *plain_label(Reader *reader, Word word, int64_t *number)
{
    Word label = between(word, '(', ')').text ? between(word, '(', ')') : word;
    if (label.length == 0 || count_leading(label, true) < label.length)
        reader_fail(reader, word, "expected the label of a quadruple");
    *number = -1;
    if (count_leading(label, false) < label.length)
        return arena_string(reader->program->arena, label.text, label.length);
    *number = word_to_number(reader, label, 0, MAX_LABEL);
    return arena_printf(reader->program->arena, "%lld", (long long)*number);
}

/* `1:=, a, -, b` assigns, but in `1:=, a, b, 5` the colon is the label's. */
static bool starts_assignment(Word rest)
{
    rest = part_of(rest, 0, rest.length);
    if (rest.length < 2 || memcmp(rest.text, ":=", 2) != 0)
        return false;
    for (int i = 0; i < 2; i++)
        rest = part_of(rest, MIN(find_unquoted(rest, ",") + 1, rest.length), rest.length);
    Word y = part_of(rest, 0, find_unquoted(rest, ","));
    return y.length == 0 || word_is(y, "-") || word_is(y, "_");
}

/* Returns a word without length if the line has no label. */
static Word take_label(Reader *reader)
{
    Word line = reader->rest;
    size_t open = line.text[0] == '(';
    size_t end = open + count_leading((Word){line.text + open, line.length - open}, true);
    Word label = part_of(line, open, end);
    reader->rest = part_of(line, end, line.length);
    bool is_marked = take_if(reader, ")");
    if (!open || is_marked) {
        bool is_number = label.length > 0 && isdigit((unsigned char)label.text[0]);
        is_marked |= !starts_assignment(reader->rest) && take_if(reader, ":");
        if (is_number)
            take_if(reader, ".");
        is_marked |= is_number;
    }
    if (!is_marked || label.length == 0) {
        reader->rest = line;
        return (Word){line.text, 0};
    }
    reader->rest = part_of(reader->rest, 0, reader->rest.length);
    return label;
}

static void enter_label(Exercise *exercise, Word word, const char *label, Line *line)
{
    Name *name = name_intern(exercise->reader->scratch, &exercise->labels, label, strlen(label));
    if (name->meaning)
        reader_fail(exercise->reader, word, "an earlier quadruple has the label %s too", label);
    name->meaning = line;
}

/* ---- Fields ---- */

static void take_fields(Reader *reader, Line *line)
{
    Word rest =
        between(reader->rest, '(', ')').text ? between(reader->rest, '(', ')') : reader->rest;
    Word *fields[] = {&line->op, &line->x, &line->y, &line->z};
    for (int i = 0; i < COUNT_OF(fields); i++) {
        size_t comma = find_unquoted(rest, ",");
        if ((comma == rest.length) != (i == COUNT_OF(fields) - 1))
            reader_fail(reader, reader->rest,
                        "expected a quadruple: four fields, 'op, x, y, z', with '-' for an empty "
                        "one");
        *fields[i] = part_of(rest, 0, comma);
        if (i > 0 && (word_is(*fields[i], "-") || word_is(*fields[i], "_")))
            fields[i]->length = 0;
        rest = part_of(rest, MIN(comma + 1, rest.length), rest.length);
    }
}

/* ---- Operators ---- */

/* Puts a field's capitals, or its small letters, into the other case. */
static void change_case(Word word, int (*change)(int))
{
    char *bytes = (char *)word.text; /* the copy that use_plain_characters has made */
    for (size_t i = 0; i < word.length; i++)
        bytes[i] = (char)change((unsigned char)bytes[i]);
}

static bool read_other_spelling(Line *line)
{
    static const struct {
        const char *spelling;
        LineKind kind;
        Opcode op;
        Relation relation;
    } spellings[] = {
        {"ifb", .kind = LINE_IFB},
        {"with", .kind = LINE_WITH},
        {"par", .kind = LINE_PAR},
        {"call", .kind = LINE_CALL},
        {"ret", .kind = LINE_RET},
        {"retv", .kind = LINE_RET},
        {"%", .op = OP_MOD},
        {"goto", .op = OP_JUMP},
        {"==", .op = OP_BRANCH, REL_EQ},
        {"!=", .op = OP_BRANCH, REL_NE},
        {"\xe2\x89\xa0", .op = OP_BRANCH, REL_NE},
        {"\xe2\x89\xa4", .op = OP_BRANCH, REL_LE},
        {"\xe2\x89\xa5", .op = OP_BRANCH, REL_GE},
    };
    for (int i = 0; i < COUNT_OF(spellings); i++) {
        if (word_is(line->op, spellings[i].spelling)) {
            line->kind = spellings[i].kind;
            line->model = (Quad){.op = spellings[i].op, .relation = spellings[i].relation};
            return true;
        }
    }
    return false;
}

static void read_line_operator(Reader *reader, Line *line)
{
    change_case(line->op, tolower);
    if (word_is(line->op, "unit") || word_is(line->op, "endu"))
        reader_fail(reader, line->op,
                    "stored quadruples begin with '" IMM_HEADER IMM_VERSION
                    "'; a fragment without that line has no 'unit' or 'endu'");
    if (!read_other_spelling(line))
        line->model = read_operator(reader, &(QuadLine){.op = line->op});
    if (line->kind == LINE_PAR)
        change_case(line->y, toupper);
    Opcode op = line->model.op;
    if (op_is(op, OP_READS | OP_WRITES | OP_ALLOCATES | OP_VECTOR_UNIT) || op == OP_SUPPORTS ||
        op == OP_FIELD || op == OP_SWITCH || op == OP_CALL || op == OP_RETURN)
        reader_fail(reader, line->op, "a fragment cannot have this operator");
    if (line->y.length == 0 && (op == OP_SUB || op == OP_ADD))
        line->model.op = op == OP_SUB ? OP_NEG : OP_COPY;
}

/* ---- Lines ---- */

static const char *tidy_text(Reader *reader, const Line *line)
{
    Word fields[] = {line->x, line->y, line->z};
    for (int i = 0; i < COUNT_OF(fields); i++)
        if (fields[i].length == 0)
            fields[i] = (Word){"-", 1};
    int64_t number;
    const char *z = jumps(line) ? plain_label(reader, line->z, &number)
                                : arena_string(reader->scratch, fields[2].text, fields[2].length);
    return arena_printf(reader->program->arena, "%.*s, %.*s, %.*s, %s", (int)line->op.length,
                        line->op.text, (int)fields[0].length, fields[0].text, (int)fields[1].length,
                        fields[1].text, z);
}

/* A quadruple without a label has the number after that of the one before it. */
static void finish_line(Exercise *exercise, Line *line, int64_t number)
{
    Reader *reader = exercise->reader;
    take_fields(reader, line);
    read_line_operator(reader, line);
    line->index = reader->line;
    if (!line->label) {
        line->label = arena_printf(reader->program->arena, "%lld", (long long)number);
        enter_label(exercise, line->op, line->label, line);
    }
    if (exercise->lines.count == 0)
        exercise->fragment->first_label = exercise->least_label = number;
    exercise->least_label = MIN(exercise->least_label, number);
    exercise->greatest_label = MAX(exercise->greatest_label, number);
    exercise->fragment->lines[line->index + 1] =
        (WrittenLine){line->label, tidy_text(reader, line)};
    VEC_PUSH(reader->scratch, &exercise->lines, line);
}

void read_fragment_lines(Exercise *exercise)
{
    Reader *reader = exercise->reader;
    Line *line = NEW(reader->scratch, Line);
    int64_t next_number = 1;
    for (int index = 0; index < reader->lines.count; index++) {
        use_plain_characters(reader, &reader->lines.items[index]);
        go_to_line(reader, index);
        if (memchr(reader->rest.text, '\0', reader->rest.length))
            reader_fail(reader, (Word){reader->rest.text, 0},
                        "this is not plain text; if it is UTF-16, save it as UTF-8");
        reader->rest = part_of(reader->rest, 0, reader->rest.length);
        if (memchr(reader->rest.text, '\r', reader->rest.length))
            reader_fail(reader, (Word){reader->rest.text, 0},
                        "the lines end in CR alone; save them with LF or CR LF");
        reader->rest = part_of(reader->rest, 0, find_unquoted(reader->rest, ";#/"));
        Word label = reader->rest.length > 0 ? take_label(reader) : reader->rest;
        if (label.length > 0) {
            int64_t number;
            line->label = plain_label(reader, label, &number);
            enter_label(exercise, label, line->label, line);
            next_number = number >= 0 ? number : next_number;
        }
        if (reader->rest.length > 0) {
            finish_line(exercise, line, next_number++);
            line = NEW(reader->scratch, Line);
        }
    }
    exercise->end = line;
}
