/* The members of a group hand plain data to each other: each puts `mine` in its slot of `post`, and then
 * raises its slot of `flags` to `pass`, which grows each time that the statement runs. */
#include "generator.h"

struct handover {
    struct group group;
    struct signal signal;
    const char *received;
    const char *own; /* the thread's slot */
};

static void publish(struct generator *g, const struct handover *handover, const char *value)
{
    line(g, "post[%s] = %s;", handover->own, value);
    write_signal(g, handover->signal, text(g, "flags + %s", handover->own), "pass");
}

static void declare_source(struct generator *g, const struct handover *handover, const char *rank)
{
    line(g, "const int source = %s;", slot_of(g, &handover->group, rank));
    line(g, "u32 *word = flags + source, goal = pass;");
}

/* Each waits for the one before it, or the one after it. */
static void write_chain(struct generator *g, struct handover *handover)
{
    bool is_backward = chance(g, 50);
    line(g, "const int starts = rank == %s;", is_backward ? "size - 1" : "0");
    declare_source(g, handover, is_backward ? "rank + !starts" : "rank - !starts");
    if (chance(g, 35)) {
        line(g, "u32 raised = pass;");
        line(g, "if (starts) word = &raised;");
    } else {
        line(g, "if (starts) goal = 0;");
    }
    const char *ending = open_wait(g, "member", reaches_goal(g, handover->signal));
    write_fence(g, handover->signal);
    line(g, "%s = starts ? 5 : post[source];", handover->received);
    write_interlude(g);
    publish(g, handover, text(g, "mix(%s, mine)", handover->received));
    close_wait(g, ending);
}

static void write_ring(struct generator *g, struct handover *handover)
{
    declare_source(g, handover, text(g, "(rank + %d) %% size", between(g, 1, 40)));
    line(g, "if (member) {");
    write_interlude(g);
    publish(g, handover, "mine");
    line(g, "}");
    const char *ending = open_wait(g, "member", reaches_goal(g, handover->signal));
    write_fence(g, handover->signal);
    line(g, "%s = post[source];", handover->received);
    close_wait(g, ending);
}

typedef void side_writer(struct generator *g, const struct handover *handover);

/* Whichever side of a branch an engine runs first, that is sometimes the one that waits. */
static void write_sides(struct generator *g, const struct handover *handover, side_writer *root,
                        side_writer *others)
{
    bool root_is_first = chance(g, 50);
    line(g, "if (member && rank %s root) {", root_is_first ? "==" : "!=");
    (root_is_first ? root : others)(g, handover);
    line(g, "} else if (member) {");
    (root_is_first ? others : root)(g, handover);
    line(g, "}");
}

static void give(struct generator *g, const struct handover *handover)
{
    write_interlude(g);
    publish(g, handover, "mine");
    line(g, "%s = mine;", handover->received);
}

static void take_from_root(struct generator *g, const struct handover *handover)
{
    declare_source(g, handover, "root");
    write_wait(g, reaches_goal(g, handover->signal));
    write_fence(g, handover->signal);
    line(g, "%s = post[source];", handover->received);
}

static void write_broadcast(struct generator *g, struct handover *handover)
{
    write_sides(g, handover, give, take_from_root);
}

/* Every turn looks at another address, as a loop that makes progress would. */
static void take_from_all(struct generator *g, const struct handover *handover)
{
    line(g, "for (int heard = 1, at = 0; heard < size; at = (at + 1) %% size) {");
    line(g, "const int source = %s;", slot_of(g, &handover->group, "at"));
    line(g, "if (__atomic_exchange_n(flags + source, 0, __ATOMIC_ACQUIRE)) {");
    line(g, "%s += post[source] * (2 * at + 1);", handover->received);
    line(g, "heard++;");
    line(g, "}");
    line(g, "}");
}

static void write_gathering(struct generator *g, struct handover *handover)
{
    handover->signal = pick_atomic_signal(g);
    write_sides(g, handover, take_from_all, give);
}

/* Merrill and Garland's scan with decoupled look-back. How far one looks differs, but the sum does not. */
static void write_look_back(struct generator *g, struct handover *handover)
{
    const char *flag = text(g, "flags + %s", handover->own);
    line(g, "u32 *totals = %s;", claim_for_group(g, &handover->group, handover->group.most));
    line(g, "if (member) {");
    line(g, "post[%s] = mine;", handover->own);
    write_signal(g, handover->signal, flag, "2 * pass");
    line(g, "for (int at = rank - 1; at >= 0; at--) {");
    line(g, "const int source = %s;", slot_of(g, &handover->group, "at"));
    line(g, "u32 *word = flags + source, goal = 2 * pass;");
    write_wait(g, reaches_goal(g, handover->signal));
    line(g, "const int is_total = %s > goal;", handover->signal.read);
    write_fence(g, handover->signal);
    line(g, "%s += is_total ? totals[source] : post[source];", handover->received);
    line(g, "if (is_total) break;");
    line(g, "}");
    line(g, "totals[%s] = %s + mine;", handover->own, handover->received);
    write_signal(g, handover->signal, flag, "2 * pass + 1");
    line(g, "}");
}

static void write_meeting(struct generator *g, struct handover *handover)
{
    line(g, "if (member) post[%s] = mine;", handover->own);
    write_group_barrier(g, &handover->group);
    const char *rank = text(g, "(%s + %d) %% size", ONE_OF(g, "rank", "rank", "small"), between(g, 1, 40));
    line(g, "if (member) %s = post[%s];", handover->received, slot_of(g, &handover->group, rank));
}

static void write_protocol(struct generator *g, struct handover *handover)
{
    static void (*const protocols[])(struct generator *, struct handover *) = {
        write_chain,     write_chain,     write_ring,   write_broadcast,
        write_gathering, write_look_back, write_meeting};
    const struct group *group = &handover->group;
    declare_group(g, group);
    line(g, "u32 *flags = %s;", claim_for_group(g, group, group->most));
    line(g, "u32 *post = %s;", claim_for_group(g, group, group->most));
    line(g, "const int root = %s %% size;", ONE_OF(g, "0", "(size - 1)", "small"));
    line(g, "const u32 mine = %s;", expression(g, U32, pick_spread(g)));
    /* A mask may differ each time, so its lanes have no common count of passes, and start afresh. */
    line(g, "const u32 pass = member ? %s : 1;", group->kind == LANES ? "1" : count_pass(g, group));
    if (group->kind == LANES && may_repeat(g)) {
        line(g, "if (member) flags[LANE] = 0;");
        write_group_barrier(g, group);
    }
    protocols[below(g, COUNT(protocols))](g, handover);
    /* The next pass must not overwrite what has not been read. */
    if (may_repeat(g))
        write_group_barrier(g, group);
}

bool write_handover(struct generator *g)
{
    struct handover handover = {0};
    if (!pick_group(g, &handover.group))
        return false;
    handover.signal = pick_group_signal(g, &handover.group);
    handover.received = new_name(g, "received");
    handover.own = handover.group.kind == LANES ? "LANE" : "rank";
    int first = open_surroundings(g);
    line(g, "u32 %s = 0;", handover.received);
    line(g, "{");
    write_protocol(g, &handover);
    line(g, "}");
    write_sequel(g);
    if (has_block_barrier(g) && chance(g, 35)) {
        const char *notice = text(g, "*%s", claim_for_block(g, 1));
        line(g, "if (thread == %d) %s = %s;", handover.group.first_thread, notice, handover.received);
        use_after_barrier(g, notice);
    }
    use_received(g, handover.received, VARYING);
    close_surroundings(g, first);
    return true;
}
