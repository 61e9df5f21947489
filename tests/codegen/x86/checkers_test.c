/* The verifier and the checker of register allocation accept right code, and find planted faults.
 */
#include "codegen/x86/phases.h"
#include "tests/unit/quads.h"

/* `sum`, `i` and `n` live across a call that keeps no register, and around a loop. */
static const char sample[] = "program p;\n"
                             "function f(n : integer) : integer;\n"
                             "var i, sum : integer;\n"
                             "begin\n"
                             "  i := 0; sum := 0;\n"
                             "  while i < n do begin\n"
                             "    if i > 5 then sum := sum - f(i - 1);\n"
                             "    sum := sum * i div n; i := i + 1\n"
                             "  end;\n"
                             "  result := sum\n"
                             "end;\n"
                             "begin writeInteger(f(9)) end.";

static MachineFunction *select_sample(bool has_regalloc)
{
    Program *program = test_program("--passes=rename,copy-prop", sample);
    CodegenOptions *options = NEW(test_arena(), CodegenOptions);
    *options = (CodegenOptions){.regalloc = has_regalloc, .journal = NEW(test_arena(), Journal)};
    Module *module = NEW(test_arena(), Module);
    module_start(module, test_arena(), program, options);
    return x86_select(module, test_function(program, "f"), test_arena());
}

/* Points `at` before instruction number `wanted`, if there are so many. */
static bool seek(MachineFunction *function, int wanted, Cursor *at)
{
    for (int i = 0; i < function->blocks.count; i++) {
        for (Instr *instr = function->blocks.items[i]->first; instr; instr = instr->next) {
            *at = cursor_before(function, function->blocks.items[i], instr);
            if (wanted-- == 0)
                return true;
        }
    }
    return false;
}

static Instr *first_with_op(MachineFunction *function, InstrOp op)
{
    Cursor at;
    for (int number = 0; seek(function, number, &at); number++)
        if (at.before->op == op)
            return at.before;
    internal_error("the sample has no %s", instr_table[op].mnemonic);
}

typedef struct {
    MachineFunction *function;
    AllocationRecord record;
} Allocated;

static Allocated allocate_sample(bool has_regalloc)
{
    Allocated result = {.function = select_sample(has_regalloc)};
    result.record = record_before_allocation(result.function);
    x86_allocate(result.function);
    return result;
}

static const char *fault_in(Allocated allocated)
{
    const char *fault = find_allocation_fault(allocated.function, &allocated.record);
    return fault ? fault : "none";
}

/* Without regalloc the variables stay in slots, which the checker treats in a way of their own. */
TEST_ROWS(a_right_allocation_passes, 2)
{
    Allocated allocated = allocate_sample(row);
    ck_assert_ptr_null(x86_find_fault(allocated.function, STAGE_ALLOCATED));
    ck_assert_str_eq(fault_in(allocated), "none");
}

TEST_ROWS(every_load_store_and_move_that_the_allocator_added_is_missed, 2)
{
    int added = 0;
    for (int number = 0;; number++) {
        Allocated allocated = allocate_sample(row);
        Cursor at;
        if (!seek(allocated.function, number, &at))
            break;
        if (map_get(&allocated.record.originals, pointer_key(at.before)))
            continue;
        instr_remove(at.block, at.before);
        assert_contains(fault_in(allocated), "may hold the wrong value");
        added++;
    }
    ck_assert_int_ge(added, 6);
}

TEST_ROWS(a_wrong_register_in_any_operand_is_found, 3)
{
    Allocated allocated = allocate_sample(true);
    first_with_op(allocated.function, X_IMUL)->operands[row] = in_register(R15);
    assert_contains(fault_in(allocated), "may hold the wrong value");
}

TEST(a_store_to_the_slot_of_another_variable_is_found)
{
    int stores = 0;
    for (int number = 0;; number++) {
        Allocated allocated = allocate_sample(false);
        Cursor at;
        if (!seek(allocated.function, number, &at))
            break;
        Operand to = at.before->operands[0];
        if (at.before->op != X_MOV || !has_symbol(to, SYMBOL_SLOT) || !to.symbol->name ||
            strcmp(to.symbol->name, "n") == 0)
            continue;
        /* The right store stays, and `n` is overwritten as well. */
        for (int i = 0; i < allocated.function->slots.count; i++) {
            Symbol *slot = allocated.function->slots.items[i];
            if (slot->name && strcmp(slot->name, "n") == 0)
                put2(&at, X_MOV, at_symbol(slot), in_register(R15));
        }
        assert_contains(fault_in(allocated), "may hold the wrong value");
        stores++;
    }
    ck_assert_int_ge(stores, 4);
}

TEST(a_value_that_a_call_destroys_is_found)
{
    Allocated allocated = allocate_sample(true);
    Instr *call = first_with_op(allocated.function, X_CALL);
    Cursor at;
    for (int number = 0; seek(allocated.function, number, &at); number++) {
        Operand *operands = at.before->operands;
        for (int i = 0; i < MAX_OPERANDS; i++)
            if (has_symbol(operands[i], SYMBOL_SLOT) && operands[i].symbol->number == 0)
                operands[i] = in_register(R15);
    }
    ck_assert(call->writes & REGISTER_BIT(R15));
    assert_contains(fault_in(allocated), "may hold the wrong value");
}

static const struct {
    InstrOp op;
    int operand;
    Operand wrong;
    const char *fault;
} malformed[] = {
    {X_IMUL, 2, {.kind = OPERAND_IMMEDIATE}, "wrong kind"},
    {X_IMUL, 2, {.kind = OPERAND_NONE}, "wrong kind"},
    {X_IMUL, 1, {.kind = OPERAND_REGISTER, .reg = XMM0}, "wrong class"},
    {X_CMP, 0, {.kind = OPERAND_MEMORY, .reg = RAX, .index = RSP, .scale = 1}, "malformed"},
    {X_CMP, 0, {.kind = OPERAND_MEMORY, .reg = RAX, .index = RCX, .scale = 3}, "malformed"},
    {X_ADD, 0, {.kind = OPERAND_MEMORY, .reg = RAX}, "not changed in place"},
};

TEST_ROWS(the_verifier_finds_a_malformed_instruction, COUNT_OF(malformed))
{
    MachineFunction *function = select_sample(true);
    ck_assert_ptr_null(x86_find_fault(function, STAGE_SELECTED));
    first_with_op(function, malformed[row].op)->operands[malformed[row].operand] =
        malformed[row].wrong;
    const char *fault = x86_find_fault(function, STAGE_SELECTED);
    ck_assert_ptr_nonnull(fault);
    assert_contains(fault, malformed[row].fault);
}

TEST(the_verifier_finds_what_an_earlier_stage_should_have_removed)
{
    const char *fault = x86_find_fault(select_sample(true), STAGE_ALLOCATED);
    ck_assert_ptr_nonnull(fault);
    assert_contains(fault, "a virtual register is left: mov\tv");
}

static MachineFunction *finish_sample(void)
{
    MachineFunction *function = allocate_sample(true).function;
    x86_choose_encodings(function);
    x86_build_frame(function);
    x86_expand(function);
    x86_lay_out(function);
    ck_assert_ptr_null(x86_find_fault(function, STAGE_FINAL));
    return function;
}

static void assert_misses_a_label(const MachineFunction *function)
{
    const char *fault = x86_find_fault(function, STAGE_FINAL);
    ck_assert_ptr_nonnull(fault);
    assert_contains(fault, "names a label that is gone");
}

TEST(the_verifier_misses_the_label_of_a_block)
{
    MachineFunction *function = finish_sample();
    for (int i = 0; i < function->blocks.count; i++)
        function->blocks.items[i]->label = NULL;
    assert_misses_a_label(function);
}

TEST(the_verifier_misses_the_label_that_a_rare_path_jumps_back_to)
{
    MachineFunction *function = finish_sample();
    first_with_op(function, X_LABEL)->operands[0].symbol = local_label_new(function);
    assert_misses_a_label(function);
}

TEST(the_verifier_misses_a_rare_path)
{
    MachineFunction *function = finish_sample();
    *function->rare_paths = (MachineBlock){0};
    assert_misses_a_label(function);
}

TEST(the_verifier_misses_the_target_of_a_jump_table)
{
    MachineFunction *function = finish_sample();
    JumpTable table = {.label = local_label_new(function)};
    VEC_PUSH(test_arena(), &table.targets, local_label_new(function));
    VEC_PUSH(test_arena(), &function->jump_tables, table);
    assert_misses_a_label(function);
}
