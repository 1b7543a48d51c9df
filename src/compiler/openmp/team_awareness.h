/* What a program could find out about its team. Both questions are about a function and all that it reaches,
 * before the device library is linked, and both answer yes for a call of the runtime that they do not know.
 */
#ifndef HEDDLE_COMPILER_OPENMP_TEAM_AWARENESS_H
#define HEDDLE_COMPILER_OPENMP_TEAM_AWARENESS_H

#include "compiler/ir/ir.h"

/* Whether a thread may see how far another has got, other than at a barrier, and so may wait for it. */
bool may_watch_threads(LLVMValueRef function);

/* Whether a thread may learn its own number or the size of its team from the runtime. */
bool may_ask_about_team(LLVMValueRef function);

/* Whether one directive made both the call that opens a region and the one that deals out a loop. */
bool is_combined(LLVMValueRef call, LLVMValueRef start);

#endif
