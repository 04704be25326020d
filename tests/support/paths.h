/* Clips whose travel is known in closed form, in metres. Each lasts 1 s. */
#ifndef TESTS_PATHS_H
#define TESTS_PATHS_H

#include "support/check.h"

typedef gait_delta (*test_path)(double time);

gait_delta path_idle(double time);   /* stands */
gait_delta path_walk(double time);   /* 2 m along +Z at constant speed */
gait_delta path_strafe(double time); /* the same along +X */
gait_delta path_arc(double time);    /* a quarter circle of radius 1, to (1, 1) and 90 degrees */
gait_delta path_stop(double time);   /* from 4 m/s, braking at 8 m/s^2: 1 m in 0.5 s, then stands */

/* A path keyed at 60 Hz. The caller destroys it. */
gait_motion *motion_of(test_path path, double seconds);

/* A stick figure 1.8 m tall that faces +Z, with no skin and no animations. */
enum { STICK_ARMATURE, STICK_HIPS, STICK_HEAD, STICK_LEFT_FOOT, STICK_RIGHT_FOOT, STICK_NODES };
gait_scene *stick_figure(void);

/* Sets a track from arrays. */
void set_keys(gait_scene *scene, int animation, int node, gait_property property,
              gait_interpolation interpolation, const float *times, const float *values, int count);

/* Keys a node at 60 Hz so that the path carries its rest pose, in its parent's space. */
void key_path(gait_scene *scene, int animation, int node, test_path path, double seconds);

/* Appends an animation in which the stick figure's hips follow a path, and returns its index. */
int add_path(gait_scene *scene, const char *name, test_path path, double seconds);

enum { OTHER_ARMATURE = STICK_NODES, OTHER_HIPS, OTHER_FOOT };

/* Two skinned characters in one clip. The first follows `path`, and the smaller second one walks.
 */
gait_scene *two_stick_figures(const char *clip, test_path path);

#endif
