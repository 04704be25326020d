/* Finds the joints of one limb. Its core is the two longest bones of about equal length that follow
 * each other: thigh and shin, or upper arm and forearm. */
#include "rig/outline.h"

/* A joint inside a bone, such as a twist joint, bends by less than the angle with this cosine. */
static const double TWIST_JOINT_COSINE = 0.975;

/* These scale the score of a choice of core bones. */
static const double TWIST_JOINT_FACTOR = 0.8;   /* For each joint that lies inside a bone. */
static const double LAST_JOINT_FACTOR = 0.8;    /* If no hand or foot is left over. */
static const double CENTRAL_JOINT_FACTOR = 0.6; /* If the shoulder is on the center line. */
static const double NAME_HINT_FACTOR = 1.3;     /* If the middle joint is named as one. */
static const double WRIST_FACTOR = 1.6;         /* If fingers start at the end. */
/* These are subtracted from it, for each unit of length. */
static const double IMBALANCE_COST = 0.3;
static const double UNUSED_DROP_COST = 0.5; /* The height that a leg descends before its hip. */

/* A bone above the thigh is part of the leg if it descends by this many times its run. */
static const double STEEP_BONE = 1.5;

/* These are fractions of a leg's height or a limb's length. */
static const double MAX_ANKLE_HEIGHT = 0.3;
static const double MIN_UPPER_BONE_DROP = 0.15;
static const double SAME_POINT = 0.03;
static const double DETACHED_FOOT_GAP = 0.15;

/* The points along a limb. The last may be the end of a bone, which has no joint. */
typedef struct limb_path {
    int joints[GT_MAX_RUN + 1];
    gt_vec points[GT_MAX_RUN + 1];
    int count;
    double length;
} limb_path;

static void extend_limb_path(limb_path *path, int joint, gt_vec point) {
    if (path->count > 0) path->length += gt_vec_distance(point, path->points[path->count - 1]);
    path->joints[path->count] = joint;
    path->points[path->count++] = point;
}

static limb_path trace_limb(const gt_outline *outline, int root) {
    gt_run run = gt_outline_run(outline, root);
    limb_path path = {0};
    for (int i = 0; i < run.count; i++)
        extend_limb_path(&path, run.joints[i], gt_outline_position(outline, run.joints[i]));
    return path;
}

static int count_branches_at(const gt_outline *outline, int node, double shortest) {
    int count = 0;
    for (int child = outline->nodes[node].first_child; child != GAIT_NONE;
         child = outline->nodes[child].next_sibling)
        count += outline->nodes[child].joints > 1 && outline->nodes[child].reach > shortest;
    return count;
}

/* Scores the path from one point to another as a single bone: 1 if they are neighbours, and 0 if
 * the path bends or forks between them. */
static double single_bone_factor(const gt_outline *outline, const limb_path *path, int from,
                                 int to) {
    double factor = 1;
    double tiny = SAME_POINT * path->length;
    for (int i = from + 1; i < to; i++) {
        gt_vec before = gt_vec_sub(path->points[i], path->points[from]);
        gt_vec after = gt_vec_sub(path->points[to], path->points[i]);
        bool bends = gt_min(gt_vec_length(before), gt_vec_length(after)) > tiny &&
                     gt_vec_dot(gt_vec_unit(before), gt_vec_unit(after)) < TWIST_JOINT_COSINE;
        if (bends || count_branches_at(outline, path->joints[i], tiny) > 1) return 0;
        factor *= TWIST_JOINT_FACTOR;
    }
    return factor;
}

/* Indices into a path: the hip, knee and ankle, or the shoulder, elbow and wrist. */
typedef struct limb_core {
    int upper, middle, end;
} limb_core;

/* The number of fingers that start at a point of a path. In a rig with no hand joint they are
 * siblings, which all start at the end of the forearm. */
static int count_fingers_at(const gt_outline *outline, const limb_path *path, int index) {
    int joint = path->joints[index];
    if (joint == GAIT_NONE) return 0;
    double tiny = SAME_POINT * path->length;
    int siblings = 0;
    for (int node = outline->nodes[path->joints[index - 1]].first_child; node != GAIT_NONE;
         node = outline->nodes[node].next_sibling)
        siblings += outline->nodes[node].reach > tiny &&
                    gt_vec_distance(gt_outline_position(outline, node), path->points[index]) < tiny;
    return gt_imax(siblings, count_branches_at(outline, joint, tiny));
}

/* `center` is the point between two arms, or NULL for a leg. */
static double score_limb_core(const gt_outline *outline, const limb_path *path, limb_core core,
                              const gt_vec *center) {
    double upper = gt_vec_distance(path->points[core.upper], path->points[core.middle]);
    double lower = gt_vec_distance(path->points[core.middle], path->points[core.end]);
    /* A thigh descends, unlike the hip bone that leads out to it. */
    if (!center)
        upper = (upper + fabs(path->points[core.upper].y - path->points[core.middle].y)) / 2;
    double score = gt_min(upper, lower) / (1 + IMBALANCE_COST * fabs(upper - lower) /
                                                   gt_max(gt_min(upper, lower), 1e-300));
    if (!center)
        score -=
            UNUSED_DROP_COST * gt_clamp(path->points[0].y - path->points[core.upper].y, 0, score);
    else if (gt_vec_length(gt_vec_horizontal(gt_vec_sub(path->points[core.upper], *center))) <
             upper / 4)
        score *= CENTRAL_JOINT_FACTOR;
    if (center && count_fingers_at(outline, path, core.end) > 1) score *= WRIST_FACTOR;
    if (core.end == path->count - 1) score *= LAST_JOINT_FACTOR;
    if (gt_outline_is_named(outline, path->joints[core.middle],
                            center ? "forearm lowerarm elbow" : "knee calf shin lowerleg"))
        score *= NAME_HINT_FACTOR;
    return score * single_bone_factor(outline, path, core.upper, core.middle) *
           single_bone_factor(outline, path, core.middle, core.end);
}

/* The path has at least three points. */
static limb_core find_limb_core(const gt_outline *outline, const limb_path *path,
                                const gt_vec *center) {
    enum { MAX_SPAN = 4 }; /* A bone holds at most three twist joints. */
    limb_core best = {0, 1, 2};
    double best_score = 0;
    for (int middle = 1; middle < path->count - 1; middle++)
        for (int upper = gt_imax(0, middle - MAX_SPAN); upper < middle; upper++)
            for (int end = middle + 1; end < gt_imin(path->count, middle + MAX_SPAN + 1); end++) {
                limb_core core = {upper, middle, end};
                double score = score_limb_core(outline, path, core, center);
                if (score <= best_score) continue;
                best_score = score;
                best = core;
            }
    return best;
}

/* Makes a limb of the points with these indices, the last of which is its end. */
static gt_body_limb limb_of_points(const limb_path *path, const int *indices, int count) {
    gt_body_limb limb = {.root = path->joints[0],
                         .bone_count = count - 1,
                         .end = path->joints[indices[count - 1]],
                         .end_position = path->points[indices[count - 1]],
                         .toe = GAIT_NONE,
                         .toe_tip = GAIT_NONE};
    for (int i = 0; i < limb.bone_count; i++)
        limb.joints[i] = path->joints[indices[i]];
    return limb;
}

/* The joint nearest to a point, of those that hang from above the leg's parent or beside it, and
 * stay low as a foot does. GAIT_NONE if there is none within `radius`. */
static int find_loose_foot(const gt_outline *outline, int root, gt_vec point, double radius) {
    const gt_figure *figure = outline->figure;
    int best = GAIT_NONE;
    for (int i = 0; i < figure->node_count; i++) {
        int node = figure->order[i];
        int parent = figure->nodes[node].parent;
        double distance = gt_vec_distance(gt_outline_position(outline, node), point);
        if (!figure->nodes[node].is_joint || distance >= radius ||
            outline->nodes[node].reach > outline->nodes[root].reach * 2 ||
            gt_figure_is_under(figure, root, node) || !gt_figure_is_under(figure, root, parent) ||
            gt_figure_is_under(figure, node, root))
            continue;
        best = node;
        radius = distance;
    }
    return best;
}

/* Completes a leg whose joints stop at the knee or the hip, with a detached foot or a bare end. */
static void complete_leg(const gt_outline *outline, limb_path *path) {
    int last = path->joints[path->count - 1];
    gt_vec point = path->points[path->count - 1];
    double height = point.y - outline->ground;
    if (path->count > 1 && height < MAX_ANKLE_HEIGHT * (path->points[0].y - outline->ground))
        return;
    gt_vec below = {point.x, outline->ground, point.z};
    int foot = find_loose_foot(outline, path->joints[0], below, height);
    if (foot != GAIT_NONE)
        extend_limb_path(path, foot, gt_outline_position(outline, foot));
    else if (path->count == 1 || (path->count == 2 && height > path->length / 2) ||
             (outline->nodes[last].lowest < point.y - height * (1 - MAX_ANKLE_HEIGHT) &&
              outline->nodes[last].reach > path->length / 3))
        extend_limb_path(path, GAIT_NONE, below);
}

/* Lists the points at which a leg bends. A beast's leg has more bones than the two of its core. */
static int list_leg_points(const gt_outline *outline, const limb_path *path, int *indices) {
    if (path->count < 3) {
        indices[0] = 0;
        indices[1] = 1;
        return 2;
    }
    limb_core core = find_limb_core(outline, path, NULL);
    double sole = INFINITY;
    for (int i = 0; i < path->count; i++)
        sole = gt_min(sole, path->points[i].y);
    double height = path->points[core.upper].y - sole;
    int count = 0;
    if (core.upper > 0) {
        gt_vec bone = gt_vec_sub(path->points[core.upper - 1], path->points[core.upper]);
        if (bone.y > MIN_UPPER_BONE_DROP * height &&
            bone.y > STEEP_BONE * gt_vec_length(gt_vec_horizontal(bone)))
            indices[count++] = core.upper - 1;
    }
    indices[count++] = core.upper;
    indices[count++] = core.middle;
    indices[count++] = core.end;
    for (int i = core.end; i + 1 < path->count && count <= GT_MAX_LIMB_BONES &&
                           path->points[i].y - sole > MAX_ANKLE_HEIGHT * height;
         i++)
        indices[count++] = i + 1;
    return count;
}

/* The next joint on the longest path from a node that is not at the same point, or GAIT_NONE. */
static int next_joint_apart(const gt_outline *outline, int node, double tiny) {
    int next = node == GAIT_NONE ? GAIT_NONE : outline->nodes[node].longest;
    while (next != GAIT_NONE && gt_vec_distance(gt_outline_position(outline, next),
                                                gt_outline_position(outline, node)) < tiny)
        next = outline->nodes[next].longest;
    return next;
}

gt_body_limb gt_find_leg(const gt_outline *outline, int root) {
    limb_path path = trace_limb(outline, root);
    complete_leg(outline, &path);
    int indices[GT_MAX_LIMB_BONES + 1];
    gt_body_limb leg = limb_of_points(&path, indices, list_leg_points(outline, &path, indices));
    if (leg.end == GAIT_NONE) return leg;
    if (outline->nodes[leg.end].joints == 1 && gt_figure_is_under(outline->figure, leg.end, root)) {
        int foot =
            find_loose_foot(outline, root, leg.end_position, DETACHED_FOOT_GAP * path.length);
        if (foot != GAIT_NONE) {
            leg.end = foot;
            leg.end_position = gt_outline_position(outline, foot);
        }
    }
    leg.is_detached = !gt_figure_is_under(outline->figure, leg.end, root);
    leg.toe = next_joint_apart(outline, leg.end, SAME_POINT * path.length);
    leg.toe_tip = next_joint_apart(outline, leg.toe, SAME_POINT * path.length / 2);
    return leg;
}

/* Adds the finger that starts at a joint, without its metacarpal. */
static void add_finger(const gt_outline *outline, int joint, double tiny, gt_body_limb *arm) {
    gt_run run = gt_outline_run(outline, joint);
    if (run.count < 2 || arm->finger_count == GT_MAX_FINGERS) return;
    double offset = gt_vec_distance(gt_outline_position(outline, joint), arm->end_position);
    double bone = gt_vec_distance(gt_outline_position(outline, joint),
                                  gt_outline_position(outline, run.joints[1]));
    bool is_metacarpal = offset < tiny || (run.count > 3 && 1.5 * offset < bone);
    if (!is_metacarpal) {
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

static void find_fingers(const gt_outline *outline, double tiny, gt_body_limb *arm) {
    /* Some rigs have no hand joint: their fingers all start at the end of the forearm. */
    int forearm = gt_outline_parent(outline, arm->end);
    for (int child = outline->nodes[forearm].first_child; child != GAIT_NONE;
         child = outline->nodes[child].next_sibling)
        if (gt_vec_distance(gt_outline_position(outline, child), arm->end_position) < tiny)
            add_finger(outline, child, tiny, arm);
    if (arm->finger_count < 2) {
        arm->finger_count = 0;
        int palm = arm->end;
        while (palm != GAIT_NONE && count_branches_at(outline, palm, 0) < 2)
            palm = outline->nodes[palm].longest;
        for (int child = palm == GAIT_NONE ? GAIT_NONE : outline->nodes[palm].first_child;
             child != GAIT_NONE; child = outline->nodes[child].next_sibling)
            add_finger(outline, child, tiny, arm);
    }
    if (arm->finger_count > 0) sort_fingers(outline, arm);
}

gt_body_limb gt_find_arm(const gt_outline *outline, int root, gt_vec middle) {
    limb_path path = trace_limb(outline, root);
    gt_vec last = path.points[path.count - 1];
    gt_vec tip = outline->figure->nodes[path.joints[path.count - 1]].tip;
    if (path.count == 2 && !(gt_vec_length(tip) > 0)) tip = gt_vec_sub(last, path.points[0]);
    if (path.count < 3 || (path.count == 3 && gt_vec_length(tip) > 0))
        extend_limb_path(&path, GAIT_NONE, gt_vec_add(last, tip));
    if (path.count == 2) return limb_of_points(&path, (int[]){0, 1}, 2);
    limb_core core = find_limb_core(outline, &path, &middle);
    gt_body_limb arm = limb_of_points(&path, (int[]){core.upper, core.middle, core.end}, 3);
    if (arm.end != GAIT_NONE) find_fingers(outline, SAME_POINT * path.length, &arm);
    return arm;
}
