/* What C++ code calls without saying so. Device code has no exceptions. */
#include "device/libc/libc.h"

/* Each operator has a twin for arrays, whose mangled name differs in two letters. */
#define OPERATOR(result, single, array, signature, parameters, body) \
    result _Z##single##signature parameters                          \
    {                                                                \
        body;                                                        \
    }                                                                \
    result _Z##array##signature parameters                           \
    {                                                                \
        body;                                                        \
    }
#define NEW(signature, parameters, value) OPERATOR(void *, nw, na, signature, parameters, return (value))
#define DELETE(signature, ...) \
    OPERATOR(void, dl, da, signature, (void *memory __VA_OPT__(, ) __VA_ARGS__), free(memory))
#define UNUSED __attribute__((unused))

/* Even an empty object needs an address of its own. */
static size_t at_least_one(size_t bytes)
{
    return bytes ? bytes : 1;
}

static void *required(void *memory)
{
    if (!memory)
        abort();
    return memory;
}

NEW(m, (size_t bytes), required(malloc(at_least_one(bytes))))
NEW(mRKSt9nothrow_t, (size_t bytes, UNUSED const void *nothrow), malloc(at_least_one(bytes)))
NEW(mSt11align_val_t, (size_t bytes, size_t alignment),
    required(aligned_alloc(alignment, at_least_one(bytes))))
NEW(mSt11align_val_tRKSt9nothrow_t, (size_t bytes, size_t alignment, UNUSED const void *nothrow),
    aligned_alloc(alignment, at_least_one(bytes)))

DELETE(Pv)
DELETE(Pvm, UNUSED size_t bytes)
DELETE(PvRKSt9nothrow_t, UNUSED const void *nothrow)
DELETE(PvSt11align_val_t, UNUSED size_t alignment)
DELETE(PvmSt11align_val_t, UNUSED size_t bytes, UNUSED size_t alignment)
DELETE(PvSt11align_val_tRKSt9nothrow_t, UNUSED size_t alignment, UNUSED const void *nothrow)

/* std::nothrow, of which only the address is used. */
const char _ZSt7nothrow = 0;

void __cxa_pure_virtual(void)
{
    abort();
}

/* The headers of libstdc++ throw through these. */
#define THROWER(mangled, ...)       \
    void _ZSt##mangled(__VA_ARGS__) \
    {                               \
        abort();                    \
    }
THROWER(9terminatev, void)
THROWER(16__throw_bad_castv, void)
THROWER(17__throw_bad_allocv, void)
THROWER(25__throw_bad_function_callv, void)
THROWER(28__throw_bad_array_new_lengthv, void)
THROWER(19__throw_logic_errorPKc, UNUSED const char *message)
THROWER(19__throw_range_errorPKc, UNUSED const char *message)
THROWER(20__throw_domain_errorPKc, UNUSED const char *message)
THROWER(20__throw_length_errorPKc, UNUSED const char *message)
THROWER(20__throw_out_of_rangePKc, UNUSED const char *message)
THROWER(21__throw_runtime_errorPKc, UNUSED const char *message)
THROWER(22__throw_overflow_errorPKc, UNUSED const char *message)
THROWER(23__throw_underflow_errorPKc, UNUSED const char *message)
THROWER(24__throw_invalid_argumentPKc, UNUSED const char *message)
THROWER(24__throw_out_of_range_fmtPKcz, UNUSED const char *format, ...)

/* std::__glibcxx_assert_fail, for _GLIBCXX_ASSERTIONS. */
void _ZSt21__glibcxx_assert_failPKciS0_S0_(const char *file, int line, const char *function,
                                           const char *condition)
{
    __assert_fail(condition ? condition : "of the C++ library", file ? file : "", (unsigned)line, function);
}

/* If this is set, std::shared_ptr counts without atomics. */
const char __libc_single_threaded = false;

/* Of a static local's guard, which may be only one byte long. */
enum { UNINITIALIZED, INITIALIZED, INITIALIZING };

/* True for the one thread that is to run the initializer. The others wait here until it has. */
int __cxa_guard_acquire(uint8_t *guard)
{
    uint8_t state = __atomic_load_n(guard, __ATOMIC_ACQUIRE);
    if (state == UNINITIALIZED &&
        __atomic_compare_exchange_n(guard, &state, INITIALIZING, false, __ATOMIC_ACQUIRE, __ATOMIC_ACQUIRE))
        return true;
    for (; state != INITIALIZED; state = __atomic_load_n(guard, __ATOMIC_ACQUIRE))
        step_aside();
    return false;
}

void __cxa_guard_release(uint8_t *guard)
{
    __atomic_store_n(guard, INITIALIZED, __ATOMIC_RELEASE);
}

/* Only static locals register their destructors here, and as on a GPU those never run. The destructors of
 * other globals are listed in the module. */
const char __dso_handle = 0;

int __cxa_atexit(UNUSED void (*destructor)(void *), UNUSED void *object, UNUSED void *module)
{
    return 0;
}
