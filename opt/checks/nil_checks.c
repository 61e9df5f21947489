/* Removal of needless nil checks.
 *
 *     while p <> nil do begin               while p <> nil do begin
 *       check p <> nil; p := p^       =>      p := p^
 *     end                                   end
 *
 * A pointer is not nil if it was made from an object, or if a test or an earlier check says so. */
#include "opt/analysis/facts.h"
#include "opt/analysis/match.h"
#include "opt/passes.h"

/* How many values one question may look at. */
enum {
    MAX_STEPS = 32
};

typedef struct {
    const Function *function;
    const Facts *facts;
    const Quad *assumed[MAX_STEPS]; /* phis that are being proved, or have been */
    int assumed_count, steps;
} Question;

static bool is_not_nil(Question *question, Value *pointer, Point point);

/* A phi that is met again holds an earlier value of its own, which by induction is not nil. */
static bool phi_is_not_nil(Question *question, const Quad *phi)
{
    for (int i = 0; i < question->assumed_count; i++)
        if (question->assumed[i] == phi)
            return true;
    question->assumed[question->assumed_count++] = phi;
    for (int i = 0; i < phi->arg_count; i++)
        if (!is_not_nil(question, arg(phi, i),
                        point_on_edge(question->facts, phi->block->preds.items[i])))
            return false;
    return true;
}

static bool is_not_nil(Question *question, Value *pointer, Point point)
{
    pointer = copied_value(pointer);
    if (!is_variable(pointer))
        return pointer->kind == VALUE_ADDRESS;
    Value *nil = constant_zero(question->function->program, TYPE_POINTER);
    if (facts_say_unequal(question->facts, pointer, nil, point))
        return true;
    const Quad *def = pointer->def;
    if (!def)
        return is_reference_param(question->function, pointer);
    if (question->steps++ >= MAX_STEPS)
        return false;
    switch (def->op) {
    case OP_NEW:
        return true;
    case OP_ARRAY:
    case OP_FIELD:
        return is_not_nil(question, arg(def, 0), point);
    case OP_SELECT:
        return is_not_nil(question, arg(def, 0), point) && is_not_nil(question, arg(def, 1), point);
    case OP_PHI:
        return phi_is_not_nil(question, def);
    default:
        return false;
    }
}

void pass_nil_checks(PassContext *context)
{
    const Function *function = context->function;
    const Facts *facts = NULL;
    for (Block *block = function->entry; block; block = block->next) {
        for (Quad *quad = block->first; quad; quad = quad->next) {
            if (quad->op != OP_CHECK_NIL || quad->proved_by)
                continue;
            if (!facts)
                facts = facts_find(function, dominators_find(function, context->arena),
                                   TYPE_POINTER, context->arena);
            if (is_not_nil(&(Question){.function = function, .facts = facts}, arg(quad, 0),
                           point_before(facts, quad)))
                remove_check(context, quad, "the pointer cannot be nil here");
        }
    }
}
