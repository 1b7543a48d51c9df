/* What --check does to the host's code: each access to memory that a device could share calls a hook first.
 * It runs before the optimizer, which might move a load to where the source has none. */
#include <llvm/Analysis/CaptureTracking.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/Module.h>
#include <llvm/Passes/PassBuilder.h>
#include <llvm/Plugins/PassPlugin.h>
#include <llvm/Support/Path.h>
#include <llvm/Transforms/Utils/ModuleUtils.h>

#include "abi/host_check.h"
#include "base/system_files.h"

using namespace llvm;

namespace
{

/* The hook is a variable of each program or library, which does nothing until a constructor has found the
 * checker's. */
GlobalVariable *add_hook(Module &module, FunctionType *type)
{
    LLVMContext &context = module.getContext();
    Function *nothing = Function::Create(type, GlobalValue::InternalLinkage, "heddle.ignore", module);
    IRBuilder<> builder(BasicBlock::Create(context, "", nothing));
    builder.CreateRetVoid();
    PointerType *pointer = builder.getPtrTy();
    auto *hook =
        new GlobalVariable(module, pointer, false, GlobalValue::InternalLinkage, nothing, "heddle.hook");

    Function *constructor = Function::Create(FunctionType::get(builder.getVoidTy(), false),
                                             GlobalValue::InternalLinkage, "heddle.attach", module);
    BasicBlock *start = BasicBlock::Create(context, "", constructor),
               *found = BasicBlock::Create(context, "", constructor),
               *end = BasicBlock::Create(context, "", constructor);
    builder.SetInsertPoint(start);
    Value *attach = builder.CreateCall(
        module.getOrInsertFunction("dlsym", pointer, pointer, pointer),
        {ConstantPointerNull::get(pointer), builder.CreateGlobalString(HEDDLE_HOST_ATTACH_SYMBOL)});
    builder.CreateCondBr(builder.CreateIsNotNull(attach), found, end);
    builder.SetInsertPoint(found);
    builder.CreateStore(builder.CreateCall(FunctionType::get(pointer, false), attach), hook);
    builder.CreateBr(end);
    builder.SetInsertPoint(end);
    builder.CreateRetVoid();
    appendToGlobalCtors(module, constructor, 0);
    return hook;
}

class instrumenter
{
  public:
    explicit instrumenter(Module &module)
        : layout(module.getDataLayout()), builder(module.getContext()),
          type(FunctionType::get(
              builder.getVoidTy(),
              {builder.getPtrTy(), builder.getInt64Ty(), builder.getInt64Ty(), builder.getPtrTy()}, false)),
          hook(add_hook(module, type))
    {
    }

    void instrument(Function &function)
    {
        const SmallVector<Instruction *> all(make_pointer_range(instructions(function)));
        /* The hook captures what it is given, so this is settled first. */
        SmallPtrSet<const Value *, 16> unshared;
        bool has_directive = false;
        for (Instruction *instruction : all) {
            if (isa<AllocaInst>(instruction) && !PointerMayBeCaptured(instruction, true))
                unshared.insert(instruction);
            auto *call = dyn_cast<CallBase>(instruction);
            const StringRef name =
                call && call->getCalledFunction() ? call->getCalledFunction()->getName() : "";
            has_directive |= name.starts_with("__tgt_target") || name == "__kmpc_omp_target_task_alloc";
        }
        for (Instruction *instruction : all) {
            builder.SetInsertPoint(instruction);
            watch(*instruction, unshared);
            if (auto *store = dyn_cast<StoreInst>(instruction); store && has_directive)
                tell_of_array(store->getValueOperand());
        }
    }

  private:
    const DataLayout &layout;
    IRBuilder<> builder;
    FunctionType *type;
    GlobalVariable *hook;
    StringMap<Constant *> places;

    /* For code of a system header, the checker finds the program's own line on the stack. */
    Constant *place_here()
    {
        const DILocation *location = builder.getCurrentDebugLocation().get();
        if (!location || location->getLine() == 0)
            return ConstantPointerNull::get(builder.getPtrTy());
        SmallString<256> path(location->getFilename());
        sys::path::make_absolute(location->getDirectory(), path);
        sys::path::remove_dots(path);
        if (is_system_file(path.c_str()))
            return ConstantPointerNull::get(builder.getPtrTy());
        const std::string text = (path + ":" + Twine(location->getLine())).str();
        Constant *&place = places[text];
        return place = place ? place : builder.CreateGlobalString(text);
    }

    void call_hook(Value *address, Value *bytes, unsigned flags, Constant *place)
    {
        CallInst *call = builder.CreateCall(type, builder.CreateLoad(builder.getPtrTy(), hook),
                                            {address, builder.CreateZExtOrTrunc(bytes, builder.getInt64Ty()),
                                             builder.getInt64(flags), place});
        call->setDoesNotThrow();
    }

    void watch(Instruction &instruction, const SmallPtrSetImpl<const Value *> &unshared)
    {
        auto note = [&](Value *address, Value *bytes, unsigned flags) {
            const Value *base = getUnderlyingObject(address);
            const auto *global = dyn_cast<GlobalVariable>(base);
            if (!unshared.contains(base) && !(global && global->isConstant()) &&
                address->getType() == builder.getPtrTy())
                call_hook(address, bytes, flags, place_here());
        };
        auto size_of = [&](const Value *value) {
            return builder.getInt64(layout.getTypeStoreSize(value->getType()).getKnownMinValue());
        };
        const unsigned manner = instruction.isAtomic() || instruction.isVolatile() ? HEDDLE_SYNCHRONIZES : 0;
        if (auto *load = dyn_cast<LoadInst>(&instruction)) {
            note(load->getPointerOperand(), size_of(load),
                 HEDDLE_READS | manner | (load->getType()->isAggregateType() ? 0 : HEDDLE_USES));
        } else if (auto *store = dyn_cast<StoreInst>(&instruction)) {
            note(store->getPointerOperand(), size_of(store->getValueOperand()), HEDDLE_WRITES | manner);
        } else if (isa<AtomicRMWInst, AtomicCmpXchgInst>(instruction)) {
            note(instruction.getOperand(0), size_of(instruction.getOperand(1)),
                 HEDDLE_READS | HEDDLE_WRITES | manner);
        } else if (auto *bulk = dyn_cast<MemIntrinsic>(&instruction)) {
            if (auto *copy = dyn_cast<MemTransferInst>(bulk))
                note(copy->getRawSource(), copy->getLength(), HEDDLE_READS);
            note(bulk->getRawDest(), bulk->getLength(), HEDDLE_WRITES);
        }
    }

    /* A directive gets the base of each section in an array of pointers. */
    void tell_of_array(Value *value)
    {
        Type *held = nullptr;
        if (auto *local = dyn_cast<AllocaInst>(value); local && !local->isArrayAllocation())
            held = local->getAllocatedType();
        else if (auto *global = dyn_cast<GlobalVariable>(value); global && !global->isInterposable())
            held = global->getValueType();
        if (held && held->isArrayTy() && held->getArrayNumElements() > 0)
            call_hook(value, builder.getInt64(layout.getTypeAllocSize(held)), HEDDLE_HOST_ARRAY,
                      ConstantPointerNull::get(builder.getPtrTy()));
    }
};

struct instrument_host : PassInfoMixin<instrument_host> {
    static PreservedAnalyses run(Module &module, ModuleAnalysisManager &)
    {
        if (module.getTargetTriple().isGPU())
            return PreservedAnalyses::all();
        const SmallVector<Function *> functions(make_pointer_range(module));
        instrumenter instrumenter(module);
        for (Function *function : functions)
            if (!function->hasFnAttribute(Attribute::Naked))
                instrumenter.instrument(*function);
        return PreservedAnalyses::none();
    }

    static bool isRequired()
    {
        return true;
    }
};

} // namespace

extern "C" __attribute__((visibility("default"))) PassPluginLibraryInfo llvmGetPassPluginInfo()
{
    return {LLVM_PLUGIN_API_VERSION, "heddle-host", "1", [](PassBuilder &builder) {
                builder.registerPipelineStartEPCallback(
                    [](ModulePassManager &passes, OptimizationLevel) { passes.addPass(instrument_host()); });
            }};
}
