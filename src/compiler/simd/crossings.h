/* The values that are live where a thread's code is cut, at a barrier or where lanes are parked, and the two
 * ways to have them on the other side. */
#ifndef HEDDLE_COMPILER_SIMD_CROSSINGS_H
#define HEDDLE_COMPILER_SIMD_CROSSINGS_H

#include "compiler/ir/ir.h"

struct crossing {
    LLVMValueRef value;
    int *cuts;
};

/* Cut number i lies before the block `starts[i]`, which has no phis. */
struct crossing *find_crossings(LLVMValueRef function, const LLVMBasicBlockRef *starts);
void crossings_free(struct crossing *crossings);

/* Gives the function a new entry block, which only branches to the old one. */
LLVMBasicBlockRef add_prologue(LLVMValueRef function);

/* Whether the value is cheap to compute again from what never changes for a thread. */
bool can_recompute(LLVMValueRef value);
void move_to_prologue(LLVMBuilderRef builder, LLVMValueRef value, LLVMBasicBlockRef prologue);

/* Gives each use of the value what `reload` builds just before it. The builder ends up behind the definition,
 * where the caller is to store the value. */
typedef LLVMValueRef reloader(LLVMBuilderRef builder, const void *context);
void reload_at_uses(LLVMBuilderRef builder, LLVMValueRef value, reloader *reload, const void *context);

#endif
