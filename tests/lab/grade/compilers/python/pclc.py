"""Has no Makefile, and no first line that says how to run it."""

import re
import subprocess
import sys
from pathlib import Path

source = Path(sys.argv[1]).read_text(encoding="utf-8")
match = re.fullmatch(r'program \w+; begin writeString\(("[^"]*")\) end\.\s*', source)
if not match:
    sys.exit("syntax error")
code = f"#include <stdio.h>\nint main(void) {{ fputs({match[1]}, stdout); }}\n"
subprocess.run(["cc", "-x", "c", "-"], input=code, text=True, check=True)
