/* Workers take batches of seeds from a tally in shared memory, until none is left. */
#include "lab/fuzz/campaign.h"

#include "lab/command/broken_pipe.h"
#include "lab/command/progress.h"
#include "lab/fuzz/finding.h"
#include "lab/fuzz/generator/generate.h"
#include "lab/fuzz/verdict.h"
#include "support/os/workspace.h"

#include <inttypes.h>
#include <stdatomic.h>
#include <stdio.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    BATCH_SIZE = 10 /* programs for each call of the linker */
};

typedef struct {
    _Atomic int64_t taken, programs, faulting, trials, findings;
} Tally;

typedef struct {
    const Campaign *campaign;
    Workshop workshop;
    Tally *tally;
    double start;
} Worker;

typedef struct {
    Arena arena;
    uint64_t first_seed;
    int count;
    Specimen specimens[BATCH_SIZE];
    VEC(Trial) trials;
} Batch;

static bool must_stop(const Worker *worker)
{
    const Campaign *campaign = worker->campaign;
    return interrupt_is_waiting() || ferror(stdout) ||
           (worker->tally->findings > 0 && !campaign->keeps_going);
}

static bool is_overdue(const Worker *worker)
{
    int64_t seconds = worker->campaign->seconds;
    return seconds > 0 && clock_seconds() - worker->start > (double)seconds;
}

/* There is nothing to compare with, and so nothing to shrink by. */
static void report_bad_reference(const Worker *worker, uint64_t seed, const Specimen *specimen)
{
    Text text = {0};
    text_printf(&text, "Seed %" PRIu64 " goes wrong already at -O0; see it with\n", seed);
    text_printf(&text, "  pclc fuzz --seed=%" PRIu64 "%s", seed,
                worker->campaign->plan.is_portable ? " --portable" : "");
    add_without_option(&text, worker->campaign->plan.without);
    text_add(&text, " --print\n  interpreted, it ");
    describe_ending(&specimen->expected, &text);
    progress_clear();
    puts(text.bytes);
    fflush(stdout);
    text_free(&text);
    worker->tally->findings++;
}

static void add_program(const Worker *worker, Batch *batch, int index)
{
    const Plan *plan = &worker->campaign->plan;
    uint64_t seed = batch->first_seed + (uint64_t)index;
    Specimen *specimen = &batch->specimens[index];
    const char *source = generate_program(&batch->arena, seed, plan->is_portable, plan->without);
    *specimen = generated_specimen(
        source, arena_printf(&batch->arena, "%s/%d.input", worker->workshop.scratch_folder, index));
    Reference reference = specimen_interpret(specimen);
    if (interrupt_is_waiting())
        return;
    worker->tally->programs++;
    bool faults = specimen->expected.code == STATUS_FAULT;
    if (reference != REFERENCE_SOUND || (faults && plan->is_portable)) {
        report_bad_reference(worker, seed, specimen);
        return;
    }
    worker->tally->faulting += faults;
    ConfigVec configs = plan_configs(&batch->arena, plan, seed, specimen);
    for (int i = 0; i < configs.count; i++)
        VEC_PUSH(&batch->arena, &batch->trials, ((Trial){specimen, .config = configs.items[i]}));
}

/* A program gives at most one finding. */
static void judge(const Worker *worker, const Batch *batch)
{
    const Specimen *reported = NULL;
    for (int i = 0; i < batch->trials.count && !must_stop(worker); i++) {
        const Trial *trial = &batch->trials.items[i];
        if (trial->specimen == reported || trial_agrees(trial))
            continue;
        reported = trial->specimen;
        worker->tally->findings++;
        progress_clear();
        report_finding(&worker->workshop,
                       batch->first_seed + (uint64_t)(reported - batch->specimens), trial);
    }
}

static void run_batch(const Worker *worker, Batch *batch)
{
    for (int i = 0; i < batch->count && !must_stop(worker); i++)
        add_program(worker, batch, i);
    trials_run(worker->workshop.scratch_folder, batch->trials.items, batch->trials.count);
    worker->tally->trials += batch->trials.count;
    judge(worker, batch);
    for (int i = 0; i < batch->trials.count; i++)
        process_result_free(&batch->trials.items[i].result);
    for (int i = 0; i < batch->count; i++)
        process_result_free(&batch->specimens[i].expected);
    arena_free(&batch->arena);
}

static Status work(Worker worker)
{
    const Campaign *campaign = worker.campaign;
    Workspace workspace;
    Status status = workspace_open(&workspace);
    worker.workshop.scratch_folder = workspace.folder;
    int size = campaign->plan.compiler ? 1 : BATCH_SIZE;
    while (status == STATUS_OK && !must_stop(&worker) && !is_overdue(&worker)) {
        int64_t taken = atomic_fetch_add(&worker.tally->taken, size);
        if (taken >= campaign->count)
            break;
        progress_show("fuzzing: seed %" PRId64, campaign->first_seed + taken);
        run_batch(&worker, &(Batch){.first_seed = (uint64_t)campaign->first_seed + (uint64_t)taken,
                                    .count = (int)MIN(size, campaign->count - taken)});
    }
    workspace_close(&workspace);
    return status;
}

/* This process is one of the workers, and the others are told if it is killed. */
static Status work_together(Worker worker)
{
    Arena arena = {0};
    IntVec others = {0};
    fflush(NULL);
    for (int i = 1; i < worker.campaign->jobs; i++) {
        pid_t child = fork();
        if (child == 0) {
            prctl(PR_SET_PDEATHSIG, SIGTERM);
            _exit((int)work(worker));
        }
        if (child > 0)
            VEC_PUSH(&arena, &others, child);
    }
    Status status = work(worker);
    for (int i = 0; i < others.count; i++) {
        if (interrupt_is_waiting())
            kill(others.items[i], SIGTERM);
        int ending = 0;
        waitpid(others.items[i], &ending, 0);
        if (ending != 0)
            status = WIFEXITED(ending) ? (Status)WEXITSTATUS(ending) : STATUS_INTERNAL;
    }
    arena_free(&arena);
    return status;
}

static void print_summary(const Tally *tally, double seconds)
{
    int64_t programs = tally->programs, findings = tally->findings;
    printf("%" PRId64 " program%s (%" PRId64 " ending in a run-time error), %" PRId64
           " builds, %.1f s: ",
           programs, programs == 1 ? "" : "s", (int64_t)tally->faulting, (int64_t)tally->trials,
           seconds);
    if (findings == 0)
        puts("no findings");
    else
        printf("%" PRId64 " finding%s\n", findings, findings == 1 ? "" : "s");
    fflush(stdout);
}

static Status check_tools_of(const Plan *plan)
{
    Workspace workspace;
    Status status = workspace_open(&workspace);
    for (int i = 0; i < MAX(1, plan->configs.count) && status == STATUS_OK; i++) {
        const char *options =
            arena_printf(&workspace.arena, "%s%s",
                         plan->configs.count > 0 ? plan->configs.items[i] : "", plan->common);
        status = check_tools(workspace.folder, (Config){options, .interprets = plan->interprets,
                                                        .compiler = plan->compiler});
    }
    workspace_close(&workspace);
    return status;
}

Status campaign_run(const Campaign *campaign)
{
    if (check_tools_of(&campaign->plan) != STATUS_OK)
        return STATUS_USAGE;
    Tally *tally =
        mmap(NULL, sizeof *tally, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    require_memory(tally == MAP_FAILED ? NULL : tally);
    Workshop workshop = {&campaign->plan, .output_folder = campaign->output_folder,
                         .shrink_seconds = (double)campaign->shrink_seconds};
    Worker worker = {campaign, workshop, tally, clock_seconds()};

    InterruptHold hold = interrupts_hold();
    hold_broken_pipe();
    Status status = work_together(worker);
    progress_clear();
    if (status == STATUS_OK) {
        print_summary(tally, clock_seconds() - worker.start);
        status = tally->findings > 0 ? STATUS_REJECTED : STATUS_OK;
    }
    munmap(tally, sizeof *tally);
    interrupts_release(&hold);
    return status;
}
