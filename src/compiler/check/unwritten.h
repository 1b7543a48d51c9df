/* Local variables that stay in the kernel's own code, and whether they have been written. Each gets a
 * companion with a byte for each of its own, which as a rule the optimizer folds away. */
#ifndef HEDDLE_COMPILER_CHECK_UNWRITTEN_H
#define HEDDLE_COMPILER_CHECK_UNWRITTEN_H

#include "compiler/check/hooks.h"

/* Of the accesses to a companion, which need no check themselves. */
#define UNCHECKED_METADATA "heddle.unchecked"

struct companion {
    LLVMValueRef variable, flags;
    uint64_t bytes;
};

struct companion add_companion(struct compilation *compilation, LLVMValueRef variable);
/* These two build where the builder is. The second gives an i1. */
void emit_note_of_write(struct compilation *compilation, struct companion companion, LLVMValueRef address,
                        uint64_t bytes);
LLVMValueRef emit_is_unwritten(struct compilation *compilation, struct companion companion,
                               LLVMValueRef address);

void watch_unwritten_locals(struct compilation *compilation, LLVMValueRef function, struct local_name *names);

#endif
