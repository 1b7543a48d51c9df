#include "compiler/spirv/spaces.h"

#include <llvm/IR/Constants.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Instructions.h>
#include <llvm/IR/Intrinsics.h>
#include <llvm/IR/Module.h>
#include <llvm/IR/ReplaceConstant.h>
#include <llvm/Transforms/Utils/ValueMapper.h>

using namespace llvm;

namespace
{

enum { GLOBAL_SPACE = 1 };

unsigned renumber(unsigned space)
{
    if (space == SPIR_CONSTANT)
        return NVPTX_CONSTANT;
    return space == SPIR_GENERIC ? 0 : space;
}

class Types final : public ValueMapTypeRemapper
{
    DenseMap<Type *, Type *> known;

    Type *convert(Type *type)
    {
        LLVMContext &context = type->getContext();
        if (auto *pointer = dyn_cast<PointerType>(type))
            return PointerType::get(context, renumber(pointer->getAddressSpace()));
        if (auto *opaque = dyn_cast<TargetExtType>(type)) {
            if (opaque->getName() == "spirv.Image")
                return PointerType::get(context, GLOBAL_SPACE);
            return PointerType::get(context, opaque->getName() == "spirv.Sampler" ? NVPTX_CONSTANT : 0);
        }
        SmallVector<Type *> parts;
        for (Type *part : type->subtypes())
            parts.push_back(remapType(part));
        if (type->subtypes().equals(parts))
            return type;
        if (auto *function = dyn_cast<FunctionType>(type))
            return FunctionType::get(parts[0], ArrayRef(parts).drop_front(), function->isVarArg());
        if (auto *record = dyn_cast<StructType>(type))
            return StructType::get(context, parts, record->isPacked());
        if (auto *vector = dyn_cast<VectorType>(type))
            return VectorType::get(parts[0], vector->getElementCount());
        return ArrayType::get(parts[0], type->getArrayNumElements());
    }

  public:
    Type *remapType(Type *type) override
    {
        if (Type *result = known.lookup(type))
            return result;
        Type *result = convert(type);
        return known[type] = result;
    }
};

GlobalVariable *make_twin(GlobalVariable &old, Types &types)
{
    auto *twin = new GlobalVariable(*old.getParent(), types.remapType(old.getValueType()), old.isConstant(),
                                    old.getLinkage(), nullptr, "", &old, old.getThreadLocalMode(),
                                    renumber(old.getAddressSpace()));
    twin->copyAttributesFrom(&old);
    return twin;
}

AttributeList with_new_types(AttributeList attributes, LLVMContext &context, Types &types)
{
    for (const unsigned index : attributes.indexes())
        for (const Attribute attribute : attributes.getAttributes(index))
            if (attribute.isTypeAttribute())
                attributes = attributes.replaceAttributeTypeAtIndex(
                    context, index, attribute.getKindAsEnum(), types.remapType(attribute.getValueAsType()));
    return attributes;
}

Function *make_twin(Function &old, Types &types, ValueToValueMapTy &values)
{
    Function *twin = Function::Create(cast<FunctionType>(types.remapType(old.getFunctionType())),
                                      old.getLinkage(), "", old.getParent());
    twin->copyAttributesFrom(&old);
    twin->setAttributes(with_new_types(old.getAttributes(), old.getContext(), types));
    twin->copyMetadata(&old, 0);
    twin->splice(twin->end(), &old);
    for (const auto [from, to] : zip(old.args(), twin->args())) {
        to.takeName(&from);
        values[&from] = &to;
    }
    return twin;
}

/* Those from private to generic. */
void remove_idle_casts(Function &function)
{
    for (Instruction &instruction : make_early_inc_range(instructions(function))) {
        if (isa<AddrSpaceCastInst>(instruction) &&
            instruction.getType() == instruction.getOperand(0)->getType()) {
            instruction.replaceAllUsesWith(instruction.getOperand(0));
            instruction.eraseFromParent();
        }
    }
}

} // namespace

void renumber_address_spaces(LLVMModuleRef handle)
{
    Module &module = *unwrap(handle);
    Types types;
    ValueToValueMapTy values;
    const SmallVector<GlobalVariable *> variables(make_pointer_range(module.globals()));
    const SmallVector<Function *> functions(make_pointer_range(module.functions()));
    const SmallVector<GlobalObject *> all(make_pointer_range(module.global_objects()));
    convertUsersOfConstantsToInstructions(SmallVector<Constant *>(all.begin(), all.end()));
    for (GlobalVariable *variable : variables)
        values[variable] = make_twin(*variable, types);
    for (Function *function : functions) {
        Function *twin = make_twin(*function, types, values);
        values[function] = twin;
    }
    ValueMapper mapper(values, RF_IgnoreMissingLocals | RF_ReuseAndMutateDistinctMDs, &types);
    for (const GlobalVariable *variable : variables)
        if (variable->hasInitializer())
            cast<GlobalVariable>(values[variable])
                ->setInitializer(mapper.mapConstant(*variable->getInitializer()));
    for (const Function *function : functions) {
        auto *twin = cast<Function>(values[function]);
        /* Not remapFunction, which would change the types of the new parameters a second time. */
        for (Instruction &instruction : instructions(*twin)) {
            mapper.remapInstruction(instruction);
            mapper.remapDbgRecordRange(&module, instruction.getDbgRecordRange());
        }
        remove_idle_casts(*twin);
    }
    for (GlobalObject *old : all) {
        /* takeName would not make it an intrinsic. */
        const std::string name = old->getName().str();
        Value *twin = values[old];
        old->replaceAllUsesWith(PoisonValue::get(old->getType()));
        old->eraseFromParent();
        twin->setName(name);
    }
    for (Function &function : make_early_inc_range(module)) {
        if (const std::optional<Function *> renamed = Intrinsic::remangleIntrinsicFunction(&function)) {
            function.replaceAllUsesWith(*renamed);
            function.eraseFromParent();
        }
    }
}
