/* The small value types of the API. Poses are in floats; travel, which adds up for as long as a
 * game runs, is in doubles. */
#ifndef GAIT_MATH_H
#define GAIT_MATH_H

#include "base.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct gait_vec3 {
    float x, y, z;
} gait_vec3;

typedef struct gait_dvec3 {
    double x, y, z;
} gait_dvec3;

typedef struct gait_quat {
    float x, y, z, w;
} gait_quat;

typedef struct gait_dquat {
    double x, y, z, w;
} gait_dquat;

/* Scales, then rotates, then translates. */
typedef struct gait_transform {
    gait_vec3 translation;
    gait_quat rotation;
    gait_vec3 scale;
} gait_transform;

/* Column-major, as in glTF and OpenGL: the translation is m[12], m[13], m[14]. */
typedef struct gait_matrix {
    float m[16];
} gait_matrix;

/* Where an actor is. Any rotation will do: on a wall or a planet, up is the actor's own. */
typedef struct gait_place {
    gait_dvec3 position;
    gait_dquat rotation;
} gait_place;

/* A step in the character's frame at the step's start: translate, then turn about +Y. The yaw is
 * unwrapped, so two full turns are 4 pi. An actor's place is its delta from the origin. */
typedef struct gait_delta {
    double x, y, z, yaw;
} gait_delta;

/* The step `first` followed by the step `second`. Moves an actor: actor = then(actor, delta). */
GAIT_API gait_delta gait_delta_then(gait_delta first, gait_delta second);

/* The step that leads from the place `from` to the place `to`. */
GAIT_API gait_delta gait_delta_between(gait_delta from, gait_delta to);

/* The matrix that takes points from the frame of an actor at `place` to the world. */
GAIT_API gait_matrix gait_delta_matrix(gait_delta place);

#ifdef __cplusplus
}
#endif

#endif
