#include "runtime/bundle/lookup.h"

#include <errno.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "abi/kernel.h"
#include "base/location.h"
#include "base/log.h"
#include "base/settings.h"
#include "runtime/bundle/includes.h"
#include "runtime/bundle/precompile.h"
#include "runtime/contexts.h"
#include "runtime/files.h"

/* Never changes once it is on the list, and lasts as long as the process. */
struct bundle {
    char *content;
    struct record *records; /* null if there is no such file, or it is of no use */
    size_t count;           /* of the records, which are sorted by subject and name */
    atomic_bool has_warned;
    struct bundle *older;
    char path[];
};

static struct bundle *_Atomic opened;

static void warn(struct bundle *bundle, const char *problem)
{
    if (!atomic_exchange_explicit(&bundle->has_warned, true, memory_order_relaxed))
        fprintf(stderr,
                "heddle: warning: the bundle %s %s, so kernels have to be compiled here. Run heddle "
                "precompile again.\n",
                bundle->path, problem);
}

static int compare_records(const void *left, const void *right)
{
    const struct record *a = left, *b = right;
    int order = XXH128_cmp(&a->subject, &b->subject);
    return order ? order : strcmp(a->name, b->name);
}

/* Returns null, or what is wrong. */
static const char *index_records(struct bundle *bundle, size_t bytes)
{
    struct heddle_bundle_header header;
    XXH128_hash_t seal;
    if (bytes < sizeof header + sizeof seal)
        return "is damaged";
    const char *first = bundle->content + sizeof header, *end = bundle->content + bytes - sizeof seal,
               *at = first;
    memcpy(&header, bundle->content, sizeof header);
    memcpy(&seal, end, sizeof seal);
    if (memcmp(header.magic, HEDDLE_BUNDLE_MAGIC, sizeof header.magic) != 0 ||
        !XXH128_isEqual(seal, XXH3_128bits(bundle->content, bytes - sizeof seal)))
        return "is damaged";
    if (header.version > HEDDLE_BUNDLE_VERSION)
        return "is from a newer release of Heddle";
    size_t count = 0;
    for (struct record record; record_read(&at, end, &record);)
        count++;
    if (at != end)
        return "is damaged";
    bundle->records = calloc(count + 1, sizeof *bundle->records);
    if (!bundle->records)
        return "does not fit in memory";
    for (at = first; bundle->count < count;)
        record_read(&at, end, &bundle->records[bundle->count++]);
    qsort(bundle->records, count, sizeof *bundle->records, compare_records);
    return NULL;
}

/* Whoever owns the program decides what it runs anyway. */
static const char *read_bundle(struct bundle *bundle, const char *program)
{
    struct stat status, of_program;
    FILE *file = fopen(bundle->path, "re");
    if (!file)
        return errno == ENOENT && program ? NULL : "cannot be read";
    const char *problem = "cannot be read";
    bool is_file = fstat(fileno(file), &status) == 0 && S_ISREG(status.st_mode);
    bundle->content = is_file ? malloc(status.st_size + 1) : NULL;
    if (bundle->content && fread(bundle->content, 1, status.st_size, file) == (size_t)status.st_size) {
        bool is_owners = !program || has_trusted_owner(&status) ||
                         (stat(program, &of_program) == 0 && of_program.st_uid == status.st_uid);
        problem = is_owners && !others_may_write(bundle->path, &status)
                      ? index_records(bundle, status.st_size)
                      : "could be changed by another user";
    }
    fclose(file);
    return problem;
}

static struct bundle *find_opened(const char *path)
{
    struct bundle *bundle = atomic_load_explicit(&opened, memory_order_acquire);
    while (bundle && strcmp(bundle->path, path) != 0)
        bundle = bundle->older;
    return bundle;
}

/* `program` is the file that it lies beside, or null. Two threads may both read it, which does no harm. */
static struct bundle *open_bundle(const char *path, const char *program)
{
    struct bundle *bundle = find_opened(path);
    if (bundle)
        return bundle;
    bundle = calloc(1, sizeof *bundle + strlen(path) + 1);
    if (!bundle)
        return NULL;
    memcpy(bundle->path, path, strlen(path) + 1);
    const char *problem = read_bundle(bundle, program);
    if (problem) {
        warn(bundle, problem);
        free(bundle->content);
        bundle->content = NULL;
    }
    while (!atomic_compare_exchange_weak_explicit(&opened, &bundle->older, bundle, memory_order_release,
                                                  memory_order_relaxed))
        ;
    return bundle;
}

static struct bundle *open_beside(const char *program)
{
    char path[PATH_MAX + sizeof HEDDLE_BUNDLE_SUFFIX];
    snprintf(path, sizeof path, "%s" HEDDLE_BUNDLE_SUFFIX, program);
    return open_bundle(path, program);
}

static struct bundle *bundle_for(const struct heddle_settings *settings, const void *bitcode)
{
    struct loaded_file file;
    struct bundle *own = find_loaded_file(bitcode, &file) && file.is_library ? open_beside(file.path) : NULL;
    if (own && own->records)
        return own;
    if (*settings->bundle)
        return open_bundle(settings->bundle, NULL);
    return realpath("/proc/self/exe", file.path) ? open_beside(file.path) : NULL;
}

/* The records with the wanted subject and name. */
static const struct record *find_run(const struct bundle *bundle, const struct record *wanted,
                                     const struct record **end)
{
    const struct record *first =
        bsearch(wanted, bundle->records, bundle->count, sizeof *first, compare_records);
    for (*end = first; first && *end < bundle->records + bundle->count && compare_records(*end, wanted) == 0;)
        ++*end;
    while (first && first > bundle->records && compare_records(first - 1, wanted) == 0)
        first--;
    return first;
}

/* Higher for code that was compiled for more of what the launch is; 0 if it cannot run the launch. */
static int closeness(const struct specialization *given, const struct specialization *wanted)
{
    bool is_shaped = given->block[0] != 0, same_range = given->range == wanted->range;
    if ((is_shaped && memcmp(given->block, wanted->block, sizeof given->block) != 0) ||
        !(same_range || (given->range == HEDDLE_RANGE_ANY && wanted->range == HEDDLE_RANGE_SMALL)))
        return 0;
    return 1 + same_range + 2 * is_shaped;
}

/* A selector cannot say that a device must lack a feature. */
static bool suits_warps(const struct heddle_device *device, const struct record *image)
{
    return device->info.warp_size != HEDDLE_WAVEFRONT_SIZE || strstr(image->selector, WAVEFRONT_FEATURE);
}

/* Of the images with the best selector, the closest. */
static const struct record *choose_image(const struct heddle_device *device, const struct record *first,
                                         size_t count, const struct specialization *wanted)
{
    struct heddle_context *context = context_of_device(device);
    struct heddle_selector **selectors = calloc(count, sizeof *selectors);
    const struct record **images = calloc(count, sizeof *images), *chosen = NULL;
    size_t usable = 0;
    for (const struct record *image = first; selectors && images && image < first + count; image++) {
        selectors[usable] = suits_warps(device, image) && closeness(&image->specialization, wanted)
                                ? heddle_selector_parse(image->selector)
                                : NULL;
        if (selectors[usable])
            images[usable++] = image;
    }
    struct heddle_ranking *ranking = context && usable ? heddle_rank(context, selectors, usable) : NULL;
    if (ranking && heddle_ranking_best(ranking) >= 0)
        chosen = images[heddle_ranking_best(ranking)];
    for (size_t i = 0; i < usable; i++) {
        if (chosen && strcmp(images[i]->selector, chosen->selector) == 0 &&
            closeness(&images[i]->specialization, wanted) > closeness(&chosen->specialization, wanted))
            chosen = images[i];
        heddle_selector_free(selectors[i]);
    }
    heddle_ranking_free(ranking);
    heddle_context_free(context);
    free(selectors);
    free(images);
    return chosen;
}

static struct bundle *usable_bundle(const struct heddle_device *device, const struct record *wanted)
{
    const struct heddle_settings *settings = heddle_settings_get(&(struct heddle_error){0});
    bool wants_other_code =
        settings->check || settings->profile_gpu ||
        (settings->engine == HEDDLE_CHOOSE_REFERENCE && device->info.code_form == HEDDLE_CODE_OBJECT &&
         wanted->kind == HEDDLE_RECORD_IMAGE);
    struct bundle *bundle =
        wants_other_code || secure_getenv(JOURNAL_VARIABLE) ? NULL : bundle_for(settings, wanted->content);
    return bundle && bundle->records ? bundle : NULL;
}

bool bundle_outlives_includes(const struct heddle_device *device, const struct record *wanted)
{
    const struct bundle *bundle = usable_bundle(device, wanted);
    const struct record *end, *found = bundle ? find_run(bundle, wanted, &end) : NULL;
    if (!found || found->kind != HEDDLE_RECORD_TRANSLATION_WITH_INCLUDES)
        return false;
    struct record translation = *found;
    return includes_compare(&translation, &(struct heddle_error){0}) == INCLUDES_MISSING;
}

bool bundle_fetch(const struct heddle_device *device, const struct record *wanted, struct cache_entry *entry)
{
    struct bundle *bundle = usable_bundle(device, wanted);
    if (!bundle)
        return false;
    struct heddle_error problem;
    struct record translation;
    const struct record *end, *found = find_run(bundle, wanted, &end);
    heddle_fail(&problem, "is stale: it was made for other device code");
    if (wanted->kind == HEDDLE_RECORD_IMAGE) {
        heddle_fail(&problem, "has no image of %s for this device (%s)", wanted->name, device->info.isa);
        found = found ? choose_image(device, found, (size_t)(end - found), &wanted->specialization) : NULL;
    } else if (found && found->kind == HEDDLE_RECORD_TRANSLATION_WITH_INCLUDES) {
        translation = *found;
        found = includes_compare(&translation, &problem) == INCLUDES_CHANGED ? NULL : &translation;
    }
    if (!found || found->kind != wanted->kind) {
        warn(bundle, problem.message);
        return false;
    }
    if (found->kind == HEDDLE_RECORD_IMAGE)
        heddle_log("the image of %s is the one for %s in %s", found->name, found->selector, bundle->path);
    *entry = (struct cache_entry){.content = calloc(found->bytes + 1, 1), .bytes = found->bytes};
    return entry->content && memcpy(entry->content, found->content, found->bytes);
}
