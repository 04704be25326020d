/* Retargeting plays the clips of one scene on the character of another. The two skeletons may
 * differ in names, bone axes, unit, facing, proportions and rest pose. gait_scene_merge (bake.h)
 * does it in one call. These functions also let you overrule pairs of joints, and read what gait
 * measured:
 *
 *     gait_retargeter_create(hero, captures, NULL, 0, &retargeter, &error);
 *     gait_retarget_report_init(&report, sizeof report);
 *     gait_retargeter_apply(retargeter, 0, &report, &error);
 *     gait_retargeter_destroy(retargeter); */
#ifndef GAIT_RETARGET_H
#define GAIT_RETARGET_H

#include "scene.h"

#ifdef __cplusplus
extern "C" {
#endif

/* The pairing of one character's joints with those of one scene of clips. */
typedef struct gait_retargeter gait_retargeter;

/* Makes one of the character's joints follow one of the clips' joints. */
typedef struct gait_joint_pair {
    int joint;  /* A node of the character's scene. */
    int source; /* A node of the clips' scene, or GAIT_NONE to leave the joint at rest. */
} gait_joint_pair;

/* How closely a retargeted clip follows its source. Lengths are in the character's leg lengths. */
typedef struct gait_retarget_report {
    size_t size; /* Set by gait_retarget_report_init. */
    /* The mean angle in radians between a limb's bone and the source's, for the worst bone. */
    double limb_error;
    double sole_error; /* The mean height of a planted sole above or below where it belongs. */
    double slide;      /* The mean speed of a planted foot beyond the source's own, per second. */
    int animation;     /* The index of the new animation in the character's scene. */
    int copied;        /* Nonzero if the skeletons are the same, so the keys were copied. */
} gait_retarget_report;

/* Initialises a report for gait_retargeter_apply. */
GAIT_API void gait_retarget_report_init(gait_retarget_report *report, size_t size);

/* Pairs the joints of two scenes. The `pair_count` given pairs, which may be none, overrule what is
 * found. Both scenes must outlast the retargeter, and their nodes must not change meanwhile. Fails
 * with GAIT_ERROR_DATA and the reason if the bodies do not fit, as a biped and a spider do not. */
GAIT_API gait_status gait_retargeter_create(gait_scene *character, const gait_scene *clips,
                                            const gait_joint_pair *pairs, int pair_count,
                                            gait_retargeter **retargeter, gait_error *error);

/* Frees a retargeter. The animations that it made stay. */
GAIT_API void gait_retargeter_destroy(gait_retargeter *retargeter);

/* The node of the clips' scene that a node of the character follows, or GAIT_NONE. */
GAIT_API int gait_retargeter_source(const gait_retargeter *retargeter, int joint);

/* Appends one animation of the clips' scene to the character's. If its name is in use, it gets a
 * number. `report` may be NULL. A result that fails gait's own check is GAIT_ERROR_DATA, and is not
 * appended. */
GAIT_API gait_status gait_retargeter_apply(const gait_retargeter *retargeter, int animation,
                                           gait_retarget_report *report, gait_error *error);

#ifdef __cplusplus
}
#endif

#endif
