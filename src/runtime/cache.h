/* The compiler's results, kept on disk. Any number of threads and processes may share one directory. */
#ifndef HEDDLE_RUNTIME_CACHE_H
#define HEDDLE_RUNTIME_CACHE_H

#include <stddef.h>
#include <sys/types.h>
#include <xxhash.h>

#include "base/error.h"

/* The cache may be cleared at any time, and a tool that loses its files that way is run again. */
enum { CACHE_TRIES = 3 };

struct bitcode {
    const void *content;
    size_t bytes;
    XXH128_hash_t hash;
};

struct cache_request {
    const char *directory; /* from cache_directory_choose */
    const struct bitcode *bitcode;
    const char *const *options; /* the compiler's, up to a null */
    const char *machine;        /* whatever else the result depends on */
    const char *extension;
    const char *subject; /* what is compiled, in words; may be null */
    bool may_link_libdevice;
    _Atomic pid_t *process_group; /* for tool_run_apart; may be null */
};

struct cache_entry {
    char *path;
    char *content; /* what the compiler wrote; the file has a seal after that */
    size_t bytes;
};

bool cache_key(const struct cache_request *request, XXH128_hash_t *key, struct heddle_error *error);

/* Runs the compiler unless the cache has an intact entry. */
bool cache_fetch(const struct cache_request *request, struct cache_entry *entry, struct heddle_error *error);
/* Only looks. */
bool cache_peek(const struct cache_request *request, struct cache_entry *entry);

/* Stores an entry that the caller has changed. It has no path afterwards if that fails. */
void cache_replace(const struct cache_request *request, struct cache_entry *entry);

/* Whether the compiler has been given this bitcode before, with whatever options. */
bool cache_has_seen(const char *directory, const struct bitcode *bitcode);

void cache_entry_free(struct cache_entry *entry);

/* For results that another tool makes. The directory has to be checked before it is used. */
XXH128_hash_t hash_onto(XXH128_hash_t earlier, const void *content, size_t bytes);
/* Up to a null. */
XXH128_hash_t hash_words(XXH128_hash_t hash, const char *const *words);
bool cache_check(const char *directory, struct heddle_error *error);
bool cache_find(const char *directory, XXH128_hash_t key, const char *extension, struct cache_entry *entry);
/* Writes the content of an entry that has no path, and gives it one. A failure is only logged. */
void cache_store(const char *directory, XXH128_hash_t key, const char *extension, struct cache_entry *entry);

#endif
