/* Lines are first aligned with their serial numbers left out, so that `+, $3, 1, $4` meets
 * `+, $7, 1, $8`. That alone would hide a change of operand or target. So the aligned lines must
 * also agree on one renaming, and a line that breaks it counts as changed. */
#include "lab/diff/compare.h"

#include "driver/difference.h"
#include "lab/diff/registers.h"

#include <ctype.h>

enum {
    CONTEXT = 3
};

/* ---- Serial numbers ---- */

static bool is_name_char(char c)
{
    return isalnum((unsigned char)c) || c == '_' || c == '.' || c == '$';
}

/* How much of a word stays when its serial number goes: `$` of `$12`, `.L` of `.L7`, `i` of `i.2`.
 * All of it, if it has none. */
static size_t stem_length(const char *word, size_t length, bool is_operator)
{
    size_t stem = length;
    while (stem > 0 && isdigit((unsigned char)word[stem - 1]))
        stem--;
    if (stem == length || stem == 0)
        return length;
    if (word[0] == '$' || strncmp(word, ".L", 2) == 0)
        return strcspn(word, "0123456789");
    bool has_suffix = !is_operator && isalpha((unsigned char)word[0]) && word[stem - 1] == '.';
    return has_suffix ? stem - 1 : length;
}

typedef struct {
    IntVec keys;   /* by line: the number of its text without serial numbers */
    IntVec *words; /* by line: the numbers of its words as they stand */
} Side;

static void scan_line(Numbering *numbering, Side *side, const char *line, bool ignores_registers)
{
    Text key = {0};
    IntVec *words = &side->words[side->keys.count];
    size_t operator_end = strspn(line, " ");
    ignores_registers &= line[operator_end] != '.' && operator_end > 0;
    operator_end += strcspn(line + operator_end, " ");
    for (size_t at = 0, length; line[at]; at += length) {
        for (length = 0; is_name_char(line[at + length]);)
            length++;
        const char *kind = ignores_registers ? register_stem(line + at, length) : NULL;
        if (kind) {
            text_add(&key, kind);
            continue;
        }
        if (length > 0)
            VEC_PUSH(numbering->arena, words, number_of(numbering, line + at, length));
        length = MAX(length, 1);
        text_add_bytes(&key, line + at, stem_length(line + at, length, at < operator_end));
    }
    VEC_PUSH(numbering->arena, &side->keys, number_of(numbering, text_string(&key), key.length));
    text_free(&key);
}

static Side scan_side(Numbering *numbering, StringVec lines, bool ignores_registers)
{
    Side side = {.words = NEW_ARRAY(numbering->arena, IntVec, lines.count)};
    for (int i = 0; i < lines.count; i++)
        scan_line(numbering, &side, lines.items[i], ignores_registers);
    return side;
}

/* ---- One renaming ---- */

/* By word, one more than its partner on the other side; or 0. */
typedef struct {
    int *forward, *backward;
} Renaming;

static bool extend_renaming(const Renaming *renaming, IntVec before, IntVec after)
{
    for (int i = 0; i < before.count; i++) {
        int old = before.items[i], new = after.items[i];
        if (renaming->forward[old] != new + 1 &&
            (renaming->forward[old] || renaming->backward[new]))
            return false;
    }
    for (int i = 0; i < before.count; i++) {
        renaming->forward[before.items[i]] = after.items[i] + 1;
        renaming->backward[after.items[i]] = before.items[i] + 1;
    }
    return true;
}

/* Splits each pair of lines that read different values into a removal and an addition. */
static Alignment follow_registers(Arena *arena, Alignment rough, StringVec before, StringVec after)
{
    RegisterValues known = {0};
    Alignment exact = {0};
    for (int i = 0; i < rough.count; i++) {
        Pairing pairing = rough.items[i];
        if (is_common(pairing) &&
            follow_common_line(&known, before.items[pairing.before], after.items[pairing.after])) {
            VEC_PUSH(arena, &exact, pairing);
            continue;
        }
        if (pairing.before >= 0) {
            follow_changed_line(&known, 0, before.items[pairing.before]);
            VEC_PUSH(arena, &exact, ((Pairing){pairing.before, -1}));
        }
        if (pairing.after >= 0) {
            follow_changed_line(&known, 1, after.items[pairing.after]);
            VEC_PUSH(arena, &exact, ((Pairing){-1, pairing.after}));
        }
    }
    return exact;
}

static Alignment align_lines(Arena *arena, StringVec before, StringVec after,
                             bool ignores_registers)
{
    Numbering numbering = {.arena = arena};
    Side old = scan_side(&numbering, before, ignores_registers);
    Side new = scan_side(&numbering, after, ignores_registers);
    Renaming renaming = {NEW_ARRAY(arena, int, numbering.count),
                         NEW_ARRAY(arena, int, numbering.count)};
    Alignment rough = align_sequences(arena, old.keys, new.keys), exact = {0};
    /* Where a label stands says more about it than a jump to it does. */
    for (int i = 0; i < rough.count; i++) {
        Pairing pairing = rough.items[i];
        if (is_common(pairing) && before.items[pairing.before][0] != ' ')
            extend_renaming(&renaming, old.words[pairing.before], new.words[pairing.after]);
    }
    for (int i = 0; i < rough.count; i++) {
        Pairing pairing = rough.items[i];
        if (is_common(pairing) &&
            !extend_renaming(&renaming, old.words[pairing.before], new.words[pairing.after])) {
            VEC_PUSH(arena, &exact, ((Pairing){pairing.before, -1}));
            pairing.before = -1;
        }
        VEC_PUSH(arena, &exact, pairing);
    }
    return ignores_registers ? follow_registers(arena, exact, before, after) : exact;
}

/* ---- Printing ---- */

static bool is_near_change(Alignment alignment, int index)
{
    for (int i = MAX(index - CONTEXT, 0); i <= MIN(index + CONTEXT, alignment.count - 1); i++)
        if (!is_common(alignment.items[i]))
            return true;
    return false;
}

static void print_line(Text *out, char mark, const char *line, bool uses_color)
{
    if (uses_color && mark != ' ')
        text_printf(out, "\033[%dm%c %s\033[0m\n", mark == '-' ? 31 : 32, mark, line);
    else
        text_printf(out, "%c %s\n", mark, line);
}

/* Prints the run of changes at `first`, what is removed before what is added. Returns its end. */
static int print_changes(Text *out, Alignment alignment, int first, const StringVec sides[2],
                         bool uses_color)
{
    int end = first;
    for (; end < alignment.count && !is_common(alignment.items[end]); end++)
        if (alignment.items[end].before >= 0)
            print_line(out, '-', sides[0].items[alignment.items[end].before], uses_color);
    for (int i = first; i < end; i++)
        if (alignment.items[i].after >= 0)
            print_line(out, '+', sides[1].items[alignment.items[i].after], uses_color);
    return end;
}

void print_comparison(Text *out, StringVec before, StringVec after, ComparisonStyle style)
{
    Arena arena = {0};
    Alignment alignment = align_lines(&arena, before, after, style.ignores_registers);
    for (int i = 0, printed_to = 0; i < alignment.count;) {
        if (!is_near_change(alignment, i)) {
            i++;
            continue;
        }
        if (printed_to > 0 && printed_to < i)
            text_add(out, "  ...\n");
        if (is_common(alignment.items[i]))
            print_line(out, ' ', after.items[alignment.items[i++].after], style.uses_color);
        else
            i = print_changes(out, alignment, i, (StringVec[]){before, after}, style.uses_color);
        printed_to = i;
    }
    arena_free(&arena);
}
