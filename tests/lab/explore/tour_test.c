/* docs/tour.md and docs/explore.md: their listings, and what the tour's prose says of them. */
#include "tests/unit/cli.h"

static const char *const pages[] = {"tour.md", "explore.md"};

TEST_ROWS(the_listings_are_what_pclc_prints, COUNT_OF(pages))
{
    Outcome run = shell("copy=$PWD/page.md; cd \"$ROOT\" && cp docs/%s \"$copy\" && "
                        "scripts/update-listings \"$(command -v pclc)\" \"$copy\" && "
                        "diff docs/%s \"$copy\"",
                        pages[row], pages[row]);
    ck_assert_msg(run.status == 0, "`make docs` renews docs/%s:\n%.2000s%.500s", pages[row],
                  run.out, run.err);
}

/* The first listing after these words has a line that matches, or has none. */
static const struct {
    const char *words, *pattern;
    bool is_there;
} claims[] = {
    {"## -O0", "jump", true},
    {"## -O1", "jump", false},
    {"is still a call", "call, -, -, swap", true},
    {"## -O2", "'swap' is inlined", true},
    {"## -O2", "^32:.*check removed", true},
    {"## -O2", "^38:.*becomes a jump", true},
    {"## -O2", "^48:.*bce", true},
    {"## -O2", "^2[89]:.*bce", false},
    {"is now two stores", "[^]]$", false},
    {"## -O3", "^28:.*vectorised", true},
    {"## -O3", "^29:.*vectorised", true},
    {"### Dead code", "^- *imul", true},
    {"### A call becomes", "^- *call *fn.odd", true},
    {"### A call becomes", "^+ *j[a-z]* *fn.odd", true},
    {"### A loop is unswitched", "imul", true},
    {"### A loop is unswitched", "neg", true},
};

TEST_ROWS(the_listings_show_what_the_tour_says, COUNT_OF(claims))
{
    shell_output("sed -n '/%s/,$p' \"$ROOT\"/docs/tour.md | sed -n '/^<!-- listing/,$p' | "
                 "sed '1,2d; /^```$/,$d' >listing && test -s listing",
                 claims[row].words);
    write_test_file("pattern", claims[row].pattern);
    ck_assert_int_eq(shell("grep -f pattern listing").status, !claims[row].is_there);
}

TEST(the_tour_s_loop_is_unswitched_at_o3_and_not_before)
{
    const char *command = "pclc %s --remarks -i \"$ROOT\"/examples/passes/unswitch-loops.pcl";
    assert_contains(shell(command, "-O3").err, "[unswitch-loops]");
    assert_lacks(shell(command, "-O2").err, "[unswitch-loops]");
}
