// The plugin that clang loads for both its passes. It sees each declaration before code is generated for it,
// and applies the repairs of constructs.h. The other files here are headers, as each source file would take
// many seconds over clang's own.
#include <clang/AST/DynamicRecursiveASTVisitor.h>
#include <clang/Frontend/CompilerInstance.h>
#include <clang/Frontend/FrontendPluginRegistry.h>
#include <clang/Sema/SemaConsumer.h>
#include <llvm/Support/SaveAndRestore.h>

#include "clang/constructs.h"
#include "clang/tokens.h"
#include "clang/unmended.h"

namespace
{

using namespace clang;
using heddle::construct;

class mender : public DynamicRecursiveASTVisitor
{
    Sema *sema;
    const heddle::unit_options *unit;
    heddle::warner warner;
    DeclContext *function;
    llvm::DenseSet<const void *> repaired;
    SmallVector<VarDecl *> globals;

    template <typename Node>
    void apply(void (*construct::*form)(const heddle::site &, Node *), Node *node, SourceLocation location)
    {
        const heddle::sides side = sema->getLangOpts().OpenMPIsTargetDevice ? heddle::DEVICE : heddle::HOST;
        const heddle::site at = {sema, unit, function, {sema->getASTContext(), location}};
        for (const construct &row : heddle::constructs)
            if (row.*form && (row.on & side) && !sema->getDiagnostics().hasUnrecoverableErrorOccurred())
                (row.*form)(at, node);
    }

    // A template is left as it is, since clang builds each instance from it anew.
    bool is_due(const void *node)
    {
        return !function->isDependentContext() && repaired.insert(node).second;
    }

  public:
    mender(Sema &analysis, const heddle::unit_options &options)
        : sema(&analysis), unit(&options), warner(analysis.getDiagnostics()),
          function(analysis.getASTContext().getTranslationUnitDecl())
    {
        ShouldWalkTypesOfTypeLocs = false;
    }

    bool TraverseDecl(Decl *declaration) override
    {
        auto *context =
            isa_and_nonnull<FunctionDecl, TagDecl>(declaration) ? cast<DeclContext>(declaration) : function;
        const llvm::SaveAndRestore outer(function, context);
        return DynamicRecursiveASTVisitor::TraverseDecl(declaration);
    }

    bool TraverseLambdaExpr(LambdaExpr *lambda) override
    {
        const llvm::SaveAndRestore<DeclContext *> outer(function, lambda->getCallOperator());
        return DynamicRecursiveASTVisitor::TraverseLambdaExpr(lambda);
    }

    bool dataTraverseStmtPost(Stmt *statement) override
    {
        auto *directive = dyn_cast<OMPExecutableDirective>(statement);
        if (directive && is_due(directive)) {
            if (sema->getLangOpts().OpenMPIsTargetDevice)
                warner.examine(directive);
            apply(&construct::directive, directive, directive->getBeginLoc());
        }
        return true;
    }

    bool VisitVarDecl(VarDecl *variable) override
    {
        if (variable->isTemplated() || variable->getType()->isDependentType() || !is_due(variable))
            return true;
        if (variable->hasGlobalStorage())
            globals.push_back(variable);
        else
            apply(&construct::variable, variable, variable->getLocation());
        return true;
    }

    bool VisitFunctionDecl(FunctionDecl *declaration) override
    {
        if (is_due(declaration))
            apply(&construct::function, declaration, declaration->getLocation());
        return true;
    }

    void finish()
    {
        ShouldVisitTemplateInstantiations = ShouldVisitImplicitCode = true;
        TraverseAST(sema->getASTContext());
        // Repairs add globals of their own, which are not for this list.
        for (VarDecl *global : std::exchange(globals, {}))
            apply(&construct::global, global, global->getLocation());
    }
};

class listener : public SemaConsumer
{
    heddle::unit_options unit;
    heddle::template_marker templates;
    std::unique_ptr<mender> visitor;

  public:
    explicit listener(heddle::unit_options options) : unit(std::move(options)) {}

    void InitializeSema(Sema &sema) override
    {
        visitor = std::make_unique<mender>(sema, unit);
        heddle::watch_tokens(sema, templates);
        heddle::allow_variable_lengths(sema.getASTContext());
    }

    ASTMutationListener *GetASTMutationListener() override
    {
        return &templates;
    }

    // Code may be generated at once for what comes through these two.
    bool HandleTopLevelDecl(DeclGroupRef group) override
    {
        for (Decl *declaration : group)
            visitor->TraverseDecl(declaration);
        return true;
    }

    void HandleInlineFunctionDefinition(FunctionDecl *function) override
    {
        visitor->TraverseDecl(function);
    }

    // For what passes neither, such as a lambda in a member's initializer in a template.
    void HandleTranslationUnit(ASTContext &) override
    {
        if (visitor)
            visitor->finish();
    }
};

class mending : public PluginASTAction
{
    heddle::unit_options unit;

  public:
    bool ParseArgs(const CompilerInstance &, const std::vector<std::string> &arguments) override
    {
        for (StringRef argument : arguments) {
            unit.is_for_library |= argument == "library";
            if (argument.consume_front("command="))
                unit.command = argument;
        }
        return true;
    }

    ActionType getActionType() override
    {
        return AddBeforeMainAction;
    }

    std::unique_ptr<ASTConsumer> CreateASTConsumer(CompilerInstance &, StringRef) override
    {
        return std::make_unique<listener>(unit);
    }
};

// NOLINTNEXTLINE(bugprone-throwing-static-initialization,cert-err58-cpp): clang finds plugins only so
const FrontendPluginRegistry::Add<mending> registration("heddle", "repairs what clang would compile wrongly");

} // namespace
