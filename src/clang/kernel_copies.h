// What a kernel gets for its `firstprivate`, `lastprivate` and `linear` variables, and for those of its
// lambdas.
#ifndef HEDDLE_CLANG_KERNEL_COPIES_H
#define HEDDLE_CLANG_KERNEL_COPIES_H

#include "clang/captures.h"
#include "clang/items.h"
#include "clang/region_globals.h"

namespace heddle
{

inline void pass_by_reference(ASTContext &context, CapturedStmt *region, const VarDecl *variable)
{
    for (auto [capture, field] : llvm::zip(region->captures(), region->getCapturedRecordDecl()->fields())) {
        if (!capture.capturesVariableByCopy() || capture.getCapturedVar()->getCanonicalDecl() != variable)
            continue;
        capture.VarAndKind.setInt(CapturedStmt::VCK_ByRef);
        field->setType(context.getLValueReferenceType(variable->getType().getNonReferenceType()));
    }
}

// clang passes by value what fits in a pointer, but for a reference it measures the reference itself.
inline void keep_wide_scalars_whole(const site &at, OMPExecutableDirective *directive)
{
    ASTContext &context = at.build.context();
    for (Stmt *level = directive->hasAssociatedStmt() ? directive->getAssociatedStmt() : nullptr;
         auto *region = dyn_cast_or_null<CapturedStmt>(level); level = region->getCapturedStmt())
        for (const CapturedStmt::Capture &capture : region->captures())
            if (capture.capturesVariableByCopy() &&
                context.getTypeSize(capture.getCapturedVar()->getType().getNonReferenceType()) >
                    context.getTypeSize(context.getUIntPtrType()))
                pass_by_reference(context, region, capture.getCapturedVar()->getCanonicalDecl());
}

inline void map_variable(const site &at, OMPExecutableDirective *kernel, Expr *item)
{
    VarDecl *variable = variable_named_by(item);
    if (!variable || !kernel->getCapturedStmt(llvm::omp::OMPD_target)->capturesVariable(variable))
        return;
    if (isa<OMPCapturedExprDecl>(variable) && !variable->getType()->isReferenceType())
        refuse(at, item->getExprLoc(),
               "a kernel cannot write back a bit-field; name a local variable instead");
    for (Stmt *level = kernel->getAssociatedStmt(); isa<CapturedStmt>(level);
         level = cast<CapturedStmt>(level)->getCapturedStmt())
        pass_by_reference(at.build.context(), cast<CapturedStmt>(level), variable);
    if (!names<OMPMapClause>(kernel, variable))
        add_clause(
            at.build.context(), kernel,
            clause_for(at,
                       {nullptr, OMPC_MAP_tofrom, item, variable, {component(item, variable, false)}, {}}));
}

// A combined construct maps what these clauses write back. clang passes a scalar by value all the same.
inline void map_results(const site &at, OMPExecutableDirective *directive)
{
    if (!is_kernel(directive))
        return;
    SmallVector<Expr *> results;
    for (OMPClause *clause : directive->clauses()) {
        if (auto *last = dyn_cast<OMPLastprivateClause>(clause))
            llvm::append_range(results, last->varlist());
        else if (auto *linear = dyn_cast<OMPLinearClause>(clause))
            llvm::append_range(results, linear->varlist());
    }
    for (Expr *item : results)
        map_variable(at, directive, item);
}

inline bool is_captured_by_reference(const CapturedStmt *region, const VarDecl *variable)
{
    for (const CapturedStmt::Capture &used : region->captures()) {
        const CXXRecordDecl *lambda =
            used.capturesVariable()
                ? used.getCapturedVar()->getType().getNonReferenceType()->getAsCXXRecordDecl()
                : nullptr;
        if (lambda && lambda->isLambda() &&
            llvm::any_of(lambda->captures(), [&](const LambdaCapture &capture) {
                return capture.getCaptureKind() == LCK_ByRef && capture.getCapturedVar() == variable;
            }))
            return true;
    }
    return false;
}

// What a lambda has captured by reference is mapped. If the variable is in scope and a scalar, clang gives
// the kernel a copy, and makes the lambda refer to that.
inline void map_captured_scalars(const site &at, OMPExecutableDirective *directive)
{
    if (!is_kernel(directive))
        return;
    const CapturedStmt *region = directive->getCapturedStmt(llvm::omp::OMPD_target);
    SmallVector<Expr *> captured;
    for (OMPClause *&clause : directive->Data->getClauses()) {
        auto *first = dyn_cast<OMPFirstprivateClause>(clause);
        if (!first || !first->isImplicit())
            continue;
        SmallVector<Expr *> items, copies, sources;
        for (const auto [item, copy, source] :
             llvm::zip(first->varlist(), first->private_copies(), first->inits())) {
            if (item->getType()->isScalarType() &&
                is_captured_by_reference(region, variable_named_by(item))) {
                captured.push_back(item);
                continue;
            }
            items.push_back(item);
            copies.push_back(copy);
            sources.push_back(source);
        }
        clause = OMPFirstprivateClause::Create(at.build.context(), {}, {}, {}, items, copies, sources,
                                               first->getPreInitStmt());
    }
    for (Expr *item : captured)
        map_variable(at, directive, item);
}

// For what does not fit in a pointer, clang passes the address, which a deferred region reads too late.
inline void take_snapshots(const site &at, item_list &list)
{
    if (!list.directive || !is_kernel(list.directive) || !list.directive->hasClausesOfKind<OMPNowaitClause>())
        return;
    const builder &build = at.build;
    const auto captures = list.directive->getCapturedStmt(llvm::omp::OMPD_target)->captures();
    for (const auto *clause : list.directive->getClausesOfKind<OMPFirstprivateClause>())
        for (Expr *item : const_cast<OMPFirstprivateClause *>(clause)->varlist()) {
            if (llvm::none_of(captures, [&](const CapturedStmt::Capture &capture) {
                    return capture.capturesVariable() &&
                           capture.getCapturedVar()->getCanonicalDecl() == variable_named_by(item);
                }))
                continue;
            Expr *address = build.bytes_of(seen_from_outside(build, list.directive, item)),
                 *bytes = build.size_of(item->getType());
            Expr *copy = build.call(HEDDLE_SNAPSHOT, build.byte_pointer(), {address, bytes});
            list.items.push_back(
                own_item(at, {address, copy, bytes, HEDDLE_ITEM_SNAPSHOT}, OMPC_MAP_alloc, item));
        }
}

} // namespace heddle

#endif
