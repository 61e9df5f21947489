/* Profiles, which programs write and the compiler reads. docs/profiles.md has the format. */
#ifndef RUNTIME_PROFILE_H
#define RUNTIME_PROFILE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define PROFILE_HEADER "; pclc-profile 1"

/* One line. The first three members are its key. */
typedef struct {
    const char *unit;
    uint64_t checksum;
    unsigned number;       /* 0 is the entry, which counts calls as `taken[0]`; then the branches */
    unsigned line, column; /* only for people */
    uint64_t taken[2];     /* along each edge */
    uint64_t misses;       /* of the predictor in profile.c */
    size_t age;            /* how many counters were added before it */
} PclCounter;

/* A zeroed one is empty. Its owner frees `counters`. */
typedef struct {
    PclCounter *counters;
    size_t count;
} PclProfile;

/* Whether the text begins with the header of the version that we know. */
bool pcl_is_profile(const char *text);

/* Adds a counter for each whole and well-formed line. The text ends in a NUL, and is cut into the
 * counters' names. Returns false if there is no memory. */
bool pcl_profile_parse(PclProfile *profile, char *text, size_t length);

/* Sorts the counters by key, and adds up those with the same one. */
void pcl_profile_merge(PclProfile *profile);

#endif
