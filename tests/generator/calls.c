/* Functions, each made at its first call to suit that place, and called again wherever it also fits. */
#include <stdlib.h>

#include "base/error.h"
#include "generator.h"
#include "sizes.h"

enum { RECURSION_DEPTH = 3, MAX_CALLER_TRIPS = 30, MAX_RECURSION_TRIPS = MAX_CALLER_TRIPS / 4 };

const char *context_parameters(struct generator *g)
{
    const char *list = "CONTEXT_PARAMETERS";
    for (int i = 0; i < g->array_count; i++)
        list = text(g, "%s, %s *%s", list, type_name(g->arrays[i].type), g->arrays[i].name);
    return text(g, "%s%s%s%s%s", list, has(g, WARPS) ? ", u32 *mailboxes" : "",
                has_scratch(g) ? ", u32 *scratch" : "", has_board(g) ? ", u32 *board" : "",
                has_library_locks(g) ? ", union library_lock *library_locks" : "");
}

const char *context_arguments(struct generator *g)
{
    const char *list = "CONTEXT_ARGUMENTS";
    for (int i = 0; i < g->array_count; i++)
        list = text(g, "%s, %s", list, g->arrays[i].name);
    return text(g, "%s%s%s%s%s", list, has(g, WARPS) ? ", mailboxes" : "", has_scratch(g) ? ", scratch" : "",
                has_board(g) ? ", board" : "", has_library_locks(g) ? ", library_locks" : "");
}

static void add_id(struct generator *g, const char *name, enum spread spread, int limit)
{
    add_variable(
        g, (struct variable){.name = name, .type = I32, .spread = spread, .limit = limit, .constant = true});
}

void add_context_variables(struct generator *g)
{
    int total = g->threads * g->blocks;
    add_id(g, "small", UNIFORM, SMALL_LIMIT);
    add_id(g, "count", UNIFORM, total + 1);
    add_id(g, "block", UNIFORM, g->blocks);
    add_id(g, "id", VARYING, total);
    add_id(g, "thread", VARYING, g->threads);
    add_id(g, "tx", VARYING, g->block[0]);
    if (g->block[1] > 1)
        add_id(g, "ty", VARYING, g->block[1]);
    if (g->block[2] > 1)
        add_id(g, "tz", VARYING, g->block[2]);
    if (g->bare)
        add_id(g, "(ompx_block_id_x() * ompx_block_dim_x() + ompx_thread_id_x())", VARYING,
               g->grid[0] * g->block[0]);
    add_variable(g, (struct variable){.name = "wide", .type = U64, .constant = true});
    add_variable(g, (struct variable){.name = "h", .type = U32, .spread = VARYING, .constant = true});
}

static const char *declared_type(struct generator *g, const struct variable *variable)
{
    if (variable->shape == RECORD)
        return "struct record";
    return text(g, "%s%s", type_name(variable->type), variable->shape == ARRAY ? " *" : "");
}

static const char *value_for(struct generator *g, const struct variable *variable)
{
    if (variable->shape == RECORD)
        return record_value(g);
    if (variable->limit)
        return index_below(g, variable->limit, variable->spread);
    return expression(g, variable->type, variable->spread);
}

void write_exit(struct generator *g)
{
    const struct callee *callee = g->function.callee;
    if (!callee) {
        line(g, "REPORT();");
        line(g, "%s", g->function.exit);
        return;
    }
    settle(g, callee->phase);
    line(g, "*trace = h;");
    line(g, "return %s;", value_for(g, &callee->result));
}

/* Makes the call, and hands the result to a few statements. */
static void write_call_of(struct generator *g, const struct callee *callee, const char *depth)
{
    int first = g->variable_count;
    const char *arguments = text(g, "%s, &h", context_arguments(g));
    line(g, "{");
    if (callee->company != ALONE && has(g, WARPS))
        arguments = text(g, "%s, %s", arguments, g->region.mask);
    if (callee->recursive)
        arguments = text(g, "%s, %s", arguments, depth);
    for (int i = 0; i < callee->parameter_count; i++) {
        struct variable parameter = callee->parameters[i];
        if (parameter.shape != ARRAY) {
            arguments = text(g, "%s, %s", arguments, value_for(g, &parameter));
            continue;
        }
        parameter.name = new_name(g, "lent");
        line(g, "%s %s[%d] = {%s};", type_name(parameter.type), parameter.name, parameter.length,
             value_for(g, &parameter));
        arguments = text(g, "%s, %s", arguments, add_variable(g, parameter)->name);
    }
    const char *function = callee->name;
    if (callee->twin)
        function = text(g, "(%s ? %s : %s)", condition(g, pick_spread(g)), callee->name, callee->twin);
    struct variable result = callee->result;
    result.name = new_name(g, "result");
    line(g, "%s %s = %s(%s);", declared_type(g, &result), result.name, function, arguments);
    add_variable(g, result);
    if (chance(g, 40))
        write_assignment(g);
    observe_variables(g, first);
    g->variable_count = first;
    line(g, "}");
}

static void write_recursion(struct generator *g, const struct callee *callee)
{
    for (int calls = between(g, 1, 2); calls > 0; calls--) {
        line(g, "if (depth > 0%s) {", chance(g, 50) ? "" : text(g, " && %s", condition(g, pick_spread(g))));
        write_call_of(g, callee, "depth - 1");
        line(g, "}");
    }
}

/* The thread never gets to report its hash, so that goes into the tally. */
static void write_thread_exit(struct generator *g)
{
    line(g, "if (%s && (h + thread) %% %d == 0) {",
         chance(g, 50) ? "depth < 2" : condition(g, pick_spread(g)), between(g, 2, 5));
    line(g, "add_to_tally(tally, h + id);");
    line(g, "ON_DEVICE(__gpu_exit());");
    line(g, "}");
}

static void write_definition(struct generator *g, const struct callee *callee, const char *name)
{
    const char *parameters = text(g, "%s, u32 *trace", context_parameters(g));
    if (callee->company != ALONE && has(g, WARPS))
        parameters = text(g, "%s, u64 mask", parameters);
    if (callee->recursive)
        parameters = text(g, "%s, int depth", parameters);
    add_context_variables(g);
    int first = g->variable_count;
    for (int i = 0; i < callee->parameter_count; i++) {
        const struct variable *parameter = add_variable(g, callee->parameters[i]);
        parameters = text(g, "%s, %s %s", parameters, declared_type(g, parameter), parameter->name);
    }
    line(g, "%sstatic %s %s(%s)", chance(g, 40) ? "__attribute__((noinline)) " : "",
         declared_type(g, &callee->result), name, parameters);
    line(g, "{");
    line(g, "u32 h = *trace;");
    write_statements(g, between(g, 1, 4));
    if (callee->recursive) {
        bool exits_first = chance(g, 50);
        if (callee->exits && exits_first)
            write_thread_exit(g);
        write_recursion(g, callee);
        if (callee->exits && !exits_first)
            write_thread_exit(g);
        write_statements(g, 1);
    }
    observe_variables(g, first);
    write_exit(g);
    line(g, "}");
    g->variable_count = g->function.first_variable;
}

static struct callee invent_callee(struct generator *g, bool exits)
{
    struct callee callee = {.name = new_name(g, g->prefix), .phase = g->phase, .trips = g->trips};
    callee.exits = exits;
    callee.company = !exits && chance(g, 60) ? g->region.company : ALONE;
    if (exits ||
        (callee.company == ALONE && has(g, RECURSION) && g->trips <= MAX_RECURSION_TRIPS && chance(g, 50)))
        callee.recursive = true;
    else if (callee.company == ALONE && has(g, INDIRECT_CALLS) && chance(g, 50))
        callee.twin = new_name(g, g->prefix);
    callee.parameter_count = below(g, MAX_PARAMETERS);
    for (int i = 0; i < callee.parameter_count; i++) {
        enum shape shape = below(g, 4) ? SCALAR : between(g, ARRAY, RECORD);
        bool allowed = shape == SCALAR || has(g, shape == ARRAY ? PRIVATE_ARRAYS : RECORDS);
        callee.parameters[i] = invent_variable(g, allowed ? shape : SCALAR);
    }
    callee.result = invent_variable(g, has(g, RECORDS) && chance(g, 25) ? RECORD : SCALAR);
    if (callee.company == ALONE && callee.result.spread == UNIFORM)
        callee.result.spread = SEEMS_UNIFORM;
    return callee;
}

/* A function joins the list only when it is complete, so the list is in an order that C accepts. */
static struct callee *define_callee(struct generator *g, bool exits)
{
    struct callee callee = invent_callee(g, exits);
    struct function caller = g->function;
    struct region region = g->region;
    int budget = g->budget;
    char *definition;
    size_t length;
    g->region = new_region(g, callee.company, "mask");
    g->function = (struct function){.text = open_memstream(&definition, &length),
                                    .depth = caller.depth + 1,
                                    .first_variable = g->variable_count,
                                    .first_target = g->target_count,
                                    .callee = &callee,
                                    .exit_region = g->region.id};
    if (!g->function.text)
        heddle_die("there is no memory for a generated function.");
    g->trips *= callee.recursive ? 2 << RECURSION_DEPTH : 1;
    g->unfinished_callees++;
    write_definition(g, &callee, callee.name);
    if (callee.twin)
        write_definition(g, &callee, callee.twin);
    g->unfinished_callees--;
    fclose(g->function.text);
    callee.definition = text(g, "%s", definition);
    free(definition);

    callee.size = budget - g->budget;
    g->trips = callee.trips;
    g->function = caller;
    g->region = region;
    g->callees[g->callee_count] = callee;
    return &g->callees[g->callee_count++];
}

static struct callee *reuse_callee(struct generator *g)
{
    /* A function made elsewhere might take an earlier lock, or end the thread that holds this one. */
    if (!g->callee_count || g->first_free_lock > 0)
        return NULL;
    struct callee *callee = &g->callees[below(g, g->callee_count)];
    bool can_settle = callee->phase == g->phase || (g->region.company == WHOLE_BLOCK && has(g, BARRIERS));
    if (callee->company > g->region.company || !can_settle || g->trips > 6 * callee->trips)
        return NULL;
    g->budget -= callee->size;
    return callee;
}

static bool has_room_for_callee(const struct generator *g)
{
    return g->callee_count + g->unfinished_callees < MAX_CALLEES;
}

static void call(struct generator *g, struct callee *callee)
{
    callee->called |= !g->function.muted;
    int phase = g->phase;
    settle(g, callee->phase);
    write_call_of(g, callee, index_below(g, RECURSION_DEPTH + 1, pick_spread(g)));
    settle(g, phase);
}

bool write_call(struct generator *g)
{
    struct callee *callee = chance(g, 60) ? reuse_callee(g) : NULL;
    if (!callee && (!has_room_for_callee(g) || g->trips > MAX_CALLER_TRIPS))
        return false;
    call(g, callee ? callee : define_callee(g, false));
    return true;
}

/* A recursive function in which some threads end. */
bool write_exiting_call(struct generator *g)
{
    if (!has_room_for_callee(g) || g->trips > MAX_RECURSION_TRIPS || g->first_free_lock > 0)
        return false;
    call(g, define_callee(g, true));
    return true;
}
