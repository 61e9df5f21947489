/* The report for spreadsheets. A class gets a gradebook, with a row for each student and a column
 * for each test and each folder of tests. Anything else gets a row for each test. */
#include "lab/grade/report.h"

#include "lab/report/escape.h"

typedef struct {
    const char *name; /* with a slash at its end, which no test has */
    int first;        /* of its tests; the others follow, though not always at once */
} Folder;

typedef VEC(Folder) Folders;

static Folders folders_of(const Grading *grading, Arena *arena)
{
    Folders folders = {0};
    NameTable seen = {0};
    for (int i = 0; i < grading->tests.count; i++) {
        const Test *test = &grading->tests.items[i];
        const char *slash = test->name + MIN(test->suite_length, strlen(test->name));
        for (; (slash = strchr(slash, '/')); slash++) {
            size_t length = (size_t)(slash + 1 - test->name);
            if (!name_find(&seen, test->name, length))
                VEC_PUSH(arena, &folders,
                         ((Folder){name_intern(arena, &seen, test->name, length)->text, i}));
        }
    }
    return folders;
}

static void add_field(Text *out, const char *string)
{
    text_add_char(out, ',');
    escape_csv(out, string ? string : "");
}

/* Without a byte-order mark, Excel reads a CSV file in the system's old code page. Scripts would
 * rather have none, so it is there only when some name needs it. */
static void begin(Text *out, const Grading *grading)
{
    if (!grades_class(&grading->request)) {
        text_add(out, "compiler,test,verdict,score,max_score,reason\n");
        return;
    }
    text_printf(out, "%sstudent%s,score,max_score,percent,passed,failed",
                grading->has_foreign_names ? "\xef\xbb\xbf" : "", grading->has_ids ? ",id" : "");
    for (int i = 0; i < grading->tests.count; i++)
        add_field(out, grading->tests.items[i].name);
    Arena arena = {0};
    Folders folders = folders_of(grading, &arena);
    for (int i = 0; i < folders.count; i++)
        add_field(out, folders.items[i].name);
    text_add(out, ",note\n");
    arena_free(&arena);
}

/* A score that is not final is left empty, so that no import takes it for a mark. */
static void add_score(Text *out, double score, bool is_final)
{
    text_printf(out, is_final ? ",%.10g" : ",", score);
}

static void add_subtotal(Text *out, const Sheet *sheet, Folder folder)
{
    double sum = 0;
    size_t length = strlen(folder.name);
    for (int i = folder.first; i < sheet->rows.count; i++)
        if (strncmp(sheet->rows.items[i].test->name, folder.name, length) == 0)
            sum += sheet->rows.items[i].score;
    add_score(out, sum, !sheet->unfinished);
}

static const char *note_on(const Sheet *sheet, Arena *arena)
{
    const char *note = sheet->common_reason, *remark = sheet->submission->remark;
    if (sheet->unfinished)
        note = "unfinished";
    else if (!note && sheet->has_unearned)
        note = "rejections do not score";
    return note && remark ? arena_printf(arena, "%s; %s", note, remark) : note ? note : remark;
}

static void add_student(Text *out, const Grading *grading, const Sheet *sheet)
{
    escape_csv(out, sheet->submission->name);
    if (grading->has_ids)
        add_field(out, sheet->submission->id);
    add_score(out, sheet->score, !sheet->unfinished);
    add_score(out, sheet->max_score, true);
    text_printf(out, sheet->unfinished ? "," : ",%.1f", percent_of(sheet));
    text_printf(out, ",%d,%d", sheet->passed, sheet->failed);
    for (int i = 0; i < sheet->rows.count; i++)
        add_score(out, sheet->rows.items[i].score,
                  sheet->rows.items[i].result.verdict != VERDICT_UNFINISHED);
    Arena arena = {0};
    Folders folders = folders_of(grading, &arena);
    for (int i = 0; i < folders.count; i++)
        add_subtotal(out, sheet, folders.items[i]);
    add_field(out, note_on(sheet, &arena));
    text_add_char(out, '\n');
    arena_free(&arena);
}

static void add_test(Text *out, const Sheet *sheet, const Row *row)
{
    escape_csv(out, sheet->submission->name);
    text_add_char(out, ',');
    escape_csv(out, row->test->name);
    text_printf(out, ",%s,%.10g,%.10g,", verdict_name(row->result.verdict), row->score,
                row->max_score);
    escape_csv(out, row->result.reason);
    text_add_char(out, '\n');
}

static void add_sheet(Text *out, const Grading *grading, const Sheet *sheet, Totals before)
{
    (void)before;
    if (grades_class(&grading->request))
        add_student(out, grading, sheet);
    else
        for (int i = 0; i < sheet->rows.count; i++)
            add_test(out, sheet, &sheet->rows.items[i]);
}

const Reporter csv_reporter = {begin, add_sheet, NULL};
