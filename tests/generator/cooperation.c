/* What threads do together: barriers, warp operations and OpenMP's worksharing. */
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

/* A store before it and a load after it make it matter. */
bool write_barrier(struct generator *g)
{
    if (chance(g, 50))
        write_store(g);
    write_barrier_into(g, another_phase(g));
    struct value value = load_array(g, pick_spread(g));
    if (value.text)
        line(g, "SEE(%s);", value.text);
    return true;
}

/* The two sides of a divergent branch meet at different calls. */
bool write_divergent_barrier(struct generator *g)
{
    int before = g->phase;
    int after = another_phase(g);
    const char *test = chance(g, 30) ? "thread / 32 % 2" : condition(g, VARYING);
    for (int side = 0; side < 2; side++) {
        line(g, "%s {", side ? "} else" : text(g, "if (%s)", test));
        g->phase = before;
        write_scope(g, new_region(g, ALONE, NULL));
        line(g, "ompx_sync_block_divergent(ompx_acq_rel);");
        g->phase = after;
        write_scope(g, new_region(g, ALONE, NULL));
    }
    line(g, "}");
    return true;
}

static struct value shuffle_down(struct generator *g)
{
    static const struct value variants[] = {{"i", I32}, {"f", F32}, {"l", I64}, {"d", F64}};
    struct value variant = variants[below(g, COUNT(variants))];
    const char *value = operand(g, variant.type, pick_spread(g));
    const char *delta = chance(g, 50) ? text(g, "%d", 1 << below(g, 5)) : index_below(g, 32, pick_spread(g));
    int width = chance(g, 60) ? 32 : 2 << below(g, 4);
    return (struct value){
        text(g, "SHUFFLE_DOWN(%s, %s, %s, %s, %d)", variant.text, g->region.mask, value, delta, width),
        variant.type};
}

static struct value warp_value(struct generator *g)
{
    const char *mask = g->region.mask;
    int choice = below(g, 10);
    if (choice < 3)
        return shuffle_down(g);
    if (choice < 5)
        return (struct value){text(g, "ompx_ballot_sync(%s, %s)", mask, condition(g, pick_spread(g))), U64};
    const char *value = operand(g, U32, pick_spread(g));
    if (choice == 5)
        return (struct value){
            text(g, "%s(%s, %s %% 5)", ONE_OF(g, "read_first_lane", "match_any"), mask, value), U32};
    const char *lane = index_below(g, 32, pick_spread(g));
    if (choice == 6)
        return (struct value){text(g, "pass_in_memory(%s, %s, %s, mailboxes + thread)", mask, value, lane),
                              U32};
    const char *function = ONE_OF(g, "shuffle_index", "shuffle_up", "shuffle_xor");
    return (struct value){text(g, "%s(%s, %s, %s)", function, mask, value, lane), U32};
}

static bool is_plain_varying(const struct generator *g, const struct variable *variable)
{
    (void)g;
    return variable->shape == SCALAR && variable->spread == VARYING && !variable->constant &&
           !variable->limit;
}

bool write_warp_operation(struct generator *g)
{
    struct value value = warp_value(g);
    const struct variable *variable = pick_variable(g, VARYING, is_plain_varying);
    line(g, "{");
    line(g, "%s received = %s;", type_name(value.type), value.text);
    line(g, "SEE(received);");
    if (variable && chance(g, 60))
        line(g, "%s = %s;", variable->name,
             convert(g, (struct value){"received", value.type}, variable->type));
    line(g, "}");
    return true;
}

/* A divergent branch whose sides know their lanes. */
bool write_masked_if(struct generator *g)
{
    const char *taken = new_name(g, "taken");
    const char *mask = new_name(g, "mask");
    line(g, "int %s = %s;", taken, condition(g, VARYING));
    line(g, "u64 %s = ompx_ballot_sync(%s, %s);", mask, g->region.mask, taken);
    line(g, "if (%s) {", taken);
    write_scope(g, new_region(g, SOME_LANES, mask));
    if (chance(g, 60)) {
        line(g, "} else {");
        write_scope(g, new_region(g, SOME_LANES, text(g, "(%s & ~%s)", g->region.mask, mask)));
    }
    line(g, "}");
    return true;
}

/* A divergent loop that knows which lanes are still in it. */
bool write_masked_loop(struct generator *g)
{
    enum { BOUND = 4, MAX_OUTER_TRIPS = 30 };
    int trips = g->trips;
    if (trips > MAX_OUTER_TRIPS)
        return false;
    const char *mask = new_name(g, "mask");
    const char *i = new_name(g, "i");
    line(g, "for (u64 %s = %s, %s = 0; %s < %d; %s++) {", mask, g->region.mask, i, i, BOUND, i);
    add_variable(g, (struct variable){.name = i, .type = U64, .limit = BOUND, .constant = true});
    line(g, "int stays = %s < %s;", i, index_below(g, BOUND + 1, VARYING));
    line(g, "%s = ompx_ballot_sync(%s, stays);", mask, mask);
    line(g, "if (!stays) break;");
    g->trips *= BOUND;
    write_scope(g, new_region(g, SOME_LANES, mask));
    g->trips = trips;
    g->variable_count--;
    line(g, "}");
    return true;
}

/* Some threads of a bare kernel end, and the rest go on to barriers and warp operations without them. */
bool write_retirement(struct generator *g)
{
    if (!g->bare || g->function.callee)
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

/* No jump may leave an OpenMP construct. */
static void write_structured_block(struct generator *g, const char *first_line)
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
