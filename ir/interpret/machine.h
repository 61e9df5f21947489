/* The interpreter's machine, for those who drive it: to the end, for a while, or step by step.
 *
 * The run-time library serves one program, so a process has one machine. A run-time error is
 * reported, calls `after_failure`, and ends the process. */
#ifndef IR_INTERPRET_MACHINE_H
#define IR_INTERPRET_MACHINE_H

#include "ir/arithmetic.h"
#include "ir/interpret/code.h"

#include <string.h>

typedef struct {
    Scalar *frame;
    Scalar *stack;       /* where the main program's frame is */
    size_t stack_size;   /* in words */
    int64_t stack_cost;  /* of all the calls under way */
    const Quad *suspect; /* the latest failed check, `new` or call of the library */
    Memory memory;
    Image image;
    Instruction *at; /* between the calls below: what runs next, or NULL at the end */
    int64_t fuel;    /* goes down by about one for each instruction, and each word of an array */
    Arena arena;
} Machine;

/* The machine must stay where it is. `after_failure` may be NULL. */
void machine_start(Machine *machine, const Program *program, Purpose purpose,
                   void (*after_failure)(void *machine));
void machine_free(Machine *machine);

/* To the end; until the fuel is used up; and one instruction. None flushes the output. */
void machine_run(Machine *machine);
void machine_run_for(Machine *machine, int64_t fuel);
void machine_step(Machine *machine);

/* The first word of a frame. */
typedef struct {
    Instruction *call;
} FrameHeader;

/* The call of the main program has no quadruple. */
static inline Instruction *call_of_frame(const Scalar *frame)
{
    FrameHeader header;
    memcpy(&header, frame, sizeof header);
    return header.call;
}

static inline const Scalar *frame_below(const Scalar *frame)
{
    return frame - call_of_frame(frame)->frame_size;
}

static inline Pointer pointer_in(const Scalar *registers)
{
    return (Pointer){registers[0].integer, (RegionId)registers[1].integer};
}

/* Here the constant may also be the offset of a field. */
static inline Pointer pointer_in_frame(const Scalar *frame, const Operand *operand)
{
    Pointer pointer = pointer_in(frame + operand->reg);
    return (Pointer){wrapping_add(pointer.offset, operand->bits), pointer.region | operand->region};
}

#endif
