import java.nio.file.Files;
import java.nio.file.Path;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

public final class Main {
    private static final Pattern PROGRAM =
        Pattern.compile("program \\w+; begin writeString\\((\"[^\"]*\")\\) end\\.\\s*");

    public static void main(String[] args) throws Exception {
        Matcher match = PROGRAM.matcher(Files.readString(Path.of(args[0])));
        if (!match.matches()) {
            System.err.println("syntax error");
            System.exit(1);
        }
        Path code = Files.createTempFile("out", ".c");
        Files.writeString(code,
            "#include <stdio.h>\nint main(void) { fputs(" + match.group(1) + ", stdout); }\n");
        System.exit(new ProcessBuilder("cc", code.toString()).inheritIO().start().waitFor());
    }
}
