/* Reading values out of the interpreter's memory, and writing them as a user would.
 *
 * A pointer is a region and an offset. The region tells the variable or the block, and the types
 * turn the offset back into indices: `→ m[2][5]`. */
#include "ir/interpret/inspect.h"

#include "ir/notation.h"
#include "runtime/real_text.h"
#include "support/utf8.h"

#include <inttypes.h>

enum {
    WORD = sizeof(Scalar),
    LONGEST_PREVIEW = 48 /* in bytes; past it, an array or a type ends in an ellipsis */
};

#define ELLIPSIS "\u2026"
#define ARROW "\u2192"

static const char *keep(Inspector *inspector, Text *text)
{
    const char *string = arena_string(&inspector->arena, text->bytes, text->length);
    text_free(text);
    return string;
}

static const Region *region_of(const Inspector *inspector, Pointer pointer)
{
    return &inspector->stepper->machine.memory.regions[pointer.region];
}

/* ---- Types and locations ---- */

/* Not of an open array. A pointer to one has the length beside it. */
static int64_t size_of(const DebugType *type)
{
    int64_t count = 1;
    for (; type->shape == SHAPE_ARRAY; type = type->element)
        count *= type->length;
    bool has_length = type->shape == SHAPE_POINTER && type->element->shape == SHAPE_OPEN_ARRAY;
    return count * (has_length ? 2 * (int64_t)WORD : type_size(type->scalar));
}

static const char *spell_type(Inspector *inspector, const char *prefix, const DebugType *type)
{
    Text text = {0};
    text_add(&text, prefix);
    for (; type->shape != SHAPE_SCALAR && text.length < 2 * (size_t)LONGEST_PREVIEW;
         type = type->element) {
        if (type->shape == SHAPE_ARRAY)
            text_printf(&text, "array [%" PRId64 "] of ", type->length);
        else
            text_add(&text, type->shape == SHAPE_POINTER ? "^" : "array of ");
    }
    text_add(&text, type->shape == SHAPE_SCALAR ? type_name(type->scalar) : ELLIPSIS);
    return keep(inspector, &text);
}

static bool has_bytes(const Inspector *inspector, Pointer address, int64_t count, int64_t size)
{
    if (address.region >= inspector->stepper->machine.memory.count)
        return false;
    int64_t limit = region_of(inspector, address)->size;
    return address.offset >= 0 && address.offset < limit && count >= 0 &&
           count <= (limit - address.offset) / size;
}

bool location_is_valid(const Inspector *inspector, Location location)
{
    if (is_array_type(location.type))
        return has_bytes(inspector, location.address, location.length,
                         size_of(location.type->element));
    return has_bytes(inspector, location.address, 1, size_of(location.type));
}

Location element_location(Location array, int64_t index)
{
    const DebugType *element = array.type->element;
    array.address.offset += index * size_of(element);
    return location_of(array.address, element, 0);
}

/* If a pass has changed the position, all that can be shown is a byte. */
static const DebugType *type_made_by(const Inspector *inspector, const Quad *quad)
{
    const DebugInfo *debug = inspector->stepper->program->debug;
    for (int i = 0; i < debug->allocations.count; i++) {
        DebugAllocation allocation = debug->allocations.items[i];
        if (allocation.pos.line == quad->pos.line && allocation.pos.column == quad->pos.column)
            return allocation.type;
    }
    static const DebugType byte = {SHAPE_SCALAR, -1, TYPE_CHAR, 0, NULL};
    return &byte;
}

Location block_location(const Inspector *inspector, RegionId block)
{
    Pointer start = {.region = block};
    const Quad *quad = inspector->stepper->origins.items[block].made_by;
    return location_of(start, type_made_by(inspector, quad),
                       region_of(inspector, start)->size / quad->size);
}

static Scalar load(const Inspector *inspector, Pointer address, int64_t size)
{
    Scalar scalar = {0};
    memcpy(&scalar, region_of(inspector, address)->bytes + address.offset, size);
    return scalar;
}

Location stored_target(const Inspector *inspector, Pointer address, const DebugType *target)
{
    bool has_length = target->shape == SHAPE_OPEN_ARRAY;
    if (!has_bytes(inspector, address, 1 + has_length, WORD))
        return location_of((Pointer){0}, target, 0);
    Pointer pointer = memory_load_pointer(&inspector->stepper->machine.memory, address, NULL);
    address.offset += WORD;
    return location_of(pointer, target, has_length ? load(inspector, address, WORD).integer : 0);
}

/* ---- What a pointer points to ---- */

/* The variable that holds the byte at `offset` of the object, or else the last before it. */
static const DebugVariable *find_variable(const DebugInfo *debug, const Object *object,
                                          int64_t offset)
{
    const DebugVariable *found = NULL;
    for (int s = 0; s < debug->scopes.count && !found; s++) {
        const DebugScope *scope = &debug->scopes.items[s];
        for (int i = 0; i < scope->variables.count; i++) {
            const Object *home = scope->variables.items[i].object;
            if (home == object || (home && scope->record == object && home->kind == OBJECT_FIELD &&
                                   home->offset <= offset))
                found = &scope->variables.items[i];
        }
    }
    return found;
}

static int array_depth(const DebugType *type)
{
    int depth = 0;
    for (; is_array_type(type); type = type->element)
        depth++;
    return depth;
}

/* An array and its first element begin at the same byte, so only the types tell which is meant. */
static void add_indices(Text *out, const DebugType *whole, int64_t offset, const DebugType *part)
{
    for (int levels = array_depth(whole) - array_depth(part); levels > 0; levels--) {
        whole = whole->element;
        if (out->length > 2 * (size_t)LONGEST_PREVIEW) {
            text_add(out, ELLIPSIS);
            return;
        }
        text_printf(out, "[%" PRId64 "]", offset / size_of(whole));
        offset %= size_of(whole);
    }
}

/* Bytes of UTF-8 stay as they are, so that Greek text can be read. */
static void add_string(Text *out, const char *chars, int64_t length)
{
    const char *nul = memchr(chars, '\0', MIN(length, LONGEST_PREVIEW + 1));
    const char *end = nul ? nul : chars + MIN(length, LONGEST_PREVIEW + 1);
    const char *at = chars;
    text_add_char(out, '"');
    for (; at < end && at - chars <= LONGEST_PREVIEW - 4; at += character_size(at, end)) {
        Text quoted = {0};
        print_quoted(&quoted, at, character_size(at, end));
        if (character_size(at, end) > 1 && !is_control_character(at, end))
            text_add_bytes(out, at, character_size(at, end));
        else
            text_add_bytes(out, quoted.bytes + 1, quoted.length - 2);
        text_free(&quoted);
    }
    text_add(out, at < end ? "\"" ELLIPSIS : "\"");
}

static void add_target(Text *out, const Inspector *inspector, Location target)
{
    const Region *region = region_of(inspector, target.address);
    const Object *object = region->object;
    int64_t offset = target.address.offset;
    if (!object) {
        RegionId id = target.address.region;
        text_printf(out, "#%" PRId64, inspector->stepper->origins.items[id].block);
        add_indices(out, block_location(inspector, id).type, offset, target.type);
        return;
    }
    const DebugVariable *variable =
        find_variable(inspector->stepper->program->debug, object, offset);
    if (variable) {
        text_add(out, variable->name);
        add_indices(out, variable->type, offset - variable->object->offset, target.type);
    } else if (object->kind == OBJECT_STRING) {
        add_string(out, region->bytes, region->size);
        if (!is_array_type(target.type))
            text_printf(out, "[%" PRId64 "]", offset);
    } else {
        text_add(out, object->name);
    }
}

static void add_dangling(Text *out, const Region *region)
{
    const Quad *end = region->ended_by;
    if (region->object)
        text_printf(out, "dangling ('%s' returned at line %d)", end->block->function->name,
                    end->pos.line);
    else
        text_printf(out, "dangling (disposed of at line %d)", end->pos.line);
}

/* Within an array, `is_brief` leaves out the reason why a pointer dangles. */
static void add_pointer(Text *out, const Inspector *inspector, Location target, bool is_brief)
{
    const Region *region = region_of(inspector, target.address);
    if (!target.address.region) {
        text_add(out, "nil");
    } else if (region->ended_by && is_brief) {
        text_add(out, "dangling");
    } else if (region->ended_by) {
        add_dangling(out, region);
    } else {
        text_add(out, ARROW " ");
        add_target(out, inspector, target);
    }
}

/* ---- Values ---- */

static void add_scalar(Text *out, Type type, Scalar scalar)
{
    char real[REAL_TEXT_ROOM];
    if (type == TYPE_REAL)
        text_add_bytes(out, real, pcl_format_real(real, scalar.real) - real);
    else if (type == TYPE_CHAR && (scalar.integer == ' ' || scalar.integer == ','))
        text_printf(out, "'%c'", (int)scalar.integer); /* which quadruples write in hexadecimal */
    else
        print_constant(out, &(Value){.kind = VALUE_CONSTANT, .type = type, .constant = scalar});
}

/* The location is valid. Each level of an array adds to the text, which bounds the recursion. */
static void add_contents(Text *out, const Inspector *inspector, Location location)
{
    const DebugType *type = location.type;
    if (type->shape == SHAPE_SCALAR) {
        add_scalar(out, type->scalar, load(inspector, location.address, size_of(type)));
    } else if (type->shape == SHAPE_POINTER) {
        add_pointer(out, inspector, stored_target(inspector, location.address, type->element),
                    true);
    } else if (type->element->shape == SHAPE_SCALAR && type->element->scalar == TYPE_CHAR) {
        add_string(out, region_of(inspector, location.address)->bytes + location.address.offset,
                   location.length);
    } else {
        text_add_char(out, '[');
        int64_t index = 0;
        for (; index < location.length && out->length < LONGEST_PREVIEW; index++) {
            add_contents(out, inspector, element_location(location, index));
            if (index + 1 < location.length)
                text_add(out, ", ");
        }
        text_add(out, index < location.length ? ELLIPSIS "]" : "]");
    }
}

Reading inspect_scalar(Inspector *inspector, Type type, Scalar scalar)
{
    Text text = {0};
    add_scalar(&text, type, scalar);
    return (Reading){READING_SCALAR, type_name(type), .text = keep(inspector, &text)};
}

Reading inspect_pointer(Inspector *inspector, Location target)
{
    const Quad *end = region_of(inspector, target.address)->ended_by;
    ReadingKind kind = end                     ? READING_DANGLING
                       : target.address.region ? READING_POINTER
                                               : READING_NIL;
    Text text = {0};
    add_pointer(&text, inspector, target, false);
    return (Reading){kind, spell_type(inspector, "^", target.type), keep(inspector, &text), target,
                     end ? end->pos : (Pos){0}};
}

Reading inspect_address(Inspector *inspector, Pointer address)
{
    const Region *region = region_of(inspector, address);
    Text text = {0};
    if (!address.region)
        text_add(&text, "nil");
    else if (region->ended_by)
        add_dangling(&text, region);
    else if (region->object)
        text_printf(&text, "@%s", region->object->name);
    else
        text_printf(&text, "#%" PRId64, inspector->stepper->origins.items[address.region].block);
    if (address.offset && !region->ended_by)
        text_printf(&text, " + %" PRId64, address.offset);
    return (Reading){READING_SCALAR, type_name(TYPE_POINTER), .text = keep(inspector, &text)};
}

/* A `var` parameter may outlive its argument, and has none until the call has set it up. */
static Reading inspect_missing(Inspector *inspector, Location location)
{
    Reading reading = inspect_pointer(inspector, location);
    if (reading.kind != READING_DANGLING)
        reading = (Reading){READING_SCALAR, .text = "?"};
    reading.type = spell_type(inspector, "", location.type);
    return reading;
}

Reading inspect_location(Inspector *inspector, Location location)
{
    const DebugType *type = location.type;
    if (!location_is_valid(inspector, location))
        return inspect_missing(inspector, location);
    if (type->shape == SHAPE_POINTER)
        return inspect_pointer(inspector,
                               stored_target(inspector, location.address, type->element));
    Text text = {0};
    add_contents(&text, inspector, location);
    return (Reading){is_array_type(type) ? READING_ARRAY : READING_SCALAR,
                     spell_type(inspector, "", type), keep(inspector, &text), .location = location};
}
