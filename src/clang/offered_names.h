// Gives device code CUDA's functions without taking their names from the program. The headers of include/
// declare each under a reserved name, and clang asks here only when it has found no declaration of its own.
#ifndef HEDDLE_CLANG_OFFERED_NAMES_H
#define HEDDLE_CLANG_OFFERED_NAMES_H

#include <clang/Basic/Builtins.h>
#include <clang/Basic/DiagnosticSema.h>
#include <clang/Lex/Preprocessor.h>
#include <clang/Sema/Lookup.h>

#include "clang/site.h"

namespace heddle
{

// Where C still lets a call declare a function, a name without a declaration may yet be the program's.
inline bool calls_may_declare(Sema &sema, SourceLocation location)
{
    const LangOptions &language = sema.getLangOpts();
    return language.implicitFunctionsAllowed() &&
           (!language.C99 || sema.getDiagnostics().getDiagnosticLevel(diag::ext_implicit_function_decl_c99,
                                                                      location) < DiagnosticsEngine::Error);
}

// Null if the headers that have been included offer nothing of that name.
inline NamedDecl *offered_function(Sema &sema, const IdentifierInfo *name, SourceLocation location)
{
    SmallString<64> reserved("__heddle_offered_");
    reserved += name->getName();
    const IdentifierTable &identifiers = sema.getASTContext().Idents;
    const auto known = identifiers.find(reserved);
    if (known == identifiers.end() ||
        (!name->getName().starts_with("__") && calls_may_declare(sema, location)))
        return nullptr;
    const auto declaration = sema.IdResolver.begin(known->second);
    return declaration == sema.IdResolver.end() ? nullptr : *declaration;
}

// clang does not ask about `::name`, so that is renamed before the parser sees it.
inline void offer_qualified_name(Sema &sema, Token &token, const Token &previous, const Token &before)
{
    if (token.isNot(tok::identifier) || previous.isNot(tok::coloncolon) ||
        before.isOneOf(tok::identifier, tok::greater, tok::greatergreater, tok::r_paren))
        return;
    const NamedDecl *function = offered_function(sema, token.getIdentifierInfo(), token.getLocation());
    if (!function)
        return;
    LookupResult own(sema, token.getIdentifierInfo(), token.getLocation(), Sema::LookupOrdinaryName);
    own.suppressDiagnostics();
    if (!sema.LookupQualifiedName(own, sema.getASTContext().getTranslationUnitDecl()))
        token.setIdentifierInfo(function->getIdentifier());
}

// clang replaces calls of names such as exp10 with its own code, even if the function is the program's.
inline void keep_own_function(const site &at, FunctionDecl *function)
{
    const ASTContext &context = at.build.context();
    const unsigned builtin = function->getBuiltinID();
    const char *header = builtin ? context.BuiltinInfo.getHeaderName(builtin) : nullptr;
    const auto is_systems = [&](const FunctionDecl *declaration) {
        return !declaration->isImplicit() &&
               context.getSourceManager().isInSystemHeader(declaration->getLocation());
    };
    if (!header || StringRef(header) != "math.h" || function->isImplicit() || is_systems(function) ||
        (!function->isThisDeclarationADefinition() && llvm::any_of(function->redecls(), is_systems)))
        return;
    for (FunctionDecl *declaration : function->redecls())
        declaration->dropAttrs<BuiltinAttr, ConstAttr>();
}

} // namespace heddle

#endif
