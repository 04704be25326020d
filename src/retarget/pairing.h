/* How the joints of one rig, the character, follow those of another, the performer.
 *
 * pair_joints.c decides which joint follows which, and align.c the constant rotation between them.
 * The performer is turned to face as the character does, so both share one world. */
#ifndef GT_RETARGET_PAIRING_H
#define GT_RETARGET_PAIRING_H

#include "retarget/stance.h"

#include <gait/retarget.h>

/* Where a joint of the character gets its position. */
typedef enum gt_placing {
    GT_PLACED_BY_PARENT, /* It keeps its bone length. */
    GT_PLACED_SLIDING,   /* It slides and scales about its rest as its source does. */
    GT_PLACED_IN_WORLD,  /* It follows its source through the world, as a root bone or a prop. */
    GT_PLACED_RIDING     /* It stays with a joint of its own rig, as an IK control does. */
} gt_placing;

/* How a joint along a limb's bone turns about it. */
typedef struct gt_bone_twist {
    int bone, toward; /* The bone's joint, and the one whose twist against it is shared. */
    double fraction;  /* Of that twist. Zero for a joint that takes none. */
    gt_vec axis;      /* In the stance. */
} gt_bone_twist;

/* One joint of the character. Its world rotation is that of sources[0] times offsets[0]. Where two
 * spines have different numbers of joints, that is blended with the second by `blend`. */
typedef struct gt_joint_binding {
    int sources[2]; /* The performer's nodes, or GAIT_NONE. */
    gt_quat offsets[2];
    double blend;
    gt_placing placing;
    int mount; /* The character's joint that it rides on. */
    gt_bone_twist twist;
} gt_joint_binding;

/* How much two rigs have in common. */
typedef enum gt_likeness {
    GT_LIKE_BY_NAME,  /* One has no legs, so only names pair their joints. */
    GT_LIKE_IN_LIMBS, /* They have the same limbs. */
    GT_LIKE_IN_BODY,  /* They are one body at rest, but for size, bone axes, facing and arm pose. */
    GT_LIKE_EXACTLY   /* They are one skeleton, so keys are copied. */
} gt_likeness;

typedef struct gt_hull gt_hull;

typedef struct gt_pairing {
    gt_rig performer, character;
    gt_likeness likeness;
    int *namesakes; /* By the performer's node: the character's of that name, or GAIT_NONE. */
    gt_joint_binding *bindings; /* By the character's node. */
    /* By the character's limb, legs first. A limb is paired unless the performer lacks it or the
     * caller's pairs break it up. It is aimed if its bones point exactly as the performer's do.
     * Otherwise they keep their own posture, and only move as the performer's. */
    bool is_paired[GT_MAX_ANATOMY_LEGS + 2], is_aimed[GT_MAX_ANATOMY_LEGS + 2];
    /* The character's anchor is at origin + scale * the performer's. */
    double scale;
    gt_vec origin;
    bool holds_captures; /* The clips may start anywhere, as a model's own do not. */
    double leg_length;   /* The character's, or half its height if it has no legs. */
    gt_vec elbows[2];    /* The axes that the character's elbows bend about, in their upper arms'
                            frames. */
    gt_hull *hulls;      /* The character's. There are none unless only the limbs are alike. */
    int hull_count;
} gt_pairing;

/* Sets `namesakes`. */
gait_status gt_pair_names(gt_pairing *pairing, gt_arena *arena, gait_error *error);

/* Whether the performer has the character's own skeleton. If so, its root gets a namesake too. */
bool gt_pair_same_skeleton(gt_pairing *pairing);

/* Whether a node of the performer only undoes its parent's animated scale, as Maya's segment scale
 * compensation does, and the character has no such node. Both scales can then be left out. */
bool gt_undoes_parent_scale(const gt_pairing *pairing, int node);

/* Sets `likeness`, and puts both rigs in the stances that are compared. */
gait_status gt_compare_rigs(gt_pairing *pairing, const gait_joint_pair *given, int given_count,
                            gait_error *error);

/* Sets each binding's sources and placing, and `is_paired`. */
gait_status gt_pair_joints(gt_pairing *pairing, const gait_joint_pair *given, int given_count,
                           gt_arena *arena, gait_error *error);

/* Whether a joint is no part of the anatomy, but lies along one of a limb's bones (twist.c). */
bool gt_is_twist_joint(const gt_rig *rig, int joint);

/* The last stage of gt_pair_joints. Sets `twist` of the twist joints that have no source. */
void gt_bind_twist_joints(gt_pairing *pairing);

/* Sets everything else but the hulls. */
gait_status gt_align_joints(gt_pairing *pairing, gt_arena *arena, gait_error *error);

static inline bool gt_is_bound(const gt_pairing *pairing, int joint) {
    return pairing->bindings[joint].sources[0] != GAIT_NONE;
}

static inline int gt_limb_count(const gt_rig *rig) {
    return rig->anatomy.leg_count + rig->anatomy.arm_count;
}

#endif
