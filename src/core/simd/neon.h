/* Four lanes on 64-bit NEON. core/simd.h includes this once for each width that uses it. */

#include <arm_neon.h>

typedef float32x4_t gt_f4;

typedef int32x4_t gt_i4;

GT_SIMD gt_f4 gt_f4_load(const float *from) {
    return vld1q_f32(from);
}

GT_SIMD void gt_f4_store(float *to, gt_f4 a) {
    vst1q_f32(to, a);
}

GT_SIMD gt_f4 gt_f4_splat(float x) {
    return vdupq_n_f32(x);
}

GT_SIMD gt_f4 gt_f4_add(gt_f4 a, gt_f4 b) {
    return vaddq_f32(a, b);
}

GT_SIMD gt_f4 gt_f4_sub(gt_f4 a, gt_f4 b) {
    return vsubq_f32(a, b);
}

GT_SIMD gt_f4 gt_f4_mul(gt_f4 a, gt_f4 b) {
    return vmulq_f32(a, b);
}

GT_SIMD gt_f4 gt_f4_div(gt_f4 a, gt_f4 b) {
    return vdivq_f32(a, b);
}

GT_SIMD gt_f4 gt_f4_sqrt(gt_f4 a) {
    return vsqrtq_f32(a);
}

GT_SIMD gt_f4 gt_f4_flip(gt_f4 a, gt_f4 by) {
    return vbslq_f32(vcltzq_s32(vreinterpretq_s32_f32(by)), vnegq_f32(a), a);
}

GT_SIMD gt_f4 gt_f4_spread(gt_f4 a, int lane) {
    if (lane == 0) return vdupq_laneq_f32(a, 0);
    if (lane == 1) return vdupq_laneq_f32(a, 1);
    if (lane == 2) return vdupq_laneq_f32(a, 2);
    return vdupq_laneq_f32(a, 3);
}

GT_SIMD void gt_f4_transpose(gt_f4 *four) {
    gt_f4 first_ac = vzip1q_f32(four[0], four[2]);
    gt_f4 first_bd = vzip1q_f32(four[1], four[3]);
    gt_f4 last_ac = vzip2q_f32(four[0], four[2]);
    gt_f4 last_bd = vzip2q_f32(four[1], four[3]);
    four[0] = vzip1q_f32(first_ac, first_bd);
    four[1] = vzip2q_f32(first_ac, first_bd);
    four[2] = vzip1q_f32(last_ac, last_bd);
    four[3] = vzip2q_f32(last_ac, last_bd);
}

GT_SIMD bool gt_f4_any_less(gt_f4 a, gt_f4 b) {
    return vmaxvq_u32(vcltq_f32(a, b)) != 0;
}

GT_SIMD gt_i4 gt_i4_add(gt_i4 a, gt_i4 b) {
    return vaddq_s32(a, b);
}

GT_SIMD gt_f4 gt_i4_floats(gt_i4 a) {
    return vcvtq_f32_s32(a);
}

GT_SIMD void gt_i4_tween_eight(const int16_t *a, const int16_t *b, int32_t weights, gt_i4 *sums) {
    int16x8_t first = vld1q_s16(a);
    int16x8_t second = vld1q_s16(b);
    int16_t low = (int16_t)(weights & 0xFFFF);
    int16_t high = (int16_t)(weights >> 16);
    sums[0] = vmlal_n_s16(vmull_n_s16(vget_low_s16(first), low), vget_low_s16(second), high);
    sums[1] = vmlal_high_n_s16(vmull_high_n_s16(first, low), second, high);
}
