/* A clip is an animation compiled for playback: an in-place pose, and the root motion that carries
 * it. It belongs to a pack (pack.h) and is read-only. It keeps the source animation's times, so it
 * need not start at 0.
 *
 * Getters return NULL, GAIT_NONE or zero for an index out of range. */
#ifndef GAIT_CLIP_H
#define GAIT_CLIP_H

#include "motion.h"
#include "skeleton.h"

#ifdef __cplusplus
extern "C" {
#endif

/* One compiled animation. */
typedef struct gait_clip gait_clip;

/* Returns the skeleton of the clip's pack. */
GAIT_API const gait_skeleton *gait_clip_skeleton(const gait_clip *clip);

/* Returns the clip's name, or "" if it has none. */
GAIT_API const char *gait_clip_name(const gait_clip *clip);

/* Returns the time of the first frame. */
GAIT_API double gait_clip_from(const gait_clip *clip);

/* Returns the time of the last frame. */
GAIT_API double gait_clip_to(const gait_clip *clip);

/* Whether the clip is a cycle. */
GAIT_API bool gait_clip_loops(const gait_clip *clip);

/* Whether the clip holds differences from a reference pose, to be added to another pose. */
GAIT_API bool gait_clip_additive(const gait_clip *clip);

/* Returns the extracted root motion, or NULL if the clip does not travel. */
GAIT_API const gait_motion *gait_clip_motion(const gait_clip *clip);

/* Returns the root's whole path, regardless of what was extracted: its ground position, its height
 * relative to the first frame, and its yaw. It is never NULL. */
GAIT_API const gait_motion *gait_clip_path(const gait_clip *clip);

/* Returns the joint that gait_clip_path follows, or GAIT_NONE if the clip animates none. */
GAIT_API int gait_clip_root(const gait_clip *clip);

/* Returns the compression error: the largest measured distance between the source and the clip, at
 * any joint or the skin near it. */
GAIT_API double gait_clip_max_error(const gait_clip *clip);

/* Returns the size in bytes of the clip's pose data, without its motion and path. */
GAIT_API size_t gait_clip_size(const gait_clip *clip);

/* Returns the number of curves that the clip animates. */
GAIT_API int gait_clip_curve_count(const gait_clip *clip);

/* Returns the skeleton's index for one of those curves. */
GAIT_API int gait_clip_curve(const gait_clip *clip, int index);

/* Returns the number of markers. */
GAIT_API int gait_clip_marker_count(const gait_clip *clip);

/* Returns a marker's name and sets `time`, which may be NULL. Markers are in order of time. */
GAIT_API const char *gait_clip_marker(const gait_clip *clip, int marker, double *time);

/* Returns a marker's length in seconds, or 0 if it is an instant. */
GAIT_API double gait_clip_marker_length(const gait_clip *clip, int marker);

/* Returns the number of footfalls, of all feet together. */
GAIT_API int gait_clip_footfall_count(const gait_clip *clip);

/* A footfall is one contact of a foot with the ground. Returns the foot's joint, and sets the plant
 * and lift times (either may be NULL). Footfalls are sorted by plant time. A contact that the
 * clip's range cuts off plants exactly at the first frame, or lifts exactly at the last. */
GAIT_API int gait_clip_footfall(const gait_clip *clip, int footfall, double *plant, double *lift);

#ifdef __cplusplus
}
#endif

#endif
