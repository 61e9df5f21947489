/* Values as operands: registers, immediates, and addresses.
 *
 *     +, i, 1, $1;  array, a, $1, $2;  :=, [$2], -, x    =>    mov x, [a + i*8 + 8]
 */
#include "codegen/x86/select/selector.h"

/* An address takes in so many steps with offsets up to this size. Added to the address of any
 * global or slot, the sum still fits in 32 bits. */
enum {
    MAX_ADDRESS_STEPS = 4,
    MAX_STEP_OFFSET = 1 << 26,
    MAX_LOOP_STEP = 1 << 10
};

int variable_register(Selector *selector, const Value *variable)
{
    /* A char or a boolean in a register is already its own `ord`, so the two share it. */
    const Quad *ord = selector->source->in_ssa ? defined_by(variable, OP_ORD) : NULL;
    if (ord && is_variable(arg(ord, 0)))
        variable = arg(ord, 0);
    ValueInfo *info = &selector->values[variable->id];
    if (!info->reg) {
        info->reg = virtual_new(selector->machine, kind_of_type(variable->type));
        virtual_info(selector->machine, info->reg)->variable = variable;
    }
    return info->reg;
}

Operand fresh_register(Selector *selector, RegisterKind kind)
{
    return in_register(virtual_new(selector->machine, kind));
}

/* The next value of a loop's variable needs its register anyway. Absorbing `i + 1` would keep the
 * old `i` alive beside the new one, which costs a copy. */
static Quad *definition(const Selector *selector, const Value *value)
{
    if (!selector->source->in_ssa || !value->def || selector->values[value->id].is_next_value)
        return NULL;
    return value->def;
}

/* What was computed before a loop is not computed again inside it. */
static bool is_in_this_loop(const Selector *selector, const Quad *quad)
{
    return selector->blocks[quad->block->id]->loop == selector->at.block->loop;
}

Quad *absorbable(const Selector *selector, const Value *value, Opcode op)
{
    Quad *def = definition(selector, value);
    return def && def->op == op && is_in_this_loop(selector, def) ? def : NULL;
}

Quad *absorbable_load(const Selector *selector, const Value *value)
{
    Quad *load = absorbable(selector, value, OP_LOAD);
    if (!load || !has_one_use(value) || load->block != selector->at.block->source)
        return NULL;
    return selector->values[value->id].writes_before == selector->writes_before ? load : NULL;
}

/* ---- A loop's variable, after its step ----
 *
 *     next := i + 1;  x := a[i]    =>    add i, 1;  mov x, [a + i*8 - 8]
 *
 * So the old value and the new are never live together, and can share a register. */

int32_t small_step(const Quad *quad)
{
    if ((quad->op != OP_ADD && quad->op != OP_SUB && quad->op != OP_ARRAY) ||
        !is_constant(arg(quad, 1)) || arg(quad, 1)->type != TYPE_INTEGER)
        return 0;
    int64_t count = arg(quad, 1)->constant.integer;
    int64_t size = quad->op == OP_ARRAY ? quad->size : quad->op == OP_SUB ? -1 : 1;
    return count >= -MAX_LOOP_STEP && count <= MAX_LOOP_STEP && size <= MAX_LOOP_STEP
               ? (int32_t)(count * size)
               : 0;
}

bool is_stepped_past(const Selector *selector, const Value *value)
{
    const Quad *step = is_variable(value) ? selector->values[value->id].step : NULL;
    if (!step)
        return false;
    const MachineBlock *here = selector->at.block;
    if (step->block == here->source)
        return !selector->values[step->result->id].is_passed;
    return dominates(selector->loops->dominators, step->block,
                     here->source ? here->source : here->edge->from);
}

/* The variable, as a register plus an offset. */
static Operand variable_sum(Selector *selector, const Value *variable)
{
    if (!is_stepped_past(selector, variable))
        return at_sum(variable_register(selector, variable), NO_REGISTER, 0, 0);
    const Quad *step = selector->values[variable->id].step;
    return at_sum(variable_register(selector, step->result), NO_REGISTER, 0, -small_step(step));
}

/* ---- Constants and objects ---- */

static Operand constant_source(Selector *selector, RegisterKind kind, int64_t bits)
{
    return kind == KIND_INTEGER ? number_operand(selector->module, bits)
                                : at_symbol(constant_symbol(selector->module, bits));
}

/* A loop loads each constant once, before it starts. If registers run short, the allocator goes
 * back to the constant's place in memory. A vector is loaded early only for the loop's header: any
 * other block may lie behind a test that the processor has vectors. */
Operand constant_register(Selector *selector, RegisterKind kind, int64_t bits)
{
    const MachineLoop *loop = selector->at.block->loop;
    bool may_be_unsupported = is_wide(kind) && loop && loop->header != selector->at.block;
    if (!loop || !loop->preheader || may_be_unsupported || !selector->module->options->regalloc) {
        Operand reg = fresh_register(selector, kind);
        put_copy(&selector->at, kind, reg, constant_source(selector, kind, bits));
        return reg;
    }
    Symbol *constant = constant_symbol(selector->module, bits);
    uint64_t key = pair_key(loop->header->index, constant->number * KIND_COUNT + kind);
    int *reg = map_get(&selector->constant_places, key);
    if (!reg) {
        reg = NEW(selector->arena, int);
        *reg = virtual_new(selector->machine, kind);
        virtual_info(selector->machine, *reg)->home = constant;
        map_put(selector->arena, &selector->constant_places, key, reg);
        VEC_PUSH(selector->arena, &selector->loop_constants,
                 ((LoopConstant){loop->preheader, *reg}));
    }
    return in_register(*reg);
}

static Symbol *object_symbol(Selector *selector, const Object *object)
{
    if (object->kind != OBJECT_SLOT)
        return global_symbol(selector->module, object);
    Symbol **slot = &selector->module->objects[object->id];
    if (!*slot) {
        *slot = frame_slot_new(selector->machine, object->size);
        (*slot)->name = object->name;
    }
    return *slot;
}

static bool is_global_address(const Value *value)
{
    return value->kind == VALUE_ADDRESS && value->object->kind != OBJECT_SLOT;
}

/* ---- Values ---- */

void copy_value(Selector *selector, Operand to, const Value *value)
{
    RegisterKind kind = kind_of_type(value->type);
    if (value->kind == VALUE_ADDRESS)
        put2(&selector->at, X_LEA, to, pointed_memory(selector, value));
    else if (is_constant(value))
        put_copy(&selector->at, kind, to, constant_source(selector, kind, value->constant.integer));
    else
        put_copy(&selector->at, kind, to, value_register(selector, value));
}

Operand value_register(Selector *selector, const Value *value)
{
    if (is_variable(value) && !is_stepped_past(selector, value))
        return in_register(variable_register(selector, value));
    if (is_constant(value))
        return constant_register(selector, kind_of_type(value->type), value->constant.integer);
    Operand sum = fresh_register(selector, KIND_INTEGER);
    put2(&selector->at, X_LEA, sum, pointed_memory(selector, value));
    return sum;
}

Operand value_operand(Selector *selector, const Value *value, unsigned roles)
{
    if (roles & MAY_BE_IMMEDIATE) {
        if (is_constant(value) && fits_immediate(value->constant.integer))
            return immediate((int32_t)value->constant.integer);
        if (is_global_address(value))
            return (Operand){.kind = OPERAND_IMMEDIATE,
                             .symbol = object_symbol(selector, value->object)};
    }
    if (roles & MAY_BE_MEMORY) {
        const Quad *load = absorbable_load(selector, value);
        if (load && load->size >= 8)
            return pointed_memory(selector, arg(load, 0));
        if (is_constant(value) && value->type == TYPE_REAL && !selector->at.block->loop)
            return constant_source(selector, KIND_REAL, value->constant.integer);
    }
    return value_register(selector, value);
}

/* ---- Addresses ---- */

/* What an OP_ARRAY or OP_FIELD adds to its base: index * factor * scale + offset. */
typedef struct {
    const Value *index; /* or NULL */
    int64_t factor;
    int scale;
    int32_t offset;
} AddressStep;

static bool offset_fits(const Value *count, int64_t size)
{
    int64_t most = MAX_STEP_OFFSET / MAX(size, 1);
    return is_constant(count) && count->constant.integer >= -most &&
           count->constant.integer <= most;
}

/* The scale that leaves the cheapest factor: none, or one that a `lea` can multiply by. */
static int best_scale(int64_t size)
{
    for (int scale = 8; scale > 1; scale /= 2) {
        int64_t factor = size / scale;
        if (size % scale == 0 && (factor <= 5 || factor == 8 || factor == 9))
            return scale;
    }
    return 1;
}

static AddressStep step_of(const Selector *selector, const Quad *quad)
{
    bool is_field = quad->op == OP_FIELD;
    const Value *index =
        is_field ? constant_integer(selector->source->program, quad->field->offset) : arg(quad, 1);
    int64_t size = is_field ? 1 : quad->size;
    if (offset_fits(index, size))
        return (AddressStep){.offset = (int32_t)(index->constant.integer * size)};

    int scale = best_scale(size);
    AddressStep step = {index, size / scale, scale, 0};
    const Quad *sum = definition(selector, index);
    if (sum && (sum->op == OP_ADD || sum->op == OP_SUB) && offset_fits(arg(sum, 1), size)) {
        int32_t offset = (int32_t)(arg(sum, 1)->constant.integer * size);
        step.index = arg(sum, 0);
        step.offset = sum->op == OP_ADD ? offset : -offset;
    }
    return step;
}

/* A product is made once, where the quadruple stands, for all the addresses that need it. */
static int index_register(Selector *selector, const Quad *quad, AddressStep step)
{
    if (step.factor == 1)
        return value_register(selector, step.index).reg;
    int *scaled = &selector->values[quad->result->id].scaled_index;
    if (!*scaled)
        *scaled = virtual_new(selector->machine, KIND_INTEGER);
    return *scaled;
}

/* Adds the quadruple's step to `memory`, if there is room. */
static bool take_step(Selector *selector, const Quad *quad, Operand *memory)
{
    AddressStep step = step_of(selector, quad);
    if (step.index && !is_in_this_loop(selector, quad))
        return false;
    if (step.index && memory->index) {
        if (step.scale != 1 || !is_global_address(arg(quad, 0)))
            return false;
        memory->reg = index_register(selector, quad, step);
    } else if (step.index) {
        bool is_plain = step.factor == 1 && is_stepped_past(selector, step.index);
        Operand sum = is_plain ? variable_sum(selector, step.index)
                               : in_register(index_register(selector, quad, step));
        memory->index = sum.reg;
        memory->scale = step.scale;
        memory->value += sum.value * step.scale;
    }
    memory->value += step.offset;
    return true;
}

static Operand complete_address(Selector *selector, Operand memory, const Value *base)
{
    for (int steps = 1; steps < MAX_ADDRESS_STEPS; steps++) {
        const Quad *def = definition(selector, base);
        if (!def || (def->op != OP_ARRAY && def->op != OP_FIELD) ||
            !take_step(selector, def, &memory))
            break;
        base = arg(def, 0);
    }
    if (base->kind == VALUE_ADDRESS) {
        memory.symbol = object_symbol(selector, base->object);
    } else if (is_constant(base)) {
        memory.reg = constant_register(selector, KIND_INTEGER, base->constant.integer).reg;
    } else {
        Operand sum = variable_sum(selector, base);
        memory.reg = sum.reg;
        memory.value += sum.value;
    }
    return memory;
}

Operand pointed_memory(Selector *selector, const Value *pointer)
{
    return complete_address(selector, (Operand){.kind = OPERAND_MEMORY}, pointer);
}

void select_address(Selector *selector, const Quad *quad, Operand result)
{
    Operand memory = {.kind = OPERAND_MEMORY};
    if (result.kind) {
        take_step(selector, quad, &memory);
        memory = complete_address(selector, memory, arg(quad, 0));
    }
    int *scaled = &selector->values[quad->result->id].scaled_index;
    AddressStep step = step_of(selector, quad);
    if (*scaled && step.index) {
        multiply_by_constant(selector, in_register(*scaled), value_register(selector, step.index),
                             step.factor);
        *scaled = NO_REGISTER;
    }
    if (result.kind)
        put2(&selector->at, X_LEA, result, memory);
}
