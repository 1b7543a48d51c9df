/* How one thread can tell what others have done. Without a race, that takes one of these instructions or a
 * collective operation, such as a barrier. */
#ifndef HEDDLE_COMPILER_SUPPORT_OBSERVERS_H
#define HEDDLE_COMPILER_SUPPORT_OBSERVERS_H

#include "compiler/ir/ir.h"

/* Whether the instruction is a fence, a sleep, inline assembly, an atomic whose result or acquire order may
 * matter, or a volatile read of memory that is not known to be private. It does not look into a callee. */
bool may_observe_threads(LLVMValueRef instruction);

/* Whether it reads or writes, as volatile, memory that is not known to be private. */
bool is_public_volatile_access(LLVMValueRef instruction);

#endif
