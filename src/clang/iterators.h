// clang takes an item with an `iterator` modifier once, for whatever value the iterator has.
#ifndef HEDDLE_CLANG_ITERATORS_H
#define HEDDLE_CLANG_ITERATORS_H

#include "clang/items.h"

namespace heddle
{

inline OMPIteratorExpr *iterators_of(OMPClause *clause)
{
    Expr *modifier = nullptr;
    if (auto *map = dyn_cast<OMPMapClause>(clause))
        modifier = map->getIteratorModifier();
    else if (auto *to = dyn_cast<OMPToClause>(clause))
        modifier = to->getIteratorModifier();
    else if (auto *from = dyn_cast<OMPFromClause>(clause))
        modifier = from->getIteratorModifier();
    return modifier ? dyn_cast<OMPIteratorExpr>(modifier->IgnoreParenImpCasts()) : nullptr;
}

inline Stmt *loop_over(const builder &build, OMPIteratorExpr *iterators, unsigned index, Stmt *body)
{
    const ASTContext &context = build.context();
    const SourceLocation place = build.location();
    const OMPIteratorHelperData &helper = iterators->getHelper(index);
    helper.CounterVD->setInit(build.number(0, helper.CounterVD->getType()));
    Expr *goes_on = BinaryOperator::Create(
        context, build.as_long(build.name(helper.CounterVD)), build.as_long(helper.Upper), BO_LT,
        context.getLogicalOperationType(), VK_PRValue, OK_Ordinary, place, {});
    const SmallVector<Stmt *> turn = {build.declaration(cast<VarDecl>(iterators->getIteratorDecl(index))),
                                      helper.Update, body};
    return new (context)
        ForStmt(context, build.declaration(helper.CounterVD), goes_on, nullptr, helper.CounterUpdate,
                CompoundStmt::Create(context, turn, {}, place, place), place, place, place);
}

inline void refuse_map_iterators(const site &at, item_list &list)
{
    for (const list_item &item : list.items)
        if (isa_and_nonnull<OMPMapClause>(item.like) && iterators_of(item.like))
            refuse(at, item.expression->getExprLoc(),
                   "'map' cannot take an iterator; name a section, or map the items in a loop of 'target "
                   "enter data'");
}

inline Stmt **place_of(Stmt *code, const OMPExecutableDirective *directive)
{
    Stmt **place = nullptr;
    walk(code, [&](Stmt *parent) {
        for (Stmt *&child : parent->children())
            place = child == directive ? &child : place;
        return !place;
    });
    return place;
}

// The directive runs once for each value. Its clause loses the modifier as it is split into items.
inline void repeat_update(const site &at, OMPExecutableDirective *directive)
{
    const auto is_motion = llvm::IsaPred<OMPToClause, OMPFromClause>;
    for (OMPClause *clause : directive->clauses()) {
        OMPIteratorExpr *iterators = is_motion(clause) ? iterators_of(clause) : nullptr;
        if (!iterators)
            continue;
        Stmt **place = place_of(cast<Decl>(at.function)->getBody(), directive);
        if (!place || llvm::count_if(directive->clauses(), is_motion) > 1) {
            refuse(at, clause->getBeginLoc(), "a clause with an iterator needs a 'target update' of its own");
            return;
        }
        for (unsigned i = iterators->numOfIterators(); i-- > 0;)
            *place = loop_over(at.build, iterators, i, *place);
    }
}

} // namespace heddle

#endif
