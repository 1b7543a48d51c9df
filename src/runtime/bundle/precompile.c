#include "runtime/bundle/precompile.h"

#include <heddle/parallel.h>
#include <search.h>
#include <stdlib.h>
#include <string.h>

#include "runtime/bundle/record.h"
#include "runtime/bundle/targets.h"
#include "runtime/images.h"
#include "runtime/manifest.h"

/* One image to compile. */
struct wanted_image {
    const struct target *target;
    struct image_order order;
    struct image image;
    char *failure;
};

struct work {
    struct target *targets;
    size_t target_count;
    struct record *journal; /* without repeats */
    size_t journal_count;
    struct module_code *modules; /* for each of the journal's records that is bitcode */
    struct wanted_image *jobs;
    size_t job_count, job_room;
    struct heddle_bundle *bundle;
    FILE *output;
    struct heddle_error *error;
};

void heddle_journal_add_bitcode(FILE *journal, const char *bitcode, size_t bytes)
{
    record_write(journal, &(struct record){HEDDLE_RECORD_BITCODE, XXH3_128bits(bitcode, bytes),
                                           .content = bitcode, .bytes = bytes});
}

bool heddle_bundle_check_target(const char *selector, struct heddle_error *error)
{
    return target_for(selector, &(struct target){0}, error);
}

static int compare_targets(const void *a, const void *b)
{
    return strcmp(((const struct target *)a)->selector, ((const struct target *)b)->selector);
}

static bool list_targets(struct work *work, const struct heddle_bundle_order *order)
{
    work->targets = calloc(order->selector_count + 1, sizeof *work->targets);
    if (!work->targets)
        return heddle_out_of_memory(work->error);
    for (size_t i = 0; i == 0 || i < order->selector_count; i++) {
        struct target target;
        if (!target_for(order->selector_count ? order->selectors[i] : NULL, &target, work->error))
            return false;
        lsearch(&target, work->targets, &work->target_count, sizeof target, compare_targets);
    }
    return true;
}

static int compare_records(const void *left, const void *right)
{
    const struct record *a = left, *b = right;
    int order = a->kind != b->kind ? (int)a->kind - (int)b->kind : XXH128_cmp(&a->subject, &b->subject);
    order = order ? order : strcmp(a->name, b->name);
    return order ? order : memcmp(&a->specialization, &b->specialization, sizeof a->specialization);
}

static bool read_journal(struct work *work, const char *at, size_t bytes)
{
    size_t most = bytes / sizeof(struct heddle_record_head) + 1, count = 0;
    work->journal = calloc(most, sizeof *work->journal);
    work->modules = calloc(most, sizeof *work->modules);
    if (!work->journal || !work->modules)
        return heddle_out_of_memory(work->error);
    const char *end = at + bytes;
    while (record_read(&at, end, &work->journal[count]))
        count++;
    qsort(work->journal, count, sizeof *work->journal, compare_records);
    for (size_t i = 0; i < count; i++)
        if (i == 0 || compare_records(&work->journal[work->journal_count - 1], &work->journal[i]) != 0)
            work->journal[work->journal_count++] = work->journal[i];
    return at == end ||
           heddle_fail(work->error,
                       "the record of the program's run is cut short. Check that the disk has room.");
}

/* Jobs from `first` on are of this kernel. */
static bool add_job(struct work *work, size_t first, struct wanted_image job,
                    struct specialization specialization)
{
    job.order.specialization = job.target->info.specializes_blocks
                                   ? specialization
                                   : (struct specialization){.range = specialization.range};
    for (const struct wanted_image *known = work->jobs + first; known < work->jobs + work->job_count; known++)
        if (known->target == job.target &&
            memcmp(&known->order.specialization, &job.order.specialization, sizeof specialization) == 0)
            return true;
    if (work->job_count == work->job_room) {
        struct wanted_image *jobs =
            reallocarray(work->jobs, work->job_room = 2 * work->job_room + 1, sizeof *jobs);
        if (!jobs)
            return heddle_out_of_memory(work->error);
        work->jobs = jobs;
    }
    work->jobs[work->job_count++] = job;
    return true;
}

static bool plan_kernel(struct work *work, struct wanted_image job,
                        const struct heddle_manifest_kernel *kernel)
{
    size_t first = work->job_count;
    struct specialization any = {.range = kernel->flags & HEDDLE_KERNEL_OPENCL ? HEDDLE_RANGE_ANY
                                                                               : HEDDLE_RANGE_NONE};
    bool planned = true;
    for (job.target = work->targets; planned && job.target < work->targets + work->target_count;
         job.target++) {
        planned = add_job(work, first, job, usual_launch(kernel)) &&
                  (kernel->mode == HEDDLE_KERNEL_SERIAL || add_job(work, first, job, any));
        for (const struct record *seen = work->journal; planned && seen < work->journal + work->journal_count;
             seen++)
            if (seen->kind == HEDDLE_RECORD_LAUNCH &&
                XXH128_isEqual(seen->subject, job.order.code->bitcode.hash) &&
                strcmp(seen->name, job.order.kernel) == 0)
                planned = add_job(work, first, job, seen->specialization);
    }
    work->bundle->kernels++;
    return planned;
}

static bool plan_module(struct work *work, const struct record *module, struct module_code *code)
{
    *code = (struct module_code){{module->content, module->bytes, module->subject}, .is_for_bundle = true};
    struct wanted_image job = {.order.code = code};
    struct record record = {HEDDLE_RECORD_MANIFEST, .subject = module->subject};
    struct manifest manifest;
    if (!cuts_find_manifest(code, &work->targets->info, &record.content, &record.bytes, work->error) ||
        !manifest_parse(record.content, record.bytes, &manifest))
        return false;
    record_write(work->output, &record);
    for (uint64_t i = 0; i < manifest.header->kernel_count; i++) {
        job.order.kernel = manifest.text + manifest.kernels[i].name;
        job.order.location = manifest_location_of(&manifest, &manifest.kernels[i]);
        if (!plan_kernel(work, job, &manifest.kernels[i]))
            return false;
    }
    return true;
}

static void compile(void *jobs, const int64_t *start, const int64_t *end)
{
    (void)end;
    struct wanted_image *job = (struct wanted_image *)jobs + *start;
    struct heddle_error error;
    if (image_compile(&job->target->info, &job->order, &job->image, &error))
        return;
    heddle_fail(&error, "kernel at %s cannot be compiled for %s: %s", job->order.location,
                job->target->info.isa, error.message);
    job->failure = strdup(error.message);
}

static void write_images(struct work *work, const struct heddle_bundle_order *order)
{
    heddle_parallel_tiles(1, (int64_t[]){(int64_t)work->job_count}, (int64_t[]){1}, HEDDLE_DYNAMIC, compile,
                          work->jobs);
    const char *latest = "";
    for (const struct wanted_image *job = work->jobs; job < work->jobs + work->job_count; job++) {
        if (job->image.file.content) {
            record_write(work->output,
                         &(struct record){HEDDLE_RECORD_IMAGE, job->order.code->bitcode.hash,
                                          job->order.specialization, job->order.kernel, job->target->selector,
                                          job->image.file.content, job->image.file.bytes});
            work->bundle->images++;
            continue;
        }
        work->bundle->failures++;
        if (job->failure && strcmp(job->failure, latest) != 0)
            order->report_failure(latest = job->failure);
    }
}

static bool write_records(struct work *work, const struct heddle_bundle_order *order)
{
    struct heddle_bundle_header header = {.version = HEDDLE_BUNDLE_VERSION};
    memcpy(header.magic, HEDDLE_BUNDLE_MAGIC, sizeof header.magic);
    if (fwrite(&header, sizeof header, 1, work->output) != 1)
        return heddle_out_of_memory(work->error);
    for (size_t i = 0; i < work->journal_count; i++) {
        const struct record *record = &work->journal[i];
        if (record->kind == HEDDLE_RECORD_TRANSLATION ||
            record->kind == HEDDLE_RECORD_TRANSLATION_WITH_INCLUDES)
            record_write(work->output, record);
        else if (record->kind == HEDDLE_RECORD_BITCODE && !plan_module(work, record, &work->modules[i]))
            return false;
    }
    write_images(work, order);
    fflush(work->output);
    XXH128_hash_t seal = XXH3_128bits(work->bundle->content, work->bundle->bytes);
    return (fwrite(&seal, sizeof seal, 1, work->output) == 1 && fflush(work->output) == 0 &&
            !ferror(work->output)) ||
           heddle_out_of_memory(work->error);
}

bool heddle_bundle_make(const struct heddle_bundle_order *order, struct heddle_bundle *bundle,
                        struct heddle_error *error)
{
    *bundle = (struct heddle_bundle){0};
    struct work work = {
        .bundle = bundle, .output = open_memstream(&bundle->content, &bundle->bytes), .error = error};
    if (!work.output)
        return heddle_out_of_memory(error);
    bool made = list_targets(&work, order) && read_journal(&work, order->journal, order->journal_bytes) &&
                write_records(&work, order);
    fclose(work.output);
    for (size_t i = 0; i < work.job_count; i++) {
        cache_entry_free(&work.jobs[i].image.file);
        free(work.jobs[i].failure);
    }
    for (size_t i = 0; i < work.journal_count; i++)
        cuts_free(&work.modules[i]);
    free(work.jobs);
    free(work.modules);
    free(work.journal);
    free(work.targets);
    return made;
}
