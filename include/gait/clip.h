/* A clip is an animation compiled for playing: a pose that stays in place, and the motion that
 * carries it. It belongs to a pack (pack.h) and never changes. Its clock is the animation's, so it
 * need not start at 0.
 *
 * A getter that is given an index out of range returns NULL, GAIT_NONE or zero. */
#ifndef GAIT_CLIP_H
#define GAIT_CLIP_H

#include "motion.h"
#include "skeleton.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct gait_clip gait_clip;

/* The skeleton of its pack. */
GAIT_API const gait_skeleton *gait_clip_skeleton(const gait_clip *clip);

/* Its name; "" if it has none. */
GAIT_API const char *gait_clip_name(const gait_clip *clip);

/* The time of the first frame. */
GAIT_API double gait_clip_from(const gait_clip *clip);

/* The time of the last frame. */
GAIT_API double gait_clip_to(const gait_clip *clip);

/* Whether the clip is a cycle. */
GAIT_API bool gait_clip_loops(const gait_clip *clip);

/* Whether the clip holds differences from a reference pose, to be added to another pose. */
GAIT_API bool gait_clip_additive(const gait_clip *clip);

/* The travel that was extracted, or NULL if the clip goes nowhere. */
GAIT_API const gait_motion *gait_clip_motion(const gait_clip *clip);

/* The root's whole path, whatever was extracted: its place on the ground, its rise since the first
 * frame, and its heading. Never NULL. */
GAIT_API const gait_motion *gait_clip_path(const gait_clip *clip);

/* The joint whose path that is, or GAIT_NONE if the clip moves none. */
GAIT_API int gait_clip_root(const gait_clip *clip);

/* The farthest that any joint, or the flesh near it, was found from where the source puts it. */
GAIT_API double gait_clip_max_error(const gait_clip *clip);

/* The bytes that the clip's poses take; its motion and path are apart from that. */
GAIT_API size_t gait_clip_size(const gait_clip *clip);

/* The number of its markers. */
GAIT_API int gait_clip_marker_count(const gait_clip *clip);

/* Returns a marker's name and sets `time`, which may be NULL. Markers are in order of time. */
GAIT_API const char *gait_clip_marker(const gait_clip *clip, int marker, double *time);

/* The number of its footfalls, of all feet together. */
GAIT_API int gait_clip_footfall_count(const gait_clip *clip);

/* One stay of a foot on the ground: returns the foot's joint, and sets the times of its plant and
 * its lift (either may be NULL). Footfalls are in order of their plants. One that the clip's ends
 * cut has its plant exactly at the first frame, or its lift exactly at the last. */
GAIT_API int gait_clip_footfall(const gait_clip *clip, int footfall, double *plant, double *lift);

#ifdef __cplusplus
}
#endif

#endif
