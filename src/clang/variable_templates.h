// clang overlooks a variable template in a `declare target` block. It settles how a region gets a variable at
// the first use, so each instance has to be marked as it is made.
#ifndef HEDDLE_CLANG_VARIABLE_TEMPLATES_H
#define HEDDLE_CLANG_VARIABLE_TEMPLATES_H

#include <clang/AST/ASTMutationListener.h>
#include <clang/Sema/SemaOpenMP.h>

#include "clang/declared_variables.h"

namespace heddle
{

class template_marker : public ASTMutationListener
{
    llvm::DenseSet<SourceLocation> declared; // where the `template` keywords in such blocks are

  public:
    // The block has ended by the time that its declarations reach the plugin.
    void note(Sema &sema, const Token &previous)
    {
        // The parser is a token ahead, so at the keyword itself the block may not have begun.
        if (previous.is(tok::kw_template) && sema.OpenMP().isInOpenMPDeclareTargetContext())
            declared.insert(previous.getLocation());
    }

    using ASTMutationListener::AddedCXXTemplateSpecialization;

    void AddedCXXTemplateSpecialization(const VarTemplateDecl *pattern,
                                        const VarTemplateSpecializationDecl *instance) override
    {
        if (declared.contains(pattern->getTemplateParameters()->getTemplateLoc()))
            mark_declare_target(const_cast<VarTemplateSpecializationDecl *>(instance));
    }
};

} // namespace heddle

#endif
