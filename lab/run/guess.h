/* Guessing how somebody else's project is built, and which of its files is the compiler. */
#ifndef LAB_RUN_GUESS_H
#define LAB_RUN_GUESS_H

#include "support/vec.h"

typedef bool PathTest(Arena *arena, const char *path, const void *data);

/* The files and folders that pass the test and lie least deep under `top`, at most `depth` levels
 * down. Links to folders are not followed, and folders of tests or documents are not entered. */
StringVec project_search(Arena *arena, const char *top, int depth, PathTest *test,
                         const void *data);

/* Whether the file begins as a script or an executable does, whatever its permissions. */
bool looks_runnable(const char *path);

/* The command that the files of the folder itself call for, such as "make", or NULL. */
const char *guess_build(Arena *arena, const char *folder);

/* Whether the command begins with a tool, such as `make`, whose file is not in the folder. */
bool build_lacks_its_file(Arena *arena, const char *folder, const char *command);

/* Whether something that could be a compiler lies in the folder itself, or in its bin/. */
bool holds_compiler(Arena *arena, const char *folder);

/* Fills in the command that runs the compiler of a built project from its folder. Returns NULL, or
 * why there is no plain choice. */
const char *guess_compiler(Arena *arena, const char *folder, StringVec *command);

#endif
