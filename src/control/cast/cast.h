/* Casting decides what each clip of a pack is used for. cycles.c chooses the walks and runs first,
 * idle.c the idle, and jumps.c and cast.c then measure every other clip against them. All describe
 * what they choose with parts.c. roles.c keeps a user's overrules. */
#ifndef GT_CONTROL_CAST_CAST_H
#define GT_CONTROL_CAST_CAST_H

#include "control/cast/survey.h"

#include <gait/mirror.h>

enum { GT_MAX_CAST_CYCLES = 20 };

/* Cycles whose directions are within this angle go the same way. */
#define GT_SAME_DIRECTION (25 * GT_DEGREE)

/* A clip that yaws less than this from end to end goes straight. */
#define GT_MOST_STRAIGHT_YAW (30 * GT_DEGREE)

/* A frame that is farther than this from the posture of every cycle, in character heights, is not
 * upright. */
#define GT_UPRIGHT_POSTURE 0.12

/* The most between the idle and the end of a clip that stands there. */
#define GT_STANDING_POSTURE 0.05

/* A posture that is farther than this from another, apart from its height, is in a roll, a flip or
 * a fall. */
#define GT_TUMBLING_POSTURE 0.24

/* A clip travels if it reaches this fraction of the walk's speed. */
#define GT_TRAVELLING_FRACTION 0.5

/* A level clip ends within this many character heights of the height at which it began. */
#define GT_MOST_LEVEL_RISE 0.08

/* A cycle that is cut from a capture hides its seam by a crossfade over this fraction of itself,
 * from the frames before its start. */
#define GT_SEAM_OVERLAP 0.25

typedef struct gt_cast {
    /* In order of role. The first is the idle, and the second is the cycle that the others were
     * measured against. A jump's range is its flight. */
    gait_part *parts;
    int count;
    double front; /* The yaw that the character faces in model space. */
    /* No clip stands, so the idle is a pose from the middle of a stride. It is mixed with the
     * opposite pose, at this time of its clip, so that their swings cancel. */
    bool idle_strides;
    double idle_opposite;
    bool is_handed; /* Its two sides differ, as with a rifle, so no clip of it may be mirrored. */
} gt_cast;

/* The working state of casting. */
typedef struct gt_casting {
    gt_survey *surveys;
    int count;
    const gait_legs *legs; /* May be NULL. */
    int front;             /* A gt_front. */
    gt_cast *cast;
    const gt_survey *home;                   /* See gt_cast_home. */
    gt_posture postures[GT_MAX_CAST_CYCLES]; /* Of the chosen cycles. */
    int cycle_count;
    double walk_speed;         /* The slowest cycle's, in character heights a second. */
    double hips;               /* The highest of the cycles' mean heights of the hips. */
    const gait_mirror *mirror; /* NULL if the skeleton has no left and right. */
    bool names_tell;           /* Whether any cycle is named as a gait. */
} gt_casting;

/* Casts the pack's clips, or those of them that `only` has if it is not NULL. */
gait_status gt_cast_pack(gt_arena *arena, const gait_pack *pack, const struct gait_database *only,
                         const gait_legs *legs, gt_cast *cast, gait_error *error);

/* Finds the stand that the pack's other clips begin and end in, or NULL if no clip stands. Plain
 * walks and runs are those nearest to its posture, and it is usually the idle. */
const gt_survey *gt_cast_home(const gt_casting *casting);

/* Sets the cast's first part, once it has its cycles, and returns that part's posture. */
gt_posture gt_cast_idle(const gt_casting *casting);

/* Appends the cycles to the cast. */
gait_status gt_cast_cycles(gt_arena *scratch, gt_casting *casting, gait_error *error);

/* Whether a clip is a plain jump, or the landing of one. */
bool gt_cast_is_jump(const gt_casting *casting, const gt_survey *survey, const gt_posture *idle);

/* If no survey has the role of a jump, gives it to the best clip that is named as one. */
void gt_cast_spare_jump(const gt_casting *casting);

/* The frames of a jump that are in the air. */
gt_frame_range gt_cast_flight(const gt_survey *survey, const gt_posture *idle);

/* Describes a range of a clip as a part. */
gait_part gt_cast_part(const gt_casting *casting, const gt_survey *survey, gait_role role,
                       gt_frame_range range);

/* The distance from a posture to that of the nearest chosen cycle. */
double gt_cast_oddness(const gt_casting *casting, const gt_posture *posture);

/* Sets the role that the pack stores for each of its clips. */
gait_status gt_roles_read(const gait_pack *pack, gait_role *roles, gait_error *error);

#endif
