/* The run-time library: what compiled programs call, by the convention of C, and what the
 * interpreter calls too.
 *
 * Every integer argument and result is 64 bits wide, booleans and chars included. */
#ifndef RUNTIME_RUNTIME_H
#define RUNTIME_RUNTIME_H

#include <stdint.h>

/* The stack of a compiled program, and the unmapped region below it. A frame larger than the
 * guard must touch its pages at least that often, from the top. */
enum {
    PCL_STACK_SIZE = 256 << 20,
    PCL_GUARD_SIZE = 1 << 20
};

/* A source position: the line in the upper 32 bits, the column in the lower. */
typedef uint64_t PclPos;

static inline PclPos pcl_pos(int line, int column)
{
    return (uint64_t)line << 32 | (uint32_t)column;
}

/* A compiled program defines these two, and no other global symbol. The runtime's `main` calls
 * the first on the program's own stack. */
void pcl_main(void);
extern const char pcl_source_name[];

/* The bytes in the longest vectors that the processor, the operating system and PCL_CPU all allow:
 * 0, 32 or 64. It is set before pcl_main starts. */
extern uint8_t pcl_vector_size;

void pcl_write_integer(int64_t integer);
void pcl_write_boolean(int64_t truth);
void pcl_write_char(int64_t byte);
void pcl_write_real(double real);
void pcl_write_string(const char *chars, int64_t length);

int64_t pcl_read_integer(PclPos pos);
int64_t pcl_read_boolean(PclPos pos);
int64_t pcl_read_char(void);
double pcl_read_real(PclPos pos);
void pcl_read_string(int64_t size, char *chars, int64_t length, PclPos pos);

/* For -fprofile-generate. `plan` is the name of the file, a NUL, and a line of a profile for each
 * counter. `index` counts those lines. */
void pcl_profile_begin(const char *plan, int64_t length);
void pcl_profile_count(int64_t index, int64_t holds);

/* `count` is at least 1. The memory is zeroed, and is disposed of with the same total size. */
void *pcl_new(int64_t count, int64_t element_size, PclPos pos);
void pcl_dispose(void *memory, int64_t count, int64_t element_size);

/* Returns `size` if the stack has room for so many more bytes, and else is a stack overflow. */
int64_t pcl_check_stack(int64_t size);

/* The failures of the run-time checks: the check's operands, then its position. */
_Noreturn void pcl_fail_bounds(int64_t index, int64_t length, PclPos pos);
_Noreturn void pcl_fail_nil(PclPos pos);
_Noreturn void pcl_fail_divisor(PclPos pos);
_Noreturn void pcl_fail_size(int64_t size, PclPos pos);
_Noreturn void pcl_fail_char(int64_t code, PclPos pos);
_Noreturn void pcl_fail_integer(double real, PclPos pos);

/* A check that `pass` removed has failed. Exits with 4. */
_Noreturn void pcl_fail_assertion(const char *pass, PclPos pos);

/* `sin` and its kin, memset, memmove and strnlen come straight from the C library. */

#endif
