/* Where a scene's nodes are, worked out from the keys as the glTF specification says. It shares no
 * code with the library. An animation of GAIT_NONE is the rest pose. */
#ifndef TESTS_WORLD_H
#define TESTS_WORLD_H

#include "support/check.h"

/* A node's transform in its parent's space. */
gait_transform world_local(const gait_scene *scene, int animation, int node, double time);

/* Where a point of a node's space is in the scene. */
gait_dvec3 world_point(const gait_scene *scene, int animation, int node, double time,
                       gait_dvec3 point);

gait_dvec3 world_place(const gait_scene *scene, int animation, int node, double time);

double world_gap(gait_dvec3 a, gait_dvec3 b);

/* A point, turned about +Y and moved by a delta. */
gait_dvec3 world_carry(gait_delta by, gait_dvec3 point);

/* The farthest apart that two animations put the nodes from `first` on, and a point 0.3 units off
 * each, from time 0 to `seconds`, mostly between keys. `b` is carried by `motion`, which may be
 * NULL. */
double world_worst_gap(const gait_scene *scene, int a, int b, const gait_motion *motion, int first,
                       double seconds);

#define assert_place(place, x, y, z, tolerance)                                                    \
    assert_near(world_gap(place, (gait_dvec3){x, y, z}), 0, tolerance)

#endif
