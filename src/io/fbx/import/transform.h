/* A node's FBX transform, as glTF's translation, rotation and scale. */
#ifndef GT_IO_FBX_IMPORT_TRANSFORM_H
#define GT_IO_FBX_IMPORT_TRANSFORM_H

#include "core/affine.h"
#include "io/fbx/animation/bake.h"

/* From the file's unit and axes to glTF's. The axes go into the top nodes. */
typedef struct gt_fbx_space {
    double metres; /* The metres in one of the file's units. */
    gt_quat rotation;
    bool is_left_handed; /* If so, X is mirrored before the rotation. */
} gt_fbx_space;

/* The properties that make up a local transform. */
enum {
    GT_FBX_TRANSLATION,
    GT_FBX_ROTATION_OFFSET,
    GT_FBX_ROTATION_PIVOT,
    GT_FBX_PRE_ROTATION,
    GT_FBX_EULER_ANGLES,
    GT_FBX_POST_ROTATION,
    GT_FBX_SCALING_OFFSET,
    GT_FBX_SCALING_PIVOT,
    GT_FBX_SCALING,
    GT_FBX_TRANSFORM_PROPERTIES
};

/* How a node takes its parent's scale. The values are those of InheritType. */
typedef enum gt_fbx_inheritance {
    GT_FBX_ALONG_OWN_AXES,    /* The factors multiply, so that the node is never sheared. */
    GT_FBX_ALONG_PARENT_AXES, /* As in glTF. */
    GT_FBX_NOT_INHERITED      /* Maya's Segment Scale Compensate. */
} gt_fbx_inheritance;

typedef struct gt_fbx_node {
    gt_fbx_object *object;
    struct gt_fbx_node *parent, *top;
    gt_fbx_property properties[GT_FBX_TRANSFORM_PROPERTIES];
    /* The pre- and post-rotation at rest, converted once. */
    gt_quat pre_rotation, post_rotation;
    bool has_rotation_space; /* If false, those two and the rotation order have no effect. */
    gt_fbx_inheritance inheritance;
    const struct gt_fbx_node *scale_source; /* The ancestor whose factors multiply its own. */
    /* Whether its scale, times that of `scale_source`, is ever non-uniform. */
    bool scales_unevenly;
    /* Whether a child may divide by its scale, which must then not be zero. */
    bool is_divisor;
    bool slides; /* Whether a take translates it. */
    /* The scene node between it and its parent that undoes an uneven scale, or GAIT_NONE. */
    int helper;
    gt_affine geometric; /* Moves its mesh and not its children. In metres. */
    gt_affine world;     /* At rest, in glTF's space. */
    struct gt_fbx_geometry *geometry;
    struct gt_fbx_binding *bindings; /* The skins that it is a joint of. */
    int joint;                       /* Its index in the skin of the mesh being written. */
} gt_fbx_node;

static inline bool gt_fbx_is_bone(const gt_fbx_node *node) {
    return gt_fbx_is(node->object, "LimbNode") || gt_fbx_is(node->object, "Limb") ||
           gt_fbx_is(node->object, "Root");
}

typedef struct gt_fbx_local {
    gt_trs node;
    gt_vec helper_scale;
} gt_fbx_local;

gait_status gt_fbx_read_space(const gt_fbx_graph *graph, gt_fbx_space *space);

/* The matrix that top nodes are multiplied by. */
gt_affine gt_fbx_space_axes(const gt_fbx_space *space);

/* Reads the properties of a node whose object and parent are set. */
void gt_fbx_read_transform(const gt_fbx_graph *graph, const gt_fbx_space *space, gt_fbx_node *node);

/* Makes a node's properties those of the current take, or those at rest if there is none. */
void gt_fbx_bind_transform(const gt_fbx_graph *graph, gt_fbx_node *node);

/* Tells a baker of every property that a node's local transform depends on. */
gait_status gt_fbx_depend_on_transform(gt_fbx_baker *baker, const gt_fbx_node *node);

gt_fbx_local gt_fbx_local_at(const gt_fbx_space *space, const gt_fbx_node *node, double time);

#endif
