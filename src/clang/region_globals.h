// Inside some directives a global's name stands for a copy: a private one, or the one that `target` maps.
// clang hands that copy on to nested regions only in part. It never does so to a task in a target region, nor
// for a declare-target variable, and in a `declare target` block not even the directive's own code gets it.
#ifndef HEDDLE_CLANG_REGION_GLOBALS_H
#define HEDDLE_CLANG_REGION_GLOBALS_H

#include <llvm/ADT/SetVector.h>

#include "clang/captures.h"
#include "clang/private_copies.h"

namespace heddle
{

template <typename Clause> bool names(const OMPExecutableDirective *directive, const VarDecl *variable)
{
    for (const Clause *clause : directive->getClausesOfKind<Clause>())
        for (const Expr *item : clause->varlist())
            if (variable_named_by(const_cast<Expr *>(item)) == variable)
                return true;
    return false;
}

// Leads the uses of one global, within one directive, to that directive's copy.
class global_uses
{
    const site *at;
    VarDecl *global;

    bool redirect_clauses(OMPExecutableDirective *inner, bool is_private)
    {
        bool is_used = false;
        for (OMPClause *clause : inner->clauses()) {
            if (isa<OMPPrivateClause>(clause))
                continue;
            for (Stmt *child : clause->children())
                is_used |= redirect(child, is_private);
            if (auto *prepared = OMPClauseWithPreInit::get(clause))
                is_used |= redirect(prepared->getPreInitStmt(), is_private);
        }
        return is_used;
    }

    bool is_implicitly_firstprivate(const OMPExecutableDirective *inner, bool is_private) const
    {
        const auto *rule = inner->getSingleClause<OMPDefaultClause>();
        if (names<OMPSharedClause>(inner, global) || names<OMPInReductionClause>(inner, global))
            return false;
        if (rule)
            return rule->getDefaultKind() == llvm::omp::OMP_DEFAULT_firstprivate;
        return is_private && isOpenMPTaskingDirective(inner->getDirectiveKind());
    }

    // The clauses of `simd` would work on the global whatever they are told, so they get a reference to the
    // copy.
    void rename_in(OMPExecutableDirective *inner) const
    {
        ASTContext &context = at->build.context();
        VarDecl *alias = at->build.variable(
            at->function, global->getName(),
            context.getLValueReferenceType(global->getType().getNonReferenceType()), SC_Auto);
        alias->setInit(at->build.name(global, true));
        // Or else clang would take the reference for a constant, and fold it to the global.
        alias->addAttr(WeakAttr::CreateImplicit(context));
        if (context.getLangOpts().OpenMPIsTargetDevice)
            forbid_sharing(*at, alias);
        const auto rename = [&](Stmt *code) {
            if (variable_named_by(code) == global)
                cast<DeclRefExpr>(code)->setDecl(alias);
            return !isa<LambdaExpr>(code);
        };
        walk(inner, rename);
        for (Stmt *helper : inner->Data->getChildren())
            walk(helper, rename);
        for (const auto *linear : inner->getClausesOfKind<OMPLinearClause>()) {
            for (const Expr *start : linear->inits())
                walk(variable_named_by(const_cast<Expr *>(start))->getInit(), rename);
            for (const Expr *helper : llvm::concat<const Expr *const>(linear->updates(), linear->finals()))
                walk(const_cast<Expr *>(helper), rename);
        }
        add_clause(context, inner, clause_that_declares(context, at->build.declaration(alias)));
    }

    bool redirect_directive(OMPExecutableDirective *inner, bool is_private)
    {
        const OpenMPDirectiveKind kind = inner->getDirectiveKind();
        bool is_used = redirect_clauses(inner, is_private);
        if (!inner->hasAssociatedStmt() || is_kernel(inner))
            return is_used;
        const auto *region = dyn_cast<CapturedStmt>(inner->getAssociatedStmt());
        const bool has_copy = llvm::is_contained(privates_of(inner).originals, global);
        if (has_copy && is_used && isa<OMPSimdDirective>(inner)) {
            rename_in(inner);
            return true;
        }
        if (!has_copy) {
            const bool is_shared = isOpenMPParallelDirective(kind) || isOpenMPTeamsDirective(kind);
            for (Stmt *helper : inner->Data->getChildren())
                is_used |= redirect(helper, is_private);
            is_used |= redirect(inner->getRawStmt(), is_private && !is_shared);
        }
        if (!is_used && !(region && region->capturesVariable(global)))
            return false;
        capture(*at, inner, global);
        for (Stmt *level = inner->getAssociatedStmt(); isa<CapturedStmt>(level);
             level = cast<CapturedStmt>(level)->getCapturedStmt())
            for (Expr *source : cast<CapturedStmt>(level)->capture_inits())
                redirect(source, is_private);
        if (!has_copy && is_implicitly_firstprivate(inner, is_private))
            add_firstprivate(*at, inner, at->build.name(global, true));
        return true;
    }

  public:
    global_uses(const site &place, VarDecl *variable) : at(&place), global(variable) {}

    // Returns whether the code uses the copy. `is_private` says that no team shares it.
    bool redirect(Stmt *code, bool is_private)
    {
        if (!code || isa<LambdaExpr>(code))
            return false;
        if (auto *inner = dyn_cast<OMPExecutableDirective>(code))
            return redirect_directive(inner, is_private);
        if (variable_named_by(code) == global && !cast<DeclRefExpr>(code)->isNonOdrUse()) {
            mark_as_captured(cast<DeclRefExpr>(code));
            return true;
        }
        bool is_used = false;
        for (Stmt *child : code->children())
            is_used |= redirect(child, is_private);
        return is_used;
    }
};

// A loop's bounds are worked out before there is a copy.
inline Stmt *code_with_copies(OMPExecutableDirective *directive)
{
    auto *loop = dyn_cast<OMPLoopDirective>(directive);
    return loop ? loop->getBody() : directive->getRawStmt();
}

inline void use_private_globals(const site &at, OMPExecutableDirective *directive)
{
    for (VarDecl *original : privates_of(directive).originals) {
        if (original->hasLocalStorage() || original->getType().isConstant(at.build.context()))
            continue;
        global_uses(at, original).redirect(code_with_copies(directive), true);
    }
}

inline llvm::SetVector<VarDecl *> globals_of_tasks(Stmt *region)
{
    llvm::SetVector<VarDecl *> globals;
    const auto note_global = [&](Stmt *code) {
        const VarDecl *variable = variable_named_by(code);
        if (variable && variable->hasGlobalStorage() && !cast<DeclRefExpr>(code)->isNonOdrUse())
            globals.insert(variable_named_by(code));
        return !isa<LambdaExpr>(code);
    };
    walk(region, [&](Stmt *code) {
        const auto *directive = dyn_cast<OMPExecutableDirective>(code);
        const bool is_task = directive && isOpenMPTaskingDirective(directive->getDirectiveKind());
        if (is_task)
            walk(code, note_global);
        return !is_task && !isa<LambdaExpr>(code);
    });
    return globals;
}

// OpenMP's rule for a variable that a target region uses.
inline passing passing_to_kernel(const site &at, const OMPExecutableDirective *directive,
                                 const VarDecl *variable)
{
    const QualType type = variable->getType().getNonReferenceType();
    if (!type->isScalarType() || type->isAnyComplexType() || at.build.context().getTypeSize(type) > 64 ||
        names<OMPMapClause>(directive, variable))
        return passing::by_reference;
    const auto category = type->isPointerType() ? OMPC_DEFAULTMAP_pointer : OMPC_DEFAULTMAP_scalar;
    for (const auto *rule : directive->getClausesOfKind<OMPDefaultmapClause>())
        if (llvm::is_contained({category, OMPC_DEFAULTMAP_all, OMPC_DEFAULTMAP_unknown},
                               rule->getDefaultmapKind()) &&
            !llvm::is_contained({OMPC_DEFAULTMAP_MODIFIER_firstprivate, OMPC_DEFAULTMAP_MODIFIER_default,
                                 OMPC_DEFAULTMAP_MODIFIER_none},
                                rule->getDefaultmapModifier()))
            return passing::by_reference;
    return passing::by_copy;
}

inline void use_mapped_globals(const site &at, OMPExecutableDirective *directive)
{
    if (!is_kernel(directive))
        return;
    const DeclContext *kernel = directive->getCapturedStmt(llvm::omp::OMPD_target)->getCapturedDecl();
    const bool is_one_thread = directive->getDirectiveKind() == llvm::omp::OMPD_target;
    for (VarDecl *global : globals_of_tasks(directive->getRawStmt())) {
        if (is_declare_target(global) || global->getTLSKind() ||
            global->hasAttr<OMPThreadPrivateDeclAttr>() ||
            kernel->Encloses(global->getLexicalDeclContext()) ||
            llvm::is_contained(privates_of(directive).originals, global))
            continue;
        const passing way = passing_to_kernel(at, directive, global);
        if (global_uses(at, global)
                .redirect(code_with_copies(directive), is_one_thread && way == passing::by_copy))
            capture(at, directive, global, way);
    }
}

} // namespace heddle

#endif
