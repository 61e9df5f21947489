/* The grammar of kernels. A rule is one step of the language's own grammar, or uses the same place
 * more than once, as programs do and chance seldom does. Its holes may still be anything.
 * The weights are such that a good share of the loops is within reach of each loop pass. */
#include "lab/fuzz/generator/generator.h"

const Rule atom_rules[] = {
    {16, ANY, "$item"},
    {6, ANY, "$carried"},
    {3, ANY, "$steady"},
    {3, NUMBER | CHAR, "$mark"},
    {1, BOOL, "$mark"},
    {2, INT, "$position"},
    {0},
};

const Rule formula_rules[] = {
    {16, NUMBER, "($value {+|+|-|*} $value)"},
    {2, NUMBER, "(-$value)"},
    {2, INT, "abs($value)"},
    {3, INT, "($value {div|mod} {2|8|3|10|1000003|2147483647|$number|(-$small)})"},
    {2, INT, "($value {div|mod} $nonzero)"},
    {1, INT, "ord($item.char)"},
    {3, REAL, "($value / $value)"},
    {3, REAL, "{fabs($value)|sqrt(fabs($value))|sqrt($value)}"},
    {2, REAL, "($value {+|*} $value.int)"},
    {3, CHAR, "chr((ord($value) + {$small|ord($atom)})$precaution{ mod 256})"},
    {2, CHAR, "chr({255 - ord($value)|ord($value) div 2|abs($value.int mod {128|256})})"},
    {6, BOOL, "$test"},
    {3, BOOL, "($value {and|or|=|<>} $value)"},
    {2, BOOL, "(not $value)"},
    {1, ANY,
     "$declare{function $f($x, $y : $type) : $type; begin if $x $relation {$y|$mark} then "
     "result := $x else result := {$y|$mark} end;}$f($value, $value)"},
    {0},
};

const Rule nonzero_rules[] = {
    {1, INT, "(abs($atom mod $number)$precaution{ + 1})"},
    {1, INT, "($atom * 2 - 1)"},
    {1, INT, "($steady * 2 + 1)"},
    {0},
};

const Rule test_rules[] = {
    {10, ANY, "$as.any{($value $relation $value)}"},
    {6, ANY, "$as.any{($item $relation {$mark|$steady})}"},
    {4, ANY, "$as.any{($item = $mark)}"},
    {1, CHAR, "(ord($item) $relation.int {$mark.int|$atom.int})"},
    {1, ANY, "$as.int{($position $relation {$steady|$mark|$small$small})}"},
    {1, ANY, "$as.int{($value mod {2|2|3|8} {=|<>} {0|1})}"},
    {1, ANY, "{$steady.bool|$carried.bool|(not $carried.bool)}"},
    {6, BOOL, "{$item|(not $item)}"},
    {2, ANY, "($as.any{($atom $relation $atom)} {and|or} $test)"},
    {1, ANY, "$as.any{$x={$atom}(($x $relation $atom) {and|or} ($x $relation $atom))}"},
    {1, ANY, "(not $test)"},
    {0},
};

const Rule assignment_rules[] = {
    {14, ANY, "$target := $value"},
    {8, NUMBER, "$x={$target}$x := $x {+|+|-|*} $value"},
    {5, ANY, "$assigned := {$value|$item|$atom}"},
    {5, INT, "$x={$assigned}$x := $x {+|+|+|-} {$value|1}"},
    {1, NUMBER, "$x={$assigned}$x := {$x + $value|$x * $atom + $value|$value - $x}"},
    {1, ANY, "$x={$assigned}$x := $value; $target := $x"},
    {2, INT,
     "$x={{$assigned|$target}}$x := ($x + {$item|abs($value)|$item * $item}) mod {7|1000000007}"},
    {3, INT,
     "$x={$assigned}$t={$temp}$d={{10|10000|1000000000}}$t := {$item|abs($item)|$item * $steady} + "
     "$x; "
     "$along := $t mod $d; $x := $t div $d"},
    {1, INT, "$x={$assigned}$m={$number}$x := $x + abs($item); if $x >= $m then $x := $x - $m"},
    {2, REAL, "$x={$assigned}$x := $x {+|-} $value / $value"},
    {1, REAL, "$x={$assigned}$target := $atom / $x; $x := $x {+|-} $steady"},
    {1, NUMBER, "$x={$assigned}$target := $x * $atom; $x := {-$x|$mark - $x}"},
    {1, NUMBER, "$x={$assigned}$x := $x + $item; $target := $x"},
    {0},
};

/* Work that is costly or has effects, and so mostly stands under a condition. */
const Rule chore_rules[] = {
    {6, ANY, "writeInteger($carried.int)"},
    {1, ANY, "writeInteger($atom.int)"},
    {1, ANY, "writeChar($atom.char)"},
    {4, ANY, "$as.int{{$target|$assigned} := $atom {div|mod} $nonzero}"},
    {2, ANY, "$brief{$work}"},
    {1, ANY,
     "$declare{procedure $f(var $x : $type; $y : $type); begin if $x $relation $y then $x := $y "
     "else $x := $mark end;}$f({$target|$assigned}, $atom)"},
    {0},
};

const Rule branching_rules[] = {
    {6, ANY, "if $test then begin $body end"},
    {8, ANY, "if $test then $target := $value"},
    {5, ANY, "if $test then begin $body end else begin $body end"},
    {4, ANY, "$x={{$target|$assigned}}if $test then $x := $value else $x := $value"},
    {3, ANY, "$x={$target}if $x $relation $value then $x := $value"},
    {5, NUMBER,
     "$x={{$target|$assigned}}$v={$value}if {$v $relation $x|$x {<|>} $v} then begin $x := $v"
     "{||; $assigned.int := $position|; $work} end"},
    {4, ANY, "if $test then begin {||$assignment; }$exit end"},
    {8, ANY, "if $test then begin $chore {||; $work} end{|| else begin $work end}"},
    {4, ANY, "$carrying"},
    {8, INT,
     "$x={$assigned}$v={$item}{||if $test then $x := $item; }$x := $x {+|-} {$item|$small}; "
     "if $v {<|>|<=|>=} $x then $x := $v; $along := $x"},
    {3, INT,
     "$x={$assigned}$v={$item}if $test then $x := {$item|$mark} else if $v {<|>|>=} $x then $x := "
     "$v"
     "{|; $along := $x}"},
    {1, INT,
     "$x={$assigned}$v={$item}$w={$atom}if $v {<|>} $x then $x := $v + $w else $x := $x + $w; "
     "$along := $x"},
    {1, BOOL,
     "$x={$assigned}if $test then $x := false else if not $x then begin $x := true; $work end"},
    {2, ANY, "if $test then $as.any{$assigned := $carried}"},
    {2, INT,
     "$d={{$steady|$atom}}if {$d <> 0|$d > 0|$test$precaution{ and ($d <> 0)}} then "
     "{$target|$assigned} := $value {div|mod} $d"},
    {1, INT | CHAR,
     "$v={$value.int}if ($v >= 0) and ($v <$risk{=} 256) then $target.char := chr($v)"},
    {1, REAL, "$v={$value}if fabs($v) < 9.0e18$risk{ * 2} then $target.int := {trunc|round}($v)"},
    {1, ANY, "$cursor{if $test then begin $x := $value; $k := $n end}"},
    {1, ANY, "$cursor{if $item $relation $x then $k := $position}"},
    {2, ANY, "$fenced{$body}"},
    {6, ANY, "$while_alive{{$assignment|$body|$target := $carried}}"},
    {0},
};

/* Where a use $u of the scalar $x and a new value for it may stand. */
const Rule carrying_rules[] = {
    {6, ANY,
     "if $test then begin $u{|; $x := $edge_value|; $x := {$mark|$atom}} end else $x := "
     "{$item|$item|$value}"},
    {2, ANY, "if $test then begin $u end; {|$assignment.any; }$x := {$stored|$item|$value}"},
    {1, ANY, "if $test then $x := {$item|$value}{| else $x := $atom}; $u"},
    {1, ANY, "$u; {|if $test then }$x := {$stored|$item|$value}"},
    {0},
};

const Rule use_rules[] = {
    {8, INT, "writeInteger($x)"},
    {1, CHAR, "writeChar($x)"},
    {2, ANY, "$target := $x"},
    {1, NUMBER, "$target := $atom {+|-|*} $x"},
    {1, INT, "$y={$assigned}$y := $y + $x"},
    {2, ANY, "if $item $relation $x then $target := $atom"},
    {0},
};

/* Of a loop that holds the next. */
const Rule outer_body_rules[] = {
    {3, ANY, "$inner{$body}"},
    {3, ANY, "$inner{$assignment}"},
    {2, ANY, "{|$work; }$inner{$body}{|; $work}"},
    {2, NUMBER, "$x={$assigned}$x := $atom; $inner{$y={$target}$y := $y {+|-} $x * $value}"},
    {6, NUMBER, "$inner{$y={$along}$y := $y {+|-|*} $value}"},
    {8, NUMBER,
     "$x={$assigned}$x := {$mark|$atom}; $inner{$x := $x {+|+|-} {$value|$item * $item}{|||; "
     "$work}}; "
     "{$target := $x|$target := $x|$target := $x; $work|$work}"},
    {2, NUMBER, "$x={$target}$inner{$x := $x + {$value|$item * $item}}"},
    {3, NUMBER, "$inner{$y={$column}$y := {$y|$atom} {+|-|*} {$column|$steady|$position}}"},
    /* A `while` that only computes, on temporaries $x and $y, for at most $small steps. */
    {5, NUMBER,
     "$x={$temp}$y={$temp}$k={$temp.int}$x := {$position|$item|$value}; $y := {$atom|$position}; "
     "$k := 0; while ($k < $small + 3) and ({$x|$x * $x} $relation {$y|$steady|$mark}) do begin "
     "{$x := $x * {$x|3} + $y|if $x $relation $y then $x := $x - $y else $y := $y - $x}; "
     "$k := $k + 1 end; $target := $x; $target.int := $k"},
    {3, INT,
     "$x={$temp}$y={$temp}$k={$temp}$x := {$position * $number|$item|$value}; "
     "$y := {$atom|$position|$number}; while $y <> 0 do begin {$k := $x mod $y; $x := $y; $y := $k|"
     "$x := $x + $y mod 10; $y := $y div {2|10}} end; $target := $x"},
    {0},
};

/* Counter $i goes from $f to its last value $l, and $e is the first that it may not take. $c is `<`
 * and $s is `+` in an upward loop. $b is the body. */
const Rule plain_loop_rules[] = {
    {1, ANY, "$i := $f; while {$i $c $e|$i $c $e|$i $c= $l} do begin $b; $i := $i $s 1 end"},
    {0},
};

const Rule odd_loop_rules[] = {
    {5, ANY,
     "$i := $f; while $i $c $e do begin if {$i <> $f|$i <> $l|$f $c $i|$i $s 2 $c $e} then begin "
     "$b end; "
     "$i := $i $s 1 end"},
    {2, ANY, "$i := $f; while $i <> $e do begin $b; $i := $i $s 1 end"},
    {2, ANY, "$i := $f; while $i $c $e do begin $b; $i := $i $s {2|2|3} end"},
    {4, ANY, "$i := $f; while ($i $c $e) and {$test|not $test} do begin $b; $i := $i $s 1 end"},
    {2, ANY, "$i := $f; while ($i $c $e) and {$test|not $test} do $i := $i $s 1"},
    {3, ANY,
     "$x={$temp.bool}$x := false; $i := $f; while {($i $c $e) and not $x|not $x and ($i $c $e)} do "
     "begin {|$b; }if $test then $x := true{ else|;} $i := $i $s 1 end"},
    /* Only a sentinel ends this one. */
    {3, INT | CHAR | BOOL,
     "$i := $l; if $f $c $e then begin $x={$along}$v={{$mark|$steady}}$precaution{$x := $v; }"
     "$i := $f; while $x <> $v do $i := $i $s 1 end; $print.int{$i}"},
    {2, INT,
     "$i := $l; if $f $c $e then begin $x={$along}$v={{$mark|$steady}}$precaution{$x := $v; }"
     "$i := $f; while $x {<|>} $v do $i := $i $s 1 end; $print.int{$i}"},
    {1, ANY,
     "$x={$label}$i := $f; if $i $c $e then begin $x: ; $b; $i := $i $s 1; if $i $c $e then goto "
     "$x "
     "end"},
    {0},
};

/* An index below $n, by the counter $i that stays from $f up to $e. */
const Rule odd_index_rules[] = {
    {3, ANY, "$e - 1 - $i + $f"},    {3, ANY, "{$f|$e - 1|$e div 2|0|$n - 1}"},
    {3, ANY, "($i + {1|2}) mod $e"}, {1, ANY, "$i div 2"},
    {1, ANY, "abs($atom mod $n)"},   {0},
};

/* What the driver gives a parameter or a scalar in each round. */
const Rule argument_rules[] = {
    {2, ANY, "$mark"},
    {6, CHAR, "$mark"},
    {2, ANY, "$input"},
    {4, INT, "$dice mod {3|7|50} - {0|1|$small}"},
    {1, INT, "$dice * {$number|$input} + $edge_value"},
    {4, REAL, "($dice mod {3|7|50} - {0|1|$small}) / {1|2|(-3)}"},
    {4, BOOL, "$dice mod {2|3|5} {=|<>} 0"},
    {4, CHAR, "chr($dice * {1|37} mod {4|256})"},
    {0},
};

const Rule edge_value_rules[] = {
    {2, ANY, "$literal"},
    {2, INT, "{9223372036854775807|(-9223372036854775807 - 1)|0|(-1)}"},
    {2, INT, "({|-}{128|256|2147483648|4294967296|9007199254740992} {+|-} {0|1})"},
    {4, REAL, "{(-0.0)|0.0|(0.0 / 0.0)|(1.0 / 0.0)|(-1.0 / 0.0)|1.0e308|(-1.0e19)|4.9e-324}"},
    {2, CHAR, "chr({0|127|128|255})"},
    {0},
};
