/* A rule that looks for one shape of code must earn its place: it serves at least three different
 * ordinary programs, which are in idioms/. Each reads a size, so `pclc bench` can time it. */
#include "tests/unit/cli.h"

static const struct {
    const char *options, *remark, *programs;
} idioms[] = {
    {"-O2", "a test spares the division", "josephus coins pisano automaton"},
    {"-O2", "so a comparison will do", "polygon automaton stations"},
    {"-O2", "so a shift will do", "collatz stein twos"},
    {"-O2", "the value from the previous iteration is compared last", "alignment warping square"},
    {"-O2", "has set a flag, and leaves the loop at once", "distinct insertion firstfit"},
    {"-O2", "become the test of one bit", "vowels operators digits"},
    {"-O2", "this repeats the call", "amicable harshad common"},
    {"-O2", "' follows from '", "subsets jobshop rising"},
    {"-O2", "this length follows from other globals", "components derangements salesman"},
    {"-O2", "can lead to has the same length", "triangles alignment floyd"},
    {"-O2", "'randomArray' is inlined", "polynomials ranks packing"},
    {"-O3", "is inlined: it is small", "matrices distances filter"},
};

TEST_ROWS(a_special_case_serves_three_programs_and_keeps_their_output, COUNT_OF(idioms))
{
    shell_output("echo 6 >input; for name in %s; do p=\"$ROOT\"/tests/opt/idioms/$name.pcl; "
                 "pclc run --interpret -O0 \"$p\" <input >plain && [ -s plain ] && "
                 "pclc run --interpret %s --verify=ir --remarks \"$p\" <input >fast 2>remarks && "
                 "cmp plain fast && grep -qF \"%s\" remarks || { echo $name >&2; exit 1; }; done",
                 idioms[row].programs, idioms[row].options, idioms[row].remark);
}
