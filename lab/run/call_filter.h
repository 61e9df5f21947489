/* A seccomp filter for what Landlock leaves open: the network, and the ways to damage a file
 * without writing to it. */
#ifndef LAB_RUN_CALL_FILTER_H
#define LAB_RUN_CALL_FILTER_H

#include "support/base.h"

#include <linux/filter.h>

/* A program for the kernel, which decides on each system call. */
typedef struct {
    struct sock_filter code[512];
    unsigned short length;
} CallFilter;

/* Takes some milliseconds, so do it once. Fails without libseccomp, or seccomp in the kernel. */
bool call_filter_make(CallFilter *filter);

/* For this process and all that it starts. The process must have given up new privileges. */
bool call_filter_install(const CallFilter *filter);

#endif
