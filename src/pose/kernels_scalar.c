#define GT_SIMD_WIDTH 1
#include "pose/lanes.h"

const gt_kernels *gt_kernels_scalar(void) {
    return &KERNELS;
}
