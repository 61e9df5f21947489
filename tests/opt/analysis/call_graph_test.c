/* The call graph's components and their order. */
#include "opt/analysis/call_graph.h"
#include "tests/opt/census.h"

static const char functions[] = "procedure leaf(); begin end;"
                                "forward procedure odd();"
                                "procedure even(); begin leaf(); odd() end;"
                                "procedure odd(); begin even() end;"
                                "procedure itself(); begin itself() end;"
                                "procedure idle(); begin leaf() end;";

static const CallNode *node_named(const Program *program, const CallGraph *graph, const char *name)
{
    return call_node(graph, test_function(program, name));
}

TEST(recursion_direct_or_not_makes_a_component)
{
    const Program *program = program_after("rename", functions, "even(); itself()");
    const CallGraph *graph = call_graph_find(program, test_arena());
    ck_assert_int_eq(node_named(program, graph, "even")->component,
                     node_named(program, graph, "odd")->component);
    ck_assert(node_named(program, graph, "odd")->is_recursive);
    ck_assert(node_named(program, graph, "itself")->is_recursive);
    ck_assert(!node_named(program, graph, "leaf")->is_recursive);
    ck_assert_int_eq(node_named(program, graph, "leaf")->call_sites.count, 2);
    ck_assert(node_named(program, graph, "leaf")->is_reachable);
    ck_assert(!node_named(program, graph, "idle")->is_reachable);
}

TEST(callees_come_first)
{
    const Program *program = program_after("rename", functions, "even(); itself()");
    const CallGraph *graph = call_graph_find(program, test_arena());
    ck_assert_int_eq(graph->callees_first.count, program->functions.count);
    int latest = 0;
    for (int i = 0; i < graph->callees_first.count; i++) {
        const CallNode *node = call_node(graph, graph->callees_first.items[i]);
        ck_assert_int_ge(node->component, latest);
        latest = node->component;
        for (int j = 0; j < node->calls.count; j++)
            ck_assert_int_le(call_node(graph, node->calls.items[j]->callee)->component, latest);
    }
}
