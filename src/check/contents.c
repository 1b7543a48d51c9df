/* Which bytes have been written, and which still stand for a value of the host's.
 *
 * The host may write device memory without the checker, as through a mapped OpenCL buffer. There, unwritten
 * bytes also hold a pattern, and count as written once it has gone. */
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/param.h>
#include <unistd.h>

#include "check/host/watch.h"
#include "check/objects.h"

enum { WORD = sizeof(uint64_t) };

/* A NaN as a double, and as two floats. */
static const unsigned char pattern[WORD] = {0xd9, 0xe1, 0xb5, 0x7f, 0xc3, 0xa5, 0xf7, 0x7f};

static void fill_with_pattern(char *start, uint64_t bytes)
{
    uint64_t done = MIN(bytes, WORD);
    for (uint64_t i = 0; i < done; i++)
        start[i] = (char)pattern[(uintptr_t)(start + i) % WORD];
    for (; done < bytes; done *= 2)
        memcpy(start + done, start, MIN(done, bytes - done));
}

void mark_unwritten(struct object *object)
{
    if (object->states)
        memset(object->states, BYTE_UNWRITTEN, object->bytes);
    else
        object->states = shadow_allocate(MAX(object->capacity, object->bytes));
    if (object->has_pattern)
        fill_with_pattern(object->start, object->bytes);
}

static uint8_t *states_of(struct object *object)
{
    uint64_t bytes = MAX(object->capacity, object->bytes);
    if (!object->states)
        object->states = memset(shadow_allocate(bytes), BYTE_WRITTEN, bytes);
    return object->states;
}

void set_states(struct object *object, uint64_t offset, uint64_t bytes, enum byte_state state)
{
    if (object->states || state != BYTE_WRITTEN)
        memset(states_of(object) + offset, state, bytes);
}

static bool has_pattern(const struct object *object, uint64_t offset)
{
    return (unsigned char)object->start[offset] == pattern[(uintptr_t)(object->start + offset) % WORD];
}

/* One byte may have been given the pattern's value by chance, so the rest of its word counts too. */
static bool is_unwritten_byte(const struct object *object, uint64_t offset)
{
    if (!object->states || object->states[offset] != BYTE_UNWRITTEN)
        return false;
    if (!object->has_pattern)
        return true;
    uint64_t before = (uintptr_t)(object->start + offset) % WORD;
    for (uint64_t i = offset - MIN(before, offset); i < MIN(offset + WORD - before, object->bytes); i++)
        if (object->states[i] == BYTE_UNWRITTEN && !has_pattern(object, i))
            return false;
    return true;
}

bool is_unwritten(const struct object *object, uint64_t offset, uint64_t bytes)
{
    for (uint64_t i = 0; i < bytes; i++)
        if (!is_unwritten_byte(object, offset + i))
            return false;
    return true;
}

bool has_unwritten(const struct object *object, uint64_t offset, uint64_t bytes)
{
    const uint8_t *first = object->states ? memchr(object->states + offset, BYTE_UNWRITTEN, bytes) : NULL;
    if (!first || !object->has_pattern)
        return first;
    for (uint64_t i = (uint64_t)(first - object->states); i < offset + bytes; i++) {
        bool starts_word = (uintptr_t)(object->start + i) % WORD == 0 && i + WORD <= object->bytes;
        if (starts_word && object->states[i] == BYTE_UNWRITTEN && !has_pattern(object, i))
            i += WORD - 1;
        else if (is_unwritten_byte(object, i))
            return true;
    }
    return false;
}

void copy_contents(struct object *to, char *destination, const struct object *from, const char *source,
                   uint64_t bytes)
{
    uint64_t source_offset = from ? (uint64_t)(source - from->start) : 0,
             offset = to ? (uint64_t)(destination - to->start) : 0;
    if (!to || !from || !from->states || !memchr(from->states + source_offset, BYTE_UNWRITTEN, bytes)) {
        memmove(destination, source, bytes);
        if (to)
            set_states(to, offset, bytes, BYTE_WRITTEN);
        return;
    }
    /* The two may overlap. */
    uint8_t *states = zeroed(bytes, 1);
    for (uint64_t i = 0; i < bytes; i++)
        states[i] = is_unwritten_byte(from, source_offset + i) ? BYTE_UNWRITTEN : BYTE_WRITTEN;
    memmove(destination, source, bytes);
    memcpy(states_of(to) + offset, states, bytes);
    for (uint64_t i = 0; to->has_pattern && i < bytes; i++)
        if (states[i] == BYTE_UNWRITTEN)
            fill_with_pattern(destination + i, 1);
    free(states);
}

bool is_host_memory(const void *address, uint64_t bytes)
{
    uintptr_t before = (uintptr_t)address % (uintptr_t)getpagesize();
    return msync((char *)address - before, before + bytes, MS_ASYNC) == 0;
}

bool probe_host(const struct object *object)
{
    return is_still_allocated(object->host_block) && is_host_memory(object->host, object->host_bytes);
}

bool is_stale(struct object *object, uint64_t offset, uint64_t bytes, uint32_t launch_start)
{
    if (object->host_probed_at != launch_start) {
        object->host_probed_at = launch_start;
        object->is_host_readable = probe_host(object);
    }
    for (uint64_t i = offset; object->is_host_readable && i < offset + bytes; i++)
        if (object->states[i] == BYTE_SYNCED && object->start[i] != object->host[i])
            return true;
    return false;
}

void mark_fetched(struct object *object, uint64_t offset, uint64_t bytes)
{
    for (uint8_t *state = states_of(object) + offset; bytes > 0; bytes--, state++)
        *state = *state == BYTE_UNWRITTEN ? BYTE_UNWRITTEN : BYTE_SYNCED;
}
