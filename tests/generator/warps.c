/* Shuffles, ballots and matches, and the branches and loops that know which lanes take part in them. */
#include "generator.h"

struct warp_operation pick_warp_operation(struct generator *g)
{
    static const struct value downs[] = {{"i", I32}, {"f", F32}, {"l", I64}, {"d", F64}};
    int choice = below(g, 10);
    if (choice < 3) {
        struct value down = downs[below(g, COUNT(downs))];
        return (struct warp_operation){SHUFFLE_DOWN, down.text, down.type};
    }
    if (choice < 5)
        return (struct warp_operation){BALLOT, "ompx_ballot_sync", U64};
    if (choice == 5)
        return (struct warp_operation){COMPARISON, ONE_OF(g, "read_first_lane", "match_any"), U32};
    if (choice == 6)
        return (struct warp_operation){THROUGH_MEMORY, "pass_in_memory", U32};
    return (struct warp_operation){SHUFFLE, ONE_OF(g, "shuffle_index", "shuffle_up", "shuffle_xor"), U32};
}

static struct value warp_value(struct generator *g, const struct warp_operation *operation)
{
    const char *mask = g->region.mask, *name = operation->name;
    enum type type = operation->type;
    if (operation->kind == BALLOT)
        return (struct value){text(g, "%s(%s, %s)", name, mask, condition(g, pick_spread(g))), type};
    const char *value = operand(g, type, pick_spread(g));
    if (operation->kind == COMPARISON)
        return (struct value){text(g, "%s(%s, %s %% 5)", name, mask, value), type};
    if (operation->kind == SHUFFLE_DOWN) {
        const char *delta = chance(g, 50) ? text(g, "%d", 1 << below(g, __builtin_ctz(g->warp)))
                                          : index_below(g, g->warp, pick_spread(g));
        int width = chance(g, 60) ? g->warp : 2 << below(g, 4);
        return (struct value){text(g, "SHUFFLE_DOWN(%s, %s, %s, %s, %d)", name, mask, value, delta, width),
                              type};
    }
    const char *lane = index_below(g, g->warp, pick_spread(g));
    const char *mailbox = operation->kind == THROUGH_MEMORY ? ", mailboxes + thread" : "";
    return (struct value){text(g, "%s(%s, %s, %s%s)", name, mask, value, lane, mailbox), type};
}

static bool is_plain_varying(const struct generator *g, const struct variable *variable)
{
    (void)g;
    return variable->shape == SCALAR && variable->spread == VARYING && !variable->constant &&
           !variable->limit;
}

void write_warp_call(struct generator *g, const struct warp_operation *operation)
{
    struct value value = warp_value(g, operation);
    const struct variable *variable = pick_variable(g, VARYING, is_plain_varying);
    line(g, "{");
    line(g, "%s received = %s;", type_name(value.type), value.text);
    line(g, "SEE(received);");
    if (variable && chance(g, 60))
        line(g, "%s = %s;", variable->name,
             convert(g, (struct value){"received", value.type}, variable->type));
    line(g, "}");
}

bool write_warp_operation(struct generator *g)
{
    struct warp_operation operation = pick_warp_operation(g);
    write_warp_call(g, &operation);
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

static void write_sides(struct generator *g, const struct warp_operation *operation)
{
    int sides = between(g, 2, 3);
    for (int side = 0; side < sides; side++) {
        if (side == sides - 1)
            line(g, "} else {");
        else
            line(g, "%sif (%s) {", side ? "} else " : "",
                 chance(g, 40) ? text(g, "thread %% %d == 0", between(g, 2, 5)) : condition(g, VARYING));
        write_interlude(g);
        write_warp_call(g, operation);
        write_interlude(g);
    }
    line(g, "}");
}

static void write_turns(struct generator *g, const struct warp_operation *operation)
{
    enum { BOUND = 4 };
    const char *i = new_name(g, "i");
    line(g, "const int own_turn = %s;", chance(g, 40) ? "thread % 4" : index_below(g, BOUND, VARYING));
    line(g, "for (int %s = 0; %s < %d%s; %s++) {", i, i, BOUND, ONE_OF(g, "", " + zero"), i);
    /* The lanes that meet have different counts, though all in any one turn have the same. */
    add_variable(g, (struct variable){
                        .name = i, .type = I32, .spread = SEEMS_UNIFORM, .limit = BOUND, .constant = true});
    g->trips *= BOUND;
    write_interlude(g);
    line(g, "if (%s == own_turn) {", i);
    write_warp_call(g, operation);
    if (chance(g, 30))
        line(g, "break;");
    line(g, "}");
    g->trips /= BOUND;
    g->variable_count--;
    line(g, "}");
}

/* Lanes meet if they ask for one operation under one mask, at whichever call and in whichever turn. */
bool write_meeting_apart(struct generator *g)
{
    enum { MAX_OUTER_TRIPS = 30 };
    if (g->trips > MAX_OUTER_TRIPS)
        return false;
    struct warp_operation operation = pick_warp_operation(g);
    int first = open_surroundings(g);
    (chance(g, 55) ? write_sides : write_turns)(g, &operation);
    write_sequel(g);
    close_surroundings(g, first);
    return true;
}
