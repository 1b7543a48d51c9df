#include "runtime/images.h"

#include <heddle/parallel.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/param.h>

#include "abi/kernel.h"
#include "runtime/ahead.h"
#include "runtime/bundle/lookup.h"
#include "runtime/bundle/precompile.h"
#include "runtime/compiler.h"

struct shape_text describe_shape(const struct specialization *specialization)
{
    struct shape_text shape = {"any shape"};
    const uint32_t *block = specialization->block;
    if (block[0])
        snprintf(shape.text, sizeof shape.text, "%" PRIu32 ",%" PRIu32 ",%" PRIu32, block[0], block[1],
                 block[2]);
    return shape;
}

static void add_option(const char ***next, const char *name, const char *value)
{
    *(*next)++ = name;
    *(*next)++ = value;
}

struct specialization usual_launch(const struct heddle_manifest_kernel *kernel)
{
    const uint32_t *required = kernel->required_block;
    if (kernel->flags & HEDDLE_KERNEL_OPENCL)
        return (struct specialization){{required[0], required[1], required[2]}, .range = HEDDLE_RANGE_SMALL};
    uint32_t threads = kernel->mode == HEDDLE_KERNEL_SERIAL ? 1 : kernel->max_threads;
    bool is_known = threads > 0 && threads <= HEDDLE_MAX_BLOCK_THREADS && kernel->mode != HEDDLE_KERNEL_BARE;
    return is_known ? (struct specialization){{threads, 1, 1}, .range = HEDDLE_RANGE_NONE}
                    : (struct specialization){0};
}

/* A request, with what it points to. */
struct compiler_call {
    struct shape_text shape;
    char lanes[sizeof "4294967295"];
    char tags[HEDDLE_MAX_KNOWN_TAGS * sizeof "65535=65535,"];
    const char *options[COMPILER_MAX_OPTIONS + 1];
};

static struct cache_request request_for(const struct heddle_device_info *target, const struct slice *slice,
                                        struct specialization specialization, unsigned lanes,
                                        struct compiler_call *call)
{
    bool is_ptx = target->code_form == HEDDLE_CODE_PTX;
    *call = (struct compiler_call){describe_shape(&specialization), .options = {is_ptx ? "ptx" : "kernel"}};
    const char **next = call->options + 1;
    add_option(&next, "--name", slice->symbol);
    if (!is_ptx)
        add_option(&next, "--engine", target->engine);
    add_option(&next, is_ptx ? "--arch" : "--isa", target->isa);
    if (specialization.block[0])
        add_option(&next, "--block", call->shape.text);
    if (specialization.range != HEDDLE_RANGE_NONE)
        add_option(&next, "--range", specialization.range == HEDDLE_RANGE_SMALL ? "small" : "any");
    for (size_t i = 0, length = 0; i < specialization.tag_count; i++)
        length += (size_t)snprintf(call->tags + length, sizeof call->tags - length, "%s%u=%u", i ? "," : "",
                                   specialization.tags[i].parameter, specialization.tags[i].value);
    if (specialization.tag_count)
        add_option(&next, "--tags", call->tags);
    if (lanes) {
        snprintf(call->lanes, sizeof call->lanes, "%u", lanes);
        add_option(&next, "--lanes", call->lanes);
    }
    if (target->warp_size == HEDDLE_WAVEFRONT_SIZE)
        add_option(&next, "--warp-size", "64");
    if (target->checks)
        *next = "--check";
    else if (target->counts_for_gpu)
        *next = "--count-warps";
    return (struct cache_request){target->cache_directory, &slice->bitcode,
                                  call->options,           target->name,
                                  is_ptx ? "ptx" : "so",   .may_link_libdevice = is_ptx};
}

/* A bundle's targets have no workers, and their kernels are all compiled at once anyway. */
static unsigned cores_for(const struct heddle_device_info *target)
{
    return target->workers > 0 ? (unsigned)heddle_max_threads() : 0;
}

/* Programs tend to launch their kernels in the order of the source, and those of one kind in one shape. */
static size_t guess_next(const struct heddle_device_info *target, const struct slice *slice,
                         struct specialization launched, struct cache_request *guesses,
                         struct compiler_call *calls)
{
    unsigned cores = cores_for(target);
    size_t count = 0, reach = MIN(MIN(slice->followers, 2 * (size_t)cores), MOST_GUESSES);
    for (const struct slice *next = slice + 1; cores > 1 && next <= slice + reach; next++) {
        struct specialization likely = usual_launch(next->listed);
        if ((!likely.block[0] && next->listed->mode != slice->listed->mode) ||
            next->listed->flags & HEDDLE_KERNEL_HAS_TAGS)
            continue;
        if (!likely.block[0])
            likely = (struct specialization){{launched.block[0], launched.block[1], launched.block[2]},
                                             .range = launched.range};
        if (!target->specializes_blocks)
            likely = (struct specialization){.range = likely.range};
        guesses[count] = request_for(target, next, likely, target->lanes, &calls[count]);
        count++;
    }
    return count;
}

static bool compile_with_guesses(const struct heddle_device_info *target, const struct image_order *order,
                                 const struct slice *slice, struct cache_request request, struct image *image,
                                 struct heddle_error *error)
{
    char subject[256];
    snprintf(subject, sizeof subject, "the kernel at %s", order->location);
    request.subject = subject;
    struct cache_request guesses[MOST_GUESSES];
    struct compiler_call calls[MOST_GUESSES];
    ahead_begin(guesses, guess_next(target, slice, order->specialization, guesses, calls), cores_for(target));
    bool is_compiled = cache_fetch(&request, &image->file, error);
    ahead_end();
    if (!is_compiled)
        place_text(&slice->places, error->message);
    return is_compiled;
}

bool image_compile(const struct heddle_device_info *target, const struct image_order *order,
                   struct image *image, struct heddle_error *error)
{
    *image = (struct image){0};
    const struct slice *slice = cuts_find_slice(order->code, target, order->kernel, error);
    if (!slice)
        return false;
    struct compiler_call call;
    struct cache_request request =
        request_for(target, slice, order->specialization, order->lanes ? order->lanes : target->lanes, &call);
    if (!cache_peek(&request, &image->file) &&
        !compile_with_guesses(target, order, slice, request, image, error))
        return false;
    bool has_moved;
    image->placement = place_object(&slice->places, image->file.content, image->file.bytes, &has_moved);
    /* Debuggers and profilers read the file. */
    if (has_moved)
        cache_replace(&request, &image->file);
    return true;
}

bool image_key(const struct heddle_device_info *target, const struct image_order *order, XXH128_hash_t *key)
{
    struct heddle_device_info ordinary = *target;
    ordinary.explains = false;
    struct heddle_error error;
    const struct slice *slice = cuts_find_slice(order->code, &ordinary, order->kernel, &error);
    if (!slice)
        return false;
    struct compiler_call call;
    struct cache_request request = request_for(target, slice, order->specialization, order->lanes, &call);
    return cache_key(&request, key, &error);
}

bool image_fetch(const struct heddle_device *device, const struct image_order *order, struct image *image,
                 struct heddle_error *error)
{
    const struct bitcode *bitcode = &order->code->bitcode;
    record_in_journal(
        &(struct record){HEDDLE_RECORD_LAUNCH, bitcode->hash, order->specialization, .name = order->kernel});
    struct record wanted = {HEDDLE_RECORD_IMAGE, bitcode->hash, order->specialization, order->kernel,
                            .content = bitcode->content};
    *image = (struct image){.is_from_bundle = true};
    return (order->code->is_for_bundle && bundle_fetch(device, &wanted, &image->file)) ||
           image_compile(&device->info, order, image, error);
}

bool manifest_fetch(const struct heddle_device *device, struct module_code *code, struct cache_entry *file,
                    struct manifest *manifest, struct heddle_error *error)
{
    const struct bitcode *bitcode = &code->bitcode;
    record_in_journal(&(struct record){HEDDLE_RECORD_BITCODE, bitcode->hash, .content = bitcode->content,
                                       .bytes = bitcode->bytes});
    struct record wanted = {HEDDLE_RECORD_MANIFEST, bitcode->hash, .name = "", .content = bitcode->content};
    /* A run for `heddle precompile` leaves in the cache what the bundle is then made of. */
    code->is_for_bundle = bundle_fetch(device, &wanted, file) || secure_getenv(JOURNAL_VARIABLE);
    const char *content = file->content;
    size_t bytes = file->bytes;
    if (!content && !cuts_find_manifest(code, &device->info, &content, &bytes, error))
        return false;
    return manifest_parse(content, bytes, manifest) ||
           heddle_fail(error, "the manifest in the bundle makes no sense. Run heddle precompile again.");
}
