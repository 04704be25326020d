/* Override layers in model space.
 *
 * A joint is a boundary if its weight in the mask differs from its parent's. A boundary's rotation
 * in model space is blended between the two poses. Every other joint is blended relative to its
 * parent, which gives the same result at weights 0 and 1, and costs nothing extra. */
#ifndef GT_POSE_MODEL_LAYER_H
#define GT_POSE_MODEL_LAYER_H

#include "pose/mix.h"

/* A joint's rotation in the pose below a layer, and in the layer. */
typedef struct gt_rotation_pair {
    gt_quat below, layer;
} gt_rotation_pair;

typedef struct gt_model_layer {
    const gait_mask *mask;
    double weight;
    /* Returns the local rotations of the joint of this rank. */
    gt_rotation_pair (*rotations)(void *context, int rank);
    void *context;
} gt_model_layer;

/* Corrects the boundaries among `count` groups from `first`, which have been blended locally. */
void gt_model_layer_correct(const gt_model_layer *layer, int first, int count, gt_group *groups);

#endif
