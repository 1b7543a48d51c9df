#include "runtime/cpu/checked_arguments.h"

#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#include "abi/kernel.h"

/* A stretch of the host's memory that holds one buffer, or several that overlap. */
struct loan {
    char *begin, *end;
    char *allocation, *copy;
};

static bool is_buffer(const struct heddle_manifest_parameter *parameter)
{
    return parameter->space == HEDDLE_PARAMETER_GLOBAL || parameter->space == HEDDLE_PARAMETER_CONSTANT;
}

static bool is_image(const struct heddle_manifest_parameter *parameter)
{
    return parameter->space >= HEDDLE_PARAMETER_READ_IMAGE;
}

/* The memory that the argument stands for, or null. */
static char *memory_of(const struct heddle_manifest_parameter *parameter, uint64_t slot)
{
    if (is_image(parameter))
        return heddle_image_in_slot(slot)->image.texels;
    return is_buffer(parameter) ? (char *)slot : NULL;
}

static void add_loan(struct checked_arguments *arguments, struct loan loan)
{
    for (size_t i = arguments->loan_count; i-- > 0;) {
        struct loan *other = &arguments->loans[i];
        if (other->begin < loan.end && loan.begin < other->end) {
            loan = (struct loan){.begin = MIN(loan.begin, other->begin), .end = MAX(loan.end, other->end)};
            *other = arguments->loans[--arguments->loan_count];
        }
    }
    arguments->loans[arguments->loan_count++] = loan;
}

static bool borrow(struct loan *loan, int device)
{
    size_t lead = (uintptr_t)loan->begin % HEDDLE_MEMORY_ALIGNMENT, bytes = (size_t)(loan->end - loan->begin);
    loan->allocation = check_allocate(device, lead + bytes, USED_BY_DEVICE);
    if (!loan->allocation)
        return false;
    loan->copy = loan->allocation + lead;
    check_describe(&(struct heddle_memory_note){loan->copy, .bytes = bytes});
    check_transfer(loan->copy, loan->begin, bytes);
    return true;
}

static uint64_t translate(const struct checked_arguments *arguments, uint64_t slot)
{
    for (const struct loan *loan = arguments->loans; loan < arguments->loans + arguments->loan_count; loan++)
        if ((char *)slot >= loan->begin && (char *)slot < loan->end)
            return (uintptr_t)loan->copy + (slot - (uintptr_t)loan->begin);
    return slot;
}

bool checked_arguments_open(struct checked_arguments *arguments, const struct heddle_kernel_info *kernel,
                            const struct heddle_launch *launch, int device, uint64_t shared_start)
{
    size_t count = kernel->parameter_count;
    *arguments = (struct checked_arguments){.slots = calloc(count + 1, sizeof *arguments->slots),
                                            .shared = calloc(count + 1, sizeof *arguments->shared),
                                            .shared_end = shared_start,
                                            .loans = calloc(count + 1, sizeof *arguments->loans),
                                            .images = calloc(count + 1, sizeof *arguments->images)};
    if (!arguments->slots || !arguments->shared || !arguments->loans || !arguments->images)
        return false;
    for (size_t i = 0; i < count; i++) {
        char *address = memory_of(&kernel->parameters[i], launch->arguments[i]);
        if (address && launch->argument_bytes[i] && !check_owns(address))
            add_loan(arguments, (struct loan){address, .end = address + launch->argument_bytes[i]});
    }
    for (size_t i = 0; i < arguments->loan_count; i++)
        if (!borrow(&arguments->loans[i], device))
            return false;
    for (size_t i = 0; i < count; i++) {
        const char *name = kernel->text + kernel->parameters[i].name;
        arguments->slots[i] = launch->arguments[i];
        if (is_buffer(&kernel->parameters[i])) {
            arguments->slots[i] = translate(arguments, launch->arguments[i]);
            check_name_argument((void *)arguments->slots[i], name);
            check_give_window((void *)arguments->slots[i], launch->argument_bytes[i]);
        } else if (is_image(&kernel->parameters[i])) {
            const struct heddle_opencl_image *given = heddle_image_in_slot(launch->arguments[i]);
            struct heddle_opencl_image *copy = &arguments->images[i];
            *copy = *given;
            copy->image.texels = (char *)translate(arguments, (uintptr_t)given->image.texels);
            arguments->slots[i] += (uintptr_t)copy - (uintptr_t)given;
            check_name_argument(copy->image.texels, name);
        } else if (kernel->parameters[i].space == HEDDLE_PARAMETER_SHARED) {
            uint64_t offset = heddle_spaced_offset(arguments->shared_end);
            arguments->shared[arguments->shared_count++] =
                (struct heddle_shared_variable){name, offset, launch->argument_bytes[i]};
            arguments->slots[i] = offset - shared_start;
            arguments->shared_end = offset + launch->argument_bytes[i];
        }
    }
    return true;
}

void checked_arguments_close(struct checked_arguments *arguments, const struct heddle_kernel_info *kernel)
{
    for (size_t i = 0; arguments->slots && i < kernel->parameter_count; i++)
        if (is_buffer(&kernel->parameters[i]))
            check_give_window((void *)arguments->slots[i], 0);
    for (size_t i = 0; i < arguments->loan_count && arguments->loans[i].allocation; i++) {
        const struct loan *loan = &arguments->loans[i];
        size_t bytes = (size_t)(loan->end - loan->begin);
        /* The program's memory may be constant. */
        if (memcmp(loan->begin, loan->copy, bytes) != 0)
            memcpy(loan->begin, loan->copy, bytes);
        check_release(loan->allocation);
    }
    free(arguments->slots);
    free(arguments->shared);
    free(arguments->loans);
    free(arguments->images);
}
