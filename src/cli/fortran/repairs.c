#include "cli/fortran/repairs.h"

#include <string.h>

#include "abi/fortran.h"
#include "base/bounds.h"
#include "cli/commands.h"

/* The map entry that a variable stands for, in the region that flang has made of a `do concurrent` around
 * this line. Such a region has an argument for each operand. May be null. */
static const char **map_entry_of(const struct command_line *lines, size_t user, const char *variable)
{
    const char **declaration = definition_of(lines, user, variable);
    const char *argument = declaration ? operand(*declaration, 0) : variable;
    size_t target = user;
    while (target > 0 && !is_operation(lines->words[target], "omp.target"))
        target--;
    const char *arguments = after(lines->words[target + 1], "^bb0(");
    for (size_t i = 0; arguments && *from_item(arguments, i) == '%'; i++)
        if (strcmp(item_of(arguments, i, ":"), argument) == 0)
            return definition_of(lines, target, operand(lines->words[target], i));
    return NULL;
}

static const char *mapped_both_ways(const char *entry)
{
    return replaced(replaced(entry, "(ByCopy)", "(ByRef)"), "clause_map_flags ", "clause_map_flags to|from|");
}

/* flang passes the variable of a `do concurrent` reduction by value, so that the result is lost. */
static bool map_concurrent_reductions(struct command_line *lines)
{
    bool has_changed = false;
    for (size_t i = 0; i < lines->count; i++) {
        const char *teams = lines->words[i];
        if (!is_operation(teams, "omp.teams") || !after(after(teams, "reduction_syms = "), ".omp"))
            continue;
        for (size_t item = 0; *from_item(operands_of(teams), item) == '%'; item++) {
            const char **entry = map_entry_of(lines, i, operand(teams, item));
            if (!entry || !after(*entry, "(ByCopy)"))
                continue;
            *entry = mapped_both_ways(*entry);
            has_changed = true;
        }
    }
    return has_changed;
}

/* OpenMP does not count a character among the scalars, which are firstprivate. flang does. */
static bool map_characters(struct command_line *lines)
{
    bool has_changed = false;
    for (const char **line = lines->words; line < lines->words + lines->count; line++) {
        if (!is_operation(*line, "omp.map.info") || !after(*line, "(ByCopy)") ||
            !after(*line, "clause_map_flags implicit>") || !after(*line, "var_type = !fir.char"))
            continue;
        *line = mapped_both_ways(*line);
        has_changed = true;
    }
    return has_changed;
}

static bool is_loaded_from(const struct command_line *lines, size_t from, const char *variable)
{
    const char **definition = definition_of(lines, from, variable);
    size_t depth = definition ? strspn(*definition, " ") : strspn(lines->words[from], " ");
    const char *load = format_or_die("\"fir.load\"(%s)", variable);
    for (size_t i = from; i < lines->count && strspn(lines->words[i], " ") >= depth; i++)
        if (after(lines->words[i], load))
            return true;
    return false;
}

/* The variable of which this `simd` has made a private copy, or null. */
static const char *original_of(const struct command_line *lines, size_t simd, size_t user, const char *copy)
{
    enum { PRIVATE_GROUP = 5 };
    const char **declaration = definition_of(lines, user, copy), *line = lines->words[simd],
               *copies = after(lines->words[simd + 1], "^bb0(");
    for (size_t i = 0; declaration && i < size_of_group(line, PRIVATE_GROUP); i++)
        if (strcmp(item_of(copies, i, ":"), operand(*declaration, 0)) == 0)
            return operand(line, start_of_group(line, PRIVATE_GROUP) + i);
    return NULL;
}

/* Each iteration stores the counter's next value in its original, if that is read later. */
static bool store_counters(struct command_line *lines, size_t simd)
{
    const char *nest = lines->words[simd + 2], *counters = after(lines->words[simd + 3], "^bb0(");
    size_t rank = 0, end = (size_t)(end_of(&lines->words[simd + 2]) - lines->words);
    bool has_changed = false;
    while (*from_item(counters, rank) == '%')
        rank++;
    for (size_t i = simd + 4; i < end; i++) {
        for (size_t level = 0; level < rank && is_operation(lines->words[i], "hlfir.assign"); level++) {
            const char *counter = item_of(counters, level, ":"), *line = lines->words[i];
            const char *variable =
                strcmp(operand(line, 0), counter) == 0 ? original_of(lines, simd, i, operand(line, 1)) : NULL;
            if (!variable || !is_loaded_from(lines, end, variable))
                continue;
            lines->words[i] =
                format_or_die("%1$s\n%%next%2$zu = arith.addi %3$s, %4$s : %5$s\n"
                              "fir.store %%next%2$zu to %6$s : !fir.ref<%5$s>",
                              line, i, counter, operand(nest, 2 * rank + level),
                              item_of(after(from_item(counters, level), ": "), 0, " ,)"), variable);
            has_changed = true;
        }
    }
    return has_changed;
}

/* The variable of a `loop` construct is lastprivate. flang makes it private, when it turns that into `simd`.
 */
static bool keep_loop_variables(struct command_line *lines)
{
    bool has_changed = false;
    for (size_t i = 1; i + 3 < lines->count; i++) {
        const char *const *line = &lines->words[i];
        bool is_in_other_loop = after(line[-1], "^bb0(") || after(line[-1], "({");
        if (is_operation(*line, "omp.simd") && after(line[1], "^bb0(") &&
            is_operation(line[2], "omp.loop_nest") && !is_in_other_loop)
            has_changed |= store_counters(lines, i);
    }
    return has_changed;
}

/* In a task, flang gives copies of the variables that a combined `target parallel` shares, and writes to them
 * are lost. Nothing tells those from the ones that the program has asked for. */
void refuse_copies_in_tasks(const struct command_line *lines)
{
    const char *target = "";
    for (const char **line = lines->words; line < lines->words + lines->count; line++) {
        if (is_operation(*line, "omp.taskloop") && after(*line, "_firstprivate_box_"))
            refuse(*end_of(line),
                   "loses the copy of an array that is firstprivate in a taskloop. Make it shared.");
        if (is_operation(*line, "omp.target"))
            target = place_in(*end_of(line));
        if (!is_operation(*line, "omp.parallel") || !*target || strcmp(place_in(*end_of(line)), target) != 0)
            continue;
        for (const char *const *task = line, *const *end = end_of(line); task < end; task++)
            if ((is_operation(*task, "omp.task") || is_operation(*task, "omp.taskloop")) &&
                after(*task, "_firstprivate_"))
                refuse(*end_of(task), "would give this task copies of shared variables. Write `target` and "
                                      "`parallel` as two directives.");
    }
}

bool repair_for_both(struct command_line *lines)
{
    bool has_changed = map_concurrent_reductions(lines);
    has_changed |= map_characters(lines);
    return keep_loop_variables(lines) || has_changed;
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

/* The host's lines wait in a buffer of Fortran's and a kernel's in one of C's, so they would change order. */
bool flush_around_regions(struct command_line *lines)
{
    enum { OUTPUT_UNIT = 6 };
    bool has_changed = false;
    for (size_t i = 0; i < lines->count; i++) {
        if (!is_operation(lines->words[i], "omp.target"))
            continue;
        const char **end = lines->words + (end_of(&lines->words[i]) - lines->words),
                   *place = strstr(*end, " loc(");
        lines->words[i] = format_or_die("%%unit%1$zu = arith.constant %2$d : i32%3$s\n"
                                        "fir.call @_FortranAFlush(%%unit%1$zu) : (i32) -> ()%3$s\n%4$s",
                                        i, OUTPUT_UNIT, place, lines->words[i]);
        *end = format_or_die("%s\nfir.call @" HEDDLE_FLUSH_OUTPUT "() : () -> ()%s", *end, place);
        has_changed = true;
    }
    if (has_changed) {
        declare(lines, "_FortranAFlush", "(i32)");
        declare(lines, HEDDLE_FLUSH_OUTPUT, "()");
    }
    return has_changed;
}
