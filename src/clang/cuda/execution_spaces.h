// nvcc has one function for each signature, whose declarations may each say some or none of __host__ and
// __device__. clang takes them for overloads. And nvcc lets a function for both sides call one that only the
// host has.
#ifndef HEDDLE_CLANG_CUDA_EXECUTION_SPACES_H
#define HEDDLE_CLANG_CUDA_EXECUTION_SPACES_H

#include <clang/Basic/DiagnosticSema.h>
#include <clang/Sema/Sema.h>
#include <clang/Sema/SemaCUDA.h>

#include "abi/cuda_image.h"

namespace heddle
{

using namespace clang;

enum space : unsigned { HOST = 1, DEVICE = 2, GLOBAL = 4 };

inline unsigned stated_spaces(const FunctionDecl *function)
{
    return (function->hasAttr<CUDAHostAttr>() ? HOST : 0U) |
           (function->hasAttr<CUDADeviceAttr>() ? DEVICE : 0U) |
           (function->hasAttr<CUDAGlobalAttr>() ? GLOBAL : 0U);
}

inline unsigned spaces_of(const FunctionDecl *function)
{
    return stated_spaces(function) ? stated_spaces(function) : HOST;
}

inline void add_spaces(FunctionDecl *function, unsigned spaces)
{
    ASTContext &context = function->getASTContext();
    spaces &= ~stated_spaces(function);
    if (spaces & HOST)
        function->addAttr(CUDAHostAttr::Create(context, function->getLocation()));
    if (spaces & DEVICE)
        function->addAttr(CUDADeviceAttr::Create(context, function->getLocation()));
    if (spaces & GLOBAL)
        function->addAttr(CUDAGlobalAttr::Create(context, function->getLocation()));
}

inline bool is_explicit_specialization(const FunctionDecl *function)
{
    const unsigned lists = function->getNumTemplateParameterLists();
    return lists > 0 && function->getTemplateParameterList(lists - 1)->size() == 0;
}

// The earlier declaration that clang would not take this one for a repetition of, or null.
inline FunctionDecl *mismatched_declaration(Sema &sema, FunctionDecl *function)
{
    FunctionDecl *found = nullptr, *pattern = nullptr;
    for (NamedDecl *other : function->getDeclContext()->getRedeclContext()->lookup(function->getDeclName())) {
        FunctionDecl *earlier = other->getAsFunction();
        if (!earlier || earlier == function)
            continue;
        const bool is_pattern = isa<FunctionTemplateDecl>(other) && is_explicit_specialization(function);
        if (!is_pattern && sema.IsOverload(function, earlier, false, false))
            continue;
        if (spaces_of(earlier) == spaces_of(function))
            return nullptr;
        (is_pattern ? pattern : found) = earlier;
    }
    return found ? found : pattern;
}

// Before clang compares the function with its earlier declarations.
inline void merge_execution_spaces(Sema &sema, FunctionDecl *function)
{
    if (!function->getDeclName() || function->getDeclContext()->isFunctionOrMethod() ||
        sema.getSourceManager().isInSystemHeader(function->getLocation()))
        return;
    const FunctionDecl *earlier = mismatched_declaration(sema, function);
    if (!earlier)
        return;
    const unsigned own = stated_spaces(function), all = own | spaces_of(earlier);
    // One for each side are a pair of overloads, which works as it is, except outside the class of a member.
    const bool is_pair = own && !(own & spaces_of(earlier)) && !function->isOutOfLine();
    if (is_pair || (all & GLOBAL && all != GLOBAL))
        return;
    add_spaces(function, all);
    if (all != spaces_of(earlier) && !is_explicit_specialization(function))
        for (FunctionDecl *declaration : earlier->redecls())
            add_spaces(declaration, all);
}

inline bool is_for_both_sides(Sema &sema, const FunctionDecl *function)
{
    return function && sema.CUDA().IdentifyTarget(function) == CUDAFunctionTarget::HostDevice;
}

// clang reports a call of the wrong side at once in a function that it knows will be emitted, and else keeps
// the report for the end. So a function passes for inline while it is parsed. Returns it, if it has to change
// back.
inline FunctionDecl *defer_reports(Sema &sema)
{
    FunctionDecl *function = sema.getCurFunctionDecl(true);
    if (!function || function->isInlined() || function->isTemplated() || !is_for_both_sides(sema, function))
        return nullptr;
    function->setImplicitlyInline(true);
    return function;
}

inline void forget_host_calls(Sema &sema, const FunctionDecl *function)
{
    const auto kept = sema.DeviceDeferredDiags.find(function);
    if (kept == sema.DeviceDeferredDiags.end() || !is_for_both_sides(sema, function))
        return;
    llvm::erase_if(kept->second, [](const PartialDiagnosticAt &report) {
        return report.second.getDiagID() == diag::err_ref_bad_target ||
               report.second.getDiagID() == diag::note_previous_decl;
    });
}

// For the kernel compiler, which could not otherwise tell it from a device function that nothing defines.
inline void mark_if_host_function(Sema &sema, const Decl *used)
{
    const auto *function = dyn_cast<FunctionDecl>(used);
    if (!function || !is_for_both_sides(sema, sema.getCurFunctionDecl(true)) ||
        function->hasAttr<SectionAttr>() || sema.CUDA().IdentifyTarget(function) != CUDAFunctionTarget::Host)
        return;
    for (FunctionDecl *declaration : function->redecls())
        declaration->addAttr(SectionAttr::CreateImplicit(sema.getASTContext(), HEDDLE_CUDA_HOST_SECTION));
}

} // namespace heddle

#endif
