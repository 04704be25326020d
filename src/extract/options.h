/* The extraction options' defaults and ranges. */
#ifndef GT_EXTRACT_OPTIONS_H
#define GT_EXTRACT_OPTIONS_H

#include "scene/scene.h"

/* Lays the caller's options (NULL: none) over the defaults, and checks them against the scene. */
gait_status gt_extract_options_read(const gait_scene *scene, const gait_extract_options *given,
                                    gait_extract_options *options, gait_error *error);

#endif
