/* The state that the stages behind feet.h share. A clip is cut into steps of equal length, one
 * between each two samples. Everything is in ground space. */
#ifndef GT_FEET_SOLVER_H
#define GT_FEET_SOLVER_H

#include "feet/feet.h"
#include "feet/smoother.h"
#include "feet/soles.h"
#include "feet/trace.h"

enum { GT_MAX_CONTACT_POINTS = 128 }; /* A centipede's further legs would add no information. */

/* In character heights per second squared, for a human at natural speed. */
#define GT_USUAL_GRAVITY 6.0
#define GT_FIT_SPAN 0.04     /* The smoothing time of the finished fit, in seconds. */
#define GT_RUNNING_SPEED 1.3 /* In character heights per second. No run is slower. */
#define GT_LONG_FLIGHT 0.45  /* In seconds. No run is airborne for this long. */

typedef enum gt_point_kind {
    GT_POINT_JOINT, /* A joint of a rig with no mesh, which stands in for the sole below it. */
    GT_POINT_SOLE,  /* The underside of a bone's mesh. */
    GT_POINT_PIVOT  /* A joint of a foot that also has a sole. Animators pin these. */
} gt_point_kind;

/* A contact point: a rigid part of a foot that can touch the ground, such as a heel or a toe. */
typedef struct gt_contact_point {
    int node, foot;
    int rim_count;
    /* The rim of a sole, or just the joint, in the node's space. */
    gt_vec rim[GT_SOLE_POINTS];
    gt_point_kind kind;
    /* Its usual vertical speed while it is low. It is zero if the foot was animated flat. */
    double bob;
    /* The distance from a planted joint down to the ground that it stands in for. */
    double depth;
} gt_contact_point;

/* What a contact point does during one step. For a sole, this follows the lowest point of its
 * rim. */
typedef struct gt_point_sample {
    gait_vec3 position, velocity;
    gait_vec3 angular_velocity; /* In radians per second. */
    float clearance;            /* Its height above where it stands when it is planted. */
    /* How planted it looks from its height and vertical speed alone, from 0 to 1. */
    float contact_score;
    /* The residual of the fit: its speed over the ground once the fitted travel is added. */
    float slip;
    float weight; /* Its least-squares weight in [0, 1]: `contact_score`, reduced as it slips. */
} gt_point_sample;

/* What the body does during one step. */
typedef struct gt_body_step {
    gt_vec hips;             /* The hips' position. */
    gait_vec3 hips_velocity; /* The hips' velocity in the source. */
    gait_vec3 trunk;         /* The head's offset from the hips. */
    /* The yaw, since the first sample, of the frame in which velocity is smoothed. */
    gt_sincos heading;
    /* The typical speed of the feet relative to the hips around this time. Speed tolerances are
     * fractions of it. */
    double pace;
    bool frozen;     /* Nothing moves, as in a frame that an exporter repeated. */
    bool is_bridged; /* It is in or beside a flight, and takes its velocity from the contacts. */
    double support;  /* How firmly planted feet carry the body, from 0 (in flight) to 1. */
    gt_vec velocity; /* Fitted: the velocity to add at the hips. */
    double yaw_rate; /* Fitted: the yaw rate to add about the hips, in radians per second. */
} gt_body_step;

struct gt_feet {
    const gt_analysis_input *input;
    gt_contact_point *points; /* Those of one foot are adjacent. */
    gt_contact *contacts;
    int point_count, foot_count;
    /* The height of the rest pose's soles if they are on the scene's floor; otherwise INFINITY. */
    double floor;
    int step_count;
    double step;              /* The length of a step, in seconds. */
    gt_point_sample *samples; /* For each contact point, all its steps. */
    gt_body_step *body_steps; /* One for each step. */
    gt_smoother smoother;     /* Working memory, with a value for each step. */
    double gravity; /* The clip's apparent gravity. It is set only if the fit includes a turn. */
    double mean_hips_yaw; /* The mean yaw of the hips from the standing pose. */
    bool is_steered;      /* The turn comes from the bend of the spine, and not from the feet. */
    bool lacks_turn_evidence; /* The last fit of a turn had almost no evidence to go by. */
    /* Whether the fit may add a turn or a climb to the travel along the ground. */
    bool turns, climbs;
    bool scissors; /* Its legs swing to and fro at one height, as a blocky character's do. */
};

static inline gt_point_sample *gt_feet_samples(const gt_feet *feet, int point) {
    return feet->samples + (size_t)point * (size_t)feet->step_count;
}

static inline double gt_feet_time(const gt_feet *feet, int sample) {
    const gt_analysis_input *input = feet->input;
    return sample < feet->step_count ? input->from + sample * feet->step : input->to;
}

static inline double gt_flat_length(gt_vec v) {
    return gt_hypot(v.x, v.z);
}

/* The Cauchy weight function: 1 at 0, a half at 1, and falling slowly beyond. */
static inline double gt_cauchy_weight(double x) {
    return 1 / (1 + x * x);
}

/* Rotates a vector from ground space into a step's heading frame. */
static inline gt_vec gt_to_heading_frame(const gt_body_step *body, gt_vec v) {
    return gt_vec_rotate_yaw(v, (gt_sincos){-body->heading.sin, body->heading.cos});
}

/* The velocity that a yaw rate about the origin gives a point. */
static inline gt_vec gt_yaw_velocity(double yaw_rate, gt_vec position) {
    return (gt_vec){yaw_rate * position.z, 0, -yaw_rate * position.x};
}

/* A contact point's offset from the hips, along the ground. */
static inline gt_vec gt_offset_from_hips(const gt_point_sample *sample, const gt_body_step *body) {
    return (gt_vec){sample->position.x - body->hips.x, 0, sample->position.z - body->hips.z};
}

/* The velocity of the point `depth` below a sample. When a foot rolls, its joints creep forward,
 * and only the part at ground level stands still. */
static inline gt_vec gt_velocity_below(const gt_point_sample *sample, double depth) {
    return (gt_vec){sample->velocity.x + sample->angular_velocity.z * depth, sample->velocity.y,
                    sample->velocity.z - sample->angular_velocity.x * depth};
}

/* The body velocity that would hold a contact point still, given the step's yaw rate. */
static inline gt_vec gt_implied_velocity(const gt_feet *feet, int point, int step) {
    const gt_point_sample *sample = &gt_feet_samples(feet, point)[step];
    const gt_body_step *body = &feet->body_steps[step];
    gt_vec own = gt_vec_add(gt_velocity_below(sample, feet->points[point].depth),
                            gt_yaw_velocity(body->yaw_rate, gt_offset_from_hips(sample, body)));
    return (gt_vec){-own.x, feet->climbs ? -own.y : 0, -own.z};
}

/* The stages follow, in the order that they run. Each takes its working memory from `scratch`. */

/* Sets the contact points, the contacts and the floor. */
gait_status gt_feet_find(gt_feet *feet, gt_poser *poser, gt_arena *arena, gt_arena *scratch,
                         gait_error *error);

/* Sets each sample's clearance and contact score, and each point's depth. If the fit climbs,
 * heights include the fitted rise. */
gait_status gt_feet_score(gt_feet *feet, gt_arena *scratch, gait_error *error);

/* Sets the contact scores without reading heights, as a first guess on stairs. */
void gt_feet_score_without_heights(gt_feet *feet);

/* Fits the body movement that the planted feet agree on. Sets the remaining fields of the
 * samples and the body steps. */
void gt_feet_fit(gt_feet *feet);

/* Fits a turn and a climb, and keeps each if the feet support it or the options ask for it. */
gait_status gt_feet_choose_model(gt_feet *feet, const gt_root_evidence *known, gt_arena *scratch,
                                 gait_error *error);

/* Whether any foot leaves the ground. */
bool gt_feet_any_step(const gt_feet *feet);

/* Whether most of the feet leave the ground, and at least two. */
bool gt_feet_all_step(const gt_feet *feet);

/* Clears `frozen` where a cycle briefly holds a pose in the air, as no body halts there. */
void gt_feet_thaw_flights(gt_feet *feet);

/* Whether all feet move in unison, as in a hop or a flap, and not alternately. */
bool gt_feet_move_together(const gt_feet *feet);

/* Whether two feet move against each other along the ground more than with each other. */
bool gt_feet_alternate(const gt_feet *feet);

/* Whether planted feet twist at an even rate, as hand-animated ones do and captured ones never
 * do. */
bool gt_feet_are_keyed(const gt_feet *feet);

/* Whether their twist wavers all the time, as captured feet do. Some clips are clearly neither. */
bool gt_feet_are_captured(const gt_feet *feet);

/* Whether the hips were held over one spot, which leaves all of the body's movement in the feet. */
bool gt_feet_hips_were_held(const gt_feet *feet);

/* The mean of the steps' `support`. */
double gt_feet_mean_support(const gt_feet *feet);

/* Estimates the gravity under which the fitted body would move as it does. A clip that was sped
 * up has more, and so does a small body. */
double gt_feet_gravity(gt_feet *feet);

/* Writes, for each step, the velocity that follows the feet as closely as the `smoothing` option
 * asks. Along the ground it keeps to the unit direction `line`, unless that is zero. */
gait_status gt_feet_follow(gt_feet *feet, gt_vec line, gt_arena *scratch, gt_vec *velocities,
                           gait_error *error);

/* Refines the velocities of a cycle that goes along `line`: takes out the slight creep of planted
 * joints, and evens out a run that would lunge at each step. The distance hardly changes. */
gait_status gt_feet_finish_cycle(const gt_feet *feet, gt_vec line, gt_arena *scratch,
                                 gt_vec *velocities, gait_error *error);

/* Whether the fit keeps going from start to end, as a gait does and a lunge or a stop does not. */
bool gt_feet_are_steady(const gt_feet *feet);

/* How far contact points are from their mean position under the hips (root mean square). That is
 * about a third of the distance that a planted foot covers. */
double gt_feet_spread(const gt_feet *feet);

/* The net yaw that the twist of flat, planted feet adds up to, whether or not the fit includes a
 * turn. */
double gt_feet_twist(const gt_feet *feet);

/* The body's mean yaw rate, as the twist of one planted foot shows it. */
double gt_foot_yaw_rate(const gt_feet *feet, int foot);

#endif
