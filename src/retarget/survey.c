/* Samples poses from a rig's clips, and corrects the rig's stance by them. See survey.h. */
#include "retarget/survey.h"

/* A rig with very many nodes is sampled in fewer poses. */
enum { SURVEY_POSES = 96, SURVEY_TRANSFORMS = 1 << 16 };

/* No body holds a joint of its trunk this far from straight throughout its clips. */
static const double IMPOSSIBLE_TRUNK_BEND = 55 * GT_DEGREE;
/* A pose stands if it is at least this fraction as tall as the tallest. */
static const double STANDING_POSE_FRACTION = 0.88;
/* A foot is flat in the poses where it is within this many leg lengths of its lowest. */
static const double FLAT_FOOT_BAND = 0.02;
/* A foot that the clips tilt by more than this from a designed pose is not standing in them, but
 * hanging or kneeling. The mean pose of a run points its toes down farther, and is no guide. */
static const double MAX_SOLE_CORRECTION = 40 * GT_DEGREE;

static const gt_trs *surveyed_pose(const gt_trs *all, const gt_rig *rig, int pose) {
    return all + (size_t)pose * (size_t)rig->scene->node_count;
}

static gait_status survey_clip(const gt_rig *rig, const gt_animation *clip, int poses,
                               gt_arena *arena, gt_clip_survey *survey, gait_error *error) {
    const gait_scene *scene = rig->file;
    gt_poser poser;
    GT_TRY(gt_poser_init(&poser, arena, scene, clip, NULL, error));
    double from, to;
    gt_animation_range(clip, &from, &to);
    for (int pose = 0; pose < poses; pose++) {
        /* Multiples of the golden ratio never fall in step with a cycle. */
        gt_poser_seek(&poser, gt_lerp(from, to, (pose + fmod(pose * 0.618034, 1)) / poses));
        size_t first = (size_t)survey->count++ * (size_t)scene->node_count;
        gt_trs *worlds = survey->worlds + first;
        for (int i = 0; i < scene->node_count; i++) {
            int node = scene->order[i];
            survey->locals[first + (size_t)node] = poser.nodes[node].local;
            worlds[node] = gt_world_of(gt_parent_world(scene, worlds, &rig->base, node),
                                       &poser.nodes[node].local);
        }
        for (int node = 0; node < scene->node_count; node++)
            if (gt_rig_is_rehung(rig, node))
                survey->locals[first + (size_t)node] =
                    gt_local_of(&worlds[rig->scene->nodes[node].parent], &worlds[node]);
    }
    return GAIT_OK;
}

gait_status gt_survey_clips(const gt_rig *rig, int clip_count, gt_arena *arena,
                            gt_clip_survey *survey, gait_error *error) {
    *survey = (gt_clip_survey){0};
    if (clip_count == 0) return GAIT_OK;
    int nodes = rig->scene->node_count;
    int poses = gt_imax(1, gt_imin(SURVEY_POSES, SURVEY_TRANSFORMS / nodes) / clip_count);
    survey->locals = GT_ARENA_NEW(arena, gt_trs, poses * clip_count * nodes);
    survey->worlds = GT_ARENA_NEW(arena, gt_trs, poses * clip_count * nodes);
    if (!survey->locals || !survey->worlds) return GT_NO_MEMORY(error);
    for (int i = 0; i < clip_count; i++)
        GT_TRY(survey_clip(rig, &rig->file->animations[i], poses, arena, survey, error));
    return GAIT_OK;
}

/* The mean local rotation of a node in the chosen poses, or in all if `chosen` is NULL. */
static gt_quat mean_local_rotation(const gt_clip_survey *survey, const gt_rig *rig,
                                   const bool *chosen, int node) {
    gt_quat sum = {0, 0, 0, 0};
    for (int pose = 0; pose < survey->count; pose++) {
        if (chosen && !chosen[pose]) continue;
        gt_quat q =
            gt_quat_same_hemisphere(surveyed_pose(survey->locals, rig, pose)[node].rotation, sum);
        sum = (gt_quat){sum.x + q.x, sum.y + q.y, sum.z + q.z, sum.w + q.w};
    }
    return gt_quat_unit(sum);
}

bool gt_survey_contradicts_rest(const gt_clip_survey *survey, const gt_rig *rig) {
    for (int node = 0; survey->count > 0 && node < rig->scene->node_count; node++) {
        gait_body_part part = rig->anatomy.parts[node];
        if ((part == GAIT_BODY_SPINE || part == GAIT_BODY_CLAVICLE) &&
            gt_quat_angle(mean_local_rotation(survey, rig, NULL, node),
                          rig->locals[node].rotation) > IMPOSSIBLE_TRUNK_BEND)
            return true;
    }
    return false;
}

static double surveyed_height(const gt_rig *rig, const gt_trs *worlds, const bool *is_carried) {
    double low = INFINITY;
    double high = -INFINITY;
    for (int node = 0; node < rig->scene->node_count; node++) {
        if (!is_carried[node]) continue;
        low = gt_min(low, worlds[node].translation.y);
        high = gt_max(high, worlds[node].translation.y);
    }
    return high - low;
}

/* The mean of the direction that is up, in a node's frame, over the chosen poses. */
static gt_vec mean_local_up(const gt_clip_survey *survey, const gt_rig *rig, const bool *chosen,
                            int node) {
    gt_vec up = {0, 0, 0};
    for (int pose = 0; pose < survey->count; pose++)
        if (chosen[pose])
            up = gt_vec_add(
                up,
                gt_quat_unapply(surveyed_pose(survey->worlds, rig, pose)[node].rotation, GT_UP));
    return up;
}

/* Tilts a joint of the stance so that a direction in its frame points up. */
static void tilt_upright(gt_rig *rig, int node, gt_vec local_up) {
    gt_quat rotation = rig->worlds[node].rotation;
    rotation = gt_quat_mul(gt_swing(gt_quat_apply(rotation, local_up), GT_UP), rotation);
    rig->locals[node].rotation =
        gt_local_rotation(gt_parent_world(rig->scene, rig->worlds, &rig->base, node), rotation);
    gt_rig_update(rig);
}

void gt_rig_take_mean_pose(const gt_clip_survey *survey, gt_rig *rig) {
    const gait_scene *scene = rig->scene;
    double heights[SURVEY_POSES];
    bool stands[SURVEY_POSES];
    int tallest = 0;
    for (int pose = 0; pose < survey->count; pose++) {
        heights[pose] =
            surveyed_height(rig, surveyed_pose(survey->worlds, rig, pose), rig->is_carried);
        if (heights[pose] > heights[tallest]) tallest = pose;
    }
    for (int pose = 0; pose < survey->count; pose++)
        stands[pose] = heights[pose] >= STANDING_POSE_FRACTION * heights[tallest];
    for (int node = 0; node < scene->node_count; node++) {
        rig->locals[node] = surveyed_pose(survey->locals, rig, tallest)[node];
        if (rig->is_carried[node] && node != rig->carrier)
            rig->locals[node].rotation = mean_local_rotation(survey, rig, stands, node);
    }
    gt_rig_update(rig);
    tilt_upright(rig, rig->carrier, mean_local_up(survey, rig, stands, rig->carrier));
}

static void level_foot(const gt_clip_survey *survey, gt_rig *rig, const gt_body_limb *leg) {
    /* A foot that rolls on its heel or its ball lifts one of the two. */
    double heights[SURVEY_POSES];
    bool is_flat[SURVEY_POSES];
    double lowest = INFINITY;
    for (int pose = 0; pose < survey->count; pose++) {
        const gt_trs *worlds = surveyed_pose(survey->worlds, rig, pose);
        heights[pose] = (worlds[leg->end].translation.y + worlds[leg->toe].translation.y) / 2;
        lowest = gt_min(lowest, heights[pose]);
    }
    double band = FLAT_FOOT_BAND * gt_rig_limb_length(rig, leg);
    for (int pose = 0; pose < survey->count; pose++)
        is_flat[pose] = heights[pose] <= lowest + band;
    gt_vec up = mean_local_up(survey, rig, is_flat, leg->end);
    double tilt = gt_angle_between(gt_quat_apply(rig->worlds[leg->end].rotation, up), GT_UP);
    if (rig->is_designed && tilt > MAX_SOLE_CORRECTION) return;
    rig->locals[leg->toe].rotation = mean_local_rotation(survey, rig, is_flat, leg->toe);
    tilt_upright(rig, leg->end, up);
}

void gt_rig_level_feet(const gt_clip_survey *survey, gt_rig *rig) {
    for (int i = 0; survey->count > 0 && i < rig->anatomy.leg_count; i++)
        if (rig->anatomy.legs[i].toe != GAIT_NONE) level_foot(survey, rig, &rig->anatomy.legs[i]);
}

void gt_rig_measure_hinges(const gt_clip_survey *survey, gt_rig *rig) {
    for (int i = 0; i < rig->anatomy.leg_count + rig->anatomy.arm_count; i++) {
        const gt_body_limb *limb = &rig->anatomy.legs[i]; /* The arms follow the legs. */
        gt_vec sum = {0, 0, 0};
        for (int pose = 0; limb->bone_count > 1 && pose < survey->count; pose++) {
            const gt_trs *worlds = surveyed_pose(survey->worlds, rig, pose);
            gt_vec axis = gt_vec_cross(gt_vec_unit(gt_rig_limb_span(rig, worlds, limb, 0, 1)),
                                       gt_vec_unit(gt_rig_limb_span(rig, worlds, limb, 1, 2)));
            sum = gt_vec_add(
                sum, gt_quat_unapply(worlds[gt_limb_hinge_joint(rig, limb)].rotation, axis));
        }
        rig->shapes[i].hinge = gt_vec_scale(sum, 1.0 / gt_imax(1, survey->count));
    }
}
