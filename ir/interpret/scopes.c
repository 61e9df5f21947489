/* Finding a call's variables: lowering has said where each one lives (ir/debug.h), and the decoder
 * which register or region that became. */
#include "ir/interpret/inspect.h"

#include "ir/print.h"

static const Function *function_of(Activation activation)
{
    return activation.quad->block->function;
}

static const Registers *registers_of(const Inspector *inspector, Activation activation)
{
    return &inspector->stepper->machine.image.routines[function_of(activation)->id].registers;
}

/* A variable that no quadruple mentions has no register, and is zero. */
static const Scalar *register_of(const Inspector *inspector, Activation activation,
                                 const Value *value)
{
    int reg = value ? registers_of(inspector, activation)->of_variable[value->id] : 0;
    return activation.frame + (reg ? reg : ZERO_REGISTER);
}

/* ---- PCL's variables ---- */

static Pointer home_address(const Inspector *inspector, Activation activation, const Object *home)
{
    bool is_field = home->kind == OBJECT_FIELD;
    const Object *object = is_field ? debug_scope_of(function_of(activation))->record : home;
    Pointer address = pointer_in_frame(activation.frame,
                                       &inspector->stepper->machine.image.addresses[object->id]);
    address.offset += is_field ? home->offset : 0;
    return address;
}

static Reading read_variable(Inspector *inspector, Activation activation,
                             const DebugVariable *variable)
{
    const DebugType *type = variable->type;
    if (variable->object) {
        Pointer home = home_address(inspector, activation, variable->object);
        return inspect_location(inspector, variable->by_reference
                                               ? stored_target(inspector, home, type)
                                               : location_of(home, type, 0));
    }
    const Scalar *registers = register_of(inspector, activation, variable->value);
    int64_t length = register_of(inspector, activation, variable->length)->integer;
    if (variable->by_reference)
        return inspect_location(inspector, location_of(pointer_in(registers), type, length));
    if (type->shape == SHAPE_POINTER)
        return inspect_pointer(inspector,
                               location_of(pointer_in(registers), type->element, length));
    return inspect_scalar(inspector, type->scalar, *registers);
}

static VariableRole role_of(const DebugScope *scope, const DebugVariable *variable)
{
    if (scope->result && variable == &VEC_LAST(&scope->variables))
        return ROLE_RESULT;
    return variable->by_reference   ? ROLE_REFERENCE
           : variable->is_parameter ? ROLE_PARAMETER
                                    : ROLE_VARIABLE;
}

static ScopeView view_scope(Inspector *inspector, Activation activation, ViewKind kind)
{
    const DebugScope *scope = debug_scope_of(function_of(activation));
    ScopeView view = {kind, .name = scope->name};
    for (int i = 0; i < scope->variables.count; i++) {
        const DebugVariable *variable = &scope->variables.items[i];
        VariableRole role = role_of(scope, variable);
        NamedReading named = {role == ROLE_RESULT ? "result" : variable->name, role,
                              read_variable(inspector, activation, variable)};
        VEC_PUSH(&inspector->arena, &view.variables, named);
    }
    return view;
}

/* By function id; NULL for the main program. */
static const Function **find_parents(Inspector *inspector)
{
    const DebugInfo *debug = inspector->stepper->program->debug;
    const Function **parents = NEW_ARRAY(&inspector->arena, const Function *, debug->scopes.count);
    for (int s = 0; s < debug->scopes.count; s++) {
        const DebugScope *scope = &debug->scopes.items[s];
        for (int i = 0; i < scope->nested.count; i++)
            parents[scope->nested.items[i]->function->id] = scope->function;
    }
    return parents;
}

/* PCL has no procedure values, so the call whose variables a nested subprogram sees is always the
 * latest of the subprogram around it. That holds even where lowering needed no link. */
static void view_scopes(Inspector *inspector, Activation activation, ScopeViews *views)
{
    const Function **parents = find_parents(inspector);
    for (const Function *function = function_of(activation); function;
         function = parents[function->id]) {
        while (function_of(activation) != function)
            activation = activation_below(inspector->stepper, activation);
        ViewKind kind = !parents[function->id] ? VIEW_GLOBAL
                        : views->count == 0    ? VIEW_LOCAL
                                               : VIEW_ENCLOSING;
        ScopeView view = view_scope(inspector, activation, kind);
        VEC_PUSH(&inspector->arena, views, view);
    }
}

/* ---- The variables of the quadruples ---- */

static Reading read_vector(Inspector *inspector, Type type, const Scalar *words)
{
    const char *text = "";
    for (int i = 0; i < registers_in(type); i++) {
        Reading word = inspect_scalar(
            inspector, type_of_letter('e', type) == TYPE_REAL ? TYPE_REAL : TYPE_INTEGER, words[i]);
        text = arena_printf(&inspector->arena, "%s%s%s", text, i > 0 ? ", " : "", word.text);
    }
    return (Reading){READING_SCALAR, type_name(type),
                     .text = arena_printf(&inspector->arena, "<%s>", text)};
}

static NamedReading read_temporary(Inspector *inspector, Activation activation, const Value *value)
{
    const Scalar *registers = register_of(inspector, activation, value);
    Text name = {0};
    dump_value(&name, function_of(activation), value);
    NamedReading named = {.name = arena_string(&inspector->arena, name.bytes, name.length)};
    text_free(&name);
    if (is_vector(value->type))
        named.reading = read_vector(inspector, value->type, registers);
    else if (value->type == TYPE_POINTER)
        named.reading = inspect_address(inspector, pointer_in(registers));
    else
        named.reading = inspect_scalar(inspector, value->type, *registers);
    return named;
}

/* A variable that shares its register has it only if the block mentions it on both sides of the
 * place where the call stands. */
static ScopeView view_temporaries(Inspector *inspector, Activation activation)
{
    enum {
        UNSEEN,
        SEEN_BEFORE,
        SETTLED
    };
    const Function *function = function_of(activation);
    const bool *is_shared = registers_of(inspector, activation)->is_shared;
    char *states = NEW_ARRAY(&inspector->arena, char, function->value_count);
    ScopeView view = {VIEW_TEMPORARIES, .name = function->name};
    bool has_run = true;
    for (const Quad *quad = activation.quad->block->first; quad; quad = quad->next) {
        has_run &= quad != activation.quad;
        for (int i = 0; i <= quad->arg_count; i++) {
            const Value *value = i < quad->arg_count ? arg(quad, i) : quad->result;
            if (!value || !is_variable(value) || states[value->id] == SETTLED ||
                (!is_temporary(value) && !function->program->may_be_optimised))
                continue;
            bool holds = !is_shared[value->id] || (!has_run && states[value->id] == SEEN_BEFORE);
            states[value->id] = has_run && !holds ? SEEN_BEFORE : SETTLED;
            if (holds) {
                NamedReading named = read_temporary(inspector, activation, value);
                VEC_PUSH(&inspector->arena, &view.variables, named);
            }
        }
    }
    return view;
}

ScopeViews inspect_scopes(Inspector *inspector, Activation activation)
{
    ScopeViews views = {0};
    if (!inspector->stepper->program->may_be_optimised)
        view_scopes(inspector, activation, &views);
    ScopeView temporaries = view_temporaries(inspector, activation);
    VEC_PUSH(&inspector->arena, &views, temporaries);
    return views;
}
