/* Shorthands for the code that passes emit. They build with the compilation's builder. */
#ifndef HEDDLE_COMPILER_SUPPORT_EMIT_H
#define HEDDLE_COMPILER_SUPPORT_EMIT_H

#include "compiler/compilation.h"
#include "compiler/ir/ir.h"

/* Two arguments: an array of these values, and its length. */
#define VALUES(...) (LLVMValueRef[]){__VA_ARGS__}, COUNT_OF(((LLVMValueRef[]){__VA_ARGS__}))
#define NO_VALUES NULL, 0

#define FUNCTION_ITSELF ((LLVMAttributeIndex)LLVMAttributeFunctionIndex)

LLVMValueRef emit_i32(const struct compilation *compilation, uint64_t value);
LLVMValueRef emit_i64(const struct compilation *compilation, uint64_t value);
/* A private global that holds the value. */
LLVMValueRef emit_constant(struct compilation *compilation, LLVMValueRef content);
LLVMValueRef emit_text(struct compilation *compilation, const char *text);

/* Starts an internal function, and puts the builder in its first block. It gets the line information without
 * which LLVM would drop that of everything inlined into it. */
LLVMValueRef emit_function(struct compilation *compilation, const char *name, LLVMTypeRef type);
/* The type of a function that takes these values. */
LLVMTypeRef signature_for(LLVMTypeRef result, LLVMValueRef *arguments, unsigned count);
/* Puts the builder at the start of a function's body, after its fixed-size locals. */
void emit_at_start(struct compilation *compilation, LLVMValueRef function);
/* Puts it before an instruction, with a source location even if only the instruction's function has one. */
void emit_before(struct compilation *compilation, LLVMValueRef instruction);

/* Both call a function by name, declaring it if need be. */
LLVMValueRef build_call_to(LLVMBuilderRef builder, const char *name, LLVMTypeRef result,
                           LLVMValueRef *arguments, unsigned count);
LLVMValueRef emit_call_to(struct compilation *compilation, const char *name, LLVMTypeRef result,
                          LLVMValueRef *arguments, unsigned count);
LLVMValueRef emit_intrinsic(struct compilation *compilation, const char *name, LLVMTypeRef overload,
                            LLVMValueRef *arguments, unsigned count);
/* Ends the launch with this message. */
LLVMValueRef emit_failure(struct compilation *compilation, const char *what);
void replace_with_failure(struct compilation *compilation, LLVMValueRef call, const char *what);

LLVMValueRef emit_offset(struct compilation *compilation, LLVMValueRef base, uint64_t bytes);
LLVMValueRef emit_local(struct compilation *compilation, uint64_t bytes, unsigned alignment);
/* For memory that does not change while a block runs. */
LLVMValueRef emit_invariant_load(struct compilation *compilation, LLVMTypeRef type, LLVMValueRef base,
                                 uint64_t offset);

/* An array of a call's arguments, and one of a function's parameters. */
LLVMValueRef *arguments_of(LLVMValueRef call);
LLVMValueRef *parameters_of(LLVMValueRef function);
void set_callee(LLVMValueRef call, LLVMValueRef function);
void set_name(LLVMValueRef value, const char *name);

unsigned attribute_kind(const char *name);
/* The struct that a `byval` parameter points to a copy of; null for any other. */
LLVMTypeRef type_passed_by_value(LLVMValueRef function, unsigned parameter);
/* Either may be a function or a call. */
void copy_attributes(LLVMValueRef to, LLVMAttributeIndex to_index, LLVMValueRef from,
                     LLVMAttributeIndex from_index);
void set_text_attribute(LLVMValueRef function, const char *name, const char *text);
/* Null if there is none. */
const char *text_attribute(LLVMValueRef function, const char *name);
void forget_debugging(LLVMValueRef function);
/* Leaves one alone that is being debugged. */
void force_inlining(LLVMValueRef function);
/* Those of a CPU. */
void set_target_attributes(const struct compilation *compilation, LLVMValueRef function);

#endif
