/* The reports, made from version1.json. That file holds invented figures in version 1 of the
 * format, and must stay readable as it is. */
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
    {"", "  -O2                200.0   2.3%         n/a           700   0.50  ███████████▊\n"},
    {"", "n/a for cycles: no counters."},
    {"--format=markdown", "| -O1 | 396.0 | 2.3% | n/a | 800 | \\~0.99 |  |\n"},
    /* The same executable is within the noise, however far apart its times are. */
    {"--format=markdown", "| -O1 | 150.0 | 2.3% | n/a | 50 | \\~1.50 | same code as -O0 |\n"},
    {"--format=markdown", "| -O2 | - | - | - | - | - | timed out after 60.0 s |\n"},
    /* The geometric mean of 1/2 and 1/8. */
    {"--format=markdown", "| -O2 | 2 | 0.12 | 0.50 | 0.25 | leaves out 1 that failed |\n"},
    {"--format=markdown", "## =a\\_b\\<i\\>.pcl, input δ.txt\n"},
    {"--format=markdown --baseline='gcc -O2'", "| -O0 | 2 | 4.00 | 4.00 | 4.00 |"},
    {"--format=markdown --metrics=size", "| -O2 | 700 | 0.78 |"},
    {"--format=csv", "program,input,configuration,outcome,time,time-margin,cycles,"},
    {"--format=csv", "\nsort,10,pclc -O2,ok,0.2,0.0231,n/a,,700,0.5000,no,,,Example processor,"},
    {"--format=csv", "\n'=a_b<i>.pcl,δ.txt,pclc -O2,failed,,,,,,,,,timed out after 60.0 s,"},
    {"--format=latex", "\n-{}O1 & 396.0 & 2.3\\% & n/a & 800 & $\\sim$0.99 \\\\"},
    {"--format=latex", "\\caption{=a\\_b$<$i$>$.pcl, input $\\mathrm{\\delta}$.txt}"},
    {"--format=html", "<h2>=a_b&#60;i&#62;.pcl, input δ.txt</h2>"},
    {"--format=html", "<h2>sort: time against size</h2>"},
    /* Sizes 10 and 20 of 20 across, 400 and 800 of 800 ms up. */
    {"--format=html", "<title>-O0</title><polyline points=\"402.0,173.0 732.0,14.0 \"/>"},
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
    {"s/\"version\": 1/\"version\": 2/", "not in version 1"},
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
