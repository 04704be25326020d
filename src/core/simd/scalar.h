/* Four lanes in plain C: what the instructions of each processor must equal. core/simd.h includes
 * this once for each width that uses it. */

#include <math.h>
#include <string.h>

typedef struct gt_f4 {
    float v[4];
} gt_f4;

typedef struct gt_i4 {
    int32_t v[4];
} gt_i4;

GT_SIMD gt_f4 gt_f4_load(const float *from) {
    return (gt_f4){{from[0], from[1], from[2], from[3]}};
}

GT_SIMD void gt_f4_store(float *to, gt_f4 a) {
    memcpy(to, a.v, sizeof a.v);
}

GT_SIMD gt_f4 gt_f4_splat(float x) {
    return (gt_f4){{x, x, x, x}};
}

GT_SIMD gt_f4 gt_f4_add(gt_f4 a, gt_f4 b) {
    return (gt_f4){{a.v[0] + b.v[0], a.v[1] + b.v[1], a.v[2] + b.v[2], a.v[3] + b.v[3]}};
}

GT_SIMD gt_f4 gt_f4_sub(gt_f4 a, gt_f4 b) {
    return (gt_f4){{a.v[0] - b.v[0], a.v[1] - b.v[1], a.v[2] - b.v[2], a.v[3] - b.v[3]}};
}

GT_SIMD gt_f4 gt_f4_mul(gt_f4 a, gt_f4 b) {
    return (gt_f4){{a.v[0] * b.v[0], a.v[1] * b.v[1], a.v[2] * b.v[2], a.v[3] * b.v[3]}};
}

GT_SIMD gt_f4 gt_f4_div(gt_f4 a, gt_f4 b) {
    return (gt_f4){{a.v[0] / b.v[0], a.v[1] / b.v[1], a.v[2] / b.v[2], a.v[3] / b.v[3]}};
}

GT_SIMD gt_f4 gt_f4_sqrt(gt_f4 a) {
    return (gt_f4){{sqrtf(a.v[0]), sqrtf(a.v[1]), sqrtf(a.v[2]), sqrtf(a.v[3])}};
}

GT_SIMD gt_f4 gt_f4_flip(gt_f4 a, gt_f4 by) {
    for (int i = 0; i < 4; i++)
        if (signbit(by.v[i])) a.v[i] = -a.v[i];
    return a;
}

GT_SIMD gt_f4 gt_f4_spread(gt_f4 a, int lane) {
    return gt_f4_splat(a.v[lane]);
}

GT_SIMD void gt_f4_transpose(gt_f4 *four) {
    gt_f4 given[] = {four[0], four[1], four[2], four[3]};
    for (int i = 0; i < 4; i++)
        four[i] = (gt_f4){{given[0].v[i], given[1].v[i], given[2].v[i], given[3].v[i]}};
}

GT_SIMD bool gt_f4_any_less(gt_f4 a, gt_f4 b) {
    return a.v[0] < b.v[0] || a.v[1] < b.v[1] || a.v[2] < b.v[2] || a.v[3] < b.v[3];
}

GT_SIMD gt_i4 gt_i4_add(gt_i4 a, gt_i4 b) {
    return (gt_i4){{a.v[0] + b.v[0], a.v[1] + b.v[1], a.v[2] + b.v[2], a.v[3] + b.v[3]}};
}

GT_SIMD gt_f4 gt_i4_floats(gt_i4 a) {
    return (gt_f4){{(float)a.v[0], (float)a.v[1], (float)a.v[2], (float)a.v[3]}};
}

GT_SIMD void gt_i4_tween_eight(const int16_t *a, const int16_t *b, int32_t weights, gt_i4 *sums) {
    for (int i = 0; i < 4; i++) {
        sums[0].v[i] = a[i] * (weights & 0xFFFF) + b[i] * (weights >> 16);
        sums[1].v[i] = a[i + 4] * (weights & 0xFFFF) + b[i + 4] * (weights >> 16);
    }
}
