/* A tracker supplies the distances for distance matching. It watches an actor that gameplay moves,
 * detects what the actor is about to do, and keeps a marker for that action in the world:
 *
 *     gait_tracker_update(tracker, &movement, &body, &now, &error);
 *     if (now.began) gait_character_play(hero, nodes[now.action], GAIT_AUTO, &error);
 *     gait_character_set_distance(hero, nodes[now.action], now.distance, &error);
 *
 * It needs no clip, graph or character. Everything here is in the host's world and units. */
#ifndef GAIT_TRACKER_H
#define GAIT_TRACKER_H

#include "movement.h"

#ifdef __cplusplus
extern "C" {
#endif

/* What a tracker remembers of one actor. */
typedef struct gait_tracker gait_tracker;

/* A maneuver that a tracker detects, and what its distance measures. */
typedef enum gait_action {
    GAIT_ACTION_NONE = 0,  /* It stands, or moves steadily. */
    GAIT_ACTION_START = 1, /* Input has begun. Measures the distance from the start. */
    GAIT_ACTION_STOP = 2,  /* It moves without input. Measures the distance to rest. */
    GAIT_ACTION_PLANT = 3, /* Input opposes velocity. Measures to the reversal, then from it. */
    GAIT_ACTION_PIVOT = 4, /* It sets off away from its facing. Measures radians to the input. */
    GAIT_ACTION_TURN = 5,  /* It turns on the spot. Measures radians to its aim, or so far. */
    GAIT_ACTION_JUMP = 6   /* It is airborne. Measures height to the apex, then from it. */
} gait_action;

/* Speeds are fractions of the movement's max_speed, and angles are in radians. */
typedef struct gait_tracker_options {
    size_t size; /* Set by the init function. */
    /* The speed below which the actor is standing. Default: 0.01. */
    double still_speed;
    /* A plant needs a higher speed than this, and a pivot a lower one. Default: 0.25. */
    double plant_speed;
    /* The least angle between velocity and input for a plant. Default: 130 degrees. */
    double plant_angle;
    /* The least angle from the facing to the input for a pivot, or to the aim for a turn. Default:
     * 45 degrees. */
    double turn_angle;
    /* Input that swings further than this cancels the action. Default: 45 degrees. */
    double cancel_angle;
    /* A pivot or a turn is complete within this angle of its goal. Default: 0.5 degrees. */
    double faced_angle;
    /* The actions that are detected automatically, as bits 1 << action. Default: all. */
    uint32_t automatic;
    int unused; /* Keeps the struct free of padding. */
} gait_tracker_options;

/* What the actor is doing, as gait_tracker_update reports it. */
typedef struct gait_situation {
    size_t size; /* Set by the init function. */
    /* The marker's world position. For a pivot or a turn, the actor's position. */
    gait_dvec3 marker;
    /* The direction of the input. For a pivot or a turn, the facing at the marker. */
    gait_dvec3 direction;
    /* Where a jump lands. */
    gait_dvec3 landing;
    /* The distance to the marker, in units or radians: positive before it and negative after it. It
     * is INFINITY if there is no action or the marker is never reached, and a distance node then
     * plays by time. */
    double distance;
    /* The distance covered since the action began, in the same measure. */
    double covered;
    /* Radians from the facing to `direction`, right-handed about `up`. */
    double angle;
    /* The seconds until a stop, a plant or an apex. It is 0 afterwards, and for other actions. */
    double seconds;
    /* The seconds until a jump lands, or INFINITY if it never does. */
    double landing_seconds;
    /* The current action. */
    gait_action action;
    /* Nonzero if the action began in this update. */
    int began;
    /* Nonzero if the action is complete. The next update drops it. */
    int arrived;
    /* Nonzero if this update dropped an action before its marker. */
    int cancelled;
} gait_situation;

/* Sets the defaults. */
GAIT_API void gait_tracker_options_init(gait_tracker_options *options, size_t size);

/* Initialises a situation for gait_tracker_update. */
GAIT_API void gait_situation_init(gait_situation *situation, size_t size);

/* Creates a tracker with no history. */
GAIT_API gait_status gait_tracker_create(const gait_tracker_options *options,
                                         const gait_allocator *allocator, gait_tracker **tracker,
                                         gait_error *error);

/* Frees a tracker. */
GAIT_API void gait_tracker_destroy(gait_tracker *tracker);

/* Returns the tracker's state and sets `size` to its length in bytes. As with a character's blocks,
 * the state holds no pointers, so a copy of it is a snapshot. */
GAIT_API const void *gait_tracker_block(const gait_tracker *tracker, size_t *size);

/* Restores a snapshot, which need not be trusted. If the size is wrong or any value is out of
 * range, it fails and changes nothing. */
GAIT_API gait_status gait_tracker_restore(gait_tracker *tracker, const void *snapshot, size_t size,
                                          gait_error *error);

/* Observes the actor and fills an initialised situation. Call it once a tick, after the actor has
 * moved. Markers ahead are predicted again each time, so they adapt to slopes and pushes. */
GAIT_API gait_status gait_tracker_update(gait_tracker *tracker, const gait_movement *movement,
                                         const gait_body *body, gait_situation *situation,
                                         gait_error *error);

/* Makes the next update begin an action, whatever the actor does. GAIT_ACTION_NONE cancels the
 * current one. A pivot or a turn goes towards `direction` or, if that is zero, is measured from the
 * present facing. */
GAIT_API gait_status gait_tracker_trigger(gait_tracker *tracker, gait_action action,
                                          gait_dvec3 direction, gait_error *error);

#ifdef __cplusplus
}
#endif

#endif
