/* Choosing variables, and declaring new ones with their first values. */
#include "lab/fuzz/generator/generator.h"

#include <assert.h>

#include "lab/fuzz/layout.h"

#include <stdlib.h>

const char *type_text(Generator *g, Shape shape, bool is_open)
{
    static const char *const scalars[] = {"integer", "real", "boolean", "char"};
    if (shape.length == 0)
        return scalars[shape.kind];
    Shape element = {.kind = shape.kind, .length = shape.rows ? shape.length : 0};
    const char *inner = type_text(g, element, false);
    if (is_open)
        return arena_printf(g->arena, "array of %s", inner);
    return arena_printf(g->arena, "array [%d] of %s", shape.rows ? shape.rows : shape.length,
                        inner);
}

/* ---- Declaring ---- */

Variable *add_variable(Generator *g, Variable variable)
{
    Variable *added = NEW(g->arena, Variable);
    *added = variable;
    added->depth = g->scope->depth;
    VEC_PUSH(g->arena, &g->scope->variables, added);
    return added;
}

/* The comment tells the shrinker that a portable program needs the line. */
void add_setup(Generator *g, const char *name, const char *statement)
{
    if (g->is_portable)
        text_printf(&g->scope->prologue, SETUP_MARK "%s *) %s;\n", name, statement);
    else
        text_printf(&g->scope->prologue, "%s; ", statement);
}

const char *declare_private(Generator *g, const char *stem, Kind kind)
{
    const char *name = fresh_name(g, stem);
    const char *type = type_text(g, (Shape){.kind = kind}, false);
    text_printf(&g->scope->declarations, "var %s : %s; ", name, type);
    if (g->is_portable)
        add_setup(g, name, expand(g, kind, "%s := $literal", name));
    return name;
}

static const char *first_value(Generator *g, const Variable *variable)
{
    Kind kind = variable->shape.kind;
    if (variable->shape.length > 0)
        return filling_of(g, variable, "$number");
    if (variable->role == ROLE_INPUT || (g->scope == g->main && chance(g, 50)))
        return expand(g, kind, "$x={%s}%s", variable->place, choose_rule(g, input_rules, kind));
    return expand(g, kind, g->is_portable ? "%s := $literal" : "%s := {$literal|$input}",
                  variable->place);
}

/* Whatever the pointer is given must live at least as long as the pointer does. */
static const char *address_for(Generator *g, const Variable *pointer)
{
    Wish wish = {.shape = pointer->shape, .is_written = true, .scope = g->scope};
    while (wish.scope->depth > pointer->depth)
        wish.scope = wish.scope->outer;
    if (wish.shape.length > 0)
        return arena_printf(g->arena, "@(%s)", choose_array(g, wish));
    if (chance(g, 70) || !allows(g, FEATURE_ARRAYS))
        return arena_printf(g->arena, "@(%s)", choose_variable(g, wish)->place);
    wish.shape.length = 1;
    const char *array = choose_array(g, wish);
    return arena_printf(g->arena, "@(%s[%s])", array, steady_index(g, g->latest.length));
}

static void allocate(Generator *g, const Variable *variable)
{
    Shape shape = variable->shape;
    const char *count = exact_term(g, shape.rows ? shape.rows : shape.length).text;
    count = variable->is_open ? arena_printf(g->arena, "[%s] ", count) : "";
    text_printf(&g->scope->prologue, "new %s%s; ", count, variable->name);
    if (variable->role != ROLE_POINTER && chance(g, 60))
        text_printf(&g->scope->epilogue, "dispose %s%s; ", *count ? "[] " : "", variable->name);
}

static Shape shape_for(Generator *g, Wish wish)
{
    Shape shape = wish.shape;
    if (shape.length > 0 && !shape.rows && !wish.is_exact)
        shape.length = choose_length(g, shape.length);
    return shape;
}

static Variable *declare_here(Generator *g, Wish wish)
{
    static const char *const scalar_stems[] = {"x", "r", "b", "c"};
    Variable variable = {.shape = shape_for(g, wish), .role = wish.role};
    bool is_array = variable.shape.length > 0;
    bool may_be_indirect = wish.role == ROLE_PLAIN && allows(g, FEATURE_POINTERS);
    if (may_be_indirect && !wish.is_exact && !variable.shape.rows && chance(g, 12))
        variable.role = ROLE_POINTER;
    bool is_indirect =
        variable.role == ROLE_POINTER || (may_be_indirect && chance(g, is_array ? 35 : 5));
    variable.is_open = is_array && is_indirect && !wish.is_exact &&
                       (variable.role == ROLE_POINTER || chance(g, 85));
    variable.name = fresh_name(g, is_indirect ? "p"
                                  : is_array  ? "a"
                                              : scalar_stems[wish.shape.kind]);
    variable.place = arena_printf(g->arena, "%s%s", variable.name, is_indirect ? "^" : "");
    text_printf(&g->scope->declarations, "var %s : %s%s; ", variable.name, is_indirect ? "^" : "",
                type_text(g, variable.shape, variable.is_open));

    if (is_indirect)
        allocate(g, &variable);
    if (g->is_portable || variable.role == ROLE_INPUT || chance(g, 90))
        add_setup(g, variable.name, first_value(g, &variable));
    return add_variable(g, variable);
}

static Variable *declare(Generator *g, Wish wish)
{
    Scope *current = g->scope;
    /* A subprogram that runs often cannot afford to fill an array each time. */
    bool is_costly = wish.shape.length > 0 && wish.scope->limit < 200;
    if (wish.role == ROLE_INPUT || is_costly)
        g->scope = g->main;
    else
        g->scope = wish.scope->is_pure ? wish.scope : choose_scope(g, wish.scope);
    g->scope->cost += element_count(wish.shape);
    Variable *variable = declare_here(g, wish);
    g->scope = current;
    return variable;
}

/* ---- Choosing ---- */

static bool has_shape(const Variable *variable, Wish wish)
{
    Shape has = variable->shape, wanted = wish.shape;
    if (has.kind != wanted.kind || !has.length != !wanted.length || !has.rows != !wanted.rows)
        return false;
    if (wish.is_exact)
        return !variable->is_open && has.length == wanted.length && has.rows == wanted.rows;
    return has.length >= wanted.length && has.rows >= wanted.rows;
}

static bool satisfies(const Variable *variable, Wish wish)
{
    if (!has_shape(variable, wish) || (wish.role != ROLE_PLAIN && variable->role != wish.role))
        return false;
    if (!wish.is_written)
        return true;
    if (wish.scope->is_pure && wish.shape.length == 0 && variable->depth < wish.scope->depth)
        return false;
    return variable->role != ROLE_INPUT && variable->role != ROLE_COUNTER;
}

/* One of those that satisfy the wish, or NULL. The nearer its scope, the likelier it is. */
static Variable *find(Generator *g, Wish wish, int *count)
{
    Variable *found = NULL;
    int total = 0;
    for (const Scope *scope = wish.scope; scope; scope = scope->outer) {
        int weight = scope == wish.scope ? 4 : 1;
        for (int i = 0; i < scope->variables.count; i++) {
            if (!satisfies(scope->variables.items[i], wish))
                continue;
            ++*count;
            total += weight;
            if (between(g, 1, total) <= weight)
                found = scope->variables.items[i];
        }
    }
    return found;
}

static Variable *touch(const Generator *g, Variable *variable, Wish wish)
{
    variable->is_touched |= wish.is_written;
    variable->is_shared |= wish.is_written && variable->depth < g->scope->depth;
    return variable;
}

/* There are few variables of each sort, so that statements often meet in one. */
Variable *choose_variable(Generator *g, Wish wish)
{
    if (!wish.scope)
        wish.scope = g->scope;
    int count = 0;
    Variable *variable = find(g, wish, &count);
    bool is_array = wish.shape.length > 0;
    if (!variable || chance(g, (is_array ? 30 : 50) / (count * count) + 1))
        variable = declare(g, wish);
    return touch(g, variable, wish);
}

const char *choose_array(Generator *g, Wish wish)
{
    assert(g->scope);
    Wish matrix_wish = wish;
    matrix_wish.shape.rows = 1;
    matrix_wish.scope = wish.scope ? wish.scope : g->scope;
    Variable *matrix = chance(g, 25) ? find(g, matrix_wish, &(int){0}) : NULL;
    if (matrix) {
        touch(g, matrix, wish);
        const char *row = steady_index(g, matrix->shape.rows);
        g->latest = (Shape){.kind = matrix->shape.kind, .length = matrix->shape.length};
        return arena_printf(g->arena, "%s[%s]", matrix->place, row);
    }
    const Variable *array = choose_variable(g, wish);
    g->latest = array->shape;
    return array->place;
}

/* ---- Holes ---- */

const char *fill_type(Generator *g, Hole hole)
{
    return type_text(g, (Shape){.kind = hole.kind}, false);
}

const char *fill_variable(Generator *g, Hole hole)
{
    return choose_variable(g, (Wish){.shape.kind = hole.kind, .is_written = true})->place;
}

const char *fill_operand(Generator *g, Hole hole)
{
    return choose_variable(g, (Wish){.shape.kind = hole.kind})->place;
}

const char *fill_input(Generator *g, Hole hole)
{
    return choose_variable(g, (Wish){.shape.kind = hole.kind, .role = ROLE_INPUT})->place;
}

const char *fill_temporary(Generator *g, Hole hole)
{
    return declare_private(g, "t", hole.kind);
}

const char *fill_label(Generator *g, Hole hole)
{
    (void)hole;
    const char *name = fresh_name(g, "L");
    text_printf(&g->scope->declarations, "label %s; ", name);
    return name;
}

const char *fill_array(Generator *g, Hole hole)
{
    int least = hole.argument ? (int)strtol(hole.argument + 1, NULL, 10) : 1;
    return choose_array(g, (Wish){.shape = {hole.kind, .length = least}, .is_written = true});
}

const char *fill_size(Generator *g, Hole hole)
{
    (void)hole;
    return exact_term(g, g->latest.length).text;
}

const char *fill_twin(Generator *g, Hole hole)
{
    (void)hole;
    return choose_array(g, (Wish){.shape = g->latest, .is_exact = true, .is_written = true});
}

const char *fill_sized(Generator *g, Hole hole)
{
    g->latest =
        (Shape){hole.kind, .length = chance(g, 50) ? between(g, 1, 9) : choose_length(g, 1)};
    return fill_twin(g, hole);
}

const char *fill_repoint(Generator *g, Hole hole)
{
    int length = allows(g, FEATURE_ARRAYS) ? between(g, 0, 1) : 0;
    Wish wish = {{hole.kind, .length = length}, .role = ROLE_POINTER, .is_written = true};
    const Variable *pointer = choose_variable(g, wish);
    return arena_printf(g->arena, "%s := %s", pointer->name, address_for(g, pointer));
}
