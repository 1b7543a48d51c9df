/* The ways to raise a flag and to read it, so that what came before the one is seen after the other. */
#include "generator.h"

/* Each `critical` walks through all the threads of the block. */
enum { MAX_CRITICAL_THREADS = 96, MAX_CRITICAL_MEMBERS = 4 };

static const char *pick_fence(struct generator *g)
{
    return ONE_OF(g, "flush()", "__atomic_thread_fence(__ATOMIC_ACQ_REL)", "ON_DEVICE(__nvvm_membar_gl())");
}

struct signal pick_atomic_signal(struct generator *g)
{
    if (chance(g, 25))
        return (struct signal){"__atomic_load_n(word, __ATOMIC_RELAXED)", "write_relaxed",
                               .fence = pick_fence(g)};
    struct signal signal = {0};
    signal.read = ONE_OF(
        g, "__atomic_load_n(word, __ATOMIC_ACQUIRE)", "__atomic_load_n(word, __ATOMIC_SEQ_CST)",
        "__atomic_fetch_add(word, 0, __ATOMIC_SEQ_CST)", "__atomic_fetch_add(word, zero, __ATOMIC_ACQUIRE)",
        "read_by_directive(word)", "read_by_swap(word)");
    signal.write = ONE_OF(g, "write_release", "write_by_exchange", "write_by_maximum", "write_by_directive");
    return signal;
}

struct signal pick_signal(struct generator *g)
{
    if (chance(g, 75))
        return pick_atomic_signal(g);
    return (struct signal){"*(volatile u32 *)word", "write_volatile", .fence = pick_fence(g)};
}

struct signal pick_group_signal(struct generator *g, const struct group *group)
{
    bool is_small = g->threads <= MAX_CRITICAL_THREADS && group->most <= MAX_CRITICAL_MEMBERS;
    /* Nothing makes `critical` fair, so pollers that never paused could keep the writer out for long. */
    if (may_enter_critical(g) && is_small && chance(g, 40))
        return (struct signal){"(PAUSE(), read_in_critical(word))", "write_in_critical", .is_critical = true};
    if (chance(g, 93))
        return pick_signal(g);
    /* The idiom of OpenMP 2.5, which had no atomic reads. */
    return (struct signal){"(flush(), *word)", "write_and_flush", .fence = "flush()", .is_racy = true};
}

bool may_enter_critical(const struct generator *g)
{
    return g->is_team && g->is_parallel;
}

struct attempt reaches_goal(struct generator *g, struct signal signal)
{
    return (struct attempt){text(g, "%s >= goal", signal.read), signal.is_critical};
}

void write_fence(struct generator *g, struct signal signal)
{
    if (signal.fence)
        line(g, "%s;", signal.fence);
}

void write_signal(struct generator *g, struct signal signal, const char *flag, const char *value)
{
    g->is_racy |= signal.is_racy;
    write_fence(g, signal);
    line(g, "%s(%s, %s);", signal.write, flag, value);
}
