/* A first, coarse look at a body: which of its joints come near the ground. */
#ifndef GT_EXTRACT_SURVEY_H
#define GT_EXTRACT_SURVEY_H

#include "extract/soles.h"

/* In character heights: how far above the ground a foot's sole, or lacking one its joint, can be.
 * An ankle is at 0.05, and a knee at 0.25. */
#define GT_SOLE_BAND 0.03
#define GT_JOINT_BAND 0.08

/* In character heights: from an ankle to the furthest of its toes. */
#define GT_FOOT_SIZE 0.15

/* What a survey learns of a node. */
typedef struct gt_surveyed_joint {
    bool is_limb; /* it could be a foot */
    bool is_free; /* it is neither the hips nor above them */
    bool has_flesh, under_hips;
    bool bends;          /* the clip moves it on its own, or a node between it and the hips' line */
    int depth;           /* how many nodes it hangs from */
    gt_vec bottom;       /* its lowest point at rest, in its own space */
    double rest_height;  /* of that point */
    double lowest_joint; /* the node's own least height in the clip */
    double lowest;       /* that of its bottom */
    double reach;        /* how far its bottom gets from where it starts */
    double low_share;    /* the share of the clip for which it is about as low as any limb */
    double grounded;     /* the share for which it is about as low as any limb ever gets */
    gt_vec *path;        /* of its bottom, through the poses */
    int ankle;           /* the top of the foot that it belongs to, or GAIT_NONE */
    bool paired;         /* it is an ankle, and has a like */
    bool is_pivot;       /* its joint gets near the ground, as an ankle does and a knee does not */
    bool has_pivot;      /* it is an ankle, and so does some joint of its foot */
} gt_surveyed_joint;

typedef struct gt_survey {
    const gt_subject *subject;
    const gt_poser *rest;
    gt_flesh flesh;
    gt_surveyed_joint *parts; /* by node */
    int pose_count;
    bool has_soles;             /* its limbs have meshes */
    double band;                /* GT_SOLE_BAND or GT_JOINT_BAND, as a length */
    double rest_ground, ground; /* the lowest that any limb is at rest, and in the clip */
    bool stands_at_rest;        /* the rest pose is a figure on its feet */
} gt_survey;

/* Looks at the rest pose, the meshes, and a bounded number of the clip's poses. */
gait_status gt_survey_take(gt_survey *survey, const gt_subject *subject, gt_poser *moving,
                           gt_arena *arena, gait_error *error);

/* Sets the `ankle` of the parts that are feet. */
void gt_survey_choose_feet(gt_survey *survey);

static inline gt_surveyed_joint *gt_survey_joint(const gt_survey *survey, int joint) {
    return &survey->parts[survey->subject->joints[joint]];
}

#endif
