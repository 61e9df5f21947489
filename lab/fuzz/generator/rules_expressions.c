/* Templates of expressions. Each is a single operand or stands in parentheses, so it fits into any
 * other, and the shrinker can see where it ends. */
#include "lab/fuzz/generator/generator.h"

const Rule literal_rules[] = {
    {6, INT, "$small"},
    {4, INT, "{0|1|1|2|(-1)}"},
    {2, INT, "(-$small)"},
    {2, INT, "{10|16|31|32|63|64|100|127|128|255|256|1000}"},
    {2, INT, "{$number|(-$number)}"},
    {1, INT | OURS, "{2147483647|2147483648|(-2147483648)|(-2147483649)|4294967295|4294967296}"},
    {1, INT | OURS,
     "{9223372036854775807|9223372036854775806|(-9223372036854775807)|(-9223372036854775807 - 1)}"},
    {6, REAL, "{$small.0|$small.5|(-$small.5)|0.0|1.0|2.0|0.5|(-1.0)}"},
    {4, REAL | OURS, "{0.1|0.$small$small|$small.$small$small|(-0.$small)|$small.25e{1|2|-2}}"},
    {1, REAL | OURS,
     "{(-0.0)|(-0.0)|1.0e16|1.0e308|4.9e-324|9007199254740993.0|(0.0 / 0.0)|(1.0 / 0.0)}"},
    {1, BOOL, "{true|false}"},
    {3, CHAR, "{'a'|'b'|'z'|'A'|'0'|' '|'\\n'|'\\0'|'\\\\'|'\\''}"},
    {1, CHAR | OURS, "chr({1|127|128|200|255})"},
    {0},
};

const Rule place_rules[] = {
    {6, ANY, "$var"},
    {4, ANY, "$element"},
    {1, ANY, "$cell{10}"},
    {0},
};

const Rule leaf_rules[] = {
    {8, ANY, "$operand"},
    {4, ANY, "$literal"},
    {2, ANY, "$input"},
    {3, ANY, "$element"},
    {3, INT, "$term"},
    {3, BOOL, "$edge"},
    {0},
};

const Rule relation_rules[] = {
    {1, NUMBER, "{<|<=|>|>=|<|>|=|<>}"},
    {1, BOOL | CHAR, "{=|<>}"},
    {0},
};

const Rule divisor_rules[] = {
    {4, INT, "{2|3|4|5|7|8|10|16|1|1000000007}"},
    {2, INT, "{$number|(-$number)|(-$small)|(-1)|(-9223372036854775807 - 1)}"},
    {3, INT, "(abs($leaf mod {3|9|100})$precaution{ + 1})"},
    {2, INT, "($leaf * 2$precaution{ - 1})"},
    {1, INT, "($leaf mod 2 * 2 - 1)"},
    {0},
};

const Rule operator_rules[] = {
    {12, NUMBER | OURS, "($expr {+|-} $expr)"},
    {5, NUMBER | OURS, "($expr * $expr)"},
    {3, NUMBER | OURS, "($expr {+|-|*} $literal)"},
    {2, NUMBER, "({-|-|+}$expr)"},
    {2, ANY | OURS, "$call"},

    {5, INT | OURS, "($expr {div|mod} $divisor)"},
    {2, INT | OURS, "($term {div|mod} {2|3|4|8|10})"},
    {1, INT | OURS, "(abs($expr) {div|mod} {2|7|8|$number})"},
    {2, INT | OURS, "($expr * {2|3|4|5|8|9|16|(-1)|(-2)|$number})"},
    {1, INT | OURS, "(($expr {+|-} $literal) {+|-} ($expr {+|-} $literal))"},
    {1, INT | OURS, "(($expr * $literal) {*|div|mod} $small)"},
    {1, INT | OURS,
     "$x={$leaf}$y={$leaf}{($x - $x)|($x + $y - $x)|($x - ($x - $y))|($x * $y + $x * $leaf)}"},
    {1, INT | OURS, "{($expr {+|-|*} 0)|($expr {*|div|mod} {1|(-1)})|(0 - $expr)|(-(-$expr))}"},
    {1, INT | OURS, "($leaf + $leaf + $leaf {+|-} $leaf + $leaf{| + $leaf + $leaf})"},
    {1, INT | OURS, "($leaf * $leaf * $leaf * $leaf)"},
    {1, INT, "abs($expr)"},
    {1, INT, "ord($char)"},
    {1, INT | OURS, "{trunc|round}($term {/|*} $as.real{$small.{0|5}})"},
    {8, INT | PORTABLE, "(abs($expr {+|-|*} $expr) mod {10007|1000|256})"},
    {4, INT | PORTABLE, "(abs($expr) - abs($expr))"},
    {3, INT | PORTABLE, "(abs($expr) {div|mod} (abs($expr) + 1))"},
    {1, INT | PORTABLE, "trunc($real)"},

    {3, REAL | OURS, "($expr / {$expr|$small.0|2.0|0.25})"},
    {2, REAL | OURS, "{($int / $small)|($expr {+|-|*} $term)|($int * 0.5)}"},
    {1, REAL | OURS, "{($expr {+|-|*} {0.0|(-0.0)})|($expr {*|/} {1.0|(-1.0)})|(0.0 - $expr)}"},
    {1, REAL | OURS, "$x={$leaf}($x {-|/|+|*} $x)"},
    {1, REAL | OURS, "(($expr + 0.1) + ($leaf + 0.2) + $leaf + $leaf)"},
    {1, REAL | OURS, "{sqrt(fabs($expr))|sqrt($expr)|ln(fabs($expr) + 1.0)|pi()}"},
    {1, REAL | OURS, "{sin($expr)|cos($expr)|tan($expr)|arctan($expr)|exp(sin($expr))}"},
    {1, REAL, "fabs($expr)"},
    {3, REAL | PORTABLE, "($int / 2)"},
    {3, REAL | PORTABLE, "{(fabs($expr) - fabs($expr))|(trunc(($expr + $expr) * 0.5) / 2)}"},

    {12, BOOL, "$as.any{($expr $relation $expr)}"},
    {3, BOOL, "($operand.int $relation.int $literal.int)"},
    {3, BOOL, "(abs($int) mod {2|3|4} {=|<>} {0|1})"},
    {2, BOOL | OURS, "($int mod {2|2|4|3} {=|<>|<|>} {0|0|1|(-1)})"},
    {3, BOOL, "$edge"},
    {5, BOOL, "($expr {and|or} $expr)"},
    {2, BOOL, "(not $expr)"},
    {1, BOOL, "($real $relation.real $int)"},
    {1, BOOL, "$as.any{$x={$leaf}($x $relation $x)}"},
    {2, BOOL | OURS, "$as.int{$x={$operand}($x {+|-} $literal $relation {$x|$literal|$leaf})}"},
    {1, BOOL | OURS, "$as.int{({abs($leaf)|-$leaf|$leaf * 2} $relation 0)}"},
    {1, BOOL, "$as.int{$x={$operand}(($x $relation $literal) {and|or} ($x $relation $literal))}"},
    {1, BOOL, "$as.any{(@($place) {=|<>} {@($place)|@($place)|nil})}"},

    {4, CHAR | OURS, "chr(abs($int mod {256|256|128|7})$risk{ + 1| - 1| * 2})"},
    {2, CHAR | OURS, "chr((ord($expr) + $small) mod 256)"},
    {4, CHAR | PORTABLE, "chr(abs($int) mod 128)"},
    {1, CHAR, "\"fuzzing\"[abs($int) mod 2 + {1|4|6}]"},
    {1, ANY, "(@($place))^"},
    {0},
};

/* Prints $v. */
const Rule print_rules[] = {
    {1, INT, "writeInteger($v); writeChar('\\n')"},
    {1, REAL | OURS, "writeReal($v); writeChar('\\n')"},
    {1, REAL | PORTABLE, "writeInteger(trunc($v * 2)); writeChar('\\n')"},
    {1, BOOL | OURS, "writeBoolean($v)"},
    {1, BOOL | PORTABLE, "if $v then writeString(\"yes\\n\") else writeString(\"no\\n\")"},
    {1, BOOL | PORTABLE, "if $v then writeChar('y') else writeChar('n'); writeChar('\\n')"},
    {1, CHAR, "writeInteger(ord($v)); writeChar('\\n')"},
    {0},
};

/* Reads $x. The comment is the line of input that the statement gets. */
const Rule input_rules[] = {
    {6, INT, "(* input: {$small|$small|$small$small|-$small|0|1|-1} *) $x := readInteger()"},
    {2, INT, "(* input: {|-}$number *) $x := readInteger()"},
    {1, INT | OURS,
     "(* input: {9223372036854775807|9223372036854775805|-9223372036854775807|"
     "-9223372036854775808} *) $x := readInteger()"},
    {6, REAL | OURS, "(* input: {|-}{$small.$small|0.$small$small|$small|0.0} *) $x := readReal()"},
    {1, REAL | OURS, "(* input: {1e999|-1e999|1e300} *) $x := readReal(){| * 0.0}"},
    {1, REAL | PORTABLE, "(* input: $small$small *) $x := readInteger() / 2"},
    {1, BOOL | OURS, "(* input: {true|false} *) $x := readBoolean()"},
    {1, BOOL | PORTABLE, "(* input: $small *) $x := readInteger() < 5"},
    {1, CHAR, "(* input: {97|98|0|$small$small} *) $x := chr(readInteger())"},
    {0},
};
