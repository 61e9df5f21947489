/* Stepping through a program, by lines of its source or by quadruples. inspect.h reads its state.
 *
 *     stepper_start(&stepper, program, NULL);
 *     stepper_begin(&stepper, MOTION_OVER, BY_LINE);
 *     while (stepper_advance(&stepper, 10000) == STOP_PAUSED && !user_is_impatient())
 *         ;
 *
 * The program always stops between two quadruples. */
#ifndef IR_INTERPRET_STEPPER_H
#define IR_INTERPRET_STEPPER_H

#include "ir/interpret/machine.h"

typedef enum {
    MOTION_INTO,
    MOTION_OVER,
    MOTION_OUT,
    MOTION_CONTINUE
} Motion;

typedef enum {
    BY_LINE,
    BY_QUADRUPLE
} Grain;

typedef enum {
    STOP_STEP,
    STOP_BREAKPOINT,
    STOP_PAUSED, /* the fuel ran out, and the motion can go on */
    STOP_FINISHED
} StopReason;

/* What the stepper knows of an instruction. */
typedef struct {
    const Quad *quad; /* that begins here, or NULL */
    int line;         /* at which a step by lines may stop here, or 0 */
    bool breaks_at_line, breaks_at_quad;
} Mark;

/* How a region came to be. Its id may have served others before. */
typedef struct {
    int64_t birth;         /* a number that no other region has had */
    int64_t block;         /* from 1, in the order in which `new` made them; otherwise 0 */
    const Quad *made_by;   /* of a block */
    RegionId older, newer; /* the living blocks form a ring through region 0 */
} Origin;

typedef struct {
    Machine machine;
    const Program *program;
    Mark **marks;        /* by function id, beside its instructions */
    const Quad *quad;    /* that runs next or has failed; at the end, the last that ran */
    int depth;           /* the frames on the stack */
    VEC(Origin) origins; /* by region id */
    int64_t births, blocks_made, living_blocks;

    Motion motion;
    Grain grain;
    int first_depth; /* of the motion */
    /* The last place with a line that the innermost call has come to. */
    int line;
    const Instruction *line_seen_at;
} Stepper;

/* Leaves the program before its first statement. `after_failure` is as in machine.h, and may look
 * at the stepper, which is then as it was at the error. */
void stepper_start(Stepper *stepper, const Program *program, void (*after_failure)(void *stepper));

void stepper_begin(Stepper *stepper, Motion motion, Grain grain);
StopReason stepper_advance(Stepper *stepper, int64_t fuel);

/* Replaces the breakpoints. The keys of the maps are lines, and the pointer_key of quadruples. */
void stepper_set_breakpoints(Stepper *stepper, const Map *lines, const Map *quads);

/* Those at which a breakpoint takes effect, in order. */
IntVec stepper_lines(const Stepper *stepper, Arena *arena);

/* One call that is under way. It is good until the program moves. */
typedef struct {
    const Scalar *frame;
    const Quad *quad; /* at which it stands; NULL past the main program */
} Activation;

/* Number 0 is the innermost. */
Activation activation_at(const Stepper *stepper, int number);
Activation activation_below(const Stepper *stepper, Activation activation);

#endif
