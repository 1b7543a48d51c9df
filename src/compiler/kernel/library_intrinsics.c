/* LLVM would make calls of a C library of these intrinsics. A GPU has none, and the host's gives other
 * results than the device library. lower_math_intrinsics has those that are one plain call. */
#include <string.h>

#include "compiler/passes.h"
#include "compiler/support/call_graph.h"
#include "compiler/support/emit.h"

static char *name_in_library(const char *stem, LLVMTypeRef type)
{
    return format_text("__nv_%s%s", stem, LLVMGetTypeKind(type) == LLVMFloatTypeKind ? "f" : "");
}

static LLVMValueRef emit_libdevice(struct compilation *compilation, const char *stem, LLVMValueRef *arguments,
                                   unsigned count)
{
    LLVMTypeRef type = LLVMTypeOf(arguments[0]);
    char *name = name_in_library(stem, type);
    LLVMValueRef result = emit_call_to(compilation, name, type, arguments, count);
    free(name);
    return result;
}

static LLVMValueRef emit_pair(LLVMBuilderRef builder, LLVMValueRef call, LLVMValueRef first,
                              LLVMValueRef second)
{
    LLVMValueRef pair = LLVMBuildInsertValue(builder, LLVMGetPoison(LLVMTypeOf(call)), first, 0, "");
    return LLVMBuildInsertValue(builder, pair, second, 1, "");
}

static LLVMValueRef round_to_integer(struct compilation *compilation, LLVMValueRef call, const char *stem)
{
    LLVMValueRef x = LLVMGetOperand(call, 0);
    char *name = name_in_library(stem, LLVMTypeOf(x));
    LLVMValueRef result = emit_call_to(compilation, name, compilation->i64, &x, 1);
    free(name);
    return result;
}

static LLVMValueRef take_apart(struct compilation *compilation, LLVMValueRef call, const char *stem)
{
    LLVMTypeRef type = LLVMStructGetTypeAtIndex(LLVMTypeOf(call), 1);
    emit_at_start(compilation, function_of(call));
    LLVMValueRef place = LLVMBuildAlloca(compilation->builder, type, "");
    emit_before(compilation, call);
    LLVMValueRef first = emit_libdevice(compilation, stem, VALUES(LLVMGetOperand(call, 0), place));
    return emit_pair(compilation->builder, call, first,
                     LLVMBuildLoad2(compilation->builder, type, place, ""));
}

static LLVMValueRef sine_and_cosine(struct compilation *compilation, LLVMValueRef call, const char *sine)
{
    LLVMValueRef x = LLVMGetOperand(call, 0), first = emit_libdevice(compilation, sine, &x, 1);
    return emit_pair(compilation->builder, call, first,
                     emit_libdevice(compilation, strcmp(sine, "sin") == 0 ? "cos" : "cospi", &x, 1));
}

static const struct lowering {
    const char *prefix;
    LLVMValueRef (*emit)(struct compilation *compilation, LLVMValueRef call, const char *with);
    const char *with;
} lowerings[] = {
    {"llvm.lround.i64.f32", round_to_integer, "llround"},
    {"llvm.lround.i64.f64", round_to_integer, "llround"},
    {"llvm.llround.i64.f32", round_to_integer, "llround"},
    {"llvm.llround.i64.f64", round_to_integer, "llround"},
    {"llvm.lrint.i64.f32", round_to_integer, "llrint"},
    {"llvm.lrint.i64.f64", round_to_integer, "llrint"},
    {"llvm.llrint.i64.f32", round_to_integer, "llrint"},
    {"llvm.llrint.i64.f64", round_to_integer, "llrint"},
    {"llvm.frexp.f32", take_apart, "frexp"},
    {"llvm.frexp.f64", take_apart, "frexp"},
    {"llvm.modf.f32", take_apart, "modf"},
    {"llvm.modf.f64", take_apart, "modf"},
    {"llvm.sincos.f32", sine_and_cosine, "sin"},
    {"llvm.sincos.f64", sine_and_cosine, "sin"},
    {"llvm.sincospi.f32", sine_and_cosine, "sinpi"},
    {"llvm.sincospi.f64", sine_and_cosine, "sinpi"},
};

void lower_library_intrinsics(struct compilation *compilation)
{
    for_each_function (function, compilation->module) {
        for (const struct lowering *lowering = lowerings; lowering < lowerings + COUNT_OF(lowerings);
             lowering++) {
            LLVMValueRef *calls =
                starts_with(name_of(function), lowering->prefix) ? calls_of(function) : NULL;
            for_each_item (call, calls) {
                emit_before(compilation, *call);
                replace_and_erase(*call, lowering->emit(compilation, *call, lowering->with));
            }
            arrfree(calls);
        }
    }
}
