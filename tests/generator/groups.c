/* Groups: threads that are all certain to come to a statement, and so may wait for each other there. */
#include "generator.h"

/* The reference engine's time grows with the square of a group's size. */
enum { MAX_MEMBERS = 24, MAX_GROUP_TRIPS = 24, MAX_ARRIVALS = 4000 };

bool has_whole_grid(const struct generator *g)
{
    return g->all_stay && g->region.company == WHOLE_BLOCK && g->function.depth == g->grid_depth &&
           g->blocks > 1;
}

bool may_repeat(const struct generator *g)
{
    return g->trips > 1 || g->unfinished_callees;
}

bool find_whole_block(struct generator *g, struct group *group)
{
    *group = (struct group){THREADS, "1", "thread", g->threads, 0};
    return g->all_stay && g->threads <= MAX_WHOLE_GROUP && g->threads * g->blocks * g->trips <= MAX_ARRIVALS;
}

struct group block_leaders(struct generator *g)
{
    int leader = chance(g, 60) ? 0 : below(g, g->threads);
    return (struct group){BLOCKS, text(g, "thread == %d", leader), "block", g->blocks, leader};
}

static struct group pick_blocks(struct generator *g)
{
    if (g->threads * g->blocks <= MAX_WHOLE_GROUP && chance(g, 30))
        return (struct group){BLOCKS, "1", "id", g->threads * g->blocks, 0};
    return block_leaders(g);
}

/* Lanes of one warp, one lane of each warp, or something between. */
static struct group pick_threads(struct generator *g)
{
    struct group group;
    if (find_whole_block(g, &group) && (g->threads < 3 || chance(g, 25)))
        return group;
    int stride = chance(g, 35) ? 1 : chance(g, 50) ? 32 : between(g, 2, 45);
    if (stride >= g->threads)
        stride = 1;
    int room = (g->threads - 1) / stride + 1;
    int size = between(g, 2, chance(g, 40) ? 4 : MAX_MEMBERS);
    size = size < room ? size : room;
    int first = chance(g, 50) ? 0 : below(g, g->threads - (size - 1) * stride);
    const char *offset = text(g, "(u32)(thread - %d)", first);
    return (struct group){THREADS, text(g, "%s %% %d == 0 && %s < %d", offset, stride, offset, size * stride),
                          text(g, "%s / %d", offset, stride), size, first};
}

static struct group pick_lanes(struct generator *g)
{
    int warp = below(g, (g->threads + g->warp - 1) / g->warp);
    return (struct group){LANES, text(g, "thread / WARP == %d", warp), text(g, "rank_in(%s)", g->region.mask),
                          g->warp, g->warp * warp};
}

bool pick_group(struct generator *g, struct group *group)
{
    bool has_block = g->all_stay && g->region.company == WHOLE_BLOCK;
    if (g->trips > MAX_GROUP_TRIPS || !(has_block || has(g, WARPS)))
        return false;
    if (has_whole_grid(g) && chance(g, 45))
        *group = pick_blocks(g);
    else if (!has_block || (has(g, WARPS) && chance(g, 25)))
        *group = pick_lanes(g);
    else
        *group = pick_threads(g);
    return true;
}

void declare_group(struct generator *g, const struct group *group)
{
    const char *size = group->kind == LANES
                           ? text(g, "__builtin_popcountl(%s & ~0UL >> (64 - WARP))", g->region.mask)
                           : text(g, "%d%s", group->most, ONE_OF(g, "", " + zero"));
    line(g, "const int member = %s, rank = member ? %s : 0, size = %s;", group->member, group->rank, size);
}

/* Lanes go by their numbers, because those under another mask may be at the same statement. */
const char *slot_of(struct generator *g, const struct group *group, const char *rank)
{
    return group->kind == LANES ? text(g, "lane_of_rank(%s, %s)", g->region.mask, rank) : rank;
}

const char *claim_for_group(struct generator *g, const struct group *group, int words)
{
    return (group->kind == BLOCKS ? claim_for_grid : claim_for_block)(g, words);
}

const char *count_pass(struct generator *g, const struct group *group)
{
    return may_repeat(g) ? text(g, "++%s[rank]", claim_for_group(g, group, group->most)) : "1";
}
