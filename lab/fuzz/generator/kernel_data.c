/* What a kernel works on: arrays, scalars and parameters. Each has a home with the driver, and the
 * kernel reaches it in one of the ways that PCL has, which tell the optimiser more or less about
 * what else it may be. */
#include "lab/fuzz/generator/kernel.h"

enum {
    /* The C library always gives an object of so many bytes back to the system when it is disposed
     * of, so that machine code which touches it afterwards is stopped. */
    HUGE_SIZE = 33 << 20,
    DOOMED_EVERY = 8, /* rounds */
};

const char *in_driver(Generator *g, Kind kind, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    const char *template = arena_vprintf(g->arena, format, args);
    va_end(args);
    Scope *current = g->scope;
    g->scope = g->kernel->driver;
    const char *text = expand(g, kind, "$r={%s}%s", g->kernel->round, template);
    g->scope = current;
    return text;
}

static void add_statement(Text *statements, const char *statement)
{
    text_printf(statements, "%s; ", statement);
}

static const char *declare_in_driver(Generator *g, const char *stem, const char *type)
{
    const char *name = fresh_name(g, stem);
    text_printf(&g->kernel->driver->declarations, "var %s : %s; ", name, type);
    return name;
}

/* Whether the next thing is to be passed as an argument. */
static bool passes(Generator *g, int percent)
{
    return g->kernel->body != g->kernel->driver && chance(g, percent);
}

static const char *add_formal(Generator *g, const char *mode, const char *stem, const char *type,
                              const char *argument)
{
    Kernel *kernel = g->kernel;
    const char *name = fresh_name(g, stem);
    bool is_first = kernel->formals.length == 0;
    text_printf(&kernel->formals, "%s%s%s : %s", is_first ? "" : "; ", mode, name, type);
    text_printf(&kernel->arguments, "%s%s", is_first ? "" : ", ", argument);
    return name;
}

const char *add_parameter(Generator *g, const char *stem, Kind kind, const char *value)
{
    const char *type = type_text(g, (Shape){.kind = kind}, false);
    if (passes(g, 85))
        return add_formal(g, "", stem, type, value);
    const char *name = declare_in_driver(g, stem, type);
    text_printf(&g->kernel->before_call, "%s := %s; ", name, value);
    return name;
}

/* ---- Reaching an object ---- */

static const char *pointer_to(Generator *g, const char *type)
{
    return arena_printf(g->arena, "^%s", type);
}

static const char *target_of(Generator *g, const char *pointer)
{
    return arena_printf(g->arena, "%s^", pointer);
}

/* The kernel's name for a place of the driver. */
static const char *view_of(Generator *g, const char *place, const char *type)
{
    if (allows(g, FEATURE_POINTERS) && passes(g, 15))
        return target_of(
            g, add_formal(g, "", "p", pointer_to(g, type), arena_printf(g->arena, "@(%s)", place)));
    return passes(g, 65) ? add_formal(g, "var ", "v", type, place) : place;
}

/* A place that is `usual` in most rounds and `other` in the rest. */
static const char *either(Generator *g, const char *type, const char *usual, const char *other)
{
    if (!allows(g, FEATURE_POINTERS))
        return chance(g, 50) ? usual : other;
    const char *pointer = declare_in_driver(g, "q", pointer_to(g, type));
    add_statement(&g->kernel->before_call,
                  in_driver(g, KIND_INTEGER,
                            "$q={%s}if $dice mod {2|3|5} = 1 then $q := @(%s) else $q := @(%s)",
                            pointer, other, usual));
    return target_of(g, pointer);
}

/* ---- Mortal objects ---- */

const char *life_sign(Generator *g)
{
    Kernel *kernel = g->kernel;
    if (kernel->alive)
        return kernel->alive;
    const char *value =
        kernel->death == DEATH_IN_LOOP
            ? in_driver(g, KIND_INTEGER, "$r + {1|100}")
            : in_driver(g, KIND_INTEGER, "($r + 1) mod %d * {1|9|100}", DOOMED_EVERY);
    return kernel->alive = add_parameter(g, "alive", KIND_INTEGER, value);
}

static void in_doomed_rounds(Generator *g, const char *statements)
{
    text_printf(&g->kernel->before_call, "if %s mod %d = %d then begin %s end; ", g->kernel->round,
                DOOMED_EVERY, DOOMED_EVERY - 1, statements);
}

/* Aims the pointer at a variable of a call that has returned. */
static void aim_at_lost_local(Generator *g, const char *pointer, Shape shape)
{
    in_doomed_rounds(g, in_driver(g, shape.kind,
                                  "$declare{procedure $f(); var $x : %s; begin %s := @$x end;}$f()",
                                  type_text(g, shape, false), pointer));
}

/* Aims it into a new object, and returns the statement that disposes of that. */
static const char *aim_at_heap(Generator *g, const char *pointer, Shape shape)
{
    const char *type = type_text(g, (Shape){shape.kind, .length = 1}, true);
    const char *doomed = declare_in_driver(g, "p", pointer_to(g, type));
    int length = shape.kind <= KIND_REAL ? HUGE_SIZE / 8 : HUGE_SIZE;
    in_doomed_rounds(g, arena_printf(g->arena, "new [%d] %s; %s := @(%s^%s)", length, doomed,
                                     pointer, doomed, shape.length ? "" : "[5]"));
    return arena_printf(g->arena, "if %s <> nil then dispose [] %s", doomed, doomed);
}

/* A view of `place` that is nil, or shows a dead object, while there is no sign of life. */
static const char *mortal_view_of(Generator *g, const char *place, Shape shape)
{
    Kernel *kernel = g->kernel;
    const char *type = type_text(g, shape, true);
    const char *pointer = declare_in_driver(g, "q", pointer_to(g, type));
    text_printf(&kernel->before_call, "%s := @(%s); ", pointer, place);
    if (kernel->death == DEATH_BEFORE_CALL && chance(g, 25)) {
        in_doomed_rounds(g, arena_printf(g->arena, "%s := nil", pointer));
        return target_of(g, passes(g, 70) ? add_formal(g, "", "p", pointer_to(g, type), pointer)
                                          : pointer);
    }
    const char *view = view_of(g, target_of(g, pointer), type);
    if (kernel->death == DEATH_BEFORE_CALL && allows(g, FEATURE_NESTING | FEATURE_SUBPROGRAMS) &&
        chance(g, 25)) {
        aim_at_lost_local(g, pointer, shape);
        return view;
    }
    const char *disposal = aim_at_heap(g, pointer, shape);
    /* An access that went well proves nothing about one after the disposal. */
    if (kernel->death != DEATH_BEFORE_CALL && chance(g, 50))
        add_statement(&kernel->entry,
                      expand(g, shape.kind, "$print{%s%s}", view, shape.length ? "[0]" : ""));
    add_statement(kernel->death == DEATH_BEFORE_CALL ? &kernel->before_call
                  : kernel->death == DEATH_ON_ENTRY  ? &kernel->entry
                                                     : &kernel->disposals,
                  disposal);
    if (kernel->death == DEATH_IN_LOOP)
        add_statement(&kernel->after_call, disposal);
    return view;
}

static bool wants_mortal(Generator *g, int percent)
{
    return g->kernel->may_touch_mortals && chance(g, percent);
}

/* There are few of each sort, so that statements often meet in one. */
static bool wants_another(Generator *g, int count, int percent)
{
    return count == 0 || chance(g, percent / (count * count));
}

/* ---- Arrays ---- */

static const char *array_type(Generator *g, const Variable *array)
{
    if (!array->has_heap_rows)
        return type_text(g, array->shape, array->is_open);
    const char *row = type_text(g, (Shape){array->shape.kind, .length = 1}, true);
    return array->is_open ? arena_printf(g->arena, "array of ^%s", row)
                          : arena_printf(g->arena, "array [%d] of ^%s", array->shape.rows, row);
}

/* Two rows on the heap are sometimes one. */
static void allocate_rows(Generator *g, const Variable *matrix)
{
    const char *length = unknown_text(g, matrix->shape.length);
    add_statement(&g->kernel->setup,
                  in_driver(g, KIND_INTEGER,
                            "$m={%s}$i={$temp}while $i < %d do begin new [%s] $m[$i]; "
                            "{||if $i mod 3 = 2 then $m[$i] := $m[$i - {1|2}]; }$i := $i + 1 end",
                            matrix->place, matrix->shape.rows, length));
}

static Variable make_home(Generator *g, Shape shape)
{
    bool is_on_heap = allows(g, FEATURE_POINTERS) && chance(g, 45);
    Variable home = {.shape = shape, .is_open = is_on_heap && chance(g, 90)};
    home.has_heap_rows = shape.rows > 0 && allows(g, FEATURE_POINTERS) && chance(g, 40);
    const char *type = array_type(g, &home);
    home.name = declare_in_driver(g, "a", is_on_heap ? pointer_to(g, type) : type);
    home.place = is_on_heap ? target_of(g, home.name) : home.name;
    if (home.is_open)
        text_printf(&g->kernel->setup, "new [%s] %s; ",
                    unknown_text(g, shape.rows ? shape.rows : shape.length), home.name);
    else if (is_on_heap)
        text_printf(&g->kernel->setup, "new %s; ", home.name);
    if (home.has_heap_rows)
        allocate_rows(g, &home);
    return home;
}

static KernelArray *add_array(Generator *g, Shape shape, bool is_mortal, KernelArray *similar)
{
    KernelArray *array = NEW(g->arena, KernelArray);
    array->home = array->view = make_home(g, shape);
    array->is_mortal = is_mortal;
    bool has_twin = similar && !is_mortal &&
                    similar->home.has_heap_rows == array->home.has_heap_rows && chance(g, 65);
    array->view.is_open |= has_twin || chance(g, 85);
    const char *type = array_type(g, &array->view), *place = array->home.place;
    if (has_twin) {
        array->twin = similar;
        place = either(g, type, place, similar->home.place);
    }
    array->view.place = is_mortal ? mortal_view_of(g, place, shape) : view_of(g, place, type);
    VEC_PUSH(g->arena, &g->kernel->arrays, array);
    return array;
}

KernelArray *choose_kernel_array(Generator *g, Shape shape, bool is_written)
{
    bool is_mortal = shape.rows == 0 && wants_mortal(g, 40);
    KernelArray *array = NULL;
    int count = 0;
    for (int i = 0; i < g->kernel->arrays.count; i++) {
        KernelArray *other = g->kernel->arrays.items[i];
        Shape has = other->home.shape;
        if (has.kind == shape.kind && has.rows == shape.rows && has.length == shape.length &&
            other->is_mortal == is_mortal && between(g, 0, count++) == 0)
            array = other;
    }
    /* Two stores say more about dependences if they have different names. */
    if (wants_another(g, count, is_written && array && array->is_written ? 160 : 45))
        array = add_array(g, shape, is_mortal, array);
    array->is_written |= is_written;
    if (array->twin)
        array->twin->is_written |= is_written;
    return array;
}

/* ---- Scalars ---- */

/* An element that the loop may well reach too, or NULL. */
static const char *some_element(Generator *g, Kind kind)
{
    for (int i = 0; i < g->kernel->arrays.count; i++) {
        KernelArray *array = g->kernel->arrays.items[i];
        Shape shape = array->home.shape;
        if (shape.kind != kind || shape.rows > 0 || chance(g, 30))
            continue;
        array->is_written = true;
        return in_driver(g, kind, "%s[$dice mod %d]", array->home.place, shape.length);
    }
    return NULL;
}

static const char *add_local(Generator *g, Kind kind)
{
    const char *name = declare_private(g, "x", kind);
    add_statement(&g->kernel->entry,
                  expand(g, kind, "%s := {$mark|$mark|$steady|$edge_value}", name));
    if (chance(g, 90))
        add_statement(&g->kernel->exit, expand(g, kind, "$print{%s}", name));
    return name;
}

/* One that lives in memory, unless the optimiser can prove that nothing else names it. */
static const char *add_outsider(Generator *g, Kind kind, bool is_mortal)
{
    Shape shape = {.kind = kind};
    const char *type = type_text(g, shape, false);
    const char *name = declare_in_driver(g, "x", type);
    add_statement(&g->kernel->before_call, in_driver(g, kind, "%s := $argument", name));
    add_statement(&g->kernel->after_call, in_driver(g, kind, "$print{%s}", name));
    if (is_mortal)
        return mortal_view_of(g, name, shape);
    const char *element = some_element(g, kind);
    return view_of(g, element ? either(g, type, name, element) : name, type);
}

static KernelScalar *choose_scalar(Generator *g, Kind kind, bool is_written)
{
    bool is_mortal = wants_mortal(g, 85);
    KernelScalar *scalar = NULL;
    int count = 0;
    for (int i = 0; i < g->kernel->scalars.count; i++) {
        KernelScalar *other = g->kernel->scalars.items[i];
        if (other->kind == kind && other->is_mortal == is_mortal && between(g, 0, count++) == 0)
            scalar = other;
    }
    if (wants_another(g, count, 20)) {
        scalar = NEW(g->arena, KernelScalar);
        *scalar = (KernelScalar){.kind = kind, .is_mortal = is_mortal};
        scalar->place = is_mortal || is_odd(g) || chance(g, 20) ? add_outsider(g, kind, is_mortal)
                                                                : add_local(g, kind);
        VEC_PUSH(g->arena, &g->kernel->scalars, scalar);
    }
    scalar->is_written |= is_written;
    return scalar;
}

/* ---- Holes ---- */

const char *fill_carried(Generator *g, Hole hole)
{
    return choose_scalar(g, hole.kind, false)->place;
}

const char *fill_assigned(Generator *g, Hole hole)
{
    return choose_scalar(g, hole.kind, true)->place;
}

const char *fill_steady(Generator *g, Hole hole)
{
    StringVec *steadies = &g->kernel->steadies[hole.kind];
    if (wants_another(g, steadies->count, 40)) {
        const char *name = add_parameter(g, "k", hole.kind, in_driver(g, hole.kind, "$argument"));
        VEC_PUSH(g->arena, steadies, name);
    }
    return steadies->items[between(g, 0, steadies->count - 1)];
}

const char *fill_mark(Generator *g, Hole hole)
{
    StringVec *marks = &g->kernel->marks[hole.kind];
    if (marks->count > 0 && chance(g, hole.kind == KIND_CHAR ? 60 : 20))
        return marks->items[between(g, 0, marks->count - 1)];
    const char *literal = expand(g, hole.kind, "$literal");
    VEC_PUSH(g->arena, marks, literal);
    return literal;
}

/* Each use divides by another number, so that the choices of a round are independent. */
const char *fill_dice(Generator *g, Hole hole)
{
    (void)hole;
    return arena_printf(g->arena, "%s div %d", g->kernel->dice, between(g, 1, 999));
}
