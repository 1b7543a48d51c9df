/* The host's side of the checker. `heddle check` preloads a small library into every process, which knows the
 * bounds of the host's allocations. Code that was compiled with --check looks that library up by name, so it
 * links and runs without it too. */
#ifndef HEDDLE_ABI_HOST_CHECK_H
#define HEDDLE_ABI_HOST_CHECK_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "abi/check.h"

/* A heddle_host_hook *(void), which each instrumented program or library calls as it starts. */
#define HEDDLE_HOST_ATTACH_SYMBOL "heddle_host_attach"
/* A struct heddle_host. */
#define HEDDLE_HOST_SYMBOL "heddle_host"

/* In place of the heddle_access_flag bits: the bytes are one whole array, which a directive is about to name.
 */
enum { HEDDLE_HOST_ARRAY = 1 << 16 };

/* `place` is "file:line", or null. */
typedef void heddle_host_hook(const void *address, uint64_t bytes, uint64_t flags, const char *place);

enum { HEDDLE_WATCHED_PAGE = 4096, HEDDLE_WATCHED_PAGES = 1 << 20 };

static inline size_t heddle_watched_page(uintptr_t address)
{
    return address / HEDDLE_WATCHED_PAGE % HEDDLE_WATCHED_PAGES;
}

struct heddle_heap_block {
    const char *start; /* null if there is none */
    size_t bytes;
    bool is_array;    /* a variable, and not from the heap */
    bool was_cleared; /* it was all zero when the program got it */
    bool is_marked;   /* freeing it takes the mark off */
};

#ifndef __cplusplus
struct heddle_host {
    /* The allocation that holds the address, if it starts at `hint` or not far before the address. */
    struct heddle_heap_block (*find_block)(const void *address, const void *hint);
    void (*mark_block)(const void *start);
    /* Those that the calling thread has been told of. */
    void (*forget_arrays)(void);
    _Atomic bool is_instrumented;

    /* The rest is the checker's to set. It hears of accesses to the arena, and to pages with a count. */
    heddle_host_hook *_Atomic hook;
    _Atomic uintptr_t arena, arena_bytes;
    _Atomic uint32_t watchers[HEDDLE_WATCHED_PAGES];
};
#endif

#endif
