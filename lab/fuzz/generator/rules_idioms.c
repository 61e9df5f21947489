/* Templates that give each pass something to do, which plain random code seldom does. Most have a
 * $stmt or an alternative in the middle that may make the transformation wrong. */
#include "lab/fuzz/generator/generator.h"

const Rule scalar_idiom_rules[] = {
    /* Constants and copies. */
    {2, ANY,
     "$t={$temp}$k={$literal}$t := $k; if $bool then begin $stmt; $t := {$k|$k|$literal} end; "
     "if $t $relation $k then begin $stmt end; $place := $t"},
    {2, ANY, "$t={$temp}$x={$place}$y={$place}$t := $x; $x := $y; {|$stmt; }$y := $t"},
    {1, ANY,
     "$s={$temp}$t={$temp}$u={$temp}$s := $leaf; $t := $leaf; "
     "$for{$u := $s; $s := $t; $t := $u{|; $place := $s}}; $print{$s}; $print{$u}"},
    /* Redundancies: full, partial and on both branches. */
    {3, ANY, "$e={$operator}$place := $e; {|$stmt; }$place := $e"},
    {2, NUMBER | OURS,
     "$a={$operand}$b={$operand}$o={{+|-|*}}$place := $a $o $b; {|$stmt; }$place := $b $o $a"},
    {3, ANY,
     "$e={$operator}if $bool then $place := $e else begin $stmt end; {|$stmt; }$place := $e"},
    {3, ANY,
     "$s={$place := $expr}if $bool then begin {$s; $stmt|$stmt; $s} end "
     "else begin {$s; $stmt|$stmt; $s} end"},
    {2, ANY, "$s={$place := $operator}if $bool then begin $stmt; $s end else begin $stmt; $s end"},
    /* Tests whose outcome an earlier one decides. */
    {2, ANY,
     "$f={$temp.bool}if $bool then begin $stmt; $f := true end else $f := {false|$bool}; "
     "{|$stmt; }if {$f|not $f} then begin $stmt end"},
    {2, ANY, "$c={$bool}if $c then begin $stmt end; if {$c|not $c} then begin $stmt end"},
    {3, NUMBER,
     "$x={$operand}$y={$leaf}if $x $relation $y then begin {|$stmt; }if {$x $relation $y|$y "
     "$relation $x} "
     "then $place := $x else begin $stmt end end else if $x $relation $y then begin $stmt end"},
    {2, INT | OURS,
     "$x={$operand}if $x {>|>=|<|<=} {0|$literal} then $print{(($x {+|-|*} $literal) {div|mod} "
     "{2|4|7})}"},
    /* Branches that could be selects. */
    {3, NUMBER, "$x={$place}$y={$leaf}if {$y $relation $x|not ($x $relation $y)} then $x := $y"},
    {3, ANY, "$x={$place}if $bool then $x := $leaf else $x := {$leaf|$expr}"},
    {1, NUMBER, "$x={$var}if $x {<|<=|>} 0 then $x := -$x"},
    {2, INT | OURS, "$d={$operand}if $d {<>|>} 0 then $place := $leaf {div|mod} $d"},
    /* Tests that could be merged into one, unless the second may fault. */
    {3, ANY,
     "$x={$var}if $as.any{($leaf $relation $leaf)} {and|or} $as.any{($leaf $relation $leaf)}"
     "{| and $bool| or $bool} then $x := $leaf{| else $x := $leaf}"},
    {2, INT,
     "$x={$operand}$k={$literal}if {($x >= $k) and ($x $relation $k + $small)|"
     "($x < $k) or ($x > $literal)|($x = $k) or ($x = $k + {1|2|32|64}) or ($x = $literal)} then "
     "begin $stmt end"},
    {2, INT | OURS,
     "$d={$operand}if {($d <> 0) and|($d = 0) or} ($leaf {div|mod} $d $relation $leaf) then "
     "$var := $leaf"},
    /* Division by a variable, near the sizes at which a shorter way stops being exact. */
    {4, INT | OURS | LOOPS,
     "$d={$temp}$p={{4294967296|2147483648|4503599627370496|9007199254740992|$number}}"
     "$d := {$input|$number + $input mod 2|$p + $input mod 3|abs($input mod 99)}; "
     "if $d = 0 then $d := {1|-1|3}; $few{$print{({|-}({$p|$p div $d * $d|$d * $input} {+|-} "
     "$counter) {div|mod} {$d|$d|($d * 2 + $counter * 2 + 1)})}}"},
    /* Recurrences of div and mod: hashes, sums and carries, now and then negative or large. */
    {12, INT | OURS | LOOPS,
     "$s={$temp}$d={$temp}$d := {$input|abs($input mod 99) + 1|1000000007 + $input mod 2}; "
     "if $d = 0 then $d := 1; $m={{10|7|10007|1000000007|2147483647|$number|$d|$d|$d}}"
     "$t={{$counter|$leaf|($leaf * $counter)|$number|($counter * 1073741823)}}$s := {1|$input}; "
     "$for{$s := {($s * {2|31|48271|2147483647|$number} {+|+|-} $t)|($t + $s + $small)|($s * $s + "
     "$t)|"
     "$s * 16807} {mod|mod|mod|div} $m; {|$print{$s}|$print{($s + $t) div $m}}}; $print{$s}"},
    /* A modulus that is one below a power of two. */
    {3, INT | OURS | LOOPS,
     "$s={$temp}$s := {1|$input}; $for{$s := {$s * 48271 mod 2147483647|($s * 3 + $small) mod "
     "8191}}; $print{$s}"},
    /* Tests of elements joined by `and`, of which the later ones may be unsafe by themselves. */
    {15, INT | OURS | LOOPS,
     "$for{if ($element {=|<>|>} {0|0|1}) and {$element.bool|not $lane.bool|($lane = $leaf)}"
     "{| and ($element = 0)| and not $element.bool} then $print{$counter}}"},
    /* Trial division, which may meet a divisor of zero or run into large numbers. */
    {4, INT | OURS | SCANS,
     "$d={$temp}$n={$temp}$s={$temp}$k={{0|0|0|1125899906842600|$number|(-90)}}"
     "$n := {5000|720 * 13|97 * 89} + $input mod 9; $s := 0; $d := {1|2|2}$risk{ - 30}; "
     "while {$d * $d <= $n|$d < $n div 90} do begin "
     "{if ($n + $k) mod $d = 0 then {$s := $s + ($n + $k) div $d|$print{$d}|$n := $n - 900}|"
     "$s := $s + ($n + $k + $d) {div|mod} {$d|($d + $k + 1000)|(abs($input mod 9) + 1)}}; "
     "$d := $d + {1|1|2} end; $print{$s}"},
    /* Chains of tests on one value. */
    {3, ANY | LOOPS,
     "$t={$temp.int}$x={$var}$k={{0|1|(-2)|100}}$for{$t := $counter + $k - 1; "
     "if $t = $k then $x := $literal else if $t = $k + 1 then $x := $literal "
     "else if $t = $k + 2 then $x := $literal else if $t = $k + {3|3|5} then $x := $literal "
     "else if $t = $k + 4 then $x := {$literal|$literal|$leaf}{| else $x := $literal}; "
     "$print{$x}}"},
    {12, INT | LOOPS,
     "$t={$temp}$x={$temp}$k={{0|1|(-2)|100}}$n={{0|1|31|255|256|(-9)|1000|65535}}"
     "$for{$t := $counter + $k - 1; if $t = $k then $x := $n else if $t = $k + 1 then $x := 28 "
     "else if $t = $k + {3|5} then $x := {0|300} else if $t = $k + 2 then $x := 30 else $x := 1; "
     "$print{$x}}"},
    {7, INT,
     "$t={$temp}$k={{0|0|1|(-3)|100}}$for{$t := {$counter|abs($leaf) mod 8} + $k - {0|1}; "
     "if $t = $k then begin $simple.any end else if $t = $k + 1 then $var := $leaf "
     "else if {$t = $k + 2|($t = $k + 2) or ($t = $k + 7)} then $var := $literal "
     "else if $t = $k + {3|3|1} then begin $simple.any end else if $t = $k + 4 then $var := $leaf "
     "else if $t = $k + {5|6|9} then begin $print{$t} end{| else $var := $t}}"},
    {12, CHAR,
     "$c={$temp}$x={$var.int}$for{$c := {chr(96 + abs($counter) mod 9)|$lane}; "
     "if $c = 'a' then $x := $leaf.int else if $c = 'b' then $x := $literal.int "
     "else if $c = 'd' then begin $simple.any end else if $c = 'c' then begin $print.int{$x} end "
     "else if ($c = 'f') or ($c = 'g') then $x := 7 else if $c = 'e' then $x := -$x}"},
    {0},
};

const Rule memory_idiom_rules[] = {
    /* A load or a store that is needless unless something in between touches the same place. */
    {4, ANY, "$x={$place}$x := $expr; {$place := $leaf|$stmt|$procedure_call}; $print{$x}"},
    {4, ANY, "$x={$place}$x := $leaf; {|$place := $place|$stmt|$procedure_call}; $x := $expr"},
    {3, ANY, "$x={$place}$var := $x; {$place := $leaf|$stmt|$procedure_call}; $place := $x"},
    {3, ANY, "$x={$place}$t={$temp}$t := $x; {$x := $expr|$place := $leaf|$stmt}; $place := $t"},
    {2, ANY, "$x={$place}if $bool then $x := $expr else $place := $leaf; $print{$x}"},
    {3, ANY, "$a={$array}$i={$index}$j={$index}$a[$i] := $leaf; $a[$j] := $leaf; $print{$a[$i]}"},
    {3, ANY,
     "$declare{var $p : ^$type;}$x={$place}if $bool then $p := @($x) else $p := @($place); "
     "$x := $leaf; $p^ := $expr; $print{$x}"},
    {2, ANY,
     "$declare{var $p : ^$type;}$p := nil; if $bool then $p := @($place); "
     "if {($p <> nil)|not ($p = nil)}$risk{ or true} then begin $p^ := $expr; $stmt; $print{$p^} "
     "end"},
    /* A place that could stay in a register throughout a loop. */
    {4, NUMBER | OURS,
     "$x={$place}$for{{|if $bool then }$x := $x + $leaf; {|$place := "
     "$place|$stmt|$procedure_call}}"},
    /* A table of constants, unless it is read before it is complete or is changed afterwards. */
    {4, ANY | OURS | LOOPS,
     "$declare{var $a : array [5] of $type;}$a[0] := $literal; $a[1] := $literal; "
     "{|||$print{$a[{1|2|abs($input.int mod 5)}]}; }$a[2] := $literal; "
     "{||if $bool then }$a[3] := $literal; {|$a[4] := $literal; }"
     "$for{$print{$a[{abs($counter) mod 5$risk{ + 1}|$small mod 5}]}"
     "{|||; if $bool then $a[abs($leaf.int mod 5)] := $leaf}}"},
    {3, ANY | OURS | LOOPS,
     "$declare{var $a : array [4] of $type; procedure $g(); begin $a[0] := $literal; "
     "$a[1] := $literal; $a[2] := $literal; $a[3] := {$literal|$input} end; "
     "function $f($i : integer) : $type; begin result := $a[$i] end;}"
     "{|||$print{$f($small mod 4)}; }$g(); $few{$print{$f($counter mod 4)}"
     "{|||; $a[$small mod 4] := $leaf}}"},
    {5, NUMBER | OURS,
     "$declare{var $a : array [4] of $type; procedure $f($n : integer); var $k : integer; begin "
     "$k := {0|0|1}; while $k < 4$risk{ + 1} do begin $print{$a[{$k|$k|3 - $k}]}; "
     "{|if $a[$k] $relation $n then return; }{|if $n > 0 then $f($n - 1); }$k := $k + 1 end end;}"
     "$a[0] := $literal; {||||$f(0); }$a[1] := $literal; {|$a[3] := $literal; }$f($input.int mod 2)"
     "{||||; $a[$small mod 4] := $leaf; $f(0)}"},
    /* Adjacent bytes. */
    {8, BOOL | CHAR,
     "$a={$array{9}}$k={{0|1|abs($input.int) mod 2}}$a[$k] := $literal; "
     "$a[$k + 1] := $literal; {|||$place := $a[1]; }$a[$k + 2] := $literal; $a[$k + 3] := $literal"
     "{|; $a[$k + 5] := $literal; $a[$k + 4] := $literal; $a[$k + 6] := $literal; "
     "$a[$k + 7] := $literal}"},
    {8, BOOL | CHAR,
     "$a={$array{5}}$b={{$a|$array{5}}}$k={{0|1}}$a[$k] := $b[0]; {||$b[{0|1}] := $expr; |$stmt; }"
     "$a[$k + 1] := $b[1]{|; $a[$k + 2] := $b[2]; $a[$k + 3] := $b[3]}"},
    {6, BOOL | CHAR,
     "$a={$array{2}}$b={$array{2}}$s={$temp}$t={$temp}$s := $b[0]; $t := $b[1]; "
     "{|$b[{0|1}] := $expr; |$stmt; }$a[0] := $s; $a[1] := $t; $print{$a[0]}; $print{$a[1]}"},
    {6, CHAR | OURS,
     "$a={$array{4}}$t={$temp.int}$t := ord($a[0]); {|$a[{0|1}] := $expr; |$stmt; }"
     "$place.int := $t + 256 * ord($a[1]){| + 65536 * ord($a[2]) + 16777216 * ord($a[3])}"},
    {0},
};

const Rule loop_idiom_rules[] = {
    /* Invariant code and invariant tests. */
    {3, ANY, "$e={$operator}$for{{|if $bool then }$place := $e; $stmt}"},
    {2, INT | OURS, "$d={$input}$for{if $d <> 0 then $lane := $input {div|mod} $d}"},
    {3, ANY,
     "$c={{$input.bool|($input.int $relation.int $literal.int)|$operand.bool}}"
     "$for{if $c then $lane := $expr else begin $stmt end{|; $stmt}}"},
    /* Induction variables, and loops that a formula could replace. */
    {4, INT | OURS, "$x={$var}$for{$x := $x {+|-} {$literal|$input|$counter|$counter * $literal}}"},
    {1, REAL | OURS, "$x={$var}$for{$x := $x + {0.1|1.0|$input}}"},
    {2, ANY, "$for{{|$var := $leaf|$var.int := $counter}}"},
    {3, INT | OURS,
     "$t={$temp}$t := $leaf; $for{$lane := {$t|$counter * $literal + $input}; $t := $t + $leaf}; "
     "$print{$t}"},
    {3, ANY,
     "$a={$array{8}}$n={$size}$j={$temp.int}$j := 0; $for{if ($j < $n$risk{ + 1}) and $bool then "
     "begin $a[$j] := $lane; $j := $j + 1 end}; $print.int{$j}"},
    /* Tests that together keep an index in range, or just fail to. */
    {2, INT,
     "$a={$array{8}}$n={$size}$i={$temp}$w={(abs($input mod 2) * 2 + 1)}$i := 0; "
     "while $i < $n do begin if $i <> $w{||| + 1} then if $i >= $w then "
     "$a[$i - $w$risk{ - 2}] := $i; $i := $i + {1|2|2|2} end"},
    /* Counters that wrap around, and loops that are not counted. */
    {2, INT | OURS,
     "$i={$temp}$i := 9223372036854775807 - {$small|abs($input mod 8)}; "
     "while $i {> 0|>= 0|> $small} do begin $repeated{{|$stmt|$x={$var}$x := $x + 1}}; "
     "$i := $i + {1|1|2|3} end; $print{$i}"},
    {1, INT | OURS,
     "$i={$temp}$i := -9223372036854775807 + {$small|abs($input mod 8)}; "
     "while $i {< 0|<= 0} do begin $repeated{{|$stmt}}; $i := $i - {1|2} end; $print{$i}"},
    {1, INT | OURS,
     "$i={$temp}$i := {0|$input mod 9}; while $i < 9000000000000000000 do begin "
     "$repeated{$print{($i div 4)}}; $i := $i + {2250000000000000003|3000000000000000007} end"},
    {2, INT,
     "$t={$temp}$t := $expr; while $t > 0 do begin $repeated{$stmt}; $t := $t div {256|1000} end"},
    {1, INT, "$t={$temp}$t := 1; while $t < 200 do begin $repeated{$stmt}; $t := $t * {2|3} end"},
    /* Nests over matrices. */
    {3, ANY, "$for{$for{$cell{10} := {$cell{10}|$cell{01}|$expr}}}"},
    {3, ANY, "$for{$for{$flat{10} := {$flat{10}|$flat{01}|$flat{1}|$expr}}}"},
    {3, NUMBER | OURS, "$sweep{$sweep{$cell{10} := $cell{10} + $cell{10} {+|-} $cell{10}}}"},

    {2, NUMBER | OURS | SCANS,
     "$few{$sweep{$sweep{$x={{$cell{20}|$flat{20}}}$x := $x + $cell{21} * "
     "{$cell{10}|$flat{10}}}}}"},
    /* Values that the previous iteration loaded or stored. */
    {4, NUMBER | OURS | SCANS,
     "$a={$array{3}}$n={$size}$b={{$a|$a|$array{3}}}$i={$temp.int}$i := 1$risk{ - 1}; "
     "while ($i < $n - 1$risk{ + 1}) and ($i < $size - 1) do begin "
     "$b[$i{| + 1| - 1}] := $a[$i - 1] {+|-} {$a[$i]|$a[$i + 1]|$a[$i] + $a[$i + 1]|$leaf}; "
     "{||$place := $leaf; }$i := $i + 1 end"},
    /* Small classics. */
    {2, NUMBER | SCANS,
     "$a={$array}$n={$size}$i={$temp.int}$j={$temp.int}$t={$temp}$i := 1; "
     "while ($i < $n) and ($i < 12) do begin $t := $a[$i]; $j := $i; "
     "while ($j > 0$risk{ - 1}) and ($a[$j - 1] > $t) do begin $a[$j] := $a[$j - 1]; $j := $j - 1 "
     "end; "
     "$a[$j] := $t; $i := $i + 1 end"},
    {2, ANY | SCANS,
     "$a={$array}$n={$size}$i={$temp.int}$j={$temp.int}$t={$temp}$i := 0; $j := $n$precaution{ - "
     "1}; "
     "while $i {<|<=} $j do begin $t := $a[$i]; $a[$i] := $a[$j]; $a[$j] := $t; $i := $i + 1; "
     "$j := $j - 1 end"},
    {2, NUMBER,
     "$a={$array}$n={$size}$l={$temp.int}$h={$temp.int}$m={$temp.int}$l := 0; "
     "$h := $n$precaution{ - 1}; while $l <= $h do begin $m := ($l + $h) div 2; "
     "if $a[$m] < $operand then $l := $m + 1 else $h := $m - 1 end; $print.int{$l}"},
    {2, ANY | SCANS,
     "$a={$array}$n={$size}$i={$temp.int}$s={(abs($input.int) mod 2 + $small)}"
     "$i := {0|$s}; while $i <$risk{=} $n do begin $a[$i] := $leaf; $i := $i + $s end"},
    {0},
};

const Rule call_idiom_rules[] = {
    /* The same call twice, with the same result unless what the callee reads has changed. */
    {4, ANY | OURS, "$e={$call}$place := $e; {||$place := $leaf; |$stmt; }$place := $e"},
    {5, NUMBER | OURS,
     "$x={$var}$declare{function $f($n : integer; var $y : $type) : $type; begin "
     "if $n < 2 then result := {$n|$x|$y|$literal} else result := $f($n - 1, $y) {+|-|*} "
     "$f($n - {1|2|2}, {$y|$y|$x}){|||; $x := $x + 1|; if $n = 3 then writeChar('.')} end;}"
     "$e={$f({$small mod 6|$input.int mod 6}, $var)}$print{$e}; {|$var := $leaf; |$x := $leaf; }"
     "$print{($e + $e)}"},
    /* Three outcomes of one comparison; and a test on data behind one that is not. */
    {4, INT | OURS,
     "$x={$var}$y={$var}$declare{var $a, $b : array [7] of integer;}"
     "$for{$a[abs($counter mod 7)] := $leaf mod 3; $t={abs($x mod 7)$risk{ + 1}}"
     "if {$a[$t] $relation $y|$a[$t] < $y|$a[$t] > $y|($counter > 2) or ($a[$t] < $y)} then "
     "$x := {$x + 1|$b[$t]} else {|if {$a[$t] $relation $y|$y $relation $a[$t]} then }"
     "$x := {$x + 3|$a[$t]}}; $print{$x}"},
    {3, INT | OURS,
     "$x={$temp}$y={$temp}$declare{var $a : array [7] of integer;}$x := 0; "
     "$for{$a[abs($counter mod 7)] := $leaf mod 3; $y := $a[abs($x mod 7)]; "
     "if $y {<|>} 1 then $x := $x + 1 else if $y {<|>|<>|$relation} 1 then $x := $x + 3 else "
     "$print{$x}}; $print{$x}"},
    /* A search that a loop repeats, with or without changing what it reads. */
    {3, INT | OURS,
     "$x={$var}$declare{var $a : array [5] of integer; function $f(var $b : array of integer; "
     "$n : integer) : integer; begin while {|(result < 4) and }($b[result] > {$n|$x}) do "
     "result := result + 1; {|||$x := $x + 1} end;}$a[0] := $leaf; $a[1] := $leaf; $a[4] := "
     "{(-9223372036854775807)|(-9223372036854775807)$risk{ + 9223372036854775806}}; "
     "$for{{|$simple; }$var := $f($a, {1|$x|$leaf}) + $counter{||; $a[0] := $counter}}"},
    /* A carry of two terms, which may or may not be digits. */
    {2, INT | OURS,
     "$x={$var}$y={$var}$for{$x := ($x + {$y|$leaf mod 10} + $counter) div {10|7|10000}; "
     "$print{$x}}"},
    /* A function of digits, whose arguments recur. */
    {6, INT | OURS,
     "$x={$var}$declare{function $f($n, $m : integer) : integer; begin while $n > 0 do begin "
     "result := result * 3 + {$m|$m|$n|$x}$risk{ div ($n - 4)}; $n := $n - 1 end end;}"
     "$for{$x := $x + $f({$x|$counter|$leaf} mod {3|10}, {20|20|$counter mod 2})}; $print{$x}"},
    /* A tree recursion whose calls meet, and one whose base case is cheap to test. */
    {5, INT | OURS,
     "$x={$var}$k={{|-1|+1|+2}}$declare{function $f($m, $n : integer) : integer; begin "
     "{||||$x := $x + 1; }if ($m < 1) {or|or ($m < 3) and} ($n $relation $small) then "
     "begin result := {$m|$n|$x}; return end; if $m < 0 then return; "
     "{|if $n mod 3 <> 0 then }result := $f($m - 1, $n$k); {|if result $relation $n then }"
     "result := result {+|-|*} $f($m - {1|2}, $n{|-1|+1})$risk{ div ($n - $m)}{|| + $f($m - 2, "
     "$n)} "
     "end;}$print{$f($input mod 6, $leaf mod 7)}"},
    /* A tree recursion that counts, and sometimes does more. */
    {4, INT | OURS,
     "$x={$var}$y={$var}$declare{procedure $f($m, $n : integer; var $c : integer); begin "
     "{|$y := $y {+|-} {1|$m|$n|$x}; }if $m < 1 then {$c := $c + {1|$n|$n|$c|$y}|$x := $x + $n} "
     "else begin $f($m - 1, $n{|+1|-1}, $c); {|if $n $relation {$small|$small|$c} then }"
     "$f($m - {1|2}, $n$risk{ + 1 div ($n - $m)}, {$c|$c|$c|$x}) end end;}"
     "$f($input mod 7, $leaf mod 5, {$x|$var}); {|$y := $leaf; }$f(5, 1, {$x|$y}); $print{$x}"},
    {4, INT | OURS,
     "$declare{var $x, $y : integer; procedure $f($m, $n : integer); begin {|$y := $y + 1; }"
     "if $m < 1 then $x := $x {+|-} {1|$n} else begin $f($m - 1, $n{|+1}); "
     "$f($m - {1|2}, $n$risk{ + 1 div ($n - $m)}) end end;}$x := $leaf; $y := 0; "
     "$f($input mod 7, $leaf mod 5); $print{$x}; $f(6, 9); $print{($x + $y)}"},
    {2, INT | OURS,
     "$declare{function $f($m, $n : integer) : integer; begin if $m <= 0 then result := $n + 1 "
     "else if $n <= 0 then result := $f($m - 1, 1) else result := $f($m - 1, $f($m, $n - 1)) end;}"
     "$print{$f($input mod 3, $leaf mod 4)}"},
    {2, INT | OURS,
     "$declare{function $f($a, $b : integer) : integer; begin if $b = 0 then result := $a "
     "else result := $f($b, $a mod $b) end;}$place := $f($expr, $expr mod 1000)"},
    {2, NUMBER | OURS,
     "$declare{function $f($n : integer) : $type; begin if $n <= 0 then result := $literal "
     "else result := {$n * $f($n - 1)|$f($n - 1) + $n|$n - $f($n - 1)|$operand + $f($n - 2)} end;}"
     "$place := $f($int mod 24)"},
    {2, ANY,
     "$declare{forward function $g($n : integer; $x, $y : $type) : $type; "
     "function $f($n : integer; $x, $y : $type) : $type; begin if $n < 1 then result := $x "
     "else result := $g($n - 1, $y, {$x|$literal}) end; "
     "function $g($n : integer; $x, $y : $type) : $type; begin if $n < 1 then result := $y "
     "else result := $f($n - 1, {$x, $y|$y, $x}) end;}$print{$f($small, $leaf, $leaf)}"},
    /* A search that stops at what it has marked, with or without effects before that test. */
    {5, INT | OURS,
     "$x={$var}$declare{var $a : array [6] of integer; procedure $f($n, $m : integer); "
     "var $t : integer; begin {||$x := $x + 1; }if ($n < 0) or ($n > 5$risk{ + 1}) then "
     "{return|begin $x := $x + $m; return end}; $t := $a[$n]; {|$a[$n] := $t + 1; }"
     "if $t > {0|0|1} then return; $a[$n] := $t + 1; $f($n + {1|2}, $m + $t); {|$print{$t}; }"
     "$f($n - 1, {$m|$x|$n}){||; $print{($m + $a[$n])}} end;}$f($input mod 6, $leaf)"},
    /* A recursion of constant depth, or nearly. */
    {3, INT | OURS,
     "$x={$var}$declare{procedure $f($n, $m : integer); var $i : integer; begin "
     "if $n {>=|>} {2|3} then $x := $x * 3 + $m else begin $i := $n; while $i < 3 do begin "
     "{|if $m $relation $i then }$f($n + {1|1|2}, $m + $i$risk{ div $n}); {|$print{$n}; }"
     "$i := $i + 1 end end end;}$f({0|0|1}, $leaf)"},
    /* A tail call that is handed a variable of the caller's own frame. */
    {2, ANY,
     "$declare{procedure $f($n : integer; var $x : $type); var $y : $type; begin $y := $literal; "
     "$print{$x}; $x := $operand; if $n > 0 then $f($n - 1, {$y|$y|$x}) end;}$f($small, $place)"},
    /* Variables must be zero again in each call, also one that is inlined or has become a loop. */
    {2, NUMBER | OURS,
     "$declare{function $f($n : integer) : $type; var $x : $type; var $a : array [3] of $type; "
     "begin $x := $x + $n; $a[abs($n mod 3)] := $a[1] + 1; result := result + $x + $a[0] + $a[1]; "
     "{|if ($n > 0) and ($n < 5) then result := $f($n - 1)} end;}$for{$print{$f($counter)}}"},
    {2, NUMBER | OURS,
     "$declare{procedure $f(var $x, $y : $type); begin $x := $x + $literal; $y := $y * 2; "
     "$x := $x - $y end;}$z={$place}$f($z, {$z|$place}); $f($place, $place)"},
    {2, NUMBER | OURS,
     "$x={$var}$declare{function $f() : $type; begin $x := $x + 1; result := $x end;}"
     "$place := {$x + $f()|$f() - $x|$x * $f() + $x}"},
    {0},
};
