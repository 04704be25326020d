/* The tables that say what a graph file may hold. The builder, gait_graph_bind and the JSON Schema
 * all follow them. To add a kind of node, add its row to gt_node_types in kinds.c. */
#ifndef GT_PACK_GRAPH_KINDS_H
#define GT_PACK_GRAPH_KINDS_H

#include "graph/parameters.h"
#include "pack/graph/description.h"

#include <gait/controller.h>
#include <gait/distance.h>
#include <gait/leg_nodes.h>
#include <gait/match.h>
#include <gait/reach.h>
#include <gait/warp.h>

/* What a key's value is in the file, and what it becomes. */
typedef enum gt_key_type {
    GT_KEY_NUMBER,  /* A double. */
    GT_KEY_DEGREES, /* A double, in radians. */
    GT_KEY_INTEGER, /* An int. */
    GT_KEY_FLAG,    /* An int. */
    GT_KEY_CHOICE,  /* One of the words in `choices`, as its index in an int. */
    GT_KEY_TEXT,    /* A string that lasts while the graph is built. */
    GT_KEY_CLIP,    /* The name of a clip of the pack, as a pointer to it. */
    GT_KEY_MASK,    /* The name of one of the file's masks, as a pointer to it. */
    GT_KEY_NODE,    /* The name of an earlier node, as its number. */
    GT_KEY_JOINT,   /* The name of a joint, as its index. */
    GT_KEY_VECTOR,  /* A list of three numbers, as a gait_dvec3. */
    /* The rest become pointers to their items. */
    GT_KEY_JOINTS,      /* A list of names of joints. */
    GT_KEY_NODES,       /* A list of nodes. */
    GT_KEY_TRANSITIONS, /* A list of transitions. */
    GT_KEY_MARKERS,     /* A list of markers. */
    GT_KEY_PARAMETERS,  /* Parameters by name. */
    GT_KEY_WEIGHTS,     /* Numbers by the names of joints. */
    GT_KEY_MASKS,       /* Masks by name. */
    GT_KEY_ANY          /* Its reader checks it. */
} gt_key_type;

/* A key of an object, and where its value goes. Each table ends with a NULL name. */
typedef struct gt_key {
    const char *name;
    gt_key_type type;
    size_t offset;       /* In the struct that the table fills. */
    const char *choices; /* "one|two" */
    bool required;
} gt_key;

/* What the keys of a node fill. Each kind uses a part. */
typedef struct gt_node_settings {
    const char *type, *name;
    gait_attach_options attach;
    const gt_item *children, *transitions, *markers, *joint_names;
    const int *joints; /* Those that `joint_names` lists, or NULL. */
    int joint_count;
    const gait_clip *clip;
    const char *curve;
    int mirrored, normalise, dimensions, sync, database, player;
    double max_rate, max_distance, max_angle;
    gait_play_options play;
    gait_distance_options distance;
    gait_matching_options matching;
    gait_picker_options picker;
    gait_controller_options controller;
    gait_warp_options warp;
    gait_legs_options legs;
    gait_leg_warp_options leg_warp;
    gait_reach_options reach;
    gait_look_options look;
} gt_node_settings;

typedef struct gt_mask_settings {
    const gt_item *joints;
    int model_space;
} gt_mask_settings;

typedef struct gt_file_settings {
    const char *schema;
    int version;
    gait_graph_options graph;
    const gt_item *parameters, *masks, *groups, *root, *adjusters;
} gt_file_settings;

typedef struct gt_transition_settings {
    const gt_item *from;
    const char *to;
    gait_transition_options options;
} gt_transition_settings;

/* A graph that is being built from a description. */
typedef struct gt_builder {
    const gait_pack *pack;
    const gt_description *description;
    gait_graph *graph;
    const char **mask_names;
    const gait_mask **masks;
    int mask_count;
    struct gait_mirror *mirror; /* NULL until a clip is mirrored. */
    struct gait_rig *rig;       /* NULL until a node needs it. */
    bool *named_by_clip;        /* For each node: whether it has no name of its own. */
    gt_arena scratch;           /* Freed once the graph is built. */
} gt_builder;

/* Where a kind of node stands in a file. */
typedef enum gt_node_place { GT_IN_TREE, GT_IN_SYNC_GROUPS, GT_IN_ADJUSTERS } gt_node_place;

typedef struct gt_node_type {
    const char *name;      /* Its "type" in a file. */
    const char *kind_name; /* The name of its gt_kind. */
    gt_node_place place;
    gait_status (*add)(gt_builder *builder, gt_node_settings *settings, int *node,
                       gait_error *error);
    const gt_key *keys;
    const gt_node_input *inputs; /* It ends with a NULL name. */
} gt_node_type;

/* It ends with a NULL name. */
extern const gt_node_type gt_node_types[];

/* The keys of the file, of a gait_parameter, of a mask, of a transition, of a gait_marker, of every
 * node, and of every node that has a parent. */
extern const gt_key gt_file_keys[], gt_parameter_keys[], gt_mask_keys[], gt_transition_keys[],
    gt_marker_keys[], gt_node_keys[], gt_child_keys[];

/* The inputs of every node that has a parent, and those of each kind (inputs.c). */
extern const gt_node_input gt_child_inputs[], gt_no_inputs[], gt_player_inputs[],
    gt_switch_inputs[], gt_blend_space_inputs[], gt_distance_inputs[], gt_matching_inputs[],
    gt_picker_inputs[], gt_controller_inputs[], gt_target_inputs[], gt_look_inputs[],
    gt_reach_inputs[];

void gt_node_settings_init(gt_node_settings *settings);

/* Adds the transition that an item describes (states.c). */
gait_status gt_build_transition(gt_builder *builder, const gt_item *item, const gt_node *machine,
                                gait_error *error);

/* Whether one of a machine's transitions waits for a state's end, and for no condition. Neither
 * item need have been checked yet. */
bool gt_state_is_left_at_end(const gt_description *description, const gt_item *state,
                             const gt_item *transitions);

/* Reading the keys of an object (keys.c). Errors have the path of their item. */

/* All the keys that one object may have. Each list ends at its first NULL. */
typedef struct gt_key_tables {
    const gt_key *keys[4];
    const gt_node_input *inputs[3];
} gt_key_tables;

/* Fills `settings` from an object. A key that is only an input is passed over, as is one that is
 * both and is not given a constant. */
gait_status gt_keys_read(gt_builder *builder, const gt_item *object, const gt_key_tables *tables,
                         void *settings, gait_error *error);

/* Converts one value, and stores it at `field`. */
gait_status gt_key_read(gt_builder *builder, const gt_key *key, const gt_item *value, void *field,
                        gait_error *error);

/* Whether a member of an object is to be bound to an input. */
bool gt_member_is_input(const gt_description *description, const gt_key_tables *tables,
                        const gt_item *member);

#endif
