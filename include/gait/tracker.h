/* A tracker is distance matching's component. It watches an actor that gameplay moves, notices what
 * it is about to do, and keeps a marker for that in the world:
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

typedef struct gait_tracker gait_tracker;

typedef enum gait_action {
    GAIT_ACTION_NONE = 0,
    GAIT_ACTION_START = 1, /* input has appeared; away from where it set off */
    GAIT_ACTION_STOP = 2,  /* it moves without input; towards where it will rest */
    GAIT_ACTION_PLANT = 3, /* input is against its velocity; towards the reversal, then away */
    GAIT_ACTION_PIVOT = 4, /* it sets off where it does not face; radians towards the input */
    GAIT_ACTION_TURN = 5,  /* on the spot; radians towards its aim, or away from its old facing */
    GAIT_ACTION_JUMP = 6   /* it is in the air; height towards the apex, then away */
} gait_action;

/* Speeds are shares of the movement's max_speed. */
typedef struct gait_tracker_options {
    size_t size;
    double still_speed;  /* below this it stands; 0.01 */
    double plant_speed;  /* a plant needs more, and a pivot less; 0.25 */
    double plant_angle;  /* between velocity and input; 130 degrees */
    double turn_angle;   /* from the facing to the input or the aim, to pivot or turn; 45 degrees */
    double cancel_angle; /* input that swings further is a change of mind; 45 degrees */
    double faced_angle;  /* within this, a direction is faced; 0.5 degrees */
    uint32_t automatic;  /* 1 << action for each that begins by itself; all */
    int unused;          /* keeps the struct free of padding */
} gait_tracker_options;

/* What the actor is doing. */
typedef struct gait_situation {
    size_t size;
    gait_dvec3 marker;    /* in the world; of a pivot or a turn, the actor's position */
    gait_dvec3 direction; /* of the input; of a pivot or a turn, the marker's facing */
    gait_dvec3 landing;   /* of a jump */
    /* Positive before the marker and negative after it. INFINITY, at which a node plays by time, if
     * there is no action or its marker is never reached. */
    double distance;
    double covered;         /* since the action began, in the same measure */
    double angle;           /* from the facing to `direction`, right-handed about `up` */
    double seconds;         /* until a stop, a plant or an apex; 0 after it, and for the others */
    double landing_seconds; /* until a jump lands; INFINITY if it never does */
    gait_action action;
    int began;     /* nonzero: in this update */
    int arrived;   /* nonzero: it is complete, and the next update drops it */
    int cancelled; /* nonzero: this update dropped an action before its marker */
} gait_situation;

/* Sets the defaults. */
GAIT_API void gait_tracker_options_init(gait_tracker_options *options, size_t size);

/* Readies a situation for gait_tracker_update. */
GAIT_API void gait_situation_init(gait_situation *situation, size_t size);

/* Makes a tracker that has seen nothing yet. */
GAIT_API gait_status gait_tracker_create(const gait_tracker_options *options,
                                         const gait_allocator *allocator, gait_tracker **tracker,
                                         gait_error *error);

/* Frees a tracker. */
GAIT_API void gait_tracker_destroy(gait_tracker *tracker);

/* Returns the tracker's state and sets `size` to its length in bytes. As with a character's blocks,
 * the state holds no pointers, so a copy of it is a snapshot. */
GAIT_API const void *gait_tracker_block(const gait_tracker *tracker, size_t *size);

/* Restores such a copy that cannot be trusted. It fails, and changes nothing, if the size is wrong
 * or any value is out of range. */
GAIT_API gait_status gait_tracker_restore(gait_tracker *tracker, const void *snapshot, size_t size,
                                          gait_error *error);

/* Shows it the actor, once a tick and after the actor has moved, and fills an initialised
 * situation. Markers ahead are predicted anew each time, so they follow slopes and shoves. */
GAIT_API gait_status gait_tracker_update(gait_tracker *tracker, const gait_movement *movement,
                                         const gait_body *body, gait_situation *situation,
                                         gait_error *error);

/* Has the next update begin an action, whatever the actor does; GAIT_ACTION_NONE cancels. A pivot
 * or a turn goes towards `direction`, or if that is zero, away from the present facing. */
GAIT_API gait_status gait_tracker_trigger(gait_tracker *tracker, gait_action action,
                                          gait_dvec3 direction, gait_error *error);

#ifdef __cplusplus
}
#endif

#endif
