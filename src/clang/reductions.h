// clang combines private copies by passing their bytes between lanes, in words. That is wrong for an object
// that owns or points to anything, it mangles sizes that are not whole words, and it is never told a length
// that is known only at run time. So such a reduction is marked, and compiler/module/reductions.c has each
// thread combine its own copy with the original, where both lie.
#ifndef HEDDLE_CLANG_REDUCTIONS_H
#define HEDDLE_CLANG_REDUCTIONS_H

#include "abi/reductions.h"
#include "clang/region_globals.h"

namespace heddle
{

inline bool has_only_numbers(const ASTContext &context, QualType type)
{
    const QualType element = context.getBaseElementType(type);
    const RecordDecl *record = element->getAsRecordDecl();
    if (!record)
        return element->isArithmeticType() || element->isEnumeralType() || element->isVectorType();
    const auto *with_bases = dyn_cast<CXXRecordDecl>(record);
    return element.isTriviallyCopyableType(context) &&
           llvm::all_of(
               record->fields(),
               [&](const FieldDecl *field) { return has_only_numbers(context, field->getType()); }) &&
           (!with_bases || llvm::all_of(with_bases->bases(), [&](const CXXBaseSpecifier &base) {
               return has_only_numbers(context, base.getType());
           }));
}

inline bool survives_shuffles(const ASTContext &context, QualType type)
{
    constexpr unsigned word_bits = 32, widest_scalar_bits = 64;
    if (type->isVariablyModifiedType())
        return false;
    if ((type->isIntegralOrEnumerationType() && !type->isBitIntType()) || type->isPointerType())
        return context.getTypeSize(type) <= widest_scalar_bits;
    return has_only_numbers(context, type) && context.getTypeAlign(type) >= word_bits &&
           context.getTypeSize(type) > 0;
}

inline Expr *marked_address(const builder &build, Expr *element, bool has_variable_length)
{
    return build.call(HEDDLE_IN_PLACE_MARK, build.context().getPointerType(element->getType()),
                      {build.bytes_of(element), build.number(has_variable_length)});
}

inline void mark_uses(const builder &build, Stmt *code, const VarDecl *element, bool has_variable_length)
{
    for (Stmt *&child : code->children()) {
        if (variable_named_by(child) == element) {
            auto *use = cast<Expr>(child);
            child = build.object_at(marked_address(build, use, has_variable_length), use->getType());
        } else if (child) {
            mark_uses(build, child, element, has_variable_length);
        }
    }
}

// clang takes the call of a declared reduction apart to find its two variables, so there the mark is a third
// argument.
inline void mark_combiner(const builder &build, Expr *&combiner, Expr *element, bool has_variable_length)
{
    auto *call = dyn_cast<CallExpr>(combiner);
    if (call && isa<OpaqueValueExpr>(call->getCallee()))
        combiner = CallExpr::Create(
            build.context(), call->getCallee(),
            {call->getArg(0), call->getArg(1), marked_address(build, element, has_variable_length)},
            call->getType(), call->getValueKind(), call->getRParenLoc(), FPOptionsOverride());
    else
        mark_uses(build, combiner, variable_named_by(element), has_variable_length);
}

// clang takes the private copy's storage from its variable, and the combiner's loop from this expression.
inline void give_constant_length(const builder &build, Expr *copy)
{
    const ASTContext &context = build.context();
    copy->setType(context.getConstantArrayType(context.getBaseElementType(copy->getType()),
                                               llvm::APInt(64, 2), nullptr, ArraySizeModifier::Normal, 0));
}

// clang makes room for a team's private copies before their lengths are known, by their first declarations.
// So this one gets an earlier declaration of a constant size, and stays on the stack itself.
inline void keep_out_of_team_record(const builder &build, VarDecl *copy)
{
    ASTContext &context = build.context();
    copy->setPreviousDecl(build.variable(copy->getDeclContext(), "stand_in", context.CharTy));
    copy->addAttr(OMPAllocateDeclAttr::CreateImplicit(context, OMPAllocateDeclAttr::OMPThreadMemAlloc,
                                                      nullptr, nullptr));
}

// That of `simd` alone, and a scan, stay within one thread.
inline void combine_in_place(const site &at, OMPExecutableDirective *directive)
{
    const OpenMPDirectiveKind kind = directive->getDirectiveKind();
    if (!isOpenMPParallelDirective(kind) && !isOpenMPTeamsDirective(kind) &&
        !isOpenMPWorksharingDirective(kind) && !isOpenMPGenericLoopDirective(kind))
        return;
    for (OMPClause *clause : directive->clauses()) {
        auto *reduction = dyn_cast<OMPReductionClause>(clause);
        if (!reduction || reduction->getModifier() == OMPC_REDUCTION_inscan)
            continue;
        for (const auto [copy, element, combiner] :
             llvm::zip(reduction->privates(), reduction->rhs_exprs(), reduction->reduction_ops())) {
            if (survives_shuffles(at.build.context(), copy->getType()))
                continue;
            const bool has_variable_length =
                copy->getType()->isVariablyModifiedType() && copy->getType()->isArrayType();
            mark_combiner(at.build, combiner, element, has_variable_length);
            if (has_variable_length && isOpenMPTeamsDirective(kind))
                keep_out_of_team_record(at.build, variable_named_by(copy));
            if (has_variable_length)
                give_constant_length(at.build, copy);
        }
    }
}

// The variable that a section or an element is part of, or null.
inline DeclRefExpr *array_of(Expr *item)
{
    Expr *base = item->IgnoreParenImpCasts();
    if (auto *section = dyn_cast<ArraySectionExpr>(base))
        return array_of(section->getBase());
    if (auto *element = dyn_cast<ArraySubscriptExpr>(base))
        return array_of(element->getBase());
    return dyn_cast<DeclRefExpr>(base);
}

// clang crashes if the part's address is a constant.
inline void hide_start(const builder &build, Expr *item)
{
    const auto hidden = [&](Expr *index) {
        return build.call(HEDDLE_HIDDEN_INDEX, build.context().LongTy,
                          {index ? build.as_long(index) : build.number(0)});
    };
    if (auto *section = dyn_cast<ArraySectionExpr>(item))
        section->setLowerBound(hidden(section->getLowerBound()));
    else if (auto *element = dyn_cast<ArraySubscriptExpr>(item);
             element && element->getIdx() == element->getRHS())
        element->setRHS(hidden(element->getIdx()));
}

// For a part of a global array, clang reduces into the global itself where the kernel has a mapped copy.
inline void reduce_parts_of_globals(const site &at, OMPExecutableDirective *directive)
{
    for (OMPClause *clause : directive->clauses()) {
        auto *reduction = dyn_cast<OMPReductionClause>(clause);
        for (Expr *item : reduction ? reduction->varlist() : OMPReductionClause::varlist_range({}, {})) {
            DeclRefExpr *array = array_of(item);
            const VarDecl *global = variable_named_by(array);
            if (!global || array == item || !global->hasGlobalStorage())
                continue;
            if (is_kernel(directive) &&
                cast<CapturedStmt>(directive->getAssociatedStmt())->capturesVariable(global))
                mark_as_captured(array);
            hide_start(at.build, item->IgnoreParens());
        }
    }
}

// Each task works out a section's bounds again, but is not given the variables that only they use.
inline void capture_bounds(const site &at, OMPExecutableDirective *directive)
{
    if (!isOpenMPTaskLoopDirective(directive->getDirectiveKind()))
        return;
    llvm::SetVector<VarDecl *> used;
    for (const auto *reduction : directive->getClausesOfKind<OMPReductionClause>())
        for (const Expr *item : reduction->varlist())
            walk(const_cast<Expr *>(item), [&](Stmt *code) {
                const VarDecl *variable = variable_named_by(code);
                if (variable && variable->hasLocalStorage() &&
                    cast<DeclRefExpr>(code)->refersToEnclosingVariableOrCapture())
                    used.insert(variable_named_by(code));
                return true;
            });
    for (VarDecl *variable : used)
        capture(at, directive, variable);
}

} // namespace heddle

#endif
