/* The reader's way through a file of stored quadruples.
 *
 * A first round finds the program's declarations and where each unit lies, since a call may come
 * before its callee. A second round reads the units, and verifies each. */
#include "ir/cfg.h"
#include "ir/notation.h"
#include "ir/read/reader.h"
#include "ir/verify.h"

/* A unit's lines. Those from `start` up to `unit` hold its declarations. */
typedef struct {
    Function *function;
    int start, unit, endu;
    VEC(Word) labels, jumped_to;
} Extent;

typedef VEC(Extent) ExtentVec;

static _Noreturn void fail_at_line(Reader *reader, int line, const char *message)
{
    go_to_line(reader, line);
    reader_fail(reader, reader->rest, "%s", message);
}

static bool is_blank(Reader *reader)
{
    return take_if(reader, "") && reader->rest.length == 0;
}

static void read_version(Reader *reader)
{
    go_to_line(reader, 0);
    expect(reader, IMM_HEADER);
    Word version = next_word(reader);
    if (!word_is(version, IMM_VERSION))
        reader_fail(reader, version, "unknown version; this pclc reads version " IMM_VERSION);
    expect_line_end(reader);
}

/* ---- The first round ---- */

static void open_unit(Reader *reader, const QuadLine *line, Extent *extent)
{
    if (!word_is(line->op, "unit") || !is_name(line->x))
        reader_fail(reader, line->op, "expected 'unit, NAME, -, -'");
    Function *function = meaning_of(&reader->functions, line->x);
    if (function && (function->library || function->entry->first))
        reader_fail(reader, line->x, "there is already a unit or library routine of this name");
    extent->function = function ? function : declare_unit(reader, line->x);
    extent->unit = reader->line;
    /* No edge may lead to the entry, so the first quadruple gets a block of its own. */
    Builder builder = builder_at_end(extent->function->entry);
    emit_jump(&builder, block_new(extent->function, NULL));
}

/* Returns whether the line ends the unit. */
static bool survey_quadruple(Reader *reader, const QuadLine *line, Extent *extent)
{
    if (word_is(line->op, "unit"))
        reader_fail(reader, line->op, "the unit before this one has no 'endu'");
    VEC_PUSH(reader->scratch, &extent->labels, line->label);
    if (is_jump(line))
        VEC_PUSH(reader->scratch, &extent->jumped_to, line->z);
    if (!word_is(line->op, "endu"))
        return false;
    if (!word_is(line->x, extent->function->name))
        reader_fail(reader, line->x, "expected '%s', as after 'unit'", extent->function->name);
    extent->endu = reader->line;
    return true;
}

static ExtentVec survey(Reader *reader)
{
    ExtentVec extents = {0};
    Extent extent = {.start = 1};
    for (int number = 1; number < reader->lines.count; number++) {
        go_to_line(reader, number);
        if (take_if(reader, ";")) {
            read_program_declaration(reader);
        } else if (!is_blank(reader)) {
            QuadLine line = expect_quad_line(reader);
            if (!extent.function) {
                open_unit(reader, &line, &extent);
            } else if (survey_quadruple(reader, &line, &extent)) {
                VEC_PUSH(reader->scratch, &extents, extent);
                extent = (Extent){.start = number + 1};
            }
        }
    }
    if (extent.function)
        fail_at_line(reader, extent.unit, "this unit has no 'endu'");
    if (extents.count == 0)
        fail_at_line(reader, 0, "there is no unit");
    return extents;
}

/* Puts the functions in the order of their units. The last is the main program. */
static void list_functions(Reader *reader, ExtentVec extents)
{
    Program *program = reader->program;
    for (int i = 0; i < program->functions.count; i++)
        if (!program->functions.items[i]->entry->first)
            fail_at_line(reader, program->functions.items[i]->pos.line - 1,
                         "there is no such unit");
    for (int i = 0; i < extents.count; i++)
        program->functions.items[i] = extents.items[i].function;
    program->main = VEC_LAST(&extents).function;
    if (program->main->params.count > 0 || program->main->result_type != TYPE_NONE)
        fail_at_line(reader, VEC_LAST(&extents).unit,
                     "the last unit is the main program, which has no parameters and no result");
}

/* ---- The second round ---- */

static void make_target_blocks(Reader *reader, const Extent *extent)
{
    NameTable wanted = {0};
    for (int i = 0; i < extent->jumped_to.count; i++)
        name_intern(reader->scratch, &wanted, extent->jumped_to.items[i].text,
                    extent->jumped_to.items[i].length);
    for (int i = 0; i < extent->labels.count; i++) {
        Word label = extent->labels.items[i];
        if (name_find(&wanted, label.text, label.length) &&
            !meaning_of(&reader->unit.targets, label))
            give_meaning(reader, &reader->unit.targets, label, block_new(extent->function, NULL));
    }
}

/* A block begins where a jump lands, and after a jump. */
static void enter_block(Reader *reader, Word label, Block **latest)
{
    Builder *builder = &reader->unit.builder;
    Block *target = meaning_of(&reader->unit.targets, label);
    if (target) {
        expect_nothing_early(reader, label);
        if (builder->block)
            emit_jump(builder, target);
        block_move_after(target, *latest);
        builder->block = target;
    } else if (!builder->block) {
        builder->block = block_new(reader->unit.function, *latest);
    }
    *latest = builder->block;
}

static void read_lines(Reader *reader, const Extent *extent)
{
    Unit *unit = &reader->unit;
    Block *latest = unit->builder.block;
    NameTable labels = {0};
    for (int number = extent->start; number <= extent->endu; number++) {
        go_to_line(reader, number);
        if (take_if(reader, ";")) {
            read_unit_declaration(reader);
            continue;
        }
        if (is_blank(reader))
            continue;
        QuadLine line = expect_quad_line(reader);
        give_meaning(reader, &labels, line.label, unit);
        if (!reader->has_positions)
            unit->builder.pos = (Pos){number + 1, 1};
        if (number == extent->unit) {
            unit->function->pos = unit->builder.pos;
            continue;
        }
        enter_block(reader, line.label, &latest);
        if (number == extent->endu)
            expect_nothing_early(reader, line.op);
        else
            read_quadruple(reader, &line);
        if (unit->builder.block)
            latest = unit->builder.block;
    }
    emit_return(&unit->builder, result_variable(reader));
}

static _Noreturn void fail_at_thing(Reader *reader, const void *thing, const char *message)
{
    const SourceLine *line = map_get(&reader->unit.line_of, pointer_key(thing));
    fail_at_line(reader, line ? (int)(line - reader->lines.items) : reader->line, message);
}

static void verify_unit(Reader *reader)
{
    const Unit *unit = &reader->unit;
    for (int i = 0; i < unit->mentioned.count; i++)
        if (!map_get(&unit->is_set, pointer_key(unit->mentioned.items[i])))
            fail_at_thing(reader, unit->mentioned.items[i],
                          "a variable that is read here is neither declared nor ever set");
    Flaw flaw = verify_function(unit->function, reader->scratch);
    if (flaw.message)
        fail_at_thing(reader, flaw.quad, flaw.message);
}

static void read_unit(Reader *reader, const Extent *extent)
{
    Function *function = extent->function;
    reader->unit = (Unit){.function = function, .builder = {.block = function->entry->next}};
    enter_parameters(reader);
    make_target_blocks(reader, extent);
    read_lines(reader, extent);
    verify_unit(reader);
}

static void read_file(Reader *reader)
{
    FunctionVec library = reader->program->library;
    for (int i = 0; i < library.count; i++) {
        const char *name = library.items[i]->name;
        give_meaning(reader, &reader->functions, (Word){name, strlen(name)}, library.items[i]);
    }
    reader->program->may_be_optimised = true;
    read_version(reader);
    ExtentVec extents = survey(reader);
    list_functions(reader, extents);
    for (int i = 0; i < extents.count; i++)
        read_unit(reader, &extents.items[i]);
}

bool is_fragment_text(const Source *source)
{
    size_t start = source_mark_size(source), length = strlen(IMM_HEADER);
    while (start < source->length && (source->bytes[start] == ' ' || source->bytes[start] == '\t'))
        start++;
    return source->length - start < length ||
           memcmp(source->bytes + start, IMM_HEADER, length) != 0;
}

static bool try_reading(Reader *reader)
{
    if (setjmp(reader->on_failure))
        return false;
    if (is_fragment_text(&reader->diagnostics->source))
        read_fragment(reader);
    else
        read_file(reader);
    return true;
}

Program *read_program(Arena *arena, Diagnostics *diagnostics)
{
    Arena scratch = {0};
    Reader reader = {.program = program_new(arena, diagnostics->source.name),
                     .diagnostics = diagnostics,
                     .scratch = &scratch,
                     .lines = source_lines(&diagnostics->source, &scratch)};
    if (reader.lines.count == 0)
        VEC_PUSH(&scratch, &reader.lines, ((SourceLine){"", 0}));
    bool is_sound = try_reading(&reader);
    arena_free(&scratch);
    return is_sound ? reader.program : NULL;
}
