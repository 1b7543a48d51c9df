/* Mends the small ways in which flang's code differs from clang's. */
#include <llvm-c/DebugInfo.h>
#include <string.h>

#include "abi/device.h"
#include "abi/fortran.h"
#include "compiler/passes.h"
#include "compiler/support/call_graph.h"
#include "compiler/support/emit.h"

/* A third mode has every thread run the code between the regions, with its effects. */
static void run_serial_code_once(LLVMValueRef environment)
{
    enum { FIELD_MODE = 2, MODE_GENERIC = 1, MODE_BOTH = 3, MOST_FIELDS = 16 };
    LLVMValueRef whole = LLVMGetInitializer(environment), configuration = LLVMGetAggregateElement(whole, 0);
    LLVMValueRef mode = LLVMGetAggregateElement(configuration, FIELD_MODE), fields[MOST_FIELDS],
                 parts[MOST_FIELDS];
    unsigned field_count = 0, part_count = 0;
    if (LLVMConstIntGetZExtValue(mode) != MODE_BOTH)
        return;
    while (field_count < MOST_FIELDS &&
           (fields[field_count] = LLVMGetAggregateElement(configuration, field_count)))
        field_count++;
    while (part_count < MOST_FIELDS && (parts[part_count] = LLVMGetAggregateElement(whole, part_count)))
        part_count++;
    fields[FIELD_MODE] = LLVMConstInt(LLVMTypeOf(mode), MODE_GENERIC, false);
    parts[0] = LLVMConstNamedStruct(LLVMTypeOf(configuration), fields, field_count);
    LLVMSetInitializer(environment, LLVMConstNamedStruct(LLVMTypeOf(whole), parts, part_count));
}

static void rename_declaration(LLVMModuleRef module, LLVMValueRef function, char *name)
{
    LLVMValueRef namesake = LLVMGetNamedFunction(module, name);
    if (namesake)
        LLVMReplaceAllUsesWith(function, namesake);
    else
        set_name(function, name);
    free(name);
}

static void tidy_declaration(LLVMModuleRef module, LLVMValueRef function)
{
    const char *name = name_of(function);
    /* clang lets the lanes of a warp come to the lock one by one. */
    if (starts_with(name, "__kmpc_critical"))
        rename_declaration(module, function, format_text("%s_among_lanes", name));
    /* The program has declared it itself, without omp_lib. */
    else if (starts_with(name, "omp_") && name[strlen(name) - 1] == '_' && LLVMCountParams(function) == 0)
        rename_declaration(module, function, format_text("%.*s", (int)strlen(name) - 1, name));
}

/* Returns a function of the type that clang gives the body of a task. flang's has no result. */
static LLVMValueRef task_entry_for(struct compilation *compilation, LLVMValueRef body)
{
    LLVMTypeRef parameters[] = {compilation->i32, compilation->pointer};
    LLVMValueRef entry = emit_function(compilation, ".omp_task_entry.",
                                       LLVMFunctionType(compilation->i32, parameters, 2, false));
    add_attribute(entry, FUNCTION_ITSELF, "convergent", 0);
    LLVMBuildCall2(compilation->builder, LLVMGlobalGetValueType(body), body,
                   (LLVMValueRef[]){LLVMGetParam(entry, 0), LLVMGetParam(entry, 1)}, LLVMCountParams(body),
                   "");
    LLVMBuildRet(compilation->builder, emit_i32(compilation, 0));
    return entry;
}

static void tidy_function(struct compilation *compilation, LLVMValueRef function)
{
    enum { TASK_BODY = 5 };
    add_attribute(function, FUNCTION_ITSELF, "convergent", 0);
    if (compilation->request->debug && LLVMGetSubprogram(function))
        set_text_attribute(function, HEDDLE_DEBUGGABLE, "");
    for_each_instruction_in (instruction, function) {
        /* A reduction's helpers have the lines of the function that they were made for. */
        if (!LLVMGetSubprogram(function))
            LLVMInstructionSetDebugLoc(instruction, NULL);
        else if (LLVMIsACallInst(instruction)) /* for what is inlined there */
            LLVMInstructionSetDebugLoc(instruction, location_for(instruction, function));
        if (is_call_to(instruction, "__kmpc_omp_task_alloc"))
            LLVMSetOperand(instruction, TASK_BODY,
                           task_entry_for(compilation, LLVMGetOperand(instruction, TASK_BODY)));
        else if (is_call_to(instruction, HEDDLE_REDUCTION_MARK))
            LLVMInstructionEraseFromParent(instruction);
    }
}

void tidy_flang_module(struct compilation *compilation)
{
    for_each_global (global, compilation->module) {
        /* There is one for each kernel, with a number after its name. */
        if (starts_with(name_of(global), "llvm.compiler.used"))
            LLVMDeleteGlobal(global);
        else if (strstr(name_of(global), "_kernel_environment") && LLVMGetInitializer(global))
            run_serial_code_once(global);
    }
    for_each_function (function, compilation->module) {
        if (starts_with(name_of(function), "llvm."))
            continue;
        tidy_function(compilation, function);
        if (LLVMIsDeclaration(function))
            tidy_declaration(compilation->module, function);
    }
}
