/* The interpreter's regions: their lives, and the reports of their misuse.
 *
 * An ended region gives back its bytes at once, but keeps its record for as long as anything points
 * at it. So a dangling pointer is always caught, however old, and the report can say where the
 * life ended. A mark-and-sweep collection finds the records that nothing points at any more. */
#include "ir/interpret/memory.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum {
    WORD = sizeof(Scalar),
    LEAST_ENDS_BETWEEN_COLLECTIONS = 4096
};

static int64_t words_in(const Region *region)
{
    return region->size / WORD;
}

static RegionId take_id(Memory *memory, PclPos pos)
{
    RegionId id = memory->first_unused;
    if (id) {
        memory->first_unused = memory->regions[id].next_unused;
        return id;
    }
    if (memory->count == memory->capacity) {
        memory->capacity *= 2;
        Region *larger = NULL;
        if (memory->capacity > memory->count)
            larger = realloc(memory->regions, memory->capacity * sizeof(Region));
        if (!larger)
            pcl_fail(pos, "out of memory");
        memory->regions = larger;
    }
    return memory->count++;
}

static Pointer add_region(Memory *memory, Region region, PclPos pos)
{
    RegionId id = take_id(memory, pos);
    memory->regions[id] = region;
    return (Pointer){.region = id};
}

static void release_bytes(Region *region)
{
    if (region->bytes)
        pcl_dispose(region->bytes, region->size, 1);
    if (region->targets)
        pcl_dispose(region->targets, words_in(region), sizeof(RegionId));
}

Memory memory_create(void)
{
    return (Memory){.regions = require_memory(calloc(1, sizeof(Region))),
                    .count = 1,
                    .capacity = 1,
                    .ends_until_collection = LEAST_ENDS_BETWEEN_COLLECTIONS};
}

void memory_free(Memory *memory)
{
    for (RegionId id = 0; id < memory->count; id++)
        release_bytes(&memory->regions[id]);
    free(memory->regions);
}

Pointer memory_begin(Memory *memory, const Object *object)
{
    char *bytes = pcl_new(1, object->size, 0);
    if (object->kind == OBJECT_STRING)
        memcpy(bytes, object->bytes, object->size);
    return add_region(memory, (Region){.bytes = bytes, .size = object->size, .object = object}, 0);
}

void memory_end(Memory *memory, RegionId id, const Quad *quad)
{
    Region *region = &memory->regions[id];
    release_bytes(region);
    *region = (Region){.object = region->object, .ended_by = quad};
    memory->ends_until_collection--;
}

/* ---- Reports ---- */

static void require_life(const Memory *memory, Pointer pointer, const char *deed, const Quad *quad)
{
    const Region *region = &memory->regions[pointer.region];
    if (!region->ended_by)
        return;
    const Function *ender = region->ended_by->block->function;
    const char *file = ender->program->source_name;
    Pos end = region->ended_by->pos;
    if (!region->object)
        pcl_fail(pos_of(quad), UNDEFINED "%s an object after dispose: its life ended at %s:%d:%d",
                 deed, file, end.line, end.column);
    pcl_fail(pos_of(quad), UNDEFINED "%s a local of '%s' after return: its life ended at %s:%d:%d",
             deed, ender->name, file, end.line, end.column);
}

void memory_fail_access(const Memory *memory, Pointer pointer, int64_t size, const Quad *quad)
{
    if (!pointer.region)
        pcl_fail(pos_of(quad), UNDEFINED "unchecked access through a nil pointer");
    require_life(memory, pointer, "use of", quad);
    const Region *region = &memory->regions[pointer.region];
    pcl_fail(pos_of(quad),
             UNDEFINED "unchecked access out of bounds: %" PRId64 " bytes at offset %" PRId64
                       " of %s, which has %" PRId64,
             size, pointer.offset, region->object ? region->object->name : "a new object",
             region->size);
}

/* ---- Quadruples ---- */

Pointer memory_new(Memory *memory, int64_t count, const Quad *quad)
{
    if (count < 1)
        pcl_fail(pos_of(quad), UNDEFINED "unchecked size %" PRId64 " for `new`", count);
    char *bytes = pcl_new(count, quad->size, pos_of(quad));
    return add_region(memory, (Region){.bytes = bytes, .size = count * quad->size}, pos_of(quad));
}

void memory_dispose(Memory *memory, Pointer pointer, int64_t count, const Quad *quad)
{
    if (!pointer.region)
        pcl_fail(pos_of(quad), UNDEFINED "unchecked dispose of a nil pointer");
    require_life(memory, pointer, "dispose of", quad);
    const Region *region = &memory->regions[pointer.region];
    if (region->object)
        pcl_fail(pos_of(quad),
                 UNDEFINED "dispose of a variable or string, which `new` did not make");
    int64_t size;
    if (pointer.offset || __builtin_mul_overflow(count, quad->size, &size) || size != region->size)
        pcl_fail(pos_of(quad), UNDEFINED "dispose of only a part of what `new` made");
    memory_end(memory, pointer.region, quad);
}

/* The entry for the word at a valid address, or NULL if the region has never held a pointer. */
static RegionId *target_at(const Memory *memory, Pointer address)
{
    RegionId *targets = memory->regions[address.region].targets;
    return targets ? targets + address.offset / WORD : NULL;
}

static RegionId *make_target_at(Memory *memory, Pointer address, const Quad *quad)
{
    Region *region = &memory->regions[address.region];
    if (!region->targets)
        region->targets = pcl_new(words_in(region), sizeof(RegionId), pos_of(quad));
    return region->targets + address.offset / WORD;
}

static void clear_targets(Memory *memory, Pointer address, int64_t size)
{
    RegionId *targets = target_at(memory, address);
    if (targets)
        memset(targets, 0, size / WORD * sizeof *targets);
}

void memory_clear(Memory *memory, Pointer pointer, const Quad *quad)
{
    memset(memory_bytes(memory, pointer, quad->size, quad), 0, quad->size);
    clear_targets(memory, pointer, quad->size);
}

void memory_move(Memory *memory, Pointer to, Pointer from, const Quad *quad)
{
    const char *source = memory_bytes(memory, from, quad->size, quad);
    memmove(memory_bytes(memory, to, quad->size, quad), source, quad->size);
    const RegionId *targets = target_at(memory, from);
    if (targets && quad->size >= WORD)
        memmove(make_target_at(memory, to, quad), targets, quad->size / WORD * sizeof *targets);
    else
        clear_targets(memory, to, quad->size);
}

Pointer memory_load_pointer(const Memory *memory, Pointer address, const Quad *quad)
{
    Pointer value;
    memcpy(&value.offset, memory_bytes(memory, address, WORD, quad), WORD);
    const RegionId *target = target_at(memory, address);
    value.region = target ? *target : 0;
    return value;
}

void memory_store_pointer(Memory *memory, Pointer address, Pointer value, const Quad *quad)
{
    memcpy(memory_bytes(memory, address, WORD, quad), &value.offset, WORD);
    *make_target_at(memory, address, quad) = value.region;
}

int memory_compare(const Memory *memory, Pointer x, Pointer y, const Quad *quad)
{
    /* To the passes a comparison is harmless anywhere, so they may move it past a `dispose`. */
    if (!quad->block->function->program->may_be_optimised) {
        require_life(memory, x, "comparison of a pointer to", quad);
        require_life(memory, y, "comparison of a pointer to", quad);
    }
    if (x.region != y.region)
        return x.region < y.region ? -1 : 1;
    return (x.offset > y.offset) - (x.offset < y.offset);
}

/* ---- Reusing records ---- */

/* Returns how many entries it read. */
static int64_t mark_targets(Memory *memory, const Region *region)
{
    int64_t count = region->targets ? words_in(region) : 0;
    for (int64_t i = 0; i < count; i++)
        memory->regions[region->targets[i]].is_pointed_at = true;
    return count;
}

static void sweep(Memory *memory)
{
    for (RegionId id = memory->count - 1; id > 0; id--) {
        Region *region = &memory->regions[id];
        if (region->ended_by && !region->is_pointed_at) {
            *region = (Region){.next_unused = memory->first_unused};
            memory->first_unused = id;
        }
        region->is_pointed_at = false;
    }
}

/* Any root that looks like an id counts as one, which only keeps a record longer. The next
 * collection waits in proportion to this one's work, so each end costs constant time. */
void memory_collect(Memory *memory, const Scalar *roots, size_t root_count)
{
    if (memory->ends_until_collection > 0)
        return;
    for (size_t i = 0; i < root_count; i++)
        if ((uint64_t)roots[i].integer < memory->count)
            memory->regions[roots[i].integer].is_pointed_at = true;
    int64_t work = (int64_t)root_count + memory->count;
    for (RegionId id = 0; id < memory->count; id++)
        work += mark_targets(memory, &memory->regions[id]);
    sweep(memory);
    memory->ends_until_collection = LEAST_ENDS_BETWEEN_COLLECTIONS + work / 4;
}
