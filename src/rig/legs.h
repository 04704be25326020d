/* The insides of gait_legs, and the steps that find them. */
#ifndef GT_RIG_LEGS_H
#define GT_RIG_LEGS_H

#include "motion/footfall.h"
#include "pose/pose.h"

#include <gait/legs.h>

enum {
    GT_MAX_BONES = 5,       /* of a leg; above that many, it is stiff */
    GT_MAX_POINTS = 4,      /* of a foot: ankle, heel, ball and tip */
    GT_LONGEST_STRIDE = 10, /* times the clip's: no leg reaches that far */
    GT_MAX_SPINE = 3        /* joints that share an orientation warp's counter-turn */
};

/* A point that a foot can stand on. */
typedef struct gt_foot_point {
    gt_vec place; /* in the space of `joint`, which is the foot or hangs from it */
    float level;  /* its height above the ankle when the foot lies flat */
    int joint;
    bool is_joint; /* `place` is zero */
} gt_foot_point;

typedef enum gt_leg_kind {
    GT_LEG_JOINED,   /* the foot hangs from the leg */
    GT_LEG_DETACHED, /* it hangs from elsewhere, and the leg, if it has any bones, follows it */
    GT_LEG_FOOTLESS  /* the last bone stands on the ground itself, and is `foot` */
} gt_leg_kind;

typedef struct gt_leg {
    gt_leg_kind kind;
    int foot;
    const int *path; /* every joint below the pelvis, down to the foot if that hangs from them */
    int path_count;
    int joints[GT_MAX_BONES]; /* those of them that bend, the hip first */
    int bone_count;
    gt_vec axes[GT_MAX_BONES]; /* about which each knee bends, in its parent's space */
    gt_foot_point points[GT_MAX_POINTS];
    int point_count;
    int ball;     /* the point that stays on the ground the longest */
    gt_vec side;  /* in the foot's space: across it, and so level however it rolls */
    gt_vec ahead; /* from the ankle to the ball of the flat foot */
    gt_vec home;  /* where the hip is on average: the middle of a stride */
} gt_leg;

struct gait_legs {
    const gait_skeleton *skeleton;
    gait_legs_options options; /* without their arrays; lengths are in the skeleton's units */
    float twist_limit;         /* the tangent of half of max_twist */
    gt_leg legs[GAIT_MAX_LEGS];
    int count;
    int pelvis; /* the lowest joint that all legs hang from, or GAIT_NONE */
    int spine[GT_MAX_SPINE];
    int spine_count;
    const int16_t *leg_of; /* by joint: the leg whose foot it is part of, or GAIT_NONE */
    gt_arena arena;
};

/* Some poses of a skeleton, which show how it moves. */
typedef struct gt_poses {
    const gait_skeleton *skeleton;
    gt_affine *models; /* for each pose, every joint's */
    int count, capacity;
    int *sizes; /* by joint: how many hang from it, itself included */
} gt_poses;

enum { GT_MAX_POSES = 64 };

/* Sets `capacity`, which is at least 1, and makes room for that many. */
gait_status gt_poses_init(gt_poses *poses, const gait_skeleton *skeleton, gt_arena *arena,
                          gait_error *error);

/* How far through a clip to take a pose: multiples of the golden ratio never fall in step with it.
 */
static inline double gt_poses_share(int pose) {
    return fmod(pose * 0.6180339887498949, 1);
}

void gt_poses_add(gt_poses *poses, const gait_pose *pose);

static inline const gt_affine *gt_poses_model(const gt_poses *poses, int pose, int joint) {
    return &poses->models[(size_t)pose * (size_t)poses->skeleton->joint_count + (size_t)joint];
}

/* The mean distance from a joint to a point of another. */
double gt_poses_distance(const gt_poses *poses, int joint, gt_contact to);

/* How far the origin of `joint` strays, on average, from its mean place in the space of `frame`. */
double gt_poses_wander(const gt_poses *poses, int joint, int frame);

static inline int gt_joint_parent(const gait_skeleton *skeleton, int joint) {
    return skeleton->joints[joint].parent;
}

/* Whether `joint` is `top` or hangs from it. All hang from GAIT_NONE. */
bool gt_joint_under(const gait_skeleton *skeleton, int joint, int top);

/* A leg before it is measured: the joints from `hip` to `last` may bend. */
typedef struct gt_chain {
    gt_leg_kind kind;
    gt_contact contact;
    int hip, last; /* both GAIT_NONE for a foot that floats */
    int foot;
} gt_chain;

/* Finds the chain of one of `count` contacts. `hip` and `shin` are as in gait_legs_options. */
gait_status gt_chain_find(const gt_poses *poses, const gt_contact *contacts, int count, int which,
                          int hip, int shin, gt_chain *chain, gait_error *error);

/* Sets a leg's path, the joints that bend, their axes, and its home. */
gait_status gt_leg_measure(const gt_poses *poses, const gt_chain *chain, int pelvis,
                           gt_arena *arena, gt_leg *leg, gait_error *error);

/* Sets a leg's points, ball and side. */
void gt_leg_measure_foot(const gt_poses *poses, const gt_chain *chain, gt_leg *leg);

/* Lays the caller's options (NULL: none) over the defaults, and checks them. */
gait_status gt_legs_options_read(const gait_skeleton *skeleton, const gait_legs_options *given,
                                 gait_legs_options *options, gait_error *error);

enum { GT_MAX_CONTACTS = 4 * GAIT_MAX_LEGS }; /* clips may name different joints of a foot */

/* The feet to find legs for: the named ones, or else the contacts of the clips. */
typedef struct gt_contacts {
    gt_contact items[GT_MAX_CONTACTS];
    int uses[GT_MAX_CONTACTS]; /* how many clips stand on each */
    int count;
    bool named;
} gt_contacts;

gt_contacts gt_contacts_named(const gait_legs_options *options);

/* Named feet only learn their soles from it. */
void gt_contacts_add(gt_contacts *contacts, const gt_footfalls *footfalls);

/* gait_legs_create, from at least one pose and one contact, and checked options. */
gait_status gt_legs_find(const gt_poses *poses, const gt_contact *contacts, int count,
                         const gait_legs_options *options, const gait_allocator *allocator,
                         gait_legs **legs, gait_error *error);

/* Fails unless there are legs, and a pose of their skeleton. */
gait_status gt_legs_check_pose(const gait_legs *legs, const gait_pose *pose, gait_error *error);

gait_status gt_legs_check_index(const gait_legs *legs, int leg, gait_error *error);

#endif
