/* Cutting the client's stream into messages, and writing ours. */
#include "lab/lsp/transport.h"

#include "lab/report/escape.h"

#include <ctype.h>
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <strings.h>
#include <unistd.h>

#define LENGTH_HEADER "Content-Length:"

enum {
    LONGEST_BODY = 64 << 20,
    LONGEST_HEADER = 256,
    READ_SIZE = 1 << 16,
};

/* ---- Writing ---- */

const char *json_spelling(Arena *arena, const json_t *value)
{
    char *dump = require_memory(json_dumps(value, JSON_COMPACT | JSON_ENCODE_ANY));
    const char *spelling = arena_string(arena, dump, strlen(dump));
    free(dump);
    return spelling;
}

static void send_body(const char *body)
{
    printf(LENGTH_HEADER " %zu\r\n\r\n%s", strlen(body), body);
    fflush(stdout);
}

static void send_message(json_t *message)
{
    Arena arena = {0};
    send_body(json_spelling(&arena, message));
    arena_free(&arena);
    json_decref(message);
}

void send_written_result(json_t *id, const Text *result)
{
    Arena arena = {0};
    send_body(arena_printf(&arena, "{\"jsonrpc\":\"2.0\",\"id\":%s,\"result\":%s}",
                           json_spelling(&arena, id), result->bytes));
    arena_free(&arena);
}

void send_result(json_t *id, json_t *result)
{
    send_message(json_pack("{ss sO so?}", "jsonrpc", "2.0", "id", id, "result", result));
}

void send_error(json_t *id, RpcError code, const char *message)
{
    send_message(json_pack("{ss sO? s{si so}}", "jsonrpc", "2.0", "id", id, "error", "code", code,
                           "message", escape_json(message, strlen(message))));
}

void send_notification(const char *method, json_t *params)
{
    send_message(json_pack("{ss ss so}", "jsonrpc", "2.0", "method", method, "params", params));
}

/* ---- Reading ---- */

bool read_more(int file, Text *bytes)
{
    char buffer[READ_SIZE];
    ssize_t count = read(file, buffer, sizeof buffer);
    if (count > 0)
        text_add_bytes(bytes, buffer, count);
    return count > 0 || (count < 0 && (errno == EINTR || errno == EAGAIN));
}

/* The header is looked for at the end of the line. After a wrong length the rest of a body stands
 * before it, and so the stream gets back into step. */
static void take_header(Inbox *inbox, const char *line, const char *end)
{
    const char *colon = memrchr(line, ':', end - line);
    ptrdiff_t size = strlen(LENGTH_HEADER);
    if (!colon || colon + 1 - line < size ||
        strncasecmp(colon + 1 - size, LENGTH_HEADER, size) != 0)
        return;
    char *rest;
    long long length = strtoll(colon + 1, &rest, 10);
    inbox->has_length = rest > colon + 1 && rest <= end && length >= 0 && length <= LONGEST_BODY;
    inbox->length = length;
    if (!inbox->has_length)
        send_error(NULL, RPC_PARSE_ERROR, "a message's length must be a number, at most 64 MiB");
}

static void take_headers(Inbox *inbox)
{
    while (!inbox->is_in_body) {
        const char *line = text_string(&inbox->bytes) + inbox->taken;
        size_t left = inbox->bytes.length - inbox->taken;
        const char *end = memchr(line, '\n', left);
        if (!end) {
            inbox->taken += left - MIN(left, LONGEST_HEADER);
            return;
        }
        inbox->taken += end + 1 - line;
        if (end == line || (end == line + 1 && *line == '\r'))
            inbox->is_in_body = inbox->has_length;
        else
            take_header(inbox, line, end);
    }
}

/* Which half of a surrogate pair the escape at `text` is: 1, 2, or 0 for neither. */
static int surrogate_half(const char *text)
{
    if (text[0] != '\\' || text[1] != 'u' || tolower((unsigned char)text[2]) != 'd' ||
        !isxdigit((unsigned char)text[3]) || !text[4] || !text[5] || text[3] < '8')
        return 0;
    return tolower((unsigned char)text[3]) <= 'b' ? 1 : 2;
}

/* An editor's buffer may hold half a pair, which Jansson refuses. To lose that edit would put every
 * later one in the wrong place, so the half becomes U+FFFD, which is as wide. */
static void replace_lone_surrogates(char *json)
{
    const char replacement[] = {'F', 'F', 'F', 'D'};
    const size_t size = strlen("\\uFFFD");
    for (char *at = strchr(json, '\\'); at && at[1]; at = strchr(at + 2, '\\')) {
        int half = surrogate_half(at);
        if (half == 1 && surrogate_half(at + size) == 2)
            at += size;
        else if (half)
            memcpy(at + 2, replacement, sizeof replacement);
    }
}

static json_t *parse_body(const char *bytes, size_t length)
{
    Text body = {0};
    text_add(&body, "");
    escape_utf8(&body, bytes, length);
    replace_lone_surrogates(body.bytes);
    json_error_t error;
    json_t *message = json_loadb(body.bytes, body.length, JSON_ALLOW_NUL | JSON_DECODE_ANY, &error);
    text_free(&body);
    if (!message)
        send_error(NULL, RPC_PARSE_ERROR, error.text);
    return message;
}

json_t *inbox_take(Inbox *inbox)
{
    Text *bytes = &inbox->bytes;
    for (take_headers(inbox); inbox->is_in_body && bytes->length - inbox->taken >= inbox->length;
         take_headers(inbox)) {
        json_t *message = parse_body(bytes->bytes + inbox->taken, inbox->length);
        inbox->taken += inbox->length;
        inbox->has_length = inbox->is_in_body = false;
        if (message)
            return message;
    }
    if (inbox->taken > 0) {
        bytes->length -= inbox->taken;
        memmove(bytes->bytes, bytes->bytes + inbox->taken, bytes->length + 1);
        inbox->taken = 0;
    }
    return NULL;
}
