// Ties each declare-target variable to one copy on the device, by the records of abi/repairs.h.
//
// clang tells the runtime nothing of a variable that is static, hidden or local to a function. And where the
// dynamic linker makes one variable of several libraries' definitions, each library's device code has its
// own.
#ifndef HEDDLE_CLANG_DECLARED_VARIABLES_H
#define HEDDLE_CLANG_DECLARED_VARIABLES_H

#include <clang/AST/ASTConsumer.h>
#include <clang/AST/Mangle.h>
#include <llvm/Support/xxhash.h>

#include "abi/repairs.h"
#include "clang/site.h"

namespace heddle
{

inline bool requires_unified_memory(const ASTContext &context)
{
    for (const Decl *declaration : context.getTranslationUnitDecl()->decls())
        if (const auto *requirements = dyn_cast<OMPRequiresDecl>(declaration))
            if (llvm::any_of(requirements->clauselists(), llvm::IsaPred<OMPUnifiedSharedMemoryClause>))
                return true;
    return context.getLangOpts().OpenMPForceUSM;
}

// Taking the address of a static local makes clang emit its function.
inline bool is_in_emitted_function(const VarDecl *variable)
{
    const auto *function = dyn_cast<FunctionDecl>(variable->getDeclContext());
    return function && (function->isUsed() || variable->getASTContext().DeclMustBeEmitted(function));
}

inline bool has_one_device_copy(const VarDecl *variable)
{
    const auto *allocation = variable->getAttr<OMPAllocateDeclAttr>();
    const QualType type = variable->getType();
    return (!allocation || allocation->getAllocatorType() != OMPAllocateDeclAttr::OMPPTeamMemAlloc) &&
           !type->isReferenceType() && !type.hasAddressSpace() && !variable->getTLSKind() &&
           !variable->hasAttr<OMPThreadPrivateDeclAttr>() && !type->isIncompleteType() &&
           !variable->getASTContext().getTypeSizeInChars(type).isZero();
}

inline bool is_defined_for_both_sides(VarDecl *variable)
{
    const auto kind = OMPDeclareTargetDeclAttr::isDeclareTargetDeclaration(variable);
    return kind && *kind != OMPDeclareTargetDeclAttr::MT_Link &&
           OMPDeclareTargetDeclAttr::getDeviceType(variable) == OMPDeclareTargetDeclAttr::DT_Any &&
           (variable == variable->getDefinition() || variable == variable->getActingDefinition()) &&
           (!variable->isStaticLocal() || is_in_emitted_function(variable));
}

// The device pass hides all functions, and their static locals with them, which says nothing of the host.
inline bool is_exported(const VarDecl *variable)
{
    return variable->isExternallyVisible() &&
           (variable->isStaticLocal() || variable->getVisibility() != HiddenVisibility);
}

// A static local that is initialized at run time has a guard, which stays each module's own.
inline bool may_be_another_modules(const site &at, const VarDecl *variable)
{
    ASTContext &context = at.build.context();
    return is_exported(variable) && !variable->getType().isConstantStorage(context, false, false) &&
           (!variable->isStaticLocal() || !variable->hasInit() ||
            variable->getInit()->isConstantInitializer(context, false)) &&
           (at.unit->is_for_library || variable->isWeak() ||
            context.GetGVALinkageForVariable(variable) != GVA_StrongExternal);
}

// The same in both passes, and in no other variable of the module.
inline std::string key_of(const site &at, const VarDecl *variable)
{
    ASTContext &context = at.build.context();
    std::string symbol = ASTNameGenerator(context).getName(variable);
    if (variable->isExternallyVisible())
        return symbol;
    const SourceManager &sources = context.getSourceManager();
    const PresumedLoc file = sources.getPresumedLoc(sources.getLocForEndOfFile(sources.getMainFileID()));
    const PresumedLoc place = sources.getPresumedLoc(variable->getLocation());
    const std::string origin =
        (Twine(at.unit->command) + ":" + file.getFilename() + ":" + place.getFilename() + ":" +
         Twine(place.getLine()) + ":" + Twine(place.getColumn()))
            .str();
    return symbol + "." + llvm::utohexstr(llvm::xxh3_64bits(origin));
}

inline VarDecl *new_global(const site &at, Expr *value, bool is_constant, StorageClass storage)
{
    ASTContext &context = at.build.context();
    const QualType type = is_constant ? value->getType().withConst() : value->getType();
    VarDecl *global = at.build.variable(context.getTranslationUnitDecl(), "__heddle_record", type, storage);
    global->setInit(value);
    global->addAttr(UsedAttr::CreateImplicit(context));
    return global;
}

inline void emit_global(const site &at, VarDecl *global, StringRef symbol)
{
    global->addAttr(AsmLabelAttr::CreateImplicit(at.build.context(), symbol));
    at.sema->getASTConsumer().HandleTopLevelDecl(DeclGroupRef(global));
}

inline void mark_declare_target(VarDecl *variable)
{
    variable->addAttr(
        OMPDeclareTargetDeclAttr::CreateImplicit(variable->getASTContext(), OMPDeclareTargetDeclAttr::MT_To,
                                                 OMPDeclareTargetDeclAttr::DT_Any, nullptr, false, 1));
}

inline Expr *size_of_variable(const site &at, const VarDecl *variable)
{
    return at.build.number(at.build.context().getTypeSizeInChars(variable->getType()).getQuantity());
}

inline void add_device_record(const site &at, VarDecl *variable)
{
    const bool may_move = may_be_another_modules(at, variable);
    if (!may_move && is_exported(variable) && !variable->isStaticLocal())
        return;
    ASTContext &context = at.build.context();
    Expr *value =
        at.build.tuple({at.build.address_of(at.build.name(variable)), size_of_variable(at, variable)});
    VarDecl *record = new_global(at, value, !may_move, SC_Extern);
    record->addAttr(WeakAttr::CreateImplicit(context));
    record->addAttr(VisibilityAttr::CreateImplicit(context, VisibilityAttr::Protected));
    mark_declare_target(record);
    emit_global(at, record, key_of(at, variable) + HEDDLE_RECORD_SUFFIX);
}

// It has the layout of `offload_entry` in openmp/clang_abi.h, and joins clang's own in their section.
inline void add_host_entry(const site &at, VarDecl *variable)
{
    if (is_exported(variable) && !variable->isStaticLocal())
        return;
    const builder &build = at.build;
    ASTContext &context = build.context();
    const std::string key = key_of(at, variable);
    Expr *one = build.number(1, context.ShortTy), *zero = build.number(0);
    Expr *value = build.tuple({zero, one, one, build.number(HEDDLE_ENTRY_BY_RECORD, context.IntTy),
                               build.address_of(build.name(variable)), build.text(key),
                               size_of_variable(at, variable), zero, zero});
    VarDecl *entry = new_global(at, value, true, SC_Static);
    entry->addAttr(SectionAttr::CreateImplicit(context, "llvm_offload_entries"));
    emit_global(at, entry, key + ".entry");
}

// With `link` or unified memory, kernels reach the host's choice through a pointer, of which clang does tell.
inline void tie_declared_variable(const site &at, VarDecl *variable)
{
    if (!variable->hasGlobalStorage() || !is_defined_for_both_sides(variable) ||
        !has_one_device_copy(variable) || requires_unified_memory(at.build.context()))
        return;
    if (at.sema->getLangOpts().OpenMPIsTargetDevice)
        add_device_record(at, variable);
    else
        add_host_entry(at, variable);
}

} // namespace heddle

#endif
