/* Inverts and decomposes affine matrices, and converts them to and from the public float types. */
#include "core/affine.h"

/* Exporters round scales to values such as 0.99999. Within this fraction they count as equal. */
static const double SHAPE_TOLERANCE = 1e-4;

gt_trs gt_trs_from(const gait_transform *transform) {
    return (gt_trs){gt_vec_from(transform->translation),
                    gt_quat_unit(gt_quat_from(transform->rotation)), gt_vec_from(transform->scale)};
}

gait_transform gt_trs_floats(const gt_trs *parts) {
    return (gait_transform){gt_vec_floats(parts->translation), gt_quat_floats(parts->rotation),
                            gt_vec_floats(parts->scale)};
}

bool gt_affine_invert(const gt_affine *m, gt_affine *inverse) {
    double factor = 1 / gt_affine_determinant(m);
    if (!isfinite(factor) || factor == 0) return false;
    gt_vec a = gt_vec_scale(gt_vec_cross(m->y, m->z), factor);
    gt_vec b = gt_vec_scale(gt_vec_cross(m->z, m->x), factor);
    gt_vec c = gt_vec_scale(gt_vec_cross(m->x, m->y), factor);
    gt_affine result = {{a.x, b.x, c.x}, {a.y, b.y, c.y}, {a.z, b.z, c.z}, {0, 0, 0}};
    result.origin = gt_vec_scale(gt_affine_vector(&result, m->origin), -1);
    *inverse = result;
    return true;
}

/* Converts three unit axes to a quaternion, starting from its largest component for precision
 * (Shepperd's method). The result is not normalised. */
static gt_quat quat_from_axes(gt_vec x, gt_vec y, gt_vec z) {
    if (x.x + y.y + z.z > 0) return (gt_quat){y.z - z.y, z.x - x.z, x.y - y.x, 1 + x.x + y.y + z.z};
    if (x.x > y.y && x.x > z.z)
        return (gt_quat){1 + x.x - y.y - z.z, y.x + x.y, z.x + x.z, y.z - z.y};
    if (y.y > z.z) return (gt_quat){y.x + x.y, 1 + y.y - x.x - z.z, z.y + y.z, z.x - x.z};
    return (gt_quat){z.x + x.z, z.y + y.z, 1 + z.z - x.x - y.y, x.y - y.x};
}

gt_quat gt_affine_rotation(const gt_affine *m) {
    gt_vec x = gt_vec_unit(m->x);
    gt_vec y = gt_vec_unit(m->y);
    gt_vec z = gt_vec_unit(m->z);
    if (gt_vec_dot(y, y) == 0) y = gt_vec_cross(z, x);
    if (gt_vec_dot(z, z) == 0) z = gt_vec_cross(x, y);
    x = gt_vec_unit(gt_vec_cross(y, z));
    if (gt_vec_dot(x, x) == 0) return GT_QUAT_IDENTITY;
    y = gt_vec_unit(y);
    return gt_quat_unit(quat_from_axes(x, y, gt_vec_cross(x, y)));
}

gt_trs gt_affine_decompose(const gt_affine *m) {
    double mirror = gt_affine_determinant(m) < 0 ? -1 : 1;
    gt_vec scale = {mirror * gt_vec_length(m->x), gt_vec_length(m->y), gt_vec_length(m->z)};
    return (gt_trs){m->origin, gt_affine_rotation(m), scale};
}

bool gt_affine_keeps_shape(const gt_affine *m) {
    double size = gt_vec_dot(m->x, m->x);
    double slack = 2 * SHAPE_TOLERANCE * size;
    return fabs(gt_vec_dot(m->y, m->y) - size) <= slack &&
           fabs(gt_vec_dot(m->z, m->z) - size) <= slack && fabs(gt_vec_dot(m->x, m->y)) <= slack &&
           fabs(gt_vec_dot(m->y, m->z)) <= slack && fabs(gt_vec_dot(m->z, m->x)) <= slack;
}

gt_affine gt_affine_from(const gait_matrix *matrix) {
    const float *m = matrix->m;
    return (gt_affine){
        {m[0], m[1], m[2]}, {m[4], m[5], m[6]}, {m[8], m[9], m[10]}, {m[12], m[13], m[14]}};
}

gait_matrix gt_affine_floats(const gt_affine *m) {
    gait_vec3 x = gt_vec_floats(m->x);
    gait_vec3 y = gt_vec_floats(m->y);
    gait_vec3 z = gt_vec_floats(m->z);
    gait_vec3 o = gt_vec_floats(m->origin);
    return (gait_matrix){{x.x, x.y, x.z, 0, y.x, y.y, y.z, 0, z.x, z.y, z.z, 0, o.x, o.y, o.z, 1}};
}
