/* From the allocator's forms to instructions that the machine has.
 *
 *     sub rax, rdi, rsi    =>    mov rax, rdi;  sub rax, rsi
 *     check rdi, rsi       =>    cmp rdi, rsi;  jae .L1
 *
 * What a failed check does, and other seldom taken paths, go behind the function's blocks. */
#include "codegen/x86/phases.h"

#include "runtime/runtime.h"

/* ---- Copies ---- */

/* Writing 32 bits clears the upper half, and takes a shorter instruction. */
static void choose_integer_move(Instr *move)
{
    Operand from = move->operands[1];
    if (!is_register(move->operands[0]) || move->size != 8)
        return;
    if (has_symbol(from, SYMBOL_CONSTANT)) {
        int64_t bits = from.symbol->bits;
        from.kind = OPERAND_IMMEDIATE;
        move->operands[1] = fits_immediate(bits) ? immediate((int32_t)bits) : from;
        move->size = bits >= 0 && bits <= UINT32_MAX ? 4 : 8;
    } else if (from.kind == OPERAND_IMMEDIATE && from.value >= 0) {
        move->size = 4;
    }
}

/* `movsd` between registers would keep half of the target, and so wait for it. */
static void choose_sse_move(Instr *move)
{
    Operand to = move->operands[0], from = move->operands[1];
    if (is_register(to) && is_register(from)) {
        move->op = X_MOVAPS;
    } else if (has_symbol(from, SYMBOL_CONSTANT) && from.symbol->bits == 0) {
        move->op = X_XORPS;
        move->operands[1] = move->operands[2] = to;
    }
}

/* A vector constant is stored as one lane, which is broadcast to all. */
static void choose_wide_move(Instr *move)
{
    Operand from = move->operands[1];
    if (!has_symbol(from, SYMBOL_CONSTANT))
        return;
    move->op = from.symbol->bits == 0 ? X_VPXOR : X_VPBROADCASTQ;
    if (move->op == X_VPXOR)
        move->operands[1] = move->operands[2] = move->operands[0];
}

static void finish_copy(MachineBlock *block, Instr *copy)
{
    if (is_whole_copy(copy) && same_operand(copy->operands[0], copy->operands[1]))
        instr_remove(block, copy);
    else if (copy->op == X_MOV)
        choose_integer_move(copy);
    else if (copy->op == X_VMOVUPS)
        choose_wide_move(copy);
    else
        choose_sse_move(copy);
}

static void copy_to_register(const Cursor *at, Operand to, Operand from)
{
    finish_copy(at->block, put_copy(at, register_kind(at->function, to.reg), to, from));
}

static void simplify_address(const Cursor *at, Instr *lea)
{
    Operand address = lea->operands[1];
    if (address.index)
        return;
    if (!address.reg && address.value >= 0) {
        address.kind = OPERAND_IMMEDIATE;
        copy_to_register(at, lea->operands[0], address);
        instr_remove(at->block, lea);
    } else if (address.reg && address.value == 0 && !has_symbol(address, SYMBOL_DATA)) {
        copy_to_register(at, lea->operands[0], in_register(address.reg));
        instr_remove(at->block, lea);
    }
}

static void expand_swap(const Cursor *at, Instr *swap)
{
    Operand a = swap->operands[0], b = swap->operands[1];
    if (is_sse(a.reg)) {
        InstrOp op = swap->size >= YMM_SIZE ? X_VPXOR : X_XORPS;
        Cursor sized = *at;
        sized.is_zmm = swap->size == ZMM_SIZE;
        put3(&sized, op, a, a, b);
        put3(&sized, op, b, b, a);
        put3(&sized, op, a, a, b);
        instr_remove(at->block, swap);
    } else {
        swap->op = X_XCHG;
    }
}

/* ---- Arithmetic ---- */

/* A sum whose target is neither of its operands needs no copy. */
static bool become_lea(Instr *instr)
{
    Operand a = instr->operands[1], b = instr->operands[2];
    if (!is_register(a))
        return false;
    if (instr->op == X_ADD && (is_register(b) || is_number(b)))
        instr->operands[1] = at_sum(a.reg, b.reg, 1, b.value);
    else if (instr->op == X_SUB && is_number(b) && b.value != INT32_MIN)
        instr->operands[1] = at_sum(a.reg, NO_REGISTER, 0, -b.value);
    else if (instr->op == X_SHL && is_number(b) && b.value == 1)
        instr->operands[1] = at_sum(a.reg, a.reg, 1, 0);
    else
        return false;
    instr->op = X_LEA;
    instr->operands[2] = (Operand){0};
    return true;
}

static void expand_two_address(const Cursor *at, Instr *instr)
{
    Operand to = instr->operands[0], a = instr->operands[1], b = instr->operands[2];
    if (same_operand(to, a) || (at->block->uses_vex && has_vex_form(instr->op) && is_register(a)))
        return;
    if (instr_is(instr, COMMUTES) &&
        (is_register(to) ? mentions_register(b, to.reg) : same_operand(to, b))) {
        instr->operands[1] = b;
        instr->operands[2] = a;
        instr->condition = condition_negated(instr->condition);
    } else if (become_lea(instr)) {
        return;
    }
    if (is_register(to))
        copy_to_register(at, to, instr->operands[1]);
    instr->operands[1] = to;
}

/* Starts a piece of code out of line, behind the function's blocks, for the caller to jump to. */
static Cursor rare_path(const Cursor *at, Symbol *label)
{
    Cursor rare = {at->function, at->function->rare_paths, .quad = at->quad};
    put1(&rare, X_LABEL, to_label(label));
    return rare;
}

/* A dividend that a loop keeps or hands on, as in trial division and in Euclid's algorithm, is
 * small or large for long stretches. One that is loaded or multiplied afresh is not, and would make
 * the test of its size hard to predict. */
static bool tries_32_bits(const Cursor *at, const Quad *division)
{
    const CodegenOptions *options = at->function->module->options;
    const Quad *def = arg(division, 0)->def;
    return options->peephole && !options->prefer_size && !division->block->is_cold &&
           !is_constant(arg(division, 0)) && !is_constant(arg(division, 1)) &&
           (!def || def->op == OP_PHI || (def->block != division->block && def->op != OP_MUL));
}

/* Operands from 0 to 2^32 - 1 take the 32-bit `div`, which is faster, above all on older
 * processors. The test leaves edx zero, as that instruction needs. */
static void divide_32_bits(const Cursor *at, Instr *division, Symbol *otherwise)
{
    Operand rdx = in_register(RDX);
    copy_to_register(at, rdx, in_register(RAX));
    put3(at, X_OR, rdx, rdx, division->operands[0]);
    put3(at, X_SHR, rdx, rdx, immediate(32));
    put_jump_if(at, CC_NE, otherwise);
    division->op = X_DIV;
    division->size = 4;
}

/* `idiv` traps on the least integer div -1, so -1 takes a path of its own. */
static void expand_division(const Cursor *at, Instr *division)
{
    Operand rax = in_register(RAX), rdx = in_register(RDX), divisor = division->operands[0];
    const Value *known = arg(division->quad, 1);
    division->op = X_IDIV;
    if (is_constant(known) && !is_integer(known, -1)) {
        put0(at, X_CQO)->writes = REGISTER_BIT(RDX);
        return;
    }
    Symbol *by_minus_one = local_label_new(at->function), *done = local_label_new(at->function);
    Cursor wide = *at, after = {at->function, at->block, division->next, .quad = at->quad};
    put1(&after, X_LABEL, to_label(done));
    if (tries_32_bits(at, division->quad)) {
        Symbol *large = local_label_new(at->function);
        divide_32_bits(at, division, large);
        wide = rare_path(at, large);
    }
    put2(&wide, X_CMP, divisor, immediate(-1));
    put_jump_if(&wide, CC_E, by_minus_one);
    put0(&wide, X_CQO)->writes = REGISTER_BIT(RDX);
    if (division->op == X_DIV) {
        Instr *signed_division = put1(&wide, X_IDIV, divisor);
        signed_division->reads = division->reads;
        signed_division->writes = division->writes;
        put1(&wide, X_JMP, to_label(done));
    }
    Cursor rare = rare_path(at, by_minus_one);
    put2(&rare, X_NEG, rax, rax);
    copy_to_register(&rare, rdx, immediate(0));
    put1(&rare, X_JMP, to_label(done));
}

/* ---- Checks ---- */

/* rdi, rsi := first, second. Either may mention both registers. */
static void pass_two(const Cursor *at, Operand first, Operand second)
{
    if (mentions_register(second, RDI)) {
        if (mentions_register(first, RSI)) {
            Operand spare = in_register(mentions_register(second, RAX) ? RCX : RAX);
            copy_to_register(at, spare, first);
            first = spare;
        }
        copy_to_register(at, in_register(RSI), second);
        copy_to_register(at, in_register(RDI), first);
    } else {
        copy_to_register(at, in_register(RDI), first);
        copy_to_register(at, in_register(RSI), second);
    }
}

/* Returns the register for the last argument, which is the position. */
static int pass_failed_operands(const Cursor *at, const Instr *check)
{
    const Quad *quad = check->quad;
    if (quad->proved_by) {
        Symbol *pass = pass_name_symbol(at->function->module, quad->proved_by);
        copy_to_register(at, in_register(RDI), (Operand){pass, .kind = OPERAND_IMMEDIATE});
        return RSI;
    }
    switch (quad->op) {
    case OP_CHECK_BOUNDS: {
        int index = check->condition == CC_BE;
        pass_two(at, check->operands[index], check->operands[1 - index]);
        return RDX;
    }
    case OP_CHECK_SIZE:
    case OP_CHECK_CHAR:
        copy_to_register(at, in_register(RDI), check->operands[0]);
        return RSI;
    case OP_CHECK_INTEGER:
        copy_to_register(at, in_register(XMM0), check->operands[0]);
        return RDI;
    default:
        return RDI;
    }
}

static void expand_check(const Cursor *at, Instr *check)
{
    Module *module = at->function->module;
    Symbol *failure = local_label_new(at->function);
    Cursor rare = rare_path(at, failure);
    int last_argument = pass_failed_operands(&rare, check);
    PclPos pos = pcl_pos(check->quad->pos.line, check->quad->pos.column);
    copy_to_register(&rare, in_register(last_argument), number_operand(module, (int64_t)pos));
    put1(&rare, X_CALL, to_label(failure_symbol(module, check->quad)));

    check->op = check->op == X_CHECK ? X_CMP : X_UCOMISD;
    Cursor after = {at->function, at->block, check->next, .quad = at->quad};
    put_jump_if(&after, check->condition, failure);
}

/* ---- The walk ---- */

static void expand_instruction(const Cursor *at, Instr *instr)
{
    Operand to = instr->operands[0];
    Cursor after = {at->function, at->block, instr->next, .quad = at->quad};
    switch (instr->op) {
    case X_LEA:
        simplify_address(at, instr);
        break;
    case X_SET:
        put2(&after, X_MOVZX, to, to)->size = 1;
        break;
    /* These two keep half of their target, so they would wait for whatever wrote it last. */
    case X_CVTSI2SD:
        put3(at, X_XORPS, to, to, to);
        break;
    case X_SQRTSD:
        copy_to_register(at, to, instr->operands[1]);
        instr->operands[1] = to;
        break;
    case X_SWAP:
        expand_swap(at, instr);
        break;
    case X_DIVIDE:
        expand_division(at, instr);
        break;
    case X_CHECK:
    case X_CHECK_REAL:
        expand_check(at, instr);
        break;
    default:
        if (instr_is(instr, COPIES))
            finish_copy(at->block, instr);
        else if (instr_is(instr, TWO_ADDRESS))
            expand_two_address(at, instr);
    }
}

void x86_expand(MachineFunction *function)
{
    for (int i = 0; i < function->blocks.count; i++) {
        MachineBlock *block = function->blocks.items[i];
        for (Instr *instr = block->first, *next; instr; instr = next) {
            next = instr->next;
            Cursor at = cursor_before(function, block, instr);
            expand_instruction(&at, instr);
        }
        for (Instr *instr = block->first; block->uses_vex && instr; instr = instr->next)
            instr->is_vex = has_vex_form(instr->op);
    }
}
