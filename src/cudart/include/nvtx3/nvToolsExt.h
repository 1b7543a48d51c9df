/* NVTX, as it is when no tool listens: its calls do nothing. */
#ifndef __HEDDLE_NVTX_H
#define __HEDDLE_NVTX_H

#include <stddef.h>
#include <stdint.h>

#define NVTX_VERSION 3
#define NVTX_NO_PUSH_POP_TRACKING (-2)
#define NVTX_EVENT_ATTRIB_STRUCT_SIZE ((uint16_t)sizeof(nvtxEventAttributes_t))

typedef uint64_t nvtxRangeId_t;
typedef enum nvtxColorType_t { NVTX_COLOR_UNKNOWN, NVTX_COLOR_ARGB } nvtxColorType_t;
typedef enum nvtxMessageType_t {
    NVTX_MESSAGE_UNKNOWN,
    NVTX_MESSAGE_TYPE_ASCII,
    NVTX_MESSAGE_TYPE_UNICODE
} nvtxMessageType_t;

typedef struct nvtxEventAttributes_v2 {
    uint16_t version, size;
    uint32_t category;
    int32_t colorType;
    uint32_t color;
    int32_t payloadType, reserved0;
    union {
        uint64_t ullValue;
        int64_t llValue;
        double dValue;
    } payload;
    int32_t messageType;
    union {
        const char *ascii;
        const wchar_t *unicode;
    } message;
} nvtxEventAttributes_t;

/* clang-format off */
#define __HEDDLE_NVTX(ending, type) \
    static inline void nvtxMark##ending(const type *__what) { (void)__what; } \
    static inline int nvtxRangePush##ending(const type *__what) { return (void)__what, NVTX_NO_PUSH_POP_TRACKING; } \
    static inline nvtxRangeId_t nvtxRangeStart##ending(const type *__what) { return (void)__what, 0; }
__HEDDLE_NVTX(A, char)
__HEDDLE_NVTX(W, wchar_t)
__HEDDLE_NVTX(Ex, nvtxEventAttributes_t)
static inline int nvtxRangePop(void) { return NVTX_NO_PUSH_POP_TRACKING; }
static inline void nvtxRangeEnd(nvtxRangeId_t __range) { (void)__range; }
static inline void nvtxNameOsThreadA(uint32_t __id, const char *__name) { (void)__id, (void)__name; }
/* clang-format on */

#define nvtxMark nvtxMarkA
#define nvtxRangePush nvtxRangePushA
#define nvtxRangeStart nvtxRangeStartA

#endif
