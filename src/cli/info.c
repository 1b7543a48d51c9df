/* `heddle info`: the devices as a program started in this environment would find them. */
#include <heddle/parallel.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include "cli/commands.h"
#include "runtime/runtime.h"

enum { KIBIBYTE = 1024, MEBIBYTE = 1024 * KIBIBYTE };

static void print_shape(const char *label, const uint32_t shape[3])
{
    printf("  %-25s%" PRIu32 " x %" PRIu32 " x %" PRIu32 "\n", label, shape[0], shape[1], shape[2]);
}

static void print_number(const char *label, uint64_t number, const char *unit)
{
    printf("  %-25s%" PRIu64 "%s\n", label, number, unit);
}

static void print_text(const char *label, const char *text)
{
    printf("  %-25s%s\n", label, text);
}

static void print_device(int number)
{
    const struct heddle_device_info *info = heddle_device_describe(heddle_device_at(number));
    printf("\nDevice %d: %s\n", number, info->name);
    print_text("instruction set", info->isa);
    if (info->kind == HEDDLE_DEVICE_CPU) {
        print_text("engine", info->engine);
        print_text("back end", heddle_backend_name());
    }
    print_number("workers", info->workers, "");
    print_number("memory", info->memory_bytes / MEBIBYTE, " MiB");
    print_number("warp size", info->warp_size, "");
    print_number("threads per block", info->max_block_threads, "");
    print_shape("largest block", info->max_block);
    print_shape("largest grid", info->max_grid);
    print_number("shared memory per block", info->max_shared_bytes / KIBIBYTE, " KiB");
    print_text("kernel cache",
               *info->cache_directory ? info->cache_directory : "none, as no place for it can be written");
}

int command_info(int count, char **arguments)
{
    if (count > 0)
        refuse_usage("'heddle info' takes no arguments, but was given '%s'.", arguments[0]);
    struct heddle_error error;
    if (!heddle_runtime_start(&error))
        heddle_die("%s", error.message);
    printf("Heddle %s, on %s\n", HEDDLE_VERSION, HEDDLE_CLANG);
    for (int number = 0; number < heddle_device_count(); number++)
        print_device(number);
    return EXIT_SUCCESS;
}
