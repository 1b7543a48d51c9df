/* Chooses how many lanes a region gets, and which other numbers the runtime should try. */
#ifndef HEDDLE_COMPILER_SIMD_WIDTHS_H
#define HEDDLE_COMPILER_SIMD_WIDTHS_H

#include "compiler/simd/frame.h"
#include "compiler/simd/plan.h"

/* Gives the region a plan, and its room in the frame. There is none if the compilation has to start over,
 * with a narrowed team of another size. */
bool choose_plan(struct compilation *compilation, LLVMValueRef region, struct frame *frame,
                 struct plan *plan);

/* Makes serial code of the regions whose team has been narrowed to one thread. It comes before all else. */
void dissolve_teams_of_one(struct compilation *compilation);

/* Whether a program could tell by its results how many lanes the region had, without a race. */
bool may_show_width(LLVMValueRef region);

#endif
