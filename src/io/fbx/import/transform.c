/* Reads and evaluates node transforms. From a node's own space to its parent's, FBX scales about a
 * pivot, adds the scaling offset, rotates about another pivot, and adds the rotation offset and the
 * translation. The rotation is the post-rotation's inverse, the angles and then the pre-rotation.
 */
#include "io/fbx/import/transform.h"

static const char *const PROPERTY_NAMES[GT_FBX_TRANSFORM_PROPERTIES] = {
    "Lcl Translation", "RotationOffset", "RotationPivot", "PreRotation", "Lcl Rotation",
    "PostRotation",    "ScalingOffset",  "ScalingPivot",  "Lcl Scaling"};

static const gt_vec ZERO = {0, 0, 0};
static const gt_vec ONE = {1, 1, 1};

static gt_vec read_axis(const gt_fbx_graph *graph, const char *name, const char *sign_name) {
    double axis = gt_fbx_scalar(graph, &graph->settings, name, -1);
    double sign = gt_fbx_scalar(graph, &graph->settings, sign_name, 1) < 0 ? -1 : 1;
    return (gt_vec){axis == 0 ? sign : 0, axis == 1 ? sign : 0, axis == 2 ? sign : 0};
}

gait_status gt_fbx_read_space(const gt_fbx_graph *graph, gt_fbx_space *space) {
    const double largest_unit = 1e12; /* Metres. Beyond it, lengths would not fit a float. */
    gt_vec up = read_axis(graph, "UpAxis", "UpAxisSign");
    gt_vec front = read_axis(graph, "FrontAxis", "FrontAxisSign");
    if (gt_vec_length(up) == 0) up = (gt_vec){0, 1, 0};
    if (gt_vec_length(front) == 0) front = up.z == 0 ? (gt_vec){0, 0, 1} : (gt_vec){0, -up.z, 0};
    gt_vec right = gt_vec_cross(up, front);
    space->metres = gt_fbx_scalar(graph, &graph->settings, "UnitScaleFactor", 1) / 100;
    if (space->metres <= 0 || space->metres > largest_unit || gt_vec_length(right) == 0)
        return GT_FBX_BAD(graph->file, graph->settings.record->offset,
                          "GlobalSettings: its unit or axes make no sense");
    space->is_left_handed = gt_vec_dot(right, read_axis(graph, "CoordAxis", "CoordAxisSign")) < 0;
    if (space->is_left_handed) {
        up.x = -up.x;
        front.x = -front.x;
    }
    gt_affine axes = {gt_vec_cross(up, front), up, front, ZERO};
    space->rotation = gt_quat_inverse(gt_affine_rotation(&axes));
    return GAIT_OK;
}

gt_affine gt_fbx_space_axes(const gt_fbx_space *space) {
    return gt_affine_compose(
        &(gt_trs){ZERO, space->rotation, {space->is_left_handed ? -1 : 1, 1, 1}});
}

static gt_affine read_geometric(const gt_fbx_graph *graph, const gt_fbx_object *object,
                                double metres) {
    gt_trs parts = {
        gt_vec_scale(gt_fbx_vector(graph, object, "GeometricTranslation", ZERO), metres),
        gt_fbx_euler_to_quat(gt_fbx_vector(graph, object, "GeometricRotation", ZERO), GT_FBX_XYZ),
        gt_fbx_vector(graph, object, "GeometricScaling", ONE)};
    return gt_affine_compose(&parts);
}

void gt_fbx_read_transform(const gt_fbx_graph *graph, const gt_fbx_space *space,
                           gt_fbx_node *node) {
    const gt_fbx_object *object = node->object;
    gt_fbx_property *properties = node->properties;
    for (int i = 0; i < GT_FBX_TRANSFORM_PROPERTIES; i++)
        properties[i].rest =
            gt_fbx_vector(graph, object, PROPERTY_NAMES[i], i == GT_FBX_SCALING ? ONE : ZERO);
    properties[GT_FBX_SCALING].meaning = GT_FBX_FACTORS;
    properties[GT_FBX_EULER_ANGLES].meaning = GT_FBX_ANGLES;
    int order = gt_fbx_index(gt_fbx_scalar(graph, object, "RotationOrder", 0), GT_FBX_ORDERS);
    properties[GT_FBX_EULER_ANGLES].order = order == GAIT_NONE ? GT_FBX_XYZ : (gt_fbx_order)order;
    node->has_rotation_space = gt_fbx_scalar(graph, object, "RotationActive", 1) != 0 &&
                               gt_fbx_scalar(graph, object, "RotationSpaceForLimitOnly", 0) == 0;
    node->pre_rotation = gt_fbx_euler_to_quat(properties[GT_FBX_PRE_ROTATION].rest, GT_FBX_XYZ);
    node->post_rotation = gt_fbx_euler_to_quat(properties[GT_FBX_POST_ROTATION].rest, GT_FBX_XYZ);
    node->geometric = read_geometric(graph, object, space->metres);

    int type = gt_fbx_index(gt_fbx_scalar(graph, object, "InheritType", -1), 3);
    node->inheritance =
        type == GAIT_NONE || !node->parent ? GT_FBX_ALONG_PARENT_AXES : (gt_fbx_inheritance)type;
    if (!node->parent || node->inheritance == GT_FBX_ALONG_PARENT_AXES) return;
    node->parent->is_divisor = true;
    node->scale_source =
        node->inheritance == GT_FBX_ALONG_OWN_AXES ? node->parent : node->parent->scale_source;
}

void gt_fbx_bind_transform(const gt_fbx_graph *graph, gt_fbx_node *node) {
    for (int i = 0; i < GT_FBX_TRANSFORM_PROPERTIES; i++)
        node->properties[i].animated = gt_fbx_animation_of(graph, node->object, PROPERTY_NAMES[i]);
}

gait_status gt_fbx_depend_on_transform(gt_fbx_baker *baker, const gt_fbx_node *node) {
    for (int i = 0; i < GT_FBX_TRANSFORM_PROPERTIES; i++)
        GT_TRY(gt_fbx_bake_depend(baker, node->properties[i].animated));
    if (node->helper == GAIT_NONE && node->inheritance == GT_FBX_NOT_INHERITED)
        return gt_fbx_bake_depend(baker, node->parent->properties[GT_FBX_SCALING].animated);
    if (node->helper == GAIT_NONE) return GAIT_OK;
    for (const gt_fbx_node *above = node->parent; above; above = above->scale_source) {
        GT_TRY(gt_fbx_bake_depend(baker, above->properties[GT_FBX_SCALING].animated));
        baker->extra_cost++;
    }
    return GAIT_OK;
}

static gt_vec times(gt_vec a, gt_vec b) {
    return (gt_vec){a.x * b.x, a.y * b.y, a.z * b.z};
}

static gt_vec reciprocal(gt_vec v) {
    return (gt_vec){1 / v.x, 1 / v.y, 1 / v.z};
}

static double away_from_zero(double factor) {
    const double smallest = 1e-6;
    return fabs(factor) < smallest ? smallest : factor;
}

static gt_vec own_scale_at(const gt_fbx_node *node, double time) {
    gt_vec s = gt_fbx_property_at(&node->properties[GT_FBX_SCALING], time);
    if (!node->is_divisor) return s;
    return (gt_vec){away_from_zero(s.x), away_from_zero(s.y), away_from_zero(s.z)};
}

/* The factors along a node's own axes: its scale times those that it takes from its ancestors. */
static gt_vec whole_scale_at(const gt_fbx_node *node, double time) {
    gt_vec scale = ONE;
    for (; node; node = node->scale_source)
        scale = times(scale, own_scale_at(node, time));
    return scale;
}

static gt_quat rotation_at(const gt_fbx_node *node, double time) {
    const gt_fbx_property *angles = &node->properties[GT_FBX_EULER_ANGLES];
    const gt_fbx_property *pre = &node->properties[GT_FBX_PRE_ROTATION];
    const gt_fbx_property *post = &node->properties[GT_FBX_POST_ROTATION];
    gt_vec degrees = gt_fbx_property_at(angles, time);
    if (!node->has_rotation_space) return gt_fbx_euler_to_quat(degrees, GT_FBX_XYZ);
    gt_quat outer = node->pre_rotation;
    gt_quat inner = node->post_rotation;
    if (pre->animated) outer = gt_fbx_euler_to_quat(gt_fbx_property_at(pre, time), GT_FBX_XYZ);
    if (post->animated) inner = gt_fbx_euler_to_quat(gt_fbx_property_at(post, time), GT_FBX_XYZ);
    gt_quat own = gt_fbx_euler_to_quat(degrees, angles->order);
    return gt_quat_mul(outer, gt_quat_mul(own, gt_quat_inverse(inner)));
}

static gt_vec value_at(const gt_fbx_node *node, int property, double time) {
    const gt_fbx_property *p = &node->properties[property];
    return p->animated ? gt_fbx_property_at(p, time) : p->rest;
}

/* Where the node's origin ends up, once it is scaled and rotated about its pivots. */
static gt_vec origin_at(const gt_fbx_node *node, const gt_trs *parts, double time) {
    gt_vec scaling_pivot = value_at(node, GT_FBX_SCALING_PIVOT, time);
    gt_vec rotation_pivot = value_at(node, GT_FBX_ROTATION_PIVOT, time);
    gt_vec p = gt_vec_sub(scaling_pivot, times(parts->scale, scaling_pivot));
    p = gt_vec_add(p, value_at(node, GT_FBX_SCALING_OFFSET, time));
    p = gt_vec_add(gt_quat_apply(parts->rotation, gt_vec_sub(p, rotation_pivot)), rotation_pivot);
    p = gt_vec_add(p, value_at(node, GT_FBX_ROTATION_OFFSET, time));
    return gt_vec_add(p, value_at(node, GT_FBX_TRANSLATION, time));
}

static void convert_axes(const gt_fbx_space *space, gt_trs *top) {
    if (space->is_left_handed) {
        top->translation.x = -top->translation.x;
        top->rotation.y = -top->rotation.y;
        top->rotation.z = -top->rotation.z;
        top->scale.x = -top->scale.x;
    }
    top->translation = gt_quat_apply(space->rotation, top->translation);
    top->rotation = gt_quat_mul(space->rotation, top->rotation);
}

gt_fbx_local gt_fbx_local_at(const gt_fbx_space *space, const gt_fbx_node *node, double time) {
    gt_fbx_local local = {{ZERO, rotation_at(node, time), own_scale_at(node, time)}, ONE};
    gt_trs *parts = &local.node;
    parts->translation = gt_vec_scale(origin_at(node, parts, time), space->metres);
    if (!node->parent) {
        convert_axes(space, parts);
    } else if (node->helper != GAIT_NONE) {
        /* The parent's scale moves the node's origin, but is undone before the node rotates. */
        gt_vec parent_scale = whole_scale_at(node->parent, time);
        local.helper_scale = reciprocal(parent_scale);
        parts->translation = times(parts->translation, parent_scale);
        parts->scale = whole_scale_at(node, time);
    } else if (node->inheritance == GT_FBX_NOT_INHERITED) {
        parts->scale = times(parts->scale, reciprocal(own_scale_at(node->parent, time)));
    }
    return local;
}
