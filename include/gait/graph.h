/* A graph says what a character can play and how it blends. It is a tree of nodes, built once and
 * then shared, read-only, by any number of characters (character.h), which hold all that changes.
 *
 *     gait_graph_create(NULL, NULL, &graph, &error);
 *     gait_graph_add_blend_space(graph, 1, 2, &moving, &error);
 *     gait_graph_add_player(graph, walk, NULL, &walking, &error);
 *     gait_graph_attach(graph, moving, walking, NULL, &error);
 *     ...
 *     gait_graph_finish(graph, moving, &error);
 *
 * Nodes are numbered from 0 as they are added, and a place for a number may be NULL. They nest
 * freely, and root motion blends up the tree with the weights that the pose has. A node that weighs
 * nothing costs nothing, and its time stands still. Clips, motions and masks must outlast the
 * graph.
 */
#ifndef GAIT_GRAPH_H
#define GAIT_GRAPH_H

#include "mix.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct gait_graph gait_graph;

typedef struct gait_graph_options {
    size_t size;
    int keep_speed; /* nonzero: see gait_mix_keep_speed */
    /* Nonzero: characters remember their poses, for gait_character_inertialize. They do anyway if
     * a node of the graph inertializes. */
    int inertialize;
} gait_graph_options;

/* A named time on a clip's clock. */
typedef struct gait_marker {
    const char *name;
    double time;
} gait_marker;

/* How a player node plays. A character can change the speed and the root's handling later. */
typedef struct gait_play_options {
    size_t size;
    const gait_motion *motion;  /* played if there is no clip; the pose is then at rest */
    const gait_marker *markers; /* beside the clip's own; they are copied */
    double from, to;            /* the range that plays, clamped to the clip's; all of it */
    double start;           /* seconds into the range, from its end if the speed is negative; 0 */
    double speed;           /* 1 */
    gait_axis_mode axes[4]; /* by gait_axis; all GAIT_AXIS_EXTRACTED */
    gait_wrap wrap;         /* GAIT_WRAP_LOOP */
    int zero_root_rotation; /* nonzero: in the pose, the root joint is turned as it is at rest */
    int sync;               /* its sync group, or GAIT_NONE */
    int marker_count;
} gait_play_options;

/* What the players of a sync group keep in step. */
typedef enum gait_sync {
    GAIT_SYNC_NONE = 0,      /* nothing: each keeps its own time */
    GAIT_SYNC_FOOTFALLS = 1, /* each foot plants at the same moment in all of them */
    GAIT_SYNC_MARKERS = 2,   /* so does each marker whose name they share */
    GAIT_SYNC_TIME = 3       /* all are the same share of the way through */
} gait_sync;

/* How a child of a switch or of a one-shot node takes over. */
typedef enum gait_transition {
    GAIT_TRANSITION_CROSSFADE = 0, /* both play, while the weights change linearly */
    /* It plays alone at once; the jump in the pose and in the root's velocity dies away. */
    GAIT_TRANSITION_INERTIALIZE = 1
} gait_transition;

/* How a child hangs from its parent. */
typedef struct gait_attach_options {
    size_t size;
    const gait_mask *mask; /* of a layer or a shot; NULL is all joints */
    double weight;         /* at first, in a blend; 1 */
    double root_weight;    /* multiplies the weight for root motion alone; 1 */
    double x, y;           /* its point in a blend space, if `placed` */
    double fade_in;        /* the seconds that its transition takes; 0.2 */
    double fade_out;       /* of a shot; 0.2 */
    gait_join join;        /* in a blend, OVER and ADD make it a layer; a shot may be ADD */
    gait_transition transition;
    int placed;  /* zero: its point in a blend space is its measured velocity */
    int restart; /* nonzero, as by default: a switch starts it anew, unless it is still fading out
                  */
} gait_attach_options;

/* Sets the defaults. */
GAIT_API void gait_graph_options_init(gait_graph_options *options, size_t size);

/* Sets the defaults. */
GAIT_API void gait_play_options_init(gait_play_options *options, size_t size);

/* Sets the defaults. */
GAIT_API void gait_attach_options_init(gait_attach_options *options, size_t size);

/* Makes an empty graph. */
GAIT_API gait_status gait_graph_create(const gait_graph_options *options,
                                       const gait_allocator *allocator, gait_graph **graph,
                                       gait_error *error);

/* Destroy its characters first. */
GAIT_API void gait_graph_destroy(gait_graph *graph);

/* Adds a node that plays a clip; or, if that is NULL, the motion in the options. All the clips and
 * masks of a graph must be of one skeleton. */
GAIT_API gait_status gait_graph_add_player(gait_graph *graph, const gait_clip *clip,
                                           const gait_play_options *options, int *node,
                                           gait_error *error);

/* Adds a sync group, which players name in their options, wherever they are in the tree. They share
 * one phase, and a cycle lasts the weighted mean of theirs. A player that lacks the footfalls or
 * markers, or does not loop, follows by its share of the time. One of under 0.1 s is a pose, and
 * keeps its own time. A group is not attached. */
GAIT_API gait_status gait_graph_add_sync(gait_graph *graph, gait_sync by, int *node,
                                         gait_error *error);

/* Adds a weighted blend of its children, under those that are layers, which act in order. If it
 * does not `normalise`, weights are scaled only when they sum above 1, and below 1 the remainder is
 * the rest pose, standing still. See gait_character_set_weight. */
GAIT_API gait_status gait_graph_add_blend(gait_graph *graph, bool normalise, int *node,
                                          gait_error *error);

/* Adds a blend space of 1 or 2 dimensions and up to 64 children; see gait_character_set_point.
 * If no child is `placed`, the points are velocities (a speed, or x and z) and the space delivers
 * the one asked for, synced or not. Beyond its points it then plays up to `max_rate` times faster
 * or slower; give 1 to keep the clips' own pace. */
GAIT_API gait_status gait_graph_add_blend_space(gait_graph *graph, int dimensions, double max_rate,
                                                int *node, gait_error *error);

/* Adds a switch, which plays one child, at first its first. See gait_character_play. */
GAIT_API gait_status gait_graph_add_switch(gait_graph *graph, int *node, gait_error *error);

/* Adds a node whose first child is a base, and whose others are shots. gait_character_play fires a
 * shot over the base, and it fades out as its clip ends. */
GAIT_API gait_status gait_graph_add_one_shot(gait_graph *graph, int *node, gait_error *error);

/* Makes `child` the last child of `parent`. A node has one parent, and a cycle is refused. */
GAIT_API gait_status gait_graph_attach(gait_graph *graph, int parent, int child,
                                       const gait_attach_options *options, gait_error *error);

/* Checks the tree under `root`, which must hold every node that plays, and makes the graph
 * read-only and ready for characters. */
GAIT_API gait_status gait_graph_finish(gait_graph *graph, int root, gait_error *error);

#ifdef __cplusplus
}
#endif

#endif
