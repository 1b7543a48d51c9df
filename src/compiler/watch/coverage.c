/* Coverage of device code, at build time. LLVM's own passes instrument it, for gcov or for llvm-cov. Their
 * counters and all that describes or writes them then move to the host, and the device's code is left with
 * calls that count (abi/counts.h). */
#include "compiler/watch/coverage.h"

#include <llvm-c/BitWriter.h>
#include <llvm-c/Comdat.h>
#include <llvm-c/DebugInfo.h>
#include <string.h>
#include <xxhash.h>

#include "abi/counts.h"
#include "compiler/check/hooks.h"
#include "compiler/ir/debug_records.h"
#include "compiler/passes.h"
#include "compiler/support/call_graph.h"
#include "compiler/support/symbols.h"
#include "compiler/watch/region_counters.h"

#define OF_DEVICE "heddle.of_device"

static const char *const lists[] = {"llvm.used", "llvm.compiler.used", "llvm.global_ctors",
                                    "llvm.global_dtors"};

static bool is_counter_array(LLVMValueRef value)
{
    return LLVMIsAGlobalVariable(value) &&
           (starts_with(name_of(value), "__profc_") || starts_with(name_of(value), "__llvm_gcov_ctr"));
}

/* clang itself has made these for llvm-cov. */
static bool describes_coverage(LLVMValueRef value)
{
    static const char *const prefixes[] = {"__covrec_", "__llvm_coverage_", "__profn_", "__llvm_profile_"};
    return has_prefix_among(name_of(value), prefixes, COUNT_OF(prefixes));
}

static void mark_program(LLVMValueRef global)
{
    if (describes_coverage(global) || (LLVMIsAFunction(global) && starts_with(name_of(global), "llvm.")))
        return;
    LLVMGlobalSetMetadata(global,
                          LLVMGetMDKindIDInContext(LLVMGetValueContext(global), OF_DEVICE, strlen(OF_DEVICE)),
                          LLVMMDNodeInContext2(LLVMGetValueContext(global), NULL, 0));
}

static bool is_of_program(LLVMValueRef global)
{
    size_t count;
    LLVMValueMetadataEntry *entries = LLVMGlobalCopyAllMetadata(global, &count);
    unsigned kind = LLVMGetMDKindIDInContext(LLVMGetValueContext(global), OF_DEVICE, strlen(OF_DEVICE));
    bool is_marked = false;
    for (unsigned i = 0; i < count; i++)
        is_marked |= LLVMValueMetadataEntriesGetKind(entries, i) == kind;
    LLVMDisposeValueMetadataEntries(entries);
    return is_marked;
}

static LLVMValueRef *all_globals(LLVMModuleRef module)
{
    LLVMValueRef *all = NULL;
    for_each_function (function, module)
        arrput(all, function);
    for_each_global (global, module)
        arrput(all, global);
    return all;
}

/* An entry is a global, or a struct with a function in its second place. */
static void set_list(struct compilation *compilation, const char *name, LLVMValueRef *entries)
{
    LLVMValueRef old = LLVMGetNamedGlobal(compilation->module, name);
    if (old)
        LLVMDeleteGlobal(old);
    if (!entries)
        return;
    LLVMValueRef list =
        emit_constant(compilation, LLVMConstArray2(LLVMTypeOf(entries[0]), entries, arrlen(entries)));
    set_name(list, name);
    LLVMSetLinkage(list, LLVMAppendingLinkage);
    LLVMSetGlobalConstant(list, false);
    if (strstr(name, "used"))
        LLVMSetSection(list, "llvm.metadata");
    arrfree(entries);
}

static LLVMValueRef *entries_for_side(const struct compilation *compilation, const char *name, bool is_device)
{
    LLVMValueRef list = LLVMGetNamedGlobal(compilation->module, name), *kept = NULL;
    for (int i = 0; list && i < LLVMGetNumOperands(LLVMGetInitializer(list)); i++) {
        LLVMValueRef entry = LLVMGetOperand(LLVMGetInitializer(list), i), global = entry;
        while (!LLVMIsAGlobalValue(global))
            global = LLVMGetOperand(global, LLVMIsAConstantStruct(global) != NULL);
        if (LLVMIsAGlobalAlias(global) ? is_device : is_of_program(global) == is_device)
            arrput(kept, entry);
    }
    return kept;
}

static void keep_side(struct compilation *compilation, bool is_device)
{
    for (size_t i = 0; i < COUNT_OF(lists); i++)
        set_list(compilation, lists[i], entries_for_side(compilation, lists[i], is_device));
    LLVMValueRef *all = all_globals(compilation->module);
    /* The host needs no alias, and gets rid of them as dead code. */
    for (LLVMValueRef alias = LLVMGetFirstGlobalAlias(compilation->module); alias && !is_device;
         alias = LLVMGetNextGlobalAlias(alias)) {
        LLVMReplaceAllUsesWith(alias, LLVMConstNull(LLVMTypeOf(alias)));
        LLVMAliasSetAliasee(alias, LLVMConstPointerCast(emit_constant(compilation, emit_i32(compilation, 0)),
                                                        LLVMTypeOf(alias)));
        LLVMSetLinkage(alias, LLVMPrivateLinkage);
    }
    for_each_item (global, all) {
        bool is_shared = LLVMIsAFunction(*global) && LLVMIsDeclaration(*global);
        for (size_t i = 0; i < COUNT_OF(lists); i++)
            is_shared |= strcmp(name_of(*global), lists[i]) == 0;
        if (is_shared || is_of_program(*global) == is_device)
            continue;
        LLVMReplaceAllUsesWith(*global, LLVMConstNull(LLVMTypeOf(*global)));
        (LLVMIsAFunction(*global) ? LLVMDeleteFunction : LLVMDeleteGlobal)(*global);
    }
    arrfree(all);
}

struct counters {
    uint64_t unit;
    struct {
        LLVMValueRef key;
        uint64_t value;
    } *firsts;            /* of each array */
    LLVMValueRef *places; /* an array */
};

static struct counters list_counters(struct compilation *compilation, uint64_t hash)
{
    struct counters counters = {.unit = hash << HEDDLE_COUNTER_INDEX_BITS};
    for_each_global (array, compilation->module) {
        if (!is_counter_array(array))
            continue;
        hmput(counters.firsts, array, arrlen(counters.places));
        for (uint64_t i = 0; i < LLVMGetArrayLength2(LLVMGlobalGetValueType(array)); i++)
            arrput(counters.places, LLVMConstGEP2(compilation->i64, array, VALUES(emit_i64(compilation, i))));
    }
    return counters;
}

/* Both passes load a counter, add to it and store it. */
static void count_by_calls(struct compilation *compilation, struct counters *counters, LLVMValueRef function)
{
    for_each_instruction_in (store, function) {
        struct place place =
            LLVMIsAStoreInst(store) ? place_of(compilation, LLVMGetOperand(store, 1)) : (struct place){0};
        if (!place.base || !is_counter_array(place.base))
            continue;
        LLVMValueRef sum = LLVMGetOperand(store, 0), load = LLVMGetOperand(sum, 0);
        emit_before(compilation, store);
        uint64_t id = counters->unit + hmget(counters->firsts, place.base) + place.offset / sizeof(uint64_t);
        LLVMValueRef call = emit_call_to(compilation, HEDDLE_COUNT, compilation->void_type,
                                         VALUES(emit_i64(compilation, id), LLVMGetOperand(sum, 1)));
        keep_from_program_memory(callee_of(call));
        add_attribute(callee_of(call), FUNCTION_ITSELF, "nomerge", 0);
        add_attribute(callee_of(call), FUNCTION_ITSELF, "willreturn", 0);
        LLVMInstructionEraseFromParent(store);
        LLVMInstructionEraseFromParent(sum);
        LLVMInstructionEraseFromParent(load);
    }
}

static void call_at(struct compilation *compilation, const char *list, const char *name, LLVMValueRef table)
{
    enum { EARLY = 1 };
    LLVMValueRef function = LLVMAddFunction(compilation->module, "heddle.counters",
                                            LLVMFunctionType(compilation->void_type, NULL, 0, false));
    LLVMSetLinkage(function, LLVMInternalLinkage);
    LLVMPositionBuilderAtEnd(compilation->builder,
                             LLVMAppendBasicBlockInContext(compilation->context, function, ""));
    LLVMSetCurrentDebugLocation2(compilation->builder, NULL);
    build_call_to(compilation->builder, name, compilation->void_type, VALUES(table));
    LLVMBuildRetVoid(compilation->builder);
    LLVMValueRef *entries = entries_for_side(compilation, list, false);
    arrput(entries,
           LLVMConstStructInContext(
               compilation->context,
               VALUES(emit_i32(compilation, EARLY), function, LLVMConstNull(compilation->pointer)), false));
    set_list(compilation, list, entries);
}

/* The host's own instrumentation comes later, and would take what has the same names for its own. */
static void finish_host(struct compilation *compilation, struct counters *counters)
{
    LLVMValueRef places = emit_constant(
        compilation, LLVMConstArray2(compilation->pointer, counters->places, arrlen(counters->places)));
    LLVMValueRef table = emit_constant(
        compilation, LLVMConstStructInContext(compilation->context,
                                              VALUES(emit_i64(compilation, counters->unit),
                                                     emit_i64(compilation, arrlen(counters->places)), places),
                                              false));
    call_at(compilation, "llvm.global_ctors", "__heddle_add_counters", table);
    call_at(compilation, "llvm.global_dtors", "__heddle_remove_counters", table);
    keep_side(compilation, false);
    LLVMValueRef *all = all_globals(compilation->module);
    for_each_item (global, all) {
        if (LLVMIsDeclaration(*global) || starts_with(name_of(*global), "llvm.") ||
            starts_with(name_of(*global), "__llvm_profile_"))
            continue;
        char *name = format_text("heddle.device.%s", name_of(*global));
        set_name(*global, name);
        free(name);
        LLVMSetComdat(*global, NULL);
        LLVMSetLinkage(*global, LLVMInternalLinkage);
        LLVMSetVisibility(*global, LLVMDefaultVisibility);
    }
    arrfree(all);
    LLVMStripModuleDebugInfo(compilation->module);
    run_llvm_passes(compilation, NULL, "globaldce");
}

static void name_arc_files(const struct compilation *compilation)
{
    LLVMContextRef context = compilation->context;
    char *notes = format_text("%s.gcno", compilation->request->arcs),
         *data = format_text("%s.gcda", compilation->request->arcs);
    LLVMValueRef *units = NULL;
    arrsetlen(units, LLVMGetNamedMetadataNumOperands(compilation->module, "llvm.dbg.cu"));
    LLVMGetNamedMetadataOperands(compilation->module, "llvm.dbg.cu", units);
    for_each_item (unit, units) {
        LLVMMetadataRef fields[] = {LLVMMDStringInContext2(context, notes, strlen(notes)),
                                    LLVMMDStringInContext2(context, data, strlen(data)),
                                    LLVMValueAsMetadata(*unit)};
        LLVMAddNamedMetadataOperand(
            compilation->module, "llvm.gcov",
            LLVMMetadataAsValue(context, LLVMMDNodeInContext2(context, fields, COUNT_OF(fields))));
    }
    arrfree(units);
    free(notes);
    free(data);
}

void count_arcs(struct compilation *compilation)
{
    if (compilation->request->arcs)
        name_arc_files(compilation);
    /* flang gives what it outlines no line, and LLVM would write that 0 where it ends a list. */
    for_each_function (function, compilation->module)
        if (!LLVMIsDeclaration(function) && LLVMGetSubprogram(function) &&
            LLVMDISubprogramGetLine(LLVMGetSubprogram(function)) == 0)
            mark_as_artificial(function);
    run_llvm_passes(compilation, NULL, "insert-gcov-profiling");
}

/* LLVM's passes choose sections and names by the target. */
static uint64_t instrument(struct compilation *compilation)
{
    load_module(compilation);
    LLVMMemoryBufferRef bitcode = LLVMWriteBitcodeToMemoryBuffer(compilation->module);
    uint64_t hash = XXH3_64bits(LLVMGetBufferStart(bitcode), LLVMGetBufferSize(bitcode));
    LLVMDisposeMemoryBuffer(bitcode);
    repair_region_counters(compilation);
    LLVMValueRef *all = all_globals(compilation->module);
    for_each_item (global, all)
        mark_program(*global);
    arrfree(all);
    LLVMSetTarget(compilation->module, compilation->target->triple);
    if (compilation->request->arcs || LLVMGetNamedMetadataNumOperands(compilation->module, "llvm.gcov") > 0)
        count_arcs(compilation);
    else
        run_llvm_passes(compilation, NULL, "instrprof");
    return hash;
}

void split_off_coverage(const struct request *request)
{
    struct compilation host;
    compilation_open(&host, request);
    uint64_t hash = instrument(&host);
    struct compilation device = host;
    device.module = LLVMCloneModule(host.module);

    struct counters counters = list_counters(&device, hash);
    if (arrlen(counters.places) >> HEDDLE_COUNTER_INDEX_BITS)
        compiler_fail("its device code needs more than 2^%d counters.", HEDDLE_COUNTER_INDEX_BITS);
    for_each_function (function, device.module)
        if (is_of_program(function))
            count_by_calls(&device, &counters, function);
    keep_side(&device, true);
    LLVMSetTarget(device.module, gpu_target.triple);
    if (LLVMWriteBitcodeToFile(device.module, request->input) != 0)
        compiler_fail("the compiler cannot write %s.", request->input);
    hmfree(counters.firsts);
    arrfree(counters.places);

    counters = list_counters(&host, hash);
    finish_host(&host, &counters);
    retarget(&host);
    LLVMSetTarget(host.module, HEDDLE_HOST_TRIPLE);
    write_bitcode(&host);
    hmfree(counters.firsts);
    arrfree(counters.places);
    compilation_close(&host);
}
