/* The loops run over lanes, with no branches, so that compilers make vector code of them. */
#include "adjust/pose_offset.h"

#include <math.h>

/* The most that a trend may change a quaternion's component by. The curve takes 4/27 of that, or
 * 35 degrees: a pop just before a jump must not send a limb spinning. */
static const float WILDEST_TREND = 2;

typedef struct quat {
    float x, y, z, w;
} quat;

static inline quat rotation_of(const gt_group *group, int lane) {
    const float(*rows)[GT_LANES] = group->rotation;
    return (quat){rows[0][lane], rows[1][lane], rows[2][lane], rows[3][lane]};
}

static inline void set_rotation(gt_group *group, int lane, quat q) {
    float(*rows)[GT_LANES] = group->rotation;
    rows[0][lane] = q.x, rows[1][lane] = q.y, rows[2][lane] = q.z, rows[3][lane] = q.w;
}

static inline float dot(quat a, quat b) {
    return a.x * b.x + a.y * b.y + a.z * b.z + a.w * b.w;
}

static inline quat scaled(quat q, float by) {
    return (quat){q.x * by, q.y * by, q.z * by, q.w * by};
}

static inline quat sum(quat a, quat b) {
    return (quat){a.x + b.x, a.y + b.y, a.z + b.z, a.w + b.w};
}

static inline quat product(quat a, quat b) {
    quat across = {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x, -dot(a, b)};
    return sum(sum(scaled(b, a.w), scaled(a, b.w)), across);
}

void gt_offset_between(gt_group *restrict offset, const gt_group *from, const gt_group *to) {
    for (int lane = 0; lane < GT_LANES; lane++) {
        quat back = rotation_of(from, lane);
        quat turn = product(rotation_of(to, lane), (quat){-back.x, -back.y, -back.z, back.w});
        set_rotation(offset, lane, scaled(turn, copysignf(1, turn.w)));
    }
    for (int row = 0; row < 3; row++)
        for (int lane = 0; lane < GT_LANES; lane++) {
            offset->translation[row][lane] =
                to->translation[row][lane] - from->translation[row][lane];
            offset->scale[row][lane] = to->scale[row][lane] - from->scale[row][lane];
        }
}

/* Scales have no trend: they are often stepped, to hide things. */
void gt_offset_trend(gt_group *restrict earlier, const gt_group *offset, float times) {
    for (int lane = 0; lane < GT_LANES; lane++) {
        quat now = rotation_of(offset, lane), then = rotation_of(earlier, lane);
        quat change = scaled(sum(now, scaled(then, -copysignf(1, dot(now, then)))), times);
        float size = sqrtf(dot(change, change));
        set_rotation(earlier, lane,
                     scaled(change, size > WILDEST_TREND ? WILDEST_TREND / size : 1));
    }
    for (int row = 0; row < 3; row++)
        for (int lane = 0; lane < GT_LANES; lane++)
            earlier->translation[row][lane] =
                (offset->translation[row][lane] - earlier->translation[row][lane]) * times;
}

void gt_offset_apply(gt_group *restrict group, const gt_group *offset, float share,
                     const gt_group *trend, float trend_share) {
    for (int lane = 0; lane < GT_LANES; lane++) {
        quat turn = sum(scaled(rotation_of(offset, lane), share),
                        scaled(rotation_of(trend, lane), trend_share));
        turn.w += 1 - share;
        quat turned = product(turn, rotation_of(group, lane));
        set_rotation(group, lane, scaled(turned, 1 / sqrtf(dot(turned, turned))));
    }
    for (int row = 0; row < 3; row++)
        for (int lane = 0; lane < GT_LANES; lane++) {
            group->translation[row][lane] += offset->translation[row][lane] * share +
                                             trend->translation[row][lane] * trend_share;
            group->scale[row][lane] += offset->scale[row][lane] * share;
        }
}
