/* Each worker is one job of the pool. It takes batches of seeds from a tally in shared memory until
 * none is left. A finding of pclc's is reported at once, and another compiler's wait to be grouped.
 */
#include "lab/fuzz/campaign.h"

#include "lab/command/broken_pipe.h"
#include "lab/command/progress.h"
#include "lab/fuzz/finding.h"
#include "lab/fuzz/generator/generate.h"
#include "lab/fuzz/symptoms.h"
#include "lab/fuzz/verdict.h"
#include "lab/run/folders.h"
#include "lab/run/pool.h"
#include "support/os/workspace.h"

#include <inttypes.h>
#include <stdatomic.h>
#include <stdio.h>
#include <sys/mman.h>
#include <unistd.h>

enum {
    BATCH_SIZE = 10,     /* programs for each call of the linker */
    ENOUGH_TO_GROUP = 25 /* findings of another compiler, after which we stop */
};

typedef struct {
    _Atomic int64_t taken, programs, faulting, trials, findings, finished_workers;
} Tally;

typedef struct {
    const Campaign *campaign;
    const char *folder; /* temporary, and shared by all workers */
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

static bool has_enough_findings(const Worker *worker)
{
    const Campaign *campaign = worker->campaign;
    return !campaign->keeps_going &&
           worker->tally->findings >= (campaign->plan.compiler ? ENOUGH_TO_GROUP : 1);
}

static bool must_stop(const Worker *worker)
{
    return interrupt_is_waiting() || ferror(stdout) || has_enough_findings(worker);
}

/* In one piece, so that the reports of two workers do not mix. Frees the text. */
static void print_report(Text *report)
{
    progress_clear();
    fputs(text_string(report), stdout);
    fflush(stdout);
    text_free(report);
}

static bool is_overdue(const Worker *worker)
{
    int64_t seconds = worker->campaign->seconds;
    return seconds > 0 && clock_seconds() - worker->start > (double)seconds;
}

/* The interpreter at -O0 fails on the program. With no right behaviour to compare with, the program
 * cannot be shrunk. */
static void report_bad_reference(const Worker *worker, uint64_t seed, const Specimen *specimen)
{
    Text text = {0};
    text_printf(&text, "Seed %" PRIu64 " goes wrong already at -O0; see it with\n", seed);
    text_printf(&text, "  pclc fuzz --seed=%" PRIu64 "%s", seed,
                worker->campaign->plan.is_portable ? " --portable" : "");
    add_without_option(&text, worker->campaign->plan.without);
    text_add(&text, " --print\n");
    run_describe("interpreted, it", &specimen->expected, &text);
    text_add_char(&text, '\n');
    print_report(&text);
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
    bool faults = specimen->expected.process.code == STATUS_FAULT;
    if (reference != REFERENCE_SOUND || (faults && plan->is_portable)) {
        report_bad_reference(worker, seed, specimen);
        return;
    }
    worker->tally->faulting += faults;
    ConfigVec configs = plan_configs(&batch->arena, plan, seed, specimen);
    for (int i = 0; i < configs.count; i++)
        VEC_PUSH(&batch->arena, &batch->trials, ((Trial){specimen, .config = configs.items[i]}));
}

static void take_finding(const Worker *worker, uint64_t seed, const Trial *failed)
{
    if (!failed->config.compiler) {
        Text report = {0};
        report_finding(&worker->workshop, seed, failed, &report);
        print_report(&report);
    } else if (failed->stage == STAGE_COMPILE && ending_of(&failed->run) == ENDING_NOT_RUN) {
        progress_clear();
        _exit((int)report_set_up_mistake(
            failed, "for some programs the compiler needs a command that cannot be run"));
    } else {
        symptoms_log(worker->folder, seed, failed);
    }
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
        take_finding(worker, batch->first_seed + (uint64_t)(reported - batch->specimens), trial);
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
        process_result_free(&batch->trials.items[i].run.process);
    for (int i = 0; i < batch->count; i++)
        process_result_free(&batch->specimens[i].expected.process);
    arena_free(&batch->arena);
}

static void work(void *data, int job)
{
    (void)job;
    Arena arena = {0};
    Worker worker = *(const Worker *)data;
    const Campaign *campaign = worker.campaign;
    worker.workshop = workshop_of_job(&worker.workshop, &arena);
    int size = campaign->plan.compiler ? 1 : BATCH_SIZE;
    while (!must_stop(&worker) && !is_overdue(&worker)) {
        int64_t taken = atomic_fetch_add(&worker.tally->taken, size);
        if (taken >= campaign->count)
            break;
        progress_show("fuzzing: seed %" PRId64 ", %" PRId64 " wrong so far",
                      campaign->first_seed + taken, (int64_t)worker.tally->findings);
        run_batch(&worker, &(Batch){.first_seed = (uint64_t)campaign->first_seed + (uint64_t)taken,
                                    .count = (int)MIN(size, campaign->count - taken)});
    }
    worker.tally->finished_workers++;
    arena_free(&arena);
}

static void check_set_up(void *data, int job)
{
    Arena arena = {0};
    Workshop workshop = workshop_of_job(data, &arena);
    const Plan *plan = workshop.plan;
    const char *options = arena_printf(
        &arena, "%s%s", plan->configs.count > 0 ? plan->configs.items[job] : "", plan->common);
    Config config = {options, .interprets = plan->interprets, .compiler = plan->compiler};
    if (check_tools(workshop.scratch_folder, config) != STATUS_OK)
        _exit(STATUS_USAGE);
    arena_free(&arena);
}

static const char *plural(int64_t count)
{
    return count == 1 ? "" : "s";
}

static void print_summary(const Worker *worker, int symptoms)
{
    const Campaign *campaign = worker->campaign;
    const Tally *tally = worker->tally;
    int64_t programs = tally->programs, findings = tally->findings;
    if (symptoms > 0 && !campaign->plan.is_portable)
        puts("pclc's own choices count too, such as how reals are printed. --portable tests only "
             "what the course defines.");
    if (symptoms > 0 && has_enough_findings(worker) && programs < campaign->count)
        printf("Stopped after %" PRId64 " findings. --keep-going tries all the programs.\n",
               findings);
    printf("%" PRId64 " program%s (%" PRId64 " ending in a run-time error), %" PRId64
           " builds, %.1f s: ",
           programs, plural(programs), (int64_t)tally->faulting, (int64_t)tally->trials,
           clock_seconds() - worker->start);
    if (findings == 0)
        printf("no findings");
    else
        printf("%" PRId64 " finding%s", findings, plural(findings));
    if (symptoms > 0)
        printf(", with %d symptom%s", symptoms, plural(symptoms));
    putchar('\n');
    fflush(stdout);
}

static Status run_workers(Worker *worker)
{
    const Campaign *campaign = worker->campaign;
    int jobs = (int)campaign->jobs, symptoms = 0;
    Status status = pool_run(&(Pool){jobs, jobs, work, .data = worker});
    progress_clear();
    if (interrupt_is_waiting())
        status = STATUS_OK; /* what was found so far is still worth telling */
    else if (status == STATUS_OK && worker->tally->finished_workers < jobs) {
        usage_error("a worker was killed, so not all the programs were tried");
        return STATUS_INTERNAL;
    }
    if (status == STATUS_OK && campaign->plan.compiler)
        status = symptoms_report(&worker->workshop, jobs, &symptoms);
    progress_clear();
    if (status != STATUS_OK)
        return status;
    print_summary(worker, symptoms);
    return worker->tally->findings > 0 ? STATUS_REJECTED : STATUS_OK;
}

static Status run_in(const Campaign *campaign, const char *folder)
{
    Workshop workshop = {&campaign->plan, folder, campaign->output_folder,
                         (double)campaign->shrink_seconds};
    Status status =
        pool_run(&(Pool){MAX(1, campaign->plan.configs.count), 1, check_set_up, .data = &workshop});
    if (status != STATUS_OK)
        return status;
    Tally *tally =
        mmap(NULL, sizeof *tally, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    require_memory(tally == MAP_FAILED ? NULL : tally);
    status = run_workers(&(Worker){campaign, folder, workshop, tally, clock_seconds()});
    munmap(tally, sizeof *tally);
    return status;
}

Status campaign_run(const Campaign *campaign)
{
    Workspace workspace;
    Status status = workspace_open(&workspace);
    hold_broken_pipe();
    if (status == STATUS_OK) {
        status = run_in(campaign, path_resolve(&workspace.arena, workspace.folder));
        folder_destroy(workspace.folder);
    }
    workspace_close(&workspace);
    return status;
}
