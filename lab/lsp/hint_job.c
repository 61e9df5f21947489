/* The child writes the hints of the whole document to a pipe, as JSON. */
#include "lab/lsp/hint_job.h"

#include "lab/lsp/transport.h"

#include <signal.h>
#include <sys/wait.h>
#include <unistd.h>

static bool start_child(HintJob *job, Document *document, const Options *options)
{
    int ends[2];
    if (pipe(ends) != 0)
        return false;
    pid_t child = fork();
    if (child == 0) {
        close(ends[0]);
        dup2(STDERR_FILENO, STDOUT_FILENO); /* nothing of a pass's may reach the client */
        _exit(json_dumpfd(find_hints(document, options), ends[1], JSON_COMPACT) != 0);
    }
    close(ends[1]);
    if (child < 0) {
        close(ends[0]);
        return false;
    }
    *job = (HintJob){.child = child, .pipe = ends[0], .waiting = json_array()};
    return true;
}

/* A hint stands at the end of its line, and is given if the range touches that line. */
static void send_hints(const HintJob *job, json_t *id, int first_line, int last_line)
{
    json_t *chosen = json_array();
    for (size_t i = 0; i < json_array_size(job->hints); i++) {
        json_t *hint = json_array_get(job->hints, i);
        json_int_t line =
            json_integer_value(json_object_get(json_object_get(hint, "position"), "line"));
        if (line >= first_line && line <= last_line)
            json_array_append(chosen, hint);
    }
    send_result(id, chosen);
}

void hint_job_ask(HintJob *job, Document *document, const Options *options, json_t *id, Point start,
                  Point end)
{
    if (job->hints || document->diagnostics.has_true_error)
        send_hints(job, id, start.protocol.line, end.protocol.line);
    else if (job->child || start_child(job, document, options))
        json_array_append_new(job->waiting,
                              json_pack("[Oii]", id, start.protocol.line, end.protocol.line));
    else
        send_error(id, RPC_REQUEST_FAILED, "cannot start a process for the optimiser");
}

/* Those who wait get the hints or, if there are none, this error. */
static void end_child(HintJob *job, RpcError code, const char *message)
{
    kill(job->child, SIGKILL);
    waitpid(job->child, NULL, 0);
    close(job->pipe);
    for (size_t i = 0; i < json_array_size(job->waiting); i++) {
        json_t *id;
        int first_line, last_line;
        json_unpack(json_array_get(job->waiting, i), "[oii]", &id, &first_line, &last_line);
        if (job->hints)
            send_hints(job, id, first_line, last_line);
        else
            send_error(id, code, message);
    }
    json_decref(job->waiting);
    text_free(&job->output);
    *job = (HintJob){.hints = job->hints};
}

void hint_job_read(HintJob *job)
{
    if (read_more(job->pipe, &job->output))
        return;
    job->hints = json_loadb(text_string(&job->output), job->output.length, 0, NULL);
    end_child(job, RPC_REQUEST_FAILED, "the optimiser has failed; 'pclc --remarks' may say why");
}

void hint_job_reset(HintJob *job)
{
    if (job->child)
        end_child(job, RPC_CONTENT_MODIFIED, "the text has changed");
    json_decref(job->hints);
    job->hints = NULL;
}
