// For a section of `target update` with a step or several dimensions, clang leaves out parts of the address.
// Such a section is described to the runtime anew, dimension by dimension.
#ifndef HEDDLE_CLANG_UPDATE_SECTIONS_H
#define HEDDLE_CLANG_UPDATE_SECTIONS_H

#include "clang/items.h"

namespace heddle
{

// Outermost first. A subscript after a section is a section without a colon.
inline SmallVector<ArraySectionExpr *> sections_of(Expr *expression)
{
    SmallVector<ArraySectionExpr *> sections;
    while (auto *section = dyn_cast<ArraySectionExpr>(expression->IgnoreParenImpCasts())) {
        sections.insert(sections.begin(), section);
        expression = section->getBase();
    }
    return sections;
}

inline item_values dimension_of(const builder &build, ArraySectionExpr *section, QualType array,
                                bool is_outermost)
{
    const auto given_or = [&](Expr *given, int64_t otherwise) {
        return given ? build.as_long(given) : build.number(otherwise);
    };
    const auto as_address = [&](Expr *number) {
        return build.convert(number, build.byte_pointer(), CK_IntegralToPointer);
    };
    Expr *element_bytes = build.size_of(ArraySectionExpr::getBaseOriginalType(section));
    Expr *first = given_or(section->getLowerBound(), 0), *step = given_or(section->getStride(), 1);
    Expr *count = given_or(section->getLength(), 1);
    if (!section->getLength() && section->getColonLocFirst().isValid()) {
        Expr *rest =
            build.operation(build.operation(build.size_of(array), BO_Div, element_bytes), BO_Sub, first);
        count = build.operation(build.operation(rest, BO_Add, build.operation(step, BO_Sub, build.number(1))),
                                BO_Div, step);
    }
    return {as_address(count), as_address(build.operation(step, BO_Mul, element_bytes)),
            build.operation(first, BO_Mul, element_bytes),
            is_outermost || array->isArrayType() ? HEDDLE_ITEM_DIMENSION : HEDDLE_ITEM_INDIRECT_DIMENSION};
}

inline void describe_sections(const site &at, item_list &list)
{
    if (!isa_and_nonnull<OMPTargetUpdateDirective>(list.directive))
        return;
    const builder &build = at.build;
    for (const list_item &item : std::exchange(list.items, {})) {
        const SmallVector<ArraySectionExpr *> sections = sections_of(item.expression);
        if (sections.empty() || (sections.size() == 1 && !sections[0]->getStride())) {
            list.items.push_back(item);
            continue;
        }
        const auto add = [&](item_values values) {
            list.items.push_back(own_item(at, values, item.type, item.expression));
            list.items.back().like = item.like;
        };
        Expr *array = sections[0]->getBase()->IgnoreParenImpCasts();
        auto *shaped = dyn_cast<OMPArrayShapingExpr>(array);
        Expr *address = build.convert(build.value_of(shaped ? shaped->getBase() : array),
                                      build.byte_pointer(), CK_BitCast);
        add({address, address, build.size_of(type_of_item(item.expression)), HEDDLE_ITEM_SECTION});
        list.items.back().element = item.element;
        list.items.back().mapper = item.mapper;
        for (ArraySectionExpr *section : sections)
            add(dimension_of(build, section, ArraySectionExpr::getBaseOriginalType(section->getBase()),
                             section == sections[0]));
    }
}

} // namespace heddle

#endif
