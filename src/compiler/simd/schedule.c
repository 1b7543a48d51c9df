#include "compiler/simd/schedule.h"

#include <string.h>

struct router {
    const struct graph *graph;
    struct visit *visits;
    bool changed;
};

static bool contains(const int *set, int node)
{
    for_each_item (member, set)
        if (*member == node)
            return true;
    return false;
}

static bool insert(int **set, int node)
{
    if (contains(*set, node))
        return false;
    arrput(*set, node);
    for (ptrdiff_t i = arrlen(*set) - 1; i > 0 && (*set)[i - 1] > node; i--) {
        (*set)[i] = (*set)[i - 1];
        (*set)[i - 1] = node;
    }
    return true;
}

static void raise_flag(struct router *router, bool *flag)
{
    router->changed |= !*flag;
    *flag = true;
}

/* Where the vector goes when lanes in `loop` head for `targets` and others wait at `pending`. */
static struct stop route(struct router *router, int loop, const int *targets, ptrdiff_t count,
                         const int *pending)
{
    int *inside = NULL, leaving = 0, way_out = NO_NODE;
    for_each_item (node, pending)
        insert(&inside, *node);
    for (ptrdiff_t i = 0; i < count; i++) {
        int target = targets[i] == loop ? LOOP_END : targets[i];
        if (target != LOOP_END && !loop_contains(router->graph, loop, target)) {
            leaving++;
            way_out = target;
        } else if (!insert(&inside, target) && target != LOOP_END) {
            raise_flag(router, &router->visits[target].joins_lanes);
        }
    }
    if (leaving > 1 || (leaving && inside))
        raise_flag(router, &router->visits[loop].loop_diverges);
    if (leaving && !router->visits[loop].loop_diverges)
        return route(router, router->graph->nodes[loop].outer_loop, &way_out, 1,
                     router->visits[loop].pending);
    if (leaving || !inside)
        insert(&inside, LOOP_END);
    struct stop stop = {inside[0], loop};
    for (ptrdiff_t i = 1; i < arrlen(inside); i++)
        router->changed |= insert(&router->visits[stop.node].pending, inside[i]);
    arrfree(inside);
    return stop;
}

static void route_loop_exits(struct router *router, int header)
{
    const struct node *nodes = router->graph->nodes;
    int *exits = NULL;
    for (int n = header; n < nodes[header].loop_end; n++)
        for_each_item (to, nodes[n].successors)
            if (!loop_contains(router->graph, header, *to) && !router->visits[*to].ends_in_failure) {
                insert(&exits, *to);
                raise_flag(router, &router->visits[*to].joins_lanes);
            }
    router->visits[header].after_loop =
        route(router, nodes[header].outer_loop, exits, arrlen(exits), router->visits[header].pending);
    arrfree(exits);
}

bool lanes_part_at(const struct schedule *schedule, int node)
{
    const int *successors = schedule->graph.nodes[node].successors;
    return successors && schedule->visits[node].branch_diverges && successors[0] != successors[1] &&
           !schedule->visits[successors[0]].ends_in_failure &&
           !schedule->visits[successors[1]].ends_in_failure;
}

bool may_lack_lanes(const struct schedule *schedule, int node)
{
    return schedule->visits[node].pending && !is_loop_header(&schedule->graph, node);
}

bool update_schedule(struct schedule *schedule)
{
    struct router router = {&schedule->graph, schedule->visits, false};
    for (int n = 0; n < schedule->graph.count; n++) {
        const struct node *node = &schedule->graph.nodes[n];
        struct visit *visit = &schedule->visits[n];
        const int *pending = may_lack_lanes(schedule, n) ? visit->pending : NULL;
        if (visit->loop_diverges)
            route_loop_exits(&router, n);
        if (pending)
            visit->skip = route(&router, node->loop, NULL, 0, pending);
        if (!node->successors && !visit->ends_in_failure) {
            visit->next[0] = route(&router, node->loop, &(int){LOOP_END}, 1, pending);
        } else if (lanes_part_at(schedule, n)) {
            visit->next[0] = route(&router, node->loop, node->successors, 2, pending);
        } else {
            for (int i = 0; i < arrlen(node->successors); i++)
                visit->next[i] = schedule->visits[node->successors[i]].ends_in_failure
                                     ? (struct stop){node->successors[i], node->loop}
                                     : route(&router, node->loop, &node->successors[i], 1, pending);
        }
    }
    return router.changed;
}

struct schedule schedule_of(LLVMValueRef function)
{
    struct schedule schedule = {.graph = graph_of(function)};
    int *returning = NULL;
    for (int n = 0; n < schedule.graph.count; n++) {
        arrput(schedule.visits, (struct visit){.ends_in_failure = true});
        if (LLVMIsAReturnInst(LLVMGetBasicBlockTerminator(schedule.graph.nodes[n].block)))
            arrput(returning, n);
    }
    while (arrlen(returning) > 0) {
        int n = arrpop(returning);
        if (!schedule.visits[n].ends_in_failure)
            continue;
        schedule.visits[n].ends_in_failure = false;
        for_each_item (from, schedule.graph.nodes[n].predecessors)
            arrput(returning, *from);
    }
    arrfree(returning);
    return schedule;
}

void schedule_free(struct schedule *schedule)
{
    for_each_item (visit, schedule->visits)
        arrfree(visit->pending);
    arrfree(schedule->visits);
    graph_free(&schedule->graph);
}

/* Sets the flags of all nodes that follow a flagged one, without a back edge. */
static void flag_followers(const struct graph *graph, bool *flags)
{
    for (int n = 0; n < graph->count; n++)
        for_each_item (from, graph->nodes[n].predecessors)
            flags[n] |= *from < n && flags[*from];
}

bool *reach_of_waiting_lanes(const struct schedule *schedule, int node)
{
    const struct graph *graph = &schedule->graph;
    bool *flags = zeroed_array(graph->count, sizeof *flags);
    for (int n = node; n != NO_NODE;
         n = is_loop_header(graph, n) ? graph->nodes[n].outer_loop : graph->nodes[n].loop)
        for_each_item (waiting, schedule->visits[n].pending)
            if (*waiting != LOOP_END)
                flags[*waiting] = true;
    flag_followers(graph, flags);
    return flags;
}
