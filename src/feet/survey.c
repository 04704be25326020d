#include "feet/survey.h"

/* The number of poses to survey. More of a long take would show no new feet. */
enum { MIN_SURVEY_POSES = 12, MAX_SURVEY_POSES = 64 };
static const double POSES_PER_SECOND = 10; /* At this rate no contact is missed by much. */
/* A rest pose lower than this, in character heights, is no standing figure. */
static const double MIN_STANDING_HEIGHT = 0.5;
/* In a cycle, the parts that it stands on are the lowest for over this fraction of the time. Wings
 * that hang below the feet at rest are not. */
static const double STANDING_FRACTION = 0.25;
/* Joints this close, in character heights, are at the same position. */
static const double SAME_JOINT = 0.002;
/* A mesh that ends this many character heights above the ankles has no feet. */
static const double BARE_LEG = 0.25;
/* An IK target is looked for among this many joints, which keeps the time linear. */
enum { MAX_CONTROLS_TRIED = 128 };

static void find_bottoms(gt_foot_survey *s) {
    for (int node = 0; node < s->input->scene->node_count; node++) {
        gt_surveyed_joint *part = &s->parts[node];
        const gt_affine *world = &s->rest->nodes[node].world;
        const gait_vec3 *bottom = gt_rest_mesh_bottom(&s->rest_mesh, node);
        gt_affine to_node;
        part->has_mesh = bottom && gt_affine_invert(world, &to_node);
        part->rest_height = part->has_mesh ? bottom->y : world->origin.y;
        if (part->has_mesh) part->bottom = gt_affine_point(&to_node, gt_vec_from(*bottom));
    }
}

static void trace_hierarchy(gt_foot_survey *s, const gt_poser *moving) {
    const gt_analysis_input *input = s->input;
    const gait_scene *scene = input->scene;
    for (int i = 0; i < input->joint_count; i++)
        gt_survey_joint(s, i)->is_free = true;
    for (int up = input->hips; up != GAIT_NONE; up = scene->nodes[up].parent)
        s->parts[up].is_free = false;
    for (int i = 0; i < scene->node_count; i++) {
        int node = scene->order[i];
        int parent = scene->nodes[node].parent;
        gt_surveyed_joint *part = &s->parts[node];
        const bool *varies = moving->nodes[node].varies;
        part->ankle = GAIT_NONE;
        part->bends =
            part->is_free && (varies[GAIT_PROPERTY_TRANSLATION] || varies[GAIT_PROPERTY_ROTATION]);
        if (parent == GAIT_NONE) continue;
        part->bends |= s->parts[parent].bends;
        part->under_hips = parent == input->hips || s->parts[parent].under_hips;
        part->depth = s->parts[parent].depth + 1;
    }
}

/* Sockets for effects and props, and other unused joints, often rest at the rig's origin. */
static bool rests_at_origin(const gt_foot_survey *s, int node) {
    gt_vec origin = gt_poser_position(s->rest, s->input->body.top);
    return gt_vec_distance(gt_poser_position(s->rest, node), origin) <
           SAME_JOINT * s->input->height;
}

/* Whether the joints beside the hips are only controls. They are if one of them is the IK target of
 * a leg with a foot of its own: it lies at a joint under the hips, from which a toe hangs. */
static bool outer_joints_are_controls(const gt_foot_survey *s) {
    const gt_analysis_input *input = s->input;
    int tried = 0;
    for (int i = 0; i < input->joint_count && tried < MAX_CONTROLS_TRIED; i++) {
        if (!gt_survey_joint(s, i)->is_free || gt_survey_joint(s, i)->under_hips) continue;
        tried++;
        if (gt_body_is_raised(&input->body, input->joints[i])) continue;
        gt_vec target = gt_poser_position(s->rest, input->joints[i]);
        if (rests_at_origin(s, input->joints[i])) continue;
        for (int j = 0; j < input->joint_count; j++) {
            int ankle = input->scene->nodes[input->joints[j]].parent;
            if (ankle != GAIT_NONE && s->parts[ankle].under_hips &&
                gt_vec_distance(gt_poser_position(s->rest, ankle), target) <
                    SAME_JOINT * input->height)
                return true;
        }
    }
    return false;
}

/* Whether the mesh covers the feet. One that ends far above both the floor and the lowest joint
 * under the hips does not. */
static bool mesh_has_soles(const gt_foot_survey *s) {
    int meshed = 0;
    double bottom = INFINITY;
    double ankle = INFINITY;
    for (int i = 0; i < s->input->joint_count; i++) {
        const gt_surveyed_joint *part = gt_survey_joint(s, i);
        meshed += part->is_free && part->has_mesh;
        if (part->has_mesh) bottom = gt_min(bottom, part->rest_height);
        if (part->under_hips)
            ankle = gt_min(ankle, gt_poser_position(s->rest, s->input->joints[i]).y);
    }
    return meshed > 1 && !(bottom - gt_max(ankle, 0) > BARE_LEG * s->input->height);
}

/* Marks the joints that could be feet. The hips and their ancestors cannot. Nor can IK targets,
 * poles and other controls. Those move no vertices or, with no mesh, hang beside whole legs. */
static void mark_limbs(gt_foot_survey *s) {
    s->has_soles = mesh_has_soles(s);
    s->band = (s->has_soles ? GT_SOLE_BAND : GT_JOINT_BAND) * s->input->height;
    bool has_outer_feet = s->has_soles || !outer_joints_are_controls(s);
    for (int i = 0; i < s->input->joint_count; i++) {
        gt_surveyed_joint *part = gt_survey_joint(s, i);
        part->is_limb =
            part->is_free && (s->has_soles ? part->has_mesh : part->under_hips || has_outer_feet);
        if (!s->has_soles && rests_at_origin(s, s->input->joints[i])) part->is_limb = false;
    }
}

/* Records one pose, and returns the height of its lowest limb. */
static double survey_pose(gt_foot_survey *s, const gt_poser *poser, int pose) {
    double least = INFINITY;
    for (int i = 0; i < s->input->joint_count; i++) {
        gt_surveyed_joint *part = gt_survey_joint(s, i);
        const gt_affine *world = &poser->nodes[s->input->joints[i]].world;
        gt_vec position = gt_affine_point(world, part->bottom);
        part->path[pose] = position;
        part->lowest = pose ? gt_min(part->lowest, position.y) : position.y;
        part->lowest_joint = pose ? gt_min(part->lowest_joint, world->origin.y) : world->origin.y;
        part->reach = gt_max(part->reach, gt_vec_distance(position, part->path[0]));
        if (part->is_limb) least = gt_min(least, position.y);
    }
    return least;
}

/* The lowest height that the soles of the rest pose reach in the clip, if they come down to the
 * scene's floor; otherwise -INFINITY. Anything that goes lower still, such as a sword, passes
 * through the floor. */
static double ground_of_rest_feet(const gt_foot_survey *s) {
    double lowest = INFINITY;
    for (int i = 0; i < s->input->joint_count; i++) {
        const gt_surveyed_joint *part = gt_survey_joint(s, i);
        if (part->is_limb && part->rest_height < s->rest_ground + s->band)
            lowest = gt_min(lowest, part->lowest);
    }
    bool on_floor = fabs(s->rest_ground) < s->band && lowest < s->rest_ground + s->band;
    return on_floor ? lowest : -INFINITY;
}

static void sum_up_poses(gt_foot_survey *s, const double *least) {
    double fraction = 1.0 / s->pose_count;
    s->ground = INFINITY;
    for (int pose = 0; pose < s->pose_count; pose++)
        s->ground = gt_min(s->ground, least[pose]);
    s->ground = gt_max(s->ground, ground_of_rest_feet(s));
    double band = GT_SOLE_BAND * s->input->height;
    for (int i = 0; i < s->input->joint_count; i++) {
        gt_surveyed_joint *part = gt_survey_joint(s, i);
        bool pierces = part->lowest < s->ground - 2 * band;
        for (int pose = 0; part->is_limb && pose < s->pose_count; pose++) {
            double height = part->path[pose].y;
            if (height < least[pose] + s->band) part->low_fraction += fraction;
            if (height < s->ground + band && !pierces) part->grounded += fraction;
        }
    }
}

static gait_status survey_clip_poses(gt_foot_survey *s, gt_poser *poser, gt_arena *arena,
                                     gait_error *error) {
    const gt_analysis_input *input = s->input;
    double duration = input->to - input->from;
    double least[MAX_SURVEY_POSES];
    s->pose_count = (int)gt_clamp(duration * POSES_PER_SECOND, MIN_SURVEY_POSES, MAX_SURVEY_POSES);
    size_t poses = (size_t)s->pose_count;
    gt_vec *paths = GT_ARENA_NEW(arena, gt_vec, (size_t)input->joint_count * poses);
    if (!paths) return GT_NO_MEMORY(error);
    for (int i = 0; i < input->joint_count; i++)
        gt_survey_joint(s, i)->path = paths + (size_t)i * poses;
    gt_poser_select(poser, input->joints, input->joint_count);
    for (int pose = 0; pose < s->pose_count; pose++) {
        gt_poser_seek(poser, input->from + duration * pose / s->pose_count);
        least[pose] = survey_pose(s, poser, pose);
    }
    sum_up_poses(s, least);
    return GAIT_OK;
}

static void find_rest_ground(gt_foot_survey *s) {
    s->rest_ground = INFINITY;
    for (int i = 0; i < s->input->joint_count; i++) {
        const gt_surveyed_joint *part = gt_survey_joint(s, i);
        if (part->is_limb) s->rest_ground = gt_min(s->rest_ground, part->rest_height);
    }
}

/* The rest pose stands if it is upright, and its lowest parts are either on the scene's floor or
 * lowest in the clip too. */
static bool rest_pose_stands(const gt_foot_survey *s) {
    double top = -INFINITY;
    double least_fraction = s->has_soles && s->input->loops ? STANDING_FRACTION : 0;
    bool stands = s->has_soles && fabs(s->rest_ground) < s->band;
    for (int i = 0; i < s->input->joint_count; i++) {
        const gt_surveyed_joint *part = gt_survey_joint(s, i);
        top = gt_max(top, gt_poser_position(s->rest, s->input->joints[i]).y);
        stands |=
            part->low_fraction > least_fraction && part->rest_height < s->rest_ground + s->band;
    }
    return stands && top - s->rest_ground > MIN_STANDING_HEIGHT * s->input->height;
}

/* A body may have no twins, which is no error. */
static gait_status find_twins(gt_foot_survey *survey, gt_arena *arena, gait_error *error) {
    const gt_figure *figure = &survey->input->body.figure;
    gt_sides sides = {.partners = survey->twins};
    gait_status status = gt_figure_find_sides(figure, NULL, 0, arena, &sides, NULL);
    return status == GAIT_ERROR_MEMORY ? GT_NO_MEMORY(error) : GAIT_OK;
}

static gait_status survey_from(gt_foot_survey *survey, const gt_analysis_input *input,
                               const gt_poser *rest, gt_poser *moving, gt_arena *arena,
                               gait_error *error) {
    const gait_scene *scene = input->scene;
    *survey = (gt_foot_survey){.input = input, .rest = rest};
    survey->parts = GT_ARENA_NEW(arena, gt_surveyed_joint, scene->node_count);
    survey->twins = GT_ARENA_NEW(arena, int, scene->node_count);
    if (!survey->parts || !survey->twins) return GT_NO_MEMORY(error);
    GT_TRY(find_twins(survey, arena, error));
    GT_TRY(gt_rest_mesh_read(input, survey->rest, arena, &survey->rest_mesh, error));
    find_bottoms(survey);
    trace_hierarchy(survey, moving);
    mark_limbs(survey);
    find_rest_ground(survey);
    GT_TRY(survey_clip_poses(survey, moving, arena, error));
    survey->stands_at_rest = rest_pose_stands(survey);
    return GAIT_OK;
}

static int count_bearing_limbs(const gt_foot_survey *survey) {
    int count = 0;
    for (int i = 0; i < survey->input->joint_count; i++)
        count += gt_survey_joint(survey, i)->low_fraction >= GT_BEARING_FRACTION;
    return count;
}

gait_status gt_survey_feet(gt_foot_survey *survey, const gt_analysis_input *input, gt_poser *moving,
                           gt_arena *arena, gait_error *error) {
    GT_TRY(survey_from(survey, input, &input->body.standing, moving, arena, error));
    if (survey->stands_at_rest || !survey->has_soles) return GAIT_OK;

    /* Such a rest pose, as of a spider with its legs spread flat, does not show which side of a
     * limb is its underside. The clip's first pose is used if it shows many more limbs on the
     * ground. */
    gt_poser *first = GT_ARENA_NEW(arena, gt_poser, 1);
    if (!first) return GT_NO_MEMORY(error);
    GT_TRY(gt_poser_init(first, arena, input->scene, input->animation, &input->ground, error));
    gt_foot_survey second;
    GT_TRY(survey_from(&second, input, first, moving, arena, error));
    second.stands_at_rest = false;
    if (count_bearing_limbs(&second) >= 2 * count_bearing_limbs(survey)) *survey = second;
    return GAIT_OK;
}
