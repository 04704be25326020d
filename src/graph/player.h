/* The player node, for the kinds that measure or follow one. */
#ifndef GT_GRAPH_PLAYER_H
#define GT_GRAPH_PLAYER_H

#include "graph/instance.h"

/* The playheads at which a synced player is on its group's beats. */
typedef struct gt_beats {
    const double *at; /* count + 1, rising: the last is the first, a period later */
    int count;
    double cycle; /* The mean seconds of one cycle of the group, at the player's own speed. */
} gt_beats;

typedef struct gt_player {
    gt_node node;
    gt_cues cues;
    const gait_motion *motion; /* Used when there is no clip. */
    const gt_node *group;      /* May be NULL. */
    gt_beats beats;
    double pace; /* 1 over its own speed, or 1 if that is zero */
    double start, speed;
    uint8_t axes[GT_AXES];
    bool zero_root_rotation;
} gt_player;

typedef struct gt_player_state {
    gt_playhead playhead; /* A synced player's is set from its group as it plays. */
    double speed;
    uint8_t axes[GT_AXES];
    uint32_t zero_root_rotation;
} gt_player_state;

extern const gt_kind gt_player_kind;

/* The node as a player, or NULL if it is of another kind. */
static inline const gt_player *gt_as_player(const gt_node *node) {
    return node->kind == &gt_player_kind ? (const gt_player *)node : NULL;
}

/* Returns a full-weight step with the source, range and axis modes that the player was added with.
 */
gt_step gt_player_step(const gt_player *player);

/* Returns its mean velocity over its range, in its own moving frame, with its initial options. */
gt_vec gt_player_velocity(const gt_player *player);

#endif
