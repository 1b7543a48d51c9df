#include "compiler/ir/constants.h"

#include <llvm/ADT/ArrayRef.h>
#include <llvm/IR/Constant.h>
#include <llvm/IR/ReplaceConstant.h>

void expand_constant_users(LLVMValueRef constant)
{
    llvm::convertUsersOfConstantsToInstructions(llvm::unwrap<llvm::Constant>(constant));
}
