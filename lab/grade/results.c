/* Storing results, and adding them up. */
#include "lab/grade/results.h"

#include "support/os/file.h"

const char *verdict_name(Verdict verdict)
{
    static const char *const names[VERDICT_COUNT] = {
        [VERDICT_UNFINISHED] = "unfinished",
        [VERDICT_PASSED] = "passed",
        [VERDICT_SKIPPED] = "skipped",
        [VERDICT_WRONG_OUTPUT] = "wrong-output",
        [VERDICT_WRONG_STATUS] = "wrong-status",
        [VERDICT_WRONG_MESSAGE] = "wrong-message",
        [VERDICT_WRONG_INTERFACE] = "wrong-interface",
        [VERDICT_REJECTED] = "rejected",
        [VERDICT_ACCEPTED] = "accepted",
        [VERDICT_UNEARNED] = "unearned",
        [VERDICT_CRASHED] = "crash",
        [VERDICT_TIMED_OUT] = "timeout",
        [VERDICT_OVER_LIMIT] = "over-limit",
        [VERDICT_NOT_BUILT] = "not-built",
    };
    return names[verdict];
}

/* ---- Files from jobs ---- */

/* A job may be killed as it writes, so its file begins with the size of the rest. Frees the text.
 */
static void store_bytes(const char *path, Text *bytes)
{
    Text file = {0};
    text_add_bytes(&file, (const char *)&bytes->length, sizeof bytes->length);
    text_add_bytes(&file, text_string(bytes), bytes->length);
    if (!file_write(path, file.bytes, file.length))
        job_fail("write", path);
    text_free(&file);
    text_free(bytes);
}

/* NULL unless the file is whole. */
static const char *load_bytes(Arena *arena, const char *path, size_t *length)
{
    Text file = {0};
    const char *bytes = NULL;
    if (file_read(path, SIZE_MAX, &file) && file.length >= sizeof *length) {
        memcpy(length, file.bytes, sizeof *length);
        if (*length == file.length - sizeof *length)
            bytes = arena_string(arena, file.bytes + sizeof *length, *length);
    }
    text_free(&file);
    return bytes;
}

static void add_string(Text *bytes, const char *string)
{
    text_add(bytes, string ? string : "");
    text_add_char(bytes, '\0');
}

void answer_store(const char *path, const char *const *strings, int count)
{
    Text bytes = {0};
    for (int i = 0; i < count; i++)
        add_string(&bytes, strings[i]);
    store_bytes(path, &bytes);
}

bool answer_load(Arena *arena, const char *path, StringVec *strings)
{
    size_t length;
    const char *bytes = load_bytes(arena, path, &length);
    for (size_t at = 0; bytes && at < length; at += strlen(bytes + at) + 1)
        VEC_PUSH(arena, strings, bytes[at] ? bytes + at : NULL);
    return bytes != NULL;
}

static const char *result_path(const Grading *grading, Arena *arena, int submission, int test)
{
    return arena_printf(arena, "%s/result-%d-%d", grading->folder, submission, test);
}

/* The detail comes last, since it may hold any bytes. */
void result_store(const Grading *grading, int submission, int test, Result result)
{
    Text bytes = {0};
    text_add_char(&bytes, (char)result.verdict);
    text_add_char(&bytes, result.was_built);
    add_string(&bytes, result.reason);
    add_string(&bytes, result.output);
    if (result.detail)
        text_add_bytes(&bytes, result.detail, result.detail_length);
    Arena arena = {0};
    store_bytes(result_path(grading, &arena, submission, test), &bytes);
    arena_free(&arena);
}

static bool is_saved(const Grading *grading, int submission, int test)
{
    const Result *saved = grading->submissions.items[submission].saved;
    return saved && saved[test].verdict != VERDICT_UNFINISHED;
}

Result result_load(const Grading *grading, Arena *arena, int submission, int test)
{
    if (is_saved(grading, submission, test))
        return grading->submissions.items[submission].saved[test];
    size_t length;
    const char *bytes = load_bytes(arena, result_path(grading, arena, submission, test), &length);
    if (!bytes)
        return (Result){.reason = "the test was not run to its end", .detail = "", .output = ""};
    Result result = {(Verdict)bytes[0], bytes[1], .reason = bytes + 2};
    result.output = result.reason + strlen(result.reason) + 1;
    result.detail = result.output + strlen(result.output) + 1;
    result.detail_length = length - (size_t)(result.detail - bytes);
    return result;
}

/* ---- What is asked of whom ---- */

bool is_assigned(const Grading *grading, int submission, int test)
{
    if (grades_class(&grading->request))
        return true;
    if (!is_in_shard(&grading->request, test))
        return false;
    for (int i = 0; i < submission && grading->tests.items[test].kind == TEST_INVALID; i++)
        if (!grading->submissions.items[i].is_skipped)
            return false;
    return true;
}

bool is_to_do(const Grading *grading, int submission, int test)
{
    return !grading->submissions.items[submission].problem &&
           is_assigned(grading, submission, test) && !is_saved(grading, submission, test);
}

bool is_run(const Grading *grading, const Test *test)
{
    return is_valid_program(test) && !grading->request.compile_only &&
           (test->result || test->kind == TEST_FAULTING || grading->request.update);
}

/* ---- Sheets ---- */

static Result result_of(const Grading *grading, Arena *arena, int index, int test)
{
    const Submission *submission = &grading->submissions.items[index];
    if (!submission->problem)
        return result_load(grading, arena, index, test);
    const char *detail = submission->problem_detail ? submission->problem_detail : "";
    return (Result){submission->is_skipped ? VERDICT_SKIPPED : VERDICT_NOT_BUILT,
                    false,
                    submission->problem,
                    detail,
                    strlen(detail),
                    ""};
}

/* A compiler that rejects most valid programs will reject the invalid ones too, so that earns it
 * nothing. pclc's own rejections are judged by their messages instead. */
static bool earns_rejections(const Grading *grading, const Result *results)
{
    int valid = 0, tried = 0, built = 0;
    for (int i = 0; i < grading->tests.count; i++) {
        if (is_valid_program(&grading->tests.items[i])) {
            valid++;
            tried += results[i].verdict != VERDICT_UNFINISHED;
            built += results[i].was_built;
        }
    }
    return uses_pclc(&grading->request) || valid == 0 || 2 * built > tried;
}

static void add_row(Sheet *sheet, Arena *arena, const Test *test, Result result)
{
    bool is_passed = result.verdict == VERDICT_PASSED;
    bool is_skipped = result.verdict == VERDICT_SKIPPED;
    Row row = {test, result, is_passed ? test->weight : 0, is_skipped ? 0 : test->weight};
    VEC_PUSH(arena, &sheet->rows, row);
    sheet->passed += is_passed;
    sheet->skipped += is_skipped;
    sheet->failed += is_failure(&row);
    sheet->unfinished += result.verdict == VERDICT_UNFINISHED;
    sheet->has_unearned |= result.verdict == VERDICT_UNEARNED;
    sheet->score += row.score;
    sheet->max_score += row.max_score;
}

static const char *common_reason(const Sheet *sheet)
{
    const char *reason = sheet->submission->problem;
    for (int i = 0; i < sheet->rows.count; i++) {
        const Row *row = &sheet->rows.items[i];
        if (!is_valid_program(row->test))
            continue;
        if (!is_failure(row) || (reason && strcmp(reason, row->result.reason) != 0))
            return NULL;
        reason = row->result.reason;
    }
    return reason;
}

Sheet sheet_load(const Grading *grading, Arena *arena, int submission)
{
    Sheet sheet = {.submission = &grading->submissions.items[submission]};
    Result *results = NEW_ARRAY(arena, Result, grading->tests.count);
    for (int i = 0; i < grading->tests.count; i++)
        results[i] = result_of(grading, arena, submission, i);
    bool earns = earns_rejections(grading, results);
    for (int i = 0; i < grading->tests.count; i++) {
        const Test *test = &grading->tests.items[i];
        if (!earns && test->kind == TEST_INVALID && results[i].verdict == VERDICT_PASSED) {
            results[i].verdict = VERDICT_UNEARNED;
            results[i].reason = "rejections do not score, since the compiler did not build most "
                                "of the valid programs";
        }
        if (is_assigned(grading, submission, i))
            add_row(&sheet, arena, test, results[i]);
    }
    sheet.common_reason = common_reason(&sheet);
    return sheet;
}
