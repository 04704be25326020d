/* Finds the fingers of a hand, and which of them is the thumb. */
#include "rig/outline.h"

/* The most joints of a finger that bend. */
enum { FINGER_BONES = 3 };

/* In a rig with no hand joint, a thumb starts within this many forearm lengths of the wrist. */
static const double THUMB_FROM_WRIST = 0.25;

/* Whether a run from the wrist starts with a bone of the palm. One that starts nearer than
 * `at_wrist` does. */
static bool starts_in_palm(const gt_outline *outline, const gt_run *run, gt_vec wrist,
                           double at_wrist) {
    gt_vec first = gt_outline_position(outline, run->joints[0]);
    gt_vec second = gt_outline_position(outline, run->joints[1]);
    /* A last joint that moves no mesh may only mark the fingertip. */
    bool has_spare_joint =
        run->count > FINGER_BONES + 1 ||
        (run->count > FINGER_BONES && outline->figure->nodes[run->joints[FINGER_BONES]].moves_mesh);
    double offset = gt_vec_distance(first, wrist);
    return offset < at_wrist || gt_outline_count_branches(outline, run->joints[0], 0) > 1 ||
           (has_spare_joint && offset < gt_vec_distance(first, second));
}

/* Adds the finger that starts at a joint, without its metacarpal. */
static void add_finger(const gt_outline *outline, int joint, double at_wrist, gt_body_limb *arm) {
    gt_run run = gt_outline_run(outline, joint);
    if (run.count < 2 || arm->finger_count == GT_MAX_FINGERS) return;
    if (!starts_in_palm(outline, &run, arm->end_position, at_wrist)) {
        arm->fingers[arm->finger_count++] = run;
        return;
    }
    /* One bone of the palm may carry two fingers. */
    for (int child = outline->nodes[joint].first_child;
         child != GAIT_NONE && arm->finger_count < GT_MAX_FINGERS;
         child = outline->nodes[child].next_sibling)
        if (child == run.joints[1] || outline->nodes[child].joints > 1)
            arm->fingers[arm->finger_count++] = gt_outline_run(outline, child);
}

static gt_vec finger_direction(const gt_outline *outline, const gt_body_limb *arm, int finger) {
    const gt_run *run = &arm->fingers[finger];
    gt_vec point = gt_outline_position(outline, run->joints[gt_imin(1, run->count - 1)]);
    return gt_vec_unit(gt_vec_sub(point, arm->end_position));
}

/* The thumb points away from the other fingers, and starts nearest to the wrist. */
static int find_thumb(const gt_outline *outline, const gt_body_limb *arm) {
    gt_vec sum = {0, 0, 0};
    double farthest = 0;
    double distances[GT_MAX_FINGERS];
    for (int i = 0; i < arm->finger_count; i++) {
        sum = gt_vec_add(sum, finger_direction(outline, arm, i));
        distances[i] = gt_vec_distance(gt_outline_position(outline, arm->fingers[i].joints[0]),
                                       arm->end_position);
        farthest = gt_max(farthest, distances[i]);
    }
    int thumb = 0;
    double best = -INFINITY;
    for (int i = 0; i < arm->finger_count; i++) {
        double score = gt_acos(gt_vec_dot(gt_vec_unit(sum), finger_direction(outline, arm, i))) -
                       (farthest > 0 ? distances[i] / farthest : 0) +
                       gt_outline_is_named(outline, arm->fingers[i].joints[0], "thumb");
        if (score <= best) continue;
        best = score;
        thumb = i;
    }
    return thumb;
}

/* Puts the thumb first, and the others in order of their knuckles' distance from it. */
static void sort_fingers(const gt_outline *outline, gt_body_limb *arm) {
    int thumb = find_thumb(outline, arm);
    const gt_run *run = &arm->fingers[thumb];
    gt_vec origin = gt_outline_position(outline, run->joints[gt_imin(1, run->count - 1)]);
    gt_vec aside = finger_direction(outline, arm, thumb);
    gt_vec along = {0, 0, 0};
    for (int i = 0; i < arm->finger_count; i++)
        if (i != thumb) along = gt_vec_add(along, finger_direction(outline, arm, i));
    along = gt_vec_unit(along);
    aside = gt_vec_sub(aside, gt_vec_scale(along, gt_vec_dot(aside, along)));
    double keys[GT_MAX_FINGERS];
    for (int i = 0; i < arm->finger_count; i++) {
        gt_vec knuckle = gt_outline_position(outline, arm->fingers[i].joints[0]);
        keys[i] = i == thumb ? -INFINITY : gt_vec_dot(gt_vec_sub(origin, knuckle), aside);
        for (int j = i; j > 0 && keys[j] < keys[j - 1]; j--) {
            double key = keys[j];
            gt_run finger = arm->fingers[j];
            keys[j] = keys[j - 1];
            arm->fingers[j] = arm->fingers[j - 1];
            keys[j - 1] = key;
            arm->fingers[j - 1] = finger;
        }
    }
}

static double distance_to_wrist(const gt_outline *outline, const gt_body_limb *arm, int joint) {
    return gt_vec_distance(gt_outline_position(outline, joint), arm->end_position);
}

/* Some rigs have no hand joint: several fingers start at the end of the forearm. */
static bool lacks_hand_joint(const gt_outline *outline, double tiny, const gt_body_limb *arm) {
    int count = 0;
    for (int child = outline->nodes[gt_outline_parent(outline, arm->end)].first_child;
         child != GAIT_NONE; child = outline->nodes[child].next_sibling)
        count += outline->nodes[child].joints > 1 && outline->nodes[child].reach > tiny &&
                 distance_to_wrist(outline, arm, child) < tiny;
    return count > 1;
}

void gt_find_fingers(const gt_outline *outline, double tiny, gt_body_limb *arm) {
    int palm = arm->end;
    double farthest = INFINITY;
    double at_wrist = 0;
    if (lacks_hand_joint(outline, tiny, arm)) {
        palm = gt_outline_parent(outline, arm->end);
        at_wrist = tiny;
        farthest =
            THUMB_FROM_WRIST * distance_to_wrist(outline, arm, arm->joints[arm->bone_count - 1]);
    }
    while (palm != GAIT_NONE && gt_outline_count_branches(outline, palm, 0) < 2)
        palm = outline->nodes[palm].longest;
    for (int child = palm == GAIT_NONE ? GAIT_NONE : outline->nodes[palm].first_child;
         child != GAIT_NONE; child = outline->nodes[child].next_sibling)
        if (distance_to_wrist(outline, arm, child) < farthest)
            add_finger(outline, child, at_wrist, arm);
    if (arm->finger_count > 0) sort_fingers(outline, arm);
}
