// The constructor by which an object registers its kernels. clang runs it after the object's own
// constructors, which may launch them. Under separate compilation it calls a function that is named after the
// source file alone.
#ifndef HEDDLE_CLANG_CUDA_REGISTRATION_H
#define HEDDLE_CLANG_CUDA_REGISTRATION_H

#include <llvm/IR/Constants.h>
#include <llvm/IR/Module.h>
#include <llvm/IR/PassManager.h>
#include <llvm/Transforms/Utils/ModuleUtils.h>

#include "abi/cuda_image.h"

namespace heddle
{

class mend_registration : public llvm::PassInfoMixin<mend_registration>
{
    std::string unit;

  public:
    explicit mend_registration(std::string number) : unit(std::move(number)) {}

    llvm::PreservedAnalyses run(llvm::Module &module, llvm::ModuleAnalysisManager &) const
    {
        // The earliest that is not the C++ library's.
        const unsigned priority = 101;
        const llvm::Function *constructor = module.getFunction("__cuda_module_ctor");
        llvm::transformGlobalCtors(module, [&](llvm::Constant *entry) {
            if (entry->getOperand(1) != constructor)
                return entry;
            return llvm::ConstantStruct::get(
                llvm::cast<llvm::StructType>(entry->getType()),
                llvm::ConstantInt::get(entry->getOperand(0)->getType(), priority),
                entry->getAggregateElement(1U), entry->getAggregateElement(2U));
        });
        for (llvm::Function &function : module)
            if (function.getName().starts_with("__cudaRegisterLinkedBinary"))
                function.setName(HEDDLE_CUDA_LINKED_PREFIX + unit);
        return llvm::PreservedAnalyses::none();
    }

    static bool isRequired()
    {
        return true;
    }
};

} // namespace heddle

#endif
