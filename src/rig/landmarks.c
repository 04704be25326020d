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

/* A branch that ends this fraction of its length above a leg's lowest point is not the leg. */
static const double HANGING_BRANCH = 0.2;
/* Twin limbs whose bones differ by less than this fraction of their length have the same joints. */
static const double TWIN_MISMATCH = 0.2;

/* The points along a limb. The last may be the end of a bone, which has no joint. */
typedef struct limb_path {
    int joints[GT_MAX_RUN + 1];
    gt_vec points[GT_MAX_RUN + 1];
    int count;
    double length;
    bool ends_at_foot; /* Its last joint only marks where a detached foot starts. */
} limb_path;

static void extend_limb_path(limb_path *path, int joint, gt_vec point) {
    if (path->count > 0) path->length += gt_vec_distance(point, path->points[path->count - 1]);
    path->joints[path->count] = joint;
    path->points[path->count++] = point;
}

/* The child that a leg goes on in. That is the longest, unless it is part of a coat or a skirt,
 * which ends above the foot. */
static int next_down_leg(const gt_outline *outline, int node) {
    const gt_outline_node *own = &outline->nodes[node];
    int next = own->longest;
    if (next == GAIT_NONE ||
        outline->nodes[next].lowest - own->lowest <= HANGING_BRANCH * own->reach)
        return next;
    for (int child = own->first_child; child != GAIT_NONE;
         child = outline->nodes[child].next_sibling)
        if (outline->nodes[child].lowest < outline->nodes[next].lowest &&
            outline->nodes[child].reach > HANGING_BRANCH * own->reach / 2)
            next = child;
    return next;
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
        if (bends || gt_outline_count_branches(outline, path->joints[i], tiny) > 1) return 0;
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
    return gt_imax(siblings, gt_outline_count_branches(outline, joint, tiny));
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

static bool has_same_bones(const limb_path *a, const limb_path *b) {
    double mismatch = 0;
    for (int i = 1; i < gt_imin(a->count, b->count); i++)
        mismatch += fabs(gt_vec_distance(a->points[i], a->points[i - 1]) -
                         gt_vec_distance(b->points[i], b->points[i - 1]));
    return b->count >= gt_imin(a->count, 4) && mismatch < TWIN_MISMATCH * a->length;
}

/* The path has at least three points. Its twin is scored with it, so that both sides choose the
 * same joints however they are posed. */
static limb_core find_limb_core(const gt_outline *outline, const limb_path *path,
                                const limb_path *twin, const gt_vec *center) {
    enum { MAX_SPAN = 4 }; /* A bone holds at most three twist joints. */
    limb_core best = {0, 1, 2};
    double best_score = 0;
    if (!has_same_bones(path, twin)) twin = path;
    for (int middle = 1; middle < path->count - 1; middle++)
        for (int upper = gt_imax(0, middle - MAX_SPAN); upper < middle; upper++)
            for (int end = middle + 1; end < gt_imin(path->count, middle + MAX_SPAN + 1); end++) {
                limb_core core = {upper, middle, end};
                double score = score_limb_core(outline, path, core, center);
                if (end < twin->count) score += score_limb_core(outline, twin, core, center);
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
        /* Of several joints at one point, the foot is the one that moves the mesh. */
        if (!outline->nodes[node].moves_mesh && outline->nodes[root].moves_mesh)
            distance += SAME_POINT * outline->nodes[root].reach;
        if (!figure->nodes[node].is_joint || distance >= radius ||
            outline->nodes[node].reach > outline->nodes[root].reach * 2 ||
            gt_figure_is_under(figure, root, node) || !gt_figure_is_under(figure, root, parent) ||
            gt_figure_is_under(figure, node, root))
            continue;
        best = node;
        radius = distance;
    }
    if (best == GAIT_NONE || figure->nodes[best].moves_mesh) return best;
    /* A control may hold the foot itself, beside a knee's pole target. */
    for (int child = outline->nodes[best].first_child; child != GAIT_NONE;
         child = outline->nodes[child].next_sibling)
        if (figure->nodes[child].moves_mesh && gt_vec_distance(gt_outline_position(outline, child),
                                                               gt_outline_position(outline, best)) <
                                                   SAME_POINT * outline->nodes[root].reach)
            return child;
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
static int list_leg_points(const gt_outline *outline, const limb_path *path, const limb_path *twin,
                           int *indices) {
    if (path->count < 3) {
        indices[0] = 0;
        indices[1] = 1;
        return 2;
    }
    limb_core core = find_limb_core(outline, path, twin, NULL);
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
    for (int i = core.end;
         i + 1 < path->count && count <= GT_MAX_LIMB_BONES &&
         (path->ends_at_foot || path->points[i].y - sole > MAX_ANKLE_HEIGHT * height);
         i++)
        indices[count++] = i + 1;
    return count;
}

/* The points of a path at which a leg bends, and last its end. */
typedef struct leg_points {
    int indices[GT_MAX_LIMB_BONES + 1];
    int count;
} leg_points;

/* Divides twin legs into the same parts, however each is posed. A foot that points down looks like
 * one more bone, so the twin with fewer decides. */
static leg_points divide_twin_legs(const gt_outline *outline, const limb_path *paths, int side) {
    leg_points points[2];
    for (int i = 0; i < 2; i++)
        points[i].count = list_leg_points(outline, &paths[i], &paths[1 - i], points[i].indices);
    int simpler = points[1].count < points[0].count ? 1 : 0;
    int end = points[simpler].indices[points[simpler].count - 1];
    bool fits_both = end < paths[1 - simpler].count && has_same_bones(&paths[0], &paths[1]);
    return points[fits_both ? simpler : side];
}

/* The next joint on the longest path from a node that is not at the same point, or GAIT_NONE. */
static int next_joint_apart(const gt_outline *outline, int node, double tiny) {
    int next = node == GAIT_NONE ? GAIT_NONE : outline->nodes[node].longest;
    while (next != GAIT_NONE && gt_vec_distance(gt_outline_position(outline, next),
                                                gt_outline_position(outline, node)) < tiny)
        next = outline->nodes[next].longest;
    return next;
}

static limb_path trace_leg(const gt_outline *outline, int root) {
    limb_path path = {0};
    for (int node = root; node != GAIT_NONE && path.count < GT_MAX_RUN;
         node = next_down_leg(outline, node))
        extend_limb_path(&path, node, gt_outline_position(outline, node));
    int last = path.joints[path.count - 1];
    int foot =
        find_loose_foot(outline, root, path.points[path.count - 1], SAME_POINT * path.length);
    path.ends_at_foot =
        foot != GAIT_NONE && outline->nodes[foot].moves_mesh && !outline->nodes[last].moves_mesh;
    complete_leg(outline, &path);
    return path;
}

gt_body_limb gt_find_leg(const gt_outline *outline, const gt_limb_pair *pair, int side) {
    int root = pair->roots[side];
    limb_path paths[] = {trace_leg(outline, pair->roots[0]), trace_leg(outline, pair->roots[1])};
    double length = paths[side].length;
    leg_points points = divide_twin_legs(outline, paths, side);
    gt_body_limb leg = limb_of_points(&paths[side], points.indices, points.count);
    if (leg.end == GAIT_NONE) return leg;
    if (outline->nodes[leg.end].joints == 1 && gt_figure_is_under(outline->figure, leg.end, root)) {
        int foot = find_loose_foot(outline, root, leg.end_position, DETACHED_FOOT_GAP * length);
        if (foot != GAIT_NONE &&
            (outline->nodes[foot].moves_mesh || !outline->nodes[leg.end].moves_mesh)) {
            leg.end = foot;
            leg.end_position = gt_outline_position(outline, foot);
        }
    }
    leg.is_detached = !gt_figure_is_under(outline->figure, leg.end, root);
    leg.toe = next_joint_apart(outline, leg.end, SAME_POINT * length);
    leg.toe_tip = next_joint_apart(outline, leg.toe, SAME_POINT * length / 2);
    return leg;
}

static limb_path trace_arm(const gt_outline *outline, int root) {
    gt_run run = gt_outline_run(outline, root);
    limb_path path = {0};
    for (int i = 0; i < run.count; i++)
        extend_limb_path(&path, run.joints[i], gt_outline_position(outline, run.joints[i]));
    gt_vec last = path.points[path.count - 1];
    gt_vec tip = outline->figure->nodes[path.joints[path.count - 1]].tip;
    if (path.count == 2 && !(gt_vec_length(tip) > 0)) tip = gt_vec_sub(last, path.points[0]);
    if (path.count < 3 || (path.count == 3 && gt_vec_length(tip) > 0))
        extend_limb_path(&path, GAIT_NONE, gt_vec_add(last, tip));
    return path;
}

gt_body_limb gt_find_arm(const gt_outline *outline, const gt_limb_pair *pair, int side) {
    limb_path path = trace_arm(outline, pair->roots[side]);
    limb_path twin = trace_arm(outline, pair->roots[1 - side]);
    if (path.count == 2) return limb_of_points(&path, (int[]){0, 1}, 2);
    limb_core core = find_limb_core(outline, &path, &twin, &pair->middle);
    gt_body_limb arm = limb_of_points(&path, (int[]){core.upper, core.middle, core.end}, 3);
    if (arm.end != GAIT_NONE) gt_find_fingers(outline, SAME_POINT * path.length, &arm);
    return arm;
}
