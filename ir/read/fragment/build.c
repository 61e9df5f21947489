/* Making a function of a fragment's lines. An operand in memory becomes a load or a store beside
 * its quadruple, through a variable without a name. The blocks are those of the textbook's leaders.
 */
#include "ir/cfg.h"
#include "ir/notation.h"
#include "ir/read/fragment/parts.h"
#include "ir/verify.h"

/* Each takes every variable. */
enum {
    MAX_EXITS = 100
};

typedef struct {
    Exercise *exercise;
    Reader *reader;
    Function *function;
    Builder builder; /* its block is NULL after a jump */
    BlockVec exits;
    NameTable routines; /* by name and signature */
    /* The lines that wait for their quadruple, and what they gave. */
    const Line *first_par, *result_par, *with;
    VEC(Argument) arguments;
    Value *condition;
} Maker;

/* ---- Variables and exits ---- */

static void make_variable(const Maker *maker, Entity *entity)
{
    Reader *reader = maker->reader;
    const char *name = arena_string(reader->program->arena, entity->name.text, entity->name.length);
    Type type = type_of(&entity->shape);
    go_to_line(reader, entity->line);
    if (type == ARRAY_TYPE && !entity->has_address)
        reader_fail(reader, entity->name, "'%s' holds a whole array, which a quadruple cannot copy",
                    name);
    if (!names_temporary(entity->name)) {
        entity->value = param_new(maker->function, name, entity->has_address ? TYPE_POINTER : type,
                                  entity->has_address);
        VEC_LAST(&maker->function->params).is_array = type == ARRAY_TYPE;
        return;
    }
    if (!entity->is_set)
        reader_fail(reader, entity->name,
                    "the temporary %s is never set; a value from before the fragment needs a name",
                    name);
    entity->value = variable_new(maker->function, name, type);
}

static Block *add_exit(Maker *maker, int64_t label)
{
    Program *program = maker->reader->program;
    Fragment *fragment = maker->exercise->fragment;
    const char *name = fragment->exits.count == 0
                           ? "EXIT"
                           : arena_printf(program->arena, "EXIT.%lld", (long long)label);
    Function *routine = unknown_routine_new(program, name, TYPE_NONE);
    for (int i = 0; i < maker->function->params.count; i++) {
        Param param = maker->function->params.items[i];
        param_new(routine, NULL, param.value->type, param.by_reference);
    }
    VEC_PUSH(program->arena, &fragment->exits, ((FragmentExit){routine, label}));
    VEC_PUSH(maker->reader->scratch, &maker->exits,
             fragment_add_exit(maker->function, maker->exits.count, maker->reader->scratch));
    return VEC_LAST(&maker->exits);
}

static Block *block_at(const Maker *maker, Line *line)
{
    if (!line->block)
        line->block = block_new(maker->function, maker->function->entry);
    return line->block;
}

/* A number before the first line or after the last leads out. */
static Block *target_of(Maker *maker, const Line *jump)
{
    const Exercise *exercise = maker->exercise;
    int64_t number;
    const char *label = plain_label(maker->reader, jump->z, &number);
    Line *line = meaning_of(&exercise->labels, (Word){label, strlen(label)});
    if (line)
        return block_at(maker, line);
    if (number < 0 || (number >= exercise->least_label && number <= exercise->greatest_label))
        reader_fail(maker->reader, jump->z, "there is no quadruple %s to jump to", label);
    for (int i = 0; i < maker->exits.count; i++)
        if (exercise->fragment->exits.items[i].label == number)
            return maker->exits.items[i];
    if (maker->exits.count == MAX_EXITS)
        reader_fail(maker->reader, jump->z, "a fragment may have at most %d ways out", MAX_EXITS);
    return add_exit(maker, number);
}

/* ---- Operands ---- */

static Value *read_operand(Maker *maker, Word word, Type wanted);

static Value *string_address(const Maker *maker, Word word)
{
    Reader *reader = maker->reader;
    reader->rest = word;
    Word bytes = expect_string(reader);
    expect_line_end(reader);
    return string_new(reader->program, "string", bytes.text, (int64_t)bytes.length + 1)->address;
}

/* NULL for a variable that does not lie in memory. */
static Value *address_of(Maker *maker, Word place)
{
    if (place.text[0] == '"')
        return string_address(maker, place);
    if (dereferenced(place).text)
        return read_operand(maker, dereferenced(place), TYPE_POINTER);
    const Entity *entity = meaning_of(&maker->exercise->names, place);
    return entity->has_address ? entity->value : NULL;
}

static Type scalar_at(const Maker *maker, Word place)
{
    Type type = type_at(maker->exercise, place);
    if (type == ARRAY_TYPE)
        reader_fail(maker->reader, place,
                    "'" WORD_FORMAT "' is an array, which only 'array' and 'par' with R can take",
                    WORD_ARGS(place));
    return type;
}

static Value *variable_of(const Maker *maker, Word name)
{
    return ((const Entity *)meaning_of(&maker->exercise->names, name))->value;
}

static Value *read_operand(Maker *maker, Word word, Type wanted)
{
    Value *constant = word_to_constant(maker->reader, word);
    if (constant && constant->type == TYPE_INTEGER && wanted == TYPE_REAL)
        return constant_real(maker->reader->program, (double)constant->constant.integer);
    if (constant)
        return constant;
    if (addressed(word).text)
        return address_of(maker, addressed(word));
    Type type = scalar_at(maker, word);
    Value *address = address_of(maker, word);
    return address ? emit_load(&maker->builder, type, address) : variable_of(maker, word);
}

/* An argument has the value that it had at its `par`. */
static void save_arguments(Maker *maker, Value *variable)
{
    Value *copy = NULL;
    for (int i = 0; i < maker->arguments.count; i++) {
        if (maker->arguments.items[i].value != variable)
            continue;
        copy = copy ? copy : emit_unary(&maker->builder, OP_COPY, variable);
        maker->arguments.items[i].value = copy;
    }
}

/* Adds a new quadruple, whose result goes to `place`. */
static void emit_into(Maker *maker, Quad *quad, Word place)
{
    Type type = scalar_at(maker, place);
    Value *address = address_of(maker, place);
    if (!address) {
        save_arguments(maker, variable_of(maker, place));
        quad_set_result(quad, variable_of(maker, place));
    }
    emit(&maker->builder, quad);
    if (address)
        emit_store(&maker->builder, type, address, quad->result);
}

/* ---- Quadruples ---- */

static void make_copy(Maker *maker, const Line *line)
{
    Type type = scalar_at(maker, line->z);
    Value *value = read_operand(maker, line->x, type), *address = address_of(maker, line->z);
    if (address) {
        emit_store(&maker->builder, type, address, value);
        return;
    }
    Value *variable = variable_of(maker, line->z);
    Quad *load = maker->builder.block->last;
    if (is_variable(value) && !value->name && maker->arguments.count == 0) {
        quad_set_result(load, variable);
    } else {
        save_arguments(maker, variable);
        emit_copy(&maker->builder, variable, value);
    }
}

static Value *first_operand(Maker *maker, const Line *line, Type type)
{
    if (line->model.op != OP_ARRAY)
        return read_operand(maker, line->x, type);
    return names_temporary(line->x) ? variable_of(maker, line->x) : address_of(maker, line->x);
}

static void make_operation(Maker *maker, const Line *line)
{
    Quad model = line->model;
    model.type = model.op == OP_ARRAY ? TYPE_POINTER : type_of(line->shape);
    model.pos = maker->builder.pos;
    const char *letters = op_table[model.op].operands;
    Value *operands[3] = {first_operand(maker, line, model.type), NULL, maker->condition};
    int count = (int)strlen(letters);
    if (count > 1)
        operands[1] = read_operand(maker, line->y, type_of_letter(letters[1], model.type));
    if (count > 2 && !maker->with)
        reader_fail(maker->reader, line->op, "a line 'with' must come just before this one");
    maker->with = NULL;

    if (model.op == OP_DIVIDE && model.type != TYPE_REAL)
        model.op = OP_DIV;
    if (model.op == OP_ARRAY && model.size == 0)
        model.size = element_size(maker->exercise, line);
    if (model.type == TYPE_POINTER && (model.op == OP_ADD || model.op == OP_SUB)) {
        if (model.op == OP_SUB)
            operands[1] = emit_unary(&maker->builder, OP_NEG, operands[1]);
        model.op = OP_ARRAY;
        model.size = 1;
    }
    Quad *quad = quad_new_like(maker->function, &model, count);
    for (int i = 0; i < count; i++)
        quad_set_arg(quad, i, operands[i]);
    if (op_table[model.op].result)
        emit_into(maker, quad, line->z);
    else
        emit(&maker->builder, quad);
}

static void make_par(Maker *maker, const Line *line)
{
    maker->first_par = maker->first_par ? maker->first_par : line;
    if (word_is(line->y, "RET")) {
        if (maker->result_par)
            reader_fail(maker->reader, line->y, "a call has only one result");
        maker->result_par = line;
        return;
    }
    Argument argument = {.by_reference = word_is(line->y, "R")};
    argument.value = argument.by_reference ? address_of(maker, line->x)
                                           : read_operand(maker, line->x, type_of(line->shape));
    VEC_PUSH(maker->reader->scratch, &maker->arguments, argument);
}

/* Nothing says what a routine takes, so it takes what it is given. */
static Function *routine_for(Maker *maker, Word name, Type result)
{
    Reader *reader = maker->reader;
    Text key = {0};
    text_printf(&key, "%.*s %d", (int)name.length, name.text, result);
    for (int i = 0; i < maker->arguments.count; i++)
        text_printf(&key, " %d%d", maker->arguments.items[i].value->type,
                    maker->arguments.items[i].by_reference);
    Name *entry = name_intern(reader->scratch, &maker->routines, key.bytes, key.length);
    text_free(&key);
    if (entry->meaning)
        return entry->meaning;
    Function *routine = entry->meaning = unknown_routine_new(
        reader->program, arena_string(reader->program->arena, name.text, name.length), result);
    for (int i = 0; i < maker->arguments.count; i++)
        param_new(routine, NULL, maker->arguments.items[i].value->type,
                  maker->arguments.items[i].by_reference);
    return routine;
}

static void make_call(Maker *maker, const Line *line)
{
    if (!is_name(line->z))
        reader_fail(maker->reader, line->z, "expected the name of a subprogram");
    const Line *result = maker->result_par;
    Type type = result ? scalar_at(maker, result->x) : TYPE_NONE;
    Quad *call =
        quad_new(maker->function, OP_CALL, type, maker->arguments.count, maker->builder.pos);
    call->callee = routine_for(maker, line->z, type);
    for (int i = 0; i < maker->arguments.count; i++)
        quad_set_arg(call, i, maker->arguments.items[i].value);
    maker->arguments.count = 0;
    maker->first_par = maker->result_par = NULL;
    if (result)
        emit_into(maker, call, result->x);
    else
        emit(&maker->builder, call);
}

static void make_terminator(Maker *maker, const Line *line, Line *next)
{
    Builder *builder = &maker->builder;
    if (line->kind == LINE_RET) {
        if (line->x.length > 0)
            make_copy(maker, &(Line){.x = line->x, .z = {RESULT_NAME, strlen(RESULT_NAME)}});
        emit_jump(builder, maker->exits.items[0]);
    } else if (line->model.op == OP_JUMP) {
        emit_jump(builder, target_of(maker, line));
    } else {
        bool is_test = line->kind == LINE_IFB;
        Value *x = read_operand(maker, line->x, type_of(line->shape));
        Value *y = is_test ? constant_boolean(maker->reader->program, false)
                           : read_operand(maker, line->y, type_of(line->shape));
        Block *target = target_of(maker, line);
        emit_branch(builder, is_test ? REL_NE : line->model.relation, x, y, target,
                    block_at(maker, next));
    }
    builder->block = NULL;
}

static void make_line(Maker *maker, const Line *line, Line *next)
{
    if (line->kind == LINE_RET || jumps(line)) {
        make_terminator(maker, line, next);
    } else if (line->kind == LINE_PAR) {
        make_par(maker, line);
    } else if (line->kind == LINE_CALL) {
        make_call(maker, line);
    } else if (line->kind == LINE_WITH) {
        maker->with = line;
        maker->condition = read_operand(maker, line->x, TYPE_BOOLEAN);
    } else if (line->model.op == OP_COPY) {
        make_copy(maker, line);
    } else {
        make_operation(maker, line);
    }
}

/* ---- The whole ---- */

static _Noreturn void fail_at(const Maker *maker, const Line *line, const char *message)
{
    go_to_line(maker->reader, line->index);
    reader_fail(maker->reader, line->op, "%s", message);
}

/* `line` comes next, and may be the end. */
static void check_waiting_lines(const Maker *maker, const Line *line)
{
    if (maker->first_par && (line->block || !maker->builder.block))
        fail_at(maker, maker->first_par,
                "a 'par' must be followed by its 'call', with no jump or jump target between");
    if (maker->with && (line->block || line->model.op != OP_SELECT))
        fail_at(maker, maker->with, "'with' must stand just before a 'select'");
}

static void make_lines(Maker *maker)
{
    Exercise *exercise = maker->exercise;
    Block *latest = maker->function->entry;
    for (int i = 0; i <= exercise->lines.count; i++) {
        Line *line = i < exercise->lines.count ? exercise->lines.items[i] : exercise->end;
        check_waiting_lines(maker, line);
        if (line->block && maker->builder.block)
            emit_jump(&maker->builder, line->block);
        if (line == exercise->end)
            break;
        if (line->block || !maker->builder.block) {
            block_move_after(block_at(maker, line), latest);
            maker->builder.block = latest = line->block;
        }
        go_to_line(maker->reader, line->index);
        maker->builder.pos = (Pos){line->index + 1, 1};
        make_line(maker, line,
                  i + 1 < exercise->lines.count ? exercise->lines.items[i + 1] : exercise->end);
    }
}

static void make_function(Exercise *exercise)
{
    Reader *reader = exercise->reader;
    Line *first = exercise->lines.items[0];
    Pos start = {first->index + 1, 1};
    Function *function = function_new(reader->program, "fragment", TYPE_NONE, start);
    reader->program->main = function;
    Maker maker = {exercise, reader, function, .builder = {.block = function->entry, .pos = start}};
    for (int i = 0; i < exercise->entities.count; i++)
        make_variable(&maker, exercise->entities.items[i]);
    exercise->end->block = add_exit(&maker, exercise->greatest_label + 1);
    block_at(&maker, first);
    for (int i = 0; i < exercise->lines.count; i++) {
        go_to_line(reader, exercise->lines.items[i]->index);
        if (jumps(exercise->lines.items[i]))
            target_of(&maker, exercise->lines.items[i]);
    }
    make_lines(&maker);

    Flaw flaw = verify_function(function, reader->scratch);
    if (flaw.message) {
        go_to_line(reader, (flaw.quad ? flaw.quad->pos : start).line - 1);
        reader_fail(reader, reader->rest, "%s", flaw.message);
    }
}

void read_fragment(Reader *reader)
{
    Program *program = reader->program;
    Fragment *fragment = NEW(program->arena, Fragment);
    fragment->line_count = reader->lines.count;
    fragment->lines = NEW_ARRAY(program->arena, WrittenLine, reader->lines.count + 1);
    program->fragment = fragment;
    program->notation = NOTATION_COURSE;

    Exercise exercise = {reader, .fragment = fragment};
    read_fragment_lines(&exercise);
    if (exercise.lines.count == 0) {
        go_to_line(reader, 0);
        reader_fail(reader, reader->rest,
                    "there are no quadruples; stored ones begin with '" IMM_HEADER IMM_VERSION "'");
    }
    infer_types(&exercise);
    make_function(&exercise);
}
