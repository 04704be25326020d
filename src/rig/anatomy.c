/* Sorts a figure's pairs of limbs into legs and arms, tells left from right, and traces the trunk
 * between them. */
#include "rig/outline.h"

#include "core/text.h"

#include <string.h>

/* A leg descends by at least this fraction of its length. A spider's is the flattest. */
static const double MIN_LEG_DESCENT = 0.2;
/* A leg ends within this fraction of its height from the lowest leg's end. */
static const double MAX_FOOT_CLEARANCE = 0.35;
/* Arms are at least this long, as a fraction of the legs: on a biped, and on other bodies. */
static const double SHORTEST_BIPED_ARM = 0.25;
static const double SHORTEST_EXTRA_ARM = 0.7;
/* A name, or a mark of an arm such as fingers, scales a limb's score by this. */
static const double LIMB_HINT_FACTOR = 1.6;
/* Where other joints move a mesh, a pair that moves none is a set of controls. This scales its
 * score. */
static const double CONTROL_FACTOR = 0.1;
/* From its last joint to a detached foot, a leg is at most this many times as long as above that.
 */
static const double LONGEST_LOOSE_SHIN = 2.5;
/* The sine of a bone's slope is above this for a standing thigh, and below it for a foot. */
static const double THIGH_SINE = 0.9;
/* A detached hoof is at most this tall, as a fraction of the leg above it. */
static const double TALLEST_HOOF = 0.3;
/* A trunk is upright if the sine of its slope is above this. */
static const double UPRIGHT_SINE = 0.75;

typedef struct body_limbs {
    const gt_outline *outline;
    gt_limb_pair pairs[GT_MAX_LIMB_PAIRS];
    int count;
    int legs[GT_MAX_ANATOMY_LEGS / 2]; /* Indices into `pairs`. The first is the most certain. */
    int leg_count;
    int arms; /* An index into `pairs`, or GAIT_NONE. */
} body_limbs;

static double lowest_of_pair(const gt_outline *outline, const gt_limb_pair *pair) {
    return gt_min(outline->nodes[pair->roots[0]].lowest, outline->nodes[pair->roots[1]].lowest);
}

static bool limb_is_named(const gt_outline *outline, int root, const char *words) {
    gt_run run = gt_outline_run(outline, root);
    for (int i = 0; i < run.count; i++)
        if (gt_outline_is_named(outline, run.joints[i], words)) return true;
    return false;
}

static bool descends(const gt_outline *outline, const gt_limb_pair *pair) {
    /* A spider's leg rises to its knee first. */
    gt_run run = gt_outline_run(outline, pair->roots[0]);
    double end = gt_outline_position(outline, run.joints[run.count - 1]).y;
    /* The mean is taken, so that one twin's being lower than the other counts for nothing. */
    double lowest =
        (outline->nodes[pair->roots[0]].lowest + outline->nodes[pair->roots[1]].lowest) / 2;
    double descent = pair->middle.y - lowest;
    for (int i = 0; descent > 0 && i < run.count; i++)
        descent = gt_max(descent, gt_outline_position(outline, run.joints[i]).y - end);
    return descent > MIN_LEG_DESCENT * pair->reach;
}

/* Detached feet are a pair too: low, flat, and under a longer pair that starts far higher. */
static bool is_pair_of_feet(const body_limbs *body, const gt_limb_pair *pair) {
    const gt_outline *outline = body->outline;
    double height = pair->middle.y - outline->ground;
    if (height > outline->size / 10 || height > 2 * pair->reach / 3) return false;
    for (const gt_limb_pair *other = body->pairs; other < body->pairs + body->count; other++)
        if (descends(outline, other) && other->reach > pair->reach &&
            other->middle.y - outline->ground > 3 * height)
            return true;
    return false;
}

static double control_factor(const gt_outline *outline, const gt_limb_pair *pair) {
    return outline->nodes[pair->roots[0]].moves_mesh ? 1 : CONTROL_FACTOR;
}

/* Whether what was taken for a detached foot leads straight down, as a thigh does. A leg of one
 * bone has only its mesh to show that, and is told from a hoof by its length. */
static bool stands_like_thigh(const gt_outline *outline, const gt_body_limb *leg, double reach) {
    gt_vec bone = outline->figure->nodes[leg->end].tip;
    if (leg->toe != GAIT_NONE)
        bone = gt_vec_sub(gt_outline_position(outline, leg->toe), leg->end_position);
    else if (gt_vec_length(bone) < TALLEST_HOOF * reach)
        return false;
    return -gt_vec_unit(bone).y > THIGH_SINE;
}

/* The detached foot that a pair's first limb would stand on, or GAIT_NONE. */
static int loose_foot_of(const gt_outline *outline, const gt_limb_pair *pair) {
    gt_body_limb leg = gt_find_leg(outline, pair, 0);
    if (!leg.is_detached || !descends(outline, pair)) return GAIT_NONE;
    /* The thigh of another pair may be near, but it is not low, or it leads straight down. */
    if (leg.end_position.y > (pair->middle.y + outline->ground) / 2) return GAIT_NONE;
    if (stands_like_thigh(outline, &leg, pair->reach)) return GAIT_NONE;
    gt_vec knee = gt_outline_position(outline, leg.joints[leg.bone_count - 1]);
    return gt_vec_distance(knee, leg.end_position) < LONGEST_LOOSE_SHIN * pair->reach ? leg.end
                                                                                      : GAIT_NONE;
}

/* Legs are long, start low, and end lowest. `foot` is a detached one, or GAIT_NONE. */
static double score_legs(const gt_outline *outline, const gt_limb_pair *pair, int foot) {
    double lowest = lowest_of_pair(outline, pair);
    double reach = pair->reach;
    if (foot != GAIT_NONE) {
        lowest = gt_min(lowest, outline->nodes[foot].lowest);
        reach = gt_max(reach, pair->middle.y - lowest);
    }
    double clearance = (lowest - outline->ground) / outline->size;
    double height = gt_max((pair->middle.y - outline->ground) / outline->size, 0);
    double score = sqrt(reach / outline->size) / (0.05 + clearance) / (0.2 + height);
    if (limb_is_named(outline, pair->roots[0], "leg thigh foot")) score *= LIMB_HINT_FACTOR;
    return score * control_factor(outline, pair);
}

/* Whether a pair holds the detached feet of another that starts higher. */
static bool holds_loose_feet(const body_limbs *body, const gt_limb_pair *pair, const int *feet) {
    for (int i = 0; i < body->count; i++)
        if (feet[i] != GAIT_NONE && body->pairs[i].middle.y > pair->middle.y &&
            gt_figure_is_under(body->outline->figure, feet[i], pair->roots[0]))
            return true;
    return false;
}

/* The doors of a cupboard hang as legs would, over one drawer. */
static bool shares_one_foot(const gt_outline *outline, const gt_limb_pair *pair, int foot) {
    return foot != GAIT_NONE && gt_find_leg(outline, pair, 1).end == foot;
}

/* A body may float, with arms that hang as legs would. Only its names can tell. */
static bool has_only_arms(const body_limbs *body) {
    int root = body->pairs[0].roots[0];
    return body->count == 1 && limb_is_named(body->outline, root, "hand") &&
           !limb_is_named(body->outline, root, "leg thigh foot");
}

/* Chooses the pair that is surest to be legs. */
static void choose_first_legs(body_limbs *body) {
    const gt_outline *outline = body->outline;
    if (has_only_arms(body)) return;
    int feet[GT_MAX_LIMB_PAIRS];
    for (int i = 0; i < body->count; i++)
        feet[i] = loose_foot_of(outline, &body->pairs[i]);
    double best = 0;
    for (int i = 0; i < body->count; i++) {
        const gt_limb_pair *pair = &body->pairs[i];
        double score = score_legs(outline, pair, feet[i]);
        if (!descends(outline, pair) || score <= best || is_pair_of_feet(body, pair) ||
            holds_loose_feet(body, pair, feet) || shares_one_foot(outline, pair, feet[i]))
            continue;
        best = score;
        body->legs[0] = i;
        body->leg_count = 1;
    }
}

static bool is_above(const gt_limb_pair *pair, const gt_limb_pair *other) {
    return gt_vec_unit(gt_vec_sub(pair->middle, other->middle)).y > UPRIGHT_SINE;
}

static int count_fingers_of(const gt_outline *outline, const gt_limb_pair *pair) {
    return gt_find_arm(outline, pair, 0).finger_count;
}

static void choose_other_legs(body_limbs *body) {
    const gt_limb_pair *first = &body->pairs[body->legs[0]];
    /* With long limbs above its legs a body is a biped, and what else hangs down is a skirt. */
    for (int i = 0; i < body->count; i++)
        if (is_above(&body->pairs[i], first) && body->pairs[i].reach > first->reach / 2 &&
            body->pairs[i].middle.y - first->middle.y > first->reach / 4)
            return;
    double floor = lowest_of_pair(body->outline, first);
    bool has_toes = count_fingers_of(body->outline, first) > 0;
    int foot = loose_foot_of(body->outline, first);
    for (int i = 0; i < body->count && body->leg_count < GT_COUNT(body->legs); i++) {
        const gt_limb_pair *pair = &body->pairs[i];
        if (gt_figure_is_under(body->outline->figure, foot, pair->roots[0])) continue;
        /* A person who crouches or crawls has hands near the ground. */
        if (!has_toes && count_fingers_of(body->outline, pair) > 3) continue;
        if (i != body->legs[0] && descends(body->outline, pair) && pair->reach > first->reach / 2 &&
            lowest_of_pair(body->outline, pair) - floor <
                MAX_FOOT_CLEARANCE * (pair->middle.y - floor))
            body->legs[body->leg_count++] = i;
    }
}

static bool is_leg_pair(const body_limbs *body, int pair) {
    for (int i = 0; i < body->leg_count; i++)
        if (body->legs[i] == pair) return true;
    return false;
}

static int common_ancestor(const gt_figure *figure, int a, int b) {
    while (a != GAIT_NONE && !gt_figure_is_under(figure, b, a))
        a = figure->nodes[a].parent;
    return a;
}

/* The lowest joint that both limbs of a pair hang from. */
static int fork_of_limbs(const gt_outline *outline, const gt_body_limb *pair) {
    return common_ancestor(outline->figure, pair[0].root, pair[1].root);
}

static int parent_of_pair(const body_limbs *body, int pair) {
    return gt_outline_parent(body->outline, body->pairs[pair].roots[0]);
}

/* Ears, hair and wings come in pairs too. Arms are long, have fingers, and have a neck between
 * them. A skirt starts no farther from the hips than the legs do. */
static double score_arms(const body_limbs *body, int index) {
    const gt_outline *outline = body->outline;
    const gt_limb_pair *pair = &body->pairs[index];
    const gt_limb_pair *legs = &body->pairs[body->legs[0]];
    double shortest = body->leg_count > 1 ? SHORTEST_EXTRA_ARM : SHORTEST_BIPED_ARM;
    if (is_leg_pair(body, index) || pair->reach < shortest * legs->reach ||
        gt_vec_distance(pair->middle, legs->middle) < legs->reach / 4)
        return 0;
    const gt_outline_node *parent = &outline->nodes[parent_of_pair(body, index)];
    int own_joints = outline->nodes[pair->roots[0]].joints + outline->nodes[pair->roots[1]].joints;
    bool has_neck = parent->joints > own_joints + 1;
    bool is_named = limb_is_named(outline, pair->roots[0], "arm hand shoulder clavicle elbow");
    /* IK controls lie on the ground, or are lone bones that hang from outside the trunk. */
    if (pair->middle.y < (outline->ground + legs->middle.y) / 2 ||
        (own_joints <= 4 && !is_named &&
         gt_figure_is_under(outline->figure, legs->roots[0], parent_of_pair(body, index))))
        return 0;
    double score = pair->reach * control_factor(outline, pair);
    if (has_neck) score *= LIMB_HINT_FACTOR;
    if (is_named) score *= LIMB_HINT_FACTOR;
    if (count_fingers_of(outline, pair) > 0) score *= LIMB_HINT_FACTOR;
    return score;
}

static void choose_arms(body_limbs *body) {
    double best = 0;
    body->arms = GAIT_NONE;
    for (int i = 0; i < body->count; i++) {
        double score = score_arms(body, i);
        if (score <= best) continue;
        best = score;
        body->arms = i;
    }
}

/* 1 if two names first differ in an L and an R, -1 if in an R and an L, and otherwise 0. */
static int named_side(const char *a, const char *b) {
    if (!a || !b) return 0;
    while (*a && *a == *b) {
        a++;
        b++;
    }
    if (gt_ascii_lower(*a) == 'l' && gt_ascii_lower(*b) == 'r') return 1;
    return gt_ascii_lower(*a) == 'r' && gt_ascii_lower(*b) == 'l' ? -1 : 0;
}

/* How strongly a leg says that `left` is the body's left. In any pose, an ankle bends the toes
 * forwards, and a biped's knee bends the shin backwards. */
static double leg_facing_vote(const gt_outline *outline, const gt_body_limb *leg, gt_vec left,
                              bool is_biped) {
    gt_vec hip = gt_outline_position(outline, leg->joints[0]);
    double length = gt_vec_distance(hip, leg->end_position);
    if (!(length > 0)) return 0;
    gt_vec toe = {0, 0, 0};
    if (leg->toe != GAIT_NONE)
        toe = gt_vec_sub(gt_outline_position(outline, leg->toe), leg->end_position);
    else if (leg->end != GAIT_NONE)
        toe = outline->figure->nodes[leg->end].tip;
    /* A foot's bone may point anywhere, so its mesh says more than a joint that marks its end. */
    if (leg->toe != GAIT_NONE && !outline->nodes[leg->toe].moves_mesh &&
        outline->figure->nodes[leg->end].moves_mesh)
        toe = gt_vec_scale(outline->figure->nodes[leg->end].bulk, 2);
    gt_vec knee = gt_outline_position(outline, leg->joints[leg->bone_count - 1]);
    gt_vec shin = gt_vec_unit(gt_vec_sub(leg->end_position, knee));
    double vote = gt_clamp(10 * gt_vec_dot(gt_vec_cross(toe, shin), left) / length, -1, 1);
    if (!is_biped || leg->bone_count != 2) return vote;
    gt_vec thigh = gt_vec_unit(gt_vec_sub(knee, hip));
    return vote + gt_vec_dot(gt_vec_cross(thigh, shin), left);
}

/* Whether the first limb of each pair is the left one. `anatomy` is filled as if it were. */
static bool first_is_left(const body_limbs *body, const gt_anatomy *anatomy) {
    const gt_figure *figure = body->outline->figure;
    gt_vec forward = gt_anatomy_forward(anatomy);
    double vote = 0.2 * forward.z + 0.1 * forward.x; /* glTF faces +Z. */
    for (int i = 0; i < anatomy->leg_count; i++)
        vote +=
            leg_facing_vote(body->outline, &anatomy->legs[i], anatomy->left, body->leg_count == 1) *
            2 / anatomy->leg_count;
    vote += 1.5 * named_side(figure->nodes[anatomy->legs[0].joints[0]].name,
                             figure->nodes[anatomy->legs[1].joints[0]].name);
    /* A body that is not upright carries its arms ahead of its legs. */
    if (body->arms != GAIT_NONE) {
        gt_vec trunk =
            gt_vec_sub(body->pairs[body->arms].middle, body->pairs[body->legs[0]].middle);
        vote += gt_vec_dot(gt_vec_unit(trunk), forward);
    }
    return vote >= 0;
}

static void swap_limbs(gt_body_limb *a, gt_body_limb *b) {
    gt_body_limb first = *a;
    *a = *b;
    *b = first;
}

static double leg_pair_lead(const gt_outline *outline, const gt_anatomy *anatomy, int first) {
    gt_vec sum = gt_vec_add(gt_outline_position(outline, anatomy->legs[first].joints[0]),
                            gt_outline_position(outline, anatomy->legs[first + 1].joints[0]));
    return gt_vec_dot(sum, gt_anatomy_forward(anatomy));
}

static void describe_limbs(const body_limbs *body, gt_anatomy *anatomy) {
    const gt_outline *outline = body->outline;
    for (int i = 0; i < 2 * body->leg_count; i++)
        anatomy->legs[anatomy->leg_count++] =
            gt_find_leg(outline, &body->pairs[body->legs[i / 2]], i % 2);
    for (int i = 0; i < 2 && body->arms != GAIT_NONE; i++)
        anatomy->arms[anatomy->arm_count++] = gt_find_arm(outline, &body->pairs[body->arms], i);
    anatomy->left = gt_vec_unit(gt_vec_horizontal(body->pairs[body->legs[0]].across));
    if (!first_is_left(body, anatomy)) {
        anatomy->left = gt_vec_scale(anatomy->left, -1);
        for (int i = 0; i < anatomy->leg_count; i += 2)
            swap_limbs(&anatomy->legs[i], &anatomy->legs[i + 1]);
        swap_limbs(&anatomy->arms[0], &anatomy->arms[1]);
    }
    for (int i = 2; i < anatomy->leg_count; i += 2)
        for (int j = i;
             j > 0 && leg_pair_lead(outline, anatomy, j) < leg_pair_lead(outline, anatomy, j - 2);
             j -= 2) {
            swap_limbs(&anatomy->legs[j], &anatomy->legs[j - 2]);
            swap_limbs(&anatomy->legs[j + 1], &anatomy->legs[j - 1]);
        }
}

/* The joints below `top`, down to its descendant `bottom`. Of too many, the last are kept. */
static gt_run run_between(const gt_outline *outline, int top, int bottom) {
    gt_run run = {0};
    for (int node = bottom; node != top && run.count < GT_MAX_RUN;
         node = gt_outline_parent(outline, node))
        run.count++;
    int node = bottom;
    for (int i = run.count - 1; i >= 0; i--) {
        run.joints[i] = node;
        node = gt_outline_parent(outline, node);
    }
    return run;
}

/* The joint under `top` that lies farthest along a direction, of those in no pair of limbs; or
 * GAIT_NONE. `is_open` is working memory. */
static int farthest_central_joint(const body_limbs *body, int top, gt_vec direction,
                                  bool *is_open) {
    const gt_figure *figure = body->outline->figure;
    memset(is_open, true, (size_t)figure->node_count);
    for (int i = 0; i < 2 * body->count; i++)
        is_open[body->pairs[i / 2].roots[i % 2]] = false;
    int best = GAIT_NONE;
    double farthest = 0;
    for (int i = 0; i < figure->node_count; i++) {
        int node = figure->order[i];
        const gt_figure_node *own = &figure->nodes[node];
        is_open[node] =
            node == top || (is_open[node] && own->parent != GAIT_NONE && is_open[own->parent]);
        gt_vec offset = gt_vec_sub(own->position, figure->nodes[top].position);
        double aside = fabs(gt_vec_dot(offset, body->pairs[body->legs[0]].across));
        double distance = gt_vec_dot(offset, direction) - aside;
        if (!is_open[node] || !own->is_joint || distance <= farthest) continue;
        farthest = distance;
        best = node;
    }
    return best;
}

/* Cuts a run that leads to the top of the head or the nose, so that it ends with the head. */
static void end_run_at_head(const gt_outline *outline, gt_run *run) {
    for (int i = 0; i < run->count; i++)
        if (gt_outline_is_named(outline, run->joints[i], "head")) {
            run->count = i + 1;
            return;
        }
    /* The run may lead to an ear that hangs beside the head. */
    for (int i = 0; i < run->count - 1; i++)
        for (int child = outline->nodes[run->joints[i]].first_child; child != GAIT_NONE;
             child = outline->nodes[child].next_sibling) {
            if (!outline->nodes[child].moves_mesh || !gt_outline_is_named(outline, child, "head"))
                continue;
            run->joints[i + 1] = child;
            run->count = i + 2;
            return;
        }
    /* Eyes, ears and a jaw fork from the head. */
    for (int i = 1; i < run->count - 1; i++)
        if (outline->nodes[run->joints[i]].joints > outline->nodes[run->joints[i + 1]].joints + 1) {
            run->count = i + 1;
            return;
        }
    /* A last joint that moves no mesh marks the top of the head, if it follows one that does, or a
     * neck and a head. */
    const gt_figure_node *nodes = outline->figure->nodes;
    if (run->count > 1 && !(gt_vec_length(nodes[run->joints[run->count - 1]].tip) > 0) &&
        (run->count > 2 || nodes[run->joints[0]].moves_mesh))
        run->count--;
}

/* Some rigs, such as 3ds Max's Biped, hang their legs from the first joint of the spine, and their
 * arms from the neck. */
static int find_pelvis_joint(const gt_outline *outline, const gt_body_limb *legs) {
    int parent = fork_of_limbs(outline, legs);
    int above = gt_outline_parent(outline, parent);
    if (above == GAIT_NONE || !outline->figure->nodes[above].is_joint) return parent;
    gt_vec middle = gt_vec_lerp(gt_outline_position(outline, legs[0].joints[0]),
                                gt_outline_position(outline, legs[1].joints[0]), 0.5);
    double tiny = outline->size / 50;
    return 2 * gt_vec_distance(gt_outline_position(outline, above), middle) + tiny <
                   gt_vec_distance(gt_outline_position(outline, parent), middle)
               ? above
               : parent;
}

static bool hangs_arms_from_neck(const gt_outline *outline, const gt_anatomy *anatomy, int chest) {
    return anatomy->arm_count > 0 && chest != anatomy->hips &&
           gt_outline_parent(outline, chest) != anatomy->hips &&
           gt_outline_is_named(outline, chest, "neck");
}

static void trace_trunk(const body_limbs *body, gt_anatomy *anatomy, bool *scratch) {
    const gt_outline *outline = body->outline;
    const gt_figure *figure = outline->figure;
    gt_vec forward = gt_anatomy_forward(anatomy);
    anatomy->pelvis = find_pelvis_joint(outline, anatomy->legs);
    int chest = fork_of_limbs(outline, anatomy->leg_count == 2 && anatomy->arm_count > 0
                                           ? anatomy->arms
                                           : &anatomy->legs[anatomy->leg_count - 2]);
    anatomy->hips = common_ancestor(figure, anatomy->pelvis, chest);
    if (anatomy->hips == GAIT_NONE) {
        anatomy->hips = anatomy->pelvis;
        chest = anatomy->pelvis;
    }
    gt_vec onward = {forward.x, 1, forward.z};
    if (anatomy->leg_count == 2 &&
        (body->arms == GAIT_NONE ||
         is_above(&body->pairs[body->arms], &body->pairs[body->legs[0]])))
        onward = (gt_vec){forward.x / 4, 1, forward.z / 4};
    int top = farthest_central_joint(body, chest, onward, scratch);
    /* The neck may start beside the joint that carries the limbs, and not under it. */
    if (top == GAIT_NONE && chest != anatomy->hips) {
        top = farthest_central_joint(body, gt_outline_parent(outline, chest), onward, scratch);
        if (top == chest) top = GAIT_NONE;
    }
    if (top != GAIT_NONE && hangs_arms_from_neck(outline, anatomy, chest))
        chest = gt_outline_parent(outline, chest);
    anatomy->spine = run_between(outline, anatomy->hips, chest);
    if (top != GAIT_NONE) {
        anatomy->neck = run_between(outline, common_ancestor(figure, chest, top), top);
        end_run_at_head(outline, &anatomy->neck);
    }
    if (anatomy->neck.count > 0) anatomy->head = anatomy->neck.joints[anatomy->neck.count - 1];

    gt_vec summit = gt_outline_position(outline, top == GAIT_NONE ? chest : top);
    if (body->arms != GAIT_NONE) summit = body->pairs[body->arms].middle;
    anatomy->is_upright =
        anatomy->leg_count == 2 &&
        gt_vec_unit(gt_vec_sub(summit, body->pairs[body->legs[0]].middle)).y > UPRIGHT_SINE;

    int end = farthest_central_joint(body, anatomy->hips, gt_vec_scale(forward, -1), scratch);
    if (end == GAIT_NONE) return;
    int fork = common_ancestor(figure, end, top == GAIT_NONE ? chest : top);
    if (gt_figure_is_under(figure, end, anatomy->pelvis) &&
        gt_figure_is_under(figure, anatomy->pelvis, fork))
        fork = anatomy->pelvis;
    gt_run tail = run_between(outline, fork, end);
    if (tail.count > 1 && (fork == anatomy->hips || fork == anatomy->pelvis)) anatomy->tail = tail;
}

static void label_joint(gt_anatomy *anatomy, int joint, gait_body_part part) {
    if (joint != GAIT_NONE) anatomy->parts[joint] = part;
}

static void label_run(gt_anatomy *anatomy, const gt_run *run, gait_body_part part) {
    for (int i = 0; i < run->count; i++)
        anatomy->parts[run->joints[i]] = part;
}

static void label_parts(const gt_figure *figure, gt_anatomy *anatomy) {
    label_run(anatomy, &anatomy->tail, GAIT_BODY_TAIL);
    label_run(anatomy, &anatomy->spine, GAIT_BODY_SPINE);
    label_run(anatomy, &anatomy->neck, GAIT_BODY_NECK);
    label_joint(anatomy, anatomy->head, GAIT_BODY_HEAD);
    label_joint(anatomy, anatomy->pelvis, GAIT_BODY_HIPS);
    label_joint(anatomy, anatomy->hips, GAIT_BODY_HIPS);
    for (int i = 0; i < anatomy->leg_count; i++) {
        const gt_body_limb *leg = &anatomy->legs[i];
        for (int bone = 0; bone < leg->bone_count; bone++)
            label_joint(anatomy, leg->joints[bone], bone ? GAIT_BODY_SHIN : GAIT_BODY_THIGH);
        label_joint(anatomy, leg->end, GAIT_BODY_FOOT);
        label_joint(anatomy, leg->toe, GAIT_BODY_TOE);
    }
    for (int i = 0; i < anatomy->arm_count; i++) {
        const gt_body_limb *arm = &anatomy->arms[i];
        if (arm->root != arm->joints[0])
            label_joint(anatomy, figure->nodes[arm->joints[0]].parent, GAIT_BODY_CLAVICLE);
        for (int bone = 0; bone < arm->bone_count; bone++)
            label_joint(anatomy, arm->joints[bone], bone ? GAIT_BODY_FOREARM : GAIT_BODY_UPPER_ARM);
        for (int finger = 0; finger < arm->finger_count; finger++)
            label_run(anatomy, &arm->fingers[finger], finger ? GAIT_BODY_FINGER : GAIT_BODY_THUMB);
        label_joint(anatomy, arm->end, GAIT_BODY_HAND);
    }
}

static gait_status read_anatomy(const gt_figure *figure, gt_arena *arena, gt_arena *scratch,
                                gt_anatomy *anatomy, gait_error *error) {
    gt_outline outline;
    GT_TRY(gt_outline_init(&outline, figure, scratch, error));
    body_limbs *body = GT_ARENA_NEW(scratch, body_limbs, 1);
    bool *marks = GT_ARENA_NEW(scratch, bool, figure->node_count);
    if (!body || !marks) return GT_NO_MEMORY(error);
    if (!(outline.size > 0 && isfinite(outline.size))) return GAIT_OK;
    body->outline = &outline;
    GT_TRY(gt_find_limb_pairs(&outline, scratch, body->pairs, &body->count, error));
    choose_first_legs(body);
    if (body->leg_count == 0) return GAIT_OK;
    choose_other_legs(body);
    choose_arms(body);
    anatomy->legs = GT_ARENA_NEW(arena, gt_body_limb, 2 * body->leg_count + 2);
    if (!anatomy->legs) return GT_NO_MEMORY(error);
    anatomy->arms = anatomy->legs + 2 * (ptrdiff_t)body->leg_count;
    describe_limbs(body, anatomy);
    trace_trunk(body, anatomy, marks);
    label_parts(figure, anatomy);
    return GAIT_OK;
}

gait_status gt_anatomy_find(const gt_figure *figure, gt_arena *arena, gt_anatomy *anatomy,
                            gait_error *error) {
    *anatomy = (gt_anatomy){.hips = GAIT_NONE,
                            .pelvis = GAIT_NONE,
                            .head = GAIT_NONE,
                            .left = {1, 0, 0},
                            .parts = GT_ARENA_NEW(arena, gait_body_part, figure->node_count)};
    if (!anatomy->parts) return GT_NO_MEMORY(error);
    gt_arena scratch = gt_arena_make(&arena->allocator);
    gait_status status = read_anatomy(figure, arena, &scratch, anatomy, error);
    gt_arena_free(&scratch);
    return status;
}
