/* Arrays that many threads reach, in global and shared memory, and the rules that keep them free of races. */
#include "generator.h"
#include "sizes.h"

enum { LEADER_SLOTS = 4, LARGE_BLOCK = 256 };

/* The threads among which an array is divided. */
static int owner_count(const struct generator *g, const struct array *array)
{
    return g->threads * (array->storage == GRID_GLOBAL ? g->blocks : 1);
}

static bool is_shared(const struct array *array)
{
    return array->storage >= STATIC_SHARED;
}

/* Returns how many elements the layout spans. */
static int plan_layout(struct generator *g, const struct array *array, struct rule *rule)
{
    int owners = owner_count(g, array);
    bool tight = is_shared(array) && owners > LARGE_BLOCK; /* shared memory has a limit */
    rule->layout = chance(g, 30) ? STRIDED : below(g, LAYOUT_COUNT);
    rule->slots = 1;
    rule->twist = between(g, 1, 33);
    switch (rule->layout) {
    case TRANSPOSED:
        return owners + rule->twist;
    case ROTATED:
        return owners;
    case BUTTERFLY:
        return owners + 64;
    case PITCHED:
        if (!tight || g->block[0] >= 4)
            return owners / g->block[0] * (g->block[0] + 1);
        break;
    case WRAPPED:
        if (has(g, WRAPPING) && (owners <= 256 || array->storage == GRID_GLOBAL))
            return owners <= 256 ? 256 : 65536;
        break;
    default:
        rule->slots = tight || chance(g, 40) ? 1 : between(g, 2, is_shared(array) ? 4 : 9);
        return owners * rule->slots + rule->twist;
    }
    rule->layout = ROTATED;
    return owners;
}

static void plan_rule(struct generator *g, struct array *array, struct rule *rule, enum access access)
{
    /* Sums of floats depend on the order unless all terms are small integers, as they are from the start
     * in an array that nothing else writes. */
    if (access == ATOMIC_ONLY &&
        (!has(g, ATOMICS) || (is_float(array->type) && array->storage != GRID_GLOBAL)))
        access = OWNED;
    rule->access = access;
    int length = between(g, 1, 40);
    if (access == OWNED) {
        length = plan_layout(g, array, rule);
    } else if (access == LEADER_ONLY) {
        rule->twist = chance(g, 50) ? 0 : below(g, g->threads);
        length = LEADER_SLOTS * g->blocks;
    } else if (access == ATOMIC_ONLY) {
        rule->atomic = is_float(array->type) || chance(g, 40) ? ADD : below(g, ATOMIC_COUNT);
    }
    if (length > array->length)
        array->length = length;
}

static void plan_array(struct generator *g, enum storage storage)
{
    struct array *array = &g->arrays[g->array_count++];
    const char *stem = storage >= STATIC_SHARED ? "shared" : "global";
    *array = (struct array){.name = new_name(g, stem), .type = pick_type(g), .storage = storage};
    enum access any = chance(g, 40) ? OWNED : chance(g, 70) ? ATOMIC_ONLY : LEADER_ONLY;
    if (storage == GRID_GLOBAL) {
        plan_rule(g, array, &array->rules[0], g->array_count == 1 ? OWNED : any);
        for (int phase = 1; phase < PHASES; phase++)
            array->rules[phase] = array->rules[0];
        return;
    }
    const enum access accesses[PHASES] = {OWNED, READ_ONLY, any};
    int first = below(g, PHASES);
    for (int phase = 0; phase < PHASES; phase++)
        plan_rule(g, array, &array->rules[phase], accesses[(first + phase) % PHASES]);
}

void plan_arrays(struct generator *g, bool shared)
{
    for (int count = between(g, 1, 2); count > 0; count--)
        plan_array(g, GRID_GLOBAL);
    if (!shared)
        return;
    plan_array(g, g->bare && chance(g, 30) ? DYNAMIC_SHARED : STATIC_SHARED);
    if (chance(g, 40))
        plan_array(g, STATIC_SHARED);
    if (chance(g, 30))
        plan_array(g, BLOCK_GLOBAL);
}

static const char *owned_index(struct generator *g, const struct array *array)
{
    const struct rule *rule = &array->rules[g->phase];
    bool grid = array->storage == GRID_GLOBAL;
    int owners = owner_count(g, array);
    int twist = rule->twist;
    const char *type = pick_index_type(g);
    const char *owner = text(g, "(%s)%s", type, grid ? "id" : "thread");
    const char *slot = rule->slots == 1 ? "0" : index_below(g, rule->slots, pick_spread(g));
    switch (rule->layout) {
    case STRIDED:
        return text(g, "%d * %s + %s + %d", rule->slots, owner, slot, twist);
    case REVERSED:
        return text(g, "%d * (%d - %s) + %s", rule->slots, owners - 1, owner, slot);
    case PLANAR:
        return text(g, "%s * %d + %s", slot, owners, owner);
    case TRANSPOSED:
        return text(g, "%s %% %d * %d + %s / %d", owner, twist, (owners + twist - 1) / twist, owner, twist);
    case PITCHED:
        return text(g, "(((%s)%s * %d + tz) * %d + ty) * %d + tx", type, grid ? "block" : "0", g->block[2],
                    g->block[1], g->block[0] + 1);
    case ROTATED:
        return text(g, "(%s + %d) %% %d", owner, twist, owners);
    case BUTTERFLY:
        return text(g, "%s ^ %d", owner, twist);
    default:
        return text(g, "(%s)(%s - %d)", owners <= 256 ? "u8" : "u16", owner, twist);
    }
}

static const struct array *pick_array(struct generator *g, enum access access)
{
    const struct array *choice = NULL;
    int total = 0;
    for (int i = 0; i < g->array_count; i++) {
        int weight = g->arrays[i].storage == GRID_GLOBAL ? 1 : 3;
        if (g->arrays[i].rules[g->phase].access == access && wins_draw(g, weight, &total))
            choice = &g->arrays[i];
    }
    return choice;
}

static struct value element(struct generator *g, const struct array *array, const char *index)
{
    return (struct value){text(g, "%s[%s]", array->name, index), array->type};
}

struct value load_array(struct generator *g, enum spread spread)
{
    const struct array *array = pick_array(g, READ_ONLY);
    if (array && chance(g, 80))
        return element(g, array, index_below(g, array->length, spread));
    array = pick_array(g, OWNED);
    if (array && spread == VARYING && chance(g, 50))
        return element(g, array, owned_index(g, array));
    return (struct value){0};
}

static const char *updated(struct generator *g, struct value place)
{
    return chance(g, 50) ? combine(g, place, pick_spread(g)) : expression(g, place.type, pick_spread(g));
}

bool write_store(struct generator *g)
{
    const struct array *array = pick_array(g, LEADER_ONLY);
    if (array && chance(g, 50)) {
        const char *slot = index_below(g, LEADER_SLOTS, pick_spread(g));
        struct value place = element(g, array, text(g, "%d * block + %s", LEADER_SLOTS, slot));
        line(g, "if (thread == %d) %s = %s;", array->rules[g->phase].twist, place.text, updated(g, place));
        return true;
    }
    array = pick_array(g, OWNED);
    struct value place = element(g, array, owned_index(g, array));
    line(g, "%s = %s;", place.text, updated(g, place));
    return true;
}

/* The old value is needed only after the store, and only in some lanes. */
bool write_swap(struct generator *g)
{
    const struct array *array = pick_array(g, OWNED);
    const char *type = type_name(array->type);
    line(g, "{");
    line(g, "%s held = %s;", type, operand(g, array->type, pick_spread(g)));
    line(g, "%s *place = &%s;", type, element(g, array, owned_index(g, array)).text);
    line(g, "if (%s) {", condition(g, VARYING));
    line(g, "%s old = *place;", type);
    line(g, "*place = %s;", chance(g, 50) ? "held" : expression(g, array->type, pick_spread(g)));
    line(g, "held = old;");
    line(g, "}");
    line(g, "SEE(held);");
    line(g, "}");
    return true;
}

/* A thread's slots as the fields of a struct, some of them, in any order, with reads between the writes. */
bool write_fields(struct generator *g)
{
    const struct array *array = pick_array(g, OWNED);
    const struct rule *rule = &array->rules[g->phase];
    if (rule->layout != STRIDED || rule->slots == 1)
        return false;
    const char *fields = new_name(g, "fields");
    line(g, "{");
    line(g, "%s *%s = &%s[%d] + %d * (%s)%s;", type_name(array->type), fields, array->name, rule->twist,
         rule->slots, pick_index_type(g), array->storage == GRID_GLOBAL ? "id" : "thread");
    for (int count = between(g, 2, rule->slots + 2); count > 0; count--) {
        struct value source = {text(g, "%s[%d]", fields, below(g, rule->slots)), array->type};
        const char *value = updated(g, source);
        line(g, "%s[%d] = %s;", fields, below(g, rule->slots), value);
    }
    line(g, "}");
    return true;
}

/* Ragged loops of gathers, which may make the compiler run the whole region one thread at a time. */
bool write_walk(struct generator *g)
{
    const char *start = operand(g, U32, VARYING);
    line(g, "for (u32 at = %s, row = at %% 3; row < 3; row++) {", start);
    line(g, "for (u32 left = at %% 4; left > 0; left--)");
    line(g, "    at += ((const u16 *)words)[((const u16 *)words)[((const u16 *)words)[(u16)at]]];");
    line(g, "SEE(at);");
    line(g, "}");
    return true;
}

/* One pointer that leads to private memory in some lanes, and to shared or global memory in others. */
bool write_pointer_choice(struct generator *g)
{
    const struct array *array = pick_array(g, OWNED);
    const char *type = type_name(array->type);
    line(g, "{");
    line(g, "%s own[2] = {%s, 1};", type, operand(g, array->type, pick_spread(g)));
    const char *test = condition(g, pick_spread(g));
    const char *mine = index_below(g, 2, pick_spread(g));
    line(g, "%s *either = %s ? &own[%s] : &%s;", type, test, mine,
         element(g, array, owned_index(g, array)).text);
    line(g, "*either = %s;", combine(g, (struct value){"*either", array->type}, VARYING));
    line(g, "SEE(own[0]), SEE(own[1]);");
    line(g, "}");
    return true;
}

static const char *const atomic_names[ATOMIC_COUNT] = {"add", "and", "or", "xor", "min", "max"};

static const char *atomic_call(struct generator *g, const char *operation, struct value place,
                               const char *value)
{
    return text(g, "__atomic_%s(&%s, %s, __ATOMIC_%s)", operation, place.text, value,
                ONE_OF(g, "RELAXED", "RELAXED", "ACQ_REL", "SEQ_CST"));
}

/* Only on an element that the thread owns is the old value the same in every run. */
static bool write_owned_atomic(struct generator *g)
{
    const struct array *array = pick_array(g, OWNED);
    if (is_float(array->type))
        return false;
    struct value place = element(g, array, owned_index(g, array));
    const char *operation =
        chance(g, 25) ? "exchange_n" : text(g, "fetch_%s", atomic_names[below(g, ATOMIC_COUNT)]);
    line(g, "SEE(%s);", atomic_call(g, operation, place, operand(g, array->type, pick_spread(g))));
    return true;
}

bool write_atomic(struct generator *g)
{
    const struct array *array = pick_array(g, ATOMIC_ONLY);
    if (!array || chance(g, 15))
        return write_owned_atomic(g);
    enum atomic atomic = array->rules[g->phase].atomic;
    struct value place = element(g, array, index_below(g, array->length, pick_spread(g)));
    const char *value = is_float(array->type)
                            ? text(g, "(%s)(%s & 1)", type_name(array->type), operand(g, U32, pick_spread(g)))
                            : expression(g, array->type, pick_spread(g));
    bool may_overflow = is_signed(array->type) && !is_float(array->type);
    if (atomic == ADD && !may_overflow && chance(g, 50)) {
        line(g, "#pragma omp atomic");
        line(g, "%s += %s;", place.text, value);
    } else if (atomic == XOR && chance(g, 50)) {
        line(g, "XOR_BY_EXCHANGE(%s, &%s, %s);", type_name(array->type), place.text, value);
    } else {
        const char *name = atomic == ADD && chance(g, 25) ? "sub" : atomic_names[atomic];
        line(g, "%s;", atomic_call(g, text(g, "fetch_%s", name), place, value));
    }
    return true;
}

/* Who draws which ticket differs from run to run, but the set of tickets does not. */
bool write_ticket(struct generator *g)
{
    line(g, "draw_ticket(tally, %s);", index_below(g, TICKET_COUNTERS, pick_spread(g)));
    return true;
}

static void for_shared_elements(struct generator *g, int threads, bool fill)
{
    for (int i = 0; i < g->array_count; i++) {
        const struct array *array = &g->arrays[i];
        if (!is_shared(array))
            continue;
        const char *action =
            fill ? text(g, "%s[i] = 3 * i + block", array->name) : text(g, "SEE(%s[i])", array->name);
        line(g, "for (int i = thread; i < %d; i += %d) %s;", array->length, threads, action);
    }
}

void fill_shared_arrays(struct generator *g, int threads)
{
    for_shared_elements(g, threads, true);
    clear_board(g, threads);
    initialize_locks(g);
}

void observe_shared_arrays(struct generator *g, int threads)
{
    for_shared_elements(g, threads, false);
    observe_board(g, threads);
}
