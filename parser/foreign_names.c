/* Names from the libraries of Pascal and C. Both the recovery and sema meet them. */
#include "parser/foreign_names.h"

#include "support/text.h"

typedef struct {
    const char *names[9], *advice;
} ForeignNames;

static const ForeignNames routines[] = {
    {{"write", "writeln", "print", "printf"},
     "PCL prints with writeString, writeInteger, writeReal, writeChar and writeBoolean, and "
     "\"\\n\" ends a line"},
    {{"read", "readln", "readkey", "scanf"},
     "PCL reads with n := readInteger(), readReal, readChar, readBoolean and readString"},
    {{"eof", "eoln"},
     "readChar() gives '\\n' at the end of a line, and '\\0' at that of the input"},
    {{"exit", "halt"}, "'return' leaves a subprogram or the program"},
    {{"inc", "succ"}, "write n := n + 1"},
    {{"dec", "pred"}, "write n := n - 1"},
    {{"sqr"}, "write x * x"},
    {{"odd"}, "write n mod 2 <> 0"},
    {{"power"}, "multiply in a loop, or write exp(y * ln(x))"},
    {{"frac"}, "write x - trunc(x)"},
    {{"length", "high", "sizeof"}, "pass an array's length in a parameter of its own"},
    {{"low"}, "indices start at 0"},
    {{"setlength", "getmem", "malloc"}, "'new [n] p' makes an array for a p of type '^array of t'"},
    {{"freemem"}, "write 'dispose p', or 'dispose [] p' for an array"},
    {{"assigned"}, "write p <> nil"},
    {{"random", "randomize"}, "PCL has no random numbers; write a generator of your own"},
    {{"concat", "upcase", "uppercase", "lowercase", "inttostr", "strtoint"},
     "PCL has no routines on strings; work on an array of char in a loop"},
    {{"clrscr", "gotoxy", "textcolor", "textbackground", "delay", "keypressed"},
     "PCL has no unit 'crt'; remove the call"},
    {{"assign", "assignfile", "reset", "rewrite", "closefile"},
     "PCL has no files; it reads standard input and writes standard output"},
};

static const ForeignNames constants[] = {
    {{"null"}, "the pointer to nothing is 'nil'"},
    {{"maxint", "maxlongint"}, "the largest integer is 9223372036854775807"},
};

static const char *find_advice(const ForeignNames *table, int count, const char *name)
{
    for (int i = 0; i < count; i++)
        for (const char *const *each = table[i].names; *each; each++)
            if (equal_ignoring_case(*each, name))
                return table[i].advice;
    return NULL;
}

const char *advice_on_routine(const char *name)
{
    return find_advice(routines, COUNT_OF(routines), name);
}

const char *advice_on_constant(const char *name)
{
    return find_advice(constants, COUNT_OF(constants), name);
}
