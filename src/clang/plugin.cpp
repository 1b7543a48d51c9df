// The plugin for clang's device pass. It sees each declaration before code is generated for it. The other
// files here are headers, as each source file would take many seconds over clang's own.
#include <clang/AST/ASTConsumer.h>
#include <clang/AST/DynamicRecursiveASTVisitor.h>
#include <clang/Frontend/FrontendPluginRegistry.h>

#include "clang/private_copies.h"
#include "clang/unmended.h"

namespace
{

using namespace clang;

class mender : public ASTConsumer, public DynamicRecursiveASTVisitor
{
    heddle::warner warner;

  public:
    void Initialize(ASTContext &context) override
    {
        warner.diagnostics = &context.getDiagnostics();
    }

    bool VisitOMPExecutableDirective(OMPExecutableDirective *directive) override
    {
        heddle::mend_private_copies(directive);
        warner.examine(directive);
        return true;
    }

    bool VisitVarDecl(VarDecl *variable) override
    {
        heddle::keep_on_stack(variable);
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

class mending : public PluginASTAction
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
        return std::make_unique<mender>();
    }
};

const FrontendPluginRegistry::Add<mending> registration("heddle", "mends faults of the device pass");

} // namespace
