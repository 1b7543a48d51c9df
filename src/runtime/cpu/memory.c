#include "runtime/cpu/memory.h"

#include <heddle/parallel.h>
#include <inttypes.h>
#include <stdatomic.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/param.h>
#include <sys/sysinfo.h>
#include <unistd.h>

#include "abi/kernel.h"
#include "base/cgroup.h"
#include "base/limits.h"
#include "runtime/cpu/ranges.h"

enum {
    PAGE = 4096, /* the smallest; Arm also has pages of 16 and 64 KiB */
    HUGE_PAGE = 2 << 20,
    MARGIN = HEDDLE_MEMORY_ALIGNMENT,

    /* Arrays that start at one offset in a page make loads wait for unrelated stores, and in huge pages they
     * also compete for the same cache sets. Successive extents start far apart in a page, and in other pages.
     */
    STAGGER_STEP = PAGE + 7 * HEDDLE_MEMORY_ALIGNMENT,
    STAGGER_POSITIONS = PAGE / HEDDLE_MEMORY_ALIGNMENT,

    SPARE_SHARE_OF_MEMORY = 4,
    COPY_BYTES_PER_THREAD = 256 << 10,
};

static uint64_t total_bytes, swap_bytes;
static bool is_limited_by_cgroup;

uint64_t cpu_memory_total(void)
{
    return total_bytes;
}

static char *map_pages(size_t bytes, bool huge)
{
    size_t slack = huge ? HUGE_PAGE : 0;
    char *start = mmap(NULL, bytes + slack, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (start == MAP_FAILED)
        return NULL;
    if (!huge)
        return start;
    size_t before = -(uintptr_t)start % HUGE_PAGE;
    if (before)
        munmap(start, before);
    munmap(start + before + bytes, slack - before);
    madvise(start + before, bytes, MADV_HUGEPAGE);
    return start + before;
}

static bool refuse(const struct memory_request *request, struct heddle_error *error)
{
    struct limit_text limit = describe_memory_limit();
    if (*limit.text && request->bytes <= total_bytes)
        return heddle_fail_as(error, HEDDLE_ERROR_DEVICE_MEMORY, "%s. Raise that limit.", limit.text);
    return heddle_fail_as(
        error, HEDDLE_ERROR_DEVICE_MEMORY, "%s %" PRIu64 " MiB of memory in all. Use less data at a time.",
        is_limited_by_cgroup ? "the process's control group allows" : "the machine has", total_bytes >> 20);
}

static bool obtain(struct heap *heap, const struct memory_request *request, struct extent *extent,
                   struct heddle_error *error)
{
    (void)heap;
    if (request->bytes > total_bytes + swap_bytes)
        return refuse(request, error);
    static atomic_uint made;
    size_t offset =
        MARGIN + atomic_fetch_add_explicit(&made, 1, memory_order_relaxed) % STAGGER_POSITIONS * STAGGER_STEP;
    bool huge = request->bytes >= HUGE_PAGE / 2;
    size_t needed = offset + MAX(request->bytes, 1) + MARGIN;
    /* A short tail is cheaper in small pages than one more huge page is to clear. */
    size_t unit = huge && needed % HUGE_PAGE > HUGE_PAGE / 8 ? HUGE_PAGE : (size_t)getpagesize();
    extent->reserved_bytes = roundup(needed, unit);
    extent->start = map_pages(extent->reserved_bytes, huge);
    extent->range.begin = (uintptr_t)extent->start + offset;
    extent->range.end = (uintptr_t)extent->start + extent->reserved_bytes - MARGIN;
    return extent->start || refuse(request, error);
}

static void give_back(struct heap *heap, const struct extent *extent)
{
    (void)heap;
    munmap(extent->start, extent->reserved_bytes);
}

static void discard_tail(const struct extent *extent, size_t bytes)
{
    uintptr_t tail = roundup(extent->range.begin + bytes + MARGIN, (size_t)getpagesize());
    madvise((void *)tail, (uintptr_t)extent->start + extent->reserved_bytes - tail, MADV_DONTNEED);
}

/* The system may then take the pages of a large spare extent if it runs short. */
static void rest(const struct extent *extent)
{
    enum { LEAST_BYTES = 64 << 20 };
    if (extent->reserved_bytes >= LEAST_BYTES)
        madvise(extent->start, extent->reserved_bytes, MADV_FREE);
}

static const struct memory_source pages = {obtain, give_back, discard_tail,
                                           rest,   MARGIN,    .has_one_kind = true};

struct heap cpu_heap = {.source = &pages};

__attribute__((constructor)) static void measure_memory(void)
{
    struct sysinfo machine = {0};
    sysinfo(&machine);
    uint64_t installed = (uint64_t)machine.totalram * machine.mem_unit;
    uint64_t allowed = (uint64_t)cgroup_memory(OWN_CGROUP_FILES);
    is_limited_by_cgroup = allowed < installed;
    total_bytes = MIN(installed, allowed);
    swap_bytes = (uint64_t)machine.totalswap * machine.mem_unit;
    cpu_heap.most_spare_bytes = total_bytes / SPARE_SHARE_OF_MEMORY;
}

struct copy {
    char *destination;
    const char *source; /* null to fill with `value` */
    unsigned char value;
    size_t bytes;
    struct ranges *pages;
    uint64_t pages_per_member;
};

static void copy_bytes(const struct copy *copy, size_t start, size_t bytes)
{
    if (copy->source)
        memmove(copy->destination + start, copy->source + start, bytes);
    else
        memset(copy->destination + start, copy->value, bytes);
}

static void copy_part(void *argument, int member, int team)
{
    const struct copy *copy = argument;
    struct range_cursor cursor = ranges_enter(copy->pages, member, team);
    for (uint64_t first, count; (count = ranges_claim(&cursor, copy->pages_per_member, &first));)
        copy_bytes(copy, first * PAGE, MIN(count * PAGE, copy->bytes - first * PAGE));
}

static void share_out(struct copy copy)
{
    uintptr_t to = (uintptr_t)copy.destination, from = (uintptr_t)copy.source;
    size_t team = copy.bytes / COPY_BYTES_PER_THREAD;
    if (team <= 1 || MAX(to, from) - MIN(to, from) < copy.bytes) {
        copy_bytes(&copy, 0, copy.bytes);
        return;
    }
    team = MIN(team, (size_t)heddle_max_threads());
    struct ranges ranges;
    ranges_open(&ranges, howmany(copy.bytes, PAGE), MIN(team, MOST_RANGES));
    copy.pages = &ranges;
    copy.pages_per_member = howmany(howmany(copy.bytes, PAGE), team);
    heddle_parallel((int)team, copy_part, &copy);
}

void cpu_memory_copy(void *destination, const void *source, size_t bytes)
{
    share_out((struct copy){destination, source, .bytes = bytes});
}

void cpu_memory_fill(void *destination, unsigned char value, size_t bytes)
{
    share_out((struct copy){destination, .value = value, .bytes = bytes});
}
