/* Streams and their commands, on the runtime's queues. */
#ifndef HEDDLE_CUDART_COMMANDS_H
#define HEDDLE_CUDART_COMMANDS_H

#include "cudart/stream.h"

/* Its references are under the lock. */
struct command {
    struct heddle_event event;
    size_t references;
    struct CUstream_st *stream;
    struct work *work;
    uint64_t ended_at; /* in nanoseconds, if it has no work */
};

struct CUstream_st *legacy_stream_of(struct device *device);

/* Puts work at the end of a stream, and owns it from then on. A null one only marks the place. `after` is
 * null, or another command to wait for. If `command` is not null, it gets a reference, or null if the stream
 * is being captured. */
cudaError_t submit(struct CUstream_st *stream, struct work *work, struct command *after,
                   struct command **command);
cudaError_t submit_and_wait(struct CUstream_st *stream, struct work *work);

bool has_ended(struct command *command);
cudaError_t await(struct command *command);
/* Both take null too, and need the lock. */
struct command *retain_command(struct command *command);
void release_command(struct command *command);
void release_stream(struct CUstream_st *stream);

/* These are about what has been submitted so far. For the legacy stream that includes all blocking streams.
 */
bool is_stream_idle(struct CUstream_st *stream);
cudaError_t finish_stream(struct CUstream_st *stream);
cudaError_t finish_device(struct device *device);

#endif
