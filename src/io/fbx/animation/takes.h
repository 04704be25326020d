/* Takes, and the value of any animated property in one. A take is a stack of layers. A layer drives
 * a property with up to three curves, and is blended over the layers below it. */
#ifndef GT_IO_FBX_ANIMATION_TAKES_H
#define GT_IO_FBX_ANIMATION_TAKES_H

#include "io/fbx/animation/curve.h"
#include "io/fbx/animation/euler.h"

/* How a layer combines with those below it. The values are those of FBX's BlendMode. */
typedef enum gt_fbx_blend { GT_FBX_ADD, GT_FBX_REPLACE, GT_FBX_MIX } gt_fbx_blend;

typedef struct gt_fbx_layer {
    gt_fbx_blend blend;
    double weight;              /* In percent. */
    gt_fbx_curve *weight_curve; /* NULL unless the weight is animated. */
    /* Whether rotations blend as quaternions and scales as factors, or else number by number. */
    bool composes_rotation, composes_scale;
} gt_fbx_layer;

/* What one layer gives one property. */
typedef struct gt_fbx_driver {
    const gt_fbx_layer *layer;
    gt_fbx_curve *curves[3];
    double constants[3]; /* For the components with no curve. NaN where the file gives none. */
    struct gt_fbx_driver *above;
} gt_fbx_driver;

/* A property that a take animates. */
typedef struct gt_fbx_animated {
    gt_fbx_object *object;
    const char *name;
    gt_fbx_driver *bottom, *top;
    struct gt_fbx_animated *next_of_object, *next_of_take;
} gt_fbx_animated;

typedef struct gt_fbx_take {
    const gt_fbx_record *record;
    const char *name;
    double start, stop;         /* In seconds. */
    double first_key, last_key; /* The range of its curves' keys. Reversed if it has no keys. */
    gt_fbx_animated *animated;
    struct gt_fbx_take *next;
} gt_fbx_take;

/* Reads the takes that have keys, as a list in the order of the file. */
gait_status gt_fbx_read_takes(const gt_fbx_graph *graph, gt_fbx_take **takes);

/* Between these two calls, the take is the one that gt_fbx_animation_of looks in. */
void gt_fbx_enter_take(const gt_fbx_take *take);
void gt_fbx_leave_take(const gt_fbx_take *take);

/* Returns NULL if the current take does not animate the property. */
gt_fbx_animated *gt_fbx_animation_of(const gt_fbx_graph *graph, const gt_fbx_object *object,
                                     const char *property);

/* What a property's numbers mean, which decides how layers blend them. */
typedef enum gt_fbx_meaning { GT_FBX_NUMBERS, GT_FBX_ANGLES, GT_FBX_FACTORS } gt_fbx_meaning;

/* A property of up to three numbers. One with a single number has it in x. */
typedef struct gt_fbx_property {
    gt_vec rest;
    const gt_fbx_animated *animated; /* May be NULL. */
    gt_fbx_meaning meaning;
    gt_fbx_order order; /* For angles. */
} gt_fbx_property;

gt_vec gt_fbx_property_at(const gt_fbx_property *property, double time);

#endif
