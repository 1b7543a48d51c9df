/* What the plugin's repairs put into a program, for the compiler and the OpenMP runtime to read. Programs
 * outlive the release that compiled them, so nothing here may change its meaning. */
#ifndef HEDDLE_ABI_REPAIRS_H
#define HEDDLE_ABI_REPAIRS_H

#include <stdint.h>

/* A device variable whose name ends so says where a declare-target variable is. Unless the record is a
 * constant, kernels reach the variable through it, and the runtime may point it at another module's copy. */
#define HEDDLE_RECORD_SUFFIX ".record"

struct heddle_variable_record {
    void *address;
    uint64_t bytes;
};

/* A flag of an offload entry. Its variable has a record if the device has it at all, but may have no symbol.
 */
enum { HEDDLE_ENTRY_BY_RECORD = 0x10000 };

#endif
