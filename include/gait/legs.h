/* Legs are the chains of a skeleton that end in feet, with limits on how far gait may bend them.
 * They are found once, without reading names, from the feet that the clips stand on. After that
 * they are read-only, and may be shared:
 *
 *     gait_legs_create(skeleton, clips, clip_count, NULL, NULL, &legs, &error);
 *
 * The functions here fit the legs of a pose to what its actor really does, and lock.h holds
 * planted feet in place. Positions and directions are in the character's space, which is the
 * pose's. A getter that is given an index out of range returns GAIT_NONE or zero. */
#ifndef GAIT_LEGS_H
#define GAIT_LEGS_H

#include "pose.h"

#ifdef __cplusplus
extern "C" {
#endif

/* The legs of one skeleton. */
typedef struct gait_legs gait_legs;

/* The most legs of one character. If more are found, the rest are left as they are animated. */
#define GAIT_MAX_LEGS 16

/* What decides whether a clip's foot is planted. */
typedef enum gait_lock_source {
    GAIT_LOCK_FOOTFALLS = 0, /* The clip's footfalls. */
    /* Markers named "lock:JOINT" and "unlock:JOINT", where JOINT is a joint of the foot. */
    GAIT_LOCK_MARKERS = 1,
    GAIT_LOCK_CALLS = 2 /* Nothing in the clip. Only gait_locks_hold locks a foot. */
} gait_lock_source;

/* Lengths are in character heights. */
typedef struct gait_legs_options {
    size_t size; /* Set by the init function. */
    /* `foot_count` joints, one of each foot. Default: NULL, for the feet of the clips'
     * footfalls. */
    const int *feet;
    /* For each of `feet`, the first joint of its leg, or GAIT_AUTO. Default: NULL, which finds
     * them all. */
    const int *hips;
    /* For each of `feet` that is not a descendant of its leg, the leg's last joint, or
     * GAIT_AUTO. Default: NULL, which finds them all. */
    const int *shins;
    /* Soft IK: the last fraction of a leg's length, over which it straightens ever more slowly.
     * Default: 0.02. */
    double softness;
    /* How far the pelvis may sink so that a foot can reach its target. At run time a lock and a
     * stride warp each take at most a quarter of it. Default: 0.05. */
    double max_drop;
    /* A locked foot is dragged along once it is this far from its animated position, or out of
     * its leg's reach. Default: 0.25. */
    double max_slip;
    /* A locked foot is turned along once it is at this angle to its animated direction, in
     * radians. Default: 30 degrees. */
    double max_twist;
    /* Ground that is farther than this above or below the actor is ignored. Default: 0.3. */
    double max_step;
    /* The seconds in which a released foot returns to its animated position. Default: 0.2. */
    double release;
    /* An actor that moves farther than this between two poses loses its locks. Default: 1. */
    double teleport;
    gait_lock_source source; /* What plants a foot. Default: GAIT_LOCK_FOOTFALLS. */
    int foot_count;          /* The number of `feet`. Default: 0. */
} gait_legs_options;

/* Sets the defaults. */
GAIT_API void gait_legs_options_init(gait_legs_options *options, size_t size);

/* Finds the legs. The clips show which joints are feet and which way knees bend. If the options
 * name the feet, there need be no clips. The skeleton must outlast the legs. Fails if there is
 * no foot. */
GAIT_API gait_status gait_legs_create(const gait_skeleton *skeleton, const gait_clip *const *clips,
                                      int clip_count, const gait_legs_options *options,
                                      const gait_allocator *allocator, gait_legs **legs,
                                      gait_error *error);

/* Frees the legs. Destroy the graphs that use them first. */
GAIT_API void gait_legs_destroy(gait_legs *legs);

/* The number of legs, which are numbered from 0. */
GAIT_API int gait_legs_count(const gait_legs *legs);

/* Returns the number of joints that bend a leg, and points `joints` (which may be NULL) at them,
 * from the hip down. */
GAIT_API int gait_legs_joints(const gait_legs *legs, int leg, const int **joints);

/* The ankle, which is the first joint of a leg's foot. For a leg that has no foot joint, it is
 * the leg's last joint. */
GAIT_API int gait_legs_foot(const gait_legs *legs, int leg);

/* The leg whose foot a joint is part of, or GAIT_NONE. */
GAIT_API int gait_legs_find(const gait_legs *legs, int joint);

/* Inverse kinematics: bends one leg so that its ankle (or its sole, if it has no ankle) is at
 * `target`, or as near as it gets without snapping straight. The foot keeps its rotation, and
 * the pelvis keeps its position. */
GAIT_API gait_status gait_legs_reach(const gait_legs *legs, int leg, gait_dvec3 target,
                                     gait_pose *pose, gait_error *error);

/* Stride warping: makes steps `ratio` times as long (0 to 10) along a direction on the ground,
 * which is given as a yaw from +Z. The feet stay planted if the ratio is the actor's speed
 * divided by the clip's. */
GAIT_API gait_status gait_legs_warp_stride(const gait_legs *legs, double direction, double ratio,
                                           gait_pose *pose, gait_error *error);

/* Orientation warping: rotates the pelvis and the legs by a yaw, and the spine back again, so
 * that the chest faces as it did. Past 60 degrees, two legs make up to 30 more in their hip joints,
 * which spares the waist. The feet stay planted if the yaw is the angle from the clip's
 * travel to the actor's. To use both warps, warp the stride first, along the clip's travel. */
GAIT_API gait_status gait_legs_warp_orientation(const gait_legs *legs, double yaw, gait_pose *pose,
                                                gait_error *error);

#ifdef __cplusplus
}
#endif

#endif
