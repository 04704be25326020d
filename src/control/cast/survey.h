/* Samples a clip, and measures what casting needs: its travel, its posture and its contacts. */
#ifndef GT_CONTROL_CAST_SURVEY_H
#define GT_CONTROL_CAST_SURVEY_H

#include "rig/facing.h"
#include "rig/legs.h"

#include <gait/controller.h>

/* Postures compare this many joints, those that move the most of the body. */
enum { GT_POSTURE_JOINTS = 32 };

/* Below this speed, in character heights a second, a clip is not going anywhere. */
#define GT_STANDING_SPEED 0.1

/* Each joint's height, and its horizontal distance from the joints' centroid, in character heights.
 * Neither depends on the direction that the character faces. */
typedef struct gt_posture {
    float heights[GT_POSTURE_JOINTS], radii[GT_POSTURE_JOINTS];
    int count;
} gt_posture;

typedef struct gt_survey_frame {
    gt_posture posture;
    gait_delta root;  /* The root's position and yaw, in the clips' units. */
    double speed;     /* The root's horizontal speed, in heights a second, without its sway. */
    double level;     /* The centroid's height over the ground, in character heights. */
    double hips;      /* The mean height of the legs' hips, in character heights. */
    double lead;      /* How far the first foot is ahead of the one beside it, likewise. */
    double activity;  /* How fast the posture changes, in heights a second. */
    uint32_t planted; /* A bit for each leg that is on the ground. */
} gt_survey_frame;

typedef struct gt_survey {
    const gait_clip *clip;
    gt_survey_frame *frames;
    int count;          /* At least 2. */
    double step;        /* Seconds between frames. It is 0 for a single pose. */
    double heading;     /* The yaw from the front at which a capture was performed. */
    gt_posture posture; /* The mean of all frames. */
    gait_role wanted;   /* The role that the pack gives it, or GAIT_ROLE_AUTO. */
    gait_role role;     /* The role that it gets as a whole, apart from an idle or a cycle. */
} gt_survey;

/* A range of frames, with both ends included. */
typedef struct gt_frame_range {
    int first, last;
} gt_frame_range;

/* How a range of a clip travels. */
typedef struct gt_travel {
    double speed;     /* From end to end, in character heights a second. */
    double direction; /* From the character's front, in radians. */
    double yaw;
    double rise;  /* In character heights. */
    double least; /* The lowest speed on the way. */
    double most;  /* The highest. */
} gt_travel;

/* `legs` may be NULL. */
gait_status gt_survey_clip(gt_arena *arena, gt_facing_probe *probe, const gait_legs *legs,
                           int front, gt_survey *survey, gait_error *error);

static inline gt_frame_range gt_survey_whole(const gt_survey *survey) {
    return (gt_frame_range){0, survey->count - 1};
}

static inline double gt_survey_time(const gt_survey *survey, int frame) {
    return gt_min(survey->clip->from + frame * survey->step, survey->clip->to);
}

static inline double gt_survey_seconds(const gt_survey *survey, gt_frame_range range) {
    return (range.last - range.first) * survey->step;
}

gt_travel gt_survey_travel(const gt_survey *survey, int front, gt_frame_range range);

gt_posture gt_survey_posture(const gt_survey *survey, gt_frame_range range);

/* The mean height of the legs' hips, in character heights. It is 0 if there are no legs. */
double gt_survey_hips(const gt_survey *survey, gt_frame_range range);

/* The mean height of the joints. */
double gt_posture_level(const gt_posture *posture);

/* The root mean square distance between two postures, in character heights. */
double gt_posture_distance(const gt_posture *a, const gt_posture *b);

/* The difference between the highest and the lowest level, in character heights. */
double gt_survey_bounce(const gt_survey *survey, gt_frame_range range);

/* The longest run of frames with no foot on the ground. It is empty (first > last) if there is
 * none. */
gt_frame_range gt_survey_flight(const gt_survey *survey);

/* The number of frames with no foot on the ground. */
int gt_survey_airborne(const gt_survey *survey, gt_frame_range range);

/* How often any foot touches down. */
int gt_survey_steps(const gt_survey *survey);

/* The body rises by at least this many character heights in a jump. */
#define GT_JUMP_RISE 0.1

/* Whether a clip leaves the ground for longer and higher than a running step does. */
bool gt_survey_jumps(const gt_survey *survey);

/* Orders the clips that motion cannot tell apart: lower for a name that holds one of the words,
 * and then for a shorter name. */
int gt_name_rank(const gait_clip *clip, const char *const *words, int count);

/* The lowest rank of a name that holds none of the words. */
enum { GT_UNNAMED_RANK = 1000 };

/* A lunge that ends in a stand moves as a stop does, and a run with a drawn bow as any run. So only
 * a name can tell some attacks. */
bool gt_is_named_as_attack(const gait_clip *clip);

#endif
