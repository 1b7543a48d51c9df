// __shared__ and __managed__. nvcc runs no constructor for a shared object, whereas clang refuses one that
// has anything to do. clang ignores __managed__ in CUDA, but has all that it takes for HIP.
#ifndef HEDDLE_CLANG_CUDA_VARIABLES_H
#define HEDDLE_CLANG_CUDA_VARIABLES_H

#include <clang/AST/Attr.h>
#include <clang/Basic/DiagnosticSema.h>
#include <clang/Sema/Sema.h>

namespace heddle
{

using namespace clang;

inline constexpr StringRef unconstructed_mark = "heddle.shared";

inline bool may_need_construction(const VarDecl *variable)
{
    const QualType element = variable->getASTContext().getBaseElementType(variable->getType());
    const CXXRecordDecl *record = element->getAsCXXRecordDecl();
    return element->isDependentType() || (record && !(record->hasDefinition() && record->isTrivial()));
}

// An object that may have a constructor passes for `extern` until clang has checked the code around it.
inline void declare_shared(Sema &sema, VarDecl *variable)
{
    ASTContext &context = sema.getASTContext();
    const bool is_disguised =
        !variable->hasExternalStorage() && !variable->isStaticDataMember() && may_need_construction(variable);
    if (!is_disguised || !variable->isLocalVarDecl())
        variable->addAttr(CUDASharedAttr::Create(context, variable->getLocation()));
    if (!is_disguised)
        return;
    variable->addAttr(AnnotateAttr::CreateImplicit(context, unconstructed_mark, nullptr, 0));
    if (variable->isLocalVarDecl()) {
        variable->setStorageClass(SC_Extern);
        variable->setCachedLinkage(Linkage::None);
    } else {
        variable->setCachedLinkage(Linkage::Internal);
        variable->setStorageClass(SC_Extern);
    }
}

// Before code is generated for it. A template keeps the disguise, for its instances.
inline void reveal_shared(Sema &sema, VarDecl *variable)
{
    const auto *mark = variable->getAttr<AnnotateAttr>();
    if (!mark || mark->getAnnotation() != unconstructed_mark || variable->isTemplated())
        return;
    // For an `extern` one, clang has not instantiated the class.
    if (sema.RequireCompleteType(variable->getLocation(), variable->getType(),
                                 diag::err_typecheck_decl_incomplete_type))
        return;
    variable->dropAttr<AnnotateAttr>();
    variable->setStorageClass(SC_Static);
    variable->setCachedLinkage(variable->isLocalVarDecl() ? Linkage::None : Linkage::Internal);
    variable->addAttr(CUDASharedAttr::Create(variable->getASTContext(), variable->getLocation()));
    variable->addAttr(NoDestroyAttr::CreateImplicit(variable->getASTContext()));
}

inline void declare_managed(Sema &sema, VarDecl *variable)
{
    variable->addAttr(HIPManagedAttr::Create(sema.getASTContext(), variable->getLocation()));
    if (!variable->hasAttr<CUDADeviceAttr>())
        variable->addAttr(CUDADeviceAttr::Create(sema.getASTContext(), variable->getLocation()));
}

} // namespace heddle

#endif
