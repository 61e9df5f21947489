/* The sections .debug_info and .debug_abbrev, in version 4 of DWARF.
 *
 * The assembler makes the tables of lines and of frames from directives among the instructions.
 * Subprograms, variables and types are described here. At -O0 entries nest as the subprograms do,
 * and describe every variable. After optimisation they only name the code. */
#include "codegen/x86/phases.h"

#include "ir/debug.h"
#include "support/os/system.h"

#include <inttypes.h>

/* The standard's numbers. */
/* clang-format off */
enum {
    TAG_ARRAY = 0x01, TAG_PARAMETER = 0x05, TAG_MEMBER = 0x0d, TAG_POINTER = 0x0f, TAG_UNIT = 0x11,
    TAG_STRUCTURE = 0x13, TAG_SUBRANGE = 0x21, TAG_BASE = 0x24, TAG_SUBPROGRAM = 0x2e,
    TAG_VARIABLE = 0x34,

    AT_LOCATION = 0x02, AT_NAME = 0x03, AT_SIZE = 0x0b, AT_LINES = 0x10, AT_LOW_PC = 0x11,
    AT_HIGH_PC = 0x12, AT_LANGUAGE = 0x13, AT_FOLDER = 0x1b, AT_LOWER_BOUND = 0x22,
    AT_PRODUCER = 0x25, AT_COUNT = 0x37, AT_OFFSET = 0x38, AT_FILE = 0x3a, AT_LINE = 0x3b,
    AT_ENCODING = 0x3e, AT_EXTERNAL = 0x3f, AT_FRAME_BASE = 0x40, AT_TYPE = 0x49,
    AT_DATA_LOCATION = 0x50, AT_IS_MAIN = 0x6a,

    FORM_ADDRESS = 0x01, FORM_4_BYTES = 0x06, FORM_STRING = 0x08, FORM_BYTE = 0x0b,
    FORM_REFERENCE = 0x13, FORM_SECTION_OFFSET = 0x17, FORM_EXPRESSION = 0x18, FORM_TRUE = 0x19,

    DO_ADDRESS = 0x03, DO_DEREFERENCE = 0x06, DO_NUMBER = 0x11, DO_DUPLICATE = 0x12, DO_SWAP = 0x16,
    DO_AND = 0x1a, DO_ADD = 0x22, DO_ADD_NUMBER = 0x23, DO_BRANCH = 0x28, DO_GREATER = 0x2b,
    DO_AT_MOST = 0x2c, DO_JUMP = 0x2f, DO_RBP_PLUS = 0x76, DO_RIP_PLUS = 0x80,
    DO_FRAME_OFFSET = 0x91, DO_OBJECT_ADDRESS = 0x97,

    ENCODING_BOOLEAN = 0x02, ENCODING_REAL = 0x04, ENCODING_SIGNED = 0x05, ENCODING_CHAR = 0x08,
    LANGUAGE_PASCAL = 0x09,
};

typedef enum {
    END_OF_CHILDREN, ENTRY_UNIT, ENTRY_MAIN, ENTRY_PROCEDURE, ENTRY_FUNCTION,
    ENTRY_NAME_ONLY, ENTRY_PARAMETER, ENTRY_VARIABLE, ENTRY_SCALAR, ENTRY_POINTER, ENTRY_ARRAY,
    ENTRY_FIXED_RANGE, ENTRY_OPEN_ARRAY, ENTRY_OPEN_RANGE, ENTRY_PAIR, ENTRY_MEMBER, ENTRY_COUNT,
} Entry;

#define DECLARATION AT_NAME, FORM_STRING, AT_FILE, FORM_BYTE, AT_LINE, FORM_4_BYTES
#define CODE        AT_LOW_PC, FORM_ADDRESS, AT_HIGH_PC, FORM_ADDRESS
#define SUBPROGRAM  TAG_SUBPROGRAM, true, DECLARATION, CODE, AT_FRAME_BASE, FORM_EXPRESSION, \
                    AT_EXTERNAL, FORM_TRUE
#define OF_TYPE     AT_TYPE, FORM_REFERENCE

/* Each entry's tag, whether it has children, and its attributes with their forms, up to a zero. */
static const uint8_t abbreviations[ENTRY_COUNT][24] = {
    [ENTRY_UNIT]        = {TAG_UNIT, true, AT_PRODUCER, FORM_STRING, AT_NAME, FORM_STRING,
                           AT_FOLDER, FORM_STRING, AT_LANGUAGE, FORM_BYTE, CODE,
                           AT_LINES, FORM_SECTION_OFFSET},
    [ENTRY_MAIN]        = {SUBPROGRAM, AT_IS_MAIN, FORM_TRUE},
    [ENTRY_PROCEDURE]   = {SUBPROGRAM},
    [ENTRY_FUNCTION]    = {SUBPROGRAM, OF_TYPE},
    [ENTRY_NAME_ONLY]   = {TAG_SUBPROGRAM, false, AT_NAME, FORM_STRING, AT_EXTERNAL, FORM_TRUE},
    [ENTRY_PARAMETER]   = {TAG_PARAMETER, false, DECLARATION, OF_TYPE,
                           AT_LOCATION, FORM_EXPRESSION},
    [ENTRY_VARIABLE]    = {TAG_VARIABLE, false, DECLARATION, OF_TYPE, AT_LOCATION, FORM_EXPRESSION},
    [ENTRY_SCALAR]      = {TAG_BASE, false, AT_NAME, FORM_STRING, AT_SIZE, FORM_BYTE,
                           AT_ENCODING, FORM_BYTE},
    [ENTRY_POINTER]     = {TAG_POINTER, false, OF_TYPE},
    [ENTRY_ARRAY]       = {TAG_ARRAY, true, OF_TYPE},
    [ENTRY_FIXED_RANGE] = {TAG_SUBRANGE, false, AT_LOWER_BOUND, FORM_BYTE, AT_COUNT, FORM_4_BYTES},
    [ENTRY_OPEN_ARRAY]  = {TAG_ARRAY, true, OF_TYPE, AT_DATA_LOCATION, FORM_EXPRESSION},
    [ENTRY_OPEN_RANGE]  = {TAG_SUBRANGE, false, AT_LOWER_BOUND, FORM_BYTE,
                           AT_COUNT, FORM_EXPRESSION},
    [ENTRY_PAIR]        = {TAG_STRUCTURE, true, AT_SIZE, FORM_BYTE},
    [ENTRY_MEMBER]      = {TAG_MEMBER, false, AT_NAME, FORM_STRING, AT_OFFSET, FORM_BYTE, OF_TYPE},
};
/* clang-format on */

/* ---- Pieces ---- */

static void print_byte(Text *out, int byte)
{
    text_printf(out, "\t.byte\t%d\n", byte);
}

static void print_name(Text *out, const char *name)
{
    print_asm_string(out, ".string\t", name, strlen(name));
}

static void print_declaration(Text *out, Entry entry, const char *name, Pos pos)
{
    print_byte(out, entry);
    print_name(out, name);
    text_printf(out, "\t.byte\t1\n\t.long\t%d\n", pos.line);
}

/* ---- Types ---- */

/* Each type has a label. `^array of t` has a second one, for its base alone. */
static void print_reference(Text *out, const char *label, const DebugType *type)
{
    text_printf(out, "\t.long\t.L%s%d - .Ldebug_info\n", label, type->id);
}

static bool points_to_open_array(const DebugType *type)
{
    return type->shape == SHAPE_POINTER && type->element->shape == SHAPE_OPEN_ARRAY;
}

static void print_scalar(Text *out, Type type, const char *name)
{
    static const int encodings[TYPE_COUNT] = {[TYPE_INTEGER] = ENCODING_SIGNED,
                                              [TYPE_REAL] = ENCODING_REAL,
                                              [TYPE_BOOLEAN] = ENCODING_BOOLEAN,
                                              [TYPE_CHAR] = ENCODING_CHAR};
    print_byte(out, ENTRY_SCALAR);
    print_name(out, name);
    text_printf(out, "\t.byte\t%d, %d\n", type_size(type), encodings[type]);
}

/* The object is the base and the length; the elements are found through them. */
static void print_open_array(Text *out, const DebugType *type)
{
    print_byte(out, ENTRY_OPEN_ARRAY);
    print_reference(out, "type", type->element);
    text_printf(out, "\t.byte\t2, %d, %d\n", DO_OBJECT_ADDRESS, DO_DEREFERENCE);
    text_printf(out, "\t.byte\t%d, 0, 4, %d, %d, 8, %d, %d\n", ENTRY_OPEN_RANGE, DO_OBJECT_ADDRESS,
                DO_ADD_NUMBER, DO_DEREFERENCE, END_OF_CHILDREN);
}

static void print_base_and_length(Text *out, const DebugType *type)
{
    text_printf(out, "\t.byte\t%d, 16, %d\n\t.string\t\"base\"\n\t.byte\t0\n", ENTRY_PAIR,
                ENTRY_MEMBER);
    print_reference(out, "base", type);
    text_printf(out, "\t.byte\t%d\n\t.string\t\"length\"\n\t.byte\t8\n", ENTRY_MEMBER);
    text_printf(out, "\t.long\t.Llength - .Ldebug_info\n\t.byte\t%d\n", END_OF_CHILDREN);
    text_printf(out, ".Lbase%d:\t.byte\t%d\n", type->id, ENTRY_POINTER);
    print_reference(out, "type", type->element->element);
}

static void print_type(Text *out, const DebugType *type)
{
    text_printf(out, ".Ltype%d:", type->id);
    if (type->shape == SHAPE_SCALAR) {
        print_scalar(out, type->scalar, type_name(type->scalar));
    } else if (type->shape == SHAPE_OPEN_ARRAY) {
        print_open_array(out, type);
    } else if (points_to_open_array(type)) {
        print_base_and_length(out, type);
    } else {
        print_byte(out, type->shape == SHAPE_ARRAY ? ENTRY_ARRAY : ENTRY_POINTER);
        print_reference(out, "type", type->element);
        if (type->shape == SHAPE_ARRAY)
            text_printf(out, "\t.byte\t%d, 0\n\t.long\t%" PRId64 "\n\t.byte\t%d\n",
                        ENTRY_FIXED_RANGE, type->length, END_OF_CHILDREN);
    }
}

/* ---- Variables ---- */

static bool is_global(const DebugVariable *variable)
{
    return variable->object && variable->object->kind == OBJECT_GLOBAL;
}

/* A variable of type `^array of t` is shown as the array, which is what people want to see. */
static void start_variable(Text *out, const DebugVariable *variable)
{
    const DebugType *type = variable->type;
    print_declaration(out, variable->is_parameter ? ENTRY_PARAMETER : ENTRY_VARIABLE,
                      variable->name, variable->pos);
    print_reference(out, "type", points_to_open_array(type) ? type->element : type);
    text_add(out, "\t.byte\t2f - 1f\n1:");
}

/* After the expression that gives its place. */
static void finish_variable(Text *out, const DebugVariable *variable)
{
    if (variable->by_reference && variable->type->shape != SHAPE_OPEN_ARRAY)
        print_byte(out, DO_DEREFERENCE);
    text_add(out, "2:\n");
}

static int64_t frame_offset(const MachineFunction *function, const DebugScope *scope,
                            const DebugVariable *variable)
{
    const Object *object = variable->object;
    if (!object)
        return function->variable_slots[variable->value->id]->offset;
    const Object *slot = object->kind == OBJECT_FIELD ? scope->record : object;
    return function->module->objects[slot->id]->offset + (slot == object ? 0 : object->offset);
}

/* For Pascal, gdb seeks a variable in the frame at hand even if an enclosing subprogram owns it. So
 * the variable's own expression finds the right frame. PCL cannot pass subprograms around, so that
 * is the owner's latest: it follows the saved frame pointers until the code is the owner's. */
static void print_frame_search(Text *out, const char *owner)
{
    text_printf(out, "\t.byte\t%d, 0, %d, 0\n", DO_RBP_PLUS, DO_RIP_PLUS);
    text_printf(out, "3:\t.byte\t%d, %d\n\t.quad\t%s\n", DO_DUPLICATE, DO_ADDRESS, owner);
    text_printf(out, "\t.byte\t%d, %d, %d\n\t.quad\t.Lend.%s\n", DO_GREATER, DO_SWAP, DO_ADDRESS,
                owner);
    text_printf(out, "\t.byte\t%d, %d, %d\n\t.short\t4f - . - 2\n", DO_AT_MOST, DO_AND, DO_BRANCH);
    text_printf(out, "\t.byte\t%d, %d, %d, %d, 8, %d, %d\n\t.short\t3b - 4f\n4:", DO_DUPLICATE,
                DO_DEREFERENCE, DO_SWAP, DO_ADD_NUMBER, DO_DEREFERENCE, DO_JUMP);
}

static void print_locals(Text *out, const MachineFunction *function, const DebugScope *scope)
{
    for (int i = 0; i < scope->variables.count; i++) {
        const DebugVariable *variable = &scope->variables.items[i];
        if (is_global(variable))
            continue;
        int64_t offset = frame_offset(function, scope, variable);
        start_variable(out, variable);
        if (scope->nested.count > 0) {
            print_frame_search(out, routine_symbol(function->module, function->source)->name);
            text_printf(out, "\t.byte\t%d\n\t.sleb128\t%" PRId64 "\n", DO_NUMBER, offset);
            print_byte(out, DO_ADD);
        } else {
            text_printf(out, "\t.byte\t%d\n\t.sleb128\t%" PRId64 "\n", DO_FRAME_OFFSET, offset);
        }
        finish_variable(out, variable);
    }
}

static void print_globals_and_types(Module *module, Text *out)
{
    const DebugInfo *debug = module->program->debug;
    const DebugScope *scope = debug_scope_of(module->program->main);
    text_add(out, ".Llength:");
    print_scalar(out, TYPE_INTEGER, type_name(TYPE_INTEGER));
    for (int i = 0; i < debug->types.count; i++)
        print_type(out, debug->types.items[i]);
    for (int i = 0; i < scope->variables.count; i++) {
        const DebugVariable *variable = &scope->variables.items[i];
        if (!is_global(variable))
            continue;
        start_variable(out, variable);
        text_printf(out, "\t.byte\t%d\n\t.quad\t%s\n", DO_ADDRESS,
                    global_symbol(module, variable->object)->name);
        finish_variable(out, variable);
    }
}

/* ---- Subprograms ---- */

void dwarf_add_function(const MachineFunction *function)
{
    Module *module = function->module;
    const Function *source = function->source;
    const DebugScope *scope = debug_scope_of(source);
    const DebugType *result = module->describes_variables ? scope->result : NULL;
    Entry entry = result ? ENTRY_FUNCTION : ENTRY_PROCEDURE;
    if (source == module->program->main)
        entry = ENTRY_MAIN;
    Text text = {0};
    print_declaration(&text, entry, scope ? scope->name : source->name, source->pos);
    const char *symbol = routine_symbol(module, source)->name;
    text_printf(&text, "\t.quad\t%s, .Lend.%s\n\t.byte\t2, %d, 0\n", symbol, symbol, DO_RBP_PLUS);
    if (result)
        print_reference(&text, points_to_open_array(result) ? "base" : "type", result);
    if (module->describes_variables)
        print_locals(&text, function, scope);
    module->debug_entries[source->id] = arena_string(module->arena, text.bytes, text.length);
    text_free(&text);
}

static void print_nested_subprograms(const Module *module, const DebugScope *scope, Text *out)
{
    if (!module->debug_entries[scope->function->id])
        return;
    text_add(out, module->debug_entries[scope->function->id]);
    for (int i = 0; i < scope->nested.count; i++)
        print_nested_subprograms(module, scope->nested.items[i], out);
    print_byte(out, END_OF_CHILDREN);
}

/* Until gdb has a reason to read the whole unit, it knows only the names at the top level. */
static void print_subprogram_names(const Program *program, Text *out)
{
    for (int i = 0; i < program->functions.count; i++) {
        print_byte(out, ENTRY_NAME_ONLY);
        print_name(out, debug_scope_of(program->functions.items[i])->name);
    }
}

/* After optimisation some are gone and some are new, and their nesting tells nothing. */
static void print_separate_subprograms(const Module *module, Text *out)
{
    for (int id = 0; id < module->program->function_count; id++) {
        if (module->debug_entries[id]) {
            text_add(out, module->debug_entries[id]);
            print_byte(out, END_OF_CHILDREN);
        }
    }
}

/* ---- The whole ---- */

static bool variables_are_as_lowered(const Module *module)
{
    const CodegenOptions *options = module->options;
    const Program *program = module->program;
    if (!program->debug || options->regalloc || options->leaf || options->toplevel_reorder ||
        options->sibling_calls)
        return false;
    for (int i = 0; i < program->functions.count; i++)
        if (program->functions.items[i]->in_ssa || !debug_scope_of(program->functions.items[i]))
            return false;
    return true;
}

void dwarf_start(Module *module, Text *out)
{
    const char *source_name = module->program->source_name;
    module->describes_variables = variables_are_as_lowered(module);
    module->debug_entries = NEW_ARRAY(module->arena, const char *, module->program->function_count);
    print_asm_string(out, ".file\t1 ", source_name, strlen(source_name));
    text_add(out, ".Lcode:\n");
}

static void print_abbreviations(Text *out)
{
    text_add(out, "\n\t.section\t.debug_abbrev, \"\", @progbits\n.Ldebug_abbrev:");
    for (int entry = ENTRY_UNIT; entry < ENTRY_COUNT; entry++) {
        const uint8_t *bytes = abbreviations[entry];
        text_printf(out, "\t.byte\t%d, %d, %d", entry, bytes[0], bytes[1]);
        for (bytes += 2; *bytes; bytes++)
            text_printf(out, ", %d", *bytes);
        text_add(out, ", 0, 0\n");
    }
    print_byte(out, 0);
}

void dwarf_finish(Module *module, Text *out)
{
    text_add(out, ".Lcode_end:\n\n\t.section\t.debug_line, \"\", @progbits\n.Ldebug_line:\n");
    print_abbreviations(out);
    text_add(out, "\n\t.section\t.debug_info, \"\", @progbits\n"
                  ".Ldebug_info:\t.long\t.Ldebug_info_end - .Ldebug_info - 4\n"
                  "\t.short\t4\n\t.long\t.Ldebug_abbrev\n\t.byte\t8\n");
    print_byte(out, ENTRY_UNIT);
    print_name(out, "pclc " PCLC_VERSION);
    print_name(out, module->program->source_name);
    print_name(out, current_folder(module->program->arena));
    print_byte(out, LANGUAGE_PASCAL);
    text_add(out, "\t.quad\t.Lcode, .Lcode_end\n\t.long\t.Ldebug_line\n");
    if (module->describes_variables) {
        print_globals_and_types(module, out);
        print_subprogram_names(module->program, out);
        print_nested_subprograms(module, debug_scope_of(module->program->main), out);
    } else {
        print_separate_subprograms(module, out);
    }
    print_byte(out, END_OF_CHILDREN);
    text_add(out, ".Ldebug_info_end:\n\t.text\n");
}
