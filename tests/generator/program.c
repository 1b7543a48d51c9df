#include "program.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "base/error.h"
#include "generator.h"

/* The kernels are run under the same setting. */
static int warp_size(void)
{
    const char *setting = getenv("HEDDLE_WARP_SIZE");
    return setting && strcmp(setting, "64") == 0 ? 64 : 32;
}

/* Returns whether the kernel is racy. */
static bool write_kernel(FILE *out, const struct batch *batch, int number)
{
    struct generator g = {
        .random = batch->seed, .omissions = batch->omissions, .trips = 1, .helpers = "", .warp = warp_size()};
    g.random = random_word(&g) + (uint64_t)number;
    g.random = random_word(&g);
    g.prefix = text(&g, "kernel_%d", number);

    fprintf(out, "\n// Seed %" PRIu64 ", kernel %d\n", batch->seed, number);
    g.function.text = out;
    write_launcher(&g);
    free_texts(&g);
    return g.is_racy;
}

bool kernel_is_racy(uint64_t seed, int number)
{
    FILE *nowhere = fopen("/dev/null", "w");
    if (!nowhere)
        heddle_die("cannot open /dev/null: %s.", strerror(errno));
    bool is_racy = write_kernel(nowhere, &(struct batch){.seed = seed}, number);
    fclose(nowhere);
    return is_racy;
}

char *program_source(const struct batch *batch)
{
    char *source;
    size_t length;
    FILE *out = open_memstream(&source, &length);
    if (!out)
        heddle_die("there is no memory for a generated program.");

    fprintf(out, "#define WARP %d\n#include \"harness.h\"\n", warp_size());
    for (int i = 0; i < batch->count; i++)
        write_kernel(out, batch, batch->first + i);
    fputs("\nint main(int argc, char **argv)\n{\n    launcher *const kernels[] = {", out);
    for (int i = 0; i < batch->count; i++)
        fprintf(out, "%skernel_%d", i ? ", " : "", batch->first + i);
    fprintf(out, "};\n    return run_kernel(kernels, %d, %d, argc > 1 ? argv[1] : NULL);\n}\n", batch->first,
            batch->count);
    fclose(out);
    return source;
}
