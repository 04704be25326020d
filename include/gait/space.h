/* Coordinate conversion, for hosts whose up axis, forward axis, handedness or unit is not glTF's.
 *
 *     // Z up, X forward, left-handed, in centimetres, for clips in metres
 *     gait_space_make((gait_dvec3){0, 0, 1}, (gait_dvec3){1, 0, 0}, true, 100, &space, &error);
 *
 * A mover (mover.h) that is given a space uses it for all its inputs and outputs. The functions
 * here convert everything else: points, and the transforms and matrices of poses. For them, a NULL
 * space is gait's own. */
#ifndef GAIT_SPACE_H
#define GAIT_SPACE_H

#include "math.h"

#ifdef __cplusplus
extern "C" {
#endif

/* The conversion from gait's coordinates to the host's. Fill it with gait_space_make. */
typedef struct gait_space {
    /* Applied first. */
    gait_dquat rotation;
    /* Host units per clip unit, negative for a left-handed host. */
    double scale;
} gait_space;

/* Fills a space. `up` and `forward` are a character's axes in the host's coordinates, and must be
 * perpendicular. `unit` is the number of host units in one clip unit. */
GAIT_API gait_status gait_space_make(gait_dvec3 up, gait_dvec3 forward, bool left_handed,
                                     double unit, gait_space *space, gait_error *error);

/* Returns the inverse conversion, from the host's coordinates to gait's. */
GAIT_API gait_space gait_space_inverse(const gait_space *space);

/* Converts a point, an offset or a velocity. */
GAIT_API gait_dvec3 gait_space_point(const gait_space *space, gait_dvec3 point);

/* Converts a rotation. */
GAIT_API gait_dquat gait_space_rotation(const gait_space *space, gait_dquat rotation);

/* Converts a joint's transform. Non-uniform scale is exact if up and forward lie along axes. */
GAIT_API gait_transform gait_space_transform(const gait_space *space, gait_transform transform);

/* Converts a model or skinning matrix, so that its input and output are in the host's
 * coordinates. */
GAIT_API gait_matrix gait_space_matrix(const gait_space *space, const gait_matrix *matrix);

#ifdef __cplusplus
}
#endif

#endif
