// Builds the pieces of syntax tree that repairs add, and replaces those that have no setter.
#ifndef HEDDLE_CLANG_SYNTAX_H
#define HEDDLE_CLANG_SYNTAX_H

#include <clang/AST/ASTContext.h>
#include <clang/AST/Attr.h>
#include <clang/AST/DeclOpenMP.h>
#include <clang/AST/ExprCXX.h>
#include <clang/AST/StmtOpenMP.h>
#include <llvm/ADT/SmallVectorExtras.h>

namespace heddle
{

using namespace clang;

// Null for any other expression, and for the helpers that a clause lacks.
inline VarDecl *variable_named_by(Stmt *expression)
{
    auto *reference = dyn_cast_or_null<DeclRefExpr>(expression);
    auto *variable = reference ? dyn_cast<VarDecl>(reference->getDecl()) : nullptr;
    return variable ? variable->getCanonicalDecl() : nullptr;
}

inline bool is_declare_target(const VarDecl *variable)
{
    return OMPDeclareTargetDeclAttr::isDeclareTargetDeclaration(variable).has_value();
}

// Visits the code as it was written, with that of nested directives and their clauses. The visitor returns
// whether to go into the node.
inline void walk(Stmt *code, llvm::function_ref<bool(Stmt *)> visit)
{
    if (!code || !visit(code))
        return;
    auto *directive = dyn_cast<OMPExecutableDirective>(code);
    if (!directive) {
        for (Stmt *child : code->children())
            walk(child, visit);
        return;
    }
    for (OMPClause *clause : directive->clauses())
        for (Stmt *child : clause->children())
            walk(child, visit);
    if (directive->hasAssociatedStmt())
        walk(directive->getRawStmt(), visit);
}

inline bool is_kernel(const OMPExecutableDirective *directive)
{
    return isOpenMPTargetExecutionDirective(directive->getDirectiveKind());
}

// All that it builds has one source location.
class builder
{
    ASTContext *ast;
    SourceLocation place;

  public:
    builder(ASTContext &context, SourceLocation location) : ast(&context), place(location) {}

    [[nodiscard]] ASTContext &context() const
    {
        return *ast;
    }

    [[nodiscard]] SourceLocation location() const
    {
        return place;
    }

    [[nodiscard]] Expr *number(int64_t value, QualType type = {}) const
    {
        type = type.isNull() ? ast->LongTy : type;
        return IntegerLiteral::Create(*ast, llvm::APInt(ast->getIntWidth(type), value, true, true), type,
                                      place);
    }

    [[nodiscard]] Expr *convert(Expr *operand, QualType type, CastKind kind) const
    {
        return ImplicitCastExpr::Create(*ast, type, kind, operand, nullptr, VK_PRValue, {});
    }

    // What using the expression as an operand gives: an array's address, or an object's value.
    [[nodiscard]] Expr *value_of(Expr *operand) const
    {
        const QualType type = operand->getType();
        if (type->isArrayType())
            return convert(operand, ast->getArrayDecayedType(type), CK_ArrayToPointerDecay);
        return operand->isGLValue() ? convert(operand, type.getUnqualifiedType(), CK_LValueToRValue)
                                    : operand;
    }

    // The address of an object or of a section's first element, as a `char *`.
    [[nodiscard]] Expr *bytes_of(Expr *object) const
    {
        return UnaryOperator::Create(*ast, object, UO_AddrOf, byte_pointer(), VK_PRValue, OK_Ordinary, place,
                                     false, {});
    }

    [[nodiscard]] QualType byte_pointer() const
    {
        return ast->getPointerType(ast->CharTy);
    }

    [[nodiscard]] Expr *object_at(Expr *address, QualType type) const
    {
        return UnaryOperator::Create(*ast, convert(address, ast->getPointerType(type), CK_BitCast), UO_Deref,
                                     type, VK_LValue, OK_Ordinary, place, false, {});
    }

    // The pointer or reference that is stored at an address.
    [[nodiscard]] Expr *pointer_at(Expr *address) const
    {
        return value_of(object_at(address, byte_pointer()));
    }

    // It has the type of its left operand.
    [[nodiscard]] Expr *operation(Expr *left, BinaryOperatorKind kind, Expr *right) const
    {
        return BinaryOperator::Create(*ast, left, right, kind, left->getType(), VK_PRValue, OK_Ordinary,
                                      place, {});
    }

    [[nodiscard]] Expr *offset(Expr *address, CharUnits bytes) const
    {
        return bytes.isZero() ? address : operation(address, BO_Add, number(bytes.getQuantity()));
    }

    [[nodiscard]] Expr *as_long(Expr *integer) const
    {
        return convert(value_of(integer), ast->LongTy, CK_IntegralCast);
    }

    [[nodiscard]] Expr *size_of(QualType type) const
    {
        return as_long(new (*ast) UnaryExprOrTypeTraitExpr(
            UETT_SizeOf, ast->getTrivialTypeSourceInfo(type, place), ast->getSizeType(), place, place));
    }

    // It is printed as `shown`.
    [[nodiscard]] Expr *disguised(Expr *value, Expr *shown) const
    {
        return PseudoObjectExpr::Create(*ast, shown, value, 0);
    }

    // Of a function of C, which no scope knows.
    [[nodiscard]] Expr *call(StringRef symbol, QualType result, ArrayRef<Expr *> arguments) const
    {
        const SmallVector<QualType> types =
            llvm::map_to_vector(arguments, [](Expr *given) { return given->getType(); });
        const QualType type = ast->getFunctionType(result, types, {});
        auto *function =
            FunctionDecl::Create(*ast, ast->getTranslationUnitDecl(), place, place, &ast->Idents.get(symbol),
                                 type, ast->getTrivialTypeSourceInfo(type, place), SC_Extern);
        function->setParams(llvm::map_to_vector(types, [&](QualType parameter) {
            return ParmVarDecl::Create(*ast, function, place, place, nullptr, parameter, nullptr, SC_None,
                                       nullptr);
        }));
        function->addAttr(AsmLabelAttr::CreateImplicit(*ast, symbol));
        Expr *callee = convert(DeclRefExpr::Create(*ast, {}, {}, function, false, place, type, VK_LValue),
                               ast->getPointerType(type), CK_FunctionToPointerDecay);
        return CallExpr::Create(*ast, callee, arguments, result, VK_PRValue, place, {});
    }

    [[nodiscard]] Expr *address_of(Expr *object) const
    {
        return UnaryOperator::Create(*ast, object, UO_AddrOf, ast->getPointerType(object->getType()),
                                     VK_PRValue, OK_Ordinary, place, false, {});
    }

    [[nodiscard]] Expr *name(VarDecl *variable, bool is_captured = false) const
    {
        return DeclRefExpr::Create(*ast, {}, {}, variable, is_captured, place,
                                   variable->getType().getNonReferenceType(), VK_LValue);
    }

    [[nodiscard]] Expr *text(StringRef characters) const
    {
        const QualType type = ast->getStringLiteralArrayType(ast->CharTy, characters.size());
        return value_of(
            StringLiteral::Create(*ast, characters, StringLiteralKind::Ordinary, false, type, place));
    }

    // A value of a new struct type, which has a member for each of the values.
    [[nodiscard]] Expr *tuple(ArrayRef<Expr *> values) const
    {
        RecordDecl *record = ast->buildImplicitRecord("__heddle_tuple");
        record->startDefinition();
        for (const Expr *value : values)
            add_field(record, value->getType());
        record->completeDefinition();
        auto *list = new (*ast) InitListExpr(*ast, place, values, place);
        list->setType(ast->getCanonicalTagType(record));
        return list;
    }

    FieldDecl *add_field(RecordDecl *record, QualType type) const
    {
        auto *field =
            FieldDecl::Create(*ast, record, place, place, nullptr, type,
                              ast->getTrivialTypeSourceInfo(type, place), nullptr, false, ICIS_NoInit);
        field->setAccess(AS_public);
        field->setImplicit();
        record->addDecl(field);
        return field;
    }

    [[nodiscard]] Expr *assignment(Expr *to, Expr *from) const
    {
        return BinaryOperator::Create(*ast, to, value_of(from), BO_Assign, to->getType(),
                                      ast->getLangOpts().CPlusPlus ? VK_LValue : VK_PRValue, OK_Ordinary,
                                      place, {});
    }

    [[nodiscard]] Stmt *declaration(VarDecl *variable) const
    {
        return new (*ast) DeclStmt(DeclGroupRef(variable), place, place);
    }

    // No scope knows it, so its name may be any.
    [[nodiscard]] VarDecl *variable(DeclContext *owner, StringRef label, QualType type,
                                    StorageClass storage = SC_None) const
    {
        auto *made = VarDecl::Create(*ast, owner, place, place, &ast->Idents.get(label), type,
                                     ast->getTrivialTypeSourceInfo(type, place), storage);
        made->setImplicit();
        made->setIsUsed();
        return made;
    }
};

// Of a directive, or of a `declare mapper`. Their clauses lie in an array that cannot grow.
template <typename Directive>
void set_clauses(ASTContext &context, Directive *directive, ArrayRef<OMPClause *> clauses)
{
    OMPChildren *old = directive->Data;
    void *memory = context.Allocate(
        OMPChildren::size(clauses.size(), old->hasAssociatedStmt(), old->getNumChildren()), alignof(void *));
    OMPChildren *made =
        OMPChildren::Create(memory, clauses, old->hasAssociatedStmt() ? old->getAssociatedStmt() : nullptr,
                            old->getNumChildren());
    llvm::copy(old->getChildren(), made->getChildren().begin());
    directive->Data = made;
}

// It names nothing, but clang runs the declarations at the start of its directive.
inline OMPClause *clause_that_declares(const ASTContext &context, Stmt *declarations)
{
    return OMPFirstprivateClause::Create(context, {}, {}, {}, {}, {}, {}, declarations);
}

inline void add_clause(ASTContext &context, OMPExecutableDirective *directive, OMPClause *clause)
{
    SmallVector<OMPClause *> clauses(directive->clauses());
    clauses.push_back(clause);
    set_clauses(context, directive, clauses);
}

} // namespace heddle

#endif
