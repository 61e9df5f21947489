/* Reading one quadruple. Its types are left to the verifier. */
#include "ir/cfg.h"
#include "ir/notation.h"
#include "ir/read/reader.h"

static bool is_empty(Word field)
{
    return word_is(field, "-");
}

static void expect_empty(Reader *reader, Word field)
{
    if (!is_empty(field))
        reader_fail(reader, field, "expected '-': this operator does not use the field");
}

void note_line(Reader *reader, const void *thing)
{
    map_put(reader->scratch, &reader->unit.line_of, pointer_key(thing),
            &reader->lines.items[reader->line]);
}

/* ---- Operands ---- */

static bool is_place(Word word)
{
    return word.length > 2 && word.text[0] == '[' && word.text[word.length - 1] == ']';
}

static Object *object_named(Reader *reader, Word name, bool wants_field)
{
    Object *object = meaning_of(&reader->objects, name);
    if (!object || (object->kind == OBJECT_FIELD) != wants_field)
        reader_fail(reader, name, "no %s is declared as '" WORD_FORMAT "'",
                    wants_field ? "field" : "global, string or slot", WORD_ARGS(name));
    return object;
}

Value *result_variable(Reader *reader)
{
    Type type = reader->unit.function->result_type;
    if (type == TYPE_NONE)
        return NULL;
    Value *result = variable_named(reader, (Word){RESULT_NAME, strlen(RESULT_NAME)}, type);
    map_put(reader->scratch, &reader->unit.is_set, pointer_key(result), result);
    return result;
}

/* `type` is for a variable that has not been met yet. */
static Value *read_variable(Reader *reader, Word word, Type type)
{
    Value *result = word_is(word, RESULT_NAME) ? result_variable(reader) : NULL;
    return result ? result : variable_named(reader, word, type);
}

static Value *read_value(Reader *reader, Word word)
{
    if (is_empty(word))
        reader_fail(reader, word, "an operand is missing");
    if (is_place(word))
        reader_fail(reader, word, "only ':=' loads and stores, and only on one side");
    if (word.text[0] == '@')
        return object_named(reader, (Word){word.text + 1, word.length - 1}, false)->address;
    Value *constant = word_to_constant(reader, word);
    return constant ? constant : read_variable(reader, word, TYPE_INTEGER);
}

static Value *read_place(Reader *reader, Word word)
{
    return read_value(reader, (Word){word.text + 1, word.length - 2});
}

/* `array` also takes an array by its name. */
static Value *read_array_base(Reader *reader, Word word)
{
    if (!meaning_of(&reader->unit.variables, word) && meaning_of(&reader->objects, word))
        return object_named(reader, word, false)->address;
    return read_value(reader, word);
}

/* An argument has the value that it had at its `par`, so a later line that sets it needs a copy. */
static void save_arguments(Unit *unit, Quad *setter)
{
    Value *copy = NULL;
    for (int i = 0; i < unit->arguments.count; i++) {
        Value **argument = &unit->arguments.items[i].value;
        if (*argument != setter->result)
            continue;
        if (!copy) {
            Builder builder = builder_before(setter);
            copy = variable_new(unit->function, NULL, setter->result->type);
            emit_copy(&builder, copy, setter->result);
        }
        *argument = copy;
    }
}

static void set_result(Reader *reader, Quad *quad, Word word, Type type)
{
    quad_set_result(quad, read_variable(reader, word, type == TYPE_NONE ? TYPE_INTEGER : type));
    save_arguments(&reader->unit, quad);
    map_put(reader->scratch, &reader->unit.is_set, pointer_key(quad->result), quad->result);
}

static Block *read_target(Reader *reader, Word label)
{
    Block *target = meaning_of(&reader->unit.targets, label);
    if (!target)
        reader_fail(reader, label, "this unit has no quadruple '" WORD_FORMAT "' to jump to",
                    WORD_ARGS(label));
    return target;
}

/* ---- Operators ---- */

static Word next_part(Word *spelling)
{
    const char *dot = memchr(spelling->text, '.', spelling->length);
    Word part = {spelling->text, dot ? (size_t)(dot - spelling->text) : spelling->length};
    size_t taken = part.length + (dot != NULL);
    *spelling = (Word){spelling->text + taken, spelling->length - taken};
    return part;
}

static bool spells(Word word, Opcode op, Relation *relation)
{
    const char *spelling = op_table[op].spelling;
    size_t length = 0;
    for (; spelling[length]; length++)
        if (length == word.length || word.text[length] != spelling[length])
            return false;
    Word rest = {word.text + length, word.length - length};
    if (!op_is(op, OP_HAS_RELATION))
        return rest.length == 0;
    for (*relation = REL_EQ; *relation < REL_COUNT; ++*relation)
        if (word_is(rest, relation_spelling(*relation)))
            return true;
    return false;
}

bool is_jump(const QuadLine *line)
{
    Relation relation;
    return word_is(line->op, "ifb") || word_is(line->op, "case") ||
           spells(line->op, OP_JUMP, &relation) || spells(line->op, OP_BRANCH, &relation) ||
           spells(line->op, OP_SWITCH, &relation);
}

static void read_suffix(Reader *reader, Word part, Quad *model)
{
    if (op_is(model->op, OP_CHECKS) && part.length > 0) {
        char *pass = arena_string(reader->program->arena, part.text, part.length);
        if (strspn(pass, "abcdefghijklmnopqrstuvwxyz0123456789-") < part.length)
            reader_fail(reader, part, "expected the name of a pass");
        model->proved_by = pass;
    } else if (op_is(model->op, OP_READS | OP_WRITES) && word_to_type(part) < TYPE_COUNT) {
        model->type = word_to_type(part);
    } else if (op_is(model->op, OP_HAS_SIZE)) {
        /* The optimiser folds factors of an index into the size of `array`. */
        int64_t most = model->op == OP_ARRAY ? INT32_MAX : MAX_OBJECT_SIZE;
        model->size = word_to_number(reader, part, 1, most);
    } else {
        reader_fail(reader, part, "this operator takes no suffix");
    }
}

Quad read_operator(Reader *reader, const QuadLine *line)
{
    Word rest = line->op, name = next_part(&rest);
    Relation relation = REL_EQ;
    Opcode op = OP_COPY;
    while (op < OP_COUNT && !spells(name, op, &relation))
        op++;
    if (op == OP_COUNT || op == OP_PHI)
        reader_fail(reader, name, "unknown operator '" WORD_FORMAT "'", WORD_ARGS(name));
    if (op == OP_COPY)
        op = is_place(line->x) ? OP_LOAD : is_place(line->z) ? OP_STORE : OP_COPY;
    Quad model = {.op = op,
                  .relation = op_is(op, OP_HAS_RELATION) ? relation : REL_EQ,
                  .pos = reader->unit.builder.pos};
    while (rest.length > 0)
        read_suffix(reader, next_part(&rest), &model);
    return model;
}

/* ---- Quadruples ---- */

static void add_quad(Reader *reader, Quad *quad)
{
    quad_insert(quad, reader->unit.builder.block, NULL);
    note_line(reader, quad);
}

/* A quadruple of x, y and the operands of `with` lines, as far as they are there. */
static Quad *make_quad(Reader *reader, const Quad *model, Value *x, Value *y)
{
    Unit *unit = &reader->unit;
    int count = (x != NULL) + (y != NULL);
    Quad *quad = quad_new_like(unit->function, model, count + unit->further_operands.count);
    if (x)
        quad_set_arg(quad, 0, x);
    if (y)
        quad_set_arg(quad, count - 1, y);
    for (int i = 0; i < unit->further_operands.count; i++)
        quad_set_arg(quad, count + i, unit->further_operands.items[i]);
    unit->further_operands.count = 0;
    add_quad(reader, quad);
    return quad;
}

static void read_access(Reader *reader, const QuadLine *line, const Quad *model)
{
    expect_empty(reader, line->y);
    Quad *quad;
    if (model->op == OP_LOAD) {
        quad = make_quad(reader, model, read_place(reader, line->x), NULL);
        set_result(reader, quad, line->z, quad_result_type(quad));
    } else {
        Value *value = read_value(reader, line->x);
        quad = make_quad(reader, model, read_place(reader, line->z), value);
    }
    if (quad->type == TYPE_NONE)
        quad->type = (quad->result ? quad->result : arg(quad, 1))->type;
    if (quad->size == 0)
        quad->size = type_size(quad->type);
}

static void read_operation(Reader *reader, const QuadLine *line, const Quad *model)
{
    Value *x =
        model->op == OP_ARRAY ? read_array_base(reader, line->x) : read_value(reader, line->x);
    bool has_y = model->op != OP_FIELD && !is_empty(line->y);
    Quad *quad = make_quad(reader, model, x, has_y ? read_value(reader, line->y) : NULL);
    if (quad->op == OP_FIELD)
        quad->field = object_named(reader, line->y, true);
    if (op_table[quad->op].operands[0] == 'T')
        quad->type = x->type;
    if (op_is(quad->op, OP_HAS_SIZE) && quad->size == 0)
        quad->size = DEFAULT_SIZE;
    /* Unless its variable is declared, a vector that is made of a scalar is short. */
    if (quad->op == OP_SPLAT || quad->op == OP_WIDEN)
        quad->type = read_variable(reader, line->z, vector_of(x->type, SHORT_VECTOR))->type;
    if (!is_empty(line->z))
        set_result(reader, quad, line->z, quad_result_type(quad));
}

static void read_call(Reader *reader, const QuadLine *line, Quad *model)
{
    Unit *unit = &reader->unit;
    expect_empty(reader, line->x);
    expect_empty(reader, line->y);
    Function *callee = meaning_of(&reader->functions, line->z);
    if (!callee)
        reader_fail(reader, line->z, "there is no unit or library routine of this name");
    for (int i = 0; i < MIN(unit->arguments.count, callee->params.count); i++)
        if (unit->arguments.items[i].by_reference != callee->params.items[i].by_reference)
            reader_fail(reader, line->z, "argument %d must be passed by %s", i + 1,
                        callee->params.items[i].by_reference ? "reference, R" : "value, V");
    model->callee = callee;
    model->type = callee->result_type;
    Quad *call = quad_new_like(unit->function, model, unit->arguments.count);
    for (int i = 0; i < unit->arguments.count; i++)
        quad_set_arg(call, i, unit->arguments.items[i].value);
    unit->arguments.count = 0;
    add_quad(reader, call);
    if (unit->call_result.text)
        set_result(reader, call, unit->call_result, callee->result_type);
    unit->call_result = (Word){0};
}

/* What follows a branch stands in a new block. */
static void end_with_branch(Reader *reader, const QuadLine *line, Relation relation, Value *y)
{
    Builder *builder = &reader->unit.builder;
    Value *x = read_value(reader, line->x);
    Block *target = read_target(reader, line->z);
    Block *next = block_new(reader->unit.function, builder->block);
    note_line(reader, emit_branch(builder, relation, x, y, target, next));
    builder->block = next;
}

static void read_terminator(Reader *reader, const QuadLine *line, const Quad *model)
{
    Unit *unit = &reader->unit;
    if (model->op == OP_BRANCH) {
        end_with_branch(reader, line, model->relation, read_value(reader, line->y));
        return;
    }
    expect_empty(reader, line->y);
    if (model->op == OP_JUMP) {
        expect_empty(reader, line->x);
        emit_jump(&unit->builder, read_target(reader, line->z));
    } else if (model->op == OP_SWITCH) {
        Value *index = read_value(reader, line->x);
        emit_switch(&unit->builder, index, read_target(reader, line->z), unit->cases);
        unit->cases.count = 0;
    } else {
        expect_empty(reader, line->z);
        emit_return(&unit->builder,
                    is_empty(line->x) ? result_variable(reader) : read_value(reader, line->x));
    }
    note_line(reader, unit->builder.block->last);
    unit->builder.block = NULL;
}

/* ---- Lines that belong to a later quadruple ---- */

static void read_par(Reader *reader, const QuadLine *line)
{
    expect_empty(reader, line->z);
    if (word_is(line->y, "RET") && !reader->unit.call_result.text && is_name(line->x)) {
        reader->unit.call_result = line->x;
        return;
    }
    Argument operand = {.by_reference = word_is(line->y, "R")};
    if (word_is(line->y, "V"))
        operand.value = read_value(reader, line->x);
    else if (!operand.by_reference)
        reader_fail(reader, line->y, "expected V, R, or one RET with a variable");
    else if (is_place(line->x))
        operand.value = read_place(reader, line->x);
    else
        operand.value = object_named(reader, line->x, false)->address;
    VEC_PUSH(reader->scratch, &reader->unit.arguments, operand);
}

static bool read_early_line(Reader *reader, const QuadLine *line)
{
    Unit *unit = &reader->unit;
    if (word_is(line->op, "par")) {
        read_par(reader, line);
    } else if (word_is(line->op, "with")) {
        expect_empty(reader, line->y);
        expect_empty(reader, line->z);
        VEC_PUSH(reader->scratch, &unit->further_operands, read_value(reader, line->x));
    } else if (word_is(line->op, "case")) {
        word_to_number(reader, line->x, unit->cases.count, unit->cases.count);
        expect_empty(reader, line->y);
        VEC_PUSH(reader->scratch, &unit->cases, read_target(reader, line->z));
    } else {
        return false;
    }
    return true;
}

static void expect_no_with_or_case(Reader *reader, Word word)
{
    if (reader->unit.further_operands.count > 0 || reader->unit.cases.count > 0)
        reader_fail(reader, word,
                    "'with' and 'case' must stand just before the quadruple that uses them, with "
                    "no jump into their midst");
}

void expect_nothing_early(Reader *reader, Word word)
{
    if (reader->unit.arguments.count > 0 || reader->unit.call_result.text)
        reader_fail(reader, word,
                    "a 'par' must be followed by its 'call', with no jump or jump target between");
    expect_no_with_or_case(reader, word);
}

static void read_by_operator(Reader *reader, const QuadLine *line)
{
    Quad model = read_operator(reader, line);
    const char *operands = op_table[model.op].operands;
    if (model.op != OP_SWITCH && (!operands || strlen(operands) <= 2))
        expect_no_with_or_case(reader, line->op);
    if (model.op == OP_CALL) {
        read_call(reader, line, &model);
    } else if (op_is(model.op, OP_TERMINATES)) {
        read_terminator(reader, line, &model);
        expect_nothing_early(reader, line->op);
    } else if (model.op == OP_LOAD || model.op == OP_STORE) {
        read_access(reader, line, &model);
    } else {
        read_operation(reader, line, &model);
    }
    expect_no_with_or_case(reader, line->op);
}

void read_quadruple(Reader *reader, const QuadLine *line)
{
    if (word_is(line->op, "ifb")) {
        expect_empty(reader, line->y);
        expect_nothing_early(reader, line->op);
        end_with_branch(reader, line, REL_NE, constant_boolean(reader->program, false));
    } else if (!read_early_line(reader, line)) {
        read_by_operator(reader, line);
    }
}
