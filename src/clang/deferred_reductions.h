// A task finds its copy of a reduction's variable by the thread that runs it, and a deferred region runs on
// none of the team's threads. So a region that takes part in a task reduction runs where it is generated.
#ifndef HEDDLE_CLANG_DEFERRED_REDUCTIONS_H
#define HEDDLE_CLANG_DEFERRED_REDUCTIONS_H

#include "clang/site.h"

namespace heddle
{

inline void reduce_without_deferral(const site &at, OMPExecutableDirective *directive)
{
    if (!is_kernel(directive) || !directive->hasClausesOfKind<OMPInReductionClause>())
        return;
    SmallVector<OMPClause *> clauses(directive->clauses());
    llvm::erase_if(clauses, llvm::IsaPred<OMPNowaitClause>);
    set_clauses(at.build.context(), directive, clauses);
}

} // namespace heddle

#endif
