/* OpenMP loops whose iterations wait for earlier ones: `ordered` regions, and doacross loops. */
#include "generator.h"

enum { MAX_ITERATIONS = 70, MAX_ORDERED_TRIPS = 12, ITERATIONS_EACH = 3 };

/* Under these no iteration may depend on which thread runs it. */
static const char *loose_schedule(struct generator *g)
{
    return ONE_OF(g, "", " schedule(static)", " schedule(static, 2)", " schedule(dynamic)",
                  " schedule(dynamic, 3)", " schedule(guided)");
}

static void write_ordered_regions(struct generator *g, const char *cell)
{
    bool knows_threads = chance(g, 50);
    int chunk = chance(g, 60) ? 1 : ITERATIONS_EACH;
    int most = ITERATIONS_EACH * g->threads < MAX_ITERATIONS ? ITERATIONS_EACH * g->threads : MAX_ITERATIONS;
    const char *i = new_name(g, "i");
    line(g, "#pragma omp for ordered%s",
         knows_threads ? text(g, " schedule(static, %d)", chunk) : loose_schedule(g));
    line(g, "for (%s %s = 0; %s < %d; %s++) {", pick_index_type(g), i, i, between(g, 1, most), i);
    g->trips *= ITERATIONS_EACH;
    if (knows_threads)
        write_interlude(g);
    if (chance(g, 40))
        line(g, "if ((%s + small) %% %d)", i, between(g, 2, 4));
    line(g, "#pragma omp ordered");
    line(g, "{");
    line(g, "%s = mix(%s, %s + %s);", cell, cell, i, expression(g, U32, knows_threads ? VARYING : UNIFORM));
    if (knows_threads) {
        line(g, "SEE(%s);", cell);
        write_interlude(g);
    }
    line(g, "}");
    g->trips /= ITERATIONS_EACH;
    line(g, "}");
}

/* Each returns a cell that depends on many iterations. */
static const char *write_recurrence(struct generator *g)
{
    int distance = between(g, 1, 5), end = between(g, distance + 1, MAX_ITERATIONS);
    line(g, "u32 *cells = %s;", claim_for_block(g, end));
    line(g, "#pragma omp for ordered(1)%s", loose_schedule(g));
    line(g, "for (int at = %d; at < %d; at++) {", distance, end);
    line(g, "#pragma omp ordered depend(sink : at - %d)", distance);
    line(g, "cells[at] += mix(cells[at - %d], at + %s);", distance, operand(g, U32, UNIFORM));
    line(g, "#pragma omp ordered depend(source)");
    line(g, "}");
    return text(g, "cells[%d]", end - 1);
}

static const char *write_wavefront(struct generator *g)
{
    int rows = between(g, 2, 12), columns = between(g, 2, 6);
    line(g, "u32 *cells = %s;", claim_for_block(g, rows * columns));
    line(g, "#pragma omp for ordered(2)%s", loose_schedule(g));
    line(g, "for (int y = 1; y < %d; y++)", rows);
    line(g, "for (int x = 1; x < %d; x++) {", columns);
    line(g, "u32 *cell = cells + y * %d + x;", columns);
    line(g, "#pragma omp ordered depend(sink : y - 1, x) depend(sink : y, x - 1)");
    line(g, "*cell += mix(cell[-%d], cell[-1] + %s);", columns, operand(g, U32, UNIFORM));
    line(g, "#pragma omp ordered depend(source)");
    line(g, "}");
    return text(g, "cells[%d]", rows * columns - 1);
}

bool write_ordered_loop(struct generator *g)
{
    if (g->trips > MAX_ORDERED_TRIPS)
        return false;
    int first = open_surroundings(g);
    const char *cell;
    if (chance(g, 55)) {
        cell = text(g, "*%s", claim_for_block(g, 1));
        write_ordered_regions(g, cell);
    } else {
        cell = chance(g, 50) ? write_recurrence(g) : write_wavefront(g);
    }
    const char *received = new_name(g, "received");
    line(g, "u32 %s = %s;", received, cell);
    if (may_repeat(g))
        write_barrier_into(g, g->phase);
    use_received(g, received, UNIFORM);
    close_surroundings(g, first);
    return true;
}
