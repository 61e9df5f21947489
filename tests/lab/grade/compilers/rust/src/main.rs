//! Names the executable after the source.
use std::{env, fs, process};

fn text_of(source: &str) -> Option<&str> {
    let (_, body) = source.strip_prefix("program ")?.split_once("; ")?;
    body.trim_end()
        .strip_prefix("begin writeString(\"")?
        .strip_suffix("\") end.")
}

fn main() -> std::io::Result<()> {
    let path = env::args().nth(1).unwrap_or_default();
    let source = fs::read_to_string(&path)?;
    let Some(text) = text_of(&source) else {
        eprintln!("syntax error");
        process::exit(1);
    };
    let code = format!("#include <stdio.h>\nint main(void) {{ fputs(\"{text}\", stdout); }}\n");
    fs::write("out.c", code)?;
    let linked = process::Command::new("cc")
        .args(["out.c", "-o", path.trim_end_matches(".pcl")])
        .status()?;
    process::exit(linked.code().unwrap_or(1))
}
