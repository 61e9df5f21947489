/* The scalar passes keep the value of a function: checked on random programs and on divisions by
 * many constants, with the numbers at which wraparound and rounding go wrong. */
#include "ir/arithmetic.h"
#include "ir/cfg.h"
#include "opt/classic/algebra/rules.h"
#include "tests/opt/cases.h"

#include <inttypes.h>

static const int64_t awkward[] = {
    0,  1,  -1, 2,         -2,         3,         7,         -8,
    10, 97, 64, INT32_MAX, 1000000007, INT64_MAX, INT64_MIN, INT64_MIN + 1,
};

static uint64_t next_random(uint64_t *state)
{
    *state = hash_mix(*state, UINT64_C(0x2545f4914f6cdd1d));
    return *state;
}

static int pick(uint64_t *state, int count)
{
    return (int)(next_random(state) >> 33) % count;
}

/* ---- Running a function of integers, in SSA form and with at most one slot ---- */

static Value *value_now(Value **values, Value *value)
{
    return is_variable(value) ? values[value->id] : value;
}

static void enter_by(const Edge *edge, Value **values)
{
    ValueVec passed = {0};
    for (const Quad *phi = edge->to->first; phi->op == OP_PHI; phi = phi->next)
        VEC_PUSH(test_arena(), &passed, value_now(values, arg(phi, edge->index)));
    const Quad *phi = edge->to->first;
    for (int i = 0; i < passed.count; i++, phi = phi->next)
        values[phi->result->id] = passed.items[i];
}

static int64_t run(const Function *function, const int64_t inputs[3])
{
    Value **values = NEW_ARRAY(test_arena(), Value *, function->value_count);
    for (int i = 0; i < 3; i++)
        values[function->params.items[i].value->id] =
            constant_integer(function->program, inputs[i]);
    Value *in_slot = NULL;
    for (const Quad *quad = function->entry->first;;) {
        if (quad->op == OP_RETURN)
            return value_now(values, arg(quad, 0))->constant.integer;
        Value *operands[MAX_EXPRESSION_OPERANDS] = {0};
        for (int i = 0; i < quad->arg_count; i++)
            operands[i] = value_now(values, arg(quad, i));
        if (quad->next) {
            if (quad->op == OP_STORE)
                in_slot = operands[1];
            else if (quad->op == OP_LOAD)
                values[quad->result->id] = in_slot;
            else if (quad->result)
                values[quad->result->id] = fold_quad(function->program, quad, operands);
            quad = quad->next;
            continue;
        }
        Edge *edge = quad->op == OP_JUMP ? quad->block->succs.items[0] : edge_taken(quad, operands);
        enter_by(edge, values);
        quad = block_body(edge->to);
    }
}

/* ---- Random programs ---- */

static const char *random_constant(uint64_t *state, bool may_be_zero)
{
    int64_t number = awkward[may_be_zero ? pick(state, 14) : 1 + pick(state, 13)];
    return arena_printf(test_arena(), "(%" PRId64 ")", number);
}

static const char *random_integer(uint64_t *state, int depth)
{
    static const char *const variables[] = {"a", "b", "c", "i", "a", "i"};
    static const char *const operators[] = {"+", "+", "-", "-", "*", "div", "mod"};
    if (depth == 0 || pick(state, 5) == 0)
        return pick(state, 3) ? variables[pick(state, 6)] : random_constant(state, true);
    const char *left = random_integer(state, depth - 1);
    int choice = pick(state, 9);
    if (choice >= 7)
        return arena_printf(test_arena(), choice == 7 ? "(-%s)" : "abs(%s)", left);
    const char *right =
        choice >= 5 ? random_constant(state, false) : random_integer(state, depth - 1);
    return arena_printf(test_arena(), "(%s %s %s)", left, operators[choice], right);
}

static const char *random_condition(uint64_t *state, int depth)
{
    int choice = pick(state, depth > 0 ? 11 : 7);
    if (choice == 6)
        return "p";
    const char *left =
        choice < 6 ? random_integer(state, pick(state, 2)) : random_condition(state, depth - 1);
    if (choice < 6)
        return arena_printf(test_arena(), "(%s %s %s)", left, relation_spelling(choice),
                            random_integer(state, 0));
    if (choice == 7)
        return arena_printf(test_arena(), "(not %s)", left);
    static const char *const operators[] = {"and", "or", "="};
    return arena_printf(test_arena(), "(%s %s %s)", left, operators[choice - 8],
                        random_condition(state, depth - 1));
}

static const char *random_statement(uint64_t *state, int depth)
{
    int choice = pick(state, depth > 0 ? 9 : 4);
    if (choice == 0)
        return arena_printf(test_arena(), "p := %s", random_condition(state, 1));
    if (choice < 4)
        return arena_printf(test_arena(), "%c := %s", "abi"[choice - 1],
                            random_integer(state, pick(state, 4)));
    const char *first = random_statement(state, depth - 1);
    const char *second = choice == 4 ? "" : random_statement(state, depth - 1);
    if (choice < 7)
        return arena_printf(test_arena(), "if %s then begin %s end else begin %s end",
                            random_condition(state, 1), first, second);
    if (choice == 7)
        return arena_printf(test_arena(), "begin %s; %s end", first, second);
    return arena_printf(test_arena(), "while k < 3 do begin k := k + 1; %s; %s end", first, second);
}

static const Function *compile_function(const char *passes, const char *statements)
{
    const char *text = arena_printf(test_arena(),
                                    "program random;\n"
                                    "function f(a, b, c : integer) : integer;\n"
                                    "var i, k : integer; p : boolean;\n"
                                    "begin %s end;\n"
                                    "begin end.\n",
                                    statements);
    const char *options = arena_printf(test_arena(), "-O2 --passes=%s", passes);
    return test_function(test_program(options, text), "f");
}

static const char *const pipelines[] = {
    "const-prop,algebra,cse,dce,simplify-cfg",
    "reassociate,gcse,balance,unify-code,thread-jumps,if-convert,algebra",
    "copy-prop,dce,simplify-cfg,if-convert,algebra,reassociate,balance,const-prop",
    "copy-prop,simplify-cfg,thread-jumps,simplify-cfg,gcse,unify-code,jump-tables,algebra,dce",
};

TEST_ROWS(random_programs_keep_their_values, COUNT_OF(pipelines))
{
    uint64_t state = row;
    for (int program = 0; program < 200; program++) {
        const char *first = random_statement(&state, 3), *second = random_statement(&state, 2);
        const char *statements =
            arena_printf(test_arena(), "%s; %s; if p then i := i + 1; result := a + 3 * b + 7 * i",
                         first, second);
        const Function *before = compile_function("rename", statements);
        const Function *after = compile_function(pipelines[row], statements);
        for (int trial = 0; trial < 20; trial++) {
            int64_t inputs[3];
            for (int i = 0; i < 3; i++)
                inputs[i] = awkward[pick(&state, COUNT_OF(awkward))];
            if (run(before, inputs) != run(after, inputs))
                ck_abort_msg("on %" PRId64 ", %" PRId64 ", %" PRId64 ": %.3000s", inputs[0],
                             inputs[1], inputs[2], statements);
        }
    }
}

/* ---- Division ---- */

static const Function *expanded_division(Opcode op, int64_t divisor, int64_t least, int64_t most)
{
    Program *program = program_new(test_arena(), "test");
    Function *function = function_new(program, "f", TYPE_INTEGER, (Pos){0});
    for (int i = 0; i < 3; i++)
        param_new(function, "x", TYPE_INTEGER, false);
    Builder builder = builder_at_end(function->entry);
    Value *result = emit_binary(&builder, op, function->params.items[0].value,
                                constant_integer(program, divisor));
    emit_return(&builder, result);
    PassContext context = {.pass = "algebra",
                           .program = program,
                           .function = function,
                           .level = LEVEL_2,
                           .journal = &(Journal){0}};
    Site site = site_at(&context, result->def);
    if (!expand_division(&site, (Range){least, most}))
        ck_abort_msg("the division by %" PRId64 " stays", divisor);
    return function;
}

/* The errors of a reciprocal grow with the dividend, and show first beside a multiple. */
static void check_division(Opcode op, int64_t divisor, int64_t least, int64_t most)
{
    const Function *function = expanded_division(op, divisor, least, most);
    const int64_t centres[] = {least, most, 0, least - least % divisor, most - most % divisor};
    for (int i = 0; i < COUNT_OF(centres) * 3; i++) {
        int64_t x = wrapping_add(centres[i / 3], i % 3 - 1);
        if (x >= least && x <= most &&
            run(function, (int64_t[3]){x}) != (op == OP_DIV ? x / divisor : x % divisor))
            ck_abort_msg("%" PRId64 " %s %" PRId64, x, op_table[op].spelling, divisor);
    }
}

TEST(division_by_a_constant_is_exact)
{
    uint64_t state = 1;
    for (int trial = 0; trial < 4000; trial++) {
        int64_t divisor = trial % 4 == 0 ? INT64_C(2) << pick(&state, 62)
                                         : (int64_t)(next_random(&state) >> (1 + pick(&state, 62)));
        divisor = MAX(divisor, 2) * (pick(&state, 4) ? 1 : -1);
        int64_t most = pick(&state, 2) ? INT64_MAX : INT64_MAX >> pick(&state, 63);
        check_division(pick(&state, 2) ? OP_DIV : OP_MOD, divisor, trial % 3 ? -most - 1 : 0, most);
    }
}
