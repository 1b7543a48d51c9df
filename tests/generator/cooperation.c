/* What threads do together: barriers and OpenMP's worksharing. */
#include "generator.h"
#include "sizes.h"

void write_barrier_into(struct generator *g, int phase)
{
    if (g->bare)
        line(g, "%s;",
             ONE_OF(g, "ompx_sync_block_acq_rel()", "ompx_sync_block(ompx_seq_cst)",
                    "ompx_sync_block_acq_rel()"));
    else
        line(g, "#pragma omp barrier");
    g->phase = phase;
}

void settle(struct generator *g, int phase)
{
    if (g->phase != phase)
        write_barrier_into(g, phase);
}

static int another_phase(struct generator *g)
{
    return (g->phase + between(g, 1, PHASES - 1)) % PHASES;
}

bool has_block_barrier(const struct generator *g)
{
    return g->region.company == WHOLE_BLOCK && has(g, BARRIERS);
}

void begin_another_phase(struct generator *g)
{
    g->phase = another_phase(g);
    struct value value = load_array(g, pick_spread(g));
    if (value.text)
        line(g, "SEE(%s);", value.text);
}

/* A store before it and a load after it make it matter. */
bool write_barrier(struct generator *g)
{
    if (chance(g, 50))
        write_store(g);
    write_barrier_into(g, g->phase);
    begin_another_phase(g);
    return true;
}

/* The two sides of a divergent branch meet at different calls. */
bool write_divergent_barrier(struct generator *g)
{
    int before = g->phase;
    int after = another_phase(g);
    const char *test = chance(g, 30) ? "thread / 32 % 2" : condition(g, VARYING);
    bool has_operation = has(g, WARPS) && chance(g, 50);
    struct warp_operation operation = pick_warp_operation(g);
    for (int side = 0; side < 2; side++) {
        line(g, "%s {", side ? "} else" : text(g, "if (%s)", test));
        g->phase = before;
        write_scope(g, new_region(g, ALONE, NULL));
        line(g, "ompx_sync_block_divergent(ompx_acq_rel);");
        g->phase = after;
        if (has_operation)
            write_warp_call(g, &operation);
        write_scope(g, new_region(g, ALONE, NULL));
    }
    line(g, "}");
    return true;
}

/* Some threads of a bare kernel end, and the rest go on to barriers and warp operations without them. */
bool write_retirement(struct generator *g)
{
    if (!g->bare || !g->function.exit)
        return false;
    line(g, "{");
    const char *test =
        chance(g, 40) ? "id >= count" : text(g, "%s && %s", condition(g, VARYING), "h % 3 == 0");
    line(g, "int retires = %s;", test);
    if (has(g, WARPS))
        line(g, "live = ompx_ballot_sync(live, !retires);");
    line(g, "if (retires) {");
    write_exit(g);
    line(g, "}");
    line(g, "}");
    return true;
}

/* Only a static schedule with a chunk size says which thread runs an iteration. */
static void write_shared_loop(struct generator *g)
{
    enum { ROUNDS = 3 };
    int chunk = between(g, 1, ROUNDS);
    int end = between(g, 1, chunk * g->threads);
    const char *i = new_name(g, "i");
    const char *nowait = ONE_OF(g, "", " nowait");
    const char *loop = text(g, "for (%s %s = 0; %s < %d; %s++) {", pick_index_type(g), i, i, end, i);
    if (chance(g, 40)) {
        line(g, "#pragma omp for%s%s",
             ONE_OF(g, "", " schedule(static)", " schedule(dynamic, 3)", " schedule(guided)"), nowait);
        line(g, "%s", loop);
        line(g, "add_to_tally(tally, %s ^ %s);", i, operand(g, U32, UNIFORM));
        line(g, "}");
        return;
    }
    line(g, "#pragma omp for schedule(static, %d)%s", chunk, nowait);
    add_variable(
        g, (struct variable){.name = i, .type = I32, .spread = VARYING, .limit = end, .constant = true});
    g->trips *= ROUNDS;
    write_structured_block(g, loop);
    g->trips /= ROUNDS;
    g->variable_count--;
}

bool write_worksharing(struct generator *g)
{
    switch (below(g, 6)) {
    case 0:
        line(g, "#pragma omp masked filter(%d)", below(g, g->threads));
        write_structured_block(g, "{");
        break;
    case 1:
        line(g, "#pragma omp single%s", ONE_OF(g, "", " nowait"));
        line(g, "add_to_tally(tally, %s);", expression(g, U32, UNIFORM));
        break;
    case 2:
        line(g, "if (%s) {", condition(g, VARYING));
        line(g, "#pragma omp critical");
        line(g, "tally[%d + block] += %s;", TALLY_BLOCKS, expression(g, U32, VARYING));
        line(g, "}");
        break;
    default:
        write_shared_loop(g);
    }
    return true;
}
