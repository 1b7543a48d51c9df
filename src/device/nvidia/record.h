/* Packs a call of printf into a struct heddle_gpu_record. It reads the format as runtime/cpu/print.c will,
 * to learn how long the arguments are and which of them are strings. It is plain C, so the host can test it.
 */
#ifndef HEDDLE_DEVICE_NVIDIA_RECORD_H
#define HEDDLE_DEVICE_NVIDIA_RECORD_H

#include <stdbool.h>
#include <stddef.h>

#include "abi/fortran.h"
#include "abi/gpu.h"

struct packer {
    const char *format; /* what is left of it */
    const char *arguments;
    uint64_t argument_bytes; /* so far */
    char *record;            /* null while it only measures */
    uint64_t end, limit;     /* of the strings, in the record */
};

struct record_size {
    uint64_t argument_bytes, bytes;
};

static inline uint64_t aligned_up(uint64_t bytes, uint64_t alignment)
{
    return (bytes + alignment - 1) & -alignment;
}

static inline bool is_among(char letter, const char *letters)
{
    while (*letters && *letters != letter)
        letters++;
    return *letters;
}

static inline bool skip_letter(struct packer *packer, char letter)
{
    bool is_next = *packer->format == letter;
    packer->format += is_next;
    return is_next;
}

/* Returns the argument's offset. */
static inline uint64_t pass_argument(struct packer *packer, uint64_t bytes)
{
    packer->argument_bytes = aligned_up(packer->argument_bytes, bytes) + bytes;
    return packer->argument_bytes - bytes;
}

static inline int32_t read_amount(struct packer *packer)
{
    if (skip_letter(packer, '*')) {
        uint64_t offset = pass_argument(packer, sizeof(int32_t));
        return packer->arguments ? *(const int32_t *)(packer->arguments + offset) : 0;
    }
    int64_t amount = 0;
    for (; *packer->format >= '0' && *packer->format <= '9'; packer->format++)
        amount = __builtin_elementwise_min(amount * 10 + (*packer->format - '0'), (int64_t)INT32_MAX);
    return (int32_t)amount;
}

static inline uint64_t read_length(struct packer *packer)
{
    if (skip_letter(packer, 'h')) {
        if (skip_letter(packer, 'h'))
            return sizeof(char);
        return skip_letter(packer, 'l') ? sizeof(int32_t) : sizeof(int16_t);
    }
    if (skip_letter(packer, 'l'))
        skip_letter(packer, 'l');
    else if (is_among(*packer->format, "jztLq"))
        packer->format++;
    else
        return sizeof(int32_t);
    return sizeof(int64_t);
}

/* Of characters that are `unit` bytes wide. Returns its offset. Another thread may have made it longer since
 * it was measured, so it stops at the limit, past which the record has zeros. */
static inline uint64_t append_string(struct packer *packer, const char *text, uint64_t unit, uint64_t most)
{
    uint64_t start = __builtin_elementwise_min(aligned_up(packer->end, unit), packer->limit), bytes = 0;
    for (; most > 0 && (unit == 1 ? text[bytes] != 0 : *(const int32_t *)(text + bytes) != 0); most--)
        bytes += unit;
    for (uint64_t i = 0; packer->record && i < bytes && start + i < packer->limit; i++)
        packer->record[start + i] = text[i];
    packer->end = start + bytes + unit;
    return start;
}

/* The host can follow no pointer of the device's. A string is copied, and what %n would store is dropped. */
static inline void pack_pointer(struct packer *packer, uint64_t unit, int32_t precision)
{
    uint64_t offset = pass_argument(packer, sizeof(char *));
    const char *text = packer->arguments && unit ? *(const char *const *)(packer->arguments + offset) : NULL;
    uint64_t copy =
        text ? append_string(packer, text, unit, precision < 0 ? UINT64_MAX : (uint64_t)precision) : 0;
    if (packer->record)
        *(char **)(packer->record + sizeof(struct heddle_gpu_record) + offset) =
            text ? packer->record + copy : NULL;
}

static inline void pass_vector(struct packer *packer, char letter, uint64_t elements, uint64_t element_bytes)
{
    uint64_t room = elements + (elements == 3);
    bool is_known =
        is_among(letter, "fFeEgGaA") ? element_bytes >= sizeof(int16_t) : is_among(letter, "diouxX");
    if (is_known && room <= 16 && !(room & (room - 1)))
        pass_argument(packer, room * element_bytes);
}

static inline void pack_conversion(struct packer *packer)
{
    while (is_among(*packer->format, "-+ #0'"))
        packer->format++;
    read_amount(packer);
    int32_t precision = skip_letter(packer, '.') ? read_amount(packer) : -1, elements = 0;
    if (packer->format[0] == 'v' && is_among(packer->format[1], "0123456789") && skip_letter(packer, 'v'))
        elements = read_amount(packer);
    uint64_t length = read_length(packer);
    char letter = *packer->format;
    packer->format += letter != '\0';
    if (elements)
        pass_vector(packer, letter, (uint64_t)elements, length);
    else if (is_among(letter, "diouxXbB"))
        pass_argument(packer, length == sizeof(int64_t) ? length : sizeof(int32_t));
    else if (is_among(letter, "cC"))
        pass_argument(packer, sizeof(int32_t));
    else if (is_among(letter, "fFeEgGaAp") || letter == HEDDLE_LIST_REAL)
        pass_argument(packer, sizeof(double));
    else if (is_among(letter, "sS"))
        pack_pointer(packer, letter == 'S' || length == sizeof(int64_t) ? sizeof(int32_t) : 1, precision);
    else if (letter == 'n')
        pack_pointer(packer, 0, 0);
}

/* Returns the offset of the format's copy. */
static inline uint64_t pack_strings(struct packer *packer)
{
    uint64_t format_offset = append_string(packer, packer->format, 1, UINT64_MAX);
    while (*packer->format)
        if (*packer->format++ == '%')
            pack_conversion(packer);
    return format_offset;
}

static inline struct record_size measure_record(const char *format, const void *arguments)
{
    struct packer packer = {.format = format, .arguments = arguments, .limit = UINT64_MAX};
    pack_strings(&packer);
    uint64_t padded_bytes = aligned_up(packer.argument_bytes, sizeof(uint64_t));
    return (struct record_size){
        packer.argument_bytes,
        aligned_up(sizeof(struct heddle_gpu_record) + padded_bytes + packer.end + sizeof(int32_t),
                   HEDDLE_GPU_RECORD_ALIGNMENT)};
}

/* Fills in all of a zeroed record but its size. */
static inline void pack_record(struct heddle_gpu_record *record, struct record_size size, const char *format,
                               const void *arguments)
{
    for (uint64_t i = 0; arguments && i < size.argument_bytes; i++)
        ((char *)(record + 1))[i] = ((const char *)arguments)[i];
    struct packer packer = {.format = format,
                            .arguments = arguments,
                            .record = (char *)record,
                            .end = aligned_up(sizeof *record + size.argument_bytes, sizeof(uint64_t)),
                            .limit = size.bytes - sizeof(int32_t)};
    record->format_offset = pack_strings(&packer);
}

#endif
