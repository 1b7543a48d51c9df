#include "cli/device_code.h"

#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#include "base/bounds.h"
#include "cli/files.h"
#include "runtime/bundle/precompile.h"
#include "runtime/tool.h"

/* LLVM's OffloadBinary. Offsets count from the start of the header. */
struct offload_header {
    char magic[4];
    uint32_t version;
    uint64_t bytes, entry_offset, entry_bytes;
};

struct offload_entry {
    uint32_t kinds, flags;
    uint64_t string_offset, string_count, image_offset, image_bytes;
};

static const char bitcode_magic[] = {'B', 'C', '\xc0', '\xde'};

static bool add_if_bitcode(const char *start, size_t room, FILE *journal)
{
    struct offload_header header;
    struct offload_entry entry;
    if (room < sizeof header)
        return false;
    memcpy(&header, start, sizeof header);
    if (!fits_within(header.entry_offset, sizeof entry, room))
        return false;
    memcpy(&entry, start + header.entry_offset, sizeof entry);
    if (!fits_within(entry.image_offset, entry.image_bytes, room) ||
        entry.image_bytes < sizeof bitcode_magic ||
        memcmp(start + entry.image_offset, bitcode_magic, sizeof bitcode_magic) != 0)
        return false;
    heddle_journal_add_bitcode(journal, start + entry.image_offset, entry.image_bytes);
    return true;
}

const char *next_cuda_image(struct mapped_file file, const char *previous, struct heddle_cuda_image *image)
{
    const char *end = file.content + file.bytes;
    for (const char *at = previous ? previous + 1 : file.content;
         (at = memmem(at, (size_t)(end - at), HEDDLE_CUDA_MAGIC, sizeof image->magic)); at++) {
        size_t room = (size_t)(end - at);
        if (room < sizeof *image)
            return NULL;
        memcpy(image, at, sizeof *image);
        if (image->is_relocatable <= 1 && image->unit_count < room &&
            image->bitcode_bytes > sizeof bitcode_magic &&
            fits_within(heddle_cuda_bitcode_offset(image), image->bitcode_bytes, room) &&
            memcmp(at + heddle_cuda_bitcode_offset(image), bitcode_magic, sizeof bitcode_magic) == 0)
            return at;
    }
    return NULL;
}

/* By the magic number, since a stripped file may have no table of sections. */
static size_t add_from_file(const char *path, FILE *journal)
{
    static const char magic[] = {'\x10', '\xff', '\x10', '\xad'};
    struct mapped_file file = map_file(path);
    const char *end = file.content + file.bytes;
    size_t count = 0;
    for (const char *at = file.content; (at = memmem(at, (size_t)(end - at), magic, sizeof magic)); at++)
        count += add_if_bitcode(at, (size_t)(end - at), journal);
    struct heddle_cuda_image image;
    for (const char *at = NULL; (at = next_cuda_image(file, at, &image));) {
        if (!image.is_relocatable)
            heddle_journal_add_bitcode(journal, at + heddle_cuda_bitcode_offset(&image), image.bitcode_bytes);
        count += !image.is_relocatable;
    }
    return count;
}

size_t add_device_code_to_journal(const char *program, FILE *journal)
{
    size_t count = add_from_file(program, journal);
    struct tool_outcome libraries;
    if (!tool_run((const char *const[]){"ldd", program, NULL}, NULL, NULL, &libraries,
                  &(struct heddle_error){0}))
        return count;
    /* A line is "NAME => PATH (ADDRESS)", or "PATH (ADDRESS)". */
    for (char *rest = libraries.printed, *line; libraries.status == 0 && (line = strsep(&rest, "\n"));) {
        char *arrow = strstr(line, " => "), *address = strrchr(line, '(');
        char *path = arrow ? arrow + strlen(" => ") : line + strspn(line, "\t ");
        if (address > path && strchr(path, '/')) {
            address[-1] = '\0';
            count += add_from_file(path, journal);
        }
    }
    free(libraries.printed);
    return count;
}
