// clang's device pass gets the storage of private copies wrong in two ways.
//
// 1. A local variable that may escape gets a place that other threads can reach, and every private copy of it
//    goes in the same place. That is meant for a directive that becomes a function of its own. In `simd`,
//    `for` and the like, the copy overwrites its original, and a reduction adds it to itself.
// 2. A copy with a predefined allocator becomes one global variable for all threads.
#ifndef HEDDLE_CLANG_PRIVATE_COPIES_H
#define HEDDLE_CLANG_PRIVATE_COPIES_H

#include <clang/AST/ASTLambda.h>

#include "clang/captures.h"
#include "clang/local_storage.h"

namespace heddle
{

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

// A reference's place has room only for a pointer, and no place is aligned beyond the usual.
inline bool fits_shared_place(const VarDecl *copy)
{
    const auto *link = copy->getAttr<OMPReferencedVarAttr>();
    const VarDecl *original = link ? variable_named_by(link->getRef()) : nullptr;
    return original && !original->getType()->isReferenceType() && !copy->hasAttr<OMPAllocateDeclAttr>();
}

inline void separate_private_copies(const site &at, OMPExecutableDirective *directive)
{
    const privates all = privates_of(directive);
    // Those that stand for members are declared nowhere else.
    for (VarDecl *original : all.originals)
        forbid_sharing(at, original);
    for (VarDecl *copy : all.copies) {
        keep_on_stack(at, copy);
        copy->dropAttr<OMPAllocateDeclAttr>();
        forbid_sharing(at, copy);
        if (!becomes_a_function(directive) || !fits_shared_place(copy))
            copy->dropAttr<OMPReferencedVarAttr>();
    }
}

// A member in a clause is named through a reference, which `taskloop` captures before it has been set.
inline void capture_members_directly(const site &, OMPExecutableDirective *directive)
{
    if (!isOpenMPTaskLoopDirective(directive->getDirectiveKind()) ||
        isOpenMPParallelDirective(directive->getDirectiveKind()))
        return;
    for (Expr *&source : directive->getInnermostCapturedStmt()->capture_inits())
        if (auto *stand_in = dyn_cast_or_null<OMPCapturedExprDecl>(variable_named_by(source));
            stand_in && stand_in->getType()->isReferenceType() && stand_in->hasInit() &&
            isa<MemberExpr>(stand_in->getInit()))
            source = stand_in->getInit();
}

// `taskloop` constructs an object for each further task from the original, which it has not always captured.
// Nor does it find an original that is a lambda's capture, and clang crashes on both.
inline void capture_copied_objects(const site &at, OMPExecutableDirective *directive)
{
    if (!isOpenMPTaskLoopDirective(directive->getDirectiveKind()))
        return;
    const DeclContext *around = directive->getInnermostCapturedStmt()->getCapturedDecl()->getParent();
    for (OMPClause *clause : directive->clauses()) {
        auto *first = dyn_cast<OMPFirstprivateClause>(clause);
        if (!first)
            continue;
        for (Expr *item : first->varlist()) {
            VarDecl *variable = variable_named_by(item);
            if (!variable || !variable->hasLocalStorage())
                continue;
            if (isLambdaCallOperator(around) && variable->getDeclContext() != around &&
                directive->getDirectiveKind() == llvm::omp::OMPD_taskloop)
                refuse(at, item->getExprLoc(),
                       "'taskloop' cannot give its tasks a copy of what a lambda has captured; "
                       "copy it to a local variable of the lambda, or make it 'shared'");
            else if (at.build.context().getBaseElementType(item->getType())->isRecordType())
                capture(at, directive, variable);
        }
    }
}

// clang does not see an array behind a reference, which a member is too, and assigns only its first element.
inline void write_back_whole_arrays(const site &at, OMPExecutableDirective *directive)
{
    for (OMPClause *clause : directive->clauses()) {
        auto *last = dyn_cast<OMPLastprivateClause>(clause);
        if (!last)
            continue;
        for (const auto [item, source, destination, assignment] : llvm::zip(
                 last->varlist(), last->source_exprs(), last->destination_exprs(), last->assignment_ops())) {
            const VarDecl *variable = variable_named_by(item);
            if (!variable || !variable->getType()->isReferenceType() || !item->getType()->isArrayType())
                continue;
            if (item->getType().isTriviallyCopyableType(at.build.context()))
                assignment = at.build.call("memcpy", at.build.byte_pointer(),
                                           {at.build.bytes_of(destination), at.build.bytes_of(source),
                                            at.build.size_of(item->getType())});
            else
                refuse(at, item->getExprLoc(),
                       "'lastprivate' cannot assign these objects through a member or a reference; name a "
                       "local array instead");
        }
    }
}

} // namespace heddle

#endif
