/* The symbols of a program, and its data sections. */
#include "codegen/x86/module.h"

#include "codegen/x86/call_sites.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

enum {
    ASSERTION = OP_CALL,
    CACHE_LINE = 64
};

static const char *const failure_names[OP_COUNT] = {
    [OP_CHECK_BOUNDS] = "bounds", [OP_CHECK_NIL] = "nil",   [OP_CHECK_DIVISOR] = "divisor",
    [OP_CHECK_SIZE] = "size",     [OP_CHECK_CHAR] = "char", [OP_CHECK_INTEGER] = "integer",
    [ASSERTION] = "assertion",
};

/* ---- Symbols ---- */

/* Bytes that the assembler does not take in a name become `$` and two hexadecimal digits. */
static const char *mangled(Arena *arena, const char *prefix, const char *name)
{
    static const char digits[] = "0123456789abcdef";
    char *text = arena_alloc(arena, strlen(prefix) + 3 * strlen(name) + 1);
    char *end = text + sprintf(text, "%s", prefix);
    for (const unsigned char *byte = (const unsigned char *)name; *byte; byte++) {
        if ((*byte < 128 && isalnum(*byte)) || *byte == '_' || *byte == '.') {
            *end++ = (char)*byte;
        } else {
            *end++ = '$';
            *end++ = digits[*byte / 16];
            *end++ = digits[*byte % 16];
        }
    }
    return text;
}

static Symbol *symbol_new(Module *module, SymbolKind kind, const char *name)
{
    Symbol *symbol = NEW(module->arena, Symbol);
    *symbol = (Symbol){.kind = kind, .name = name, .needs_aligned_stack = true};
    return symbol;
}

static void find_source_lines(Module *module)
{
    const char *line = module->options->source, *end = line + module->options->source_length;
    while (line < end) {
        VEC_PUSH(module->arena, &module->source_lines, line);
        const char *line_feed = memchr(line, '\n', (size_t)(end - line));
        line = line_feed ? line_feed + 1 : end;
    }
    VEC_PUSH(module->arena, &module->source_lines, end);
}

void module_start(Module *module, Arena *arena, Program *program, const CodegenOptions *options)
{
    *module = (Module){
        .arena = arena,
        .program = program,
        .options = options,
        .objects = NEW_ARRAY(arena, Symbol *, program->object_count),
        .functions = NEW_ARRAY(arena, Symbol *, program->function_count),
        .named_callers = NEW_ARRAY(arena, const Function *, program->function_count),
    };
    module->extra_arguments = symbol_new(module, SYMBOL_DATA, "pcl.arguments");
    module->vector_size = symbol_new(module, SYMBOL_DATA, "pcl_vector_size");
    if (options->verbose_asm && options->source)
        find_source_lines(module);
}

Symbol *global_symbol(Module *module, const Object *global)
{
    Symbol **symbol = &module->objects[global->id];
    if (!*symbol)
        *symbol = symbol_new(module, SYMBOL_DATA, mangled(module->arena, "var.", global->name));
    return *symbol;
}

Symbol *routine_symbol(Module *module, const Function *function)
{
    Symbol **symbol = &module->functions[function->id];
    if (!*symbol) {
        *symbol = symbol_new(module, SYMBOL_ROUTINE, mangled(module->arena, "fn.", function->name));
        (*symbol)->writes = GENERAL_REGISTERS | SSE_REGISTERS;
    }
    return *symbol;
}

Symbol *c_function_symbol(Module *module, const char *name)
{
    Name *entry = name_intern(module->arena, &module->names, name, strlen(name));
    if (!entry->meaning) {
        Symbol *symbol = symbol_new(module, SYMBOL_ROUTINE, entry->text);
        symbol->writes = C_SCRATCH_REGISTERS;
        entry->meaning = symbol;
    }
    return entry->meaning;
}

Symbol *constant_symbol(Module *module, int64_t bits)
{
    Symbol *symbol = map_get(&module->constants_by_bits, (uint64_t)bits);
    if (!symbol) {
        symbol = symbol_new(module, SYMBOL_CONSTANT, NULL);
        symbol->number = module->constants.count;
        symbol->bits = bits;
        map_put(module->arena, &module->constants_by_bits, (uint64_t)bits, symbol);
        VEC_PUSH(module->arena, &module->constants, symbol);
    }
    return symbol;
}

Symbol *pass_name_symbol(Module *module, const char *pass)
{
    const char *name = mangled(module->arena, ".Lpass.", pass);
    Name *entry = name_intern(module->arena, &module->names, name, strlen(name));
    if (!entry->meaning) {
        entry->meaning = symbol_new(module, SYMBOL_DATA, name);
        VEC_PUSH(module->arena, &module->proving_passes, pass);
    }
    return entry->meaning;
}

Symbol *failure_symbol(Module *module, const Quad *check)
{
    int kind = check->proved_by ? ASSERTION : (int)check->op;
    if (!module->failures[kind])
        module->failures[kind] = symbol_new(module, SYMBOL_ROUTINE,
                                            mangled(module->arena, "failed_", failure_names[kind]));
    return module->failures[kind];
}

/* ---- Data ---- */

void print_unwinding(const Module *module, Text *out, const char *directive)
{
    if (module->options->debug_info)
        text_printf(out, "\t.cfi_%s\n", directive);
}

/* Each keeps a frame pointer, so that a debugger can see past the alignment of the stack. */
static void print_failure_routines(const Module *module, Text *out)
{
    for (int kind = 0; kind < OP_COUNT; kind++) {
        if (!module->failures[kind])
            continue;
        text_add_char(out, '\n');
        print_unwinding(module, out, "startproc");
        text_printf(out, "%s:\tpush\trbp\n\tmov\trbp, rsp\n", module->failures[kind]->name);
        print_unwinding(module, out, "def_cfa\trbp, 16");
        print_unwinding(module, out, "offset\trbp, -16");
        text_printf(out, "\tand\trsp, -16\n\tcall\tpcl_fail_%s\n", failure_names[kind]);
        print_unwinding(module, out, "endproc");
    }
}

void print_asm_string(Text *out, const char *directive, const char *bytes, size_t length)
{
    text_add_char(out, '\t');
    text_add(out, directive);
    text_add_char(out, '"');
    for (size_t i = 0; i < length; i++) {
        unsigned char byte = (unsigned char)bytes[i];
        if (byte == '\n')
            text_add(out, "\\n");
        else if (byte < ' ' || byte > '~' || byte == '"' || byte == '\\')
            text_printf(out, "\\%03o", byte);
        else
            text_add_char(out, (char)byte);
    }
    text_add(out, "\"\n");
}

/* The assembler adds the final NUL. */
static void print_string(Text *out, const char *label, const char *bytes, size_t length)
{
    text_add(out, label);
    text_add_char(out, ':');
    print_asm_string(out, ".string\t", bytes, length);
}

static void print_read_only_data(Module *module, Text *out)
{
    text_add(out, "\n\t.section\t.rodata\n\t.balign\t8\n");
    for (int i = 0; i < module->constants.count; i++)
        if (module->constants.items[i]->is_printed)
            text_printf(out, ".LC%d:\t.quad\t0x%016" PRIx64 "\n", i,
                        (uint64_t)module->constants.items[i]->bits);
    for (int i = 0; i < module->proving_passes.count; i++) {
        const char *pass = module->proving_passes.items[i];
        print_string(out, pass_name_symbol(module, pass)->name, pass, strlen(pass));
    }
    const char *source_name = module->program->source_name;
    text_add(out, "\t.globl\tpcl_source_name\n");
    print_string(out, "pcl_source_name", source_name, strlen(source_name));
}

static void print_zeros(Text *out, const char *name, int64_t size)
{
    text_printf(out, "\t.balign\t%d\n\t.type\t%s, @object\n\t.size\t%s, %" PRId64 "\n",
                size >= CACHE_LINE ? CACHE_LINE : 8, name, name, size);
    text_printf(out, "%s:\t.zero\t%" PRId64 "\n", name, MAX(size, 1));
}

static int compare_sizes(const void *left, const void *right)
{
    const Object *a = *(Object *const *)left, *b = *(Object *const *)right;
    return a->size != b->size ? (a->size > b->size) - (a->size < b->size) : a->id - b->id;
}

/* toplevel-reorder drops what no instruction names, and packs the small variables together. */
static ObjectVec globals_to_print(Module *module)
{
    const Program *program = module->program;
    if (!module->options->toplevel_reorder || program->globals.count == 0 ||
        !machine_may_change(module, machine_subject("toplevel-reorder", program->main, NULL),
                            "sorted the global variables by size, and left out unused ones"))
        return program->globals;
    ObjectVec used = {0};
    for (int i = 0; i < program->globals.count; i++)
        if (global_symbol(module, program->globals.items[i])->is_printed)
            VEC_PUSH(module->arena, &used, program->globals.items[i]);
    if (used.items)
        qsort(used.items, (size_t)used.count, sizeof(Object *), compare_sizes);
    return used;
}

static bool goes_to_bss(const Module *module, const Object *global)
{
    Subject subject = machine_subject("zero-initialized-in-bss", module->program->main, NULL);
    return global->kind == OBJECT_GLOBAL && module->options->zero_initialized_in_bss &&
           machine_may_change(module, subject, "%s takes no room in the executable", global->name);
}

static void print_globals(Module *module, Text *out)
{
    ObjectVec globals = globals_to_print(module);
    const char *current = NULL;
    for (int i = 0; i < globals.count; i++) {
        const Object *global = globals.items[i];
        const char *section = goes_to_bss(module, global) ? "\n\t.bss\n" : "\n\t.data\n";
        if (!current || strcmp(section, current) != 0)
            text_add(out, section);
        current = section;
        const char *name = global_symbol(module, global)->name;
        if (global->kind == OBJECT_STRING)
            print_string(out, name, global->bytes, (size_t)global->size - 1);
        else
            print_zeros(out, name, global->size);
    }
}

void print_module_end(Module *module, Text *out)
{
    print_failure_routines(module, out);
    print_call_sites(module, out);
    print_read_only_data(module, out);
    print_globals(module, out);
    if (module->extra_arguments->size > 0) {
        text_add(out, "\n\t.bss\n");
        print_zeros(out, module->extra_arguments->name, module->extra_arguments->size);
    }
    text_add(out, "\n\t.section\t.note.GNU-stack, \"\", @progbits\n");
}
