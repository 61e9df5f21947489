/* Every hole that a template may use, and the few that steer the expansion itself. */
#include "lab/fuzz/generator/generator.h"

enum {
    MAX_EXPRESSION_DEPTH = 3,
    MAX_STATEMENT_DEPTH = 4,
};

static const char *fill_expression(Generator *g, Hole hole)
{
    int depth = g->expression_depth++;
    /* A boolean leaf says little, so a condition nearly always gets an operator. */
    int leaf_percent = hole.kind == KIND_BOOLEAN ? 10 + 15 * depth : 35 + 20 * depth;
    bool is_leaf = depth >= MAX_EXPRESSION_DEPTH || chance(g, leaf_percent);
    const char *text = expand(g, hole.kind, is_leaf ? "$leaf" : "$operator");
    g->expression_depth--;
    return text;
}

static const char *fill_statement(Generator *g, Hole hole)
{
    (void)hole;
    int depth = g->statement_depth++;
    bool is_simple = g->fuel <= 0 || depth >= MAX_STATEMENT_DEPTH || chance(g, 10 + 20 * depth);
    g->fuel -= is_simple ? 1 : 2;
    g->scope->cost += g->scope->repeats;
    const char *text = expand(g, choose_kind(g), is_simple ? "$simple" : "$compound");
    g->statement_depth--;
    return text;
}

static const char *fill_statements(Generator *g, Hole hole)
{
    return expand(g, hole.kind, g->fuel > 0 ? "$stmt{||; $stmt|; $stmt; $stmt}" : "$stmt");
}

static const char *fill_as(Generator *g, Hole hole)
{
    return expand_in(g, hole, hole.argument);
}

static const char *fill_declare(Generator *g, Hole hole)
{
    const char *text = expand_in(g, hole, hole.argument);
    text_add(&g->scope->nested, text);
    return "";
}

static const char *fill_risk(Generator *g, Hole hole)
{
    return g->is_risky && chance(g, 40) ? expand_in(g, hole, hole.argument) : "";
}

static const char *fill_precaution(Generator *g, Hole hole)
{
    return g->is_risky && chance(g, 50) ? "" : expand_in(g, hole, hole.argument);
}

static const char *fill_small(Generator *g, Hole hole)
{
    (void)hole;
    return arena_printf(g->arena, "%d", between(g, 1, 9));
}

static const char *fill_number(Generator *g, Hole hole)
{
    (void)hole;
    int bits = between(g, 2, g->is_portable ? 14 : 63);
    uint64_t random = random_next(&g->random) >> (64 - bits);
    uint64_t near_power = (UINT64_C(1) << (bits - 1)) + (uint64_t)between(g, 0, 2) - 1;
    return arena_printf(g->arena, "%llu",
                        (unsigned long long)(chance(g, 50) ? near_power : MAX(random, 1)));
}

static const HoleMeaning meanings[] = {
    /* Steering. */
    {"as", .fill = fill_as},                 /* its argument, in another kind */
    {"declare", .fill = fill_declare},       /* puts its argument among the declarations */
    {"risk", .fill = fill_risk},             /* its argument, only where a fault is wanted */
    {"precaution", .fill = fill_precaution}, /* its argument, except there */

    /* Values. */
    {"expr", .fill = fill_expression},
    {"leaf", .rules = leaf_rules},
    {"operator", .rules = operator_rules},
    {"literal", .rules = literal_rules},
    {"small", .fill = fill_small},   /* 1 to 9 */
    {"number", .fill = fill_number}, /* positive, of any size */
    {"divisor", .rules = divisor_rules},
    {"relation", .rules = relation_rules},
    {"operand", .fill = fill_operand}, /* a scalar variable, to be read */
    {"input", .fill = fill_input},     /* one whose value the optimiser cannot know */
    {"term", .fill = fill_term},       /* an integer of known range */
    {"edge", .fill = fill_edge},       /* a comparison of one with an end of its range */
    {"never", .fill = fill_never},     /* one that is always false */
    {"counter", .fill = fill_counter}, /* of the innermost loop */
    {"call", .fill = fill_call},
    {"self", .fill = fill_self_call},

    /* Places and names. */
    {"type", .fill = fill_type},
    {"place", .rules = place_rules},
    {"var", .fill = fill_variable},
    {"temp", .fill = fill_temporary}, /* a new variable, for this template alone */
    {"label", .fill = fill_label},
    {"element", .fill = fill_element},
    {"lane", .fill = fill_lane}, /* an element that moves with the innermost counter */
    {"cell", .fill = fill_cell}, /* of a matrix, by two counters: $cell{10} is m[outer][inner] */
    {"flat", .fill = fill_flat_cell}, /* the same in a flattened matrix, or by one counter */
    {"array", .fill = fill_array},    /* of at least as many elements as its argument says */
    {"sized", .fill = fill_sized},    /* an array that can be assigned whole */
    {"twin", .fill = fill_twin},      /* one of the same type as the last */
    {"size", .fill = fill_size},      /* the length of the last array */
    {"index", .fill = fill_index},    /* an index into it */

    /* Statements. */
    {"stmt", .fill = fill_statement},
    {"stmts", .fill = fill_statements},
    {"simple", .rules = simple_rules},
    {"compound", .rules = compound_rules},
    {"procedure_call", .fill = fill_procedure_call},
    {"repoint", .fill = fill_repoint},
    {"for", .fill = fill_for},           /* a counted loop of any shape, around its argument */
    {"sweep", .fill = fill_sweep},       /* a plain one, as over an array */
    {"few", .fill = fill_few},           /* one with a small constant count */
    {"repeated", .fill = fill_repeated}, /* the body of a template's own short loop */
    {"guarded", .fill = fill_guarded},   /* its argument, under a test of an integer's range */
    {"escapable", .fill = fill_escapable},
    {"leave", .fill = fill_leave}, /* a jump out of an escapable statement or the subprogram */
    {"tangle", .fill = fill_tangle},
    {"crowd", .fill = fill_crowd},
    {"language", .rules = language_rules},
    {"reading", .rules = reading_rules},
    {"hazard", .rules = hazard_rules},
    {"fault", .rules = fault_rules},
    {"scalar_idiom", .rules = scalar_idiom_rules},
    {"memory_idiom", .rules = memory_idiom_rules},
    {"loop_idiom", .rules = loop_idiom_rules},
    {"call_idiom", .rules = call_idiom_rules},
    {"print", .fill = fill_print},

    /* In a kernel. */
    {"value", .fill = fill_value},
    {"atom", .rules = atom_rules},
    {"formula", .rules = formula_rules},
    {"nonzero", .rules = nonzero_rules},
    {"test", .fill = fill_test},
    {"item", .fill = fill_item},       /* an element, to be read */
    {"target", .fill = fill_target},   /* one to be written */
    {"stored", .fill = fill_stored},   /* one that the loop has written, if there is any */
    {"along", .fill = fill_along},     /* one whose index is just the innermost counter */
    {"column", .fill = fill_column},   /* an element of a column that the loop walks down */
    {"cursor", .fill = fill_cursor},   /* its argument, with an index that the body itself moves */
    {"carried", .fill = fill_carried}, /* a scalar, to be read */
    {"assigned", .fill = fill_assigned}, /* one to be written */
    {"steady", .fill = fill_steady},     /* a parameter that no loop changes */
    {"mark", .fill = fill_mark},         /* a literal that the driver also puts into the arrays */
    {"position", .fill = fill_position}, /* a counter */
    {"work", .fill = fill_work},         /* a statement */
    {"assignment", .rules = assignment_rules},
    {"branching", .rules = branching_rules},
    {"carrying", .fill = fill_carrying}, /* statements that use and set one scalar */
    {"chore", .rules = chore_rules},
    {"body", .fill = fill_body},
    {"inner", .fill = fill_inner}, /* the rest of the nest */
    {"brief", .fill = fill_brief}, /* a short loop around its argument */
    {"exit", .fill = fill_exit},
    {"fenced", .fill = fill_fenced},           /* its argument, where arrays may be too short */
    {"while_alive", .fill = fill_while_alive}, /* its argument, where objects may be dead */

    /* In a kernel's driver. */
    {"dice", .fill = fill_dice}, /* a natural number that changes from round to round */
    {"argument", .rules = argument_rules},
    {"edge_value", .rules = edge_value_rules},
};

const HoleMeaning *hole_meaning(const char *name, size_t length)
{
    for (int i = 0; i < COUNT_OF(meanings); i++)
        if (strncmp(meanings[i].name, name, length) == 0 && !meanings[i].name[length])
            return &meanings[i];
    internal_error("a template of the generator has the unknown hole $%.*s", (int)length, name);
}
