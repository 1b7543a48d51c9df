/* Finding libomp, and what clang 22's omp.h promises but the installed libomp may not keep: Debian 12 runs
 * version 19 under it. */
#include "openmp/libomp.h"

#include <dlfcn.h>

#include "base/error.h"

typedef omp_allocator_handle_t allocator_maker(int thread, omp_memspace_handle_t space, int trait_count,
                                               omp_alloctrait_t traits[]);

static void *file_of(const void *function)
{
    Dl_info place;
    return function && dladdr(function, &place) ? place.dli_fbase : NULL;
}

/* Not by RTLD_NEXT, as libomp may come before this library. */
void *libomp_symbol(const char *name)
{
    Dl_info place;
    void *library = dladdr((void *)__kmpc_global_thread_num, &place)
                        ? dlopen(place.dli_fname, RTLD_LAZY | RTLD_NOLOAD)
                        : NULL;
    void *symbol = library ? dlsym(library, name) : NULL;
    if (!symbol)
        heddle_die("the OpenMP library lacks %s. Link with heddle cc, and with no other OpenMP library.",
                   name);
    return symbol;
}

static bool is_intercepted;

__attribute__((constructor)) static void check_binding(void)
{
    void *program = dlopen(NULL, RTLD_LAZY);
    is_intercepted = file_of(dlsym(program, "__kmpc_omp_task_with_deps")) == file_of((void *)check_binding);
    dlclose(program);
}

bool libomp_is_intercepted(void)
{
    return is_intercepted;
}

/* The header's omp_default_mem_space is 99 and older libraries' is 0. Each library exports its own value. */
HEDDLE_EXPORT omp_allocator_handle_t __kmpc_init_allocator(int thread, omp_memspace_handle_t space,
                                                           int trait_count, omp_alloctrait_t traits[])
{
    if (space == omp_default_mem_space)
        space = *(const omp_memspace_handle_t *)libomp_symbol("omp_default_mem_space");
    return ((allocator_maker *)libomp_symbol(__func__))(thread, space, trait_count, traits);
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
