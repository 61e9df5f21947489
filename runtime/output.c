/* The library's output routines, on a buffer of our own.
 *
 * A terminal gets each line as it ends; a file or a pipe gets full buffers. */
#include "runtime/digits.h"
#include "runtime/host.h"
#include "runtime/real_text.h"
#include "runtime/streams.h"

#include <signal.h>
#include <stdatomic.h>
#include <unistd.h>

enum {
    OUTPUT_SIZE = 1 << 16,
    SHORT_STRING = 16
};

/* A signal may come at any moment, and its handler then writes the bytes from `sent` to `used`.
 * So `used` grows only after the bytes are in place. */
static struct {
    size_t sent, used;
    bool is_terminal;
    volatile sig_atomic_t is_flushing;
    char bytes[OUTPUT_SIZE];
} output;

void pcl_start_output(void)
{
    output.is_terminal = isatty(STDOUT_FILENO);
}

bool pcl_is_flushing(void)
{
    return output.is_flushing;
}

const char *pcl_unsent_output(size_t *length)
{
    *length = output.used - output.sent;
    return output.bytes + output.sent;
}

/* The fences keep the C compiler from moving a change of the buffer out of the flush. */
static void set_flushing(bool is_flushing)
{
    atomic_signal_fence(memory_order_seq_cst);
    output.is_flushing = is_flushing;
    atomic_signal_fence(memory_order_seq_cst);
}

int pcl_try_flush(void)
{
    int error = 0;
    set_flushing(true);
    while (output.sent < output.used && !error) {
        ssize_t count = write(STDOUT_FILENO, output.bytes + output.sent, output.used - output.sent);
        if (count >= 0)
            output.sent += count;
        else if (!stream_may_retry(STDOUT_FILENO, POLLOUT))
            error = errno;
    }
    if (!error)
        output.sent = output.used = 0;
    set_flushing(false);
    pcl_obey_noted_signal();
    return error;
}

void pcl_flush(void)
{
    int error = pcl_try_flush();
    if (error)
        pcl_fail(0, "cannot write the output: %s", strerror(error));
}

static char *room_for(size_t count)
{
    if (__builtin_expect(output.used + count > OUTPUT_SIZE, false))
        pcl_flush();
    return output.bytes + output.used;
}

static void filled_up_to(const char *end)
{
    atomic_signal_fence(memory_order_release);
    output.used = end - output.bytes;
}

void pcl_write_integer(int64_t integer)
{
    char *at = room_for(1 + DIGITS_ROOM);
    *at = '-';
    filled_up_to(
        put_digits(at + (integer < 0), integer < 0 ? -(uint64_t)integer : (uint64_t)integer));
}

void pcl_write_real(double real)
{
    filled_up_to(pcl_format_real(room_for(REAL_TEXT_ROOM), real));
}

void pcl_write_boolean(int64_t truth)
{
    pcl_write_string(truth ? "true" : "false", truth ? 4 : 5);
}

void pcl_write_char(int64_t byte)
{
    char *at = room_for(1);
    *at = (char)byte;
    filled_up_to(at + 1);
    if (output.is_terminal && byte == '\n')
        pcl_flush();
}

__attribute__((noinline)) static void write_any_string(const char *chars, size_t length)
{
    length = strnlen(chars, length);
    for (size_t done = 0; done < length;) {
        char *at = room_for(1);
        size_t room = OUTPUT_SIZE - output.used;
        size_t count = length - done < room ? length - done : room;
        filled_up_to(mempcpy(at, chars + done, count));
        done += count;
    }
    if (output.is_terminal && memchr(chars, '\n', length))
        pcl_flush();
}

/* Most strings are a separator or a word, too short to repay two calls of the C library. */
void pcl_write_string(const char *chars, int64_t length)
{
    if (length > SHORT_STRING || output.is_terminal) {
        write_any_string(chars, length);
        return;
    }
    char *at = room_for(SHORT_STRING);
    for (int64_t i = 0; i < length && chars[i]; i++)
        *at++ = chars[i];
    filled_up_to(at);
}
