// clang's device pass gets the storage of private variables wrong in three ways.
//
// 1. A local variable that may escape gets a place that other threads can reach, and every private copy of it
//    goes in the same place. That is meant for a directive that becomes a function of its own. In `simd`,
//    `for` and the like, the copy overwrites its original, and a reduction adds it to itself.
// 2. A local variable or a copy with a predefined allocator becomes one global variable for all threads.
// 3. In a `declare target` block, a region uses a global variable and not its private copy.
#ifndef HEDDLE_CLANG_PRIVATE_COPIES_H
#define HEDDLE_CLANG_PRIVATE_COPIES_H

#include <clang/AST/ASTContext.h>
#include <clang/AST/Attr.h>
#include <clang/AST/StmtOpenMP.h>

namespace heddle
{

using namespace clang;

// Null for any other expression, and for the helpers that a template lacks.
inline VarDecl *variable_named_by(Stmt *expression)
{
    auto *reference = dyn_cast_or_null<DeclRefExpr>(expression);
    auto *variable = reference ? dyn_cast<VarDecl>(reference->getDecl()) : nullptr;
    return variable ? variable->getCanonicalDecl() : nullptr;
}

// The variables that a directive makes private as a whole, and all its copies.
struct privates {
    SmallVector<VarDecl *> originals, copies;
};

template <typename Originals, typename Copies> void add(privates &all, Originals named, Copies made)
{
    for (Expr *item : named)
        if (VarDecl *original = variable_named_by(item))
            all.originals.push_back(original);
    for (Expr *item : made)
        if (VarDecl *copy = variable_named_by(item))
            all.copies.push_back(copy);
}

inline privates privates_of(OMPExecutableDirective *directive)
{
    privates all;
    for (OMPClause *clause : directive->clauses()) {
        if (auto *uninitialized = dyn_cast<OMPPrivateClause>(clause))
            add(all, uninitialized->varlist(), uninitialized->private_copies());
        else if (auto *first = dyn_cast<OMPFirstprivateClause>(clause))
            add(all, first->varlist(), first->private_copies());
        else if (auto *last = dyn_cast<OMPLastprivateClause>(clause))
            add(all, last->varlist(), last->private_copies());
        else if (auto *reduction = dyn_cast<OMPReductionClause>(clause))
            add(all, reduction->varlist(), reduction->privates());
        else if (auto *linear = dyn_cast<OMPLinearClause>(clause))
            add(all, linear->varlist(), linear->privates());
    }
    if (auto *loop = dyn_cast<OMPLoopDirective>(directive))
        add(all, loop->counters(), loop->private_counters());
    return all;
}

inline bool becomes_a_function(const OMPExecutableDirective *directive)
{
    const OpenMPDirectiveKind kind = directive->getDirectiveKind();
    return isOpenMPParallelDirective(kind) || isOpenMPTeamsDirective(kind) ||
           isOpenMPTargetExecutionDirective(kind) || isOpenMPTaskingDirective(kind);
}

// clang looks for a private copy only if a use is marked as that of a captured variable. The copy is known
// only in the function that holds the region.
inline void mark_uses(Stmt *&place, VarDecl *global)
{
    if (!place || isa<LambdaExpr>(place))
        return;
    if (auto *inner = dyn_cast<OMPExecutableDirective>(place)) {
        if (becomes_a_function(inner))
            return;
        Stmt *region = inner->hasAssociatedStmt() ? inner->getRawStmt() : nullptr;
        mark_uses(region, global);
    } else if (variable_named_by(place) == global) {
        auto *use = cast<DeclRefExpr>(place);
        if (!use->refersToEnclosingVariableOrCapture() && !use->isNonOdrUse())
            place = DeclRefExpr::Create(global->getASTContext(), {}, {}, global, true, use->getLocation(),
                                        use->getType(), use->getValueKind());
    } else {
        for (Stmt *&child : place->children())
            mark_uses(child, global);
    }
}

inline void redirect_to_copy(OMPExecutableDirective *directive, VarDecl *original)
{
    const OpenMPDirectiveKind kind = directive->getDirectiveKind();
    if (original->hasLocalStorage() || original->getType().isConstant(original->getASTContext()) ||
        isOpenMPTargetExecutionDirective(kind) || isOpenMPTeamsDirective(kind))
        return;
    // A loop's bounds are worked out before there is a copy.
    auto *loop = dyn_cast<OMPLoopDirective>(directive);
    Stmt *region = loop ? loop->getBody() : directive->getRawStmt();
    mark_uses(region, original);
}

inline void mend_private_copies(OMPExecutableDirective *directive)
{
    const privates all = privates_of(directive);
    for (VarDecl *copy : all.copies) {
        copy->dropAttr<OMPAllocateDeclAttr>();
        if (!becomes_a_function(directive))
            copy->dropAttr<OMPReferencedVarAttr>();
    }
    for (VarDecl *original : all.originals)
        redirect_to_copy(directive, original);
}

// With omp_pteam_mem_alloc, one variable for the whole team is what programs mean.
inline void keep_on_stack(VarDecl *variable)
{
    const auto *allocation = variable->getAttr<OMPAllocateDeclAttr>();
    if (allocation && variable->hasLocalStorage() &&
        allocation->getAllocatorType() != OMPAllocateDeclAttr::OMPPTeamMemAlloc)
        variable->dropAttr<OMPAllocateDeclAttr>();
}

} // namespace heddle

#endif
