/* The pieces of notation that stored quadruples and dumps share. */
#ifndef IR_NOTATION_H
#define IR_NOTATION_H

#include "ir/ir.h"
#include "support/text.h"

/* The first line of stored quadruples. */
#define IMM_HEADER "; pclc-imm "
#define IMM_VERSION "1"

/* The size that an operator has when its spelling gives none. */
enum {
    DEFAULT_SIZE = 8
};

/* The spelling, with whatever the operands do not tell: `+`, `set<`, `array.1`, `:=.length`. */
void print_operator(Text *out, const Quad *quad);

/* No constant holds a comma or a blank, so a script can split a quadruple at its commas. */
void print_constant(Text *out, const Value *constant);

/* In double quotes, with PCL's escapes and \xHH. */
void print_quoted(Text *out, const char *bytes, size_t length);

/* A branch on `x <> false`, which is written `ifb`. */
bool is_ifb(const Quad *quad);

bool is_named_result(const Value *value);

/* The variable that goes by `$$`, or NULL. Inlined callees bring results of their own, which are
 * shown as temporaries. */
Value *result_variable_of(const Function *function);

#endif
