/* Values that are nearly always one constant, as `llvm.expect` says. Addresses that are multiples of one get
 * fast code for that case. */
#ifndef HEDDLE_COMPILER_SUPPORT_EXPECTATIONS_H
#define HEDDLE_COMPILER_SUPPORT_EXPECTATIONS_H

#include "compiler/ir/ir.h"

#define EXPECTATION "llvm.expect.i64"

/* The constant, or null if the value is no such call. */
LLVMValueRef expected_value(LLVMValueRef value);

/* LLVM leaves the call on a value that has turned out to be constant. Returns whether there was any. */
bool drop_settled_expectations(LLVMModuleRef module);

#endif
