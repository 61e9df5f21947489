/* Reals to and from decimal text, always exactly. */
#ifndef RUNTIME_REAL_TEXT_H
#define RUNTIME_REAL_TEXT_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum {
    REAL_TEXT_ROOM = 64 /* what pcl_format_real may overwrite */
};

/* Writes the real as writeReal does, without a NUL, and returns its end. */
char *pcl_format_real(char *at, double real);

/* The real nearest to `digits` times 10^exponent. The digits may hold one point. */
double pcl_parse_real(const char *digits, size_t length, int64_t exponent);

#endif
