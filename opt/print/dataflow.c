/* The textbook's iterative solver for GEN and KILL problems, its three classic problems, and their
 * tables. Forwards, and the same with IN and OUT exchanged backwards:
 *
 *     IN[B]  = the meet of OUT[P] over the predecessors P
 *     OUT[B] = GEN[B] + (IN[B] - KILL[B])
 *
 * The problems speak of variables only: what lies in memory is neither defined nor live in this
 * sense. The sets are dense, and so take quadratic room. The passes use sparse analyses on SSA form
 * instead; this one is for students to check their own work against. */
#include "opt/print/listing.h"

#include "ir/print.h"
#include "support/bitset.h"

enum {
    MAX_TABLE_SIZE = 4 << 20, /* blocks times members */
    SET_COLUMN = 14
};

typedef struct {
    Bitset gen, kill, in, out;
} BlockSets;

/* Nothing flows in at the boundary: into ENTRY, or back from EXIT. */
typedef struct {
    const Sheet *sheet;
    bool is_backward;
    bool needs_all_paths; /* paths meet by intersection, and not by union */
    StringVec members;    /* the universe */
    BlockSets *sets;      /* by the index of a block */
} Dataflow;

static bool is_shown(const Value *value)
{
    return value && is_variable(value) && value->name;
}

static BlockSets *sets_of(const Dataflow *flow, const Block *block)
{
    return &flow->sets[flow->sheet->index[block->id]];
}

static void fill(const Dataflow *flow, Bitset set, bool is_full)
{
    memset(set.words, 0, sizeof *set.words * (size_t)set.word_count);
    for (int member = 0; is_full && member < flow->members.count; member++)
        bitset_add(set, member);
}

/* The set that the block's own equation gives. */
static Bitset outflow(const Dataflow *flow, const BlockSets *sets)
{
    return flow->is_backward ? sets->in : sets->out;
}

static bool is_boundary(const Dataflow *flow, const Block *block)
{
    return flow->is_backward ? block->succs.count == 0 : block == flow->sheet->function->entry;
}

/* Makes the sets once `members` is complete, with IN and OUT at their first approximation. Returns
 * false if they would be too large to be read, and so does each function that poses a problem. */
static bool dataflow_start(Dataflow *flow)
{
    Arena *arena = flow->sheet->arena;
    BlockVec blocks = flow->sheet->blocks;
    int size = flow->members.count + 1;
    if ((int64_t)blocks.count * size > MAX_TABLE_SIZE)
        return false;
    flow->sets = NEW_ARRAY(arena, BlockSets, blocks.count);
    for (int i = 0; i < blocks.count; i++) {
        flow->sets[i] = (BlockSets){bitset_new(arena, size), bitset_new(arena, size),
                                    bitset_new(arena, size), bitset_new(arena, size)};
        fill(flow, outflow(flow, &flow->sets[i]),
             flow->needs_all_paths && !is_boundary(flow, blocks.items[i]));
    }
    return true;
}

static void meet(const Dataflow *flow, const Block *block, Bitset inflow)
{
    fill(flow, inflow, flow->needs_all_paths && !is_boundary(flow, block));
    EdgeVec edges = flow->is_backward ? block->succs : block->preds;
    for (int i = 0; i < edges.count; i++) {
        const Block *neighbour = flow->is_backward ? edges.items[i]->to : edges.items[i]->from;
        Bitset theirs = outflow(flow, sets_of(flow, neighbour));
        for (int w = 0; w < inflow.word_count; w++)
            inflow.words[w] = flow->needs_all_paths ? inflow.words[w] & theirs.words[w]
                                                    : inflow.words[w] | theirs.words[w];
    }
}

static bool visit(const Dataflow *flow, const Block *block)
{
    const BlockSets *sets = sets_of(flow, block);
    Bitset inflow = flow->is_backward ? sets->out : sets->in, result = outflow(flow, sets);
    meet(flow, block, inflow);
    bool changed = false;
    for (int w = 0; w < result.word_count; w++) {
        uint64_t word = sets->gen.words[w] | (inflow.words[w] & ~sets->kill.words[w]);
        changed |= word != result.words[w];
        result.words[w] = word;
    }
    return changed;
}

/* Visits each block once, in the order of the text or against it. Says whether a set changed. */
static bool dataflow_round(Dataflow *flow)
{
    BlockVec blocks = flow->sheet->blocks;
    bool changed = false;
    for (int i = 0; i < blocks.count; i++)
        changed |= visit(flow, blocks.items[flow->is_backward ? blocks.count - 1 - i : i]);
    return changed;
}

static void add_members(Bitset set, IntVec members)
{
    for (int i = 0; i < members.count; i++)
        bitset_add(set, members.items[i]);
}

static void remove_members(Bitset set, IntVec members)
{
    for (int i = 0; i < members.count; i++)
        bitset_remove(set, members.items[i]);
}

/* ---- Reaching definitions ---- */

/* A definition kills every other definition of its variable, in its own block too. */
static void define(BlockSets *sets, int definition, IntVec namesakes)
{
    bool was_killed = bitset_has(sets->kill, definition);
    add_members(sets->kill, namesakes);
    if (!was_killed)
        bitset_remove(sets->kill, definition);
    remove_members(sets->gen, namesakes);
    bitset_add(sets->gen, definition);
}

/* `definitions` gets the quadruple of each member. */
static bool pose_reaching_definitions(Dataflow *flow, QuadVec *definitions)
{
    const Sheet *sheet = flow->sheet;
    Arena *arena = sheet->arena;
    IntVec *of_variable = NEW_ARRAY(arena, IntVec, sheet->function->value_count);
    for (Block *block = sheet->function->entry; block; block = block->next) {
        for (Quad *quad = block->first; quad; quad = quad->next) {
            if (!is_shown(quad->result))
                continue;
            VEC_PUSH(arena, &of_variable[quad->result->id], definitions->count);
            VEC_PUSH(arena, definitions, quad);
            VEC_PUSH(arena, &flow->members,
                     arena_printf(arena, "d%s:%s", label_of(sheet, quad), quad->result->name));
        }
    }
    if (!dataflow_start(flow))
        return false;
    for (int i = 0; i < definitions->count; i++) {
        const Quad *quad = definitions->items[i];
        define(sets_of(flow, quad->block), i, of_variable[quad->result->id]);
    }
    return true;
}

/* ---- Available expressions ---- */

/* `a + b`, `a div b`, or else `array(a, i)`. */
static void spell_expression(Text *out, const Quad *quad)
{
    bool is_infix = quad->arg_count == 2 && !op_is(quad->op, OP_HAS_SIZE | OP_HAS_RELATION);
    if (is_infix) {
        dump_value(out, NULL, arg(quad, 0));
        text_add_char(out, ' ');
    }
    dump_operator(out, quad);
    text_add_char(out, is_infix ? ' ' : '(');
    for (int i = is_infix; i < quad->arg_count; i++) {
        text_add(out, i > is_infix ? "; " : "");
        dump_value(out, NULL, arg(quad, i));
    }
    if (quad->op == OP_FIELD)
        text_printf(out, "; %s", quad->field->name);
    text_add(out, is_infix ? "" : ")");
}

typedef struct {
    Dataflow *flow;
    NameTable numbers; /* from a spelling to its member */
    IntVec *reading;   /* by value id: the members that have it as an operand */
} Expressions;

/* In the course's notation an operand may be memory, and an address may have no line. */
static bool is_listed_expression(const Quad *quad)
{
    if (!quad_is_expression(quad) || quad->op == OP_COPY)
        return false;
    for (int i = 0; i < quad->arg_count; i++)
        if (is_variable(arg(quad, i)) && !is_shown(arg(quad, i)))
            return false;
    return is_shown(quad->result) || quad->result->type != TYPE_POINTER;
}

/* The member that the quadruple computes, entered if it is new; or -1. */
static int expression_of(Expressions *expressions, const Quad *quad)
{
    if (!is_listed_expression(quad))
        return -1;
    Dataflow *flow = expressions->flow;
    Arena *arena = flow->sheet->arena;
    Text spelling = {0};
    spell_expression(&spelling, quad);
    Name *name = name_intern(arena, &expressions->numbers, spelling.bytes, spelling.length);
    text_free(&spelling);
    int *member = name->meaning;
    if (member)
        return *member;
    name->meaning = member = NEW(arena, int);
    *member = flow->members.count;
    VEC_PUSH(arena, &flow->members, name->text);
    for (int i = 0; i < quad->arg_count; i++)
        if (is_variable(arg(quad, i)))
            VEC_PUSH(arena, &expressions->reading[arg(quad, i)->id], *member);
    return *member;
}

/* The result is set last, so `i := i + 1` leaves `i + 1` killed. */
static void compute(Expressions *expressions, const Quad *quad)
{
    BlockSets *sets = sets_of(expressions->flow, quad->block);
    int member = expression_of(expressions, quad);
    if (member >= 0) {
        bitset_add(sets->gen, member);
        bitset_remove(sets->kill, member);
    }
    if (quad->result) {
        remove_members(sets->gen, expressions->reading[quad->result->id]);
        add_members(sets->kill, expressions->reading[quad->result->id]);
    }
}

static bool pose_available_expressions(Dataflow *flow)
{
    const Function *function = flow->sheet->function;
    Expressions expressions = {
        flow, .reading = NEW_ARRAY(flow->sheet->arena, IntVec, function->value_count)};
    flow->needs_all_paths = true;
    for (const Block *block = function->entry; block; block = block->next)
        for (const Quad *quad = block->first; quad; quad = quad->next)
            expression_of(&expressions, quad);
    if (!dataflow_start(flow))
        return false;
    for (const Block *block = function->entry; block; block = block->next)
        for (const Quad *quad = block->first; quad; quad = quad->next)
            compute(&expressions, quad);
    return true;
}

/* ---- Liveness ---- */

/* `member_of` is by value id, and holds one more than the member. */
static void enter_variable(Dataflow *flow, int *member_of, const Value *value)
{
    if (!is_shown(value) || member_of[value->id])
        return;
    VEC_PUSH(flow->sheet->arena, &flow->members, value->name);
    member_of[value->id] = flow->members.count;
}

static void read_and_set(BlockSets *sets, const int *member_of, const Quad *quad)
{
    for (int i = 0; i < quad->arg_count; i++)
        if (is_shown(arg(quad, i)) && !bitset_has(sets->kill, member_of[arg(quad, i)->id] - 1))
            bitset_add(sets->gen, member_of[arg(quad, i)->id] - 1);
    if (is_shown(quad->result))
        bitset_add(sets->kill, member_of[quad->result->id] - 1);
}

static bool pose_liveness(Dataflow *flow)
{
    const Function *function = flow->sheet->function;
    int *member_of = NEW_ARRAY(flow->sheet->arena, int, function->value_count);
    flow->is_backward = true;
    for (const Block *block = function->entry; block; block = block->next) {
        for (const Quad *quad = block->first; quad; quad = quad->next) {
            for (int i = 0; i < quad->arg_count; i++)
                enter_variable(flow, member_of, arg(quad, i));
            enter_variable(flow, member_of, quad->result);
        }
    }
    if (!dataflow_start(flow))
        return false;
    for (const Block *block = function->entry; block; block = block->next)
        for (const Quad *quad = block->first; quad; quad = quad->next)
            read_and_set(sets_of(flow, block), member_of, quad);
    return true;
}

/* ---- The tables: the rounds on request, and the four sets of each block ---- */

static void print_row(Text *out, const Dataflow *flow, const char *block, const char *label,
                      Bitset set)
{
    Arena arena = {0};
    StringVec members = {0};
    for (int i = 0; i < flow->members.count; i++)
        if (bitset_has(set, i))
            VEC_PUSH(&arena, &members, flow->members.items[i]);
    text_printf(out, "  %-6s%-6s", block, label);
    print_set(out, members, SET_COLUMN);
    arena_free(&arena);
}

static void print_round(Text *out, const Dataflow *flow)
{
    BlockVec blocks = flow->sheet->blocks;
    for (int i = 0; i < blocks.count; i++) {
        const Block *block = blocks.items[flow->is_backward ? blocks.count - 1 - i : i];
        const BlockSets *sets = sets_of(flow, block);
        const char *name = block_name(flow->sheet, block);
        if (flow->is_backward)
            print_row(out, flow, name, "OUT", sets->out);
        print_row(out, flow, flow->is_backward ? "" : name, "IN", sets->in);
        if (!flow->is_backward)
            print_row(out, flow, "", "OUT", sets->out);
    }
}

static void print_result(Text *out, const Dataflow *flow)
{
    const Sheet *sheet = flow->sheet;
    for (int i = 0; i < sheet->blocks.count; i++) {
        const Block *block = sheet->blocks.items[i];
        text_printf(out, "\n%s:", block_name(sheet, block));
        if (sheet->last[i] >= sheet->first[i])
            text_printf(out, " %s", listed_number(sheet->listing, sheet->first[i])->label);
        if (sheet->last[i] > sheet->first[i])
            text_printf(out, "-%s", listed_number(sheet->listing, sheet->last[i])->label);
        text_add(out, sheet->last[i] >= sheet->first[i] ? "; to" : " to");
        print_neighbours(out, sheet, block, true);
        text_add_char(out, '\n');
        print_row(out, flow, "", "GEN", flow->sets[i].gen);
        print_row(out, flow, "", "KILL", flow->sets[i].kill);
        print_row(out, flow, "", "IN", flow->sets[i].in);
        print_row(out, flow, "", "OUT", flow->sets[i].out);
    }
}

static void solve(Text *out, Dataflow *flow, bool is_posed, bool shows_rounds)
{
    if (!is_posed) {
        text_printf(out, "\nToo large for a table: %d blocks, and sets of up to %d members.\n",
                    flow->sheet->blocks.count, flow->members.count);
        return;
    }
    int rounds = 0;
    for (bool changed = true; changed;) {
        changed = dataflow_round(flow);
        rounds++;
        if (shows_rounds) {
            text_printf(out, "\nRound %d%s\n", rounds, changed ? "" : " changes nothing");
            print_round(out, flow);
        }
    }
    text_printf(out, "\nThe solution, after %d round%s\n", rounds, rounds == 1 ? "" : "s");
    print_result(out, flow);
}

void print_reaching_definitions(Text *out, const Sheet *sheet, bool shows_rounds)
{
    text_add(out, "  GEN: the block's last definition of each variable; d7:x is that of x at 7\n"
                  "  KILL: for each of its definitions, all others of the same variable\n"
                  "  IN = the union of the predecessors' OUT;  OUT = GEN + (IN - KILL)\n"
                  "  Each OUT starts empty.\n");
    Dataflow flow = {.sheet = sheet};
    solve(out, &flow, pose_reaching_definitions(&flow, &(QuadVec){0}), shows_rounds);
}

void print_available_expressions(Text *out, const Sheet *sheet, bool shows_rounds)
{
    text_add(out, "  GEN: what the block computes, and sets no operand of afterwards\n"
                  "  KILL: what it sets an operand of, and does not compute afterwards\n"
                  "  IN = the intersection of the predecessors' OUT;  OUT = GEN + (IN - KILL)\n"
                  "  Each OUT but ENTRY's starts with every expression.\n");
    Dataflow flow = {.sheet = sheet};
    solve(out, &flow, pose_available_expressions(&flow), shows_rounds);
}

void print_liveness(Text *out, const Sheet *sheet, bool shows_rounds)
{
    text_add(out, "  GEN: the variables that the block reads before it sets them\n"
                  "  KILL: those that it sets\n"
                  "  OUT = the union of the successors' IN;  IN = GEN + (OUT - KILL)\n"
                  "  Each IN starts empty.\n");
    Dataflow flow = {.sheet = sheet};
    solve(out, &flow, pose_liveness(&flow), shows_rounds);
}

/* ---- Def-use chains, from the reaching definitions ---- */

typedef struct {
    Text *out;
    Dataflow flow;
    QuadVec definitions;
    IntVec *of_variable; /* by value id: indices in `definitions` */
    const Quad **latest; /* by value id: its last definition so far in the text */
    bool *is_drawn;      /* by the number of a quadruple, from the function's first */
} Chains;

static int draw_quad(const Chains *chains, const Quad *quad)
{
    const Sheet *sheet = chains->flow.sheet;
    int number = listed_quad(sheet->listing, quad)->number;
    if (is_exit_block(sheet, quad->block)) {
        number++;
        if (!chains->is_drawn[number - sheet->first[0]])
            text_printf(chains->out, "    q%d [label=\"EXIT\"];\n", number);
        chains->is_drawn[number - sheet->first[0]] = true;
    }
    if (!chains->is_drawn[number - sheet->first[0]]) {
        chains->is_drawn[number - sheet->first[0]] = true;
        text_printf(chains->out, "    q%d [label=\"", number);
        add_label_line(chains->out, sheet->listing, number);
        text_add(chains->out, "\"];\n");
    }
    return number;
}

static void draw_chain(const Chains *chains, const Quad *definition, const Quad *use)
{
    int from = draw_quad(chains, definition), to = draw_quad(chains, use);
    text_printf(chains->out, "    q%d -> q%d [label=\"%s\"];\n", from, to,
                definition->result->name);
}

static void draw_chains_to(const Chains *chains, const Quad *use, int operand)
{
    const Value *value = arg(use, operand);
    if (!is_shown(value) || (operand > 0 && value == arg(use, 0)))
        return;
    const Quad *latest = chains->latest[value->id];
    if (latest && latest->block == use->block) {
        draw_chain(chains, latest, use);
        return;
    }
    IntVec candidates = chains->of_variable[value->id];
    for (int i = 0; i < candidates.count; i++)
        if (bitset_has(sets_of(&chains->flow, use->block)->in, candidates.items[i]))
            draw_chain(chains, chains->definitions.items[candidates.items[i]], use);
}

static void draw_chains(Chains *chains)
{
    const Sheet *sheet = chains->flow.sheet;
    int line_count = sheet->last[sheet->blocks.count - 1] - sheet->first[0] + 1;
    chains->of_variable = NEW_ARRAY(sheet->arena, IntVec, sheet->function->value_count);
    chains->latest = NEW_ARRAY(sheet->arena, const Quad *, sheet->function->value_count);
    chains->is_drawn = NEW_ARRAY(sheet->arena, bool, line_count + 1);
    for (int i = 0; i < chains->definitions.count; i++)
        VEC_PUSH(sheet->arena, &chains->of_variable[chains->definitions.items[i]->result->id], i);
    for (const Block *block = sheet->function->entry; block; block = block->next) {
        for (const Quad *quad = block->first; quad; quad = quad->next) {
            for (int i = 0; i < quad->arg_count; i++)
                draw_chains_to(chains, quad, i);
            if (quad->result)
                chains->latest[quad->result->id] = quad;
        }
    }
}

void print_def_use(Text *out, const Sheet *sheet)
{
    Chains chains = {out, .flow.sheet = sheet};
    open_graph(out, sheet->function->name);
    if (pose_reaching_definitions(&chains.flow, &chains.definitions)) {
        while (dataflow_round(&chains.flow))
            continue;
        draw_chains(&chains);
    } else {
        text_add(out, "    \"too large to draw\";\n");
    }
    text_add(out, "}\n");
}
