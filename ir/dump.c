/* Dumps: a function as the passes see it, with one line for each quadruple.
 *
 *     B1:  ; from B0, B2
 *         phi, (B0: 0; B2: i.7), -, i.4
 *         <, i.4, n, B2 else B3
 *
 * Blocks, temporaries and SSA versions go by their ids, which no pass changes. */
#include "ir/cfg.h"
#include "ir/course/course.h"
#include "ir/notation.h"
#include "ir/print.h"

#include <limits.h>

/* A phi, a call or a switch may have thousands of operands or targets, and be quoted as often. */
enum {
    MAX_QUOTED_ITEMS = 12
};

void dump_value(Text *out, const Function *function, const Value *value)
{
    if (!value) {
        text_add(out, "?");
    } else if (is_constant(value)) {
        print_constant(out, value);
    } else if (value->kind == VALUE_ADDRESS) {
        text_printf(out, "@%s", value->object->name);
    } else if (!value->name) {
        text_printf(out, "$%d", value->id);
    } else {
        text_add(out, value->name);
        if (function && function->in_ssa && value->def)
            text_printf(out, ".%d", value->id);
    }
}

static void dump_operand(Text *out, const Quad *quad, const Value *value)
{
    dump_value(out, quad->block ? quad->block->function : NULL, value);
}

static void dump_place(Text *out, const Quad *quad)
{
    text_add_char(out, '[');
    dump_operand(out, quad, arg(quad, 0));
    text_add_char(out, ']');
}

/* The operands from `first` on, in brackets. Here and below, `most` bounds the items of a list. */
static void dump_list(Text *out, const Quad *quad, int first, int most)
{
    text_add_char(out, '(');
    for (int i = first; i < MIN(quad->arg_count, most); i++) {
        if (i > first)
            text_add(out, "; ");
        if (quad->op == OP_PHI && quad->block && i < quad->block->preds.count)
            text_printf(out, "B%d: ", predecessor(quad->block, i)->id);
        dump_operand(out, quad, arg(quad, i));
    }
    text_add(out, quad->arg_count > most ? "; ...)" : ")");
}

static void dump_x(Text *out, const Quad *quad, int most)
{
    if (quad->op == OP_CALL)
        text_add(out, quad->callee->name);
    if (quad->op == OP_CALL || quad->op == OP_PHI)
        dump_list(out, quad, 0, most);
    else if (quad->op == OP_LOAD)
        dump_place(out, quad);
    else if (quad->arg_count > 0)
        dump_operand(out, quad, arg(quad, quad->op == OP_STORE));
    else
        text_add_char(out, '-');
}

static void dump_y(Text *out, const Quad *quad)
{
    bool all_in_x = quad->op == OP_CALL || quad->op == OP_PHI || quad->op == OP_STORE;
    if (quad->op == OP_FIELD)
        text_add(out, quad->field->name);
    else if (all_in_x || quad->arg_count < 2 || is_ifb(quad))
        text_add_char(out, '-');
    else if (input_count(quad) > 2)
        dump_list(out, quad, 1, quad->arg_count);
    else
        dump_operand(out, quad, arg(quad, 1));
}

static void dump_targets(Text *out, const Quad *quad, int most)
{
    const Block *block = quad->block;
    int count = block->succs.count, first = quad->op == OP_SWITCH;
    for (int i = 0; i < MIN(count - 1, most); i++)
        text_printf(out, "B%d ", successor(block, first + i)->id);
    if (count > 1)
        text_add(out, count - 1 > most ? "... else " : "else ");
    text_printf(out, "B%d", successor(block, first ? 0 : count - 1)->id);
}

static void dump_z(Text *out, const Quad *quad, int most)
{
    if (quad->result)
        dump_operand(out, quad, quad->result);
    else if (quad->op == OP_STORE)
        dump_place(out, quad);
    else if (op_is(quad->op, OP_TERMINATES) && quad->block && quad->block->succs.count > 0)
        dump_targets(out, quad, most);
    else
        text_add_char(out, '-');
}

void dump_operator(Text *out, const Quad *quad)
{
    if (quad->block && quad->block->function->program->notation == NOTATION_COURSE)
        print_course_operator(out, quad);
    else
        print_operator(out, quad);
}

static void dump_fields(Text *out, const Quad *quad, int most)
{
    dump_operator(out, quad);
    text_add(out, ", ");
    dump_x(out, quad, most);
    text_add(out, ", ");
    dump_y(out, quad);
    text_add(out, ", ");
    dump_z(out, quad, most);
}

void dump_quad(Text *out, const Quad *quad)
{
    dump_fields(out, quad, INT_MAX);
}

void quote_quad(Text *out, const Quad *quad)
{
    dump_fields(out, quad, MAX_QUOTED_ITEMS);
}

DumpLines dump_lines(const Function *function, Arena *arena)
{
    if (function->program->notation == NOTATION_COURSE)
        return course_dump_lines(function, arena);
    DumpLines lines = {0};
    Text text = {0};
    for (const Block *block = function->entry; block; block = block->next) {
        for (const Quad *quad = block->first; quad; quad = quad->next) {
            text.length = 0;
            dump_quad(&text, quad);
            DumpLine line = {quad, .text = arena_string(arena, text.bytes, text.length)};
            VEC_PUSH(arena, &lines, line);
        }
    }
    text_free(&text);
    return lines;
}

static void dump_heading(Text *out, const Block *block)
{
    text_printf(out, "B%d:", block->id);
    for (int i = 0; i < block->preds.count; i++)
        text_printf(out, "%sB%d", i == 0 ? "  ; from " : ", ", predecessor(block, i)->id);
    text_add_char(out, '\n');
}

void dump_unit_line(Text *out, const Function *function)
{
    text_printf(out, "unit %s(", function->name);
    const char *before = "";
    for (int i = 0; i < function->params.count; i++) {
        if (function->program->notation == NOTATION_COURSE &&
            is_implicit_param(&function->params.items[i]))
            continue;
        text_add(out, before);
        dump_value(out, function, function->params.items[i].value);
        before = "; ";
    }
    text_add_char(out, ')');
}

void dump_function(Text *out, const Function *function)
{
    dump_unit_line(out, function);
    text_add_char(out, '\n');
    Arena arena = {0};
    DumpLines lines = dump_lines(function, &arena);
    for (int i = 0; i < lines.count; i++) {
        const Block *block = lines.items[i].quad->block;
        if (i == 0 || block != lines.items[i - 1].quad->block)
            dump_heading(out, block);
        text_printf(out, "    %s\n", lines.items[i].text);
    }
    arena_free(&arena);
}
