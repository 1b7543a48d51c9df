#include "check/screen/screen.h"

#include <stdlib.h>
#include <string.h>
#include <utlist.h>

#include "check/screen/events.h"
#include "check/screen/global_memory.h"
#include "check/screen/local_memory.h"
#include "check/screen/slabs.h"

static struct object *library_memory; /* a list */

static bool lies_within(uintptr_t address, uint64_t bytes, const char *start, uint64_t room)
{
    return bytes <= room && address - (uintptr_t)start <= room - bytes;
}

static void check_outside_arena(struct screener *worker, const struct vector_access *access,
                                uintptr_t address)
{
    const char *code = checker.code_start;
    uint64_t code_bytes = (uint64_t)(checker.code_end - code);
    if (!(access->flags & HEDDLE_WRITES) && lies_within(address, access->bytes, code, code_bytes))
        worker->screen.clear[access->site] =
            (struct heddle_clear_range){(uintptr_t)code, code_bytes - access->bytes + 1};
    else if (!lies_within(address, access->bytes, worker->engine.frame, worker->engine.frame_bytes) &&
             !checker.launch.is_engine_memory((void *)address))
        give_up(worker, BAD_ADDRESS);
}

/* Takes from the set those lanes that use the same object as the first. */
static void screen_one_object(struct screener *worker, struct vector_access access, uint64_t *lanes)
{
    uintptr_t address = access.addresses[__builtin_ctzll(*lanes)];
    struct object *object = object_at((void *)address);
    if (!object) {
        check_outside_arena(worker, &access, address);
        *lanes &= *lanes - 1;
        return;
    }
    struct global_area *area = atomic_load_explicit(&object->global_area, memory_order_acquire);
    if (!area && object->kind == OBJECT_GLOBAL)
        area = open_global_area(worker, object);
    const char *start = object->start + (area ? area->first : 0);
    uint64_t room = area ? area->end - area->first : object->bytes;
    if (!lies_within(address, access.bytes, start, room))
        give_up(worker, BAD_ADDRESS);
    access.run = access.lanes == *lanes ? access.run : 0;
    access.lanes = *lanes;
    if (access.run && !lies_within(address, access.run * access.bytes, start, room))
        give_up(worker, BAD_ADDRESS);
    for_each_lane (lane, access.run ? 0 : *lanes) {
        if (access.addresses[lane] - (uintptr_t)start > room - access.bytes)
            access.lanes &= ~(UINT64_C(1) << lane);
    }
    *lanes &= ~access.lanes;
    if (area)
        screen_global_access(worker, area, &access);
    else if (object->local_area && object->local_area->worker == worker)
        screen_local_access(worker, object->local_area, &access);
    else if (object->kind != OBJECT_LIBRARY)
        give_up(worker, BAD_ADDRESS);
}

/* Of lanes that all use one address, the first and the last stand for all. */
static void find_pattern(struct vector_access *access)
{
    int first = __builtin_ctzll(access->lanes), last = 63 - __builtin_clzll(access->lanes);
    uint64_t gaps = access->lanes >> first, count = last - first + 1;
    const uintptr_t *addresses = access->addresses + first;
    const uint32_t *threads = access->threads + first;
    uintptr_t step = count > 1 ? addresses[1] - addresses[0] : 1, differences = 0, expected = addresses[0];
    if ((gaps & (gaps + 1)) || count == 1 || (step && step != access->bytes))
        return;
    for (uint64_t i = 0; i < count; i++, expected += step)
        differences |= addresses[i] ^ expected;
    if (differences)
        return;
    if (!step)
        access->lanes = UINT64_C(1) << first | UINT64_C(1) << last;
    else if (threads[count - 1] - threads[0] == count - 1 &&
             warp_of(threads[0]) == warp_of(threads[count - 1]))
        access->run = count;
}

static void screen_access(struct heddle_screen *screen, uint64_t site, uint64_t lanes,
                          const uint32_t *threads, const uintptr_t *addresses, uint64_t bytes, uint64_t value)
{
    struct vector_access access = {(uint32_t)(site >> HEDDLE_SITE_SHIFT),
                                   site % (1 << HEDDLE_SITE_SHIFT),
                                   lanes,
                                   threads,
                                   addresses,
                                   bytes,
                                   .value = value};
    if (access.flags & HEDDLE_RELEASES)
        screen_event(screen, HEDDLE_FENCE, lanes, threads, 0);
    find_pattern(&access);
    lanes = access.lanes;
    while (lanes && bytes)
        screen_one_object(worker_of(screen), access, &lanes);
}

void screen_begin(_Atomic bool *records)
{
    screening.records = records;
    screening.is_to_repeat = screening.has_released = false;
}

struct heddle_screen *screen_open(struct screen_worker engine, char **shared)
{
    const struct heddle_check_descriptor *kernel = checker.launch.kernel;
    struct screener *worker =
        zeroed(1, sizeof *worker + kernel->screened_sites * sizeof(struct heddle_clear_range));
    worker->engine = engine;
    worker->now = (uint64_t)(engine.number + 1) << WORKER_TIME_BITS;
    worker->last_time = worker->now + (UINT64_C(1) << WORKER_TIME_BITS) - 1;
    worker->locals = (struct local_area **)zeroed(kernel->screened_locals, sizeof *worker->locals);
    worker->local_sites = zeroed(kernel->screened_sites, sizeof *worker->local_sites);
    worker->screen.access = screen_access;
    worker->screen.event = screen_event;
    worker->screen.local = screen_local;
    open_shared_memory(worker);
    *shared = worker->shared->start;
    pthread_mutex_lock(&screening.lock);
    worker->next = screening.workers;
    screening.workers = worker;
    pthread_mutex_unlock(&screening.lock);
    return &worker->screen;
}

void screen_begin_block(struct heddle_screen *screen)
{
    struct screener *worker = worker_of(screen);
    begin_interval(worker);
    worker->block_began = worker->team_began = worker->now;
    worker->team_size = checker.launch.needs_all_at_barriers ? checker.launch.threads : 0;
    worker->arrived = worker->departing = 0;
    if (worker->has_missed)
        memset(worker->missed, 0, sizeof worker->missed);
    worker->has_missed = false;
}

void *screen_library_memory(struct heddle_screen *screen, size_t bytes)
{
    pthread_mutex_lock(&screening.lock);
    struct object *object = object_create(OBJECT_LIBRARY, bytes, HEDDLE_MEMORY_ALIGNMENT, HEDDLE_GRANULE);
    if (object)
        LL_PREPEND(library_memory, object);
    pthread_mutex_unlock(&screening.lock);
    if (!object)
        give_up(worker_of(screen), "there is no room");
    return object->start;
}

bool screen_owns(const void *memory)
{
    const struct object *object = object_at(memory);
    return object && object->kind == OBJECT_LIBRARY && object->allocation == memory;
}

enum screen_verdict screen_end(bool has_failed)
{
    for (const struct global_area *area = screening.areas; area && !has_failed; area = area->next)
        has_failed = races_with_other_commands(area);
    for (struct global_area *area; (area = screening.areas);) {
        screening.areas = area->next;
        (has_failed ? undo_global_writes : keep_global_writes)(area);
        close_global_area(area);
    }
    for (struct screener *worker; (worker = screening.workers);) {
        screening.workers = worker->next;
        close_local_memory(worker);
        give_back_slabs(&worker->slabs);
        free(worker->loops);
        free((void *)worker->locals);
        free(worker->local_sites);
        free(worker);
    }
    for (struct object *object; (object = library_memory);) {
        library_memory = object->next;
        object_destroy(object);
    }
    checker.has_released = screening.has_released;
    if (!has_failed)
        return SCREEN_CLEAN;
    forget_usages();
    if (screening.is_to_repeat)
        return SCREEN_AGAIN;
    free_spare_slabs();
    return SCREEN_SUSPECT;
}
