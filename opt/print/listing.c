/* Making a listing: print the program, drop its source positions, and read it back. */
#include "opt/print/listing.h"

#include "ir/cfg.h"
#include "ir/course/course.h"
#include "ir/print.h"
#include "ir/read.h"

#include <stdlib.h>

enum {
    PAGE_WIDTH = 100
};

/* Without positions, the reader gives each quadruple that of its own line. */
static void keep_lines(Listing *listing, const Text *printed, Text *kept)
{
    Arena *arena = listing->arena;
    SourceLines lines = source_lines(&(Source){"", printed->bytes, printed->length}, arena);
    listing->line_of_number = NEW_ARRAY(arena, int, lines.count + 1);
    VEC_PUSH(arena, &listing->lines, ((ListedLine){.text = ""}));
    int source_line = 0;
    for (int i = 0; i < lines.count; i++) {
        char *line = arena_string(arena, lines.items[i].bytes, lines.items[i].length), *rest;
        if (strncmp(line, "; at ", 5) == 0) {
            source_line = (int)strtol(line + 5, NULL, 10);
        } else if (strncmp(line, "; source ", 9) != 0) {
            int number = (int)strtol(line, &rest, 10);
            listing->line_of_number[number] = listing->lines.count;
            ListedLine listed = {number > 0 ? rest + strlen(": ") : line,
                                 arena_string(arena, line, (size_t)(rest - line)), number,
                                 source_line};
            VEC_PUSH(arena, &listing->lines, listed);
            text_printf(kept, "%s\n", line);
        }
    }
}

/* The printer never writes a jump to the next line, so the reader has supplied this one. */
static bool falls_through(const Block *block)
{
    return block->last->op == OP_JUMP && successor(block, 0) == block->next;
}

static void remove_unlisted_blocks(Function *function)
{
    for (Block *block = function->entry->next; block; block = block->next) {
        if (block->first != block->last || !falls_through(block))
            continue;
        while (block->preds.count > 0)
            edge_redirect(block->preds.items[0], block->next);
        block_remove(block);
    }
}

/* So that each terminator stands on the last line of its block. */
static void place_unlisted_jumps(const Listing *listing, Function *function)
{
    function->entry->last->pos = function->pos;
    for (Block *block = function->entry->next; block; block = block->next)
        if (falls_through(block))
            block->last->pos.line =
                listing->line_of_number[listed_quad(listing, block->last)->number - 1];
}

static void name_if_temporary(Arena *arena, Value *value, int *count)
{
    if (value && is_variable(value) && !value->name)
        value->name = arena_printf(arena, "$%d", ++*count);
}

/* The reader forgets the numbers of temporaries, which were given in order of appearance. */
static void restore_names(Function *function, Arena *arena)
{
    int count = 0;
    for (int i = 0; i < function->params.count; i++)
        name_if_temporary(arena, function->params.items[i].value, &count);
    for (Block *block = function->entry; block; block = block->next) {
        for (Quad *quad = block->first; quad; quad = quad->next) {
            for (int i = 0; i < quad->arg_count; i++)
                name_if_temporary(arena, arg(quad, i), &count);
            name_if_temporary(arena, quad->result, &count);
        }
    }
}

/* What ipa-prop has learnt is not printed. */
static void restore_ranges(Function *copy, const Function *original)
{
    copy->result_range = original->result_range;
    for (int i = 0; i < copy->params.count; i++)
        copy->params.items[i].range = original->params.items[i].range;
}

/* Nor are a profile's counts. The copy has the same branches in the same order. */
static void restore_counts(const Function *copy, const Function *original)
{
    const Block *twin = copy->entry;
    for (const Block *block = original->entry; block; block = block->next) {
        if (block->last->op != OP_BRANCH)
            continue;
        while (twin && twin->last->op != OP_BRANCH)
            twin = twin->next;
        if (!twin)
            return;
        for (int i = 0; i < 2; i++)
            twin->succs.items[i]->counts = block->succs.items[i]->counts;
        twin = twin->next;
    }
}

/* An empty line stands at each end, for the ENTRY and the EXIT of a fragment. */
static void list_course_lines(Listing *listing, Program *program)
{
    CourseLines lines = course_lay_out(program, listing->arena);
    listing->program = program;
    listing->line_of_number = NEW_ARRAY(listing->arena, int, lines.count + 2);
    for (int i = 0; i <= lines.count + 1; i++) {
        CourseLine line = i > 0 && i <= lines.count ? lines.items[i - 1] : (CourseLine){"", "", 0};
        VEC_PUSH(listing->arena, &listing->lines,
                 ((ListedLine){line.text, line.label, i, line.source_line}));
        listing->line_of_number[i] = i;
    }
}

Listing *listing_new(Program *stored, Arena *arena)
{
    Listing *listing = NEW(arena, Listing);
    listing->arena = arena;
    if (stored->notation == NOTATION_COURSE) {
        list_course_lines(listing, stored);
        return listing;
    }
    Text printed = {0}, kept = {0};
    print_program(&printed, stored);
    keep_lines(listing, &printed, &kept);
    Diagnostics diagnostics = {.source = {stored->source_name, kept.bytes, kept.length}};
    Program *copy = listing->program = read_program(arena, &diagnostics);
    if (!copy)
        internal_error("the quadruples of %s do not read back", stored->source_name);
    for (int i = 0, next = 0; i < stored->functions.count; i++) {
        const Function *original = stored->functions.items[i];
        Function *function = original == stored->main ? copy->main : copy->functions.items[next++];
        remove_unlisted_blocks(function);
        place_unlisted_jumps(listing, function);
        restore_names(function, arena);
        restore_ranges(function, original);
        restore_counts(function, original);
    }
    diagnostics_free(&diagnostics);
    text_free(&printed);
    text_free(&kept);
    return listing;
}

Sheet sheet_new(const Listing *listing, Function *function, Arena *arena)
{
    Sheet sheet = {arena,
                   listing,
                   function,
                   .index = NEW_ARRAY(arena, int, function->block_count),
                   .first = NEW_ARRAY(arena, int, function->block_count),
                   .last = NEW_ARRAY(arena, int, function->block_count)};
    int next = listing->lines.items[function->pos.line].number;
    for (Block *block = function->entry; block; block = block->next) {
        int index = sheet.index[block->id] = sheet.blocks.count;
        VEC_PUSH(arena, &sheet.blocks, block);
        sheet.first[index] = next;
        sheet.last[index] = listed_quad(listing, block->last)->number;
        next = sheet.last[index] + 1;
    }
    return sheet;
}

const char *block_name(const Sheet *sheet, const Block *block)
{
    int index = sheet->index[block->id];
    if (is_exit_block(sheet, block))
        return "EXIT";
    return index == 0 ? "ENTRY" : arena_printf(sheet->arena, "B%d", index);
}

void print_neighbours(Text *out, const Sheet *sheet, const Block *block, bool are_successors)
{
    EdgeVec edges = are_successors ? block->succs : block->preds;
    for (int i = 0; i < edges.count; i++) {
        const Edge *edge = edges.items[i];
        text_printf(out, " %s", block_name(sheet, are_successors ? edge->to : edge->from));
    }
    if (edges.count == 0)
        text_add(out, are_successors && !is_exit_block(sheet, block) ? " EXIT" : " nowhere");
}

void print_set(Text *out, StringVec members, int column)
{
    text_add_char(out, '{');
    int used = column + 1;
    for (int i = 0; i < members.count; i++) {
        int width = (int)strlen(members.items[i]) + 2;
        if (i > 0 && used + width >= PAGE_WIDTH) {
            text_printf(out, ",\n%*s", column + 1, "");
            used = column + 1;
        } else if (i > 0) {
            text_add(out, ", ");
        }
        text_add(out, members.items[i]);
        used += width;
    }
    text_add(out, "}\n");
}

void open_graph(Text *out, const char *name)
{
    text_printf(out, "digraph \"%s\" {\n    node [shape=box, fontname=monospace];\n", name);
}

/* A char constant may hold a quote or a backslash. */
void add_label_line(Text *out, const Listing *listing, int number)
{
    text_printf(out, "%s: ", listed_number(listing, number)->label);
    for (const char *next = listed_number(listing, number)->text; *next; next++) {
        if (*next == '"' || *next == '\\')
            text_add_char(out, '\\');
        text_add_char(out, *next);
    }
    text_add(out, "\\l");
}
