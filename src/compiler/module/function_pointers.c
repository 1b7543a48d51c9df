/* Replaces each function pointer with a number, and each indirect call with a call of a dispatcher, which
 * switches over the functions of that type.
 *
 * The first run sees the whole module, so a number means the same in every kernel. It leaves alone the
 * callbacks that clang hands to the device library, most of which inlining turns into direct calls. A second
 * run, on one kernel with its library, takes the rest. */
#define XXH_INLINE_ALL
#include <string.h>
#include <xxhash.h>

#include "compiler/passes.h"
#include "compiler/support/call_graph.h"
#include "compiler/support/emit.h"
#include "compiler/support/symbols.h"

/* A pointer to a member function tells virtual ones by its low bit, and programs may tag pointers too. */
enum { INDEX_SHIFT = 4 };
/* A tag of the module lies above the index, so that a pointer from another library leads to no function. The
 * second run has a tag that no module has. */
enum { MODULE_SHIFT = 27, MODULE_BITS = 20 };

struct pointee {
    LLVMValueRef function;
    LLVMValueRef number;
    LLVMValueRef host_address; /* the variable that holds it, if the function is `indirect` */
};

struct numbering {
    struct compilation *compilation;
    bool spares_callbacks;
    uint64_t tag;
    struct pointee *targets;
    struct {
        LLVMTypeRef key;
        LLVMValueRef value;
    } *dispatchers;
};

/* Deleting a global leaves its initializer behind, still using what it names. */
static bool is_live(LLVMValueRef user)
{
    if (!LLVMIsAConstant(user) || LLVMIsAGlobalValue(user))
        return true;
    for_each_use (use, user)
        if (is_live(LLVMGetUser(use)))
            return true;
    return false;
}

static bool escapes(const struct numbering *numbering, LLVMValueRef function)
{
    if (numbering->spares_callbacks && is_task_destructor(function))
        return false;
    for_each_use (use, function) {
        LLVMValueRef user = LLVMGetUser(use);
        bool is_callback = numbering->spares_callbacks && calls_prefix(user, "__kmpc_");
        if (!is_callee(use) && !is_callback && !LLVMIsABlockAddress(user) && is_live(user))
            return true;
    }
    return false;
}

/* clang marks an `indirect` function with a constant that points to it, and is named as the host's entry is.
 */
static LLVMValueRef add_host_address(struct compilation *compilation, LLVMValueRef function)
{
    for_each_use (use, function) {
        LLVMValueRef mark = LLVMIsAGlobalVariable(LLVMGetUser(use));
        if (!mark || !starts_with(name_of(mark), "__omp_offloading_"))
            continue;
        char *name = format_text("%s" HEDDLE_HOST_ADDRESS_SUFFIX, name_of(mark));
        LLVMValueRef variable = LLVMAddGlobal(compilation->module, compilation->i64, name);
        LLVMSetInitializer(variable, emit_i64(compilation, UINT64_MAX));
        free(name);
        return variable;
    }
    return NULL;
}

static void give_number(struct numbering *numbering, LLVMValueRef function)
{
    struct compilation *compilation = numbering->compilation;
    LLVMValueRef number = emit_i64(compilation, numbering->tag << MODULE_SHIFT |
                                                    (arrlenu(numbering->targets) + 1) << INDEX_SHIFT);
    LLVMValueRef host_address = add_host_address(compilation, function);
    LLVMValueRef *calls = calls_of(function);
    LLVMReplaceAllUsesWith(function, LLVMConstIntToPtr(number, compilation->pointer));
    for_each_item (call, calls)
        set_callee(*call, function);
    arrfree(calls);
    arrput(numbering->targets, ((struct pointee){function, number, host_address}));
}

static void emit_forwarding(struct compilation *compilation, LLVMValueRef dispatcher, LLVMValueRef function)
{
    LLVMValueRef *parameters = parameters_of(dispatcher);
    unsigned count = LLVMCountParams(function);
    LLVMValueRef call = build_call(compilation->builder, function, parameters + 1, count);
    for (unsigned i = 1; i <= count; i++)
        copy_attributes(call, i, function, i);
    add_attribute(call, FUNCTION_ITSELF, DISPATCHED_ATTRIBUTE, 0);
    LLVMBuildRet(compilation->builder, LLVMTypeOf(call) == compilation->void_type ? NULL : call);
    arrfree(parameters);
}

static LLVMValueRef emit_translation(const struct numbering *numbering, LLVMTypeRef type,
                                     LLVMValueRef pointer)
{
    struct compilation *compilation = numbering->compilation;
    LLVMBuilderRef builder = compilation->builder;
    LLVMValueRef given = LLVMBuildPtrToInt(builder, pointer, compilation->i64, ""), number = given;
    for_each_item (target, numbering->targets) {
        if (!target->host_address || LLVMGlobalGetValueType(target->function) != type)
            continue;
        LLVMValueRef on_host = LLVMBuildLoad2(builder, compilation->i64, target->host_address, "");
        number = LLVMBuildSelect(builder, LLVMBuildICmp(builder, LLVMIntEQ, given, on_host, ""),
                                 target->number, number, "");
    }
    return number;
}

static LLVMValueRef make_dispatcher(struct numbering *numbering, LLVMTypeRef type, LLVMTypeRef with_pointer)
{
    struct compilation *compilation = numbering->compilation;
    LLVMBuilderRef builder = compilation->builder;
    LLVMValueRef dispatcher = emit_function(compilation, "heddle.dispatch", with_pointer);
    LLVMBasicBlockRef unknown = LLVMAppendBasicBlockInContext(compilation->context, dispatcher, "");
    LLVMValueRef number = emit_translation(numbering, type, LLVMGetParam(dispatcher, 0));
    LLVMValueRef choice = LLVMBuildSwitch(builder, number, unknown, 0);
    LLVMPositionBuilderAtEnd(builder, unknown);
    emit_failure(compilation,
                 is_cuda_or_hip(compilation)
                     ? "a function pointer is null, has the wrong type, or comes from the host or from other "
                       "device code. Without -rdc=true each source file has its own"
                     : "a function pointer is null, has the wrong type, or comes from the host or another "
                       "library. Device "
                       "functions do not cross shared libraries, and the host's pointers need `declare "
                       "target indirect`");
    LLVMBuildUnreachable(builder);
    for_each_item (target, numbering->targets) {
        if (LLVMGlobalGetValueType(target->function) != type)
            continue;
        LLVMBasicBlockRef block = LLVMAppendBasicBlockInContext(compilation->context, dispatcher, "");
        LLVMAddCase(choice, target->number, block);
        LLVMPositionBuilderAtEnd(builder, block);
        emit_forwarding(compilation, dispatcher, target->function);
    }
    return dispatcher;
}

static void dispatch(struct numbering *numbering, LLVMValueRef call)
{
    LLVMBuilderRef builder = numbering->compilation->builder;
    LLVMTypeRef type = LLVMGetCalledFunctionType(call);
    LLVMValueRef *arguments = arguments_of(call);
    arrins(arguments, 0, LLVMGetCalledValue(call));
    LLVMValueRef dispatcher = hmget(numbering->dispatchers, type);
    if (!dispatcher) {
        dispatcher =
            make_dispatcher(numbering, type, signature_for(LLVMTypeOf(call), arguments, arrlen(arguments)));
        hmput(numbering->dispatchers, type, dispatcher);
    }
    emit_before(numbering->compilation, call);
    replace_and_erase(call, build_call(builder, dispatcher, arguments, arrlen(arguments)));
    arrfree(arguments);
}

/* An edit that leaves the set of these functions alone leaves the numbers alone. But a bundle's manifest
 * holds numbers, and a kernel that the bundle lacks has to agree with them whichever release compiles it. */
static uint64_t tag_of_module(const struct numbering *numbering)
{
    const struct compilation *compilation = numbering->compilation;
    uint64_t hash = compilation->request->is_for_bundle ? compilation->whole->bitcode_hash : 0;
    for_each_function (function, compilation->module) {
        if (compilation->request->is_for_bundle || !escapes(numbering, function))
            continue;
        char *file = source_line(function, 1);
        char *identity = format_text("%s %s", name_of(function), file ? file : "");
        hash = XXH3_64bits_withSeed(identity, strlen(identity), hash);
        free(identity);
        free(file);
    }
    return hash % (UINT64_C(1) << MODULE_BITS);
}

void number_function_pointers(struct compilation *compilation)
{
    struct numbering numbering = {compilation, .spares_callbacks = compilation->whole};
    numbering.tag = compilation->whole ? tag_of_module(&numbering) : UINT64_C(1) << MODULE_BITS;
    for_each_function (function, compilation->module)
        if (escapes(&numbering, function))
            give_number(&numbering, function);
    for_each_function (function, compilation->module)
        for_each_instruction_in (call, function)
            if (LLVMIsACallInst(call) && !callee_of(call) && !LLVMIsAInlineAsm(LLVMGetCalledValue(call)))
                dispatch(&numbering, call);
    arrfree(numbering.targets);
    hmfree(numbering.dispatchers);
}
