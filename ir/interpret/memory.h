/* The interpreter's memory, in which every access is checked.
 *
 * Each global, each slot of each call and each object from `new` is a region, and a pointer is a
 * region and an offset. However far the offset strays, the pointer never reaches another region.
 * A stored pointer keeps its offset in the bytes, and its region in a table beside them, so no
 * store of an integer can forge one. */
#ifndef IR_INTERPRET_MEMORY_H
#define IR_INTERPRET_MEMORY_H

#include "ir/ir.h"
#include "runtime/host.h"

/* Opens the report of a fault that a compiled program would not notice. */
#define UNDEFINED "undefined behaviour: "

/* Region 0 is that of nil. */
typedef uint32_t RegionId;

typedef struct {
    int64_t offset;
    RegionId region;
} Pointer;

typedef struct {
    char *bytes;
    int64_t size;         /* 0 once its life has ended, so that every access fails */
    RegionId *targets;    /* for each word, the region of the pointer stored there; or NULL */
    const Object *object; /* NULL for what `new` made */
    const Quad *ended_by; /* a dispose or a return */
    RegionId next_unused;
    bool is_pointed_at;
} Region;

typedef struct {
    Region *regions;
    RegionId count, capacity, first_unused;
    int64_t ends_until_collection;
} Memory;

static inline PclPos pos_of(const Quad *quad)
{
    return pcl_pos(quad->pos.line, quad->pos.column);
}

Memory memory_create(void);
void memory_free(Memory *memory);

/* The life of a global, a string or a slot. */
Pointer memory_begin(Memory *memory, const Object *object);
void memory_end(Memory *memory, RegionId id, const Quad *quad);

/* What the quadruples of these names do. */
Pointer memory_new(Memory *memory, int64_t count, const Quad *quad);
void memory_dispose(Memory *memory, Pointer pointer, int64_t count, const Quad *quad);
void memory_clear(Memory *memory, Pointer pointer, const Quad *quad);
void memory_move(Memory *memory, Pointer to, Pointer from, const Quad *quad);
Pointer memory_load_pointer(const Memory *memory, Pointer address, const Quad *quad);
void memory_store_pointer(Memory *memory, Pointer address, Pointer value, const Quad *quad);

/* Below, at or above 0. Regions are ordered by their ids, so as if they lay far apart. */
int memory_compare(const Memory *memory, Pointer x, Pointer y, const Quad *quad);

/* Once this is due, it makes the ids of ended regions free for reuse, except those that a pointer
 * in memory or among the `root_count` words at `roots` may still hold. */
void memory_collect(Memory *memory, const Scalar *roots, size_t root_count);

_Noreturn void memory_fail_access(const Memory *memory, Pointer pointer, int64_t size,
                                  const Quad *quad) __attribute__((cold));

/* Where the `size` bytes at `pointer` really are. */
static inline char *memory_bytes(const Memory *memory, Pointer pointer, int64_t size,
                                 const Quad *quad)
{
    const Region *region = &memory->regions[pointer.region];
    uint64_t offset = pointer.offset, limit = region->size;
    if (offset >= limit || (uint64_t)size > limit - offset)
        memory_fail_access(memory, pointer, size, quad);
    return region->bytes + offset;
}

#endif
