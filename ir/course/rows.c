/* The lines that stand for each quadruple in the course's notation. */
#include "ir/cfg.h"
#include "ir/course/view.h"
#include "ir/fragment.h"
#include "ir/notation.h"

/* ---- Operators ---- */

static bool is_address_of_byte(const Value *address)
{
    const Quad *user = address->uses ? address->uses->quad : NULL;
    return user && op_is(user->op, OP_TRANSFERS) && user->size == 1;
}

/* In the course an array's type gives the size of its elements. The optimiser may step by
 * another, which must then show. */
static bool has_evident_size(const Quad *array)
{
    const Program *program = array->block->function->program;
    if (program->fragment)
        return array->size == (int64_t)DEFAULT_SIZE * FRAGMENT_ROW ||
               array->size == (int64_t)DEFAULT_SIZE * FRAGMENT_ROW * FRAGMENT_ROW;
    return !program->may_be_optimised || (array->size == 1 && is_address_of_byte(array->result));
}

/* A fragment may add a number of bytes to an address. */
static bool adds_bytes(const Quad *quad)
{
    return quad->op == OP_ARRAY && quad->size == 1 && quad->block->function->program->fragment;
}

void print_course_operator(Text *out, const Quad *quad)
{
    static const char *const spellings[OP_COUNT] = {[OP_DIV] = "/", [OP_MOD] = "%", [OP_NEG] = "-"};
    if (spellings[quad->op])
        text_add(out, spellings[quad->op]);
    else if (adds_bytes(quad))
        text_add(out, "+");
    else if ((quad->op == OP_ARRAY && has_evident_size(quad)) ||
             (quad->op == OP_LOAD && quad->type == TYPE_LENGTH))
        text_add(out, op_table[quad->op].spelling);
    else
        print_operator(out, quad);
}

/* The routine of PCL's library that the operator stands for, or NULL. */
static const char *library_name(const Quad *quad)
{
    if (is_vector(quad->type) || quad->block->function->program->fragment)
        return NULL;
    if (quad->op == OP_ABS)
        return quad->type == TYPE_REAL ? "fabs" : "abs";
    bool is_routine = (quad->op >= OP_SQRT && quad->op <= OP_LN) || quad->op == OP_TRUNC ||
                      quad->op == OP_ROUND || quad->op == OP_CHR ||
                      (quad->op == OP_ORD && quad->type == TYPE_CHAR);
    return is_routine ? op_table[quad->op].spelling : NULL;
}

/* ---- Rows ---- */

typedef struct {
    View *view;
    Quad *quad;
    Rows rows;
} Writer;

/* `z` is NULL for a jump. The row is the quadruple's own unless `op` is given. */
static Row *add_row(Writer *writer, const char *op, const char *x, const char *y, const char *z)
{
    Arena *arena = writer->view->arena;
    Text own = {0};
    if (!op)
        print_course_operator(&own, writer->quad);
    Row row = {writer->quad,
               arena_printf(arena, "%s, %s, %s, %s", op ? op : own.bytes, x, y, z ? z : ""),
               .is_extra = op != NULL};
    text_free(&own);
    VEC_PUSH(arena, &writer->rows, row);
    return &VEC_LAST(&writer->rows);
}

static const char *operand(const Writer *writer, int index)
{
    const Quad *quad = writer->quad;
    return index >= quad->arg_count || is_implicit_operand(quad, index)
               ? "-"
               : spell_value(writer->view, arg(quad, index));
}

static void add_call(Writer *writer, const char *name)
{
    const Quad *call = writer->quad;
    for (int i = 0; i < call->arg_count; i++) {
        if (is_implicit_operand(call, i))
            continue;
        if (call->op == OP_CALL && call->callee->params.items[i].by_reference)
            add_row(writer, "par", spell_place(writer->view, arg(call, i)), "R", "-");
        else
            add_row(writer, "par", operand(writer, i), "V", "-");
    }
    if (call->result)
        add_row(writer, "par", spell_result(writer->view, call), "RET", "-");
    add_row(writer, "call", "-", "-", name)->is_extra = false;
}

/* A phi, or a way out of a fragment. Only dumps have them. */
static void add_list(Writer *writer)
{
    const Quad *quad = writer->quad;
    Text list = {0};
    text_printf(&list, "%s(", quad->op == OP_CALL ? quad->callee->name : "");
    for (int i = 0; i < quad->arg_count; i++) {
        text_add(&list, i > 0 ? "; " : "");
        if (quad->op == OP_PHI)
            text_printf(&list, "B%d: ", predecessor(quad->block, i)->id);
        text_add(&list, operand(writer, i));
    }
    text_add_char(&list, ')');
    add_row(writer, NULL, list.bytes, "-", spell_result(writer->view, quad));
    text_free(&list);
}

static void add_terminator(Writer *writer)
{
    const Quad *quad = writer->quad;
    const Block *block = quad->block;
    if (quad->op == OP_RETURN) {
        const char *result = quad->arg_count > 0 ? operand(writer, 0) : RESULT_NAME;
        if (strncmp(result, RESULT_NAME, strlen(RESULT_NAME)) != 0)
            add_row(writer, ":=", result, "-", RESULT_NAME);
        add_row(writer, NULL, "-", "-", "-");
        return;
    }
    for (int i = 1; quad->op == OP_SWITCH && i < block->succs.count; i++)
        add_row(writer, "case", arena_printf(writer->view->arena, "%d", i - 1), "-", NULL)->target =
            successor(block, i);
    const char *x = operand(writer, 0), *y = is_ifb(quad) ? "-" : operand(writer, 1);
    add_row(writer, NULL, x, y, NULL)->target = successor(block, 0);
    if (quad->op == OP_BRANCH)
        add_row(writer, "jump", "-", "-", NULL)->target = successor(block, 1);
}

static void add_operation(Writer *writer)
{
    View *view = writer->view;
    const Quad *quad = writer->quad;
    for (int i = 2; i < input_count(quad); i++)
        add_row(writer, "with", operand(writer, i), "-", "-");
    const char *x = quad->op == OP_LOAD                         ? spell_loaded(view, quad)
                    : quad->op == OP_ARRAY && !adds_bytes(quad) ? spell_place(view, arg(quad, 0))
                                                                : operand(writer, 0);
    const char *y = quad->op == OP_FIELD ? quad->field->name : operand(writer, 1);
    add_row(writer, NULL, x, y, spell_result(view, quad));
}

static void add_rows(Writer *writer)
{
    const Quad *quad = writer->quad;
    if (quad->op == OP_PHI || fragment_exit_of(quad) >= 0) {
        add_list(writer);
    } else if (quad->op == OP_CALL || library_name(quad)) {
        add_call(writer, quad->op == OP_CALL ? quad->callee->name : library_name(quad));
    } else if (op_is(quad->op, OP_TERMINATES)) {
        add_terminator(writer);
    } else if (quad->op == OP_STORE) {
        const char *value = operand(writer, 1);
        add_row(writer, NULL, value, "-", spell_scalar_place(writer->view, arg(quad, 0)));
    } else {
        add_operation(writer);
    }
}

Rows rows_of_block(View *view, const Block *block)
{
    Writer writer = {.view = view};
    for (writer.quad = block->first; writer.quad; writer.quad = writer.quad->next)
        if (!map_get(&view->unlisted, pointer_key(writer.quad)))
            add_rows(&writer);
    return writer.rows;
}

DumpLines course_dump_lines(const Function *function, Arena *arena)
{
    View *view = view_new(function, true, 0, arena);
    DumpLines lines = {0};
    for (const Block *block = function->entry; block; block = block->next) {
        Rows rows = rows_of_block(view, block);
        for (int i = 0, extras = 0; i < rows.count; i++) {
            Row row = rows.items[i];
            extras = i > 0 && rows.items[i - 1].quad == row.quad ? extras : 0;
            DumpLine line = {row.quad, row.text, row.is_extra ? ++extras : 0};
            if (row.target)
                line.text = arena_printf(arena, "%sB%d", row.text, row.target->id);
            VEC_PUSH(arena, &lines, line);
        }
    }
    return lines;
}
