/* What a program can ask of a device. */
#ifndef __HEDDLE_DEVICE_PROPERTIES_H
#define __HEDDLE_DEVICE_PROPERTIES_H

#include <stddef.h>

typedef struct CUuuid_st {
    char bytes[16];
} cudaUUID_t;

typedef struct cudaDeviceProp {
    char name[256];
    cudaUUID_t uuid;
    int major, minor, computeMode, integrated, multiProcessorCount;
    int clockRate, memoryClockRate, memoryBusWidth, singleToDoublePrecisionPerfRatio;
    int pciBusID, pciDeviceID, pciDomainID, isMultiGpuBoard, multiGpuBoardGroupID;

    int warpSize, maxThreadsPerBlock, maxThreadsDim[3], maxGridSize[3];
    int maxThreadsPerMultiProcessor, maxBlocksPerMultiProcessor, regsPerBlock, regsPerMultiprocessor;
    size_t totalGlobalMem, totalConstMem, memPitch;
    size_t sharedMemPerBlock, sharedMemPerBlockOptin, sharedMemPerMultiprocessor, reservedSharedMemPerBlock;
    int l2CacheSize, persistingL2CacheMaxSize, accessPolicyMaxWindowSize;

    size_t textureAlignment, texturePitchAlignment, surfaceAlignment;
    int maxTexture1D, maxTexture1DMipmap, maxTexture1DLinear, maxTexture1DLayered[2];
    int maxTexture2D[2], maxTexture2DMipmap[2], maxTexture2DLinear[3], maxTexture2DGather[2],
        maxTexture2DLayered[3];
    int maxTexture3D[3], maxTexture3DAlt[3], maxTextureCubemap, maxTextureCubemapLayered[2];
    int maxSurface1D, maxSurface1DLayered[2], maxSurface2D[2], maxSurface2DLayered[3], maxSurface3D[3];
    int maxSurfaceCubemap, maxSurfaceCubemapLayered[2];

    int deviceOverlap, asyncEngineCount, concurrentKernels, kernelExecTimeoutEnabled, ECCEnabled, tccDriver;
    int streamPrioritiesSupported, globalL1CacheSupported, localL1CacheSupported, computePreemptionSupported;
    int cooperativeLaunch, cooperativeMultiDeviceLaunch, clusterLaunch, ipcEventSupported,
        gpuDirectRDMASupported;
    int canMapHostMemory, unifiedAddressing, managedMemory, concurrentManagedAccess,
        directManagedMemAccessFromHost;
    int hostNativeAtomicSupported, pageableMemoryAccess, pageableMemoryAccessUsesHostPageTables;
    int hostRegisterSupported, hostRegisterReadOnlySupported, canUseHostPointerForRegisteredMem;
    int memoryPoolsSupported;
    unsigned memoryPoolSupportedHandleTypes;

    /* HIP's. */
    char gcnArchName[256];
    size_t maxSharedMemoryPerMultiProcessor;
    int clockInstructionRate, isLargeBar, asicRevision;
    struct __heddle_features {
        unsigned hasGlobalInt32Atomics : 1, hasGlobalFloatAtomicExch : 1, hasSharedInt32Atomics : 1,
            hasSharedFloatAtomicExch : 1, hasFloatAtomicAdd : 1, hasGlobalInt64Atomics : 1,
            hasSharedInt64Atomics : 1, hasDoubles : 1, hasWarpVote : 1, hasWarpBallot : 1, hasWarpShuffle : 1,
            hasFunnelShift : 1, hasThreadFenceSystem : 1, hasSyncThreadsExt : 1, hasSurfaceFuncs : 1,
            has3dGrid : 1, hasDynamicParallelism : 1;
    } arch;
} cudaDeviceProp;

/* The name after "cudaDevAttr", the number, and the property that has the same value. */
#define __HEDDLE_DEVICE_ATTRIBUTES(X)                                                      \
    X(MaxThreadsPerBlock, 1, maxThreadsPerBlock)                                           \
    X(MaxBlockDimX, 2, maxThreadsDim[0])                                                   \
    X(MaxBlockDimY, 3, maxThreadsDim[1])                                                   \
    X(MaxBlockDimZ, 4, maxThreadsDim[2])                                                   \
    X(MaxGridDimX, 5, maxGridSize[0])                                                      \
    X(MaxGridDimY, 6, maxGridSize[1])                                                      \
    X(MaxGridDimZ, 7, maxGridSize[2])                                                      \
    X(MaxSharedMemoryPerBlock, 8, sharedMemPerBlock)                                       \
    X(TotalConstantMemory, 9, totalConstMem)                                               \
    X(WarpSize, 10, warpSize)                                                              \
    X(MaxPitch, 11, memPitch)                                                              \
    X(MaxRegistersPerBlock, 12, regsPerBlock)                                              \
    X(ClockRate, 13, clockRate)                                                            \
    X(TextureAlignment, 14, textureAlignment)                                              \
    X(GpuOverlap, 15, deviceOverlap)                                                       \
    X(MultiProcessorCount, 16, multiProcessorCount)                                        \
    X(KernelExecTimeout, 17, kernelExecTimeoutEnabled)                                     \
    X(Integrated, 18, integrated)                                                          \
    X(CanMapHostMemory, 19, canMapHostMemory)                                              \
    X(ComputeMode, 20, computeMode)                                                        \
    X(MaxTexture1DWidth, 21, maxTexture1D)                                                 \
    X(MaxTexture2DWidth, 22, maxTexture2D[0])                                              \
    X(MaxTexture2DHeight, 23, maxTexture2D[1])                                             \
    X(MaxTexture3DWidth, 24, maxTexture3D[0])                                              \
    X(MaxTexture3DHeight, 25, maxTexture3D[1])                                             \
    X(MaxTexture3DDepth, 26, maxTexture3D[2])                                              \
    X(SurfaceAlignment, 30, surfaceAlignment)                                              \
    X(ConcurrentKernels, 31, concurrentKernels)                                            \
    X(EccEnabled, 32, ECCEnabled)                                                          \
    X(PciBusId, 33, pciBusID)                                                              \
    X(PciDeviceId, 34, pciDeviceID)                                                        \
    X(TccDriver, 35, tccDriver)                                                            \
    X(MemoryClockRate, 36, memoryClockRate)                                                \
    X(GlobalMemoryBusWidth, 37, memoryBusWidth)                                            \
    X(L2CacheSize, 38, l2CacheSize)                                                        \
    X(MaxThreadsPerMultiProcessor, 39, maxThreadsPerMultiProcessor)                        \
    X(AsyncEngineCount, 40, asyncEngineCount)                                              \
    X(UnifiedAddressing, 41, unifiedAddressing)                                            \
    X(PciDomainId, 50, pciDomainID)                                                        \
    X(TexturePitchAlignment, 51, texturePitchAlignment)                                    \
    X(ComputeCapabilityMajor, 75, major)                                                   \
    X(ComputeCapabilityMinor, 76, minor)                                                   \
    X(StreamPrioritiesSupported, 78, streamPrioritiesSupported)                            \
    X(GlobalL1CacheSupported, 79, globalL1CacheSupported)                                  \
    X(LocalL1CacheSupported, 80, localL1CacheSupported)                                    \
    X(MaxSharedMemoryPerMultiprocessor, 81, sharedMemPerMultiprocessor)                    \
    X(MaxRegistersPerMultiprocessor, 82, regsPerMultiprocessor)                            \
    X(ManagedMemory, 83, managedMemory)                                                    \
    X(IsMultiGpuBoard, 84, isMultiGpuBoard)                                                \
    X(MultiGpuBoardGroupID, 85, multiGpuBoardGroupID)                                      \
    X(HostNativeAtomicSupported, 86, hostNativeAtomicSupported)                            \
    X(SingleToDoublePrecisionPerfRatio, 87, singleToDoublePrecisionPerfRatio)              \
    X(PageableMemoryAccess, 88, pageableMemoryAccess)                                      \
    X(ConcurrentManagedAccess, 89, concurrentManagedAccess)                                \
    X(ComputePreemptionSupported, 90, computePreemptionSupported)                          \
    X(CanUseHostPointerForRegisteredMem, 91, canUseHostPointerForRegisteredMem)            \
    X(CooperativeLaunch, 95, cooperativeLaunch)                                            \
    X(CooperativeMultiDeviceLaunch, 96, cooperativeMultiDeviceLaunch)                      \
    X(MaxSharedMemoryPerBlockOptin, 97, sharedMemPerBlockOptin)                            \
    X(HostRegisterSupported, 99, hostRegisterSupported)                                    \
    X(PageableMemoryAccessUsesHostPageTables, 100, pageableMemoryAccessUsesHostPageTables) \
    X(DirectManagedMemAccessFromHost, 101, directManagedMemAccessFromHost)                 \
    X(MaxBlocksPerMultiprocessor, 106, maxBlocksPerMultiProcessor)                         \
    X(MaxPersistingL2CacheSize, 108, persistingL2CacheMaxSize)                             \
    X(MaxAccessPolicyWindowSize, 109, accessPolicyMaxWindowSize)                           \
    X(ReservedSharedMemoryPerBlock, 111, reservedSharedMemPerBlock)                        \
    X(HostRegisterReadOnlySupported, 113, hostRegisterReadOnlySupported)                   \
    X(MemoryPoolsSupported, 115, memoryPoolsSupported)                                     \
    X(GPUDirectRDMASupported, 116, gpuDirectRDMASupported)                                 \
    X(MemoryPoolSupportedHandleTypes, 119, memoryPoolSupportedHandleTypes)                 \
    X(ClusterLaunch, 120, clusterLaunch)                                                   \
    X(IpcEventSupport, 125, ipcEventSupported)

#define __HEDDLE_DEVICE_ATTRIBUTE(name, number, property) cudaDevAttr##name = (number),
/* NOLINTNEXTLINE(cert-int09-c): CUDA sets these numbers */
typedef enum cudaDeviceAttr {
    __HEDDLE_DEVICE_ATTRIBUTES(__HEDDLE_DEVICE_ATTRIBUTE) cudaDevAttrMax
} cudaDeviceAttr;

#endif
