#include "runtime/bundle/includes.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

/* Returns an errno value. */
static int hash_file(const char *path, uint64_t hash[2])
{
    FILE *file = fopen(path, "re");
    if (!file)
        return errno;
    XXH3_state_t *state = XXH3_createState();
    int failure = state ? 0 : ENOMEM;
    if (state) {
        XXH3_128bits_reset(state);
        char piece[BUFSIZ];
        while (!feof(file) && !ferror(file))
            XXH3_128bits_update(state, piece, fread(piece, 1, sizeof piece, file));
        XXH128_hash_t digest = XXH3_128bits_digest(state);
        hash[0] = digest.low64;
        hash[1] = digest.high64;
        failure = ferror(file) ? EIO : 0;
    }
    XXH3_freeState(state);
    fclose(file);
    return failure;
}

void includes_record_translation(XXH128_hash_t subject, const char *paths, const char *bitcode, size_t bytes)
{
    size_t total = sizeof(struct heddle_include) + bytes;
    for (const char *path = paths; *path; path += strlen(path) + 1)
        total += sizeof(struct heddle_include) + strlen(path) + 1;
    char *content = calloc(total, 1), *end = content;
    if (!content)
        return;
    for (const char *path = paths; *path; path += strlen(path) + 1) {
        struct heddle_include include = {.path_bytes = strlen(path) + 1};
        hash_file(path, include.hash); /* if that fails, no file will ever match */
        end = mempcpy(mempcpy(end, &include, sizeof include), path, include.path_bytes);
    }
    memcpy(end + sizeof(struct heddle_include), bitcode, bytes);
    record_in_journal(&(struct record){HEDDLE_RECORD_TRANSLATION_WITH_INCLUDES, subject, .content = content,
                                       .bytes = total});
    free(content);
}

enum includes_state includes_compare(struct record *record, struct heddle_error *change)
{
    enum includes_state state = INCLUDES_SAME;
    struct heddle_include include;
    for (const char *at = record->content, *end = at + record->bytes; (size_t)(end - at) >= sizeof include;) {
        memcpy(&include, at, sizeof include);
        const char *path = at + sizeof include;
        if (include.path_bytes == 0) {
            *record = (struct record){HEDDLE_RECORD_TRANSLATION, record->subject, .content = path,
                                      .bytes = (size_t)(end - path)};
            return state;
        }
        if (include.path_bytes > (size_t)(end - path) || path[include.path_bytes - 1])
            break;
        uint64_t hash[2];
        int failure = hash_file(path, hash);
        if (failure == ENOENT || failure == ENOTDIR || failure == EACCES) {
            state = INCLUDES_MISSING;
        } else if (failure || memcmp(hash, include.hash, sizeof hash) != 0) {
            heddle_fail(change, "is stale: %s has changed", path);
            return INCLUDES_CHANGED;
        }
        at = path + include.path_bytes;
    }
    heddle_fail(change, "is damaged");
    return INCLUDES_CHANGED;
}
