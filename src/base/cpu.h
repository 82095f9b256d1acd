/* Kernels are source files that the build compiles once for each instruction set. */
#ifndef HOLM_CPU_H
#define HOLM_CPU_H

#include "base/platform.h"

typedef enum { CPU_BASELINE, CPU_AVX2 } holm_cpu;

holm_cpu holm_choose_cpu(const holm_host *host);

/* The name of a kernel in the file being compiled. */
#ifdef HOLM_COMPILING_AVX2
#define KERNEL(name) name##_avx2
#else
#define KERNEL(name) name##_baseline
#endif

#define DECLARE_KERNEL(result, name, parameters)                                                   \
    result name##_baseline parameters;                                                             \
    result name##_avx2 parameters

#ifdef HOLM_HAS_AVX2_KERNELS
#define DISPATCH(cpu, name) ((cpu) == CPU_AVX2 ? name##_avx2 : name##_baseline)
#else
#define DISPATCH(cpu, name) ((void)(cpu), name##_baseline)
#endif

#endif
