/* The survey: a first, coarse look at which of the body's joints come near the ground. find.c
 * chooses the feet from it. */
#ifndef GT_FEET_SURVEY_H
#define GT_FEET_SURVEY_H

#include "feet/soles.h"

/* How far above the ground a planted foot's sole can be, in character heights; and its joint, if
 * it has no sole. An ankle is at 0.05, and a knee at 0.25. */
#define GT_SOLE_BAND 0.03
#define GT_JOINT_BAND 0.08

/* The distance from an ankle to the farthest of its toes, in character heights. */
#define GT_FOOT_SIZE 0.15

/* A foot bears weight for at least this fraction of a clip. */
#define GT_BEARING_FRACTION 0.15

/* What the survey learns about a node. */
typedef struct gt_surveyed_joint {
    bool is_limb; /* It could be a foot. */
    bool is_free; /* It is neither the hips nor one of their ancestors. */
    bool has_mesh, under_hips;
    bool bends;          /* The clip animates it, or one of its ancestors that is free. */
    int depth;           /* The number of its ancestors. */
    gt_vec bottom;       /* Its lowest point at rest, in its own space. */
    double rest_height;  /* The height of that point at rest. */
    double lowest_joint; /* The least height of the node's origin in the clip. */
    double lowest;       /* The least height of its bottom in the clip. */
    double reach;        /* How far its bottom gets from where it starts. */
    /* The fraction of the clip in which it is about as low as the lowest limb of that pose. */
    double low_fraction;
    double grounded; /* The fraction in which it is about as low as any limb ever gets. */
    gt_vec *path;    /* The position of its bottom in each pose. */
    int ankle;       /* The top joint of the foot that it belongs to, or GAIT_NONE. */
    bool pulls;      /* It is part of an arm that pulls a prone body along. */
    bool paired;     /* It is an ankle, and another ankle resembles it. */
    bool is_pivot;   /* Its joint gets near the ground, as an ankle does and a knee does not. */
    bool has_pivot;  /* It is an ankle, and some joint of its foot is a pivot. */
} gt_surveyed_joint;

typedef struct gt_foot_survey {
    const gt_analysis_input *input;
    const gt_poser *rest;
    gt_rest_mesh rest_mesh;
    gt_surveyed_joint *parts; /* By node. */
    int *twins;               /* By node, as in gt_sides. */
    int pose_count;
    bool has_soles;             /* The limbs have meshes. */
    double band;                /* GT_SOLE_BAND or GT_JOINT_BAND, as a length. */
    double rest_ground, ground; /* The lowest height of any limb at rest, and in the clip. */
    bool stands_at_rest;        /* The rest pose is a figure on its feet. */
} gt_foot_survey;

static inline gt_surveyed_joint *gt_survey_joint(const gt_foot_survey *survey, int joint) {
    return &survey->parts[survey->input->joints[joint]];
}

/* Looks at the rest pose, the meshes, and a bounded number of the clip's poses. */
gait_status gt_survey_feet(gt_foot_survey *survey, const gt_analysis_input *input, gt_poser *moving,
                           gt_arena *arena, gait_error *error);

#endif
