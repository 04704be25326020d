/* Detects AVX2 and AVX-512 at run time, and fences non-temporal stores. */
#include "core/simd_target.h"

#ifdef GT_HAS_SSE2

#include <emmintrin.h>

void gt_simd_fence(void) {
    _mm_sfence();
}

enum {
    SAVES_STATE_AND_AVX = 3 << 27, /* In ECX of CPUID leaf 1. */
    SSE_AND_AVX_STATE = 6,         /* In XCR0: the system saves these registers. */
    AVX512_STATE = 7 << 5,         /* In XCR0. */
    CPUID_AVX2 = 1 << 5,           /* In EBX of CPUID leaf 7. */
    CPUID_AVX512_F_DQ_BW = 1 << 16 | 1 << 17 | 1 << 30, /* In EBX of CPUID leaf 7. */
    /* In ECX of CPUID leaf 7. The kernels do not use VBMI2. Processors that lack it, those before
     * Ice Lake, lower their clock for AVX-512, which would slow down the rest of the game. */
    CPUID_AVX512_VBMI2 = 1 << 6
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

static bool has_all_bits(unsigned bits, unsigned wanted) {
    return (bits & wanted) == wanted;
}

gt_simd_level gt_simd_widest(void) {
    if (read_cpuid(0).eax < 7 || !has_all_bits(read_cpuid(1).ecx, SAVES_STATE_AND_AVX))
        return GT_SIMD_FOUR;
    unsigned saved = read_xcr0();
    cpuid_leaf features = read_cpuid(7);
    if (!has_all_bits(saved, SSE_AND_AVX_STATE) || !has_all_bits(features.ebx, CPUID_AVX2))
        return GT_SIMD_FOUR;
    bool has_avx512 = has_all_bits(saved, AVX512_STATE) &&
                      has_all_bits(features.ebx, CPUID_AVX512_F_DQ_BW) &&
                      has_all_bits(features.ecx, CPUID_AVX512_VBMI2);
    return has_avx512 ? GT_SIMD_SIXTEEN : GT_SIMD_EIGHT;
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
