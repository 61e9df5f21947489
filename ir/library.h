/* The library routines that are calls in the quadruples: input and output, and those on bytes that
 * only loop-idiom calls. The others, such as `sqrt` and `ord`, are operators. */
#ifndef IR_LIBRARY_H
#define IR_LIBRARY_H

#include "ir/opcode.h"

typedef enum {
    LIB_WRITE_INTEGER,
    LIB_WRITE_BOOLEAN,
    LIB_WRITE_CHAR,
    LIB_WRITE_REAL,
    LIB_WRITE_STRING,
    LIB_READ_INTEGER,
    LIB_READ_BOOLEAN,
    LIB_READ_CHAR,
    LIB_READ_REAL,
    LIB_READ_STRING,
    LIB_PROFILE_BEGIN, /* no PCL program can name these two; see ir/profile.h */
    LIB_PROFILE_COUNT,
    LIB_FILL_BYTES,
    LIB_MOVE_BYTES,
    LIB_STRING_LENGTH,
    LIB_COUNT,
} LibraryId;

typedef struct LibraryRoutine {
    const char *name;
    const char *symbol; /* in runtime/runtime.h or the C library */
    /* The letters of the opcode table. A pointer is to chars, whose number comes last. */
    const char *params;
    Type result;
    bool reads_chars, writes_chars; /* through that pointer, which it does not keep */
    bool can_fault;                 /* the symbol then takes the call's position last */
    bool is_unknown;                /* a fragment calls it, and it may read and write any memory */
    /* It does no input or output, and its "chars" are the bytes of any values but pointers. */
    bool is_on_bytes;
} LibraryRoutine;

/* A routine's Function has its LibraryId as its id. */
extern const LibraryRoutine library_table[LIB_COUNT];

#endif
