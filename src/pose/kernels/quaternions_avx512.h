/* The part of quaternions.h that clips.h needs, on AVX-512. Eight quaternions take two registers,
 * paired as their keys unpack. Each sum has the same order as there, so the bits are the same. */
#include "core/simd.h"

typedef struct {
    gt_f16 xz, yw;
} gt_q8;

GT_SIMD gt_q8 gt_q8_load(const gt_group *group) {
    const float(*rows)[GT_LANES] = group->rotation;
    return (gt_q8){gt_f16_load_eights(rows[0], rows[2]), gt_f16_load_eights(rows[1], rows[3])};
}

GT_SIMD void gt_q8_store(gt_group *group, gt_q8 q) {
    gt_f8_store(group->rotation[0], _mm512_castps512_ps256(q.xz));
    gt_f8_store(group->rotation[1], _mm512_castps512_ps256(q.yw));
    gt_f8_store(group->rotation[2], _mm512_extractf32x8_ps(q.xz, 1));
    gt_f8_store(group->rotation[3], _mm512_extractf32x8_ps(q.yw, 1));
}

/* Returns the eight dot products in each half. */
GT_SIMD gt_f16 gt_q8_dot(gt_q8 a, gt_q8 b) {
    gt_f16 halves = gt_f16_add(gt_f16_mul(a.xz, b.xz), gt_f16_mul(a.yw, b.yw));
    return gt_f16_add(halves, _mm512_shuffle_f32x4(halves, halves, _MM_SHUFFLE(1, 0, 3, 2)));
}

GT_SIMD gt_q8 gt_q8_scale(gt_q8 q, gt_f16 by) {
    return (gt_q8){gt_f16_mul(q.xz, by), gt_f16_mul(q.yw, by)};
}

GT_SIMD gt_q8 gt_q8_scale_all(gt_q8 q, float by) {
    return gt_q8_scale(q, gt_f16_splat(by));
}

GT_SIMD gt_q8 gt_q8_gather_all(gt_q8 sum, gt_q8 q, float weight) {
    gt_f16 signs = _mm512_and_ps(gt_q8_dot(sum, q), gt_f16_splat(-0.0F));
    gt_q8 term = gt_q8_scale(q, _mm512_xor_ps(gt_f16_splat(weight), signs));
    return (gt_q8){gt_f16_add(sum.xz, term.xz), gt_f16_add(sum.yw, term.yw)};
}

/* The square root and the division take half as long on eight lanes. */
GT_SIMD gt_q8 gt_q8_unit(gt_q8 q) {
    gt_f8 squared = _mm512_castps512_ps256(gt_q8_dot(q, q));
    gt_f8 by = gt_f8_div(gt_f8_splat(1), gt_f8_sqrt(gt_f8_add(squared, gt_f8_splat(1e-30F))));
    return gt_q8_scale(q, _mm512_insertf32x8(_mm512_castps256_ps512(by), by, 1));
}

GT_SIMD gt_q8 gt_q8_tween(const int16_t *a, const int16_t *b, int32_t weights) {
    __m512i first = _mm512_loadu_si512(a);
    __m512i second = _mm512_loadu_si512(b);
    __m512i by = _mm512_set1_epi32(weights);
    return (gt_q8){_mm512_cvtepi32_ps(_mm512_madd_epi16(_mm512_unpacklo_epi16(first, second), by)),
                   _mm512_cvtepi32_ps(_mm512_madd_epi16(_mm512_unpackhi_epi16(first, second), by))};
}
