/* The atomic functions of OpenCL C 1.x, in 32 and 64 bits, and those after C11. Every scope is the device's,
 * and every order but the relaxed one is sequentially consistent. */
#include "overloads.clh"

#define OLD_UPDATE(prefix, space, type, name, builtin)                           \
    BUILT_IN type prefix##_##name(volatile space type *place, type value)        \
    {                                                                            \
        return __atomic_##builtin((space type *)place, value, __ATOMIC_RELAXED); \
    }
#define OLD_FUNCTIONS(prefix, space, type)                                                          \
    OLD_UPDATE(prefix, space, type, add, fetch_add)                                                 \
    OLD_UPDATE(prefix, space, type, sub, fetch_sub)                                                 \
    OLD_UPDATE(prefix, space, type, and, fetch_and)                                                 \
    OLD_UPDATE(prefix, space, type, or, fetch_or)                                                   \
    OLD_UPDATE(prefix, space, type, xor, fetch_xor)                                                 \
    OLD_UPDATE(prefix, space, type, min, fetch_min)                                                 \
    OLD_UPDATE(prefix, space, type, max, fetch_max)                                                 \
    OLD_UPDATE(prefix, space, type, xchg, exchange_n)                                               \
    BUILT_IN type prefix##_inc(volatile space type *place)                                          \
    {                                                                                               \
        return prefix##_add(place, (type)1);                                                        \
    }                                                                                               \
    BUILT_IN type prefix##_dec(volatile space type *place)                                          \
    {                                                                                               \
        return prefix##_sub(place, (type)1);                                                        \
    }                                                                                               \
    BUILT_IN type prefix##_cmpxchg(volatile space type *place, type expected, type value)           \
    {                                                                                               \
        __atomic_compare_exchange_n((space type *)place, &expected, value, false, __ATOMIC_RELAXED, \
                                    __ATOMIC_RELAXED);                                              \
        return expected;                                                                            \
    }
#define OLD_FUNCTIONS_IN(space)                                                   \
    OLD_FUNCTIONS(atomic, space, int)                                             \
    OLD_FUNCTIONS(atomic, space, uint)                                            \
    OLD_FUNCTIONS(atom, space, int)                                               \
    OLD_FUNCTIONS(atom, space, uint)                                              \
    OLD_FUNCTIONS(atom, space, long)                                              \
    OLD_FUNCTIONS(atom, space, ulong)                                             \
    BUILT_IN float atomic_xchg(volatile space float *place, float value)          \
    {                                                                             \
        return as_float(atomic_xchg((volatile space int *)place, as_int(value))); \
    }

OLD_FUNCTIONS_IN(global)
OLD_FUNCTIONS_IN(local)
OLD_FUNCTIONS_IN(generic)

#define LIST(...) __VA_ARGS__
#define IN_ORDER(builtin, ...)                                                         \
    (order == memory_order_relaxed ? __atomic_##builtin(__VA_ARGS__, __ATOMIC_RELAXED) \
                                   : __atomic_##builtin(__VA_ARGS__, __ATOMIC_SEQ_CST))

/* The forms with a scope and an order, with an order, and with neither. */
#define THREE_FORMS(result, name, parameters, body)                                                   \
    BUILT_IN result atomic_##name##_explicit(LIST parameters, memory_order order, memory_scope scope) \
    {                                                                                                 \
        return body;                                                                                  \
    }                                                                                                 \
    BUILT_IN result atomic_##name##_explicit(LIST parameters, memory_order order)                     \
    {                                                                                                 \
        return body;                                                                                  \
    }                                                                                                 \
    BUILT_IN result atomic_##name parameters                                                          \
    {                                                                                                 \
        const memory_order order = memory_order_seq_cst;                                              \
        return body;                                                                                  \
    }

#define COMPARE_EXCHANGE(strength, space, own_space, type, bits)                                            \
    BUILT_IN bool atomic_compare_exchange_##strength(volatile space atomic_##type *place,                   \
                                                     own_space type *expected, type value)                  \
    {                                                                                                       \
        return __atomic_compare_exchange_n((space bits *)place, (own_space bits *)expected,                 \
                                           as_##bits(value), false, __ATOMIC_SEQ_CST, __ATOMIC_SEQ_CST);    \
    }                                                                                                       \
    BUILT_IN bool atomic_compare_exchange_##strength##_explicit(volatile space atomic_##type *place,        \
                                                                own_space type *expected, type value,       \
                                                                memory_order success, memory_order failure) \
    {                                                                                                       \
        return atomic_compare_exchange_##strength(place, expected, value);                                  \
    }                                                                                                       \
    BUILT_IN bool atomic_compare_exchange_##strength##_explicit(                                            \
        volatile space atomic_##type *place, own_space type *expected, type value, memory_order success,    \
        memory_order failure, memory_scope scope)                                                           \
    {                                                                                                       \
        return atomic_compare_exchange_##strength(place, expected, value);                                  \
    }
#define COMPARE_EXCHANGES(space, own_space, type, bits)    \
    COMPARE_EXCHANGE(strong, space, own_space, type, bits) \
    COMPARE_EXCHANGE(weak, space, own_space, type, bits)

#define MOVES(space, type, bits)                                                        \
    BUILT_IN void atomic_init(volatile space atomic_##type *place, type value)          \
    {                                                                                   \
        *(space type *)place = value;                                                   \
    }                                                                                   \
    THREE_FORMS(type, load, (volatile space atomic_##type * place),                     \
                as_##type(IN_ORDER(load_n, (space bits *)place)))                       \
    THREE_FORMS(void, store, (volatile space atomic_##type * place, type value),        \
                IN_ORDER(store_n, (space bits *)place, as_##bits(value)))               \
    THREE_FORMS(type, exchange, (volatile space atomic_##type * place, type value),     \
                as_##type(IN_ORDER(exchange_n, (space bits *)place, as_##bits(value)))) \
    COMPARE_EXCHANGES(space, generic, type, bits)

#define UPDATE(space, type, operand, name)                                         \
    THREE_FORMS(type, name, (volatile space atomic_##type * place, operand value), \
                IN_ORDER(name, (space type *)place, (type)value))
#define INTEGER_FUNCTIONS(space, type)   \
    MOVES(space, type, type)             \
    UPDATE(space, type, type, fetch_add) \
    UPDATE(space, type, type, fetch_sub) \
    UPDATE(space, type, type, fetch_and) \
    UPDATE(space, type, type, fetch_or)  \
    UPDATE(space, type, type, fetch_xor) \
    UPDATE(space, type, type, fetch_min) \
    UPDATE(space, type, type, fetch_max)

/* For intptr_t and uintptr_t. */
#define MIXED_UPDATES(space, type, operand) \
    UPDATE(space, type, operand, fetch_and) \
    UPDATE(space, type, operand, fetch_or)  \
    UPDATE(space, type, operand, fetch_xor) \
    UPDATE(space, type, operand, fetch_min) \
    UPDATE(space, type, operand, fetch_max)

/* cl_ext_float_atomics. */
#define REAL_FUNCTIONS(space, type, bits) \
    MOVES(space, type, bits)              \
    UPDATE(space, type, type, fetch_add)  \
    UPDATE(space, type, type, fetch_sub)  \
    UPDATE(space, type, type, fetch_min)  \
    UPDATE(space, type, type, fetch_max)

#define FUNCTIONS_IN(space)                                                   \
    INTEGER_FUNCTIONS(space, int)                                             \
    INTEGER_FUNCTIONS(space, uint)                                            \
    INTEGER_FUNCTIONS(space, long)                                            \
    INTEGER_FUNCTIONS(space, ulong)                                           \
    REAL_FUNCTIONS(space, float, uint)                                        \
    REAL_FUNCTIONS(space, double, ulong)                                      \
    MIXED_UPDATES(space, long, ulong)                                         \
    MIXED_UPDATES(space, ulong, long)                                         \
    UPDATE(space, ulong, ptrdiff_t, fetch_add)                                \
    UPDATE(space, ulong, ptrdiff_t, fetch_sub)                                \
    THREE_FORMS(bool, flag_test_and_set, (volatile space atomic_flag * flag), \
                IN_ORDER(exchange_n, (space int *)flag, 1))                   \
    THREE_FORMS(void, flag_clear, (volatile space atomic_flag * flag),        \
                IN_ORDER(store_n, (space int *)flag, 0))

FUNCTIONS_IN(global)
FUNCTIONS_IN(local)
FUNCTIONS_IN(generic)

#define EXPECTING_IN(space, own_space)                \
    COMPARE_EXCHANGES(space, own_space, int, int)     \
    COMPARE_EXCHANGES(space, own_space, uint, uint)   \
    COMPARE_EXCHANGES(space, own_space, long, long)   \
    COMPARE_EXCHANGES(space, own_space, ulong, ulong) \
    COMPARE_EXCHANGES(space, own_space, float, uint)  \
    COMPARE_EXCHANGES(space, own_space, double, ulong)

EXPECTING_IN(global, global)
EXPECTING_IN(global, local)
EXPECTING_IN(local, global)
EXPECTING_IN(local, local)
