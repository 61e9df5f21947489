/* Calls, parameters and returns, and the pass optimize-sibling-calls:
 *
 *     call g;  ret    =>    jmp g
 *
 * The callee then returns straight to our caller, and the call takes no stack. */
#include "codegen/x86/select/selector.h"

#include "ir/cfg.h"
#include "ir/library.h"
#include "runtime/runtime.h"

/* ---- Sibling calls ---- */

enum {
    MAX_STEPS_TO_RETURN = 16,
    MAX_ADDRESS_DEPTH = 3
};

/* Whether the pointer in `use` may be kept, rather than just be read or written through. */
static bool may_keep_pointer(const Use *use, int depth)
{
    const Quad *quad = use->quad;
    if (quad->op == OP_LOAD || quad->op == OP_CLEAR || quad->op == OP_MOVE)
        return false;
    if (quad->op == OP_STORE)
        return use != &quad->args[0];
    if ((quad->op != OP_ARRAY && quad->op != OP_FIELD) || depth == MAX_ADDRESS_DEPTH ||
        !quad->block->function->in_ssa)
        return true;
    for (const Use *next = quad->result->uses; next; next = next->next)
        if (may_keep_pointer(next, depth + 1))
            return true;
    return false;
}

static bool frame_escapes(const Function *function)
{
    if (function->slots.count == 0)
        return false;
    for (const Block *block = function->entry; block; block = block->next)
        for (const Quad *quad = block->first; quad; quad = quad->next)
            for (int i = 0; i < quad->arg_count; i++)
                if (arg(quad, i)->kind == VALUE_ADDRESS &&
                    arg(quad, i)->object->kind == OBJECT_SLOT &&
                    may_keep_pointer(&quad->args[i], 0))
                    return true;
    return false;
}

/* Nothing happens after the call, but that its result is passed on and returned. */
static bool is_last_action(const Quad *call)
{
    const Value *result = call->result;
    const Quad *quad = call->next;
    int edge_index = 0;
    for (int steps = 0; steps < MAX_STEPS_TO_RETURN; steps++) {
        if (quad->op == OP_RETURN)
            return quad->arg_count == 0 || arg(quad, 0) == result;
        if (quad->op == OP_JUMP) {
            edge_index = quad->block->succs.items[0]->index;
            quad = successor(quad->block, 0)->first;
            continue;
        }
        if (quad->op != OP_PHI && (quad->op != OP_COPY || arg(quad, 0) != result))
            return false;
        if (arg(quad, quad->op == OP_PHI ? edge_index : 0) == result)
            result = quad->result;
        quad = quad->next;
    }
    return false;
}

void find_sibling_calls(Selector *selector)
{
    const Function *function = selector->source;
    if (!selector->module->options->sibling_calls || frame_escapes(function))
        return;
    for (int i = 0; i < selector->loops->order.count; i++) {
        const Block *block = selector->loops->order.items[i];
        Quad *call = block->last->prev;
        while (call && call->op == OP_COPY)
            call = call->prev;
        if (call && call->op == OP_CALL && is_last_action(call) &&
            machine_may_change(
                selector->module, machine_subject("optimize-sibling-calls", function, call),
                "the call of %s is the last action, and became a jump", call->callee->name))
            selector->sibling_calls[block->id] = call;
    }
}

/* ---- Arguments ---- */

typedef struct {
    Selector *selector;
    ArgumentOrder order;
    int extra_count;
    RegisterSet registers;
} Arguments;

static Operand next_argument(Arguments *arguments, RegisterKind kind)
{
    int reg = next_argument_register(&arguments->order, kind);
    if (reg) {
        arguments->registers |= REGISTER_BIT(reg);
        return in_register(reg);
    }
    Operand place = at_symbol(arguments->selector->module->extra_arguments);
    place.value = 8 * arguments->extra_count++;
    place.symbol->size = MAX(place.symbol->size, place.value + 8);
    return place;
}

static void pass_value(Arguments *arguments, const Value *value)
{
    Selector *selector = arguments->selector;
    RegisterKind kind = kind_of_type(value->type);
    Operand place = next_argument(arguments, kind);
    if (is_register(place))
        copy_value(selector, place, value);
    else
        put_copy(&selector->at, kind, place, value_register(selector, value));
}

static void pass_number(Arguments *arguments, int64_t number)
{
    Selector *selector = arguments->selector;
    put2(&selector->at, X_MOV, next_argument(arguments, KIND_INTEGER),
         number_operand(selector->module, number));
}

/* The operands, and after them what else the routine takes. */
static RegisterSet pass_arguments(Selector *selector, const Quad *quad)
{
    const LibraryRoutine *library = quad->op == OP_CALL ? quad->callee->library : NULL;
    Arguments arguments = {selector, .order.is_c = quad->op != OP_CALL || library};
    for (int i = 0; i < quad->arg_count; i++)
        pass_value(&arguments, arg(quad, i));
    if (quad->op == OP_CLEAR)
        pass_number(&arguments, 0);
    if (op_is(quad->op, OP_HAS_SIZE))
        pass_number(&arguments, quad->size);
    if (quad->op == OP_NEW || (library && library->can_fault))
        pass_number(&arguments, (int64_t)pcl_pos(quad->pos.line, quad->pos.column));
    return arguments.registers;
}

void select_parameters(Selector *selector)
{
    Arguments arguments = {.selector = selector};
    for (int i = 0; i < selector->source->params.count; i++) {
        const Value *param = selector->source->params.items[i].value;
        RegisterKind kind = kind_of_type(param->type);
        Operand place = next_argument(&arguments, kind);
        int reg = selector->values[param->id].reg;
        if (reg)
            put_copy(&selector->at, kind, in_register(reg), place);
    }
}

/* ---- Calls and returns ---- */

static Symbol *routine_for(Module *module, const Quad *quad)
{
    static const char *const names[OP_COUNT] = {
        [OP_SIN] = "sin",      [OP_COS] = "cos",
        [OP_TAN] = "tan",      [OP_ARCTAN] = "atan",
        [OP_EXP] = "exp",      [OP_LN] = "log",
        [OP_CLEAR] = "memset", [OP_MOVE] = "memmove",
        [OP_NEW] = "pcl_new",  [OP_DISPOSE] = "pcl_dispose",
    };
    if (quad->op != OP_CALL)
        return c_function_symbol(module, names[quad->op]);
    if (quad->callee->library)
        return c_function_symbol(module, quad->callee->library->symbol);
    return routine_symbol(module, quad->callee);
}

void select_call(Selector *selector, const Quad *quad, Operand result)
{
    Symbol *routine = routine_for(selector->module, quad);
    RegisterSet arguments = pass_arguments(selector, quad);
    bool is_sibling = selector->sibling_calls[quad->block->id] == quad;
    Instr *call = put1(&selector->at, is_sibling ? X_TAIL_CALL : X_CALL, to_label(routine));
    call->reads = arguments;
    call->writes = routine->writes;
    if (result.kind && !is_sibling) {
        RegisterKind kind = kind_of_type(quad->result->type);
        call->writes |= REGISTER_BIT(result_register(kind));
        put_copy(&selector->at, kind, result, in_register(result_register(kind)));
    }
}

void select_return(Selector *selector, const Quad *quad)
{
    RegisterSet reads = 0;
    if (quad->arg_count > 0) {
        int reg = result_register(kind_of_type(arg(quad, 0)->type));
        copy_value(selector, in_register(reg), arg(quad, 0));
        reads = REGISTER_BIT(reg);
    }
    put0(&selector->at, X_RET)->reads = reads;
}
