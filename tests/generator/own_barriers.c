/* Barriers that a kernel makes for itself: by hand, for the whole grid, or by counting warps. */
#include "generator.h"

/* The device library has the barriers below the first. */
enum { FIRST_BARRIER_NUMBER = 2, BARRIER_NUMBERS = 16, MAX_SNAPSHOT = 48 };

static void wait_for_goal(struct generator *g, struct signal signal)
{
    write_wait(g, reaches_goal(g, signal));
    write_fence(g, signal);
}

static void meet_at_counter(struct generator *g, const struct group *group)
{
    line(g, "u32 *word = %s;", claim_for_group(g, group, 1));
    line(g, "u32 goal = (__atomic_fetch_add(word, 1, __ATOMIC_ACQ_REL) / size + 1) * size;");
    wait_for_goal(g, pick_atomic_signal(g));
}

/* One loop both updates the counter and waits for it. */
static void meet_by_swap(struct generator *g, const struct group *group)
{
    line(g, "u32 *word = %s;", claim_for_group(g, group, 1));
    line(g, "u32 goal = %s * size;", count_pass(g, group));
    line(g, "for (int counted = 0;;) {");
    line(g, "u32 arrived = __atomic_load_n(word, __ATOMIC_ACQUIRE);");
    line(g, "if (arrived >= goal) break;");
    line(g, "if (!counted) counted = try_swap(word, arrived, arrived + 1);");
    line(g, "}");
}

/* The last to come resets the count, and lets the others go. */
static void meet_at_gate(struct generator *g, const struct group *group)
{
    struct signal signal = pick_signal(g);
    line(g, "u32 *word = %s;", claim_for_group(g, group, 2));
    line(g, "u32 goal = %s + 1;", signal.read);
    line(g, "if (__atomic_add_fetch(word + 1, 1, __ATOMIC_ACQ_REL) != size) {");
    wait_for_goal(g, signal);
    line(g, "} else {");
    line(g, "write_relaxed(word + 1, 0);");
    write_signal(g, signal, "word", "goal");
    line(g, "}");
}

static void meet_by_snapshot(struct generator *g, const struct group *group)
{
    struct signal signal = pick_signal(g);
    line(g, "u32 *arrivals = %s, copy[%d];", claim_for_group(g, group, group->most), group->most);
    line(g, "u32 goal = %s;", count_pass(g, group));
    write_signal(g, signal, "arrivals + rank", "goal");
    line(g, "for (int present = 0; present < size;) {");
    line(g, "for (u32 *word = arrivals; word < arrivals + size; word++) copy[word - arrivals] = %s;",
         signal.read);
    line(g, "for (present = 0; present < size && copy[present] >= goal;) present++;");
    line(g, "}");
    write_fence(g, signal);
}

/* The dissemination barrier of Hensgen, Finkel and Manber. */
static void meet_in_steps(struct generator *g, const struct group *group)
{
    struct signal signal = pick_group_signal(g, group);
    line(g, "u32 *steps = %s;", claim_for_group(g, group, group->most));
    line(g, "for (u32 distance = 1, goal = 32 * %s; distance < size; distance *= 2, goal++) {",
         count_pass(g, group));
    write_signal(g, signal, "steps + rank", "goal");
    line(g, "u32 *word = steps + (rank + distance) %% size;");
    wait_for_goal(g, signal);
    line(g, "}");
}

void write_group_barrier(struct generator *g, const struct group *group)
{
    static void (*const ways[])(struct generator *, const struct group *) = {
        meet_at_counter, meet_at_gate, meet_in_steps, meet_by_swap, meet_by_snapshot};
    enum { WAYS_FOR_MANY = 3 };
    line(g, "if (member) {");
    if (group->kind == LANES)
        line(g, "MEET_LANES(%s);", g->region.mask);
    else
        ways[below(g, group->most <= MAX_SNAPSHOT ? COUNT(ways) : WAYS_FOR_MANY)](g, group);
    line(g, "}");
}

static void write_meeting_of(struct generator *g, const struct group *group)
{
    line(g, "{");
    declare_group(g, group);
    write_group_barrier(g, group);
    line(g, "}");
}

/* It begins a phase as a real barrier does, so all the block's arrays depend on it. */
bool write_handmade_barrier(struct generator *g)
{
    struct group group;
    if (!find_whole_block(g, &group))
        return false;
    int first = open_surroundings(g);
    write_store(g);
    write_meeting_of(g, &group);
    begin_another_phase(g);
    write_sequel(g);
    close_surroundings(g, first);
    return true;
}

static void meet_grid(struct generator *g)
{
    struct group leaders = block_leaders(g);
    write_barrier_into(g, g->phase);
    write_meeting_of(g, &leaders);
    write_barrier_into(g, g->phase);
}

bool write_grid_barrier(struct generator *g)
{
    if (!has_whole_grid(g))
        return false;
    int first = open_surroundings(g);
    int total = g->threads * g->blocks;
    const char *post = claim_for_grid(g, total);
    const char *received = new_name(g, "received");
    enum spread spread = chance(g, 50) ? UNIFORM : VARYING;
    line(g, "%s[id] = %s;", post, expression(g, U32, VARYING));
    meet_grid(g);
    line(g, "u32 %s = %s[(%s + %d) %% %d];", received, post, index_below(g, total, spread), below(g, total),
         total);
    if (may_repeat(g))
        meet_grid(g);
    use_received(g, received, spread);
    close_surroundings(g, first);
    return true;
}

/* Other loops may take more turns in one block than in another, so they cannot hold waits between blocks. */
bool write_grid_loop(struct generator *g)
{
    enum { ROUNDS = 3 };
    if (!has_whole_grid(g) || g->trips > ROUNDS)
        return false;
    const char *i = new_name(g, "i");
    line(g, "for (int %s = 0; %s < %s; %s++) {", i, i, ONE_OF(g, "2", "3 + zero", "2 + small % 2"), i);
    add_variable(g, (struct variable){.name = i, .type = I32, .limit = ROUNDS, .constant = true});
    g->trips *= ROUNDS;
    if (has(g, BARRIERS | OWN_BARRIERS) && chance(g, 50))
        write_grid_barrier(g);
    else
        write_handover(g);
    g->grid_depth++;
    write_scope(g, new_region(g, WHOLE_BLOCK, g->region.mask));
    g->grid_depth--;
    g->trips /= ROUNDS;
    g->variable_count--;
    line(g, "}");
    return true;
}

/* Barriers with one number would mix up their warps, so each statement has its own. Returns 0 for none. */
static int claim_barrier_numbers(struct generator *g, int count)
{
    int first = FIRST_BARRIER_NUMBER + g->barrier_numbers;
    if (!g->bare || first + count > BARRIER_NUMBERS)
        return 0;
    g->barrier_numbers += count;
    return first;
}

bool write_counted_barrier(struct generator *g)
{
    int number = claim_barrier_numbers(g, 1);
    if (!number)
        return false;
    write_store(g);
    line(g, "MEET_WARPS(%d, %d%s);", number, g->threads, ONE_OF(g, "", " + zero"));
    begin_another_phase(g);
    return true;
}

static void exchange_among_warps(struct generator *g, const char *received, const char *number,
                                 const char *start, const char *size)
{
    line(g, "post[thread] = %s;", expression(g, U32, VARYING));
    line(g, "MEET_WARPS(%s, %s);", number, size);
    line(g, "%s = post[%s + (thread + %d) %% %s];", received, start, between(g, 1, 70), size);
    write_interlude(g);
    if (may_repeat(g) || chance(g, 30))
        line(g, "MEET_WARPS(%s, %s);", number, size);
}

/* The block's lower and upper warps each meet among themselves, or one part does while the other goes on. */
bool write_split_barrier(struct generator *g)
{
    int number = g->threads > g->warp ? claim_barrier_numbers(g, 2) : 0;
    if (!number)
        return false;
    int first = open_surroundings(g);
    int split = g->warp * between(g, 1, (g->threads - 1) / g->warp);
    const char *received = new_name(g, "received");
    line(g, "u32 *post = %s, %s = 0;", claim_for_block(g, g->threads), received);
    if (chance(g, 30)) {
        line(g, "const int upper = thread >= %d, size = upper ? %d : %d;", split, g->threads - split, split);
        exchange_among_warps(g, received, text(g, "%d + upper", number), text(g, "upper * %d", split),
                             "size");
    } else {
        int parts = between(g, 1, 3);
        line(g, "if (thread < %d) {", split);
        if (parts & 1)
            exchange_among_warps(g, received, text(g, "%d", number), "0", text(g, "%d", split));
        line(g, "} else {");
        if (parts & 2)
            exchange_among_warps(g, received, text(g, "%d", number + 1), text(g, "%d", split),
                                 text(g, "%d", g->threads - split));
        line(g, "}");
    }
    write_sequel(g);
    use_received(g, received, VARYING);
    close_surroundings(g, first);
    return true;
}
