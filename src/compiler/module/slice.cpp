#include "compiler/module/slice.h"

#include <cstdlib>
#include <llvm/IR/DebugInfo.h>
#include <llvm/IR/Module.h>
#include <llvm/Transforms/Utils/Cloning.h>
#include <llvm/Transforms/Utils/ValueMapper.h>

using namespace llvm;

namespace
{

// Each global is declared when the copy first refers to it, so their order does not depend on the module's.
class slicer final : public ValueMaterializer
{
  public:
    slicer(Module &slice, bool copies_debug_info, slice_namer *name, const void *argument)
        : slice(&slice), copies_debug_info(copies_debug_info), name(name), argument(argument)
    {
    }

    void copy_from(Function &kernel)
    {
        ValueMapper mapper(copies, RF_None, nullptr, this);
        mapper.mapValue(kernel);
        // NOLINTNEXTLINE(modernize-loop-convert): the list grows meanwhile
        for (size_t i = 0; i < unfinished.size(); i++) {
            if (auto *function = dyn_cast<Function>(unfinished[i]))
                finish(*function, mapper);
            else
                finish(cast<GlobalVariable>(*unfinished[i]), mapper);
        }
    }

    Value *materialize(Value *value) override
    {
        auto *original = dyn_cast<GlobalObject>(value);
        if (!original)
            return nullptr;
        char *text = name(wrap(original), argument);
        GlobalObject *copy = declare(*original, text);
        free(text);
        unfinished.push_back(original);
        return copy;
    }

  private:
    GlobalObject *declare(const GlobalObject &original, StringRef text)
    {
        if (const auto *function = dyn_cast<Function>(&original)) {
            Function *copy = Function::Create(function->getFunctionType(), function->getLinkage(),
                                              function->getAddressSpace(), text, slice);
            copy->copyAttributesFrom(function);
            return copy;
        }
        const auto &variable = cast<GlobalVariable>(original);
        auto *copy = new GlobalVariable(*slice, variable.getValueType(), variable.isConstant(),
                                        variable.getLinkage(), nullptr, text, nullptr,
                                        variable.getThreadLocalMode(), variable.getAddressSpace());
        copy->copyAttributesFrom(&variable);
        return copy;
    }

    void finish(GlobalVariable &original, ValueMapper &mapper)
    {
        if (original.hasInitializer())
            cast<GlobalVariable>(copies[&original])
                ->setInitializer(mapper.mapConstant(*original.getInitializer()));
    }

    void finish(Function &original, ValueMapper &mapper)
    {
        if (original.isDeclaration())
            return;
        auto &copy = cast<Function>(*copies[&original]);
        copy.copyMetadata(&original, 0);
        for (auto [from, to] : zip(original.args(), copy.args()))
            copies[&from] = &to;
        for (const BasicBlock &block : original)
            copies[&block] = CloneBasicBlock(&block, copies, "", &copy);
        if (DISubprogram *subprogram = copy.getSubprogram(); subprogram && !copies_debug_info)
            copies.MD()[subprogram].reset(subprogram);
        for (BasicBlock &block : copy)
            for (Instruction &instruction : block)
                tidy(instruction);
        mapper.remapFunction(copy);
    }

    void tidy(Instruction &instruction)
    {
        // It is an offset into clang's source buffers.
        instruction.setMetadata("srcloc", nullptr);
        if (copies_debug_info)
            return;
        instruction.dropDbgRecords();
        instruction.setMetadata("heapallocsite", nullptr);
        instruction.setMetadata(LLVMContext::MD_DIAssignID, nullptr);
        if (DILocation *location = instruction.getDebugLoc())
            copies.MD()[location].reset(location);
        if (MDNode *loop = instruction.getMetadata(LLVMContext::MD_loop))
            instruction.setMetadata(LLVMContext::MD_loop, without_locations(loop));
    }

    // All back edges of a loop have to go on sharing one node.
    MDNode *without_locations(MDNode *loop)
    {
        MDNode *&made = loops[loop];
        if (made)
            return made;
        SmallVector<Metadata *> properties = {nullptr};
        for (const MDOperand &operand : drop_begin(loop->operands()))
            if (!isa_and_nonnull<DILocation>(operand.get()))
                properties.push_back(operand.get());
        made = MDNode::getDistinct(loop->getContext(), properties);
        made->replaceOperandWith(0, made);
        return made;
    }

    Module *slice;
    bool copies_debug_info;
    slice_namer *name;
    const void *argument;
    ValueToValueMapTy copies;
    SmallVector<GlobalObject *> unfinished; // of the original
    DenseMap<MDNode *, MDNode *> loops;
};

void list_units(Module &slice)
{
    DebugInfoFinder finder;
    finder.processModule(slice);
    for (DICompileUnit *unit : finder.compile_units())
        slice.getOrInsertNamedMetadata("llvm.dbg.cu")->addOperand(unit);
}

} // namespace

void prepare_for_slices(LLVMModuleRef module)
{
    for (StructType *type : unwrap(module)->getIdentifiedStructTypes())
        type->setName("");
    for (DICompileUnit *unit : unwrap(module)->debug_compile_units()) {
        unit->replaceEnumTypes(nullptr);
        unit->replaceRetainedTypes(nullptr);
        unit->replaceGlobalVariables(nullptr);
        unit->replaceImportedEntities(nullptr);
        unit->replaceMacros(nullptr);
    }
}

LLVMModuleRef copy_slice(LLVMValueRef kernel, bool copies_debug_info, slice_namer *name, const void *argument)
{
    Function &function = *unwrap<Function>(kernel);
    const Module &whole = *function.getParent();
    auto *slice = new Module("", whole.getContext());
    slice->setTargetTriple(whole.getTargetTriple());
    slice->setDataLayout(whole.getDataLayout());
    SmallVector<Module::ModuleFlagEntry> flags;
    whole.getModuleFlagsMetadata(flags);
    for (const Module::ModuleFlagEntry &flag : flags)
        if (flag.Key->getString() != "Dwarf Version")
            slice->addModuleFlag(flag.Behavior, flag.Key->getString(), flag.Val);
    // From this version on, the names of folders lie in a table of strings, where one can be made shorter.
    slice->addModuleFlag(Module::Max, "Dwarf Version", 5);
    slicer(*slice, copies_debug_info, name, argument).copy_from(function);
    if (copies_debug_info)
        list_units(*slice);
    return wrap(slice);
}
