#include "pose/mix.h"

/* What gait_mask_create hands out. */
typedef struct owned_mask {
    gait_mask mask;
    gait_allocator allocator;
    float weights[];
} owned_mask;

gait_status gait_mask_create(const gait_skeleton *skeleton, const gait_allocator *allocator,
                             gait_mask **mask, gait_error *error) {
    if (mask) *mask = NULL;
    if (!skeleton || !mask)
        return GT_FAIL(error, GAIT_ERROR_ARGUMENT, "no skeleton, or no place for the mask");
    size_t weights = (size_t)skeleton->group_count * GT_LANES * sizeof(float);
    owned_mask *owned = gt_alloc(allocator, 1, sizeof *owned + weights);
    if (!owned) return GT_NO_MEMORY(error);
    owned->mask = (gait_mask){skeleton, owned->weights};
    owned->allocator = gt_allocator(allocator);
    *mask = &owned->mask;
    return GAIT_OK;
}

void gait_mask_destroy(gait_mask *mask) {
    if (mask) gt_free(&((owned_mask *)mask)->allocator, mask);
}

gait_status gait_mask_set_joint(gait_mask *mask, int joint, double weight, gait_error *error) {
    if (!mask) return GT_FAIL(error, GAIT_ERROR_ARGUMENT, "no mask");
    GT_TRY(gt_skeleton_check_joint(mask->skeleton, joint, error));
    if (!(weight >= 0 && weight <= 1))
        return GT_FAIL(error, GAIT_ERROR_ARGUMENT, "a mask's weight is from 0 to 1, not %g",
                       weight);
    mask->weights[mask->skeleton->joints[joint].rank] = (float)weight;
    return GAIT_OK;
}

gait_status gait_mask_set_branch(gait_mask *mask, int joint, double weight, gait_error *error) {
    GT_TRY(gait_mask_set_joint(mask, joint, weight, error));
    const gait_skeleton *skeleton = mask->skeleton;
    const float in_branch = -1; /* which no weight is; parents come first, so it spreads down */
    float *weights = mask->weights;
    int top = skeleton->joints[joint].rank;
    weights[top] = in_branch;
    for (int rank = top + 1; rank < skeleton->joint_count; rank++) {
        int parent = skeleton->links[rank].parent;
        if (parent != GAIT_NONE && weights[skeleton->joints[parent].rank] == in_branch)
            weights[rank] = in_branch;
    }
    for (int rank = top; rank < skeleton->joint_count; rank++)
        if (weights[rank] == in_branch) weights[rank] = (float)weight;
    return GAIT_OK;
}
