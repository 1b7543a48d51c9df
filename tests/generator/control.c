/* Branches, loops and jumps. Every loop has a bound that its body cannot change. */
#include "generator.h"

enum { MAX_TRIPS = 150, MAX_LOOP_BOUND = 6 };

/* Where a statement's body runs, and the spread of the conditions that steer it. Only uniform conditions keep
 * a region together; one that is given up may still happen to be uniform. */
struct steering {
    struct region region;
    enum spread spread;
};

static struct steering pick_steering(struct generator *g)
{
    if (g->region.company != ALONE && chance(g, 50))
        return (struct steering){g->region, UNIFORM};
    return (struct steering){new_region(g, ALONE, NULL), pick_spread(g)};
}

static int open_target(struct generator *g, enum target_kind kind, struct region region)
{
    int label = ++g->names;
    g->targets[g->target_count++] = (struct target){kind, label, region.id, g->phase, false};
    return label;
}

static void close_target(struct generator *g)
{
    const struct target *target = &g->targets[--g->target_count];
    if (target->label_used)
        line(g, "after_%d:;", target->label);
}

bool write_if(struct generator *g)
{
    struct steering steering = pick_steering(g);
    line(g, "if (%s) {", condition(g, steering.spread));
    write_scope(g, steering.region);
    if (chance(g, 20)) {
        line(g, "} else if (%s) {", condition(g, steering.spread));
        write_scope(g, steering.region);
    }
    if (chance(g, 50)) {
        line(g, "} else {");
        write_scope(g, steering.region);
    }
    line(g, "}");
    return true;
}

/* Writes a loop's first line, after its counter's declaration, and returns its last line. The counter stays
 * below `counter->limit`, and the body runs at most `bound` times. */
static const char *open_loop(struct generator *g, struct variable *counter, int bound, enum spread spread)
{
    const char *type = type_name(counter->type);
    const char *i = counter->name;
    const char *end = chance(g, 25) ? text(g, "%d", bound) : index_below(g, bound + 1, spread);
    counter->limit = bound + 2;
    int form = below(g, 8);
    if (form == 0) {
        line(g, "%s %s = %s;", type, i, end);
        line(g, "for (; %s > 0; %s%s) {", i, i, ONE_OF(g, "--", " >>= 1"));
    } else if (form == 1 && spread == VARYING && type_bits(counter->type) >= 32) {
        counter->spread = VARYING;
        counter->limit = (bound + 1) * g->threads;
        line(g, "%s %s = thread;", type, i);
        line(g, "for (; %s < %d; %s += %d) {", i, between(g, 1, bound * g->threads), i, g->threads);
    } else if (form == 2) {
        line(g, "%s %s = 0;", type, i);
        line(g, "do {");
        return text(g, "} while (++%s < %d && %s);", i, bound, condition(g, spread));
    } else if (form == 3) {
        line(g, "%s %s = 0;", type, i);
        line(g, "while (%s && %s++ < %d) {", condition(g, spread), i, bound);
    } else if (form == 4) {
        counter->spread = spread;
        line(g, "%s %s = %s;", type, i, end);
        line(g, "for (; %s < %d; %s += %d) {", i, bound, i, between(g, 1, 2));
    } else {
        line(g, "%s %s = 0;", type, i);
        line(g, "for (; %s < %s; %s++) {", i, end, i);
    }
    return "}";
}

bool write_loop(struct generator *g)
{
    int bound = between(g, 2, MAX_LOOP_BOUND);
    int trips = g->trips;
    if (trips * bound > MAX_TRIPS)
        return false;
    struct steering steering = pick_steering(g);
    struct variable counter = {.name = new_name(g, "i"), .type = pick_integer_type(g), .constant = true};
    line(g, "{");
    const char *last_line = open_loop(g, &counter, bound, steering.spread);
    struct variable *in_scope = add_variable(g, counter);
    open_target(g, LOOP, steering.region);
    g->trips *= bound;
    write_scope(g, steering.region);
    g->trips = trips;
    line(g, "%s", last_line);
    close_target(g);

    /* Threads leave at different times, each with the count that it had then. */
    if (steering.region.company == ALONE && in_scope->spread == UNIFORM)
        in_scope->spread = SEEMS_UNIFORM;
    if (chance(g, 50))
        line(g, "SEE(%s);", counter.name);
    if (chance(g, 25))
        write_scope(g, g->region);
    g->variable_count--;
    line(g, "}");
    return true;
}

bool write_switch(struct generator *g)
{
    struct steering steering = pick_steering(g);
    int cases = between(g, 2, 4);
    int spacing = chance(g, 70) ? 1 : between(g, 2, 1000);
    int fallback = below(g, 2 * cases);
    line(g, "switch (%s * %d) {", index_below(g, cases + 2, steering.spread), spacing);
    open_target(g, SWITCH, steering.region);
    for (int i = 0; i < cases; i++) {
        if (i == 0 && chance(g, 40))
            line(g, "case %d:", cases * spacing);
        line(g, "%s: {", i == fallback ? "default" : text(g, "case %d", i * spacing));
        write_scope(g, steering.region);
        line(g, "}%s", chance(g, 70) ? " break;" : "");
    }
    line(g, "}");
    close_target(g);
    return true;
}

/* A block that exists to be jumped out of. */
bool write_block(struct generator *g)
{
    struct steering steering = pick_steering(g);
    open_target(g, BLOCK, steering.region);
    for (int parts = 2; parts > 0; parts--) {
        line(g, "{");
        write_scope(g, steering.region);
        line(g, "}");
    }
    close_target(g);
    return true;
}

/* A statement that leaves `target`, or starts its next round; null if that takes a goto and there are none.
 */
static const char *jump_to(struct generator *g, struct target *target)
{
    bool in_loop = false;
    bool in_switch = false;
    for (const struct target *inner = target + 1; inner < g->targets + g->target_count; inner++) {
        in_loop |= inner->kind == LOOP;
        in_switch |= inner->kind == SWITCH;
    }
    if (target->kind == LOOP && !in_loop && chance(g, 45))
        return "continue;";
    if (target->kind != BLOCK && !in_loop && !in_switch)
        return "break;";
    if (!has(g, GOTOS))
        return NULL;
    target->label_used = true;
    return text(g, "goto after_%d;", target->label);
}

static bool may_exit(const struct generator *g)
{
    if (!has(g, RETURNS) || !(g->function.callee || g->function.exit))
        return false;
    /* A thread of a bare kernel may end anywhere, unless the masks of its warp would have to know. */
    return g->region.id == g->function.exit_region || (g->bare && !g->function.callee && !has(g, WARPS));
}

bool write_jump(struct generator *g)
{
    struct target *target = NULL;
    for (int i = g->function.first_target, seen = 0; i < g->target_count; i++)
        if (g->targets[i].region == g->region.id && below(g, ++seen) == 0)
            target = &g->targets[i];
    const char *jump = target && chance(g, 85) ? jump_to(g, target) : NULL;
    if (!jump && !(may_exit(g) && chance(g, 15 + 15 * g->function.depth)))
        return false;

    enum spread spread = g->region.company == ALONE ? pick_spread(g) : UNIFORM;
    const char *test = condition(g, spread);
    /* What follows an exit should still run in most threads. */
    line(g, "if (%s) {", jump ? test : text(g, "%s && %s", test, condition(g, spread)));
    if (chance(g, 40))
        write_assignment(g);
    int phase = g->phase;
    if (jump) {
        settle(g, target->phase);
        line(g, "%s", jump);
    } else {
        write_exit(g);
    }
    g->phase = phase;
    line(g, "}");
    return true;
}

/* Labelled blocks that jump among each other. The first cycle has two entries, so it is irreducible. */
bool write_goto_web(struct generator *g)
{
    enum { FUEL = 3 };
    int trips = g->trips;
    if (trips * (FUEL + 1) > MAX_TRIPS)
        return false;
    struct steering steering = pick_steering(g);
    int blocks = between(g, 2, 4);
    int web = open_target(g, BLOCK, steering.region);
    line(g, "{");
    line(g, "int fuel_%d = %d;", web, FUEL);
    line(g, "if (%s) goto web_%d_%d;", condition(g, steering.spread), web, between(g, 1, blocks - 1));
    g->trips *= FUEL + 1;
    for (int i = 0; i < blocks; i++) {
        line(g, "web_%d_%d: {", web, i);
        write_scope(g, steering.region);
        line(g, "}");
        int next = i == blocks - 1 ? 0 : below(g, blocks);
        const char *toll = next <= i ? text(g, " && fuel_%d-- > 0", web) : "";
        if (next != i + 1)
            line(g, "if (%s%s) goto web_%d_%d;", condition(g, steering.spread), toll, web, next);
    }
    g->trips = trips;
    line(g, "SEE(fuel_%d);", web);
    line(g, "}");
    close_target(g);
    return true;
}

/* Code that no thread reaches, and that would not come back if it ran under an empty mask. */
bool write_dead_end(struct generator *g)
{
    line(g, "if ((int)%s < zero) %s", index_below(g, g->threads, pick_spread(g)),
         ONE_OF(g, "__builtin_trap();", "for (;;) {}", "((u32 *)far)[0x80000000] = 1;",
                "while (zero == 0) ((u32 *)far)[0x80000000 + small]++;"));
    return true;
}
