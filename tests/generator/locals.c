/* A thread's own scalars, arrays and records. SEE folds a value into the hash that the thread reports. */
#include "generator.h"

enum { PAIR_LENGTH = 3, MAX_ALLOCA_TRIPS = 24 /* each takes more stack, until the function returns */ };

/* The members of struct record in harness.h, apart from `pair`. */
static const struct value members[] = {{"weight", F64}, {"key", U32}, {"x", F32}, {"tag", U8}, {"bias", I8}};

struct variable invent_variable(struct generator *g, enum shape shape)
{
    struct variable variable = {.shape = shape, .type = pick_type(g), .spread = VARYING, .length = 1};
    if (shape == RECORD) {
        variable.name = new_name(g, "record");
    } else if (shape == ARRAY) {
        variable.name = new_name(g, "array");
        variable.length = chance(g, 85) ? between(g, 2, 6) : between(g, 17, 40);
        variable.spread = chance(g, 25) ? SEEMS_UNIFORM : VARYING;
    } else {
        variable.spread = pick_spread(g);
        variable.name = new_name(g, variable.spread == UNIFORM ? "uniform" : "value");
        if (chance(g, 25)) {
            variable.type = between(g, I32, U64);
            variable.limit = 4 * g->threads + 64;
        }
    }
    return variable;
}

static const char *pick_record(struct generator *g, const struct variable *variable, enum spread spread)
{
    if (variable->length == 1)
        return variable->name;
    return text(g, "%s[%s]", variable->name, index_below(g, variable->length, spread));
}

struct value pick_element(struct generator *g, const struct variable *variable, enum spread spread)
{
    if (variable->shape == SCALAR)
        return (struct value){variable->name, variable->type};
    if (chance(g, 40))
        spread = UNIFORM;
    if (variable->shape == ARRAY)
        return (struct value){text(g, "%s[%s]", variable->name, index_below(g, variable->length, spread)),
                              variable->type};
    const char *record = pick_record(g, variable, spread);
    if (chance(g, 25))
        return (struct value){text(g, "%s.pair[%s]", record, index_below(g, PAIR_LENGTH, spread)), I16};
    struct value member = members[below(g, COUNT(members))];
    return (struct value){text(g, "%s.%s", record, member.text), member.type};
}

static bool is_record(const struct generator *g, const struct variable *variable)
{
    (void)g;
    return variable->shape == RECORD;
}

const char *record_value(struct generator *g)
{
    const struct variable *variable = pick_variable(g, VARYING, is_record);
    if (variable && chance(g, 50))
        return pick_record(g, variable, pick_spread(g));
    return chance(g, 40) ? "records[id]" : text(g, "make_record(%s)", operand(g, U32, pick_spread(g)));
}

static const char *new_value(struct generator *g, const struct variable *variable)
{
    if (variable->limit)
        return index_below(g, variable->limit, variable->spread);
    return expression(g, variable->type, variable->spread);
}

static void fill_array(struct generator *g, const struct variable *array)
{
    const char *counter = new_name(g, "i");
    line(g, "for (int %s = 0; %s < %d; %s++) {", counter, counter, array->length, counter);
    add_variable(g, (struct variable){.name = counter, .type = I32, .limit = array->length});
    line(g, "%s[%s] = %s;", array->name, counter, new_value(g, array));
    g->variable_count--;
    line(g, "}");
}

static void declare_array(struct generator *g, const struct variable *array)
{
    const char *type = type_name(array->type);
    if (chance(g, 40)) {
        enum spread spread = below(g, (int)array->spread + 1);
        line(g, "%s %s[%d] = {%s, 3};", type, array->name, array->length, operand(g, array->type, spread));
        return;
    }
    line(g, "%s %s[%d];", type, array->name, array->length);
    fill_array(g, array);
}

bool write_declaration(struct generator *g)
{
    enum shape shape = has(g, PRIVATE_ARRAYS) && chance(g, 25) ? ARRAY
                       : has(g, RECORDS) && chance(g, 20)      ? RECORD
                                                               : SCALAR;
    struct variable variable = invent_variable(g, shape);
    if (shape == SCALAR) {
        line(g, "%s %s = %s;", type_name(variable.type), variable.name, new_value(g, &variable));
    } else if (shape == ARRAY) {
        declare_array(g, &variable);
    } else if (chance(g, 70)) {
        line(g, "struct record %s = %s;", variable.name, record_value(g));
    } else {
        variable.length = between(g, 2, 3);
        line(g, "struct record %s[%d] = {%s};", variable.name, variable.length, record_value(g));
    }
    add_variable(g, variable);
    return true;
}

/* An array on the stack whose size is known only at run time. Its last elements are the ones in use. */
bool write_allocation(struct generator *g)
{
    if (g->trips > MAX_ALLOCA_TRIPS)
        return false;
    struct variable array = invent_variable(g, ARRAY);
    const char *type = type_name(array.type), *spare = new_name(g, "spare");
    line(g, "const int %s = %s;", spare, index_below(g, 9, pick_spread(g)));
    line(g, "%s *%s = (%s *)__builtin_alloca((%s + %d) * sizeof(%s)) + %s;", type, array.name, type, spare,
         array.length, type, spare);
    fill_array(g, &array);
    add_variable(g, array);
    return true;
}

bool write_links(struct generator *g)
{
    if (g->trips > MAX_ALLOCA_TRIPS)
        return false;
    int first = open_surroundings(g);
    line(g, "struct link *head = 0;");
    line(g, "for (int left = %s; left > 0; left--) {", index_below(g, 5, pick_spread(g)));
    line(g, "struct link *link = __builtin_alloca(sizeof *link);");
    line(g, "*link = (struct link){head, left + %s};", expression(g, U32, pick_spread(g)));
    line(g, "head = link;");
    line(g, "}");
    write_sequel(g);
    line(g, "for (; head; head = head->next) SEE(head->value);");
    close_surroundings(g, first);
    return true;
}

static bool is_assignable(const struct generator *g, const struct variable *variable)
{
    return !variable->constant && (variable->spread != UNIFORM || variable->region == g->region.id);
}

bool write_assignment(struct generator *g)
{
    const struct variable *variable =
        pick_variable(g, chance(g, 70) ? VARYING : SEEMS_UNIFORM, is_assignable);
    if (!variable)
        return false;
    /* A varying index makes an array of uniform values differ between threads too. */
    struct value place = pick_element(g, variable, variable->shape == SCALAR ? variable->spread : VARYING);
    const char *value;
    if (variable->limit)
        value = new_value(g, variable);
    else if (chance(g, 60))
        value = combine(g, place, variable->spread);
    else
        value = expression(g, place.type, variable->spread);
    line(g, "%s = %s;", place.text, value);
    return true;
}

bool write_observation(struct generator *g)
{
    line(g, "SEE(%s);", expression(g, pick_type(g), pick_spread(g)));
    return true;
}

bool write_record_copy(struct generator *g)
{
    const struct variable *variable = pick_variable(g, VARYING, is_record);
    bool to_local = variable && !variable->constant && chance(g, 60);
    const char *place = to_local ? pick_record(g, variable, VARYING) : "records[id]";
    line(g, "%s = %s;", place, record_value(g));
    return true;
}

static bool is_integer_array(const struct generator *g, const struct variable *variable)
{
    return variable->shape == ARRAY && !is_float(variable->type) && is_assignable(g, variable);
}

bool write_array_fill(struct generator *g)
{
    const struct variable *array = pick_variable(g, VARYING, is_integer_array);
    if (!array)
        return false;
    const char *name = array->name;
    const char *bytes = text(g, "%s * sizeof *%s", index_below(g, array->length, pick_spread(g)), name);
    if (chance(g, 40))
        line(g, "__builtin_memset(%s, %s, %s);", name, operand(g, U8, pick_spread(g)), bytes);
    else if (chance(g, 50))
        line(g, "__builtin_memmove(%s + 1, %s, %s);", name, name, bytes);
    else
        line(g, "__builtin_memcpy(%s, words + %s, %s);", name, index_below(g, 4096, pick_spread(g)), bytes);
    return true;
}

void observe_variables(struct generator *g, int first)
{
    for (int i = first; i < g->variable_count; i++) {
        const struct variable *variable = &g->variables[i];
        const char *name = variable->name;
        if (variable->constant)
            continue;
        if (variable->length <= 1)
            line(g, "SEE(%s);", name);
        else
            line(g, "for (int i = 0; i < %d; i++) SEE(%s[i]);", variable->length, name);
    }
}
