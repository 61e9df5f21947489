/* Stored quadruples: the course's numbered lines, with declarations on lines that begin with `;`.
 *
 * Blocks do not show. A jump to the next line is left out, and so is a `ret` just before `endu`.
 * All that is printed follows from what the reader rebuilds, so a second round changes no byte. */
#include "ir/print.h"

#include "ir/cfg.h"
#include "ir/notation.h"

#include <assert.h>

enum {
    DECLARATION_WIDTH = 80
};

typedef struct {
    Text *out;
    Arena arena;  /* for one function */
    int64_t line; /* the number of the next quadruple */
    Pos pos;      /* the last one printed */

    const Function *function;
    const Value *result; /* the variable that goes by `$$` */
    const char **names;  /* by value id */
    NameTable taken;
    int temporaries;
    ValueVec declared[TYPE_COUNT];
    int64_t *lines_to_end; /* by block id: from its first line to `endu`, and one more */
    int64_t end_line;
} Printer;

/* ---- Names of variables ---- */

/* Returns whether the variable was met for the first time. */
static bool give_name(Printer *printer, const Value *value)
{
    if (!value || !is_variable(value) || printer->names[value->id])
        return false;
    const char **name = &printer->names[value->id];
    if (value->name && !is_named_result(value))
        *name = name_unique(&printer->arena, &printer->taken, value->name);
    else
        *name = arena_printf(&printer->arena, "$%d", ++printer->temporaries);
    return true;
}

static void declare(Printer *printer, Value *value)
{
    if (give_name(printer, value))
        VEC_PUSH(&printer->arena, &printer->declared[value->type], value);
}

static void name_variables(Printer *printer)
{
    const Function *function = printer->function;
    printer->names = NEW_ARRAY(&printer->arena, const char *, function->value_count);
    for (int i = 0; i < function->params.count; i++)
        give_name(printer, function->params.items[i].value);
    printer->result = result_variable_of(function);
    if (printer->result && printer->names[printer->result->id])
        printer->result = NULL; /* it is a parameter */
    if (printer->result)
        printer->names[printer->result->id] = RESULT_NAME;
    for (const Block *block = function->entry; block; block = block->next) {
        for (const Quad *quad = block->first; quad; quad = quad->next) {
            for (int i = 0; i < quad->arg_count; i++)
                declare(printer, arg(quad, i));
            declare(printer, quad->result);
        }
    }
}

/* ---- Numbers of lines ---- */

static bool is_plain_return(const Printer *printer, const Quad *quad)
{
    return quad->arg_count == 0 || arg(quad, 0) == printer->result;
}

/* Whether the block's last edge needs a `jump`: not if only empty blocks lie before its target. */
static bool needs_jump(const Printer *printer, const Block *block)
{
    if (block->last->op != OP_JUMP && block->last->op != OP_BRANCH)
        return false;
    const Block *target = VEC_LAST(&block->succs)->to;
    return !block->next ||
           printer->lines_to_end[target->id] != printer->lines_to_end[block->next->id];
}

/* Not counting the `jump` of needs_jump. */
static int lines_of(const Printer *printer, const Quad *quad)
{
    switch (quad->op) {
    case OP_CALL:
        return quad->arg_count + (quad->result != NULL) + 1;
    case OP_JUMP:
        return 0;
    case OP_SWITCH:
        return quad->block->succs.count;
    case OP_RETURN:
        return quad->block->next || !is_plain_return(printer, quad);
    default:
        return 1 + MAX(input_count(quad) - 2, 0);
    }
}

/* From the end, because whether a jump is needed depends on the blocks after it. */
static void count_lines(Printer *printer)
{
    const Function *function = printer->function;
    printer->lines_to_end = NEW_ARRAY(&printer->arena, int64_t, function->block_count);
    int64_t lines = 1;
    for (const Block *block = function->last_block; block; block = block->prev) {
        lines += needs_jump(printer, block);
        for (const Quad *quad = block->first; quad; quad = quad->next)
            lines += lines_of(printer, quad);
        printer->lines_to_end[block->id] = lines;
    }
    printer->end_line = printer->line + lines;
}

/* ---- Quadruples ---- */

static void add(const Printer *printer, const char *string)
{
    text_add(printer->out, string);
}

static void begin_line(Printer *printer, const char *start)
{
    text_add_integer(printer->out, printer->line++);
    add(printer, ": ");
    add(printer, start);
}

static void add_value(const Printer *printer, const Value *value)
{
    if (!value) {
        add(printer, "-");
    } else if (is_variable(value)) {
        add(printer, printer->names[value->id]);
    } else if (is_constant(value)) {
        print_constant(printer->out, value);
    } else {
        add(printer, "@");
        add(printer, value->object->name);
    }
}

static void add_place(const Printer *printer, const Value *address)
{
    add(printer, "[");
    add_value(printer, address);
    add(printer, "]");
}

static void add_target(const Printer *printer, const Block *target)
{
    text_add_integer(printer->out, printer->end_line + 1 - printer->lines_to_end[target->id]);
}

/* Columns are printed only where a run-time error may show them. */
static void print_position(Printer *printer, Pos pos, bool needs_column)
{
    bool differs =
        pos.line != printer->pos.line || (needs_column && pos.column != printer->pos.column);
    if (pos.line == 0 || !differs)
        return;
    text_printf(printer->out, "; at %d:%d\n", pos.line, pos.column);
    printer->pos = pos;
}

static void print_call(Printer *printer, const Quad *call)
{
    for (int i = 0; i < call->arg_count; i++) {
        const Value *value = arg(call, i);
        bool by_reference = call->callee->params.items[i].by_reference;
        begin_line(printer, "par, ");
        if (!by_reference)
            add_value(printer, value);
        else if (value->kind == VALUE_ADDRESS)
            add(printer, value->object->name);
        else
            add_place(printer, value);
        add(printer, by_reference ? ", R, -\n" : ", V, -\n");
    }
    if (call->result) {
        begin_line(printer, "par, ");
        add_value(printer, call->result);
        add(printer, ", RET, -\n");
    }
    begin_line(printer, "call, -, -, ");
    add(printer, call->callee->name);
    add(printer, "\n");
}

/* What does not fit in four fields goes on lines before the quadruple's own. */
static void print_extra_lines(Printer *printer, const Quad *quad)
{
    for (int i = 2; i < input_count(quad); i++) {
        begin_line(printer, "with, ");
        add_value(printer, arg(quad, i));
        add(printer, ", -, -\n");
    }
    for (int i = 1; quad->op == OP_SWITCH && i < quad->block->succs.count; i++) {
        begin_line(printer, "case, ");
        text_printf(printer->out, "%d, -, ", i - 1);
        add_target(printer, successor(quad->block, i));
        add(printer, "\n");
    }
}

/* As in the course, `array` takes an array by its name, unless a variable has the same one. */
static bool takes_array_by_name(const Printer *printer, const Quad *quad)
{
    if (quad->op != OP_ARRAY || arg(quad, 0)->kind != VALUE_ADDRESS)
        return false;
    const char *name = arg(quad, 0)->object->name;
    return !name_find(&printer->taken, name, strlen(name));
}

static void add_x(const Printer *printer, const Quad *quad)
{
    if (quad->op == OP_LOAD)
        add_place(printer, arg(quad, 0));
    else if (takes_array_by_name(printer, quad))
        add(printer, arg(quad, 0)->object->name);
    else if (quad->op == OP_RETURN && is_plain_return(printer, quad))
        add(printer, "-");
    else
        add_value(printer, arg(quad, quad->op == OP_STORE));
}

static void add_y(const Printer *printer, const Quad *quad)
{
    if (quad->op == OP_FIELD)
        add(printer, quad->field->name);
    else if (quad->arg_count < 2 || quad->op == OP_STORE || is_ifb(quad))
        add(printer, "-");
    else
        add_value(printer, arg(quad, 1));
}

static void add_z(const Printer *printer, const Quad *quad)
{
    if (quad->op == OP_STORE)
        add_place(printer, arg(quad, 0));
    else if (quad->op == OP_BRANCH || quad->op == OP_SWITCH)
        add_target(printer, successor(quad->block, 0));
    else
        add_value(printer, quad->result);
}

static void print_quad(Printer *printer, const Quad *quad)
{
    bool can_fault = op_is(quad->op, OP_CHECKS | OP_ALLOCATES | OP_CALLS) || quad->op == OP_DISPOSE;
    print_position(printer, quad->pos, can_fault);
    if (quad->op == OP_CALL) {
        print_call(printer, quad);
        return;
    }
    print_extra_lines(printer, quad);
    begin_line(printer, "");
    print_operator(printer->out, quad);
    add(printer, ", ");
    add_x(printer, quad);
    add(printer, ", ");
    add_y(printer, quad);
    add(printer, ", ");
    add_z(printer, quad);
    add(printer, "\n");
}

static void print_block(Printer *printer, const Block *block)
{
    for (const Quad *quad = block->first; quad; quad = quad->next)
        if (lines_of(printer, quad) > 0)
            print_quad(printer, quad);
    if (needs_jump(printer, block)) {
        begin_line(printer, "jump, -, -, ");
        add_target(printer, VEC_LAST(&block->succs)->to);
        add(printer, "\n");
    }
}

/* ---- Declarations ---- */

static void print_objects(Text *out, ObjectVec objects)
{
    static const char *const keywords[] = {[OBJECT_GLOBAL] = "global",
                                           [OBJECT_STRING] = "string",
                                           [OBJECT_SLOT] = "slot",
                                           [OBJECT_FIELD] = "field"};
    for (int i = 0; i < objects.count; i++) {
        const Object *object = objects.items[i];
        text_printf(out, "; %s %s: ", keywords[object->kind], object->name);
        if (object->kind == OBJECT_STRING)
            print_quoted(out, object->bytes, (size_t)object->size - 1);
        else
            text_printf(out, "%lld bytes", (long long)object->size);
        if (object->kind == OBJECT_FIELD)
            text_printf(out, " at %lld", (long long)object->offset);
        text_add_char(out, '\n');
    }
}

static void print_header(const Printer *printer)
{
    const Function *function = printer->function;
    bool has_result = function->result_type != TYPE_NONE;
    text_printf(printer->out, "\n; %s %s(", has_result ? "function" : "procedure", function->name);
    for (int i = 0; i < function->params.count; i++) {
        Param param = function->params.items[i];
        text_printf(printer->out, "%s%s%s: %s", i > 0 ? ", " : "", param.by_reference ? "var " : "",
                    printer->names[param.value->id], type_name(param.value->type));
    }
    text_printf(printer->out, ")%s%s\n", has_result ? ": " : "",
                has_result ? type_name(function->result_type) : "");
}

static void print_variables(const Printer *printer, Type type)
{
    ValueVec variables = printer->declared[type];
    for (int i = 0; i < variables.count;) {
        size_t limit = printer->out->length + DECLARATION_WIDTH;
        for (const char *before = "; var "; i < variables.count && printer->out->length < limit;
             before = ", ") {
            add(printer, before);
            add_value(printer, variables.items[i++]);
        }
        text_printf(printer->out, ": %s\n", type_name(type));
    }
}

static void print_unit_line(Printer *printer, const char *op)
{
    begin_line(printer, op);
    text_printf(printer->out, ", %s, -, -\n", printer->function->name);
}

static void print_function(Printer *printer, const Function *function)
{
    assert(!function->in_ssa);
    arena_reset(&printer->arena);
    *printer = (Printer){printer->out, printer->arena, printer->line, .function = function};
    name_variables(printer);
    count_lines(printer);

    print_header(printer);
    print_objects(printer->out, function->slots);
    for (Type type = TYPE_INTEGER; type < TYPE_COUNT; type++)
        print_variables(printer, type);
    print_position(printer, function->pos, true);
    print_unit_line(printer, "unit");
    for (const Block *block = function->entry; block; block = block->next)
        print_block(printer, block);
    print_unit_line(printer, "endu");
}

void print_program(Text *out, const Program *program)
{
    text_add(out, IMM_HEADER IMM_VERSION "\n; source ");
    print_quoted(out, program->source_name, strlen(program->source_name));
    text_add_char(out, '\n');
    print_objects(out, program->globals);
    print_objects(out, program->fields);

    Printer printer = {.out = out, .line = 1};
    for (int i = 0; i < program->functions.count; i++)
        if (program->functions.items[i] != program->main)
            print_function(&printer, program->functions.items[i]);
    print_function(&printer, program->main);
    arena_free(&printer.arena);
}
