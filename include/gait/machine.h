/* Named parameters, and the state machine node that they drive. With these, gameplay controls a
 * character by name, and needs no node numbers:
 *
 *     gait_character_set(hero, "speed", 3.5, &error);
 *     gait_character_set(hero, "roll", 1, &error);
 *
 * A graph file (docs/graphs.md) can say all that the gait_graph functions here do. See
 * gait_graph_of_pack. */
#ifndef GAIT_MACHINE_H
#define GAIT_MACHINE_H

#include "character.h"

#ifdef __cplusplus
extern "C" {
#endif

/* How a parameter keeps its value. */
typedef enum gait_parameter_kind {
    GAIT_PARAMETER_NUMBER = 0,  /* It keeps its value until it is set again. */
    GAIT_PARAMETER_BOOLEAN = 1, /* The same, but any value other than 0 becomes 1. */
    GAIT_PARAMETER_TRIGGER = 2  /* It is 1 until a transition uses it, or its `hold` is over. */
} gait_parameter_kind;

/* A named value that gameplay sets, and that conditions and node inputs read. */
typedef struct gait_parameter {
    size_t size; /* Set by the init function. */
    /* Its name: letters, digits and underscores, not starting with a digit. It is copied. */
    const char *name;
    double initial; /* A new character's value. Default: 0. */
    double least;   /* A number is clamped to at least this. Default: -INFINITY. */
    double most;    /* A number is clamped to at most this. Default: INFINITY. */
    /* The seconds for which a trigger waits for a transition that can use it, as an input buffer
     * does. Default: 0, so it counts only at the start of the next tick. */
    double hold;
    gait_parameter_kind kind; /* How it keeps its value. Default: GAIT_PARAMETER_NUMBER. */
    int unused;               /* Keeps the struct free of padding. */
} gait_parameter;

/* When a state machine goes from one state to another, and how. */
typedef struct gait_transition_options {
    size_t size; /* Set by the init function. */
    /* The condition, such as "roll && (speed > 0.5 || !grounded)". It has parameters, numbers, true
     * and false, comparisons by <, <=, >, >=, == or !=, and !, &&, || and parentheses. It is
     * copied. Default: NULL, always true. */
    const char *when;
    /* The transition waits until this many seconds after the state was entered. Default: 0. */
    double exit_time;
    /* The length of the fade, in seconds. Default: GAIT_AUTO, the new state's `fade_in`. */
    double seconds;
    /* A gait_transition. Default: GAIT_AUTO, the one that the new state was attached with. */
    int transition;
    /* If nonzero, it waits for the state to end. A crossfade begins early, so that both end
     * together. Default: 0, but it is implied if there is neither a condition nor an exit time. */
    int at_end;
    /* Of the transitions that are due, the highest priority wins, then the first that was added.
     * Default: 0. */
    int priority;
    int unused; /* Keeps the struct free of padding. */
} gait_transition_options;

/* Sets the defaults. */
GAIT_API void gait_parameter_init(gait_parameter *parameter, size_t size);

/* Sets the defaults. */
GAIT_API void gait_transition_options_init(gait_transition_options *options, size_t size);

/* Adds a parameter, which must be there before a condition or an input names it. A graph takes up
 * to 1024. */
GAIT_API gait_status gait_graph_add_parameter(gait_graph *graph, const gait_parameter *parameter,
                                              gait_error *error);

/* Returns the number of parameters. */
GAIT_API int gait_graph_parameter_count(const gait_graph *graph);

/* Fills an initialised parameter. Returns false for an index out of range. */
GAIT_API bool gait_graph_parameter(const gait_graph *graph, int index, gait_parameter *parameter);

/* Drives an input of a node, which must be attached already. `sources` has a parameter or a number
 * for each of the input's values, between commas:
 *
 *     gait_graph_bind(graph, controller, "velocity", "moveX, 0, moveZ", &error);
 *
 * docs/graphs.md lists each kind of node's inputs, and so does the error for an unknown one. */
GAIT_API gait_status gait_graph_bind(gait_graph *graph, int node, const char *input,
                                     const char *sources, gait_error *error);

/* Adds a state machine. Its children, which may be any subtrees, are its states, and it starts in
 * the first. A transition happens at its exact moment within a tick, so the result does not depend
 * on the tick rate. As the child of another node, it ends when a state with no way out does. */
GAIT_API gait_status gait_graph_add_machine(gait_graph *graph, int *node, gait_error *error);

/* Adds a transition between two states of one machine. If `from` is GAIT_NONE, it leads from every
 * state but `to`. A transition from a state to itself restarts that state. */
GAIT_API gait_status gait_graph_add_transition(gait_graph *graph, int from, int to,
                                               const gait_transition_options *options,
                                               gait_error *error);

/* Sets a parameter to a value that is not NaN. Any value but 0 fires a trigger, and 0 cancels it.
 * The error for an unknown name lists the nearest. */
GAIT_API gait_status gait_character_set(gait_character *character, const char *parameter,
                                        double value, gait_error *error);

/* Returns a parameter's value, or 0 if there is none of that name. */
GAIT_API double gait_character_get(const gait_character *character, const char *parameter);

/* Returns the node number of the state that a machine is in or is fading to, or GAIT_NONE for
 * another kind of node. */
GAIT_API int gait_character_state(const gait_character *character, int machine);

#ifdef __cplusplus
}
#endif

#endif
