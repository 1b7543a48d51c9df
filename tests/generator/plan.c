/* What is settled before a kernel's first line: its construct, its features and the shape of its launch. */
#include "generator.h"

enum { MAX_GENERIC_THREADS = 992 /* a generic-mode team stops one warp short of the largest block */ };

/* The features that need other threads to get on, or an engine that can set threads aside. */
static const struct progress_feature {
    enum feature feature;
    int weight;
    unsigned forms;
    unsigned needs, excludes;
} progress_features[] = {
    {LOCKS, 10, ~0U, 0, 0},
    {HANDOVERS, 14, 1 << BARE | 1 << TEAMS, 0, THREAD_EXITS},
    {OWN_BARRIERS, 6, 1 << BARE | 1 << TEAMS, BARRIERS, THREAD_EXITS},
    {COUNTED_BARRIERS, 4, 1 << BARE, BARRIERS, THREAD_EXITS},
    {ORDERED_LOOPS, 12, 1 << TEAMS, WORKSHARING, 0},
    {LANES_APART, 7, 1 << BARE, WARPS, THREAD_EXITS},
    {IN_STEP, 3, 1 << BARE | 1 << TEAMS, BARRIERS, THREAD_EXITS},
    {ALLOCAS, 3, ~0U, 0, 0},
    {THREAD_EXITS, 3, 1 << BARE, 0, LANES_APART | HANDOVERS | OWN_BARRIERS | COUNTED_BARRIERS | IN_STEP},
};

static void add_progress_feature(struct generator *g, enum form form)
{
    const struct progress_feature *choice = &progress_features[0];
    int total = 0;
    for (int i = 0; i < COUNT(progress_features); i++) {
        const struct progress_feature *row = &progress_features[i];
        if (row->forms >> form & 1 && !(g->features & row->excludes) && wins_draw(g, row->weight, &total))
            choice = row;
    }
    g->features |= choice->feature | choice->needs;
}

static void plan_features(struct generator *g, enum form form, bool needs_progress)
{
    for (unsigned feature = 1; feature <= LAST_COMMON_FEATURE; feature <<= 1) {
        bool rare = feature & (DIVERGENT_BARRIERS | RECURSION | INDIRECT_CALLS | RECORDS | WALKS);
        g->features |= chance(g, rare ? 30 : 60) ? feature : 0;
    }
    if (form != BARE)
        g->features &= ~(WARPS | DIVERGENT_BARRIERS);
    if (form != TEAMS)
        g->features &= ~WORKSHARING;
    if (form == LOOP_NEST || form == DISTRIBUTE)
        g->features &= ~BARRIERS;
    /* A team without barriers can be a `parallel for`, whose size an engine is tempted to choose. */
    if (needs_progress && form == TEAMS && chance(g, 25))
        g->features &= ~(BARRIERS | WORKSHARING);
    for (int count = needs_progress ? between(g, 1, 3) : 0; count > 0; count--)
        add_progress_feature(g, form);
    /* No mask could know of a thread that ends inside a function. */
    if (has(g, THREAD_EXITS))
        g->features &= ~WARPS;
    /* Lanes can wait for each other even if some have ended, since their masks say which are left. */
    g->all_stay = g->features & (OWN_BARRIERS | COUNTED_BARRIERS | IN_STEP) ||
                  (has(g, HANDOVERS) && !(has(g, WARPS | RETURNS) && chance(g, 25)));
}

static void plan_shape(struct generator *g, enum form form)
{
    static const int usual[][3] = {{32, 1, 1}, {64, 1, 1}, {128, 1, 1}, {256, 1, 1}, {16, 16, 1}, {8, 8, 1},
                                   {32, 4, 1}, {64, 2, 1}, {4, 4, 4},   {8, 4, 3},   {16, 3, 2},  {2, 32, 1},
                                   {1, 40, 1}, {1, 1, 1},  {48, 3, 1},  {32, 31, 1}, {1024, 1, 1}};
    const int *shape = usual[below(g, COUNT(usual))];
    int dimensions = between(g, 1, 3);
    const int longest[] = {150, 19, 7};
    bool odd = chance(g, 45);
    for (int axis = 0; axis < 3; axis++) {
        g->block[axis] = !odd ? shape[axis] : axis < dimensions ? between(g, 1, longest[dimensions - 1]) : 1;
        g->grid[axis] = axis == 0 ? between(g, 1, 5) : 1 + (form == BARE && chance(g, 25));
    }
    g->threads = g->block[0] * g->block[1] * g->block[2];
    if (form == TEAMS || form == DISTRIBUTE) {
        g->threads = g->block[0] = g->threads > MAX_GENERIC_THREADS ? MAX_GENERIC_THREADS : g->threads;
        g->block[1] = g->block[2] = 1;
    }
    if (g->threads > 512)
        g->grid[0] = between(g, 1, 2);
    g->blocks = g->grid[0] * g->grid[1] * g->grid[2];
}

/* Some optimizations apply only to kernels of a few statements, and only very long ones are cut into pieces.
 */
int plan_length(struct generator *g)
{
    if (below(g, 200) == 0)
        return between(g, 200, 300);
    return chance(g, 40) ? between(g, 1, 7) : between(g, 8, 30);
}

static bool shape_suits_features(const struct generator *g)
{
    return !(has(g, OWN_BARRIERS) && g->threads > MAX_WHOLE_GROUP) &&
           !(has(g, COUNTED_BARRIERS) && g->threads <= g->warp);
}

enum form plan_kernel(struct generator *g)
{
    static const enum form forms[] = {BARE, BARE, BARE,  BARE,  BARE,      BARE,
                                      BARE, BARE, TEAMS, TEAMS, LOOP_NEST, DISTRIBUTE};
    bool needs_progress = chance(g, 50);
    enum form form = needs_progress && chance(g, 15) ? TEAMS : forms[below(g, COUNT(forms))];
    g->bare = form == BARE;
    g->is_team = form == TEAMS;
    plan_features(g, form, needs_progress);
    do
        plan_shape(g, form);
    while (!shape_suits_features(g) && chance(g, 80));
    /* The barriers of a team that is smaller than its block count its warps, or spin. Spinning lanes are not
     * in step. */
    if (needs_progress && g->is_team && !has(g, IN_STEP) && g->threads < MAX_GENERIC_THREADS / 2 &&
        chance(g, 35))
        g->spare_threads = chance(g, 50) ? 32 : between(g, 1, 70);
    plan_arrays(g, has(g, BARRIERS) || form == DISTRIBUTE);
    plan_locks(g);
    return form;
}
