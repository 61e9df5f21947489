/* Calls, and the subprograms that they call. One is written when a call first needs it, in the
 * caller's scope or any outer one, so it captures whatever variables it finds there. */
#include "lab/fuzz/generator/generator.h"

enum {
    MAX_NESTING = 4,
    MAX_RECURSION = 4,
};

typedef enum {
    PASS_VALUE,
    PASS_RANGE, /* an integer within known bounds, which the callee does not change */
    PASS_REFERENCE,
    PASS_POINTER,
} Passing;

typedef struct {
    Passing passing;
    Wish wish;
    Term range;
} Formal;

struct Subprogram {
    const char *name;
    bool is_function;
    Kind kind;
    bool is_recursive; /* then its first parameter is the depth that is left */
    VEC(Formal) formals;
    int cost;
};

/* The last statements of a recursive function and procedure, whose depth is $d. */
static const Rule recursive_function_rules[] = {
    {4, ANY, "if $d <= 0 then result := $expr else result := $self"},
    {2, ANY, "if $d > 0 then begin result := $self; return end; result := $expr"},
    {4, NUMBER | OURS, "if $d < 1 then result := $leaf else result := $operand {+|*|-} $self"},
    {2, NUMBER | OURS, "if $d < 1 then result := $leaf else result := $self {+|*|-} $leaf"},
    {2, NUMBER | OURS, "if $d < 1 then result := $leaf else result := $self {+|*} $self"},
    {2, INT | OURS,
     "if $d < 1 then result := $leaf else if $bool then result := $operand + $self "
     "else result := {$operand * |$small + |}$self"},
    {2, BOOL | OURS, "result := ($d > 0) and ($leaf or $self)"},
    {0},
};
static const Rule recursive_procedure_rules[] = {
    {3, ANY, "if $d > 0 then $self"},
    {1, ANY, "if $d > 0 then begin $self; $stmt end"},
    {1, ANY, "if $d < 1 then return; $self; $self"},
    {0},
};

Scope *choose_scope(Generator *g, Scope *innermost)
{
    Scope *scope = innermost;
    while (scope->outer && chance(g, 40))
        scope = scope->outer;
    return scope;
}

const char *finish_scope(Generator *g, const char *statements)
{
    Scope *scope = g->scope;
    const char *text =
        arena_printf(g->arena, "%s%sbegin %s%s; %s end", text_string(&scope->declarations),
                     text_string(&scope->nested), text_string(&scope->prologue), statements,
                     text_string(&scope->epilogue));
    text_free(&scope->declarations);
    text_free(&scope->nested);
    text_free(&scope->prologue);
    text_free(&scope->epilogue);
    return text;
}

/* ---- Parameters. Each function adds one, and returns its text for the header. ---- */

static const char *add_range_formal(Generator *g, int low, int high)
{
    Term range = {fresh_name(g, "n"), low, high};
    VEC_PUSH(g->arena, &g->scope->sizes, range);
    VEC_PUSH(g->arena, &g->scope->subprogram->formals, ((Formal){PASS_RANGE, .range = range}));
    return arena_printf(g->arena, "%s : integer", range.text);
}

static const char *add_formal(Generator *g, Passing passing, Shape shape)
{
    if (passing == PASS_POINTER && !allows(g, FEATURE_POINTERS))
        passing = PASS_REFERENCE;
    const char *name = fresh_name(g, shape.length > 0 ? "a" : "v");
    bool is_pointer = passing == PASS_POINTER;
    Variable variable = {name, arena_printf(g->arena, "%s%s", name, is_pointer ? "^" : ""), shape,
                         .is_open = shape.length > 0 && (is_pointer || chance(g, 85)),
                         .role = is_pointer ? ROLE_POINTER : ROLE_PLAIN};
    add_variable(g, variable);
    Wish wish = {shape, .is_written = true,
                 .is_exact = shape.rows > 0 || (shape.length > 0 && !variable.is_open)};
    VEC_PUSH(g->arena, &g->scope->subprogram->formals, ((Formal){passing, .wish = wish}));
    return arena_printf(g->arena, "%s%s : %s%s", passing == PASS_REFERENCE ? "var " : "", name,
                        is_pointer ? "^" : "", type_text(g, shape, variable.is_open));
}

/* One or two arrays, which the caller may make the same, and often their length. */
static const char *add_array_formals(Generator *g, Kind kind)
{
    Shape shape = {kind, .length = choose_length(g, 1)};
    if (shape.length <= 40 && chance(g, 20)) {
        shape.rows = between(g, 2, 9);
        return add_formal(g, PASS_REFERENCE, shape);
    }
    const char *text = add_formal(g, chance(g, 85) ? PASS_REFERENCE : PASS_POINTER, shape);
    if (chance(g, 50))
        text = arena_printf(g->arena, "%s; %s", text, add_formal(g, PASS_REFERENCE, shape));
    if (chance(g, 25))
        return text;
    int least = chance(g, 60) ? shape.length : between(g, 0, shape.length);
    return arena_printf(g->arena, "%s; %s", text, add_range_formal(g, least, shape.length));
}

static const char *add_any_formal(Generator *g, bool is_one_of_many)
{
    Shape scalar = {.kind = choose_kind(g)};
    switch (between(g, allows(g, FEATURE_ARRAYS) ? 0 : 3, is_one_of_many ? 40 : 11)) {
    case 0:
    case 1:
    case 2:
        return add_array_formals(g, scalar.kind);
    case 3:
    case 4:
    case 5:
        return add_formal(g, PASS_REFERENCE, scalar);
    case 6:
        return add_formal(g, PASS_POINTER, scalar);
    case 7:
        return add_range_formal(g, 0, choose_length(g, 1));
    default:
        if (is_one_of_many && allows(g, FEATURE_REALS) && chance(g, 40))
            scalar.kind = KIND_REAL;
        return add_formal(g, PASS_VALUE, scalar);
    }
}

/* Now and then there are more than the registers can carry. */
static const char *add_formals(Generator *g)
{
    const char *text =
        g->scope->subprogram->is_recursive ? add_range_formal(g, 0, MAX_RECURSION) : "";
    int count = chance(g, 10) ? between(g, 7, 18) : between(g, 0, 4);
    for (int i = 0; i < count; i++)
        text =
            arena_printf(g->arena, "%s%s%s", text, *text ? "; " : "", add_any_formal(g, count > 4));
    return text;
}

/* ---- Writing a subprogram ---- */

/* A pure function's variables count only through its result. */
static const char *ending(Generator *g, const Subprogram *subprogram)
{
    Kind kind = subprogram->kind;
    if (subprogram->is_recursive) {
        const Rule *rules =
            subprogram->is_function ? recursive_function_rules : recursive_procedure_rules;
        return expand(g, kind, "$d={%s}%s", subprogram->formals.items[0].range.text,
                      choose_rule(g, rules, kind));
    }
    if (!subprogram->is_function)
        return expand(g, kind, "{|||$procedure_call}");
    if (g->is_portable || kind > KIND_REAL)
        return expand(g, kind, "result := $expr");
    return expand(g, kind, "result := {$expr + $operand|result + $operand - $expr|$expr|$call}");
}

static const char *write_body(Generator *g, Subprogram *subprogram)
{
    Kind kind = subprogram->kind;
    if (subprogram->is_function && (g->is_portable || chance(g, 30)))
        add_setup(g, subprogram->name, expand(g, kind, "result := $literal"));
    const char *work = expand(g, kind, subprogram->is_function ? "{|$stmt|$stmts}" : "$stmts");
    const char *reports = g->scope->is_pure ? "" : report(g, false);
    return arena_printf(g->arena, "%s; %s%s", work, reports, ending(g, subprogram));
}

static Subprogram *write_subprogram(Generator *g, bool is_function, Kind kind)
{
    Scope *caller = g->scope, *owner = choose_scope(g, caller);
    while (owner->depth >= (allows(g, FEATURE_NESTING) ? MAX_NESTING : 1))
        owner = owner->outer;
    int trips = affordable_trips(g);
    Subprogram *subprogram = NEW(g->arena, Subprogram);
    *subprogram =
        (Subprogram){.name = fresh_name(g, "f"), .is_function = is_function, .kind = kind};
    subprogram->is_recursive = trips >= 30 && chance(g, 25);
    int activations = subprogram->is_recursive ? 2 << MAX_RECURSION : 1;
    Scope scope = {.outer = owner,
                   .depth = owner->depth + 1,
                   .subprogram = subprogram,
                   .is_pure = is_function && chance(g, 40),
                   .repeats = 1,
                   .limit = MAX(1, trips / activations)};

    int expression_depth = g->expression_depth, statement_depth = g->statement_depth;
    g->scope = &scope;
    g->expression_depth = g->statement_depth = 0;
    g->fuel -= 3;
    const char *formals = add_formals(g);
    const char *block = finish_scope(g, write_body(g, subprogram));
    g->scope = caller;
    g->expression_depth = expression_depth;
    g->statement_depth = statement_depth;

    const char *result = is_function ? expand(g, kind, " : $type") : "";
    text_printf(&owner->nested, "%s %s(%s)%s; %s; ", is_function ? "function" : "procedure",
                subprogram->name, formals, result, block);
    subprogram->cost = (scope.cost + 1) * activations;
    VEC_PUSH(g->arena, &owner->subprograms, subprogram);
    return subprogram;
}

/* ---- Calling ---- */

static const char *reference_to(Generator *g, Wish wish)
{
    if (wish.shape.rows > 0)
        return choose_variable(g, wish)->place;
    if (wish.shape.length > 0)
        return choose_array(g, wish);
    return expand(g, wish.shape.kind, "$place");
}

static const char *argument_for(Generator *g, Formal formal)
{
    switch (formal.passing) {
    case PASS_VALUE:
        return expand(g, formal.wish.shape.kind, "{$expr|$leaf|$literal}");
    case PASS_RANGE:
        return text_between(g, formal.range.low, formal.range.high);
    case PASS_REFERENCE:
        return reference_to(g, formal.wish);
    case PASS_POINTER:
        break;
    }
    return arena_printf(g->arena, "@(%s)", reference_to(g, formal.wish));
}

/* `first`, unless it is NULL, is the first argument. */
static const char *write_call(Generator *g, const Subprogram *callee, const char *first)
{
    const char *arguments = first ? first : "";
    g->expression_depth++;
    for (int i = first ? 1 : 0; i < callee->formals.count; i++)
        arguments = arena_printf(g->arena, "%s%s%s", arguments, i > 0 ? ", " : "",
                                 argument_for(g, callee->formals.items[i]));
    g->expression_depth--;
    g->scope->cost += g->scope->repeats * callee->cost;
    return arena_printf(g->arena, "%s(%s)", callee->name, arguments);
}

static Subprogram *find_callee(Generator *g, bool is_function, Kind kind)
{
    Subprogram *found = NULL;
    int count = 0;
    for (const Scope *scope = g->scope; scope; scope = scope->outer) {
        for (int i = 0; i < scope->subprograms.count; i++) {
            Subprogram *callee = scope->subprograms.items[i];
            if (callee->is_function == is_function && (!is_function || callee->kind == kind) &&
                callee->cost <= 4 * affordable_trips(g) + 8 && between(g, 0, count++) == 0)
                found = callee;
        }
    }
    return found;
}

/* When the fuel is spent and nothing can be called, the text of `instead` stands for the call. */
static const char *call(Generator *g, bool is_function, Kind kind, const char *instead)
{
    const Subprogram *callee = find_callee(g, is_function, kind);
    if (g->fuel > 0 && allows(g, FEATURE_SUBPROGRAMS) && (!callee || chance(g, 30)))
        callee = write_subprogram(g, is_function, kind);
    return callee ? write_call(g, callee, NULL) : expand(g, kind, "%s", instead);
}

const char *fill_call(Generator *g, Hole hole)
{
    return call(g, true, hole.kind, "$operand");
}

const char *fill_procedure_call(Generator *g, Hole hole)
{
    return call(g, false, hole.kind, "$var := $leaf");
}

const char *fill_self_call(Generator *g, Hole hole)
{
    (void)hole;
    const Subprogram *self = g->scope->subprogram;
    return write_call(g, self, arena_printf(g->arena, "%s - 1", self->formals.items[0].range.text));
}
