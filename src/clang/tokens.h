// The few repairs that have to come before the parser: names that it would not find, and words that it needs.
#ifndef HEDDLE_CLANG_TOKENS_H
#define HEDDLE_CLANG_TOKENS_H

#include <clang/Sema/ExternalSemaSource.h>

#include "clang/hidden_updates.h"
#include "clang/offered_names.h"
#include "clang/variable_templates.h"

namespace heddle
{

// clang asks this for a name of which it has found no declaration.
class missing_names : public ExternalSemaSource
{
    VarDecl *decoy = nullptr;

  public:
    bool LookupUnqualified(LookupResult &result, Scope *) override
    {
        const IdentifierInfo *name = result.getLookupName().getAsIdentifierInfo();
        if (!name || result.isForRedeclaration() || result.getLookupKind() != Sema::LookupOrdinaryName)
            return false;
        NamedDecl *found = offered_function(result.getSema(), name, result.getNameLoc());
        if (name->getName() == decoy_name)
            found = decoy = decoy ? decoy : new_decoy(result.getSema().getASTContext());
        if (found)
            result.addDecl(found);
        return found != nullptr;
    }
};

class token_watcher
{
    Sema *sema;
    template_marker *templates;
    Token previous{}, before{};
    bool is_in_directive = false; // a pragma, or the attribute omp::directive

  public:
    token_watcher(Sema &analysis, template_marker &marker) : sema(&analysis), templates(&marker) {}

    void operator()(const Token &token)
    {
        if (token.is(tok::annot_pragma_openmp) || (token.is(tok::l_paren) && is_word(previous, "directive")))
            is_in_directive = true;
        else if (token.isOneOf(tok::annot_pragma_openmp_end, tok::semi, tok::l_brace))
            is_in_directive = false;
        if (is_in_directive && is_word(previous, "target") && is_word(token, "update"))
            insert_decoy(sema->getPreprocessor(), token.getLocation());
        // The token is the one that the parser is about to get.
        offer_qualified_name(*sema, const_cast<Token &>(token), previous, before);
        templates->note(*sema, previous);
        before = std::exchange(previous, token);
    }
};

inline void watch_tokens(Sema &sema, template_marker &templates)
{
    sema.addExternalSource(llvm::makeIntrusiveRefCnt<missing_names>());
    sema.getPreprocessor().setTokenWatcher(token_watcher(sema, templates));
}

} // namespace heddle

#endif
