/* Warnings about paths through a block.
 *
 * The block becomes a small graph with a point before each statement. What the entry cannot reach
 * is unreachable code. If the exit can be reached without passing a point that sets `result`, a
 * function may return without one. */
#include "sema/warnings.h"

typedef struct {
    const Stmt *stmt; /* NULL for a point that only joins paths */
    int successors[2];
    bool is_reached;
} Point;

enum {
    NOWHERE, /* a point that leads only to itself */
    EXIT
};

typedef struct {
    Arena *arena;
    VEC(Point) points;
    IntVec in_text_order; /* the points of statements that do something */
    int *label_points;
} FlowGraph;

static int add_point(FlowGraph *graph)
{
    VEC_PUSH(graph->arena, &graph->points, (Point){0});
    return graph->points.count - 1;
}

static int label_point(FlowGraph *graph, const Stmt *stmt)
{
    int *point = &graph->label_points[stmt->label->symbol->id];
    if (*point == NOWHERE)
        *point = add_point(graph);
    return *point;
}

static void lead_to(FlowGraph *graph, int point, int first, int second)
{
    graph->points.items[point].successors[0] = first;
    graph->points.items[point].successors[1] = second;
}

static bool is_literal(const Expr *condition, bool truth)
{
    return condition->kind == EXPR_BOOLEAN && condition->literal.integer == truth;
}

static int add_stmt_points(FlowGraph *graph, const Stmt *stmt, int next);

static void add_block_points(FlowGraph *graph, const Stmt *block, int point, int next)
{
    for (const Stmt *stmt = block->body; stmt; stmt = stmt->next) {
        int after = add_point(graph);
        lead_to(graph, point, add_stmt_points(graph, stmt, after), NOWHERE);
        point = after;
    }
    lead_to(graph, point, next, NOWHERE);
}

static void add_branch_points(FlowGraph *graph, const Stmt *stmt, int point, int next)
{
    int if_true = add_stmt_points(graph, stmt->body, stmt->kind == STMT_WHILE ? point : next);
    int if_false = add_stmt_points(graph, stmt->otherwise, next);
    lead_to(graph, point, is_literal(stmt->value, false) ? NOWHERE : if_true,
            is_literal(stmt->value, true) ? NOWHERE : if_false);
}

/* Returns the point at which the statement starts. After it control goes to `next`. */
static int add_stmt_points(FlowGraph *graph, const Stmt *stmt, int next)
{
    if (!stmt)
        return next;
    int point = stmt->kind == STMT_LABELED ? label_point(graph, stmt) : add_point(graph);
    graph->points.items[point].stmt = stmt;
    if (stmt->kind != STMT_BLOCK && stmt->kind != STMT_LABELED)
        VEC_PUSH(graph->arena, &graph->in_text_order, point);
    switch (stmt->kind) {
    case STMT_BLOCK:
        add_block_points(graph, stmt, point, next);
        break;
    case STMT_IF:
    case STMT_WHILE:
        add_branch_points(graph, stmt, point, next);
        break;
    case STMT_LABELED:
        lead_to(graph, point, add_stmt_points(graph, stmt->body, next), NOWHERE);
        break;
    case STMT_GOTO:
        lead_to(graph, point, label_point(graph, stmt), NOWHERE);
        break;
    default:
        lead_to(graph, point, stmt->kind == STMT_RETURN ? EXIT : next, NOWHERE);
    }
    return point;
}

static bool sets_result(const Stmt *stmt)
{
    return stmt && (stmt->kind == STMT_ASSIGN || stmt->kind == STMT_NEW) &&
           stmt->place->kind == EXPR_RESULT;
}

static void mark_reached(FlowGraph *graph, int entry, bool stops_at_result)
{
    for (int i = 0; i < graph->points.count; i++)
        graph->points.items[i].is_reached = false;
    IntVec pending = {0};
    VEC_PUSH(graph->arena, &pending, entry);
    while (pending.count > 0) {
        Point *point = &graph->points.items[VEC_POP(&pending)];
        if (point->is_reached)
            continue;
        point->is_reached = true;
        if (stops_at_result && sets_result(point->stmt))
            continue;
        VEC_PUSH(graph->arena, &pending, point->successors[0]);
        VEC_PUSH(graph->arena, &pending, point->successors[1]);
    }
}

/* One warning for each run of unreachable statements. */
static void warn_of_unreachable(FlowGraph *graph, int entry, Diagnostics *diagnostics)
{
    mark_reached(graph, entry, false);
    bool was_reached = true;
    for (int i = 0; i < graph->in_text_order.count; i++) {
        const Point *point = &graph->points.items[graph->in_text_order.items[i]];
        if (was_reached && !point->is_reached)
            diagnose(diagnostics, WARNING_UNREACHABLE, span_at(point->stmt->pos, 1),
                     "this statement can never run");
        was_reached = point->is_reached;
    }
}

static void warn_of_unset_result(FlowGraph *graph, int entry, const Routine *routine,
                                 Diagnostics *diagnostics)
{
    mark_reached(graph, entry, true);
    if (!graph->points.items[EXIT].is_reached)
        return;
    Span exit = span_at(routine->definition->end, (int)strlen("end"));
    for (int i = graph->in_text_order.count - 1; i >= 0; i--) {
        const Point *point = &graph->points.items[graph->in_text_order.items[i]];
        if (point->is_reached && point->stmt->kind == STMT_RETURN)
            exit = span_at(point->stmt->pos, (int)strlen("return"));
    }
    diagnose(diagnostics, WARNING_RESULT_UNSET, exit,
             "'%s' can get here without setting 'result'; assign to it on every path",
             routine->name);
    const Identifier *name = routine->definition->name;
    diagnostic_note(diagnostics, name_span(name->name, name->pos), "'%s' is declared here",
                    routine->name);
}

void warn_of_flow(const Routine *routine, int *label_points, Arena *scratch,
                  Diagnostics *diagnostics)
{
    /* Once its address is taken, anything might set the result. */
    bool checks_result = routine->result && !routine->result->is_addressed;
    bool checks_reach = warning_is_on(diagnostics->settings.warnings, WARNING_UNREACHABLE);
    if (!checks_result && !checks_reach)
        return;
    FlowGraph graph = {.arena = scratch, .label_points = label_points};
    while (graph.points.count <= EXIT)
        add_point(&graph);
    int entry = add_stmt_points(&graph, routine->definition->block, EXIT);
    if (checks_reach)
        warn_of_unreachable(&graph, entry, diagnostics);
    if (checks_result)
        warn_of_unset_result(&graph, entry, routine, diagnostics);
}
