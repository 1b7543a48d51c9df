/* LLVM's optimizer, on a kernel that has become plain code for a CPU. Its loop vectorizer takes the serial
 * code, which in `teams distribute` and `target simd` is the whole kernel, and has to be offered vector math.
 */
#include "compiler/cpu/optimize.h"

#include <string.h>

#include "compiler/ir/graph.h"
#include "compiler/passes.h"
#include "compiler/support/call_graph.h"
#include "compiler/support/emit.h"
#include "compiler/support/symbols.h"
#include "compiler/watch/debugger.h"

static const char keep_alive[] = "llvm.compiler.used";
/* The usual pipeline, cut before the vectorizers for misread_loops.c, and after each for masked_loads.h. */
static const char before_vectorizers[] =
    "thinlto-pre-link<O2>,rpo-function-attrs,function(float2int,lower-constant-intrinsics,"
    "loop(loop-rotate,loop-deletion))";
static const char *const with_vectorizers[] = {
    "require<globals-aa>,function(inject-tli-mappings,loop-vectorize)",
    "function(infer-alignment,loop-load-elim,instcombine<no-verify-fixpoint>,"
    "simplifycfg<forward-switch-cond;switch-range-to-icmp;switch-to-arithmetic;switch-to-lookup;"
    "no-keep-loops;hoist-common-insts;sink-common-insts>,slp-vectorizer)",
    "function(vector-combine,instcombine<no-verify-fixpoint>,loop-unroll<O2>,sroa<preserve-cfg>,"
    "infer-alignment,instcombine<no-verify-fixpoint>,loop-mssa(licm),alignment-from-assumptions,"
    "instsimplify,div-rem-pairs,simplifycfg<switch-range-to-icmp;speculate-unpredictables>),"
    "globaldce,constmerge",
};
/* The usual pipeline without its vectorizers, which find nothing in vector code, and take long about it. */
static const char without_vectorizers[] =
    "thinlto-pre-link<O2>,function(lower-constant-intrinsics,loop-mssa(loop-rotate,licm),vector-combine,"
    "loop-unroll<O2>,sroa<preserve-cfg>,instcombine<no-verify-fixpoint>,loop-mssa(licm),div-rem-pairs,"
    "simplifycfg),globaldce";
/* LLVM's analysis of a loop looks at every branch before it, which is quadratic in a huge kernel. */
enum { MOST_LOOPS_TIMES_BLOCKS = 100000 };
static const char without_loop_analysis[] =
    "always-inline,cgscc(inline),globaldce,function(sroa,early-cse<memssa>,instcombine<no-verify-fixpoint>,"
    "simplifycfg,loop-mssa(licm),adce)";
/* The math library calls SLEEF mostly for rare arguments, so this takes a mask, and skips an empty one. */
static LLVMValueRef make_masked_variant(struct compilation *compilation, LLVMValueRef import, unsigned lanes)
{
    LLVMBuilderRef builder = compilation->builder;
    LLVMValueRef unmasked = sleef_function(compilation, import, lanes);
    LLVMTypeRef type = LLVMGetReturnType(LLVMGlobalGetValueType(unmasked)), parameters[] = {type, type, type};
    unsigned count = LLVMCountParams(unmasked);
    parameters[count] = LLVMVectorType(LLVMInt1TypeInContext(compilation->context), lanes);
    LLVMValueRef variant =
        emit_function(compilation, "heddle.masked", LLVMFunctionType(type, parameters, count + 1, false));
    remove_attribute(variant, FUNCTION_ITSELF, "convergent");
    add_attribute(variant, FUNCTION_ITSELF, "memory", 0);
    force_inlining(variant);

    LLVMBasicBlockRef some = LLVMAppendBasicBlockInContext(compilation->context, variant, "");
    LLVMBasicBlockRef none = LLVMAppendBasicBlockInContext(compilation->context, variant, "");
    LLVMValueRef *arguments = parameters_of(variant);
    LLVMBuildCondBr(
        builder,
        emit_intrinsic(compilation, "llvm.vector.reduce.or", parameters[count], arguments + count, 1), some,
        none);
    LLVMPositionBuilderAtEnd(builder, some);
    LLVMBuildRet(builder, build_call(builder, unmasked, arguments, count));
    LLVMPositionBuilderAtEnd(builder, none);
    LLVMBuildRet(builder, LLVMConstNull(type));
    arrfree(arguments);
    return variant;
}

/* Names the variants as the vector function ABI does, on each call. */
static void offer_variants(struct compilation *compilation, LLVMValueRef import, LLVMValueRef **variants)
{
    static const char attribute[] = "vector-function-abi-variant";
    LLVMValueRef scalar = sleef_function(compilation, import, 1), *calls = calls_of(scalar);
    if (!calls)
        return;
    unsigned lane_bits = LLVMSizeOfTypeInBits(compilation->layout, LLVMTypeOf(calls[0]));
    char *list = format_text("%s", "");
    for (unsigned bits = compilation->target->narrowest_register_bits;
         bits <= compilation->target->register_bits; bits *= 2) {
        LLVMValueRef variant = make_masked_variant(compilation, import, bits / lane_bits);
        arrput(*variants, variant);
        char *longer = format_text("%s%s_ZGV_LLVM_M%u%.*s_%s(%s)", list, *list ? "," : "", bits / lane_bits,
                                   (int)LLVMCountParams(scalar), "vv", name_of(scalar), name_of(variant));
        free(list);
        list = longer;
    }
    for_each_item (call, calls) {
        remove_attribute(*call, FUNCTION_ITSELF, "nobuiltin");
        LLVMAddCallSiteAttribute(*call, FUNCTION_ITSELF,
                                 LLVMCreateStringAttribute(compilation->context, attribute, strlen(attribute),
                                                           list, strlen(list)));
    }
    free(list);
    arrfree(calls);
}

static bool is_huge(LLVMModuleRef module)
{
    int64_t product = 0;
    for_each_function (function, module) {
        if (LLVMIsDeclaration(function))
            continue;
        struct graph graph = graph_of(function);
        for (int n = 0; n < graph.count; n++)
            product += is_loop_header(&graph, n) ? graph.count : 0;
        graph_free(&graph);
    }
    return product > MOST_LOOPS_TIMES_BLOCKS;
}

struct step_list steps_before_vectorizers(void)
{
    static const struct step steps[] = {STEP(steady_quotients), STEP(reveal_simd_sums),
                                        STEP(unmark_private_stores), STEP(hide_misread_loops)};
    return STEP_LIST(steps);
}

static void optimize_and_vectorize(struct compilation *compilation)
{
    run_llvm_passes(compilation, NULL, before_vectorizers);
    struct step_list list = steps_before_vectorizers();
    for (size_t i = 0; i < list.count; i++)
        run_step(compilation, &list.steps[i]);
    for (size_t i = 0; i < COUNT_OF(with_vectorizers); i++)
        run_llvm_passes(compilation, NULL, with_vectorizers[i]);
}

void optimize_bound_kernel(struct compilation *compilation)
{
    if (compilation->is_debugged) {
        run_llvm_passes(compilation, NULL, "always-inline");
        hold_variables(compilation);
    }
    if (compilation->execution.engine != HEDDLE_ENGINE_SIMD || compilation->object.is_all_vector_code) {
        run_llvm_passes(compilation, NULL,
                        is_huge(compilation->module) ? without_loop_analysis : without_vectorizers);
        return;
    }
    LLVMValueRef *variants = NULL;
    if (compilation->execution.mode != HEDDLE_KERNEL_BARE)
        for_each_function (import, compilation->module)
            if (starts_with(name_of(import), SLEEF_PREFIX))
                offer_variants(compilation, import, &variants);
    if (!variants) {
        optimize_and_vectorize(compilation);
        return;
    }
    LLVMValueRef content = LLVMConstArray2(compilation->pointer, variants, arrlen(variants));
    LLVMValueRef list = LLVMAddGlobal(compilation->module, LLVMTypeOf(content), keep_alive);
    LLVMSetInitializer(list, content);
    LLVMSetLinkage(list, LLVMAppendingLinkage);
    arrfree(variants);
    optimize_and_vectorize(compilation);
    LLVMDeleteGlobal(LLVMGetNamedGlobal(compilation->module, keep_alive));
    run_llvm_passes(compilation, NULL, "always-inline,globaldce");
}
