/* Myers's shortest edit script. A point (x, y) has x items of `before` and y of `after` behind it,
 * and lies on diagonal x - y. Round d finds how far each diagonal can be followed with d edits. */
#include "driver/difference.h"

#include "support/source.h"

enum {
    MAX_EDITS = 4000 /* the search takes the square of this in room */
};

typedef struct {
    const int *before, *after;
    int before_count, after_count;
    VEC(int *) rounds; /* rounds[d][k] is the furthest x on diagonal k, from -d to d */
} Search;

/* Whether the best way to diagonal k in round d adds an item, rather than removes one. */
static bool comes_by_adding(const Search *search, int d, int k)
{
    const int *earlier = search->rounds.items[d - 1];
    return k == -d || (k != d && earlier[k - 1] < earlier[k + 1]);
}

/* Where round d lands on diagonal k, before it follows equal items. */
static int landing(const Search *search, int d, int k)
{
    if (d == 0)
        return 0;
    const int *earlier = search->rounds.items[d - 1];
    return comes_by_adding(search, d, k) ? earlier[k + 1] : earlier[k - 1] + 1;
}

static bool reach_end(Search *search, Arena *scratch)
{
    for (int d = 0; d <= MAX_EDITS; d++) {
        int *furthest = NEW_ARRAY(scratch, int, 2 * d + 1) + d;
        VEC_PUSH(scratch, &search->rounds, furthest);
        for (int k = -d; k <= d; k += 2) {
            int x = landing(search, d, k);
            while (x < search->before_count && x - k < search->after_count &&
                   search->before[x] == search->after[x - k])
                x++;
            furthest[k] = x;
            if (x == search->before_count && x - k == search->after_count)
                return true;
        }
    }
    return false;
}

/* Sets partner[x] to the y of the item that item x is kept as. */
static void retrace(const Search *search, int *partner, int offset)
{
    int k = search->before_count - search->after_count;
    for (int d = search->rounds.count - 1; d >= 0; d--) {
        for (int x = landing(search, d, k); x < search->rounds.items[d][k]; x++)
            partner[offset + x] = offset + x - k;
        if (d > 0)
            k += comes_by_adding(search, d, k) ? 1 : -1;
    }
}

static int *find_partners(Arena *scratch, IntVec before, IntVec after)
{
    int *partner = NEW_ARRAY(scratch, int, before.count + 1);
    int shorter = MIN(before.count, after.count), head = 0, tail = 0;
    while (head < shorter && before.items[head] == after.items[head])
        head++;
    while (head + tail < shorter &&
           before.items[before.count - 1 - tail] == after.items[after.count - 1 - tail])
        tail++;
    for (int x = 0; x < before.count; x++)
        partner[x] = x < head ? x : x >= before.count - tail ? x + after.count - before.count : -1;
    if (head + tail == shorter)
        return partner;
    Search search = {before.items + head, after.items + head, before.count - head - tail,
                     .after_count = after.count - head - tail};
    if (reach_end(&search, scratch))
        retrace(&search, partner, head);
    return partner;
}

Alignment align_sequences(Arena *arena, IntVec before, IntVec after)
{
    Arena scratch = {0};
    int *partner = find_partners(&scratch, before, after);
    partner[before.count] = after.count;
    Alignment alignment = {0};
    for (int x = 0, y = 0; x <= before.count; x++) {
        for (; y < partner[x]; y++)
            VEC_PUSH(arena, &alignment, ((Pairing){-1, y}));
        if (x < before.count)
            VEC_PUSH(arena, &alignment, ((Pairing){x, partner[x]}));
        y += partner[x] >= 0;
    }
    arena_free(&scratch);
    return alignment;
}

int number_of(Numbering *numbering, const char *text, size_t length)
{
    Name *name = name_intern(numbering->arena, &numbering->names, text, length);
    int *number = name->meaning;
    if (!number) {
        name->meaning = number = NEW(numbering->arena, int);
        *number = numbering->count++;
    }
    return *number;
}

void print_marked_lines(Text *out, const char *before, const char *after)
{
    Arena arena = {0};
    Numbering numbering = {.arena = &arena};
    SourceLines lines[2];
    IntVec items[2] = {{0}};
    for (int side = 0; side < 2; side++) {
        const char *text = side == 0 ? before : after;
        lines[side] = source_lines(&(Source){"", text, strlen(text)}, &arena);
        for (int i = 0; i < lines[side].count; i++) {
            SourceLine line = lines[side].items[i];
            VEC_PUSH(&arena, &items[side], number_of(&numbering, line.bytes, line.length));
        }
    }
    Alignment alignment = align_sequences(&arena, items[0], items[1]);
    for (int i = 0; i < alignment.count; i++) {
        Pairing pairing = alignment.items[i];
        SourceLine line =
            pairing.after < 0 ? lines[0].items[pairing.before] : lines[1].items[pairing.after];
        const char *mark = is_common(pairing) ? "  " : pairing.after < 0 ? "- " : "+ ";
        if (line.length > 0)
            text_printf(out, "%s%.*s\n", mark, (int)line.length, line.bytes);
    }
    arena_free(&arena);
}
