/* Warp-synchronous code, which counts on the lanes of a warp passing their volatile accesses in step. Lanes
 * start from a meeting, and one that skips an access has none left before the next meeting. */
#include "generator.h"

enum { MAX_STEPPING_THREADS = 20000 };

static void meet(struct generator *g)
{
    if (has(g, WARPS) && chance(g, 50))
        line(g, "MEET_LANES(%s);", g->region.mask);
    else
        write_barrier_into(g, g->phase);
}

static void write_addition(struct generator *g, const char *from)
{
    if (chance(g, 25))
        line(g, "add_in_step(strip, lane, %s);", from);
    else
        line(g, "strip[lane] %s= strip[%s];", ONE_OF(g, "+", "+", "^"), from);
}

static void write_steps(struct generator *g, const char *received)
{
    switch (below(g, 4)) {
    case 0:
        line(g, "for (int step = WARP / 2%s; step > 0; step /= 2)", ONE_OF(g, "", " + zero"));
        write_addition(g, "(lane + step) % width");
        break;
    case 1:
        line(g, "for (int step = 1; step <= lane; step *= 2)");
        write_addition(g, "lane - step");
        break;
    case 2:
        for (int steps = between(g, 1, 4); steps > 0; steps--)
            write_addition(g, text(g, "(lane ^ %d) %% width", between(g, 1, g->warp - 1)));
        break;
    default:
        line(g, "for (int step = 0; step < %s; step++) {", ONE_OF(g, "2", "small", "20 + zero"));
        line(g, "strip[lane] = %s + thread;", received);
        line(g, "%s = mix(%s, strip[(lane + step + %d) %% width]);", received, received,
             between(g, 1, g->warp - 1));
        line(g, "}");
    }
}

bool write_in_step(struct generator *g)
{
    if (g->threads * g->blocks * g->trips > MAX_STEPPING_THREADS)
        return false;
    g->is_racy = true;
    int first = open_surroundings(g);
    const char *received = new_name(g, "received");
    line(g,
         "const int lane = thread %% WARP, rest = %d - (thread - lane), width = rest < WARP ? rest : WARP;",
         g->threads);
    line(g, "volatile u32 *strip = %s + (thread - lane);", claim_for_block(g, g->threads));
    line(g, "u32 %s = %s;", received, expression(g, U32, VARYING));
    line(g, "strip[lane] = %s;", received);
    meet(g);
    line(g, "if (%s) {", ONE_OF(g, "1", "thread < WARP", "thread / WARP % 2 == 0"));
    write_steps(g, received);
    line(g, "}");
    meet(g);
    line(g, "%s += strip[%s];", received, ONE_OF(g, "0", "lane", "width - 1 - lane"));
    if (may_repeat(g))
        meet(g);
    use_received(g, received, VARYING);
    close_surroundings(g, first);
    return true;
}
