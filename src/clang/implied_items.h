// What OpenMP maps for a region of C++ though no clause names it, and clang does not: `*this`, the arrays of
// its pointer members, what a lambda has captured, and what a reference member refers to.
#ifndef HEDDLE_CLANG_IMPLIED_ITEMS_H
#define HEDDLE_CLANG_IMPLIED_ITEMS_H

#include "clang/captures.h"
#include "clang/items.h"
#include "clang/subobjects.h"

namespace heddle
{

struct uses_of_this {
    SmallVector<MemberExpr *> pointers; // members, each once
    CXXThisExpr *any = nullptr;
    bool needs_whole = false; // it is used for more than to name a member, as in a call
};

inline uses_of_this find_uses_of_this(const ASTContext &context, Stmt *code)
{
    uses_of_this uses;
    const auto note_this = [&](Stmt *node) {
        if (auto *self = dyn_cast<CXXThisExpr>(node))
            uses.any = self;
        return true;
    };
    walk(code, [&](Stmt *node) {
        auto *member = dyn_cast<MemberExpr>(node);
        if (!member || !offset_in_this(context, member)) {
            uses.needs_whole |= isa<CXXThisExpr>(node);
            return note_this(node) && !isa<UnaryExprOrTypeTraitExpr>(node);
        }
        walk(member, note_this);
        const auto is_same = [&](MemberExpr *known) {
            return offset_in_this(context, known) == offset_in_this(context, member);
        };
        if (member->getType()->isObjectPointerType() && llvm::none_of(uses.pointers, is_same))
            uses.pointers.push_back(member);
        return false;
    });
    return uses;
}

class implied_items
{
    const site *at;
    item_list *list;
    SmallVector<const Type *> enclosing; // references may form a cycle

    // An object with a life of its own, such as a stream or a pool, must not be copied back behind its back.
    [[nodiscard]] bool is_mapped_with_its_holder(QualType referent) const
    {
        const CXXRecordDecl *record = referent->getAsCXXRecordDecl();
        return referent.isTriviallyCopyableType(at->build.context()) || (record && record->isLambda());
    }

    void follow_reference(Expr *address, QualType referent, OpenMPMapClauseKind type, Expr *shown)
    {
        if (!referent->isObjectType() || referent->isIncompleteType())
            return;
        Expr *target = at->build.pointer_at(address);
        if (!referent->isVariablyModifiedType())
            add_object(target, referent, type, shown);
        list->items.push_back(pointer_item(*at, address, shown));
        if (referent->isObjectPointerType())
            list->items.push_back(pointer_item(*at, target, shown));
    }

    void follow_captures(Expr *address, const CXXRecordDecl *lambda, Expr *shown)
    {
        const builder &build = at->build;
        for (const auto [capture, field] : llvm::zip(lambda->captures(), lambda->fields())) {
            const QualType type = field->getType();
            Expr *place = build.offset(address, offset_of(build.context(), field));
            auto *variable =
                capture.capturesVariable() ? dyn_cast<VarDecl>(capture.getCapturedVar()) : nullptr;
            Expr *name = variable ? build.name(variable) : shown;
            if (type->isReferenceType())
                follow_reference(place, type->getPointeeType(), OMPC_MAP_tofrom, name);
            else if (type->isObjectPointerType())
                list->items.push_back(pointer_item(*at, place, name));
            else
                follow_members(place, type, OMPC_MAP_tofrom, name);
            if (!capture.capturesThis())
                continue;
            Expr *self = type->isPointerType() ? build.pointer_at(place) : place;
            if (type->isPointerType())
                add_object(self, type->getPointeeType(), OMPC_MAP_tofrom, shown);
            attach_members(
                self,
                find_uses_of_this(build.context(), lambda->getLambdaCallOperator()->getBody()).pointers);
        }
    }

  public:
    implied_items(const site &place, item_list &items) : at(&place), list(&items) {}

    // An empty object may share its address with another.
    void add_object(Expr *address, QualType type, OpenMPMapClauseKind way, Expr *shown)
    {
        const ASTContext &context = at->build.context();
        const CXXRecordDecl *record = type->getAsCXXRecordDecl();
        if (record && record->isEmpty())
            return;
        const bool is_constant = type.isConstant(context) && !(record && record->hasMutableFields());
        list->items.push_back(own_item(*at, {address, address, at->build.size_of(type), HEDDLE_ITEM_IMPLIED},
                                       is_constant ? OMPC_MAP_to : way, shown));
        list->items.back().element = context.getBaseElementType(type);
        follow_members(address, type, way, shown);
    }

    void follow_members(Expr *address, QualType type, OpenMPMapClauseKind way, Expr *shown)
    {
        const CXXRecordDecl *record = type->getAsCXXRecordDecl();
        const Type *canonical = type.getCanonicalType().getTypePtr();
        if (!record || !record->hasDefinition() || llvm::is_contained(enclosing, canonical))
            return;
        enclosing.push_back(canonical);
        if (record->isLambda())
            follow_captures(address, record, shown);
        else
            for (const subobject &part : subobjects_of(at->build.context(), type)) {
                Expr *place = at->build.offset(address, part.offset);
                if (!part.type->isReferenceType())
                    follow_members(place, part.type, way, shown);
                else if (is_mapped_with_its_holder(part.type->getPointeeType()))
                    follow_reference(place, part.type->getPointeeType(), way, shown);
            }
        enclosing.pop_back();
    }

    void attach_members(Expr *self, ArrayRef<MemberExpr *> pointers)
    {
        for (MemberExpr *member : pointers) {
            Expr *place = at->build.offset(
                self, offset_in_this(at->build.context(), member).value_or(CharUnits::Zero()));
            const bool is_reference = member->getMemberDecl()->getType()->isReferenceType();
            list->items.push_back(
                pointer_item(*at, is_reference ? at->build.pointer_at(place) : place, member));
        }
    }
};

inline bool is_one_object(const ASTContext &context, const Expr *expression)
{
    const auto *section = dyn_cast<ArraySectionExpr>(expression->IgnoreParens());
    if (!section)
        return expression->isGLValue() && !isa<OMPArrayShapingExpr>(expression->IgnoreParens());
    const auto length =
        section->getLength() ? section->getLength()->getIntegerConstantExpr(context) : std::nullopt;
    return length && *length == 1 && !isa<ArraySectionExpr>(section->getBase()->IgnoreParenImpCasts());
}

// Only an object that goes to the device is sure to have been constructed.
inline void map_what_objects_refer_to(const site &at, item_list &list)
{
    if (!list.directive || !is_kernel(list.directive))
        return;
    implied_items implied(at, list);
    for (const list_item &item : std::vector(list.items))
        if (!item.is_own && !item.mapper && (item.type == OMPC_MAP_to || item.type == OMPC_MAP_tofrom) &&
            is_one_object(at.build.context(), item.expression))
            implied.follow_members(
                at.build.bytes_of(seen_from_outside(at.build, list.directive, item.expression)),
                type_of_item(item.expression), is_written(item) ? item.type : OMPC_MAP_tofrom,
                item.expression);
    for (const auto *clause : list.directive->getClausesOfKind<OMPFirstprivateClause>())
        for (Expr *item : const_cast<OMPFirstprivateClause *>(clause)->varlist())
            implied.follow_members(at.build.bytes_of(seen_from_outside(at.build, list.directive, item)),
                                   item->getType(), OMPC_MAP_tofrom, item);
}

// clang maps only the members that the region's own code names, and leaves its pointers the host's.
inline void map_this(const site &at, item_list &list)
{
    if (!list.directive || !is_kernel(list.directive) ||
        llvm::none_of(list.directive->getCapturedStmt(llvm::omp::OMPD_target)->captures(),
                      [](const CapturedStmt::Capture &capture) { return capture.capturesThis(); }))
        return;
    const ASTContext &context = at.build.context();
    uses_of_this uses = find_uses_of_this(context, list.directive->getRawStmt());
    if (!uses.any)
        return;
    // A pointer that a clause names is mapped as a value.
    for (const list_item &item : list.items)
        if (is_written(item) && isa<MemberExpr>(item.expression))
            llvm::erase_if(uses.pointers, [&](MemberExpr *pointer) {
                return offset_in_this(context, pointer) == offset_in_this(context, item.expression);
            });
    implied_items implied(at, list);
    Expr *self = at.build.convert(uses.any, at.build.byte_pointer(), CK_BitCast);
    if (uses.needs_whole)
        implied.add_object(self, uses.any->getType()->getPointeeType(), OMPC_MAP_tofrom, uses.any);
    implied.attach_members(self, uses.pointers);
}

// clang crashes on `*this`, but not on `this[0]`.
inline void subscript_this(const site &at, item_list &list)
{
    for (list_item &item : list.items) {
        auto *object = dyn_cast<UnaryOperator>(item.expression->IgnoreParens());
        Expr *self = object ? dyn_cast<CXXThisExpr>(object->getSubExpr()->IgnoreParenImpCasts()) : nullptr;
        if (!self)
            continue;
        item.expression = new (at.build.context()) ArraySubscriptExpr(
            self, at.build.number(0), object->getType(), VK_LValue, OK_Ordinary, at.build.location());
        item.path = {component(item.expression, nullptr, false)};
    }
}

// For a reference member that a clause names, clang passes the address of the struct as that of the
// reference.
inline void locate_references(const site &at, item_list &list)
{
    if (isa_and_nonnull<OMPTargetUpdateDirective>(list.directive))
        return;
    const builder &build = at.build;
    for (const list_item &item : std::vector(list.items))
        for (const component &step : item.path) {
            auto *member = dyn_cast<MemberExpr>(step.getAssociatedExpression());
            auto *field = member ? dyn_cast<FieldDecl>(member->getMemberDecl()) : nullptr;
            if (!field || !field->getType()->isReferenceType())
                continue;
            Expr *holder = member->isArrow()
                               ? build.convert(member->getBase(), build.byte_pointer(), CK_BitCast)
                               : build.bytes_of(member->getBase());
            list.items.push_back(pointer_item(at, build.offset(holder, offset_of(build.context(), field)),
                                              member, HEDDLE_ITEM_REFERENCE));
        }
}

} // namespace heddle

#endif
