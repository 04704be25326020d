#include "core/simd_target.h"

#ifdef GT_HAS_SSE2

#include <emmintrin.h>

void gt_simd_fence(void) {
    _mm_sfence();
}

enum {
    SAVES_STATE_AND_AVX = 3 << 27, /* in ECX of CPUID leaf 1 */
    SSE_AND_AVX_STATE = 6,         /* in XCR0: the system saves these registers */
    AVX2 = 1 << 5                  /* in EBX of CPUID leaf 7 */
};

typedef struct leaf {
    unsigned eax, ebx, ecx, edx;
} leaf;

#ifdef __GNUC__
#include <cpuid.h>

static leaf read_leaf(unsigned number) {
    leaf read;
    __cpuid_count(number, 0, read.eax, read.ebx, read.ecx, read.edx);
    return read;
}

static unsigned saved_state(void) {
    unsigned low, high;
    __asm__ volatile("xgetbv" : "=a"(low), "=d"(high) : "c"(0));
    return low;
}
#else
#include <intrin.h>

static leaf read_leaf(unsigned number) {
    int read[4];
    __cpuidex(read, (int)number, 0);
    return (leaf){read[0], read[1], read[2], read[3]};
}

static unsigned saved_state(void) {
    return (unsigned)_xgetbv(0);
}
#endif

bool gt_simd_has_avx2(void) {
    return read_leaf(0).eax >= 7 &&
           (read_leaf(1).ecx & SAVES_STATE_AND_AVX) == SAVES_STATE_AND_AVX &&
           (saved_state() & SSE_AND_AVX_STATE) == SSE_AND_AVX_STATE && (read_leaf(7).ebx & AVX2);
}

#else

void gt_simd_fence(void) {}

bool gt_simd_has_avx2(void) {
    return false;
}

#endif
