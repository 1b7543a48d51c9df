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

namespace
{

using namespace clang;
using heddle::construct;

class mender : public DynamicRecursiveASTVisitor
{
    Sema *sema;
    heddle::translation_unit *unit;
    DeclContext *function;
    llvm::DenseSet<const void *> repaired;
    SmallVector<VarDecl *> globals;
    SmallVector<OMPDeclareMapperDecl *> local_mappers;
    SmallVector<size_t> mappers_before_blocks;

    // After an error of clang's own, parts of it may be missing. A warning that -Werror has raised does no
    // harm.
    [[nodiscard]] bool is_tree_sound() const
    {
        return !sema->getDiagnostics().hasUnrecoverableErrorOccurred() ||
               sema->getDiagnostics().getNumErrors() == unit->refusals;
    }

    [[nodiscard]] heddle::site site_at(SourceLocation location) const
    {
        return {sema, unit, function, {sema->getASTContext(), location}, local_mappers};
    }

    template <typename Form, typename Node>
    void apply(Form construct::*form, Node &&node, SourceLocation location)
    {
        const heddle::sides side = sema->getLangOpts().OpenMPIsTargetDevice ? heddle::DEVICE : heddle::HOST;
        for (const construct &row : heddle::constructs)
            if (row.*form && (row.on & side) && is_tree_sound())
                (row.*form)(site_at(location), node);
    }

    template <typename Holder> void repair_items(Holder *holder, heddle::item_list list)
    {
        if (sema->getLangOpts().OpenMPIsTargetDevice || !is_tree_sound())
            return;
        const heddle::site at = site_at(holder->getBeginLoc());
        heddle::read_clauses(at, holder->Data->getClauses(), list);
        apply(&construct::items, list, holder->getBeginLoc());
        if (!list.items.empty())
            heddle::set_clauses(sema->getASTContext(), holder, heddle::clauses_of(at, list));
    }

    // A template is left as it is, since clang builds each instance from it anew.
    bool is_due(const void *node)
    {
        return !function->isDependentContext() && repaired.insert(node).second;
    }

  public:
    mender(Sema &analysis, heddle::translation_unit &options)
        : sema(&analysis), unit(&options), function(analysis.getASTContext().getTranslationUnitDecl())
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
        if (!function->isDependentContext())
            apply(&construct::lambda, lambda, lambda->getBeginLoc());
        VisitFunctionDecl(lambda->getCallOperator());
        const llvm::SaveAndRestore<DeclContext *> outer(function, lambda->getCallOperator());
        return DynamicRecursiveASTVisitor::TraverseLambdaExpr(lambda);
    }

    bool dataTraverseStmtPre(Stmt *statement) override
    {
        if (isa<CompoundStmt>(statement))
            mappers_before_blocks.push_back(local_mappers.size());
        return true;
    }

    bool dataTraverseStmtPost(Stmt *statement) override
    {
        if (isa<CompoundStmt>(statement))
            local_mappers.truncate(mappers_before_blocks.pop_back_val());
        auto *directive = dyn_cast<OMPExecutableDirective>(statement);
        // One such as `barrier` has neither clauses nor code.
        if (directive && directive->Data && is_due(directive)) {
            apply(&construct::directive, directive, directive->getBeginLoc());
            repair_items(directive, {.directive = directive});
        }
        return true;
    }

    bool VisitOMPDeclareMapperDecl(OMPDeclareMapperDecl *mapper) override
    {
        if (mapper->getLocation().isInvalid())
            return true;
        if (is_due(mapper))
            repair_items(mapper, {.mapper = mapper});
        if (mapper->getDeclContext()->isFunctionOrMethod())
            local_mappers.push_back(mapper);
        return true;
    }

    bool VisitCallExpr(CallExpr *call) override
    {
        if (!function->isDependentContext() && !call->isInstantiationDependent())
            apply(&construct::call, call, call->getBeginLoc());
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
    heddle::translation_unit unit;
    heddle::template_marker templates;
    std::unique_ptr<mender> visitor;

  public:
    explicit listener(heddle::translation_unit options) : unit(std::move(options)) {}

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
    heddle::translation_unit unit;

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
