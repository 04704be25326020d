/* Detects AVX2 at run time, and fences non-temporal stores. */
#include "core/simd_target.h"

#ifdef GT_HAS_SSE2

#include <emmintrin.h>

void gt_simd_fence(void) {
    _mm_sfence();
}

enum {
    SAVES_STATE_AND_AVX = 3 << 27, /* In ECX of CPUID leaf 1. */
    SSE_AND_AVX_STATE = 6,         /* In XCR0: the system saves these registers. */
    CPUID_AVX2 = 1 << 5            /* In EBX of CPUID leaf 7. */
};

typedef struct cpuid_leaf {
    unsigned eax, ebx, ecx, edx;
} cpuid_leaf;

#ifdef __GNUC__
#include <cpuid.h>

static cpuid_leaf read_cpuid(unsigned number) {
    cpuid_leaf read;
    __cpuid_count(number, 0, read.eax, read.ebx, read.ecx, read.edx);
    return read;
}

static unsigned read_xcr0(void) {
    unsigned low, high;
    __asm__ volatile("xgetbv" : "=a"(low), "=d"(high) : "c"(0));
    return low;
}
#else
#include <intrin.h>

static cpuid_leaf read_cpuid(unsigned number) {
    int read[4];
    __cpuidex(read, (int)number, 0);
    return (cpuid_leaf){read[0], read[1], read[2], read[3]};
}

static unsigned read_xcr0(void) {
    return (unsigned)_xgetbv(0);
}
#endif

static bool has_avx2(void) {
    return read_cpuid(0).eax >= 7 &&
           (read_cpuid(1).ecx & SAVES_STATE_AND_AVX) == SAVES_STATE_AND_AVX &&
           (read_xcr0() & SSE_AND_AVX_STATE) == SSE_AND_AVX_STATE &&
           (read_cpuid(7).ebx & CPUID_AVX2);
}

gt_simd_level gt_simd_widest(void) {
    return has_avx2() ? GT_SIMD_EIGHT : GT_SIMD_FOUR;
}

#else

void gt_simd_fence(void) {}

gt_simd_level gt_simd_widest(void) {
#ifdef GT_HAS_FOUR_LANES
    return GT_SIMD_FOUR;
#else
    return GT_SIMD_NONE;
#endif
}

#endif
