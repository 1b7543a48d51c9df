// In a collapsed nest, an inner loop's bounds may depend on an outer counter. For the value that such a loop
// leaves in its counter, clang adds the most iterations that it ever has to its start after the outer loop
// has ended.
#ifndef HEDDLE_CLANG_FINAL_COUNTERS_H
#define HEDDLE_CLANG_FINAL_COUNTERS_H

#include "clang/site.h"

namespace heddle
{

// The loop's head alone, around this statement.
inline Stmt *head_of(const builder &build, ForStmt *loop, Expr *start, Stmt *body)
{
    const SourceLocation place = build.location();
    return new (build.context())
        ForStmt(build.context(), start, loop->getCond(), nullptr, loop->getInc(), body, place, place, place);
}

// Takes each outer counter to its last iteration, and then runs the loop's head. The optimizer does the
// counting.
inline Expr *final_value_by_counting(const site &at, const OMPLoopDirective *directive,
                                     ArrayRef<ForStmt *> loops)
{
    const builder &build = at.build;
    const ASTContext &context = build.context();
    const SourceLocation place = build.location();
    SmallVector<Stmt *> steps, restorations;
    for (const auto [loop, counter, start] :
         llvm::zip(loops.drop_back(), directive->counters(), directive->inits())) {
        VarDecl *saved = build.variable(at.function, "saved", counter->getType(), SC_Auto);
        VarDecl *last = build.variable(at.function, "last", counter->getType(), SC_Auto);
        steps.append({build.declaration(saved), build.declaration(last),
                      build.assignment(build.name(saved), counter),
                      build.assignment(build.name(last), counter),
                      head_of(build, loop, start, build.assignment(build.name(last), counter)),
                      build.assignment(counter, build.name(last))});
        restorations.push_back(build.assignment(counter, build.name(saved)));
    }
    steps.push_back(
        head_of(build, loops.back(), directive->inits()[loops.size() - 1], new (context) NullStmt(place)));
    steps.append(restorations);
    steps.push_back(new (context) NullStmt(place));
    return new (context)
        StmtExpr(CompoundStmt::Create(context, steps, {}, place, place), context.VoidTy, place, place, 0);
}

inline void count_final_values(const site &at, OMPExecutableDirective *directive)
{
    auto *nest = dyn_cast<OMPLoopDirective>(directive);
    if (!nest || nest->getLoopsNumber() < 2)
        return;
    SmallVector<ForStmt *> loops;
    OMPLoopBasedDirective::doForAllLoops(
        nest->getRawStmt(), true, nest->getLoopsNumber(), [&](unsigned level, Stmt *code) {
            auto *loop = dyn_cast<ForStmt>(code);
            if (!loop || !nest->counters()[level] || !nest->counters()[level]->getType()->isScalarType())
                return true;
            loops.push_back(loop);
            if (nest->dependent_counters()[level] && !isa_and_nonnull<DeclStmt>(loop->getInit()))
                nest->getFinals()[level] = final_value_by_counting(at, nest, loops);
            return false;
        });
}

} // namespace heddle

#endif
