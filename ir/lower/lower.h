/* Lowering: from a checked syntax tree to quadruples. */
#ifndef IR_LOWER_LOWER_H
#define IR_LOWER_LOWER_H

#include "ir/ir.h"
#include "parser/parser.h"

/* The program is not in SSA form, and has every run-time check. It lives in `arena` and keeps
 * nothing of the tree. For `keeps_lengths`, see has_length in ir/ir.h. */
Program *lower_program(const SyntaxTree *tree, Arena *arena, const char *source_name,
                       bool keeps_lengths);

#endif
