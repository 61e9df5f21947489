/* Globals that are set once: one store in the main program comes before every read, and nothing
 * else writes them. What is known of the stored value then holds at each load, in any function:
 *
 *     limit := 100      PCL has no `const`, so programs are full of these
 *     new [n + 1] p     p is not nil; and if n is such a global too, p's length is n + 1
 *     dx[0] := -1       if the same goes for all the stores into dx, it is a constant table
 */
#include "opt/analysis/alias.h"
#include "opt/calls/ipa_prop.h"

enum {
    WORD = 8,
    MAX_SCALAR_WORDS = 2, /* a pointer with its length */
    MAX_WORDS = 64,       /* of a table */
    MAX_FORMULA_DEPTH = 2 /* enough for (n + 1) * (m + 1) */
};

typedef struct Global Global;

typedef struct {
    Global *global;
    Quad *store; /* NULL if none comes before every read */
    Value *value;
    int number; /* a store has a higher one than those that dominate it */
} Word;

struct Global {
    Object *object;
    Word *words;
    int word_count;
    Regions regions;
    bool has_other_writes;
};

typedef struct {
    Quad *quad;
    const Word *word;
} Load;

typedef struct {
    PassContext *context;
    const Dominators *dominators; /* of the main program */
    Global **globals;             /* by object id; NULL unless one of its words has a store */
    int store_count;
    Map holders; /* from a variable of the main program to the first Word that gets it */
    VEC(Load) loads;
    Regions written_unseen; /* through pointers of unknown origin */
} GlobalFacts;

/* The word of a small global that a load or store handles, or -1. */
static int word_index(const Quad *access, const Location *location)
{
    const Value *base = location->address.base;
    int64_t offset = location->address.constant;
    bool is_word = base->kind == VALUE_ADDRESS && base->object->kind == OBJECT_GLOBAL &&
                   base->object->size / WORD <= MAX_WORDS && location->address.term_count == 0 &&
                   access->size == type_size(access->type) && offset >= 0 &&
                   offset < base->object->size && offset % WORD == 0;
    return is_word ? (int)(offset / WORD) : -1;
}

/* ---- Stores that come before every read ---- */

static void note_read(const Aliases *aliases, const Quad *quad, Regions *read)
{
    if (!op_is(quad->op, OP_READS | OP_CALLS))
        return;
    Footprint footprint = quad_footprint(aliases->modref, aliases->pointers, quad, ACCESS_READ);
    regions_add(read, &footprint.regions);
}

/* For each index in `order`, what the blocks from there on read. */
static Regions *reads_from_each(const Aliases *aliases, BlockVec order)
{
    Regions *reads = NEW_ARRAY(aliases->arena, Regions, order.count + 1);
    for (int i = order.count - 1; i >= 0; i--) {
        reads[i] = reads[i + 1];
        for (const Quad *quad = order.items[i]->first; quad; quad = quad->next)
            note_read(aliases, quad, &reads[i]);
    }
    return reads;
}

static void note_store(GlobalFacts *facts, const Aliases *aliases, Quad *store,
                       const Regions *read_elsewhere)
{
    Arena *arena = facts->context->arena;
    Location location = location_of(aliases, store);
    int index = word_index(store, &location);
    if (index < 0 || regions_meet(&location.target.regions, read_elsewhere))
        return;
    Object *object = location.address.base->object;
    Global *global = facts->globals[object->id];
    if (!global) {
        int count = (int)(align_up(object->size, WORD) / WORD);
        global = facts->globals[object->id] = NEW(arena, Global);
        *global = (Global){object, NEW_ARRAY(arena, Word, count), count, location.target.regions,
                           .has_other_writes = false};
    }
    Word *word = &global->words[index];
    *word = (Word){global, store, operand(store, 1), facts->store_count++};
    if (!map_get(&facts->holders, pointer_key(word->value)))
        map_put(arena, &facts->holders, pointer_key(word->value), word);
}

/* Finds the stores that dominate every read of their global. In the dominator tree's preorder, what
 * a store does not dominate lies before it or after its subtree, so no read may be there. */
static void find_early_stores(GlobalFacts *facts)
{
    PassContext *context = facts->context;
    const Aliases *aliases = aliases_find(context->modref, context->program->main, context->arena);
    BlockVec order = facts->dominators->preorder;
    const Regions *read_from = reads_from_each(aliases, order);
    Regions read_before = {0};
    for (int i = 0; i < order.count; i++)
        for (Quad *quad = order.items[i]->first; quad; quad = quad->next) {
            note_read(aliases, quad, &read_before);
            if (quad->op != OP_STORE)
                continue;
            Regions elsewhere = read_from[facts->dominators->nodes[quad->block->id].last + 1];
            regions_add(&elsewhere, &read_before);
            note_store(facts, aliases, quad, &elsewhere);
        }
}

/* ---- The other accesses ---- */

static void note_access(GlobalFacts *facts, const Aliases *aliases, Quad *quad)
{
    Target target = access_target(aliases->pointers, arg(quad, 0));
    const Object *object = target_object(&target);
    if (!object && quad->op != OP_LOAD)
        regions_add(&facts->written_unseen, &target.regions);
    Global *global = object ? facts->globals[object->id] : NULL;
    if (!global)
        return;
    Location location = location_of(aliases, quad);
    int index = word_index(quad, &location);
    if (quad->op != OP_LOAD)
        global->has_other_writes |= index < 0 || quad != global->words[index].store;
    else if (index >= 0)
        VEC_PUSH(facts->context->arena, &facts->loads, ((Load){quad, &global->words[index]}));
}

static void note_accesses(GlobalFacts *facts, const Function *function, Arena *scratch)
{
    const Aliases *aliases = aliases_find(facts->context->modref, function, scratch);
    for (const Block *block = function->entry; block; block = block->next)
        for (Quad *quad = block->first; quad; quad = quad->next) {
            if (quad->op != OP_CALL && op_is(quad->op, OP_READS | OP_WRITES))
                note_access(facts, aliases, quad);
            if (quad->op != OP_CALL || !quad->callee->library)
                continue;
            Footprint written =
                quad_footprint(aliases->modref, aliases->pointers, quad, ACCESS_WRITE);
            regions_add(&facts->written_unseen, &written.regions);
        }
}

static bool has_only_early_stores(const GlobalFacts *facts, const Global *global)
{
    return !global->has_other_writes && !regions_meet(&global->regions, &facts->written_unseen);
}

static bool is_set_once(const GlobalFacts *facts, const Word *word)
{
    return word->store && has_only_early_stores(facts, word->global);
}

/* ---- Lengths as formulas of other globals ---- */

/* A word that holds the value whenever `length` can be read, or NULL. */
static const Word *holder_of(const GlobalFacts *facts, const Value *value, const Word *length)
{
    const Word *holder = map_get(&facts->holders, pointer_key(value));
    bool holds = holder && holder->value == value && holder->number < length->number &&
                 is_set_once(facts, holder) &&
                 dominates(facts->dominators, holder->store->block, length->store->block);
    return holds ? holder : NULL;
}

static bool is_formula(const GlobalFacts *facts, const Value *value, const Word *length, int depth);

static bool has_formulas_as_operands(const GlobalFacts *facts, const Value *value,
                                     const Word *length, int depth)
{
    const Quad *def = value->def;
    return depth > 0 && def && (def->op == OP_ADD || def->op == OP_SUB || def->op == OP_MUL) &&
           is_formula(facts, operand(def, 0), length, depth - 1) &&
           is_formula(facts, operand(def, 1), length, depth - 1);
}

static bool is_formula(const GlobalFacts *facts, const Value *value, const Word *length, int depth)
{
    return is_constant(value) || holder_of(facts, value, length) ||
           has_formulas_as_operands(facts, value, length, depth);
}

static Value *emit_word(Builder *builder, const Word *word)
{
    Value *address = word->global->object->address;
    if (word != word->global->words) {
        Value *index = constant_integer(builder_program(builder), word - word->global->words);
        address = emit_array(builder, address, index, WORD);
    }
    return emit_load(builder, word->store->type, address);
}

/* Computes the value again from constants and globals. If the value is itself a length, its formula
 * is preferred: the program tests i <= n, which says more about n + 1 than about the length of
 * another array. */
static Value *emit_formula(const GlobalFacts *facts, Builder *builder, Value *value,
                           const Word *length, int depth)
{
    if (is_constant(value))
        return value;
    const Word *holder = holder_of(facts, value, length);
    if (holder && (holder->store->type != TYPE_LENGTH ||
                   !has_formulas_as_operands(facts, value, length, depth)))
        return emit_word(builder, holder);
    Value *x = emit_formula(facts, builder, operand(value->def, 0), length, depth - 1);
    Value *y = emit_formula(facts, builder, operand(value->def, 1), length, depth - 1);
    return emit_binary(builder, value->def->op, x, y);
}

/* ---- Using what is known ---- */

static void remove_nil_checks(PassContext *context, const Value *pointer)
{
    for (Use *use = pointer->uses, *next; use; use = next) {
        next = use->next;
        if (use->quad->op == OP_CHECK_NIL && quad_is_open_check(use->quad))
            remove_check(context, use->quad, "this global is set just once, by a 'new'");
    }
}

/* A load becomes a copy and keeps its result, which the main program's formulas may name. */
static void improve_load(const GlobalFacts *facts, Quad *load, const Word *word)
{
    PassContext *context = facts->context;
    if (!is_set_once(facts, word) || word->store->type != load->type)
        return;
    context->function = load->block->function;
    int line = word->store->pos.line;
    if (is_known_everywhere(word->value)) {
        if (may_change(context, load, "this global is set just once, on line %d", line))
            quad_become_copy(load, word->value);
    } else if (defined_by(word->value, OP_NEW)) {
        remove_nil_checks(context, load->result);
    } else if (load->type == TYPE_LENGTH && context->level != LEVEL_S &&
               is_formula(facts, word->value, word, MAX_FORMULA_DEPTH) &&
               may_change(context, load, "this length follows from other globals (line %d)",
                          line)) {
        Builder builder = builder_before(load);
        quad_become_copy(load, emit_formula(facts, &builder, word->value, word, MAX_FORMULA_DEPTH));
    }
}

/* The stores stay, so the table can still be read with any index. */
static void mark_if_table(const GlobalFacts *facts, const Global *global)
{
    PassContext *context = facts->context;
    if (global->word_count <= MAX_SCALAR_WORDS || global->object->entries ||
        !has_only_early_stores(facts, global))
        return;
    Pos pos = {0};
    for (int i = global->word_count - 1; i >= 0; i--) {
        const Word *word = &global->words[i];
        if (word->store && (!is_constant(word->value) || word->store->size != WORD))
            return;
        pos = word->store ? word->store->pos : pos;
    }
    context->function = context->program->main;
    if (!may_change_at(context, pos, "'%s' is a constant table", global->object->name))
        return;
    global->object->entries = NEW_ARRAY(context->program->arena, Value *, global->word_count);
    for (int i = 0; i < global->word_count; i++)
        global->object->entries[i] = global->words[i].value;
}

static Map stores_by_value(const GlobalFacts *facts)
{
    Map stores = {0};
    for (int i = 0; i < facts->loads.count; i++) {
        const Word *word = facts->loads.items[i].word;
        if (is_set_once(facts, word) && word->store->type == TYPE_INTEGER)
            map_put(facts->context->arena, &stores, pointer_key(word->value), word->store);
    }
    return stores;
}

Map propagate_globals_set_once(PassContext *context)
{
    const Program *program = context->program;
    GlobalFacts facts = {
        .context = context,
        .dominators = dominators_find(program->main, context->arena),
        .globals = NEW_ARRAY(context->arena, Global *, program->object_count),
    };
    find_early_stores(&facts);
    Arena scratch = {0};
    for (int i = 0; facts.store_count > 0 && i < program->functions.count; i++) {
        note_accesses(&facts, program->functions.items[i], &scratch);
        arena_reset(&scratch);
    }
    arena_free(&scratch);
    for (int i = 0; i < facts.loads.count; i++)
        improve_load(&facts, facts.loads.items[i].quad, facts.loads.items[i].word);
    for (int i = 0; i < program->globals.count; i++)
        if (facts.globals[program->globals.items[i]->id])
            mark_if_table(&facts, facts.globals[program->globals.items[i]->id]);
    return stores_by_value(&facts);
}
