#include "extract/survey.h"

enum { FEWEST_POSES = 12, MOST_POSES = 64 }; /* a long take adds no new feet */
static const double POSES_PER_SECOND = 10;   /* no stance is missed by much */
static const double UPRIGHT = 0.5; /* heights: a flatter rest pose is no standing figure */

static void find_bottoms(gt_survey *s) {
    for (int node = 0; node < s->subject->scene->node_count; node++) {
        gt_surveyed_joint *part = &s->parts[node];
        const gt_affine *world = &s->rest->nodes[node].world;
        const gait_vec3 *bottom = gt_flesh_bottom(&s->flesh, node);
        gt_affine to_node;
        part->has_flesh = bottom && gt_affine_invert(world, &to_node);
        part->rest_height = part->has_flesh ? bottom->y : world->origin.y;
        if (part->has_flesh) part->bottom = gt_affine_point(&to_node, gt_vec_from(*bottom));
    }
}

static void trace_hierarchy(gt_survey *s, const gt_poser *moving) {
    const gt_subject *subject = s->subject;
    const gait_scene *scene = subject->scene;
    for (int i = 0; i < subject->joint_count; i++)
        gt_survey_joint(s, i)->is_free = true;
    for (int up = subject->hips; up != GAIT_NONE; up = scene->nodes[up].parent)
        s->parts[up].is_free = false;
    for (int i = 0; i < scene->node_count; i++) {
        int node = scene->order[i], parent = scene->nodes[node].parent;
        gt_surveyed_joint *part = &s->parts[node];
        const bool *varies = moving->nodes[node].varies;
        part->ankle = GAIT_NONE;
        part->bends =
            part->is_free && (varies[GAIT_PROPERTY_TRANSLATION] || varies[GAIT_PROPERTY_ROTATION]);
        if (parent == GAIT_NONE) continue;
        part->bends |= s->parts[parent].bends;
        part->under_hips = parent == subject->hips || s->parts[parent].under_hips;
        part->depth = s->parts[parent].depth + 1;
    }
}

/* The hips and all above them are no limbs. Nor, where there are meshes, is what moves none of
 * them: IK targets, poles and other controls. */
static void find_limbs(gt_survey *s) {
    int fleshy = 0;
    for (int i = 0; i < s->subject->joint_count; i++)
        fleshy += gt_survey_joint(s, i)->is_free && gt_survey_joint(s, i)->has_flesh;
    s->has_soles = fleshy > 1;
    s->band = (s->has_soles ? GT_SOLE_BAND : GT_JOINT_BAND) * s->subject->height;
    for (int i = 0; i < s->subject->joint_count; i++) {
        gt_surveyed_joint *part = gt_survey_joint(s, i);
        part->is_limb = part->is_free && (part->has_flesh || !s->has_soles);
    }
}

/* Returns the height of the lowest limb. */
static double look_at_pose(gt_survey *s, const gt_poser *poser, int pose) {
    double least = INFINITY;
    for (int i = 0; i < s->subject->joint_count; i++) {
        gt_surveyed_joint *part = gt_survey_joint(s, i);
        const gt_affine *world = &poser->nodes[s->subject->joints[i]].world;
        gt_vec place = part->path[pose] = gt_affine_point(world, part->bottom);
        part->lowest = pose ? gt_min(part->lowest, place.y) : place.y;
        part->lowest_joint = pose ? gt_min(part->lowest_joint, world->origin.y) : world->origin.y;
        part->reach = gt_max(part->reach, gt_vec_distance(place, part->path[0]));
        if (part->is_limb) least = gt_min(least, place.y);
    }
    return least;
}

/* The lowest that the soles of the rest pose get in the clip, if they come down to the scene's
 * floor; else -INFINITY. What goes lower still, such as a sword, passes through the floor. */
static double ground_of_rest_feet(const gt_survey *s) {
    double lowest = INFINITY;
    for (int i = 0; i < s->subject->joint_count; i++) {
        const gt_surveyed_joint *part = gt_survey_joint(s, i);
        if (part->is_limb && part->rest_height < s->rest_ground + s->band)
            lowest = gt_min(lowest, part->lowest);
    }
    bool on_floor =
        s->has_soles && fabs(s->rest_ground) < s->band && lowest < s->rest_ground + s->band;
    return on_floor ? lowest : -INFINITY;
}

static void sum_up_poses(gt_survey *s, const double *least) {
    double share = 1.0 / s->pose_count;
    s->ground = INFINITY;
    for (int pose = 0; pose < s->pose_count; pose++)
        s->ground = gt_min(s->ground, least[pose]);
    s->ground = gt_max(s->ground, ground_of_rest_feet(s));
    double band = GT_SOLE_BAND * s->subject->height;
    for (int i = 0; i < s->subject->joint_count; i++) {
        gt_surveyed_joint *part = gt_survey_joint(s, i);
        bool pierces = part->lowest < s->ground - 2 * band;
        for (int pose = 0; part->is_limb && pose < s->pose_count; pose++) {
            double height = part->path[pose].y;
            if (height < least[pose] + s->band) part->low_share += share;
            if (height < s->ground + band && !pierces) part->grounded += share;
        }
    }
}

static gait_status look_at_clip(gt_survey *s, gt_poser *poser, gt_arena *arena, gait_error *error) {
    const gt_subject *subject = s->subject;
    double duration = subject->to - subject->from, least[MOST_POSES];
    s->pose_count = (int)gt_clamp(duration * POSES_PER_SECOND, FEWEST_POSES, MOST_POSES);
    size_t poses = (size_t)s->pose_count;
    gt_vec *paths = GT_ARENA_NEW(arena, gt_vec, (size_t)subject->joint_count * poses);
    if (!paths) return GT_NO_MEMORY(error);
    for (int i = 0; i < subject->joint_count; i++)
        gt_survey_joint(s, i)->path = paths + (size_t)i * poses;
    gt_poser_select(poser, subject->joints, subject->joint_count);
    for (int pose = 0; pose < s->pose_count; pose++) {
        gt_poser_seek(poser, subject->from + duration * pose / s->pose_count);
        least[pose] = look_at_pose(s, poser, pose);
    }
    sum_up_poses(s, least);
    return GAIT_OK;
}

static void find_rest_ground(gt_survey *s) {
    s->rest_ground = INFINITY;
    for (int i = 0; i < s->subject->joint_count; i++) {
        const gt_surveyed_joint *part = gt_survey_joint(s, i);
        if (part->is_limb) s->rest_ground = gt_min(s->rest_ground, part->rest_height);
    }
}

/* The rest pose stands if it is upright, and its lowest parts are either on the scene's floor or
 * lowest in the clip too. */
static bool stands_at_rest(const gt_survey *s) {
    double top = -INFINITY;
    bool stands = s->has_soles && fabs(s->rest_ground) < s->band;
    for (int i = 0; i < s->subject->joint_count; i++) {
        const gt_surveyed_joint *part = gt_survey_joint(s, i);
        top = gt_max(top, gt_poser_position(s->rest, s->subject->joints[i]).y);
        stands |= part->low_share > 0 && part->rest_height < s->rest_ground + s->band;
    }
    return stands && top - s->rest_ground > UPRIGHT * s->subject->height;
}

gait_status gt_survey_take(gt_survey *survey, const gt_subject *subject, gt_poser *moving,
                           gt_arena *arena, gait_error *error) {
    const gait_scene *scene = subject->scene;
    *survey = (gt_survey){.subject = subject, .rest = &subject->body.standing};
    survey->parts = GT_ARENA_NEW(arena, gt_surveyed_joint, scene->node_count);
    if (!survey->parts) return GT_NO_MEMORY(error);
    GT_TRY(gt_flesh_read(subject, survey->rest, arena, &survey->flesh, error));
    find_bottoms(survey);
    trace_hierarchy(survey, moving);
    find_limbs(survey);
    find_rest_ground(survey);
    GT_TRY(look_at_clip(survey, moving, arena, error));
    survey->stands_at_rest = stands_at_rest(survey);
    return GAIT_OK;
}
