/* Finds which limbs bear the body's weight in one clip, and gives each such foot its contact
 * points. src/rig builds the legs from the feet that are found here. */
#include "feet/solver.h"

/* The survey: a first, coarse look at which of the body's joints come near the ground. */

/* How far above the ground a planted foot's sole can be, in character heights; and its joint, if
 * it has no sole. An ankle is at 0.05, and a knee at 0.25. */
#define GT_SOLE_BAND 0.03
#define GT_JOINT_BAND 0.08

/* The distance from an ankle to the farthest of its toes, in character heights. */
#define GT_FOOT_SIZE 0.15

/* What the survey learns about a node. */
typedef struct surveyed_joint {
    bool is_limb; /* It could be a foot. */
    bool is_free; /* It is neither the hips nor one of their ancestors. */
    bool has_mesh, under_hips;
    bool bends;          /* The clip animates it, or one of its ancestors that is free. */
    int depth;           /* The number of its ancestors. */
    gt_vec bottom;       /* Its lowest point at rest, in its own space. */
    double rest_height;  /* The height of that point at rest. */
    double lowest_joint; /* The least height of the node's origin in the clip. */
    double lowest;       /* The least height of its bottom in the clip. */
    double reach;        /* How far its bottom gets from where it starts. */
    /* The fraction of the clip in which it is about as low as the lowest limb of that pose. */
    double low_fraction;
    double grounded; /* The fraction in which it is about as low as any limb ever gets. */
    gt_vec *path;    /* The position of its bottom in each pose. */
    int ankle;       /* The top joint of the foot that it belongs to, or GAIT_NONE. */
    bool paired;     /* It is an ankle, and another ankle resembles it. */
    bool is_pivot;   /* Its joint gets near the ground, as an ankle does and a knee does not. */
    bool has_pivot;  /* It is an ankle, and some joint of its foot is a pivot. */
} surveyed_joint;

typedef struct foot_survey {
    const gt_analysis_input *input;
    const gt_poser *rest;
    gt_rest_mesh rest_mesh;
    surveyed_joint *parts; /* By node. */
    int *twins;            /* By node, as in gt_sides. */
    int pose_count;
    bool has_soles;             /* The limbs have meshes. */
    double band;                /* GT_SOLE_BAND or GT_JOINT_BAND, as a length. */
    double rest_ground, ground; /* The lowest height of any limb at rest, and in the clip. */
    bool stands_at_rest;        /* The rest pose is a figure on its feet. */
} foot_survey;

static inline surveyed_joint *survey_joint(const foot_survey *survey, int joint) {
    return &survey->parts[survey->input->joints[joint]];
}

/* The number of poses to survey. More of a long take would show no new feet. */
enum { MIN_SURVEY_POSES = 12, MAX_SURVEY_POSES = 64 };
static const double POSES_PER_SECOND = 10; /* At this rate no contact is missed by much. */
/* A rest pose lower than this, in character heights, is no standing figure. */
static const double MIN_STANDING_HEIGHT = 0.5;

static void find_bottoms(foot_survey *s) {
    for (int node = 0; node < s->input->scene->node_count; node++) {
        surveyed_joint *part = &s->parts[node];
        const gt_affine *world = &s->rest->nodes[node].world;
        const gait_vec3 *bottom = gt_rest_mesh_bottom(&s->rest_mesh, node);
        gt_affine to_node;
        part->has_mesh = bottom && gt_affine_invert(world, &to_node);
        part->rest_height = part->has_mesh ? bottom->y : world->origin.y;
        if (part->has_mesh) part->bottom = gt_affine_point(&to_node, gt_vec_from(*bottom));
    }
}

static void trace_hierarchy(foot_survey *s, const gt_poser *moving) {
    const gt_analysis_input *input = s->input;
    const gait_scene *scene = input->scene;
    for (int i = 0; i < input->joint_count; i++)
        survey_joint(s, i)->is_free = true;
    for (int up = input->hips; up != GAIT_NONE; up = scene->nodes[up].parent)
        s->parts[up].is_free = false;
    for (int i = 0; i < scene->node_count; i++) {
        int node = scene->order[i];
        int parent = scene->nodes[node].parent;
        surveyed_joint *part = &s->parts[node];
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

/* Marks the joints that could be feet. The hips and their ancestors cannot. Nor, if there are
 * meshes, can joints that move no vertices: IK targets, poles and other controls. */
static void mark_limbs(foot_survey *s) {
    int meshed = 0;
    for (int i = 0; i < s->input->joint_count; i++)
        meshed += survey_joint(s, i)->is_free && survey_joint(s, i)->has_mesh;
    s->has_soles = meshed > 1;
    s->band = (s->has_soles ? GT_SOLE_BAND : GT_JOINT_BAND) * s->input->height;
    for (int i = 0; i < s->input->joint_count; i++) {
        surveyed_joint *part = survey_joint(s, i);
        part->is_limb = part->is_free && (part->has_mesh || !s->has_soles);
    }
}

/* Records one pose, and returns the height of its lowest limb. */
static double survey_pose(foot_survey *s, const gt_poser *poser, int pose) {
    double least = INFINITY;
    for (int i = 0; i < s->input->joint_count; i++) {
        surveyed_joint *part = survey_joint(s, i);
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
static double ground_of_rest_feet(const foot_survey *s) {
    double lowest = INFINITY;
    for (int i = 0; i < s->input->joint_count; i++) {
        const surveyed_joint *part = survey_joint(s, i);
        if (part->is_limb && part->rest_height < s->rest_ground + s->band)
            lowest = gt_min(lowest, part->lowest);
    }
    bool on_floor =
        s->has_soles && fabs(s->rest_ground) < s->band && lowest < s->rest_ground + s->band;
    return on_floor ? lowest : -INFINITY;
}

static void sum_up_poses(foot_survey *s, const double *least) {
    double fraction = 1.0 / s->pose_count;
    s->ground = INFINITY;
    for (int pose = 0; pose < s->pose_count; pose++)
        s->ground = gt_min(s->ground, least[pose]);
    s->ground = gt_max(s->ground, ground_of_rest_feet(s));
    double band = GT_SOLE_BAND * s->input->height;
    for (int i = 0; i < s->input->joint_count; i++) {
        surveyed_joint *part = survey_joint(s, i);
        bool pierces = part->lowest < s->ground - 2 * band;
        for (int pose = 0; part->is_limb && pose < s->pose_count; pose++) {
            double height = part->path[pose].y;
            if (height < least[pose] + s->band) part->low_fraction += fraction;
            if (height < s->ground + band && !pierces) part->grounded += fraction;
        }
    }
}

static gait_status survey_clip_poses(foot_survey *s, gt_poser *poser, gt_arena *arena,
                                     gait_error *error) {
    const gt_analysis_input *input = s->input;
    double duration = input->to - input->from;
    double least[MAX_SURVEY_POSES];
    s->pose_count = (int)gt_clamp(duration * POSES_PER_SECOND, MIN_SURVEY_POSES, MAX_SURVEY_POSES);
    size_t poses = (size_t)s->pose_count;
    gt_vec *paths = GT_ARENA_NEW(arena, gt_vec, (size_t)input->joint_count * poses);
    if (!paths) return GT_NO_MEMORY(error);
    for (int i = 0; i < input->joint_count; i++)
        survey_joint(s, i)->path = paths + (size_t)i * poses;
    gt_poser_select(poser, input->joints, input->joint_count);
    for (int pose = 0; pose < s->pose_count; pose++) {
        gt_poser_seek(poser, input->from + duration * pose / s->pose_count);
        least[pose] = survey_pose(s, poser, pose);
    }
    sum_up_poses(s, least);
    return GAIT_OK;
}

static void find_rest_ground(foot_survey *s) {
    s->rest_ground = INFINITY;
    for (int i = 0; i < s->input->joint_count; i++) {
        const surveyed_joint *part = survey_joint(s, i);
        if (part->is_limb) s->rest_ground = gt_min(s->rest_ground, part->rest_height);
    }
}

/* The rest pose stands if it is upright, and its lowest parts are either on the scene's floor or
 * lowest in the clip too. */
static bool rest_pose_stands(const foot_survey *s) {
    double top = -INFINITY;
    bool stands = s->has_soles && fabs(s->rest_ground) < s->band;
    for (int i = 0; i < s->input->joint_count; i++) {
        const surveyed_joint *part = survey_joint(s, i);
        top = gt_max(top, gt_poser_position(s->rest, s->input->joints[i]).y);
        stands |= part->low_fraction > 0 && part->rest_height < s->rest_ground + s->band;
    }
    return stands && top - s->rest_ground > MIN_STANDING_HEIGHT * s->input->height;
}

/* A body may have no twins, which is no error. */
static gait_status find_twins(foot_survey *survey, gt_arena *arena, gait_error *error) {
    const gt_figure *figure = &survey->input->body.figure;
    gt_sides sides = {.partners = survey->twins};
    gait_status status = gt_figure_find_sides(figure, NULL, 0, arena, &sides, NULL);
    return status == GAIT_ERROR_MEMORY ? GT_NO_MEMORY(error) : GAIT_OK;
}

/* Looks at the rest pose, the meshes, and a bounded number of the clip's poses. */
static gait_status take_survey(foot_survey *survey, const gt_analysis_input *input,
                               gt_poser *moving, gt_arena *arena, gait_error *error) {
    const gait_scene *scene = input->scene;
    *survey = (foot_survey){.input = input, .rest = &input->body.standing};
    survey->parts = GT_ARENA_NEW(arena, surveyed_joint, scene->node_count);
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

/* Choosing the feet. No names are read: feet are the ends of limbs that the body stands on. */

/* A joint that moves less than this, in character heights, is static. */
static const double STATIC_JOINT_REACH = 0.02;
/* A foot bears weight for at least this fraction of a clip. */
static const double MIN_BEARING_FRACTION = 0.15;
static const double HIGHEST_ANKLE =
    /* A leg whose joints all stay higher than this, in character heights, has no foot joint. */
    0.1;

/* A path is flat if it stays within this many character heights of its lowest point for this
 * fraction of the clip. */
static const double FLAT_PATH_BAND = 0.003;
static const double FLAT_PATH_FRACTION = 0.35;

static bool is_foot_part(const surveyed_joint *part) {
    return part->ankle != GAIT_NONE;
}

/* Whether the body stands on a part. A rig's feet are those of its rest pose, so that all its
 * clips agree on them and a fall adds no elbows. There are two exceptions: a cycle may walk on
 * more limbs, and a rest pose may be no standing figure at all. */
static bool bears_weight(const foot_survey *s, const surveyed_joint *part) {
    if (!s->stands_at_rest) return part->low_fraction >= MIN_BEARING_FRACTION;
    double size = GT_FOOT_SIZE * s->input->height;
    if (part->rest_height < s->rest_ground + s->band) return true;
    if (part->grounded < MIN_BEARING_FRACTION || !(part->under_hips || part->has_mesh))
        return false;
    bool lifted_at_rest = !part->under_hips && part->rest_height < s->rest_ground + size;
    return lifted_at_rest || (s->input->loops && part->reach > size);
}

/* The twin of a foot is a foot too, even if the rest pose has it lifted in mid-step. */
static void mark_twins(foot_survey *s) {
    for (int i = 0; i < s->input->joint_count; i++) {
        int twin = s->twins[s->input->joints[i]];
        if (is_foot_part(survey_joint(s, i)) && twin != GAIT_NONE && twin != s->input->joints[i] &&
            s->parts[twin].is_limb)
            s->parts[twin].ankle = twin;
    }
}

/* Many rigs have both legs and separate foot nodes beside the hips; this keeps only one of the
 * two. If those nodes have meshes, they are the feet, and shins that reach as low are not. If
 * not, they are IK controls when the legs reach the ground themselves, or when they are static
 * while two other feet move. */
static void drop_doubles(foot_survey *s) {
    double height = s->input->height;
    double legs = INFINITY;
    double others = INFINITY;
    int moving = 0;
    int meshed = 0;
    for (int i = 0; i < s->input->joint_count; i++) {
        const surveyed_joint *part = survey_joint(s, i);
        if (!is_foot_part(part)) continue;
        int parent = s->input->scene->nodes[s->input->joints[i]].parent;
        bool is_toe = parent != GAIT_NONE && is_foot_part(&s->parts[parent]);
        moving += !is_toe && part->bends && part->reach > STATIC_JOINT_REACH * height;
        meshed += !part->under_hips && part->has_mesh;
        if (part->under_hips) legs = gt_min(legs, part->lowest);
        if (!part->under_hips) others = gt_min(others, part->lowest);
    }
    for (int i = 0; i < s->input->joint_count; i++) {
        surveyed_joint *part = survey_joint(s, i);
        bool sits =
            moving > 1 &&
            (!part->bends || (!part->under_hips && part->reach <= STATIC_JOINT_REACH * height));
        bool doubles = part->under_hips ? meshed > 1 : !part->has_mesh && legs < others + s->band;
        if (doubles || (sits && !part->has_mesh)) part->ankle = GAIT_NONE;
    }
}

/* The highest joint of the foot that a node is part of. Toes share the ankle that they hang from,
 * but legs do not share the hips. */
static int ankle_of(const foot_survey *s, int node) {
    int up = s->input->scene->nodes[node].parent;
    if (up == GAIT_NONE) return node;
    if (is_foot_part(&s->parts[up])) return s->parts[up].ankle;
    gt_vec above = gt_poser_position(s->rest, up);
    double size = GT_FOOT_SIZE * s->input->height;
    bool joins = s->parts[up].under_hips && above.y < s->rest_ground + size &&
                 gt_vec_distance(above, gt_poser_position(s->rest, node)) < size;
    return joins ? up : node;
}

/* A hand that bears weight is one foot, although each finger reaches the ground separately. */
static void join_fingers(foot_survey *s) {
    const gt_scene_node *nodes = s->input->scene->nodes;
    double size = GT_FOOT_SIZE * s->input->height;
    for (int i = 0; i < s->input->joint_count; i++) {
        int hand = s->input->joints[i];
        int first = GAIT_NONE;
        gt_vec wrist = gt_poser_position(s->rest, hand);
        if (!s->parts[hand].is_limb || !s->parts[hand].under_hips ||
            wrist.y < s->rest_ground + 2 * size)
            continue;
        int fingers = 0;
        for (int j = i + 1; j < s->input->joint_count; j++)
            fingers += nodes[s->input->joints[j]].parent == hand;
        for (int j = i + 1; fingers > 2 && j < s->input->joint_count; j++) {
            int joint = s->input->joints[j];
            if (!gt_scene_is_in_subtree(s->input->scene, joint, hand)) break;
            if (gt_vec_distance(gt_poser_position(s->rest, joint), wrist) > size) fingers = 0;
            if (is_foot_part(&s->parts[joint])) first = joint;
        }
        if (fingers <= 2 || first == GAIT_NONE) continue;
        for (int j = i; j < s->input->joint_count; j++) {
            int joint = s->input->joints[j];
            if (!gt_scene_is_in_subtree(s->input->scene, joint, hand)) break;
            if (joint == hand || is_foot_part(&s->parts[joint])) s->parts[joint].ankle = hand;
        }
    }
}

static void drop_foot(foot_survey *s, int ankle) {
    for (int i = 0; i < s->input->joint_count; i++)
        if (survey_joint(s, i)->ankle == ankle) survey_joint(s, i)->ankle = GAIT_NONE;
}

/* A belly may be as low as the feet. It is no foot, because whole legs hang from it. */
static void drop_bellies(foot_survey *s) {
    const gt_scene_node *nodes = s->input->scene->nodes;
    for (int i = 0; i < s->input->joint_count; i++) {
        int ankle = survey_joint(s, i)->ankle;
        if (ankle == GAIT_NONE) continue;
        for (int up = nodes[ankle].parent; up != GAIT_NONE; up = nodes[up].parent)
            if (is_foot_part(&s->parts[up])) drop_foot(s, s->parts[up].ankle);
    }
}

/* Legs come in pairs, so a limb with no partner among paired ones is a tail. */
static void drop_tails(foot_survey *s) {
    const int *joints = s->input->joints;
    bool any_pair = false;
    for (int i = 0; i < s->input->joint_count; i++) {
        int ankle = survey_joint(s, i)->ankle;
        for (int j = 0; ankle != GAIT_NONE && j < s->input->joint_count; j++) {
            int other = survey_joint(s, j)->ankle;
            if (other == GAIT_NONE || other == ankle) continue;
            if (s->parts[ankle].depth == s->parts[other].depth ||
                s->twins[joints[i]] == joints[j]) {
                s->parts[ankle].paired = true;
                any_pair = true;
            }
        }
    }
    for (int i = 0; any_pair && i < s->input->joint_count; i++) {
        surveyed_joint *part = survey_joint(s, i);
        if (is_foot_part(part) && part->under_hips && !s->parts[part->ankle].paired)
            part->ankle = GAIT_NONE;
    }
}

/* The floor's height in the clip. Soles may sink below the floor that the rest pose stands on,
 * which does not lower it. */
static double survey_floor(const foot_survey *s) {
    bool sunk = s->stands_at_rest && s->ground < s->rest_ground &&
                s->ground > s->rest_ground - GT_FOOT_SIZE * s->input->height;
    return sunk ? s->rest_ground : s->ground;
}

static void mark_pivots(foot_survey *s) {
    double band = GT_JOINT_BAND * s->input->height;
    double lowest = INFINITY;
    for (int i = 0; i < s->input->joint_count; i++)
        if (is_foot_part(survey_joint(s, i)))
            lowest = gt_min(lowest, survey_joint(s, i)->lowest_joint);
    if (lowest > survey_floor(s) + HIGHEST_ANKLE * s->input->height) return;
    for (int i = 0; i < s->input->joint_count; i++) {
        surveyed_joint *part = survey_joint(s, i);
        part->is_pivot = is_foot_part(part) && part->lowest_joint < lowest + band;
        if (part->is_pivot) s->parts[part->ankle].has_pivot = true;
    }
}

static double mean_gap(const foot_survey *s, const surveyed_joint *a, const surveyed_joint *b) {
    double gap = 0;
    for (int pose = 0; pose < s->pose_count; pose++)
        gap += gt_vec_distance(a->path[pose], b->path[pose]);
    return gap / s->pose_count;
}

/* Whether a part was animated to lie at one height for much of the clip. */
static bool has_flat_path(const foot_survey *s, const surveyed_joint *part) {
    int flat = 0;
    for (int pose = 0; pose < s->pose_count; pose++)
        flat += part->path[pose].y < part->lowest + FLAT_PATH_BAND * s->input->height;
    return flat > FLAT_PATH_FRACTION * s->pose_count;
}

/* The ankle of the foot that a joint stays closest to, or GAIT_NONE. */
static int nearest_foot(const foot_survey *s, const surveyed_joint *joint) {
    int ankle = GAIT_NONE;
    double nearest = INFINITY;
    for (int i = 0; i < s->input->joint_count; i++) {
        const surveyed_joint *part = survey_joint(s, i);
        if (!is_foot_part(part) || !part->is_limb) continue;
        double gap = mean_gap(s, joint, part);
        if (gap < nearest) ankle = part->ankle;
        nearest = gt_min(nearest, gap);
    }
    return ankle;
}

/* Animators pin joints to the ground, and often joints with no mesh: the tip of a toe, or the IK
 * target of a leg that has no ankle or follows it loosely. Such a handle becomes part of the
 * foot whose sole it stays close to. */
static void adopt_handles(foot_survey *s) {
    double height = s->input->height;
    for (int i = 0; i < s->input->joint_count; i++) {
        surveyed_joint *handle = survey_joint(s, i);
        if (handle->is_limb || !handle->bends) continue;
        if (handle->lowest > survey_floor(s) + GT_JOINT_BAND * height) continue;
        int parent = s->input->scene->nodes[s->input->joints[i]].parent;
        double nearest = gt_min(2 * GT_FOOT_SIZE * height, handle->reach);
        int foot = nearest_foot(s, handle);
        for (int j = 0; j < s->input->joint_count; j++) {
            const surveyed_joint *part = survey_joint(s, j);
            if (!is_foot_part(part) || !part->is_limb || part->ankle != foot) continue;
            bool needed = !s->parts[part->ankle].has_pivot ||
                          (has_flat_path(s, handle) && !has_flat_path(s, part));
            if (s->input->joints[j] != parent && !needed) continue;
            double gap = mean_gap(s, handle, part);
            if (gap < nearest) handle->ankle = part->ankle;
            nearest = gt_min(nearest, gap);
        }
    }
}

/* Sets `ankle` for the parts that are feet. */
static void choose_feet(foot_survey *s) {
    for (int i = 0; i < s->input->joint_count; i++) {
        surveyed_joint *part = survey_joint(s, i);
        if (part->is_limb && bears_weight(s, part)) part->ankle = s->input->joints[i];
    }
    mark_twins(s);
    drop_doubles(s);
    for (int i = 0; i < s->input->joint_count; i++)
        if (is_foot_part(survey_joint(s, i)))
            survey_joint(s, i)->ankle = ankle_of(s, s->input->joints[i]);
    join_fingers(s);
    drop_bellies(s);
    drop_tails(s);
    mark_pivots(s);
    if (s->has_soles) adopt_handles(s);
}

/* Giving each foot its contact points and its contact. */

static void add_contact_point(gt_feet *feet, gt_contact_point point) {
    if (feet->point_count < GT_MAX_CONTACT_POINTS) feet->points[feet->point_count++] = point;
}

/* The point that a foot stands on: the middle of a sole, or the joint itself. */
static gt_contact contact_of_point(const gt_contact_point *point) {
    gt_vec sum = {0, 0, 0};
    for (int i = 0; i < point->rim_count; i++)
        sum = gt_vec_add(sum, point->rim[i]);
    return (gt_contact){point->node, gt_vec_floats(gt_vec_scale(sum, 1.0 / point->rim_count))};
}

/* A bone touches the ground with its sole. Its joint is a contact point too if it comes near the
 * ground, because animators pin joints. */
static void add_foot_bone(const foot_survey *s, gt_feet *feet, int node, bool starts_foot) {
    if (feet->point_count == GT_MAX_CONTACT_POINTS) return;
    feet->foot_count += starts_foot;
    const surveyed_joint *part = &s->parts[node];
    gt_contact_point joint = {.node = node, .foot = feet->foot_count - 1, .rim_count = 1};
    gt_contact_point sole = joint;
    if (gt_rest_mesh_rim(&s->rest_mesh, s->rest, node, sole.rim)) {
        sole.kind = GT_POINT_SOLE;
        sole.rim_count = GT_SOLE_POINTS;
    }
    if (starts_foot) feet->contacts[joint.foot] = contact_of_point(&sole);
    if (s->has_soles) joint.kind = GT_POINT_PIVOT;
    if (sole.kind == GT_POINT_SOLE) add_contact_point(feet, sole);
    if (sole.kind != GT_POINT_SOLE || part->is_pivot) add_contact_point(feet, joint);
}

/* Adds a foot's limbs first, so that the highest of them names the foot, and then its handles. */
static void add_chosen_foot(const foot_survey *s, gt_feet *feet, int ankle) {
    int first_point = feet->point_count;
    for (int handles = 0; handles < 2; handles++)
        for (int i = 0; i < s->input->joint_count; i++) {
            surveyed_joint *part = survey_joint(s, i);
            if (part->ankle != ankle || part->is_limb == handles) continue;
            add_foot_bone(s, feet, s->input->joints[i], feet->point_count == first_point);
            part->ankle = GAIT_NONE;
        }
}

gait_status gt_feet_find(gt_feet *feet, gt_poser *poser, gt_arena *arena, gt_arena *scratch,
                         gait_error *error) {
    const gt_analysis_input *input = feet->input;
    foot_survey survey;
    GT_TRY(take_survey(&survey, input, poser, scratch, error));
    int bones =
        gt_imin(gt_imax(input->joint_count, input->options.contact_count), GT_MAX_CONTACT_POINTS);
    feet->points = GT_ARENA_NEW(arena, gt_contact_point, 2 * bones);
    feet->contacts = GT_ARENA_NEW(arena, gt_contact, bones);
    if (!feet->points || !feet->contacts) return GT_NO_MEMORY(error);
    bool on_floor = survey.has_soles && fabs(survey.rest_ground) < survey.band;
    feet->floor = on_floor && survey.stands_at_rest ? survey.rest_ground : INFINITY;
    for (int i = 0; i < input->options.contact_count; i++)
        add_foot_bone(&survey, feet, input->options.contact_nodes[i], true);
    if (input->options.contact_count) return GAIT_OK;
    choose_feet(&survey);
    for (int i = 0; i < input->joint_count && feet->point_count < GT_MAX_CONTACT_POINTS; i++) {
        const surveyed_joint *part = survey_joint(&survey, i);
        if (part->is_limb && part->ankle != GAIT_NONE) add_chosen_foot(&survey, feet, part->ankle);
    }
    return GAIT_OK;
}
