/* The interface between a graph and its kinds of node. Each kind defines a gt_kind, a
 * gait_graph_add_x function and the functions that gameplay controls it with. player.c is the
 * model.
 *
 * A node is read-only once its graph is finished, and its struct begins with gt_node. Everything
 * mutable lies in the character's two blocks, holds no pointers, and starts as zeros.
 *
 * A node with a `choose` callback is part of the tree. The others stand outside it: sync groups,
 * and adjusters, which have `adjust_root` or `adjust_pose`. */
#ifndef GT_GRAPH_NODE_H
#define GT_GRAPH_NODE_H

#include "core/checks.h"
#include "pose/mix.h"

#include <gait/character.h>

/* The largest weight, speed or length of a fade: far above real use, and safe to multiply. */
#define GT_MAX_CONTROL 1e6

enum { GT_MAX_GRAPH_NODES = 4096 };

typedef struct gt_node gt_node;
typedef struct gt_tick gt_tick;

/* What a parent passes down to a child for one substep. */
typedef struct gt_inheritance {
    double before, after; /* The weight at each end of the substep, within its level of the mix. */
    double root_weight;
    double influence; /* The mean weight in the whole graph, for sync groups and events. */
    double rate;      /* Scales the playback rate. */
    const gait_mask *mask;
    gait_join join;
} gt_inheritance;

/* The next change in weights, for splitting a tick into substeps in which weights are linear. */
typedef struct gt_horizon {
    double seconds; /* Until a weight starts or stops changing; INFINITY if none will. */
    bool fading;    /* Whether one is changing now. */
} gt_horizon;

/* The input of a pose adjuster. The actor's transform and actual velocity are in the state's mover,
 * and gait_legs_planted reads foot contacts from the character's mix. */
typedef struct gt_posing {
    double dt; /* Seconds since the last pose: 0 within one tick, negative after a rollback. */
    const gait_ground *ground; /* May be NULL. */
} gt_posing;

/* The validated form of gait_attach_options. */
typedef struct gt_attachment {
    const gait_mask *mask;
    double root_weight;
    gait_join join;
    bool masks_root; /* Whether the mask also weighs root motion. */
    bool inertializes, placed, restart;
    double weight, x, y, fade_in, fade_out;
    int mode; /* A state's gait_mode, or GAIT_AUTO. */
} gt_attachment;

/* The first bytes of both blocks, which identify what a snapshot belongs to. */
typedef struct gt_stamp {
    uint64_t version; /* A hash of gait's version. */
    uint64_t graph;   /* The graph's fingerprint: see fingerprint.h. */
} gt_stamp;

/* The text that gait_character_explain is writing. */
typedef struct gt_explanation {
    const gait_character *character;
    char *text;
    size_t size;
} gt_explanation;

#define GT_EXPLAIN(out, ...) gt_append((out)->text, (out)->size, __VA_ARGS__)

/* The callbacks of a kind of node. Any may be NULL. Nothing can fail in a tick, so validate input
 * when it is set. */
typedef struct gt_kind {
    const char *name; /* The name in error messages. */
    /* True if `choose` gives the same result until the node is steered or its horizon arrives, and
     * advances nothing but fades. If all nodes are steady, most ticks skip the tree. */
    bool steady;
    /* Validates, and may complete, the attachment of its next child. Without this the node takes no
     * children. */
    gait_status (*admit)(const gt_node *node, gt_attachment *attachment, gait_error *error);
    /* Validates the node and sets its sizes when the graph is finished, after its children. It may
     * run again if finishing fails. */
    gait_status (*prepare)(gait_graph *graph, gt_node *node, gait_error *error);
    /* Adds its options, and what it plays, to the graph's fingerprint. */
    void (*fingerprint)(const gt_node *node, uint64_t *hash);
    /* Whether its bytes in a snapshot are safe to play. They may hold anything, and need not be
     * aligned. A kind that has state or history must have the function for it. */
    bool (*state_is_valid)(const gt_node *node, const char *bytes);
    bool (*history_is_valid)(const gt_node *node, const char *bytes);
    /* Once, for a new character. */
    void (*init)(gait_character *character, const gt_node *node);
    /* Restarts the node: for a new character, and when a switch or a one-shot node activates it. */
    void (*enter)(gait_character *character, const gt_node *node);
    /* Takes over from a node of the same kind in another graph, after its children have, and after
     * its fades are copied. Without this, a leaf's bytes are copied if they are valid here. */
    void (*take_over)(gait_character *character, const gt_node *node, const gait_character *from,
                      const gt_node *old);
    /* Shortens the horizon if one of its weights changes sooner. */
    void (*look_ahead)(const gait_character *character, const gt_node *node, gt_horizon *horizon);
    /* Returns the seconds until it finishes. Without this it never does. */
    double (*remaining)(const gait_character *character, const gt_node *node);
    /* Returns its current clip time. */
    double (*time)(const gait_character *character, const gt_node *node);
    /* Jumps to a finite clip time. */
    void (*seek)(gait_character *character, const gt_node *node, double time);
    /* Advances by tick->dt, which may be 0, and adds its steps to the mix: see gt_tick_play. It is
     * called only while the node has weight. */
    void (*choose)(gt_tick *tick, const gt_node *node, const gt_inheritance *inherited);
    /* Adjusts the inertialized root delta before the actor moves. It runs once a tick, in node
     * order. */
    void (*adjust_root)(gait_character *character, const gt_node *node, double dt,
                        gait_delta *delta);
    /* Adjusts the inertialized pose, in node order. It may change history, but never state. */
    void (*adjust_pose)(gait_character *character, const gt_node *node, const gt_posing *posing,
                        gait_pose *pose);
    /* Appends whole lines about what the tree of active nodes does not show. */
    void (*explain)(gt_explanation *out, const gt_node *node);
} gt_kind;

struct gt_node {
    const gt_kind *kind;
    size_t state, history; /* Where its bytes start in each block; aligned for a double. */
    gt_node **children;
    int child_count, child_capacity;
    int id;
    int slot; /* Its index among its parent's children. */
    gt_attachment attachment;
    gt_node *parent;
    const char *name;                   /* "" if it has none. */
    struct gt_marked_cues *marked_cues; /* Its cue tables that have windows: see windows.h. */

    /* The kind sets these, when the node is added or prepared. */
    size_t state_size, history_size;
    int step_count;    /* The most steps that it adds to a mix itself; 1 unless set. */
    bool free_weights; /* Whether its children may weigh less than 1 together. */
    bool is_blend_space;
    bool layers_share_weight; /* Whether layers with one mask crossfade with each other. */
    bool plays_plain;         /* Whether it plays clips that are not additive. */
    bool plays_additive;      /* Whether it plays additive clips. */
};

/* An object that a graph made for its nodes, such as a mask, and frees with itself. */
typedef struct gt_owned {
    void *object;
    void (*destroy)(void *object);
    struct gt_owned *next;
} gt_owned;

struct gait_graph {
    gt_node *root; /* NULL until it is finished */
    const gt_node **root_adjusters, **pose_adjusters;
    int root_adjuster_count, pose_adjuster_count;
    int step_capacity;
    int compact_capacity; /* The steps while no machine fades, or 0 if it has no machine. */
    const struct gt_windows *windows; /* NULL unless a marker has a length. */
    int machine_count;
    bool sets_modes; /* Whether any state has a root motion mode. */
    bool keep_speed;
    bool steady;       /* Whether every node in the tree is steady. */
    bool inertializes; /* A kind that calls gt_character_inertialize sets it in `prepare`. */
    const gait_skeleton *skeleton; /* NULL if it has no clips */
    size_t state_size, history_size;
    gt_stamp stamp;
    gt_node **nodes;
    int node_count, node_capacity;
    const gt_node **machines; /* Each comes before those within it. */
    struct gt_parameter *parameters;
    struct gt_binding *bindings;
    int parameter_count, parameter_capacity, binding_count, binding_capacity;
    size_t values_at, modes_at; /* In the state: the parameters' values, and a gt_state_modes. */
    gt_owned *owned;
    gt_arena arena; /* Owns the nodes and their tables. */
};

/* The two blocks have different stamps, in case they are of one size. */
static inline gt_stamp gt_block_stamp(const gait_graph *graph, gait_block block) {
    return (gt_stamp){graph->stamp.version, graph->stamp.graph + (uint64_t)block};
}

/* Reserves `size` bytes at the end of a block, aligned for a double, and returns their offset. */
static inline size_t gt_reserve(size_t *block, size_t size) {
    size_t offset = *block;
    *block += (size + sizeof(double) - 1) / sizeof(double) * sizeof(double);
    return offset;
}

/* Fails unless there is a graph, and it is not finished. */
gait_status gt_graph_check_open(const gait_graph *graph, gait_error *error);

/* Adding a node takes two calls, so that a failure between them leaves the graph as it was. This
 * one makes `size` zeroed bytes that begin with a gt_node, and fails if the graph is finished. */
gait_status gt_node_make(gait_graph *graph, const gt_kind *kind, size_t size, gt_node **node,
                         gait_error *error);

/* Adds the node, and gives its number. Fails if `skeleton` (which may be NULL) is not the graph's.
 */
gait_status gt_graph_add(gait_graph *graph, gt_node *node, const gait_skeleton *skeleton, int *id,
                         gait_error *error);

/* Appends a node to one of the graph's lists. It checks `skeleton` as gt_graph_add does. */
gait_status gt_graph_append(gait_graph *graph, gt_node ***list, int *count, int *capacity,
                            gt_node *node, const gait_skeleton *skeleton, gait_error *error);

/* Returns `items`, or a larger copy in the graph's arena, with room for one more than `count`.
 * Returns NULL without memory. */
void *gt_graph_grow(gait_graph *graph, void *items, int count, int *capacity, size_t size);

/* Hands an object over to the graph. On failure it is destroyed at once. */
gait_status gt_graph_own(gait_graph *graph, void *object, void (*destroy)(void *object),
                         gait_error *error);

/* Lays out the blocks of a graph whose nodes are prepared, and stamps it. */
void gt_graph_lay_out(gait_graph *graph);

/* Finds a node by number. Fails if it is not of `kind`, unless that is NULL. */
gait_status gt_graph_find(const gait_graph *graph, int id, const gt_kind *kind, gt_node **node,
                          gait_error *error);

/* Fails unless `value` is from `low` to GT_MAX_CONTROL. `what` names it in the message. */
static inline gait_status gt_check_control(double value, double low, const char *what,
                                           gait_error *error) {
    return gt_check_within(value, low, GT_MAX_CONTROL, what, error);
}

/* Prefixes an error's message with the node's name or number, and its kind. */
void gt_node_blame(gait_error *error, const gt_node *node);

/* Fails with a message that names the node. */
#define GT_NODE_FAIL(error, node, status, ...)                                                     \
    (gt_error_set(error, status, __VA_ARGS__), gt_node_blame(error, node), status)

#endif
