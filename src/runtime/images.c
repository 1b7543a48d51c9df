#include "runtime/images.h"

#include <inttypes.h>
#include <stdio.h>

#include "runtime/bundle/lookup.h"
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

bool image_compile(const struct heddle_device_info *target, const struct bitcode *bitcode, const char *kernel,
                   const char *location, const struct specialization *specialization,
                   struct cache_entry *entry, struct heddle_error *error)
{
    struct shape_text shape = describe_shape(specialization);
    const char *options[COMPILER_MAX_OPTIONS + 1] = {target->is_gpu ? "ptx" : "kernel"}, **next = options + 1;
    add_option(&next, "--name", kernel);
    if (!target->is_gpu)
        add_option(&next, "--engine", target->engine);
    add_option(&next, target->is_gpu ? "--arch" : "--isa", target->isa);
    if (specialization->block[0])
        add_option(&next, "--block", shape.text);
    if (specialization->range != HEDDLE_RANGE_NONE)
        add_option(&next, "--range", specialization->range == HEDDLE_RANGE_SMALL ? "small" : "any");
    if (target->checks)
        *next = "--check";
    char subject[256];
    snprintf(subject, sizeof subject, "the kernel at %s", location);
    struct cache_request request = {target->cache_directory,       bitcode, options,       target->name,
                                    target->is_gpu ? "ptx" : "so", subject, target->is_gpu};
    return cache_fetch(&request, entry, error);
}

bool image_fetch(const struct heddle_device *device, const struct bitcode *bitcode,
                 const struct heddle_kernel_info *kernel, const struct specialization *specialization,
                 struct cache_entry *entry, struct heddle_error *error)
{
    record_in_journal(
        &(struct record){HEDDLE_RECORD_LAUNCH, bitcode->hash, *specialization, .name = kernel->name});
    struct record wanted = {HEDDLE_RECORD_IMAGE, bitcode->hash, *specialization, kernel->name,
                            .content = bitcode->content};
    return bundle_fetch(device, &wanted, entry) ||
           image_compile(&device->info, bitcode, kernel->name, kernel->location, specialization, entry,
                         error);
}

bool manifest_fetch(const struct heddle_device *device, const struct bitcode *bitcode, bool from_bundle,
                    struct cache_entry *file, struct manifest *manifest, struct heddle_error *error)
{
    record_in_journal(&(struct record){HEDDLE_RECORD_BITCODE, bitcode->hash, .content = bitcode->content,
                                       .bytes = bitcode->bytes});
    struct record wanted = {HEDDLE_RECORD_MANIFEST, bitcode->hash, .name = "", .content = bitcode->content};
    struct cache_request request = {
        .directory = device->info.cache_directory,
        .bitcode = bitcode,
        .options = (const char *const[]){"manifest", device->info.checks ? "--check" : NULL, NULL},
        .machine = "",
        .extension = "manifest",
        .subject = "the program's device code",
    };
    if (!(from_bundle && bundle_fetch(device, &wanted, file)) && !cache_fetch(&request, file, error))
        return false;
    return manifest_parse(file->content, file->bytes, manifest) ||
           heddle_fail(error, "the compiler's manifest %s makes no sense. Build or install Heddle again.",
                       file->path ? file->path : "in the bundle");
}
