#include "runtime/cpu/tuning.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <sys/param.h>

#include "base/clock.h"
#include "base/log.h"
#include "runtime/cpu/launch.h"
#include "runtime/cpu/trial.h"

#define WINNER_EXTENSION "lanes"

/* What a compilation takes, in nanoseconds, and more for each byte of the object. */
enum { COMPILATION = 100000000, COMPILATION_PER_BYTE = 8000 };

/* Only the thread that has changed the stage to BUSY may touch the trial and the rivals. */
enum stage { COUNTING, DUE, RACING, BUSY, SETTLED };

struct tuning {
    const struct heddle_device_info *device;
    struct image_order order;
    XXH128_hash_t key;
    uint64_t patience; /* in nanoseconds */

    _Atomic enum stage stage;
    _Atomic uint64_t spent; /* in launches during this stage, in nanoseconds */
    const struct heddle_kernel_descriptor *_Atomic best;

    struct kernel_object rivals[MOST_VERSIONS]; /* by their numbers in the trial, so from 1 */
    unsigned lanes[MOST_VERSIONS];
    struct heddle_kernel_descriptor roomy; /* the first version, with enough memory for any */
    struct trial *trial;
};

bool tuning_recall(const struct heddle_device_info *device, XXH128_hash_t key, unsigned *lanes)
{
    struct cache_entry entry;
    if (!cache_find(device->cache_directory, key, WINNER_EXTENSION, &entry))
        return false;
    *lanes = (unsigned char)entry.content[0];
    cache_entry_free(&entry);
    return true;
}

struct tuning *tuning_open(const struct heddle_device_info *device, const struct image_order *order,
                           XXH128_hash_t key, size_t object_bytes,
                           const struct heddle_kernel_descriptor *kernel)
{
    struct tuning *tuning = malloc(sizeof *tuning);
    uint64_t each = COMPILATION + COMPILATION_PER_BYTE * object_bytes;
    if (tuning)
        *tuning = (struct tuning){
            device,         *order,          key, each * (uint64_t)__builtin_popcountll(kernel->other_lanes),
            .best = kernel, .roomy = *kernel};
    return tuning;
}

void tuning_close(struct tuning *tuning)
{
    for (int version = 1; version < MOST_VERSIONS && tuning->lanes[version]; version++)
        object_close(&tuning->rivals[version]);
    free(tuning->trial);
    free(tuning);
}

static bool change_stage(struct tuning *tuning, enum stage from, enum stage to)
{
    return atomic_load_explicit(&tuning->stage, memory_order_relaxed) == from &&
           atomic_compare_exchange_strong_explicit(&tuning->stage, &from, to, memory_order_acq_rel,
                                                   memory_order_relaxed);
}

static void add_rival(struct tuning *tuning, unsigned lanes)
{
    struct trial *trial = tuning->trial;
    struct kernel_object *rival = &tuning->rivals[trial->count];
    struct image image;
    struct heddle_error error;
    tuning->order.lanes = lanes;
    if (image_compile(tuning->device, &tuning->order, &image, &error) && object_open(&image, rival, &error)) {
        tuning->roomy.shared_bytes = MAX(tuning->roomy.shared_bytes, rival->descriptor.shared_bytes);
        tuning->roomy.frame_bytes = MAX(tuning->roomy.frame_bytes, rival->descriptor.frame_bytes);
        tuning->roomy.stack_bytes = MAX(tuning->roomy.stack_bytes, rival->descriptor.stack_bytes);
        tuning->lanes[trial->count] = lanes;
        trial->versions[trial->count++] = &rival->descriptor;
    } else {
        heddle_log("kernel at %s is not tried on %u lanes: %s", tuning->order.location, lanes, error.message);
    }
    cache_entry_free(&image.file);
}

void tuning_prepare(struct tuning *tuning)
{
    if (!change_stage(tuning, DUE, BUSY))
        return;
    int cancellation; /* a cancelled thread would leave files half written */
    pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &cancellation);
    struct trial *trial = tuning->trial = malloc(sizeof *trial);
    if (trial)
        *trial = (struct trial){.versions = {atomic_load_explicit(&tuning->best, memory_order_relaxed)},
                                .count = 1};
    for (uint64_t rest = tuning->roomy.other_lanes; trial && rest && trial->count < MOST_VERSIONS;
         rest &= rest - 1)
        add_rival(tuning, (unsigned)(rest & -rest));
    atomic_store_explicit(&tuning->spent, 0, memory_order_relaxed);
    change_stage(tuning, BUSY, trial && trial->count > 1 ? RACING : SETTLED);
    pthread_setcancelstate(cancellation, NULL);
}

static void settle(struct tuning *tuning)
{
    unsigned winner = trial_winner(tuning->trial);
    atomic_store_explicit(&tuning->best, tuning->trial->versions[winner], memory_order_release);
    char lanes = (char)tuning->lanes[winner];
    for (unsigned version = 1; version < tuning->trial->count; version++)
        heddle_log("kernel at %s takes %.2f of its time with a width of %u%s", tuning->order.location,
                   trial_ratio(tuning->trial, version), tuning->lanes[version],
                   version == winner ? ", and keeps that" : "");
    int cancellation;
    pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &cancellation);
    struct cache_entry entry = {.content = &lanes, .bytes = sizeof lanes};
    if (cache_check(tuning->device->cache_directory, &(struct heddle_error){0}))
        cache_store(tuning->device->cache_directory, tuning->key, WINNER_EXTENSION, &entry);
    free(entry.path);
    pthread_setcancelstate(cancellation, NULL);
}

/* Returns whether the stage has lasted long enough. */
static bool spend(struct tuning *tuning, uint64_t began)
{
    uint64_t time = nanoseconds_now() - began;
    return atomic_fetch_add_explicit(&tuning->spent, time, memory_order_relaxed) + time > tuning->patience;
}

static bool race(struct tuning *tuning, const struct heddle_block *model, struct heddle_error *error)
{
    uint64_t began = nanoseconds_now();
    bool has_run = cpu_launch(&tuning->roomy, tuning->order.location, model, tuning->trial, error);
    bool is_decided = has_run && trial_is_decided(tuning->trial, spend(tuning, began));
    if (is_decided)
        settle(tuning);
    change_stage(tuning, BUSY, is_decided || !has_run ? SETTLED : RACING);
    return has_run;
}

bool tuning_launch(struct tuning *tuning, const struct heddle_block *model, struct heddle_error *error)
{
    if (change_stage(tuning, RACING, BUSY))
        return race(tuning, model, error);
    /* A launch of one block may be shorter than two looks at the clock. */
    bool counts = atomic_load_explicit(&tuning->stage, memory_order_relaxed) == COUNTING &&
                  (model->grid[0] | model->grid[1] | model->grid[2]) > 1;
    uint64_t began = counts ? nanoseconds_now() : 0;
    bool has_run = cpu_launch(atomic_load_explicit(&tuning->best, memory_order_acquire),
                              tuning->order.location, model, NULL, error);
    if (counts && spend(tuning, began))
        change_stage(tuning, COUNTING, DUE);
    return has_run;
}
