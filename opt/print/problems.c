/* The three classic problems: their universes, and GEN and KILL for each block.
 *
 * They speak of variables only. What lies in memory is reached by loads and stores, and is neither
 * defined nor live in this sense. */
#include "opt/print/dataflow.h"

#include "ir/notation.h"
#include "ir/print.h"

static void add_members(Bitset set, IntVec members)
{
    for (int i = 0; i < members.count; i++)
        bitset_add(set, members.items[i]);
}

static void remove_members(Bitset set, IntVec members)
{
    for (int i = 0; i < members.count; i++)
        bitset_remove(set, members.items[i]);
}

/* ---- Reaching definitions ---- */

/* A definition kills every other definition of its variable, in its own block too. */
static void define(BlockSets *sets, int definition, IntVec namesakes)
{
    bool was_killed = bitset_has(sets->kill, definition);
    add_members(sets->kill, namesakes);
    if (!was_killed)
        bitset_remove(sets->kill, definition);
    remove_members(sets->gen, namesakes);
    bitset_add(sets->gen, definition);
}

bool pose_reaching_definitions(Dataflow *flow, QuadVec *definitions)
{
    const Sheet *sheet = flow->sheet;
    Arena *arena = sheet->arena;
    IntVec *of_variable = NEW_ARRAY(arena, IntVec, sheet->function->value_count);
    for (Block *block = sheet->function->entry; block; block = block->next) {
        for (Quad *quad = block->first; quad; quad = quad->next) {
            if (!quad->result)
                continue;
            int number = listed_quad(sheet->listing, quad)->number;
            VEC_PUSH(arena, &of_variable[quad->result->id], definitions->count);
            VEC_PUSH(arena, definitions, quad);
            VEC_PUSH(arena, &flow->members,
                     arena_printf(arena, "d%d:%s", number, quad->result->name));
        }
    }
    if (!dataflow_start(flow))
        return false;
    for (int i = 0; i < definitions->count; i++) {
        const Quad *quad = definitions->items[i];
        define(sets_of(flow, quad->block), i, of_variable[quad->result->id]);
    }
    return true;
}

/* ---- Available expressions ---- */

/* `a + b`, `a div b`, or else `array(a, i)`. */
static void spell_expression(Text *out, const Quad *quad)
{
    bool is_infix = quad->arg_count == 2 && !op_is(quad->op, OP_HAS_SIZE | OP_HAS_RELATION);
    if (is_infix) {
        dump_value(out, NULL, arg(quad, 0));
        text_add_char(out, ' ');
    }
    print_operator(out, quad);
    text_add_char(out, is_infix ? ' ' : '(');
    for (int i = is_infix; i < quad->arg_count; i++) {
        text_add(out, i > is_infix ? "; " : "");
        dump_value(out, NULL, arg(quad, i));
    }
    if (quad->op == OP_FIELD)
        text_printf(out, "; %s", quad->field->name);
    text_add(out, is_infix ? "" : ")");
}

typedef struct {
    Dataflow *flow;
    NameTable numbers; /* from a spelling to its member */
    IntVec *reading;   /* by value id: the members that have it as an operand */
} Expressions;

/* The member that the quadruple computes, entered if it is new; or -1. */
static int expression_of(Expressions *expressions, const Quad *quad)
{
    if (!quad_is_expression(quad) || quad->op == OP_COPY)
        return -1;
    Dataflow *flow = expressions->flow;
    Arena *arena = flow->sheet->arena;
    Text spelling = {0};
    spell_expression(&spelling, quad);
    Name *name = name_intern(arena, &expressions->numbers, spelling.bytes, spelling.length);
    text_free(&spelling);
    int *member = name->meaning;
    if (member)
        return *member;
    name->meaning = member = NEW(arena, int);
    *member = flow->members.count;
    VEC_PUSH(arena, &flow->members, name->text);
    for (int i = 0; i < quad->arg_count; i++)
        if (is_variable(arg(quad, i)))
            VEC_PUSH(arena, &expressions->reading[arg(quad, i)->id], *member);
    return *member;
}

/* The result is set last, so `i := i + 1` leaves `i + 1` killed. */
static void compute(Expressions *expressions, const Quad *quad)
{
    BlockSets *sets = sets_of(expressions->flow, quad->block);
    int member = expression_of(expressions, quad);
    if (member >= 0) {
        bitset_add(sets->gen, member);
        bitset_remove(sets->kill, member);
    }
    if (quad->result) {
        remove_members(sets->gen, expressions->reading[quad->result->id]);
        add_members(sets->kill, expressions->reading[quad->result->id]);
    }
}

bool pose_available_expressions(Dataflow *flow)
{
    const Function *function = flow->sheet->function;
    Expressions expressions = {
        flow, .reading = NEW_ARRAY(flow->sheet->arena, IntVec, function->value_count)};
    flow->needs_all_paths = true;
    for (const Block *block = function->entry; block; block = block->next)
        for (const Quad *quad = block->first; quad; quad = quad->next)
            expression_of(&expressions, quad);
    if (!dataflow_start(flow))
        return false;
    for (const Block *block = function->entry; block; block = block->next)
        for (const Quad *quad = block->first; quad; quad = quad->next)
            compute(&expressions, quad);
    return true;
}

/* ---- Liveness ---- */

/* `member_of` is by value id, and holds one more than the member. */
static void enter_variable(Dataflow *flow, int *member_of, const Value *value)
{
    if (!value || !is_variable(value) || member_of[value->id])
        return;
    VEC_PUSH(flow->sheet->arena, &flow->members, value->name);
    member_of[value->id] = flow->members.count;
}

static void read_and_set(BlockSets *sets, const int *member_of, const Quad *quad)
{
    for (int i = 0; i < quad->arg_count; i++)
        if (is_variable(arg(quad, i)) && !bitset_has(sets->kill, member_of[arg(quad, i)->id] - 1))
            bitset_add(sets->gen, member_of[arg(quad, i)->id] - 1);
    if (quad->result)
        bitset_add(sets->kill, member_of[quad->result->id] - 1);
}

bool pose_liveness(Dataflow *flow)
{
    const Function *function = flow->sheet->function;
    int *member_of = NEW_ARRAY(flow->sheet->arena, int, function->value_count);
    flow->is_backward = true;
    for (const Block *block = function->entry; block; block = block->next) {
        for (const Quad *quad = block->first; quad; quad = quad->next) {
            for (int i = 0; i < quad->arg_count; i++)
                enter_variable(flow, member_of, arg(quad, i));
            enter_variable(flow, member_of, quad->result);
        }
    }
    if (!dataflow_start(flow))
        return false;
    for (const Block *block = function->entry; block; block = block->next)
        for (const Quad *quad = block->first; quad; quad = quad->next)
            read_and_set(sets_of(flow, block), member_of, quad);
    return true;
}
