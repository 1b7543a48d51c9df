// Keeps a device function's variables on its stack where clang's other places go wrong. The compiler finds
// for itself which variables other threads can reach.
#ifndef HEDDLE_CLANG_LOCAL_STORAGE_H
#define HEDDLE_CLANG_LOCAL_STORAGE_H

#include <clang/Basic/TargetInfo.h>

#include "clang/site.h"

namespace heddle
{

// clang passes `align` only to an allocator's routine, which device code never calls.
inline void keep_requested_alignment(const site &at, VarDecl *variable)
{
    const auto *allocation = variable->getAttr<OMPAllocateDeclAttr>();
    if (!allocation || !allocation->getAlignment())
        return;
    ASTContext &context = at.build.context();
    const int64_t bytes = allocation->getAlignment()->EvaluateKnownConstInt(context).getExtValue();
    if (bytes > context.getDeclAlign(variable).getQuantity())
        variable->addAttr(AlignedAttr::CreateImplicit(context, true, at.build.number(bytes)));
}

// With a predefined allocator, a local variable would become one global variable for all threads. Only with
// omp_pteam_mem_alloc is one for the whole team what programs mean.
inline void keep_on_stack(const site &at, VarDecl *variable)
{
    keep_requested_alignment(at, variable);
    const auto *allocation = variable->getAttr<OMPAllocateDeclAttr>();
    if (allocation && variable->hasLocalStorage() &&
        allocation->getAllocatorType() != OMPAllocateDeclAttr::OMPPTeamMemAlloc)
        variable->dropAttr<OMPAllocateDeclAttr>();
}

// clang moves a variable whose address may escape to memory from __kmpc_alloc_shared. That loses the
// variable's own alignment. It takes a pointer to an array of variable length for such an array, which needs
// no starting value, and a reference for the value that it refers to. It leaves alone a variable with
// omp_thread_mem_alloc.
inline void forbid_sharing(const site &at, VarDecl *variable)
{
    const QualType type = variable->getType();
    if (variable->hasLocalStorage() && !variable->hasAttr<OMPAllocateDeclAttr>() &&
        (variable->hasAttr<AlignedAttr>() || type->isReferenceType() ||
         (type->isVariablyModifiedType() && !type->isArrayType()) ||
         (!type->isIncompleteType() && !type->isUndeducedType() &&
          at.build.context().getTypeAlign(type) > at.build.context().getTargetInfo().getNewAlign())))
        variable->addAttr(OMPAllocateDeclAttr::CreateImplicit(
            at.build.context(), OMPAllocateDeclAttr::OMPThreadMemAlloc, nullptr, nullptr));
}

// clang crashes when it describes such an array to the debugger after moving it off the stack.
inline void hide_from_debugger(const site &at, VarDecl *variable)
{
    if (variable->hasLocalStorage() && variable->getType()->isVariableArrayType())
        variable->addAttr(NoDebugAttr::CreateImplicit(at.build.context()));
}

// clang would reject even a pointer to such an array in a region, though not in a function that it calls.
inline void allow_variable_lengths(ASTContext &context)
{
    const_cast<TargetInfo &>(context.getTargetInfo()).VLASupported = true;
}

} // namespace heddle

#endif
