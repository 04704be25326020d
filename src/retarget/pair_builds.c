/* Comparing two rigs of one hierarchy, whose sizes, facings and bone axes may differ.
 *
 * If their bones lie along the same local axes, local rotations carry over as they are. If not, the
 * two standing poses are taken to be the same pose, once bones that clearly differ (arms held out
 * or down) are swung into line. */
#include "retarget/pairing.h"

#include "retarget/follow.h"

/* Bones that point within this angle of each other differ in build, not in pose or axes. */
static const double SIMILAR_BONE_ANGLE = 25 * GT_DEGREE;

/* Exporters that roll bones about their length do so by right angles. */
static const double ROLLED_BONE_ANGLE = 45 * GT_DEGREE;

/* A shorter bone, in character heights, has no direction to speak of. */
static const double LONG_BONE = 0.06;

/* A rig whose lowest joint is this near the ground, in character heights, stands on it. */
static const double STANDING_FLOOR_GAP = 0.1;

typedef struct paired_bone {
    /* The vector from the parent, in the performer's world and in the character's. */
    gt_vec source, target;
    int parent;
} paired_bone;

static paired_bone bone_to(const gt_pairing *pairing, int node) {
    const gt_rig *from = &pairing->performer;
    const gt_rig *to = &pairing->character;
    int parent = from->scene->nodes[node].parent;
    return (paired_bone){gt_vec_sub(gt_rig_position(from, node), gt_rig_position(from, parent)),
                         gt_vec_sub(gt_rig_position(to, pairing->partners[node]),
                                    gt_rig_position(to, pairing->partners[parent])),
                         parent};
}

static bool is_paired_bone(const gt_pairing *pairing, int node) {
    return gt_is_limb(pairing, node) &&
           pairing->partners[pairing->performer.scene->nodes[node].parent] != GAIT_NONE;
}

static bool is_long_bone(const gt_pairing *pairing, int node) {
    if (!is_paired_bone(pairing, node)) return false;
    paired_bone b = bone_to(pairing, node);
    return gt_vec_length(b.source) > LONG_BONE * pairing->performer.body.height &&
           gt_vec_length(b.target) > LONG_BONE * pairing->character.body.height;
}

static double bone_angle(gt_vec a, gt_vec b) {
    return gt_acos(gt_vec_dot(gt_vec_unit(a), gt_vec_unit(b)));
}

static gt_quat source_rotation(const gt_pairing *pairing, int node) {
    return gt_quat_mul(pairing->facing, gt_world_rotation(&pairing->performer.body.standing, node));
}

static gt_quat target_rotation(const gt_pairing *pairing, int node) {
    return gt_world_rotation(&pairing->character.body.standing, pairing->partners[node]);
}

/* The yaw that best aligns the performer's bones with the character's. Rigs are built facing
 * along an axis, so it is rounded to quarter turns. Any other angle is only a pose that was
 * saved turned. */
static gt_quat align_facing(const gt_pairing *pairing) {
    double along = 0;
    double across = 0;
    for (int node = 0; node < pairing->performer.scene->node_count; node++) {
        if (!is_paired_bone(pairing, node)) continue;
        paired_bone b = bone_to(pairing, node);
        along += gt_vec_dot(gt_vec_horizontal(b.source), b.target);
        across += gt_vec_cross(b.source, b.target).y;
    }
    double yaw = gt_atan2(across, along);
    double quarters = round(yaw / (GT_PI / 2));
    if (fabs(yaw - quarters * GT_PI / 2) > SIMILAR_BONE_ANGLE) quarters = along < 0 ? 2 : 0;
    return gt_quat_yaw(quarters * GT_PI / 2);
}

typedef struct build_likeness {
    bool pose, axes;
} build_likeness;

static build_likeness compare_builds(const gt_pairing *pairing) {
    double worst_pose = 0;
    double axes = 0;
    double lengths = 0;
    for (int node = 0; node < pairing->performer.scene->node_count; node++) {
        if (!is_long_bone(pairing, node)) continue;
        paired_bone b = bone_to(pairing, node);
        gt_vec source = gt_quat_apply(pairing->facing, b.source);
        worst_pose = gt_max(worst_pose, bone_angle(source, b.target));
        axes += gt_vec_length(b.target) *
                bone_angle(
                    gt_quat_apply(gt_quat_inverse(source_rotation(pairing, b.parent)), source),
                    gt_quat_apply(gt_quat_inverse(target_rotation(pairing, b.parent)), b.target));
        lengths += gt_vec_length(b.target);
    }
    return (build_likeness){worst_pose < SIMILAR_BONE_ANGLE,
                            axes <= SIMILAR_BONE_ANGLE / 2 * lengths};
}

/* Writes into `axes` the swing that brings each of the performer's joints into the character's
 * pose. */
static void find_swings(gt_pairing *pairing, const int *only_bones) {
    const gait_scene *scene = pairing->performer.scene;
    for (int i = 0; i < scene->node_count; i++) {
        int node = scene->order[i];
        int parent = scene->nodes[node].parent;
        gt_quat swing = parent == GAIT_NONE ? GT_QUAT_IDENTITY : pairing->axes[parent];
        if (only_bones[node] >= 0) {
            paired_bone b = bone_to(pairing, only_bones[node]);
            gt_vec source = gt_quat_apply(gt_quat_mul(swing, pairing->facing), b.source);
            if (bone_angle(source, b.target) >= SIMILAR_BONE_ANGLE)
                swing =
                    gt_quat_mul(gt_quat_between(gt_vec_unit(source), gt_vec_unit(b.target)), swing);
        }
        pairing->axes[node] = swing;
    }
}

static gait_status find_axes(gt_pairing *pairing, build_likeness alike, gt_arena *arena,
                             gait_error *error) {
    enum { NO_BONE = -1, FORK = -2 };
    int count = pairing->performer.scene->node_count;
    int *only_bones = GT_ARENA_NEW(arena, int, count);
    pairing->axes = GT_ARENA_NEW(arena, gt_quat, count);
    if (!only_bones || !pairing->axes) return GT_NO_MEMORY(error);
    for (int node = 0; node < count; node++)
        only_bones[node] = node == pairing->hips ? FORK : NO_BONE;
    for (int node = 0; node < count; node++) {
        if (!is_long_bone(pairing, node)) continue;
        int *only = &only_bones[pairing->performer.scene->nodes[node].parent];
        *only = *only == NO_BONE ? node : FORK;
    }
    find_swings(pairing, only_bones);
    for (int node = 0; node < count; node++) {
        gt_quat *axes = &pairing->axes[node];
        if (pairing->partners[node] == GAIT_NONE) continue;
        gt_quat posed = gt_quat_mul(*axes, source_rotation(pairing, node));
        *axes = gt_quat_mul(gt_quat_inverse(posed), target_rotation(pairing, node));
        bool is_posed =
            !alike.pose && gt_scene_is_in_subtree(pairing->performer.scene, node, pairing->hips);
        if (alike.axes && (is_posed || gt_quat_angle(*axes, GT_QUAT_IDENTITY) < ROLLED_BONE_ANGLE))
            *axes = GT_QUAT_IDENTITY;
    }
    return GAIT_OK;
}

/* The ratio of the character's leg length to the performer's. It compares thigh and shin: the
 * two longest bones between the hips and the lowest joint. */
static double leg_ratio(const gt_pairing *pairing) {
    const gt_rig *rig = &pairing->performer;
    int lowest = pairing->hips;
    for (int node = 0; node < rig->scene->node_count; node++)
        if (is_paired_bone(pairing, node) &&
            gt_rig_position(rig, node).y < gt_rig_position(rig, lowest).y)
            lowest = node;
    double source[2] = {0, 0};
    double target[2] = {0, 0};
    for (int node = lowest; is_paired_bone(pairing, node); node = rig->scene->nodes[node].parent) {
        paired_bone b = bone_to(pairing, node);
        int shorter = source[1] < source[0];
        if (gt_vec_length(b.source) <= source[shorter]) continue;
        source[shorter] = gt_vec_length(b.source);
        target[shorter] = gt_vec_length(b.target);
    }
    bool has_legs =
        source[0] + source[1] > LONG_BONE * rig->body.height && target[0] + target[1] > 0;
    return has_legs ? (target[0] + target[1]) / (source[0] + source[1])
                    : pairing->character.body.height / rig->body.height;
}

static bool stands_on_floor(const gt_body *body) {
    return fabs(body->figure.floor) < STANDING_FLOOR_GAP * body->height;
}

gait_status gt_pair_builds(gt_pairing *pairing, gt_arena *arena, gait_error *error) {
    pairing->facing = align_facing(pairing);
    build_likeness alike = compare_builds(pairing);
    GT_TRY(find_axes(pairing, alike, arena, error));
    double size = leg_ratio(pairing);
    pairing->place = gt_affine_compose(&(gt_trs){{0, 0, 0}, pairing->facing, {size, size, size}});
    /* Ankles and pelvises do not scale with the legs, so the height of the standing hips is
     * matched directly. */
    if (alike.pose && stands_on_floor(&pairing->performer.body) &&
        stands_on_floor(&pairing->character.body))
        pairing->place.origin.y =
            gt_rig_position(&pairing->character, pairing->partners[pairing->hips]).y -
            size * gt_rig_position(&pairing->performer, pairing->hips).y;
    return GAIT_OK;
}
