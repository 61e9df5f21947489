/* Templates of the three kinds of loop that can be vectorised: counted inner loops, searches and
 * rare guards, and outer loops around an ordered sum.
 *
 * Two lanes often lie in one array, or in two names for it, a few elements apart. */
#include "lab/fuzz/generator/generator.h"

const Rule lane_value_rules[] = {
    {10, ANY, "$lane"},
    {4, ANY, "{$literal|$input|$operand}"},
    {2, INT, "$counter"},
    {6, NUMBER | OURS, "($lane {+|-|*} $lane_value)"},
    {2, NUMBER | OURS, "(($lane + $lane + $lane) * {$literal|$input})"},
    {1, NUMBER, "(-$lane)"},
    {1, INT, "abs($lane)"},
    {1, INT | OURS, "($lane {div|mod} {2|8|3|$divisor})"},
    {1, INT, "ord($lane.char)"},
    {2, REAL | OURS, "{($lane / $lane_value)|fabs($lane)|sqrt(fabs($lane))}"},
    {1, REAL | OURS, "($lane * {$counter|$lane.int})"},
    {4, BOOL, "$lane_test"},
    {3, BOOL, "{(not $lane)|($lane {and|or} $lane)}"},
    {2, CHAR | OURS, "chr({(ord($lane) + $small)$precaution{ mod 256}|255 - ord($lane)})"},
    {0},
};

const Rule lane_test_rules[] = {
    {8, ANY, "($lane $relation {$lane_value|$literal|$input})"},
    {3, ANY, "$as.any{($lane $relation {$lane|$leaf})}"},
    {2, ANY, "{$lane.bool|(not $lane.bool)}"},
    {2, ANY, "(($lane $relation $literal) {and|or} ($lane $relation $lane))"},
    {1, ANY, "$edge"},
    {0},
};

const Rule lane_work_rules[] = {
    {10, ANY, "$lane := $lane_value"},
    {4, NUMBER | OURS, "$x={$lane}$x := $x {+|-|*} $lane_value"},
    {4, NUMBER | OURS, "$s={$var}$s := $s {+|+|-} $lane_value"},
    {3, NUMBER, "$m={$var}$x={$lane}if $x {<|>|<=|>=} $m then $m := $x"},
    {3, NUMBER, "$x={$lane}$v={$lane_value}if $v {<|>} $x then $x := $v"},
    {4, ANY, "if $lane_test then $lane := $lane_value"},
    {3, ANY, "$x={$lane}if $lane_test then $x := $lane_value else $x := $lane_value"},
    {3, ANY | OURS, "$s={$var.int}if $lane_test then $s := $s + {1|$lane.int}"},
    {1, ANY, "$t={$var}$t := $lane_value; $lane := $t"},
    {1, ANY, "if $lane_test then $var.bool := {true|false}"},
    {0},
};

const Rule vector_idiom_rules[] = {
    {12, ANY, "$sweep{$lane_work{||; $lane_work|; $lane_work.any}}"},
    {6, ANY, "$apart{$sweep{$lane_work}}"},
    {2, ANY, "$for{$lane_work}"},
    {2, ANY, "$few{$sweep{$lane_work}}"},
    {3, ANY | SCANS,
     "$declare{procedure $f(var $a, $b : array of $type; $n, $d : integer); var $i : integer; "
     "begin {$i := 0; while $i < $n do begin $a[$i + $d] := $b[$i]; $i := $i + 1 end|"
     "$i := $n - 1; while $i >= 0 do begin $a[$i] := $b[$i + $d]; $i := $i - 1 end|"
     "$i := 0; while $i < $n do begin $b[$i] := $a[$i + $d]; $i := $i + 1 end} end;}"
     "$x={$array{12}}$m={$size}$k={{0|1|$small}}$f($x, $x, $m - $k$risk{ + 1}, $k); "
     "$f($x, $array{12}, 12 - $small, {0|1})"},

    /* Searches that a sentinel ends, or a bound, or a jump. */
    {4, NUMBER | SCANS,
     "$a={$array}$n={$size}$k={$index}$i={$temp.int}$p={$temp}$p := {$leaf|$number}; "
     "$precaution{$a[$k] := $p; }{$i := 0; while $a[$i] {<|>} $p do $i := $i + 1|"
     "$i := $n - 1; while $a[$i] {<|>} $p do $i := $i - 1}; $print.int{$i}"},
    {3, INT | BOOL | CHAR | SCANS,
     "$a={$array}$k={$index}$i={$temp.int}$p={$temp}$p := $leaf; $precaution{$a[$k] := $p; }"
     "$i := 0; while $a[$i] <> $p do $i := $i + 1; $print.int{$i}"},
    {4, ANY | SCANS,
     "$a={$array}$n={$size}$p={{$a[$index]|$operand|$literal}}$i={$temp.int}"
     "{$i := {0|1}; while ($i <$risk{=} $n) and ($a[$i] $relation $p) do $i := $i + 1|"
     "$i := $n - 1; while ($i >= 0$risk{ - 1}) and ($a[$i] $relation $p) do $i := $i - 1}; "
     "$print.int{$i}"},
    {2, ANY, "$escapable{$sweep{if $lane_test then begin $var.int := $counter; $leave end}}"},

    /* Guards that are seldom true. */
    {4, NUMBER,
     "$m={$var}$k={$var.int}$sweep{$x={$lane}if {|(not $lane.bool) and }($x {<|>} $m) then "
     "begin $m := $x; $k := $counter end}"},
    {3, NUMBER | OURS,
     "$d={$operand}$sweep{$x={$lane}$w={$lane}if {|($w > 0) and }($d + $w < $x) then "
     "begin $x := $d + $w; $lane.int := $operand.int end}"},
    {3, ANY, "$sweep{if $lane = {$literal|$operand} then begin $stmt end}"},

    /* Products of matrices and vectors. */
    {10, NUMBER | OURS | SCANS,
     "$s={$temp}$apart{$sweep{$s := {0|0|$lane}; $sweep{$s := $s + "
     "{$cell{10}|$cell{01}|$flat{10}|$flat{01}} * {$lane|$lane|$flat{1}}}; $lane := $s}}"},
    {3, NUMBER | OURS | SCANS,
     "$s={$temp}$apart{$few{$sweep{$s := 0; $sweep{$s := $s + "
     "{$cell{20} * $cell{01}|$flat{20} * $flat{01}}}; {$cell{10}|$flat{10}} := $s}}}"},
    {3, NUMBER | OURS | SCANS, "$apart{$sweep{$y={$lane}$sweep{$y := $y + $cell{10} * $lane}}}"},
    {3, NUMBER | OURS | SCANS,
     "$apart{$sweep{$x={$lane}$sweep{$y={$lane}$y := $y + $x * {$cell{10}|$flat{10}}}}}"},
    {0},
};
