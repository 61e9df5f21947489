/* `make bench-lsp`: the processor time that the server needs for an edit and one request after it.
 * The edit has thrown away all that the server knew, so that is the slowest case.
 *
 * usage: bench-lsp PCLC LINES */
#include "lab/bench/compile/shapes.h"
#include "support/os/file.h"
#include "support/os/workspace.h"

#include <jansson.h>
#include <stdio.h>
#include <stdlib.h>

enum {
    ROUNDS = 20
};

/* The main block of the typical shape is last. This statement is typed at its start. */
static const char whole[] = "writeInteger(work0(1, 2));",
                  half_written[] = "if writeInteger(work0(1, ;";

typedef struct {
    const char *pclc, *path;
    Text program;
    int line; /* where the typing is */
} Bench;

static void add_message(Text *script, const char *method, bool is_request, json_t *params)
{
    json_t *message = json_pack("{ss so* so*}", "method", method, "id",
                                is_request ? json_integer(1) : NULL, "params", params);
    char *body = require_memory(json_dumps(message, 0));
    text_printf(script, "Content-Length: %zu\r\n\r\n%s", strlen(body), body);
    free(body);
    json_decref(message);
}

static json_t *position(int line, int character)
{
    return json_pack("{si si}", "line", line, "character", character);
}

static json_t *range(int first_line, int last_line)
{
    return json_pack("{so so}", "start", position(first_line, 0), "end", position(last_line, 999));
}

static void add_round(Text *script, const Bench *bench, const char *statement, const char *method)
{
    add_message(script, "textDocument/didChange", false,
                json_pack("{s{ss} s[{so ss}]}", "textDocument", "uri", "p", "contentChanges",
                          "range", range(bench->line, bench->line), "text", statement));
    int column = (int)(strstr(statement, "work0") - statement);
    if (method)
        add_message(script, method, true,
                    json_pack("{s{ss} so so ss}", "textDocument", "uri", "p", "position",
                              position(bench->line, column), "range", range(0, bench->line),
                              "newName", "renamed"));
}

static ProcessResult run_session(const Bench *bench, const char *statement, const char *method,
                                 int rounds)
{
    Text script = {0};
    add_message(&script, "initialize", true, NULL);
    add_message(&script, "textDocument/didOpen", false,
                json_pack("{s{ss ss}}", "textDocument", "uri", "p", "text", bench->program.bytes));
    for (int i = 0; i < rounds; i++)
        add_round(&script, bench, statement, method);
    add_message(&script, "shutdown", true, NULL);
    bool is_written = file_write(bench->path, script.bytes, script.length);
    text_free(&script);
    const char *argv[] = {bench->pclc, "lsp", NULL};
    ProcessResult result = process_run(&(Command){.argv = argv, .input_path = bench->path});
    if (!is_written || !process_succeeded(&result) || strstr(result.out.bytes, "\"error\":"))
        internal_error("the server failed on %s", method ? method : "an edit");
    if (statement == whole && strstr(result.out.bytes, "\"severity\":1"))
        internal_error("the whole program has an error");
    ProcessResult figures = {.cpu_seconds = result.cpu_seconds, .peak_bytes = result.peak_bytes};
    process_result_free(&result);
    return figures;
}

static double milliseconds(const Bench *bench, const char *statement, const char *method,
                           int rounds)
{
    return run_session(bench, statement, method, rounds).cpu_seconds * 1000 / rounds;
}

static void write_program(Bench *bench, int lines)
{
    const Shape *shape = shapes;
    while (strcmp(shape->name, "typical") != 0)
        shape++;
    Writer writer = {0};
    shape_write(shape, lines, &writer);
    const char *text = writer.pcl.bytes, *typed = text;
    for (const char *at = text; (at = strstr(at, "\nbegin\n")); at++)
        typed = at + strlen("\nbegin\n");
    for (const char *at = text; at < typed; at++)
        bench->line += *at == '\n';
    text_printf(&bench->program, "%.*s\n%s", (int)(typed - text), text, typed);
    text_free(&writer.pcl);
    text_free(&writer.c);
}

static void print_table(const Bench *bench)
{
    static const char *const methods[] = {
        NULL,
        "textDocument/hover",
        "textDocument/definition",
        "textDocument/references",
        "textDocument/signatureHelp",
        "textDocument/completion",
        "textDocument/documentSymbol",
        "textDocument/rename",
    };
    /* This comes first, since a child's peak includes what its parent held at the fork. */
    for (int rounds = ROUNDS; rounds <= 10 * ROUNDS; rounds *= 10)
        printf("peak memory after %d edits with a hover each: %.1f MiB\n", rounds,
               (double)run_session(bench, whole, methods[1], rounds).peak_bytes / (1 << 20));
    printf("%d lines; ms of processor time\n%-28s %8s %13s\n", bench->line, "an edit, and then",
           "whole", "half-written");
    for (int i = 0; i < COUNT_OF(methods); i++)
        printf("%-28s %8.1f %13.1f\n", methods[i] ? methods[i] : "only diagnostics",
               milliseconds(bench, whole, methods[i], ROUNDS),
               milliseconds(bench, half_written, methods[i], ROUNDS));
    printf("%-28s %8.1f\n", "textDocument/inlayHint",
           milliseconds(bench, whole, "textDocument/inlayHint", 1));
}

int main(int argc, char **argv)
{
    if (argc != 3)
        return usage_error("usage: bench-lsp PCLC LINES");
    Workspace workspace;
    Status status = workspace_open(&workspace);
    if (status == STATUS_OK) {
        Bench bench = {.pclc = argv[1], .path = workspace_path(&workspace, "script")};
        write_program(&bench, (int)strtol(argv[2], NULL, 10));
        print_table(&bench);
        text_free(&bench.program);
    }
    workspace_close(&workspace);
    return status;
}
