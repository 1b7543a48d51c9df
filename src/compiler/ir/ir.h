/* Small conveniences over LLVM's C API. Arrays are stb_ds arrays, which the caller frees. */
#ifndef HEDDLE_COMPILER_IR_IR_H
#define HEDDLE_COMPILER_IR_IR_H

#include <llvm-c/Core.h>
#include <stdbool.h>
#include <stdint.h>

#include <stb/stb_ds.h>

#include "base/bounds.h"

/* These fetch the next item before the body runs, so the body may erase the current one. */
#define FOR_EACH_IN_LIST(type, item, first, next)                                        \
    for (type item = (first), item##_after; (item) && (item##_after = next(item), true); \
         (item) = item##_after)
#define for_each_function(item, module) \
    FOR_EACH_IN_LIST(LLVMValueRef, item, LLVMGetFirstFunction(module), LLVMGetNextFunction)
#define for_each_global(item, module) \
    FOR_EACH_IN_LIST(LLVMValueRef, item, LLVMGetFirstGlobal(module), LLVMGetNextGlobal)
#define for_each_block(item, function) \
    FOR_EACH_IN_LIST(LLVMBasicBlockRef, item, LLVMGetFirstBasicBlock(function), LLVMGetNextBasicBlock)
#define for_each_instruction(item, block) \
    FOR_EACH_IN_LIST(LLVMValueRef, item, LLVMGetFirstInstruction(block), LLVMGetNextInstruction)
#define for_each_instruction_in(item, function) \
    FOR_EACH_IN_LIST(LLVMValueRef, item, first_in_function(function), next_in_function)
#define for_each_phi(item, block) FOR_EACH_IN_LIST(LLVMValueRef, item, first_phi(block), next_phi)
#define for_each_use(item, value) FOR_EACH_IN_LIST(LLVMUseRef, item, LLVMGetFirstUse(value), LLVMGetNextUse)
/* `item` points to each element of an array in turn. The array must not grow meanwhile. */
/* NOLINTBEGIN(bugprone-macro-parentheses): it declares `item` */
#define for_each_item(item, array) \
    for (__typeof__(*(array)) *item = (array); (item) && (item) < (array) + arrlen(array); (item)++)
/* NOLINTEND(bugprone-macro-parentheses) */

__attribute__((returns_nonnull)) void *zeroed_array(ptrdiff_t count, size_t item_bytes);

LLVMValueRef first_in_function(LLVMValueRef function);
LLVMValueRef next_in_function(LLVMValueRef instruction);
LLVMValueRef first_phi(LLVMBasicBlockRef block);
LLVMValueRef next_phi(LLVMValueRef phi);
LLVMValueRef first_after_phis(LLVMBasicBlockRef block);
/* The first place after it where an ordinary instruction may go. */
LLVMValueRef first_that_may_use(LLVMValueRef instruction);
LLVMValueRef function_of(LLVMValueRef instruction);
LLVMModuleRef module_at(LLVMBuilderRef builder);

const char *name_of(LLVMValueRef value);
bool starts_with(const char *text, const char *prefix);

/* The function that `value` calls directly; null for anything else. */
LLVMValueRef callee_of(LLVMValueRef value);
bool is_call_to(LLVMValueRef value, const char *name);

/* An array of the instructions and constants that use `value`, once for each use. */
LLVMValueRef *users_of(LLVMValueRef value);
void replace_and_erase(LLVMValueRef instruction, LLVMValueRef replacement);
void replace_operand(LLVMValueRef user, LLVMValueRef old_value, LLVMValueRef new_value);

/* `index` is LLVMAttributeFunctionIndex, or a parameter's number from 1. Both functions and calls have them.
 */
bool has_attribute(LLVMValueRef holder, LLVMAttributeIndex index, const char *name);
void add_attribute(LLVMValueRef holder, LLVMAttributeIndex index, const char *name, uint64_t value);
void remove_attribute(LLVMValueRef holder, LLVMAttributeIndex index, const char *name);

/* What marks an access as independent of a loop's other iterations. */
#define ACCESS_GROUP "llvm.access.group"
LLVMValueRef metadata_of(LLVMValueRef instruction, const char *kind);
/* A null node removes it. */
void set_metadata(LLVMValueRef instruction, const char *kind, LLVMValueRef node);

/* A module's named metadata that holds one number. */
void set_number(LLVMModuleRef module, const char *name, uint32_t number);
uint32_t number_of(LLVMModuleRef module, const char *name, uint32_t otherwise);

/* Positions the builder before an instruction, with that instruction's source location. */
void position_before(LLVMBuilderRef builder, LLVMValueRef instruction);
/* Gives the users of an instruction a freeze of it. */
void freeze_result(LLVMBuilderRef builder, LLVMValueRef instruction);
LLVMValueRef build_call(LLVMBuilderRef builder, LLVMValueRef function, LLVMValueRef *arguments,
                        unsigned count);

/* Moves `instruction` and all after it to a new block, which it returns. The old block branches there. */
LLVMBasicBlockRef split_block_before(LLVMValueRef instruction);

LLVMBasicBlockRef only_predecessor(LLVMBasicBlockRef block);

/* Rebuilds the phis of `block` so that what came from `from` comes from `to`, or is dropped if that is null.
 */
void redirect_phis(LLVMBasicBlockRef block, LLVMBasicBlockRef from, LLVMBasicBlockRef to);
LLVMValueRef incoming_value(LLVMValueRef phi, LLVMBasicBlockRef from);

/* Marks the loop that this branch closes. */
void forbid_unrolling(LLVMValueRef back_branch);
/* Whether that loop is marked for the vectorizer, as by `simd`. */
bool asks_for_vectors(LLVMValueRef back_branch);

/* The location of `instruction`, if any. Else line 0 of `function`, as calls there must have a location. */
LLVMMetadataRef location_for(LLVMValueRef instruction, LLVMValueRef function);

#endif
