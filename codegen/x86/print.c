/* The machine IR as assembly for GNU as: `label:<tab>op<tab>a, b`, in Intel syntax. */
#include "codegen/x86/phases.h"

#include "codegen/x86/call_sites.h"
#include "ir/debug.h"
#include "ir/print.h"

enum {
    MAX_SOURCE_COMMENT = 200 /* bytes of one line */
};

/* ---- Operands ---- */

static void print_register(Text *out, int reg, int size)
{
    if (is_virtual(reg)) {
        text_add_char(out, 'v');
        text_add_integer(out, reg - FIRST_VIRTUAL);
    } else {
        text_add(out, register_name(reg, size));
    }
}

static void print_symbol(Text *out, Symbol *symbol)
{
    static const char *const prefixes[] = {
        [SYMBOL_CONSTANT] = ".LC", [SYMBOL_LABEL] = ".L", [SYMBOL_SLOT] = "slot"};
    symbol->is_printed = true;
    if (symbol->kind == SYMBOL_DATA || symbol->kind == SYMBOL_ROUTINE) {
        text_add(out, symbol->name);
    } else {
        text_add(out, prefixes[symbol->kind]);
        text_add_integer(out, symbol->number);
    }
}

static void print_offset(Text *out, int64_t offset)
{
    if (offset == 0)
        return;
    text_add_bytes(out, offset > 0 ? " + " : " - ", 3);
    text_add_integer(out, offset > 0 ? offset : -offset);
}

static void print_address(Text *out, Operand memory)
{
    /* Once a slot has its base register, its offset is part of the operand's. */
    bool names_symbol = memory.symbol && !(memory.symbol->kind == SYMBOL_SLOT && memory.reg);
    text_add_char(out, '[');
    if (!memory.reg && !memory.index)
        text_add(out, "rip + ");
    if (names_symbol)
        print_symbol(out, memory.symbol);
    if (memory.reg) {
        if (names_symbol)
            text_add(out, " + ");
        print_register(out, memory.reg, 8);
    }
    if (memory.index) {
        if (names_symbol || memory.reg)
            text_add(out, " + ");
        print_register(out, memory.index, 8);
        if (memory.scale > 1)
            text_add_bytes(out, (char[]){'*', (char)('0' + memory.scale)}, 2);
    }
    print_offset(out, memory.value);
    text_add_char(out, ']');
}

/* Shows the two halves of a source position, and the pattern in a mask. */
static void print_hexadecimal(Text *out, uint64_t bits)
{
    text_add(out, "0x");
    for (int shift = (63 - __builtin_clzll(bits | 1)) / 4 * 4; shift >= 0; shift -= 4)
        text_add_char(out, "0123456789abcdef"[bits >> shift & 15]);
}

static void print_immediate(Text *out, Operand operand)
{
    if (!operand.symbol) {
        text_add_integer(out, operand.value);
    } else if (operand.symbol->kind == SYMBOL_CONSTANT) {
        print_hexadecimal(out, (uint64_t)operand.symbol->bits);
    } else {
        text_add(out, "offset ");
        print_symbol(out, operand.symbol);
        print_offset(out, operand.value);
    }
}

static void print_operand(Text *out, const Instr *instr, int index)
{
    static const int sizes[] = {
        [WIDTH_8] = 1,    [WIDTH_32] = 4,         [WIDTH_64] = 8,         [WIDTH_FOUR_BYTES] = 4,
        [WIDTH_REAL] = 8, [WIDTH_XMM] = XMM_SIZE, [WIDTH_WIDE] = YMM_SIZE};
    static const char *const pointers[] = {
        [0] = "",           [1] = "byte ptr ",     [2] = "word ptr ",     [4] = "dword ptr ",
        [8] = "qword ptr ", [16] = "xmmword ptr ", [32] = "ymmword ptr ", [64] = "zmmword ptr "};
    Operand operand = instr->operands[index];
    Width width = instr_table[instr->op].operands[index].width;
    int size = width == WIDTH_OWN ? instr->size : sizes[width];
    if (width == WIDTH_WIDE && instr->is_zmm)
        size = ZMM_SIZE;
    if (operand.kind == OPERAND_REGISTER) {
        print_register(out, operand.reg, size);
    } else if (operand.kind == OPERAND_MEMORY) {
        text_add(out, pointers[size]);
        print_address(out, operand);
    } else if (operand.kind == OPERAND_IMMEDIATE) {
        print_immediate(out, operand);
    } else if (operand.kind == OPERAND_MASK) {
        text_add_bytes(out, (char[]){'k', (char)('0' + operand.value)}, 2);
    } else {
        print_symbol(out, operand.symbol);
    }
}

void x86_print_instr(Text *out, const Instr *instr)
{
    if (instr->is_vex)
        text_add_char(out, 'v');
    text_add(out, instr_table[instr->op].mnemonic);
    if (instr_is(instr, CONDITIONAL))
        text_add(out, condition_suffix(instr->condition));
    if (instr->is_zmm && instr_is(instr, ZMM_ADDS_Q))
        text_add_char(out, 'q');
    for (int i = 0; i < MAX_OPERANDS && instr->operands[i].kind; i++) {
        if (i == 1 && instr_is(instr, TWO_ADDRESS) && !instr->is_vex &&
            same_operand(instr->operands[0], instr->operands[1]))
            continue;
        if (i == 0)
            text_add_char(out, '\t');
        else
            text_add_bytes(out, ", ", 2);
        print_operand(out, instr, i);
        if (i == 0 && instr_is(instr, MASKED))
            text_printf(out, "{k%d}%s", instr->condition, instr_is(instr, ZEROES) ? "{z}" : "");
        if (i == 0 && instr->is_vex && instr_is(instr, KEEPS_UPPER_HALF)) {
            text_add_bytes(out, ", ", 2);
            print_operand(out, instr, 0);
        }
    }
}

typedef struct {
    Text *out;
    const Module *module;
    Symbol *label;    /* waits for the line of the next instruction */
    const Quad *quad; /* the last one shown */
    int line;         /* likewise */
    const MachineFunction *function;
    int located_line; /* the last one in the table of lines */
    FrameState frame; /* as last described */
} Printer;

/* ---- Comments, for -fverbose-asm ---- */

/* No byte of a user's text may end the comment. */
static void print_comment_text(Text *out, const char *text, size_t length)
{
    for (size_t i = 0; i < length; i++)
        text_add_char(out, (unsigned char)text[i] < ' ' || text[i] == '\x7f' ? ' ' : text[i]);
}

static void print_source_line(Printer *printer, int line)
{
    if (line == printer->line || line < 1 || line >= printer->module->source_lines.count)
        return;
    printer->line = line;
    const char *start = printer->module->source_lines.items[line - 1];
    const char *end = printer->module->source_lines.items[line];
    while (start < end && (unsigned char)*start <= ' ')
        start++;
    end = end - start > MAX_SOURCE_COMMENT ? start + MAX_SOURCE_COMMENT : end;
    while (start < end && (unsigned char)end[-1] <= ' ')
        end--;
    text_printf(printer->out, "\t# line %d: ", line);
    print_comment_text(printer->out, start, (size_t)(end - start));
    text_add_char(printer->out, '\n');
}

static void print_origin(Printer *printer, const Quad *quad)
{
    if (!quad || quad == printer->quad)
        return;
    printer->quad = quad;
    print_source_line(printer, quad->pos.line);
    Text text = {0};
    quote_quad(&text, quad);
    text_add(printer->out, "\t#   ");
    print_comment_text(printer->out, text_string(&text), text.length);
    text_add_char(printer->out, '\n');
    text_free(&text);
}

static void print_slot_names(Text *out, const Instr *instr)
{
    const Symbol *shown = NULL;
    for (int i = 0; i < MAX_OPERANDS; i++) {
        const Symbol *slot = instr->operands[i].symbol;
        if (slot && slot != shown && slot->kind == SYMBOL_SLOT && slot->name) {
            text_add(out, "\t# ");
            print_comment_text(out, slot->name, strlen(slot->name));
            shown = slot;
        }
    }
}

/* ---- Lines and frames, for -g ---- */

static void print_location(Printer *printer, Pos pos)
{
    if (pos.line < 1 || pos.line == printer->located_line)
        return;
    printer->located_line = pos.line;
    text_printf(printer->out, "\t.loc\t1 %d %d\n", pos.line, pos.column);
}

/* What sets up the variables counts as part of the header, so that a breakpoint on the subprogram
 * comes after it. */
static void locate(Printer *printer, const Quad *quad)
{
    const DebugScope *scope = debug_scope_of(printer->function->source);
    if (quad &&
        !(scope && quad->pos.line == scope->begin.line && quad->pos.column == scope->begin.column))
        print_location(printer, quad->pos);
}

static void describe_frame(Printer *printer, FrameState state)
{
    if (state == FRAME_UNCHANGED || state == printer->frame)
        return;
    printer->frame = state;
    if (!printer->module->options->debug_info)
        return;
    if (!printer->module->keeps_frame_pointer)
        text_printf(printer->out, "\t.cfi_def_cfa_offset\t%d\n",
                    8 + (state == FRAME_MADE ? printer->function->frame_size : 0));
    else if (state == FRAME_ABSENT)
        text_add(printer->out, "\t.cfi_def_cfa\trsp, 8\n\t.cfi_restore\trbp\n");
    else
        text_printf(printer->out, "\t.cfi_def_cfa\t%s, 16\n\t.cfi_offset\trbp, -16\n",
                    state == FRAME_MADE ? "rbp" : "rsp");
}

/* ---- Functions ---- */

static bool print_waiting_label(Printer *printer)
{
    if (!printer->label)
        return false;
    print_symbol(printer->out, printer->label);
    text_add_char(printer->out, ':');
    printer->label = NULL;
    return true;
}

static void start_label(Printer *printer, Symbol *label)
{
    if (print_waiting_label(printer))
        text_add_char(printer->out, '\n');
    printer->label = label;
}

static void print_line(Printer *printer, const Instr *instr)
{
    Text *out = printer->out;
    const CodegenOptions *options = printer->module->options;
    if (options->verbose_asm)
        print_origin(printer, instr->quad);
    if (options->debug_info)
        locate(printer, instr->quad);
    print_waiting_label(printer);
    text_add_char(out, '\t');
    x86_print_instr(out, instr);
    if (options->verbose_asm)
        print_slot_names(out, instr);
    text_add_char(out, '\n');
    if (instr->op == X_CALL || instr->op == X_TAIL_CALL)
        add_call_site(out, printer->function, instr, printer->frame == FRAME_MADE);
    if (instr->op == X_JCC)
        instr->operands[0].symbol->frame = printer->frame;
    describe_frame(printer, instr->frame);
}

static void print_block(Printer *printer, const MachineBlock *block)
{
    if (block->most_padding)
        text_printf(printer->out, "\t.p2align\t6,,%d\n", block->most_padding);
    describe_frame(printer, block->frame);
    if (block->label) {
        start_label(printer, block->label);
        printer->located_line = 0; /* a debugger stops only where a line is said to start */
    }
    for (const Instr *instr = block->first; instr; instr = instr->next) {
        if (instr->op == X_LABEL) {
            start_label(printer, instr->operands[0].symbol);
            describe_frame(printer, instr->operands[0].symbol->frame);
        } else {
            print_line(printer, instr);
        }
    }
}

static void print_jump_table(Text *out, const JumpTable *table)
{
    text_add(out, "\t.section\t.rodata\n\t.balign\t8\n");
    print_symbol(out, table->label);
    text_add(out, table->targets.count > 0 ? ":" : ":\n");
    for (int i = 0; i < table->targets.count; i++) {
        text_add(out, "\t.quad\t");
        print_symbol(out, table->targets.items[i]);
        text_add_char(out, '\n');
    }
    text_add(out, "\t.text\n");
}

void x86_print_function(Text *out, const MachineFunction *function)
{
    Symbol *symbol = routine_symbol(function->module, function->source);
    text_printf(out, "\n\t.type\t%s, @function\n", symbol->name);
    Printer printer = {.out = out,
                       .module = function->module,
                       .label = symbol,
                       .function = function,
                       .frame = FRAME_ABSENT};
    bool is_described = function->module->options->debug_info;
    if (function->is_aligned)
        text_add(out, "\t.p2align\t4\n");
    print_unwinding(function->module, out, "startproc");
    if (is_described)
        print_location(&printer, function->source->pos);
    for (int i = 0; i < function->blocks.count; i++)
        print_block(&printer, function->blocks.items[i]);
    print_block(&printer, function->rare_paths);
    if (is_described)
        text_printf(out, ".Lend.%s:\t.cfi_endproc\n", symbol->name);
    text_printf(out, "\t.size\t%s, . - %s\n", symbol->name, symbol->name);
    for (int i = 0; i < function->jump_tables.count; i++)
        print_jump_table(out, &function->jump_tables.items[i]);
}
