/* Evaluates an animated property, by blending its layers from the bottom up. */
#include "io/fbx/animation/takes.h"

static double weight_at(const gt_fbx_layer *layer, double time) {
    double percent =
        layer->weight_curve ? gt_fbx_curve_at(layer->weight_curve, time) : layer->weight;
    return gt_clamp(percent / 100, 0, 1);
}

/* A component for which the layer has neither a curve nor a constant is `otherwise`. */
static gt_vec driver_at(const gt_fbx_driver *driver, gt_vec otherwise, double time) {
    double v[] = {otherwise.x, otherwise.y, otherwise.z};
    for (int i = 0; i < 3; i++) {
        if (driver->curves[i])
            v[i] = gt_fbx_curve_at(driver->curves[i], time);
        else if (!isnan(driver->constants[i]))
            v[i] = driver->constants[i];
    }
    return (gt_vec){v[0], v[1], v[2]};
}

/* A power that keeps the sign of its base. */
static double signed_power(double base, double exponent) {
    if (exponent <= 0) return 1;
    if (exponent >= 1 || base == 0 || !isfinite(base)) return base;
    return copysign(gt_exp(exponent * gt_log(fabs(base))), base);
}

static gt_vec blend(const gt_fbx_property *property, const gt_fbx_layer *layer, gt_vec below,
                    gt_vec own, double weight) {
    bool adds = layer->blend == GT_FBX_ADD;
    double kept = adds ? 1 : 1 - weight;
    if (property->meaning == GT_FBX_ANGLES && layer->composes_rotation) {
        gt_quat a = gt_fbx_euler_to_quat(below, property->order);
        gt_quat b = gt_fbx_euler_to_quat(own, property->order);
        gt_quat mixed = gt_quat_slerp(a, adds ? gt_quat_mul(a, b) : b, weight);
        return gt_fbx_quat_to_euler(gt_quat_unit(mixed), property->order);
    }
    if (property->meaning == GT_FBX_FACTORS && layer->composes_scale)
        return (gt_vec){signed_power(below.x, kept) * signed_power(own.x, weight),
                        signed_power(below.y, kept) * signed_power(own.y, weight),
                        signed_power(below.z, kept) * signed_power(own.z, weight)};
    return gt_vec_add(gt_vec_scale(below, kept), gt_vec_scale(own, weight));
}

gt_vec gt_fbx_property_at(const gt_fbx_property *property, double time) {
    gt_vec value = property->rest;
    if (!property->animated) return value;
    for (const gt_fbx_driver *driver = property->animated->bottom; driver; driver = driver->above) {
        const gt_fbx_layer *layer = driver->layer;
        double neutral = property->meaning == GT_FBX_FACTORS && layer->composes_scale ? 1 : 0;
        gt_vec own = driver_at(
            driver, layer->blend == GT_FBX_ADD ? (gt_vec){neutral, neutral, neutral} : value, time);
        value = layer->blend == GT_FBX_REPLACE
                    ? own
                    : blend(property, layer, value, own, weight_at(layer, time));
    }
    return value;
}
