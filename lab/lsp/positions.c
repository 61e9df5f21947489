/* A conversion finds the last milestone before the place, and walks on from there. */
#include "lab/lsp/positions.h"

#include <limits.h>

enum {
    MILESTONE_BYTES = 64,
    LONGEST_CHARACTER = 4 /* in bytes; only such a one takes two units of UTF-16 */
};

/* The point after the next character. CR LF is one. */
static inline Point step(const Source *source, Point point)
{
    const char *at = source->bytes + point.offset, *end = source->bytes + source->length;
    bool is_pair = at[0] == '\r' && at + 1 < end && at[1] == '\n';
    int size = is_pair ? 2 : character_size(at, end);
    if (is_pair || *at == '\n')
        point.pos = (Pos){point.pos.line + 1, 1};
    else if (point.offset > 0 || source_mark_size(source) == 0)
        point.pos.column++;
    if (*at == '\n' || *at == '\r')
        point.protocol = (Pos){point.protocol.line + 1, 0};
    else
        point.protocol.column += size == LONGEST_CHARACTER ? 2 : 1;
    point.units += is_pair || size == LONGEST_CHARACTER ? 2 : 1;
    point.offset += size;
    return point;
}

Positions positions_new(Source source, Arena *arena)
{
    Positions positions = {.source = source};
    Point point = {.pos = {1, 1}};
    VEC_PUSH(arena, &positions.milestones, point);
    while (point.offset < source.length) {
        size_t next = MIN(point.offset + MILESTONE_BYTES, source.length);
        while (point.offset < next)
            point = step(&source, point);
        VEC_PUSH(arena, &positions.milestones, point);
    }
    return positions;
}

static bool is_past(Point point, Pos wanted, bool by_protocol)
{
    return pos_is_before(wanted, by_protocol ? point.protocol : point.pos);
}

/* The last point that is not past the wanted one. */
static Point find_point(const Positions *positions, Pos wanted, bool by_protocol)
{
    int low = 0, high = positions->milestones.count;
    while (high - low > 1) {
        int middle = low + (high - low) / 2;
        if (is_past(positions->milestones.items[middle], wanted, by_protocol))
            high = middle;
        else
            low = middle;
    }
    Point point = positions->milestones.items[low];
    while (point.offset < positions->source.length) {
        Point next = step(&positions->source, point);
        if (is_past(next, wanted, by_protocol))
            break;
        point = next;
    }
    return point;
}

Point point_at(const Positions *positions, Pos pos)
{
    return find_point(positions, pos, false);
}

int editor_line(const Positions *positions, Pos pos)
{
    return point_at(positions, pos).protocol.line;
}

Point end_of_editor_line(const Positions *positions, int line)
{
    return find_point(positions, (Pos){line, INT_MAX}, true);
}

bool point_from_json(const Positions *positions, const json_t *position, Point *point)
{
    json_int_t line, character;
    if (json_unpack((json_t *)position, "{sI sI}", "line", &line, "character", &character) != 0 ||
        line < 0 || character < 0)
        return false;
    *point = find_point(positions, (Pos){MIN(line, INT_MAX), MIN(character, INT_MAX)}, true);
    return true;
}

json_t *position_json(const Positions *positions, Pos pos)
{
    Pos protocol = point_at(positions, pos).protocol;
    return json_pack("{si si}", "line", protocol.line, "character", protocol.column);
}

json_t *range_json(const Positions *positions, Span span)
{
    return json_pack("{so so}", "start", position_json(positions, span.begin), "end",
                     position_json(positions, span.end));
}

void write_range(Text *out, const Positions *positions, Span span)
{
    Pos start = point_at(positions, span.begin).protocol,
        end = point_at(positions, span.end).protocol;
    text_printf(out,
                "{\"start\":{\"line\":%d,\"character\":%d},\"end\":{\"line\":%d,\"character\":%d}}",
                start.line, start.column, end.line, end.column);
}
