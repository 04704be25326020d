/* The legs of a skeleton, and the stages that find them from sampled poses: legs.c runs
 * leg_chain.c and then leg_shape.c. src/adjust bends the legs that are found here. */
#ifndef GT_RIG_LEGS_H
#define GT_RIG_LEGS_H

#include "motion/footfall.h"
#include "pose/pose.h"

#include <gait/legs.h>

enum {
    GT_MAX_BONES = 5,         /* The most bones of a leg that bend. Any more are held stiff. */
    GT_MAX_POINTS = 4,        /* The most points of a foot: ankle, heel, ball and tip. */
    GT_MAX_STRIDE_RATIO = 10, /* The largest ratio of a stride warp. No leg reaches that far. */
    GT_MAX_SPINE = 3 /* The most joints that share the counter-rotation of an orientation warp. */
};

/* A point that a foot can stand on. */
typedef struct gt_foot_point {
    gt_vec position; /* In the space of `joint`, which is the foot or one of its descendants. */
    float level;     /* Its height above the ankle when the foot lies flat. */
    float floor;     /* About the lowest that it gets in the clips, in the character's space. */
    int joint;
    bool is_joint; /* The point is the joint's origin. */
    bool is_guess; /* The point is an estimated heel, for a rig that has none. */
} gt_foot_point;

typedef enum gt_leg_kind {
    GT_LEG_JOINED, /* The foot is a descendant of the leg. */
    /* The foot hangs from another node, as in an IK rig. The leg, if it has any bones, follows
     * it. */
    GT_LEG_DETACHED,
    GT_LEG_FOOTLESS /* The last bone stands on the ground itself, and is `foot`. */
} gt_leg_kind;

typedef struct gt_leg {
    gt_leg_kind kind;
    int foot;
    int contact; /* The joint that the clips' footfalls name. */
    /* Every joint below the pelvis, down to the foot if that is joined, or else to the leg's
     * last joint. */
    const int *path;
    int path_count;
    int joints[GT_MAX_BONES]; /* The joints of the path that bend, starting with the hip. */
    int bone_count;
    gt_vec axes[GT_MAX_BONES]; /* The axis that each knee bends about, in its parent's space. */
    gt_foot_point points[GT_MAX_POINTS];
    int point_count;
    int ball;          /* The index of the point that stays on the ground the longest. */
    int heel, tip;     /* The indices of its rearmost and foremost points. */
    float ball_height; /* The height of the ball when the foot lies flat on the ground. */
    bool is_stiff;     /* The foot is in one piece: no pose bends it at the ball. */
    /* The joint at the ball, if that is a child of the foot, or else GAIT_NONE. */
    int toe;
    gt_vec toe_axis; /* The axis that lifts the toes, in the foot's space. */
    /* The direction across the foot, in its own space. It stays level however the foot rolls. */
    gt_vec side;
    gt_vec ahead;   /* The vector from the ankle to the ball of the flat foot. */
    gt_vec home;    /* The hip's mean position. */
    gt_vec footing; /* The ankle's mean position. */
    gt_vec middle;  /* Where the ball of the foot is in the middle of a stride. */
    /* A foot that has no leg, but is joined to another bone as the bones of a flattened rig are. It
     * is never moved, which would tear the mesh. */
    bool is_tied;
    int neighbor; /* The leg whose hip is nearest, or GAIT_NONE. */
    /* The joint beside the leg that its end was animated by, or GAIT_NONE. */
    int ik_target;
} gt_leg;

struct gait_legs {
    const gait_skeleton *skeleton;
    /* Their arrays are NULL, and their lengths are in the skeleton's units. */
    gait_legs_options options;
    float twist_limit; /* The tangent of half of max_twist. */
    gt_leg legs[GAIT_MAX_LEGS];
    int count;
    int pelvis; /* The lowest joint that all legs hang from, or GAIT_NONE. */
    /* The joint that lowers the body: the pelvis, or its parent if the chest hangs beside it. */
    int trunk;
    int spine[GT_MAX_SPINE];
    int spine_count;
    /* If the feet stand far out from the body, as a spider's do: their mean distance from the point
     * between them. Otherwise 0. */
    double sprawl;
    int last_root;         /* The last joint that has no parent. */
    const int16_t *leg_of; /* By joint: the leg whose foot it is part of, or GAIT_NONE. */
    gt_arena arena;
};

/* Sampled poses of a skeleton, which show how it moves. */
typedef struct gt_poses {
    const gait_skeleton *skeleton;
    gt_affine *models; /* For each pose, every joint's model-space transform. */
    int count, capacity;
    int *sizes; /* By joint: the number of joints in its subtree, itself included. */
} gt_poses;

enum { GT_MAX_POSES = 64 };

/* Sets `capacity`, which is at least 1, and allocates that many poses. */
gait_status gt_poses_init(gt_poses *poses, const gait_skeleton *skeleton, gt_arena *arena,
                          gait_error *error);

/* The fraction of a clip at which to sample a pose. Multiples of the golden ratio never fall in
 * step with a cycle. */
static inline double gt_poses_fraction(int pose) {
    return fmod(pose * 0.6180339887498949, 1);
}

void gt_poses_add(gt_poses *poses, const gait_pose *pose);

static inline const gt_affine *gt_poses_model(const gt_poses *poses, int pose, int joint) {
    return &poses->models[(size_t)pose * (size_t)poses->skeleton->joint_count + (size_t)joint];
}

/* The mean distance from a joint to a point that is fixed to another joint. */
double gt_poses_distance(const gt_poses *poses, int joint, gt_contact to);

/* Sets the mean position of `joint` in the space of the joint `frame`. Returns false, and sets
 * nothing, if that joint ever has no size. */
bool gt_poses_mean_position(const gt_poses *poses, int joint, int frame, gt_contact *mean);

/* The mean distance of the origin of `joint` from its mean position, in the space of the joint
 * `frame`. */
double gt_poses_wander(const gt_poses *poses, int joint, int frame);

static inline int gt_joint_parent(const gait_skeleton *skeleton, int joint) {
    return skeleton->joints[joint].parent;
}

/* Whether `joint` is `top` or one of its descendants. Every joint is under GAIT_NONE. */
bool gt_joint_under(const gait_skeleton *skeleton, int joint, int top);

/* A leg before it is measured. The joints from `hip` to `last` may bend. */
typedef struct gt_chain {
    gt_leg_kind kind;
    gt_contact contact;
    int hip, last; /* Both are GAIT_NONE for a foot that has no leg. */
    int foot;
} gt_chain;

/* Finds the chain of contact `which` among `count` contacts. `hip` and `shin` are as in
 * gait_legs_options. */
gait_status gt_chain_find(const gt_poses *poses, const gt_contact *contacts, int count, int which,
                          int hip, int shin, gt_chain *chain, gait_error *error);

/* Sets a leg's path, the joints that bend, their axes, and its home. */
gait_status gt_leg_measure(const gt_poses *poses, const gt_chain *chain, int pelvis,
                           gt_arena *arena, gt_leg *leg, gait_error *error);

/* Sets each measured leg's neighbor, IK target and middle, and `sprawl` and `last_root`. */
void gt_legs_link(gait_legs *legs, const gt_poses *poses);

/* Applies the caller's options (NULL for none) over the defaults, and checks them. */
gait_status gt_legs_options_read(const gait_skeleton *skeleton, const gait_legs_options *given,
                                 gait_legs_options *options, gait_error *error);

/* Does the work of gait_legs_create, from at least one pose, at least one contact, and checked
 * options. */
gait_status gt_legs_find(const gt_poses *poses, const gt_contact *contacts, int count,
                         const gait_legs_options *options, const gait_allocator *allocator,
                         gait_legs **legs, gait_error *error);

/* Fails unless there are legs, and a pose of their skeleton. */
gait_status gt_legs_check_pose(const gait_legs *legs, const gait_pose *pose, gait_error *error);

gait_status gt_legs_check_index(const gait_legs *legs, int leg, gait_error *error);

#endif
