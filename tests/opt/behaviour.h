/* Tests of legality: a program on which a careless pass would go wrong must run as it does without
 * the pass. The interpreter also reports a stray access that a processor would let through. */
#ifndef TESTS_OPT_BEHAVIOUR_H
#define TESTS_OPT_BEHAVIOUR_H

#include "tests/unit/cli.h"
#include "tests/unit/quads.h"

#define GREATEST "9223372036854775807"
#define LEAST "-9223372036854775808"
#define TWO_TO_62 "4611686018427387904"

/* A row of a table: part of a program, and an input that shows the harm. */
typedef struct {
    const char *code, *input;
} Hazard;

/* The source is PCL if it starts with "program", and otherwise quadruples. */
static inline void assert_same_behaviour(const char *options, const char *source, const char *input)
{
    bool is_pcl = strstr(source, "program") == source;
    const char *name = is_pcl ? "p.pcl" : "p.imm";
    write_test_file(name, is_pcl ? source : arena_printf(test_arena(), "; pclc-imm 1\n%s", source));
    write_test_file("input", input);
    Outcome plain = shell("pclc run -w --interpret %s < input", name);
    ck_assert_msg(plain.status == 0 || plain.status == STATUS_FAULT, "%s\n%s", source, plain.err);
    assert_lacks(plain.err, "undefined");
    assert_lacks(plain.err, "input");
    Outcome optimised = shell("pclc run -w --interpret --verify %s %s < input", options, name);
    ck_assert_msg(optimised.status == plain.status && strcmp(optimised.out, plain.out) == 0 &&
                      strcmp(optimised.err, plain.err) == 0,
                  "%s\nshould give: %.500s %s\nbut gives: %.500s %.1000s", source, plain.out,
                  plain.err, optimised.out, optimised.err);
}

#endif
