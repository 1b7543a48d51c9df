/* The state of the kernel being written, and the parts that write it.
 *
 * Every kernel has exactly one valid result, by construction:
 *   - Expressions have no side effects and no undefined behaviour.
 *   - Code runs in a region, which says who is certain to run it together. Barriers need the whole block,
 * warp operations a known set of lanes, and a jump never leaves its region.
 *   - Between two barriers the block is in one phase, which gives each array a rule that excludes races.
 * Paths that meet are in the same phase.
 *   - A thread waits for a flag or at a hand-made barrier only within a group, whose members are all certain
 * to get there: lanes under a known mask or, in a kernel whose threads all stay to the end, threads of a
 * whole block, or blocks outside all control flow that may differ between them. Every block is taken to be
 * resident.
 *   - Locks are taken in the order of their numbers. A holder waits for nothing else, and leaves only by
 * releasing.
 *   - How long a thread waits never shows, nor who gets which turn at a lock or which chunk of a loose
 * schedule.
 *   - Data that a wait hands over is released and acquired. Two idioms that GPUs honour are formally races,
 * and mark their kernel as racy: warp-synchronous volatile code, and plain flags between flushes.
 *   - No barrier, warp operation or `critical` is under recursion. */
#ifndef HEDDLE_GENERATOR_GENERATOR_H
#define HEDDLE_GENERATOR_GENERATOR_H

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

#include "program.h"

#define COUNT(array) ((int)(sizeof(array) / sizeof *(array)))
#define ONE_OF(g, ...) \
    ((const char *const[]){__VA_ARGS__})[below(g, COUNT(((const char *const[]){__VA_ARGS__})))]

enum {
    MAX_VARIABLES = 256,
    MAX_TARGETS = 32,
    MAX_ARRAYS = 5,
    MAX_CALLEES = 8,
    MAX_PARAMETERS = 4,
    MAX_LOCKS = 3,
    MAX_WHOLE_GROUP = 160, /* the largest block or grid in which all threads wait for each other */
    PHASES = 3
};

enum form { BARE, TEAMS, LOOP_NEST, DISTRIBUTE };

enum type { I8, U8, I16, U16, I32, U32, I64, U64, F32, F64, TYPE_COUNT };

/* Each kernel uses a random subset, as one feature's presence tends to hide another's faults. */
enum feature {
    BARRIERS = 1 << 0,
    DIVERGENT_BARRIERS = 1 << 1,
    WARPS = 1 << 2,
    RETURNS = 1 << 3,
    GOTOS = 1 << 4,
    SWITCHES = 1 << 5,
    CALLS = 1 << 6,
    RECURSION = 1 << 7,
    INDIRECT_CALLS = 1 << 8,
    FLOATS = 1 << 9,
    NARROW_TYPES = 1 << 10,
    WIDE_TYPES = 1 << 11,
    PRIVATE_ARRAYS = 1 << 12,
    RECORDS = 1 << 13,
    ATOMICS = 1 << 14,
    WRAPPING = 1 << 15,
    GUARDS = 1 << 16,
    WORKSHARING = 1 << 17,
    WALKS = 1 << 18,
    LAST_COMMON_FEATURE = WALKS,
    LOCKS = 1 << 19,
    HANDOVERS = 1 << 20,
    OWN_BARRIERS = 1 << 21,
    COUNTED_BARRIERS = 1 << 22,
    ORDERED_LOOPS = 1 << 23,
    IN_STEP = 1 << 24,
    LANES_APART = 1 << 25,
    ALLOCAS = 1 << 26,
    THREAD_EXITS = 1 << 27,
    SCRATCH_FEATURES = LOCKS | HANDOVERS | OWN_BARRIERS | COUNTED_BARRIERS | ORDERED_LOOPS | IN_STEP,
    /* Half of all kernels have some of these, and then use one for certain. */
    PROGRESS_FEATURES = SCRATCH_FEATURES | LANES_APART | ALLOCAS | THREAD_EXITS,
};

/* How a value differs between the threads of a region. An expression reads nothing above its own spread. */
enum spread {
    UNIFORM,
    SEEMS_UNIFORM, /* made of uniform values, but along paths that differ between threads */
    VARYING,
};

enum shape { SCALAR, ARRAY, RECORD };

struct variable {
    const char *name;
    enum shape shape;
    enum type type;
    enum spread spread;
    int length; /* of an array, or of an array of records */
    int limit;  /* if not 0, the value is in [0, limit) and can serve in an index */
    bool constant;
    int region;
};

struct value {
    const char *text; /* null if there is none to be had */
    enum type type;
};

enum company { ALONE, SOME_LANES, WHOLE_BLOCK };

struct region {
    int id; /* 0 for all code that is ALONE */
    enum company company;
    const char *mask; /* the lanes of this warp that are in the region */
};

enum target_kind { LOOP, SWITCH, BLOCK };

/* A statement that jumps may leave. */
struct target {
    enum target_kind kind;
    int label;
    int region;
    int phase;
    bool label_used;
};

enum access { OWNED, LEADER_ONLY, READ_ONLY, ATOMIC_ONLY };
enum layout { STRIDED, REVERSED, PLANAR, TRANSPOSED, PITCHED, ROTATED, BUTTERFLY, WRAPPED, LAYOUT_COUNT };
enum atomic { ADD, AND, OR, XOR, MIN, MAX, ATOMIC_COUNT };

struct rule {
    enum access access;
    enum layout layout; /* which elements a thread owns */
    int slots;          /* how many */
    int twist;          /* the layout's constant, or the leader */
    enum atomic atomic;
};

enum storage { GRID_GLOBAL, BLOCK_GLOBAL, STATIC_SHARED, DYNAMIC_SHARED };

struct array {
    const char *name;
    enum type type;
    enum storage storage;
    int length;
    struct rule rules[PHASES]; /* all the same for GRID_GLOBAL, as no barrier spans the grid */
};

/* What lanes must agree on in order to meet. Their operands may differ. */
struct warp_operation {
    enum { SHUFFLE, SHUFFLE_DOWN, BALLOT, COMPARISON, THROUGH_MEMORY } kind;
    const char *name;
    enum type type;
};

/* One try at what a thread waits for: an expression that is true if it may go on. */
struct attempt {
    const char *text; /* of the variables `word`, `goal` and `zero` alone, unless it stays here */
    bool stays_here;  /* it cannot move into a function */
};

/* How a flag is read and raised. */
struct signal {
    const char *read;  /* an expression of `word` */
    const char *write; /* a function of the flag's address and its new value, which is never lower */
    const char *fence; /* due before the write and after the read, or null if they order memory themselves */
    bool is_critical, is_racy;
};

/* Threads that may wait for each other. */
struct group {
    enum { LANES, THREADS, BLOCKS } kind;
    const char *member, *rank; /* expressions; the ranks of the members count from 0 */
    int most;                  /* members; only a mask may have fewer */
    int first_thread;
};

enum lock_kind { SPIN_LOCK, TICKET_LOCK, CRITICAL, SIMPLE_LOCK, NESTABLE_LOCK };

struct lock {
    enum lock_kind kind;
    int spelling;          /* of a spin lock */
    bool spans_grid;       /* else each block has its own */
    const char *places[2]; /* threads may choose between two sets of its words */
};

struct callee {
    const char *name;
    const char *twin; /* another function of the same signature, or null */
    struct variable parameters[MAX_PARAMETERS];
    int parameter_count;
    struct variable result;
    enum company company;
    int phase;
    int trips;
    int size;
    bool recursive;
    bool exits; /* it ends some threads */
    const char *definition;
    bool called;
};

/* The function or structured block being written. */
struct function {
    FILE *text;
    int indent;
    int muted; /* how many omitted statements surround this point */
    int depth;
    int first_variable; /* those before it are out of sight */
    int first_target;   /* likewise */
    struct callee *callee;
    const char *exit; /* the statement that ends a kernel's thread, or null where none may */
    int exit_region;  /* where this function may be left from */
};

struct generator {
    uint64_t random;
    char **strings; /* all that `text` has made, in an stb_ds array */
    unsigned features;
    bool bare;
    bool is_team;      /* its parallel regions are `threads` real threads of OpenMP's */
    bool all_stay;     /* no thread ends early */
    int spare_threads; /* of the block, outside the team */
    int block[3], grid[3];
    int threads, blocks;
    int warp; /* its lanes */
    struct array arrays[MAX_ARRAYS];
    int array_count;
    struct lock locks[MAX_LOCKS];
    const char *prefix; /* of the kernel's functions */

    struct function function;
    struct region region;
    int phase;
    int trips;  /* how often a thread may run this point */
    int budget; /* statements still to write */
    int names;
    struct variable variables[MAX_VARIABLES];
    int variable_count;
    struct target targets[MAX_TARGETS];
    int target_count;
    struct callee callees[MAX_CALLEES];
    int callee_count;
    int unfinished_callees;
    bool is_parallel;    /* this is not a team's serial code */
    int grid_depth;      /* the depth of statements that every block runs equally often */
    int first_free_lock; /* above all that the thread holds */

    const char *helpers; /* the definitions of the functions that waits call */
    int scratch_words, board_words;
    int barrier_numbers;
    unsigned used_features;
    bool is_racy;

    const struct omissions *omissions;
    int statement_count;
};

/* A statement writer returns false, having written nothing, if it does not fit this place. */
typedef bool statement_writer(struct generator *g);

/* generator.c: chance, text and scopes */
uint64_t random_word(struct generator *g);
int below(struct generator *g, int limit);
int between(struct generator *g, int low, int high);
bool chance(struct generator *g, int percent);
/* One step of a weighted choice: whether this candidate replaces the best so far. `total` starts at 0. */
bool wins_draw(struct generator *g, int weight, int *total);
bool has(const struct generator *g, unsigned features);
const char *text(struct generator *g, const char *format, ...) __attribute__((format(printf, 2, 3)));
void free_texts(struct generator *g);
const char *new_name(struct generator *g, const char *stem);
/* Indents by the braces that start or end the line. */
void line(struct generator *g, const char *format, ...) __attribute__((format(printf, 2, 3)));
struct variable *add_variable(struct generator *g, struct variable variable);
typedef bool variable_filter(const struct generator *g, const struct variable *variable);
struct variable *pick_variable(struct generator *g, enum spread spread, variable_filter *accept);
struct region new_region(struct generator *g, enum company company, const char *mask);

/* expressions.c */
const char *type_name(enum type type);
int type_bits(enum type type);
bool is_float(enum type type);
bool is_signed(enum type type);
enum type pick_type(struct generator *g);
enum type pick_integer_type(struct generator *g);
enum spread pick_spread(struct generator *g);
const char *convert(struct generator *g, struct value value, enum type type);
const char *expression(struct generator *g, enum type type, enum spread spread);
const char *operand(struct generator *g, enum type type, enum spread spread);
const char *combine(struct generator *g, struct value left, enum spread spread);
const char *condition(struct generator *g, enum spread spread);

/* indices.c */
const char *pick_index_type(struct generator *g);
const char *index_below(struct generator *g, int limit, enum spread spread);
struct value index_value(struct generator *g, enum spread spread);
const char *index_condition(struct generator *g, enum spread spread);
struct value load_input(struct generator *g, enum spread spread);
struct value load_guarded(struct generator *g, enum spread spread);

/* locals.c */
struct variable invent_variable(struct generator *g, enum shape shape);
struct value pick_element(struct generator *g, const struct variable *variable, enum spread spread);
const char *record_value(struct generator *g);
void observe_variables(struct generator *g, int first);
statement_writer write_declaration, write_assignment, write_observation, write_record_copy, write_array_fill,
    write_allocation, write_links;

/* arrays.c */
void plan_arrays(struct generator *g, bool shared);
struct value load_array(struct generator *g, enum spread spread);
void fill_shared_arrays(struct generator *g, int threads);
void observe_shared_arrays(struct generator *g, int threads);
statement_writer write_store, write_swap, write_fields, write_walk, write_pointer_choice, write_atomic,
    write_ticket;

/* statements.c */
bool may_nest(const struct generator *g);
void write_statements(struct generator *g, int count);
/* One that uses a progress feature, if the kernel has some and has used none. */
void write_missing_statement(struct generator *g);
/* A few statements with their own variables, run in `region`, that end in the phase that they began in. */
void write_scope(struct generator *g, struct region region);
/* A scope that a thread runs alone and that no jump leaves, from `first_line` to its closing brace. */
void write_structured_block(struct generator *g, const char *first_line);

/* control.c */
statement_writer write_if, write_loop, write_switch, write_block, write_jump, write_goto_web, write_dead_end;

/* cooperation.c */
void write_barrier_into(struct generator *g, int phase);
void settle(struct generator *g, int phase);
bool has_block_barrier(const struct generator *g);
/* To follow any kind of barrier of the whole block. */
void begin_another_phase(struct generator *g);
statement_writer write_barrier, write_divergent_barrier, write_retirement, write_worksharing;

/* warps.c */
struct warp_operation pick_warp_operation(struct generator *g);
void write_warp_call(struct generator *g, const struct warp_operation *operation);
statement_writer write_warp_operation, write_masked_if, write_masked_loop, write_meeting_apart;

/* scratch.c. A claim returns an expression for the address of its words. */
bool has_scratch(const struct generator *g);
bool has_board(const struct generator *g);
const char *scratch_length(struct generator *g);
const char *board_length(struct generator *g);
void define_scratch_lengths(struct generator *g, FILE *out);
const char *claim_for_grid(struct generator *g, int words);
const char *claim_for_block(struct generator *g, int words);
void clear_board(struct generator *g, int threads);
void observe_board(struct generator *g, int threads);

/* wait_loops.c */
void write_wait(struct generator *g, struct attempt attempt);
/* For a place that the whole region comes to. The threads for which `who` holds wait, and then each runs once
 * what is written before `close_wait`, which takes the result. */
const char *open_wait(struct generator *g, const char *who, struct attempt attempt);
void close_wait(struct generator *g, const char *ending);

/* signals.c. Only an atomic signal may share its flag with atomic updates. */
struct signal pick_atomic_signal(struct generator *g);
struct signal pick_signal(struct generator *g);
struct signal pick_group_signal(struct generator *g, const struct group *group);
bool may_enter_critical(const struct generator *g);
struct attempt reaches_goal(struct generator *g, struct signal signal);
void write_fence(struct generator *g, struct signal signal);
void write_signal(struct generator *g, struct signal signal, const char *flag, const char *value);

/* surroundings.c */
/* Opens a block with some variables. `close_surroundings` takes the result, and observes them. */
int open_surroundings(struct generator *g);
void close_surroundings(struct generator *g, int first);
/* Perhaps a few statements that a thread runs alone, in the middle of a protocol. */
void write_interlude(struct generator *g);
/* Perhaps a warp operation and a barrier, for which threads must come together again. */
void write_sequel(struct generator *g);
void use_received(struct generator *g, const char *name, enum spread spread);
/* The whole block reads `place` between two barriers, and uses that as a uniform value. */
void use_after_barrier(struct generator *g, const char *place);

/* groups.c */
bool has_whole_grid(const struct generator *g);
/* Whether a thread may come to this place more than once. */
bool may_repeat(const struct generator *g);
bool find_whole_block(struct generator *g, struct group *group);
struct group block_leaders(struct generator *g);
bool pick_group(struct generator *g, struct group *group);
/* Declares `member`, `rank` and `size`. */
void declare_group(struct generator *g, const struct group *group);
const char *slot_of(struct generator *g, const struct group *group, const char *rank);
const char *claim_for_group(struct generator *g, const struct group *group, int words);
/* An expression that is 1 the first time that a member evaluates it, then 2, and so on. */
const char *count_pass(struct generator *g, const struct group *group);

/* locks.c */
bool has_library_locks(const struct generator *g);
void plan_locks(struct generator *g);
void initialize_locks(struct generator *g);
statement_writer write_lock;

/* own_barriers.c */
void write_group_barrier(struct generator *g, const struct group *group);
statement_writer write_handmade_barrier, write_grid_barrier, write_grid_loop, write_counted_barrier,
    write_split_barrier;

/* handovers.c, ordered.c and in_step.c */
statement_writer write_handover, write_ordered_loop, write_in_step;

/* calls.c */
const char *context_parameters(struct generator *g);
const char *context_arguments(struct generator *g);
void add_context_variables(struct generator *g);
void write_exit(struct generator *g);
statement_writer write_call, write_exiting_call;

/* plan.c */
enum form plan_kernel(struct generator *g);
int plan_length(struct generator *g);

/* kernels.c: writes the host function that launches the kernel once and prints its results. */
void write_launcher(struct generator *g);

#endif
