/* The shapes. Every value depends on the input and reaches the output, so that neither compiler
 * can save itself the work, and stays small, so that the C never overflows. */
#include "lab/bench/compile/shapes.h"

enum {
    FUNCTION_LINES = 50, /* about, in the typical shape */
    LOCALS = 4
};

/* `locals` is a list of integer variables, such as "i, j", and `labels` is one of labels, or NULL.
 */
static void open_labelled_function(Writer *writer, const char *name, int number, const char *locals,
                                   const char *labels)
{
    write_line(writer, "{function|long} %s%d({x, y : integer|long x, long y}){ : integer;|}", name,
               number);
    if (labels)
        write_line(writer, "{  label %s;|}", labels);
    open_block(writer, "{  var %s : integer;|}", locals);
    write_line(writer, "{|long %s, result = 0;}", locals);
}

static void open_function(Writer *writer, const char *name, int number, const char *locals)
{
    open_labelled_function(writer, name, number, locals, NULL);
}

static void close_function(Writer *writer)
{
    write_line(writer, "{|return result;}");
    close_block(writer);
}

static void open_loop(Writer *writer, const char *counter, const char *limit)
{
    write_line(writer, "%s {:=|=} 0;", counter);
    open_block(writer, "while {|(}%s < %s{ do|)}", counter, limit);
}

static void close_loop(Writer *writer, const char *counter)
{
    write_line(writer, "%s {:=|=} %s + 1;", counter, counter);
    close_block(writer);
}

static char any_local(Writer *writer)
{
    return (char)('a' + random_below(writer, LOCALS));
}

static void write_arithmetic(Writer *writer)
{
    char target = any_local(writer), operand = any_local(writer);
    int factor = 2 + random_below(writer, 30);
    if (random_below(writer, 2))
        write_line(writer, "%c {:=|=} (%c * %d + %c - y) {mod|%%} 1009;", target, target, factor,
                   operand);
    else
        write_line(writer, "%c {:=|=} %c {div|/} 2 + %c {div|/} %d + x;", target, target, operand,
                   factor);
}

static void write_branch(Writer *writer)
{
    char left = any_local(writer), right = any_local(writer);
    open_block(writer, "if {|(}(%c > %d) {and|&&} (%c < x){ then|)}", left,
               random_below(writer, 500), right);
    write_arithmetic(writer);
    open_else(writer);
    write_line(writer, "count {:=|=} count + 1;");
    write_arithmetic(writer);
    close_block(writer);
}

static void write_array_loop(Writer *writer)
{
    char local = any_local(writer);
    open_loop(writer, "i", "length");
    if (random_below(writer, 2)) {
        write_line(writer, "table[i] {:=|=} (table[i + 1] + %c * i) {mod|%%} 997;", local);
    } else {
        open_block(writer, "if {|(}table[i] > %c{ then|)}", local);
        write_line(writer, "%c {:=|=} table[i] - %d;", local, random_below(writer, 100));
        close_block(writer);
    }
    close_loop(writer, "i");
}

static void write_matrix_loop(Writer *writer)
{
    open_loop(writer, "i", "length");
    open_loop(writer, "j", "i");
    write_line(writer, "grid[i][j] {:=|=} grid[j][i] * 0.5 + %c;", any_local(writer));
    close_loop(writer, "j");
    close_loop(writer, "i");
}

static void write_typical_function(Writer *writer, int number)
{
    static void (*const statements[])(Writer *) = {
        write_arithmetic, write_arithmetic, write_branch,      write_branch,
        write_array_loop, write_array_loop, write_matrix_loop,
    };
    open_function(writer, "step", number, "a, b, c, d, i, j");
    write_line(writer, "a {:=|=} x; b {:=|=} y; c {:=|=} count {mod|%%} 64; d {:=|=} %d;", number);
    for (int i = 0; i < 7; i++)
        statements[random_below(writer, COUNT_OF(statements))](writer);
    if (number > 0)
        write_line(writer, "d {:=|=} d + step%d(a, b);", random_below(writer, number));
    write_line(writer, "result {:=|=} (a + b + c + d) {mod|%%} 1009;");
    close_function(writer);
}

static void write_typical(Writer *writer, int lines)
{
    int functions = MAX(lines / FUNCTION_LINES, 1);
    write_line(writer, "{var grid : array [16] of array [16] of real;|double grid[16][16];}");
    for (int number = 0; number < functions; number++)
        write_typical_function(writer, number);
    open_function(writer, "work", 0, "i");
    for (int number = 0; number < functions; number++)
        write_line(writer, "result {:=|=} step%d(x, result);", number);
    write_line(writer, "result {:=|=} result + {trunc|(long)}(grid[2][1]);");
    close_function(writer);
}

static void write_statements(Writer *writer, int count)
{
    open_function(writer, "work", 0, "a, b, c, d");
    write_line(writer, "a {:=|=} x; b {:=|=} y; c {:=|=} x + 1; d {:=|=} y + 1;");
    for (int i = 0; i < count; i++) {
        if (i % 2)
            write_arithmetic(writer);
        else
            write_line(writer, "table[%d] {:=|=} table[%d] {div|/} 2 + %c;", i / 2 % 256,
                       (i / 2 + 249) % 256, any_local(writer));
    }
    write_line(writer, "result {:=|=} a + b + c + d + table[0];");
    close_function(writer);
}

static void write_ifs(Writer *writer, int count)
{
    open_function(writer, "work", 0, "a, b, c, d");
    write_line(writer, "a {:=|=} x; b {:=|=} y; c {:=|=} x + 1; d {:=|=} y + 1;");
    for (int i = 0; i < count; i++) {
        open_block(writer, "if {|(}%c > %d{ then|)}", 'a' + i % LOCALS, i % 500);
        write_arithmetic(writer);
        close_block(writer);
    }
    write_line(writer, "result {:=|=} a + b + c + d;");
    close_function(writer);
}

static void write_loops(Writer *writer, int count)
{
    open_function(writer, "work", 0, "a, b, c, d, i");
    write_line(writer, "a {:=|=} x; b {:=|=} y; c {:=|=} x + 1; d {:=|=} y + 1;");
    for (int i = 0; i < count; i++)
        write_array_loop(writer);
    write_line(writer, "result {:=|=} a + b + c + d + table[0];");
    close_function(writer);
}

/* "v0, v1, ...", for the stem "v". */
static Text name_list(const char *stem, int count)
{
    Text list = {0};
    for (int i = 0; i < count; i++)
        text_printf(&list, "%s%s%d", i > 0 ? ", " : "", stem, i);
    return list;
}

/* Opens `work0` with the counter v0, and with variables v1 to v`count` that all differ. */
static void open_with_variables(Writer *writer, int count, const char *labels)
{
    Text locals = name_list("v", count + 1);
    open_labelled_function(writer, "work", 0, text_string(&locals), labels);
    text_free(&locals);
    for (int i = 1; i <= count; i++)
        write_line(writer, "v%d {:=|=} x + %d;", i, i);
}

static void close_with_sum(Writer *writer, int count)
{
    for (int i = 1; i <= count; i++)
        write_line(writer, "result {:=|=} result + v%d;", i);
    close_function(writer);
}

static void write_live_variables(Writer *writer, int count)
{
    open_with_variables(writer, count, NULL);
    open_loop(writer, "v0", "length");
    for (int i = 1; i <= count; i++)
        write_line(writer, "v%d {:=|=} v%d {div|/} 2 + v%d {div|/} 4 + v0;", i, i,
                   1 + random_below(writer, count));
    close_loop(writer, "v0");
    close_with_sum(writer, count);
}

/* Every variable is live in every block. */
static void write_guarded_variables(Writer *writer, int count)
{
    open_with_variables(writer, count, NULL);
    open_loop(writer, "v0", "length");
    for (int i = 1; i <= count; i++) {
        open_block(writer, "if {|(}v%d > v0 * %d{ then|)}", 1 + random_below(writer, count), i);
        write_line(writer, "v%d {:=|=} v%d + 1;", i, i);
        open_else(writer);
        write_line(writer, "{writeInteger(|printf(\"%%ld\", }v%d);",
                   1 + random_below(writer, count));
        close_block(writer);
    }
    close_loop(writer, "v0");
    close_with_sum(writer, count);
}

/* In full SSA form each variable would have a phi with an operand for each exit. */
static void write_exits(Writer *writer, int count)
{
    open_with_variables(writer, count, "done");
    open_loop(writer, "v0", "length");
    for (int i = 1; i <= count; i++) {
        write_line(writer, "v%d {:=|=} v%d + table[v0] + v0;", i, i);
        write_line(writer, "if {|(}v%d > x * 2 + %d{ then|)} goto done;", i, i);
    }
    close_loop(writer, "v0");
    write_line(writer, "done: ;");
    close_with_sum(writer, count);
}

/* Each test has all later labels in its dominance frontier. */
static void write_ladder(Writer *writer, int count)
{
    Text labels = name_list("undo", count);
    open_labelled_function(writer, "work", 0, "a", text_string(&labels));
    text_free(&labels);
    write_line(writer, "a {:=|=} x;");
    for (int i = 0; i < count; i++) {
        write_line(writer, "a {:=|=} (a * 7 + y) {mod|%%} 1009;");
        write_line(writer, "if {|(}a < %d{ then|)} goto undo%d;", 1 + i % 20, i);
    }
    for (int i = count - 1; i >= 0; i--)
        write_line(writer, "undo%d: result {:=|=} (result * 3 + a) {mod|%%} 1009;", i);
    close_function(writer);
}

/* A state machine. Its tests become one jump table, and each arm gets a copy of the jump. */
static void write_states(Writer *writer, int count)
{
    open_function(writer, "work", 0, "state");
    write_line(writer, "state {:=|=} y;");
    open_block(writer, "while {|(}x > 0{ do|)}");
    write_line(writer, "x {:=|=} x - 1;");
    for (int i = 0; i < count; i++) {
        int even = random_below(writer, count), odd = random_below(writer, count);
        open_block(writer, "if {|(}state {=|==} %d{ then|)}", i);
        write_line(writer, "result {:=|=} result + x * %d;", i);
        write_line(
            writer,
            "if {|(}result {mod|%%} 2 > 0{ then|)} state {:=|=} %d{|;} else state {:=|=} %d;", odd,
            even);
        close_before_else(writer);
    }
    write_line(writer, "x {:=|=} 0;");
    close_block(writer);
    close_function(writer);
}

static void write_nest(Writer *writer, int depth)
{
    Text locals = name_list("v", depth);
    open_function(writer, "work", 0, text_string(&locals));
    text_free(&locals);
    for (int i = 0; i < depth; i++) {
        write_line(writer, "v%d {:=|=} result {mod|%%} 2;", i);
        open_block(writer, "while {|(}v%d + result < x{ do|)}", i);
        write_line(writer, "result {:=|=} result + 1;");
    }
    for (int i = depth - 1; i >= 0; i--) {
        write_line(writer, "v%d {:=|=} v%d + 1;", i, i);
        close_block(writer);
    }
    close_function(writer);
}

static void write_call_chain(Writer *writer, int length)
{
    for (int i = 0; i < length; i++) {
        open_function(writer, i + 1 < length ? "link" : "work", i + 1 < length ? i : 0, "a");
        write_line(writer, "a {:=|=} (x * %d + y) {mod|%%} 1009;", 2 + random_below(writer, 30));
        if (i > 0)
            write_line(writer, "result {:=|=} link%d(a, x);", i - 1);
        write_line(writer, "result {:=|=} result + a;");
        close_function(writer);
    }
}

const Shape shapes[] = {
    {"typical", write_typical, 1000, false, "lines of small functions"},
    {"statements", write_statements, 1000, true, "statements in one block"},
    {"ifs", write_ifs, 1000, true, "ifs in one function"},
    {"loops", write_loops, 100, true, "loops in one function"},
    {"live", write_live_variables, 300, true, "variables live in one loop"},
    {"guarded", write_guarded_variables, 300, true, "variables live through as many ifs"},
    {"exits", write_exits, 300, true, "variables set in a loop with as many exits"},
    {"ladder", write_ladder, 300, true, "gotos to labels that run into one another"},
    {"states", write_states, 300, true, "states of a machine, as a chain of else-ifs"},
    {"nest", write_nest, 30, true, "loops inside one another"},
    {"calls", write_call_chain, 1000, true, "functions in a chain of calls"},
    {0},
};

void shape_write(const Shape *shape, int size, Writer *writer)
{
    write_line(writer, "{program %s;|#include <stdio.h>}", shape->name);
    write_line(writer, "{var table : array [256] of integer;|long table[256];}");
    write_line(writer, "{var input, length, count : integer;|long input, length, count;}");
    shape->write(writer, size);
    open_block(writer, "{|int main(void)}");
    write_line(writer, "{input := readInteger();|if (scanf(\"%%ld\", &input) != 1) return 1;}");
    write_line(writer, "length {:=|=} input {mod|%%} 16;");
    /* With one call a small `work0` would be inlined, and so be another program than a large one.
     */
    write_line(writer, "{writeInteger(|printf(\"%%ld\", }work0(input, length));");
    write_line(writer, "{writeInteger(|printf(\"%%ld\", }work0(length, input));");
    close_program(writer);
}
