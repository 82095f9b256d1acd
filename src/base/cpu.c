#include "base/cpu.h"

#include "base/vector.h"

static bool can_run_avx2_kernels(void) {
#if !defined(HOLM_HAS_AVX2_KERNELS)
    return false;
#elif defined(_MSC_VER)
    enum { OS_SAVES_STATE = 1 << 27, WIDE_REGISTERS = 6, AVX2_AND_BMI = 1 << 5 | 1 << 3 | 1 << 8 };
    int basic[4], extended[4];
    __cpuid(basic, 1);
    __cpuidex(extended, 7, 0);
    return (basic[2] & OS_SAVES_STATE) && (_xgetbv(0) & WIDE_REGISTERS) == WIDE_REGISTERS &&
           (extended[1] & AVX2_AND_BMI) == AVX2_AND_BMI;
#else
    return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi") &&
           __builtin_cpu_supports("bmi2");
#endif
}

holm_cpu holm_choose_cpu(const holm_host *host) {
    return !(host && host->baseline_cpu) && can_run_avx2_kernels() ? CPU_AVX2 : CPU_BASELINE;
}

const char *holm_instruction_set(const holm_host *host) {
    return holm_choose_cpu(host) == CPU_AVX2 ? "avx2" : VECTOR_NAME;
}

const char *holm_version(void) {
    return HOLM_VERSION;
}
