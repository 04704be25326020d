/* Converts points, rotations, transforms and matrices between gait's coordinates and a host's. */
#include "move/space.h"

#include "core/error.h"

/* The largest cosine between up and forward that counts as perpendicular, allowing for float
 * input. */
static const double RIGHT_ANGLE_TOLERANCE = 1e-5;

static const gait_space GAIT_OWN_SPACE = {{0, 0, 0, 1}, 1};

gt_affine gt_affine_uniform(gt_quat rotation, double scale, gt_vec translation) {
    return gt_affine_compose(&(gt_trs){translation, rotation, {scale, scale, scale}});
}

/* A change of handedness is a rotation plus a reflection through the origin, which commutes with
 * every rotation. So rotations convert identically for both. */
gait_status gait_space_make(gait_dvec3 up, gait_dvec3 forward, bool left_handed, double unit,
                            gait_space *space, gait_error *error) {
    if (!space) return GT_FAIL(error, GAIT_ERROR_ARGUMENT, "no output pointer for the space");
    if (!isnormal(unit) || unit < 0)
        return GT_FAIL(error, GAIT_ERROR_ARGUMENT, "space: the unit is %g; it must be above zero",
                       unit);
    double hand = left_handed ? -1 : 1;
    gt_vec y = gt_vec_scale(gt_vec_unit(up), hand);
    gt_vec z = gt_vec_scale(gt_vec_unit(forward), hand);
    gt_affine axes = {gt_vec_cross(y, z), y, z, {0, 0, 0}};
    if (!(fabs(gt_vec_dot(y, z)) < RIGHT_ANGLE_TOLERANCE && gt_vec_length(axes.x) > 0.5))
        return GT_FAIL(error, GAIT_ERROR_ARGUMENT,
                       "space: up and forward must be directions at right angles");
    *space = (gait_space){gt_quat_doubles(gt_affine_rotation(&axes)), hand * unit};
    return GAIT_OK;
}

gait_space gait_space_inverse(const gait_space *space) {
    if (!space) space = &GAIT_OWN_SPACE;
    return (gait_space){gt_quat_doubles(gt_quat_inverse(gt_quat_from_doubles(space->rotation))),
                        1 / space->scale};
}

gait_dvec3 gait_space_point(const gait_space *space, gait_dvec3 point) {
    if (!space) space = &GAIT_OWN_SPACE;
    return gt_vec_scale(gt_quat_apply(gt_quat_from_doubles(space->rotation), point), space->scale);
}

gait_dquat gait_space_rotation(const gait_space *space, gait_dquat rotation) {
    if (!space) space = &GAIT_OWN_SPACE;
    gt_vec axis = gt_quat_apply(gt_quat_from_doubles(space->rotation),
                                (gt_vec){rotation.x, rotation.y, rotation.z});
    return (gait_dquat){axis.x, axis.y, axis.z, rotation.w};
}

static gt_vec squared_components(gt_vec v) {
    return (gt_vec){v.x * v.x, v.y * v.y, v.z * v.z};
}

gait_transform gait_space_transform(const gait_space *space, gait_transform transform) {
    if (!space) space = &GAIT_OWN_SPACE;
    gt_affine axes = gt_affine_rigid(gt_quat_from_doubles(space->rotation), (gt_vec){0, 0, 0});
    gt_affine shuffle = {squared_components(axes.x),
                         squared_components(axes.y),
                         squared_components(axes.z),
                         {0, 0, 0}};
    gait_dquat rotation =
        gait_space_rotation(space, gt_quat_doubles(gt_quat_from(transform.rotation)));
    return (gait_transform){
        gt_vec_floats(gait_space_point(space, gt_vec_from(transform.translation))),
        gt_quat_floats(gt_quat_from_doubles(rotation)),
        gt_vec_floats(gt_affine_vector(&shuffle, gt_vec_from(transform.scale)))};
}

static gt_affine space_affine(gait_space space) {
    return gt_affine_uniform(gt_quat_from_doubles(space.rotation), space.scale, (gt_vec){0, 0, 0});
}

gait_matrix gait_space_matrix(const gait_space *space, const gait_matrix *matrix) {
    if (!space) space = &GAIT_OWN_SPACE;
    if (!matrix) return gait_delta_matrix((gait_delta){0, 0, 0, 0});
    gt_affine out = space_affine(*space);
    gt_affine in = space_affine(gait_space_inverse(space));
    gt_affine ours = gt_affine_from(matrix);
    gt_affine half = gt_affine_mul(&ours, &in);
    gt_affine whole = gt_affine_mul(&out, &half);
    return gt_affine_floats(&whole);
}
