/* Short helpers for tests that analyze clips. There is one analysis at a time. */
#ifndef TESTS_ANALYSIS_H
#define TESTS_ANALYSIS_H

#include "support/paths.h"
#include "support/world.h"

#include <gait/bake.h>

/* The options for the next analysis. That analysis resets them. */
gait_extract_options *next_options(void);

/* What the last analysis found. */
extern gait_summary analysed;

/* Analyzes a clip. The result lasts until the next analysis, or the end of the program. */
const gait_analysis *analyse(const gait_scene *scene, int animation);

/* Analyzes and extracts a clip that starts at 0. Checks, for the nodes from `first` on, that its
 * motion and its in-place pose add up to the source, and that baking brings the source back.
 * Returns the in-place clip, and leaves the source's analysis as the last one. */
int assert_lossless(gait_scene *scene, int animation, int first);

/* A stick figure like paths.h's, under an armature with this transform. `up` is a metre upwards,
 * along Y or Z of the armature's space. */
gait_scene *stick_figure_under(gait_transform armature, gait_vec3 up);

/* Copies a stick figure and its first animation. Destroy the copy even after a failure. */
gait_status stick_copy(const gait_scene *source, const gait_allocator *allocator,
                       gait_scene **copy);

#endif
