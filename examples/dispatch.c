/* Picks the AVX-512, AVX2, SVE or plain version of a function for this machine, or for the context that is
 * given, and runs it on all cores.
 *
 *     cc -O3 dispatch.c $(pkg-config --cflags --libs heddle) -o dispatch && ./dispatch
 */
#include <heddle/context.h>
#include <heddle/parallel.h>
#include <stdio.h>

enum { COUNT = 1000000, TILE = 4096 };

static float x[COUNT], y[COUNT];
static const char *_Atomic version_used;

#define DEFINE_VERSION(name, instructions)                                                     \
    __attribute__((target(instructions))) static void name(void *factor, const int64_t *start, \
                                                           const int64_t *end)                 \
    {                                                                                          \
        version_used = #name;                                                                  \
        for (int64_t i = *start; i < *end; i++)                                                \
            y[i] += *(float *)factor * x[i];                                                   \
    }

#ifdef __aarch64__
DEFINE_VERSION(axpy_sve, "+sve")
DEFINE_VERSION(axpy_plain, "+simd")
#else
DEFINE_VERSION(axpy_avx512, "avx512f")
DEFINE_VERSION(axpy_avx2, "avx2,fma")
DEFINE_VERSION(axpy_plain, "sse2")
#endif

/* A selector that is a strict subset of another loses to it, so the widest that applies is chosen. */
static const struct heddle_variant variants[] = {
#ifdef __aarch64__
    {"device={isa(sve)}", (heddle_function)axpy_sve},
#else
    {"device={isa(avx2, fma)}", (heddle_function)axpy_avx2},
    {"device={isa(avx2, fma, avx512f)}", (heddle_function)axpy_avx512},
#endif
    {NULL, (heddle_function)axpy_plain},
};

int main(int argc, char **argv)
{
    for (int i = 0; i < COUNT; i++)
        x[i] = y[i] = (float)i;

    struct heddle_context *context = argc > 1 ? heddle_context_parse(argv[1]) : heddle_context_for_machine();
    heddle_function axpy =
        context ? heddle_dispatch(context, variants, sizeof variants / sizeof *variants) : NULL;
    heddle_context_free(context);
    if (!axpy || heddle_parallel_tiles(1, (int64_t[]){COUNT}, (int64_t[]){TILE}, HEDDLE_STATIC,
                                       (heddle_tile_body *)axpy, &(float){2}) != HEDDLE_OK) {
        fprintf(stderr, "%s\n", heddle_last_error());
        return 2;
    }

    int errors = 0;
    for (int i = 0; i < COUNT; i++)
        errors += y[i] != 3 * (float)i;
    printf("%s on the back end %s (%s)\n", version_used, heddle_backend_name(), errors ? "WRONG" : "correct");
    return errors != 0;
}
