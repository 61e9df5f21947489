/* Instruction selection: the walk over a function, phis, and variables that start as zero. */
#include "codegen/x86/parallel_move.h"
#include "codegen/x86/phases.h"
#include "codegen/x86/select/selector.h"

#include "ir/cfg.h"
#include "ir/debug.h"

/* ---- Phis ---- */

/* The address of a[i], as opposed to a pointer that a loop advances. Loads and stores can take it
 * in as an addressing mode even if a phi wants it too. */
static bool is_element(const Value *value)
{
    const Quad *array = defined_by(value, OP_ARRAY);
    return array && is_variable(arg(array, 1)) && !defined_by(arg(array, 0), OP_PHI);
}

/* A phi's operand may be set in a block that is visited before the edge, so it is asked for now. */
static void note_next_value(Selector *selector, const Quad *phi, const Value *next)
{
    variable_register(selector, next);
    selector->values[next->id].is_next_value = !is_element(next);
    if (next->def && small_step(next->def) && arg(next->def, 0) == phi->result)
        selector->values[phi->result->id].step = next->def;
}

static void reserve_phi_registers(Selector *selector)
{
    for (const Block *block = selector->source->entry; block; block = block->next) {
        for (const Quad *phi = block->first; phi->op == OP_PHI; phi = phi->next) {
            variable_register(selector, phi->result);
            for (int i = 0; i < phi->arg_count; i++)
                if (is_variable(arg(phi, i)))
                    note_next_value(selector, phi, arg(phi, i));
        }
    }
}

static void put_move(Selector *selector, Move move)
{
    RegisterKind kind = register_kind(selector->machine, move.to);
    Operand to = in_register(move.to), from = in_register(move.from);
    if (!move.is_swap) {
        put_copy(&selector->at, kind, to, from);
        return;
    }
    Operand saved = fresh_register(selector, kind);
    put_copy(&selector->at, kind, saved, to);
    put_copy(&selector->at, kind, to, from);
    put_copy(&selector->at, kind, from, saved);
}

/* Such operands of phis are copied all at once. Any other is a constant, or is worked out from a
 * loop variable's next value; the copies overwrite neither, so it can be made after them. */
static bool is_in_own_register(const Selector *selector, const Value *value)
{
    return is_variable(value) && !is_stepped_past(selector, value);
}

static void copy_phi_operands(Selector *selector, MoveSequencer *sequencer, const Edge *edge)
{
    MoveVec moves = {0};
    for (const Quad *phi = edge->to->first; phi->op == OP_PHI; phi = phi->next) {
        if (is_in_own_register(selector, arg(phi, edge->index))) {
            Move move = {.to = variable_register(selector, phi->result),
                         .from = variable_register(selector, arg(phi, edge->index))};
            VEC_PUSH(selector->arena, &moves, move);
        }
    }
    moves = sequence_moves(sequencer, moves);
    for (int i = 0; i < moves.count; i++)
        put_move(selector, moves.items[i]);
    for (const Quad *phi = edge->to->first; phi->op == OP_PHI; phi = phi->next)
        if (!is_in_own_register(selector, arg(phi, edge->index)))
            copy_value(selector, in_register(variable_register(selector, phi->result)),
                       arg(phi, edge->index));
}

/* ---- Quadruples ---- */

/* Returns the first quadruple that it has dealt with. */
static const Quad *select_operator(Selector *selector, const Quad *quad, Operand result)
{
    if (quad_needs_vectors(quad) && quad->op != OP_COPY && quad->op != OP_LOAD &&
        quad->op != OP_STORE) {
        select_vector_operator(selector, quad, result);
        return quad;
    }
    switch (quad->op) {
    case OP_SUPPORTS:
        select_supports(selector, quad, result);
        break;
    case OP_COPY:
    case OP_ORD:
        copy_value(selector, result, arg(quad, 0));
        break;
    case OP_COMPARE:
        select_compare(selector, quad, result);
        break;
    case OP_SELECT:
        return select_choice(selector, quad, result);
    case OP_ARRAY:
    case OP_FIELD:
        select_address(selector, quad, result);
        break;
    case OP_LOAD:
        select_load(selector, quad, result);
        break;
    case OP_STORE:
        select_store(selector, quad);
        break;
    case OP_CLEAR:
    case OP_MOVE:
        select_clear_or_move(selector, quad);
        break;
    case OP_SIN:
    case OP_COS:
    case OP_TAN:
    case OP_ARCTAN:
    case OP_EXP:
    case OP_LN:
    case OP_NEW:
    case OP_DISPOSE:
    case OP_CALL:
        select_call(selector, quad, result);
        break;
    case OP_BRANCH:
        if (edge_with_vectors(quad) >= 0)
            select_branch_on_support(selector, quad);
        else
            select_branch(selector, quad);
        break;
    case OP_SWITCH:
        put1(&selector->at, X_SWITCH, value_register(selector, arg(quad, 0)));
        break;
    case OP_RETURN:
        select_return(selector, quad);
        break;
    default:
        if (op_is(quad->op, OP_CHECKS))
            select_check(selector, quad);
        else
            select_arithmetic(selector, quad, result);
    }
    return quad;
}

/* Every use has absorbed the quadruple into its own instructions. One without uses stays: removing
 * it is the job of `dce`. */
static bool is_absorbed(const Selector *selector, const Quad *quad)
{
    return selector->source->in_ssa && quad->result && quad->result->uses &&
           !selector->values[quad->result->id].reg && !quad_has_effect(quad);
}

static bool reads_own_result(const Quad *quad)
{
    for (int i = 0; i < quad->arg_count; i++)
        if (arg(quad, i) == quad->result)
            return true;
    return false;
}

static const Quad *select_quad(Selector *selector, const Quad *quad)
{
    if (quad->result && selector->values[quad->result->id].mask) {
        select_mask(selector, quad);
        return quad;
    }
    if (is_absorbed(selector, quad)) {
        if (quad->op == OP_ARRAY)
            select_address(selector, quad, (Operand){0});
        return quad;
    }
    if (!quad->result)
        return select_operator(selector, quad, (Operand){0});
    selector->values[quad->result->id].is_passed = true;
    Operand result = in_register(variable_register(selector, quad->result));
    if (!reads_own_result(quad))
        return select_operator(selector, quad, result);
    /* In x := y - x, the old x must outlast the first write to the result. */
    RegisterKind kind = kind_of_type(quad->result->type);
    Operand temporary = fresh_register(selector, kind);
    select_operator(selector, quad, temporary);
    put_copy(&selector->at, kind, result, temporary);
    return quad;
}

static bool may_write_memory(const Quad *quad)
{
    return op_is(quad->op, OP_WRITES | OP_CALLS | OP_ALLOCATES);
}

static void count_writes(Selector *selector, const Block *block, const Quad *last)
{
    selector->writes_before = 0;
    for (const Quad *quad = block->first; quad != last->next; quad = quad->next) {
        if (quad->op == OP_LOAD)
            selector->values[quad->result->id].writes_before = selector->writes_before;
        selector->writes_before += may_write_memory(quad);
    }
}

static void select_block(Selector *selector, MoveSequencer *sequencer, MachineBlock *block)
{
    const Block *source = block->source;
    selector->at = (Cursor){selector->machine, block, .quad = source ? source->last : NULL};
    if (block->edge) {
        copy_phi_operands(selector, sequencer, block->edge);
        put0(&selector->at, X_GOTO);
    }
    if (!source)
        return;
    const Quad *quad = selector->sibling_calls[source->id];
    quad = quad ? quad : source->last;
    count_writes(selector, source, quad);
    for (quad = block->edge ? quad->prev : quad; quad && quad->op != OP_PHI; quad = quad->prev) {
        selector->at.before = block->first;
        selector->at.quad = quad;
        selector->writes_before -= may_write_memory(quad);
        quad = select_quad(selector, quad);
    }
}

/* ---- The entry ---- */

static void show_variable(Selector *selector, Value *variable)
{
    MachineFunction *machine = selector->machine;
    Symbol *slot = frame_slot_new(machine, 8);
    slot->name = variable->name;
    machine->variable_slots[variable->id] = slot;
    int reg = variable_register(selector, variable);
    virtual_info(machine, reg)->home = slot;
    VEC_PUSH(selector->arena, &selector->shown_variables, variable);
}

/* A debugger may show any variable at any time, so each has a slot and a value from the start.
 * Slots are placed downward, which puts a length just behind its base, as in memory. */
static void show_variables(Selector *selector)
{
    const DebugScope *scope = debug_scope_of(selector->source);
    selector->machine->variable_slots =
        NEW_ARRAY(selector->arena, Symbol *, selector->source->value_count);
    for (int i = 0; i < scope->variables.count; i++) {
        if (scope->variables.items[i].length)
            show_variable(selector, scope->variables.items[i].length);
        if (scope->variables.items[i].value)
            show_variable(selector, scope->variables.items[i].value);
    }
}

/* The processor may have no vectors, so a vector gets a slot, which any processor can clear. */
static void zero_at_entry(Selector *selector, const Value *variable, const Block **set_in)
{
    set_in[variable->id] = selector->source->entry;
    Operand reg = value_register(selector, variable);
    if (!is_vector(variable->type)) {
        copy_value(selector, reg, constant_zero(selector->source->program, variable->type));
        return;
    }
    Operand word = at_symbol(frame_slot_new(selector->machine, type_size(variable->type)));
    virtual_info(selector->machine, reg.reg)->home = word.symbol;
    for (; word.value < word.symbol->size; word.value += 8)
        put2(&selector->at, X_MOV, word, immediate(0));
}

/* Outside SSA form a variable may be read before it is set. Each one is zeroed unless a quadruple
 * that sets it dominates all its uses. */
static void zero_unset_variables(Selector *selector)
{
    const Function *function = selector->source;
    const Dominators *dominators = selector->loops->dominators;
    const Block **set_in = NEW_ARRAY(selector->arena, const Block *, function->value_count);
    for (int i = 0; i < function->params.count; i++)
        set_in[function->params.items[i].value->id] = function->entry;
    for (int i = 0; i < selector->shown_variables.count; i++)
        if (!set_in[selector->shown_variables.items[i]->id])
            zero_at_entry(selector, selector->shown_variables.items[i], set_in);
    for (int i = 0; i < dominators->preorder.count; i++) {
        const Block *block = dominators->preorder.items[i];
        for (const Quad *quad = block->first; quad; quad = quad->next) {
            for (int j = 0; j < quad->arg_count; j++) {
                const Value *read = arg(quad, j);
                if (is_variable(read) &&
                    !(set_in[read->id] && dominates(dominators, set_in[read->id], block)))
                    zero_at_entry(selector, read, set_in);
            }
            const Block **set = quad->result ? &set_in[quad->result->id] : NULL;
            if (set && !(*set && dominates(dominators, *set, block)))
                *set = block;
        }
    }
}

static void select_entry(Selector *selector)
{
    MachineBlock *entry = selector->machine->blocks.items[0];
    selector->at = (Cursor){selector->machine, entry, .before = entry->first};
    select_parameters(selector);
    if (!selector->source->in_ssa)
        zero_unset_variables(selector);
}

static void load_loop_constants(Selector *selector)
{
    for (int i = 0; i < selector->loop_constants.count; i++) {
        LoopConstant use = selector->loop_constants.items[i];
        const VirtualRegister *info = virtual_info(selector->machine, use.reg);
        Cursor at = cursor_before(selector->machine, use.preheader, use.preheader->last);
        put_copy(&at, info->kind, in_register(use.reg), at_symbol(info->home));
    }
}

/* `vzeroupper` comes before each call, and clears the upper halves of all vector registers. */
static void keep_no_vector_across_calls(MachineFunction *machine)
{
    for (int i = 0; i < machine->virtuals.count; i++)
        machine->has_vectors |= is_wide(machine->virtuals.items[i].kind);
    for (int i = 0; machine->has_vectors && i < machine->blocks.count; i++)
        for (Instr *instr = machine->blocks.items[i]->first; instr; instr = instr->next)
            if (instr->op == X_CALL)
                instr->writes |= SSE_REGISTERS | AVX512_REGISTERS;
}

MachineFunction *x86_select(Module *module, Function *source, Arena *arena)
{
    MachineFunction *machine = NEW(arena, MachineFunction);
    *machine = (MachineFunction){arena, module, source, .rare_paths = NEW(arena, MachineBlock)};
    Arena scratch = {0};
    Selector selector = {
        .arena = arena,
        .module = module,
        .machine = machine,
        .source = source,
        .loops = loops_find(source, arena),
        .blocks = NEW_ARRAY(arena, MachineBlock *, source->block_count),
        .sibling_calls = NEW_ARRAY(arena, Quad *, source->block_count),
        .values = NEW_ARRAY(&scratch, ValueInfo, source->value_count),
    };
    /* Room for all at once: in an arena, a list that grows leaves its old copies behind. */
    machine->virtuals.items = NEW_ARRAY(arena, VirtualRegister, source->value_count);
    machine->virtuals.capacity = source->value_count;
    find_sibling_calls(&selector);
    make_machine_blocks(&selector);
    reserve_phi_registers(&selector);
    if (module->describes_variables)
        show_variables(&selector);
    MoveSequencer sequencer = move_sequencer_new(arena, FIRST_VIRTUAL + machine->virtuals.count);
    for (int i = machine->blocks.count - 1; i >= 0; i--)
        select_block(&selector, &sequencer, machine->blocks.items[i]);
    select_entry(&selector);
    load_loop_constants(&selector);
    keep_no_vector_across_calls(machine);
    arena_free(&scratch);
    return machine;
}
