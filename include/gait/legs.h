/* Legs are the chains of a skeleton that end in feet, and how far gait may bend them. They are
 * found once, with no names, from the feet that the clips stand on, and then shared, read-only:
 *
 *     gait_legs_create(skeleton, clips, clip_count, NULL, NULL, &legs, &error);
 *
 * The functions here fit the legs of a pose to what its actor really does; lock.h holds planted
 * feet in place. Places and directions are in the character's space, which is the pose's. A getter
 * that is given an index out of range returns GAIT_NONE or zero. */
#ifndef GAIT_LEGS_H
#define GAIT_LEGS_H

#include "pose.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct gait_legs gait_legs;

/* The most legs of one character. If more are found, the rest are left as they are animated. */
#define GAIT_MAX_LEGS 16

/* What tells that a clip's foot is planted. */
typedef enum gait_lock_source {
    GAIT_LOCK_FOOTFALLS = 0, /* its footfalls */
    GAIT_LOCK_MARKERS = 1,   /* markers named "lock:JOINT" and "unlock:JOINT", for a foot's joint */
    GAIT_LOCK_CALLS = 2      /* nothing: only gait_locks_hold locks a foot */
} gait_lock_source;

/* Lengths are in character heights. */
typedef struct gait_legs_options {
    size_t size;
    const int *feet; /* a joint of each foot; by default, those of the clips' footfalls */
    const int *hips; /* NULL, or for each of `feet` the first joint of its leg, or GAIT_AUTO */
    /* NULL, or for each of `feet` that is not a child of its leg, the leg's last joint; GAIT_AUTO
     * finds it. */
    const int *shins;
    double softness;  /* the last share of a leg's length, which it enters ever more slowly; 0.02 */
    double max_drop;  /* how far the pelvis may sink so that a foot is reached; 0.05 */
    double max_slip;  /* a locked foot is dragged along once it is this far from the pose's; 0.25 */
    double max_twist; /* and turned along once it is at this angle to it; 30 degrees */
    double max_step;  /* ground further above or below the actor is not stood on; 0.3 */
    double release;   /* the seconds in which a lifted foot returns to the pose; 0.2 */
    double teleport;  /* an actor that moves further between two poses loses its locks; 1 */
    gait_lock_source source;
    int foot_count;
} gait_legs_options;

/* Sets the defaults. */
GAIT_API void gait_legs_options_init(gait_legs_options *options, size_t size);

/* Finds the legs. The clips show which joints are feet and which way knees bend; with named feet
 * there need be none. The skeleton must outlast the legs. Fails if there is no foot. */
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

/* The ankle: the first joint of a leg's foot. A leg that has no such joint gives its last. */
GAIT_API int gait_legs_foot(const gait_legs *legs, int leg);

/* The leg whose foot a joint is part of, or GAIT_NONE. */
GAIT_API int gait_legs_find(const gait_legs *legs, int joint);

/* Inverse kinematics: bends one leg so that its ankle (lacking one, its sole) is at `target`, or as
 * near as it gets without snapping straight. The foot keeps its rotation, and the pelvis its place.
 */
GAIT_API gait_status gait_legs_reach(const gait_legs *legs, int leg, gait_dvec3 target,
                                     gait_pose *pose, gait_error *error);

/* Stride warping: makes steps `ratio` times as long (0 to 10) along a direction on the ground,
 * which is a yaw from +Z. The ratio that plants the feet is the actor's speed over the clip's. */
GAIT_API gait_status gait_legs_warp_stride(const gait_legs *legs, double direction, double ratio,
                                           gait_pose *pose, gait_error *error);

/* Orientation warping: turns the pelvis and the legs by a yaw, and the spine back, so that the
 * chest faces as it did. The yaw that plants the feet is from the clip's travel to the actor's.
 * To warp both ways, warp the stride first, along the clip's travel. */
GAIT_API gait_status gait_legs_warp_orientation(const gait_legs *legs, double yaw, gait_pose *pose,
                                                gait_error *error);

#ifdef __cplusplus
}
#endif

#endif
