// Where the bases and members of a class lie.
#ifndef HEDDLE_CLANG_SUBOBJECTS_H
#define HEDDLE_CLANG_SUBOBJECTS_H

#include <clang/AST/RecordLayout.h>

#include "clang/syntax.h"

namespace heddle
{

struct subobject {
    QualType type;
    CharUnits offset;
    FieldDecl *field; // null for a base
};

inline CharUnits offset_of(const ASTContext &context, const FieldDecl *field)
{
    return context.toCharUnitsFromBits(static_cast<int64_t>(context.getFieldOffset(field)));
}

// In order of address. A union's members and virtual bases have no fixed claim to their places, and are left
// out.
inline SmallVector<subobject> subobjects_of(const ASTContext &context, QualType type)
{
    SmallVector<subobject> all;
    const RecordDecl *record = type->isIncompleteType() ? nullptr : type->getAsRecordDecl();
    if (!record || record->isUnion())
        return all;
    if (const auto *derived = dyn_cast<CXXRecordDecl>(record))
        for (const CXXBaseSpecifier &base : derived->bases())
            if (!base.isVirtual())
                all.push_back({base.getType(),
                               context.getASTRecordLayout(record).getBaseClassOffset(
                                   base.getType()->getAsCXXRecordDecl()),
                               nullptr});
    for (FieldDecl *field : record->fields())
        if (!field->isBitField() && !field->getType()->isIncompleteArrayType())
            all.push_back({field->getType(), offset_of(context, field), field});
    llvm::sort(all, [](const subobject &a, const subobject &b) { return a.offset < b.offset; });
    return all;
}

// Where an expression's object, or what its pointer points to, lies in `*this`. Nothing if it is elsewhere.
inline std::optional<CharUnits> offset_in_this(const ASTContext &context, const Expr *expression)
{
    expression = expression->IgnoreParens();
    if (isa<CXXThisExpr>(expression))
        return CharUnits::Zero();
    if (const auto *unary = dyn_cast<UnaryOperator>(expression); unary && unary->getOpcode() == UO_Deref)
        return isa<CXXThisExpr>(unary->getSubExpr()->IgnoreParenImpCasts())
                   ? offset_in_this(context, unary->getSubExpr())
                   : std::nullopt;
    if (const auto *member = dyn_cast<MemberExpr>(expression)) {
        const auto *field = dyn_cast<FieldDecl>(member->getMemberDecl());
        const auto *outer = dyn_cast<MemberExpr>(member->getBase()->IgnoreParenImpCasts());
        const auto *holder = outer ? dyn_cast<FieldDecl>(outer->getMemberDecl()) : nullptr;
        const auto offset = field && (!outer || (holder && holder->isAnonymousStructOrUnion()))
                                ? offset_in_this(context, member->getBase())
                                : std::nullopt;
        return offset ? std::optional(*offset + offset_of(context, field)) : std::nullopt;
    }
    const auto *conversion = dyn_cast<ImplicitCastExpr>(expression);
    auto offset = conversion ? offset_in_this(context, conversion->getSubExpr()) : std::nullopt;
    if (!offset || (conversion->path_empty() && conversion->getCastKind() != CK_NoOp))
        return std::nullopt;
    const QualType source = conversion->getSubExpr()->getType();
    const CXXRecordDecl *derived =
        source->isPointerType() ? source->getPointeeCXXRecordDecl() : source->getAsCXXRecordDecl();
    for (const CXXBaseSpecifier *step : conversion->path()) {
        if (step->isVirtual())
            return std::nullopt;
        const CXXRecordDecl *base = step->getType()->getAsCXXRecordDecl();
        *offset += context.getASTRecordLayout(derived).getBaseClassOffset(base);
        derived = base;
    }
    return offset;
}

} // namespace heddle

#endif
