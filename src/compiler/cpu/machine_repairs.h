#ifndef HEDDLE_COMPILER_CPU_MACHINE_REPAIRS_H
#define HEDDLE_COMPILER_CPU_MACHINE_REPAIRS_H

#include <stdbool.h>

#ifdef __cplusplus
extern "C" {
#endif

struct machine_repairs {
    bool refuses_doubtful_tables, keeps_zeros_of_masks, keeps_masks_of_signs;
};

/* From now on, LLVM's x86 back end runs passes that keep its faults with AVX-512 masks out of the code. */
void add_machine_repairs(struct machine_repairs wanted);

#ifdef __cplusplus
}
#endif

#endif
