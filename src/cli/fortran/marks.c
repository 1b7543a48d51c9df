/* Tells the kernel compiler what flang drops from the device's code. */
#include <stdlib.h>
#include <string.h>

#include "abi/device.h"
#include "abi/fortran.h"
#include "base/bounds.h"
#include "cli/commands.h"
#include "cli/fortran/repairs.h"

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
    return format_or_die("fir.convert %s : (%s) -> i64", operand(*line, index),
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

/* The loop is the last in a region that ends just after it, at the same place. */
static bool is_combined(const char *const *loop)
{
    const char *const *end = end_of(loop), *const *region = loop;
    while (strspn(*region, " ") >= strspn(*loop, " ") || !strstr(*region, "({"))
        region--;
    return is_operation(*region, "omp.parallel") && end_of(region) == end + 2 &&
           strcmp(place_in(*end), place_in(end[2])) == 0;
}

/* Either may be null. */
static char *loop_mark(size_t number, const char *const *among_teams, const char *const *among_threads)
{
    int schedule = schedule_of(among_threads ? *among_threads : NULL);
    if (among_threads && (among_teams || is_combined(among_threads)))
        schedule += HEDDLE_LOOP_IS_COMBINED;
    return format_or_die("%%kind%1$zu = %2$s loc(unknown)\n%%thread%1$zu = %3$s loc(unknown)\n%%team%1$zu = "
                         "%4$s loc(unknown)\n"
                         "fir.call @" HEDDLE_LOOP_MARK
                         "(%%kind%1$zu, %%thread%1$zu, %%team%1$zu) : (i64, i64, i64) -> () loc(unknown)",
                         number, constant(schedule), chunk_of(among_threads, THREAD_CHUNK),
                         chunk_of(among_teams, TEAM_CHUNK));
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
    struct command_line marked = {0};
    line_add_all(&marked, lines->words, lines->count);
    for (size_t i = 0; i + 2 < lines->count; i++) {
        const char **line = &lines->words[i], **inner = line + 1 + (after(line[1], "^bb0(") != NULL);
        bool is_composite = is_operation(*line, "omp.distribute") && is_operation(*inner, "omp.wsloop");
        if (is_operation(*line, "omp.teams") && after(*line, "reduction_syms = "))
            marked.words[i + 1] =
                format_or_die("%s\n%s", line[1], reduction_mark(i, after(line[1], "^bb0(")));
        else if (is_operation(*line, "omp.distribute"))
            marked.words[i] = format_or_die("%s\n%s", loop_mark(i, line, is_composite ? inner : NULL), *line);
        else if (is_operation(*line, "omp.wsloop"))
            marked.words[i] = format_or_die("%s\n%s", loop_mark(i, NULL, line), *line);
        i += is_composite ? (size_t)(inner - line) : 0;
    }
    free(lines->words);
    *lines = marked;
    declare(lines, HEDDLE_LOOP_MARK, "(i64, i64, i64)");
    declare(lines, HEDDLE_REDUCTION_MARK, "(!fir.ref<i8>)");
}
