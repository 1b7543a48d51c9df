// Adds variables to what a region takes from the code around it, after clang has settled that.
#ifndef HEDDLE_CLANG_CAPTURES_H
#define HEDDLE_CLANG_CAPTURES_H

#include <clang/Sema/EnterExpressionEvaluationContext.h>

#include "clang/site.h"

namespace heddle
{

// Makes a use of a variable look for the region's copy, or for what the region has captured.
inline void mark_as_captured(DeclRefExpr *use)
{
    use->DeclRefExprBits.RefersToEnclosingVariableOrCapture = true;
}

inline CapturedStmt *with_capture(const site &at, CapturedStmt *region, Expr *source, bool by_copy)
{
    VarDecl *variable = variable_named_by(source);
    const ASTContext &context = at.build.context();
    auto *record = const_cast<RecordDecl *>(region->getCapturedRecordDecl());
    at.build.add_field(record,
                       by_copy ? source->getType() : context.getLValueReferenceType(source->getType()));
    SmallVector<CapturedStmt::Capture> captures(region->captures());
    SmallVector<Expr *> sources(region->capture_inits());
    captures.emplace_back(at.build.location(), by_copy ? CapturedStmt::VCK_ByCopy : CapturedStmt::VCK_ByRef,
                          variable);
    sources.push_back(source);
    return CapturedStmt::Create(context, region->getCapturedStmt(), region->getCapturedRegionKind(), captures,
                                sources, region->getCapturedDecl(), record);
}

// Drops the captures for which the test holds. It gets each capture's field too.
inline void
drop_captures(ASTContext &context, OMPExecutableDirective *directive,
              llvm::function_ref<bool(const CapturedStmt::Capture &, const FieldDecl *)> is_dropped)
{
    auto *region = cast<CapturedStmt>(directive->getAssociatedStmt());
    auto *record = const_cast<RecordDecl *>(region->getCapturedRecordDecl());
    SmallVector<CapturedStmt::Capture> captures;
    SmallVector<Expr *> sources;
    for (const auto [capture, source, field] :
         llvm::zip(region->captures(), region->capture_inits(), llvm::to_vector(record->fields()))) {
        if (is_dropped(capture, field)) {
            record->removeDecl(field);
            continue;
        }
        captures.push_back(capture);
        sources.push_back(source);
    }
    directive->Data->setAssociatedStmt(CapturedStmt::Create(context, region->getCapturedStmt(),
                                                            region->getCapturedRegionKind(), captures,
                                                            sources, region->getCapturedDecl(), record));
}

// An implicit clause names a variable as the region's code does. This names it as the code around does.
inline Expr *seen_from_outside(const builder &build, OMPExecutableDirective *directive, Expr *item)
{
    VarDecl *variable = variable_named_by(item);
    for (Expr *source : cast<CapturedStmt>(directive->getAssociatedStmt())->capture_inits())
        if (variable && source && variable_named_by(source->IgnoreImpCasts()) == variable)
            return source->IgnoreImpCasts();
    return variable && variable->hasGlobalStorage() ? build.name(variable) : item;
}

enum class passing { by_reference, by_copy };

// A combined directive is a nest of regions, and each gets the variable. `to_kernel` is for that of `target`,
// which takes a global straight from the host's code.
inline void capture(const site &at, OMPExecutableDirective *directive, VarDecl *variable,
                    passing to_kernel = passing::by_reference)
{
    if (!directive->hasAssociatedStmt() || !isa<CapturedStmt>(directive->getAssociatedStmt()))
        return;
    SmallVector<OpenMPDirectiveKind, 4> kinds;
    getOpenMPCaptureRegions(kinds, directive->getDirectiveKind());
    bool is_in_front_of_kernel = llvm::is_contained(kinds, llvm::omp::OMPD_target);
    CapturedStmt *outer = nullptr;
    for (const OpenMPDirectiveKind kind : kinds) {
        auto *region = cast<CapturedStmt>(outer ? outer->getCapturedStmt() : directive->getAssociatedStmt());
        const bool is_target = kind == llvm::omp::OMPD_target;
        is_in_front_of_kernel &= !is_target;
        if (!is_in_front_of_kernel && !region->capturesVariable(variable)) {
            const bool is_from_outside =
                outer || (variable->hasLocalStorage() &&
                          variable->getDeclContext() != region->getCapturedDecl()->getParent());
            region = with_capture(at, region, at.build.name(variable, is_from_outside && !is_target),
                                  is_target && to_kernel == passing::by_copy);
            if (outer) {
                outer->setCapturedStmt(region);
                outer->getCapturedDecl()->setBody(region);
            } else {
                directive->Data->setAssociatedStmt(region);
            }
        }
        outer = region;
    }
}

// The copy is made element by element, with the type's own constructor.
inline void add_firstprivate(const site &at, OMPExecutableDirective *directive, Expr *item)
{
    ASTContext &context = at.build.context();
    const QualType type = item->getType().getUnqualifiedType(), element = context.getBaseElementType(type);
    VarDecl *copy = at.build.variable(at.function, variable_named_by(item)->getName(), type);
    VarDecl *sample = at.build.variable(at.function, ".firstprivate.element", element);
    Expr *source = at.build.name(at.build.variable(at.function, ".firstprivate.temp", element));
    const Sema::ContextRAII in_function(*at.sema, at.function);
    const EnterExpressionEvaluationContext evaluated(*at.sema,
                                                     Sema::ExpressionEvaluationContext::PotentiallyEvaluated);
    at.sema->AddInitializerToDecl(sample, at.sema->DefaultLvalueConversion(source).get(), false);
    copy->setInit(sample->getInit());
    add_clause(
        context, directive,
        OMPFirstprivateClause::Create(context, {}, {}, {}, item, at.build.name(copy), source, nullptr));
}

} // namespace heddle

#endif
