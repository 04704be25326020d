/* Finds which limbs bear the body's weight in one clip, and gives each such foot its contact
 * points. src/rig builds the legs from the feet that are found here. */
#include "feet/solver.h"
#include "feet/survey.h"

/* Choosing the feet. No names are read: feet are the ends of limbs that the body stands on. */

/* A joint that moves less than this, in character heights, is static. */
static const double STATIC_JOINT_REACH = 0.02;
/* A leg whose joints all stay higher than this, in character heights, has no foot joint. */
static const double HIGHEST_ANKLE = 0.1;
/* A knee is higher than this, and its shin drops by this many times its horizontal length. */
static const double LOWEST_KNEE = 0.15;
static const double STEEP_SHIN = 2;

/* A path is flat if it stays within this many character heights of its lowest point for this
 * fraction of the clip. */
static const double FLAT_PATH_BAND = 0.003;
static const double FLAT_PATH_FRACTION = 0.35;

/* Hips that come lower than this fraction of their standing height lie on the floor. */
static const double PRONE_HEIGHT = 0.3;
/* Arms that pull such a body sweep this many times as far as its feet do, and are on the floor for
 * this fraction of the time. */
static const double PULLING_SWEEP = 1.5;
static const double PULLING_FRACTION = 0.5;

static bool is_foot_part(const gt_surveyed_joint *part) {
    return part->ankle != GAIT_NONE;
}

/* Whether the body stands on a part. A rig's feet are those of its rest pose, so that all its
 * clips agree on them and a fall adds no elbows. There are two exceptions: a cycle may walk on
 * more limbs, and a rest pose may be no standing figure at all. */
static bool bears_weight(const gt_foot_survey *s, const gt_surveyed_joint *part) {
    if (!s->stands_at_rest) return part->low_fraction >= GT_BEARING_FRACTION;
    double size = GT_FOOT_SIZE * s->input->height;
    if (part->rest_height < s->rest_ground + s->band) return true;
    if (part->grounded < GT_BEARING_FRACTION || !(part->under_hips || part->has_mesh)) return false;
    bool lifted_at_rest = !part->under_hips && part->rest_height < s->rest_ground + size;
    return lifted_at_rest || (s->input->loops && part->reach > size);
}

/* The twin of a foot is a foot too, even if the rest pose has it lifted in mid-step. */
static void mark_twins(gt_foot_survey *s) {
    for (int i = 0; i < s->input->joint_count; i++) {
        int twin = s->twins[s->input->joints[i]];
        if (is_foot_part(gt_survey_joint(s, i)) && twin != GAIT_NONE &&
            twin != s->input->joints[i] && s->parts[twin].is_limb)
            s->parts[twin].ankle = twin;
    }
}

/* Whether a bone's sole is far below its joint, as that of a shin with no foot is. Its joint is a
 * knee, however low a crouch brings it. */
static bool is_peg(const gt_foot_survey *s, int node) {
    return gt_poser_position(s->rest, node).y - s->parts[node].rest_height >
           LOWEST_KNEE * s->input->height;
}

/* Blocks that serve as legs are often set at uneven heights. One that hangs beside a foot, and
 * nearly as low, is a foot too. */
static void mark_uneven_pegs(gt_foot_survey *s) {
    const gt_analysis_input *input = s->input;
    int body = GAIT_NONE;
    for (int i = 0; i < input->joint_count; i++)
        if (is_foot_part(gt_survey_joint(s, i)) && is_peg(s, input->joints[i]))
            body = input->scene->nodes[input->joints[i]].parent;
    for (int i = 0; body != GAIT_NONE && i < input->joint_count; i++) {
        gt_surveyed_joint *part = gt_survey_joint(s, i);
        if (part->is_limb && input->scene->nodes[input->joints[i]].parent == body &&
            is_peg(s, input->joints[i]) &&
            part->rest_height < s->rest_ground + GT_FOOT_SIZE * input->height)
            part->ankle = input->joints[i];
    }
}

/* Many rigs have both legs and separate foot nodes beside the hips; this keeps only one of the
 * two. If those nodes have meshes, they are the feet, and shins that reach as low are not. If
 * not, they are IK controls when the legs reach the ground themselves, or when they are static
 * while two other feet move. */
static void drop_doubles(gt_foot_survey *s) {
    double height = s->input->height;
    double legs = INFINITY;
    double others = INFINITY;
    int moving = 0;
    int meshed = 0;
    for (int i = 0; i < s->input->joint_count; i++) {
        const gt_surveyed_joint *part = gt_survey_joint(s, i);
        if (!is_foot_part(part)) continue;
        int parent = s->input->scene->nodes[s->input->joints[i]].parent;
        bool is_toe = parent != GAIT_NONE && is_foot_part(&s->parts[parent]);
        moving += !is_toe && part->bends && part->reach > STATIC_JOINT_REACH * height;
        meshed += !part->under_hips && part->has_mesh;
        if (part->under_hips) legs = gt_min(legs, part->lowest);
        if (!part->under_hips) others = gt_min(others, part->lowest);
    }
    for (int i = 0; i < s->input->joint_count; i++) {
        gt_surveyed_joint *part = gt_survey_joint(s, i);
        bool sits =
            moving > 1 &&
            (!part->bends || (!part->under_hips && part->reach <= STATIC_JOINT_REACH * height));
        bool doubles = part->under_hips ? meshed > 1 : !part->has_mesh && legs < others + s->band;
        if (doubles || (sits && !part->has_mesh)) part->ankle = GAIT_NONE;
    }
}

/* How far a part ranges along the ground: the diagonal of its path's bounding box. */
static double sweep_of(const gt_foot_survey *s, const gt_surveyed_joint *part) {
    gt_vec low = part->path[0];
    gt_vec high = low;
    for (int pose = 1; pose < s->pose_count; pose++) {
        gt_vec at = part->path[pose];
        low = (gt_vec){gt_min(low.x, at.x), 0, gt_min(low.z, at.z)};
        high = (gt_vec){gt_max(high.x, at.x), 0, gt_max(high.z, at.z)};
    }
    return gt_flat_length(gt_vec_sub(high, low));
}

/* The fraction of the clip that a part spends on the floor that the rest pose stands on. */
static double fraction_on_floor(const gt_foot_survey *s, const gt_surveyed_joint *part) {
    int count = 0;
    for (int pose = 0; pose < s->pose_count; pose++)
        count += fabs(part->path[pose].y - s->rest_ground) < GT_JOINT_BAND * s->input->height;
    return (double)count / s->pose_count;
}

static bool is_rest_foot(const gt_foot_survey *s, const gt_surveyed_joint *part) {
    return part->is_limb && part->rest_height < s->rest_ground + s->band;
}

/* A body that lies on the floor may pull itself along by its arms, and drag its legs. Dragged feet
 * are always down, and would outvote the hands. So the hands become the only feet. */
static void prefer_pulling_arms(gt_foot_survey *s) {
    const gt_analysis_input *input = s->input;
    const gt_surveyed_joint *hips = &s->parts[input->hips];
    bool lies = hips->lowest - s->rest_ground < PRONE_HEIGHT * (hips->rest_height - s->rest_ground);
    if (!input->loops || !s->stands_at_rest || !lies) return;
    double least_sweep = GT_FOOT_SIZE * input->height;
    for (int i = 0; i < input->joint_count; i++)
        if (is_rest_foot(s, gt_survey_joint(s, i)))
            least_sweep = gt_max(least_sweep, PULLING_SWEEP * sweep_of(s, gt_survey_joint(s, i)));
    bool pulls = false;
    for (int i = 0; i < input->joint_count; i++) {
        gt_surveyed_joint *part = gt_survey_joint(s, i);
        part->pulls = part->is_limb && part->rest_height > hips->rest_height &&
                      sweep_of(s, part) > least_sweep &&
                      fraction_on_floor(s, part) > PULLING_FRACTION;
        pulls |= part->pulls;
    }
    for (int i = 0; pulls && i < input->joint_count; i++)
        gt_survey_joint(s, i)->ankle = gt_survey_joint(s, i)->pulls ? input->joints[i] : GAIT_NONE;
}

/* The highest joint of the foot that a node is part of. Toes share the ankle that they hang from,
 * but legs do not share the hips. */
static int ankle_of(const gt_foot_survey *s, int node) {
    int up = s->input->scene->nodes[node].parent;
    if (up == GAIT_NONE) return node;
    if (is_foot_part(&s->parts[up])) return s->parts[up].ankle;
    gt_vec above = gt_poser_position(s->rest, up);
    double size = GT_FOOT_SIZE * s->input->height;
    bool joins = s->parts[up].under_hips && above.y < s->rest_ground + size &&
                 gt_vec_distance(above, gt_poser_position(s->rest, node)) < size;
    return joins ? up : node;
}

/* A boot that is skinned to the shin reaches the floor too. But a shin goes steeply down from a
 * high knee, to a foot that stands by itself. */
static void drop_shins(gt_foot_survey *s) {
    double highest = s->rest_ground + LOWEST_KNEE * s->input->height;
    for (int i = 0; s->stands_at_rest && i < s->input->joint_count; i++) {
        int foot = s->input->joints[i];
        int knee = s->input->scene->nodes[foot].parent;
        if (knee == GAIT_NONE || !s->parts[foot].has_mesh || !is_rest_foot(s, &s->parts[foot]))
            continue;
        gt_vec top = gt_poser_position(s->rest, knee);
        gt_vec shin = gt_vec_sub(top, gt_poser_position(s->rest, foot));
        if (top.y > highest && shin.y > STEEP_SHIN * gt_flat_length(shin))
            s->parts[knee].ankle = GAIT_NONE;
    }
}

/* A hand that bears weight is one foot, although each finger reaches the ground separately. */
static void join_fingers(gt_foot_survey *s) {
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

static void drop_foot(gt_foot_survey *s, int ankle) {
    for (int i = 0; i < s->input->joint_count; i++)
        if (gt_survey_joint(s, i)->ankle == ankle) gt_survey_joint(s, i)->ankle = GAIT_NONE;
}

/* A belly may be as low as the feet. It is no foot, because whole legs hang from it. */
static void drop_bellies(gt_foot_survey *s) {
    const gt_scene_node *nodes = s->input->scene->nodes;
    for (int i = 0; i < s->input->joint_count; i++) {
        int ankle = gt_survey_joint(s, i)->ankle;
        if (ankle == GAIT_NONE) continue;
        for (int up = nodes[ankle].parent; up != GAIT_NONE; up = nodes[up].parent)
            if (is_foot_part(&s->parts[up])) drop_foot(s, s->parts[up].ankle);
    }
}

/* One foot of a pair may stand on its toe, and the other on the joint above that. */
static bool are_twins_but_for_a_toe(const gt_foot_survey *s, int a, int b) {
    const gt_scene_node *nodes = s->input->scene->nodes;
    return (nodes[b].parent != GAIT_NONE && s->twins[a] == nodes[b].parent) ||
           (nodes[a].parent != GAIT_NONE && s->twins[b] == nodes[a].parent);
}

/* Legs come in pairs, so a limb with no partner among paired ones is a tail. */
static void drop_tails(gt_foot_survey *s) {
    const int *joints = s->input->joints;
    bool any_pair = false;
    for (int i = 0; i < s->input->joint_count; i++) {
        int ankle = gt_survey_joint(s, i)->ankle;
        for (int j = 0; ankle != GAIT_NONE && j < s->input->joint_count; j++) {
            int other = gt_survey_joint(s, j)->ankle;
            if (other == GAIT_NONE || other == ankle) continue;
            if (s->parts[ankle].depth == s->parts[other].depth ||
                s->twins[joints[i]] == joints[j] || are_twins_but_for_a_toe(s, ankle, other)) {
                s->parts[ankle].paired = true;
                any_pair = true;
            }
        }
    }
    for (int i = 0; any_pair && i < s->input->joint_count; i++) {
        gt_surveyed_joint *part = gt_survey_joint(s, i);
        if (is_foot_part(part) && part->under_hips && !s->parts[part->ankle].paired)
            part->ankle = GAIT_NONE;
    }
}

/* The floor's height in the clip. Soles may sink below the floor that the rest pose stands on,
 * which does not lower it. */
static double survey_floor(const gt_foot_survey *s) {
    bool sunk = s->stands_at_rest && s->ground < s->rest_ground &&
                s->ground > s->rest_ground - GT_FOOT_SIZE * s->input->height;
    return sunk ? s->rest_ground : s->ground;
}

static void mark_pivots(gt_foot_survey *s) {
    double band = GT_JOINT_BAND * s->input->height;
    double lowest = INFINITY;
    for (int i = 0; i < s->input->joint_count; i++)
        if (is_foot_part(gt_survey_joint(s, i)))
            lowest = gt_min(lowest, gt_survey_joint(s, i)->lowest_joint);
    if (lowest > survey_floor(s) + HIGHEST_ANKLE * s->input->height) return;
    for (int i = 0; i < s->input->joint_count; i++) {
        gt_surveyed_joint *part = gt_survey_joint(s, i);
        part->is_pivot = is_foot_part(part) && part->lowest_joint < lowest + band &&
                         !is_peg(s, s->input->joints[i]);
        if (part->is_pivot) s->parts[part->ankle].has_pivot = true;
    }
}

static double mean_gap(const gt_foot_survey *s, const gt_surveyed_joint *a,
                       const gt_surveyed_joint *b) {
    double gap = 0;
    for (int pose = 0; pose < s->pose_count; pose++)
        gap += gt_vec_distance(a->path[pose], b->path[pose]);
    return gap / s->pose_count;
}

/* Whether a part was animated to lie at one height for much of the clip. */
static bool has_flat_path(const gt_foot_survey *s, const gt_surveyed_joint *part) {
    int flat = 0;
    for (int pose = 0; pose < s->pose_count; pose++)
        flat += part->path[pose].y < part->lowest + FLAT_PATH_BAND * s->input->height;
    return flat > FLAT_PATH_FRACTION * s->pose_count;
}

/* The ankle of the foot that a joint stays closest to, or GAIT_NONE. */
static int nearest_foot(const gt_foot_survey *s, const gt_surveyed_joint *joint) {
    int ankle = GAIT_NONE;
    double nearest = INFINITY;
    for (int i = 0; i < s->input->joint_count; i++) {
        const gt_surveyed_joint *part = gt_survey_joint(s, i);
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
static void adopt_handles(gt_foot_survey *s) {
    double height = s->input->height;
    for (int i = 0; i < s->input->joint_count; i++) {
        gt_surveyed_joint *handle = gt_survey_joint(s, i);
        if (handle->is_limb || !handle->bends) continue;
        if (handle->lowest > survey_floor(s) + GT_JOINT_BAND * height) continue;
        int parent = s->input->scene->nodes[s->input->joints[i]].parent;
        double nearest = gt_min(2 * GT_FOOT_SIZE * height, handle->reach);
        int foot = nearest_foot(s, handle);
        for (int j = 0; j < s->input->joint_count; j++) {
            const gt_surveyed_joint *part = gt_survey_joint(s, j);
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
static void choose_feet(gt_foot_survey *s) {
    for (int i = 0; i < s->input->joint_count; i++) {
        gt_surveyed_joint *part = gt_survey_joint(s, i);
        if (part->is_limb && bears_weight(s, part)) part->ankle = s->input->joints[i];
    }
    prefer_pulling_arms(s);
    mark_twins(s);
    mark_uneven_pegs(s);
    drop_doubles(s);
    drop_shins(s);
    for (int i = 0; i < s->input->joint_count; i++)
        if (is_foot_part(gt_survey_joint(s, i)))
            gt_survey_joint(s, i)->ankle = ankle_of(s, s->input->joints[i]);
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
static void add_foot_bone(const gt_foot_survey *s, gt_feet *feet, int node, bool starts_foot) {
    if (feet->point_count == GT_MAX_CONTACT_POINTS) return;
    feet->foot_count += starts_foot;
    const gt_surveyed_joint *part = &s->parts[node];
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
static void add_chosen_foot(const gt_foot_survey *s, gt_feet *feet, int ankle) {
    int first_point = feet->point_count;
    for (int handles = 0; handles < 2; handles++)
        for (int i = 0; i < s->input->joint_count; i++) {
            gt_surveyed_joint *part = gt_survey_joint(s, i);
            if (part->ankle != ankle || part->is_limb == handles) continue;
            add_foot_bone(s, feet, s->input->joints[i], feet->point_count == first_point);
            part->ankle = GAIT_NONE;
        }
}

gait_status gt_feet_find(gt_feet *feet, gt_poser *poser, gt_arena *arena, gt_arena *scratch,
                         gait_error *error) {
    const gt_analysis_input *input = feet->input;
    gt_foot_survey survey;
    GT_TRY(gt_survey_feet(&survey, input, poser, scratch, error));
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
        const gt_surveyed_joint *part = gt_survey_joint(&survey, i);
        if (part->is_limb && part->ankle != GAIT_NONE) add_chosen_foot(&survey, feet, part->ankle);
    }
    return GAIT_OK;
}
