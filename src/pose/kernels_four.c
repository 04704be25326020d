#define GT_SIMD_WIDTH 4
#include "core/simd_target.h"
#include "pose/kernels.h"

#ifdef GT_HAS_FOUR_LANES
#include "pose/lanes.h"
#endif

const gt_kernels *gt_kernels_four(void) {
#ifdef GT_HAS_FOUR_LANES
    return &KERNELS;
#else
    return gt_kernels_scalar();
#endif
}
