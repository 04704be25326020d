#define GT_SIMD_WIDTH 8
#include "core/simd_target.h"
#include "pose/kernels.h"

#ifdef GT_HAS_SSE2
#include "pose/lanes.h"
#endif

const gt_kernels *gt_kernels_eight(void) {
#ifdef GT_HAS_SSE2
    return &KERNELS;
#else
    return gt_kernels_four();
#endif
}
