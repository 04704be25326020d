/* The anatomy of a figure: its spine, neck, head, tail, legs, arms and fingers. It is found from
 * the shape of one upright pose, which need not be symmetric. Names only break ties. */
#ifndef GT_RIG_ANATOMY_H
#define GT_RIG_ANATOMY_H

#include "rig/figure.h"

#include <gait/rig.h>

enum {
    GT_MAX_RUN = 24,       /* The most joints of a run. Any more are left to follow their parent. */
    GT_MAX_LIMB_BONES = 5, /* The most bones of a limb that bend. */
    GT_MAX_FINGERS = 5,
    GT_MAX_ANATOMY_LEGS = 16
};

/* Joints in order, each a descendant of the one before. */
typedef struct gt_run {
    int joints[GT_MAX_RUN];
    int count;
} gt_run;

/* An arm or a leg. */
typedef struct gt_body_limb {
    int root; /* Its first joint: a clavicle, a hip bone, or joints[0]. */
    /* The joints that bend, from the shoulder or hip on. Twist joints lie between them. */
    int joints[GT_MAX_LIMB_BONES];
    int bone_count;
    /* The hand or foot, or GAIT_NONE. A foot may be detached: it hangs from outside the leg. */
    int end;
    bool is_detached;
    gt_vec end_position;            /* Where the last bone ends, whether or not there is a joint. */
    int toe, toe_tip;               /* Of a leg. Either may be GAIT_NONE. */
    gt_run fingers[GT_MAX_FINGERS]; /* Of an arm, from the thumb outwards. */
    int finger_count;
} gt_body_limb;

/* Limbs come in pairs, left and then right. A figure without legs has no anatomy: its counts are
 * zero and its joints are GAIT_NONE. */
typedef struct gt_anatomy {
    gt_body_limb *legs; /* From the hindmost pair forwards. */
    gt_body_limb *arms; /* They follow the legs in one array, so `legs` can index every limb. */
    int leg_count, arm_count;
    int hips;     /* The lowest joint that carries the legs and the trunk. */
    int pelvis;   /* The parent of the hindmost legs: the hips, or a joint under them. */
    gt_run spine; /* From above the hips up to the joint that carries the arms or forelegs. */
    gt_run neck;  /* From there on, ending with the head. */
    int head;
    gt_run tail;
    gt_vec left;           /* The horizontal unit vector to the figure's left. */
    bool is_upright;       /* It has two legs, and its trunk rises above them. */
    gait_body_part *parts; /* By node. */
} gt_anatomy;

/* Finds the anatomy of a figure whose nodes are set. It takes time linear in their number. */
gait_status gt_anatomy_find(const gt_figure *figure, gt_arena *arena, gt_anatomy *anatomy,
                            gait_error *error);

/* The horizontal unit vector that a figure faces along. */
static inline gt_vec gt_anatomy_forward(const gt_anatomy *anatomy) {
    return gt_vec_cross(anatomy->left, (gt_vec){0, 1, 0});
}

#endif
