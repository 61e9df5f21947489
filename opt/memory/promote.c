/* Promotion of memory to variables, which the back end can keep in registers.
 *
 *     while ... do                       $1 := total
 *       total := total + a[i]      =>    while ... do $1 := $1 + a[i]
 *                                        total := $1
 *
 * There are three cases. An object that nothing else can see becomes variables for good
 * (promote_objects.c). A global that nothing writes is a constant (here). Any other place with a
 * fixed address can live in a variable for the length of a loop (promote_loops.c). */
#include "opt/memory/promote.h"

#include "opt/passes.h"

enum {
    MAX_ROUNDS = 6 /* each frees one more level of nested subprograms' frame records */
};

/* What the load gives if its object keeps its first contents, or NULL. */
static Value *first_contents(Program *program, const Quad *load, const Location *location)
{
    const Object *object = target_object(&location->target);
    if (object->kind == OBJECT_GLOBAL)
        return constant_zero(program, load->result->type);
    bool is_known_char = object->kind == OBJECT_STRING && load->result->type == TYPE_CHAR &&
                         location->address.base == object->address &&
                         location->address.term_count == 0 && location->address.constant >= 0 &&
                         location->address.constant < object->size;
    if (!is_known_char)
        return NULL;
    return constant_of(program, TYPE_CHAR,
                       (Scalar){(unsigned char)object->bytes[location->address.constant]});
}

static void fold_if_never_written(PassContext *context, const Aliases *aliases, Quad *load)
{
    Target target = access_target(aliases->pointers, arg(load, 0));
    if (!target_object(&target) || is_ever_accessed(context->modref, &target, ACCESS_WRITE))
        return;
    Location location = location_of(aliases, load);
    Value *value = first_contents(context->program, load, &location);
    if (value && may_change(context, load, "nothing ever writes this, so it is a constant"))
        quad_become_copy(load, value);
}

void pass_promote(PassContext *context)
{
    for (int round = 1; promote_objects(context) && round < MAX_ROUNDS;)
        round++;
    const Aliases *aliases = aliases_find(context->modref, context->function, context->arena);
    bool accesses_memory = false;
    for (const Block *block = context->function->entry; block; block = block->next)
        for (Quad *quad = block->first; quad; quad = quad->next) {
            if (quad->op == OP_LOAD && !quad_needs_vectors(quad))
                fold_if_never_written(context, aliases, quad);
            accesses_memory |= is_scalar_access(quad);
        }
    if (accesses_memory)
        promote_in_loops(context, aliases);
}
