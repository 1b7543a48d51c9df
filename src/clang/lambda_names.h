// A lambda that no other file can see is named `$_N`, by the order in which clang first needs such names.
// That order differs between the passes. A kernel in a template has its lambda in its name, so the host would
// launch another lambda's kernel, or find none.
#ifndef HEDDLE_CLANG_LAMBDA_NAMES_H
#define HEDDLE_CLANG_LAMBDA_NAMES_H

#include "clang/site.h"

namespace heddle
{

// It numbers them in the order of the source, as clang does those of an inline function.
inline void number_lambda(const site &at, LambdaExpr *lambda)
{
    CXXRecordDecl *closure = lambda->getLambdaClass();
    if (closure->getLambdaManglingNumber() != 0)
        return;
    const DeclContext *scope = closure->getDeclContext();
    while (isa<CapturedDecl>(scope))
        scope = scope->getParent();
    CXXRecordDecl::LambdaNumbering numbering = closure->getLambdaNumbering();
    numbering.ManglingNumber = ++at.unit->lambda_counts[scope->getRedeclContext()->getPrimaryContext()];
    numbering.HasKnownInternalLinkage = true;
    closure->setLambdaNumbering(numbering);
}

} // namespace heddle

#endif
