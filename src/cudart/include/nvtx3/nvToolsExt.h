/* NVTX, as it is when no tool listens: its calls do nothing. */
#ifndef __HEDDLE_NVTX_H
#define __HEDDLE_NVTX_H

#include <stddef.h>
#include <stdint.h>

#define NVTX_VERSION 3
#define NVTX_NO_PUSH_POP_TRACKING (-2)
#define NVTX_EVENT_ATTRIB_STRUCT_SIZE ((uint16_t)sizeof(nvtxEventAttributes_t))

typedef uint64_t nvtxRangeId_t;
typedef struct nvtxDomainRegistration_st *nvtxDomainHandle_t;
typedef struct nvtxStringRegistration_st *nvtxStringHandle_t;

typedef enum nvtxColorType_t { NVTX_COLOR_UNKNOWN, NVTX_COLOR_ARGB } nvtxColorType_t;

typedef enum nvtxMessageType_t {
    NVTX_MESSAGE_UNKNOWN,
    NVTX_MESSAGE_TYPE_ASCII,
    NVTX_MESSAGE_TYPE_UNICODE,
    NVTX_MESSAGE_TYPE_REGISTERED
} nvtxMessageType_t;

typedef enum nvtxPayloadType_t {
    NVTX_PAYLOAD_UNKNOWN,
    NVTX_PAYLOAD_TYPE_UNSIGNED_INT64,
    NVTX_PAYLOAD_TYPE_INT64,
    NVTX_PAYLOAD_TYPE_DOUBLE,
    NVTX_PAYLOAD_TYPE_UNSIGNED_INT32,
    NVTX_PAYLOAD_TYPE_INT32,
    NVTX_PAYLOAD_TYPE_FLOAT
} nvtxPayloadType_t;

typedef union nvtxMessageValue_t {
    const char *ascii;
    const wchar_t *unicode;
    nvtxStringHandle_t registered;
} nvtxMessageValue_t;

typedef struct nvtxEventAttributes_v2 {
    uint16_t version, size;
    uint32_t category;
    int32_t colorType;
    uint32_t color;
    int32_t payloadType, reserved0;
    union payload_t {
        uint64_t ullValue;
        int64_t llValue;
        double dValue;
        uint32_t uiValue;
        int32_t iValue;
        float fValue;
    } payload;
    int32_t messageType;
    nvtxMessageValue_t message;
} nvtxEventAttributes_t;

/* clang-format off */
#define __HEDDLE_NVTX(type, name, result, ...) static inline type nvtx##name(__VA_ARGS__) { return result; }
#define __HEDDLE_NVTX_EVENTS(start, ending, ...) \
    __HEDDLE_NVTX(void, start##Mark##ending, , __VA_ARGS__) \
    __HEDDLE_NVTX(nvtxRangeId_t, start##RangeStart##ending, 0, __VA_ARGS__)
#define __HEDDLE_NVTX_TEXTS(ending, letter) \
    __HEDDLE_NVTX_EVENTS(, ending, const letter *__text) \
    __HEDDLE_NVTX(int, RangePush##ending, NVTX_NO_PUSH_POP_TRACKING, const letter *__text) \
    __HEDDLE_NVTX(void, NameOsThread##ending, , uint32_t __id, const letter *__text) \
    __HEDDLE_NVTX(void, NameCategory##ending, , uint32_t __id, const letter *__text) \
    __HEDDLE_NVTX(nvtxDomainHandle_t, DomainCreate##ending, NULL, const letter *__text) \
    __HEDDLE_NVTX(void, DomainNameCategory##ending, , nvtxDomainHandle_t __domain, uint32_t __id, const letter *__text) \
    __HEDDLE_NVTX(nvtxStringHandle_t, DomainRegisterString##ending, NULL, nvtxDomainHandle_t __domain, const letter *__text)

#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wunused-parameter"
__HEDDLE_NVTX_TEXTS(A, char)
__HEDDLE_NVTX_TEXTS(W, wchar_t)
__HEDDLE_NVTX_EVENTS(, Ex, const nvtxEventAttributes_t *__event)
__HEDDLE_NVTX_EVENTS(Domain, Ex, nvtxDomainHandle_t __domain, const nvtxEventAttributes_t *__event)
__HEDDLE_NVTX(int, RangePushEx, NVTX_NO_PUSH_POP_TRACKING, const nvtxEventAttributes_t *__event)
__HEDDLE_NVTX(int, RangePop, NVTX_NO_PUSH_POP_TRACKING, void)
__HEDDLE_NVTX(void, RangeEnd, , nvtxRangeId_t __range)
__HEDDLE_NVTX(int, DomainRangePushEx, NVTX_NO_PUSH_POP_TRACKING, nvtxDomainHandle_t __domain,
              const nvtxEventAttributes_t *__event)
__HEDDLE_NVTX(int, DomainRangePop, NVTX_NO_PUSH_POP_TRACKING, nvtxDomainHandle_t __domain)
__HEDDLE_NVTX(void, DomainRangeEnd, , nvtxDomainHandle_t __domain, nvtxRangeId_t __range)
__HEDDLE_NVTX(void, DomainDestroy, , nvtxDomainHandle_t __domain)
__HEDDLE_NVTX(void, Initialize, , const void *__reserved)
#pragma GCC diagnostic pop
/* clang-format on */

#define nvtxMark nvtxMarkA
#define nvtxRangePush nvtxRangePushA
#define nvtxRangeStart nvtxRangeStartA

#endif
