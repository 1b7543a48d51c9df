/* Locks, which any thread may take anywhere. What they guard comes out the same in every order of holders. */
#include "generator.h"
#include "sizes.h"

/* The reference engine's time grows with the square of the threads that contend. */
enum { MAX_TAKERS = 48, MAX_TAKINGS = 200, MAX_LOCK_TRIPS = 36, MAX_CRITICAL_THREADS = 256 };

/* Those that differ only in how to try for `*word`, and how to give it back. */
static const struct {
    const char *attempt, *release;
} spin_locks[] = {
    {"try_swap(word, 0, goal)", "__atomic_store_n(word, 0, __ATOMIC_RELEASE)"},
    {"try_swap(word, 0, goal)", "try_swap(word, goal, 0)"},
    {"!__atomic_exchange_n(word, 1, __ATOMIC_ACQUIRE)", "__atomic_exchange_n(word, 0, __ATOMIC_RELEASE)"},
    {"!*(volatile u32 *)word && !__atomic_exchange_n(word, 1, __ATOMIC_SEQ_CST)",
     "flush(), *(volatile u32 *)word = 0"},
    {"!(__atomic_fetch_or(word, 4, __ATOMIC_ACQUIRE) & 4)", "__atomic_fetch_and(word, ~4, __ATOMIC_RELEASE)"},
    {"!__atomic_fetch_add(word, 1, __ATOMIC_ACQUIRE)", "write_by_directive(word, 0)"},
    {"try_increment(word)", "__atomic_fetch_sub(word, 1, __ATOMIC_RELEASE)"},
    {"try_permit(word)", "__atomic_fetch_sub(word, 1, __ATOMIC_RELEASE)"},
};

bool has_library_locks(const struct generator *g)
{
    return has(g, LOCKS | BARRIERS) && !g->bare;
}

static enum lock_kind pick_lock_kind(struct generator *g)
{
    if (has_library_locks(g) && chance(g, 45))
        return chance(g, 60) ? SIMPLE_LOCK : NESTABLE_LOCK;
    if (g->is_team && g->threads <= MAX_CRITICAL_THREADS && chance(g, 40))
        return CRITICAL;
    return chance(g, 25) ? TICKET_LOCK : SPIN_LOCK;
}

void plan_locks(struct generator *g)
{
    for (struct lock *lock = g->locks; has(g, LOCKS) && lock < g->locks + MAX_LOCKS; lock++) {
        lock->kind = pick_lock_kind(g);
        lock->spelling = below(g, COUNT(spin_locks));
        lock->spans_grid = lock->kind < SIMPLE_LOCK && chance(g, 40);
        for (int i = 0; i < COUNT(lock->places); i++)
            lock->places[i] = (lock->spans_grid ? claim_for_grid : claim_for_block)(g, LOCK_WORDS);
    }
}

void initialize_locks(struct generator *g)
{
    for (int i = 0; has(g, LOCKS) && i < MAX_LOCKS; i++) {
        if (g->locks[i].kind == SIMPLE_LOCK)
            line(g, "if (thread == 0) omp_init_lock(&library_locks[%d].simple);", i);
        else if (g->locks[i].kind == NESTABLE_LOCK)
            line(g, "if (thread == 0) omp_init_nest_lock(&library_locks[%d].nested);", i);
    }
}

/* Neighbouring lanes, one lane of each warp, or threads all over the block. */
static const char *pick_takers(struct generator *g)
{
    if (g->first_free_lock > 0)
        return text(g, "(%s)", condition(g, VARYING));
    int most = MAX_TAKINGS / g->trips < MAX_TAKERS ? MAX_TAKINGS / g->trips : MAX_TAKERS;
    int each = most / g->blocks < 2 ? 2 : most / g->blocks;
    if (g->threads <= each)
        return "1";
    if (chance(g, 40))
        return text(g, "(u32)(thread - %d) < %d", chance(g, 50) ? 0 : below(g, g->threads - each), each);
    int period = (g->threads + each - 1) / each;
    if (period < 32 && g->threads > 32 && chance(g, 30))
        period = 32;
    return text(g, "thread %% %d == %d", period, chance(g, 50) ? 0 : below(g, period));
}

static void write_guarded(struct generator *g, int number, const char *turn)
{
    int first_free = g->first_free_lock;
    g->first_free_lock = number + 1;
    line(g, "%s = take_turn(word);", turn);
    line(g, "u32 sum = word[LOCK_SUM];");
    write_interlude(g);
    line(g, "word[LOCK_SUM] = sum + %s;", expression(g, U32, pick_spread(g)));
    g->first_free_lock = first_free;
}

/* A thread with a ticket holds up all later ones, so it must not stop for a vote. */
static void write_ticket_lock(struct generator *g, int number, const char *turn)
{
    struct signal signal = pick_signal(g);
    line(g, "if (takes) {");
    line(g, "goal = __atomic_fetch_add(&word[LOCK_TICKETS], 1, __ATOMIC_RELAXED);");
    write_wait(g, (struct attempt){text(g, "%s == goal", signal.read), false});
    write_fence(g, signal);
    write_guarded(g, number, turn);
    write_signal(g, signal, "word", "goal + 1");
    line(g, "}");
}

static void write_library_lock(struct generator *g, int number, const char *turn)
{
    bool nests = g->locks[number].kind == NESTABLE_LOCK;
    const char *call =
        text(g, "%slock(&library_locks[%d].%s)", nests ? "nest_" : "", number, nests ? "nested" : "simple");
    const char *ending = NULL;
    if (chance(g, 40)) {
        ending = open_wait(g, "takes", (struct attempt){text(g, "omp_test_%s", call), true});
    } else {
        line(g, "if (takes) {");
        line(g, "omp_set_%s;", call);
    }
    if (nests)
        line(g, "SEE(omp_test_%s);", call);
    write_guarded(g, number, turn);
    for (int depth = 1 + nests; depth > 0; depth--)
        line(g, "omp_unset_%s;", call);
    close_wait(g, ending);
}

static void write_holding(struct generator *g, int number, const char *turn)
{
    const struct lock *lock = &g->locks[number];
    if (lock->kind == SPIN_LOCK) {
        const char *ending =
            open_wait(g, "takes", (struct attempt){spin_locks[lock->spelling].attempt, false});
        write_guarded(g, number, turn);
        line(g, "%s;", spin_locks[lock->spelling].release);
        close_wait(g, ending);
    } else if (lock->kind == TICKET_LOCK) {
        write_ticket_lock(g, number, turn);
    } else if (lock->kind == CRITICAL) {
        line(g, "if (takes)");
        line(g, "#pragma omp critical(lock_%d)", number);
        line(g, "{");
        write_guarded(g, number, turn);
        line(g, "}");
    } else {
        write_library_lock(g, number, turn);
    }
}

bool write_lock(struct generator *g)
{
    if (g->first_free_lock == MAX_LOCKS || g->trips > MAX_LOCK_TRIPS)
        return false;
    int number = between(g, g->first_free_lock, MAX_LOCKS - 1);
    const struct lock *lock = &g->locks[number];
    if (lock->kind == CRITICAL && !may_enter_critical(g))
        return false;

    int first = open_surroundings(g);
    const char *turn = new_name(g, "turn");
    const char *place = lock->places[0];
    if (chance(g, 30))
        place = text(g, "%s ? %s : %s", condition(g, pick_spread(g)), place, lock->places[1]);
    line(g, "const int takes = %s;", pick_takers(g));
    line(g, "u32 *word = %s, goal = id + 1, %s = 0;", place, turn);
    write_holding(g, number, turn);
    write_sequel(g);
    line(g, "spend_turn(tally, %s);", turn);
    if (!lock->spans_grid && has_block_barrier(g) && chance(g, 40))
        use_after_barrier(g, text(g, "%s[%s]", lock->places[0], ONE_OF(g, "LOCK_SUM", "LOCK_HISTORY")));
    close_surroundings(g, first);
    return true;
}
