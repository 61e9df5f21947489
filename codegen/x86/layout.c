/* The order of blocks, the jumps between them, and the pass guess-branch-probability.
 *
 *     L1: cmp; jge L2;  body;  jmp L1;  L2:    =>    jmp L1;  L3: body;  L1: cmp; jl L3
 *
 * Without guessing, blocks keep the order of the quadruples. With it, each block is followed by
 * its likeliest successor, seldom run blocks go to the end, and a loop ends in its test. */
#include "codegen/x86/phases.h"

enum {
    MAX_COPIED_RETURN = 4, /* instructions */
    MAX_COPIED_DISPATCH = 20,
    MAX_EMPTY_BLOCKS = 16, /* in a row; they may also form a cycle */
};

static const float SELDOM = 0.25F; /* of the runs of the block where it joins the likely path */

typedef struct {
    int waiting;        /* the edges into it from earlier blocks that are not placed yet */
    float waiting_runs; /* roughly how often those run */
    bool is_reached, is_placed;
    MachineBlock *prev, *next; /* in the new order */
} Placement;

typedef struct {
    MachineFunction *function;
    Placement *placements; /* by index */
    MachineBlock *last;
} Layout;

static Placement *placement(const Layout *layout, const MachineBlock *block)
{
    return &layout->placements[block->index];
}

/* ---- Empty blocks ---- */

static MachineBlock *past_empty_blocks(MachineBlock *block)
{
    for (int steps = 0; block->first->op == X_GOTO && steps < MAX_EMPTY_BLOCKS; steps++)
        block = block->succs.items[0];
    return block;
}

static void drop_untaken_edge(MachineBlock *block)
{
    if (block->last->op != X_DECIDED)
        return;
    block->succs.items[0] = block->succs.items[block->last->operands[0].value];
    block->succs.count = 1;
    block->last->op = X_GOTO;
}

/* Leads each edge past empty blocks, and finds the blocks that can be reached. It also puts the
 * likelier edge of each branch first, since the empty block on an edge is what knows its frequency.
 */
static void skip_empty_blocks(Layout *layout)
{
    MachineFunction *function = layout->function;
    MachineBlockVec worklist = {0};
    VEC_PUSH(function->arena, &worklist, function->blocks.items[0]);
    layout->placements[0].is_reached = true;
    for (int i = 0; i < function->blocks.count; i++)
        drop_untaken_edge(function->blocks.items[i]);
    while (worklist.count > 0) {
        MachineBlock *block = VEC_POP(&worklist);
        if (block->last->op == X_BRANCH &&
            block->succs.items[1]->frequency > block->succs.items[0]->frequency) {
            MachineBlock *likely = block->succs.items[1];
            block->succs.items[1] = block->succs.items[0];
            block->succs.items[0] = likely;
            block->last->condition = condition_negated(block->last->condition);
        }
        for (int i = 0; i < block->succs.count; i++) {
            MachineBlock *next = block->succs.items[i] = past_empty_blocks(block->succs.items[i]);
            if (!placement(layout, next)->is_reached)
                VEC_PUSH(function->arena, &worklist, next);
            placement(layout, next)->is_reached = true;
        }
    }
}

/* ---- The order ---- */

static void link_after(Layout *layout, MachineBlock *block, MachineBlock *prev)
{
    Placement *own = placement(layout, block);
    own->prev = prev;
    own->next = prev ? placement(layout, prev)->next : NULL;
    if (prev)
        placement(layout, prev)->next = block;
    *(own->next ? &placement(layout, own->next)->prev : &layout->last) = block;
}

/* `block` is placed already, and is not the entry. */
static void move_after(Layout *layout, MachineBlock *block, MachineBlock *prev)
{
    const Placement *own = placement(layout, block);
    placement(layout, own->prev)->next = own->next;
    *(own->next ? &placement(layout, own->next)->prev : &layout->last) = own->prev;
    link_after(layout, block, prev);
}

static bool is_pending(const Layout *layout, const MachineBlock *block)
{
    return placement(layout, block)->is_reached && !placement(layout, block)->is_placed;
}

static void place(Layout *layout, MachineBlock *block)
{
    if (!is_pending(layout, block))
        return;
    placement(layout, block)->is_placed = true;
    link_after(layout, block, layout->last);
}

/* A block on an edge follows the edge's source. */
static void keep_source_order(Layout *layout)
{
    const MachineFunction *function = layout->function;
    MachineBlock **by_id =
        NEW_ARRAY(function->arena, MachineBlock *, function->source->block_count);
    for (int i = 0; i < function->blocks.count; i++)
        if (function->blocks.items[i]->source)
            by_id[function->blocks.items[i]->source->id] = function->blocks.items[i];
    for (const Block *source = function->source->entry; source; source = source->next) {
        MachineBlock *block = by_id[source->id];
        if (!block)
            continue;
        place(layout, block);
        for (int i = 0; i < block->succs.count; i++)
            if (!block->succs.items[i]->source)
                place(layout, block->succs.items[i]);
    }
    for (int i = 0; i < function->blocks.count; i++)
        place(layout, function->blocks.items[i]);
}

static void count_waiting(Layout *layout, const MachineBlock *block, int change)
{
    for (int i = 0; i < block->succs.count; i++) {
        const MachineBlock *next = block->succs.items[i];
        if (next->index > block->index) {
            placement(layout, next)->waiting += change;
            placement(layout, next)->waiting_runs += change * block->frequency / block->succs.count;
        }
    }
}

/* A block may come once all ways into it are placed, but for seldom taken ones. `first_pending`
 * tells whether the loop at hand has blocks left. */
static MachineBlock *likely_successor(const Layout *layout, const MachineBlock *block,
                                      const MachineBlock *first_pending)
{
    for (int i = 0; i < block->succs.count && block->last->op != X_SWITCH; i++) {
        MachineBlock *next = block->succs.items[i];
        const Placement *state = placement(layout, next);
        bool leaves_loop_early = block->loop && !loop_holds(block->loop, next) && first_pending &&
                                 loop_holds(block->loop, first_pending);
        if (!state->is_placed && !leaves_loop_early &&
            (state->waiting == 0 || state->waiting_runs < SELDOM * next->frequency))
            return next;
    }
    return NULL;
}

/* The likely path has gone round the block and placed all its successors, so it goes to the end. */
static bool was_passed_over(const Layout *layout, const MachineBlock *block)
{
    for (int i = 0; i < block->succs.count; i++) {
        const MachineBlock *next = block->succs.items[i];
        if (next->index <= block->index || !placement(layout, next)->is_placed)
            return false;
    }
    return block->succs.count > 0;
}

static void follow_likely_paths(Layout *layout)
{
    MachineBlockVec blocks = layout->function->blocks;
    for (int i = 0; i < blocks.count; i++)
        if (is_pending(layout, blocks.items[i]))
            count_waiting(layout, blocks.items[i], 1);
    int first = 0;
    for (MachineBlock *block = blocks.items[0]; block;) {
        place(layout, block);
        count_waiting(layout, block, -1);
        while (first < blocks.count && (!is_pending(layout, blocks.items[first]) ||
                                        was_passed_over(layout, blocks.items[first])))
            first++;
        MachineBlock *first_pending = first < blocks.count ? blocks.items[first] : NULL;
        block = likely_successor(layout, block, first_pending);
        block = block ? block : first_pending;
    }
    for (int i = 0; i < blocks.count; i++)
        place(layout, blocks.items[i]);
}

static bool can_leave(const MachineLoop *loop, const MachineBlock *block)
{
    return block->last->op == X_BRANCH &&
           loop_holds(loop, block->succs.items[0]) != loop_holds(loop, block->succs.items[1]);
}

/* Spares a loop the jump from its last block to its header, by making the two neighbours. */
static void rotate_loop(Layout *layout, MachineBlock *latch)
{
    MachineBlock *header = latch->succs.items[0], *before_latch = placement(layout, latch)->prev;
    const MachineBlock *after_latch = placement(layout, latch)->next;
    const MachineLoop *loop = header->loop;
    if (!loop || loop != latch->loop || header == latch || header->index > latch->index ||
        (after_latch && loop_holds(loop, after_latch)) || !loop_holds(loop, before_latch) ||
        loop_holds(loop, placement(layout, header)->prev))
        return;
    if (can_leave(loop, before_latch))
        move_after(layout, latch, placement(layout, header)->prev);
    else if (can_leave(loop, header))
        move_after(layout, header, latch);
}

static void order_blocks(Layout *layout)
{
    MachineFunction *function = layout->function;
    Subject subject = machine_subject("guess-branch-probability", function->source, NULL);
    if (function->module->options->guess_branch_probability && function->blocks.count > 1 &&
        machine_may_change(function->module, subject, "the likely paths of %s run straight on",
                           function->source->name)) {
        follow_likely_paths(layout);
        for (int i = 1; i < function->blocks.count; i++)
            if (layout->placements[i].is_reached && function->blocks.items[i]->last->op == X_GOTO)
                rotate_loop(layout, function->blocks.items[i]);
    } else {
        keep_source_order(layout);
    }
}

/* ---- Jumps ---- */

static Symbol *label_of(MachineFunction *function, MachineBlock *block)
{
    if (!block->label)
        block->label = local_label_new(function);
    return block->label;
}

/* What is left of `room` after a copy of the block; negative if it cannot be copied. */
static int room_after(const MachineBlock *block, int room)
{
    for (const Instr *instr = block->first; instr && room >= 0; instr = instr->next)
        room = instr->op == X_LABEL ? -1 : room - 1;
    return room;
}

static void copy_instructions(const Cursor *at, const MachineBlock *block)
{
    for (const Instr *instr = block->first; instr; instr = instr->next) {
        if (instr->op == X_GOTO || instr->op == X_BRANCH)
            break;
        Instr *copy = put0(at, instr->op), *prev = copy->prev;
        *copy = *instr;
        copy->prev = prev;
        copy->next = NULL;
    }
}

/* Tail duplication: a jump to a short block that returns becomes a copy of that block. */
static void put_jump(const Cursor *at, MachineBlock *target, const MachineBlock *next)
{
    const CodegenOptions *options = at->function->module->options;
    if (target == next)
        return;
    if (options->guess_branch_probability && target->succs.count == 0 &&
        room_after(target, options->prefer_size ? 1 : MAX_COPIED_RETURN) >= 0)
        copy_instructions(at, target);
    else
        put1(at, X_JMP, to_label(label_of(at->function, target)));
}

static void put_branch(const Cursor *at, Condition condition, const MachineBlock *next)
{
    MachineBlock *taken = at->block->succs.items[0], *other = at->block->succs.items[1];
    if (taken == next) {
        taken = other;
        other = at->block->succs.items[0];
        condition = condition_negated(condition);
    }
    if (condition == CC_REAL_E || condition == CC_REAL_NE) {
        put_jump_if(at, CC_P, label_of(at->function, condition == CC_REAL_E ? other : taken));
        condition = condition == CC_REAL_E ? CC_E : CC_NE;
    }
    put_jump_if(at, condition, label_of(at->function, taken));
    put_jump(at, other, next);
}

static void put_table_jump(MachineFunction *function, MachineBlock *block)
{
    Operand index = block->last->operands[0];
    const Cursor *at = &(Cursor){function, block, .quad = block->last->quad};
    instr_remove(block, block->last);
    MachineBlockVec targets = at->block->succs;
    JumpTable table = {.label = local_label_new(function)};
    for (int i = 1; i < targets.count; i++)
        VEC_PUSH(function->arena, &table.targets, label_of(function, targets.items[i]));
    VEC_PUSH(function->arena, &function->jump_tables, table);
    put2(at, X_CMP, index, immediate(table.targets.count));
    put_jump_if(at, CC_AE, label_of(function, targets.items[0]));
    Operand entry = at_sum(NO_REGISTER, index.reg, 8, 0);
    entry.symbol = table.label;
    put1(at, X_JMP, entry);
}

static bool is_dispatch(const MachineBlock *block)
{
    return block->succs.count > 0 && block->last->op == X_JMP;
}

/* Whether the likely path from `block` soon jumps through a table. */
static bool leads_to_dispatch(const MachineBlock *block)
{
    for (int room = MAX_COPIED_DISPATCH; (room = room_after(block, room)) >= 0;
         block = block->succs.items[0]) {
        const Instr *last = block->last;
        if (last->op != X_GOTO &&
            (last->op != X_BRANCH || last->condition == CC_REAL_E || last->condition == CC_REAL_NE))
            return is_dispatch(block);
    }
    return false;
}

/* Threaded code: each case of an interpreter ends in its own copy of the way to the next case, the
 * loop's test included. It then takes one jump instead of three, which is predicted by itself. */
static void thread_dispatch(MachineFunction *function, MachineBlock *block,
                            const MachineBlock *next)
{
    if (block->last->op != X_GOTO || block->succs.items[0] == next)
        return;
    const CodegenOptions *options = function->module->options;
    const Cursor *at = &(Cursor){function, block, .quad = block->last->quad};
    const MachineBlock *copied = block->succs.items[0];
    if (!options->guess_branch_probability || options->prefer_size || !leads_to_dispatch(copied))
        return;
    instr_remove(block, block->last);
    for (; !is_dispatch(copied); copied = copied->succs.items[0]) {
        copy_instructions(at, copied);
        if (copied->last->op == X_BRANCH)
            put_jump_if(at, condition_negated(copied->last->condition),
                        label_of(function, copied->succs.items[1]));
    }
    copy_instructions(at, copied);
}

static void put_jumps(MachineFunction *function, MachineBlock *block, const MachineBlock *next)
{
    Instr *last = block->last;
    if (!instr_is(last, IS_PSEUDO))
        return;
    instr_remove(block, last);
    Cursor at = {function, block, .quad = last->quad};
    if (last->op == X_GOTO)
        put_jump(&at, block->succs.items[0], next);
    else
        put_branch(&at, last->condition, next);
}

/* ---- The result ---- */

static bool runs_on(const MachineBlock *block)
{
    return !block->last || (block->last->op != X_JMP && !instr_is(block->last, ENDS_BLOCK));
}

/* A block that returns may have been copied to all the places that led to it. */
static void drop_unreached_blocks(MachineFunction *function)
{
    MachineBlock **blocks = function->blocks.items;
    int kept = 1;
    for (int i = 1; i < function->blocks.count; i++)
        if (blocks[i]->label || runs_on(blocks[kept - 1]))
            blocks[kept++] = blocks[i];
    function->blocks.count = kept;
}

/* A rare path goes when the last block that jumps to it has gone. It would be dead code, and if it
 * jumps back, as a division's does, it would name a label that is never printed. */
static void drop_unreached_rare_paths(MachineFunction *function)
{
    for (int i = 0; i < function->blocks.count; i++)
        for (const Instr *instr = function->blocks.items[i]->first; instr; instr = instr->next)
            if (instr->op == X_JCC)
                instr->operands[0].symbol->is_jumped_to = true;
    bool is_reached = false;
    for (Instr *instr = function->rare_paths->first; instr; instr = instr->next) {
        if (instr->op == X_LABEL)
            is_reached = instr->operands[0].symbol->is_jumped_to;
        if (!is_reached)
            instr_remove(function->rare_paths, instr);
        else if (instr->op == X_JCC) /* to a later one */
            instr->operands[0].symbol->is_jumped_to = true;
    }
}

void x86_lay_out(MachineFunction *function)
{
    Layout layout = {function, NEW_ARRAY(function->arena, Placement, function->blocks.count), NULL};
    skip_empty_blocks(&layout);
    order_blocks(&layout);
    for (int i = 0; i < function->blocks.count; i++)
        if (layout.placements[i].is_reached && function->blocks.items[i]->last->op == X_SWITCH)
            put_table_jump(function, function->blocks.items[i]);
    for (int i = 0; i < function->blocks.count; i++)
        if (layout.placements[i].is_reached)
            thread_dispatch(function, function->blocks.items[i], layout.placements[i].next);
    MachineBlock *block = function->blocks.items[0];
    function->blocks.count = 0;
    do {
        function->blocks.items[function->blocks.count++] = block;
        put_jumps(function, block, placement(&layout, block)->next);
    } while ((block = placement(&layout, block)->next));
    drop_unreached_blocks(function);
    drop_unreached_rare_paths(function);
}
