/* Counting branches under -fprofile-generate, and adding the counts to a file at the end.
 *
 * Edge counts do not tell whether a processor will predict a branch: on sorted numbers `x < median`
 * holds half of the time and is hardly ever missed. So each branch also has a two-level predictor,
 * after Yeh and Patt, whose misses are counted. */
#include "runtime/profile.h"

#include "runtime/host.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

/* ---- The text ---- */

bool pcl_is_profile(const char *text)
{
    static const char mark[] = "\xEF\xBB\xBF";
    if (strncmp(text, mark, strlen(mark)) == 0)
        text += strlen(mark);
    return strncmp(text, PROFILE_HEADER, strlen(PROFILE_HEADER)) == 0 &&
           strchr("\r\n", text[strlen(PROFILE_HEADER)]);
}

static bool parse_line(char *line, PclCounter *counter)
{
    counter->unit = strsep(&line, " ");
    char excess;
    /* NOLINTNEXTLINE(cert-err34-c): any number will do, since nothing is proved from a count. */
    return line && sscanf(line, "%" SCNx64 " %u %u:%u %" SCNu64 " %" SCNu64 " %" SCNu64 " %c",
                          &counter->checksum, &counter->number, &counter->line, &counter->column,
                          &counter->taken[0], &counter->taken[1], &counter->misses, &excess) == 7;
}

bool pcl_profile_parse(PclProfile *profile, char *text, size_t length)
{
    size_t room = profile->count + 1;
    for (size_t i = 0; i < length; i++)
        room += text[i] == '\n';
    PclCounter *counters = reallocarray(profile->counters, room, sizeof *counters);
    if (!counters)
        return false;
    profile->counters = counters;
    for (char *line = text, *end; (end = memchr(line, '\n', text + length - line));
         line = end + 1) {
        *end = '\0';
        counters[profile->count].age = profile->count;
        profile->count += parse_line(line, &counters[profile->count]);
    }
    return true;
}

static int compare_numbers(uint64_t a, uint64_t b)
{
    return (a > b) - (a < b);
}

static int compare_keys(const PclCounter *a, const PclCounter *b)
{
    int order = strcmp(a->unit, b->unit);
    order = order ? order : compare_numbers(a->checksum, b->checksum);
    return order ? order : compare_numbers(a->number, b->number);
}

static int compare_counters(const void *first, const void *second)
{
    const PclCounter *a = first, *b = second;
    int order = compare_keys(a, b);
    return order ? order : compare_numbers(a->age, b->age);
}

void pcl_profile_merge(PclProfile *profile)
{
    if (profile->count == 0)
        return;
    qsort(profile->counters, profile->count, sizeof(PclCounter), compare_counters);
    PclCounter *kept = profile->counters;
    for (const PclCounter *next = kept + 1; next < profile->counters + profile->count; next++) {
        if (compare_keys(kept, next) != 0) {
            *++kept = *next;
        } else {
            kept->taken[0] += next->taken[0];
            kept->taken[1] += next->taken[1];
            kept->misses += next->misses;
        }
    }
    profile->count = kept + 1 - profile->counters;
}

/* ---- Counting ---- */

/* The last eight outcomes choose a saturating counter, from -2 to 1, whose sign is the guess. */
typedef struct {
    uint8_t history;
    int8_t leanings[UINT8_MAX + 1];
} Predictor;

static char *path; /* NULL unless there are counts to save */
static PclProfile counted;
static Predictor *predictors;

void pcl_profile_begin(const char *plan, int64_t length)
{
    if (path)
        return;
    char *copy = calloc(length + 2, 1);
    if (copy) {
        memcpy(copy, plan, length);
        char *lines = copy + strlen(copy) + 1;
        if (pcl_profile_parse(&counted, lines, strlen(lines)))
            predictors = calloc(counted.count + 1, sizeof *predictors);
    }
    if (!predictors)
        pcl_fail(0, "out of memory for the profile");
    path = copy;
}

void pcl_profile_count(int64_t index, int64_t holds)
{
    if ((uint64_t)index >= counted.count)
        return;
    PclCounter *counter = &counted.counters[index];
    Predictor *predictor = &predictors[index];
    int8_t *leaning = &predictor->leanings[predictor->history];
    counter->taken[!holds]++;
    counter->misses += (*leaning >= 0) != holds;
    *leaning = (int8_t)(*leaning + (holds ? *leaning < 1 : -(*leaning > -2)));
    predictor->history = (uint8_t)(predictor->history << 1 | holds);
}

/* ---- Saving ---- */

static bool write_counters(FILE *file)
{
    rewind(file);
    fputs(PROFILE_HEADER "\n; subprogram checksum branch line:column true false missed\n", file);
    for (const PclCounter *at = counted.counters; at < counted.counters + counted.count; at++)
        fprintf(file, "%s %016" PRIx64 " %u %u:%u %" PRIu64 " %" PRIu64 " %" PRIu64 "\n", at->unit,
                at->checksum, at->number, at->line, at->column, at->taken[0], at->taken[1],
                at->misses);
    return fflush(file) == 0 && !ferror(file) && ftruncate(fileno(file), ftell(file)) == 0;
}

/* Returns NULL, or what went wrong. The lock makes programs that end together take turns. */
static const char *add_to(FILE *file)
{
    static const char foreign[] = "it is not a profile, and is left as it is";
    struct stat status;
    if (flock(fileno(file), LOCK_EX) != 0 || fstat(fileno(file), &status) != 0)
        return strerror(errno);
    char start[2 * sizeof PROFILE_HEADER] = "";
    if (!S_ISREG(status.st_mode) || pread(fileno(file), start, sizeof start - 1, 0) < 0 ||
        (status.st_size > 0 && !pcl_is_profile(start)))
        return foreign;
    size_t length = status.st_size;
    char *earlier = calloc(length + 1, 1);
    bool is_done = earlier && fread(earlier, 1, length, file) == length &&
                   pcl_profile_parse(&counted, earlier, length);
    if (is_done) {
        pcl_profile_merge(&counted);
        is_done = write_counters(file);
    }
    const char *problem = is_done ? NULL : strerror(errno);
    free(earlier);
    return problem;
}

void pcl_profile_save(void)
{
    if (!path)
        return;
    int descriptor = open(path, O_RDWR | O_CREAT | O_NONBLOCK | O_CLOEXEC, 0666);
    FILE *file = descriptor >= 0 ? fdopen(descriptor, "r+") : NULL;
    const char *problem = file ? add_to(file) : strerror(errno);
    if (problem)
        fprintf(stderr, "warning: cannot add the counts to '%s': %s\n", path, problem);
    if (file)
        fclose(file);
    free(counted.counters);
    free(predictors);
    free(path);
    counted = (PclProfile){0};
    predictors = NULL;
    path = NULL;
}
