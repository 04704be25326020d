/* A character plays a graph (graph.h), or just a list of clips, and moves an actor (mover.h).
 *
 *     gait_character_of_clips(clips, 2, NULL, GAIT_SYNC_FOOTFALLS, NULL, &hero, &error);
 *     gait_character_set_weight(hero, 1, 0.5, 0, &error);
 *
 *     gait_character_tick(hero, dt, NULL, &error);     // advances time, and moves the actor
 *     while (gait_character_poll(hero, &event)) ...
 *     gait_character_pose(hero, pose, &error);         // a server leaves this out
 *
 * Whatever you set takes effect at the start of the next tick. Nothing here allocates once the
 * character exists. Characters have no mutable state in common, so each may tick on its own
 * thread. */
#ifndef GAIT_CHARACTER_H
#define GAIT_CHARACTER_H

#include "graph.h"
#include "mover.h"

#ifdef __cplusplus
extern "C" {
#endif

/* One playing instance of a graph, with its own times, weights and actor. */
typedef struct gait_character gait_character;

/* What an event reports. */
typedef enum gait_event_kind {
    GAIT_EVENT_END = 0,    /* A clip that plays once reached its end (in reverse, its start). */
    GAIT_EVENT_LOOP = 1,   /* A clip began another lap, or turned back. */
    GAIT_EVENT_MARKER = 2, /* A marker was passed. */
    GAIT_EVENT_PLANT = 3,  /* A foot touched down. A blend raises one for each step. */
    GAIT_EVENT_LIFT = 4,   /* A foot left the ground. */
    GAIT_EVENT_MODE = 5,   /* A state set the root motion mode, or the next tick has a new one. */
    /* Playback entered a marker that has a length: by passing either of its ends, or by starting or
     * jumping inside it. */
    GAIT_EVENT_MARKER_BEGIN = 6,
    /* Playback left that marker, or its clip was interrupted or faded out. Each begin is followed
     * by exactly one end. Its weight may be 0, so do not filter ends by weight. */
    GAIT_EVENT_MARKER_END = 7
} gait_event_kind;

/* Something that happened during a tick: see gait_character_poll. */
typedef struct gait_event {
    size_t size; /* Set by the init function. */
    /* The clip that raised the event, or NULL. */
    const gait_clip *clip;
    /* A marker's name, or "" for other events. */
    const char *name;
    /* The clip time of the event, in seconds. */
    double time;
    /* The seconds from the start of the tick to the event. */
    double seconds;
    /* The node's weight in the whole graph. Every clip of a blend raises its markers, loops and
     * ends, so use this to filter them. For PLANT and LIFT it is the total weight of the clips that
     * step, which is lower for a small step out of a stand. */
    double weight;
    /* What happened. */
    gait_event_kind kind;
    /* The node that raised the event, or GAIT_NONE. */
    int node;
    /* The foot's joint, or GAIT_NONE. */
    int joint;
    /* For MODE, the new root motion mode. Otherwise that of the next tick. */
    gait_mode mode;
    /* For PLANT and LIFT, the foot's contact point in world space, before foot locking. */
    gait_dvec3 position;
} gait_event;

/* The two blocks that hold all of a character's mutable state. Neither contains pointers. */
typedef enum gait_block {
    GAIT_BLOCK_STATE = 0,  /* The simulation: everything that the path and events depend on. */
    GAIT_BLOCK_HISTORY = 1 /* What posing remembers from earlier poses. It may be empty. */
} gait_block;

/* The host's ground query, for nodes that put feet on uneven terrain. */
typedef struct gait_ground {
    /* Casts a ray from `from` to `to`. On a hit it sets the point and the normal, and returns true.
     * All are in world space. */
    bool (*find)(void *context, gait_dvec3 from, gait_dvec3 to, gait_dvec3 *point,
                 gait_dvec3 *normal);
    /* Passed to `find`. */
    void *context;
} gait_ground;

/* Initialises an event for gait_character_poll. */
GAIT_API void gait_event_init(gait_event *event, size_t size);

/* Creates a character from a finished graph, which must outlive it. Its mover has the default
 * options. */
GAIT_API gait_status gait_character_create(const gait_graph *graph, const gait_allocator *allocator,
                                           gait_character **character, gait_error *error);

/* Creates a character without building a graph. Clip i is node i, and plays with `options`. The
 * first clip has weight 1 and the others 0. Weights that sum above 1 are normalised; below 1, the
 * remainder has no root motion. Additive clips are applied on top. */
GAIT_API gait_status gait_character_of_clips(const gait_clip *const *clips, int count,
                                             const gait_play_options *options, gait_sync sync,
                                             const gait_allocator *allocator,
                                             gait_character **character, gait_error *error);

/* Frees a character, and its mover with it. */
GAIT_API void gait_character_destroy(gait_character *character);

/* Returns the character's mover, which holds the actor's transform, mode, scale and space. It is
 * part of the state block. */
GAIT_API gait_mover *gait_character_mover(gait_character *character);

/* Advances animation by `dt` (at most a day; negative plays backwards) and feeds the root motion to
 * the mover. Use it with gait_mover_move when physics runs at its own rate. */
GAIT_API gait_status gait_character_animate(gait_character *character, double dt,
                                            gait_error *error);

/* Calls gait_character_animate, then gait_mover_move. If physics returns an offset that is not
 * finite, the call fails with animation advanced but the actor not moved. */
GAIT_API gait_status gait_character_tick(gait_character *character, double dt,
                                         const gait_physics *physics, gait_error *error);

/* Returns the last tick's root motion, in any mode. It is in gait's space and not scaled. */
GAIT_API gait_delta gait_character_delta(const gait_character *character);

/* Fills an initialised event with the last tick's next event, in time order. Returns false when
 * there are no more. The next tick drops events that were not polled. You may control the character
 * between polls. A foot lock's own steps belong to the pose: their LIFT and PLANT come first, have
 * no clip, and can be polled until the next pose. */
GAIT_API bool gait_character_poll(gait_character *character, gait_event *event);

/* Evaluates the character's pose at the end of the last tick. It never changes the state block. */
GAIT_API gait_status gait_character_pose(gait_character *character, gait_pose *pose,
                                         gait_error *error);

/* Like gait_character_pose, but on uneven ground. With NULL, the ground is a level plane through
 * the actor. */
GAIT_API gait_status gait_character_pose_on(gait_character *character, const gait_ground *ground,
                                            gait_pose *pose, gait_error *error);

/* Fades the weight of a blend's child, such as a layer, linearly over `seconds` (0 is
 * immediate). */
GAIT_API gait_status gait_character_set_weight(gait_character *character, int node, double weight,
                                               double seconds, gait_error *error);

/* Returns any node's current weight within its parent, before normalising. */
GAIT_API double gait_character_weight(const gait_character *character, int node);

/* Sets the input of a blend space, which starts at its first child's coordinates. In one dimension
 * `y` must be 0. Velocities are in the character's frame, in gait's space: x is left and y is
 * forward. */
GAIT_API gait_status gait_character_set_point(gait_character *character, int node, double x,
                                              double y, gait_error *error);

/* For a child of a switch: starts the transition to it, interrupting any other. Nothing happens if
 * it is already the target. For a shot, which is a child of a one-shot node: plays it from its
 * start, with inertialization if it is still playing. `seconds` is the length of the transition, or
 * GAIT_AUTO for the child's fade_in. */
GAIT_API gait_status gait_character_play(gait_character *character, int node, double seconds,
                                         gait_error *error);

/* Fades a shot out early, over `seconds` or GAIT_AUTO for its fade_out. */
GAIT_API gait_status gait_character_stop(gait_character *character, int shot, double seconds,
                                         gait_error *error);

/* Smooths any discontinuity in the next tick, such as a seek, over `seconds`. The graph must keep
 * pose history: see gait_graph_options. */
GAIT_API gait_status gait_character_inertialize(gait_character *character, double seconds,
                                                gait_error *error);

/* Sets a player's playback rate, of either sign. A sync group uses the weighted mean of its
 * players' rates. */
GAIT_API gait_status gait_character_set_speed(gait_character *character, int player, double speed,
                                              gait_error *error);

/* Jumps a player (with its sync group) or a distance node to a clip time. The actor does not move.
 * Call it after gait_character_play, which may restart the node. */
GAIT_API gait_status gait_character_seek(gait_character *character, int node, double time,
                                         gait_error *error);

/* Returns the clip time of a player or a distance node, or 0 for other nodes. */
GAIT_API double gait_character_time(const gait_character *character, int node);

/* Sets the mode of one axis of a player's root path. */
GAIT_API gait_status gait_character_set_axis(gait_character *character, int player, gait_axis axis,
                                             gait_axis_mode mode, gait_error *error);

/* Sets whether a player's root joint keeps its rest orientation in the pose. */
GAIT_API gait_status gait_character_zero_root_rotation(gait_character *character, int player,
                                                       bool zero, gait_error *error);

/* Sets whether the root is held at the pose's origin with no rotation. See gait_mix_pin_root. */
GAIT_API void gait_character_pin_root(gait_character *character, bool pin);

/* Makes a new character carry on from one of another graph or pack, which is left unchanged and can
 * then be destroyed. It takes the other's mover, and by name its parameters, states, weights and
 * times. Nodes without names pair up by kind, clip and order. What differs is inertialized over
 * `seconds`, or GAIT_AUTO for 0.2. Unless that is 0, a graph of your own must keep pose history:
 * see gait_graph_options. Poll the other's events first. An open marker that the new graph lacks
 * ends at the next poll, with no node or clip. This function may allocate. */
GAIT_API gait_status gait_character_take_over(gait_character *character, const gait_character *from,
                                              double seconds, gait_error *error);

/* Describes what a character is doing and why, in lines of UTF-8 for a person to read: its
 * parameters, the active nodes with their weights and times, each machine's last transitions with
 * their causes, and the winner and runners-up of each last search. What does not fit in `size`
 * bytes is cut off. The text quotes names from files, so escape it as you would those. */
GAIT_API void gait_character_explain(const gait_character *character, char *text, size_t size);

/* Returns a block's size in bytes. It is the same for all characters of a graph. */
GAIT_API size_t gait_character_block_size(const gait_character *character, gait_block block);

/* Returns a block, for copying, hashing or sending. A copy of it is a snapshot. */
GAIT_API const void *gait_character_block(const gait_character *character, gait_block block);

/* Restores a snapshot from a character of the same graph, or of an identical graph in this version
 * of gait. The same calls then give the same bits. Any bytes are safe to pass, at any alignment. A
 * snapshot of another graph, database or version, or with a value out of range, gives
 * GAIT_ERROR_DATA and leaves the character unchanged. */
GAIT_API gait_status gait_character_restore(gait_character *character, gait_block block,
                                            const void *snapshot, size_t size, gait_error *error);

#ifdef __cplusplus
}
#endif

#endif
