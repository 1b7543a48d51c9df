/* What goes round a wait to make it matter: values that live across it, and uses of what it brought. */
#include "generator.h"

static void declare_live_value(struct generator *g)
{
    struct variable variable = {.name = new_name(g, "kept"), .type = I32, .spread = VARYING};
    const char *value;
    switch (below(g, 4)) {
    case 0:
        write_declaration(g);
        return;
    case 1:
        /* What was loaded cannot just be computed again after the wait. */
        variable.spread = UNIFORM;
        struct value input = load_input(g, UNIFORM);
        variable.type = input.type;
        value = input.text;
        break;
    case 2:
        value = text(g, "(u16)words[block + %d] + %d * thread", below(g, 100), between(g, -2, 4));
        break;
    default:
        variable.type = pick_type(g);
        value = expression(g, variable.type, VARYING);
    }
    line(g, "%s %s = %s;", type_name(variable.type), variable.name, value);
    add_variable(g, variable);
}

int open_surroundings(struct generator *g)
{
    int first = g->variable_count;
    line(g, "{");
    for (int count = chance(g, 15) ? between(g, 6, 12) : below(g, 4); count > 0; count--)
        declare_live_value(g);
    /* Such a statement is as much code as several others. */
    g->budget -= 2;
    return first;
}

void write_sequel(struct generator *g)
{
    if (g->region.company != ALONE && has(g, WARPS) && chance(g, 40))
        write_warp_operation(g);
    if (has_block_barrier(g) && chance(g, 40))
        write_barrier_into(g, g->phase);
}

void close_surroundings(struct generator *g, int first)
{
    observe_variables(g, first);
    g->variable_count = first;
    line(g, "}");
}

void use_received(struct generator *g, const char *name, enum spread spread)
{
    add_variable(g, (struct variable){.name = name, .type = U32, .spread = spread});
    if (chance(g, 40))
        return;
    line(g, "if (%s %% 3 != %d) {", name, below(g, 3));
    if (may_nest(g))
        write_scope(g, spread == UNIFORM ? g->region : new_region(g, ALONE, NULL));
    else
        write_store(g);
    line(g, "}");
}

void use_after_barrier(struct generator *g, const char *place)
{
    const char *name = new_name(g, "agreed");
    write_barrier_into(g, g->phase);
    line(g, "u32 %s = %s;", name, place);
    write_barrier_into(g, g->phase);
    use_received(g, name, UNIFORM);
}

void write_interlude(struct generator *g)
{
    if (may_nest(g) && chance(g, 35))
        write_structured_block(g, "{");
}
