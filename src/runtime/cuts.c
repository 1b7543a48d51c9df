#include "runtime/cuts.h"

#include <inttypes.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#include "abi/cut.h"
#include "base/bounds.h"

/* Never changes once it is on the list. */
struct cut {
    const char *places; /* the compiler's option */
    struct cache_entry file;
    struct heddle_cut_header header;
    struct manifest manifest;
    struct slice *slices;
    struct cut *older;
};

/* Only a kernel object for a CPU can be placed afterwards. The checker's tables and the columns of an
 * explanation cannot, and a bundle has no slices to take the places from. */
static const char *places_for(const struct module_code *code, const struct heddle_device_info *target)
{
    if (target->code_form != HEDDLE_CODE_OBJECT)
        return "lines";
    return code->is_for_bundle || target->checks || target->explains || target->counts_for_gpu ? "exact"
                                                                                               : "movable";
}

struct reader {
    const char *next; /* null once the file has proved too short */
    const char *end;
};

static const void *take(struct reader *reader, uint64_t bytes)
{
    const char *part = reader->next;
    uint64_t room = roundup(bytes, HEDDLE_CUT_ALIGNMENT);
    reader->next = part && MAX(bytes, room) <= (uint64_t)(reader->end - part) ? part + room : NULL;
    return reader->next ? part : NULL;
}

static bool read_slice(struct reader *reader, struct slice *slice)
{
    const struct heddle_slice_head *head = take(reader, sizeof *head);
    if (!head)
        return false;
    slice->places = (struct places){.line_count = head->line_count, .folder_bytes = head->folder_bytes};
    slice->places.lines = take(reader, head->line_count * sizeof(uint32_t));
    slice->places.folders = take(reader, head->folder_bytes);
    slice->symbol = take(reader, head->name_bytes);
    slice->bitcode = (struct bitcode){
        take(reader, head->bitcode_bytes), head->bitcode_bytes, {head->hash[0], head->hash[1]}};
    return slice->bitcode.content;
}

static bool read_cut(struct cut *cut)
{
    struct reader reader = {cut->file.content, cut->file.content + cut->file.bytes};
    const struct heddle_cut_header *header = take(&reader, sizeof *header);
    const char *manifest = header ? take(&reader, header->manifest_bytes) : NULL;
    if (!manifest || !manifest_parse(manifest, header->manifest_bytes, &cut->manifest) ||
        !fits_within(header->first_kernel, header->slice_count, cut->manifest.header->kernel_count))
        return false;
    cut->header = *header;
    cut->slices = calloc(header->slice_count + 1, sizeof *cut->slices);
    bool is_whole = cut->slices;
    for (uint64_t i = 0; is_whole && i < header->slice_count; i++) {
        const struct heddle_manifest_kernel *listed = &cut->manifest.kernels[header->first_kernel + i];
        cut->slices[i] = (struct slice){cut->manifest.text + listed->name, .listed = listed,
                                        .followers = header->slice_count - i - 1};
        is_whole = read_slice(&reader, &cut->slices[i]);
    }
    return is_whole;
}

static void free_cut(struct cut *cut)
{
    cache_entry_free(&cut->file);
    free(cut->slices);
    free(cut);
}

static bool fetch_cut(const struct module_code *code, const struct heddle_device_info *target, uint64_t first,
                      struct cut *cut, struct heddle_error *error)
{
    char number[sizeof "18446744073709551615"];
    snprintf(number, sizeof number, "%" PRIu64, first);
    const char *options[] = {"cut", "--places", cut->places, "--first", number, NULL, NULL, NULL, NULL};
    const char **next = options + COUNT_OF(options) - 4;
    if (code->is_for_bundle)
        *next++ = "--bundle";
    if (target->debugs && !code->is_for_bundle)
        *next++ = "--debug";
    if (target->checks)
        *next = "--check";
    struct cache_request request = {.directory = target->cache_directory,
                                    .bitcode = &code->bitcode,
                                    .options = options,
                                    .machine = "",
                                    .extension = "cut",
                                    .subject = "the program's device code"};
    return cache_fetch(&request, &cut->file, error) &&
           (read_cut(cut) ||
            heddle_fail(error, "the compiler's file %s makes no sense. Build or install Heddle again.",
                        cut->file.path));
}

/* Two threads may both read it, which does no harm. */
static const struct cut *cut_from(struct module_code *code, const struct heddle_device_info *target,
                                  uint64_t first, struct heddle_error *error)
{
    const char *places = places_for(code, target);
    for (const struct cut *cut = atomic_load_explicit(&code->cuts, memory_order_acquire); cut;
         cut = cut->older)
        if (strcmp(cut->places, places) == 0 && cut->header.first_kernel == first)
            return cut;
    struct cut *cut = calloc(1, sizeof *cut);
    if (!cut) {
        heddle_out_of_memory(error);
        return NULL;
    }
    cut->places = places;
    if (!fetch_cut(code, target, first, cut, error)) {
        free_cut(cut);
        return NULL;
    }
    while (!atomic_compare_exchange_weak_explicit(&code->cuts, &cut->older, cut, memory_order_release,
                                                  memory_order_relaxed))
        ;
    return cut;
}

bool cuts_find_manifest(struct module_code *code, const struct heddle_device_info *target,
                        const char **content, size_t *bytes, struct heddle_error *error)
{
    const struct cut *cut = cut_from(code, target, 0, error);
    if (!cut)
        return false;
    *content = (const char *)cut->manifest.header;
    *bytes = cut->header.manifest_bytes;
    return true;
}

const struct slice *cuts_find_slice(struct module_code *code, const struct heddle_device_info *target,
                                    const char *kernel, struct heddle_error *error)
{
    const struct cut *cut = cut_from(code, target, 0, error);
    if (!cut)
        return NULL;
    const struct manifest *manifest = &cut->manifest;
    uint64_t index = 0;
    while (index < manifest->header->kernel_count &&
           strcmp(manifest->text + manifest->kernels[index].name, kernel) != 0)
        index++;
    /* Each try starts closer to the kernel, at a place that does not depend on the order of the launches. */
    while (cut && cut->header.slice_count > 0 && index - cut->header.first_kernel >= cut->header.slice_count)
        cut = cut_from(code, target, index - (index - cut->header.first_kernel) % cut->header.slice_count,
                       error);
    if (cut && cut->header.slice_count == 0)
        heddle_fail(error, "the device code has no kernel called %s.", kernel);
    return cut && cut->header.slice_count > 0 ? &cut->slices[index - cut->header.first_kernel] : NULL;
}

void cuts_free(struct module_code *code)
{
    struct cut *cut = atomic_exchange_explicit(&code->cuts, NULL, memory_order_acquire);
    for (struct cut *older; cut; cut = older) {
        older = cut->older;
        free_cut(cut);
    }
}
