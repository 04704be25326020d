/* A character plays a graph (graph.h), or just some clips, and moves an actor (mover.h).
 *
 *     gait_character_of_clips(clips, 2, NULL, GAIT_SYNC_FOOTFALLS, NULL, &hero, &error);
 *     gait_character_set_weight(hero, 1, 0.5, 0, &error);
 *
 *     gait_character_tick(hero, dt, NULL, &error);     // chooses, and moves the actor
 *     while (gait_character_poll(hero, &event)) ...
 *     gait_character_pose(hero, pose, &error);         // a server leaves this out
 *
 * What you set acts from the start of the next tick. Nothing here allocates once the character is
 * made. Characters share nothing that changes, so each may tick on a thread of its own. */
#ifndef GAIT_CHARACTER_H
#define GAIT_CHARACTER_H

#include "graph.h"
#include "mover.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct gait_character gait_character;

typedef enum gait_event_kind {
    GAIT_EVENT_END = 0,    /* a clip that plays once has reached its end; its start, in reverse */
    GAIT_EVENT_LOOP = 1,   /* a clip has begun another lap, or turned back */
    GAIT_EVENT_MARKER = 2, /* a marker was passed */
    GAIT_EVENT_PLANT = 3,  /* a foot has come down */
    GAIT_EVENT_LIFT = 4,   /* a foot has left the ground */
    GAIT_EVENT_MODE = 5    /* the next tick works in a new root motion mode */
} gait_event_kind;

typedef struct gait_event {
    size_t size;
    const gait_clip *clip; /* or NULL */
    const char *name;      /* a marker's; otherwise "" */
    double time;           /* on the clip's clock */
    double seconds;        /* from the tick's start */
    double weight;         /* of its node in the whole graph: every clip of a blend has events */
    gait_event_kind kind;
    int node;       /* or GAIT_NONE */
    int joint;      /* the foot, or GAIT_NONE */
    gait_mode mode; /* that the next tick works in */
} gait_event;

/* The two blocks that hold all of a character that changes. Neither has pointers. */
typedef enum gait_block {
    GAIT_BLOCK_STATE = 0,  /* the simulation: all that the actor's path and the events depend on */
    GAIT_BLOCK_HISTORY = 1 /* what poses remember of earlier poses; it may be empty */
} gait_block;

/* The host's ground, for nodes that put feet on it. `find` casts a ray from `from` to `to`. If that
 * meets ground, it sets the point and the normal there, and returns true. All are in the world. */
typedef struct gait_ground {
    bool (*find)(void *context, gait_dvec3 from, gait_dvec3 to, gait_dvec3 *point,
                 gait_dvec3 *normal);
    void *context;
} gait_ground;

/* Readies an event for gait_character_poll. */
GAIT_API void gait_event_init(gait_event *event, size_t size);

/* Makes a character of a finished graph, which must outlast it. Its mover has the defaults. */
GAIT_API gait_status gait_character_create(const gait_graph *graph, const gait_allocator *allocator,
                                           gait_character **character, gait_error *error);

/* Makes a character that needs no graph. Clip i is its node i, and plays as `options` say. The
 * first weighs 1 and the others 0. Weights that sum above 1 are normalised; below 1, the remainder
 * stands still. Additive clips are added on top. */
GAIT_API gait_status gait_character_of_clips(const gait_clip *const *clips, int count,
                                             const gait_play_options *options, gait_sync sync,
                                             const gait_allocator *allocator,
                                             gait_character **character, gait_error *error);

/* Frees a character, and its mover with it. */
GAIT_API void gait_character_destroy(gait_character *character);

/* Its actor: place, mode, scale and the host's space. The mover is part of the character's state.
 */
GAIT_API gait_mover *gait_character_mover(gait_character *character);

/* Runs animation for `dt` (at most a day; a negative one plays clips backwards), and feeds the root
 * motion to the mover. Use it with gait_mover_move where physics has a clock of its own. */
GAIT_API gait_status gait_character_animate(gait_character *character, double dt,
                                            gait_error *error);

/* gait_character_animate, then gait_mover_move. If physics gives an offset that is not finite, only
 * the first has happened. */
GAIT_API gait_status gait_character_tick(gait_character *character, double dt,
                                         const gait_physics *physics, gait_error *error);

/* The last tick's root motion, whatever the mode: in gait's space, and not scaled. */
GAIT_API gait_delta gait_character_delta(const gait_character *character);

/* Fills an initialised event with the next of the last tick, in order of time; false when there are
 * no more. The next tick drops those not polled. You may steer the character between polls. */
GAIT_API bool gait_character_poll(gait_character *character, gait_event *event);

/* Sets a pose to the character's at the end of the last tick. It never changes the state. */
GAIT_API gait_status gait_character_pose(gait_character *character, gait_pose *pose,
                                         gait_error *error);

/* The same, on uneven ground. With NULL, the ground is level with the actor. */
GAIT_API gait_status gait_character_pose_on(gait_character *character, const gait_ground *ground,
                                            gait_pose *pose, gait_error *error);

/* Fades the weight of a child of a blend, a layer for one, linearly over `seconds` (0: at once). */
GAIT_API gait_status gait_character_set_weight(gait_character *character, int node, double weight,
                                               double seconds, gait_error *error);

/* The present weight of any node in its parent, before normalising. */
GAIT_API double gait_character_weight(const gait_character *character, int node);

/* Moves the point of a blend space, which is at first its first child's. In one dimension `y` must
 * be 0. Velocities are in the character's frame, in gait's space: x to the left, y forward. */
GAIT_API gait_status gait_character_set_point(gait_character *character, int node, double x,
                                              double y, gait_error *error);

/* Has a switch go over to this child, even in the middle of another transition; nothing happens if
 * it is doing so already. Or fires this shot, from its start. `seconds` is the transition's length,
 * or GAIT_AUTO for the child's fade_in. */
GAIT_API gait_status gait_character_play(gait_character *character, int node, double seconds,
                                         gait_error *error);

/* Fades a shot out early, over `seconds` or GAIT_AUTO for its fade_out. */
GAIT_API gait_status gait_character_stop(gait_character *character, int shot, double seconds,
                                         gait_error *error);

/* Smooths over whatever jump the next tick brings, such as a seek's, within `seconds`. The graph
 * must be one that inertializes. */
GAIT_API gait_status gait_character_inertialize(gait_character *character, double seconds,
                                                gait_error *error);

/* Sets a player's speed, of either sign. A sync group goes at the weighted mean of its players'. */
GAIT_API gait_status gait_character_set_speed(gait_character *character, int player, double speed,
                                              gait_error *error);

/* Puts a player, and its sync group with it, or a distance node at a time of its clip. The actor
 * does not move. Call it after gait_character_play, which may restart the node. */
GAIT_API gait_status gait_character_seek(gait_character *character, int node, double time,
                                         gait_error *error);

/* The time of a player or a distance node, on its clip's clock; 0 for another node. */
GAIT_API double gait_character_time(const gait_character *character, int node);

/* Sets what becomes of one part of a player's root path. */
GAIT_API gait_status gait_character_set_axis(gait_character *character, int player, gait_axis axis,
                                             gait_axis_mode mode, gait_error *error);

/* Sets a player's zero_root_rotation. */
GAIT_API gait_status gait_character_zero_root_rotation(gait_character *character, int player,
                                                       bool zero, gait_error *error);

/* Whether the root is held at the pose's origin, with no rotation. See gait_mix_pin_root. */
GAIT_API void gait_character_pin_root(gait_character *character, bool pin);

/* The bytes of a block; the same for all characters of a graph. */
GAIT_API size_t gait_character_block_size(const gait_character *character, gait_block block);

/* Points at a block, for copying, hashing or sending. A copy is a snapshot. */
GAIT_API const void *gait_character_block(const gait_character *character, gait_block block);

/* Returns to a snapshot of a character of the same graph, or of one built in the same way by this
 * version of gait. The same calls then give the same bits. Any bytes are safe to pass, at any
 * alignment: those of another graph, database or version, or with a value out of range, give
 * GAIT_ERROR_DATA and leave the character as it was. */
GAIT_API gait_status gait_character_restore(gait_character *character, gait_block block,
                                            const void *snapshot, size_t size, gait_error *error);

#ifdef __cplusplus
}
#endif

#endif
