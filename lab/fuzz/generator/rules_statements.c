/* Templates of statements: the ordinary ones, the corners of the language, and faults.
 *
 * A statement hole may become several statements, so it always stands in a list. */
#include "lab/fuzz/generator/generator.h"

const Rule simple_rules[] = {
    {14, ANY, "$place := $expr"},
    {8, NUMBER | OURS, "$x={$place}$x := $x {+|+|-|*} $expr"},
    {3, INT | OURS, "$x={$var}$x := $x * {3|31} + $leaf"},
    {1, REAL, "$place := $int"},
    {4, ANY, "$procedure_call"},
    {2, ANY, "$t={$temp}$t := $call; $place := $t"},
    {2, ANY, "$print{$leaf}"},
    {2, ANY, "if $bool then $place := $expr"},
    {1, ANY, "if $bool then $leave"},
    {1, ANY, "$repoint"},
    {0},
};

const Rule compound_rules[] = {
    {6, ANY, "if $bool then begin $stmts end"},
    {6, ANY, "if $bool then begin $stmts end else begin $stmts end"},
    {1, ANY,
     "if $bool then begin $stmt end else if $bool then begin $stmt end else begin $stmt end"},
    {12, ANY, "$for{$stmts}"},
    {3, ANY | LOOPS, "$for{$for{$stmts}}"},
    {3, ANY, "$few{$stmts}"},
    {2, ANY, "$escapable{$for{$stmt; if $bool then $leave; $stmt}}"},
    {1, ANY, "$for{$escapable{$stmt; if $bool then $leave; $stmt}}"},
    {3, ANY, "$guarded{$lane := $expr{|; $stmt}}"},
    {3, ANY | OURS, "$for{if $never then begin $hazard end{|; $stmt}}"},
    {1, ANY | OURS, "if $never then begin $hazard end{| else $var := $leaf}"},
    {1, ANY | OURS, "$escapable{$for{{|$stmt; }if not $never then $leave; $hazard}}"},
    {1, ANY | OURS,
     "$i={$temp.int}$i := 0; while $i < {n div 1000|-m} do begin $hazard; $i := $i + 1 end"},
    {2, ANY | LOOPS, "$tangle"},
    {1, NUMBER | OURS | LOOPS, "$crowd"},
    {7, ANY, "$procedure_call"},
    {3, ANY, "$language"},
    {13, ANY, "$scalar_idiom"},
    {9, ANY, "$memory_idiom"},
    {12, ANY | LOOPS, "$loop_idiom"},
    {6, ANY | LOOPS, "$call_idiom"},
    {4, ANY | LOOPS, "$sweep{$lane := $lane{|; $stmt|; if $bool then $lane := $expr}}"},
    {0},
};

/* What the other templates would leave unused. */
const Rule language_rules[] = {
    {3, ANY | LOOPS, "$sized := $twin"},
    {2, ANY,
     "$declare{var $p : ^$type;}new $p; $p^ := $expr; $stmt; $place := $p^; dispose $p; "
     "if $p <> nil then $print{$p^}"},
    {2, ANY | OURS,
     "$declare{var $p : ^array of $type;}$n={$temp.int}$n := abs($int mod 9) + 1; new [$n] $p; "
     "$p^[$n div 2] := $expr; $print{$p^[$n - 1]}; $place := $p^[0]; dispose [] $p"},
    {1, ANY,
     "$declare{var $p : ^$type; var $q : ^^$type;}$p := @($place); $q := @$p; $q^^ := $expr; "
     "if $bool then $q^ := @($place); $print{$p^}"},
    {1, ANY,
     "$declare{var $a : array [2] of ^$type;}$a[0] := @($place); $a[1] := @($place); "
     "$a[abs($int) mod 2]^ := $expr; $print{$a[0]^}"},
    {1, ANY | OURS,
     "$declare{var $p : ^array of ^array of $type;}new [2] $p; new [3] $p^[0]; "
     "$p^[1] := {$p^[0]|@($array{3})}; $p^[1]^[2] := $expr; $print{$p^[0]^[2]}; "
     "dispose [] $p^[0]; dispose [] $p"},
    {1, ANY | OURS,
     "$declare{function $f(var $x, $y : $type; $b : boolean) : ^$type; "
     "begin if $b then result := @$x else result := @$y end;}$f($place, $place, $bool)^ := $expr"},
    {1, ANY,
     "$declare{function $f($a : ^array of $type) : ^array of $type; begin result := $a end;}"
     "$print{$f(@($array{2}))^[1]}"},
    {1, ANY,
     "$declare{procedure $f(var $p, $q : ^$type); var $t : ^$type; begin $t := $p; $p := $q; "
     "$q := $t end; var $a, $b : ^$type;}$a := @($place); $b := @($place); $f($a, {$a|$b|$b}); "
     "$a^ := $expr"},
    {1, ANY,
     "$declare{var $x : $type; procedure $f($x : integer); procedure $g(); var $x : $type; "
     "begin $x := $literal; $print{$x} end; begin $g(); $print.int{$x} end;}"
     "$x := $expr; $f($int); $print{$x}"},
    {1, ANY | OURS,
     "$declare{var $s : ^array of char;}$s := @\"text\"; writeString($s^); "
     "$s^[abs($int mod 5)] := {'x'|'\\0'|$char}; writeString($s^)"},
    {1, ANY | OURS | LOOPS, "writeString($array.char)"},
    {2, ANY | OURS | LOOPS,
     "$declare{var $s : ^array of char;}$s := @\"a line of text\"; $i={$temp.int}"
     "$i := abs($int mod 15); while $s^[$i] <> '\\0' do $i := $i + 1; $print.int{$i}"},
    {3, ANY | OURS,
     "$r={$temp.real}$r := $real; if fabs($r) < 9.0e18 then $place.int := {trunc|round}($r)"},
    {0},
};

/* Statements of the main block that read one line each, once. */
const Rule reading_rules[] = {
    {1, ANY, "(* input: $number *) $place.int := readInteger()"},
    {1, ANY, "(* input: x *) $print.int{(ord(readChar()) * 256 + ord(readChar()))}"},
    {1, ANY, "$a={$array.char{9}}(* input: {word|two do|} *) readString(9, $a); writeString($a)"},
    {0},
};

/* Each of these faults if it is run, and would be worth moving out of a loop or a branch. They use
 * the main block's sizes: n is from 1 to a few hundred, and m from 1 to 9. */
const Rule hazard_rules[] = {
    {3, ANY, "$a={$array}$var := $a[{n * 1000000000|n + 100000|-n}]"},
    {1, ANY, "$a={$array}$a[{n * 1000000000|-n}] := $leaf"},
    {3, ANY, "$declare{var $p : ^$type;}{|if n < 0 then new $p; }{$var := $p^|$p^ := $leaf}"},
    {3, ANY, "$as.int{$var := {$input|$leaf} {div|mod} {(n div 1000)|(m div 10)|0}}"},
    {1, ANY, "$var.char := chr({n + 255|-n|256})"},
    {1, ANY, "$var.int := {trunc|round}($as.real{n * 1.0e19})"},
    {0},
};

const Rule fault_rules[] = {
    {6, ANY, "$for{{$print{$leaf}|$stmt|$procedure_call|if $bool then $leave}; $hazard}"},
    {2, ANY, "$for{$lane := $lane; $hazard}"},
    {1, ANY, "if $bool then begin $stmt; $hazard end else begin $hazard end"},
    {3, ANY, "$for{$stmt; $lane := $lane}"},
    {3, ANY, "$a={$array}$n={$size}$print{$a[{$n|-1|$input.int|$n + $number|-$number}]}"},
    {3, ANY,
     "$declare{var $p : ^$type;}$p := @($place); "
     "$for{$print{$p^}; if $edge then $p := nil; $stmt}; $p^ := $expr"},
    {2, ANY,
     "$declare{var $p : ^array of $type;}if $bool then new [2] $p; "
     "$for{$stmt; $var := $p^[1]}; dispose [] $p; {dispose [] $p|$p^[0] := $expr}"},
    {3, ANY, "$for{$stmt; $as.int{{$place|$temp} := $leaf {div|mod} ($counter - $small + 1)}}"},
    {2, ANY,
     "$z={$input.int}$for{$stmt; if $bool then $as.int{$temp := $leaf {div|mod} ($z - $z)}}"},
    {2, ANY, "$declare{var $p : ^array of $type;}$for{$stmt; new [$small - 1 - $counter] $p}"},
    {2, ANY, "$for{{$lane.char|$temp.char} := chr($counter + {250|254|-1|-2})}"},
    {2, ANY,
     "$for{{$place.int|$temp.int} := {trunc|round}($counter * {1.0e18|9223372036854775808.0} + "
     "$real)}"},
    {1, ANY, "$temp.int := {trunc|round}($real * 0.0 / 0.0)"},
    {1, ANY, "(* input: {x|-|99999999999999999999} *) {$temp.int|$place.int} := readInteger()"},
    {3, ANY, "{$temp.bool := readBoolean()|$temp.real := readReal()}"},
    {1, ANY,
     "$declare{var $s : array [4] of char;}(* input: a long line *) readString({0|5|20}, $s)"},
    {0},
};
