/* Joining the results of several files into one grid.
 *
 * Rows and trials are matched by name. Samples are never pooled, since they may come from two
 * versions of a compiler: a row that both files measured on one trial becomes two rows. */
#include "lab/bench/results.h"

#include <string.h>

static void add_new_strings(Arena *arena, StringVec *all, StringVec more)
{
    for (int i = 0; i < more.count; i++) {
        int at = 0;
        while (at < all->count && strcmp(all->items[at], more.items[i]) != 0)
            at++;
        if (at == all->count)
            VEC_PUSH(arena, all, more.items[i]);
    }
}

static const char *both(Arena *arena, const char *first, const char *second)
{
    return strstr(first, second) ? first : arena_printf(arena, "%s; %s", first, second);
}

static void join_settings(Arena *arena, Results *results, const Results *more, const char *path)
{
    if (!strstr(results->machine, more->machine))
        VEC_PUSH(arena, &results->notes,
                 arena_printf(arena, "%s was measured on another machine.", path));
    results->command = both(arena, results->command, more->command);
    results->date = both(arena, results->date, more->date);
    results->machine = both(arena, results->machine, more->machine);
    add_new_strings(arena, &results->versions, more->versions);
    add_new_strings(arena, &results->notes, more->notes);
    results->runs = MIN(results->runs, more->runs);
    results->warmup = MIN(results->warmup, more->warmup);
    results->is_ranked |= more->is_ranked;
    results->is_joined = true;
    for (int i = 0; i < more->metrics.count; i++) {
        Metric metric = more->metrics.items[i];
        bool is_new = !metrics_include(&results->metrics, metric);
        if (is_new)
            VEC_PUSH(arena, &results->metrics, metric);
        if (is_new || !more->unavailable[metric])
            results->unavailable[metric] = more->unavailable[metric];
    }
}

/* Makes room for `rows` cells, of which the first `kept` stay and the others are absent. */
static void widen(Arena *arena, Trial *trial, int kept, int rows)
{
    Cell *cells = NEW_ARRAY(arena, Cell, rows);
    for (int row = 0; row < rows; row++)
        cells[row] = row < kept ? trial->cells[row] : (Cell){.code = row};
    trial->cells = cells;
}

/* The index of the trial that takes in `trial`. Each takes in only one from a file. */
static int place_trial(Arena *arena, Results *results, Trial trial, bool *is_taken,
                       const char *path)
{
    bool has_namesake = false;
    for (int i = 0; i < results->trials.count; i++) {
        if (is_taken[i] || !trials_are_alike(&results->trials.items[i], &trial))
            continue;
        if (trials_have_same_files(&results->trials.items[i], &trial))
            return i;
        has_namesake = true;
    }
    if (has_namesake)
        trial.program = arena_printf(arena, "%s (%s)", trial.program, path);
    widen(arena, &trial, 0, results->rows.count);
    VEC_PUSH(arena, &results->trials, trial);
    return results->trials.count - 1;
}

/* The index of the row that takes in row `row` of `more`, whose trials go to `places`. */
static int place_row(Arena *arena, Results *results, const Results *more, int row,
                     const int *places, const char *path)
{
    RowTitle title = more->rows.items[row];
    bool has_namesake = false;
    for (int own = 0; own < results->rows.count; own++) {
        if (strcmp(row_name(results, own), title.name) != 0)
            continue;
        bool fits = strcmp(results->rows.items[own].command, title.command) == 0;
        for (int i = 0; i < more->trials.count; i++)
            fits &= results->trials.items[places[i]].cells[own].outcome == OUTCOME_ABSENT;
        if (fits)
            return own;
        has_namesake = true;
    }
    if (has_namesake) {
        title.name = arena_printf(arena, "%s (%s)", title.name, path);
        title.curve = title.curve ? arena_printf(arena, "%s (%s)", title.curve, path) : NULL;
    }
    VEC_PUSH(arena, &results->rows, title);
    return results->rows.count - 1;
}

void results_join(Arena *arena, Results *results, const Results *more, const char *path)
{
    join_settings(arena, results, more, path);
    bool *is_taken = NEW_ARRAY(arena, bool, results->trials.count + more->trials.count);
    int *places = NEW_ARRAY(arena, int, more->trials.count);
    for (int i = 0; i < more->trials.count; i++) {
        places[i] = place_trial(arena, results, more->trials.items[i], is_taken, path);
        is_taken[places[i]] = true;
    }
    for (int i = 0; i < results->trials.count; i++)
        widen(arena, &results->trials.items[i], results->rows.count,
              results->rows.count + more->rows.count);

    int *rows = NEW_ARRAY(arena, int, more->rows.count);
    for (int row = 0; row < more->rows.count; row++) {
        rows[row] = place_row(arena, results, more, row, places, path);
        for (int i = 0; i < more->trials.count; i++)
            results->trials.items[places[i]].cells[rows[row]] = more->trials.items[i].cells[row];
    }
    for (int i = 0; i < more->trials.count; i++)
        for (int row = 0; row < more->rows.count; row++)
            results->trials.items[places[i]].cells[rows[row]].code =
                rows[more->trials.items[i].cells[row].code];
}
