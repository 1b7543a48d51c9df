/* What LLVM's C API cannot do to debug information. */
#ifndef HEDDLE_COMPILER_IR_DEBUG_RECORDS_H
#define HEDDLE_COMPILER_IR_DEBUG_RECORDS_H

#include <llvm-c/Core.h>

LLVM_C_EXTERN_C_BEGIN

/* The variable's address is then read from the slot. */
void declare_through(LLVMDbgRecordRef record, LLVMValueRef slot);

/* Says of a function with debug information that the compiler has made it. */
void mark_as_artificial(LLVMValueRef function);

LLVM_C_EXTERN_C_END

#endif
