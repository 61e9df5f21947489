/* The table of the library's routines. A name with a dot is none that a program could declare. */
#include "ir/library.h"

const LibraryRoutine library_table[LIB_COUNT] = {
    [LIB_WRITE_INTEGER] = {"writeInteger", "pcl_write_integer", "i", .result = TYPE_NONE},
    [LIB_WRITE_BOOLEAN] = {"writeBoolean", "pcl_write_boolean", "b", .result = TYPE_NONE},
    [LIB_WRITE_CHAR] = {"writeChar", "pcl_write_char", "c", .result = TYPE_NONE},
    [LIB_WRITE_REAL] = {"writeReal", "pcl_write_real", "r", .result = TYPE_NONE},
    [LIB_WRITE_STRING] = {"writeString", "pcl_write_string", "pi", .reads_chars = true},
    [LIB_READ_INTEGER] = {"readInteger", "pcl_read_integer", "", TYPE_INTEGER, .can_fault = true},
    [LIB_READ_BOOLEAN] = {"readBoolean", "pcl_read_boolean", "", TYPE_BOOLEAN, .can_fault = true},
    [LIB_READ_CHAR] = {"readChar", "pcl_read_char", "", .result = TYPE_CHAR},
    [LIB_READ_REAL] = {"readReal", "pcl_read_real", "", TYPE_REAL, .can_fault = true},
    [LIB_READ_STRING] = {"readString", "pcl_read_string", "ipi", .writes_chars = true,
                         .can_fault = true},
    [LIB_PROFILE_BEGIN] = {"profile.begin", "pcl_profile_begin", "pi", .reads_chars = true},
    [LIB_PROFILE_COUNT] = {"profile.count", "pcl_profile_count", "ib", .result = TYPE_NONE},
    [LIB_FILL_BYTES] = {"bytes.fill", "memset", "pii", .writes_chars = true, .is_on_bytes = true},
    [LIB_MOVE_BYTES] = {"bytes.move", "memmove", "ppi", .reads_chars = true, .writes_chars = true,
                        .is_on_bytes = true},
    [LIB_STRING_LENGTH] = {"bytes.length", "strnlen", "pi", TYPE_INTEGER, .reads_chars = true,
                           .is_on_bytes = true},
};
