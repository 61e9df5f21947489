let program = Str.regexp {|program [a-z]+; begin writeString(\("[^"]*"\)) end\.$|}

let () =
  let source = input_line (open_in Sys.argv.(1)) in
  if not (Str.string_match program source 0) then (
    prerr_endline "syntax error";
    exit 1);
  let out = open_out "out.c" in
  Printf.fprintf out "#include <stdio.h>\nint main(void) { fputs(%s, stdout); }\n"
    (Str.matched_group 1 source);
  close_out out;
  exit (Sys.command "cc out.c")
