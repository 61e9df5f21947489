/* Translates quadruples into the interpreter's instructions.
 *
 * A phi becomes a copy on each incoming edge, a slot a pointer that is made on entry and ended on
 * return, and a call a copy for each argument. */
#include "ir/interpret/code.h"

#include "ir/arithmetic.h"
#include "ir/cfg.h"

/* A jump or branch whose distance is not known yet. */
typedef struct {
    int instruction;
    const Edge *edge;
    bool lacks_copies; /* those of the target's phis */
} OpenJump;

typedef struct {
    Arena *arena, *scratch;
    Operand *addresses; /* by object id */
    const Function *function;
    Purpose purpose;
    Routine *routine;
    Registers registers;
    int *block_starts;      /* by block id */
    const Block **landings; /* by block id; see find_landings */
    VEC(OpenJump) open_jumps;
} Decoder;

static Operand operand_of(const Decoder *decoder, const Value *value)
{
    if (is_variable(value))
        return (Operand){.reg = decoder->registers.of_variable[value->id]};
    if (is_constant(value))
        return (Operand){.reg = ZERO_REGISTER, .bits = value->constant.integer};
    return decoder->addresses[value->object->id];
}

/* The pointer is good until the next instruction is added. */
static Instruction *add(Decoder *decoder, Instruction instruction)
{
    VEC_PUSH(decoder->arena, &decoder->routine->code, instruction);
    return &VEC_LAST(&decoder->routine->code);
}

static Code copy_code(Type type)
{
    if (is_vector(type))
        return DO_COPY_VECTOR;
    return type == TYPE_POINTER ? DO_COPY_POINTER : DO_COPY;
}

static Instruction *add_copy(Decoder *decoder, Type type, int to, Operand from)
{
    return add(decoder, (Instruction){.code = copy_code(type), .result = to, .x = from});
}

static Tally tally_of(const Quad *quad)
{
    static const Tally tallies[OP_COUNT] = {[OP_CHECK_BOUNDS] = TALLY_BOUNDS_CHECKS,
                                            [OP_LOAD] = TALLY_LOADS,
                                            [OP_STORE] = TALLY_STORES,
                                            [OP_LOAD_MASKED] = TALLY_LOADS,
                                            [OP_STORE_MASKED] = TALLY_STORES,
                                            [OP_BRANCH] = TALLY_BRANCHES,
                                            [OP_SWITCH] = TALLY_BRANCHES,
                                            [OP_CALL] = TALLY_CALLS};
    return tallies[quad->op];
}

/* The instruction that does the quadruple's work, and is counted for it. */
static Instruction *add_for_quad(Decoder *decoder, Code code, const Quad *quad)
{
    Instruction *instruction = add(decoder, (Instruction){.code = code, .quad = quad});
    if (quad->result)
        instruction->result = operand_of(decoder, quad->result).reg;
    if (quad->arg_count > 0)
        instruction->x = operand_of(decoder, arg(quad, 0));
    if (quad->arg_count > 1)
        instruction->y = operand_of(decoder, arg(quad, 1));
    if (op_is(quad->op, OP_HAS_SIZE))
        instruction->size = quad->size;
    if (!op_is(quad->op, OP_CHECKS) || quad_is_open_check(quad)) {
        instruction->lines = 1;
        instruction->tally = tally_of(quad);
    }
    return instruction;
}

/* ---- Edges ---- */

static bool phis_read_each_other(const Edge *edge)
{
    for (const Quad *phi = edge->to->first; phi->op == OP_PHI; phi = phi->next) {
        const Quad *source = defined_by(arg(phi, edge->index), OP_PHI);
        if (source && source != phi && source->block == edge->to)
            return true;
    }
    return false;
}

/* The copies happen all at once. Where their order would matter, the values first go to the free
 * words behind the frame. */
static void add_phi_copies(Decoder *decoder, const Edge *edge)
{
    int detour = phis_read_each_other(edge) ? decoder->routine->frame_size : 0;
    for (const Quad *phi = edge->to->first; phi->op == OP_PHI; phi = phi->next)
        add_copy(decoder, phi->result->type, operand_of(decoder, phi->result).reg + detour,
                 operand_of(decoder, arg(phi, edge->index)));
    for (const Quad *phi = edge->to->first; detour && phi->op == OP_PHI; phi = phi->next) {
        int reg = operand_of(decoder, phi->result).reg;
        add_copy(decoder, phi->result->type, reg, (Operand){.reg = reg + detour});
    }
}

static void aim_last_instruction(Decoder *decoder, const Edge *edge, bool lacks_copies)
{
    OpenJump jump = {decoder->routine->code.count - 1, edge, lacks_copies};
    VEC_PUSH(decoder->scratch, &decoder->open_jumps, jump);
}

static bool falls_through(const Decoder *decoder, const Edge *edge)
{
    const Block *next = edge->from->next;
    return next && decoder->landings[edge->to->id] == decoder->landings[next->id];
}

/* A block's landing is the first from it on that has a line in the stored quadruples. */
static void find_landings(Decoder *decoder)
{
    decoder->landings = NEW_ARRAY(decoder->scratch, const Block *, decoder->function->block_count);
    for (const Block *block = decoder->function->last_block; block; block = block->prev) {
        bool is_empty =
            block_body(block)->op == OP_JUMP && falls_through(decoder, block->succs.items[0]);
        decoder->landings[block->id] = is_empty ? decoder->landings[block->next->id] : block;
    }
}

static void follow_edge(Decoder *decoder, const Edge *edge)
{
    add_phi_copies(decoder, edge);
    bool is_shown = decoder->purpose == FOR_STEPPING && edge->from->last->op == OP_JUMP;
    if (edge->to == edge->from->next && !is_shown)
        return;
    add(decoder, (Instruction){.code = DO_JUMP, .lines = !falls_through(decoder, edge)});
    aim_last_instruction(decoder, edge, false);
}

/* An edge that still lacks its copies gets them at the end of the code, and goes by way of them. */
static void close_jumps(Decoder *decoder)
{
    for (int i = 0; i < decoder->open_jumps.count; i++) {
        OpenJump jump = decoder->open_jumps.items[i];
        int target = decoder->block_starts[jump.edge->to->id];
        if (jump.lacks_copies && jump.edge->to->first->op == OP_PHI) {
            target = decoder->routine->code.count;
            add_phi_copies(decoder, jump.edge);
            add(decoder, (Instruction){.code = DO_JUMP});
            aim_last_instruction(decoder, jump.edge, false);
        }
        decoder->routine->code.items[jump.instruction].distance = target - jump.instruction;
    }
}

/* ---- Quadruples ---- */

static uint8_t orders_of(Relation relation)
{
    uint8_t orders = 0;
    for (int x = 0; x < 3; x++)
        orders |= relation_holds(relation, TYPE_INTEGER, (Scalar){x}, (Scalar){1}) << x;
    return orders;
}

static void decode_branch(Decoder *decoder, const Quad *quad)
{
    bool is_integral = quad->type != TYPE_REAL && quad->type != TYPE_POINTER;
    add_for_quad(decoder, is_integral ? DO_BRANCH_INTEGER : DO_BRANCH, quad)->orders =
        orders_of(quad->relation);
    aim_last_instruction(decoder, quad->block->succs.items[0], true);
    follow_edge(decoder, quad->block->succs.items[1]);
}

static void decode_switch(Decoder *decoder, const Quad *quad)
{
    EdgeVec edges = quad->block->succs;
    add_for_quad(decoder, DO_SWITCH, quad)->size = edges.count - 1;
    for (int i = 0; i < edges.count; i++) {
        add(decoder, (Instruction){.code = DO_JUMP});
        aim_last_instruction(decoder, edges.items[i], true);
    }
}

static void decode_call(Decoder *decoder, const Quad *quad)
{
    int frame_size = decoder->routine->frame_size, reg = frame_size + FIRST_PARAMETER;
    for (int i = 0; i < quad->arg_count; i++) {
        const Value *argument = arg(quad, i);
        add_copy(decoder, argument->type, reg, operand_of(decoder, argument))->lines = 1;
        reg += registers_in(argument->type);
    }
    Instruction *call = add_for_quad(decoder, quad->callee->library ? DO_LIBRARY : DO_CALL, quad);
    call->callee = quad->callee->id;
    call->frame_size = frame_size;
    call->lines += (quad->result != NULL) + !quad->callee->library; /* `par RET` and `unit` */
}

static void decode_return(Decoder *decoder, const Quad *quad)
{
    Operand first = {.reg = decoder->registers.count};
    int count = decoder->function->slots.count;
    if (count > 0)
        add(decoder, (Instruction){.code = DO_END_SLOTS, .x = first, .size = count, .quad = quad});
    add_for_quad(decoder, DO_RETURN, quad);
}

static void decode_select(Decoder *decoder, const Quad *quad)
{
    Operand condition = operand_of(decoder, arg(quad, 2));
    Instruction *select = add_for_quad(decoder, DO_SELECT, quad);
    select->lines++; /* the `with` */
    select->condition = condition.reg;
    if (condition.bits)
        select->y = select->x;
}

static void decode_field(Decoder *decoder, const Quad *quad)
{
    add_for_quad(decoder, DO_COPY_POINTER, quad)->x.bits += quad->field->offset;
}

static void decode_supports(Decoder *decoder, const Quad *quad)
{
    add_for_quad(decoder, DO_COPY, quad)->x.bits =
        arg(quad, 0)->constant.integer <= pcl_allowed_vector_size();
}

static void decode_vector(Decoder *decoder, const Quad *quad)
{
    Instruction *instruction =
        add_for_quad(decoder, op_is(quad->op, OP_TRANSFERS) ? DO_VECTOR_ACCESS : DO_VECTOR, quad);
    if (quad->arg_count > 2) {
        instruction->lines++; /* the `with` */
        instruction->condition = operand_of(decoder, arg(quad, 2)).reg;
    }
}

static Code access_code(const Quad *quad, Code word, Code pointer, Code bytes)
{
    if (quad->size != sizeof(Scalar))
        return bytes;
    return quad->type == TYPE_POINTER ? pointer : word;
}

static Code code_of(const Quad *quad)
{
    bool on_integers = quad->type == TYPE_INTEGER;
    switch (quad->op) {
    case OP_COPY:
        return copy_code(quad->result->type);
    case OP_ADD:
        return on_integers ? DO_ADD : DO_ARITHMETIC;
    case OP_SUB:
        return on_integers ? DO_SUB : DO_ARITHMETIC;
    case OP_MUL:
        return on_integers ? DO_MUL : DO_ARITHMETIC;
    case OP_DIV:
    case OP_MOD:
        return DO_DIVISION;
    case OP_COMPARE:
        return DO_COMPARE;
    case OP_ARRAY:
        return DO_ARRAY;
    case OP_DISTANCE:
        return DO_DISTANCE;
    case OP_LOAD:
        return access_code(quad, DO_LOAD_WORD, DO_LOAD_POINTER, DO_LOAD_BYTES);
    case OP_STORE:
        return access_code(quad, DO_STORE_WORD, DO_STORE_POINTER, DO_STORE_BYTES);
    case OP_CLEAR:
    case OP_MOVE:
    case OP_NEW:
    case OP_DISPOSE:
        return DO_MEMORY;
    case OP_CHECK_BOUNDS:
        return DO_CHECK_BOUNDS;
    default:
        return op_is(quad->op, OP_CHECKS) ? DO_CHECK : DO_ARITHMETIC;
    }
}

static void decode_quad(Decoder *decoder, const Quad *quad)
{
    static void (*const special[OP_COUNT])(Decoder *, const Quad *) = {
        [OP_SELECT] = decode_select,    [OP_FIELD] = decode_field,   [OP_CALL] = decode_call,
        [OP_BRANCH] = decode_branch,    [OP_SWITCH] = decode_switch, [OP_RETURN] = decode_return,
        [OP_SUPPORTS] = decode_supports};
    int first = decoder->routine->code.count;
    if (quad->op == OP_JUMP)
        follow_edge(decoder, quad->block->succs.items[0]);
    else if (quad_needs_vectors(quad))
        decode_vector(decoder, quad);
    else if (special[quad->op])
        special[quad->op](decoder, quad);
    else
        add_for_quad(decoder, code_of(quad), quad);
    if (decoder->routine->code.count > first)
        decoder->routine->code.items[first].quad = quad;
}

/* ---- Functions ---- */

/* Machine code needs a return address, some alignment and the slots, and keeps most variables in
 * registers. Charging a quarter of our frame for those also bounds our own stack. */
static void lay_out_frame(Decoder *decoder)
{
    Routine *routine = decoder->routine;
    routine->first_local = decoder->registers.first_local;
    routine->frame_size = decoder->registers.count;
    for (int i = 0; i < decoder->function->slots.count; i++) {
        const Object *slot = decoder->function->slots.items[i];
        int reg = routine->frame_size;
        decoder->addresses[slot->id] = (Operand){.reg = reg};
        add(decoder, (Instruction){.code = DO_BEGIN_SLOT, .result = reg, .slot = slot});
        routine->frame_size += registers_in(TYPE_POINTER);
        routine->stack_cost += MIN(slot->size, PCL_STACK_SIZE) + 32;
    }
    routine->stack_cost += 24 + routine->frame_size * (int64_t)sizeof(Scalar) / 4;
}

static void decode_function(Decoder *decoder)
{
    const Function *function = decoder->function;
    bool keeps_registers = decoder->purpose == FOR_STEPPING;
    decoder->registers = assign_registers(function, decoder->purpose,
                                          keeps_registers ? decoder->arena : decoder->scratch);
    if (keeps_registers)
        decoder->routine->registers = decoder->registers;
    decoder->block_starts = NEW_ARRAY(decoder->scratch, int, function->block_count);
    find_landings(decoder);
    lay_out_frame(decoder);
    for (const Block *block = function->entry; block; block = block->next) {
        decoder->block_starts[block->id] = decoder->routine->code.count;
        for (const Quad *quad = block_body(block); quad; quad = quad->next)
            decode_quad(decoder, quad);
    }
    close_jumps(decoder);
}

Image decode_program(const Program *program, Purpose purpose, Memory *memory, Arena *arena)
{
    Operand *addresses = NEW_ARRAY(arena, Operand, program->object_count);
    for (int i = 0; i < program->globals.count; i++) {
        const Object *global = program->globals.items[i];
        addresses[global->id] = (Operand){ZERO_REGISTER, memory_begin(memory, global).region, 0};
    }

    Image image = {.routines = NEW_ARRAY(arena, Routine, program->function_count),
                   .routine_count = program->function_count,
                   .addresses = addresses,
                   .largest_frame = FIRST_PARAMETER + 4}; /* readString's */
    Arena scratch = {0};
    for (int i = 0; i < program->functions.count; i++) {
        const Function *function = program->functions.items[i];
        Routine *routine = &image.routines[function->id];
        decode_function(
            &(Decoder){arena, &scratch, addresses, function, purpose, .routine = routine});
        image.largest_frame = MAX(image.largest_frame, routine->frame_size);
        arena_reset(&scratch);
    }
    arena_free(&scratch);

    Decoder start = {.arena = arena, .routine = &image.start};
    add(&start, (Instruction){.code = DO_CALL, .lines = 1, .callee = program->main->id});
    add(&start, (Instruction){.code = DO_STOP});
    return image;
}
