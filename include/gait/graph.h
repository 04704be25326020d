/* A graph describes what a character can play and how it blends. It is a tree of nodes, built once
 * and then shared read-only by any number of characters (character.h), which hold all mutable
 * state.
 *
 *     gait_graph_create(NULL, NULL, &graph, &error);
 *     gait_graph_add_blend_space(graph, 1, 2, &moving, &error);
 *     gait_graph_add_player(graph, walk, NULL, &walking, &error);
 *     gait_graph_attach(graph, moving, walking, NULL, &error);
 *     ...
 *     gait_graph_finish(graph, moving, &error);
 *
 * Nodes are numbered from 0 as they are added, and each `node` output parameter may be NULL. Nodes
 * nest freely, and root motion blends up the tree with the same weights as the pose. A node with
 * zero weight costs nothing, and its time is paused. Clips, motions and masks must outlive the
 * graph. */
#ifndef GAIT_GRAPH_H
#define GAIT_GRAPH_H

#include "mix.h"

#ifdef __cplusplus
extern "C" {
#endif

/* A tree of nodes, with its parameters. */
typedef struct gait_graph gait_graph;

/* Settings for a whole graph. */
typedef struct gait_graph_options {
    size_t size; /* Set by the init function. */
    /* If nonzero, blends of different directions keep their speed: see gait_mix_keep_speed.
     * Default: 0. */
    int keep_speed;
    /* If nonzero, characters keep the pose history that gait_character_inertialize needs. They
     * always do if a node of the graph inertializes, or plays shots. Default: 0. */
    int inertialize;
} gait_graph_options;

/* A named time in a clip. */
typedef struct gait_marker {
    /* The name that its events carry. */
    const char *name;
    /* The clip time, in seconds. */
    double time;
    /* How long it lasts, in seconds. With 0 it raises GAIT_EVENT_MARKER. A longer marker, such as a
     * hit window, raises GAIT_EVENT_MARKER_BEGIN and GAIT_EVENT_MARKER_END instead. */
    double length;
} gait_marker;

/* How a player node plays. Each character can change the speed and the root modes later. */
typedef struct gait_play_options {
    size_t size; /* Set by the init function. */
    /* The motion to play, with the rest pose, if there is no clip. Default: NULL. */
    const gait_motion *motion;
    /* Markers in addition to the clip's own. They are copied. Default: NULL. */
    const gait_marker *markers;
    /* The start of the range that plays, in seconds, clamped to the clip. Default: its start. */
    double from;
    /* The end of that range. Default: the clip's end. */
    double to;
    /* Where playback begins, in seconds into the range, or back from its end if the speed is
     * negative. Default: 0. */
    double start;
    /* The playback rate; negative plays backwards. Default: 1. */
    double speed;
    /* The mode of each gait_axis of the root's path. Default: GAIT_AXIS_EXTRACTED. */
    gait_axis_mode axes[4];
    /* What happens at the ends of the range. Default: GAIT_WRAP_LOOP. */
    gait_wrap wrap;
    /* If nonzero, the root joint keeps its rest orientation in the pose. Default: 0. */
    int zero_root_rotation;
    /* The node number of its sync group. Default: GAIT_NONE. */
    int sync;
    /* The number of `markers`. Default: 0. */
    int marker_count;
} gait_play_options;

/* What the players of a sync group are aligned by. */
typedef enum gait_sync {
    GAIT_SYNC_NONE = 0,      /* Nothing: each keeps its own time. */
    GAIT_SYNC_FOOTFALLS = 1, /* Each foot plants at the same moment in all of them. */
    GAIT_SYNC_MARKERS = 2,   /* Markers of the same name are passed at the same moment. */
    GAIT_SYNC_TIME = 3       /* All have the same normalised time. */
} gait_sync;

/* How a child of a switch or of a one-shot node takes over. */
typedef enum gait_transition {
    GAIT_TRANSITION_CROSSFADE = 0, /* Both play while their weights change linearly. */
    /* Only the new child plays. The discontinuity in the pose and in the root's velocity decays. */
    GAIT_TRANSITION_INERTIALIZE = 1
} gait_transition;

/* How a child is attached to its parent. */
typedef struct gait_attach_options {
    size_t size; /* Set by the init function. */
    /* The per-joint weights of a layer or a shot. Default: NULL, all joints. */
    const gait_mask *mask;
    /* The initial weight in a blend. Default: 1. */
    double weight;
    /* Scales the weight for root motion only. Default: GAIT_AUTO, the weight that the mask gives to
     * the root joint (gait_clip_root), or 1 without a mask. */
    double root_weight;
    /* The child's first coordinate in a blend space, if `placed` is set. Default: 0. */
    double x;
    /* Its second coordinate. Default: 0. */
    double y;
    /* The length of the transition to this child, in seconds. Default: 0.2. */
    double fade_in;
    /* The length of a shot's fade-out, in seconds. Default: 0.2. */
    double fade_out;
    /* In a blend, OVER and ADD make the child a layer. A shot may be ADD. Default:
     * GAIT_JOIN_BLEND. */
    gait_join join;
    /* How the child takes over. Default: GAIT_TRANSITION_CROSSFADE. */
    gait_transition transition;
    /* If nonzero, `x` and `y` position the child in a blend space. Default: 0, which uses its
     * measured velocity. */
    int placed;
    /* If nonzero, a switch plays the child from its start, unless it is still fading out. Default:
     * 1. */
    int restart;
    /* The gait_mode that the character has while this is a machine's state. Default: GAIT_AUTO,
     * the mode that it had before. */
    int mode;
    int unused; /* Keeps the struct free of padding. */
} gait_attach_options;

/* Sets the defaults. */
GAIT_API void gait_graph_options_init(gait_graph_options *options, size_t size);

/* Sets the defaults. */
GAIT_API void gait_play_options_init(gait_play_options *options, size_t size);

/* Sets the defaults. */
GAIT_API void gait_attach_options_init(gait_attach_options *options, size_t size);

/* Creates an empty graph. */
GAIT_API gait_status gait_graph_create(const gait_graph_options *options,
                                       const gait_allocator *allocator, gait_graph **graph,
                                       gait_error *error);

/* Frees a graph. Destroy its characters first. */
GAIT_API void gait_graph_destroy(gait_graph *graph);

/* Adds a node that plays a clip or, if that is NULL, the motion in the options. All the clips and
 * masks of a graph must have the same skeleton. */
GAIT_API gait_status gait_graph_add_player(gait_graph *graph, const gait_clip *clip,
                                           const gait_play_options *options, int *node,
                                           gait_error *error);

/* Adds a sync group, which players anywhere in the tree join through their options. The group
 * itself is not attached. Its players have one phase, and a cycle lasts the weighted mean of their
 * cycles. A player that lacks the footfalls or markers, or does not loop, follows by normalised
 * time. An idle keeps its own time, and so does a clip shorter than 0.1 s, which is a pose. */
GAIT_API gait_status gait_graph_add_sync(gait_graph *graph, gait_sync by, int *node,
                                         gait_error *error);

/* Adds a weighted blend of its children. Children that are layers are then applied in order.
 * Without `normalise`, weights are scaled only when they sum above 1; below 1, the remainder is the
 * rest pose with no root motion. See gait_character_set_weight. */
GAIT_API gait_status gait_graph_add_blend(gait_graph *graph, bool normalise, int *node,
                                          gait_error *error);

/* Adds a blend space of 1 or 2 dimensions and up to 64 children; see gait_character_set_point. If
 * no child is `placed`, the coordinates are velocities (a speed, or x and z), and the space
 * delivers the requested velocity, synced or not. Outside its children's range it then plays up to
 * `max_rate` times faster or slower. Pass 1 to keep the clips' own rate. */
GAIT_API gait_status gait_graph_add_blend_space(gait_graph *graph, int dimensions, double max_rate,
                                                int *node, gait_error *error);

/* Adds a switch, which plays one child at a time and starts with the first. See
 * gait_character_play. */
GAIT_API gait_status gait_graph_add_switch(gait_graph *graph, int *node, gait_error *error);

/* Adds a one-shot node. Its first child is the base and the others are shots. gait_character_play
 * fires a shot over the base, and the shot fades out as its clip ends. */
GAIT_API gait_status gait_graph_add_one_shot(gait_graph *graph, int *node, gait_error *error);

/* Makes `child` the last child of `parent`. A node can have only one parent, and cycles are
 * refused. */
GAIT_API gait_status gait_graph_attach(gait_graph *graph, int parent, int child,
                                       const gait_attach_options *options, gait_error *error);

/* Gives a node a name, which is copied, and which no other node of the graph may have. */
GAIT_API gait_status gait_graph_name_node(gait_graph *graph, int node, const char *name,
                                          gait_error *error);

/* Finds a node by name. The error lists the nearest names. */
GAIT_API gait_status gait_graph_find_node(const gait_graph *graph, const char *name, int *node,
                                          gait_error *error);

/* Returns a node's name, "" if it has none, or NULL for a number out of range. */
GAIT_API const char *gait_graph_node_name(const gait_graph *graph, int node);

/* Validates the tree under `root`, which must contain every node that plays. The graph is then
 * read-only, and ready for characters. */
GAIT_API gait_status gait_graph_finish(gait_graph *graph, int root, gait_error *error);

#ifdef __cplusplus
}
#endif

#endif
