/* See mirror_axes.h. */
#include "match/mirror_axes.h"

enum { MEAN_POSE_SAMPLES = 24 };

/* A bone fits its twin if their unit directions are this near: about 17 degrees. */
static const double TWIN_BONE_TOLERANCE = 0.3;
/* A bone is long if it has this fraction of the length of the longest in any limb. */
static const double LONG_BONE_FRACTION = 0.25;
/* Axes are snapped to a convention within 90 degrees, as the dot product of two rotations. */
static const double CONVENTION_COSINE = 0.707;

/* Nearly all rigs flip one axis from side to side, or all three. */
static const gt_quat AXIS_CONVENTIONS[] = {{1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 0}, {0, 0, 0, 1}};

/* Adds what a pose shows to each joint's sum. A NULL pose is the rest pose. `rotations` is working
 * memory for the model-space rotations. */
static void add_axes_of_pose(const gait_mirror *mirror, const gait_pose *pose, gt_vec normal,
                             gt_quat *rotations, gt_quat *sums) {
    const gait_skeleton *skeleton = mirror->skeleton;
    for (int rank = 0; rank < skeleton->joint_count; rank++) {
        gt_link link = skeleton->links[rank];
        gait_transform local =
            pose ? gt_pose_get(pose, link.joint) : skeleton->joints[link.joint].rest;
        gt_quat own = gt_quat_unit(gt_quat_from(local.rotation));
        rotations[link.joint] =
            link.parent == GAIT_NONE ? own : gt_quat_mul(rotations[link.parent], own);
    }
    gt_quat plane = {normal.x, normal.y, normal.z, 0};
    for (int joint = 0; joint < skeleton->joint_count; joint++) {
        int partner = mirror->partners[joint];
        if (partner == GAIT_NONE) continue;
        gt_quat *sum = &sums[joint];
        gt_quat axes = gt_quat_same_hemisphere(
            gt_quat_mul(gt_quat_inverse(rotations[partner]), gt_quat_mul(plane, rotations[joint])),
            *sum);
        *sum = (gt_quat){sum->x + axes.x, sum->y + axes.y, sum->z + axes.z, sum->w + axes.w};
    }
}

gait_status gt_mirror_axes_at_rest(const gait_mirror *mirror, gt_arena *scratch, gt_quat *axes,
                                   gait_error *error) {
    gt_quat *rotations = GT_ARENA_NEW(scratch, gt_quat, mirror->skeleton->joint_count);
    if (!rotations) return GT_NO_MEMORY(error);
    add_axes_of_pose(mirror, NULL, mirror->normal, rotations, axes);
    return GAIT_OK;
}

static gt_vec rest_bone_of(const gait_skeleton *skeleton, int joint) {
    return gt_vec_from(skeleton->joints[joint].rest.translation);
}

/* The length of the bone to a joint that has a partner and a parent, or else 0. */
static double paired_bone_length(const gait_mirror *mirror, int joint) {
    if (mirror->partners[joint] == GAIT_NONE || mirror->skeleton->joints[joint].parent == GAIT_NONE)
        return 0;
    return gt_vec_length(rest_bone_of(mirror->skeleton, joint));
}

/* The direction in which a parent's axes send the bone to a joint, and that of the bone's twin. */
static gt_vec bone_image(const gait_mirror *mirror, int joint, gt_quat parent_axes) {
    gt_vec bone = gt_vec_unit(rest_bone_of(mirror->skeleton, joint));
    return gt_vec_scale(gt_quat_apply(parent_axes, bone), -1);
}

static gt_vec twin_bone(const gait_mirror *mirror, int joint) {
    return gt_vec_unit(rest_bone_of(mirror->skeleton, mirror->partners[joint]));
}

static bool bone_fits_twin(const gait_mirror *mirror, int joint, gt_quat parent_axes) {
    return gt_vec_distance(bone_image(mirror, joint, parent_axes), twin_bone(mirror, joint)) <
           TWIN_BONE_TOLERANCE;
}

static bool is_in_limb(const gait_mirror *mirror, int joint) {
    return joint != GAIT_NONE && mirror->partners[joint] != joint;
}

bool gt_mirror_fits_bones(const gait_mirror *mirror) {
    const gait_skeleton *skeleton = mirror->skeleton;
    double longest = 0;
    double longest_misfit = 0;
    for (int joint = 0; joint < skeleton->joint_count; joint++) {
        int parent = skeleton->joints[joint].parent;
        double length = paired_bone_length(mirror, joint);
        if (length == 0 || !is_in_limb(mirror, parent)) continue;
        gt_quat axes = gt_quat_from(mirror->reflections[skeleton->joints[parent].rank].after);
        longest = gt_max(longest, length);
        if (!bone_fits_twin(mirror, joint, axes)) longest_misfit = gt_max(longest_misfit, length);
    }
    return longest_misfit <= LONG_BONE_FRACTION * longest;
}

gt_vec gt_mirror_across_pose(const gait_mirror *mirror, const gait_pose *pose) {
    const gait_skeleton *skeleton = mirror->skeleton;
    gt_vec sum = {0, 0, 0};
    for (int joint = 0; joint < skeleton->joint_count; joint++) {
        int other = mirror->partners[joint];
        if (other <= joint || skeleton->joints[other].parent != skeleton->joints[joint].parent)
            continue;
        gt_vec apart =
            gt_vec_sub(gt_pose_model(pose, joint).origin, gt_pose_model(pose, other).origin);
        sum = gt_vec_add(sum, gt_vec_scale(apart, gt_vec_dot(sum, apart) < 0 ? -1 : 1));
    }
    return sum;
}

/* The convention near a joint's mean axes that fits its longest bone, which leads to `child`. NULL
 * if there is none. */
static const gt_quat *convention_near(const gait_mirror *mirror, int child, gt_quat mean) {
    for (int i = 0; i < GT_COUNT(AXIS_CONVENTIONS); i++)
        if (fabs(gt_quat_dot(mean, AXIS_CONVENTIONS[i])) > CONVENTION_COSINE &&
            (child == GAIT_NONE || bone_fits_twin(mirror, child, AXIS_CONVENTIONS[i])))
            return &AXIS_CONVENTIONS[i];
    return NULL;
}

/* No clip is quite symmetric, so if most joints keep a convention, the mean only chooses which.
 * Otherwise it is turned onto the joint's longest bone. */
static void refine_mean_axes(const gait_mirror *mirror, const int *children, gt_quat *axes) {
    int count = mirror->skeleton->joint_count;
    int votes = 0;
    for (int joint = 0; joint < count; joint++) {
        if (mirror->partners[joint] == GAIT_NONE) continue;
        axes[joint] = gt_quat_unit(axes[joint]);
        if (children[joint] != GAIT_NONE)
            votes += convention_near(mirror, children[joint], axes[joint]) ? 1 : -1;
    }
    for (int joint = 0; joint < count; joint++) {
        if (mirror->partners[joint] == GAIT_NONE) continue;
        int child = children[joint];
        const gt_quat *convention = votes > 0 ? convention_near(mirror, child, axes[joint]) : NULL;
        if (convention)
            axes[joint] = *convention;
        else if (child != GAIT_NONE && is_in_limb(mirror, joint))
            axes[joint] = gt_quat_mul(
                gt_quat_between(bone_image(mirror, child, axes[joint]), twin_bone(mirror, child)),
                axes[joint]);
    }
}

gait_status gt_mirror_axes_in_clip(const gait_mirror *mirror, const gait_clip *clip,
                                   gt_arena *scratch, gt_quat *axes, gait_error *error) {
    const gait_skeleton *skeleton = mirror->skeleton;
    int count = skeleton->joint_count;
    gait_pose pose = gt_pose_view(skeleton, gt_arena_alloc(scratch, 1, gt_pose_size(skeleton)));
    gt_quat *rotations = GT_ARENA_NEW(scratch, gt_quat, count);
    int *children = GT_ARENA_NEW(scratch, int, count);
    if (!pose.groups || !rotations || !children) return GT_NO_MEMORY(error);
    for (int i = 0; i < MEAN_POSE_SAMPLES; i++) {
        gait_pose_sample(&pose, clip, gt_lerp(clip->from, clip->to, (i + 0.5) / MEAN_POSE_SAMPLES),
                         NULL);
        gt_vec across = gt_mirror_across_pose(mirror, &pose);
        gt_vec normal = gt_vec_length(across) > 0 ? gt_vec_unit(across) : mirror->normal;
        add_axes_of_pose(mirror, &pose, normal, rotations, axes);
    }
    for (int joint = 0; joint < count; joint++)
        children[joint] = GAIT_NONE;
    for (int joint = 0; joint < count; joint++) {
        double length = paired_bone_length(mirror, joint);
        if (length == 0) continue;
        int *child = &children[skeleton->joints[joint].parent];
        if (*child == GAIT_NONE || length > paired_bone_length(mirror, *child)) *child = joint;
    }
    refine_mean_axes(mirror, children, axes);
    return GAIT_OK;
}
