/* All that the host's code needs to know of the processor's architecture, apart from runtime/cpu/context.S
 * and the features in context/processor.c. Each architecture's header defines the same names, and
 * that of x86-64 says what they mean. */
#ifndef HEDDLE_BASE_MACHINE_H
#define HEDDLE_BASE_MACHINE_H

#include <stdbool.h>
#include <stdint.h>

struct machine_name {
    char text[49]; /* it may be padded with spaces */
};

#ifdef __x86_64__
#include "base/machine_x86_64.h"
#elif defined(__aarch64__)
#include "base/machine_aarch64.h"
#else
#error "Heddle runs on x86-64 and AArch64."
#endif

#endif
