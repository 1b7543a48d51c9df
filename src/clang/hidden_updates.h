// clang rejects a `target update` of a static or hidden declare-target variable, which declared_variables.h
// has made right. It looks only at the first `to` or `from` clause, so each such directive gets a decoy there
// before it is parsed, and loses it again before code is generated.
#ifndef HEDDLE_CLANG_HIDDEN_UPDATES_H
#define HEDDLE_CLANG_HIDDEN_UPDATES_H

#include <clang/Lex/Preprocessor.h>

#include "clang/site.h"

namespace heddle
{

constexpr StringRef decoy_name = "__heddle_decoy";

// As a static member it is shared whatever an enclosing `default` clause says.
inline VarDecl *new_decoy(ASTContext &context)
{
    RecordDecl *holder = context.buildImplicitRecord("__heddle_decoys");
    holder->startDefinition();
    holder->completeDefinition();
    VarDecl *decoy = builder(context, {}).variable(holder, decoy_name, context.CharTy, SC_Static);
    decoy->setAccess(AS_public);
    return decoy;
}

inline bool is_word(const Token &token, StringRef word)
{
    return token.is(tok::identifier) && token.getIdentifierInfo()->getName() == word;
}

// Has the parser read `to(DECOY)` next.
inline void insert_decoy(Preprocessor &preprocessor, SourceLocation location)
{
    const std::pair<tok::TokenKind, StringRef> words[] = {
        {tok::identifier, "to"}, {tok::l_paren, "("}, {tok::identifier, decoy_name}, {tok::r_paren, ")"}};
    auto tokens = std::make_unique<Token[]>(std::size(words));
    for (const auto [index, word] : llvm::enumerate(words)) {
        tokens[index].startToken();
        tokens[index].setKind(word.first);
        preprocessor.CreateString(word.second, tokens[index], location, location);
        if (word.first == tok::identifier)
            tokens[index].setIdentifierInfo(preprocessor.getIdentifierInfo(word.second));
    }
    preprocessor.EnterTokenStream(std::move(tokens), std::size(words), true, false);
}

inline bool is_decoy(OMPClause *clause)
{
    auto *motion = dyn_cast<OMPToClause>(clause);
    const VarDecl *variable =
        motion && !motion->varlist_empty() ? variable_named_by(*motion->varlist_begin()) : nullptr;
    return variable && variable->getName() == decoy_name;
}

inline void remove_decoy(const site &at, OMPExecutableDirective *directive)
{
    if (!isa<OMPTargetUpdateDirective>(directive))
        return;
    SmallVector<OMPClause *> clauses(directive->clauses());
    llvm::erase_if(clauses, is_decoy);
    if (llvm::none_of(clauses, llvm::IsaPred<OMPToClause, OMPFromClause>))
        refuse(at, directive->getBeginLoc(),
               "'target update' names nothing to copy; add a 'to' or 'from' clause");
    set_clauses(at.build.context(), directive, clauses);
}

} // namespace heddle

#endif
