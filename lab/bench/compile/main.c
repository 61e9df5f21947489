/* `make bench-compile`: how fast pclc turns source into assembly, beside gcc on the same program in
 * C, and how its time, memory and output grow with the program.
 *
 *     bench-compile PCLC PEER OPTIONS FOLDER [SHAPE[:SIZE] ...]
 *
 * Each shape is written at its size and at ten times that, into FOLDER, where the files stay. An
 * empty PEER leaves the C compiler out. Growth is measured under pclc's OPTIONS. */
#include "lab/bench/compile/shapes.h"
#include "support/os/file.h"
#include "support/os/process.h"

#include <errno.h>
#include <malloc.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>

enum {
    GROWTH = 10,
    LARGEST_SIZE = 1000000,
    MOST_RUNS = 5,
    TIMEOUT_SECONDS = 60
};

/* A compilation is repeated until its runs have taken this long together. */
static const double enough_seconds = 0.5;

typedef struct {
    Arena arena;
    const char *pclc, *peer, *options, *folder;
    bool has_failed;
} Session;

/* NaN where there is no measurement. */
typedef struct {
    double seconds, mebibytes, output_bytes;
} Cost;

static const Cost unmeasured = {NAN, NAN, NAN};

/* `options` has blanks between its words. */
static const char *const *command_for(Arena *arena, const char *compiler, const char *options,
                                      const char *source, const char *output)
{
    StringVec argv = {0};
    VEC_PUSH(arena, &argv, compiler);
    for (char *word = strtok(arena_printf(arena, "%s", options), " "); word;
         word = strtok(NULL, " "))
        VEC_PUSH(arena, &argv, word);
    const char *rest[] = {"-w", "-S", source, "-o", output, NULL};
    for (int i = 0; i < COUNT_OF(rest); i++)
        VEC_PUSH(arena, &argv, rest[i]);
    return argv.items;
}

/* The least of a few runs, since noise only ever adds. */
static Cost cost_of(Session *session, const char *compiler, const char *options, const char *source)
{
    const char *output = arena_printf(&session->arena, "%s/output.s", session->folder);
    const char *const *argv = command_for(&session->arena, compiler, options, source, output);
    Cost cost = unmeasured;
    double total = 0;
    for (int run = 0; run < MOST_RUNS && total < enough_seconds; run++) {
        ProcessResult result = process_run(&(Command){.argv = argv, .timeout = TIMEOUT_SECONDS});
        if (!process_succeeded(&result)) {
            fprintf(stderr, "%s %s %s: %s\n%.500s", compiler, options, source,
                    result.end == PROCESS_TIMED_OUT ? "timed out" : "failed",
                    text_string(&result.err));
            session->has_failed = true;
            process_result_free(&result);
            return unmeasured;
        }
        cost.seconds = fmin(cost.seconds, result.cpu_seconds);
        cost.mebibytes = fmin(cost.mebibytes, (double)result.peak_bytes / (1 << 20));
        total += result.cpu_seconds;
        process_result_free(&result);
    }
    struct stat status;
    if (stat(output, &status) == 0)
        cost.output_bytes = (double)status.st_size;
    return cost;
}

static void print_number(int width, int decimals, double number)
{
    if (isnan(number))
        printf(" %*s", width, "-");
    else
        printf(" %*.*f", width, decimals, number);
}

static void print_cost(Cost cost)
{
    print_number(8, 1, 1000 * cost.seconds);
    print_number(5, 0, cost.mebibytes);
}

static void save(const char *path, Text *text)
{
    if (!file_write(path, text->bytes, text->length))
        exit(usage_error("cannot write '%s': %s", path, strerror(errno)));
    text_free(text);
}

static int count_lines(const Text *text)
{
    int lines = 0;
    for (size_t i = 0; i < text->length; i++)
        lines += text->bytes[i] == '\n';
    return lines;
}

/* Prints a line of the table, up to the growth, and returns the cost under the options. */
static Cost measure_size(Session *session, const Shape *shape, int size)
{
    /* gcc takes minutes over a large program of an awkward shape. */
    bool has_peer = session->peer[0] != '\0' && (size == shape->size || !shape->is_awkward);
    const char *name = arena_printf(&session->arena, "%s-%d", shape->name, size);
    const char *pcl = arena_printf(&session->arena, "%s/%s.pcl", session->folder, name);
    const char *c = arena_printf(&session->arena, "%s/%s.c", session->folder, name);
    Writer writer = {0};
    shape_write(shape, size, &writer);
    printf("%-17s %7d", name, count_lines(&writer.pcl));
    save(pcl, &writer.pcl);
    save(c, &writer.c);
    malloc_trim(0); /* a child's peak memory begins at what it inherits */

    static const char *const levels[] = {"-O0", "-O2"};
    for (int i = 0; i < COUNT_OF(levels); i++) {
        Cost ours = cost_of(session, session->pclc, levels[i], pcl), theirs = unmeasured;
        if (has_peer)
            theirs = cost_of(session, session->peer, levels[i], c);
        printf(" |");
        print_cost(ours);
        print_cost(theirs);
        print_number(6, 1, theirs.seconds / ours.seconds);
    }
    Cost cost = cost_of(session, session->pclc, session->options, pcl);
    printf(" |");
    print_cost(cost);
    return cost;
}

static void measure_shape(Session *session, const Shape *shape)
{
    Cost small = measure_size(session, shape, shape->size);
    printf("\n");
    Cost large = measure_size(session, shape, GROWTH * shape->size);
    print_number(6, 1, large.seconds / small.seconds);
    print_number(6, 1, large.mebibytes / small.mebibytes);
    print_number(6, 1, large.output_bytes / small.output_bytes);
    printf("\n");
}

static Shape shape_from(const char *word)
{
    size_t length = strcspn(word, ":");
    for (const Shape *known = shapes; known->name; known++) {
        Shape shape = *known;
        char *end = "";
        long size = word[length] == ':' ? strtol(word + length + 1, &end, 10) : shape.size;
        shape.size = (int)size;
        if (strlen(shape.name) == length && strncmp(shape.name, word, length) == 0 &&
            *end == '\0' && size >= 1 && size <= LARGEST_SIZE)
            return shape;
    }
    usage_error("'%s' is not SHAPE or SHAPE:SIZE. The shapes, with their usual sizes:", word);
    for (const Shape *shape = shapes; shape->name; shape++)
        fprintf(stderr, "  %-12s %5d %s\n", shape->name, shape->size, shape->unit);
    exit(STATUS_USAGE);
}

static void print_headings(const Session *session)
{
    const char *peer = session->peer[0] != '\0' ? path_base(session->peer) : "peer";
    printf("Source to assembly: processor time and peak memory. The programs stay in %s.\n"
           "The last columns are for pclc %s.\n\n",
           session->folder, session->options);
    printf("%25s | %14s %10s -O0 %6s | %14s %10s -O2 %6s | %14s %20s\n", "", "pclc -O0", peer,
           "times", "pclc -O2", peer, "times", "pclc", "growth");
    printf("%-17s %7s", "program", "lines");
    for (int level = 0; level < 2; level++)
        printf(" | %8s %5s %8s %5s %6s", "ms", "MiB", "ms", "MiB", "faster");
    printf(" | %8s %5s %6s %6s %6s\n", "ms", "MiB", "time", "memory", "output");
}

int main(int argc, char **argv)
{
    if (argc < 5)
        return usage_error("usage: bench-compile PCLC PEER OPTIONS FOLDER [SHAPE[:SIZE] ...]");
    Session session = {.pclc = argv[1], .peer = argv[2], .options = argv[3], .folder = argv[4]};
    VEC(Shape) chosen = {0};
    for (int i = 5; i < argc; i++)
        VEC_PUSH(&session.arena, &chosen, shape_from(argv[i]));
    for (const Shape *shape = shapes; argc == 5 && shape->name; shape++)
        VEC_PUSH(&session.arena, &chosen, *shape);

    print_headings(&session);
    for (int i = 0; i < chosen.count; i++)
        measure_shape(&session, &chosen.items[i]);
    arena_free(&session.arena);
    return session.has_failed ? EXIT_FAILURE : EXIT_SUCCESS;
}
