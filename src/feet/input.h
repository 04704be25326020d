/* The input of an analysis: one animation of one body, over a range of time, with checked
 * options.
 *
 * Analyses work in ground space, which is the scene's space rotated so that up is +Y. It has the
 * scene's origin and units, and is the space of compiled clips too. */
#ifndef GT_FEET_INPUT_H
#define GT_FEET_INPUT_H

#include "feet/body.h"

typedef struct gt_analysis_input {
    const gait_scene *scene;
    const gt_animation *animation;
    gait_extract_options options; /* Checked, and with the defaults filled in. */
    gt_affine ground; /* Maps the scene's space to ground space. It is the base of every poser. */
    gt_affine character; /* Maps the character's space to ground space. */
    double from, to;     /* In seconds. They are equal for a single pose. */
    int sample_count;    /* The number of even samples at the options' rate, both ends included. */
    double height;       /* The character's height in ground space. Always above zero. */
    /* The body's joints, parents first: those of its skins, or without a skin the animated nodes
     * and their descendants. Mesh nodes, cameras and other characters are left out. */
    const int *joints;
    int joint_count;
    int hips; /* The node where the body forks into legs and trunk. */
    /* The clip is so long for its number of keys that the sample rate was lowered. */
    bool is_sparse;
    bool loops;   /* The last pose meets the first, once the root's travel and turn are removed. */
    gt_body body; /* The rest of what is known about the joints. */
} gt_analysis_input;

/* Whether an option that is on, off or GAIT_AUTO was turned on. */
static inline bool gt_is_on(int option) {
    return option != 0 && option != GAIT_AUTO;
}

/* The map from a scene's space to ground space, for a unit up axis. */
gt_affine gt_ground_for(gt_vec up);

/* Checks the caller's options (NULL for the defaults) and fills every field but `loops`. */
gait_status gt_analysis_input_init(gt_analysis_input *input, const gait_scene *scene, int animation,
                                   const gait_extract_options *options, gt_arena *arena,
                                   gait_error *error);

/* Applies the caller's options (NULL for none) over the defaults, and checks them against the
 * scene. */
gait_status gt_extract_options_read(const gait_scene *scene, const gait_extract_options *given,
                                    gait_extract_options *options, gait_error *error);

#endif
