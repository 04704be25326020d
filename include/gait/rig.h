/* A rig describes what a skeleton is: where its hips, head and limbs are, which joints are left and
 * right twins, and which way it faces. gait finds all of this from the skeleton's shape and from
 * how the clips move it. Joint names only break ties.
 *
 *     gait_rig_create(skeleton, clips, clip_count, NULL, &rig, &error);
 *     int hips = gait_rig_hips(rig);
 *
 * A rig never changes, so threads may share it. Lengths are in the skeleton's units, and
 * gait_skeleton_height gives its height. A getter that is given NULL, or a joint that is out of
 * range, returns NULL, GAIT_NONE or zero. */
#ifndef GAIT_RIG_H
#define GAIT_RIG_H

#include "legs.h"

#ifdef __cplusplus
extern "C" {
#endif

/* The description of one skeleton. */
typedef struct gait_rig gait_rig;

/* The side of the body that a joint is on, from the character's own point of view. */
typedef enum gait_side {
    GAIT_SIDE_MIDDLE = 0, /* On the center line, or without a twin. */
    GAIT_SIDE_LEFT = 1,   /* Towards +X, for a character that faces +Z. */
    GAIT_SIDE_RIGHT = 2   /* Towards -X, for a character that faces +Z. */
} gait_side;

/* The part of a body that a joint moves. Several joints may make up one part, as in a spine. */
typedef enum gait_body_part {
    GAIT_BODY_NONE = 0,  /* A root bone, a twist or helper bone, an IK control, hair or a prop. */
    GAIT_BODY_HIPS = 1,  /* Where the body forks into legs and trunk. */
    GAIT_BODY_SPINE = 2, /* From above the hips to the chest. */
    GAIT_BODY_NECK = 3,  /* Between the chest and the head. */
    GAIT_BODY_HEAD = 4,  /* The joint that turns the head. */
    GAIT_BODY_TAIL = 5,  /* Each joint of a tail. */
    GAIT_BODY_CLAVICLE = 6,  /* Between the chest and a shoulder. */
    GAIT_BODY_UPPER_ARM = 7, /* From the shoulder to the elbow. */
    GAIT_BODY_FOREARM = 8,   /* From the elbow to the wrist. */
    GAIT_BODY_HAND = 9,      /* From the wrist to the fingers. */
    GAIT_BODY_THUMB = 10,    /* Each joint of a thumb. */
    GAIT_BODY_FINGER = 11,   /* Each joint of another finger. */
    GAIT_BODY_THIGH = 12,    /* The first bone of any leg, a foreleg too. */
    GAIT_BODY_SHIN = 13,     /* Each later bone of a leg. */
    GAIT_BODY_FOOT = 14,     /* From the ankle to the toes. */
    GAIT_BODY_TOE = 15       /* From the ball of the foot on. */
} gait_body_part;

/* Describes a skeleton, which must outlast the rig. The clips show which joints stand on the
 * ground; there may be none. A skeleton without legs or sides is no error. */
GAIT_API gait_status gait_rig_create(const gait_skeleton *skeleton, const gait_clip *const *clips,
                                     int clip_count, const gait_allocator *allocator,
                                     gait_rig **rig, gait_error *error);

/* Frees a rig, and its legs with it. */
GAIT_API void gait_rig_destroy(gait_rig *rig);

/* The joint where the body forks into legs and trunk. */
GAIT_API int gait_rig_hips(const gait_rig *rig);

/* The joint that turns the head. In a body with no legs or no neck, it is the highest joint. */
GAIT_API int gait_rig_head(const gait_rig *rig);

/* The part of the body that a joint moves. A body without a pair of legs has no parts. */
GAIT_API gait_body_part gait_rig_part(const gait_rig *rig, int joint);

/* Nonzero if a joint is part of the body. Root bones, mesh nodes and cameras are not. To draw the
 * skeleton, join each such joint to its parent if that is part of the body too. */
GAIT_API int gait_rig_is_body(const gait_rig *rig, int joint);

/* A joint's twin on the other side of the body, or GAIT_NONE if it has none. */
GAIT_API int gait_rig_twin(const gait_rig *rig, int joint);

/* The side that a joint is on. A whole limb is on the side of its first joint. */
GAIT_API gait_side gait_rig_side(const gait_rig *rig, int joint);

/* The legs, with default options, or NULL if no clip has a foot on the ground. They belong to the
 * rig: do not destroy them. */
GAIT_API const gait_legs *gait_rig_legs(const gait_rig *rig);

/* The direction that the character faces in its own space, as a yaw from +Z in radians. It is a
 * whole number of quarter turns. */
GAIT_API double gait_rig_facing(const gait_rig *rig);

/* The height of the ground in the character's space. It is 0, unless the clips stand well away from
 * there, as they do in files that put the hips at the origin. */
GAIT_API double gait_rig_floor(const gait_rig *rig);

/* The body's largest dimension: its height, or its length or width if that is greater. */
GAIT_API double gait_rig_size(const gait_rig *rig);

#ifdef __cplusplus
}
#endif

#endif
