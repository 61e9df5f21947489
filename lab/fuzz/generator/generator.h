/* The inside of the generator.
 *
 * A program grows from templates: PCL text with holes, which expand.c explains. Variables and
 * subprograms are declared when a hole first needs one, so every hole can be filled.
 *
 * Three invariants make the programs sound.
 *   - They end: only a loop's own text sets its counter, and a subprogram calls only finished
 *     subprograms, or itself with a smaller depth.
 *   - Their indexes are in bounds, unless meant not to be: the generator chooses the input too,
 *     so it knows the value of each size and the range of each counter. The optimiser does not.
 *   - No pointer dangles: a pointer is given only addresses from its own scope or an outer one,
 *     and a heap object is disposed of only when its scope ends.
 *
 * In a portable program, moreover, every integer expression is at most PORTABLE_LIMIT in
 * magnitude, so that the product of two fits in 32 bits, and every real is a multiple of a half. */
#ifndef LAB_FUZZ_GENERATOR_GENERATOR_H
#define LAB_FUZZ_GENERATOR_GENERATOR_H

#include "lab/fuzz/generator/generate.h"
#include "lab/fuzz/random.h"
#include "support/text.h"
#include "support/vec.h"

enum {
    PORTABLE_LIMIT = 30000,
    MAX_LENGTH = 600, /* of an array */
    SHORT_LENGTH = 1, /* among the generator's lengths, the index of one below 10 */
};

typedef enum {
    KIND_INTEGER,
    KIND_REAL,
    KIND_BOOLEAN,
    KIND_CHAR,
    KIND_COUNT
} Kind;

/* A scalar if `length` is 0, else an array; a matrix if `rows` is not 0 either. */
typedef struct {
    Kind kind;
    int rows, length;
} Shape;

static inline int element_count(Shape shape)
{
    return shape.length * MAX(1, shape.rows);
}

typedef enum {
    ROLE_PLAIN,
    ROLE_INPUT,   /* read once, and never set again */
    ROLE_COUNTER, /* set only by its loops */
    ROLE_POINTER, /* never nil, and may be pointed elsewhere */
} Role;

typedef struct {
    const char *name;
    const char *place; /* "x", or "p^" */
    Shape shape;
    bool is_open;       /* an `array of`: it has at least the shape's length */
    bool has_heap_rows; /* a matrix that is an array of pointers */
    Role role;
    int depth;       /* of its scope */
    bool is_touched; /* it may have changed since it was last printed */
    bool is_shared;  /* a nested subprogram may change it at any time */
} Variable;

/* An integer expression whose value is known to lie between `low` and `high`. */
typedef struct {
    const char *text;
    int low, high;
} Term;

typedef VEC(Term) TermVec;
typedef struct Subprogram Subprogram;
typedef struct Kernel Kernel;

/* The main block or a subprogram, while it is being written. */
typedef struct Scope {
    struct Scope *outer;
    int depth;
    Subprogram *subprogram; /* NULL for the main block */
    bool is_pure;           /* it prefers to change only its own variables */
    VEC(Variable *) variables;
    VEC(Subprogram *) subprograms; /* those that are finished */
    Text declarations, nested, prologue, epilogue;

    TermVec sizes;      /* terms that hold throughout */
    TermVec counters;   /* terms that hold at this point, the innermost last */
    StringVec exits;    /* labels that end the enclosing statements */
    StringVec spare;    /* counters that no enclosing loop uses */
    int repeats, limit; /* how often this point is reached in one call, and may be */
    int cost;           /* statements run in one call */
} Scope;

typedef struct {
    Arena *arena;
    Random random;
    uint64_t taste; /* makes each program favour some rules */
    bool is_portable;
    Features without;
    bool is_risky; /* what is written now may fault */
    int fuel;      /* statements still to be written */
    int expression_depth, statement_depth;
    int name_count;
    Scope *scope, *main;
    Kernel *kernel; /* that is being written, or NULL */
    IntVec lengths; /* that arrays and loops share, so that they fit each other tightly */
    Shape latest;   /* of the array that $array chose last */
    const char *fillers[KIND_COUNT], *printers[KIND_COUNT];
} Generator;

/* ---- Templates: expand.c ---- */

/* When a rule applies. */
enum {
    INT = 1 << KIND_INTEGER,
    REAL = 1 << KIND_REAL,
    BOOL = 1 << KIND_BOOLEAN,
    CHAR = 1 << KIND_CHAR,
    NUMBER = INT | REAL,
    ANY = NUMBER | BOOL | CHAR,
    OURS = 1 << 4,     /* not in a portable program */
    PORTABLE = 1 << 5, /* only there */
    LOOPS = 1 << 6,    /* only where a short loop is affordable */
    SCANS = 1 << 7,    /* only where a loop over any array is */
};

/* Tables of rules end with a null text. */
typedef struct {
    int weight;
    unsigned when;
    const char *text;
} Rule;

typedef struct {
    const char *of[26];
} Letters;

typedef struct {
    Kind kind;
    Letters *letters;
    const char *argument; /* with its braces, or NULL */
} Hole;

/* Expands a template in the kind and with the letters of `hole`. */
const char *expand_in(Generator *g, Hole hole, const char *text);

/* Expands a template of its own, which is first formatted as by printf. */
const char *expand(Generator *g, Kind kind, const char *format, ...) PRINTF_LIKE(3, 4);

const char *choose_rule(Generator *g, const Rule *rules, Kind kind);
Kind choose_kind(Generator *g);
const char *fresh_name(Generator *g, const char *stem);

static inline void bind(Letters *letters, char letter, const char *text)
{
    letters->of[letter - 'a'] = text;
}

static inline bool chance(Generator *g, int percent)
{
    return random_chance(&g->random, percent);
}

static inline int between(Generator *g, int low, int high)
{
    return random_between(&g->random, low, high);
}

/* How many times a loop at this point may run. */
static inline int affordable_trips(const Generator *g)
{
    return MAX(1, g->scope->limit / g->scope->repeats);
}

/* ---- Leaving features out: features.c ---- */

static inline bool allows(const Generator *g, Features features)
{
    return !(g->without & features);
}

bool allows_template(const Generator *g, const char *text);
bool can_declare_subprogram(const Generator *g);

/* ---- What each hole means: holes.c ---- */

typedef const char *Filler(Generator *g, Hole hole);

/* A hole is filled by a function, or from a table. */
typedef struct {
    const char *name;
    Filler *fill;
    const Rule *rules;
} HoleMeaning;

const HoleMeaning *hole_meaning(const char *name, size_t length);

/* ---- Variables: variables.c ---- */

typedef struct {
    Shape shape;   /* the least that will do */
    bool is_exact; /* a sized array of just that shape */
    bool is_written;
    Role role;    /* unless ROLE_PLAIN, only this role will do */
    Scope *scope; /* where it must be visible; NULL is the current one */
} Wish;

const char *type_text(Generator *g, Shape shape, bool is_open);
Variable *add_variable(Generator *g, Variable variable);
Variable *choose_variable(Generator *g, Wish wish);

/* A place that holds an array of at least the wished length: a variable or a row of a matrix.
 * Sets g->latest. */
const char *choose_array(Generator *g, Wish wish);

/* Declares a variable that no other template knows of. */
const char *declare_private(Generator *g, const char *stem, Kind kind);

/* Adds to the prologue a statement that gives `name` its first value. */
void add_setup(Generator *g, const char *name, const char *statement);

Filler fill_type, fill_variable, fill_operand, fill_input, fill_temporary, fill_label, fill_array,
    fill_size, fill_sized, fill_twin, fill_repoint;

/* ---- Filling and printing variables: state.c ---- */

const char *row_text(Generator *g, const Variable *matrix, const char *row);

/* Statements that fill the array with pseudo-random values, and that print its checksum. */
const char *filling_of(Generator *g, const Variable *array, const char *seed);
const char *showing_of(Generator *g, const Variable *array);

/* Statements that make some of the scope's touched variables reach the output; or, in the last
 * report, all that may have changed. */
const char *report(Generator *g, bool is_last);

Filler fill_print;

/* ---- Integers of known range: terms.c ---- */

int choose_length(Generator *g, int least);
Term exact_term(Generator *g, int value);

/* Mostly spells the value so that the optimiser cannot know it. */
const char *unknown_text(Generator *g, int value);

Term shifted_term(Generator *g, Term term, int offset);

/* A counter of an enclosing loop or a parameter of known range, or else a small constant. */
Term simple_term(Generator *g);

/* Some expression with a value from `low` to `high`. */
const char *text_between(Generator *g, int low, int high);

/* An index below `length` that stays the same throughout the innermost loop. */
const char *steady_index(Generator *g, int length);

Filler fill_term, fill_edge, fill_element, fill_index, fill_lane, fill_cell, fill_flat_cell,
    fill_counter, fill_guarded, fill_never;

/* ---- Loops and jumps: control.c ---- */

Filler fill_for, fill_sweep, fill_few, fill_repeated, fill_escapable, fill_leave, fill_tangle,
    fill_crowd;

/* ---- Subprograms: subprograms.c ---- */

/* The scope's declarations and its block, around `statements`. Frees the scope's texts. */
const char *finish_scope(Generator *g, const char *statements);

/* The current scope or, less often, an outer one, up to and including `innermost`. */
Scope *choose_scope(Generator *g, Scope *innermost);

Filler fill_call, fill_procedure_call, fill_self_call;

/* ---- Free-form loops: kernel.h ---- */

/* Statements of the main block that run a new kernel many times. */
const char *write_kernel(Generator *g);

Kind choose_kernel_kind(Generator *g);

Filler fill_carried, fill_assigned, fill_steady, fill_mark, fill_dice, fill_item, fill_target,
    fill_position, fill_value, fill_work, fill_while_alive, fill_fenced, fill_exit, fill_inner,
    fill_brief, fill_carrying, fill_stored, fill_test, fill_body, fill_along, fill_column,
    fill_cursor;

/* ---- The tables: rules_*.c ---- */

extern const Rule literal_rules[], leaf_rules[], operator_rules[], divisor_rules[], place_rules[],
    relation_rules[], print_rules[], input_rules[];
extern const Rule simple_rules[], compound_rules[], language_rules[], reading_rules[],
    hazard_rules[], fault_rules[];
extern const Rule scalar_idiom_rules[], memory_idiom_rules[], loop_idiom_rules[],
    call_idiom_rules[];
extern const Rule atom_rules[], formula_rules[], test_rules[], assignment_rules[], chore_rules[],
    carrying_rules[], use_rules[], nonzero_rules[], branching_rules[], outer_body_rules[],
    plain_loop_rules[], odd_loop_rules[], odd_index_rules[], argument_rules[], edge_value_rules[];

#endif
