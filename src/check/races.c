#include "check/races.h"

#include <string.h>
#include <sys/param.h>

#include "check/findings.h"
#include "check/order.h"
#include "check/strands.h"

enum { WIDEST_CELL_SHIFT = 3 };

/* Of all reads and overlaid atomic writes, the latest is kept and the one that is farthest from it. Then a
 * write that races with any of them nearly always races with one of the two, whichever ran first. */
struct cell {
    struct record write, latest, farthest;
};

static uint64_t count_cells(const struct object *object, unsigned shift)
{
    return (MAX(object->bytes, object->capacity) >> shift) + 1;
}

void forget_accesses(struct object *object)
{
    if (object->cells)
        memset(object->cells, 0, ((object->bytes >> object->cell_shift) + 1) * sizeof *object->cells);
}

/* Cells are as wide as all accesses so far allow. */
static void narrow_cells(struct object *object, unsigned shift)
{
    struct cell *old = object->cells, *cells = shadow_allocate(count_cells(object, shift) * sizeof *cells);
    unsigned split = object->cell_shift - shift;
    for (uint64_t i = 0; old && i < count_cells(object, shift); i++)
        if (MAX(old[i >> split].write.time, old[i >> split].latest.time) >= checker.launch_start)
            cells[i] = old[i >> split];
    shadow_free(old);
    object->cells = cells;
    object->cell_shift = shift;
}

/* One access, and what it is found to race with. */
struct visit {
    const struct object *object;
    struct record now;
    uint32_t floor;
    bool is_silent;
    const char *cause; /* of the latest race, if it is a special one */
};

/* On AMD's GPUs the lanes of a wavefront run in step. */
static bool passes_data_loosely(struct record earlier, struct record now)
{
    return earlier.is_loose && now.is_loose && earlier.is_write != now.is_write &&
           !(checker.launch.language == HEDDLE_LANGUAGE_HIP &&
             distance_of(earlier.time, earlier.thread) <= SAME_WARP);
}

static bool races(struct visit *visit, struct record earlier)
{
    struct record now = visit->now;
    if (earlier.time < visit->floor || !(earlier.is_write || now.is_write))
        return false;
    bool are_atomic = earlier.meets_atomics && now.meets_atomics;
    if (are_atomic && !passes_data_loosely(earlier, now))
        return false;
    if (!happened_before(earlier.time, earlier.thread)) {
        visit->cause = are_atomic ? "volatile" : NULL;
        return true;
    }
    const struct checked_thread *self = checker.thread;
    const char *cause =
        self->strands || self->block->distribute_began ? strands_part(visit->object, earlier, now) : NULL;
    visit->cause = cause ? cause : visit->cause;
    return cause;
}

static enum distance distance_to(struct record record, uint32_t floor)
{
    return record.time < floor ? ALREADY_ORDERED : distance_of(record.time, record.thread);
}

/* What can race with more is worth more than what is merely farther. */
static int worth(struct record record, enum distance distance)
{
    return distance == ALREADY_ORDERED ? 0 : 2 * (int)distance + (!record.meets_atomics || record.is_write);
}

static void keep(struct cell *cell, struct record record, uint32_t floor)
{
    struct record displaced = cell->latest;
    cell->latest = record;
    enum distance distance = distance_to(displaced, floor);
    if (distance != ALREADY_ORDERED &&
        worth(displaced, distance) > worth(cell->farthest, distance_to(cell->farthest, floor)))
        cell->farthest = displaced;
}

/* Returns the record that it races with, or one with time 0. */
static struct record visit_cell(struct visit *visit, struct cell *cell)
{
    struct record rival = {0}, now = visit->now;
    uint32_t floor = visit->floor;
    if (races(visit, cell->write)) {
        /* Threads that all store one value, and may then read it, get the same result in any order. */
        if (visit->is_silent && !cell->write.meets_atomics) {
            cell->write = now;
            return rival;
        }
        rival = cell->write;
    } else if (races(visit, cell->latest)) {
        rival = cell->latest;
    } else if (races(visit, cell->farthest)) {
        rival = cell->farthest;
    }
    if (!now.is_write) {
        keep(cell, now, floor);
    } else if (now.meets_atomics) {
        if (distance_to(cell->write, floor) > SAME_THREAD)
            keep(cell, cell->write, floor);
        cell->write = now;
    } else {
        *cell = (struct cell){.write = now};
    }
    return rival;
}

void look_for_race(struct object *object, const struct access *access)
{
    const struct checked_thread *self = checker.thread;
    uint64_t offset = (uint64_t)(access->address - object->start);
    unsigned shift = (unsigned)__builtin_ctzll(offset | access->bytes | 1 << WIDEST_CELL_SHIFT);
    if (!object->cells || shift < object->cell_shift)
        narrow_cells(object, shift);
    shift = object->cell_shift;

    const struct heddle_site *site = access->site->own ? access->site : own_site(self, access->site);
    struct record now = {checker.now,
                         self->number,
                         MIN(site->number, (1 << SITE_BITS) - 1),
                         (access->flags & HEDDLE_WRITES) != 0,
                         (access->flags & HEDDLE_MEETS_ATOMICS) != 0,
                         (access->flags & HEDDLE_IS_LOOSE) != 0};
    struct visit visit = {object, now, MAX(checker.launch_start, object->birth),
                          .is_silent = is_silent(access)};
    if (self->strands)
        strands_note(now);
    struct record first_rival = {0};
    const char *cause = NULL;
    for (uint64_t index = offset >> shift; index < (offset + access->bytes) >> shift; index++) {
        struct record rival = visit_cell(&visit, &object->cells[index]);
        if (rival.time && !first_rival.time) {
            first_rival = rival;
            cause = visit.cause;
        }
    }
    if (first_rival.time && !self->block->is_broken && visit.floor != UINT32_MAX)
        report_race(object, access, first_rival, cause);
}
