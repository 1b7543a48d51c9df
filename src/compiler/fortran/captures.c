/* flang hands an outlined function one struct, with the addresses of all that it uses. This takes those
 * structs apart. As clang does, it gives a parallel region each address as a parameter, and the value itself
 * of a scalar that it only reads. */
#include <llvm-c/DebugInfo.h>

#include "compiler/openmp/loop_call.h"
#include "compiler/openmp/parallel_call.h"
#include "compiler/openmp/team_awareness.h"
#include "compiler/passes.h"
#include "compiler/support/call_graph.h"
#include "compiler/support/emit.h"

enum { PARALLEL_CAPTURE_COUNT = PARALLEL_CAPTURES + 1 };

/* The loads of a field, and the store to it. */
struct field {
    LLVMValueRef *loads;
    LLVMValueRef store;
};

struct record {
    struct field *fields;
    LLVMValueRef *parts; /* all that the record's address reaches, with users before what they use */
    LLVMValueRef other;  /* a store of that address */
    bool is_opaque;
};

static void add_access(struct record *record, unsigned index, LLVMValueRef address, LLVMValueRef user)
{
    while (arrlenu(record->fields) <= index)
        arrput(record->fields, (struct field){0});
    struct field *field = &record->fields[index];
    if (LLVMIsALoadInst(user))
        arrput(field->loads, user);
    else if (LLVMIsAStoreInst(user) && !field->store && LLVMGetOperand(user, 0) != address)
        field->store = user;
    else
        record->is_opaque = true;
    arrput(record->parts, user);
}

static struct record survey(LLVMValueRef address)
{
    struct record record = {0};
    for_each_use (use, address) {
        LLVMValueRef user = LLVMGetUser(use);
        if (LLVMIsAGetElementPtrInst(user) && LLVMGetNumOperands(user) == 3 &&
            LLVMIsAConstantInt(LLVMGetOperand(user, 2))) {
            for_each_use (access, user)
                add_access(&record, LLVMConstIntGetZExtValue(LLVMGetOperand(user, 2)), user,
                           LLVMGetUser(access));
        } else if (LLVMIsAStoreInst(user) && LLVMGetOperand(user, 0) == address && !record.other) {
            record.other = user;
        } else if (LLVMIsALoadInst(user) || LLVMIsAStoreInst(user)) {
            add_access(&record, 0, address, user);
            continue;
        } else if (!calls_prefix(user, "llvm.lifetime.")) {
            record.is_opaque = true;
        }
        arrput(record.parts, user);
    }
    return record;
}

static void free_record(struct record *record)
{
    for_each_item (field, record->fields)
        arrfree(field->loads);
    arrfree(record->fields);
    arrfree(record->parts);
}

static void erase_parts(const struct record *record)
{
    for_each_item (part, record->parts)
        LLVMInstructionEraseFromParent(*part);
}

static bool has_all_stores(const struct record *record)
{
    for_each_item (field, record->fields)
        if (!field->store)
            return false;
    return !record->is_opaque;
}

/* For a function that has been inlined. flang fills the struct in just before the call. */
static bool forward_fields(LLVMValueRef local)
{
    if (!LLVMIsAAllocaInst(local) || !starts_with(name_of(local), "structArg"))
        return false;
    struct record record = survey(local);
    bool is_plain = has_all_stores(&record) && !record.other;
    for (ptrdiff_t i = 0; is_plain && i < arrlen(record.fields); i++)
        for_each_item (load, record.fields[i].loads)
            LLVMReplaceAllUsesWith(*load, LLVMGetOperand(record.fields[i].store, 0));
    if (is_plain) {
        erase_parts(&record);
        LLVMInstructionEraseFromParent(local);
    }
    free_record(&record);
    return is_plain;
}

static bool is_plain_access(LLVMValueRef user, LLVMValueRef address)
{
    return (LLVMIsALoadInst(user) || (LLVMIsAStoreInst(user) && LLVMGetOperand(user, 0) != address)) &&
           !LLVMIsAtomic(user) && !LLVMGetVolatile(user);
}

static bool may_be_read_after(LLVMValueRef call, LLVMValueRef variable)
{
    struct graph graph = graph_of(function_of(call));
    int node = node_of(&graph, call);
    bool may = node == NO_NODE || graph.nodes[node].loop != NO_NODE;
    for_each_use (use, variable)
        may |= LLVMIsALoadInst(LLVMGetUser(use)) && node_of(&graph, LLVMGetUser(use)) >= node;
    graph_free(&graph);
    return may;
}

/* Programs leave the temporaries of a `parallel do` shared, which works on a GPU, where each thread has a
 * copy. If nothing orders the threads, only a program with a race could tell. */
static bool may_have_own_copy(LLVMValueRef call, LLVMValueRef variable)
{
    LLVMValueRef body = LLVMGetOperand(call, PARALLEL_BODY);
    bool is_one_loop = false;
    for_each_instruction_in (start, body)
        is_one_loop |=
            (starts_static_loop(start) || starts_dispatched_loop(start)) && is_combined(call, start);
    return is_one_loop && !may_watch_threads(body) && !may_be_read_after(call, variable);
}

/* Its size in bytes, or 0 unless it is a small local whose value is enough. */
static unsigned bytes_to_copy(const struct compilation *compilation, LLVMValueRef call,
                              const struct field *given, const struct field *taken)
{
    LLVMValueRef variable = LLVMIsAAllocaInst(LLVMGetOperand(given->store, 0));
    if (!variable || is_dynamic_local(variable) || LLVMConstIntGetZExtValue(LLVMGetOperand(variable, 0)) != 1)
        return 0;
    for_each_use (use, variable) {
        LLVMValueRef user = LLVMGetUser(use);
        if (user != given->store && !calls_prefix(user, "llvm.lifetime.") && !is_plain_access(user, variable))
            return 0;
    }
    bool is_written = false;
    for_each_item (address, taken->loads) {
        for_each_use (use, *address) {
            if (!is_plain_access(LLVMGetUser(use), *address))
                return 0;
            is_written |= LLVMIsAStoreInst(LLVMGetUser(use)) != NULL;
        }
    }
    uint64_t bytes = LLVMABISizeOfType(compilation->layout, LLVMGetAllocatedType(variable));
    return bytes <= sizeof(uint64_t) && (!is_written || may_have_own_copy(call, variable)) ? (unsigned)bytes
                                                                                           : 0;
}

static LLVMValueRef move_body(struct compilation *compilation, LLVMValueRef old, LLVMTypeRef *parameters)
{
    LLVMValueRef function =
        LLVMAddFunction(compilation->module, "",
                        LLVMFunctionType(compilation->void_type, parameters, arrlen(parameters), false));
    LLVMSetLinkage(function, LLVMInternalLinkage);
    copy_attributes(function, FUNCTION_ITSELF, old, FUNCTION_ITSELF);
    LLVMSetSubprogram(function, LLVMGetSubprogram(old));
    LLVMSetSubprogram(old, NULL);
    for_each_block (block, old) {
        LLVMRemoveBasicBlockFromParent(block);
        LLVMAppendExistingBasicBlock(function, block);
    }
    for (unsigned i = 0; i < FIRST_CAPTURE; i++)
        LLVMReplaceAllUsesWith(LLVMGetParam(old, i), LLVMGetParam(function, i));
    return function;
}

static void pass_fields(struct compilation *compilation, LLVMValueRef call, const struct record *given,
                        const struct record *taken)
{
    LLVMBuilderRef builder = compilation->builder;
    unsigned count = arrlen(taken->fields);
    LLVMTypeRef list_type = LLVMArrayType2(compilation->pointer, count), *parameters = NULL;
    emit_at_start(compilation, function_of(call));
    LLVMValueRef list = LLVMBuildAlloca(builder, list_type, "");
    for (unsigned i = 0; i < FIRST_CAPTURE; i++)
        arrput(parameters, compilation->pointer);
    emit_before(compilation, call);
    for (unsigned i = 0; i < count; i++) {
        unsigned bytes = bytes_to_copy(compilation, call, &given->fields[i], &taken->fields[i]);
        LLVMValueRef value = LLVMGetOperand(given->fields[i].store, 0);
        if (bytes) {
            LLVMValueRef bits =
                LLVMBuildLoad2(builder, LLVMIntTypeInContext(compilation->context, 8 * bytes), value, "");
            LLVMSetAlignment(bits, LLVMGetAlignment(value));
            value = LLVMBuildIntToPtr(builder, LLVMBuildZExt(builder, bits, compilation->i64, ""),
                                      compilation->pointer, "");
        }
        LLVMBuildStore(builder, value,
                       LLVMBuildInBoundsGEP2(builder, list_type, list,
                                             VALUES(emit_i64(compilation, 0), emit_i64(compilation, i)), ""));
        arrput(parameters, bytes ? compilation->i64 : compilation->pointer);
    }
    LLVMValueRef function = move_body(compilation, LLVMGetOperand(call, PARALLEL_BODY), parameters);
    for (unsigned i = 0; i < count; i++) {
        LLVMValueRef address = LLVMGetParam(function, FIRST_CAPTURE + i);
        if (parameters[FIRST_CAPTURE + i] == compilation->i64) {
            emit_at_start(compilation, function);
            address = LLVMBuildAlloca(builder, compilation->i64, "");
            LLVMBuildStore(builder, LLVMGetParam(function, FIRST_CAPTURE + i), address);
        }
        for_each_item (load, taken->fields[i].loads)
            LLVMReplaceAllUsesWith(*load, address);
    }
    LLVMSetOperand(call, PARALLEL_BODY, function);
    LLVMSetOperand(call, PARALLEL_CAPTURES, list);
    LLVMSetOperand(call, PARALLEL_CAPTURE_COUNT, emit_i64(compilation, count));
    arrfree(parameters);
}

/* The struct that flang has put in the call's list, or null. */
static LLVMValueRef struct_of(LLVMValueRef call)
{
    for_each_use (use, LLVMGetOperand(call, PARALLEL_CAPTURES)) {
        LLVMValueRef slot = LLVMIsAGetElementPtrInst(LLVMGetUser(use));
        LLVMValueRef store =
            LLVMIsAStoreInst(LLVMGetUser(slot && LLVMGetFirstUse(slot) ? LLVMGetFirstUse(slot) : use));
        if (store && LLVMIsAAllocaInst(LLVMGetOperand(store, 0)) &&
            starts_with(name_of(LLVMGetOperand(store, 0)), "structArg"))
            return LLVMGetOperand(store, 0);
    }
    return NULL;
}

static bool flatten(LLVMValueRef call, struct compilation *compilation)
{
    LLVMValueRef body = LLVMIsAFunction(LLVMGetOperand(call, PARALLEL_BODY));
    LLVMValueRef local = body && LLVMCountParams(body) == FIRST_CAPTURE + 1 ? struct_of(call) : NULL;
    if (!local)
        return false;
    struct record given = survey(local), taken = survey(LLVMGetParam(body, FIRST_CAPTURE));
    bool is_plain = has_all_stores(&given) && !taken.is_opaque && !taken.other &&
                    arrlen(taken.fields) <= arrlen(given.fields);
    for_each_item (field, taken.fields)
        is_plain &= !field->store;
    for (ptrdiff_t i = 0; is_plain && i < arrlen(given.fields); i++)
        is_plain = LLVMTypeOf(LLVMGetOperand(given.fields[i].store, 0)) == compilation->pointer;
    if (is_plain) {
        pass_fields(compilation, call, &given, &taken);
        erase_parts(&taken);
        erase_parts(&given);
        LLVMInstructionEraseFromParent(local);
        char *name = format_text("%s", name_of(body));
        LLVMDeleteFunction(body);
        set_name(LLVMGetOperand(call, PARALLEL_BODY), name);
        free(name);
    }
    free_record(&given);
    free_record(&taken);
    return is_plain;
}

static bool take_one_level_apart(struct compilation *compilation)
{
    bool has_changed = false;
    for_each_function (function, compilation->module) {
        LLVMValueRef *locals = NULL;
        for_each_instruction_in (instruction, function)
            if (LLVMIsAAllocaInst(instruction))
                arrput(locals, instruction);
        for_each_item (local, locals)
            has_changed |= forward_fields(*local);
        arrfree(locals);
    }
    LLVMValueRef *calls = has_changed ? NULL : parallel_calls(compilation->module);
    for_each_item (call, calls)
        has_changed |= flatten(*call, compilation);
    arrfree(calls);
    return has_changed;
}

/* One struct may be reached through another. */
void pass_flang_captures(struct compilation *compilation)
{
    while (take_one_level_apart(compilation))
        ;
}
