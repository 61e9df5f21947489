/* Statements. Each is told where control goes after it, so an `if` at the end of a loop jumps
 * straight to the loop's test, not to a jump. */
#include "ir/lower/lowering.h"

static void lower_assignment(Lowering *lowering, const Stmt *stmt)
{
    const DataType *type = stmt->place->type;
    Place place = lower_place(lowering, stmt->place);
    if (is_array(type)) {
        Value *source = lower_place(lowering, stmt->value).at.value;
        emit_move(at(lowering, stmt->pos), content_type(type), place.at.value, source, type->size);
    } else {
        Pair value = lower_converted(lowering, stmt->value, type);
        at(lowering, stmt->pos);
        store_place(lowering, place, type, value);
    }
}

/* The size of one of the things that `new` and `dispose` count. */
static int64_t unit_size(const DataType *pointer)
{
    return is_open_pointer(pointer) ? pointer->element->element->size : pointer->element->size;
}

static void lower_new(Lowering *lowering, const Stmt *stmt)
{
    const DataType *type = stmt->place->type;
    Value *count = stmt->has_brackets ? lower_expr(lowering, stmt->value).value
                                      : constant_integer(lowering->program, 1);
    Place place = lower_place(lowering, stmt->place);
    Builder *builder = at(lowering, stmt->pos);
    VEC_PUSH(lowering->scratch, &lowering->allocations, stmt);
    if (stmt->has_brackets)
        emit_check(builder, OP_CHECK_SIZE, count, NULL);
    store_place(lowering, place, type, (Pair){emit_new(builder, count, unit_size(type)), count});
}

static void lower_dispose(Lowering *lowering, const Stmt *stmt)
{
    const DataType *type = stmt->place->type;
    Place place = lower_place(lowering, stmt->place);
    Builder *builder = at(lowering, stmt->pos);
    Pair pointer = load_place(lowering, place, type);
    Value *count = pointer.length ? pointer.length : constant_integer(lowering->program, 1);
    emit_check(builder, OP_CHECK_NIL, pointer.value, NULL);
    emit_dispose(builder, pointer.value, count, unit_size(type));
    store_place(lowering, place, type, zero_value(lowering, type));
}

static Target *label_target(Lowering *lowering, const Stmt *stmt)
{
    return &lowering->homes[stmt->label->symbol->id].label;
}

static void lower_block(Lowering *lowering, const Stmt *block, Target *next)
{
    const Stmt *stmt = block->body;
    for (; stmt && stmt->next; stmt = stmt->next) {
        Target after = {0};
        lower_stmt(lowering, stmt, &after);
        continue_at(lowering, &after);
    }
    lower_stmt(lowering, stmt, next);
}

/* Where a condition jumps in order to run `arm`. An empty arm and a `goto` need no code. */
static Target *arm_target(Lowering *lowering, const Stmt *arm, Target *own, Target *next)
{
    return !arm ? next : arm->kind == STMT_GOTO ? label_target(lowering, arm) : own;
}

static void lower_if(Lowering *lowering, const Stmt *stmt, Target *next)
{
    Target then_part = {0}, else_part = {0};
    Target *if_true = arm_target(lowering, stmt->body, &then_part, next);
    Target *if_false = arm_target(lowering, stmt->otherwise, &else_part, next);
    lower_condition(lowering, stmt->value, if_true, if_false);
    if (if_true == &then_part) {
        continue_at(lowering, &then_part);
        lower_stmt(lowering, stmt->body, next);
    }
    if (if_false == &else_part) {
        jump_to(lowering, next);
        continue_at(lowering, &else_part);
        lower_stmt(lowering, stmt->otherwise, next);
    }
}

static void lower_while(Lowering *lowering, const Stmt *stmt, Target *next)
{
    Target test = {0}, body = {0};
    begin_target(lowering, &test);
    if (stmt->value->kind != EXPR_BOOLEAN || !stmt->value->literal.integer) {
        lower_condition(lowering, stmt->value, &body, next);
        continue_at(lowering, &body);
    }
    lower_stmt(lowering, stmt->body, &test);
    at(lowering, stmt->pos);
    jump_to(lowering, &test);
}

void lower_stmt(Lowering *lowering, const Stmt *stmt, Target *next)
{
    if (!stmt)
        return;
    at(lowering, stmt->pos);
    if (stmt->kind != STMT_LABELED && stmt->kind != STMT_BLOCK)
        require_block(lowering);
    switch (stmt->kind) {
    case STMT_ASSIGN:
        lower_assignment(lowering, stmt);
        break;
    case STMT_CALL:
        lower_call(lowering, stmt->value);
        break;
    case STMT_BLOCK:
        lower_block(lowering, stmt, next);
        break;
    case STMT_IF:
        lower_if(lowering, stmt, next);
        break;
    case STMT_WHILE:
        lower_while(lowering, stmt, next);
        break;
    case STMT_LABELED:
        begin_target(lowering, label_target(lowering, stmt));
        lower_stmt(lowering, stmt->body, next);
        break;
    case STMT_GOTO:
        jump_to(lowering, label_target(lowering, stmt));
        break;
    case STMT_RETURN:
        lower_return(lowering, stmt->pos);
        break;
    case STMT_NEW:
        lower_new(lowering, stmt);
        break;
    case STMT_DISPOSE:
        lower_dispose(lowering, stmt);
        break;
    }
}
