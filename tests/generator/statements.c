/* Chooses each statement. */
#include "generator.h"

enum { MAX_DEPTH = 4 };

enum trait {
    NESTS = 1,
    LASTS = 2, /* later statements rely on it, so it is never omitted */
};

static const struct kind {
    statement_writer *write;
    int weight;
    unsigned features;
    enum company company;
    unsigned traits;
} kinds[] = {
    {write_declaration, 10, 0, ALONE, LASTS},
    {write_assignment, 22, 0, ALONE, 0},
    {write_observation, 8, 0, ALONE, 0},
    {write_record_copy, 3, RECORDS, ALONE, 0},
    {write_array_fill, 2, PRIVATE_ARRAYS, ALONE, 0},
    {write_store, 14, 0, ALONE, 0},
    {write_swap, 5, 0, ALONE, 0},
    {write_fields, 14, RECORDS, ALONE, 0},
    {write_walk, 3, WALKS, ALONE, 0},
    {write_pointer_choice, 2, PRIVATE_ARRAYS, ALONE, 0},
    {write_atomic, 7, ATOMICS, ALONE, 0},
    {write_ticket, 2, ATOMICS, ALONE, 0},
    {write_jump, 14, 0, ALONE, 0},
    {write_dead_end, 1, GUARDS, ALONE, 0},
    {write_if, 14, 0, ALONE, NESTS},
    {write_loop, 14, 0, ALONE, NESTS},
    {write_switch, 5, SWITCHES, ALONE, NESTS},
    {write_block, 3, GOTOS, ALONE, NESTS},
    {write_goto_web, 4, GOTOS, ALONE, NESTS},
    {write_call, 9, CALLS, ALONE, NESTS},
    {write_warp_operation, 24, WARPS, SOME_LANES, 0},
    {write_masked_if, 10, WARPS, SOME_LANES, NESTS},
    {write_masked_loop, 5, WARPS, SOME_LANES, NESTS},
    {write_barrier, 30, BARRIERS, WHOLE_BLOCK, LASTS},
    {write_divergent_barrier, 8, BARRIERS | DIVERGENT_BARRIERS, WHOLE_BLOCK, NESTS | LASTS},
    {write_retirement, 3, RETURNS, WHOLE_BLOCK, 0},
    {write_worksharing, 16, WORKSHARING, WHOLE_BLOCK, NESTS},
    {write_lock, 22, LOCKS, ALONE, 0},
    {write_handover, 36, HANDOVERS, SOME_LANES, 0},
    {write_grid_loop, 8, HANDOVERS, WHOLE_BLOCK, NESTS},
    {write_handmade_barrier, 30, OWN_BARRIERS, WHOLE_BLOCK, LASTS},
    {write_grid_barrier, 16, OWN_BARRIERS, WHOLE_BLOCK, 0},
    {write_counted_barrier, 10, COUNTED_BARRIERS, WHOLE_BLOCK, LASTS},
    {write_split_barrier, 30, COUNTED_BARRIERS, WHOLE_BLOCK, 0},
    {write_ordered_loop, 36, ORDERED_LOOPS, WHOLE_BLOCK, 0},
    {write_meeting_apart, 36, LANES_APART, SOME_LANES, 0},
    {write_in_step, 30, IN_STEP, WHOLE_BLOCK, 0},
    {write_allocation, 10, ALLOCAS, ALONE, LASTS},
    {write_links, 5, ALLOCAS, ALONE, 0},
    {write_exiting_call, 14, THREAD_EXITS, ALONE, 0},
};

bool may_nest(const struct generator *g)
{
    return g->function.depth < MAX_DEPTH && g->budget > 0;
}

/* With `wanted`, it is one that needs any of those features, if there is such a one. */
static const struct kind *pick_kind(struct generator *g, unsigned wanted)
{
    const struct kind *choice = &kinds[0];
    int total = 0;
    for (const struct kind *kind = kinds; kind < kinds + COUNT(kinds); kind++) {
        if (!has(g, kind->features) || g->region.company < kind->company ||
            (kind->traits & NESTS && !may_nest(g)) || (wanted && !(kind->features & wanted)))
            continue;
        if (wins_draw(g, kind->weight, &total))
            choice = kind;
    }
    return choice;
}

/* An omitted statement is still made, in silence, so that all later choices stay the same. */
static void write_statement(struct generator *g, unsigned wanted)
{
    enum { WANTED_TRIES = 8 };
    int number = g->statement_count++;
    bool omitted = g->omissions && number < MAX_STATEMENTS && g->omissions->omitted[number];
    g->budget--;
    for (int tries = 0;; tries++) {
        const struct kind *kind = pick_kind(g, tries < WANTED_TRIES ? wanted : 0);
        bool mute = omitted && !(kind->traits & LASTS);
        g->function.muted += mute;
        bool written = kind->write(g);
        g->function.muted -= mute;
        if (written) {
            g->used_features |= kind->features;
            return;
        }
    }
}

void write_statements(struct generator *g, int count)
{
    do
        write_statement(g, 0);
    while (--count > 0 && g->budget > 0);
}

void write_missing_statement(struct generator *g)
{
    if (g->features & PROGRESS_FEATURES && !(g->used_features & PROGRESS_FEATURES))
        write_statement(g, PROGRESS_FEATURES);
}

void write_scope(struct generator *g, struct region region)
{
    struct region outer = g->region;
    int phase = g->phase;
    int first = g->variable_count;
    g->region = region;
    g->function.depth++;
    write_statements(g, between(g, 1, region.company == WHOLE_BLOCK ? 5 : 3));
    observe_variables(g, first);
    settle(g, phase);
    g->function.depth--;
    g->variable_count = first;
    g->region = outer;
}

void write_structured_block(struct generator *g, const char *first_line)
{
    struct function outer = g->function;
    g->function.first_target = g->target_count;
    g->function.exit = NULL;
    g->function.callee = NULL;
    line(g, "%s", first_line);
    write_scope(g, new_region(g, ALONE, NULL));
    line(g, "}");
    g->function = outer;
}
