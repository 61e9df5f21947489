/* peephole2: small improvements of the finished instructions.
 *
 *     sub rax, 1;  cmp rax, 0;  jne L    =>    sub rax, 1;  jne L
 *     mov eax, 0                         =>    xor eax, eax
 *
 * Each rule looks at one instruction and a few before it. Until the last step the flags are never
 * live from one block into another. */
#include "codegen/x86/phases.h"

/* How far a rule looks back. */
enum {
    WINDOW = 6
};

typedef struct {
    MachineFunction *function;
    MachineBlock *block;
    unsigned conditions_read; /* from the flags after the instruction at hand, as 1 << Condition */
} Peephole;

static bool may_rewrite(const Peephole *peephole, const Instr *instr, const char *remark)
{
    const MachineFunction *function = peephole->function;
    return machine_may_change(function->module,
                              machine_subject("peephole2", function->source, instr->quad), "%s",
                              remark);
}

static bool is_this_number(Operand operand, int32_t value)
{
    return is_number(operand) && operand.value == value;
}

static RegisterSet registers_in(Operand operand)
{
    return (REGISTER_BIT(operand.reg) | REGISTER_BIT(operand.index)) & ~REGISTER_BIT(NO_REGISTER);
}

static bool writes_memory(const Instr *instr)
{
    return instr->op == X_CALL ||
           (operand_is(instr, 0, IS_WRITTEN) && is_memory(instr->operands[0]));
}

/* The instruction that set the flags before `instr`, if it is near, and the first two operands of
 * `instr` are still what they were after it. `last` is the instruction just before. */
static Instr *flags_source(Instr *last, const Instr *instr)
{
    Operand a = instr->operands[0], b = instr->operands[1];
    for (int steps = 0; last && steps < WINDOW; steps++, last = last->prev) {
        if (instr_is(last, SETS_FLAGS))
            return last;
        if ((registers_written(last) & (registers_in(a) | registers_in(b))) ||
            (writes_memory(last) && (is_memory(a) || is_memory(b))))
            break;
    }
    return NULL;
}

static bool is_same_comparison(const Instr *a, const Instr *b)
{
    return a->op == b->op && a->size == b->size && same_operand(a->operands[0], b->operands[0]) &&
           same_operand(a->operands[1], b->operands[1]);
}

static bool is_comparison(const Instr *instr)
{
    return instr->op == X_CMP || instr->op == X_TEST || instr->op == X_UCOMISD;
}

/* ---- Rules for comparisons ---- */

/* After arithmetic the overflow flag may be set, so "less than zero" must ask for the sign. */
static void ask_for_sign(Instr *reader)
{
    for (; reader && !instr_is(reader, SETS_FLAGS); reader = reader->next)
        if (instr_is(reader, CONDITIONAL) &&
            (reader->condition == CC_L || reader->condition == CC_GE))
            reader->condition = reader->condition == CC_L ? CC_S : CC_NS;
}

static bool reuse_flags(const Peephole *peephole, Instr *compare)
{
    const unsigned about_result = 1 << CC_E | 1 << CC_NE | 1 << CC_L | 1 << CC_GE;
    const Instr *source = flags_source(compare->prev, compare);
    if (!source)
        return false;
    if (is_same_comparison(source, compare))
        return may_rewrite(peephole, compare, "the flags already hold this comparison");
    if (compare->op != X_CMP || !is_this_number(compare->operands[1], 0) ||
        !instr_is(source, FLAGS_TELL_RESULT) || source->size != compare->size ||
        !same_operand(source->operands[0], compare->operands[0]) ||
        (peephole->conditions_read & ~about_result) ||
        !may_rewrite(peephole, compare, "the arithmetic before has compared its result with zero"))
        return false;
    ask_for_sign(compare->next);
    return true;
}

static void test_for_zero(const Peephole *peephole, Instr *compare)
{
    if (compare->op == X_CMP && is_register(compare->operands[0]) &&
        is_this_number(compare->operands[1], 0) &&
        may_rewrite(peephole, compare, "`test` compares with zero in fewer bytes")) {
        compare->op = X_TEST;
        compare->operands[1] = compare->operands[0];
    }
}

/* cmp; setl al; movzx eax, al  =>  xor eax, eax; cmp; setl al */
static bool clear_before_set(const Peephole *peephole, const Instr *widen)
{
    const Instr *set = widen->prev;
    Instr *compare = set ? set->prev : NULL;
    Operand reg = widen->operands[0];
    if (!compare || set->op != X_SET || !is_comparison(compare) ||
        !same_operand(set->operands[0], reg) || !same_operand(widen->operands[1], reg) ||
        mentions_register(compare->operands[0], reg.reg) ||
        mentions_register(compare->operands[1], reg.reg) ||
        !may_rewrite(peephole, widen, "the register is cleared before `set` writes its low byte"))
        return false;
    Cursor at = cursor_before(peephole->function, peephole->block, compare);
    put3(&at, X_XOR, reg, reg, reg)->size = 4;
    return true;
}

/* ---- Rules for moves and sums ---- */

/* mov [x], rax;  mov rcx, [x]  =>  mov [x], rax;  mov rcx, rax */
static bool reuse_copy(const Peephole *peephole, Instr *copy)
{
    const Instr *before = copy->prev;
    Operand to = copy->operands[0], from = copy->operands[1];
    if (!before || before->op != copy->op || before->is_zmm != copy->is_zmm ||
        !is_whole_copy(before) || !is_whole_copy(copy) ||
        !same_operand(before->operands[0], from) || !is_register(before->operands[1]))
        return false;
    if (same_operand(before->operands[1], to))
        return may_rewrite(peephole, copy, "the register still holds this value");
    if (is_memory(from) && may_rewrite(peephole, copy, "the stored value is still in a register")) {
        copy->operands[1] = before->operands[1];
        if (has_vex_form(copy->op))
            copy->op = X_MOVAPS;
    }
    return false;
}

static void become_two_address(Instr *instr, InstrOp op, Operand source)
{
    instr->op = op;
    instr->operands[1] = instr->operands[0];
    instr->operands[2] = source;
}

/* The shorter forms change the flags, or change them differently. */
static void shorten(const Peephole *peephole, Instr *instr)
{
    Operand to = instr->operands[0], from = instr->operands[1];
    if (instr->op == X_MOV && is_register(to) && is_this_number(from, 0)) {
        if (may_rewrite(peephole, instr, "`xor` clears a register in fewer bytes"))
            become_two_address(instr, X_XOR, to);
    } else if (instr->op == X_LEA && from.reg == to.reg && !from.symbol &&
               (!from.index || (from.scale == 1 && from.value == 0))) {
        if (may_rewrite(peephole, instr, "`add` does the work of this `lea`"))
            become_two_address(instr, X_ADD,
                               from.index ? in_register(from.index) : immediate(from.value));
    }
}

static void count_in_fewer_bytes(const Peephole *peephole, Instr *instr)
{
    if ((instr->op == X_ADD || instr->op == X_SUB) && is_this_number(instr->operands[2], 1) &&
        may_rewrite(peephole, instr, "`inc` and `dec` take fewer bytes"))
        become_two_address(instr, instr->op == X_ADD ? X_INC : X_DEC, (Operand){0});
}

/* Returns whether the instruction is needless. */
static bool improve(const Peephole *peephole, Instr *instr)
{
    if (is_comparison(instr)) {
        if (reuse_flags(peephole, instr))
            return true;
        test_for_zero(peephole, instr);
        return false;
    }
    if (instr->op == X_MOVZX)
        return clear_before_set(peephole, instr);
    if (reuse_copy(peephole, instr))
        return true;
    if (!peephole->conditions_read)
        shorten(peephole, instr);
    /* `inc` and `dec` leave the carry flag alone, which is safe: nothing reads it after a sum. */
    if (peephole->function->module->options->prefer_size)
        count_in_fewer_bytes(peephole, instr);
    return false;
}

static void improve_block(MachineFunction *function, MachineBlock *block)
{
    Peephole peephole = {function, block, 0};
    for (Instr *instr = block->last; instr; instr = instr->prev) {
        if (improve(&peephole, instr)) {
            instr_remove(block, instr);
            continue;
        }
        if (instr_is(instr, SETS_FLAGS))
            peephole.conditions_read = 0;
        if (instr_is(instr, CONDITIONAL))
            peephole.conditions_read |= 1U << instr->condition;
    }
}

/* A block without a label is entered only from the one above it, whose flags it may use. */
static void inherit_flags(MachineFunction *function, MachineBlock *block, const MachineBlock *above)
{
    Instr *compare = block->first;
    if (block->label || !compare || !is_comparison(compare))
        return;
    const Instr *source = flags_source(above->last, compare);
    if (source && is_same_comparison(source, compare) &&
        may_rewrite(&(Peephole){function, block, 0}, compare,
                    "the flags already hold this comparison"))
        instr_remove(block, compare);
}

void x86_peephole(MachineFunction *function)
{
    for (int i = 0; i < function->blocks.count; i++)
        improve_block(function, function->blocks.items[i]);
    for (int i = function->blocks.count - 1; i > 0; i--)
        inherit_flags(function, function->blocks.items[i], function->blocks.items[i - 1]);
}
