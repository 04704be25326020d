/* The vector operations of lanes.h, for 64-bit NEON. */
#include "core/simd.h"

#include <float.h>
#include <math.h>

enum { GT_SEARCH_LANES = 4 };

typedef int32x4_t gt_search_ints;
typedef float32x4_t gt_search_floats;

GT_SIMD gt_search_ints pairs_load(const void *from) {
    return vreinterpretq_s32_s16(vld1q_s16(from));
}

GT_SIMD gt_search_ints pairs_splat(int32_t pair) {
    return vdupq_n_s32(pair);
}

GT_SIMD gt_search_ints pairs_clamp(gt_search_ints a, gt_search_ints low, gt_search_ints high) {
    int16x8_t raised = vmaxq_s16(vreinterpretq_s16_s32(a), vreinterpretq_s16_s32(low));
    return vreinterpretq_s32_s16(vminq_s16(raised, vreinterpretq_s16_s32(high)));
}

GT_SIMD gt_search_ints pairs_add_gap(gt_search_ints sum, gt_search_ints a, gt_search_ints b) {
    int16x8_t gap = vsubq_s16(vreinterpretq_s16_s32(a), vreinterpretq_s16_s32(b));
    int32x4_t low = vmull_s16(vget_low_s16(gap), vget_low_s16(gap));
    return vaddq_s32(sum, vpaddq_s32(low, vmull_high_s16(gap, gap)));
}

GT_SIMD gt_search_floats keys_from_sums(gt_search_ints sums, float beyond,
                                        const float *multipliers) {
    return vmulq_f32(vaddq_f32(vcvtq_f32_s32(sums), vdupq_n_f32(beyond)), vld1q_f32(multipliers));
}

GT_SIMD gt_search_floats keys_tag(gt_search_floats keys, gt_search_ints lanes) {
    gt_search_ints bits = vreinterpretq_s32_f32(vminq_f32(keys, vdupq_n_f32(FLT_MAX)));
    return vreinterpretq_f32_s32(vbslq_s32(vdupq_n_u32(15), lanes, bits));
}

GT_SIMD gt_search_floats keys_above(gt_search_floats keys, float floor) {
    return vbslq_f32(vcleq_f32(keys, vdupq_n_f32(floor)), vdupq_n_f32(INFINITY), keys);
}

GT_SIMD gt_search_floats keys_min(gt_search_floats a, gt_search_floats b) {
    return vminq_f32(a, b);
}

GT_SIMD float keys_least(gt_search_floats keys) {
    return vminvq_f32(keys);
}
