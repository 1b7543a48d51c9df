#include "runtime/manifest.h"

#include <string.h>
#include <sys/param.h>

#include "base/bounds.h"

struct reader {
    const char *next; /* null once the file has proved too short */
    size_t left;
};

static const void *take(struct reader *reader, uint64_t count, size_t item_bytes)
{
    const char *items = reader->next;
    if (!items || count > reader->left / item_bytes) {
        reader->next = NULL;
        return NULL;
    }
    reader->next += count * item_bytes;
    reader->left -= count * item_bytes;
    return items;
}

static bool is_string(const struct manifest *manifest, uint64_t offset)
{
    uint64_t room = manifest->header->text_bytes;
    return offset < room && memchr(manifest->text + offset, '\0', room - offset);
}

static bool is_consistent(const struct manifest *manifest)
{
    const struct heddle_manifest_header *header = manifest->header;
    bool valid = powerof2(header->globals_alignment) &&
                 fits_within(header->globals_alignment, header->globals_bytes, SIZE_MAX);
    for (uint64_t i = 0; valid && i < header->variable_count; i++) {
        const struct heddle_manifest_variable *variable = &manifest->variables[i];
        valid = is_string(manifest, variable->name) &&
                fits_within(variable->offset, variable->bytes, header->globals_bytes);
    }
    for (uint64_t i = 0; valid && i < header->kernel_count; i++) {
        const struct heddle_manifest_kernel *kernel = &manifest->kernels[i];
        valid = is_string(manifest, kernel->name) && is_string(manifest, kernel->location) &&
                kernel->mode <= HEDDLE_KERNEL_GENERIC;
        if (valid && manifest_language_of(kernel) != HEDDLE_LANGUAGE_OPENMP)
            valid = is_string(manifest, kernel->attributes);
        if (valid && manifest_lists_parameters(kernel))
            valid = fits_within(kernel->first_parameter, kernel->parameter_count, header->parameter_count);
    }
    for (uint64_t i = 0; valid && i < header->parameter_count; i++) {
        const struct heddle_manifest_parameter *parameter = &manifest->parameters[i];
        valid = is_string(manifest, parameter->name) && is_string(manifest, parameter->type) &&
                is_string(manifest, parameter->qualifiers) &&
                parameter->space <= HEDDLE_PARAMETER_READ_WRITE_IMAGE;
    }
    for (uint64_t i = 0; valid && i < header->segment_count; i++) {
        const struct heddle_manifest_segment *segment = &manifest->segments[i];
        valid = fits_within(segment->offset, segment->bytes, header->globals_bytes) &&
                fits_within(segment->content, segment->bytes, header->text_bytes);
    }
    for (uint64_t i = 0; valid && i < header->relocation_count; i++)
        valid = fits_within(manifest->relocations[i].offset, sizeof(uint64_t), header->globals_bytes);
    return valid;
}

bool manifest_parse(const char *content, size_t bytes, struct manifest *manifest)
{
    struct reader reader = {content, bytes};
    const struct heddle_manifest_header *header = take(&reader, 1, sizeof *header);
    if (!header)
        return false;
    manifest->header = header;
    manifest->variables = take(&reader, header->variable_count, sizeof *manifest->variables);
    manifest->kernels = take(&reader, header->kernel_count, sizeof *manifest->kernels);
    manifest->segments = take(&reader, header->segment_count, sizeof *manifest->segments);
    manifest->relocations = take(&reader, header->relocation_count, sizeof *manifest->relocations);
    manifest->parameters = take(&reader, header->parameter_count, sizeof *manifest->parameters);
    manifest->text = take(&reader, header->text_bytes, 1);
    return manifest->text && reader.left == 0 && is_consistent(manifest);
}

const char *manifest_location_of(const struct manifest *manifest, const struct heddle_manifest_kernel *kernel)
{
    return manifest->text + (manifest->text[kernel->location] ? kernel->location : kernel->name);
}
