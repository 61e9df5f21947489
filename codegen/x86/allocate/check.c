/* The checker of register allocation. It knows nothing of ranges or liveness.
 *
 * It runs each block on symbols twice over: the old instructions on *variables*, which are virtual
 * registers, and the new ones on *places*, which are registers and slots. Wherever an instruction
 * reads, the two must hold the same symbol. If both still hold what they had when the block began,
 * that becomes a claim on the end of each predecessor.
 *
 * Very many variables may stay in memory, each live through very many blocks, so those are checked
 * by induction instead: such a variable is taken to be in its slot when a block begins, and every
 * block that changes either must leave the two equal. The same goes for a variable that only
 * ever holds one constant. */
#include "codegen/x86/phases.h"

/* A symbol is -n for what variable or place n held when the block began, a small positive number
 * for the result of an instruction, or one of these for a constant. */
enum {
    FIRST_CONSTANT = 1 << 30
};

typedef struct {
    int physical[FIRST_VIRTUAL]; /* 0 while unchanged */
    Map others;
} Contents;

typedef struct {
    Contents variables, places;
} BlockState;

/* When `block` begins, `place` holds `variable`. */
typedef struct {
    const MachineBlock *block;
    int variable, place;
    const Instr *reader;
} Claim;

typedef struct {
    Arena *arena;
    const MachineFunction *function;
    BlockState *states; /* by index */
    int result_count;
    int *slot_owners;     /* by the number of a slot: the variable that stays in it, or 0 */
    VEC(Claim) unsettled; /* on the end of the block at hand, for those variables */
    VEC(Claim) claims;
    Map pair_numbers, claims_made;
    const Instr *faulty;
} Checker;

AllocationRecord record_before_allocation(const MachineFunction *function)
{
    AllocationRecord record = {0};
    for (int i = 0; i < function->blocks.count; i++) {
        for (const Instr *instr = function->blocks.items[i]->first; instr; instr = instr->next) {
            Instr *copy = NEW(function->arena, Instr);
            *copy = *instr;
            map_put(function->arena, &record.originals, pointer_key(instr), copy);
        }
    }
    return record;
}

/* ---- Symbols ---- */

static int symbol_in(const Contents *contents, int holder)
{
    if (holder >= FIRST_CONSTANT)
        return holder;
    const int *symbol = is_virtual(holder) ? map_get(&contents->others, (uint64_t)holder)
                                           : &contents->physical[holder];
    return symbol && *symbol ? *symbol : -holder;
}

static void set_symbol(Checker *checker, Contents *contents, int holder, int symbol)
{
    int *cell = is_virtual(holder) ? NEW(checker->arena, int) : &contents->physical[holder];
    *cell = symbol;
    if (is_virtual(holder))
        map_put(checker->arena, &contents->others, (uint64_t)holder, cell);
}

/* The number of a variable or a place. An operand of no kind gives 0, which is never read. */
static int holder_of(Operand operand)
{
    if (has_symbol(operand, SYMBOL_CONSTANT))
        return FIRST_CONSTANT + operand.symbol->number;
    return is_memory(operand) ? FIRST_VIRTUAL + operand.symbol->number : operand.reg;
}

/* ---- Claims ---- */

/* Claims are kept as bits, a word for 64 blocks. */
static bool is_new_claim(Checker *checker, Claim claim)
{
    uint64_t pair = pair_key(claim.variable, claim.place);
    int *number = map_get(&checker->pair_numbers, pair);
    if (!number) {
        number = NEW(checker->arena, int);
        *number = checker->pair_numbers.count;
        map_put(checker->arena, &checker->pair_numbers, pair, number);
    }
    uint64_t key = pair_key(*number, claim.block->index / 64);
    uint64_t *word = map_get(&checker->claims_made, key);
    if (!word) {
        word = NEW(checker->arena, uint64_t);
        map_put(checker->arena, &checker->claims_made, key, word);
    }
    uint64_t bit = UINT64_C(1) << (claim.block->index % 64), before = *word;
    *word |= bit;
    return !(before & bit);
}

/* The place that always holds the variable: the slot that it stays in, or its constant; or 0. */
static int own_place(const MachineFunction *function, int variable)
{
    Symbol *home = is_virtual(variable) ? virtual_info(function, variable)->home : NULL;
    return home ? holder_of(at_symbol(home)) : 0;
}

/* `place` must hold `variable` where the run of `block` has got to. */
static void require(Checker *checker, Claim now)
{
    const BlockState *state = &checker->states[now.block->index];
    int wanted = symbol_in(&state->variables, now.variable);
    int found = symbol_in(&state->places, now.place);
    if (wanted < 0 && (found < 0 || found >= FIRST_CONSTANT)) {
        Claim earlier = {now.block, -wanted, found < 0 ? -found : found, now.reader};
        if (earlier.place != own_place(checker->function, earlier.variable) &&
            is_new_claim(checker, earlier))
            VEC_PUSH(checker->arena, &checker->claims, earlier);
    } else if (wanted != found && !checker->faulty) {
        checker->faulty = now.reader;
    }
}

static void pass_claims_back(Checker *checker)
{
    while (checker->claims.count > 0) {
        Claim claim = VEC_POP(&checker->claims);
        MachineBlockVec preds = claim.block->preds;
        bool holds_at_entry = !is_virtual(claim.variable) && claim.variable == claim.place;
        if (preds.count == 0 && !holds_at_entry && !checker->faulty)
            checker->faulty = claim.reader;
        for (int i = 0; i < preds.count; i++)
            require(checker, (Claim){preds.items[i], claim.variable, claim.place, claim.reader});
    }
}

/* ---- Running a block ---- */

static void run_move(Checker *checker, Contents *contents, const Instr *instr)
{
    int to = holder_of(instr->operands[0]), from = holder_of(instr->operands[1]);
    int overwritten = symbol_in(contents, to);
    set_symbol(checker, contents, to, symbol_in(contents, from));
    if (instr->op == X_SWAP)
        set_symbol(checker, contents, from, overwritten);
}

static void check_reads(Checker *checker, const MachineBlock *block, const Instr *old,
                        const Instr *instr)
{
    for (int i = 0; i < MAX_OPERANDS; i++) {
        Operand before = old->operands[i], after = instr->operands[i];
        if (is_register(before) && !operand_is(old, i, IS_WRITTEN))
            require(checker, (Claim){block, before.reg, holder_of(after), instr});
        if (is_memory(before) && before.reg)
            require(checker, (Claim){block, before.reg, after.reg, instr});
        if (is_memory(before) && before.index)
            require(checker, (Claim){block, before.index, after.index, instr});
    }
    for (RegisterSet reads = old->reads; reads;) {
        int reg = take_register(&reads);
        require(checker, (Claim){block, reg, reg, instr});
    }
}

static void write_result(Checker *checker, BlockState *state, int variable, int place)
{
    checker->result_count++;
    set_symbol(checker, &state->variables, variable, checker->result_count);
    set_symbol(checker, &state->places, place, checker->result_count);
}

static void run_instruction(Checker *checker, const MachineBlock *block, const Instr *old,
                            const Instr *instr)
{
    BlockState *state = &checker->states[block->index];
    if (!old) {
        run_move(checker, &state->places, instr);
        return;
    }
    Operand to = old->operands[0], from = old->operands[1];
    if (is_whole_copy(old) && is_register(to) &&
        (is_register(from) || has_symbol(from, SYMBOL_CONSTANT))) {
        run_move(checker, &state->variables, old);
        run_move(checker, &state->places, instr);
        return;
    }
    check_reads(checker, block, old, instr);
    for (RegisterSet writes = old->writes; writes;) {
        int reg = take_register(&writes);
        write_result(checker, state, reg, reg);
    }
    if (is_register(to) && operand_is(old, 0, IS_WRITTEN))
        write_result(checker, state, to.reg, holder_of(instr->operands[0]));
}

/* If the instruction changes a variable that has a place of its own, or that place, the two must be
 * equal again by the end of the block. */
static void note_unsettled(Checker *checker, const MachineBlock *block, const Instr *old,
                           const Instr *instr)
{
    if (!operand_is(instr, 0, IS_WRITTEN))
        return;
    Operand to = instr->operands[0];
    int changed[] = {
        old && is_register(old->operands[0]) ? old->operands[0].reg : 0,
        is_memory(to) && has_symbol(to, SYMBOL_SLOT) ? checker->slot_owners[to.symbol->number] : 0,
    };
    for (int i = 0; i < COUNT_OF(changed); i++) {
        int place = own_place(checker->function, changed[i]);
        if (place)
            VEC_PUSH(checker->arena, &checker->unsettled,
                     ((Claim){block, changed[i], place, instr}));
    }
}

static void run_block(Checker *checker, const MachineBlock *block, const AllocationRecord *record)
{
    for (const Instr *instr = block->first; instr; instr = instr->next) {
        const Instr *old = map_get(&record->originals, pointer_key(instr));
        run_instruction(checker, block, old, instr);
        note_unsettled(checker, block, old, instr);
    }
    while (checker->unsettled.count > 0)
        require(checker, VEC_POP(&checker->unsettled));
}

/* Returns false if two variables are said to stay in one slot. */
static bool find_slot_owners(Checker *checker)
{
    const MachineFunction *function = checker->function;
    checker->slot_owners = NEW_ARRAY(checker->arena, int, function->slots.count);
    for (int reg = FIRST_VIRTUAL; reg < FIRST_VIRTUAL + function->virtuals.count; reg++) {
        const Symbol *home = virtual_info(function, reg)->home;
        if (!home || home->kind != SYMBOL_SLOT)
            continue;
        int *owner = &checker->slot_owners[home->number];
        if (*owner)
            return false;
        *owner = reg;
    }
    return true;
}

const char *find_allocation_fault(const MachineFunction *function, const AllocationRecord *record)
{
    Checker checker = {
        .arena = function->arena,
        .function = function,
        .states = NEW_ARRAY(function->arena, BlockState, function->blocks.count),
    };
    if (!find_slot_owners(&checker))
        return "two variables stay in one slot";
    for (int i = 0; i < function->blocks.count; i++)
        run_block(&checker, function->blocks.items[i], record);
    pass_claims_back(&checker);
    if (!checker.faulty)
        return NULL;
    return x86_describe_fault(function, "an operand may hold the wrong value", checker.faulty);
}
