/* Playing clips with left and right exchanged. A mirrored clip shares its source's keys, and is
 * reflected as it is sampled. It goes wherever a clip does: its pose, motion, path and footfalls
 * are all mirrored.
 *
 *     gait_mirror_create(skeleton, NULL, NULL, &mirror, &error);
 *     gait_mirror_clip(mirror, turn_left, &turn_right, &error);
 *
 * A clip must start at the origin and face along Z or X, as centred ones do. */
#ifndef GAIT_MIRROR_H
#define GAIT_MIRROR_H

#include "clip.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct gait_mirror gait_mirror;

typedef struct gait_mirror_options {
    size_t size;
    /* Joints, two by two, that are each other's partners whatever their names. A joint paired with
     * itself is reflected in place. The parents of a pair must be a pair, or one joint. */
    const int *pairs;
    gait_dvec3 normal; /* of the plane that the rest pose is symmetric about; zero: found */
    int pair_count;
    int unused; /* keeps the struct free of padding */
} gait_mirror_options;

/* Sets the defaults. */
GAIT_API void gait_mirror_options_init(gait_mirror_options *options, size_t size);

/* Pairs a skeleton's joints by their names and by the rest pose, whatever the axes of its bones.
 * Fails with GAIT_ERROR_NOT_FOUND if it has no two sides. The skeleton must outlast the mirror. */
GAIT_API gait_status gait_mirror_create(const gait_skeleton *skeleton,
                                        const gait_mirror_options *options,
                                        const gait_allocator *allocator, gait_mirror **mirror,
                                        gait_error *error);

/* Its mirrored clips go with it. */
GAIT_API void gait_mirror_destroy(gait_mirror *mirror);

/* The joint on the other side; the same joint if it lies in the middle. GAIT_NONE for one that only
 * one side has, such as a prop's: it keeps its own animation and follows its parent. */
GAIT_API int gait_mirror_partner(const gait_mirror *mirror, int joint);

/* Makes the mirror image of a clip, under the same name. The source must outlast it. */
GAIT_API gait_status gait_mirror_clip(gait_mirror *mirror, const gait_clip *clip,
                                      const gait_clip **mirrored, gait_error *error);

#ifdef __cplusplus
}
#endif

#endif
