/* The state machine node, for the tick that runs it and for the code that explains it. */
#ifndef GT_GRAPH_MACHINE_H
#define GT_GRAPH_MACHINE_H

#include "graph/blend.h"
#include "graph/parameters.h"

/* A transition, with every automatic value chosen. States are slots of the machine's children. */
typedef struct gt_machine_transition {
    gt_condition condition;
    double exit_time, seconds;
    int from; /* GAIT_NONE for any state. */
    int to, priority;
    bool at_end, inertializes;
} gt_machine_transition;

/* The transitions that leave one state, as indices in the order in which they are tried. */
typedef struct gt_state_exits {
    int *transitions;
    int count;
    bool is_final;    /* It has none of its own. */
    bool cuts_at_end; /* One of them waits for its very end. */
} gt_state_exits;

typedef struct gt_machine {
    gt_node node;
    gt_machine_transition *transitions;
    int transition_count, transition_capacity;
    gt_state_exits *exits; /* For each state. */
} gt_machine;

/* A transition that was taken. */
typedef struct gt_taken_transition {
    double clock;
    int transition, from;
} gt_taken_transition;

enum { GT_REMEMBERED_TRANSITIONS = 4 };

/* This follows the fades in a machine's state. It lists the states that have weight, so that a tick
 * never looks at the others. */
typedef struct gt_machine_state {
    double entered_at; /* The clock when the current state was entered. */
    int16_t current;
    /* 1 from a transition until the first tick that begins after its fade. If it is 0, the current
     * state has weight 1 and none is leaving. */
    int16_t is_changing;
    int16_t leaving_count, taken_count;
    gt_taken_transition taken[GT_REMEMBERED_TRANSITIONS]; /* The latest is first. */
    int16_t leaving[];                                    /* The states that are fading out. */
} gt_machine_state;

extern const gt_kind gt_machine_kind;

static inline gt_machine_state *gt_machine_state_of(const gait_character *character,
                                                    const gt_node *node) {
    return (gt_machine_state *)(gt_fades(character, node) + node->child_count);
}

/* Takes the transitions that are due now. The tick calls it before each substep. */
void gt_machines_decide(gait_character *character);

/* Whether a parameter's new value satisfies a transition out of any machine's current state. Until
 * one does, ticks need not look at the machines. */
bool gt_machines_may_move(const gait_character *character, int parameter, double value);

/* Returns the root motion mode of the current states, or GAIT_AUTO if none has one. A state within
 * another overrules it, as does a state of a later machine. */
int gt_machines_mode(const gait_character *character);

/* The part of the state block that a graph has if any of its states has a mode. */
typedef struct gt_state_modes {
    uint32_t is_overridden;
    uint16_t state_mode; /* The mode that a state has set, if `is_overridden`. */
    uint16_t host_mode;  /* The mode to go back to. */
} gt_state_modes;

static inline gt_state_modes *gt_state_modes_of(const gait_character *character) {
    return (gt_state_modes *)((char *)character->state + character->graph->modes_at);
}

/* Whether that part of a snapshot, which may hold anything, is in range. */
bool gt_modes_are_valid(const gait_graph *graph, const char *state);

#endif
