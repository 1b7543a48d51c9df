#include "compiler/ir/debug_records.h"

#include <llvm/IR/DIBuilder.h>
#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/DebugProgramInstruction.h>
#include <llvm/Transforms/Utils/ValueMapper.h>

void declare_through(LLVMDbgRecordRef record, LLVMValueRef slot)
{
    auto *variable = llvm::cast<llvm::DbgVariableRecord>(llvm::unwrap(record));
    variable->replaceVariableLocationOp(0U, llvm::unwrap(slot));
    variable->setExpression(
        llvm::DIExpression::prepend(variable->getExpression(), llvm::DIExpression::DerefBefore));
}

void mark_as_artificial(LLVMValueRef function)
{
    auto *described = llvm::unwrap<llvm::Function>(function);
    llvm::ValueToValueMapTy map;
    map.MD()[described->getSubprogram()].reset(
        llvm::DIBuilder::createArtificialSubprogram(described->getSubprogram()));
    /* NOLINTNEXTLINE(clang-analyzer-optin.core.EnumCastOutOfRange): they are flags */
    llvm::RemapFunction(*described, map, llvm::RF_IgnoreMissingLocals | llvm::RF_ReuseAndMutateDistinctMDs);
}
