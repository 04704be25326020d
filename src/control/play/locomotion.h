/* The controller's graph node.
 *
 * The actor's movement is decided first, and the clips are then fitted to it. In each substep:
 * - steering.c eases the velocity and the facing towards the wish;
 * - transitions.c, search.c and air.c may begin a track, which fades in over the others;
 * - tracks.c plays the tracks: the blend of cycles (cycle_blend.c), or sources of the database;
 * - node.c replaces the clips' travel by the steering's;
 * - leg_fit.c warps the legs by the difference.
 *
 * Vectors are in the actor's model space and the clips' units, unless they are said to be in the
 * world. */
#ifndef GT_CONTROL_PLAY_LOCOMOTION_H
#define GT_CONTROL_PLAY_LOCOMOTION_H

#include "control/controller.h"
#include "graph/foot_lock.h"
#include "graph/instance.h"

typedef struct gt_locomotion_node {
    gt_node node;
    const gait_controller *controller;
    int lock; /* The number of the foot lock node, or GAIT_NONE. */
} gt_locomotion_node;

/* What gameplay wants, as the actor sees it now. */
typedef struct gt_wish {
    gt_vec velocity;
    double speed;   /* The length of `velocity`. It is 0 for a stand. */
    double yaw;     /* How far the actor has still to turn. */
    double footing; /* From 0 while the legs cannot step round a turn, to 1 once they can. */
    bool strafes;   /* Whether the facing was given. */
} gt_wish;

typedef struct gt_steering_state {
    gt_vec velocity, acceleration;
    double yaw_rate;
} gt_steering_state;

/* The blend of the idle and the cycles. */
typedef struct gt_cycle_blend {
    double phase; /* In strides. */
    double idle_time;
    /* Each cycle's weight, and how fast it is changing. The idle has the remainder. */
    double weights[GT_MAX_CYCLES], changes[GT_MAX_CYCLES];
} gt_cycle_blend;

/* A source of the database that is playing, or a place for the blend of cycles. */
typedef struct gt_fading_track {
    double time;
    double fade;     /* From 0 to 1: how far it has replaced the tracks under it. */
    double duration; /* The seconds that its fade takes. */
    double gain;     /* Scales the speed of a stop or a pivot, which leads the actor. */
    double yaw_gain; /* Scales the yaw of a pivot or a turn. */
    int source;      /* GAIT_NONE for the blend of cycles. */
    int transition;  /* GAIT_NONE unless it is one. */
    int in_flight;   /* Nonzero if it shows a jump's flight, without the clip's own height. */
    int unused;
} gt_fading_track;

enum { GT_MAX_TRACKS = 4 };

typedef enum gt_air { GT_AIR_NONE, GT_AIR_JUMPING, GT_AIR_FALLING } gt_air;

/* The state holds doubles first, so that they can be validated together. */
typedef struct gt_locomotion_state {
    gt_vec wanted_velocity, wanted_facing; /* In the world. */
    gt_steering_state steering;
    gt_cycle_blend blend;
    double stride, leg_yaw; /* The stride and orientation warps. */
    double leg_yaw_rate;
    double pivoting;          /* From 1 in a sharp turn, back to 0 soon after it. */
    double curvature;         /* The yaw that the clips lack, for each unit of their travel. */
    double knee_acceleration; /* The limit that suits the clips that are playing. */
    double ground;            /* How far above the legs' floor those clips stand. */
    gt_vec stride_direction;
    /* The yaw that was still to turn after the last substep, and how fast the wish is swinging. */
    double yaw_left, wish_yaw_rate;
    double stop_distance; /* How far ahead a path ends, during a stop. It is 0 if none does. */
    double since_search;  /* Seconds since a transition or a match was last looked for. */

    /* In the world: where the last tick's root motion leads, if nothing blocks it. */
    gt_vec expected;
    double last_dt;      /* The length of that tick, or 0 if the node did not play in it. */
    gt_vec obstruction;  /* The velocity that physics has lately taken away. */
    double sinking;      /* Seconds for which physics has been pulling the actor down. */
    double last_descent; /* The speed at which it last did. */
    double slope;        /* The gradient, up or down, of the ground that it has lately walked on. */
    double launch_speed; /* The upward speed with which the jump began, or is to begin. */
    double take_off;     /* From 0 to 1 while it crouches for a jump. */
    double recovery;     /* From 1 to 0 while its legs absorb a landing that has no clip. */
    double air_seconds;
    double altitude; /* Over the point of take-off. */

    /* This tick so far: what the steering adds to the clips' root motion, the yaw that it makes,
     * and the seconds that the node has played. */
    gt_twist correction;
    double turned, played_seconds;
    double weight; /* The node's weight in the whole graph. */

    gt_fading_track tracks[GT_MAX_TRACKS]; /* From the oldest to the newest. */
    int track_count;
    int air;   /* A gt_air. */
    int style; /* A gait_style, but not the automatic one. */
    int locks_feet;
    int sets_off; /* Nonzero while it leaves a stand. */
    int unused;   /* Keeps the state free of padding. */
} gt_locomotion_state;

/* One substep of one character. */
typedef struct gt_stepping {
    const gait_controller *controller;
    gt_locomotion_state *state;
    double dt;
    double decay; /* How much of the steering's springs is left after dt: exp(-frequency * dt). */
    gt_wish wish;
    gt_vec target; /* The velocity that the legs should come to show. */
    gt_vec shown;  /* The velocity that they should show now: the steering's, less obstruction. */
    bool blocked;

    /* What the tracks have played: their travel without its sway, and the sum of their speeds,
     * which is more than the length of their velocity while they disagree. */
    gt_twist played;
    gt_vec sway; /* The rest of their travel. */
    gt_vec played_velocity;
    double played_speed;
    double played_yaw_rate; /* Of the clips that turn by themselves. */
    /* The sum of their weights, each divided by how sharply that clip bends its knees. */
    double knee_softness;
    double ground; /* The weighted sum of how far above the legs' floor they stand. */
} gt_stepping;

/* Within these limits a change of speed is made by the playback rate alone. Beyond them it is made
 * by the stride, up to its own limits, and then by the rate again. */
#define GT_SLOWEST_NATURAL_RATE 0.8
#define GT_FASTEST_NATURAL_RATE 1.1
#define GT_SHORTEST_STRIDE 0.3
#define GT_LONGEST_STRIDE 1.2
#define GT_FASTEST_RATE 3.0

/* The rate of stops, pivots and turns. They are performed at leisure, and a player is in a hurry.
 */
#define GT_LEADING_RATE 1.15

/* The playback rate at which to show `gain` times a clip's speed. */
static inline double gt_rate_for_gain(double gain) {
    if (gain > GT_FASTEST_NATURAL_RATE * GT_LONGEST_STRIDE)
        return gt_min(gain / GT_LONGEST_STRIDE, GT_FASTEST_RATE);
    return gt_clamp(gain, GT_SLOWEST_NATURAL_RATE, GT_FASTEST_NATURAL_RATE);
}

/* The yaw from one horizontal vector to another. */
static inline double gt_yaw_between(gt_vec from, gt_vec to) {
    double sine = from.z * to.x - from.x * to.z;
    double cosine = from.x * to.x + from.z * to.z;
    /* Most are between nearly parallel vectors, where the angle is its tangent to a millionth. */
    return fabs(sine) < 1e-3 * cosine ? sine / cosine : gt_atan2(sine, cosine);
}

/* What a step inherits if it has this weight within the node. */
static inline gt_inheritance gt_inheritance_part(const gt_inheritance *inherited, double weight) {
    gt_inheritance own = *inherited;
    own.before *= weight;
    own.after *= weight;
    own.influence *= weight;
    return own;
}

static inline gt_fading_track *gt_newest_track(gt_locomotion_state *state) {
    return &state->tracks[state->track_count - 1];
}

/* The role of a track: that of its transition, or else a cycle or other travel. */
static inline gait_role gt_fading_track_role(const gait_controller *controller,
                                             const gt_fading_track *track) {
    if (track->transition != GAIT_NONE)
        return controller->transitions[track->transition].part->role;
    return track->source == GAIT_NONE ? GAIT_ROLE_CYCLE : GAIT_ROLE_TRAVEL;
}

/* The fraction of a gap that a first-order lag closes in dt. */
static inline double gt_lag_fraction(double dt, double lag) {
    return dt / (lag + dt);
}

/* node.c */

extern const gt_kind gt_locomotion_kind;

/* Whether physics stops most of the steering's movement. */
bool gt_locomotion_is_blocked(const gt_locomotion_state *state);

/* steering.c */

/* A critically damped spring has made three quarters of a change at this multiple of its time
 * constant. */
#define GT_THREE_QUARTERS_TIME 2.69

/* The facing's spring is this many times as quick as the velocity's. */
#define GT_YAW_SPRING_RATIO 1.5

static inline double gt_spring_frequency(const gait_controller *controller) {
    return GT_THREE_QUARTERS_TIME / controller->options.response;
}

/* Advances a critically damped spring exactly. `decay` is exp(-frequency * dt). */
static inline void gt_spring_step(double *value, double *rate, double target, double frequency,
                                  double dt, double decay) {
    double offset = *value - target;
    double slope = *rate + offset * frequency;
    *value = target + (offset + slope * dt) * decay;
    *rate = (*rate - slope * frequency * dt) * decay;
}

/* The velocity that the steering heads for. Unless it strafes, that is straight ahead. */
gt_vec gt_steering_target(const gait_controller *controller, const gt_wish *wish);

/* The highest speed at which it can go round a circle. */
double gt_steering_speed_for_radius(const gait_controller *controller, double radius);

/* Advances the steering, and returns the yaw that it makes. */
double gt_steering_step(const gait_controller *controller, gt_steering_state *steering,
                        const gt_wish *wish, double dt, double decay);

/* cycle_blend.c */

/* Eases the cycles' weights towards those for the target, or with `at_once` sets them. */
void gt_cycle_blend_aim(const gt_stepping *stepping, bool at_once);

void gt_cycle_blend_play(gt_tick *tick, const gt_node *node, const gt_inheritance *inherited,
                         double weight, gt_stepping *stepping);

/* How well the feet will be placed for a turn with positive yaw, some seconds from now: from 1,
 * when the foot on the outside of the turn leads and the turn opens the legs, to -1, when it
 * crosses them. It is 0 unless the cycles play on two legs. */
double gt_cycle_blend_openness(const gt_stepping *stepping, double seconds);

double gt_cycle_blend_idle_weight(const gait_controller *controller, const gt_cycle_blend *blend);

/* The cycle or the idle that has the most weight, and its clip time. */
const gt_cycle *gt_cycle_blend_main(const gait_controller *controller, const gt_cycle_blend *blend,
                                    double *time);

/* tracks.c */

/* Begins a track over the others. */
gt_fading_track *gt_fading_track_begin(gt_locomotion_state *state, int source, double time,
                                       double fade_seconds);

/* Fades back to the blend of cycles, at the phase that is nearest to the playing pose. */
void gt_tracks_return_to_cycles(const gt_stepping *stepping, double fade_seconds);

/* Lets the newest track move the actor, if it is a transition that does, and returns the yaw. */
double gt_tracks_lead(const gt_stepping *stepping, double steered_yaw);

void gt_tracks_play(gt_tick *tick, const gt_node *node, const gt_inheritance *inherited,
                    gt_stepping *stepping);

/* A source's velocity and yaw rate around a time, as a twist a second. */
gt_twist gt_source_velocity(const gait_controller *controller, int source, double time);

/* Sets the database's feature values for the pose of the newest track. */
void gt_tracks_features(const gt_stepping *stepping, float *features);

/* The mean cost of the poses around the newest track's, over about a stride. */
double gt_tracks_spread(const gt_stepping *stepping, const float *features);

/* The squared distance of a row's pose from those features. Two random poses are about 1 apart. */
double gt_pose_cost(const gait_controller *controller, const float *features, int row);

/* transitions.c */

/* Ends a start, stop, pivot or turn that is over or no longer wanted, and begins one that is. */
void gt_transitions_choose(const gt_stepping *stepping, bool may_search);

/* search.c */

/* Motion matching: leaves a match that no longer fits, and jumps to a better one. */
void gt_matches_choose(const gt_stepping *stepping, bool may_search);

/* leg_fit.c */

/* Takes note of the legwork of a part that is played with a weight, at a rate. */
void gt_legs_fit_part(gt_stepping *stepping, const gait_part *part, double weight, double rate);

/* Eases the leg warps towards the difference between what was played and what should show. */
void gt_legs_fit(const gt_stepping *stepping);

/* Turns the legs, and releases the foot lock if it is off or the character is in the air. */
void gt_legs_fit_pose(gait_character *character, const gt_node *node, const gt_posing *posing,
                      gait_pose *pose);

/* The rest of the warp, which the foot lock applies next. */
gt_path_warp gt_legs_fit_warp(const gait_character *character, const gt_node *node);

/* air.c */

/* Takes note of how far physics left the actor above where the last tick sent it. */
void gt_air_observe(const gt_stepping *stepping, double excess_height);

/* How far the hips sink for a take-off or a landing, as a fraction of their height. */
double gt_air_crouch(const gt_locomotion_state *state);

/* Advances a jump or a fall, and returns the height that it adds. */
double gt_air_step(const gt_stepping *stepping, const gait_mover *mover);

#endif
