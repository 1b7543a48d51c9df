#include "runtime/identity.h"

#include <elf.h>
#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/param.h>
#include <sys/stat.h>
#include <unistd.h>

static bool read_at(int file, uint64_t offset, void *into, size_t bytes)
{
    return pread(file, into, bytes, (off_t)offset) == (ssize_t)bytes;
}

static bool find_in_notes(int file, const Elf64_Phdr *notes, XXH128_hash_t *identity)
{
    Elf64_Nhdr note;
    for (uint64_t at = notes->p_offset;
         at < notes->p_offset + notes->p_filesz && read_at(file, at, &note, sizeof note);) {
        uint64_t alignment = MAX(notes->p_align, sizeof(Elf64_Word));
        uint64_t content = roundup(at + sizeof note + note.n_namesz, alignment);
        char build_id[64];
        if (note.n_type == NT_GNU_BUILD_ID && note.n_descsz <= sizeof build_id &&
            read_at(file, content, build_id, note.n_descsz)) {
            *identity = XXH3_128bits(build_id, note.n_descsz);
            return true;
        }
        at = roundup(content + note.n_descsz, alignment);
    }
    return false;
}

/* The linker's hash of the file's content. */
static bool read_build_id(int file, XXH128_hash_t *identity)
{
    Elf64_Ehdr header;
    if (!read_at(file, 0, &header, sizeof header) || memcmp(header.e_ident, ELFMAG, SELFMAG) != 0)
        return false;
    Elf64_Phdr segment;
    for (int i = 0;
         i < header.e_phnum && read_at(file, header.e_phoff + i * sizeof segment, &segment, sizeof segment);
         i++)
        if (segment.p_type == PT_NOTE && find_in_notes(file, &segment, identity))
            return true;
    return false;
}

bool identify_file(const char *path, XXH128_hash_t *identity, struct heddle_error *error)
{
    struct stat status;
    if (stat(path, &status) != 0)
        return heddle_fail(error, "the compiler %s is missing (%s). Build or install Heddle again.", path,
                           strerror(errno));
    /* For a file without a build ID, such as libdevice. A package keeps its files' times. */
    const int64_t traits[] = {status.st_size, status.st_mtim.tv_sec, status.st_mtim.tv_nsec};
    *identity = XXH3_128bits(traits, sizeof traits);
    int file = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (file >= 0) {
        read_build_id(file, identity);
        close(file);
    }
    return true;
}
