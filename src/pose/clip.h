/* The layout of a compiled clip. Its arrays may lie in a pack. */
#ifndef GT_POSE_CLIP_H
#define GT_POSE_CLIP_H

#include "motion/footfall.h"
#include "motion/motion.h"
#include "pose/keys.h"
#include "pose/twist.h"

/* A clip's course is the prefix sum of its motion's twists, key by key. The twist of a short step
 * is then one subtraction, with no sine and no division, which makes root blending cheap. */

typedef struct gt_course {
    const gt_twist *sums; /* NULL if the keys are not uniform, or yaw too far between two. */
    double from, keys_per_second;
    double max_yaw_rate; /* In radians per second. */
} gt_course;

/* Builds the course of a motion, which may have no keys, for playback between `from` and `to`. */
gait_status gt_course_make(const gait_motion *motion, double from, double to, gt_arena *arena,
                           gt_course *course, gait_error *error);

/* Builds a clip's `path_course`, if it can have one. */
gait_status gt_clip_make_path_course(gait_clip *clip, gt_arena *arena, gait_error *error);

/* Adds the twist between two times of the course, times a weight, to `sum`. */
void gt_course_add(const gt_course *course, double from, double to, double weight, gt_twist *sum);

typedef struct gt_clip_marker {
    double time;  /* Within the clip's range. */
    int name;     /* An offset into `names`. */
    float length; /* In seconds; 0 for an instant. It may reach past the clip's end. */
} gt_clip_marker;

/* A curve is linear between its keys. Of two keys at one time, the second counts from then on. */
typedef struct gt_curve_key {
    float time, value;
} gt_curve_key;

/* The keys of one of the skeleton's curves: a run of `curve_keys`. */
typedef struct gt_clip_curve {
    int curve, first, count;
} gt_clip_curve;

struct gait_clip {
    const gait_skeleton *skeleton;
    double from, to;
    gait_motion motion; /* No keys if there is none. */
    gait_motion path;   /* At least one key. */
    gt_course course;   /* Derived from the motion. */
    /* For a step that follows the path: see GT_PATH_AXES. Only a match database's takes have one,
     * and only if their motion has no height. */
    gt_course path_course;
    gt_clip_keys keys;
    const struct gait_mirror *mirror; /* Reflects the keys as they are sampled, or NULL. */
    bool loops, additive;
    int root; /* The joint that `path` follows, or GAIT_NONE. */
    double error;
    gt_footfalls footfalls;        /* A contact's node is a joint. */
    const gt_clip_marker *markers; /* In order of time. */
    const char *names;             /* The clip's name, then the markers', each zero-terminated. */
    int marker_count, names_size;
    const gt_clip_curve *curves; /* In the skeleton's order. */
    const gt_curve_key *curve_keys;
    int curve_count, curve_key_count;
};

static inline const gait_motion *gt_clip_motion(const gait_clip *clip) {
    return clip->motion.count > 0 ? &clip->motion : NULL;
}

/* Fails unless the clip can play on that skeleton. */
static inline gait_status gt_clip_check_skeleton(const gait_clip *clip,
                                                 const gait_skeleton *skeleton, gait_error *error) {
    if (gt_skeleton_same(clip->skeleton, skeleton)) return GAIT_OK;
    return GT_FAIL(error, GAIT_ERROR_ARGUMENT, "clip \"%s\" is of another skeleton", clip->names);
}

/* Validates everything that playback relies on, whatever the fields hold. */
gait_status gt_clip_check(const gait_clip *clip, gait_error *error);

#endif
