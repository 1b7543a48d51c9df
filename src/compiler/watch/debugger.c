/* Under a debugger, functions that were built with -g and no optimization stay as they are. What has no
 * address until a block runs, each of them describes as a local variable: its thread's ids, and shared and
 * device variables. */
#include "compiler/watch/debugger.h"

#include <llvm-c/DebugInfo.h>
#include <string.h>

#include "abi/device.h"
#include "compiler/check/hooks.h"
#include "compiler/ir/debug_records.h"
#include "compiler/passes.h"
#include "compiler/support/call_graph.h"
#include "compiler/support/debug_info.h"
#include "compiler/support/emit.h"
#include "compiler/support/symbols.h"

enum { VARIABLE_NAME = 1, VARIABLE_TYPE = 3 };
enum { DWARF_DEREFERENCE = 6, DWARF_FLOAT = 4, DWARF_SIGNED = 5, DWARF_UNSIGNED = 7 };
/* With more, a function describes only those that it uses. */
enum { MOST_UNUSED_GLOBALS = 64 };

struct describer {
    struct compilation *compilation;
    LLVMDIBuilderRef builder;
    LLVMMetadataRef ids; /* their type */
    struct global {
        LLVMValueRef variable;
        char *name;
        LLVMMetadataRef type;
        bool is_unsized; /* and so is shown as a pointer */
    } *globals;
    LLVMValueRef function;
    LLVMDbgRecordRef *records; /* of its own variables */
    struct {
        LLVMMetadataRef key; /* a location with no line */
        bool value;
    } *scopes; /* of the function, and of those that are already inlined in it */
    struct {
        char *key;
        bool value;
    } *names; /* that are taken, each after its subprogram */
};

static LLVMMetadataRef basic_type(const struct describer *describer, const char *name, uint64_t bits,
                                  int encoding)
{
    return LLVMDIBuilderCreateBasicType(describer->builder, name, strlen(name), bits, encoding,
                                        LLVMDIFlagZero);
}

static LLVMMetadataRef type_of_ids(const struct describer *describer)
{
    LLVMMetadataRef word = basic_type(describer, "unsigned long", 64, DWARF_UNSIGNED), members[3];
    for (uint64_t axis = 0; axis < COUNT_OF(members); axis++)
        members[axis] = LLVMDIBuilderCreateMemberType(describer->builder, NULL, &"xyz"[axis], 1, NULL, 0, 64,
                                                      0, 64 * axis, LLVMDIFlagZero, word);
    return LLVMDIBuilderCreateStructType(describer->builder, NULL, "", 0, NULL, 0, 64 * COUNT_OF(members), 0,
                                         LLVMDIFlagZero, NULL, members, COUNT_OF(members), 0, NULL, "", 0);
}

/* clang says nothing of an `extern __shared__` array. */
static void list_dynamic_shared(struct describer *describer, LLVMValueRef global)
{
    LLVMTypeRef type = LLVMGlobalGetValueType(global);
    while (LLVMGetTypeKind(type) == LLVMArrayTypeKind)
        type = LLVMGetElementType(type);
    LLVMTypeKind kind = LLVMGetTypeKind(type);
    uint64_t bits = LLVMSizeOfTypeInBits(describer->compilation->layout, type);
    LLVMMetadataRef element = NULL;
    if (kind == LLVMFloatTypeKind || kind == LLVMDoubleTypeKind)
        element = basic_type(describer, kind == LLVMFloatTypeKind ? "float" : "double", bits, DWARF_FLOAT);
    else if (kind == LLVMIntegerTypeKind)
        element = basic_type(describer, "integer", bits, DWARF_SIGNED);
    arrput(describer->globals,
           ((struct global){global, demangled(name_of(global)),
                            LLVMDIBuilderCreatePointerType(describer->builder, element, 64, 0, 0, "", 0),
                            true}));
}

static void list_global(struct describer *describer, LLVMValueRef global)
{
    LLVMContextRef context = describer->compilation->context;
    if (LLVMIsDeclaration(global) && is_shared_variable(global))
        list_dynamic_shared(describer, global);
    size_t count;
    LLVMValueMetadataEntry *entries = LLVMGlobalCopyAllMetadata(global, &count);
    for (unsigned i = 0; i < count; i++) {
        LLVMMetadataRef node = LLVMValueMetadataEntriesGetMetadata(entries, i);
        if (LLVMGetMetadataKind(node) != LLVMDIGlobalVariableExpressionMetadataKind)
            continue;
        LLVMMetadataRef variable = LLVMDIGlobalVariableExpressionGetVariable(node);
        LLVMValueRef type = LLVMGetOperand(LLVMMetadataAsValue(context, variable), VARIABLE_TYPE);
        arrput(describer->globals, ((struct global){global, metadata_text(context, variable, VARIABLE_NAME),
                                                    LLVMValueAsMetadata(type), false}));
    }
    LLVMDisposeValueMetadataEntries(entries);
}

static bool is_used_in(LLVMValueRef function, LLVMValueRef constant)
{
    for_each_use (use, constant) {
        LLVMValueRef user = LLVMGetUser(use);
        if (LLVMIsAInstruction(user) ? function_of(user) == function
                                     : LLVMIsAConstantExpr(user) && is_used_in(function, user))
            return true;
    }
    return false;
}

/* Returns whether it was free. */
static bool take_name(struct describer *describer, LLVMMetadataRef scope, const char *name)
{
    char *key = format_text("%p %s", (void *)subprogram_around(describer->compilation->context, scope), name);
    bool is_free = !shget(describer->names, key);
    shput(describer->names, key, true);
    free(key);
    return is_free;
}

static LLVMValueRef add_local(struct describer *describer, const char *name, LLVMTypeRef stored,
                              LLVMMetadataRef type, bool is_indirect)
{
    LLVMValueRef local = LLVMBuildAlloca(describer->compilation->builder, stored, "");
    for (ptrdiff_t i = 0; *name && i < hmlen(describer->scopes); i++) {
        LLVMMetadataRef place = describer->scopes[i].key, scope = LLVMDILocationGetScope(place);
        if (take_name(describer, scope, name))
            LLVMDIBuilderInsertDeclareRecordBefore(
                describer->builder, local,
                LLVMDIBuilderCreateAutoVariable(describer->builder, scope, name, strlen(name), NULL, 0, type,
                                                false, LLVMDIFlagZero, 0),
                LLVMDIBuilderCreateExpression(describer->builder, (uint64_t[]){DWARF_DEREFERENCE},
                                              is_indirect),
                place, LLVMGetNextInstruction(local));
    }
    return local;
}

static void add_ids(struct describer *describer, const char *name, const char *query)
{
    struct compilation *compilation = describer->compilation;
    LLVMValueRef local =
        add_local(describer, name, LLVMArrayType2(compilation->i64, 3), describer->ids, false);
    for (uint64_t axis = 0; axis < 3; axis++)
        LLVMBuildStore(
            compilation->builder,
            emit_call_to(compilation, query, compilation->i64, VALUES(emit_i32(compilation, axis))),
            emit_offset(compilation, local, axis * sizeof(uint64_t)));
}

static void add_globals(struct describer *describer, bool used)
{
    struct compilation *compilation = describer->compilation;
    for_each_item (global, describer->globals) {
        if (is_used_in(describer->function, global->variable) != used ||
            (!used && is_shared_variable(global->variable)))
            continue;
        LLVMValueRef local =
            add_local(describer, global->name, compilation->pointer, global->type, !global->is_unsized);
        LLVMBuildStore(compilation->builder, LLVMConstPointerCast(global->variable, compilation->pointer),
                       local);
    }
}

/* clang describes a variable that a target region takes by reference as a pointer to it. */
static void show_as_reference(const struct describer *describer, LLVMDbgRecordRef record)
{
    enum { GLOBAL_SPACE = 1, BASE_TYPE = 5, DWARF_POINTER = 0x0f, DWARF_REFERENCE = 0x10 };
    LLVMValueRef place = LLVMDbgVariableRecordGetValue(record, 0);
    if (describer->compilation->language != HEDDLE_LANGUAGE_OPENMP || !place || !LLVMIsAAllocaInst(place) ||
        LLVMGetAllocatedType(place) !=
            LLVMPointerTypeInContext(describer->compilation->context, GLOBAL_SPACE))
        return;
    LLVMValueRef variable =
        LLVMMetadataAsValue(describer->compilation->context, LLVMDbgVariableRecordGetVariable(record));
    LLVMValueRef type = LLVMGetOperand(variable, VARIABLE_TYPE);
    while (type && LLVMGetMetadataKind(LLVMValueAsMetadata(type)) == LLVMDIDerivedTypeMetadataKind) {
        bool is_pointer = LLVMGetDINodeTag(LLVMValueAsMetadata(type)) == DWARF_POINTER;
        type = LLVMGetOperand(type, BASE_TYPE);
        if (is_pointer && type) {
            LLVMReplaceMDNodeOperandWith(variable, VARIABLE_TYPE,
                                         LLVMDIBuilderCreateReferenceType(describer->builder, DWARF_REFERENCE,
                                                                          LLVMValueAsMetadata(type)));
            return;
        }
    }
}

/* A register would not hold a variable's address for as long as the variable lasts. */
static void keep_address(const struct describer *describer, LLVMDbgRecordRef record)
{
    struct compilation *compilation = describer->compilation;
    LLVMValueRef address = LLVMDbgRecordGetKind(record) == LLVMDbgRecordDeclare
                               ? LLVMDbgVariableRecordGetValue(record, 0)
                               : NULL;
    if (!address || LLVMIsAAllocaInst(address) || LLVMIsUndef(address))
        return;
    emit_at_start(compilation, describer->function);
    LLVMValueRef slot = LLVMBuildAlloca(compilation->builder, LLVMTypeOf(address), "");
    if (LLVMIsAInstruction(address))
        LLVMPositionBuilderBefore(compilation->builder, first_that_may_use(address));
    LLVMSetCurrentDebugLocation2(compilation->builder, NULL);
    LLVMBuildStore(compilation->builder, address, slot);
    declare_through(record, slot);
}

static void survey(struct describer *describer, LLVMValueRef instruction)
{
    LLVMContextRef context = describer->compilation->context;
    LLVMMetadataRef place = LLVMInstructionGetDebugLoc(instruction);
    if (place && !is_in_system_header(place))
        hmput(describer->scopes,
              LLVMDIBuilderCreateDebugLocation(context, 0, 0,
                                               subprogram_around(context, LLVMDILocationGetScope(place)),
                                               LLVMDILocationGetInlinedAt(place)),
              true);
    for (LLVMDbgRecordRef record = LLVMGetFirstDbgRecord(instruction); record;
         record = LLVMGetNextDbgRecord(record)) {
        if (LLVMDbgRecordGetKind(record) == LLVMDbgRecordLabel)
            continue;
        LLVMMetadataRef variable = LLVMDbgVariableRecordGetVariable(record);
        char *name = metadata_text(context, variable, VARIABLE_NAME);
        take_name(describer, LLVMDIVariableGetScope(variable), name);
        free(name);
        show_as_reference(describer, record);
        arrput(describer->records, record);
    }
}

static void add_locals(struct describer *describer)
{
    struct compilation *compilation = describer->compilation;
    LLVMValueRef function = describer->function;
    emit_at_start(compilation, function);
    LLVMSetCurrentDebugLocation2(
        compilation->builder,
        LLVMDIBuilderCreateDebugLocation(compilation->context, 0, 0, LLVMGetSubprogram(function), NULL));
    add_globals(describer, true);
    if (arrlen(describer->globals) <= MOST_UNUSED_GLOBALS)
        add_globals(describer, false);
    add_ids(describer, "threadIdx", "__ockl_get_local_id");
    add_ids(describer, "blockIdx", "__ockl_get_group_id");
    add_ids(describer, "blockDim", "__ockl_get_local_size");
    add_ids(describer, "gridDim", "__ockl_get_num_groups");
    if (is_opencl(compilation))
        add_ids(describer, "globalIdx", "__ockl_get_global_id");
}

static void describe_function(struct describer *describer, LLVMValueRef function)
{
    describer->function = function;
    sh_new_strdup(describer->names);
    for_each_instruction_in (instruction, function)
        survey(describer, instruction);
    for_each_item (record, describer->records)
        keep_address(describer, *record);
    arrfree(describer->records);
    if (describer->scopes)
        add_locals(describer);
    shfree(describer->names);
    hmfree(describer->scopes);
    if (has_attribute(function, FUNCTION_ITSELF, "alwaysinline"))
        return;
    add_attribute(function, FUNCTION_ITSELF, "noinline", 0);
    add_attribute(function, FUNCTION_ITSELF, "optnone", 0);
    remove_attribute(function, FUNCTION_ITSELF, "inlinehint");
    LLVMValueRef *calls = calls_of(function);
    for_each_item (call, calls)
        remove_attribute(*call, FUNCTION_ITSELF, "alwaysinline");
    arrfree(calls);
    set_text_attribute(function, DEBUGGED_ATTRIBUTE, "");
}

static bool has_variables(LLVMValueRef function)
{
    for_each_instruction_in (instruction, function)
        if (LLVMGetFirstDbgRecord(instruction))
            return true;
    return false;
}

void hold_variables(struct compilation *compilation)
{
    for_each_function (function, compilation->module) {
        if (!compilation->is_debugged || !has_variables(function) ||
            has_attribute(function, FUNCTION_ITSELF, "alwaysinline"))
            continue;
        add_attribute(function, FUNCTION_ITSELF, "noinline", 0);
        add_attribute(function, FUNCTION_ITSELF, "optnone", 0);
    }
}

static bool is_debuggable(LLVMValueRef function)
{
    return !LLVMIsDeclaration(function) && LLVMGetSubprogram(function) &&
           (has_attribute(function, FUNCTION_ITSELF, "optnone") ||
            has_attribute(function, FUNCTION_ITSELF, HEDDLE_DEBUGGABLE));
}

void describe_for_debugger(struct compilation *compilation)
{
    function_set described =
        compilation->request->debug ? functions_where(compilation->module, has_variables) : NULL;
    if (!described)
        return;
    hmfree(described);
    struct describer describer = {compilation, .builder = LLVMCreateDIBuilder(compilation->module)};
    describer.ids = type_of_ids(&describer);
    for_each_global (global, compilation->module)
        list_global(&describer, global);
    for_each_function (function, compilation->module)
        if (is_debuggable(function))
            describe_function(&describer, function);
    for_each_item (global, describer.globals)
        free(global->name);
    arrfree(describer.globals);
    LLVMDisposeDIBuilder(describer.builder);
}
