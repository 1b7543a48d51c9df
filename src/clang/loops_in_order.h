// Scans and conditional lastprivate both give what the loop would give if one thread ran it in order. clang's
// parallel forms drop a scan's starting value, keep a copy of every element on the stack, and have one record
// of the last assignment for all executions of a loop. So one thread does run such a loop, on the variable
// itself.
#ifndef HEDDLE_CLANG_LOOPS_IN_ORDER_H
#define HEDDLE_CLANG_LOOPS_IN_ORDER_H

#include "clang/region_globals.h"

namespace heddle
{

// Returns false if the program has said which thread runs which iteration.
inline bool run_in_order(const site &at, OMPLoopDirective *loop)
{
    const OpenMPDirectiveKind kind = loop->getDirectiveKind();
    const auto *schedule = loop->getSingleClause<OMPScheduleClause>();
    if (isOpenMPTaskLoopDirective(kind) || isOpenMPGenericLoopDirective(kind) ||
        (schedule && schedule->getScheduleKind() == OMPC_SCHEDULE_static) ||
        isOpenMPDistributeDirective(kind))
        return false;
    ASTContext &context = at.build.context();
    const SourceLocation place = at.build.location();
    SmallVector<OMPClause *> clauses(loop->clauses());
    llvm::erase_if(clauses,
                   llvm::IsaPred<OMPScheduleClause, OMPSafelenClause, OMPSimdlenClause, OMPOrderClause>);
    if (isOpenMPWorksharingDirective(kind))
        clauses.push_back(new (context) OMPScheduleClause(
            place, place, place, place, place, OMPC_SCHEDULE_dynamic,
            at.build.value_of(loop->getNumIterations()), nullptr, OMPC_SCHEDULE_MODIFIER_monotonic, place,
            OMPC_SCHEDULE_MODIFIER_unknown, place));
    if (isOpenMPSimdDirective(kind))
        clauses.push_back(new (context)
                              OMPSafelenClause(at.build.number(1, context.IntTy), place, place, place));
    set_clauses(context, loop, clauses);
    return true;
}

// A variable that is also firstprivate keeps its copy, and the one thread's is the last.
inline OMPClause *without_conditional_copies(const site &at, const OMPLoopDirective *loop,
                                             OMPLastprivateClause *clause)
{
    SmallVector<Expr *> items, sources, destinations, assignments;
    for (const auto [item, source, destination, assignment] :
         llvm::zip(clause->varlist(), clause->source_exprs(), clause->destination_exprs(),
                   clause->assignment_ops())) {
        if (!names<OMPFirstprivateClause>(loop, variable_named_by(item)))
            continue;
        items.push_back(item);
        sources.push_back(source);
        destinations.push_back(destination);
        assignments.push_back(assignment);
    }
    auto *plain = OMPLastprivateClause::Create(at.build.context(), clause->getBeginLoc(),
                                               clause->getLParenLoc(), clause->getEndLoc(), items, sources,
                                               destinations, assignments, OMPC_LASTPRIVATE_unknown, {}, {},
                                               clause->getPreInitStmt(), clause->getPostUpdateExpr());
    plain->setPrivateCopies(SmallVector<Expr *>(items.size()));
    return plain;
}

inline bool is_conditional(const OMPClause *clause)
{
    const auto *last = dyn_cast<OMPLastprivateClause>(clause);
    return last && last->getKind() == OMPC_LASTPRIVATE_conditional;
}

inline void run_conditional_in_order(const site &at, OMPExecutableDirective *directive)
{
    const auto *found = llvm::find_if(directive->clauses(), is_conditional);
    if (found == directive->clauses().end())
        return;
    auto *loop = dyn_cast<OMPLoopDirective>(directive);
    if (!loop || !run_in_order(at, loop)) {
        refuse(at, (*found)->getBeginLoc(),
               "'lastprivate(conditional:)' works only on a 'for' or 'simd' loop without a static "
               "schedule; remove the schedule, or find the last index with 'reduction(max:)'");
        return;
    }
    for (OMPClause *&clause : loop->Data->getClauses())
        if (is_conditional(clause))
            clause = without_conditional_copies(at, loop, cast<OMPLastprivateClause>(clause));
}

// The statements around a scan's input phase.
struct input_phase {
    SmallVector<Stmt *> before, after;
};

// The input phase starts from the identity, and what it leaves is combined with the total so far. That
// differs from working on the total only if the phase does more than apply the operator. For arrays and the
// program's own operators, clang's expressions for the two steps mean nothing outside its code for
// reductions.
inline void add_combination(const builder &build, Expr *item, Expr *left, Expr *right, Expr *combiner,
                            input_phase &phase)
{
    VarDecl *total = variable_named_by(left), *input = variable_named_by(right),
            *original = variable_named_by(item);
    if (!original || !item->getType()->isScalarType() || isa<CallExpr>(combiner->IgnoreImplicit()))
        return;
    Expr *shared = build.name(original, true);
    phase.before.append({build.declaration(total), build.declaration(input), build.assignment(left, shared),
                         build.assignment(shared, right)});
    phase.after.append({build.assignment(right, shared), combiner, build.assignment(shared, left)});
}

// Finds the block that has the `scan` directive.
inline bool replace_scan(const builder &build, Stmt *&code, const input_phase &phase)
{
    if (!code || isa<OMPExecutableDirective, Expr>(code))
        return false;
    auto *block = dyn_cast<CompoundStmt>(code);
    Stmt **scan = block ? llvm::find_if(block->body(), llvm::IsaPred<OMPScanDirective>) : nullptr;
    if (!block || scan == block->body_end())
        return llvm::any_of(code->children(),
                            [&](Stmt *&child) { return replace_scan(build, child, phase); });
    const bool is_inclusive = cast<OMPScanDirective>(*scan)->hasClausesOfKind<OMPInclusiveClause>();
    SmallVector<Stmt *> statements(is_inclusive ? phase.before : SmallVector<Stmt *>());
    statements.append(block->body_begin(), scan);
    statements.append(is_inclusive ? phase.after : phase.before);
    statements.append(scan + 1, block->body_end());
    if (!is_inclusive)
        statements.append(phase.after);
    code = CompoundStmt::Create(build.context(), statements, block->getStoredFPFeaturesOrDefault(),
                                block->getLBracLoc(), block->getRBracLoc());
    return true;
}

inline bool is_scan(const OMPClause *clause)
{
    const auto *reduction = dyn_cast<OMPReductionClause>(clause);
    return reduction && reduction->getModifier() == OMPC_REDUCTION_inscan;
}

// A scan has no schedule clause. clang runs that of `simd` alone in order by itself.
inline void run_scan_in_order(const site &at, OMPExecutableDirective *directive)
{
    auto *loop = dyn_cast<OMPLoopDirective>(directive);
    if (!loop || isa<OMPSimdDirective>(loop) || llvm::none_of(loop->clauses(), is_scan) ||
        !run_in_order(at, loop))
        return;
    input_phase phase;
    for (OMPClause *&clause : loop->Data->getClauses()) {
        if (!is_scan(clause))
            continue;
        auto *scan = cast<OMPReductionClause>(clause);
        if (scan->getPostUpdateExpr())
            refuse(at, scan->getBeginLoc(),
                   "a scan cannot write back a bit-field; name a local variable instead");
        for (const auto [item, left, right, combiner] :
             llvm::zip(scan->varlist(), scan->lhs_exprs(), scan->rhs_exprs(), scan->reduction_ops()))
            add_combination(at.build, item, left, right, combiner, phase);
        // These are clang's buffers, and their length.
        drop_captures(
            at.build.context(), loop, [&](const CapturedStmt::Capture &capture, const FieldDecl *field) {
                if (capture.capturesVariableArrayType())
                    return isa<OpaqueValueExpr>(field->getCapturedVLAType()->getSizeExpr()->IgnoreImpCasts());
                return !capture.capturesThis() && llvm::any_of(scan->copy_array_temps(), [&](Expr *buffer) {
                    return variable_named_by(buffer) == capture.getCapturedVar();
                });
            });
        // These are the variables that stand for members.
        clause = clause_that_declares(at.build.context(), scan->getPreInitStmt());
    }
    Stmt *nest = loop->getRawStmt();
    replace_scan(at.build, nest, phase);
}

} // namespace heddle

#endif
