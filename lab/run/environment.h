/* The environment of a confined run: its variables, and the toolchains in its home folder.
 *
 * The user's variables and home folder may hold tokens and keys, so a run gets neither. But rustup,
 * opam, stack and Maven install themselves in that home. The run's own, empty one therefore gets
 * links to just the parts that hold compilers and libraries. */
#ifndef LAB_RUN_ENVIRONMENT_H
#define LAB_RUN_ENVIRONMENT_H

#include "support/text.h"
#include "support/vec.h"

/* A part of an installed toolchain. */
typedef struct {
    const char *path;    /* resolved */
    const char *in_home; /* where the tools look for it, from $HOME; NULL if a variable says */
    bool is_copied;      /* the tools write to this file, so a link would not do */
} ToolchainPart;

typedef VEC(ToolchainPart) ToolchainParts;

ToolchainParts toolchains_find(Arena *arena);

/* Furnishes an empty home folder. */
void toolchains_place(ToolchainParts parts, const char *home);

/* Sets this process's variables. `folder` is for its temporary files. If it `is_isolated`, that is
 * its home too, and it keeps only the variables that tools need. Each item of `passed` is a NAME to
 * keep besides, or a NAME=VALUE to set. */
void environment_enter(const char *folder, bool is_isolated, StringVec passed);

/* Java announces the options that it gets from us, which is no message of the command's. */
void remove_java_notices(Text *messages);

#endif
