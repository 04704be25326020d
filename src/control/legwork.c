/* See legwork.h. */
#include "control/legwork.h"

#include "adjust/reach.h"
#include "motion/delta.h"
#include "pose/clip.h"

#include <gait/lock.h>

/* Samples a second. Keys are joined by straight lines, so a finer step would see only their
 * corners. */
static const double LEGWORK_SAMPLE_RATE = 30;
/* A planted foot may be this many character heights above the floor, and still be on it. */
static const double FLOOR_SLACK = 0.012;

/* Feet that creep by more than this fraction of the travel skid, and the rest is left to the lock.
 */
static const double MOST_CREEP = 0.15;

/* One leg in one sample of a clip. */
typedef struct leg_sample {
    gt_vec points[GT_MAX_POINTS]; /* With the root motion added. */
    float flexion;
    float level; /* The height above the floor of its lowest point. */
    int lowest;  /* The index of that point. */
} leg_sample;

typedef struct legs_sample {
    leg_sample legs[GAIT_MAX_LEGS];
    gait_delta root;
    uint32_t planted;
} legs_sample;

static gait_status sample_legs(const gait_legs *legs, const gait_clip *clip, double time,
                               gait_pose *pose, legs_sample *sample, gait_error *error) {
    const gait_motion *motion = gt_clip_motion(clip);
    *sample = (legs_sample){.root = motion ? gait_motion_at(motion, time) : GT_DELTA_ZERO};
    GT_TRY(gait_pose_sample(pose, clip, time, error));
    gt_stance stance;
    if (!gt_stance_begin(&stance, legs, pose)) return GAIT_OK;
    sample->planted = gait_legs_planted_at(legs, clip, time);
    for (int i = 0; i < legs->count; i++) {
        const gt_leg *leg = &legs->legs[i];
        const gt_limb *limb = gt_stance_read(&stance, i);
        leg_sample *own = &sample->legs[i];
        if (limb->length > 0) own->flexion = gt_leg_flexion(limb->span, limb->length);
        own->level = INFINITY;
        for (int point = 0; point < leg->point_count; point++) {
            float level = GT_Y(limb->points[point]) - leg->points[point].floor;
            own->points[point] = gt_delta_apply(sample->root, gt_float4_vec(limb->points[point]));
            if (leg->points[point].is_guess || !(level < own->level)) continue;
            own->level = level;
            own->lowest = point;
        }
    }
    return GAIT_OK;
}

/* Sums over the samples of a part. */
typedef struct legwork_sums {
    float sharpest; /* The largest second difference of a flexion. */
    double levels;  /* The height of the lowest foot, in each sample that has one planted. */
    int planted;
    /* The regression of the planted feet's movement on the root's. */
    double creep_products, travel_squares;
} legwork_sums;

static void add_level(const gait_legs *legs, const legs_sample *now, legwork_sums *sums) {
    float lowest = INFINITY;
    for (int i = 0; i < legs->count; i++)
        lowest = gt_fmin(lowest, now->legs[i].level);
    if (!now->planted || !isfinite(lowest)) return;
    sums->levels += lowest;
    sums->planted++;
}

static void add_creep(const gait_legs *legs, const legs_sample *before, const legs_sample *now,
                      legwork_sums *sums) {
    gt_vec travel =
        gt_vec_horizontal(gt_vec_sub(gt_delta_offset(now->root), gt_delta_offset(before->root)));
    for (int i = 0; i < legs->count; i++) {
        if (!((before->planted & now->planted) >> i & 1)) continue;
        int point = now->legs[i].lowest;
        gt_vec moved = gt_vec_sub(now->legs[i].points[point], before->legs[i].points[point]);
        sums->creep_products += gt_vec_dot(moved, travel);
        sums->travel_squares += gt_vec_dot(travel, travel);
    }
}

gait_status gt_legwork_measure(const gait_legs *legs, const gait_part *part,
                               const gait_allocator *allocator, gt_legwork *legwork,
                               gait_error *error) {
    *legwork = (gt_legwork){.traction = 1};
    if (!legs) return GAIT_OK;
    gait_pose *pose;
    GT_TRY(gait_pose_create(legs->skeleton, allocator, &pose, error));
    gait_status status = GAIT_OK;
    legs_sample recent[3];
    legwork_sums sums = {0};
    for (int i = 0; i <= (part->to - part->from) * LEGWORK_SAMPLE_RATE && status == GAIT_OK; i++) {
        legs_sample *now = &recent[i % 3];
        const legs_sample *before = &recent[(i + 2) % 3];
        const legs_sample *earlier = &recent[(i + 1) % 3];
        status =
            sample_legs(legs, part->clip, part->from + i / LEGWORK_SAMPLE_RATE, pose, now, error);
        add_level(legs, now, &sums);
        if (i >= 1) add_creep(legs, before, now, &sums);
        for (int leg = 0; i >= 2 && leg < legs->count; leg++)
            sums.sharpest = gt_fmax(sums.sharpest,
                                    fabsf(now->legs[leg].flexion - 2 * before->legs[leg].flexion +
                                          earlier->legs[leg].flexion));
    }
    gait_pose_destroy(pose);
    legwork->knee_acceleration = sums.sharpest * LEGWORK_SAMPLE_RATE * LEGWORK_SAMPLE_RATE;
    if ((part->role == GAIT_ROLE_IDLE || part->role == GAIT_ROLE_CYCLE) && sums.planted > 0)
        legwork->ground =
            gt_max(sums.levels / sums.planted - FLOOR_SLACK * legs->skeleton->height, 0);
    /* A loop's feet may ease in and out, which is no error in its speed. */
    if (sums.travel_squares > 0 && !part->clip->loops)
        legwork->traction =
            1 - gt_clamp(sums.creep_products / sums.travel_squares, -MOST_CREEP, MOST_CREEP);
    return status;
}
