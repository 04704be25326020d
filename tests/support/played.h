/* Scenes that strain the clip compiler, and comparing what a pack plays with its source. */
#ifndef TESTS_PLAYED_H
#define TESTS_PLAYED_H

#include "support/paths.h"

enum { MOST_PLAYED_JOINTS = 160 };

/* A random tree about 2 tall, whose parents may come after their children, with one skin. Each of
 * its animations lasts from 0.5 to 1.5 s, and has tracks of every property and interpolation. Their
 * keys are on one grid, or each track's anywhere if `uneven`. */
gait_scene *tangle(uint64_t seed, int joints, int animations, bool uneven);

/* The default options, but for clips that stay where their source is. */
gait_build_options uncentred(void);

/* These assert that they succeed. NULL options are the defaults. */
gait_pack *pack_of(const gait_scene *scene, const gait_build_options *options);
gait_pose *pose_of(const gait_pack *pack);
gait_pack *hero_pack(const gait_build_options *options);

/* Where a pose puts a joint, once an actor at `place` carries it. */
gait_dvec3 posed_place(const gait_pose *pose, int joint, gait_delta place);

/* The farthest that a clip, carried by its motion, puts a joint from where the animation does, over
 * `samples` random times and both ends. */
double played_gap(const gait_clip *clip, const gait_scene *scene, int animation, int samples);

/* The largest difference between any numbers of the matrices of two poses of `joints` joints. */
double pose_gap(const gait_pose *a, const gait_pose *b, int joints);

/* A step of a clip at one time and weight. */
gait_step step_at(const gait_clip *clip, double time, double weight, gait_join join);

#endif
