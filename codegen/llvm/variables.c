/* Decides what each variable is in LLVM.
 *
 * In SSA form every variable is a value of LLVM's. Out of it, most temporaries still are; the other
 * variables lie in `alloca`s, as a front end for LLVM would leave them for its mem2reg pass. */
#include "codegen/llvm/writer.h"

#include "ir/cfg.h"

#include <inttypes.h>

enum {
    MOST_UNCHECKED = 4096 /* bytes of slots: far below the guard, since LLVM adds inlined frames */
};

enum {
    MAX_USES_SEEN = 64 /* for each definition, of which a variable may have many */
};

/* In the order of printing. A variable may be an LLVM value if it is set once, and then read only
 * further down the same block; a parameter, if it is never set. */
typedef struct {
    Writer *writer;
    const Function *function;
    NameTable names;
    int temporaries;
    const Quad **definitions; /* by id */
    bool *is_parameter;       /* by id */
} Plan;

/* A temporary that only serves a copy will stand in for the copy, and so takes its name. */
static const char *users_name(const Value *value, const Function *function)
{
    if (!value->name && function->in_ssa && has_one_use(value) && value->uses->quad->op == OP_COPY)
        value = value->uses->quad->result;
    return value->name && strcmp(value->name, RESULT_NAME) == 0 ? "result" : value->name;
}

static Variable *named(Plan *plan, const Value *value)
{
    Variable *variable = &plan->writer->variables[value->id];
    if (variable->name)
        return variable;
    const char *name = users_name(value, plan->function);
    if (name)
        variable->name =
            spell(plan->writer, "%%%s", name_unique(&plan->writer->scratch, &plan->names, name));
    else
        variable->name = spell(plan->writer, "%%t-%d", ++plan->temporaries);
    return variable;
}

static void note_use(Plan *plan, const Value *value, const Quad *quad)
{
    if (!is_variable(value) || plan->function->in_ssa || plan->is_parameter[value->id])
        return;
    const Quad *definition = plan->definitions[value->id];
    if (!definition || definition->block != quad->block)
        named(plan, value)->in_memory = true;
}

static void note_definition(Plan *plan, const Quad *quad)
{
    if (quad->op == OP_COPY && plan->function->in_ssa)
        return;
    int id = quad->result->id;
    Variable *variable = named(plan, quad->result);
    bool is_users = quad->result->name && !plan->function->in_ssa;
    if (is_users || plan->definitions[id] || plan->is_parameter[id])
        variable->in_memory = true;
    plan->definitions[id] = quad;
}

Type accessed_type(const Quad *quad)
{
    Type type = TYPE_NONE;
    int count = 0;
    for (const Use *use = quad->result->uses; use; use = use->next) {
        if (++count > MAX_USES_SEEN)
            return TYPE_NONE;
        const Quad *user = use->quad;
        bool is_access = (user->op == OP_LOAD || user->op == OP_STORE) && use == &user->args[0];
        if (!is_access || user->size != type_size(user->type) || (type && type != user->type))
            return TYPE_NONE;
        type = user->type;
    }
    return type;
}

/* A definition comes before its uses in this order, so one step reaches the original. */
static void find_originals(Writer *writer, const Function *function)
{
    BlockVec blocks = reverse_postorder(function, &writer->scratch);
    for (int i = 0; i < blocks.count; i++)
        for (const Quad *quad = blocks.items[i]->first; quad; quad = quad->next)
            if (quad->op == OP_COPY)
                writer->variables[quad->result->id].original = original_of(writer, arg(quad, 0));
}

static void find_pointees(const Plan *plan)
{
    for (int id = 0; id < plan->function->value_count; id++) {
        const Quad *quad = plan->definitions[id];
        Variable *variable = &plan->writer->variables[id];
        if (!quad || quad->op != OP_ARRAY || variable->in_memory)
            continue;
        Type type = accessed_type(quad);
        if (type && type_size(type) == quad->size)
            variable->pointee = type;
    }
}

void plan_variables(Writer *writer, const Function *function)
{
    int count = function->value_count;
    writer->variables = NEW_ARRAY(&writer->scratch, Variable, count);
    Plan plan = {writer, function, .definitions = NEW_ARRAY(&writer->scratch, const Quad *, count),
                 .is_parameter = NEW_ARRAY(&writer->scratch, bool, count)};
    for (int i = 0; i < function->params.count; i++) {
        named(&plan, function->params.items[i].value);
        plan.is_parameter[function->params.items[i].value->id] = true;
    }
    for (const Block *block = function->entry; block; block = block->next)
        for (const Quad *quad = block->first; quad; quad = quad->next) {
            for (int i = 0; i < quad->arg_count; i++)
                note_use(&plan, arg(quad, i), quad);
            if (quad->result)
                note_definition(&plan, quad);
        }
    find_pointees(&plan);
    if (function->in_ssa)
        find_originals(writer, function);
}

/* `first` is the value that it starts with. */
static void print_alloca(Writer *writer, const Value *value, bool *is_printed, const char *first)
{
    if (!value || !is_variable(value) || is_printed[value->id])
        return;
    is_printed[value->id] = true;
    const Variable *variable = &writer->variables[value->id];
    const char *type = llvm_type(value->type);
    if (!variable->in_memory)
        return;
    instruction(writer, "%s = alloca %s", variable->name, type);
    instruction(writer, "store %s %s, %s* %s", type, first, type, variable->name);
}

/* A large frame could step over the guard below the stack, and before version 18 LLVM cannot probe
 * the stack on AArch64. So there the runtime is asked for room. The size passes through that call,
 * which keeps LLVM from taking the room earlier, in the prologue. */
static void print_slots(Writer *writer, const Function *function)
{
    int64_t unchecked = 0;
    for (int i = 0; i < function->slots.count; i++) {
        const Object *slot = function->slots.items[i];
        const char *size = spell(writer, "%" PRId64, slot->size);
        if (writer->target == TARGET_AARCH64 && unchecked + slot->size > MOST_UNCHECKED) {
            declare(writer, "declare i64 @pcl_check_stack(i64) inaccessiblememonly nounwind");
            size = intermediate(writer, "call i64 @pcl_check_stack(i64 %s)", size);
        } else {
            unchecked += slot->size;
        }
        instruction(writer, "%s = alloca i8, i64 %s, align 16", object_symbol(writer, slot), size);
    }
}

void print_allocas(Writer *writer, const Function *function)
{
    print_slots(writer, function);
    bool *is_printed = NEW_ARRAY(&writer->scratch, bool, function->value_count);
    for (int i = 0; i < function->params.count; i++) {
        const Value *param = function->params.items[i].value;
        print_alloca(writer, param, is_printed,
                     spell(writer, "%s-in", writer->variables[param->id].name));
    }
    for (const Block *block = function->entry; block; block = block->next)
        for (const Quad *quad = block->first; quad; quad = quad->next) {
            for (int i = 0; i < quad->arg_count; i++)
                print_alloca(writer, arg(quad, i), is_printed, "zeroinitializer");
            print_alloca(writer, quad->result, is_printed, "zeroinitializer");
        }
}
