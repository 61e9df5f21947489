/* The fuzz target for the reader of stored quadruples. */
#include "ir/read.h"
#include "tests/fuzz/fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t length)
{
    Diagnostics diagnostics = {.source = {"p.imm", (const char *)bytes, length}};
    Arena arena = {0};
    examine_outcome(read_program(&arena, &diagnostics), &diagnostics);
    arena_free(&arena);
    return 0;
}
