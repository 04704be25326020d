/* Chooses the feet with no names: they are the ends of limbs that the body stands on. */
#include "extract/survey.h"

static const double STILL = 0.02;   /* heights: a joint that moves less just sits there */
static const double TWIN = 0.01;    /* heights by which mirrored bones may differ */
static const double BEARING = 0.15; /* the least share of a clip for which a foot is down */
static const double HIGHEST_ANKLE =
    0.1; /* heights: a leg whose joints stay higher has no foot joint */

/* A path is flat if it is within this many heights of its lowest for this share of the clip. */
static const double FLAT = 0.003;
static const double FLAT_SHARE = 0.35;

static bool is_foot(const gt_surveyed_joint *part) {
    return part->ankle != GAIT_NONE;
}

/* A rig's feet are those of its rest pose, so that its clips agree on them and a fall adds no
 * elbows. A cycle may walk on more, and a rest pose may be no standing figure at all. */
static bool stands_on(const gt_survey *s, const gt_surveyed_joint *part) {
    if (!s->stands_at_rest) return part->low_share >= BEARING;
    double size = GT_FOOT_SIZE * s->subject->height;
    if (part->rest_height < s->rest_ground + s->band) return true;
    if (part->grounded < BEARING || !(part->under_hips || part->has_flesh)) return false;
    bool lifted_at_rest = !part->under_hips && part->rest_height < s->rest_ground + size;
    return lifted_at_rest || (s->subject->loops && part->reach > size);
}

static double bone_length(const gt_survey *s, int node) {
    return gt_vec_distance(gt_poser_position(s->rest, node),
                           gt_poser_parent_world(s->rest, node)->origin);
}

/* Whether two joints end chains of bones of the same lengths, as a left and a right foot do. */
static bool are_twins(const gt_survey *s, int a, int b) {
    const gt_scene_node *nodes = s->subject->scene->nodes;
    if (s->parts[a].depth != s->parts[b].depth || nodes[a].parent == nodes[b].parent) return false;
    for (; a != b; a = nodes[a].parent, b = nodes[b].parent)
        if (fabs(bone_length(s, a) - bone_length(s, b)) > TWIN * s->subject->height) return false;
    return true;
}

/* A rest pose may be in mid-step. */
static void mark_twins(gt_survey *s) {
    const int *joints = s->subject->joints;
    for (int i = 0; i < s->subject->joint_count; i++)
        for (int j = 0; is_foot(gt_survey_joint(s, i)) && j < s->subject->joint_count; j++)
            if (gt_survey_joint(s, j)->is_limb && are_twins(s, joints[i], joints[j]))
                gt_survey_joint(s, j)->ankle = joints[j];
}

/* Many rigs keep something beside the hips. With flesh it is the feet, and shins that reach as low
 * are not. Without, it is a control if the legs reach the ground themselves, or if it has no life
 * of its own while two others have. */
static void drop_doubles(gt_survey *s) {
    double height = s->subject->height, legs = INFINITY, others = INFINITY;
    int moving = 0, fleshy = 0;
    for (int i = 0; i < s->subject->joint_count; i++) {
        const gt_surveyed_joint *part = gt_survey_joint(s, i);
        if (!is_foot(part)) continue;
        int parent = s->subject->scene->nodes[s->subject->joints[i]].parent;
        bool is_toe = parent != GAIT_NONE && is_foot(&s->parts[parent]);
        moving += !is_toe && part->bends && part->reach > STILL * height;
        fleshy += !part->under_hips && part->has_flesh;
        if (part->under_hips) legs = gt_min(legs, part->lowest);
        if (!part->under_hips) others = gt_min(others, part->lowest);
    }
    for (int i = 0; i < s->subject->joint_count; i++) {
        gt_surveyed_joint *part = gt_survey_joint(s, i);
        bool sits =
            moving > 1 && (!part->bends || (!part->under_hips && part->reach <= STILL * height));
        bool doubles = part->under_hips ? fleshy > 1 : !part->has_flesh && legs < others + s->band;
        if (doubles || (sits && !part->has_flesh)) part->ankle = GAIT_NONE;
    }
}

/* The highest joint of the foot that a node is part of. Toes share the ankle that they hang from,
 * but legs do not share the hips. */
static int ankle_of(const gt_survey *s, int node) {
    int up = s->subject->scene->nodes[node].parent;
    if (up == GAIT_NONE) return node;
    if (is_foot(&s->parts[up])) return s->parts[up].ankle;
    gt_vec above = gt_poser_position(s->rest, up);
    double size = GT_FOOT_SIZE * s->subject->height;
    bool joins = s->parts[up].under_hips && above.y < s->rest_ground + size &&
                 gt_vec_distance(above, gt_poser_position(s->rest, node)) < size;
    return joins ? up : node;
}

/* A hand that bears weight is one foot, though each finger reaches the ground by itself. */
static void join_fingers(gt_survey *s) {
    const gt_scene_node *nodes = s->subject->scene->nodes;
    double size = GT_FOOT_SIZE * s->subject->height;
    for (int i = 0; i < s->subject->joint_count; i++) {
        int hand = s->subject->joints[i], first = GAIT_NONE;
        gt_vec wrist = gt_poser_position(s->rest, hand);
        if (!s->parts[hand].is_limb || !s->parts[hand].under_hips ||
            wrist.y < s->rest_ground + 2 * size)
            continue;
        int fingers = 0;
        for (int j = i + 1; j < s->subject->joint_count; j++)
            fingers += nodes[s->subject->joints[j]].parent == hand;
        for (int j = i + 1; fingers > 2 && j < s->subject->joint_count; j++) {
            int joint = s->subject->joints[j];
            if (!gt_scene_is_under(s->subject->scene, joint, hand)) break;
            if (gt_vec_distance(gt_poser_position(s->rest, joint), wrist) > size) fingers = 0;
            if (is_foot(&s->parts[joint])) first = joint;
        }
        if (fingers <= 2 || first == GAIT_NONE) continue;
        for (int j = i; j < s->subject->joint_count; j++) {
            int joint = s->subject->joints[j];
            if (!gt_scene_is_under(s->subject->scene, joint, hand)) break;
            if (joint == hand || is_foot(&s->parts[joint])) s->parts[joint].ankle = hand;
        }
    }
}

static void drop_foot(gt_survey *s, int ankle) {
    for (int i = 0; i < s->subject->joint_count; i++)
        if (gt_survey_joint(s, i)->ankle == ankle) gt_survey_joint(s, i)->ankle = GAIT_NONE;
}

/* A belly may be as low as the feet, but whole legs hang from it. */
static void drop_bellies(gt_survey *s) {
    const gt_scene_node *nodes = s->subject->scene->nodes;
    for (int i = 0; i < s->subject->joint_count; i++) {
        int ankle = gt_survey_joint(s, i)->ankle;
        if (ankle == GAIT_NONE) continue;
        for (int up = nodes[ankle].parent; up != GAIT_NONE; up = nodes[up].parent)
            if (is_foot(&s->parts[up])) drop_foot(s, s->parts[up].ankle);
    }
}

/* Legs come in pairs, so among them a tail is the odd one out. */
static void drop_tails(gt_survey *s) {
    const int *joints = s->subject->joints;
    bool any_pair = false;
    for (int i = 0; i < s->subject->joint_count; i++) {
        int ankle = gt_survey_joint(s, i)->ankle;
        for (int j = 0; ankle != GAIT_NONE && j < s->subject->joint_count; j++) {
            int other = gt_survey_joint(s, j)->ankle;
            if (other == GAIT_NONE || other == ankle) continue;
            if (s->parts[ankle].depth == s->parts[other].depth ||
                are_twins(s, joints[i], joints[j]))
                any_pair = s->parts[ankle].paired = true;
        }
    }
    for (int i = 0; any_pair && i < s->subject->joint_count; i++) {
        gt_surveyed_joint *part = gt_survey_joint(s, i);
        if (is_foot(part) && part->under_hips && !s->parts[part->ankle].paired)
            part->ankle = GAIT_NONE;
    }
}

/* Soles may sink into the floor that the rest pose stands on. */
static double floor_of(const gt_survey *s) {
    bool sunk = s->stands_at_rest && s->ground < s->rest_ground &&
                s->ground > s->rest_ground - GT_FOOT_SIZE * s->subject->height;
    return sunk ? s->rest_ground : s->ground;
}

static void mark_pivots(gt_survey *s) {
    double band = GT_JOINT_BAND * s->subject->height, lowest = INFINITY;
    for (int i = 0; i < s->subject->joint_count; i++)
        if (is_foot(gt_survey_joint(s, i)))
            lowest = gt_min(lowest, gt_survey_joint(s, i)->lowest_joint);
    if (lowest > floor_of(s) + HIGHEST_ANKLE * s->subject->height) return;
    for (int i = 0; i < s->subject->joint_count; i++) {
        gt_surveyed_joint *part = gt_survey_joint(s, i);
        part->is_pivot = is_foot(part) && part->lowest_joint < lowest + band;
        if (part->is_pivot) s->parts[part->ankle].has_pivot = true;
    }
}

static double mean_gap(const gt_survey *s, const gt_surveyed_joint *a, const gt_surveyed_joint *b) {
    double gap = 0;
    for (int pose = 0; pose < s->pose_count; pose++)
        gap += gt_vec_distance(a->path[pose], b->path[pose]);
    return gap / s->pose_count;
}

/* Whether a part was keyed to lie at one height for a good share of the clip. */
static bool is_flat(const gt_survey *s, const gt_surveyed_joint *part) {
    int flat = 0;
    for (int pose = 0; pose < s->pose_count; pose++)
        flat += part->path[pose].y < part->lowest + FLAT * s->subject->height;
    return flat > FLAT_SHARE * s->pose_count;
}

/* It is joints that animators pin, and often those with no mesh: the tip of a toe, or the target
 * that a leg reaches for, where the leg has no ankle or follows it loosely. One that keeps close to
 * a sole is part of its foot. */
static void adopt_handles(gt_survey *s) {
    double height = s->subject->height;
    for (int i = 0; i < s->subject->joint_count; i++) {
        gt_surveyed_joint *handle = gt_survey_joint(s, i);
        if (handle->is_limb || !handle->bends) continue;
        if (handle->lowest > floor_of(s) + GT_JOINT_BAND * height) continue;
        int parent = s->subject->scene->nodes[s->subject->joints[i]].parent;
        double nearest = gt_min(2 * GT_FOOT_SIZE * height, handle->reach);
        for (int j = 0; j < s->subject->joint_count; j++) {
            const gt_surveyed_joint *part = gt_survey_joint(s, j);
            if (!is_foot(part) || !part->is_limb) continue;
            bool needed =
                !s->parts[part->ankle].has_pivot || (is_flat(s, handle) && !is_flat(s, part));
            if (s->subject->joints[j] != parent && !needed) continue;
            double gap = mean_gap(s, handle, part);
            if (gap < nearest) handle->ankle = part->ankle;
            nearest = gt_min(nearest, gap);
        }
    }
}

void gt_survey_choose_feet(gt_survey *s) {
    for (int i = 0; i < s->subject->joint_count; i++) {
        gt_surveyed_joint *part = gt_survey_joint(s, i);
        if (part->is_limb && stands_on(s, part)) part->ankle = s->subject->joints[i];
    }
    mark_twins(s);
    drop_doubles(s);
    for (int i = 0; i < s->subject->joint_count; i++)
        if (is_foot(gt_survey_joint(s, i)))
            gt_survey_joint(s, i)->ankle = ankle_of(s, s->subject->joints[i]);
    join_fingers(s);
    drop_bellies(s);
    drop_tails(s);
    mark_pivots(s);
    if (s->has_soles) adopt_handles(s);
}
