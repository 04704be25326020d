/* Plays clips with left and right swapped. A mirrored clip shares its source's keys and is
 * reflected as it is sampled. It works wherever a clip does: its pose, motion, path and footfalls
 * are all mirrored. Curves whose names differ only in left and right swap their values.
 *
 *     gait_mirror_create(skeleton, NULL, NULL, &mirror, &error);
 *     gait_mirror_clip(mirror, turn_left, &turn_right, &error);
 *
 * The source must start at the origin and face along Z or X, as centred clips do. */
#ifndef GAIT_MIRROR_H
#define GAIT_MIRROR_H

#include "clip.h"

#ifdef __cplusplus
extern "C" {
#endif

/* A skeleton's pairs of left and right joints, and the clips that were mirrored with them. */
typedef struct gait_mirror gait_mirror;

/* Overrules how left and right are found. */
typedef struct gait_mirror_options {
    size_t size; /* Set by the init function. */
    /* Joint indices, two per pair, that mirror each other regardless of their names. A joint paired
     * with itself is reflected in place. The parents of a pair must be a pair, or the same joint.
     * Default: NULL. */
    const int *pairs;
    /* The normal of the rest pose's plane of symmetry. Default: zero, which detects it. */
    gait_dvec3 normal;
    /* The number of pairs. Default: 0. */
    int pair_count;
    int unused; /* Keeps the struct free of padding. */
} gait_mirror_options;

/* Sets the defaults. */
GAIT_API void gait_mirror_options_init(gait_mirror_options *options, size_t size);

/* Pairs a skeleton's left and right joints by name and by rest pose, whatever its bone axes are.
 * Fails with GAIT_ERROR_NOT_FOUND if the skeleton is not symmetric. The skeleton must outlive the
 * mirror. */
GAIT_API gait_status gait_mirror_create(const gait_skeleton *skeleton,
                                        const gait_mirror_options *options,
                                        const gait_allocator *allocator, gait_mirror **mirror,
                                        gait_error *error);

/* Frees a mirror and its mirrored clips. */
GAIT_API void gait_mirror_destroy(gait_mirror *mirror);

/* Returns the matching joint on the other side, or the same joint if it lies on the centre line.
 * Returns GAIT_NONE for a joint that only one side has, such as a prop: it keeps its own animation
 * and follows its parent. */
GAIT_API int gait_mirror_partner(const gait_mirror *mirror, int joint);

/* Creates the mirror image of a clip, with the same name. The source must outlive it. */
GAIT_API gait_status gait_mirror_clip(gait_mirror *mirror, const gait_clip *clip,
                                      const gait_clip **mirrored, gait_error *error);

#ifdef __cplusplus
}
#endif

#endif
