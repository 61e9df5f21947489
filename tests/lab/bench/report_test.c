/* The reports, made from version1.json. That file holds invented figures in version 1 of the
 * format, and must stay readable as it is. */
#include "lab/bench/figures.h"
#include "tests/unit/cli.h"

#define SAMPLE "\"$ROOT\"/tests/lab/bench/version1.json"

/* The sample has a failed row, and so every report of it has status 1. */
static const char *report(const char *options)
{
    Outcome outcome = shell("pclc bench --load=" SAMPLE " %s", options);
    ck_assert_int_eq(outcome.status, 1);
    return outcome.out;
}

static const struct {
    const char *options, *part;
} parts[] = {
    {"", "Machine   Example processor\nVersions  pclc 0.1.0; gcc 12\n"},
    {"", "  -O2                200.0      -         n/a           700  ?0.50  ████████████\n"},
    {"", "n/a for cycles: no counters."},
    {"", "? marks a ratio whose runs are too few"},
    {"--format=markdown", "| -O1 | 396.0 | - | n/a | 800 | ?0.99 |  |\n"},
    /* The same executable is within the noise, however far apart its times are. */
    {"--format=markdown", "| -O1 | 150.0 | - | n/a | 50 | \\~1.50 | same code as -O0 |\n"},
    {"--format=markdown", "| -O2 | - | - | - | - | - | timed out after 60.0 s |\n"},
    /* The geometric mean of 1/2 and 1/8. */
    {"--format=markdown", "| -O2 | 2 | 0.12 | 0.50 | ?0.25 | - | failed in 1 of 3 |\n"},
    /* The others have a result in the third table, but their means are over the same two. */
    {"--format=markdown", "| -O0 | 2 | 1.00 | 1.00 | 1.00 |"},
    {"--format=markdown", "δ.txt (-O2: timed out after 60.0 s; gcc -O2: not measured)."},
    {"--format=markdown", "| -O2 | ?0.25 | failed |"},
    {"--format=markdown", "## =a\\_b\\<i\\>.pcl, input δ.txt\n"},
    {"--format=markdown --baseline='gcc -O2'", "| -O0 | 2 | 4.00 | 4.00 | ?4.00 |"},
    {"--format=markdown --metrics=size", "| -O2 | 700 | 0.78 |"},
    {"--format=csv", "program,input,configuration,outcome,time,time-margin,cycles,"},
    {"--format=csv", "\nsort,10,pclc -O2,ok,0.2,,n/a,,700,0.5000,,,,Example processor,"},
    {"--format=csv", "\n'=a_b<i>.pcl,δ.txt,pclc -O2,failed,,,,,,,,,timed out after 60.0 s,"},
    {"--format=latex", "\n-{}O1 & 396.0 & -{} & n/a & 800 & ?0.99 \\\\"},
    {"--format=latex", "\\caption{=a\\_b$<$i$>$.pcl, input $\\mathrm{\\delta}$.txt}"},
    {"--format=html", "<h2>=a_b&#60;i&#62;.pcl, input δ.txt</h2>"},
    {"--format=html", "<title>sort: time against size</title>"},
    /* Sizes 10 and 20 of 20 across, 400 and 800 of 800 ms up. */
    {"--format=svg", "<polyline points=\"402.0,212.0 728.0,62.0 \"/>"},
    {"--format=svg", ">-O0 (baseline)</text>"},
    {"--format=svg", ">?0.25, some failed</text>"},
    {"--format=latex", "coordinates { (10,400) (20,800)}"},
};

TEST_ROWS(a_report_holds_its_figures, COUNT_OF(parts))
{
    const char *text = report(parts[row].options);
    assert_contains(text, parts[row].part);
}

TEST(the_page_needs_no_other_file)
{
    const char *page = report("--format=html");
    assert_lacks(page, "src=");
    assert_lacks(page, "href=");
    assert_lacks(page, "url(");
}

TEST(json_loses_nothing)
{
    report("-o copy.json");
    const char *from_copy = shell("pclc bench --load=copy.json --format=csv").out;
    ck_assert_str_eq(from_copy, report("--format=csv"));
}

TEST(a_failure_is_told_even_if_the_report_goes_to_a_file)
{
    Outcome outcome = shell("pclc bench --load=" SAMPLE " -o r.html; head -n 1 r.html");
    ck_assert_str_eq(outcome.out, "<!DOCTYPE html>\n");
    assert_contains(outcome.err, "with -O2: timed out");
}

static const struct {
    const char *edit, *message;
} damages[] = {
    {"$d", "not JSON"},
    {"s/pclc-bench/other/", "not a report of pclc bench"},
    {"s/\"version\": 1/\"version\": 3/", "not in version 1 to 2"},
    {"s/\"baseline\": 0/\"baseline\": 4/", "\"baseline\""},
    {"s/\"code\": 3/\"code\": 9/", "\"code\""},
    {"s/\"-O0\", //", "\"cells\""},
    {"s/0.396/-1/", "\"samples\""},
    {"s/\"absent\"/\"gone\"/", "\"outcome\""},
    {"s/\"name\": \"size\"/\"name\": \"girth\"/", "\"metrics\""},
};

TEST_ROWS(a_damaged_file_is_refused, COUNT_OF(damages))
{
    Outcome outcome =
        shell("sed '%s' " SAMPLE " >r.json && pclc bench --load=r.json", damages[row].edit);
    ck_assert_int_eq(outcome.status, 2);
    assert_contains(outcome.err, damages[row].message);
}

TEST(a_report_loads_with_a_byte_order_mark)
{
    Outcome marked = shell("printf '\\357\\273\\277' | cat - " SAMPLE " | pclc bench --load=-");
    assert_contains(marked.out, "-O2");
    ck_assert_str_eq(marked.out, shell("pclc bench --load=" SAMPLE).out);
}

/* Each `edit` is for sed, and changes the sample into another file, r.json. */
static const struct {
    const char *edit, *options, *part;
} variants[] = {
    /* A count of 0 is the best result, also in a mean and in a plot. */
    {"s/\\[700\\]/[0]/", "--metrics=size --format=markdown", "| -O2 | 2 | 0.00 | 0.00 | 0.00 |"},
    {"s/\\[700\\]/[0]/", "--metrics=size --format=latex", "ymode=normal, ymin=0,"},
    {"s/\\[700\\]/[0]/", "--metrics=size --format=latex", "coordinates { (10,0) (20,0)}"},
    {"23s/\\[700\\]/[0]/", "--metrics=size --format=markdown", "| -O2 | 2 | 0.00 | 0.78 | 0.02 |"},
    {"s/\\[900\\]/[0]/", "--metrics=size --format=markdown", "| -O1 | 800 | inf |"},
    {"23s/\"ok\", \"problem\": null/\"failed\", \"problem\": \"x\"/", "--format=svg",
     ">-O2 (failed)</text>"},
    {"23s/\"ok\", \"problem\": null/\"failed\", \"problem\": \"x\"/", "--format=latex", "mark=x"},
    {"21s/\"ok\", \"problem\": null/\"failed\", \"problem\": \"x\"/", "",
     "Ratios here are to -O1, since -O0 has no figure."},
    {"s/\"no counters\"/null/; s/\"cycles\": \\[\\]/\"cycles\": [5e6, 7e6]/", "--format=markdown",
     "| -O2 | 200.0 | - | 6.00 | 700 | ?0.50 | cycles: read in 2 of 3 runs |"},
    /* Twice the samples make an interval, of 2 % for each ratio and less for their mean. */
    {"s/\"time\": \\[\\([0-9][^]]*\\)\\]/\"time\": [\\1, \\1]/", "--format=markdown",
     "| -O2 | 2 | 0.12 | 0.50 | 0.25 | 0.25 to 0.25 |"},
    /* Joining: other sizes make more tables, and the same ones more rows. */
    {"s/\"size\": \\([12]\\)0/\"size\": \\1/; s/δ/e/", "--load=" SAMPLE " --format=markdown",
     "| -O2 | 4 | 0.12 | 0.50 | ?0.25 |"},
    {"s/Example/Other/", "--load=" SAMPLE, "was measured on another machine"},
    {"", "--load=r.json --format=markdown", "| -O2 (r.json) | 200.0 |"},
    {"", "--load=r.json --format=markdown", "same code as -O0 (r.json)"},
};

TEST_ROWS(a_report_holds_what_is_unusual, COUNT_OF(variants))
{
    Outcome outcome = shell("sed '%s' " SAMPLE " >r.json && pclc bench --load=r.json %s",
                            variants[row].edit, variants[row].options);
    assert_contains(outcome.out, variants[row].part);
}

TEST(each_output_has_the_format_of_its_extension)
{
    report("-o r.svg -o r.HTM -o r.json -o plain");
    ck_assert_str_eq(shell_output("head -qc 4 r.svg r-2.svg r.HTM plain"), "<svg<svg<!DOComm");
    assert_contains(shell_output("cat r.json"), "\"version\": 2,");
    assert_contains(shell_output("cat r-2.svg"), "ratio to -O0");
}

TEST(fourteen_curves_differ_without_their_colours)
{
    for (int i = 0; i < 14; i++) {
        for (int k = 0; k < i; k++) {
            CurveStyle a = curve_style(i), b = curve_style(k);
            ck_assert(a.corners != b.corners || a.turn != b.turn || a.is_hollow != b.is_hollow);
        }
    }
}
