// The items of `map`, `to` and `from` clauses, as a list that repairs can change and add to.
//
// Each goes back as a clause of its own. That is a repair too: within a clause, clang sorts the items by
// their variables, but not their names and mappers.
#ifndef HEDDLE_CLANG_ITEMS_H
#define HEDDLE_CLANG_ITEMS_H

#include <clang/AST/ExprOpenMP.h>

#include "abi/repairs.h"
#include "clang/site.h"

namespace heddle
{

using component = OMPClauseMappableExprCommon::MappableComponent;
using component_list = OMPClauseMappableExprCommon::MappableExprComponentList;

struct list_item {
    OMPClause *like;          // the clause whose kind and modifiers it has; null for a plain `map`
    OpenMPMapClauseKind type; // for a `map`
    Expr *expression;
    ValueDecl *base;     // null for a member of `this`
    component_list path; // from the whole expression to its base
    QualType element;    // what a mapper would be for; null if none applies
    OMPDeclareMapperDecl *mapper = nullptr;
    bool is_own = false;
};

struct item_list {
    OMPExecutableDirective *directive = nullptr; // null in a mapper
    OMPDeclareMapperDecl *mapper = nullptr;
    SmallVector<OMPClause *> other_clauses = {};
    std::vector<list_item> items = {};
};

inline bool is_written(const list_item &item)
{
    return item.like && !item.like->isImplicit();
}

// That of an element, for a section.
inline QualType type_of_item(const Expr *expression)
{
    expression = expression->IgnoreParens();
    if (const auto *shaped = dyn_cast<OMPArrayShapingExpr>(expression))
        return shaped->getBase()->getType()->getPointeeType();
    return isa<ArraySectionExpr>(expression) ? ArraySectionExpr::getBaseOriginalType(expression)
                                             : expression->getType();
}

// Adds nothing unless it understands the whole clause.
template <typename Clause>
bool read_items(const site &at, Clause *clause, OpenMPMapClauseKind type, item_list &list)
{
    std::vector<list_item> items;
    for (const auto [index, expression] : llvm::enumerate(clause->varlist())) {
        Expr *reference = clause->getUDMapperRefs()[index];
        auto *mapper =
            reference ? dyn_cast<OMPDeclareMapperDecl>(cast<DeclRefExpr>(reference)->getDecl()) : nullptr;
        for (const auto &[base, path, misplaced_mapper] : clause->component_lists()) {
            if (path.front().getAssociatedExpression()->IgnoreParenCasts() != expression->IgnoreParenCasts())
                continue;
            items.push_back({clause, type, expression, const_cast<ValueDecl *>(base), component_list(path),
                             at.build.context().getBaseElementType(type_of_item(expression)), mapper});
            break;
        }
    }
    if (items.size() != clause->varlist_size())
        return false;
    llvm::append_range(list.items, items);
    return true;
}

inline void read_clauses(const site &at, ArrayRef<OMPClause *> clauses, item_list &list)
{
    for (OMPClause *clause : clauses) {
        bool is_read = false;
        if (auto *map = dyn_cast<OMPMapClause>(clause))
            is_read = read_items(at, map, map->getMapType(), list);
        else if (auto *to = dyn_cast<OMPToClause>(clause))
            is_read = read_items(at, to, OMPC_MAP_to, list);
        else if (auto *from = dyn_cast<OMPFromClause>(clause))
            is_read = read_items(at, from, OMPC_MAP_from, list);
        if (!is_read)
            list.other_clauses.push_back(clause);
    }
}

template <typename Clause>
OMPClause *motion_clause(ASTContext &context, const Clause *like, const list_item &item, Expr *mapper)
{
    SmallVector<OpenMPMotionModifierKind> modifiers(like->getMotionModifiers());
    llvm::replace(modifiers, OMPC_MOTION_MODIFIER_iterator, OMPC_MOTION_MODIFIER_unknown);
    return Clause::Create(context, {like->getBeginLoc(), like->getLParenLoc(), like->getEndLoc()},
                          item.expression, item.base, item.path, mapper, nullptr, modifiers,
                          like->getMotionModifiersLoc(), {}, {});
}

inline OMPClause *clause_for(const site &at, const list_item &item)
{
    ASTContext &context = at.build.context();
    const SourceLocation place = at.build.location();
    Expr *mapper = item.mapper ? DeclRefExpr::Create(context, {}, {}, item.mapper, false, place,
                                                     item.mapper->getType(), VK_LValue)
                               : nullptr;
    if (const auto *to = dyn_cast_or_null<OMPToClause>(item.like))
        return motion_clause(context, to, item, mapper);
    if (const auto *from = dyn_cast_or_null<OMPFromClause>(item.like))
        return motion_clause(context, from, item, mapper);
    const auto *map = cast_or_null<OMPMapClause>(item.like);
    const SmallVector<OpenMPMapModifierKind> no_modifiers(NumberOfOMPMapClauseModifiers,
                                                          OMPC_MAP_MODIFIER_unknown);
    const SmallVector<SourceLocation> nowhere(NumberOfOMPMapClauseModifiers);
    const SourceLocation begin = map ? map->getBeginLoc() : place;
    return OMPMapClause::Create(context, {begin, begin, begin}, item.expression, item.base, item.path, mapper,
                                nullptr, map ? map->getMapTypeModifiers() : no_modifiers, nowhere, {}, {},
                                item.type, map && map->isImplicitMapType(), map ? map->getMapLoc() : place);
}

inline SmallVector<OMPClause *> clauses_of(const site &at, const item_list &list)
{
    SmallVector<OMPClause *> clauses = list.other_clauses;
    for (const list_item &item : list.items)
        clauses.push_back(clause_for(at, item));
    return clauses;
}

// What the runtime is to get for an item. The first two are `char *`, and the size is a `long`.
struct item_values {
    Expr *base, *begin, *bytes;
    heddle_item_kind kind = HEDDLE_ITEM_OF_CLANG;
};

// clang takes the base from the last component and the rest from the first, and checks none against the
// other. Messages will call the item what `shown` prints as.
inline list_item own_item(const site &at, item_values values, OpenMPMapClauseKind type, Expr *shown)
{
    const builder &build = at.build;
    const ASTContext &context = build.context();
    if (values.kind != HEDDLE_ITEM_OF_CLANG)
        values.bytes =
            build.operation(build.number(HEDDLE_ITEM_MARK + (int64_t{values.kind} << HEDDLE_ITEM_KIND_SHIFT)),
                            BO_Add, values.bytes);
    VarDecl *base = build.variable(context.getTranslationUnitDecl(), HEDDLE_ITEM_NAME_MARK, context.CharTy);
    Expr *section = new (context) ArraySectionExpr(
        build.disguised(values.begin, shown), nullptr, build.disguised(values.bytes, build.name(base)),
        nullptr, context.ArraySectionTy, VK_LValue, OK_Ordinary, build.location(), {}, build.location());
    const component_list path = {component(section, nullptr, false),
                                 component(build.object_at(values.base, context.CharTy), base, false)};
    return {.like = nullptr,
            .type = type,
            .expression = section,
            .base = base,
            .path = path,
            .element = {},
            .is_own = true};
}

// The pointer or reference at this address is to point to the device's copy.
inline list_item pointer_item(const site &at, Expr *address, Expr *shown,
                              heddle_item_kind kind = HEDDLE_ITEM_POINTER)
{
    return own_item(at, {address, at.build.pointer_at(address), at.build.number(0), kind}, OMPC_MAP_alloc,
                    shown);
}

} // namespace heddle

#endif
