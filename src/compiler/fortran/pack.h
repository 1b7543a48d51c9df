/* What `heddle fortran` has done to each file's device code, so that it is such code as clang makes. */
#ifndef HEDDLE_COMPILER_FORTRAN_PACK_H
#define HEDDLE_COMPILER_FORTRAN_PACK_H

#include "compiler/steps.h"

struct step_list steps_for_flang(void);

void pack_fortran_module(const struct request *request);

#endif
