/* What clang 22's omp.h promises and the installed libomp may not keep: Debian 12 runs version 19 under it.
 */
#include <dlfcn.h>
#include <omp.h>

#include "openmp/devices.h"

typedef omp_allocator_handle_t allocator_maker(int thread, omp_memspace_handle_t space, int trait_count,
                                               omp_alloctrait_t traits[]);

int __kmpc_global_thread_num(const struct source_location *location);

static void *in_libomp(const char *name)
{
    void *symbol = dlsym(RTLD_NEXT, name);
    if (!symbol)
        heddle_die("the OpenMP library lacks %s. Link with heddle cc, and with no other OpenMP library.",
                   name);
    return symbol;
}

/* The header's omp_default_mem_space is 99 and older libraries' is 0. Each library exports its own value. */
HEDDLE_EXPORT omp_allocator_handle_t __kmpc_init_allocator(int thread, omp_memspace_handle_t space,
                                                           int trait_count, omp_alloctrait_t traits[])
{
    if (space == omp_default_mem_space)
        space = *(const omp_memspace_handle_t *)in_libomp("omp_default_mem_space");
    return ((allocator_maker *)in_libomp(__func__))(thread, space, trait_count, traits);
}

HEDDLE_EXPORT omp_allocator_handle_t omp_init_allocator(omp_memspace_handle_t m, int ntraits,
                                                        omp_alloctrait_t traits[])
{
    return __kmpc_init_allocator(__kmpc_global_thread_num(NULL), m, ntraits, traits);
}

/* The host has no dynamic shared memory, but the host's version of a region has to link. */
HEDDLE_EXPORT void *llvm_omp_target_dynamic_shared_alloc(void)
{
    return NULL;
}

HEDDLE_EXPORT void *llvm_omp_get_dynamic_shared(void)
{
    return NULL;
}
