/* The shape of the code: what selection, allocation and each pass of the back end achieve. */
#include "tests/unit/cli.h"
#include "tests/unit/quads.h"

/* The assembly of the subprogram f in `declarations`. The main block calls nothing, so options
 * that would remove or inline f are left out: only the named passes change the quadruples. */
static const char *code_of(const char *options, const char *declarations)
{
    write_test_file("p.pcl", arena_printf(test_arena(), "program p; %s begin end.", declarations));
    return shell_output("pclc --target=x86_64 -w -f --verify -O2 -fno-toplevel-reorder "
                        "--passes=copy-prop,const-prop,algebra,cse,simplify-cfg,if-convert,dce %s "
                        "p.pcl > p.s && sed -n '/^fn.f:/,/size\tfn.f/p' p.s | sed 's/qword ptr //'",
                        options);
}

static const struct {
    const char *source, *wanted, *unwanted;
} selections[] = {
    {"function f(var a : array of integer; i : integer) : integer; begin result := a[i + 2] end;",
     "mov\trax, [rdi + rdx*8 + 16]", "lea"},
    {"procedure f(var a : array of integer; i : integer); begin a[i] := a[i] + 5 end;",
     "add\t[rdi + rdx*8], 5", "mov"},
    {"function f(var a : array of array [3] of real; i : integer) : real; begin result := a[i][1] "
     "end;",
     "*8 + 8]", "imul"},
    {"function f(var x : integer; y : integer) : integer; begin result := y * x end;", "imul\t",
     "mov\trax, [rdi]\n\tmov"},
    {"function f(x, y : integer) : integer; begin result := x + 4 * y end;",
     "lea\trax, [rdi + rsi*4]", "shl"},
    {"function f(x, y : integer) : boolean; begin result := x < y end;",
     "xor\teax, eax\n\tcmp\trdi, rsi\n\tsetl\tal", "movzx"},
    {"function f(x, y : integer) : integer; begin if x < y then result := x else result := y end;",
     "cmov", "\tj"},
    {"function f(x, y : real) : real; begin if x < y then result := x else result := y end;",
     "minsd\txmm0, xmm1", "\tj"},
    {"procedure f(x : integer); begin if (x >= 1) and (x <= 8) then writeInteger(x) end;",
     "lea\trax, [rdi - 1]\n\tcmp\trax, 7\n\tj", "\tjl"},
    {"procedure f(x : integer); begin if (x >= 6) or (x < 0) then writeInteger(x) end;",
     "cmp\trdi, 5\n\tj", "test"},
    {"function f(n : integer) : real; begin result := n end;", "xorps\txmm0, xmm0\n\tcvtsi2sd",
     "mov"},
    {"procedure f(var a, b : array [4] of integer); begin a := b end;", "movups", "memmove"},
    {"procedure f(var a, b : array [400] of integer); begin a := b end;", "call\tmemmove",
     "movups"},
};

TEST_ROWS(selection_uses_what_the_machine_offers, COUNT_OF(selections))
{
    const char *code = code_of("-fno-checks", selections[row].source);
    assert_contains(code, selections[row].wanted);
    assert_lacks(code, selections[row].unwanted);
}

TEST(a_load_is_not_taken_in_past_a_store)
{
    const char *code = code_of("", "function f(var x, y : integer) : integer; var old : integer;"
                                   "begin old := x; y := 0; result := old + 1 end;");
    assert_contains(code, "mov\trax, [rdi]\n\tmov\t[rsi], 0");
}

TEST(a_failing_check_lies_behind_the_return)
{
    const char *code = code_of(
        "",
        "function f(var a : array of integer; i : integer) : integer; begin result := a[i] end;");
    assert_contains(code, "cmp\trdx, rsi\n\tjae\t.L1\n\tmov\trax, [rdi + rdx*8]\n\tret\n.L1:");
    assert_lacks(code, "rsp");
}

static const char counting[] =
    "function f(n : integer) : integer; var i : integer;"
    "begin while i < n do begin result := result + i; i := i + 1 end end;";

TEST(regalloc_leaves_a_loop_without_memory_and_copies)
{
    const char *code = code_of("", counting);
    assert_lacks(code, "[");
    assert_lacks(code, "mov");
    assert_contains(code_of("-fno-regalloc", counting), "[rsp");
}

TEST(a_caller_keeps_values_in_registers_that_the_callee_leaves_alone)
{
    const char *code = code_of(
        "", "function g(x : integer) : integer; begin result := x + 1 end;"
            "function f(a, b : integer) : integer; begin result := g(a) * g(b) + a + b end;");
    assert_lacks(code, "rsp");
    assert_lacks(code, "push");
}

TEST(a_seldom_made_call_costs_a_loop_nothing_on_its_other_paths)
{
    const char *code =
        code_of("", "function f(n : integer; x : real) : real; var i : integer; begin"
                    "  while i < n do begin"
                    "    if i = 1000 then writeChar('.');"
                    "    result := result + x; i := i + 1 end end;");
    const char *sum = strstr(code, "addsd");
    ck_assert_ptr_nonnull(sum);
    const char *rest_of_loop = arena_string(test_arena(), sum, strcspn(sum, "j"));
    assert_lacks(rest_of_loop, "[");
    assert_contains(strstr(code, "\tret"), "call\tpcl_write_char");
}

static const char fibonacci[] =
    "function f(n : integer) : integer;"
    "begin if n < 2 then result := n else result := f(n - 1) + f(n - 2) end;";

TEST(leaf_makes_no_frame_on_the_way_to_the_base_case)
{
    const char *code = code_of("", fibonacci);
    assert_lacks(arena_string(test_arena(), code, strcspn(code, "j")), "rsp");
    assert_contains(code, "sub\trsp");
    assert_contains(code_of("-fno-leaf", fibonacci), "fn.f:\tpush\trbp\n\tmov\trbp, rsp");
}

static const struct {
    const char *declarations;
    bool is_jump;
} last_calls[] = {
    {"function f(n : integer) : integer; begin if n > 0 then result := g(n) end;", true},
    {"procedure f(n : integer); var a : array [9] of integer; begin a[n] := 1; writeInteger(a[3]); "
     "h(x) end;",
     true},
    {"function f(n : integer) : integer; begin result := g(n) + 1 end;", false},
    {"function f(n : integer) : integer; var y : integer; begin y := g(n); result := n end;",
     false},
    {"procedure f(); var a : array [9] of integer; begin h(a[2]) end;", false},
    {"procedure f(); var y : integer; begin q := @y; h(x) end;", false},
};

TEST_ROWS(a_last_call_is_a_jump_unless_the_frame_is_still_needed, COUNT_OF(last_calls))
{
    const char *source = arena_printf(test_arena(),
                                      "var x : integer; q : ^integer;"
                                      "function g(n : integer) : integer; begin result := n end;"
                                      "procedure h(var n : integer); begin n := q^ end; %s",
                                      last_calls[row].declarations);
    ck_assert_int_eq(occurrences(code_of("", source), "jmp\tfn."), last_calls[row].is_jump);
    assert_lacks(code_of("-fno-optimize-sibling-calls", source), "jmp\tfn.");
}

TEST(peephole2_uses_the_flags_of_arithmetic_only_for_zero_and_sign)
{
    const char *format =
        "procedure f(a, b : integer); begin a := a - b; if a %s 0 then writeInteger(a) end;";
    const char *for_sign = arena_printf(test_arena(), format, "<");
    assert_contains(code_of("", for_sign), "sub\trdi, rsi\n\tjs\t");
    assert_contains(code_of("-fno-peephole2", for_sign), "cmp\trdi, 0");
    assert_contains(code_of("", arena_printf(test_arena(), format, ">")), "test\trdi, rdi");
}

TEST(guessing_puts_the_test_of_a_loop_at_its_end)
{
    assert_contains(code_of("", counting), "jl\t");
    assert_contains(code_of("-fno-guess-branch-probability", counting), "jge\t");
}

TEST(each_case_of_an_interpreter_jumps_to_the_next_by_itself)
{
    const char *machine =
        "function f(var code : array of integer) : integer; var pc, op : integer; begin "
        "while code[pc] <> 0 do begin op := code[pc]; pc := pc + 1; "
        "if op = 1 then result := result + 3 else if op = 2 then result := result * 5 "
        "else if op = 3 then result := -result else if op = 4 then pc := result "
        "else if op = 5 then result := result - pc else result := 1 end end;";
    const char *threaded = "--passes=copy-prop,simplify-cfg,invert-loops,jump-tables,dce";
    ck_assert_int_ge(occurrences(code_of(threaded, machine), "jmp\t["), 5);
    const char *plain = arena_printf(test_arena(), "%s -fno-guess-branch-probability", threaded);
    ck_assert_int_eq(occurrences(code_of(plain, machine), "jmp\t["), 1);
}

TEST(a_loop_that_mostly_ends_at_once_gets_no_padding)
{
    const char *format = "function f(var a, b : array of char) : integer; "
                         "begin while a[result] %s b[result] do result := result + 1 end;";
    assert_lacks(code_of("", arena_printf(test_arena(), format, "=")), "p2align\t6");
    assert_contains(code_of("", arena_printf(test_arena(), format, "<>")), "p2align\t6");
}

static const char *const passes[] = {
    "regalloc",    "optimize-sibling-calls",   "leaf",
    "peephole2",   "guess-branch-probability", "align-functions",
    "align-loops", "toplevel-reorder",         "zero-initialized-in-bss",
};

TEST_ROWS(each_pass_asks_the_journal_before_it_acts, COUNT_OF(passes))
{
    const char *pass = passes[row];
    Outcome outcome = shell(
        "pclc --target=x86_64 -f -O1 -f%s --remarks \"$ROOT/examples/passes/%s.pcl\"", pass, pass);
    assert_contains(outcome.err, arena_printf(test_arena(), "[%s]", pass));
    shell_output("cp \"$ROOT/examples/passes/%s.pcl\" p.pcl && "
                 "pclc --target=x86_64 -f -f%s --max-changes=0 p.pcl > refused.s && "
                 "pclc --target=x86_64 -f -fno-%s --max-changes=0 p.pcl | cmp - refused.s",
                 pass, pass, pass);
}
