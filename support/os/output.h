/* Output files that appear whole or not at all.
 *
 * Each is written under a temporary name beside its place, and all are renamed at the end, so a
 * failure leaves earlier outputs as they were. Signals that would end pclc wait from the first
 * outputs_add until outputs_finish, so none leaves a temporary file behind. */
#ifndef SUPPORT_OS_OUTPUT_H
#define SUPPORT_OS_OUTPUT_H

#include "support/os/process.h"

typedef struct {
    const char *path, *temporary;
} PendingOutput;

/* A zeroed one is ready for use. */
typedef struct {
    Arena arena;
    VEC(PendingOutput) pending;
    InterruptHold hold;
    bool holds_signals;
    bool failed;
} Outputs;

/* "-" is standard output. A failure is reported here, and remembered for outputs_finish. */
void outputs_add(Outputs *outputs, const char *path, const Text *contents, bool executable);

/* Puts every file in its place, or none if one has failed. */
Status outputs_finish(Outputs *outputs);

/* The two calls above, for a single text file. */
Status output_write(const char *path, const Text *contents);

/* Replaces a user's file, after saving its `old` text as `backup`. Both get the file's mode and
 * owner. Whatever had the backup's name first moves to the first free one of BACKUP.1, BACKUP.2...
 */
Status output_revise(const char *path, const Text *contents, const char *backup, const Text *old);

/* Whether the file that writing to `path` would make has that extension, under the name given or
 * behind a link. The two checks below refuse .pcl and .input, which only users write. */
bool output_has_extension(const char *path, const char *extension);

/* Reports that the name belongs to another `kind` of file, such as "a PCL source". */
Status output_refuse_name(const char *path, const char *kind);

/* Reports, before long work begins, a path that output_write would fail on. */
Status output_check(const char *path);

/* Reports an output that is the same file as the input, under whatever name. */
Status output_check_spares(const char *path, const char *input);

#endif
