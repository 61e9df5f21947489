/* Nested subprograms, by frame records and static links.
 *
 * A subprogram's variables that nested ones use lie together in its frame record. One that needs a
 * record around it takes a link, the address of the nearest; it finds those further out through the
 * links stored in the records. The main program has no record, since its variables are globals. */
#include "ir/lower/lowering.h"

#include "ir/library.h"

enum {
    LONGEST_WALK = 8 /* more links than this are followed in a loop */
};

typedef VEC(Frame *) FrameVec;

static bool has_record(const Routine *routine)
{
    for (int i = 0; routine->level > 0 && i < routine->scope.count; i++)
        if (routine->scope.items[i]->is_captured)
            return true;
    return false;
}

/* ---- Who needs a link ---- */

/* `pending` holds the frames whose callers do not know yet that they must pass a link. */
static void require_link(Lowering *lowering, Frame *frame, FrameVec *pending)
{
    if (!frame->takes_link)
        VEC_PUSH(lowering->scratch, pending, frame);
    frame->takes_link = true;
}

/* The first frame from this one outwards that stores no link. Shortening the way for later calls,
 * as in union-find, keeps deep nests linear. */
static Frame *first_without_link(Frame *frame)
{
    while (frame->stores_link) {
        if (frame->links_to->stores_link)
            frame->links_to = frame->links_to->links_to;
        frame = frame->links_to;
    }
    return frame;
}

static void require_record(Lowering *lowering, Frame *user, const Frame *owner, FrameVec *pending)
{
    if (user == owner)
        return;
    require_link(lowering, user, pending);
    for (Frame *between = first_without_link(user->outer); between->distance > owner->distance;
         between = first_without_link(between)) {
        between->stores_link = true;
        between->links_to = between->outer;
        require_link(lowering, between, pending);
    }
}

static void find_links(Lowering *lowering, const SyntaxTree *tree)
{
    Frame *frames = lowering->frames;
    FrameVec pending = {0};
    for (int i = 0; i < tree->routines.count; i++) {
        const Routine *owner = tree->routines.items[i]->outermost_used;
        if (owner)
            require_record(lowering, &frames[i], &frames[owner->id], &pending);
    }
    while (pending.count > 0) {
        const Frame *callee = VEC_POP(&pending);
        for (int i = 0; i < callee->routine->callers.count; i++)
            require_record(lowering, &frames[callee->routine->callers.items[i]->id], callee->outer,
                           &pending);
    }
}

/* ---- Planning ---- */

/* NULL for a routine that is an operator rather than a call. */
static Function *library_function(const Program *program, const Routine *routine)
{
    for (int id = 0; id < LIB_COUNT; id++)
        if (strcmp(library_table[id].name, routine->name) == 0)
            return program->library.items[id];
    return NULL;
}

static void plan_function(Lowering *lowering, Frame *frame)
{
    const Routine *routine = frame->routine;
    Program *program = lowering->program;
    Type result = routine->result ? scalar_type(routine->result->type) : TYPE_NONE;
    frame->function = function_new(program, routine->name, result, routine->definition->name->pos);
    if (frame->stores_link) {
        if (!lowering->link_field)
            lowering->link_field = field_new(program, "link", 0, type_size(TYPE_POINTER));
        frame->record_size = lowering->link_field->size;
    }
    choose_homes(lowering, frame);
    if (frame->takes_link) {
        frame->link = param_new(frame->function, "link", TYPE_POINTER, true);
        VEC_LAST(&frame->function->params).is_link = true;
    }
    if (frame->has_record) {
        const char *name = arena_printf(program->arena, "%s.frame", routine->name);
        frame->record = slot_new(frame->function, name, align_up(frame->record_size, 8));
    }
}

void plan_frames(Lowering *lowering, const SyntaxTree *tree)
{
    Frame *frames = lowering->frames;
    for (int i = tree->routines.count - 1; i >= 0; i--) { /* each before those nested in it */
        const Routine *routine = tree->routines.items[i];
        frames[i] = (Frame){.routine = routine, .has_record = has_record(routine)};
        if (routine->parent) {
            Frame *parent = &frames[routine->parent->id];
            frames[i].outer = parent->has_record ? parent : parent->outer;
            frames[i].distance = parent->distance + parent->has_record;
        }
    }
    find_links(lowering, tree);
    for (int i = 0; i < tree->routines.count; i++) {
        if (frames[i].routine->is_library)
            frames[i].function = library_function(lowering->program, frames[i].routine);
        else
            plan_function(lowering, &frames[i]);
    }
}

/* ---- Following links ---- */

static Value *follow_link(Lowering *lowering, Value *record)
{
    Builder *builder = &lowering->builder;
    return emit_load(builder, TYPE_POINTER, emit_field(builder, record, lowering->link_field));
}

static Value *follow_links_in_loop(Lowering *lowering, Value *start, int count)
{
    Program *program = lowering->program;
    Builder *builder = &lowering->builder;
    Value *record = variable_new(lowering->frame->function, "record", TYPE_POINTER);
    Value *left = variable_new(lowering->frame->function, "links", TYPE_INTEGER);
    emit_copy(builder, record, start);
    emit_copy(builder, left, constant_integer(program, count));

    Target again = {0}, done = {0};
    begin_target(lowering, &again);
    emit_copy(builder, record, follow_link(lowering, record));
    emit_copy(builder, left, emit_binary(builder, OP_SUB, left, constant_integer(program, 1)));
    branch_to(lowering, (Comparison){REL_GT, left, constant_integer(program, 0)}, &again, &done);
    continue_at(lowering, &done);
    return record;
}

Value *record_address(Lowering *lowering, const Frame *owner)
{
    const Frame *user = lowering->frame;
    if (user == owner)
        return owner->record->address;
    int count = user->outer->distance - owner->distance;
    if (count > LONGEST_WALK)
        return follow_links_in_loop(lowering, user->link, count);
    Value *record = user->link;
    for (int i = 0; i < count; i++)
        record = follow_link(lowering, record);
    return record;
}
