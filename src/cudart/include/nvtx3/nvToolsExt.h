/* NVTX. Its marks and ranges go to `heddle profile`, if the program is linked with CUDA's runtime. */
#ifndef __HEDDLE_NVTX_H
#define __HEDDLE_NVTX_H

#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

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

#ifdef __cplusplus
extern "C"
#endif
    __attribute__((weak)) uint64_t __heddle_nvtx(char __phase, const char *__text, const wchar_t *__wide,
                                                 uint64_t __id);

static inline uint64_t __heddle_nvtx_send(char __phase, const char *__text, const wchar_t *__wide,
                                          uint64_t __id)
{
    return __heddle_nvtx ? __heddle_nvtx(__phase, __text, __wide, __id) : 0;
}

static inline uint64_t __heddle_nvtxA(char __phase, const char *__text)
{
    return __heddle_nvtx_send(__phase, __text, NULL, 0);
}

static inline uint64_t __heddle_nvtxW(char __phase, const wchar_t *__text)
{
    return __heddle_nvtx_send(__phase, NULL, __text, 0);
}

/* A registered string is a copy of its text. */
static inline uint64_t __heddle_nvtxEx(char __phase, const nvtxEventAttributes_t *__event)
{
    const int __type = __event ? __event->messageType : 0;
    if (__type == NVTX_MESSAGE_TYPE_UNICODE)
        return __heddle_nvtxW(__phase, __event->message.unicode);
    return __heddle_nvtxA(__phase, __type ? __event->message.ascii : NULL);
}

static inline nvtxStringHandle_t __heddle_nvtx_copy(const char *__text)
{
    char *__copy = (char *)malloc(strlen(__text) + 1);
    return (nvtxStringHandle_t)(__copy ? memcpy(__copy, __text, strlen(__text) + 1) : NULL);
}

/* clang-format off */
#define __HEDDLE_NVTX(type, name, result, ...) static inline type nvtx##name(__VA_ARGS__) { return result; }
#define __HEDDLE_NVTX_EVENTS(start, ending, ...) \
    static inline void nvtx##start##Mark##ending(__VA_ARGS__) { __heddle_nvtx##ending('i', __what); } \
    __HEDDLE_NVTX(nvtxRangeId_t, start##RangeStart##ending, __heddle_nvtx##ending('b', __what), __VA_ARGS__) \
    __HEDDLE_NVTX(int, start##RangePush##ending, (__heddle_nvtx##ending('B', __what), NVTX_NO_PUSH_POP_TRACKING), __VA_ARGS__)
#define __HEDDLE_NVTX_TEXTS(ending, letter) \
    __HEDDLE_NVTX_EVENTS(, ending, const letter *__what) \
    __HEDDLE_NVTX(void, NameOsThread##ending, , uint32_t __id, const letter *__text) \
    __HEDDLE_NVTX(void, NameCategory##ending, , uint32_t __id, const letter *__text) \
    __HEDDLE_NVTX(nvtxDomainHandle_t, DomainCreate##ending, NULL, const letter *__text) \
    __HEDDLE_NVTX(void, DomainNameCategory##ending, , nvtxDomainHandle_t __domain, uint32_t __id, const letter *__text)

#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wunused-parameter"
__HEDDLE_NVTX_TEXTS(A, char)
__HEDDLE_NVTX_TEXTS(W, wchar_t)
__HEDDLE_NVTX_EVENTS(, Ex, const nvtxEventAttributes_t *__what)
__HEDDLE_NVTX_EVENTS(Domain, Ex, nvtxDomainHandle_t __domain, const nvtxEventAttributes_t *__what)
__HEDDLE_NVTX(nvtxStringHandle_t, DomainRegisterStringA, __heddle_nvtx_copy(__text), nvtxDomainHandle_t __domain, const char *__text)
__HEDDLE_NVTX(nvtxStringHandle_t, DomainRegisterStringW, NULL, nvtxDomainHandle_t __domain, const wchar_t *__text)
__HEDDLE_NVTX(int, RangePop, (__heddle_nvtxA('E', NULL), NVTX_NO_PUSH_POP_TRACKING), void)
__HEDDLE_NVTX(int, DomainRangePop, nvtxRangePop(), nvtxDomainHandle_t __domain)
static inline void nvtxRangeEnd(nvtxRangeId_t __range) { __heddle_nvtx_send('e', NULL, NULL, __range); }
static inline void nvtxDomainRangeEnd(nvtxDomainHandle_t __domain, nvtxRangeId_t __range) { nvtxRangeEnd(__range); }
__HEDDLE_NVTX(void, DomainDestroy, , nvtxDomainHandle_t __domain)
__HEDDLE_NVTX(void, Initialize, , const void *__reserved)
#pragma GCC diagnostic pop
/* clang-format on */

#define nvtxMark nvtxMarkA
#define nvtxRangePush nvtxRangePushA
#define nvtxRangeStart nvtxRangeStartA

#endif
