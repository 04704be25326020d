#include "io/bvh/figure.h"

enum { LOOKS = 31 }; /* frames, spread over a take, that its figure is measured in */

/* Spans along Z over spans along Y, above which a figure may be standing along Z. An upright
 * person's is about 3, but a horse along Z on a floor at Y = 0 reaches 1.5. */
#define TALL_ON_A_FLOOR 1.3
#define TALL_ANYWHERE 2.0
#define FLOOR_GAP 0.1 /* of the size: a body whose lowest point is so near zero is on the floor */

double gt_bvh_median(double *numbers, int count) {
    for (int i = 1; i < count; i++) {
        double number = numbers[i];
        int place = i;
        for (; place > 0 && numbers[place - 1] > number; place--)
            numbers[place] = numbers[place - 1];
        numbers[place] = number;
    }
    return count > 0 ? numbers[(count - 1) / 2] : 0;
}

void gt_bvh_pose(gt_bvh_figure *figure, int frame) {
    for (int i = 0; i < figure->take->joint_count; i++) {
        const gt_bvh_joint *joint = &figure->take->joints[i];
        gt_vec place = gt_bvh_offset(joint);
        gt_quat turn = GT_QUAT_IDENTITY;
        if (frame != GAIT_NONE && joint->keys[GAIT_PROPERTY_TRANSLATION]) {
            const float *key = joint->keys[GAIT_PROPERTY_TRANSLATION] + 3 * frame;
            place = (gt_vec){key[0], key[1], key[2]};
        }
        if (joint->parent != GAIT_NONE) {
            turn = figure->turns[joint->parent];
            place = gt_vec_add(figure->places[joint->parent], gt_quat_apply(turn, place));
        }
        if (frame != GAIT_NONE && joint->keys[GAIT_PROPERTY_ROTATION]) {
            const float *key = joint->keys[GAIT_PROPERTY_ROTATION] + 4 * frame;
            turn = gt_quat_mul(turn, (gt_quat){key[0], key[1], key[2], key[3]});
        }
        figure->places[i] = place;
        figure->turns[i] = turn;
    }
}

/* Passes each top joint whose only child has a position of its own. */
static int find_hips(const gt_bvh_take *take) {
    int hips = 0;
    for (; hips + 1 < take->joint_count && take->joints[hips + 1].keys[GAIT_PROPERTY_TRANSLATION];
         hips++)
        for (int other = hips + 2; other < take->joint_count; other++)
            if (take->joints[other].parent <= hips) return hips;
    return hips + 1 < take->joint_count ? hips : 0;
}

/* Returns the span of the posed body. */
static gt_vec bound(const gt_bvh_figure *figure, gt_vec *low) {
    gt_vec high = *low = figure->places[figure->hips];
    for (int i = figure->hips; i < figure->take->joint_count; i++) {
        gt_vec p = figure->places[i];
        *low = (gt_vec){gt_min(low->x, p.x), gt_min(low->y, p.y), gt_min(low->z, p.z)};
        high = (gt_vec){gt_max(high.x, p.x), gt_max(high.y, p.y), gt_max(high.z, p.z)};
    }
    return gt_vec_sub(high, *low);
}

static gt_vec median_of(const gt_vec *vectors, int count) {
    double x[LOOKS], y[LOOKS], z[LOOKS];
    for (int i = 0; i < count; i++) {
        x[i] = fabs(vectors[i].x);
        y[i] = fabs(vectors[i].y);
        z[i] = fabs(vectors[i].z);
    }
    return (gt_vec){gt_bvh_median(x, count), gt_bvh_median(y, count), gt_bvh_median(z, count)};
}

gait_status gt_bvh_measure(gt_bvh_take *take, gt_bvh_figure *figure, gait_error *error) {
    *figure = (gt_bvh_figure){.take = take,
                              .hips = find_hips(take),
                              .places = GT_ARENA_NEW(&take->arena, gt_vec, take->joint_count),
                              .turns = GT_ARENA_NEW(&take->arena, gt_quat, take->joint_count)};
    if (!figure->places || !figure->turns) return GT_NO_MEMORY(error);
    gt_vec spans[LOOKS], lows[LOOKS];
    gt_bvh_pose(figure, GAIT_NONE);
    figure->rest_span = bound(figure, &lows[0]);
    int looks = gt_imin(gt_imax(take->frame_count, 1), LOOKS);
    for (int i = 0; i < looks; i++) {
        if (take->frame_count > 0) gt_bvh_pose(figure, i * take->frame_count / looks);
        spans[i] = bound(figure, &lows[i]);
    }
    figure->span = median_of(spans, looks);
    figure->floor_gap = median_of(lows, looks);
    /* The rest pose keeps a take that is all crouching from making the figure small. */
    gt_vec rest = figure->rest_span, span = figure->span;
    figure->size = gt_max(gt_max(gt_max(span.x, span.y), span.z), rest.y);
    return GAIT_OK;
}

/* The rest pose alone would mislead: exporters often leave it lying down. */
bool gt_bvh_is_z_up(const gt_bvh_figure *figure) {
    gt_vec span = figure->span, rest = figure->rest_span, gap = figure->floor_gap;
    if (gt_min(gap.y, gap.z) < FLOOR_GAP * figure->size)
        return span.z > TALL_ON_A_FLOOR * span.y && gap.z < gap.y;
    return span.z > TALL_ANYWHERE * span.y && rest.z > TALL_ANYWHERE * rest.y;
}
