#include "openmp/constants.h"

#include <link.h>
#include <stdint.h>

static int has_constant(struct dl_phdr_info *file, size_t info_bytes, void *address)
{
    (void)info_bytes;
    for (int i = 0; i < file->dlpi_phnum; i++) {
        const Elf64_Phdr *segment = &file->dlpi_phdr[i];
        /* Constants that hold addresses become read-only once they are relocated. */
        bool is_read_only =
            segment->p_type == PT_GNU_RELRO || (segment->p_type == PT_LOAD && !(segment->p_flags & PF_W));
        if (is_read_only && (uintptr_t)address - (file->dlpi_addr + segment->p_vaddr) < segment->p_memsz)
            return true;
    }
    return false;
}

bool is_host_constant(const void *address)
{
    return dl_iterate_phdr(has_constant, (void *)address);
}
