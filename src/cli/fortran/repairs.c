#include "cli/fortran/repairs.h"

#include <string.h>

#include "abi/device.h"
#include "abi/fortran.h"
#include "base/bounds.h"
#include "cli/commands.h"

/* The map entry that a variable stands for, in the region that flang has made of a `do concurrent` around
 * this line. Such a region has an argument for each operand. May be null. */
static const char **map_entry_of(const struct command_line *lines, size_t user, const char *variable)
{
    const char **declaration = definition_of(lines, user, variable);
    const char *argument = declaration ? item_of(operands_of(*declaration), 0, ",)") : variable;
    size_t target = user;
    while (target > 0 && !is_operation(lines->words[target], "omp.target"))
        target--;
    const char *arguments = after(lines->words[target + 1], "^bb0(");
    for (size_t i = 0; arguments && *from_item(arguments, i) == '%'; i++)
        if (strcmp(item_of(arguments, i, ":"), argument) == 0)
            return definition_of(lines, target, item_of(operands_of(lines->words[target]), i, ",)"));
    return NULL;
}

/* flang passes the variable of a `do concurrent` reduction by value, so that the result is lost. */
bool map_concurrent_reductions(struct command_line *lines)
{
    bool has_changed = false;
    for (size_t i = 0; i < lines->count; i++) {
        const char *teams = lines->words[i];
        if (!is_operation(teams, "omp.teams") || !after(after(teams, "reduction_syms = "), ".omp"))
            continue;
        for (size_t item = 0; *from_item(operands_of(teams), item) == '%'; item++) {
            const char **entry = map_entry_of(lines, i, item_of(operands_of(teams), item, ",)"));
            if (!entry || !after(*entry, "(ByCopy)"))
                continue;
            *entry = replaced(replaced(*entry, "(ByCopy)", "(ByRef)"), "clause_map_flags ",
                              "clause_map_flags to|from|");
            has_changed = true;
        }
    }
    return has_changed;
}

/* The dependences are its first group. */
static const char *without_dependences(const char *line)
{
    size_t count = size_of_group(line, 0);
    const char *types = after(line, "}> : (");
    line = spliced(line, types, from_item(types, count), "");
    line = spliced(line, group_sizes_of(line), from_item(group_sizes_of(line), 1), "0, ");
    const char *kinds = after(line, " <{");
    line = spliced(line, kinds, from_item(kinds, 1), "");
    return replaced(spliced(line, operands_of(line), from_item(operands_of(line), count), ""), "nowait, ",
                    "");
}

/* flang has no `depend` on a transfer. One that waits for all earlier siblings and is not deferred keeps
 * every order. */
bool wait_in_place_of_dependences(struct command_line *lines)
{
    static const char *const transfers[] = {"omp.target_update", "omp.target_enter_data",
                                            "omp.target_exit_data"};
    bool has_changed = false;
    for (const char **line = lines->words; line < lines->words + lines->count; line++) {
        for (size_t i = 0; i < COUNT_OF(transfers); i++) {
            if (!is_operation(*line, transfers[i]) || !after(*line, " <{depend_kinds = "))
                continue;
            const char *place = strstr(*line, " loc(");
            *line = format_or_die("omp.taskwait%s\n%s", place ? place : "", without_dependences(*line));
            has_changed = true;
        }
    }
    return has_changed;
}

/* What the host has printed waits in a buffer of Fortran's, and would come out after a kernel's lines. */
bool flush_before_regions(struct command_line *lines)
{
    enum { OUTPUT_UNIT = 6 };
    bool has_changed = false;
    for (size_t i = 0; i < lines->count; i++) {
        if (!is_operation(lines->words[i], "omp.target"))
            continue;
        lines->words[i] = format_or_die("%%unit%zu = arith.constant %d : i32 loc(unknown)\nfir.call "
                                        "@_FortranAFlush(%%unit%zu) : (i32) -> () loc(unknown)\n%s",
                                        i, OUTPUT_UNIT, i, lines->words[i]);
        has_changed = true;
    }
    if (has_changed)
        declare(lines, "_FortranAFlush", "(i32)");
    return has_changed;
}

static char *constant(int number)
{
    return format_or_die("arith.constant %d : i64", number);
}

/* The right side of an operation that gives 64 bits for the chunk in this group, or 0. The line may be null.
 */
static char *chunk_of(const char *const *line, size_t group)
{
    if (!line || size_of_group(*line, group) == 0)
        return constant(0);
    size_t index = start_of_group(*line, group);
    return format_or_die("fir.convert %s : (%s) -> i64", item_of(operands_of(*line), index, ",)"),
                         item_of(types_of(line), index, ",)"));
}

/* Groups of omp.distribute and of omp.wsloop. */
enum { TEAM_CHUNK = 2, THREAD_CHUNK = 6 };

static int schedule_of(const char *loop)
{
    static const struct {
        const char *name;
        enum heddle_schedule kind;
    } kinds[] = {{"schedulekind static", HEDDLE_SCHEDULE_STATIC},
                 {"schedulekind dynamic", HEDDLE_SCHEDULE_DYNAMIC},
                 {"schedulekind guided", HEDDLE_SCHEDULE_GUIDED},
                 {"schedulekind runtime", HEDDLE_SCHEDULE_RUNTIME}};
    int kind = HEDDLE_SCHEDULE_STATIC_CHUNKED;
    for (size_t i = 0; i < COUNT_OF(kinds); i++)
        if (after(loop, kinds[i].name) &&
            !(kinds[i].kind == HEDDLE_SCHEDULE_STATIC && size_of_group(loop, THREAD_CHUNK)))
            kind = kinds[i].kind;
    return kind + (after(loop, "ordered = ") ? HEDDLE_SCHEDULE_ORDERED_SHIFT : 0) +
           (after(loop, "nowait, ") ? HEDDLE_LOOP_HAS_NO_BARRIER : 0);
}

/* Either may be null. */
static char *loop_mark(size_t number, const char *const *among_teams, const char *const *among_threads)
{
    return format_or_die("%%kind%1$zu = %2$s loc(unknown)\n%%thread%1$zu = %3$s loc(unknown)\n%%team%1$zu = "
                         "%4$s loc(unknown)\n"
                         "fir.call @" HEDDLE_LOOP_MARK
                         "(%%kind%1$zu, %%thread%1$zu, %%team%1$zu) : (i64, i64, i64) -> () loc(unknown)",
                         number, constant(schedule_of(among_threads ? *among_threads : NULL)),
                         chunk_of(among_threads, THREAD_CHUNK), chunk_of(among_teams, TEAM_CHUNK));
}

/* One variable is enough. */
static char *reduction_mark(size_t number, const char *arguments)
{
    return format_or_die("%%sum%1$zu = fir.convert %2$s : (%3$s) -> !fir.ref<i8> loc(unknown)\n"
                         "fir.call @" HEDDLE_REDUCTION_MARK
                         "(%%sum%1$zu) : (!fir.ref<i8>) -> () loc(unknown)",
                         number, item_of(arguments, 0, ":"), item_of(after(arguments, ": "), 0, " ,)"));
}

void add_marks(struct command_line *lines)
{
    for (size_t i = 0; i + 2 < lines->count; i++) {
        const char **line = &lines->words[i], **inner = line + 1 + (after(line[1], "^bb0(") != NULL);
        bool is_composite = is_operation(*line, "omp.distribute") && is_operation(*inner, "omp.wsloop");
        if (is_operation(*line, "omp.teams") && after(*line, "reduction_syms = "))
            line[1] = format_or_die("%s\n%s", line[1], reduction_mark(i, after(line[1], "^bb0(")));
        else if (is_operation(*line, "omp.distribute"))
            *line = format_or_die("%s\n%s", loop_mark(i, line, is_composite ? inner : NULL), *line);
        else if (is_operation(*line, "omp.wsloop"))
            *line = format_or_die("%s\n%s", loop_mark(i, NULL, line), *line);
        i += is_composite ? (size_t)(inner - line) : 0;
    }
    declare(lines, HEDDLE_LOOP_MARK, "(i64, i64, i64)");
    declare(lines, HEDDLE_REDUCTION_MARK, "(!fir.ref<i8>)");
}
