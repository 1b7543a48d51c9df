// Warns of the clauses that clang 22 compiles to wrong code, on the host too, and that Heddle cannot mend.
#ifndef HEDDLE_CLANG_UNMENDED_H
#define HEDDLE_CLANG_UNMENDED_H

#include <clang/AST/StmtOpenMP.h>
#include <clang/Basic/Diagnostic.h>
#include <llvm/ADT/DenseSet.h>

namespace heddle
{

using namespace clang;

// Null if there is none.
inline const char *fault_of(const OMPClause *clause, OpenMPDirectiveKind directive)
{
    const auto *last = dyn_cast<OMPLastprivateClause>(clause);
    if (last && last->getKind() == OMPC_LASTPRIVATE_conditional)
        return "clang gets this clause right only if the loop runs once in the whole program; use a max "
               "reduction of the index instead";
    const auto *reduction = dyn_cast<OMPReductionClause>(clause);
    if (reduction && reduction->getModifier() == OMPC_REDUCTION_inscan &&
        (directive == llvm::omp::OMPD_for || directive == llvm::omp::OMPD_for_simd))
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
            const char *fault = fault_of(clause, directive->getDirectiveKind());
            if (fault && warned.insert(clause->getBeginLoc()).second)
                diagnostics->Report(clause->getBeginLoc(),
                                    diagnostics->getCustomDiagID(DiagnosticsEngine::Warning, "heddle: %0"))
                    << fault;
        }
    }
};

} // namespace heddle

#endif
