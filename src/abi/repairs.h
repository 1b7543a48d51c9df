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

/* Where clang's map items are wrong or missing, the plugin adds its own. clang passes on a base, a begin and
 * a size for each, and the kind travels in the size's high bits. */
enum heddle_item_kind {
    HEDDLE_ITEM_OF_CLANG,
    /* Storage that no clause names. Where a clause names a part of it, that clause says what is copied. */
    HEDDLE_ITEM_IMPLIED,
    /* The base is the address of a pointer, and the begin its value. It is attached if both are present. */
    HEDDLE_ITEM_POINTER,
    /* The same, for a reference member that a clause names. clang has given its struct's address for it. */
    HEDDLE_ITEM_REFERENCE,
    /* A section to update, with the array's address and an element's size. Its dimensions follow. */
    HEDDLE_ITEM_SECTION,
    /* In place of base, begin and size: a count, a stride in bytes, and the bytes before the first element.
     */
    HEDDLE_ITEM_DIMENSION,
    /* The same, where each element of the dimension before is a pointer to this one. */
    HEDDLE_ITEM_INDIRECT_DIMENSION,
    /* The base is a firstprivate variable, and the begin a copy of it from HEDDLE_SNAPSHOT. */
    HEDDLE_ITEM_SNAPSHOT,
    /* Items with this base need the alignment that stands in place of the size. */
    HEDDLE_ITEM_ALIGNMENT,
    HEDDLE_ITEM_KINDS,
};

/* The size is this, plus the kind shifted, plus the true size, which may be negative. */
#define HEDDLE_ITEM_MARK (INT64_C(1) << 62)
enum { HEDDLE_ITEM_KIND_SHIFT = 48 };

/* clang names an item by its expression, to which the plugin's have to add a section with this length. */
#define HEDDLE_ITEM_NAME_MARK "heddle"

/* void *(const void *variable, uint64_t bytes), of the runtime. The directive frees the copy. */
#define HEDDLE_SNAPSHOT "__heddle_snapshot"

/* Added to the number in a device clause, since clang passes -1, the host's alias, for no clause. */
#define HEDDLE_DEVICE_CLAUSE (INT64_C(1) << 40)

#endif
