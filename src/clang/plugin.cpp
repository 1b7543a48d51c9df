// The plugin for clang's device pass. It sees each declaration before code is generated for it. The other
// files here are headers, as each source file would take many seconds over clang's own.
#include <clang/AST/ASTConsumer.h>
#include <clang/AST/DynamicRecursiveASTVisitor.h>
#include <clang/Frontend/CompilerInstance.h>
#include <clang/Frontend/FrontendPluginRegistry.h>

#include "clang/private_copies.h"
#include "clang/unmended.h"

namespace
{

using namespace clang;

class mender : public DynamicRecursiveASTVisitor
{
    heddle::warner warner;

  public:
    explicit mender(DiagnosticsEngine &diagnostics) : warner(diagnostics) {}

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
};

class listener : public ASTConsumer
{
    mender visitor;

  public:
    explicit listener(DiagnosticsEngine &diagnostics) : visitor(diagnostics) {}

    // Code may be generated at once for what comes through these two.
    bool HandleTopLevelDecl(DeclGroupRef group) override
    {
        for (Decl *declaration : group)
            visitor.TraverseDecl(declaration);
        return true;
    }

    void HandleInlineFunctionDefinition(FunctionDecl *function) override
    {
        visitor.TraverseDecl(function);
    }

    // For what passes neither, such as a lambda in a member's initializer in a template.
    void HandleTranslationUnit(ASTContext &context) override
    {
        visitor.ShouldVisitTemplateInstantiations = visitor.ShouldVisitImplicitCode = true;
        visitor.TraverseAST(context);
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

    std::unique_ptr<ASTConsumer> CreateASTConsumer(CompilerInstance &compiler, StringRef) override
    {
        return std::make_unique<listener>(compiler.getDiagnostics());
    }
};

// NOLINTNEXTLINE(bugprone-throwing-static-initialization,cert-err58-cpp): clang finds plugins only so
const FrontendPluginRegistry::Add<mending> registration("heddle", "mends faults of the device pass");

} // namespace
