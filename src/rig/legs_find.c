/* Puts the legs of a skeleton together: their chains, the pelvis and the spine. */
#include "rig/legs.h"

static bool overlap(const gait_skeleton *skeleton, int a, int b) {
    return a != GAIT_NONE && b != GAIT_NONE &&
           (gt_joint_under(skeleton, a, b) || gt_joint_under(skeleton, b, a));
}

/* The earlier chain that shares joints with the last, or GAIT_NONE. */
static int find_rival(const gait_skeleton *skeleton, const gt_chain *chains, int last) {
    for (int i = 0; i < last; i++)
        if (overlap(skeleton, chains[i].hip, chains[last].hip) ||
            overlap(skeleton, chains[i].foot, chains[last].foot))
            return i;
    return GAIT_NONE;
}

/* Of two chains of one leg, the one that goes further: past a knee that was knelt on, say. */
static bool is_better(const gait_skeleton *skeleton, const gt_chain *chain, const gt_chain *rival) {
    if (!overlap(skeleton, chain->foot, rival->foot))
        return chain->kind == GT_LEG_DETACHED && rival->kind != GT_LEG_DETACHED;
    return !gt_joint_under(skeleton, rival->foot, chain->foot);
}

static gait_status find_chains(const gt_poses *poses, const gt_contact *contacts, int count,
                               const gait_legs_options *options, gt_chain *chains, int *found,
                               gait_error *error) {
    const gait_skeleton *skeleton = poses->skeleton;
    for (int i = 0; i < count && *found < GAIT_MAX_LEGS; i++) {
        gt_chain *chain = &chains[*found];
        GT_TRY(gt_chain_find(poses, contacts, count, i,
                             options->hips ? options->hips[i] : GAIT_AUTO,
                             options->shins ? options->shins[i] : GAIT_AUTO, chain, error));
        int rival = find_rival(skeleton, chains, *found);
        if (rival == GAIT_NONE)
            ++*found;
        else if (options->feet)
            return GT_FAIL(error, GAIT_ERROR_ARGUMENT, "the feet \"%s\" and \"%s\" share a leg",
                           gait_skeleton_joint_name(skeleton, contacts[rival].node),
                           gait_skeleton_joint_name(skeleton, contacts[i].node));
        else if (is_better(skeleton, chain, &chains[rival]))
            chains[rival] = *chain;
    }
    return GAIT_OK;
}

static int find_pelvis(const gait_skeleton *skeleton, const gt_chain *chains, int count) {
    int pelvis = GAIT_NONE;
    bool first = true;
    for (int i = 0; i < count; i++) {
        if (chains[i].hip == GAIT_NONE) continue;
        if (first) pelvis = gt_joint_parent(skeleton, chains[i].hip);
        first = false;
        while (!gt_joint_under(skeleton, chains[i].hip, pelvis))
            pelvis = gt_joint_parent(skeleton, pelvis);
    }
    return pelvis;
}

static bool touches_leg(const gait_legs *legs, int joint) {
    for (int i = 0; i < legs->count; i++) {
        const gt_leg *leg = &legs->legs[i];
        if (overlap(legs->skeleton, joint, leg->foot) ||
            (leg->bone_count && overlap(legs->skeleton, joint, leg->joints[0])))
            return true;
    }
    return false;
}

/* The highest joint that hangs from the pelvis and is no part of a leg, or GAIT_NONE. */
static int find_head(const gait_legs *legs, const gt_poses *poses) {
    int head = GAIT_NONE;
    double highest = -INFINITY;
    for (int joint = 0; joint < legs->skeleton->joint_count; joint++) {
        double height = 0;
        for (int i = 0; i < poses->count; i++)
            height += gt_poses_model(poses, i, joint)->origin.y;
        if (height > highest && gt_joint_under(legs->skeleton, joint, legs->pelvis) &&
            !touches_leg(legs, joint))
            highest = height, head = joint;
    }
    return head;
}

static int child_towards(const gait_skeleton *skeleton, int joint, int below) {
    while (gt_joint_parent(skeleton, below) != joint)
        below = gt_joint_parent(skeleton, below);
    return below;
}

/* The spine leads from the last joint that bears a leg towards the head, until the body forks. */
static void find_spine(gait_legs *legs, const gt_poses *poses) {
    int head = legs->pelvis == GAIT_NONE ? GAIT_NONE : find_head(legs, poses);
    if (head == GAIT_NONE) return;
    for (int joint = legs->pelvis; joint != head && legs->spine_count < GT_MAX_SPINE;) {
        int next = child_towards(legs->skeleton, joint, head);
        if (legs->spine_count && 4 * poses->sizes[next] < 3 * poses->sizes[joint]) return;
        if (!touches_leg(legs, next)) legs->spine[legs->spine_count++] = next;
        joint = next;
    }
}

static gait_status map_feet(gait_legs *legs, gt_arena *arena, gait_error *error) {
    const gait_skeleton *skeleton = legs->skeleton;
    int16_t *leg_of = GT_ARENA_NEW(arena, int16_t, skeleton->joint_count);
    if (!leg_of) return GT_NO_MEMORY(error);
    for (int rank = 0; rank < skeleton->joint_count; rank++) {
        gt_link link = skeleton->links[rank];
        leg_of[link.joint] = (int16_t)(link.parent == GAIT_NONE ? GAIT_NONE : leg_of[link.parent]);
        for (int i = 0; i < legs->count; i++)
            if (legs->legs[i].foot == link.joint) leg_of[link.joint] = (int16_t)i;
    }
    legs->leg_of = leg_of;
    return GAIT_OK;
}

static void keep_options(gait_legs *legs, const gait_legs_options *options) {
    gait_legs_options *kept = &legs->options;
    double height = legs->skeleton->height;
    *kept = *options;
    kept->feet = kept->hips = kept->shins = NULL;
    kept->max_drop *= height, kept->max_slip *= height;
    kept->max_step *= height, kept->teleport *= height;
    gt_sincos half = gt_sin_cos(options->max_twist / 2);
    legs->twist_limit = (float)(half.sin / half.cos);
}

static gait_status fill(gait_legs *legs, const gt_poses *poses, const gt_contact *contacts,
                        int count, const gait_legs_options *options, gt_arena *arena,
                        gait_error *error) {
    gt_chain chains[GAIT_MAX_LEGS] = {0};
    legs->skeleton = poses->skeleton;
    keep_options(legs, options);
    GT_TRY(find_chains(poses, contacts, count, options, chains, &legs->count, error));
    legs->pelvis = find_pelvis(legs->skeleton, chains, legs->count);
    for (int i = 0; i < legs->count; i++)
        GT_TRY(gt_leg_measure(poses, &chains[i], legs->pelvis, arena, &legs->legs[i], error));
    find_spine(legs, poses);
    return map_feet(legs, arena, error);
}

gait_status gt_legs_find(const gt_poses *poses, const gt_contact *contacts, int count,
                         const gait_legs_options *options, const gait_allocator *allocator,
                         gait_legs **legs, gait_error *error) {
    gt_arena arena = gt_arena_make(allocator);
    gait_legs *made = GT_ARENA_NEW(&arena, gait_legs, 1);
    gait_status status =
        made ? fill(made, poses, contacts, count, options, &arena, error) : GT_NO_MEMORY(error);
    if (status != GAIT_OK) {
        gt_arena_free(&arena);
        return status;
    }
    made->arena = arena;
    *legs = made;
    return GAIT_OK;
}
