#include "openmp/binary.h"

#include <dlfcn.h>
#include <link.h>
#include <string.h>

#include "openmp/allocation.h"

static bool is_symbol(const struct offload_entry *entry)
{
    const uint32_t others = ENTRY_REQUIREMENTS | ENTRY_INDIRECT_FUNCTION | ENTRY_INDIRECT_VTABLE;
    return entry->kind == OFFLOAD_KIND_OPENMP && !(entry->flags & others);
}

bool entry_is_kernel(const struct offload_entry *entry)
{
    return is_symbol(entry) && entry->bytes == 0;
}

bool entry_is_variable(const struct offload_entry *entry)
{
    return is_symbol(entry) && entry->bytes > 0;
}

/* An older clang's entry starts with an address, and would be misread. */
static bool has_known_entries(const struct offload_binary *original)
{
    const struct offload_entry *first = original->entries_begin;
    return first == original->entries_end ||
           (first->reserved == 0 && first->version == OFFLOAD_ENTRY_VERSION);
}

struct binary binary_read(const struct offload_binary *original)
{
    struct binary binary = {original, original->entries_begin, original->entries_end, false, false};
    if (!has_known_entries(original))
        heddle_die("%s was compiled by a clang that Heddle does not know. Compile it again with heddle cc.",
                   binary_file(&binary));
    for_each_entry (entry, &binary) {
        binary.has_variables |= entry_is_variable(entry);
        binary.requires_unified_memory |=
            (entry->flags & ENTRY_REQUIREMENTS) && (entry->data & REQUIRES_UNIFIED_SHARED_MEMORY);
    }
    return binary;
}

const char *binary_file(const struct binary *binary)
{
    Dl_info info;
    return dladdr(binary->original, &info) ? info.dli_fname : "the program";
}

bool binary_is_executable(const struct binary *binary)
{
    Dl_info info;
    struct link_map *file = NULL;
    return dladdr1(binary->original, &info, (void **)&file, RTLD_DL_LINKMAP) && !file->l_prev;
}

const struct offload_image *binary_bitcode(const struct binary *binary)
{
    static const char magic[] = {'B', 'C', '\xc0', '\xde'};
    const struct offload_image *images = binary->original->images;
    for (const struct offload_image *code = images; code < images + binary->original->image_count; code++)
        if ((size_t)(code->end - code->begin) >= sizeof magic &&
            memcmp(code->begin, magic, sizeof magic) == 0)
            return code;
    heddle_die("%s has no device code that Heddle can run. Compile and link it with heddle cc.",
               binary_file(binary));
}

/* Bitcode keeps the names of its symbols as plain text, and only a bare kernel lacks this one. */
bool binary_kernel_is_bare(const struct binary *binary, const char *name)
{
    const struct offload_image *code = binary_bitcode(binary);
    char *symbol = allocate_joined(name, "_kernel_environment");
    bool is_bare = !memmem(code->begin, (size_t)(code->end - code->begin), symbol, strlen(symbol));
    free(symbol);
    return is_bare;
}
