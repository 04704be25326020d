/* The small value types of the API. Poses use floats. Travel uses doubles, because it accumulates
 * for as long as a game runs. */
#ifndef GAIT_MATH_H
#define GAIT_MATH_H

#include "base.h"

#ifdef __cplusplus
extern "C" {
#endif

/* A position, direction or scale of a pose. */
typedef struct gait_vec3 {
    float x, y, z; /* The components. In gait's space X is left, Y up and Z forward. */
} gait_vec3;

/* A position, direction or velocity in double precision. */
typedef struct gait_dvec3 {
    double x, y, z; /* The components. */
} gait_dvec3;

/* A rotation of a pose, as a unit quaternion. */
typedef struct gait_quat {
    float x, y, z, w; /* The vector part, then the scalar. The identity is 0, 0, 0, 1. */
} gait_quat;

/* A rotation in double precision, as a unit quaternion. */
typedef struct gait_dquat {
    double x, y, z, w; /* The vector part, then the scalar. */
} gait_dquat;

/* A local transform, applied in the order scale, rotation, translation. */
typedef struct gait_transform {
    gait_vec3 translation; /* In the parent's space, in the clips' units. */
    gait_quat rotation;    /* Relative to the parent. */
    gait_vec3 scale;       /* A factor for each of the node's own axes. */
} gait_transform;

/* Column-major, as in glTF and OpenGL: the translation is m[12], m[13], m[14]. */
typedef struct gait_matrix {
    float m[16]; /* The element in row r of column c is m[4 * c + r]. */
} gait_matrix;

/* The first three rows of a gait_matrix, whose last is 0 0 0 1. It is row-major, so the translation
 * is m[3], m[7], m[11]. A shader reads it as three float4s, and takes a dot product with each. */
typedef struct gait_matrix_3x4 {
    float m[12]; /* The element in row r of column c is m[4 * r + c]. */
} gait_matrix_3x4;

/* An actor's position and rotation in the world. Any rotation is allowed, so an actor on a wall or
 * a planet has its own up axis. */
typedef struct gait_place {
    gait_dvec3 position; /* In the world's units. */
    gait_dquat rotation; /* From the actor's axes to the world's. */
} gait_place;

/* A root motion delta, in the character's frame at the start of the step: translate by x, y and z,
 * then rotate about +Y by `yaw` radians. Yaw is unwrapped, so two full turns are 4 pi. A delta from
 * the origin also serves as an actor's transform. */
typedef struct gait_delta {
    double x, y, z; /* The translation to the left, up and forward, in the clips' units. */
    double yaw;     /* The rotation in radians. Left is positive. */
} gait_delta;

/* Composes two deltas: `first`, followed by `second`. To move an actor, assign actor =
 * gait_delta_then(actor, delta). */
GAIT_API gait_delta gait_delta_then(gait_delta first, gait_delta second);

/* Returns the delta that takes an actor from the transform `from` to the transform `to`. */
GAIT_API gait_delta gait_delta_between(gait_delta from, gait_delta to);

/* Returns the local-to-world matrix of an actor whose transform is `place`. */
GAIT_API gait_matrix gait_delta_matrix(gait_delta place);

#ifdef __cplusplus
}
#endif

#endif
