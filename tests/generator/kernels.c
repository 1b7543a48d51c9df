/* A kernel's outline: its launch, and the ompx or OpenMP construct around its statements. */
#include <stdlib.h>

#include "base/error.h"
#include "generator.h"
#include "sizes.h"

/* A number as the compiler sees it, or hidden until run time. */
static const char *size(struct generator *g, int number)
{
    return text(g, "%d%s", number, chance(g, 50) ? "" : " + zero");
}

static const char *host_name(struct generator *g, const struct array *array)
{
    return array->storage == BLOCK_GLOBAL ? text(g, "all_%s", array->name) : array->name;
}

static int host_length(const struct generator *g, const struct array *array)
{
    return array->length * (array->storage == BLOCK_GLOBAL ? g->blocks : 1);
}

static void write_target(struct generator *g, const char *construct)
{
    const char *maps = "";
    for (const struct array *array = g->arrays; array < g->arrays + g->array_count; array++) {
        if (array->storage <= BLOCK_GLOBAL)
            maps = text(g, "%s MAP_OUTPUT(%s, %d)", maps, host_name(g, array), host_length(g, array));
        if (array->storage == DYNAMIC_SHARED)
            maps = text(g, "%s ompx_dyn_cgroup_mem(%d)", maps, array->length * type_bits(array->type) / 8);
    }
    if (has_scratch(g))
        maps = text(g, "%s MAP_OUTPUT(scratch, %s)", maps, scratch_length(g));
    line(g, "#pragma omp target %s COMMON_MAPS%s", construct, maps);
}

static void declare_shared(struct generator *g, enum type type, const char *name, const char *length)
{
    line(g, "%s%s %s[%s];", g->bare ? "static " : "", type_name(type), name, length);
    if (g->bare)
        line(g, "#pragma omp allocate(%s) allocator(omp_pteam_mem_alloc)", name);
}

static void declare_shared_arrays(struct generator *g)
{
    for (const struct array *array = g->arrays; array < g->arrays + g->array_count; array++) {
        if (array->storage == STATIC_SHARED)
            declare_shared(g, array->type, array->name, text(g, "%d", array->length));
        else if (array->storage == DYNAMIC_SHARED)
            line(g, "%s *%s = llvm_omp_target_dynamic_shared_alloc();", type_name(array->type), array->name);
    }
    if (has(g, WARPS))
        declare_shared(g, U32, "mailboxes", text(g, "%d", g->threads));
    if (has_board(g))
        declare_shared(g, U32, "board", board_length(g));
    if (has_library_locks(g))
        line(g, "union library_lock library_locks[%d];", MAX_LOCKS);
}

/* This block's part of each global array that is divided among the blocks. */
static void declare_sections(struct generator *g)
{
    for (const struct array *array = g->arrays; array < g->arrays + g->array_count; array++)
        if (array->storage == BLOCK_GLOBAL)
            line(g, "%s *%s = %s + block * %d;", type_name(array->type), array->name, host_name(g, array),
                 array->length);
}

static void declare_row_ids(struct generator *g, const char *thread)
{
    line(g, "const int thread = %s, tx = thread, ty = 0, tz = 0, id = block * %d + thread;", thread,
         g->threads);
    line(g, "u32 h = 0;");
}

/* One thread's work, once its ids are declared. It spends `statements` of the budget. With `own_shared` the
 * threads fill and read back the shared arrays themselves. */
static void write_thread(struct generator *g, enum company company, int statements, bool own_shared)
{
    struct function outer = g->function;
    int first = g->variable_count;
    const char *mask = "live";
    if (has(g, WARPS) && g->threads % g->warp == 0 && !has(g, RETURNS))
        mask = ONE_OF(g, g->warp == 32 ? "0xffffffffu" : "~0ul", "~0ul");
    else if (has(g, WARPS))
        line(g, "u64 live = ompx_ballot_sync(~0ul, 1);");
    g->region = new_region(g, company, mask);
    const char *done = new_name(g, "done");
    g->function.exit = g->all_stay ? NULL : text(g, "goto %s;", done);
    g->function.exit_region = g->region.id;
    g->phase = below(g, PHASES);
    g->budget = statements;
    g->is_parallel = true;

    line(g, "{");
    if (own_shared) {
        fill_shared_arrays(g, g->threads);
        write_barrier_into(g, g->phase);
    }
    for (int count = between(g, 2, 4); count > 0; count--)
        write_declaration(g);
    write_statements(g, statements);
    write_missing_statement(g);
    observe_variables(g, first);
    if (own_shared) {
        write_barrier_into(g, g->phase);
        observe_shared_arrays(g, g->threads);
    }
    line(g, "REPORT();");
    line(g, "}");
    line(g, "%s:;", done);
    g->variable_count = first;
    g->function = outer;
    g->is_parallel = false;
    g->region = new_region(g, ALONE, NULL);
}

static const char *bare_clauses(struct generator *g)
{
    const char *lists[2] = {"", ""};
    for (int axis = 0; axis < 3; axis++) {
        lists[0] = text(g, "%s%s%s", lists[0], axis ? ", " : "", size(g, g->grid[axis]));
        lists[1] = text(g, "%s%s%s", lists[1], axis ? ", " : "", size(g, g->block[axis]));
    }
    return text(g, "teams ompx_bare num_teams(%s) thread_limit(%s)", lists[0], lists[1]);
}

static void write_bare(struct generator *g, int statements)
{
    write_target(g, bare_clauses(g));
    line(g, "{");
    line(g, "const int tx = ompx_thread_id_x(), ty = ompx_thread_id_y(), tz = ompx_thread_id_z();");
    const char *width = chance(g, 50) ? "ompx_block_dim_x()" : text(g, "%d", g->block[0]);
    const char *height = chance(g, 50) ? "ompx_block_dim_y()" : text(g, "%d", g->block[1]);
    bool one_row = g->threads == g->block[0] && chance(g, 70);
    line(g, "const int thread = %s;", one_row ? "tx" : text(g, "(tz * %s + ty) * %s + tx", height, width));
    line(g, "const int block = %s;", g->blocks == g->grid[0] ? "ompx_block_id_x()" : "linear_block_id()");
    line(g, "const int id = block * %s + thread;", one_row ? width : text(g, "%d", g->threads));
    line(g, "u32 h = 0;");
    declare_shared_arrays(g);
    declare_sections(g);
    bool together = g->features & (BARRIERS | WARPS | HANDOVERS) || chance(g, 50);
    write_thread(g, together ? WHOLE_BLOCK : ALONE, statements, has(g, BARRIERS));
    line(g, "}");
}

static const char *pick_reduction(struct generator *g, const char *variable, const char **update)
{
    const char *operator = ONE_OF(g, "+", "^", "max");
    *update = *operator == 'm' ? text(g, "if (h > %s) %s = h;", variable, variable)
                               : text(g, "%s %s= h;", variable, operator);
    return text(g, " reduction(%s : %s)", operator, variable);
}

static const char *team_size(struct generator *g)
{
    return g->spare_threads || chance(g, 50) ? text(g, " num_threads(%d)", g->threads) : "";
}

/* A parallel region in a team's serial code, whose variables it reads as uniform values. */
static void write_region(struct generator *g, enum form form, int first_serial, int statements)
{
    for (int i = first_serial; i < g->variable_count; i++) {
        g->variables[i].spread = UNIFORM;
        g->variables[i].constant = true;
    }
    const char *update = "(void)h;";
    const char *clauses = chance(g, 50) ? pick_reduction(g, "team_total", &update) : "";
    if (form == TEAMS && has(g, HANDOVERS) && !(g->features & (BARRIERS | WORKSHARING))) {
        /* Each iteration has a thread of its own, so they may wait for each other. */
        line(g, "#pragma omp parallel for%s num_threads(%d) schedule(static, 1)", clauses, g->threads);
        line(g, "for (int turn = 0; turn < %s; turn++) {", size(g, g->threads));
        declare_row_ids(g, "turn");
    } else if (form == TEAMS) {
        line(g, "#pragma omp parallel%s%s", clauses, team_size(g));
        line(g, "{");
        declare_row_ids(g, "omp_get_thread_num()");
    } else {
        line(g, "#pragma omp parallel for%s%s", clauses,
             ONE_OF(g, "", "", " schedule(static, 1)", " schedule(dynamic)"));
        line(g, "for (int turn = 0; turn < %s; turn++) {", size(g, g->threads));
        declare_row_ids(g, "turn");
    }
    write_thread(g, form == TEAMS ? WHOLE_BLOCK : ALONE, statements, false);
    line(g, "%s", update);
    line(g, "}");
    line(g, "SEE(team_total);");
}

/* Serial code plays thread 0, which keeps it within every phase's rules. */
static void write_generic_team(struct generator *g, enum form form, int statements)
{
    declare_shared_arrays(g);
    declare_sections(g);
    declare_row_ids(g, "0");
    line(g, "u32 team_total = 0;");
    fill_shared_arrays(g, 1);
    int regions = between(g, 1, 2);
    bool repeats = chance(g, 30);
    g->trips = repeats ? 2 : 1;
    line(g, "%s{", repeats ? text(g, "for (int round = 0; round < %s; round++) ", size(g, 2)) : "");
    int first = g->variable_count;
    for (int i = 0; i < regions; i++) {
        int first_new = g->variable_count;
        g->budget = statements / 6;
        write_declaration(g);
        write_statements(g, 3);
        observe_variables(g, first_new);
        write_region(g, form, first, statements * 2 / 3 / regions);
    }
    line(g, "}");
    observe_shared_arrays(g, 1);
    line(g, "REPORT();");
}

static void write_teams(struct generator *g, int statements)
{
    write_target(g, text(g, "teams num_teams(%s) thread_limit(%s)", size(g, g->blocks),
                         size(g, g->threads + g->spare_threads)));
    line(g, "{");
    if (chance(g, 50)) {
        line(g, "const int block = omp_get_team_num();");
        write_generic_team(g, TEAMS, statements);
        line(g, "}");
        return;
    }
    /* With nothing but declarations before the region, clang makes an SPMD kernel. */
    declare_shared_arrays(g);
    line(g, "#pragma omp parallel%s", team_size(g));
    line(g, "{");
    line(g, "const int block = omp_get_team_num();");
    declare_row_ids(g, "omp_get_thread_num()");
    declare_sections(g);
    write_thread(g, WHOLE_BLOCK, statements, has(g, BARRIERS));
    line(g, "}");
    line(g, "}");
}

static const char *loose_sizes(struct generator *g)
{
    const char *teams = chance(g, 50) ? text(g, " num_teams(%d)", between(g, 1, 7)) : "";
    return chance(g, 50) ? text(g, "%s thread_limit(%d)", teams, between(g, 1, 130)) : teams;
}

static void write_distribute(struct generator *g, int statements)
{
    write_target(g, text(g, "teams distribute%s", loose_sizes(g)));
    line(g, "for (int block = 0; block < %s; block++) {", size(g, g->blocks));
    write_generic_team(g, DISTRIBUTE, statements);
    line(g, "}");
}

static void write_loop_nest(struct generator *g, int statements)
{
    const char *update = "(void)h;";
    const char *reduction = chance(g, 50) ? pick_reduction(g, "total", &update) : "";
    const char *construct = ONE_OF(g, "teams distribute parallel for", "teams distribute parallel for",
                                   "teams distribute parallel for schedule(static, 3)",
                                   "teams distribute parallel for dist_schedule(static, 40)",
                                   "teams distribute parallel for schedule(dynamic, 2)", "teams distribute");
    bool collapse = chance(g, 50);
    const char *type = pick_index_type(g);
    int width = g->block[0];
    line(g, "u32 total = 0;");
    write_target(g,
                 text(g, "%s%s%s%s", construct, collapse ? " collapse(2)" : "", loose_sizes(g), reduction));
    if (collapse) {
        line(g, "for (%s row = 0; row < %s; row++)", type, size(g, g->blocks * g->threads / width));
        line(g, "for (%s column = 0; column < %s; column++) {", type, size(g, width));
        line(g, "const int id = row * %d + column, tx = column;", width);
    } else {
        line(g, "for (%s turn = 0; turn < %s; turn++) {", type, size(g, g->blocks * g->threads));
        line(g, "const int id = turn, tx = id %% %d;", width);
    }
    line(g, "const int block = id / %d, thread = id %% %d, ty = thread / %d %% %d, tz = thread / %d;",
         g->threads, g->threads, width, g->block[1], width * g->block[1]);
    line(g, "u32 h = 0;");
    write_thread(g, ALONE, statements, false);
    line(g, "%s", update);
    line(g, "}");
    line(g, "printf(\"total = %%x\\n\", total);");
}

static void write_host_function(struct generator *g, enum form form)
{
    line(g, "static void %s(LAUNCH_PARAMETERS)", g->prefix);
    line(g, "{");
    line(g, "COMMON_OUTPUTS(%d, %d);", g->blocks, g->threads);
    for (const struct array *array = g->arrays; array < g->arrays + g->array_count; array++)
        if (array->storage <= BLOCK_GLOBAL)
            line(g, "OUTPUT(%s, %s, %d);", type_name(array->type), host_name(g, array),
                 host_length(g, array));
    if (has_scratch(g))
        line(g, "CLEARED_OUTPUT(scratch, %s);", scratch_length(g));
    add_context_variables(g);
    int statements = plan_length(g);
    void (*const writers[])(struct generator *, int) = {[BARE] = write_bare,
                                                        [TEAMS] = write_teams,
                                                        [LOOP_NEST] = write_loop_nest,
                                                        [DISTRIBUTE] = write_distribute};
    writers[form](g, statements);
    line(g, "}");
}

void write_launcher(struct generator *g)
{
    enum form form = plan_kernel(g);

    /* The functions come first in the file, but are made along the way. */
    FILE *out = g->function.text;
    char *launcher;
    size_t length;
    g->function.text = open_memstream(&launcher, &length);
    if (!g->function.text)
        heddle_die("there is no memory for a generated kernel.");
    write_host_function(g, form);
    fclose(g->function.text);
    define_scratch_lengths(g, out);
    fputs(g->helpers, out);
    for (int i = 0; i < g->callee_count; i++)
        if (g->callees[i].called)
            fprintf(out, "%s\n", g->callees[i].definition);
    fputs(launcher, out);
    free(launcher);
}
