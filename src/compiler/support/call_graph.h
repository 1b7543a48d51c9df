/* Which functions refer to which. An instruction that takes a function's address counts like a call. */
#ifndef HEDDLE_COMPILER_SUPPORT_CALL_GRAPH_H
#define HEDDLE_COMPILER_SUPPORT_CALL_GRAPH_H

#include "compiler/ir/ir.h"

/* An stb_ds hash table, in the order of insertion. Null is empty. */
struct member {
    LLVMValueRef key;
};
typedef struct member *function_set;

typedef bool function_test(LLVMValueRef function);

void set_add(function_set *set, LLVMValueRef function);
bool set_has(function_set set, LLVMValueRef function);
function_set functions_where(LLVMModuleRef module, function_test *test);

/* Both add to the set all that is connected to it, up to the functions that `excluded`, if given, accepts. */
void add_callers(function_set *set, function_test *excluded);
void add_callees(function_set *set, function_test *excluded);

/* Whether the value is a direct call of a function whose name starts so. */
bool calls_prefix(LLVMValueRef value, const char *prefix);
bool is_callee(LLVMUseRef use);
bool is_address_taken(LLVMValueRef function);
bool is_recursive(LLVMValueRef function);
/* An alloca that is not a fixed part of its function's frame. */
bool is_dynamic_local(LLVMValueRef value);
/* Whether it may call itself, or has a local whose size is not a constant. */
bool has_unbounded_stack(LLVMValueRef function);

/* An array of the direct calls of a function, which need not exist. */
LLVMValueRef *calls_of(LLVMValueRef function);
LLVMValueRef *calls_named(LLVMModuleRef module, const char *name);
/* Adds those calls to a set of values. */
void add_calls(function_set *set, LLVMValueRef function);
/* Erases the calls of the named function, and uses `value` for their results. */
void replace_calls(LLVMModuleRef module, const char *name, LLVMValueRef value);

#endif
