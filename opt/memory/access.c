/* Lists of accesses, and new addresses, for the memory passes. */
#include "opt/memory/access.h"

#include "ir/arithmetic.h"

enum {
    LONG_WALK = 120,
    SHORT_WALK = 24,
    HUGE_FUNCTION = 20000, /* values */
    MAX_QUADS_BEFORE = 100 /* that is_sure_to_run looks at */
};

static bool is_access(const Quad *quad)
{
    return op_is(quad->op, OP_READS | OP_WRITES | OP_CALLS | OP_ALLOCATES);
}

/* Fills a zeroed Access in place, since it is too large to be copied for nothing. */
static void describe_access(const Aliases *aliases, Quad *quad, Access *access)
{
    access->quad = quad;
    if (quad->op != OP_CALL && quad->op != OP_NEW)
        access->location = location_of(aliases, quad);
    if (quad->op == OP_CALL || quad->op == OP_MOVE)
        for (AccessKind kind = 0; kind < ACCESS_KINDS; kind++)
            access->rough[kind] = quad_footprint(aliases->modref, aliases->pointers, quad, kind);
}

Access access_of(const Aliases *aliases, Quad *quad)
{
    Access access = {0};
    describe_access(aliases, quad, &access);
    return access;
}

Accesses accesses_in(const Aliases *aliases, const Block *block)
{
    int count = 0;
    for (const Quad *quad = block->first; quad; quad = quad->next)
        count += is_access(quad);
    Accesses accesses = {NEW_ARRAY(aliases->arena, Access, count), 0};
    for (Quad *quad = block->first; quad && accesses.count < count; quad = quad->next)
        if (is_access(quad))
            describe_access(aliases, quad, &accesses.items[accesses.count++]);
    return accesses;
}

bool access_may_touch(const Access *access, const Location *location, AccessKind kind)
{
    const Quad *quad = access->quad;
    if (!quad->block)
        return false;
    if (quad->op == OP_CALL || (quad->op == OP_MOVE && kind == ACCESS_READ))
        return footprint_may_hold(&access->rough[kind], location);
    return op_is(quad->op, kind == ACCESS_READ ? OP_READS : OP_WRITES) &&
           may_alias(&access->location, location);
}

bool access_is_exactly(const Access *access, const Location *location)
{
    const Quad *quad = access->quad;
    return quad->block && (quad->op == OP_LOAD || quad->op == OP_STORE) &&
           must_alias(&access->location, location);
}

AccessTable access_table_new(const Aliases *aliases)
{
    int count = aliases->function->block_count;
    int max_steps = aliases->function->value_count < HUGE_FUNCTION ? LONG_WALK : SHORT_WALK;
    return (AccessTable){aliases, count, NEW_ARRAY(aliases->arena, Accesses, count), max_steps};
}

Accesses table_accesses(AccessTable *table, const Block *block)
{
    if (block->id >= table->known_blocks)
        return (Accesses){0};
    if (!table->by_block[block->id].items)
        table->by_block[block->id] = accesses_in(table->aliases, block);
    return table->by_block[block->id];
}

bool is_sure_to_run(const Quad *quad)
{
    for (int seen = 0; seen < MAX_QUADS_BEFORE; seen++) {
        quad = quad->prev;
        if (!quad || quad->op == OP_PHI)
            return true;
        if (quad->op == OP_CALL || quad_is_open_check(quad))
            return false;
    }
    return false;
}

Value *emit_address(Builder *builder, const Location *location)
{
    Value *address = location->address.base;
    int64_t offset = location->address.constant;
    if (location->field) {
        address = emit_field(builder, address, location->field);
        offset = wrapping_sub(offset, location->field->offset);
    }
    for (int i = 0; i < location->address.term_count; i++) {
        LinearTerm term = location->address.terms[i];
        if (term.factor > 0 && term.factor <= INT32_MAX) {
            address = emit_array(builder, address, term.value, term.factor);
        } else {
            Value *scale = constant_integer(builder_program(builder), term.factor);
            address =
                emit_array(builder, address, emit_binary(builder, OP_MUL, term.value, scale), 1);
        }
    }
    if (offset == 0)
        return address;
    int size = offset % type_size(location->type) == 0 ? type_size(location->type) : 1;
    return emit_array(builder, address, constant_integer(builder_program(builder), offset / size),
                      size);
}

const char *location_name(const Location *location)
{
    const Object *object = location->field ? location->field : target_object(&location->target);
    if (object)
        return object->kind == OBJECT_STRING ? NULL : object->name;
    return is_variable(location->address.base) ? location->address.base->name : NULL;
}
