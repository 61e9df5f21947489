/* What every part of pclc shares: exit statuses, source positions, and how to give up. */
#ifndef SUPPORT_BASE_H
#define SUPPORT_BASE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define PCLC_VERSION "0.1.0"

#define COUNT_OF(array) ((int)(sizeof(array) / sizeof((array)[0])))
#define MIN(a, b) ((a) < (b) ? (a) : (b))
#define MAX(a, b) ((a) > (b) ? (a) : (b))
#define PRINTF_LIKE(format_index, first) __attribute__((format(printf, format_index, first)))

typedef enum {
    STATUS_OK = 0,
    STATUS_REJECTED = 1, /* the program is wrong, or a subcommand found what it looks for */
    STATUS_USAGE = 2,    /* wrong usage, an unusable file or a missing tool */
    STATUS_FAULT = 3,    /* a run-time error in the PCL program */
    STATUS_INTERNAL = 4, /* a bug in pclc */
} Status;

/* A place in the source. Both parts count from 1, columns in characters; line 0 is "nowhere". */
typedef struct {
    int line;
    int column;
} Pos;

/* Prints "pclc: error: ..." on standard error and returns STATUS_USAGE. */
Status usage_error(const char *format, ...) PRINTF_LIKE(1, 2);

/* Reports a bug in pclc and aborts. The driver turns that into STATUS_INTERNAL, as it does a
 * failed `assert` or a crash. */
_Noreturn void internal_error(const char *format, ...) PRINTF_LIKE(1, 2);

/* Returns `memory`, the result of an allocation, or ends pclc with a message if it is null. */
void *require_memory(void *memory) __attribute__((returns_nonnull));

static inline int64_t align_up(int64_t size, int64_t alignment)
{
    return (size + alignment - 1) / alignment * alignment;
}

#endif
