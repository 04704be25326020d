/* Finds the local rotations that give a layer's boundary joints their rotations in model space. See
 * model_layer.h. */
#include "pose/model_layer.h"

static int layer_parent_rank(const gait_skeleton *skeleton, int rank) {
    int parent = skeleton->links[rank].parent;
    return parent == GAIT_NONE ? GAIT_NONE : skeleton->joints[parent].rank;
}

static bool is_layer_boundary(const gait_mask *mask, int rank) {
    int parent = layer_parent_rank(mask->skeleton, rank);
    return parent != GAIT_NONE && mask->weights[parent] != mask->weights[rank];
}

/* Normalised linear interpolation, as the kernels blend. */
static gt_quat blend_rotation_pair(const gt_model_layer *layer, int rank, gt_rotation_pair pair) {
    double weight = layer->weight * layer->mask->weights[rank];
    gt_quat a = pair.below;
    gt_quat b = gt_quat_same_hemisphere(pair.layer, a);
    return gt_quat_unit((gt_quat){gt_lerp(a.x, b.x, weight), gt_lerp(a.y, b.y, weight),
                                  gt_lerp(a.z, b.z, weight), gt_lerp(a.w, b.w, weight)});
}

static gt_rotation_pair chain_rotation_pairs(gt_rotation_pair parent, gt_rotation_pair child) {
    return (gt_rotation_pair){gt_quat_mul(parent.below, child.below),
                              gt_quat_mul(parent.layer, child.layer)};
}

/* Walks up from a boundary. Its parent's blended rotation is that of the next boundary above, or of
 * the model if there is none, followed by the local blends of the joints in between. */
static gt_quat boundary_local_rotation(const gt_model_layer *layer, int rank) {
    const gait_skeleton *skeleton = layer->mask->skeleton;
    gt_rotation_pair own = layer->rotations(layer->context, rank);
    gt_quat between = GT_QUAT_IDENTITY;
    int above = layer_parent_rank(skeleton, rank);
    for (; above != GAIT_NONE && !is_layer_boundary(layer->mask, above);
         above = layer_parent_rank(skeleton, above)) {
        gt_rotation_pair local = layer->rotations(layer->context, above);
        own = chain_rotation_pairs(local, own);
        between = gt_quat_mul(blend_rotation_pair(layer, above, local), between);
    }
    gt_rotation_pair upper = {GT_QUAT_IDENTITY, GT_QUAT_IDENTITY};
    for (int each = above; each != GAIT_NONE; each = layer_parent_rank(skeleton, each))
        upper = chain_rotation_pairs(layer->rotations(layer->context, each), upper);
    gt_quat parent = between;
    if (above != GAIT_NONE) parent = gt_quat_mul(blend_rotation_pair(layer, above, upper), between);
    gt_quat model = blend_rotation_pair(layer, rank, chain_rotation_pairs(upper, own));
    return gt_quat_unit(gt_quat_mul(gt_quat_inverse(parent), model));
}

void gt_model_layer_correct(const gt_model_layer *layer, int first, int count, gt_group *groups) {
    int end = gt_imin((first + count) * GT_LANES, layer->mask->skeleton->joint_count);
    for (int rank = first * GT_LANES; rank < end; rank++) {
        if (!is_layer_boundary(layer->mask, rank)) continue;
        gt_group *group = &groups[rank / GT_LANES - first];
        gait_transform local = gt_group_get(group, rank % GT_LANES);
        local.rotation = gt_quat_floats(boundary_local_rotation(layer, rank));
        gt_group_set(group, rank % GT_LANES, &local);
    }
}
