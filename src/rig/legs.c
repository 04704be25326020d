/* Creates the legs of a skeleton from the feet that its clips stand on, and answers questions about
 * them. */
#include "rig/legs.h"

#include "core/sized.h"
#include "pose/checks.h"
#include "pose/clip.h"
#include "rig/votes.h"

/* Putting the legs together: their chains, the pelvis and the spine. */

static bool share_a_branch(const gait_skeleton *skeleton, int a, int b) {
    return a != GAIT_NONE && b != GAIT_NONE &&
           (gt_joint_under(skeleton, a, b) || gt_joint_under(skeleton, b, a));
}

/* The earlier chain that shares joints with the last, or GAIT_NONE. */
static int find_rival(const gait_skeleton *skeleton, const gt_chain *chains, int last) {
    for (int i = 0; i < last; i++)
        if (share_a_branch(skeleton, chains[i].hip, chains[last].hip) ||
            share_a_branch(skeleton, chains[i].foot, chains[last].foot))
            return i;
    return GAIT_NONE;
}

/* Of two chains of one leg, the better one goes farther down: past a knee that was knelt on, for
 * example. */
static bool is_better_chain(const gait_skeleton *skeleton, const gt_chain *chain,
                            const gt_chain *rival) {
    if (!share_a_branch(skeleton, chain->foot, rival->foot))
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
        else if (is_better_chain(skeleton, chain, &chains[rival]))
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
        if (share_a_branch(legs->skeleton, joint, leg->foot) ||
            (leg->bone_count && share_a_branch(legs->skeleton, joint, leg->joints[0])))
            return true;
    }
    return false;
}

/* The highest joint that hangs from the pelvis and is no part of a leg, or GAIT_NONE. */
static int find_spine_end(const gait_legs *legs, const gt_poses *poses) {
    int head = GAIT_NONE;
    double highest = -INFINITY;
    for (int joint = 0; joint < legs->skeleton->joint_count; joint++) {
        double height = 0;
        for (int i = 0; i < poses->count; i++)
            height += gt_poses_model(poses, i, joint)->origin.y;
        if (height > highest && gt_joint_under(legs->skeleton, joint, legs->pelvis) &&
            !touches_leg(legs, joint)) {
            highest = height;
            head = joint;
        }
    }
    return head;
}

static int child_towards(const gait_skeleton *skeleton, int joint, int below) {
    while (gt_joint_parent(skeleton, below) != joint)
        below = gt_joint_parent(skeleton, below);
    return below;
}

/* The spine leads from the last joint that carries a leg towards the head, until the body forks. */
static void find_spine(gait_legs *legs, const gt_poses *poses) {
    int head = legs->pelvis == GAIT_NONE ? GAIT_NONE : find_spine_end(legs, poses);
    if (head == GAIT_NONE) return;
    for (int joint = legs->pelvis; joint != head && legs->spine_count < GT_MAX_SPINE;) {
        int next = child_towards(legs->skeleton, joint, head);
        if (legs->spine_count && 4 * poses->sizes[next] < 3 * poses->sizes[joint]) return;
        if (!touches_leg(legs, next)) legs->spine[legs->spine_count++] = next;
        joint = next;
    }
}

/* A pelvis with no spine has the chest beside it, if its parent has another branch of several
 * joints that is no leg or foot. */
static int find_trunk(const gait_legs *legs, const gt_poses *poses) {
    if (legs->pelvis == GAIT_NONE || legs->spine_count > 0) return legs->pelvis;
    int above = gt_joint_parent(legs->skeleton, legs->pelvis);
    for (int joint = 0; above != GAIT_NONE && joint < legs->skeleton->joint_count; joint++)
        if (gt_joint_parent(legs->skeleton, joint) == above && poses->sizes[joint] > 1 &&
            !touches_leg(legs, joint))
            return above;
    return legs->pelvis;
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

static void keep_leg_options(gait_legs *legs, const gait_legs_options *options) {
    gait_legs_options *kept = &legs->options;
    double height = legs->skeleton->height;
    *kept = *options;
    kept->feet = NULL;
    kept->hips = NULL;
    kept->shins = NULL;
    kept->max_drop *= height;
    kept->max_slip *= height;
    kept->max_step *= height;
    kept->teleport *= height;
    gt_sincos half = gt_sin_cos(options->max_twist / 2);
    legs->twist_limit = (float)(half.sin / half.cos);
}

/* The animator pinned a footless leg's IK target, so the sole's middle rolls about that point. The
 * leg is measured again as standing there. */
static gait_status stand_on_ik_target(const gait_legs *legs, const gt_poses *poses, gt_chain *chain,
                                      gt_leg *leg, gt_arena *arena, gait_error *error) {
    int target = leg->ik_target;
    int neighbor = leg->neighbor;
    if (leg->kind != GT_LEG_FOOTLESS || target == GAIT_NONE ||
        !gt_poses_mean_position(poses, target, leg->foot, &chain->contact))
        return GAIT_OK;
    GT_TRY(gt_leg_measure(poses, chain, legs->pelvis, arena, leg, error));
    leg->ik_target = target;
    leg->neighbor = neighbor;
    return GAIT_OK;
}

static gait_status assemble_legs(gait_legs *legs, const gt_poses *poses, const gt_contact *contacts,
                                 int count, const gait_legs_options *options, gt_arena *arena,
                                 gait_error *error) {
    gt_chain chains[GAIT_MAX_LEGS] = {0};
    legs->skeleton = poses->skeleton;
    keep_leg_options(legs, options);
    GT_TRY(find_chains(poses, contacts, count, options, chains, &legs->count, error));
    legs->pelvis = find_pelvis(legs->skeleton, chains, legs->count);
    for (int i = 0; i < legs->count; i++)
        GT_TRY(gt_leg_measure(poses, &chains[i], legs->pelvis, arena, &legs->legs[i], error));
    gt_legs_link(legs, poses);
    for (int i = 0; i < legs->count; i++)
        GT_TRY(stand_on_ik_target(legs, poses, &chains[i], &legs->legs[i], arena, error));
    find_spine(legs, poses);
    legs->trunk = find_trunk(legs, poses);
    return map_feet(legs, arena, error);
}

gait_status gt_legs_find(const gt_poses *poses, const gt_contact *contacts, int count,
                         const gait_legs_options *options, const gait_allocator *allocator,
                         gait_legs **legs, gait_error *error) {
    gt_arena arena = gt_arena_make(allocator);
    gait_legs *made = GT_ARENA_NEW(&arena, gait_legs, 1);
    gait_status status = made ? assemble_legs(made, poses, contacts, count, options, &arena, error)
                              : GT_NO_MEMORY(error);
    if (status != GAIT_OK) {
        gt_arena_free(&arena);
        return status;
    }
    made->arena = arena;
    *legs = made;
    return GAIT_OK;
}

/* A limit, in character heights or seconds, that is as good as none. */
static const double NO_LEG_LIMIT = 1e6;

GT_NO_TAIL_PADDING(gait_legs_options, foot_count);

static const gait_legs_options LEGS_DEFAULTS = {.size = sizeof LEGS_DEFAULTS,
                                                .softness = 0.02,
                                                .max_drop = 0.05,
                                                .max_slip = 0.25,
                                                .max_twist = 30 * GT_DEGREE,
                                                .max_step = 0.3,
                                                .release = 0.2,
                                                .teleport = 1};

void gait_legs_options_init(gait_legs_options *options, size_t size) {
    gt_sized_init(options, size, &LEGS_DEFAULTS, sizeof LEGS_DEFAULTS);
}

static gait_status check_leg_limits(const gait_legs_options *o, gait_error *error) {
    const struct {
        const char *name;
        double value, most;
    } amounts[] = {{"softness", o->softness, 1},
                   {"max_drop", o->max_drop, 1},
                   {"max_slip", o->max_slip, NO_LEG_LIMIT},
                   {"max_twist", o->max_twist, GT_PI / 2},
                   {"max_step", o->max_step, NO_LEG_LIMIT},
                   {"release", o->release, NO_LEG_LIMIT},
                   {"teleport", o->teleport, NO_LEG_LIMIT}};
    for (int i = 0; i < GT_COUNT(amounts); i++)
        if (!(amounts[i].value >= 0 && amounts[i].value <= amounts[i].most))
            return GT_FAIL(error, GAIT_ERROR_ARGUMENT, "%s is %g; it must be from 0 to %g",
                           amounts[i].name, amounts[i].value, amounts[i].most);
    if ((unsigned)o->source <= GAIT_LOCK_CALLS) return GAIT_OK;
    return GT_FAIL(error, GAIT_ERROR_ARGUMENT, "there is no lock source %d", (int)o->source);
}

static gait_status check_named_legs(const gait_skeleton *skeleton, const gait_legs_options *o,
                                    gait_error *error) {
    if (o->feet ? o->foot_count < 1 : o->foot_count != 0 || o->hips || o->shins)
        return GT_FAIL(error, GAIT_ERROR_ARGUMENT, "named legs need both feet and their count");
    if (o->foot_count > GAIT_MAX_LEGS)
        return GT_FAIL(error, GAIT_ERROR_LIMIT, "%d feet; the most is %d", o->foot_count,
                       GAIT_MAX_LEGS);
    for (int i = 0; i < o->foot_count; i++) {
        GT_TRY(gt_skeleton_check_joint(skeleton, o->feet[i], error));
        if (o->hips && o->hips[i] != GAIT_AUTO)
            GT_TRY(gt_skeleton_check_joint(skeleton, o->hips[i], error));
        if (o->shins && o->shins[i] != GAIT_AUTO)
            GT_TRY(gt_skeleton_check_joint(skeleton, o->shins[i], error));
    }
    return GAIT_OK;
}

gait_status gt_legs_options_read(const gait_skeleton *skeleton, const gait_legs_options *given,
                                 gait_legs_options *options, gait_error *error) {
    *options = LEGS_DEFAULTS;
    GT_TRY(gt_sized_read(options, sizeof *options, given, "gait_legs_options", error));
    GT_TRY(check_leg_limits(options, error));
    return check_named_legs(skeleton, options, error);
}

/* Samples poses from all over the clips that have feet on the ground. If there are none, it
 * takes the rest pose. */
static gait_status sample_standing_clips(const gait_clip *const *clips, int count,
                                         gt_arena *scratch, gt_poses *poses, gait_error *error) {
    const gait_skeleton *skeleton = poses->skeleton;
    void *groups = gt_arena_copy(scratch, skeleton->rest, 1, gt_pose_size(skeleton));
    const gait_clip **standing = GT_ARENA_NEW(scratch, const gait_clip *, count);
    if (!groups || !standing) return GT_NO_MEMORY(error);
    gait_pose pose = gt_pose_view(skeleton, groups);
    int used = 0;
    for (int i = 0; i < count; i++)
        if (!clips[i]->additive && clips[i]->footfalls.count) standing[used++] = clips[i];
    if (!used) gt_poses_add(poses, &pose);
    for (int i = 0; used && i < poses->capacity; i++) {
        const gait_clip *clip = standing[(int64_t)i * used / poses->capacity];
        double time = gt_lerp(clip->from, clip->to, gt_poses_fraction(i));
        GT_TRY(gait_pose_sample(&pose, clip, time, error));
        gt_poses_add(poses, &pose);
    }
    return GAIT_OK;
}

gait_status gait_legs_create(const gait_skeleton *skeleton, const gait_clip *const *clips,
                             int clip_count, const gait_legs_options *options,
                             const gait_allocator *allocator, gait_legs **legs, gait_error *error) {
    if (legs) *legs = NULL;
    if (!skeleton || !legs)
        return GT_FAIL(error, GAIT_ERROR_ARGUMENT,
                       "no skeleton, or no pointer to receive the legs");
    if (clip_count < 0) return GT_FAIL(error, GAIT_ERROR_ARGUMENT, "%d clips", clip_count);
    for (int i = 0; i < clip_count; i++) {
        if (!clips || !clips[i]) return GT_FAIL(error, GAIT_ERROR_ARGUMENT, "no clip %d", i);
        GT_TRY(gt_clip_check_skeleton(clips[i], skeleton, error));
    }
    gait_legs_options chosen;
    GT_TRY(gt_legs_options_read(skeleton, options, &chosen, error));
    gt_contacts contacts = gt_contacts_named(&chosen);
    gt_contacts_agree(&contacts, clips, clip_count);
    if (!contacts.count)
        return GT_FAIL(error, GAIT_ERROR_NOT_FOUND,
                       "no clip has a foot on the ground; name the feet");
    gt_arena scratch = gt_arena_make(allocator);
    gt_poses poses;
    gait_status status = gt_poses_init(&poses, skeleton, &scratch, error);
    if (status == GAIT_OK)
        status = sample_standing_clips(clips, clip_count, &scratch, &poses, error);
    if (status == GAIT_OK)
        status =
            gt_legs_find(&poses, contacts.items, contacts.count, &chosen, allocator, legs, error);
    gt_arena_free(&scratch);
    return status;
}

void gait_legs_destroy(gait_legs *legs) {
    if (legs) gt_arena_free(&legs->arena);
}

int gait_legs_count(const gait_legs *legs) {
    return legs ? legs->count : 0;
}

static bool has_leg(const gait_legs *legs, int leg) {
    return legs && leg >= 0 && leg < legs->count;
}

int gait_legs_joints(const gait_legs *legs, int leg, const int **joints) {
    if (joints) *joints = has_leg(legs, leg) ? legs->legs[leg].joints : NULL;
    return has_leg(legs, leg) ? legs->legs[leg].bone_count : 0;
}

int gait_legs_foot(const gait_legs *legs, int leg) {
    return has_leg(legs, leg) ? legs->legs[leg].foot : GAIT_NONE;
}

int gait_legs_find(const gait_legs *legs, int joint) {
    return legs && gt_skeleton_has(legs->skeleton, joint) ? legs->leg_of[joint] : GAIT_NONE;
}

gait_status gt_legs_check_pose(const gait_legs *legs, const gait_pose *pose, gait_error *error) {
    if (!legs || !pose) return GT_FAIL(error, GAIT_ERROR_ARGUMENT, "no legs, or no pose");
    if (gt_skeleton_same(legs->skeleton, pose->skeleton)) return GAIT_OK;
    return GT_FAIL(error, GAIT_ERROR_ARGUMENT, "the legs are of another skeleton");
}

gait_status gt_legs_check_index(const gait_legs *legs, int leg, gait_error *error) {
    if (has_leg(legs, leg)) return GAIT_OK;
    return GT_FAIL(error, GAIT_ERROR_ARGUMENT, "there is no leg %d; there are %d", leg,
                   gait_legs_count(legs));
}
