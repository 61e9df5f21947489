/* Programs written in Pascal: each habit gets one message, and no other line is blamed. */
#include "tests/unit/front.h"

/* A line of a program, and a part of each message that it must get, in their order. */
typedef struct {
    const char *text, *parts[4];
} Line;

#define LINE(text, ...) \
    {                   \
        text,           \
        {               \
            __VA_ARGS__ \
        }               \
    }

static const Line declarations[] = {
    LINE("program school(input, output);", "no parameters"),
    LINE("{$mode objfpc}", "'{ }'"),
    LINE("uses crt, sysutils;", "'uses'"),
    LINE("label 10, 20;", "not a number"),
    LINE("const size = 10; title : string = 'x';", "'const'"),
    LINE("  primes : array [1..3] of integer = (2, 3, 5);", NULL),
    LINE("type link = ^node;", "'type'"),
    LINE("  node = record key : integer; next : link; end;", NULL),
    LINE("  colour = (red, green);", NULL),
    LINE("var head : link; marks : array [size] of real;", NULL),
    LINE("  names : packed array [1..size] of string[20];", "'packed'", "not a range", "'string'"),
    LINE("  grid : array ['a'..'z', -1..1] of word;", "not a range", "'word'"),
    LINE("  digit : 0..9; seen : set of char;", "subrange", "no sets"),
    LINE("  day : (mon, tue); log : text;", "enumerations", "no files"),
    LINE("  point : record x, y : real end;", "no records"),
    LINE("  count : longint = 0;", "'longint'", "initial value"),
    LINE("procedure later(n : integer); forward;", "before the header"),
    LINE("function next : integer; inline;", "'next()'", "directives"),
    LINE("const step = 2;", "'const'"),
    LINE("begin next := step end;", "'result'"),
    LINE("procedure split(const n : integer; out half : integer);", "'const' parameters", "'out'"),
    LINE("begin half := n div 2 end;", NULL),
    LINE("procedure later(n : integer); begin later(n) end;", NULL),
    LINE("procedure sum(a : array of real); begin writeReal(a[0]) end;", "by value"),
    LINE("begin", NULL),
    LINE("  names[1] := title; day := tue; marks[size] := primes[2] + ord(digit);", NULL),
    LINE("  count := readInteger;", "'readInteger()'"),
    LINE("  if FALSE then readln(count);", "'false'", "readInteger()"),
    LINE("10: head^.next^.key := 1;", NULL),
    LINE("  if count = 0 then goto 10", NULL),
    LINE("end.", NULL),
    {0},
};

static const Line statements[] = {
    LINE("program p; var i, n : integer; c : char; x, point : real;", NULL),
    LINE("procedure send;", "'send()'"),
    LINE("begin exit end;", "'return'"),
    LINE("begin", NULL),
    LINE("  clrscr; randomize;", "'crt'", "random"),
    LINE("  for i := n downto 1 do send;", "'for'", "'send()'"),
    LINE("  repeat", "'repeat"),
    LINE("    repeat inc(i) until i > 9;", "'repeat", "n + 1"),
    LINE("    case (c) of", "'case'"),
    LINE("      'a'..'f', 'x': if i > 0 then n := 1;", NULL),
    LINE("      'q': begin n := 2; break end;", "'break'"),
    LINE("    else", NULL),
    LINE("      n := 3", NULL),
    LINE("    end;", NULL),
    LINE("  until (n > 0) and (i > 0);", NULL),
    LINE("  case n of 1: n := 2; otherwise n := 0 end;", "'case'"),
    LINE("  if c in ['a'..'z'] then n := n shl 1;", "'in'", "shifts"),
    LINE("  if i > 0 then n := $FF;", "255", "before 'else'"),
    LINE("  else c := #10;", "chr(10)"),
    LINE("  writeln('it''s', x:4:1);", "writeString", "\"it\\'s\"", "widths"),
    LINE("  x /= 2; point.x := 1; point.y := 2;", "'/='", "no records"),
    LINE("  with point do x := 1;", "'with'"),
    LINE("  { n := 0; writeln(n); }", "'{ }'"),
    LINE("  try n := 1; finally n := 2 end;", "exceptions"),
    LINE("  var k : integer := 1;", "among statements"),
    LINE("  x := k ** 2;", "no powers"),
    LINE("  writeString('one'#13#10'two');", "double quotes"),
    LINE("  x := abs(x);", "'fabs'"),
    LINE("  readln", "readInteger"),
    LINE("end.", NULL),
    {0},
};

static const Line capitals[] = {
    LINE("PROGRAM p;", "'program'"),
    LINE("VAR n : INTEGER;", "'var'", "'integer'"),
    LINE("Procedure q; Begin End;", "'procedure'", "'q()'", "'begin'", "'end'"),
    LINE("BEGIN", "'begin'"),
    LINE("  For n := 1 To 3 Do", "'for'"),
    LINE("    If (n > 1) Then q;", "'if'", "'then'", "'q()'", "before 'else'"),
    LINE("    Else n := 0", "'else'"),
    LINE("END.", "'end'"),
    {0},
};

/* Pascal's words are not reserved. */
static const Line own_names[] = {
    LINE("program p; var case, End, repeat : integer;", NULL),
    LINE("procedure write(n : integer); begin end; procedure exit(); begin end;", NULL),
    LINE("begin case := 1; write(case); End := repeat;", NULL),
    LINE("  exit;", "'exit()'"),
    LINE("  for case := 1 to 2 do write(End)", "'for'"),
    LINE("end.", NULL),
    {0},
};

static const Line *const programs[] = {declarations, statements, capitals, own_names};

TEST_ROWS(each_habit_gets_one_message_and_nothing_else_does, COUNT_OF(programs))
{
    const Line *lines = programs[row];
    Text program = {0};
    for (const Line *line = lines; line->text; line++)
        text_printf(&program, "%s\n", line->text);
    const char *errors = diagnostics_of("-w", keep_text(&program)), *next = errors;
    int expected = 0;
    for (int i = 0; lines[i].text; i++) {
        for (int k = 0; k < COUNT_OF(lines[i].parts) && lines[i].parts[k]; k++, expected++) {
            next = strstr(next, arena_printf(test_arena(), "p.pcl:%d:", i + 1));
            next = next ? next : "";
            const char *message = arena_string(test_arena(), next, strcspn(next, "\n"));
            ck_assert_msg(strstr(message, lines[i].parts[k]), "line %d lacks %s, and has: %s",
                          i + 1, lines[i].parts[k], message);
            next += strlen(message);
        }
    }
    ck_assert_int_eq(occurrences(errors, ": error: "), expected);
}
