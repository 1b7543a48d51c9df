// A static local gets its value as its function is emitted. If the device has only a lambda of that function,
// or a method of a class in it, the variable stays zero there.
#ifndef HEDDLE_CLANG_STATIC_LOCALS_H
#define HEDDLE_CLANG_STATIC_LOCALS_H

#include <llvm/ADT/SetVector.h>

#include "clang/site.h"

namespace heddle
{

inline bool is_outer_constant(const ASTContext &context, const VarDecl *variable,
                              const FunctionDecl *function)
{
    return variable && variable->isStaticLocal() && !function->Encloses(variable->getDeclContext()) &&
           variable->getType().isConstantStorage(context, true, false) && variable->hasInit() &&
           variable->getInit()->isConstantInitializer(variable->getASTContext(), false);
}

// A constant may be declared any number of times.
inline void declare_outer_constants(const site &at, FunctionDecl *function)
{
    auto *body = function->doesThisDeclarationHaveABody()
                     ? dyn_cast_or_null<CompoundStmt>(function->getBody())
                     : nullptr;
    if (!body || !function->getParentFunctionOrMethod() || function->isDependentContext())
        return;
    const ASTContext &context = at.build.context();
    llvm::SetVector<VarDecl *> constants;
    const auto note = [&](Stmt *code) {
        if (is_outer_constant(context, variable_named_by(code), function))
            constants.insert(variable_named_by(code));
        return true;
    };
    walk(body, note);
    for (size_t i = 0; i < constants.size(); i++)
        walk(constants[i]->getInit(), note);
    if (constants.empty())
        return;
    SmallVector<Stmt *> statements =
        llvm::map_to_vector(constants, [&](VarDecl *constant) { return at.build.declaration(constant); });
    statements.push_back(body);
    function->setBody(
        CompoundStmt::Create(context, statements, {}, body->getLBracLoc(), body->getRBracLoc()));
}

} // namespace heddle

#endif
