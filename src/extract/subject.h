/* What an analysis looks at: one animation of one body, over a range.
 *
 * Analyses work in ground space: the scene's, turned so that up is +Y. It has the scene's origin
 * and units, and is the space of compiled clips too. */
#ifndef GT_EXTRACT_SUBJECT_H
#define GT_EXTRACT_SUBJECT_H

#include "extract/body.h"

typedef struct gt_subject {
    const gait_scene *scene;
    const gt_animation *animation;
    gait_extract_options options; /* checked */
    gt_affine ground;             /* from the scene's space to ground space; a poser's base */
    gt_affine character;          /* from the character's space to ground space */
    double from, to;              /* equal for a single pose */
    int sample_count;             /* of even samples at the options' rate, with both ends */
    double height;                /* of the character, in ground space; above zero */
    /* The body's joints, parents first: those of its skins, or without a skin all that hangs from
     * an animated node. Mesh nodes, cameras and other characters are left out. */
    const int *joints;
    int joint_count;
    int hips;       /* the node where the body forks into legs and trunk */
    bool is_sparse; /* so long for its keys that the options' rate was lowered */
    bool loops;   /* the last pose meets the first, once the root's travel and turn are left out */
    gt_body body; /* the rest of what is known of the joints */
} gt_subject;

/* Whether an option that is on, off or GAIT_AUTO was turned on. */
static inline bool gt_is_on(int option) {
    return option != 0 && option != GAIT_AUTO;
}

/* From a scene's space to ground space, for an up axis of length 1. */
gt_affine gt_ground_for(gt_vec up);

/* Checks the caller's options (NULL: the defaults) and fills all but `loops`. */
gait_status gt_subject_init(gt_subject *subject, const gait_scene *scene, int animation,
                            const gait_extract_options *options, gt_arena *arena,
                            gait_error *error);

#endif
