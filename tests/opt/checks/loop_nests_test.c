/* -O3 removes at least 95 % of the bounds checks that regular loop nests run, however the tables
 * are laid out. The sizes come from the input. */
#include "tests/opt/statistics.h"

enum {
    N = 24,
    M = 40
};

/* From `first` up to `limit` - 1, or from `first` down to `last`. */
#define UP(i, first, limit, body)                                                      \
    "begin " i " := " first "; while " i " < " limit " do begin " body "; " i " := " i \
    " + 1 end end"
#define DOWN(i, first, last, body)                                                     \
    "begin " i " := " first "; while " i " >= " last " do begin " body "; " i " := " i \
    " - 1 end end"
#define GRID(rows, columns, body) UP("i", "0", rows, UP("j", "0", columns, body))

#define ROWS(t, rows, columns) \
    "new [" rows "] " t "; " UP("i", "0", rows, "new [" columns "] " t "^[i]") ";"
#define LOCALS "var i, j, k, s : integer;"

typedef struct {
    const char *locals, *block;
    int checks; /* the indexes that the program evaluates, or the least number of them */
} Nest;

/* clang-format off */
static const Nest nests[] = {
    /* Products of matrices. */
    {"", "new [n * m] x; new [m * n] y; new [n * n] z;"
     GRID("n", "n", UP("k", "0", "m", "z^[i*n + j] := z^[i*n + j] + x^[i*m + k] * y^[k*n + j]")),
     4 * N * N * M},
    {"", ROWS("a", "n", "m") ROWS("b", "m", "n") ROWS("c", "n", "n")
     GRID("n", "n", UP("k", "0", "m", "c^[i]^[j] := c^[i]^[j] + a^[i]^[k] * b^[k]^[j]")),
     8 * N * N * M},
    {"function matrix(n, m : integer) : ^array of ^array of integer;" LOCALS
     "begin " ROWS("result", "n", "m") " end;"
     "procedure product(var a, b, c : array of ^array of integer; n, m, p : integer);" LOCALS
     "begin " GRID("n", "p", "s := 0;" UP("k", "0", "m", "s := s + a[i]^[k] * b[k]^[j]")
                   "; c[i]^[j] := s") " end;",
     "a := matrix(n, n); product(matrix(n, m)^, matrix(m, n)^, a^, n, m, n);"
     "b := matrix(n, m); product(a^, matrix(n, m)^, b^, n, n, m)",
     8 * N * N * M},
    /* A transposition, at a size that changes. */
    {"", UP("k", "0", "2", "n := n + 1;" ROWS("a", "n", "n") ROWS("b", "n", "n")
            GRID("n", "n", "b^[i]^[j] := a^[j]^[i] + 1")),
     8 * N * N},
    /* Shortest paths, in a corner of a sized array. */
    {"var d : array [99] of array [99] of integer;",
     UP("k", "0", "n", GRID("n", "n", "if d[i][k] + d[k][j] <= d[i][j] then d[i][j] := 1")),
     6 * N * N * N},

    /* Stencils. */
    {"procedure step(var a, b : array of integer; w, h : integer);" LOCALS
     "begin " UP("i", "1", "h - 1", UP("j", "1", "w - 1",
         "b[i*w + j] := a[i*w + j - 1] + a[i*w + j + 1] + a[(i - 1)*w + j] + a[(i + 1)*w + j]"))
     " end;",
     "new [n * m] x; new [n * m] y; step(x^, y^, m, n); step(y^, x^, m, n)",
     10 * (N - 2) * (M - 2)},
    {"", ROWS("a", "n + 2", "m + 2") ROWS("b", "n + 2", "m + 2")
     UP("k", "0", "3", UP("i", "1", "n + 1", UP("j", "1", "m + 1",
         "b^[i]^[j] := a^[i - 1]^[j] + a^[i + 1]^[j] + a^[i]^[j - 1] + a^[i]^[j + 1]"))
        "; c := a; a := b; b := c"),
     30 * N * M},
    {"", "new [n * m] x;"
     GRID("n", "m", "s := 1; if i > 0 then s := s + x^[(i - 1)*m + j];"
                    "if j + 1 < m then s := s + x^[i*m + j + 1]; x^[i*m + j] := s"),
     3 * N * M - N - M},

    /* Tables of dynamic programming. */
    {"function common(var p, q : array of integer; n, m : integer) : integer;" LOCALS
     "t : ^array of ^array of integer; begin " ROWS("t", "n + 1", "m + 1")
     GRID("n + 1", "m + 1",
          "if (i = 0) or (j = 0) then t^[i]^[j] := 0 "
          "else if p[i - 1] = q[j - 1] then t^[i]^[j] := t^[i - 1]^[j - 1] + 1 "
          "else if t^[i - 1]^[j] > t^[i]^[j - 1] then t^[i]^[j] := t^[i - 1]^[j] "
          "else t^[i]^[j] := t^[i]^[j - 1]")
     "; result := t^[n]^[m]; dispose [] t end;",
     "new [n] x; new [m] y; x^[3] := 1; s := common(x^, y^, n, m) + common(y^, x^, m, n)",
     12 * N * M},
    {"", ROWS("a", "n + 1", "m + 1") "new [n] x;" UP("i", "0", "n", "x^[i] := i mod 5 + 1") ";"
     UP("i", "1", "n + 1", UP("j", "0", "m + 1",
        "if x^[i - 1] <= j then a^[i]^[j] := a^[i - 1]^[j] + a^[i - 1]^[j - x^[i - 1]] + 1 "
        "else a^[i]^[j] := a^[i - 1]^[j]")),
     5 * N * M},
    {"", "new [m + 1] x; x^[0] := 1;"
     UP("i", "1", "n", DOWN("j", "m", "i", "x^[j] := x^[j] + x^[j - i]")),
     3 * (N - 1) * (M - N)},
    {"", "new [(n + 1) * (m + 1)] x;"
     DOWN("i", "n - 1", "0", DOWN("j", "m - 1", "0",
          "x^[i*(m + 1) + j] := x^[(i + 1)*(m + 1) + j] + x^[i*(m + 1) + j + 1] + 1")),
     3 * N * M},
    /* Pascal's triangle, whose rows differ in length. */
    {"", "new [m] a;"
     UP("i", "0", "m", "new [i + 1] a^[i];" UP("j", "0", "i + 1",
        "if (j = 0) or (j = i) then a^[i]^[j] := 1 "
        "else a^[i]^[j] := a^[i - 1]^[j - 1] + a^[i - 1]^[j]")),
     3 * (M - 1) * (M - 2)},
};
/* clang-format on */

static long checks_run(const char *level)
{
    Outcome run = shell("echo %d %d | pclc run -w --interpret --stats %s p.pcl", N, M, level);
    return statistic(run, "bounds-checks");
}

TEST_ROWS(few_checks_run_in_a_regular_nest, COUNT_OF(nests))
{
    write_test_file("p.pcl", arena_printf(test_arena(),
                                          "program p; var n, m : integer;" LOCALS
                                          "x, y, z : ^array of integer;\n"
                                          "a, b, c : ^array of ^array of integer;\n%s\n"
                                          "begin n := readInteger(); m := readInteger();\n%s end.",
                                          nests[row].locals, nests[row].block));
    ck_assert_int_ge(checks_run("-O0"), nests[row].checks);
    ck_assert_int_le(checks_run("-O3"), nests[row].checks / 20);
}
