/* -g: the metadata from which LLVM makes line tables and backtraces.
 *
 * Each function is a `DISubprogram`, and each instruction ends in the `DILocation` of its
 * quadruple. Variables are not described. */
#include "codegen/llvm/writer.h"

#include "ir/debug.h"
#include "support/os/system.h"

const char *debug_subprogram(Writer *writer, const Function *function)
{
    if (!writer->has_debug_info)
        return "";
    const DebugScope *scope = debug_scope_of(function);
    const char *name = scope ? scope->name : function->name;
    bool is_main = function == function->program->main;
    int node = NODE_SUBPROGRAMS + writer->subprograms.count;
    VEC_PUSH(&writer->arena, &writer->subprograms,
             arena_printf(&writer->arena,
                          "!%d = distinct !DISubprogram(name: %s, file: !%d, line: %d, scopeLine: "
                          "%d, type: !DISubroutineType(types: !{}), spFlags: DISPFlagDefinition%s, "
                          "unit: !%d)\n",
                          node, llvm_string(writer, name, strlen(name)), NODE_FILE,
                          function->pos.line, scope ? scope->begin.line : function->pos.line,
                          is_main ? " | DISPFlagMainSubprogram" : "", NODE_UNIT));
    return spell(writer, "!dbg !%d ", node);
}

const char *debug_location(Writer *writer, const Quad *quad)
{
    if (!writer->has_debug_info)
        return "";
    /* LLVM keeps a column in 16 bits, and takes 0 for an unknown one. */
    int column = quad->pos.column <= UINT16_MAX ? quad->pos.column : 0;
    return spell(writer, ", !dbg !DILocation(line: %d, column: %d, scope: !%d)", quad->pos.line,
                 column, NODE_SUBPROGRAMS + writer->subprograms.count - 1);
}

void print_debug_metadata(Writer *writer, const Program *program)
{
    const char *name = program->source_name, *folder = current_folder(&writer->arena);
    Text *out = writer->out;
    text_printf(out, "\n!llvm.dbg.cu = !{!%d}\n", NODE_UNIT);
    text_printf(out, "!llvm.module.flags = !{!%d, !%d}\n", NODE_DWARF_VERSION, NODE_DEBUG_VERSION);
    text_printf(out, "!%d = !{i32 7, !\"Dwarf Version\", i32 4}\n", NODE_DWARF_VERSION);
    text_printf(out, "!%d = !{i32 2, !\"Debug Info Version\", i32 3}\n", NODE_DEBUG_VERSION);
    text_printf(out, "!%d = !DIFile(filename: %s, directory: %s)\n", NODE_FILE,
                llvm_string(writer, name, strlen(name)),
                llvm_string(writer, folder, strlen(folder)));
    text_printf(out,
                "!%d = distinct !DICompileUnit(language: DW_LANG_Pascal83, file: !%d, producer: "
                "\"pclc " PCLC_VERSION "\", emissionKind: FullDebug)\n",
                NODE_UNIT, NODE_FILE);
    for (int i = 0; i < writer->subprograms.count; i++)
        text_add(out, writer->subprograms.items[i]);
}
