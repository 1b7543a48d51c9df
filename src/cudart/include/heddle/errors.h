/* CUDA's error codes: the name after "cuda", the number, and a description. */
#ifndef __HEDDLE_ERRORS_H
#define __HEDDLE_ERRORS_H

#define __HEDDLE_ERRORS(X)                                                                            \
    X(Success, 0, "no error")                                                                         \
    X(ErrorInvalidValue, 1, "invalid argument")                                                       \
    X(ErrorMemoryAllocation, 2, "out of memory")                                                      \
    X(ErrorInitializationError, 3, "initialization error")                                            \
    X(ErrorCudartUnloading, 4, "driver shutting down")                                                \
    X(ErrorProfilerDisabled, 5, "the profiler is disabled")                                           \
    X(ErrorProfilerNotInitialized, 6, "the profiler is not initialized")                              \
    X(ErrorProfilerAlreadyStarted, 7, "the profiler has started already")                             \
    X(ErrorProfilerAlreadyStopped, 8, "the profiler has stopped already")                             \
    X(ErrorInvalidConfiguration, 9, "invalid configuration argument")                                 \
    X(ErrorInvalidPitchValue, 12, "invalid pitch argument")                                           \
    X(ErrorInvalidSymbol, 13, "invalid device symbol")                                                \
    X(ErrorInvalidHostPointer, 16, "invalid host pointer")                                            \
    X(ErrorInvalidDevicePointer, 17, "invalid device pointer")                                        \
    X(ErrorInvalidTexture, 18, "invalid texture")                                                     \
    X(ErrorInvalidTextureBinding, 19, "the texture is not bound")                                     \
    X(ErrorInvalidChannelDescriptor, 20, "invalid channel descriptor")                                \
    X(ErrorInvalidMemcpyDirection, 21, "invalid copy direction for memcpy")                           \
    X(ErrorAddressOfConstant, 22, "the address of a constant was taken")                              \
    X(ErrorTextureFetchFailed, 23, "a texture fetch failed")                                          \
    X(ErrorTextureNotBound, 24, "the texture is not bound")                                           \
    X(ErrorSynchronizationError, 25, "a synchronization failed")                                      \
    X(ErrorInvalidFilterSetting, 26, "the format cannot be filtered")                                 \
    X(ErrorInvalidNormSetting, 27, "the format cannot be normalized")                                 \
    X(ErrorMixedDeviceExecution, 28, "device and emulation code were mixed")                          \
    X(ErrorNotYetImplemented, 31, "not implemented")                                                  \
    X(ErrorMemoryValueTooLarge, 32, "a device pointer is too large")                                  \
    X(ErrorStubLibrary, 34, "the driver is a stub")                                                   \
    X(ErrorInsufficientDriver, 35, "the driver is too old")                                           \
    X(ErrorCallRequiresNewerDriver, 36, "the call needs a newer driver")                              \
    X(ErrorInvalidSurface, 37, "invalid surface")                                                     \
    X(ErrorDuplicateVariableName, 43, "two variables have one name")                                  \
    X(ErrorDuplicateTextureName, 44, "two textures have one name")                                    \
    X(ErrorDuplicateSurfaceName, 45, "two surfaces have one name")                                    \
    X(ErrorDevicesUnavailable, 46, "all devices are busy or unavailable")                             \
    X(ErrorIncompatibleDriverContext, 49, "incompatible driver context")                              \
    X(ErrorMissingConfiguration, 52, "the kernel was called without a launch configuration")          \
    X(ErrorPriorLaunchFailure, 53, "an earlier launch failed")                                        \
    X(ErrorLaunchMaxDepthExceeded, 65, "launches are nested too deeply")                              \
    X(ErrorLaunchFileScopedTex, 66, "a launch from a kernel uses a file-scoped texture")              \
    X(ErrorLaunchFileScopedSurf, 67, "a launch from a kernel uses a file-scoped surface")             \
    X(ErrorSyncDepthExceeded, 68, "synchronization is nested too deeply")                             \
    X(ErrorLaunchPendingCountExceeded, 69, "too many launches are pending")                           \
    X(ErrorInvalidDeviceFunction, 98, "invalid device function")                                      \
    X(ErrorNoDevice, 100, "no CUDA-capable device is detected")                                       \
    X(ErrorInvalidDevice, 101, "invalid device ordinal")                                              \
    X(ErrorDeviceNotLicensed, 102, "the device has no licence")                                       \
    X(ErrorSoftwareValidityNotEstablished, 103, "a self-test failed")                                 \
    X(ErrorStartupFailure, 127, "the runtime failed to start")                                        \
    X(ErrorInvalidKernelImage, 200, "invalid device code")                                            \
    X(ErrorDeviceUninitialized, 201, "invalid device context")                                        \
    X(ErrorMapBufferObjectFailed, 205, "a buffer cannot be mapped")                                   \
    X(ErrorUnmapBufferObjectFailed, 206, "a buffer cannot be unmapped")                               \
    X(ErrorArrayIsMapped, 207, "the array is mapped")                                                 \
    X(ErrorAlreadyMapped, 208, "the resource is mapped already")                                      \
    X(ErrorNoKernelImageForDevice, 209, "there is no code for the device")                            \
    X(ErrorAlreadyAcquired, 210, "the resource is acquired already")                                  \
    X(ErrorNotMapped, 211, "the resource is not mapped")                                              \
    X(ErrorNotMappedAsArray, 212, "the resource is not mapped as an array")                           \
    X(ErrorNotMappedAsPointer, 213, "the resource is not mapped as a pointer")                        \
    X(ErrorECCUncorrectable, 214, "uncorrectable memory error")                                       \
    X(ErrorUnsupportedLimit, 215, "the device has no such limit")                                     \
    X(ErrorDeviceAlreadyInUse, 216, "another thread uses the device")                                 \
    X(ErrorPeerAccessUnsupported, 217, "the devices cannot be peers")                                 \
    X(ErrorInvalidPtx, 218, "invalid PTX")                                                            \
    X(ErrorInvalidGraphicsContext, 219, "invalid graphics context")                                   \
    X(ErrorNvlinkUncorrectable, 220, "uncorrectable link error")                                      \
    X(ErrorJitCompilerNotFound, 221, "there is no PTX compiler")                                      \
    X(ErrorUnsupportedPtxVersion, 222, "unsupported PTX version")                                     \
    X(ErrorJitCompilationDisabled, 223, "PTX compilation is disabled")                                \
    X(ErrorUnsupportedExecAffinity, 224, "unsupported execution affinity")                            \
    X(ErrorUnsupportedDevSideSync, 225, "a kernel cannot synchronize the device")                     \
    X(ErrorInvalidSource, 300, "invalid kernel source")                                               \
    X(ErrorFileNotFound, 301, "file not found")                                                       \
    X(ErrorSharedObjectSymbolNotFound, 302, "a shared object lacks a symbol")                         \
    X(ErrorSharedObjectInitFailed, 303, "a shared object failed to initialize")                       \
    X(ErrorOperatingSystem, 304, "a system call failed")                                              \
    X(ErrorInvalidResourceHandle, 400, "invalid resource handle")                                     \
    X(ErrorIllegalState, 401, "the operation is not allowed in this state")                           \
    X(ErrorLossyQuery, 402, "the answer would lose information")                                      \
    X(ErrorSymbolNotFound, 500, "named symbol not found")                                             \
    X(ErrorNotReady, 600, "device not ready")                                                         \
    X(ErrorIllegalAddress, 700, "an illegal memory access was encountered")                           \
    X(ErrorLaunchOutOfResources, 701, "too many resources requested for launch")                      \
    X(ErrorLaunchTimeout, 702, "the launch timed out")                                                \
    X(ErrorLaunchIncompatibleTexturing, 703, "the launch has an incompatible texturing mode")         \
    X(ErrorPeerAccessAlreadyEnabled, 704, "peer access is already enabled")                           \
    X(ErrorPeerAccessNotEnabled, 705, "peer access has not been enabled")                             \
    X(ErrorSetOnActiveProcess, 708, "the device is active already")                                   \
    X(ErrorContextIsDestroyed, 709, "the context is destroyed")                                       \
    X(ErrorAssert, 710, "device-side assert triggered")                                               \
    X(ErrorTooManyPeers, 711, "too many peers")                                                       \
    X(ErrorHostMemoryAlreadyRegistered, 712, "the memory is registered already, in whole or in part") \
    X(ErrorHostMemoryNotRegistered, 713, "the memory is not registered")                              \
    X(ErrorHardwareStackError, 714, "a kernel overflowed its stack")                                  \
    X(ErrorIllegalInstruction, 715, "an illegal instruction was encountered")                         \
    X(ErrorMisalignedAddress, 716, "misaligned address")                                              \
    X(ErrorInvalidAddressSpace, 717, "the operation does not suit the address space")                 \
    X(ErrorInvalidPc, 718, "invalid program counter")                                                 \
    X(ErrorLaunchFailure, 719, "unspecified launch failure")                                          \
    X(ErrorCooperativeLaunchTooLarge, 720, "too many blocks in cooperative launch")                   \
    X(ErrorNotPermitted, 800, "operation not permitted")                                              \
    X(ErrorNotSupported, 801, "operation not supported")                                              \
    X(ErrorSystemNotReady, 802, "the system is not ready")                                            \
    X(ErrorSystemDriverMismatch, 803, "the drivers do not match")                                     \
    X(ErrorCompatNotSupportedOnDevice, 804, "the device has no forward compatibility")                \
    X(ErrorMpsConnectionFailed, 805, "there is no connection to the MPS server")                      \
    X(ErrorMpsRpcFailure, 806, "a call of the MPS server failed")                                     \
    X(ErrorMpsServerNotReady, 807, "the MPS server is not ready")                                     \
    X(ErrorMpsMaxClientsReached, 808, "the MPS server has too many clients")                          \
    X(ErrorMpsMaxConnectionsReached, 809, "the MPS server has too many connections")                  \
    X(ErrorMpsClientTerminated, 810, "the MPS server has ended this client")                          \
    X(ErrorCdpNotSupported, 811, "launches from kernels are not supported")                           \
    X(ErrorCdpVersionMismatch, 812, "versions of dynamic parallelism were mixed")                     \
    X(ErrorStreamCaptureUnsupported, 900, "operation not permitted when stream is capturing")         \
    X(ErrorStreamCaptureInvalidated, 901, "an earlier error has spoiled the capture")                 \
    X(ErrorStreamCaptureMerge, 902, "the operation would merge two captures")                         \
    X(ErrorStreamCaptureUnmatched, 903, "the capture did not begin in this stream")                   \
    X(ErrorStreamCaptureUnjoined, 904, "the capture has work that was not joined")                    \
    X(ErrorStreamCaptureIsolation, 905, "the capture would depend on work outside it")                \
    X(ErrorStreamCaptureImplicit, 906, "the legacy stream would depend on a capturing stream")        \
    X(ErrorCapturedEvent, 907, "the event was last recorded in a capture")                            \
    X(ErrorStreamCaptureWrongThread, 908, "the capture began on another thread")                      \
    X(ErrorTimeout, 909, "the wait timed out")                                                        \
    X(ErrorGraphExecUpdateFailure, 910, "the graph cannot be updated in that way")                    \
    X(ErrorExternalDevice, 911, "an external device failed")                                          \
    X(ErrorInvalidClusterSize, 912, "invalid cluster size")                                           \
    X(ErrorUnknown, 999, "unknown error")                                                             \
    X(ErrorApiFailureBase, 10000, "unknown driver error")

#endif
