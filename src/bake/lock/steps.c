/* How the points of each foot slide from key to key, and how high they are. */
#include "bake/lock/stages.h"
#include "core/sort.h"

/* A point stands at the height that it is below for this fraction of a clip: its very lowest may be
 * a glitch. */
static const double FLOOR_FRACTION = 0.05;

/* Sets the step that leads from `points` to the limb's, unless that is NULL, and updates them. */
static void watch_foot(const gt_leg *leg, const gt_limb *limb, gait_delta world, gt_vec *points,
                       gt_foot_step *step) {
    for (int i = 0; i < leg->point_count; i++) {
        gt_vec now = gt_delta_apply(world, gt_quad_vec(limb->points[i]));
        if (step)
            step->points[i] =
                (gt_point_step){gt_vec_floats(gt_vec_flat(gt_vec_sub(now, points[i]))),
                                (float)gt_max(now.y, points[i].y)};
        points[i] = now;
    }
}

static gait_status find_floors(gt_lock_clip *clip, int leg, gt_keyed *order, gait_error *error) {
    gt_foot_step *steps = gt_lock_steps(clip, leg);
    int count = clip->count - 1;
    for (int i = 0; i < clip->legs->legs[leg].point_count; i++) {
        for (int k = 0; k < count; k++)
            order[k] = (gt_keyed){steps[k].points[i].height, k};
        if (!gt_sort(&clip->arena->allocator, order, count)) return GT_NO_MEMORY(error);
        double floor = steps[order[(int)(FLOOR_FRACTION * count)].index].points[i].height;
        clip->floors[leg][i] = floor;
        for (int k = 0; k < count; k++) {
            float clearance = (float)(steps[k].points[i].height - floor);
            if (i == 0 || clearance < steps[k].clearance) steps[k].clearance = clearance;
        }
    }
    steps[count].clearance = steps[clip->analysis->summary.loops ? 0 : count - 1].clearance;
    return GAIT_OK;
}

gait_status gt_lock_find_steps(gt_lock_clip *clip, gait_error *error) {
    const gait_legs *legs = clip->legs;
    clip->steps = GT_ARENA_NEW(clip->arena, gt_foot_step, legs->count * clip->count);
    gt_keyed *order = GT_ARENA_NEW(clip->arena, gt_keyed, clip->count);
    if (!clip->steps || !order) return GT_NO_MEMORY(error);
    gt_vec points[GAIT_MAX_LEGS][GT_MAX_POINTS] = {0};
    bool seen = false; /* at the last time */
    for (int k = 0; k < clip->count; k++) {
        gt_stance stance;
        gt_lock_seek(clip, clip->times[k]);
        gait_delta world = gt_performance_travel(&clip->performance, clip->times[k]);
        bool visible = gt_stance_begin(&stance, legs, &clip->pose);
        for (int i = 0; visible && i < legs->count; i++)
            watch_foot(&legs->legs[i], gt_stance_read(&stance, i), world, points[i],
                       seen ? &gt_lock_steps(clip, i)[k - 1] : NULL);
        for (int i = 0; visible && i < legs->count; i++)
            clip->lengths[i] = gt_max(clip->lengths[i],
                                      (double)stance.limbs[i].length * fabsf(stance.pelvis.size));
        seen = visible;
    }
    for (int i = 0; i < legs->count; i++)
        GT_TRY(find_floors(clip, i, order, error));
    return GAIT_OK;
}
