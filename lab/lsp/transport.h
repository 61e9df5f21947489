/* The messages of JSON-RPC, each after a header that gives its length. */
#ifndef LAB_LSP_TRANSPORT_H
#define LAB_LSP_TRANSPORT_H

#include "support/arena.h"
#include "support/text.h"

#include <jansson.h>

/* The protocol's numbers. */
typedef enum {
    RPC_PARSE_ERROR = -32700,
    RPC_INVALID_REQUEST = -32600,
    RPC_METHOD_NOT_FOUND = -32601,
    RPC_INVALID_PARAMS = -32602,
    RPC_NOT_INITIALIZED = -32002,
    RPC_CONTENT_MODIFIED = -32801,
    RPC_REQUEST_FAILED = -32803,
} RpcError;

/* What has come from the client and is not yet a whole message. A zeroed one is empty. */
typedef struct {
    Text bytes;
    size_t taken;    /* so many of them are dealt with */
    size_t length;   /* of the next body, once a header has given it */
    bool has_length; /* one has */
    bool is_in_body; /* and the empty line after the headers has come */
} Inbox;

/* Adds what one `read` of the file gives. Returns false at the file's end. */
bool read_more(int file, Text *bytes);

/* The next whole message, or NULL if more must be read. A malformed one is answered here. */
json_t *inbox_take(Inbox *inbox);

/* Any value, as JSON text. */
const char *json_spelling(Arena *arena, const json_t *value);

/* These write to standard output, and take over a JSON `result` or `params`. A null result is
 * `null`. */
void send_result(json_t *id, json_t *result);
void send_written_result(json_t *id, const Text *result);
void send_error(json_t *id, RpcError code, const char *message);
void send_notification(const char *method, json_t *params);

#endif
