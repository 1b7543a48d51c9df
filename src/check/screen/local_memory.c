/* Tags are not cleared between blocks: one from before the block began is as good as none. */
#include "check/screen/local_memory.h"

#include <stdlib.h>
#include <sys/param.h>

#include "check/screen/visits.h"

static struct local_area *add_area(struct screener *worker, struct object *object)
{
    struct local_area *area = zeroed(1, sizeof *area);
    *area = (struct local_area){object, worker, .bytes = object->bytes, .next = worker->local_areas};
    return worker->local_areas = object->local_area = area;
}

void open_shared_memory(struct screener *worker)
{
    pthread_mutex_lock(&screening.lock);
    worker->shared = create_shared_memory();
    pthread_mutex_unlock(&screening.lock);
    for (struct object *variable = worker->shared->parts; variable; variable = variable->next)
        if (variable->kind == OBJECT_SHARED)
            add_area(worker, variable);
}

/* Each copy has a gap behind it, in which a stray access is seen as one. */
static struct local_area *add_private_area(struct screener *worker, uint64_t bytes)
{
    uint64_t stride = HEDDLE_MEMORY_ALIGNMENT, threads = checker.launch.threads;
    while (stride < 2 * bytes)
        stride *= 2;
    pthread_mutex_lock(&screening.lock);
    struct object *object =
        object_create(OBJECT_PRIVATE, stride * threads, HEDDLE_MEMORY_ALIGNMENT, stride * threads);
    pthread_mutex_unlock(&screening.lock);
    if (!object)
        give_up(worker, "there is no room");
    struct local_area *area = add_area(worker, object);
    area->bytes = bytes;
    area->stride = stride;
    area->is_private = true;
    return area;
}

static uint64_t cells_of_copy(const struct local_area *area, unsigned shift)
{
    return howmany(area->bytes, 1U << shift);
}

void *screen_local(struct heddle_screen *screen, uint64_t number, uint64_t thread, uint64_t bytes,
                   uint64_t is_teams)
{
    struct screener *worker = worker_of(screen);
    struct local_area *area = worker->locals[number];
    if (!area)
        area = worker->locals[number] = add_private_area(worker, bytes);
    area->starts_written = !is_teams;
    area->is_teams = checker.launch.has_teams && !worker->team_size;
    uint64_t cells = cells_of_copy(area, area->shift);
    if (area->tags)
        memset(area->tags + thread * cells, 0, cells * sizeof(tag));
    return area->object->start + thread * area->stride;
}

void begin_interval(struct screener *worker)
{
    worker->interval_began = tick(worker);
    while (worker->local_site_count > 0)
        worker->screen.clear[worker->local_sites[--worker->local_site_count]].count = 0;
}

void close_local_memory(struct screener *worker)
{
    for (struct local_area *area; (area = worker->local_areas);) {
        worker->local_areas = area->next;
        if (area->is_private)
            object_destroy(area->object);
        shadow_free(area->tags);
        free(area);
    }
    object_destroy(worker->shared);
}

static void narrow_tags(struct local_area *area, unsigned shift)
{
    uint64_t copies = area->is_private ? checker.launch.threads : 1, cells = cells_of_copy(area, shift);
    tag *tags = shadow_allocate(copies * cells * sizeof(tag));
    unsigned split = area->shift - shift;
    for (uint64_t i = 0; area->tags && i < copies * cells; i++)
        tags[i] = area->tags[i / cells * cells_of_copy(area, area->shift) + (i % cells >> split)];
    area->written_cells = area->tags ? area->written_cells << split : 0;
    shadow_free(area->tags);
    area->tags = tags;
    area->shift = shift;
}

static tag *tags_at(const struct local_area *area, uint64_t offset)
{
    if (!area->is_private)
        return area->tags + (offset >> area->shift);
    return area->tags + (offset >> __builtin_ctzll(area->stride)) * cells_of_copy(area, area->shift) +
           ((offset & (area->stride - 1)) >> area->shift);
}

static bool is_written(const struct screener *worker, tag word)
{
    return word >> TAG_TIME >= worker->block_began && (launch_kinds(word) & WRITING_KINDS);
}

static bool is_all_written(const struct screener *worker, const struct local_area *area)
{
    return area->is_private ? area->starts_written
                            : area->written_at == worker->block_began &&
                                  area->written_cells >= cells_of_copy(area, area->shift);
}

static void clear_around(struct screener *worker, const struct local_area *area,
                         const struct vector_access *access)
{
    enum { REACH = 64 };
    uint64_t offset = access->addresses[__builtin_ctzll(access->lanes)] - (uintptr_t)area->object->start;
    uint64_t copy = area->is_private ? offset & -area->stride : 0, cells = area->bytes >> area->shift,
             low = 0, high = cells;
    const tag *tags = tags_at(area, copy);
    if (!is_all_written(worker, area)) {
        uint64_t index = (offset - copy) >> area->shift;
        for (low = index; low > 0 && index - low < REACH && is_written(worker, tags[low - 1]);)
            low--;
        for (high = index; high < cells && high - index < REACH && is_written(worker, tags[high]);)
            high++;
    }
    struct heddle_clear_range *range = &worker->screen.clear[access->site];
    if ((high - low) << area->shift < access->bytes)
        return;
    /* One that is not empty is listed already, or else is about global memory. */
    if (!range->count || !object_at((void *)range->first) || !object_at((void *)range->first)->local_area) {
        if (worker->local_site_count == checker.launch.kernel->screened_sites)
            return;
        worker->local_sites[worker->local_site_count++] = access->site;
    }
    *range = (struct heddle_clear_range){(uintptr_t)area->object->start + copy + (low << area->shift),
                                         ((high - low) << area->shift) - access->bytes + 1};
}

static bool finds_unwritten(const struct screener *worker, const struct local_area *area, const tag *tags,
                            const struct vector_access *access)
{
    if (area->starts_written || !(access->flags & (HEDDLE_USES | HEDDLE_COPIES)))
        return false;
    for (uint64_t i = 0; i < (access->flags & HEDDLE_COPIES ? access->bytes >> area->shift : 1); i++)
        if (!is_written(worker, tags[i]))
            return true;
    return false;
}

static void read_unrecorded(struct screener *worker, const struct local_area *area,
                            const struct vector_access *access)
{
    for_each_lane (lane, is_all_written(worker, area) ? 0 : access->lanes) {
        if (finds_unwritten(worker, area,
                            tags_at(area, access->addresses[lane] - (uintptr_t)area->object->start), access))
            give_up(worker, BAD_VALUE);
    }
    clear_around(worker, area, access);
}

/* Returns whether it has dealt with the access. */
static bool record_run(const struct screener *worker, struct local_area *area,
                       const struct vector_access *access, const struct visitor *visitor)
{
    int first = __builtin_ctzll(access->lanes);
    tag *tags = tags_at(area, access->addresses[first] - (uintptr_t)area->object->start);
    uint32_t thread = access->threads[first];
    if (access->bytes != 1U << area->shift || !is_regular_run(visitor, tags, access->run, thread) ||
        finds_unwritten(worker, area, tags, access))
        return false;
    unsigned clashes = 0;
    tag word = is_own_block(visitor, *tags) ? visit_in_block(visitor, *tags, thread, &clashes)
                                            : fresh_tag(visitor, thread);
    if (clashes & visitor->rivals)
        return false;
    area->written_cells += (visitor->kinds & WRITING_KINDS) && !is_written(worker, *tags) ? access->run : 0;
    fill_run(tags, access->run, word);
    return true;
}

static void record(struct screener *worker, struct local_area *area, const struct vector_access *access)
{
    const struct visitor visitor =
        visitor_for(worker, access->flags, worker->block_began, area->is_private && !area->is_teams);
    if (area->written_at != worker->block_began)
        area->written_cells = 0;
    area->written_at = worker->block_began;
    if (access->run && record_run(worker, area, access, &visitor))
        return;
    const uintptr_t start = (uintptr_t)area->object->start;
    const uint64_t cells = access->bytes >> area->shift;
    uint64_t written = 0;
    for_each_lane (lane, access->lanes) {
        tag *tags = tags_at(area, access->addresses[lane] - start);
        if (finds_unwritten(worker, area, tags, access))
            give_up(worker, BAD_VALUE);
        for (uint64_t i = 0; i < cells; i++) {
            tag word = tags[i];
            unsigned clashes = 0;
            tags[i] = is_own_block(&visitor, word)
                          ? visit_in_block(&visitor, word, access->threads[lane], &clashes)
                          : fresh_tag(&visitor, access->threads[lane]);
            written += (visitor.kinds & WRITING_KINDS) && !is_written(worker, word);
            if ((clashes & visitor.rivals) && !is_harmless(access, lane, clashes))
                give_up(worker, UNORDERED);
        }
    }
    area->written_cells += written;
}

void screen_local_access(struct screener *worker, struct local_area *area, const struct vector_access *access)
{
    for_each_lane (lane, area->is_private ? access->lanes : 0) {
        if (((access->addresses[lane] - (uintptr_t)area->object->start) & (area->stride - 1)) +
                access->bytes >
            area->bytes)
            give_up(worker, BAD_ADDRESS);
    }
    unsigned shift = shift_for(access, area->object->start);
    if (!area->tags || shift < area->shift)
        narrow_tags(area, shift);
    bool writes = access->flags & HEDDLE_WRITES;
    if (area->read_only_at != worker->interval_began && area->recorded_at != worker->interval_began) {
        bool records = writes || (area->is_private && !area->is_teams) || screening.records[access->site];
        *(records ? &area->recorded_at : &area->read_only_at) = worker->interval_began;
        area->guesser = access->site;
    }
    if (area->recorded_at == worker->interval_began) {
        record(worker, area, access);
    } else if (!writes) {
        read_unrecorded(worker, area, access);
    } else {
        screening.records[area->guesser] = true;
        start_again(worker);
    }
}
