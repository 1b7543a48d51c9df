// A plugin for clang's device pass. clang gives a local variable that may escape a place that other threads
// can reach, and puts every private copy of it in the same place. That is meant for a directive that becomes
// a function of its own. In `simd`, `for`, `distribute` and the like, the copy so overwrites its original,
// and a reduction adds it to itself. A copy that does not name its original gets storage of its own.
#include <clang/AST/ASTConsumer.h>
#include <clang/AST/Attr.h>
#include <clang/AST/DynamicRecursiveASTVisitor.h>
#include <clang/AST/StmtOpenMP.h>
#include <clang/Frontend/FrontendPluginRegistry.h>

namespace
{

using namespace clang;

template <typename Copies> void separate(Copies copies)
{
    for (Expr *copy : copies)
        if (auto *reference = dyn_cast_or_null<DeclRefExpr>(copy))
            reference->getDecl()->dropAttr<OMPReferencedVarAttr>();
}

void separate_copies_of(OMPClause *clause)
{
    if (auto *uninitialized = dyn_cast<OMPPrivateClause>(clause))
        separate(uninitialized->private_copies());
    else if (auto *first = dyn_cast<OMPFirstprivateClause>(clause))
        separate(first->private_copies());
    else if (auto *last = dyn_cast<OMPLastprivateClause>(clause))
        separate(last->private_copies());
    else if (auto *reduction = dyn_cast<OMPReductionClause>(clause))
        separate(reduction->privates());
    else if (auto *linear = dyn_cast<OMPLinearClause>(clause))
        separate(linear->privates());
}

bool becomes_a_function(OpenMPDirectiveKind kind)
{
    return isOpenMPParallelDirective(kind) || isOpenMPTeamsDirective(kind) ||
           isOpenMPTargetExecutionDirective(kind) || isOpenMPTaskingDirective(kind);
}

class separator : public ASTConsumer, public DynamicRecursiveASTVisitor
{
  public:
    bool VisitOMPExecutableDirective(OMPExecutableDirective *directive) override
    {
        if (becomes_a_function(directive->getDirectiveKind()))
            return true;
        for (OMPClause *clause : directive->clauses())
            separate_copies_of(clause);
        if (auto *loop = dyn_cast<OMPLoopDirective>(directive))
            separate(loop->private_counters());
        return true;
    }

    // Code may be generated at once for what comes through these two.
    bool HandleTopLevelDecl(DeclGroupRef group) override
    {
        for (Decl *declaration : group)
            TraverseDecl(declaration);
        return true;
    }

    void HandleInlineFunctionDefinition(FunctionDecl *function) override
    {
        TraverseDecl(function);
    }

    // For what passes neither, such as a lambda in a member's initializer in a template.
    void HandleTranslationUnit(ASTContext &context) override
    {
        ShouldVisitTemplateInstantiations = ShouldVisitImplicitCode = true;
        TraverseAST(context);
    }
};

class separation : public PluginASTAction
{
  public:
    bool ParseArgs(const CompilerInstance &, const std::vector<std::string> &) override
    {
        return true;
    }

    ActionType getActionType() override
    {
        return AddBeforeMainAction;
    }

  protected:
    std::unique_ptr<ASTConsumer> CreateASTConsumer(CompilerInstance &, StringRef) override
    {
        return std::make_unique<separator>();
    }
};

const FrontendPluginRegistry::Add<separation> registration("heddle", "keeps private copies apart");

} // namespace
