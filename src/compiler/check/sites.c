/* Gives each call of a hook its site, once inlining has settled the calls that lead to it, and adds the
 * object's struct heddle_check_descriptor. */
#include <llvm-c/DebugInfo.h>
#include <string.h>
#include <xxhash.h>

#include "base/system_files.h"
#include "compiler/check/hooks.h"
#include "compiler/passes.h"
#include "compiler/support/call_graph.h"
#include "compiler/support/debug_info.h"
#include "compiler/support/symbols.h"

struct binder {
    struct compilation *compilation;
    LLVMValueRef hooks;
    LLVMValueRef *sites;
    struct {
        LLVMMetadataRef key;
        LLVMValueRef value;
    } *by_location;
    struct {
        char *key;
        LLVMValueRef value;
    } *texts;
};

/* All fields are 8 bytes wide, so this makes a struct, or an array of them. */
static LLVMValueRef add_fields(struct compilation *compilation, LLVMValueRef *fields, size_t count)
{
    return emit_constant(compilation,
                         LLVMConstStructInContext(compilation->context, fields, (unsigned)count, false));
}

static LLVMValueRef text_constant(struct binder *binder, const char *text)
{
    LLVMValueRef constant = shget(binder->texts, text);
    if (!constant)
        shput(binder->texts, text, constant = emit_text(binder->compilation, text));
    return constant;
}

static char *function_name(LLVMContextRef context, LLVMMetadataRef scope)
{
    char *name = metadata_text(context, subprogram_around(context, scope), SUBPROGRAM_NAME);
    const char *shown = name;
    if (strstr(name, "omp_outlined"))
        shown = "an OpenMP region";
    else if (starts_with(name, "__omp_offloading_"))
        shown = "a target region";
    else if (!*name)
        shown = "code that OpenMP adds";
    char *result = format_text("%s", shown);
    free(name);
    return result;
}

static LLVMValueRef make_site(struct binder *binder, LLVMMetadataRef location)
{
    struct compilation *compilation = binder->compilation;
    LLVMValueRef *fields = NULL;
    uint64_t hash = 0, count = 0;
    int64_t own = -1;
    for (; location; location = LLVMDILocationGetInlinedAt(location)) {
        LLVMMetadataRef scope = LLVMDILocationGetScope(location), file = LLVMDIScopeGetFile(scope);
        uint64_t line = LLVMDILocationGetLine(location);
        if (line == 0 || !file)
            continue;
        char *name = path_of_file(file), *function = function_name(compilation->context, scope);
        bool is_system = is_system_file(name);
        own = own < 0 && !is_system ? (int64_t)count : own;
        count++;
        hash += XXH3_64bits_withSeed(name, strlen(name), line << 16 | LLVMDILocationGetColumn(location));
        const LLVMValueRef frame[] = {text_constant(binder, function), text_constant(binder, name),
                                      emit_i64(compilation, line), emit_i64(compilation, is_system)};
        _Static_assert(sizeof frame == sizeof(struct heddle_frame), "these are its fields");
        memcpy(arraddnptr(fields, COUNT_OF(frame)), frame, sizeof frame);
        free(name);
        free(function);
    }
    LLVMValueRef frames = add_fields(compilation, fields, arrlen(fields)),
                 own_frame = LLVMConstNull(compilation->pointer);
    if (own >= 0)
        own_frame = LLVMConstGEP2(compilation->i8, frames,
                                  VALUES(emit_i64(compilation, own * sizeof(struct heddle_frame))));
    arrfree(fields);
    return add_fields(compilation,
                      VALUES(frames, emit_i64(compilation, count), own_frame, emit_i64(compilation, hash),
                             emit_i64(compilation, arrlen(binder->sites))));
}

static LLVMValueRef site_of(struct binder *binder, LLVMValueRef call)
{
    LLVMMetadataRef location = LLVMInstructionGetDebugLoc(call);
    LLVMValueRef site = hmget(binder->by_location, location);
    if (!site) {
        site = make_site(binder, location);
        arrput(binder->sites, site);
        hmput(binder->by_location, location, site);
    }
    return site;
}

static void announce_calls(struct compilation *compilation)
{
    for_each_function (function, compilation->module) {
        LLVMValueRef *calls = LLVMIsDeclaration(function) ? NULL : calls_of(function);
        for_each_item (call, calls) {
            LLVMSetTailCall(*call, false);
            emit_before(compilation, *call);
            emit_hook(compilation, "enter", compilation->void_type, NO_VALUES);
            LLVMPositionBuilderBefore(compilation->builder, LLVMGetNextInstruction(*call));
            LLVMInstructionSetDebugLoc(emit_hook(compilation, "leave", compilation->void_type, NO_VALUES),
                                       LLVMInstructionGetDebugLoc(*call));
        }
        arrfree(calls);
    }
}

static void drop_impossible_mistakes(const struct compilation *compilation)
{
    LLVMValueRef *calls = calls_named(compilation->module, CHECK_PREFIX "mistake");
    for_each_item (call, calls)
        if (LLVMIsAConstantInt(LLVMGetOperand(*call, 0)) && LLVMIsNull(LLVMGetOperand(*call, 0)))
            LLVMInstructionEraseFromParent(*call);
    arrfree(calls);
}

static void bind_hook(struct binder *binder, const char *name, size_t offset)
{
    struct compilation *compilation = binder->compilation;
    LLVMValueRef *calls = calls_named(compilation->module, name);
    for_each_item (call, calls) {
        LLVMSetOperand(*call, LLVMGetNumArgOperands(*call) - 1, site_of(binder, *call));
        emit_before(compilation, *call);
        set_callee(*call, emit_invariant_load(compilation, compilation->pointer, binder->hooks, offset));
        /* The hook tells the thread's stack by its own frame. */
        LLVMSetTailCall(*call, false);
    }
    arrfree(calls);
}

static LLVMValueRef list_shared_variables(struct binder *binder)
{
    struct compilation *compilation = binder->compilation;
    LLVMValueRef *fields = NULL;
    for_each_item (variable, compilation->object.checked_shared) {
        arrput(fields,
               variable->name ? text_constant(binder, variable->name) : LLVMConstNull(compilation->pointer));
        arrput(fields, emit_i64(compilation, variable->offset));
        arrput(fields, emit_i64(compilation, variable->bytes));
        free((char *)variable->name);
    }
    LLVMValueRef list = add_fields(compilation, fields, arrlen(fields));
    arrfree(fields);
    return list;
}

#define HOOK(name) {CHECK_PREFIX #name, offsetof(struct heddle_check_hooks, name)}

void bind_checks(struct compilation *compilation)
{
    static const struct {
        const char *name;
        size_t offset;
    } hooks[] = {HOOK(access),      HOOK(bounded),  HOOK(copy),       HOOK(fill),    HOOK(local),
                 HOOK(drop_locals), HOOK(is_local), HOOK(fence),      HOOK(at),      HOOK(enter),
                 HOOK(leave),       HOOK(cut_mask), HOOK(shift_word), HOOK(mistake), HOOK(strand)};
    _Static_assert(COUNT_OF(hooks) * sizeof(void *) == sizeof(struct heddle_check_hooks), "these are all");
    if (!compilation->request->check)
        return;
    struct binder binder = {.compilation = compilation};
    sh_new_strdup(binder.texts);
    binder.hooks =
        emit_constant(compilation, LLVMConstNull(LLVMArrayType2(compilation->pointer, COUNT_OF(hooks))));
    LLVMSetGlobalConstant(binder.hooks, false);
    drop_impossible_mistakes(compilation);
    if (!is_screened(compilation))
        announce_calls(compilation);
    for (size_t i = 0; i < COUNT_OF(hooks); i++)
        bind_hook(&binder, hooks[i].name, hooks[i].offset);

    LLVMValueRef descriptor = add_fields(
        compilation, VALUES(binder.hooks, add_fields(compilation, binder.sites, arrlen(binder.sites)),
                            list_shared_variables(&binder),
                            emit_i64(compilation, arrlen(compilation->object.checked_shared)),
                            emit_i64(compilation, compilation->object.screened_sites),
                            emit_i64(compilation, compilation->object.screened_locals)));
    set_name(descriptor, HEDDLE_CHECK_SYMBOL);
    LLVMSetLinkage(descriptor, LLVMExternalLinkage);
    LLVMSetVisibility(descriptor, LLVMDefaultVisibility);
    arrfree(compilation->object.checked_shared);
    arrfree(binder.sites);
    hmfree(binder.by_location);
    shfree(binder.texts);
}
