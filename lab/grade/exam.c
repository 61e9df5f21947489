/* Storing results, and adding them up. */
#include "lab/grade/exam.h"

#include "support/os/file.h"

#include <errno.h>
#include <unistd.h>

const char *verdict_name(Verdict verdict)
{
    static const char *const names[VERDICT_COUNT] = {
        [VERDICT_UNFINISHED] = "unfinished",     [VERDICT_PASSED] = "passed",
        [VERDICT_SKIPPED] = "skipped",           [VERDICT_WRONG_OUTPUT] = "wrong-output",
        [VERDICT_WRONG_STATUS] = "wrong-status", [VERDICT_WRONG_MESSAGE] = "wrong-message",
        [VERDICT_REJECTED] = "rejected",         [VERDICT_ACCEPTED] = "accepted",
        [VERDICT_UNEARNED] = "unearned",         [VERDICT_CRASHED] = "crash",
        [VERDICT_TIMED_OUT] = "timeout",         [VERDICT_OVER_LIMIT] = "over-limit",
        [VERDICT_NOT_BUILT] = "not-built",
    };
    return names[verdict];
}

Confinement exam_confinement(const Exam *exam, const char *name)
{
    Limits limits = {exam->request.timeout, .memory = exam->request.memory};
    Confinement confinement = confinement_open(&exam->sandbox, exam->folder, name, limits);
    confinement.cleans_input = true;
    return confinement;
}

/* A result's file is this header, the reason and the detail. */
typedef struct {
    size_t verdict, was_built, reason_length, detail_length;
} Header;

static const char *result_path(const Exam *exam, Arena *arena, int entrant, int test)
{
    return arena_printf(arena, "%s/result-%d-%d", exam->folder, entrant, test);
}

void result_store(const Exam *exam, int entrant, int test, Result result)
{
    const char *reason = result.reason ? result.reason : "";
    Header header = {result.verdict, result.was_built, strlen(reason), result.detail_length};
    Text record = {0};
    text_add_bytes(&record, (const char *)&header, sizeof header);
    text_add(&record, reason);
    if (result.detail)
        text_add_bytes(&record, result.detail, result.detail_length);
    Arena arena = {0};
    const char *path = result_path(exam, &arena, entrant, test);
    if (!file_write(path, record.bytes, record.length))
        job_fail("write", path);
    arena_free(&arena);
    text_free(&record);
}

Result result_load(const Exam *exam, Arena *arena, int entrant, int test)
{
    Result result = {.reason = "the test was not run to its end", .detail = ""};
    Text record = {0};
    Header header = {0};
    if (file_read(result_path(exam, arena, entrant, test), SIZE_MAX, &record) &&
        record.length >= sizeof header)
        memcpy(&header, record.bytes, sizeof header);
    if (record.length == sizeof header + header.reason_length + header.detail_length) {
        const char *reason = record.bytes + sizeof header;
        result = (Result){(Verdict)header.verdict, header.was_built,
                          arena_string(arena, reason, header.reason_length),
                          arena_string(arena, reason + header.reason_length, header.detail_length),
                          header.detail_length};
    }
    text_free(&record);
    return result;
}

bool is_assigned(const Exam *exam, int entrant, int test)
{
    if (grades_class(&exam->request))
        return true;
    if (!is_in_shard(&exam->request, test))
        return false;
    for (int i = 0; i < entrant && exam->tests.items[test].kind == TEST_INVALID; i++)
        if (!exam->entrants.items[i].is_skipped)
            return false;
    return true;
}

bool is_run(const Exam *exam, const Test *test)
{
    return test->kind != TEST_INVALID && !exam->request.compile_only &&
           (test->result || test->kind == TEST_FAULTING || exam->request.update);
}

/* ---- Sheets ---- */

static Result result_of(const Exam *exam, Arena *arena, int index, int test)
{
    const Entrant *entrant = &exam->entrants.items[index];
    if (!entrant->problem)
        return result_load(exam, arena, index, test);
    const char *detail = entrant->problem_detail ? entrant->problem_detail : "";
    return (Result){entrant->is_skipped ? VERDICT_SKIPPED : VERDICT_NOT_BUILT, false,
                    entrant->problem, detail, strlen(detail)};
}

/* A compiler that builds nothing rejects everything, and knows nothing by that. pclc's own
 * rejections are judged by their messages. */
static bool earns_rejections(const Exam *exam, Arena *arena, int entrant)
{
    bool has_valid_test = false;
    for (int test = 0; test < exam->tests.count && !uses_pclc(&exam->request); test++) {
        if (exam->tests.items[test].kind == TEST_INVALID)
            continue;
        if (result_load(exam, arena, entrant, test).was_built)
            return true;
        has_valid_test = true;
    }
    return !has_valid_test;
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
    sheet->score += row.score;
    sheet->max_score += row.max_score;
}

Sheet sheet_load(const Exam *exam, Arena *arena, int entrant)
{
    Sheet sheet = {.entrant = &exam->entrants.items[entrant]};
    bool earns = earns_rejections(exam, arena, entrant);
    for (int i = 0; i < exam->tests.count; i++) {
        if (!is_assigned(exam, entrant, i))
            continue;
        const Test *test = &exam->tests.items[i];
        Result result = result_of(exam, arena, entrant, i);
        if (!earns && test->kind == TEST_INVALID && result.verdict == VERDICT_PASSED) {
            result.verdict = VERDICT_UNEARNED;
            result.reason = "rejections do not score, since the compiler built no valid program";
            sheet.lacks_build = true;
        }
        add_row(&sheet, arena, test, result);
    }
    return sheet;
}
