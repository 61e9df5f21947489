/* Numbering the course's lines, and making the blocks of the IR agree with them. */
#include "ir/builder.h"
#include "ir/cfg.h"
#include "ir/course/view.h"
#include "ir/fragment.h"
#include "ir/notation.h"

#include <assert.h>

typedef struct {
    Value *variable;
    const char *name;
} Renaming;

typedef struct {
    Arena *arena; /* for the lines */
    CourseLines lines;
    VEC(Renaming) renamings; /* they wait, since a call knows a length by its parameter's name */
    int64_t first_label, temporaries;

    /* For one function. */
    Arena scratch;
    Function *function;
    View *view;
    Block *first_exit; /* of a fragment; the others follow it */
    Rows *rows;        /* by block id */
    int64_t *labels;   /* by block id */
} Layout;

/* ---- Which jumps are written ---- */

static bool keeps_jump(const Block *block)
{
    return block->last->op == OP_BRANCH && !block->function->program->may_be_optimised;
}

/* A jump to the next line goes, unless it is the one that lowering puts after a comparison. From
 * the end, because the blocks that it jumps over may have lost their only line. */
static void drop_idle_jumps(const Layout *layout)
{
    const Function *function = layout->function;
    int *lines_to_end = NEW_ARRAY(layout->view->arena, int, function->block_count);
    int lines = 0;
    bool is_exit = layout->first_exit != NULL;
    for (const Block *block = function->last_block; block; block = block->prev) {
        Rows *rows = &layout->rows[block->id];
        bool jumps = block->last->op == OP_JUMP || block->last->op == OP_BRANCH;
        if (jumps && block != function->entry && !keeps_jump(block) &&
            lines_to_end[VEC_LAST(rows).target->id] == lines && lines > 0)
            rows->count--;
        lines += is_exit ? 1 : rows->count;
        lines_to_end[block->id] = lines;
        is_exit &= block != layout->first_exit;
    }
}

static Rows one_row(const Layout *layout, Row row)
{
    Rows rows = {0};
    VEC_PUSH(layout->view->arena, &rows, row);
    return rows;
}

/* The entry shows as `unit`, and the last return as `endu`. */
static void write_rows(Layout *layout)
{
    Function *function = layout->function;
    Arena *arena = &layout->scratch;
    Block *entry = function->entry;
    layout->view = view_new(function, false, layout->temporaries, arena);
    block_split_before(entry->first);
    layout->rows = NEW_ARRAY(arena, Rows, 2 * (size_t)function->block_count);
    for (Block *block = entry->next; block != layout->first_exit; block = block->next)
        layout->rows[block->id] = rows_of_block(layout->view, block);
    layout->temporaries = layout->view->temporaries;
    if (layout->first_exit)
        return;
    layout->rows[entry->id] = one_row(
        layout, (Row){entry->last, .text = arena_printf(arena, "unit, %s, -, -", function->name)});
    entry->last->pos = function->pos;
    VEC_LAST(&layout->rows[function->last_block->id]).text =
        arena_printf(arena, "endu, %s, -, -", function->name);
}

/* ---- Basic blocks ---- */

/* The `jump` after a comparison is a leader, and so a block by itself. */
static void separate_jumps(const Layout *layout)
{
    for (Block *block = layout->function->entry; block; block = block->next) {
        Rows *rows = &layout->rows[block->id];
        if (block->last->op != OP_BRANCH || !VEC_LAST(rows).is_extra)
            continue;
        Block *own = edge_split(block->succs.items[1]);
        block_move_after(own, block);
        Row jump = VEC_POP(rows);
        layout->rows[own->id] = one_row(layout, (Row){own->last, jump.text, .target = jump.target});
    }
}

static bool falls_through(const Layout *layout, const Block *block)
{
    const Rows *rows = &layout->rows[block->id];
    return block->last->op == OP_JUMP && (rows->count == 0 || VEC_LAST(rows).quad != block->last);
}

static void replace_block(Block *block, Block *by)
{
    while (block->preds.count > 0)
        edge_redirect(VEC_LAST(&block->preds), by);
    block_remove(block);
}

static void remove_blocks_without_lines(const Layout *layout)
{
    Block *end = layout->first_exit ? layout->first_exit : layout->function->last_block;
    for (Block *block = end->prev, *before; block != layout->function->entry; block = before) {
        before = block->prev;
        if (layout->rows[block->id].count > 0)
            continue;
        Block *next = successor(block, 0);
        while (block->last->prev)
            quad_insert(block->last->prev, next, next->first);
        replace_block(block, next);
    }
}

static void join_blocks(const Layout *layout)
{
    for (Block *block = layout->function->entry->next; block; block = block->next) {
        while (falls_through(layout, block) && block->next != layout->first_exit &&
               block->next->preds.count == 1) {
            Rows more = layout->rows[block->next->id];
            for (int i = 0; i < more.count; i++)
                VEC_PUSH(layout->view->arena, &layout->rows[block->id], more.items[i]);
            block_absorb_successor(block);
        }
    }
}

/* The textbook's graph has one EXIT. It and ENTRY have no lines. */
static void close_fragment(const Layout *layout)
{
    Function *function = layout->function;
    Block *exit = layout->first_exit;
    assert(function->entry && exit);
    while (exit->next)
        replace_block(exit->next, exit);
    for (Quad *quad = exit->first; quad; quad = quad->next)
        quad->pos.line = layout->lines.count;
    function->entry->last->pos.line = 0;
    function->pos.line = 1;
}

/* ---- Numbers ---- */

/* Jumps out of a fragment keep their targets, unless its lines have grown to reach them. */
static void label_exits(const Layout *layout, int64_t end)
{
    const Fragment *fragment = layout->function->program->fragment;
    int64_t shift = 0;
    for (int i = 1; i < fragment->exits.count; i++)
        if (fragment->exits.items[i].label > fragment->first_label)
            shift = MAX(shift, end + 1 - fragment->exits.items[i].label);
    const Block *block = layout->first_exit->next;
    for (int i = 1; block; block = block->next, i++) {
        int64_t label = fragment->exits.items[i].label;
        layout->labels[block->id] = label > fragment->first_label ? label + shift : label;
    }
    layout->labels[layout->first_exit->id] = end;
}

static void label_blocks(Layout *layout)
{
    layout->labels = NEW_ARRAY(&layout->scratch, int64_t, layout->function->block_count);
    int64_t label = layout->first_label + layout->lines.count;
    for (Block *block = layout->function->entry; block != layout->first_exit; block = block->next) {
        layout->labels[block->id] = label;
        label += layout->rows[block->id].count;
    }
    if (layout->first_exit)
        label_exits(layout, label);
}

static void add_line(Layout *layout, const Row *row)
{
    Arena *arena = layout->arena;
    int64_t label = layout->first_label + layout->lines.count;
    CourseLine line = {arena_printf(arena, "%lld", (long long)label),
                       row->target ? arena_printf(arena, "%s%lld", row->text,
                                                  (long long)layout->labels[row->target->id])
                                   : arena_string(arena, row->text, strlen(row->text)),
                       row->quad->pos.line};
    VEC_PUSH(arena, &layout->lines, line);
}

static void add_lines(Layout *layout, const Block *block)
{
    Rows rows = layout->rows[block->id];
    int first = layout->lines.count + 1;
    for (int i = 0; i < rows.count; i++)
        add_line(layout, &rows.items[i]);
    for (Quad *quad = block->first; quad; quad = quad->next)
        quad->pos.line = layout->lines.count;
    for (int i = 0; i < rows.count; i++)
        if (!rows.items[i].is_extra)
            rows.items[i].quad->pos.line = first + i;
    for (Quad *quad = block->last; quad; quad = quad->prev) {
        const Quad *shown_by = map_get(&layout->view->unlisted, pointer_key(quad));
        if (shown_by)
            quad->pos.line = (shown_by == quad ? quad->next : shown_by)->pos.line;
    }
}

static void keep_shown_name(Layout *layout, Value *value, bool *is_kept)
{
    if (!value || !is_variable(value) || is_kept[value->id])
        return;
    is_kept[value->id] = true;
    const char *name = shown_name(layout->view, value);
    Renaming renaming = {value, name ? arena_string(layout->arena, name, strlen(name)) : NULL};
    VEC_PUSH(layout->arena, &layout->renamings, renaming);
}

static void keep_shown_names(Layout *layout)
{
    bool *is_kept = NEW_ARRAY(&layout->scratch, bool, layout->function->value_count);
    for (const Block *block = layout->function->entry; block; block = block->next) {
        for (const Quad *quad = block->first; quad; quad = quad->next) {
            for (int i = 0; i < quad->arg_count; i++)
                keep_shown_name(layout, arg(quad, i), is_kept);
            keep_shown_name(layout, quad->result, is_kept);
        }
    }
}

/* ---- Functions ---- */

static Block *find_first_exit(const Function *function)
{
    Block *block = function->last_block;
    for (int i = 1; i < function->program->fragment->exits.count; i++)
        block = block->prev;
    return block;
}

/* `endu` is a return, even where nothing reaches it. */
static void end_with_return(Function *function)
{
    const Quad *last = function->last_block->last;
    if (last->op == OP_RETURN)
        return;
    Value *result = result_variable_of(function);
    Builder builder = {.block = block_new(function, NULL), .pos = last->pos};
    if (!result && function->result_type != TYPE_NONE)
        result = variable_new(function, RESULT_NAME, function->result_type);
    emit_return(&builder, result);
}

static void lay_out_function(Layout *layout, Function *function)
{
    assert(!function->in_ssa);
    layout->function = function;
    if (function->program->fragment) {
        restore_exits(function, &layout->scratch);
        layout->first_exit = find_first_exit(function);
    } else {
        end_with_return(function);
    }
    if (!function->program->may_be_optimised)
        compute_booleans_by_jumps(function);
    write_rows(layout);
    drop_idle_jumps(layout);
    separate_jumps(layout);
    label_blocks(layout);
    remove_blocks_without_lines(layout);
    join_blocks(layout);
    function->pos.line = layout->lines.count + 1;
    for (Block *block = function->entry; block != layout->first_exit; block = block->next)
        add_lines(layout, block);
    keep_shown_names(layout);
    if (layout->first_exit)
        close_fragment(layout);
    arena_reset(&layout->scratch);
}

/* Until a pass runs, a fragment is shown as it was written. The reader has made its blocks. */
static void keep_written_lines(Layout *layout, Function *function)
{
    const Fragment *fragment = function->program->fragment;
    int *renumbered = NEW_ARRAY(&layout->scratch, int, fragment->line_count + 1);
    for (int i = 1; i <= fragment->line_count; i++) {
        WrittenLine written = fragment->lines[i];
        if (written.text)
            VEC_PUSH(layout->arena, &layout->lines, ((CourseLine){written.label, written.text, i}));
        renumbered[i] = layout->lines.count;
    }
    for (const Block *block = function->entry; block; block = block->next)
        for (Quad *quad = block->first; quad; quad = quad->next)
            quad->pos.line = renumbered[quad->pos.line];
    layout->function = function;
    layout->first_exit = find_first_exit(function);
    close_fragment(layout);
}

CourseLines course_lay_out(Program *program, Arena *arena)
{
    const Fragment *fragment = program->fragment;
    Layout layout = {arena, .first_label = fragment ? fragment->first_label : 1,
                     .temporaries = fragment ? fragment->temporaries : 0};
    for (int i = 0; i < program->functions.count; i++)
        if (program->functions.items[i] != program->main)
            lay_out_function(&layout, program->functions.items[i]);
    if (fragment && !program->may_be_optimised)
        keep_written_lines(&layout, program->main);
    else
        lay_out_function(&layout, program->main);
    for (int i = 0; i < layout.renamings.count; i++)
        layout.renamings.items[i].variable->name = layout.renamings.items[i].name;
    arena_free(&layout.scratch);
    return layout.lines;
}

void print_course(Text *out, Program *program)
{
    CourseLines lines = course_lay_out(program, program->arena);
    for (int i = 0; i < lines.count; i++)
        text_printf(out, "%s: %s\n", lines.items[i].label, lines.items[i].text);
}
