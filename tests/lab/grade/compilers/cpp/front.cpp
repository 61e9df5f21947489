// Reads a PCL program, and prints it as C.
#include <iostream>
#include <iterator>
#include <regex>

int main() {
    std::string source(std::istreambuf_iterator<char>(std::cin), {});
    std::regex program(R"(\s*program \w+;\s*begin\s+writeString\(("[^"]*")\)\s*end\.\s*)");
    std::smatch match;
    if (!std::regex_match(source, match, program)) {
        std::cerr << "syntax error\n";
        return 1;
    }
    std::cout << "#include <stdio.h>\nint main(void) { fputs(" << match[1] << ", stdout); }\n";
}
