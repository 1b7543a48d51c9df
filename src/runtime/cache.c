/* An entry is named by the hash of all that went into it, and ends with a seal: the hash of its content and
 * its key. It appears by a rename, so a reader sees a whole file, and the seal shows any damage since. */
#include "runtime/cache.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/log.h"
#include "base/text.h"
#include "runtime/cache_directory.h"
#include "runtime/cache_size.h"
#include "runtime/compiler.h"
#include "runtime/dependencies.h"
#include "runtime/files.h"

XXH128_hash_t hash_onto(XXH128_hash_t earlier, const void *content, size_t bytes)
{
    XXH128_hash_t both[] = {earlier, XXH3_128bits(content, bytes)};
    return XXH3_128bits(both, sizeof both);
}

XXH128_hash_t hash_words(XXH128_hash_t hash, const char *const *words)
{
    for (; *words; words++)
        hash = hash_onto(hash, *words, strlen(*words));
    return hash;
}

bool cache_key(const struct cache_request *request, XXH128_hash_t *key, struct heddle_error *error)
{
    XXH128_hash_t compiler;
    if (!compiler_identify(&compiler, error))
        return false;
    *key = hash_llvm(hash_onto(request->bitcode->hash, &compiler, sizeof compiler));
    if (request->may_link_libdevice)
        *key = hash_libdevice(*key);
    *key = hash_onto(*key, HEDDLE_VERSION, strlen(HEDDLE_VERSION));
    *key = hash_onto(*key, request->machine, strlen(request->machine));
    for (const char *const *option = request->options; *option; option++)
        *key = hash_onto(*key, *option, strlen(*option));
    return true;
}

static char *path_of(const char *directory, XXH128_hash_t key, const char *extension,
                     struct heddle_error *error)
{
    return heddle_format(error, "%s/%016" PRIx64 "%016" PRIx64 ".%s", directory, key.high64, key.low64,
                         extension);
}

static bool read_entry(XXH128_hash_t key, struct cache_entry *entry)
{
    size_t bytes;
    char *content = read_private_file(entry->path, &bytes);
    if (!content)
        return false;
    if (bytes >= sizeof key) {
        bytes -= sizeof key;
        XXH128_hash_t seal = hash_onto(key, content, bytes);
        if (memcmp(content + bytes, &seal, sizeof seal) == 0) {
            entry->content = content;
            entry->bytes = bytes;
            cache_note_use(entry->path);
            return true;
        }
    }
    heddle_log("the cache entry %s is damaged", entry->path);
    free(content);
    return false;
}

static bool refuse_write(const char *path, struct heddle_error *error)
{
    return heddle_fail(error,
                       "%s cannot be written (%s). Make room, or set HEDDLE_CACHE_DIR to another place.",
                       path, strerror(errno));
}

/* Creates an empty file beside `path`, and returns its name. */
static char *create_draft(const char *path, struct heddle_error *error)
{
    char *draft = heddle_format(error, "%s.XXXXXX", path);
    if (!draft)
        return NULL;
    int file = mkostemp(draft, O_CLOEXEC);
    if (file < 0) {
        refuse_write(path, error);
        free(draft);
        return NULL;
    }
    close(file);
    return draft;
}

static bool append(const char *draft, const void *content, size_t bytes)
{
    FILE *file = fopen(draft, "ae");
    bool written = file && fwrite(content, 1, bytes, file) == bytes;
    return file && fclose(file) == 0 && written;
}

/* Ends the draft with the seal, if there is one, and puts it in place. */
static bool publish(const char *draft, const XXH128_hash_t *seal, const char *path,
                    struct heddle_error *error)
{
    return ((!seal || append(draft, seal, sizeof *seal)) && rename(draft, path) == 0) ||
           refuse_write(path, error);
}

static bool write_whole(const char *path, const void *content, size_t bytes, const XXH128_hash_t *seal,
                        struct heddle_error *error)
{
    char *draft = create_draft(path, error);
    bool written = draft && (append(draft, content, bytes) || refuse_write(path, error)) &&
                   publish(draft, seal, path, error);
    if (draft && !written)
        unlink(draft);
    free(draft);
    return written;
}

static bool seal_and_publish(const char *draft, XXH128_hash_t key, struct cache_entry *entry,
                             struct heddle_error *error)
{
    entry->content = read_private_file(draft, &entry->bytes);
    if (!entry->content || entry->bytes == 0)
        return heddle_fail(error, "the compiler left nothing in %s. Check that the disk has room.", draft);
    XXH128_hash_t seal = hash_onto(key, entry->content, entry->bytes);
    return publish(draft, &seal, entry->path, error);
}

/* The bitcode stays in the cache, so that a logged command can be run again. It is written afresh each time.
 */
static bool compile_from(const char *input, const struct cache_request *request, XXH128_hash_t key,
                         struct cache_entry *entry, struct heddle_error *error)
{
    const struct bitcode *bitcode = request->bitcode;
    char *draft = write_whole(input, bitcode->content, bitcode->bytes, NULL, error)
                      ? create_draft(entry->path, error)
                      : NULL;
    bool compiled =
        draft &&
        compiler_run(request->options, input, draft, request->subject, request->process_group, error) &&
        seal_and_publish(draft, key, entry, error);
    if (draft && !compiled)
        unlink(draft);
    free(draft);
    return compiled;
}

static bool compile_entry(const struct cache_request *request, XXH128_hash_t key, struct cache_entry *entry,
                          struct heddle_error *error)
{
    char *input = path_of(request->directory, request->bitcode->hash, "bc", error);
    bool compiled = input && compile_from(input, request, key, entry, error);
    for (int tries = 1; input && !compiled && tries < CACHE_TRIES && access(input, F_OK) != 0; tries++) {
        free(entry->content);
        entry->content = NULL;
        compiled = cache_check(request->directory, error) && compile_from(input, request, key, entry, error);
    }
    if (compiled)
        cache_consider_trimming(request->directory, entry->bytes + request->bitcode->bytes, key.low64);
    free(input);
    return compiled;
}

/* The lock only spares work when many want one entry at once, so it does no harm if it cannot be had. Unlike
 * a mutex it works between processes, and a fork cannot leave it locked. */
static bool compile_once(const struct cache_request *request, XXH128_hash_t key, struct cache_entry *entry,
                         struct heddle_error *error)
{
    char *lock_path = path_of(request->directory, key, "lock", error);
    if (!lock_path)
        return false;
    int cancellation; /* a cancelled thread would keep the lock */
    pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &cancellation);
    int lock = open(lock_path, O_RDWR | O_CREAT | O_CLOEXEC | O_NOFOLLOW, S_IRUSR | S_IWUSR);
    if (lock >= 0)
        TEMP_FAILURE_RETRY(flock(lock, LOCK_EX));
    bool present = read_entry(key, entry) || compile_entry(request, key, entry, error);
    if (lock >= 0) {
        unlink(lock_path);
        /* Closing is not enough if another thread has forked meanwhile. */
        flock(lock, LOCK_UN);
        close(lock);
    }
    pthread_setcancelstate(cancellation, NULL);
    free(lock_path);
    return present;
}

bool cache_check(const char *directory, struct heddle_error *error)
{
    return (*directory ? cache_directory_revisit(directory, error)
                       : heddle_fail(error, "no place for it can be written")) ||
           heddle_fail(error,
                       "the kernel cache cannot be used, because %s. Set HEDDLE_CACHE_DIR to a directory "
                       "that only you can write.",
                       error->message);
}

static bool find_in(const char *directory, XXH128_hash_t key, const char *extension,
                    struct cache_entry *entry)
{
    *entry = (struct cache_entry){.path = path_of(directory, key, extension, &(struct heddle_error){0})};
    if (entry->path && read_entry(key, entry))
        return true;
    cache_entry_free(entry);
    return false;
}

bool cache_find(const char *directory, XXH128_hash_t key, const char *extension, struct cache_entry *entry)
{
    *entry = (struct cache_entry){0};
    const char *read_only = cache_directory_read_only();
    return (*directory && find_in(directory, key, extension, entry)) ||
           (read_only && find_in(read_only, key, extension, entry));
}

static bool has_input(const char *directory, const struct bitcode *bitcode)
{
    char *input = directory ? path_of(directory, bitcode->hash, "bc", &(struct heddle_error){0}) : NULL;
    bool exists = input && access(input, F_OK) == 0;
    free(input);
    return exists;
}

bool cache_has_seen(const char *directory, const struct bitcode *bitcode)
{
    return has_input(directory, bitcode) || has_input(cache_directory_read_only(), bitcode);
}

void cache_store(const char *directory, XXH128_hash_t key, const char *extension, struct cache_entry *entry)
{
    struct heddle_error error;
    XXH128_hash_t seal = hash_onto(key, entry->content, entry->bytes);
    char *path = path_of(directory, key, extension, &error);
    if (path && write_whole(path, entry->content, entry->bytes, &seal, &error)) {
        entry->path = path;
        cache_consider_trimming(directory, entry->bytes, key.low64);
        return;
    }
    heddle_log("%s", error.message);
    free(path);
}

bool cache_peek(const struct cache_request *request, struct cache_entry *entry)
{
    struct heddle_error error;
    XXH128_hash_t key;
    return cache_key(request, &key, &error) &&
           cache_find(cache_check(request->directory, &error) ? request->directory : "", key,
                      request->extension, entry);
}

void cache_replace(const struct cache_request *request, struct cache_entry *entry)
{
    struct heddle_error error;
    XXH128_hash_t key;
    free(entry->path);
    entry->path = NULL;
    if (cache_check(request->directory, &error) && cache_key(request, &key, &error))
        cache_store(request->directory, key, request->extension, entry);
}

bool cache_fetch(const struct cache_request *request, struct cache_entry *entry, struct heddle_error *error)
{
    *entry = (struct cache_entry){0};
    if (cache_peek(request, entry))
        return true;
    XXH128_hash_t key;
    if (!cache_check(request->directory, error) || !cache_key(request, &key, error))
        return false;
    struct cache_request roomy = *request;
    char *spare = cache_directory_with_room(request->directory, request->bitcode->bytes);
    roomy.directory = spare ? spare : request->directory;
    entry->path = path_of(roomy.directory, key, request->extension, error);
    bool is_present = entry->path && compile_once(&roomy, key, entry, error);
    free(spare);
    if (!is_present)
        cache_entry_free(entry);
    return is_present;
}

void cache_entry_free(struct cache_entry *entry)
{
    free(entry->path);
    free(entry->content);
    *entry = (struct cache_entry){0};
}
