/* Checks a call, and runs it in its stream's order. An operand of another type than the call's goes through a
 * copy. Under the checker all do, which is how that sees what is read and written. */
#include "cudamath/blas/call.h"

#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#include "cudart/library_calls.h"

static bool is_scalar(enum role role)
{
    return role == ALPHA || role == BETA || role == RESULT;
}

static cudaDataType type_for(const struct call *call, enum role role)
{
    cudaDataType own = call->operands[role].type;
    return (role == RESULT && call->keeps_result_type) || is_complex(own) != is_complex(call->type)
               ? own
               : call->type;
}

/* Between an operand and its copy, which has no gaps. */
static void transfer(struct heddle_device *device, struct operand operand, char *copy, cudaDataType type,
                     bool is_back)
{
    size_t rows = (size_t)operand.rows, columns = (size_t)operand.columns, step = (size_t)llabs(operand.step);
    if (step == rows) {
        rows *= columns;
        columns = 1;
    }
    size_t bytes = rows * bytes_of(operand.type);
    for (size_t j = 0; bytes && j < columns; j++, copy += rows * bytes_of(type)) {
        char *column = (char *)operand.start + j * step * bytes_of(operand.type);
        if (is_back)
            convert_elements(column, operand.type, copy, type, rows);
        else
            convert_elements(copy, type, column, operand.type, rows);
        heddle_cuda_note(device, column, bytes, is_back);
    }
}

static enum use use_of(const struct problem *problem, enum role role)
{
    enum use use = problem->call->operands[role].use;
    enum role factor = use == READ_IF_ALPHA ? ALPHA : BETA;
    if (use < UPDATED_IF_BETA)
        return use;
    if (is_zero(problem->at[factor], type_for(problem->call, factor)))
        return use == UPDATED_IF_BETA ? WRITTEN : UNUSED;
    return use == UPDATED_IF_BETA ? UPDATED : READ;
}

static struct operand locate(const struct call *call, enum role role, int64_t index)
{
    struct operand operand = call->operands[role];
    if (role <= BETA && call->has_host_scalars)
        operand.start = &call->scalars[role];
    else if (operand.start && !is_scalar(role) && call->is_listed)
        operand.start = ((const void *const *)operand.start)[index];
    else if (operand.start)
        operand.start =
            (const char *)operand.start + index * operand.stride * (int64_t)bytes_of(operand.type);
    return operand;
}

static void solve(const struct call *call, int64_t index, struct heddle_device *device)
{
    struct problem problem = {call, (int)call->m, (int)call->n, .k = (int)call->k};
    void *copies[ROLES] = {0};
    for (enum role role = 0; role < ROLES; role++) {
        struct operand operand = locate(call, role, index);
        cudaDataType type = type_for(call, role);
        enum use use = use_of(&problem, role);
        problem.at[role] = (void *)operand.start;
        problem.step[role] = (int)operand.step;
        if (!operand.use ||
            (operand.start && type == operand.type && !heddle_device_describe(device)->checks))
            continue;
        problem.at[role] = copies[role] = zeroed_elements((size_t)(operand.rows * operand.columns), type);
        problem.step[role] = (int)MAX(operand.rows, 1) * (operand.step < 0 ? -1 : 1);
        if (operand.start && (use == READ || use == UPDATED))
            transfer(device, operand, copies[role], type, false);
    }
    call->routine(&problem);
    for (enum role role = ROLES; role-- > 0;) {
        enum use use = call->operands[role].use;
        if (copies[role] && (use == WRITTEN || use == UPDATED || use == UPDATED_IF_BETA))
            transfer(device, locate(call, role, index), copies[role], type_for(call, role), true);
        free(copies[role]);
    }
}

static void run_call(const void *data, struct heddle_device *device)
{
    const struct call *call = data;
    for (int64_t index = 0; index < call->count; index++)
        solve(call, index, device);
}

static cublasStatus_t check_operand(const struct call *call, enum role role)
{
    const struct operand *operand = &call->operands[role];
    if (operand->rows < 0 || operand->columns < 0 ||
        (operand->is_vector ? call->needs_steps && !operand->step : operand->step < MAX(operand->rows, 1)))
        return CUBLAS_STATUS_INVALID_VALUE;
    if (!bytes_of(operand->type) || MAX(operand->rows, operand->columns) > INT_MAX ||
        llabs(operand->step) > INT_MAX ||
        (!is_scalar(role) && is_complex(operand->type) != is_complex(call->type)) ||
        (!is_scalar(role) && is_complex(operand->type) && operand->type != call->type))
        return CUBLAS_STATUS_NOT_SUPPORTED;
    if (is_scalar(role) && call->has_host_scalars)
        return operand->start ? CUBLAS_STATUS_SUCCESS : CUBLAS_STATUS_INVALID_VALUE;
    if (!operand->rows || !operand->columns || !call->count ||
        (!operand->start && operand->use >= READ_IF_ALPHA))
        return CUBLAS_STATUS_SUCCESS;
    /* A GPU would fail later, at an address that it cannot reach. */
    size_t bytes =
        (size_t)((operand->columns - 1) * llabs(operand->step) + operand->rows) * bytes_of(operand->type);
    bool is_there = call->is_listed && !is_scalar(role)
                        ? heddle_cuda_holds(operand->start, (size_t)call->count * sizeof(void *))
                        : heddle_cuda_holds(operand->start, bytes) &&
                              heddle_cuda_holds(locate(call, role, call->count - 1).start, bytes);
    return is_there ? CUBLAS_STATUS_SUCCESS : CUBLAS_STATUS_EXECUTION_FAILED;
}

cublasStatus_t enqueue_call(cublasHandle_t handle, struct call call)
{
    if (!handle)
        return CUBLAS_STATUS_NOT_INITIALIZED;
    call.count = call.is_batch ? call.count : 1;
    call.has_host_scalars = handle->pointers == CUBLAS_POINTER_MODE_HOST;
    if (call.count < 0 || (unsigned)call.transa > CUBLAS_OP_C || (unsigned)call.transb > CUBLAS_OP_C ||
        (unsigned)call.side > CUBLAS_SIDE_RIGHT || (unsigned)call.uplo > CUBLAS_FILL_MODE_UPPER ||
        (unsigned)call.diag > CUBLAS_DIAG_UNIT)
        return CUBLAS_STATUS_INVALID_VALUE;
    for (enum role role = 0; role < ROLES; role++) {
        cublasStatus_t status = call.operands[role].use ? check_operand(&call, role) : CUBLAS_STATUS_SUCCESS;
        if (status)
            return status;
        if (role <= BETA && call.operands[role].use && call.has_host_scalars)
            memcpy(&call.scalars[role], call.operands[role].start, bytes_of(call.operands[role].type));
    }
    bool waits = call.has_host_scalars && call.operands[RESULT].use;
    return heddle_cuda_enqueue(handle->stream, run_call, &call, sizeof call, waits)
               ? CUBLAS_STATUS_EXECUTION_FAILED
               : CUBLAS_STATUS_SUCCESS;
}
