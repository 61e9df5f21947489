/* The language server: its life from `initialize` to `exit`, the open documents, and which function
 * answers which request. docs/editors.md says what users get. */
#include "lab/lsp/lsp.h"

#include "driver/commands.h"
#include "lab/command/arguments.h"
#include "lab/lsp/hint_job.h"
#include "lab/lsp/requests.h"
#include "lab/lsp/transport.h"

#include <poll.h>
#include <stdlib.h>
#include <unistd.h>

typedef struct OpenFile {
    Document document;
    HintJob hints;
    struct OpenFile *next;
} OpenFile;

typedef struct {
    Options options;
    enum {
        NOT_INITIALIZED,
        SERVING,
        SHUT_DOWN
    } stage;
    bool must_exit;
    Client client;
    OpenFile *files;
} Server;

typedef struct {
    const char *name; /* after "textDocument/" */
    enum {
        ON_DOCUMENT,
        ON_POSITION,
        ON_RANGE
    } subject;
    json_t *(*answer)(Request *request); /* NULL for the hints, which take their time */
} Method;

static const Method methods[] = {
    {"codeAction", ON_RANGE, answer_code_action},
    {"completion", ON_POSITION, answer_completion},
    {"declaration", ON_POSITION, answer_declaration},
    {"definition", ON_POSITION, answer_definition},
    {"documentHighlight", ON_POSITION, answer_highlight},
    {"documentSymbol", ON_DOCUMENT, answer_symbols},
    {"hover", ON_POSITION, answer_hover},
    {"inlayHint", ON_RANGE, NULL},
    {"prepareRename", ON_POSITION, answer_prepare_rename},
    {"references", ON_POSITION, answer_references},
    {"rename", ON_POSITION, answer_rename},
    {"signatureHelp", ON_POSITION, answer_signature},
};

static const char capabilities[] =
    "{\"capabilities\": {"
    "  \"positionEncoding\": \"utf-16\","
    "  \"textDocumentSync\": {\"openClose\": true, \"change\": 2},"
    "  \"codeActionProvider\": {\"codeActionKinds\": [\"quickfix\"]},"
    "  \"completionProvider\": {},"
    "  \"declarationProvider\": true,"
    "  \"definitionProvider\": true,"
    "  \"documentHighlightProvider\": true,"
    "  \"documentSymbolProvider\": true,"
    "  \"hoverProvider\": true,"
    "  \"inlayHintProvider\": true,"
    "  \"referencesProvider\": true,"
    "  \"renameProvider\": {\"prepareProvider\": true},"
    "  \"signatureHelpProvider\": {\"triggerCharacters\": [\"(\", \",\"]}},"
    " \"serverInfo\": {\"name\": \"pclc\", \"version\": \"" PCLC_VERSION "\"}}";

static bool is_document_method(const char *method, const char *name)
{
    static const char prefix[] = "textDocument/";
    return strncmp(method, prefix, strlen(prefix)) == 0 &&
           strcmp(method + strlen(prefix), name) == 0;
}

/* ---- Documents ---- */

/* The link to the file that the parameters name. If it is not open, the link holds NULL. */
static OpenFile **find_file(Server *server, const json_t *params)
{
    const json_t *uri = json_object_get(json_object_get(params, "textDocument"), "uri");
    OpenFile **link = &server->files;
    while (*link && !json_equal((*link)->document.uri, uri))
        link = &(*link)->next;
    return link;
}

static void close_file(OpenFile **link)
{
    OpenFile *file = *link;
    *link = file->next;
    hint_job_reset(&file->hints);
    document_free(&file->document);
    free(file);
}

static void publish(const Document *document, json_t *version, json_t *diagnostics)
{
    send_notification("textDocument/publishDiagnostics",
                      json_pack("{sO sO* so}", "uri", document->uri, "version",
                                json_is_integer(version) ? version : NULL, "diagnostics",
                                diagnostics));
}

static OpenFile *open_file(const json_t *item)
{
    json_t *uri = json_object_get(item, "uri");
    OpenFile *file = require_memory(calloc(1, sizeof *file));
    file->document.uri = json_incref(uri);
    if (!json_is_string(uri) || json_object_get(item, "range") ||
        !document_edit(&file->document, item))
        close_file(&file);
    return file;
}

static void apply_changes(OpenFile *file, const json_t *changes)
{
    for (size_t i = 0; i < json_array_size(changes); i++)
        if (!document_edit(&file->document, json_array_get(changes, i)))
            send_notification("window/logMessage", json_pack("{si ss}", "type", 1, "message",
                                                             "a malformed change is ignored"));
}

/* A notification has no answer, so one that is unknown or about no open file is dropped. */
static void take_notification(Server *server, const char *method, const json_t *params)
{
    OpenFile **link = find_file(server, params), *file = *link;
    const json_t *item = json_object_get(params, "textDocument");
    if (is_document_method(method, "didOpen") && (file = open_file(item))) {
        if (*link)
            close_file(link);
        file->next = *link;
        *link = file;
    } else if (file && is_document_method(method, "didChange")) {
        hint_job_reset(&file->hints);
        apply_changes(file, json_object_get(params, "contentChanges"));
    } else {
        if (file && is_document_method(method, "didClose")) {
            publish(&file->document, NULL, json_array());
            close_file(link);
        }
        return;
    }
    document_check(&file->document, server->options.warnings);
    publish(&file->document, json_object_get(item, "version"), list_diagnostics(&file->document));
}

/* ---- Requests ---- */

static bool find_subject(Request *request, const Method *method)
{
    const Positions *positions = &request->document->positions;
    const json_t *range = json_object_get(request->params, "range");
    if (method->subject == ON_RANGE)
        return point_from_json(positions, json_object_get(range, "start"), &request->point) &&
               point_from_json(positions, json_object_get(range, "end"), &request->end);
    return method->subject == ON_DOCUMENT ||
           point_from_json(positions, json_object_get(request->params, "position"),
                           &request->point);
}

static void answer_on_document(Server *server, const Method *method, json_t *id,
                               const json_t *params)
{
    OpenFile *file = *find_file(server, params);
    if (!file) {
        send_error(id, RPC_INVALID_PARAMS, "that document is not open");
        return;
    }
    Request request = {.document = &file->document, .client = server->client, .params = params};
    if (!find_subject(&request, method)) {
        send_error(id, RPC_INVALID_PARAMS, "the position or range is missing or malformed");
    } else if (!method->answer) {
        hint_job_ask(&file->hints, &file->document, &server->options, id, request.point,
                     request.end);
    } else {
        json_t *result = method->answer(&request);
        if (request.refusal)
            send_error(id, RPC_REQUEST_FAILED, request.refusal);
        else if (request.written.bytes)
            send_written_result(id, &request.written);
        else
            send_result(id, result);
    }
    text_free(&request.written);
    arena_free(&request.arena);
}

static Client read_client(const json_t *params)
{
    const json_t *can = json_object_get(json_object_get(params, "capabilities"), "textDocument");
    const json_t *symbols = json_object_get(can, "documentSymbol");
    const json_t *formats = json_object_get(json_object_get(can, "hover"), "contentFormat");
    const char *preferred = json_string_value(json_array_get(formats, 0));
    return (Client){
        .markdown = preferred && strcmp(preferred, "markdown") == 0,
        .nested_symbols =
            json_is_true(json_object_get(symbols, "hierarchicalDocumentSymbolSupport")),
    };
}

static void finish_hints(const Server *server)
{
    for (OpenFile *file = server->files; file; file = file->next)
        while (file->hints.child)
            hint_job_read(&file->hints);
}

static void answer_request(Server *server, const char *method, json_t *id, const json_t *params)
{
    bool initializes = strcmp(method, "initialize") == 0;
    if (server->stage == NOT_INITIALIZED && initializes) {
        server->stage = SERVING;
        server->client = read_client(params);
        send_result(id, json_loads(capabilities, 0, NULL));
    } else if (server->stage == NOT_INITIALIZED) {
        send_error(id, RPC_NOT_INITIALIZED, "'initialize' must come first");
    } else if (server->stage == SHUT_DOWN || initializes) {
        send_error(id, RPC_INVALID_REQUEST, "it is too late for that request");
    } else if (strcmp(method, "shutdown") == 0) {
        finish_hints(server);
        server->stage = SHUT_DOWN;
        send_result(id, NULL);
    } else {
        int i = 0;
        while (i < COUNT_OF(methods) && !is_document_method(method, methods[i].name))
            i++;
        if (i < COUNT_OF(methods))
            answer_on_document(server, &methods[i], id, params);
        else
            send_error(id, RPC_METHOD_NOT_FOUND, "there is no such method");
    }
}

static void take_message(Server *server, const json_t *message)
{
    const char *method = json_string_value(json_object_get(message, "method"));
    const json_t *params = json_object_get(message, "params");
    json_t *id = json_object_get(message, "id");
    bool has_usable_id = json_is_number(id) || json_is_string(id);
    if (!method && (json_object_get(message, "result") || json_object_get(message, "error")))
        return; /* an answer, though the server asks nothing */
    if (!method || (id && !has_usable_id))
        send_error(has_usable_id ? id : NULL, RPC_INVALID_REQUEST, "that is no request");
    else if (id)
        answer_request(server, method, id, params);
    else if (strcmp(method, "exit") == 0)
        server->must_exit = true;
    else if (server->stage == SERVING)
        take_notification(server, method, params);
}

/* ---- The loop ---- */

/* Reads what the optimisers have written. Returns whether the client has written too. */
static bool wait_for_input(const Server *server)
{
    Arena arena = {0};
    VEC(struct pollfd) watched = {0};
    VEC_PUSH(&arena, &watched, ((struct pollfd){.fd = STDIN_FILENO, .events = POLLIN}));
    for (const OpenFile *file = server->files; file; file = file->next)
        if (file->hints.child)
            VEC_PUSH(&arena, &watched, ((struct pollfd){.fd = file->hints.pipe, .events = POLLIN}));
    poll(watched.items, watched.count, -1);
    int index = 1;
    for (OpenFile *file = server->files; file; file = file->next)
        if (file->hints.child && watched.items[index++].revents)
            hint_job_read(&file->hints);
    bool has_input = watched.items[0].revents != 0;
    arena_free(&arena);
    return has_input;
}

static void serve(Server *server)
{
    Inbox inbox = {0};
    while (!server->must_exit) {
        json_t *message = inbox_take(&inbox);
        if (message)
            take_message(server, message);
        else if (wait_for_input(server))
            server->must_exit = !read_more(STDIN_FILENO, &inbox.bytes);
        json_decref(message);
    }
    while (server->files)
        close_file(&server->files);
    text_free(&inbox.bytes);
}

Status lsp_main(int count, const char *const *args)
{
    if (wants_help(count, args))
        return print_help("lsp");
    Arena arena = {0};
    bool names_stdio; /* some clients add this option by themselves */
    const OwnOption own[] = {{"--stdio", .flag = &names_stdio}, {0}};
    CompileWords words = {.options.opt.level = LEVEL_3};
    Status status = read_arguments(&arena, own, &words, count, args);
    const Options *options = &words.options;
    if (status == STATUS_OK && (options->input || options->output || options->emit != EMIT_COURSE))
        status = usage_error("'pclc lsp' takes no file and writes none; the editor sends the text");
    if (status == STATUS_OK) {
        Server server = {.options = *options};
        serve(&server);
        status = server.stage == SHUT_DOWN ? STATUS_OK : STATUS_REJECTED;
    }
    arena_free(&arena);
    return status;
}
