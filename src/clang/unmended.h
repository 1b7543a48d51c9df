// Warns of the clauses that clang 22 compiles to wrong code, and that Heddle cannot mend.
#ifndef HEDDLE_CLANG_UNMENDED_H
#define HEDDLE_CLANG_UNMENDED_H

#include <clang/AST/DeclOpenMP.h>
#include <clang/AST/StmtOpenMP.h>
#include <clang/Basic/Diagnostic.h>
#include <llvm/ADT/DenseSet.h>

namespace heddle
{

using namespace clang;

// Null if there is none, here and below.
inline const char *fault_of_initialized(const Expr *item, const OMPExecutableDirective *directive)
{
    const QualType type = item->getType();
    if (type->isDependentType())
        return nullptr;
    const bool is_passed_as_value = type->isScalarType() && !type->isAnyComplexType();
    if (directive->hasClausesOfKind<OMPNowaitClause>() && !is_passed_as_value)
        return "clang copies this when the deferred region starts, and not here; leave it unchanged until "
               "then";
    const auto *reference = dyn_cast<DeclRefExpr>(item);
    if (directive->getDirectiveKind() == llvm::omp::OMPD_target && is_passed_as_value && reference &&
        isa<OMPCapturedExprDecl>(reference->getDecl()))
        return "clang gives the region a wrong value of this member; copy it to a local variable";
    return nullptr;
}

inline const char *fault_of(const OMPClause *clause, const OMPExecutableDirective *directive)
{
    const OpenMPDirectiveKind kind = directive->getDirectiveKind();
    const auto *first = dyn_cast<OMPFirstprivateClause>(clause);
    if (first && !first->isImplicit() && isOpenMPTargetExecutionDirective(kind))
        for (const Expr *item : first->varlist())
            if (const char *fault = fault_of_initialized(item, directive))
                return fault;
    const auto *last = dyn_cast<OMPLastprivateClause>(clause);
    if (last && last->getKind() == OMPC_LASTPRIVATE_conditional)
        return "clang gets this clause right only if the loop runs once in the whole program; use a max "
               "reduction of the index instead";
    const auto *reduction = dyn_cast<OMPReductionClause>(clause);
    if (reduction && reduction->getModifier() == OMPC_REDUCTION_inscan &&
        (kind == llvm::omp::OMPD_for || kind == llvm::omp::OMPD_for_simd))
        return "clang gets this scan wrong for a team of several threads; use 'parallel for' or 'simd' "
               "instead";
    return nullptr;
}

// -Werror does not make errors of a plugin's warnings.
class warner
{
    DiagnosticsEngine *diagnostics;
    llvm::DenseSet<SourceLocation> warned;

  public:
    explicit warner(DiagnosticsEngine &engine) : diagnostics(&engine) {}

    void examine(const OMPExecutableDirective *directive)
    {
        for (const OMPClause *clause : directive->clauses()) {
            const char *fault = fault_of(clause, directive);
            if (fault && warned.insert(clause->getBeginLoc()).second)
                diagnostics->Report(clause->getBeginLoc(),
                                    diagnostics->getCustomDiagID(DiagnosticsEngine::Warning, "heddle: %0"))
                    << fault;
        }
    }
};

} // namespace heddle

#endif
