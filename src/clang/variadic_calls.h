// For the device, clang passes a struct through `...` as its members, each at its own alignment, while va_arg
// expects the struct's layout. A struct whose one member is an array stays in one piece.
#ifndef HEDDLE_CLANG_VARIADIC_CALLS_H
#define HEDDLE_CLANG_VARIADIC_CALLS_H

#include "clang/site.h"

namespace heddle
{

inline QualType word_of(const ASTContext &context, CharUnits alignment)
{
    const QualType integer = context.getIntTypeForBitwidth(context.toBits(alignment), false);
    return integer.isNull()
               ? context.getVectorType(context.CharTy, alignment.getQuantity(), VectorKind::Generic)
               : integer;
}

// This may see a call again, and then finds each struct packed.
inline void pack_variadic_structs(const site &at, CallExpr *call)
{
    QualType callee = call->getCallee()->getType();
    if (callee->isSpecificPlaceholderType(BuiltinType::BoundMember))
        callee = Expr::findBoundMemberType(call->getCallee());
    else if (callee->isPointerType())
        callee = callee->getPointeeType();
    const auto *prototype = callee.isNull() ? nullptr : callee->getAs<FunctionProtoType>();
    if (!prototype || !prototype->isVariadic() || call->getBuiltinCallee())
        return;
    const ASTContext &context = at.build.context();
    const bool passes_object =
        isa<CXXOperatorCallExpr>(call) && isa_and_nonnull<CXXMethodDecl>(call->getCalleeDecl());
    for (unsigned i = prototype->getNumParams() + passes_object; i < call->getNumArgs(); i++) {
        Expr *argument = call->getArg(i);
        const QualType type = argument->getType();
        const auto *conversion = dyn_cast<ImplicitCastExpr>(argument);
        if (!type->isRecordType() || !argument->isPRValue() || !type.isTriviallyCopyableType(context) ||
            (conversion && conversion->getCastKind() == CK_LValueToRValueBitCast))
            continue;
        const TypeInfoChars layout = context.getTypeInfoInChars(type);
        RecordDecl *packed = context.buildImplicitRecord("__heddle_words");
        packed->startDefinition();
        at.build.add_field(packed, context.getConstantArrayType(word_of(context, layout.Align),
                                                                llvm::APInt(64, layout.Width / layout.Align),
                                                                nullptr, ArraySizeModifier::Normal, 0));
        packed->completeDefinition();
        call->setArg(i, at.build.convert(new (context) MaterializeTemporaryExpr(type, argument, true),
                                         context.getCanonicalTagType(packed), CK_LValueToRValueBitCast));
    }
}

} // namespace heddle

#endif
