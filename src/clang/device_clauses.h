// The clauses that name a device, or an address on it.
#ifndef HEDDLE_CLANG_DEVICE_CLAUSES_H
#define HEDDLE_CLANG_DEVICE_CLAUSES_H

#include "abi/repairs.h"
#include "clang/site.h"

namespace heddle
{

// clang passes -1 for a directive without the clause, though that number is the host's alias.
inline void mark_device_number(const site &at, OMPExecutableDirective *directive)
{
    if (!is_kernel(directive) && !isOpenMPTargetDataManagementDirective(directive->getDirectiveKind()))
        return;
    for (OMPClause *clause : directive->clauses())
        if (auto *device = dyn_cast<OMPDeviceClause>(clause);
            device && device->getModifier() != OMPC_DEVICE_ancestor)
            device->setDevice(at.build.operation(at.build.as_long(device->getDevice()), BO_Add,
                                                 at.build.number(HEDDLE_DEVICE_CLAUSE)));
}

// For a section behind a pointer member, clang keeps only the member. It then takes the address that it gets
// for the pointer's own. A subscript tells it that the item lies behind the pointer.
inline void keep_section_of_member(const site &at, OMPExecutableDirective *directive)
{
    const ASTContext &context = at.build.context();
    for (OMPClause *clause : directive->clauses()) {
        auto *addresses = dyn_cast<OMPUseDeviceAddrClause>(clause);
        if (!addresses)
            continue;
        for (Expr *&item : addresses->varlist()) {
            const auto *stand_in = dyn_cast_or_null<OMPCapturedExprDecl>(variable_named_by(item));
            const auto *member =
                stand_in ? dyn_cast<MemberExpr>(stand_in->getInit()->IgnoreParenImpCasts()) : nullptr;
            const auto is_behind_member = [&](const auto &list) {
                const auto path = std::get<1>(list);
                return path.size() > 1 && path.back().getAssociatedDeclaration() == member->getMemberDecl();
            };
            if (member && item->getType()->isPointerType() &&
                llvm::any_of(addresses->component_lists(), is_behind_member))
                item = new (context) ArraySubscriptExpr(at.build.value_of(item), at.build.number(0),
                                                        item->getType()->getPointeeType(), VK_LValue,
                                                        OK_Ordinary, at.build.location());
        }
    }
}

} // namespace heddle

#endif
