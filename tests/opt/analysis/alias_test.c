/* Alias analysis, with the points-to and mod-ref analyses behind it. Each row asks about the last
 * store of f, and the store or call before it. */
#include "opt/analysis/alias.h"
#include "tests/opt/census.h"

typedef enum {
    NO,
    MAY,
    MUST
} Answer;

#define ARRAYS "var a, b, c : array [9] of integer; "
#define TWO_ARRAYS "procedure f(var x, y : array of integer); begin x[1] := 1; y[2] := 2 end;"
#define HEAP "var p, q : ^array of integer; procedure f(); begin p^[1] := 1; q^[2] := 2 end;"
#define INDEXED(first, second) \
    ARRAYS "procedure f(i, j : integer); begin " first " := 1; " second " := 2 end;", "f(1, 2)"
#define FILL "procedure fill(var x : array of integer); begin x[0] := 1 end;"

static const struct {
    Answer answer;
    const char *locals, *block;
} rows[] = {
    {NO, INDEXED("a[i]", "b[i]")},
    {NO, INDEXED("a[i]", "a[i + 1]")},
    {NO, INDEXED("a[2 * i + j]", "a[j + i * 2 - 1]")},
    {MAY, INDEXED("a[i]", "a[j]")},
    {MUST, INDEXED("a[i + j + 1]", "a[1 + j + i]")},

    {NO, ARRAYS TWO_ARRAYS, "f(a, b); f(a, c)"},
    {MAY, ARRAYS TWO_ARRAYS, "f(a, b); f(c, c)"},
    /* Meeting in another function's parameter does not make two arrays one. */
    {NO, ARRAYS FILL TWO_ARRAYS, "fill(a); fill(b); f(a, b)"},
    {NO, HEAP, "new [5] p; new [5] q; f()"},
    {MAY, HEAP, "new [5] p; q := p; f()"},
    {MAY, HEAP "function same(r : ^array of integer) : ^array of integer; begin result := r end;",
     "new [5] p; new [5] q; q := same(p); f()"},
    {MAY, HEAP "var from, to : array [2] of ^array of integer;",
     "new [5] p; from[1] := p; to := from; q := to[1]; f()"},
    {MAY, HEAP "var cell : ^^array of integer;", "new [5] p; cell := @q; cell^ := p; f()"},

    {NO, "var g, h : integer; procedure f(var x : integer); begin x := 1; g := 2 end;", "f(h)"},
    {MAY, "var g : integer; procedure f(var x : integer); begin x := 1; g := 2 end;", "f(g)"},
    /* A parameter may be the `own` of an outer call, but never this call's. */
    {NO,
     "var g : integer; procedure f(var x : integer); var own : integer;"
     "begin f(own); x := 1; own := 2 end;",
     "f(g)"},
    {NO,
     "procedure outer(); var u, v : integer; procedure f(); begin u := 1; v := 2 end;"
     "begin f() end;",
     "outer()"},
    {MAY,
     "procedure outer(); var u : integer; procedure f(var x : integer);"
     "begin x := 1; u := 2 end; begin f(u) end;",
     "outer()"},

    /* Calls. */
    {NO, ARRAYS FILL "procedure f(); begin fill(a); b[0] := 2 end;", "fill(b); f()"},
    {MAY, ARRAYS FILL "procedure f(); begin fill(b); b[0] := 2 end;", "f()"},
    {MAY, ARRAYS FILL "procedure g(); begin fill(b) end; procedure f(); begin g(); b[0] := 2 end;",
     "f()"},
    {NO, "procedure f(i : integer); var own : array [2] of integer; begin f(i); own[i] := 2 end;",
     "f(0)"},
    {MAY,
     "var p : ^integer; procedure f(); var own : integer;"
     "begin p^ := 1; p := @own; f(); own := 2 end;",
     "f()"},
    {MAY, "var s : array [9] of char; procedure f(); begin readString(5, s); s[0] := 'a' end;",
     "f()"},
    {NO, "var s : array [9] of char; procedure f(); begin writeString(s); s[0] := 'a' end;", "f()"},
};

static const Quad *writer_before(const Quad *quad)
{
    do
        quad = quad->prev;
    while (quad->op != OP_STORE && quad->op != OP_CALL);
    return quad;
}

static Answer answer_for(Program *program)
{
    const Function *function = test_function(program, "f");
    const Aliases *aliases =
        aliases_find(modref_compute(program, test_arena()), function, test_arena());
    const Quad *second = writer_before(function->entry->last), *first = writer_before(second);
    Location location = location_of(aliases, second);
    if (!quad_may_access(aliases, first, &location, ACCESS_WRITE))
        return NO;
    if (first->op == OP_CALL)
        return MAY;
    Location other = location_of(aliases, first);
    return must_alias(&location, &other) ? MUST : MAY;
}

TEST_ROWS(two_writes_are_told_apart_only_where_they_differ, COUNT_OF(rows))
{
    ck_assert_int_eq(answer_for(program_after("rename", rows[row].locals, rows[row].block)),
                     rows[row].answer);
}

/* Each sweep carries the pointer one link further, and the analysis stops sweeping. */
TEST(a_chain_too_long_to_follow_may_lead_anywhere)
{
    const char *locals = HEAP "var link0 : ^array of integer;", *copies = "";
    for (int i = 1; i <= 100; i++) {
        locals = arena_printf(test_arena(), "%s var link%d : ^array of integer;", locals, i);
        copies = arena_printf(test_arena(), "link%d := link%d; %s", i, i - 1, copies);
    }
    locals =
        arena_printf(test_arena(), "%s procedure shift(); begin q := link100; %s link0 := p end;",
                     locals, copies);
    const char *block = "new [5] p; new [5] q; while true do begin shift(); f() end";
    ck_assert_int_eq(answer_for(program_after("rename", locals, block)), MAY);
}

TEST(a_loop_summary_knows_what_any_iteration_writes)
{
    Program *program = program_after("rename",
                                     ARRAYS "procedure f(i : integer); begin while i < 8 do begin "
                                            "a[i + 1] := a[i] + b[i] + c[1] + c[2]; c[2] := i; "
                                            "i := i + 1 end end;",
                                     "f(0)");
    const Function *function = test_function(program, "f");
    const Aliases *aliases =
        aliases_find(modref_compute(program, test_arena()), function, test_arena());
    const LoopMemory *memory =
        loop_memory_find(aliases, loops_find(function, test_arena())->all.items[0]);
    static const bool is_written[] = {true, false, false, true};
    int seen = 0;
    for (const Block *block = function->entry; block; block = block->next)
        for (const Quad *quad = block->first; quad && seen < COUNT_OF(is_written);
             quad = quad->next) {
            if (quad->op != OP_LOAD)
                continue;
            Location location = location_of(aliases, quad);
            ck_assert(loop_may_access(memory, &location, ACCESS_WRITE) == is_written[seen++]);
        }
    ck_assert_int_eq(seen, COUNT_OF(is_written));
}
