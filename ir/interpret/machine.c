/* The interpreter's machine: a stack of frames, and what each instruction does to it.
 *
 * Each function named after an instruction runs it, and returns the next one. A PCL call is no call
 * in C, so deep recursion needs only our own stack, which grows on the heap. */
#include "ir/interpret/machine.h"

#include "ir/inlined.h"
#include "ir/interpret/vectors.h"
#include "ir/library.h"
#include "runtime/callers.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Three loops run instructions, and the C compiler would not copy these functions into all. */
#define IN_EACH_LOOP __attribute__((always_inline)) static inline

/* ---- Operands and results ---- */

static inline int64_t integer_of(const Machine *machine, const Operand *operand)
{
    return machine->frame[operand->reg].integer | operand->bits;
}

static inline Scalar scalar_of(const Machine *machine, const Operand *operand)
{
    return (Scalar){integer_of(machine, operand)};
}

static inline Pointer pointer_of(const Machine *machine, const Operand *operand)
{
    return pointer_in_frame(machine->frame, operand);
}

static inline Instruction *give(Machine *machine, Instruction *at, int64_t bits)
{
    machine->frame[at->result].integer = bits;
    return at + 1;
}

static inline Instruction *give_pointer(Machine *machine, Instruction *at, Pointer pointer)
{
    machine->frame[at->result + 1].integer = pointer.region;
    return give(machine, at, pointer.offset);
}

/* ---- Computing ---- */

static inline Instruction *do_arithmetic(Machine *machine, Instruction *at)
{
    Scalar x = scalar_of(machine, &at->x), y = scalar_of(machine, &at->y);
    return give(machine, at, arithmetic_apply(at->quad->op, at->quad->type, x, y).integer);
}

static inline Instruction *do_division(Machine *machine, Instruction *at)
{
    if (integer_of(machine, &at->y) == 0)
        pcl_fail(pos_of(at->quad), UNDEFINED "unchecked division by zero");
    return do_arithmetic(machine, at);
}

IN_EACH_LOOP bool condition_holds(const Machine *machine, const Instruction *at)
{
    const Quad *quad = at->quad;
    if (quad->type != TYPE_POINTER)
        return relation_holds(quad->relation, quad->type, scalar_of(machine, &at->x),
                              scalar_of(machine, &at->y));
    int order = memory_compare(&machine->memory, pointer_of(machine, &at->x),
                               pointer_of(machine, &at->y), quad);
    return relation_holds(quad->relation, TYPE_INTEGER, (Scalar){order}, (Scalar){0});
}

static inline Instruction *do_select(Machine *machine, Instruction *at)
{
    const Operand *chosen = machine->frame[at->condition].integer ? &at->x : &at->y;
    if (at->quad->type == TYPE_POINTER)
        return give_pointer(machine, at, pointer_of(machine, chosen));
    return give(machine, at, integer_of(machine, chosen));
}

static inline Instruction *do_array(Machine *machine, Instruction *at)
{
    Pointer base = pointer_of(machine, &at->x);
    base.offset = wrapping_add(base.offset, wrapping_mul(integer_of(machine, &at->y), at->size));
    return give_pointer(machine, at, base);
}

/* Regions lie far apart, as memory_compare has it. */
static inline Instruction *do_distance(Machine *machine, Instruction *at)
{
    Pointer x = pointer_of(machine, &at->x), y = pointer_of(machine, &at->y);
    int64_t gap = wrapping_mul((int64_t)x.region - y.region, INT64_C(1) << 40);
    return give(machine, at, wrapping_add(gap, wrapping_sub(x.offset, y.offset)));
}

/* ---- Memory ---- */

static inline char *accessed_bytes(const Machine *machine, const Instruction *at, int64_t size)
{
    return memory_bytes(&machine->memory, pointer_of(machine, &at->x), size, at->quad);
}

static inline Instruction *do_load(Machine *machine, Instruction *at, int64_t size)
{
    int64_t bits = 0;
    memcpy(&bits, accessed_bytes(machine, at, size), size);
    return give(machine, at, bits);
}

static inline Instruction *do_store(Machine *machine, Instruction *at, int64_t size)
{
    int64_t bits = integer_of(machine, &at->y);
    memcpy(accessed_bytes(machine, at, size), &bits, size);
    return at + 1;
}

static inline Instruction *do_load_pointer(Machine *machine, Instruction *at)
{
    Pointer address = pointer_of(machine, &at->x);
    return give_pointer(machine, at, memory_load_pointer(&machine->memory, address, at->quad));
}

static inline Instruction *do_store_pointer(Machine *machine, Instruction *at)
{
    memory_store_pointer(&machine->memory, pointer_of(machine, &at->x), pointer_of(machine, &at->y),
                         at->quad);
    return at + 1;
}

/* One instruction may handle a whole array. */
static inline void charge_bytes(Machine *machine, int64_t size)
{
    machine->fuel -= size / (int64_t)sizeof(Scalar);
}

static void collect(Machine *machine)
{
    size_t words_in_use = machine->frame - machine->stack + machine->image.largest_frame;
    memory_collect(&machine->memory, machine->stack, words_in_use);
}

IN_EACH_LOOP Instruction *do_memory(Machine *machine, Instruction *at)
{
    Memory *memory = &machine->memory;
    const Quad *quad = at->quad;
    if (quad->op == OP_NEW) {
        machine->suspect = quad;
        collect(machine);
        Pointer made = memory_new(memory, integer_of(machine, &at->x), quad);
        charge_bytes(machine, memory->regions[made.region].size);
        return give_pointer(machine, at, made);
    }
    charge_bytes(machine, quad->size);
    Pointer x = pointer_of(machine, &at->x);
    if (quad->op == OP_DISPOSE)
        memory_dispose(memory, x, integer_of(machine, &at->y), quad);
    else if (quad->op == OP_MOVE)
        memory_move(memory, x, pointer_of(machine, &at->y), quad);
    else
        memory_clear(memory, x, quad);
    return at + 1;
}

IN_EACH_LOOP Instruction *do_begin_slot(Machine *machine, Instruction *at)
{
    collect(machine);
    charge_bytes(machine, at->slot->size);
    return give_pointer(machine, at, memory_begin(&machine->memory, at->slot));
}

IN_EACH_LOOP Instruction *do_end_slots(Machine *machine, Instruction *at)
{
    const Scalar *slot = machine->frame + at->x.reg;
    for (int64_t i = 0; i < at->size; i++, slot += registers_in(TYPE_POINTER))
        memory_end(&machine->memory, pointer_in(slot).region, at->quad);
    return at + 1;
}

/* ---- Vectors ---- */

static Instruction *do_copy_vector(Machine *machine, Instruction *at)
{
    memmove(machine->frame + at->result, machine->frame + at->x.reg, sizeof(Lanes));
    return at + 1;
}

static Lanes lanes_of(const Machine *machine, const Instruction *at, int index)
{
    const Value *value = arg(at->quad, index);
    if (is_constant(value))
        return (Lanes){.words = {value->constant}};
    Lanes lanes = {0};
    const int registers[] = {at->x.reg, at->y.reg, at->condition};
    memcpy(&lanes, machine->frame + registers[index], registers_in(value->type) * sizeof(Scalar));
    return lanes;
}

static Instruction *give_lanes(Machine *machine, Instruction *at, Lanes lanes)
{
    memcpy(machine->frame + at->result, &lanes,
           registers_in(at->quad->result->type) * sizeof(Scalar));
    return at + 1;
}

static Instruction *do_vector(Machine *machine, Instruction *at)
{
    Lanes args[3] = {0};
    for (int i = 0; i < at->quad->arg_count; i++)
        args[i] = lanes_of(machine, at, i);
    return give_lanes(machine, at, vector_apply(at->quad, args));
}

/* A word at a time, since a mask may leave some out. */
static Instruction *do_vector_access(Machine *machine, Instruction *at)
{
    const Quad *quad = at->quad;
    bool is_masked = quad->op == OP_LOAD_MASKED || quad->op == OP_STORE_MASKED;
    Lanes lanes = quad->result ? (Lanes){0} : lanes_of(machine, at, 1);
    Pointer address = pointer_of(machine, &at->x);
    for (int i = 0; i < quad->size / (int)sizeof(Scalar); i++) {
        if (!is_masked || lanes_of(machine, at, quad->arg_count - 1).words[i].integer) {
            void *cell = memory_bytes(&machine->memory, address, sizeof(Scalar), quad);
            void *word = &lanes.words[i];
            memcpy(quad->result ? word : cell, quad->result ? cell : word, sizeof(Scalar));
        }
        address.offset = wrapping_add(address.offset, sizeof(Scalar));
    }
    return quad->result ? give_lanes(machine, at, lanes) : at + 1;
}

/* ---- Checks ---- */

_Noreturn static void fail_check(const Quad *check, Scalar x, Scalar y)
{
    PclPos pos = pos_of(check);
    if (check->proved_by)
        pcl_fail_assertion(check->proved_by, pos);
    switch (check->op) {
    case OP_CHECK_BOUNDS:
        pcl_fail_bounds(x.integer, y.integer, pos);
    case OP_CHECK_NIL:
        pcl_fail_nil(pos);
    case OP_CHECK_DIVISOR:
        pcl_fail_divisor(pos);
    case OP_CHECK_SIZE:
        pcl_fail_size(x.integer, pos);
    case OP_CHECK_CHAR:
        pcl_fail_char(x.integer, pos);
    default:
        pcl_fail_integer(x.real, pos);
    }
}

static inline Instruction *do_check(Machine *machine, Instruction *at)
{
    Scalar x = scalar_of(machine, &at->x), y = scalar_of(machine, &at->y);
    if (at->quad->op == OP_CHECK_NIL)
        x.integer |= pointer_of(machine, &at->x).region;
    if (check_holds(at->quad->op, x, y))
        return at + 1;
    machine->suspect = at->quad;
    fail_check(at->quad, x, y);
}

static inline Instruction *do_check_bounds(Machine *machine, Instruction *at)
{
    int64_t index = integer_of(machine, &at->x);
    return index >= 0 && index < integer_of(machine, &at->y) ? at + 1 : do_check(machine, at);
}

/* ---- Control ---- */

static inline Instruction *branch_if(bool is_taken, Instruction *at)
{
    return __builtin_expect(is_taken, true) ? at + at->distance : at + 1;
}

static inline Instruction *do_branch_integer(const Machine *machine, Instruction *at)
{
    int64_t x = integer_of(machine, &at->x), y = integer_of(machine, &at->y);
    return branch_if(at->orders >> ((x >= y) + (x > y)) & 1, at);
}

static inline Instruction *do_switch(const Machine *machine, Instruction *at)
{
    int64_t index = integer_of(machine, &at->x);
    return at + 1 + (index >= 0 && index < at->size ? index + 1 : 0);
}

/* Keeps room for the frame, and for what is put behind it. Fresh words are never read as values,
 * but a collection may look at them. */
static void grow_stack(Machine *machine, size_t frame_index)
{
    size_t size = frame_index + frame_index / 8 + 4 * (size_t)machine->image.largest_frame;
    Scalar *larger = realloc(machine->stack, size * sizeof(Scalar));
    if (!larger)
        pcl_fail_stack();
    memset(larger + machine->stack_size, 0, (size - machine->stack_size) * sizeof(Scalar));
    machine->stack = larger;
    machine->stack_size = size;
}

static inline Instruction *do_call(Machine *machine, Instruction *at)
{
    const Routine *callee = &machine->image.routines[at->callee];
    machine->stack_cost += callee->stack_cost;
    if (machine->stack_cost > PCL_STACK_SIZE)
        pcl_fail_stack();
    size_t index = machine->frame - machine->stack + at->frame_size;
    if (index + 2 * (size_t)machine->image.largest_frame > machine->stack_size)
        grow_stack(machine, index);

    Scalar *frame = machine->frame = machine->stack + index;
    memcpy(frame, &(FrameHeader){at}, sizeof(FrameHeader));
    frame[ZERO_REGISTER].integer = frame[ZERO_REGISTER + 1].integer = 0;
    memset(frame + callee->first_local, 0,
           (callee->frame_size - callee->first_local) * sizeof(Scalar));
    return callee->code.items;
}

static inline Instruction *do_return(Machine *machine, const Instruction *at)
{
    Instruction *call = call_of_frame(machine->frame);
    Pointer result = pointer_of(machine, &at->x);
    machine->frame -= call->frame_size;
    machine->stack_cost -= machine->image.routines[call->callee].stack_cost;
    if (!call->result)
        return call + 1;
    return call->quad->result->type == TYPE_POINTER ? give_pointer(machine, call, result)
                                                    : give(machine, call, result.offset);
}

/* ---- The library ---- */

static char *bytes_in(Machine *machine, const Scalar *pointer, int64_t size, const Quad *call)
{
    char *bytes = memory_bytes(&machine->memory, pointer_in(pointer), size, call);
    charge_bytes(machine, size);
    return bytes;
}

/* `args` are a pointer to chars and their number. */
static char *chars_in(Machine *machine, const Scalar *args, const Quad *call)
{
    return bytes_in(machine, args, args[2].integer, call);
}

IN_EACH_LOOP void call_procedure(Machine *machine, const Quad *call, const Scalar *args)
{
    LibraryId id = call->callee->id;
    if (id == LIB_WRITE_INTEGER)
        pcl_write_integer(args[0].integer);
    else if (id == LIB_WRITE_BOOLEAN)
        pcl_write_boolean(args[0].integer);
    else if (id == LIB_WRITE_CHAR)
        pcl_write_char(args[0].integer);
    else if (id == LIB_WRITE_REAL)
        pcl_write_real(args[0].real);
    else if (id == LIB_WRITE_STRING)
        pcl_write_string(chars_in(machine, args, call), args[2].integer);
    else if (id == LIB_PROFILE_BEGIN)
        pcl_profile_begin(chars_in(machine, args, call), args[2].integer);
    else if (id == LIB_PROFILE_COUNT)
        pcl_profile_count(args[0].integer, args[1].integer);
    else if (id == LIB_FILL_BYTES)
        memset(bytes_in(machine, args, args[3].integer, call), (int)args[2].integer,
               args[3].integer);
    else if (id == LIB_MOVE_BYTES)
        memmove(bytes_in(machine, args, args[4].integer, call), chars_in(machine, args + 2, call),
                args[4].integer);
    else
        pcl_read_string(args[0].integer, chars_in(machine, args + 1, call), args[3].integer,
                        pos_of(call));
}

/* Only the chars as far as the first '\0' need to exist. */
static int64_t string_length(Machine *machine, const Scalar *args, const Quad *call)
{
    int64_t length = 0;
    for (Pointer next = pointer_in(args);
         length < args[2].integer && *memory_bytes(&machine->memory, next, 1, call); next.offset++)
        length++;
    machine->fuel -= length;
    return length;
}

IN_EACH_LOOP Scalar call_function(Machine *machine, const Quad *call, const Scalar *args)
{
    switch (call->callee->id) {
    case LIB_STRING_LENGTH:
        return (Scalar){string_length(machine, args, call)};
    case LIB_READ_INTEGER:
        return (Scalar){pcl_read_integer(pos_of(call))};
    case LIB_READ_BOOLEAN:
        return (Scalar){pcl_read_boolean(pos_of(call))};
    case LIB_READ_CHAR:
        return (Scalar){pcl_read_char()};
    default:
        return (Scalar){.real = pcl_read_real(pos_of(call))};
    }
}

IN_EACH_LOOP Instruction *do_library(Machine *machine, Instruction *at)
{
    const Scalar *args = machine->frame + at->frame_size + FIRST_PARAMETER;
    machine->suspect = at->quad;
    if (at->quad->callee->result_type == TYPE_NONE) {
        call_procedure(machine, at->quad, args);
        return at + 1;
    }
    Scalar result = call_function(machine, at->quad, args);
    return at->result ? give(machine, at, result.integer) : at + 1;
}

/* ---- The callers of a run-time error ---- */

static void add_caller(Pos pos, const Function *caller)
{
    pcl_add_caller(pcl_pos(pos.line, pos.column), caller->name, source_name_length(caller));
}

static void add_inlined_callers(const Program *program, int number)
{
    for (; number; number = inlined_call(program, number)->outer) {
        const InlinedCall *call = inlined_call(program, number);
        add_inlined_callers(program, call->inner);
        add_caller(call->pos, call->caller);
    }
}

static void find_callers(void *data, PclPos pos)
{
    const Machine *machine = data;
    const Quad *suspect = machine->suspect;
    if (suspect && pos_of(suspect) == pos)
        add_inlined_callers(suspect->block->function->program, suspect->inlined_at);
    for (const Scalar *frame = machine->frame; frame != machine->stack;
         frame = frame_below(frame)) {
        const Quad *call = call_of_frame(frame)->quad;
        add_caller(call->pos, original_function(call));
        add_inlined_callers(call->callee->program, call->inlined_at);
    }
}

/* ---- Running ---- */

static inline Instruction *do_integers(Machine *machine, Instruction *at,
                                       int64_t operation(int64_t, int64_t))
{
    return give(machine, at, operation(integer_of(machine, &at->x), integer_of(machine, &at->y)));
}

/* Returns NULL at the end of the program. */
IN_EACH_LOOP Instruction *step(Machine *machine, Instruction *at, Code code)
{
    at->runs++;
    switch (code) {
    case DO_COPY:
        return give(machine, at, integer_of(machine, &at->x));
    case DO_COPY_POINTER:
        return give_pointer(machine, at, pointer_of(machine, &at->x));
    case DO_COPY_VECTOR:
        return do_copy_vector(machine, at);
    case DO_ADD:
        return do_integers(machine, at, wrapping_add);
    case DO_SUB:
        return do_integers(machine, at, wrapping_sub);
    case DO_MUL:
        return do_integers(machine, at, wrapping_mul);
    case DO_DIVISION:
        return do_division(machine, at);
    case DO_ARITHMETIC:
        return do_arithmetic(machine, at);
    case DO_COMPARE:
        return give(machine, at, condition_holds(machine, at));
    case DO_SELECT:
        return do_select(machine, at);
    case DO_ARRAY:
        return do_array(machine, at);
    case DO_DISTANCE:
        return do_distance(machine, at);
    case DO_LOAD_WORD:
        return do_load(machine, at, sizeof(Scalar));
    case DO_LOAD_POINTER:
        return do_load_pointer(machine, at);
    case DO_LOAD_BYTES:
        return at->size == 1 ? do_load(machine, at, 1) : do_load(machine, at, at->size);
    case DO_STORE_WORD:
        return do_store(machine, at, sizeof(Scalar));
    case DO_STORE_POINTER:
        return do_store_pointer(machine, at);
    case DO_STORE_BYTES:
        return at->size == 1 ? do_store(machine, at, 1) : do_store(machine, at, at->size);
    case DO_MEMORY:
        return do_memory(machine, at);
    case DO_VECTOR:
        return do_vector(machine, at);
    case DO_VECTOR_ACCESS:
        return do_vector_access(machine, at);
    case DO_CHECK_BOUNDS:
        return do_check_bounds(machine, at);
    case DO_CHECK:
        return do_check(machine, at);
    case DO_JUMP:
        return at + at->distance;
    case DO_BRANCH_INTEGER:
        return do_branch_integer(machine, at);
    case DO_BRANCH:
        return branch_if(condition_holds(machine, at), at);
    case DO_SWITCH:
        return do_switch(machine, at);
    case DO_CALL:
        return do_call(machine, at);
    case DO_LIBRARY:
        return do_library(machine, at);
    case DO_BEGIN_SLOT:
        return do_begin_slot(machine, at);
    case DO_END_SLOTS:
        return do_end_slots(machine, at);
    case DO_RETURN:
        return do_return(machine, at);
    case DO_STOP:
        break;
    }
    return NULL;
}

/* With a constant code, all that remains of `step` is that one case. */
IN_EACH_LOOP Instruction *step_if(Machine *machine, Instruction *at, Code code)
{
    return at->code == code ? step(machine, at, code) : at;
}

/* The jump through the switch costs more than most instructions do. Plain tests are cheaper, so
 * they try the commonest codes in their usual order: the end of a statement, then an element. */
IN_EACH_LOOP Instruction *step_some(Machine *machine, Instruction *at)
{
    at = step_if(machine, at, DO_COPY);
    at = step_if(machine, at, DO_JUMP);
    at = step_if(machine, at, DO_BRANCH_INTEGER);
    while (at->code == DO_CHECK_BOUNDS) {
        at = step(machine, at, DO_CHECK_BOUNDS);
        at = step_if(machine, at, DO_ARRAY);
        at = step_if(machine, at, DO_LOAD_WORD);
    }
    return step(machine, at, at->code);
}

void machine_run(Machine *machine)
{
    for (Instruction *at = machine->at; at;)
        at = step_some(machine, at);
    machine->at = NULL;
}

void machine_run_for(Machine *machine, int64_t fuel)
{
    Instruction *at = machine->at;
    for (machine->fuel = fuel; at && machine->fuel > 0; machine->fuel--)
        at = step_some(machine, at);
    machine->at = at;
}

void machine_step(Machine *machine)
{
    machine->fuel--;
    machine->at = step(machine, machine->at, machine->at->code);
}

void machine_start(Machine *machine, const Program *program, Purpose purpose,
                   void (*after_failure)(void *machine))
{
    *machine = (Machine){.memory = memory_create()};
    fflush(NULL);
    pcl_start((PclHost){.source_name = program->source_name,
                        .after_failure = after_failure,
                        .find_callers = find_callers,
                        .data = machine});
    machine->image = decode_program(program, purpose, &machine->memory, &machine->arena);
    grow_stack(machine, 0);
    machine->frame = machine->stack;
    machine->at = machine->image.start.code.items;
}

void machine_free(Machine *machine)
{
    free(machine->stack);
    memory_free(&machine->memory);
    arena_free(&machine->arena);
}
