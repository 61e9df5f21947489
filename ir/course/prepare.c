/* Two rewritings that give a function the shape which the course's notation needs. */
#include "ir/builder.h"
#include "ir/cfg.h"
#include "ir/course/view.h"
#include "ir/fragment.h"

/* ---- Booleans ----
 *
 *     set<, a, b, $1   =>   1: <, a, b, 3      3: :=, true, -, $1      5: :=, false, -, $1
 *                           2: jump, -, -, 5   4: jump, -, -, 6 */

static Block *block_that_sets(const Quad *quad, bool truth, Block *after, Block *rest)
{
    Builder builder = {.block = block_new(after->function, after), .pos = quad->pos};
    emit_copy(&builder, quad->result, constant_boolean(after->function->program, truth));
    emit_jump(&builder, rest);
    return builder.block;
}

static void compute_by_jumps(Quad *quad)
{
    Block *block = quad->block, *rest = block_split_before(quad->next);
    Block *if_true = block_that_sets(quad, true, block, rest);
    Block *if_false = block_that_sets(quad, false, if_true, rest);
    block_remove_terminator(block);
    Builder builder = {.block = block, .pos = quad->pos};
    if (quad->op == OP_NOT)
        emit_branch(&builder, REL_NE, arg(quad, 0),
                    constant_boolean(block->function->program, false), if_false, if_true);
    else
        emit_branch(&builder, quad->relation, arg(quad, 0), arg(quad, 1), if_true, if_false);
    quad_remove(quad);
}

/* Lowering selects only in order to find a length, which does not show. */
static bool feeds_select(const Quad *quad)
{
    return quad->result->uses && quad->result->uses->quad->op == OP_SELECT;
}

/* Backwards, so that no quadruple moves to a new block twice. */
void compute_booleans_by_jumps(Function *function)
{
    for (Block *block = function->last_block; block; block = block->prev) {
        for (Quad *quad = block->last, *before; quad; quad = before) {
            before = quad->prev;
            if (quad->op == OP_NOT || (quad->op == OP_COMPARE && !feeds_select(quad)))
                compute_by_jumps(quad);
        }
    }
}

/* ---- The ways out of a fragment ----
 * The passes have left each variable's last value wherever it suited them. Copies bring them home.
 * They act as one, so none may overwrite what another has yet to read. */

typedef struct {
    Value *source; /* of the copy into this variable, until that is made */
    int readers;   /* copies that have yet to read it */
    Value *moved_to;
} Home;

/* Makes the copy into `variable` if it may be overwritten, and then the one that this frees. */
static void copy_while_free(Builder *builder, Home *homes, Value *variable)
{
    while (is_variable(variable)) {
        Home *home = &homes[variable->id];
        Value *source = home->source;
        if (!source || (home->readers > 0 && !home->moved_to))
            return;
        Home *origin = is_variable(source) ? &homes[source->id] : NULL;
        bool has_moved = origin && origin->moved_to && !origin->source;
        emit_copy(builder, variable, has_moved ? origin->moved_to : source);
        home->source = NULL;
        if (origin) {
            origin->readers--;
            origin->moved_to = origin->source ? variable : origin->moved_to;
        }
        variable = source;
    }
}

static void copy_values_home(Quad *call, Arena *arena)
{
    const Function *function = call->block->function;
    Home *homes = NEW_ARRAY(arena, Home, function->value_count);
    for (int i = 0; i < call->arg_count; i++) {
        Value *variable = function->params.items[i].value, *source = arg(call, i);
        if (source == variable)
            continue;
        homes[variable->id].source = source;
        if (is_variable(source))
            homes[source->id].readers++;
    }
    Builder builder = builder_before(call);
    for (int i = 0; i < call->arg_count; i++)
        copy_while_free(&builder, homes, function->params.items[i].value);
    for (int i = 0; i < call->arg_count; i++) { /* what is left is cycles, as in a swap */
        Value *variable = function->params.items[i].value;
        if (homes[variable->id].source) {
            homes[variable->id].moved_to = emit_unary(&builder, OP_COPY, variable);
            copy_while_free(&builder, homes, variable);
        }
    }
}

void restore_exits(Function *function, Arena *arena)
{
    const Fragment *fragment = function->program->fragment;
    QuadVec calls = {0};
    for (Block *block = function->entry; block; block = block->next)
        for (Quad *quad = block->first; quad; quad = quad->next)
            if (fragment_exit_of(quad) >= 0)
                VEC_PUSH(arena, &calls, quad);
    Block **exits = NEW_ARRAY(arena, Block *, fragment->exits.count);
    for (int i = 0; i < fragment->exits.count; i++)
        exits[i] = fragment_add_exit(function, i, arena);
    for (int i = 0; i < calls.count; i++) {
        Quad *call = calls.items[i];
        Builder builder = {.block = call->block, .pos = call->pos};
        Block *exit = exits[fragment_exit_of(call)];
        copy_values_home(call, arena);
        if (!call->prev && call->block != function->entry) { /* no jump to a jump */
            while (call->block->preds.count > 0)
                edge_redirect(VEC_LAST(&call->block->preds), exit);
            continue;
        }
        block_split_before(call);
        block_remove_terminator(builder.block);
        emit_jump(&builder, exit);
    }
    /* The old calls are now cut off. So may be an exit, whose block is needed all the same. */
    Block *first = exits[0];
    bool *is_reached = NEW_ARRAY(arena, bool, function->block_count);
    BlockVec reached = reverse_postorder(function, arena);
    for (int i = 0; i < reached.count; i++)
        is_reached[reached.items[i]->id] = true;
    for (Block *block = function->entry; block && block != first; block = block->next)
        if (!is_reached[block->id])
            block_remove(block);
}
