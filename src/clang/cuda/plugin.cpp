// The plugin that `heddle nvcc` has clang load, so that it takes CUDA as nvcc does. Each header says where
// they differ.
#include <clang/AST/ASTMutationListener.h>
#include <clang/AST/DynamicRecursiveASTVisitor.h>
#include <clang/Basic/ParsedAttrInfo.h>
#include <clang/Frontend/CompilerInstance.h>
#include <clang/Frontend/FrontendPluginRegistry.h>
#include <clang/Sema/ParsedAttr.h>
#include <clang/Sema/SemaConsumer.h>
#include <llvm/Passes/PassBuilder.h>

#include "clang/cuda/cuda_view.h"
#include "clang/cuda/execution_spaces.h"
#include "clang/cuda/registration.h"
#include "clang/cuda/spellings.h"
#include "clang/cuda/variables.h"

namespace
{

using namespace clang;

// An attribute is the one way to see a declaration before clang has checked it.
template <typename Subject, void (*apply)(Sema &, Subject *), const char *name>
struct attribute : ParsedAttrInfo {
    attribute()
    {
        static constexpr Spelling spelling[] = {{ParsedAttr::AS_GNU, name}};
        Spellings = spelling;
        IsSupportedByPragmaAttribute = true;
    }

    void getPragmaAttributeMatchRules(SmallVectorImpl<std::pair<attr::SubjectMatchRule, bool>> &rules,
                                      const LangOptions &) const override
    {
        rules.emplace_back(attr::SubjectMatchRule_function, true);
    }

    AttrHandling handleDeclAttribute(Sema &sema, Decl *declaration, const ParsedAttr &) const override
    {
        if (auto *subject = dyn_cast<Subject>(declaration); subject && !isa<ParmVarDecl>(declaration))
            apply(sema, subject);
        return AttributeApplied;
    }
};

class finisher : public DynamicRecursiveASTVisitor
{
    Sema *sema;
    llvm::DenseSet<FunctionDecl *> *seemingly_inline;

  public:
    finisher(Sema &analysis, llvm::DenseSet<FunctionDecl *> &functions)
        : sema(&analysis), seemingly_inline(&functions)
    {
        ShouldWalkTypesOfTypeLocs = false;
    }

    bool VisitVarDecl(VarDecl *variable) override
    {
        heddle::reveal_shared(*sema, variable);
        heddle::settle_name(variable);
        return true;
    }

    bool VisitFunctionDecl(FunctionDecl *function) override
    {
        if (sema->getLangOpts().CUDAIsDevice)
            heddle::forget_host_calls(*sema, function);
        if (seemingly_inline->erase(function))
            function->setImplicitlyInline(false);
        return true;
    }

    bool VisitLambdaExpr(LambdaExpr *lambda) override
    {
        return VisitFunctionDecl(lambda->getCallOperator());
    }
};

// NOLINTNEXTLINE(misc-multiple-inheritance): both are interfaces of clang
class listener : public SemaConsumer, public ASTMutationListener
{
    Sema *sema = nullptr;
    bool is_in_assembly = false;
    llvm::DenseSet<FunctionDecl *> seemingly_inline;

    void watch(Token &token)
    {
        if (token.isOneOf(tok::kw_asm, tok::colon, tok::coloncolon, tok::r_paren))
            is_in_assembly = token.is(tok::kw_asm);
        if (is_in_assembly && token.is(tok::string_literal))
            heddle::escape_registers(sema->getPreprocessor(), token);
        // NOLINTNEXTLINE(misc-const-correctness): it is changed through the set
        if (FunctionDecl *function =
                sema->getLangOpts().CUDAIsDevice ? heddle::defer_reports(*sema) : nullptr)
            seemingly_inline.insert(function);
        // That of heddle/device.h.
        if (token.is(tok::eof))
            llvm::erase_if(sema->PragmaAttributeStack, [](const Sema::PragmaAttributeGroup &group) {
                return group.Namespace && group.Namespace->getName() == "heddle";
            });
    }

  public:
    void InitializeSema(Sema &analysis) override
    {
        sema = &analysis;
        // The token is the one that the parser is about to get.
        sema->getPreprocessor().setTokenWatcher(
            [this](const Token &token) { watch(const_cast<Token &>(token)); });
    }

    ASTMutationListener *GetASTMutationListener() override
    {
        return this;
    }

    void DeclarationMarkedUsed(const Decl *declaration) override
    {
        if (sema && sema->getLangOpts().CUDAIsDevice)
            heddle::mark_if_host_function(*sema, declaration);
    }

    // Code may be generated at once for what comes through these two, the instances of templates among it.
    bool HandleTopLevelDecl(DeclGroupRef group) override
    {
        for (Decl *declaration : group)
            finisher(*sema, seemingly_inline).TraverseDecl(declaration);
        return true;
    }

    void HandleInlineFunctionDefinition(FunctionDecl *function) override
    {
        finisher(*sema, seemingly_inline).TraverseDecl(function);
    }
};

class adapting : public PluginASTAction
{
    std::string unit;

  public:
    bool ParseArgs(const CompilerInstance &, const std::vector<std::string> &arguments) override
    {
        unit = arguments.empty() ? "" : arguments.front();
        return true;
    }

    ActionType getActionType() override
    {
        return AddBeforeMainAction;
    }

    std::unique_ptr<ASTConsumer> CreateASTConsumer(CompilerInstance &compiler, StringRef) override
    {
        SourceManager &sources = compiler.getSourceManager();
        if (const OptionalFileEntryRef file = sources.getFileEntryRefForID(sources.getMainFileID()))
            heddle::respell(sources, compiler.getLangOpts(), *file);
        compiler.getPreprocessor().addPPCallbacks(
            std::make_unique<heddle::include_watcher>(compiler.getPreprocessor()));
        compiler.getCodeGenOpts().PassBuilderCallbacks.emplace_back(
            [number = unit](llvm::PassBuilder &builder) {
                builder.registerPipelineStartEPCallback(
                    [number](llvm::ModulePassManager &passes, llvm::OptimizationLevel) {
                        passes.addPass(heddle::mend_registration(number));
                    });
            });
        return std::make_unique<listener>();
    }
};

constexpr char function_name[] = "heddle_function", shared_name[] = "heddle_shared",
               managed_name[] = "heddle_managed";

// NOLINTBEGIN(bugprone-throwing-static-initialization,cert-err58-cpp): clang finds plugins only so
const FrontendPluginRegistry::Add<adapting> registration("heddle", "takes CUDA as nvcc does");
const ParsedAttrInfoRegistry::Add<attribute<FunctionDecl, heddle::merge_execution_spaces, function_name>>
    functions(function_name, "");
const ParsedAttrInfoRegistry::Add<attribute<VarDecl, heddle::declare_shared, shared_name>> shared(shared_name,
                                                                                                  "");
const ParsedAttrInfoRegistry::Add<attribute<VarDecl, heddle::declare_managed, managed_name>>
    managed(managed_name, "");
const PragmaHandlerRegistry::Add<heddle::cuda_view_pragma> view("heddle_cuda_view", "");
// NOLINTEND(bugprone-throwing-static-initialization,cert-err58-cpp)

} // namespace
