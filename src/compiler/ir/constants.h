/* What LLVM's C API lacks for constants. */
#ifndef HEDDLE_COMPILER_IR_CONSTANTS_H
#define HEDDLE_COMPILER_IR_CONSTANTS_H

#include <llvm-c/Core.h>

LLVM_C_EXTERN_C_BEGIN

/* Where instructions use a constant that is made from this one, they get instructions that compute it. */
void expand_constant_users(LLVMValueRef constant);

LLVM_C_EXTERN_C_END

#endif
