// A default mapper applies wherever its type is mapped, also as a base, a member or an element of a member.
// clang runs a base's mapper over the derived type, and finds those of members only in some directives. Here
// a type that holds such subobjects gets a mapper of its own, which hands each to its mapper and maps the
// rest as it is.
#ifndef HEDDLE_CLANG_MAPPERS_H
#define HEDDLE_CLANG_MAPPERS_H

#include "clang/items.h"
#include "clang/subobjects.h"

namespace heddle
{

// Those that clang makes have no location.
inline bool is_programs_mapper_of(const ASTContext &context, const OMPDeclareMapperDecl *mapper,
                                  QualType type)
{
    return mapper && mapper->getLocation().isValid() &&
           context.hasSameUnqualifiedType(mapper->getType(), type);
}

class mapper_maker
{
    const site *at;
    OMPDeclareMapperDecl *of_base; // that the clause has chosen; may be null

    [[nodiscard]] OMPDeclareMapperDecl *default_mapper_around(const DeclContext *scope, QualType type) const
    {
        ASTContext &context = at->build.context();
        for (; scope; scope = scope->getParent()) {
            if (!scope->isLookupContext() || scope->isTransparentContext())
                continue;
            for (NamedDecl *found : scope->lookup(&context.Idents.get("default")))
                if (is_programs_mapper_of(context, dyn_cast<OMPDeclareMapperDecl>(found), type))
                    return cast<OMPDeclareMapperDecl>(found);
        }
        return nullptr;
    }

    [[nodiscard]] OMPDeclareMapperDecl *mapper_of(QualType type, bool is_base) const
    {
        const ASTContext &context = at->build.context();
        if (is_base && is_programs_mapper_of(context, of_base, type))
            return of_base;
        OMPDeclareMapperDecl *own = default_mapper_of(type);
        return own ? own : memberwise(type, is_base);
    }

  public:
    mapper_maker(const site &place, OMPDeclareMapperDecl *chosen) : at(&place), of_base(chosen) {}

    [[nodiscard]] OMPDeclareMapperDecl *default_mapper_of(QualType type) const
    {
        const RecordDecl *record = type->getAsRecordDecl();
        if (!record)
            return nullptr;
        for (OMPDeclareMapperDecl *local : llvm::reverse(at->local_mappers))
            if (local->getName() == "default" && is_programs_mapper_of(at->build.context(), local, type))
                return local;
        OMPDeclareMapperDecl *visible = default_mapper_around(at->function, type);
        return visible ? visible : default_mapper_around(record, type);
    }

    // Null if no subobject has a mapper. `is_outermost` holds for the item's type and its bases.
    [[nodiscard]] OMPDeclareMapperDecl *memberwise(QualType type, bool is_outermost = true) const
    {
        const builder &build = at->build;
        ASTContext &context = build.context();
        SmallVector<std::pair<subobject, OMPDeclareMapperDecl *>> parts;
        for (const subobject &part : subobjects_of(context, type))
            if (auto *mapper = mapper_of(context.getBaseElementType(part.type), is_outermost && !part.field))
                parts.emplace_back(part, mapper);
        if (parts.empty())
            return nullptr;

        const IdentifierInfo *name = &context.Idents.get("memberwise");
        auto *made = OMPDeclareMapperDecl::Create(context, context.getTranslationUnitDecl(), build.location(),
                                                  name, type.getUnqualifiedType(), name, {}, nullptr);
        Expr *object = build.name(build.variable(made, "object", made->getType(), SC_Auto));
        made->setMapperVarRef(object);
        item_list list;
        const auto add = [&](CharUnits begin, CharUnits end, OpenMPMapClauseKind way,
                             OMPDeclareMapperDecl *mapper) {
            if (begin >= end)
                return;
            Expr *base = build.bytes_of(object);
            list.items.push_back(
                own_item(*at, {base, build.offset(base, begin), build.number((end - begin).getQuantity())},
                         way, object));
            list.items.back().mapper = mapper;
        };
        const CharUnits size = context.getTypeSizeInChars(type);
        CharUnits done = CharUnits::Zero();
        add(done, size, OMPC_MAP_alloc, nullptr);
        for (const auto &[part, mapper] : parts) {
            add(done, part.offset, OMPC_MAP_tofrom, nullptr);
            add(part.offset, part.offset + context.getTypeSizeInChars(part.type), OMPC_MAP_tofrom, mapper);
            // The members of a derived class may lie in the padding of its base.
            done = std::max(done, part.offset + context.getTypeInfoDataSizeInChars(part.type).Width);
        }
        add(done, size, OMPC_MAP_tofrom, nullptr);
        set_clauses(context, made, clauses_of(*at, list));
        return made;
    }
};

// Whether `inner` is a member of `outer`, and so shares its storage.
inline bool is_member_of(const list_item &inner, const list_item &outer)
{
    if (inner.is_own || inner.base != outer.base || inner.path.size() <= outer.path.size())
        return false;
    for (const auto [own, others] : llvm::zip(llvm::reverse(inner.path), llvm::reverse(outer.path)))
        if (own.getAssociatedDeclaration() != others.getAssociatedDeclaration())
            return false;
    return llvm::none_of(
        ArrayRef(inner.path).slice(1, inner.path.size() - outer.path.size()),
        [](const component &step) { return type_of_item(step.getAssociatedExpression())->isPointerType(); });
}

inline void apply_mappers(const site &at, item_list &list)
{
    const ASTContext &context = at.build.context();
    SmallVector<list_item, 0> wholes;
    for (list_item &item : list.items) {
        if (item.element.isNull() || !item.element->isRecordType() ||
            is_programs_mapper_of(context, item.mapper, item.element))
            continue;
        // clang then copies around the named member, and passes the mappers of the others itself.
        if (llvm::any_of(list.items, [&](const list_item &other) {
                return is_written(other) && is_member_of(other, item);
            }))
            continue;
        const mapper_maker maker(at, item.mapper);
        // In a type's mapper, the object stands for its members.
        const bool is_itself = list.mapper && item.path.size() == 1;
        OMPDeclareMapperDecl *own = is_itself ? nullptr : maker.default_mapper_of(item.element);
        item.mapper = own ? own : maker.memberwise(item.element);
        if (item.mapper)
            wholes.push_back(item);
    }
    // These are clang's attempts at the same.
    llvm::erase_if(list.items, [&](const list_item &item) {
        return !is_written(item) &&
               llvm::any_of(wholes, [&](const list_item &whole) { return is_member_of(item, whole); });
    });
}

} // namespace heddle

#endif
