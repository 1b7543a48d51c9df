#include "check/screen/global_memory.h"

#include <sched.h>
#include <stdlib.h>
#include <sys/param.h>

#include "base/machine.h"
#include "check/screen/slabs.h"
#include "check/screen/visits.h"

static uint64_t page_count(const struct global_area *area)
{
    return howmany(area->object->bytes, PAGE_BYTES);
}

static uint64_t bytes_of_page(const struct global_area *area, uint64_t index)
{
    return MIN(PAGE_BYTES, area->object->bytes - index * PAGE_BYTES);
}

static struct global_area *make_area(struct object *object)
{
    struct global_area *area = zeroed(1, sizeof *area);
    *area = (struct global_area){object, usage_of(object), object->window_first,
                                 object->window_end ? object->window_end : object->bytes,
                                 .next = screening.areas};
    area->mode = needs_bytes(area->usage) ? AREA_RECORDED : AREA_UNTOUCHED;
    area->contents = shadow_allocate(page_count(area));
    area->pages = shadow_allocate(page_count(area) * sizeof *area->pages);
    if (object->host)
        is_stale(object, 0, 0, checker.launch_start);
    return screening.areas = area;
}

struct global_area *open_global_area(const struct screener *worker, struct object *object)
{
    if (object->is_freed || object->is_from_device_heap ||
        (object->device != checker.launch.device && !object->is_common && !checker.launch.reaches_peers))
        give_up(worker, BAD_ADDRESS);
    pthread_mutex_lock(&screening.lock);
    if (!object->global_area)
        object->global_area = make_area(object);
    pthread_mutex_unlock(&screening.lock);
    return object->global_area;
}

static bool may_be_stale(const struct object *object)
{
    return object->host && object->is_host_readable && !checker.launch.overlaps_host &&
           is_wanted(BUG_STALE_DATA);
}

static bool has_stale_bytes(struct object *object, uint64_t offset, uint64_t bytes)
{
    return may_be_stale(object) && offset < object->host_bytes &&
           memchr(object->states + offset, BYTE_SYNCED, bytes) &&
           memcmp(object->start + offset, object->host + offset, MIN(bytes, object->host_bytes - offset)) !=
               0 &&
           is_stale(object, offset, bytes, checker.launch_start);
}

static bool is_good(struct global_area *area, uint64_t index)
{
    uint8_t contents = atomic_load_explicit(&area->contents[index], memory_order_relaxed);
    if (contents != CONTENTS_UNKNOWN)
        return contents == CONTENTS_GOOD;
    struct object *object = area->object;
    uint64_t offset = index * PAGE_BYTES, bytes = bytes_of_page(area, index);
    bool is_so =
        !object->states || !(has_unwritten(object, offset, bytes) || has_stale_bytes(object, offset, bytes));
    atomic_store_explicit(&area->contents[index], is_so ? CONTENTS_GOOD : CONTENTS_DOUBTFUL,
                          memory_order_relaxed);
    return is_so;
}

static bool may_read(struct global_area *area, uint64_t offset, uint64_t bytes, unsigned flags)
{
    if (offset / PAGE_BYTES == (offset + bytes - 1) / PAGE_BYTES && is_good(area, offset / PAGE_BYTES))
        return true;
    struct object *object = area->object;
    if (!object->states)
        return true;
    if (flags & HEDDLE_COPIES ? has_unwritten(object, offset, bytes)
                              : (flags & HEDDLE_USES) && is_unwritten(object, offset, bytes))
        return false;
    return !has_stale_bytes(object, offset, bytes);
}

/* Looking at all pages costs no more than the misses so far have. */
static bool is_all_good(struct global_area *area)
{
    enum { FEW_PAGES = 16 };
    if (atomic_load_explicit(&area->is_all_good, memory_order_relaxed))
        return true;
    uint64_t pages = page_count(area), due = pages <= FEW_PAGES ? 0 : pages;
    if (atomic_load_explicit(&area->misses, memory_order_relaxed) > due ||
        atomic_fetch_add_explicit(&area->misses, 1, memory_order_relaxed) != due)
        return false;
    for (uint64_t index = 0; index < pages; index++)
        if (!is_good(area, index))
            return false;
    return area->is_all_good = true;
}

static void clear_around(struct global_area *area, struct heddle_clear_range *range, uint64_t offset,
                         uint64_t bytes)
{
    enum { REACH = 64 };
    uint64_t first = area->first, end = area->end, index = offset / PAGE_BYTES;
    if (!is_all_good(area)) {
        if (!is_good(area, index))
            return;
        uint64_t low = index, high = index + 1;
        while (low > 0 && index - low < REACH && area->contents[low - 1] == CONTENTS_GOOD)
            low--;
        while (high < page_count(area) && high - index < REACH && area->contents[high] == CONTENTS_GOOD)
            high++;
        first = MAX(first, low * PAGE_BYTES);
        end = MIN(end, high * PAGE_BYTES);
    }
    if (end - first >= bytes)
        *range = (struct heddle_clear_range){(uintptr_t)area->object->start + first, end - first - bytes + 1};
}

static void read_unrecorded(struct screener *worker, struct global_area *area,
                            const struct vector_access *access)
{
    uintptr_t start = (uintptr_t)area->object->start;
    for_each_lane (lane, access->lanes) {
        if (!may_read(area, access->addresses[lane] - start, access->bytes, access->flags))
            give_up(worker, BAD_VALUE);
    }
    clear_around(area, &worker->screen.clear[access->site],
                 access->addresses[63 - __builtin_clzll(access->lanes)] - start, access->bytes);
}

static struct page *page_at(struct screener *worker, struct global_area *area, uint64_t index, unsigned shift)
{
    struct page *page = atomic_load_explicit(&area->pages[index], memory_order_acquire);
    if (page)
        return page;
    size_t bytes = sizeof *page + howmany(bytes_of_page(area, index), 1U << shift) * sizeof(tag);
    struct page *made = memset(take_from_slab(&worker->slabs, bytes), 0, bytes);
    return atomic_compare_exchange_strong(&area->pages[index], &page, made) ? made : page;
}

static void lock_page(struct page *page)
{
    enum { SPINS_PER_YIELD = 1024 };
    for (unsigned spins = 1; atomic_exchange_explicit(&page->is_locked, true, memory_order_acquire);
         spins++) {
        if (spins % SPINS_PER_YIELD == 0)
            sched_yield();
        machine_pause();
    }
}

static void unlock_page(struct page *page)
{
    if (page)
        atomic_store_explicit(&page->is_locked, false, memory_order_release);
}

/* The page that an access is at. It is locked only once a tag has to change. */
struct cursor {
    uint64_t index;
    struct page *page, *locked;
    bool is_good;
};

static __attribute__((noinline)) void move_cursor(struct screener *worker, struct global_area *area,
                                                  struct cursor *cursor, uint64_t index, unsigned shift,
                                                  unsigned flags)
{
    unlock_page(cursor->locked);
    *cursor = (struct cursor){index, page_at(worker, area, index, shift),
                              .is_good = !(flags & HEDDLE_READS) || is_good(area, index)};
}

static void take_page(struct screener *worker, const struct global_area *area, struct cursor *cursor,
                      unsigned flags)
{
    struct page *page = cursor->locked = cursor->page;
    lock_page(page);
    uint64_t bytes = bytes_of_page(area, cursor->index);
    if ((flags & HEDDLE_WRITES) && !page->before)
        page->before = memcpy(take_from_slab(&worker->slabs, bytes),
                              area->object->start + cursor->index * PAGE_BYTES, bytes);
}

static inline tag visit(const struct visitor *visitor, tag word, uint32_t thread, unsigned *clashes)
{
    if (!word)
        return fresh_tag(visitor, thread);
    if (is_own_block(visitor, word))
        return visit_in_block(visitor, word, thread, clashes);
    *clashes = launch_kinds(word);
    return (tag)MANY_BLOCKS << TAG_TIME | (*clashes | visitor->kinds) << TAG_LAUNCH_KINDS;
}

/* Returns whether it has dealt with the access. */
static bool record_run(struct screener *worker, struct global_area *area, const struct vector_access *access,
                       const struct visitor *visitor, unsigned shift, struct cursor *cursor)
{
    int first = __builtin_ctzll(access->lanes);
    uint64_t offset = access->addresses[first] - (uintptr_t)area->object->start;
    if (access->bytes != 1U << shift || offset % PAGE_BYTES + access->run * access->bytes > PAGE_BYTES)
        return false;
    move_cursor(worker, area, cursor, offset >> PAGE_SHIFT, shift, access->flags);
    take_page(worker, area, cursor, access->flags);
    tag *tags = &cursor->page->tags[offset % PAGE_BYTES >> shift];
    if (!(cursor->is_good || (launch_kinds(*tags) & WRITING_KINDS)) ||
        !is_regular_run(visitor, tags, access->run, access->threads[first]))
        return false;
    unsigned clashes = 0;
    tag word = visit(visitor, *tags, access->threads[first], &clashes);
    if (clashes & visitor->rivals)
        return false;
    fill_run(tags, access->run, word);
    return true;
}

/* Returns the reason to give up, or null. */
static const char *record(struct screener *worker, struct global_area *area,
                          const struct vector_access *access, unsigned shift, struct cursor *cursor)
{
    const struct visitor visitor = visitor_for(worker, access->flags, worker->team_began, false);
    const uintptr_t start = (uintptr_t)area->object->start;
    const uint64_t bytes = access->bytes, step = UINT64_C(1) << shift;
    const unsigned flags = access->flags;
    if (access->run && record_run(worker, area, access, &visitor, shift, cursor))
        return NULL;
    for_each_lane (lane, access->lanes) {
        uint64_t first = access->addresses[lane] - start;
        for (uint64_t offset = first; offset < first + bytes; offset += step) {
            if (offset >> PAGE_SHIFT != cursor->index)
                move_cursor(worker, area, cursor, offset >> PAGE_SHIFT, shift, flags);
            tag *place = &cursor->page->tags[offset % PAGE_BYTES >> shift];
            tag word = __atomic_load_n(place, __ATOMIC_RELAXED);
            bool is_settled = word >> TAG_TIME == MANY_BLOCKS && !(visitor.kinds & ~launch_kinds(word));
            if (!is_settled && !cursor->locked) {
                take_page(worker, area, cursor, flags);
                word = __atomic_load_n(place, __ATOMIC_RELAXED);
            }
            if (!cursor->is_good && !(launch_kinds(word) & WRITING_KINDS) &&
                (offset == first || (flags & HEDDLE_COPIES)) &&
                !may_read(area, offset, flags & HEDDLE_COPIES ? step : bytes, flags))
                return BAD_VALUE;
            unsigned clashes = 0;
            word = visit(&visitor, word, access->threads[lane], &clashes);
            if ((clashes & visitor.rivals) && !is_harmless(access, lane, clashes))
                return UNORDERED;
            if (!is_settled)
                __atomic_store_n(place, word, __ATOMIC_RELAXED);
        }
    }
    return NULL;
}

/* All workers have to agree on it, so narrower cells take a new attempt. */
static unsigned settle_shift(const struct screener *worker, struct object *object, unsigned wanted)
{
    uint8_t known = atomic_load_explicit(&object->tag_shift, memory_order_relaxed);
    if (!known && atomic_compare_exchange_strong(&object->tag_shift, &known, wanted + 1))
        return wanted;
    if (known - 1U <= wanted)
        return known - 1;
    object->next_tag_shift = wanted + 1;
    start_again(worker);
}

void screen_global_access(struct screener *worker, struct global_area *area,
                          const struct vector_access *access)
{
    bool writes = access->flags & HEDDLE_WRITES;
    uint32_t mode = atomic_load_explicit(&area->mode, memory_order_relaxed);
    if (mode == AREA_UNTOUCHED) {
        uint32_t guess =
            writes || screening.records[access->site] ? AREA_RECORDED : AREA_READ_ONLY + access->site;
        mode = atomic_compare_exchange_strong(&area->mode, &mode, guess) ? guess : mode;
    }
    if (mode >= AREA_READ_ONLY && writes) {
        screening.records[mode - AREA_READ_ONLY] = true;
        start_again(worker);
    }
    if (mode >= AREA_READ_ONLY) {
        read_unrecorded(worker, area, access);
        return;
    }
    struct cursor cursor = {.index = UINT64_MAX};
    const char *doubt =
        record(worker, area, access,
               settle_shift(worker, area->object, shift_for(access, area->object->start)), &cursor);
    unlock_page(cursor.locked);
    if (doubt)
        give_up(worker, doubt);
}

typedef bool run_visitor(const struct global_area *area, uint64_t offset, uint64_t bytes, unsigned kinds);

/* Visits each stretch of a page that has had the same of these kinds, until one returns true. */
static bool find_run(const struct global_area *area, unsigned wanted_kinds, run_visitor *visit_run)
{
    unsigned shift = area->object->tag_shift - 1U;
    for (uint64_t index = 0; area->mode == AREA_RECORDED && index < page_count(area); index++) {
        const tag *tags = area->pages[index] ? area->pages[index]->tags : NULL;
        uint64_t cells = tags ? bytes_of_page(area, index) >> shift : 0;
        for (uint64_t first = 0, end; first < cells; first = end) {
            unsigned kinds = launch_kinds(tags[first]) & wanted_kinds;
            for (end = first + 1; end < cells && (launch_kinds(tags[end]) & wanted_kinds) == kinds;)
                end++;
            if (kinds &&
                visit_run(area, index * PAGE_BYTES + (first << shift), (end - first) << shift, kinds))
                return true;
        }
    }
    return false;
}

static const struct {
    enum access_kind kind;
    unsigned flags;
} flags_of_kinds[] = {{KIND_READ, HEDDLE_READS},
                      {KIND_WRITE, HEDDLE_WRITES},
                      {KIND_ATOMIC_READ, HEDDLE_READS | HEDDLE_MEETS_ATOMICS},
                      {KIND_ATOMIC_WRITE, HEDDLE_WRITES | HEDDLE_MEETS_ATOMICS}};

static bool has_rival(const struct global_area *area, uint64_t offset, uint64_t bytes, unsigned kinds)
{
    for (size_t i = 0; i < COUNT_OF(flags_of_kinds); i++)
        if ((kinds & flags_of_kinds[i].kind) &&
            usage_rival(area->usage, offset, bytes, flags_of_kinds[i].flags, false))
            return true;
    return false;
}

bool races_with_other_commands(const struct global_area *area)
{
    return area->usage->rival_count && find_run(area, ALL_KINDS, has_rival);
}

static bool keep_run(const struct global_area *area, uint64_t offset, uint64_t bytes, unsigned kinds)
{
    for (size_t i = 0; i < COUNT_OF(flags_of_kinds); i++)
        if (kinds & flags_of_kinds[i].kind)
            usage_add(area->usage, offset, bytes, flags_of_kinds[i].flags);
    if (kinds & WRITING_KINDS)
        set_states(area->object, offset, bytes, BYTE_WRITTEN);
    return false;
}

void keep_global_writes(const struct global_area *area)
{
    area->usage->is_read |= area->mode >= AREA_READ_ONLY;
    find_run(area, ALL_KINDS, keep_run);
}

/* Another thread of the host's may have written to the rest of the page. */
static bool undo_run(const struct global_area *area, uint64_t offset, uint64_t bytes, unsigned kinds)
{
    (void)kinds;
    memcpy(area->object->start + offset, area->pages[offset / PAGE_BYTES]->before + offset % PAGE_BYTES,
           bytes);
    return false;
}

void undo_global_writes(const struct global_area *area)
{
    find_run(area, WRITING_KINDS, undo_run);
}

void close_global_area(struct global_area *area)
{
    struct object *object = area->object;
    object->global_area = NULL;
    if (object->next_tag_shift)
        object->tag_shift = atomic_exchange(&object->next_tag_shift, 0);
    shadow_free((void *)area->contents);
    shadow_free((void *)area->pages);
    free(area);
}
