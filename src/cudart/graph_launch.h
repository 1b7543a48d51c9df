/* Graphs that are ready to run. */
#ifndef HEDDLE_CUDART_GRAPH_LAUNCH_H
#define HEDDLE_CUDART_GRAPH_LAUNCH_H

#include "cudart/graph.h"

/* Its own clone of a node of the graph that it was made from. */
cudaError_t find_in_executable(cudaGraphExec_t executable, cudaGraphNode_t source, cudaGraphNode_t *node);

#endif
