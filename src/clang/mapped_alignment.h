// The runtime keeps the host's alignment of mapped storage up to a limit, and has to be told of any above it.
#ifndef HEDDLE_CLANG_MAPPED_ALIGNMENT_H
#define HEDDLE_CLANG_MAPPED_ALIGNMENT_H

#include "abi/kernel.h"
#include "clang/captures.h"
#include "clang/items.h"

namespace heddle
{

// The base of a pointer's section is what it points to.
inline void add_alignment(const site &at, item_list &list, Expr *variable_use, bool is_through_pointer)
{
    const builder &build = at.build;
    const ASTContext &context = build.context();
    const QualType type =
        is_through_pointer ? variable_use->getType()->getPointeeType() : variable_use->getType();
    if (type->isIncompleteType())
        return;
    const CharUnits alignment = is_through_pointer
                                    ? context.getTypeAlignInChars(type)
                                    : context.getDeclAlign(variable_named_by(variable_use), true);
    if (alignment.getQuantity() <= HEDDLE_MEMORY_ALIGNMENT)
        return;
    Expr *use = seen_from_outside(build, list.directive, variable_use);
    Expr *base = is_through_pointer ? build.pointer_at(build.bytes_of(use)) : build.bytes_of(use);
    list.items.push_back(own_item(
        at, {base, base, build.number(alignment.getQuantity()), HEDDLE_ITEM_ALIGNMENT}, OMPC_MAP_alloc, use));
}

inline void pass_on_alignments(const site &at, item_list &list)
{
    if (!list.directive || !isOpenMPTargetMapEnteringDirective(list.directive->getDirectiveKind()))
        return;
    for (const list_item &item : std::vector(list.items)) {
        Expr *root = item.path.back().getAssociatedExpression();
        if (variable_named_by(root))
            add_alignment(at, list, root, item.path.size() > 1 && root->getType()->isPointerType());
    }
    for (const auto *clause : list.directive->getClausesOfKind<OMPFirstprivateClause>())
        for (Expr *item : const_cast<OMPFirstprivateClause *>(clause)->varlist())
            add_alignment(at, list, item, false);
}

} // namespace heddle

#endif
