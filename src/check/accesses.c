/* What an instrumented kernel calls for each access to memory. */
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "check/findings.h"
#include "check/host/rivals.h"
#include "check/host/usage.h"
#include "check/locals.h"
#include "check/meetings.h"
#include "check/order.h"
#include "check/progress.h"
#include "check/races.h"
#include "check/strands.h"

enum { NULL_PAGES = 1 << 16, HARMLESS_ALIGNMENT = 256 };

/* Zeros for a bad read, and a place for a bad write. */
static void *harmless(uint64_t bytes)
{
    static char *memory;
    static uint64_t room;
    if (!memory || bytes > room) {
        free(memory);
        memory = zeroed((room = bytes) + HARMLESS_ALIGNMENT, 1);
    }
    return memset(memory + -(uintptr_t)memory % HARMLESS_ALIGNMENT, 0, bytes);
}

static bool is_allowed_outside_arena(const struct access *access)
{
    const char *address = access->address;
    if ((address > (char *)__builtin_frame_address(0) && address < checker.thread->stack_top) ||
        (address >= checker.code_start && address < checker.code_end && !(access->flags & HEDDLE_WRITES)) ||
        checker.launch.is_engine_memory(address))
        return true;
    /* Asking the system at each access would be slow, and a program tends to stay in one page. */
    static uintptr_t known_page;
    static uint32_t known_for;
    uintptr_t page = (uintptr_t)address >> 12;
    bool is_hosts =
        (page == known_page && known_for == checker.launch_start) || is_host_memory(address, access->bytes);
    if (is_hosts) {
        known_page = page;
        known_for = checker.launch_start;
    }
    if ((uintptr_t)address < NULL_PAGES)
        report_access(BUG_UNMAPPED_POINTER, NULL, access, "through a null pointer");
    else if (address >= checker.code_start && address < checker.code_end)
        report_access(BUG_OUT_OF_BOUNDS, NULL, access, "to a constant");
    else if (!is_hosts)
        report_stray(NULL, access);
    else if (!checker.launch.shares_host_memory && is_wanted(BUG_UNMAPPED_POINTER))
        report_access(BUG_UNMAPPED_POINTER, NULL, access, "at %p, which is in the host's memory", address);
    else
        return true;
    return false;
}

static __attribute__((noinline)) bool is_allowed_after_all(const struct object *object,
                                                           const struct access *access)
{
    if (!is_in_arena(access->address))
        return is_allowed_outside_arena(access);
    if (!object || !object_holds(object, access->address, access->bytes))
        report_stray(object, access);
    else if (!object->is_freed)
        report_access(BUG_UNMAPPED_POINTER, object, access, "on device %d, in the memory of device %d",
                      checker.launch.device, object->device);
    else
        report_access(BUG_USE_AFTER_FREE, object, access, "%s",
                      object->kind == OBJECT_PRIVATE ? "after the variable's function has returned"
                                                     : "after the memory was freed");
    return false;
}

/* Returns whether the access may take place. `object` is then its own, or null if there is nothing to track.
 */
static inline bool locate(const struct access *access, struct object **object)
{
    struct object *found = object_at(access->address);
    *object = NULL;
    if (!found || !object_holds(found, access->address, access->bytes) || found->is_freed ||
        (found->device != checker.launch.device && !found->is_common && !checker.launch.reaches_peers))
        return is_allowed_after_all(found, access);
    if (found->kind != OBJECT_LIBRARY)
        *object = found;
    return true;
}

static inline void look_for_stale_data(struct object *object, const struct access *access, uint64_t offset)
{
    if (object->host && !checker.launch.overlaps_host &&
        is_stale(object, offset, access->bytes, checker.launch_start))
        report_access(BUG_STALE_DATA, object, access,
                      "at %s finds a value that the host has since changed in its own copy",
                      line_of(checker.thread, access->site).text);
}

/* Returns whether the value is worth reading. */
static inline bool check_value(struct object *object, const struct access *access, uint64_t offset)
{
    enum byte_state state = object->states ? object->states[offset] : BYTE_WRITTEN;
    if (state == BYTE_SYNCED)
        look_for_stale_data(object, access, offset);
    if (state != BYTE_UNWRITTEN || !(access->flags & HEDDLE_USES) ||
        !is_unwritten(object, offset, access->bytes))
        return true;
    /* With unified memory the host may have written to what omp_target_alloc gave. */
    if (checker.launch.shares_host_memory && object->kind == OBJECT_GLOBAL && !object->has_pattern)
        return true;
    if (!checker.thread->block->is_broken)
        report_access(BUG_UNINITIALIZED, object, access, "uses memory that nothing has written");
    return false;
}

static void look_for_other_commands(struct object *object, const struct access *access)
{
    struct usage *usage = usage_of(object);
    uint64_t offset = (uint64_t)(access->address - object->start);
    if (object->window_end && (offset < object->window_first || offset + access->bytes > object->window_end))
        report_access(BUG_OUT_OF_BOUNDS, object, access,
                      "that leaves its sub-buffer, of the bytes %" PRIu64 " to %" PRIu64,
                      object->window_first, object->window_end - 1);
    if (usage->rival_count) {
        if ((access->flags & HEDDLE_SYNCHRONIZES) && (access->flags & HEDDLE_READS))
            checker.has_acquired |= usage_rival(usage, offset, access->bytes, HEDDLE_READS, false) != NULL;
        const struct footprint *rival =
            usage_rival(usage, offset, access->bytes, access->flags, is_silent(access));
        FILE *event =
            rival ? report_access(BUG_DATA_RACE, object, access, "races with %s", name_rival(rival)) : NULL;
        if (event)
            describe_rival(event, rival, "commands");
    }
    usage_add(usage, offset, access->bytes, access->flags);
}

/* What a block reads before its first barrier is as a rule just the bounds of its loop. */
static inline void track(struct object *object, const struct access *access)
{
    if (object && object->kind == OBJECT_GLOBAL && !object->is_from_device_heap)
        look_for_other_commands(object, access);
    else if (object && object->is_from_device_heap && object->birth < checker.launch_start)
        checker.has_other_effects = true;
    if (!object || !is_wanted(BUG_DATA_RACE))
        return;
    struct checked_block *block = checker.thread->block;
    checker.thread->is_at_fence &= !(access->flags & HEDDLE_WRITES) || object->kind == OBJECT_PRIVATE;
    if (object->kind == OBJECT_GLOBAL &&
        ((access->flags & HEDDLE_WRITES) || block->whole_barrier != block->began))
        block->has_work_to_flush = true;
    look_for_race(object, access);
}

static void *hook_access(void *address, uint64_t bytes, uint64_t flags, uint64_t value,
                         const struct heddle_site *site)
{
    struct access access = {address, bytes, (unsigned)flags, site, flags & HEDDLE_HAS_VALUE ? &value : NULL};
    struct object *object;
    if (!locate(&access, &object))
        return harmless(bytes);
    uint64_t offset = object ? (uint64_t)(access.address - object->start) : 0;
    /* Zeros do the least harm in place of the pattern, and are what a GPU's fresh memory often holds. */
    bool is_worthless = object && (flags & HEDDLE_READS) && !check_value(object, &access, offset);
    if (is_worthless && (flags & HEDDLE_WRITES))
        memset(address, 0, bytes);
    if ((flags & HEDDLE_COMPARES) && memcmp(address, &value, bytes) != 0)
        access.flags &= ~HEDDLE_WRITES;
    bool writes = access.flags & HEDDLE_WRITES;

    if (flags & HEDDLE_SYNCHRONIZES) {
        checker.thread->site = site;
        send_overdue_findings();
        order_atomic(address, flags & HEDDLE_READS, false, false);
    }
    /* A write straight after a fence releases itself too: who draws the last ticket may reset the counter. */
    bool releases = (flags & HEDDLE_RELEASES) || checker.thread->is_at_fence;
    track(object, &access);
    if (writes && (flags & HEDDLE_SYNCHRONIZES))
        order_atomic(address, false, true, releases);
    if (writes && object) {
        set_states(object, offset, bytes, BYTE_WRITTEN);
        note_write(address, bytes);
    }
    return is_worthless && !(flags & HEDDLE_WRITES) ? harmless(bytes) : address;
}

static void *hook_bounded(void *address, uint64_t bytes, uint64_t flags, const char *array,
                          uint64_t array_bytes, const char *name, const struct heddle_site *site)
{
    uint64_t offset = (uintptr_t)address - (uintptr_t)array;
    if (offset <= array_bytes && bytes <= array_bytes - offset)
        return address;
    bool is_constant = array >= checker.code_start && array < checker.code_end;
    report_stray(&(struct object){(char *)array, array_bytes,
                                  .kind = is_constant ? OBJECT_GLOBAL : OBJECT_PRIVATE, .name = name},
                 &(struct access){address, bytes, (unsigned)flags, site, NULL});
    return harmless(bytes);
}

static void hook_copy(void *destination, const void *source, uint64_t bytes, const struct heddle_site *site)
{
    struct access read = {source, bytes, HEDDLE_READS, site, NULL},
                  write = {destination, bytes, HEDDLE_WRITES, site, NULL};
    struct object *from, *to;
    if (bytes == 0)
        return;
    bool can_read = locate(&read, &from);
    if (!locate(&write, &to))
        return;
    if (from && from->states)
        look_for_stale_data(from, &read, (uint64_t)(read.address - from->start));
    track(from, &read);
    write.fresh = can_read ? source : NULL;
    track(to, &write);
    if (to)
        note_write(destination, bytes);
    if (can_read)
        copy_contents(to, destination, from, source, bytes);
    else
        copy_contents(to, destination, NULL, harmless(bytes), bytes);
}

static void hook_fill(void *destination, uint64_t value, uint64_t bytes, const struct heddle_site *site)
{
    struct access write = {destination, bytes, HEDDLE_WRITES, site, NULL};
    struct object *object;
    if (bytes == 0 || !locate(&write, &object))
        return;
    if (*write.address == (char)value && memcmp(write.address, write.address + 1, bytes - 1) == 0)
        write.fresh = destination;
    track(object, &write);
    if (object) {
        set_states(object, (uint64_t)(write.address - object->start), bytes, BYTE_WRITTEN);
        note_write(destination, bytes);
    }
    memset(destination, (int)value, bytes);
}

static uint64_t hook_is_local(const void *address, const struct heddle_site *site)
{
    (void)site;
    return object_at(address) && object_at(address)->kind == OBJECT_PRIVATE;
}

static void hook_fence(const struct heddle_site *site)
{
    (void)site;
    order_fence();
}

static void hook_mistake(uint64_t is_made, uint64_t mistake, const char *name, const struct heddle_site *site)
{
    bool is_unwritten = mistake == HEDDLE_USES_UNWRITTEN_VARIABLE;
    FILE *event =
        is_made && !checker.thread->block->is_broken
            ? begin_finding(is_unwritten ? BUG_UNINITIALIZED : BUG_OUT_OF_BOUNDS, checker.thread, site, NULL)
            : NULL;
    if (!event)
        return;
    if (!is_unwritten)
        event_add(event, "what", "an index leaves an array in a struct, and reaches another member");
    else if (name)
        event_add(event, "what", "the thread's own '%s' is used, but nothing has written it", name);
    else
        event_add(event, "what", "a variable of the thread's own is used, but nothing has written it");
    event_add(event, "cause", is_unwritten ? "private-variable" : "member");
}

/* The crash follows, and ends the program. */
static __attribute__((noinline)) void report_recursion(const struct heddle_site *site)
{
    FILE *event = begin_finding(BUG_OUT_OF_BOUNDS, checker.thread, site, NULL);
    if (!event)
        return;
    event_add(event, "what", "%" PRIu32 " nested calls overflow the thread's stack", checker.thread->depth);
    event_add(event, "cause", "recursion");
    send_all_findings();
}

static void hook_enter(const struct heddle_site *site)
{
    enum { ROOM_FOR_REPORT = 64 << 10 };
    struct checked_thread *thread = checker.thread;
    if (thread->depth >= KEPT_CALLS && (uintptr_t)thread->stack_top - (uintptr_t)__builtin_frame_address(0) >
                                           checker.launch.stack_bytes - ROOM_FOR_REPORT)
        report_recursion(site);
    if (thread->depth < KEPT_CALLS)
        thread->calls[thread->depth] = site;
    thread->depth++;
    thread->path += site->hash;
}

static void hook_leave(const struct heddle_site *site)
{
    checker.thread->depth--;
    checker.thread->path -= site->hash;
}

const struct heddle_check_hooks check_hooks = {
    .access = hook_access,
    .bounded = hook_bounded,
    .copy = hook_copy,
    .fill = hook_fill,
    .local = hook_local,
    .drop_locals = hook_drop_locals,
    .is_local = hook_is_local,
    .fence = hook_fence,
    .at = hook_at,
    .enter = hook_enter,
    .leave = hook_leave,
    .cut_mask = hook_cut_mask,
    .shift_word = hook_shift_word,
    .mistake = hook_mistake,
    .strand = hook_strand,
};
