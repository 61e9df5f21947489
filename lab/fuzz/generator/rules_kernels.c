/* Kernels: loops that are long enough for a vector loop to run, in a procedure of their own.
 *
 * The templates here use the fixed names of that procedure. `i` goes from 20 to below `n`, and the
 * arrays are 20 longer than `n`, so it may be moved by `d` or by a small constant. Arrays of one
 * type are sometimes the same array. */
#include "lab/fuzz/generator/generator.h"

const Rule kernel_index_rules[] = {
    {24, ANY, "i"},
    {3, ANY, "i {+|-} {1|1|2|4|8|$small}"},
    {2, ANY, "i {+|-} d"},
    {1, ANY, "n + 19 - i"},
    {0},
};

const Rule kernel_element_rules[] = {
    {9, INT, "{a|b|c}[$kernel_index]"},
    {9, REAL, "{x|y}[$kernel_index]"},
    {9, CHAR, "{s|t}[$kernel_index]"},
    {9, BOOL, "{p|q}[$kernel_index]"},
    {0},
};

const Rule kernel_value_rules[] = {
    {20, ANY, "$kernel_element"},
    {2, INT | CHAR | REAL, "$literal"},
    {4, INT, "{i|d|$small|old|(i * d)|a[d + 20]|b[n div 2]|c[i div 2]}"},
    {8, NUMBER, "($kernel_element {+|-|*} $kernel_value)"},
    {2, INT, "{abs|-}($kernel_value)"},
    {3, INT, "($kernel_value {div|mod} {2|8|3|10|1000003|2147483647})"},
    {2, INT, "ord($kernel_element.char)"},
    {3, REAL,
     "{fabs($kernel_value)|sqrt(fabs($kernel_element))|($kernel_element / $kernel_value)}"},
    {3, REAL, "{($kernel_value.int * 0.5)|x[n div 2]|r}"},
    {5, CHAR, "chr({ord($kernel_element) $risk{* 2 }{+|-} $small|$kernel_value.int mod 64 + 100})"},
    {8, BOOL, "$kernel_test"},
    {3, BOOL, "{(not $kernel_value)|($kernel_element {and|or|=|<>} $kernel_value)}"},
    {0},
};

/* Elements are below 100 at first, so a test against an end of that range is seldom true. */
const Rule kernel_test_rules[] = {
    {6, ANY, "$as.int{($kernel_value $relation $kernel_value)}"},
    {6, ANY, "($kernel_value.int {< 2|> 96|= 7|= d})"},
    {2, ANY, "$as.real{($kernel_value $relation {$kernel_value|0|1.5})}"},
    {3, ANY, "($kernel_element.char {=|=|<>} {'a'|'q'|$kernel_element.char})"},
    {1, ANY, "(ord($kernel_element.char) $relation {98|121|200|256|d})"},
    {3, ANY, "{$kernel_element.bool|(not $kernel_element.bool)}"},
    {1, ANY, "(i $relation {30|n - 9|d + 60})"},
    {4, ANY, "($kernel_test {and|and|or} $kernel_test)"},
    {0},
};

const Rule kernel_work_rules[] = {
    {12, ANY, "$kernel_element := $kernel_value"},
    {5, ANY, "if $kernel_test then begin $kernel_work end{|| else begin $kernel_work end}"},
    {3, ANY,
     "$x={$kernel_element}if $kernel_test then $x := $kernel_value else $x := $kernel_value"},
    {3, NUMBER, "$x={$kernel_element}$v={$kernel_value}if $v {<|>} $x then $x := $v"},
    {1, INT, "$x={a[i]}$v={a[n div 2] + b[i]}if $v < $x then $x := $v"},
    {1, REAL, "$x={x[i]}$v={x[n div 2] * y[i]}if $v < $x then $x := {$v|-$v}"},
    {1, BOOL, "if p[n div 2] and q[i] then p[i] := {true|false}"},
    {4, INT, "sum := sum {+|-} $kernel_value"},
    {3, ANY, "if $kernel_test then sum := sum + 1"},
    {4, INT, "$v={$kernel_value}if $v {<|>|<=|>=} best then begin best := $v{||; k := i} end"},
    {2, ANY, "if $kernel_test then {k := 21|old := best|best := d * 256}"},
    {1, INT, "if a[i] {<|>} a[k] then k := i"},
    {3, REAL, "$v={$kernel_value}if $v {<|>|>=} r then r := $v"},
    {2, REAL,
     "$v={{(x[i] - 4) * (a[i] div 97)|(4 - x[i]) * c[i] / (b[i] mod 9)|fabs(x[i]) * c[i]}}"
     "if {$v < r|r < $v|not ($v <= r)} then r := $v"},
    /* The test is all that keeps the element inside its array, or nearly. */
    {2, ANY,
     "if {i < n - 30|i + 30 < n|(a[i] > d) and (i < 99)|(a[i] < 5) and (a[i] > n)|ord(s[i]) > n|"
     "$kernel_test and (n < 100)} then {q[i + 49] := true|sum := sum + c[i + 49]|t[i + 49] := "
     "s[i]}"},
    {2, INT, "{c[i] := $kernel_element - old|sum := sum + old}; old := $kernel_value"},
    {1, CHAR, "{t[i] := letter|if s[i] = letter then sum := sum + 1}; letter := s[i]"},
    {2, ANY,
     "if $kernel_test then begin j := {0|i mod 5}; while j < {3|d} do begin "
     "{sum := sum * 3 + j|a[i + j] := a[i + j] div 2 + old; old := a[i]|best := best - 1}; j := j "
     "+ 1 end end"},
    {1, ANY, "if $kernel_test then ok := {true|false|not ok}"},
    {3, ANY, "if $kernel_test then begin k := i; goto out end"},
    {2, ANY, "if $kernel_test then {writeInteger(i)|begin c[k mod 9] := i; k := k + 1 end}"},
    {0},
};

/* What an outer loop does with the sums `r` and `old` of its iteration `j`. */
const Rule kernel_tail_rules[] = {
    {6, ANY, "y[j{| + 120}] := r; c[j{| + 120}] := old"},
    {2, ANY, "if old + r > best then begin best := old; sum := j end"},
    {2, ANY, "if {old mod 2 = 0|r > 9|j > d} then c[j + 120] := old else y[j$risk{ * 9}] := r"},
    {1, ANY, "b[abs(old) mod 100 $risk{* 5}] := round(r)"},
    {1, ANY, "q[j + 20 + d$risk{ + n}] := old > r"},
    {1, ANY, "writeInteger(old{| div (j - d$precaution{ + 21})}); writeReal(r)"},
    {1, ANY, "if old + r > 9000 then goto out"},
    {0},
};

const Rule kernel_loop_rules[] = {
    {8, ANY,
     "i := 20; while i {< n|<= n - 1|<> n} do begin $kernel_work{||; $kernel_work.any}; i := i + 1 "
     "end"},
    {4, ANY,
     "i := n - 1; while i {>= 20|> 19} do begin $kernel_work{||; $kernel_work.any}; i := i - 1 "
     "end"},
    {1, ANY, "i := 20; while i < n do begin $kernel_work; i := i + 2 end"},
    {1, ANY,
     "i := 20; while (i < n) and (not $kernel_test) do {i := i + 1|begin $kernel_work; i := i + 1 "
     "end}"},
    {1, ANY,
     "i := n - 1; while (i >= 20) and (a[i] < 98) do begin a[i + 1] := a[i]; i := i - 1 end"},
    {1, ANY,
     "$precaution{a[n] := 999; a[0] := 999; }{i := d + 20; while a[i] {< 90|<= 97|<> 999} do i := "
     "i + 1|i := n; while a[i] < d + 79 do i := i - 1}"},
    {1, ANY,
     "$precaution{s[n] := '!'; }i := 20; while s[i] <> '!' do {i := i + 1|begin t[i] := s[i]; i := "
     "i + 1 end}"},
    {2, ANY,
     "i := 20; while {(i < n) and not ok|(not ok) and (i < n)} do "
     "{if $kernel_test then ok := true else i := i + 1|"
     "begin {|$kernel_work; }if $kernel_test then ok := true; i := i + 1 end}"},
    {1, ANY,
     "while j < n do begin rows[1][j] := p[j]; rows[2][j] := q[j]; j := j + 1 end; "
     "j := $precaution{abs}(d) mod 3; i := 20; while i < n do begin "
     "if $kernel_test {|and rows[j][20] }then rows[j][$kernel_index] := rows[1][i]; "
     "i := i + 1 end; "
     "while i > 0 do begin i := i - 1; if rows[j][i] then sum := sum + i end"},
    {5, NUMBER,
     "k := n div 4; j := 0; while j < k do begin {r := 0; old := 0|r := y[j]; old := c[j]}; "
     "i := 0; while i < d mod 3 + 2 do begin "
     "{r := r + x[i] * {x|y}[{i * k + j|j * 4 + i|i + j}]|"
     "old := old + a[i + 99] * {a|b}[i * k + j]}; i := i + 1 end; "
     "$kernel_tail{|; $kernel_tail}; j := j + 1 end"},
    {0},
};

const Rule kernel_rules[] = {
    {1, ANY,
     "$z={{170|170|420}}$declare{procedure $f(var a, b, c : array of integer; var x, y : array of "
     "real; "
     "var s, t : array of char; var p, q : array of boolean; n, d : integer); "
     "var i, j, k, sum, best, old : integer; r : real; letter : char; ok : boolean; label out; "
     "var rows : array [3] of array [$z] of boolean; "
     "begin sum := d; best := 50; r := {0|d|d}; $kernel_loop; out: writeInteger(i + 3 * k + 5 * "
     "sum + 7 * best + "
     "old); "
     "writeReal(r); writeBoolean(1 / r > 0); writeChar(letter); writeBoolean(ok) end; "

     "procedure $g(seed : integer); var a, b : array [$z] of integer; c : ^array of integer; "
     "x, y : array [$z] of real; s, t : array [$z] of char; p, q : array [$z] of boolean; "
     "i, hash : integer; begin new [$z] c; seed := abs(seed mod 9999) + $small; "
     "while i < $z do begin seed := seed * 48271 mod 2147483647; a[i] := seed mod 100; "
     "b[i] := seed mod {97|89 - 9}; c^[i] := seed mod 3; x[i] := seed mod 64 / 7; y[i] := i / 3; "
     "s[i] := chr(97 + seed mod 26); t[i] := chr(97 + seed mod 23); p[i] := seed mod 29 = 0; "
     "q[i] := seed mod 2 = 0; i := i + 1 end; "
     "$f(a, b, c^, x, y, s, t, p, q, $z - 20 - seed mod 64$risk{ + 40}, seed mod 41 - 20); "
     "{|$f(a, {a|b}, {a|b|c^}, x, {x|y}, s, {s|t}, p, {p|q}, $z - 20 - seed mod 111, seed mod 39 - "
     "19); }"
     "i := 0; while i < $z do begin hash := hash * 31 + a[i] + 3 * b[i] + 5 * c^[i] + "
     "ord(s[i]) + 7 * ord(t[i]); if p[i] then hash := hash + 1; if q[i] then hash := hash + 2; "
     "if x[i] <> y[i] then x[0] := x[0] / 2 + x[i] - y[i]; i := i + 1 end; "
     "writeInteger(hash); writeReal(x[0]); dispose [] c end;}"
     "$g($input.int)"},
    {0},
};
