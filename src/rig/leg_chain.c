/* Finds the chain of joints that makes up the leg of a foot, from sampled poses. No names are
 * read. */
#include "rig/legs.h"

/* A branch shorter than this, in character heights, is only a foot. */
static const double SHORTEST_LEG = 0.15;
/* The same for a limb that a detached foot follows. It may be shorter, because that is evidence
 * in itself. */
static const double SHORTEST_BARE_LEG = 0.08;
/* A joint that wanders more than this relative to its parent, in character heights, hangs from
 * no bone. */
static const double LOOSE_WANDER = 0.03;
/* One that wanders by this fraction of its branch's length is carried through a stride by its
 * position, as no leg is. */
static const double STRIDING_WANDER = 0.6;
/* The sine of the least slope at which a leg stands. */
static const double UPRIGHT_LEG_SLOPE = 0.7;
/* The sine of the steepest slope at which a foot lies on the ground. */
static const double LYING_FOOT_SLOPE = 0.3;
/* The greatest distance from an ankle to its toes, as a fraction of the leg's length. */
static const double FOOT_FRACTION = 0.3;
/* A contact's joint that is farther up the leg than this fraction is a shin, or else the ankle of a
 * cartoon's big shoe. */
static const double SHIN_FRACTION = 0.45;
/* A bone at the top of a leg that is shorter than this fraction of the longest is no thigh. */
static const double GIRDLE_FRACTION = 0.5;
/* A joint that wanders less than this, in character heights, is fixed to its parent. */
static const double RIGID_WANDER = 0.01;
/* Wanders that differ by less than this, in character heights, differ only by rounding. */
static const double SAME_WANDER = 1e-5;
/* The weight of a shin's distance from a foot, relative to how well it follows that foot. It
 * decides when the poses hardly move. */
static const double SHIN_DISTANCE_WEIGHT = 0.1;

typedef struct chain_search {
    const gt_poses *poses;
    const gait_skeleton *skeleton;
    const gt_contact *contacts;
    int count;
    gt_contact contact; /* The contact whose leg is being sought. */
} chain_search;

static double distance_to_contact(const chain_search *s, int joint) {
    return gt_poses_distance(s->poses, joint, s->contact);
}

static double bone_above(const chain_search *s, int joint) {
    return gt_poses_distance(s->poses, gt_joint_parent(s->skeleton, joint),
                             (gt_contact){.node = joint});
}

static bool holds_other_foot(const chain_search *s, int fork, int branch) {
    for (int i = 0; i < s->count; i++) {
        int node = s->contacts[i].node;
        if (node != fork && gt_joint_under(s->skeleton, node, fork) &&
            !gt_joint_under(s->skeleton, node, branch))
            return true;
    }
    return false;
}

/* Whether the parent of `joint` belongs to the trunk, and not to one limb. Toes fork too, but
 * they are fixed to a joint that is near the ground. */
static bool starts_limb(const chain_search *s, int joint) {
    int parent = gt_joint_parent(s->skeleton, joint);
    if (parent == GAIT_NONE) return true;
    const int *sizes = s->poses->sizes;
    if (2 * (sizes[parent] - sizes[joint] - 1) >= s->skeleton->joint_count - sizes[joint])
        return true;
    double height = s->skeleton->height;
    return holds_other_foot(s, parent, joint) &&
           (distance_to_contact(s, parent) > SHORTEST_LEG * height ||
            gt_poses_wander(s->poses, joint, parent) > RIGID_WANDER * height);
}

static int top_of_limb(const chain_search *s, int joint) {
    while (!starts_limb(s, joint))
        joint = gt_joint_parent(s->skeleton, joint);
    return joint;
}

/* The mean height of a joint above a contact. */
static double rise_above(const gt_poses *poses, int joint, gt_contact contact) {
    double rise = 0;
    for (int i = 0; i < poses->count; i++) {
        const gt_affine *foot = gt_poses_model(poses, i, contact.node);
        rise += gt_poses_model(poses, i, joint)->origin.y -
                gt_affine_point(foot, gt_vec_from(contact.point)).y;
    }
    return rise / poses->count;
}

/* Whether a branch is a foot with no leg in it. Such a branch is short, unless it is a cartoon's
 * stub of a leg, which stands upright and has a thigh and a shin. Or else, like a rat's long paw,
 * it lies along the ground, and either is one bone or wanders relative to its parent. A tall boot
 * is one bone that wanders far. */
static bool is_only_foot(const chain_search *s, int top, gt_contact contact) {
    const gt_poses *poses = s->poses;
    double height = s->skeleton->height;
    double length = gt_poses_distance(poses, top, contact);
    double rise = rise_above(poses, top, contact);
    int parent = gt_joint_parent(s->skeleton, top);
    double wander = parent == GAIT_NONE ? 0 : gt_poses_wander(poses, top, parent);
    bool roams = wander > LOOSE_WANDER * height;
    bool strides = wander > STRIDING_WANDER * length;
    bool is_one_bone = top == contact.node;
    if (length <= SHORTEST_LEG * height) {
        bool has_shin = !is_one_bone && gt_joint_parent(s->skeleton, contact.node) != top;
        return strides || !has_shin || parent == GAIT_NONE || rise < UPRIGHT_LEG_SLOPE * length;
    }
    if (is_one_bone && strides) return true;
    return (roams || is_one_bone) && rise < LYING_FOOT_SLOPE * length;
}

static bool is_whole_leg(const chain_search *s, int top) {
    return !is_only_foot(s, top, s->contact);
}

/* Finds the hip joint, skipping the short bones that join a leg to the body. `end` is the length
 * of the last bone. */
static int find_hip(const chain_search *s, int top, int last, double end) {
    double longest = end;
    for (int joint = last; joint != top; joint = gt_joint_parent(s->skeleton, joint))
        longest = gt_max(longest, bone_above(s, joint));
    int hip = last == top ? top : gt_joint_parent(s->skeleton, last);
    for (int joint = last; joint != top; joint = gt_joint_parent(s->skeleton, joint))
        if (bone_above(s, joint) >= GIRDLE_FRACTION * longest)
            hip = gt_joint_parent(s->skeleton, joint);
    return hip;
}

/* Whether the two bones above a joint are a thigh and a shin, which are about equally long, and not
 * a girdle and a thigh. */
static bool ends_two_long_bones(const chain_search *s, int joint) {
    double lower = bone_above(s, joint);
    double upper = bone_above(s, gt_joint_parent(s->skeleton, joint));
    return gt_min(lower, upper) > GIRDLE_FRACTION * gt_max(lower, upper);
}

/* The ankle is the highest joint that is near the contact and leaves the leg two bones. */
static int find_ankle(const chain_search *s, int top) {
    double length = distance_to_contact(s, top);
    double size = FOOT_FRACTION * length;
    int ankle = s->contact.node;
    if (ankle == top) return GAIT_NONE;
    bool has_knee = gt_joint_parent(s->skeleton, ankle) != top;
    if (distance_to_contact(s, ankle) > (has_knee ? SHIN_FRACTION * length : size))
        return has_knee && ends_two_long_bones(s, ankle) ? ankle : GAIT_NONE;
    for (;;) {
        int up = gt_joint_parent(s->skeleton, ankle);
        if (up == top || gt_joint_parent(s->skeleton, up) == top ||
            distance_to_contact(s, up) > size)
            return ankle;
        ankle = up;
    }
}

static void find_joined(const chain_search *s, int top, gt_chain *chain) {
    int ankle = find_ankle(s, top);
    bool footless = ankle == GAIT_NONE;
    chain->kind = footless ? GT_LEG_FOOTLESS : GT_LEG_JOINED;
    chain->foot = footless ? s->contact.node : ankle;
    chain->last = footless ? s->contact.node : gt_joint_parent(s->skeleton, ankle);
    chain->hip = find_hip(s, top, chain->last,
                          footless ? distance_to_contact(s, chain->last) : bone_above(s, ankle));
}

static bool has_equal_sibling(const chain_search *s, int joint) {
    const int *sizes = s->poses->sizes;
    int parent = gt_joint_parent(s->skeleton, joint);
    for (int other = 0; sizes[joint] > 1 && other < s->skeleton->joint_count; other++)
        if (other != joint && gt_joint_parent(s->skeleton, other) == parent &&
            sizes[other] >= sizes[joint])
            return true;
    return false;
}

/* The first joint of a limb that has no foot under it. With no other foot to mark the fork, a
 * sibling branch that is as large marks it. */
static int top_of_bare_limb(const chain_search *s, int joint) {
    while (!starts_limb(s, joint) && !has_equal_sibling(s, joint))
        joint = gt_joint_parent(s->skeleton, joint);
    return joint;
}

/* Whether a joint could end the leg of a detached foot: it is in a long limb that is neither a
 * foot nor the trunk. */
static bool could_be_shin(const chain_search *s, int joint) {
    int top = top_of_bare_limb(s, joint);
    for (int i = 0; i < s->count; i++)
        if (gt_joint_under(s->skeleton, s->contacts[i].node, top) &&
            is_only_foot(s, top, s->contacts[i]))
            return false;
    if (2 * s->poses->sizes[top] > s->skeleton->joint_count) return false;
    /* A limb that leads away from the foot is a head or an arm. */
    if (distance_to_contact(s, joint) > distance_to_contact(s, top)) return false;
    return top != joint && distance_to_contact(s, top) > SHORTEST_BARE_LEG * s->skeleton->height &&
           !gt_joint_under(s->skeleton, s->contact.node, top);
}

/* The shin is the joint in whose space the foot moves least, because the rig's own IK kept them
 * together. */
static int find_shin(const chain_search *s, int foot, int hip) {
    int best = GAIT_NONE;
    double least = SHORTEST_LEG * s->skeleton->height;
    for (int joint = 0; joint < s->skeleton->joint_count; joint++) {
        double cost = gt_poses_wander(s->poses, foot, joint) +
                      SHIN_DISTANCE_WEIGHT * distance_to_contact(s, joint);
        if (cost < least &&
            (hip == GAIT_AUTO ? could_be_shin(s, joint)
                              : joint != hip && gt_joint_under(s->skeleton, joint, hip))) {
            least = cost;
            best = joint;
        }
    }
    return best;
}

/* Whether a joint is only carried by the bone above it, as a mesh on a robot's shin is. It follows
 * the foot exactly as well as that bone does, so it is no knee. */
static bool rides_on_shin(const chain_search *s, int joint, int foot) {
    int parent = gt_joint_parent(s->skeleton, joint);
    if (s->poses->sizes[joint] > 1 || parent == top_of_bare_limb(s, joint)) return false;
    double height = s->skeleton->height;
    double wander = gt_poses_wander(s->poses, foot, parent);
    /* Only a knee that bends in the poses shows that the parent is the shin. */
    double above = gt_poses_wander(s->poses, foot, gt_joint_parent(s->skeleton, parent));
    return above > wander + RIGID_WANDER * height &&
           fabs(gt_poses_wander(s->poses, foot, joint) - wander) < SAME_WANDER * height;
}

static void find_detached(const chain_search *s, int foot, int hip, int shin, gt_chain *chain) {
    chain->kind = GT_LEG_DETACHED;
    chain->foot = foot;
    chain->last = shin == GAIT_AUTO ? find_shin(s, foot, hip) : shin;
    chain->hip = chain->last;
    if (chain->last == GAIT_NONE) return;
    if (shin == GAIT_AUTO && hip == GAIT_AUTO && rides_on_shin(s, chain->last, foot))
        chain->last = gt_joint_parent(s->skeleton, chain->last);
    double end = gt_poses_distance(s->poses, chain->last, (gt_contact){.node = foot});
    int top = top_of_bare_limb(s, chain->last);
    int last = chain->last;
    if (last != top &&
        end < GIRDLE_FRACTION * bone_above(s, last)) { /* The joint only marks the shin's end. */
        end = bone_above(s, last);
        last = gt_joint_parent(s->skeleton, last);
        /* Used as a knee, it would whip about whenever the foot strayed from it. */
        if (shin == GAIT_AUTO && last != top) chain->last = last;
    }
    chain->hip = find_hip(s, top, last, end);
}

gait_status gt_chain_find(const gt_poses *poses, const gt_contact *contacts, int count, int which,
                          int hip, int shin, gt_chain *chain, gait_error *error) {
    const gait_skeleton *skeleton = poses->skeleton;
    chain_search s = {poses, skeleton, contacts, count, contacts[which]};
    int node = s.contact.node;
    int top = top_of_limb(&s, node);
    *chain = (gt_chain){.contact = s.contact};
    if (hip != GAIT_AUTO && gt_joint_under(skeleton, node, hip))
        find_joined(&s, hip, chain);
    else if (hip == GAIT_AUTO && is_whole_leg(&s, top) &&
             (shin == GAIT_AUTO || gt_joint_under(skeleton, node, shin)))
        find_joined(&s, top, chain);
    else
        find_detached(&s, is_whole_leg(&s, top) ? node : top, hip, shin, chain);
    if (hip == GAIT_AUTO) return GAIT_OK;
    chain->hip = hip;
    if (chain->last != GAIT_NONE && gt_joint_under(skeleton, chain->last, hip)) return GAIT_OK;
    return GT_FAIL(error, GAIT_ERROR_ARGUMENT, "no leg leads from \"%s\" to the foot \"%s\"",
                   gait_skeleton_joint_name(skeleton, hip),
                   gait_skeleton_joint_name(skeleton, node));
}
