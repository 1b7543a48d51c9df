/* The end of the process, for threads that go on launching kernels. */
#ifndef HEDDLE_OPENMP_ENDING_H
#define HEDDLE_OPENMP_ENDING_H

/* libomp's answer. Once another thread is about to shut that down, this does not return. */
int ask_libomp(int (*question)(void));

#endif
