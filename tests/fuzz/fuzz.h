/* The entry point that libFuzzer calls with each input. A target aborts on what it finds wrong. */
#ifndef TESTS_FUZZ_FUZZ_H
#define TESTS_FUZZ_FUZZ_H

#include "ir/ir.h"
#include "support/diagnostics.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t length);

/* Demands a program or an error, never both; renders the diagnostics both ways; and demands that
 * the program is valid, and that what it prints reads back. Then prints it in the course's
 * notation. Frees the diagnostics. */
void examine_outcome(Program *program, Diagnostics *diagnostics);

#endif
