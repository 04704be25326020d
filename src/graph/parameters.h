/* A graph's parameters, the conditions that read them, and the inputs that they drive. */
#ifndef GT_GRAPH_PARAMETERS_H
#define GT_GRAPH_PARAMETERS_H

#include "graph/instance.h"

#include <gait/machine.h>

typedef struct gt_parameter {
    gait_parameter options;
    bool is_bound;  /* Whether it drives an input. */
    bool is_tested; /* Whether a condition reads it. */
} gt_parameter;

/* A trigger's place in the state holds the clock at which it lapses, or this. */
#define GT_TRIGGER_UNSET (-1.0)

static inline double *gt_parameter_values(const gait_character *character) {
    return (double *)((char *)character->state + character->graph->values_at);
}

static inline bool gt_is_trigger(const gait_graph *graph, int parameter) {
    return parameter != GAIT_NONE &&
           graph->parameters[parameter].options.kind == GAIT_PARAMETER_TRIGGER;
}

/* A parameter, or a number. */
typedef struct gt_operand {
    double number;
    int parameter; /* GAIT_NONE for a number. */
    bool is_trigger;
} gt_operand;

/* GAIT_NONE gives the number 0. */
static inline gt_operand gt_operand_of(const gait_graph *graph, int parameter) {
    return (gt_operand){0, parameter, gt_is_trigger(graph, parameter)};
}

static inline double gt_operand_value(const gait_character *character, gt_operand operand) {
    if (operand.parameter == GAIT_NONE) return operand.number;
    double value = gt_parameter_values(character)[operand.parameter];
    return operand.is_trigger ? value >= gt_character_now(character) : value;
}

/* Reads an operand and the spaces around it, and moves `text` past them. */
gait_status gt_operand_read(const gait_graph *graph, const char **text, gt_operand *operand,
                            gait_error *error);

enum { GT_MAX_INPUT_WIDTH = 6 };

/* When an input is given its values. All but events also get them in a new character. */
typedef enum gt_input_timing {
    GT_INPUT_ON_CHANGE, /* When one of its parameters changes. */
    GT_INPUT_ON_SET,    /* Whenever one is set, because the node uses the value up. */
    GT_INPUT_EVENT      /* When the first fires, or changes from zero. */
} gt_input_timing;

typedef struct gt_binding gt_binding;

/* Something that gameplay can set on a node. */
typedef struct gt_node_input {
    const char *name;
    int least_width, width; /* The values that it needs, and that it takes. The rest are 0. */
    /* The values are moderate. It clamps or ignores those that the node would refuse. */
    void (*set)(gait_character *character, const gt_binding *binding, const double *values);
    gt_input_timing timing;
    /* Validates a node whose parent is known. It may be NULL. */
    gait_status (*check)(const gt_node *node, gait_error *error);
    /* Only for an input with members, such as "traits.crouch": finds one by name. */
    gait_status (*find_member)(const gt_node *node, const char *name, int *member,
                               gait_error *error);
} gt_node_input;

struct gt_binding {
    const gt_node_input *input;
    const gt_node *node;
    gt_operand sources[GT_MAX_INPUT_WIDTH];
    int member;
};

/* gait_graph_bind, for a binding that lacks only its sources. */
gait_status gt_graph_bind(gait_graph *graph, gt_binding binding, const char *sources,
                          gait_error *error);

/* For inputs that are set together: gets the values of another input of a node. If that is not
 * bound, it returns false and they are 0. */
bool gt_input_values(const gait_character *character, const gt_node *node,
                     const gt_node_input *input, double values[GT_MAX_INPUT_WIDTH]);

gait_status gt_parameter_find(const gait_graph *graph, const char *name, int *index,
                              gait_error *error);

/* Gives a new character its initial values, and passes them to the inputs at once. */
void gt_parameters_init(gait_character *character);

/* Copies the values of another character's parameters of the same name and kind, and passes all
 * values to the inputs. */
void gt_parameters_take_over(gait_character *character, const gait_character *from);

/* Whether the values in a snapshot of the state block, which may hold anything, are in range. */
bool gt_parameters_are_valid(const gait_graph *graph, const char *state);

/* Returns the index of a parameter, or GAIT_NONE. */
int gt_parameter_named(const gait_graph *graph, const char *name);

/* The value that a number or a boolean takes when it is set to `value`. */
static inline double gt_parameter_fit(const gait_parameter *parameter, double value) {
    if (parameter->kind != GAIT_PARAMETER_NUMBER) return value != 0;
    value = gt_clamp(value, parameter->least, parameter->most);
    return gt_clamp(value, -GT_LARGEST_SAVED, GT_LARGEST_SAVED);
}

/* Conditions (condition.c). */

enum { GT_LESS = 1, GT_EQUAL = 2, GT_GREATER = 4 };

/* One comparison. A plain parameter is compared with 0. */
typedef struct gt_term {
    gt_operand left, right;
    uint8_t accepts;  /* The outcomes above for which it holds. */
    bool ends_clause; /* It is followed by || or by nothing. */
} gt_term;

/* Clauses of terms, in disjunctive normal form. With no terms it always holds. */
typedef struct gt_condition {
    const char *text;
    const gt_term *terms;
    int count;
    /* A quick filter. Setting a parameter can make the condition true only if the parameter's bit
     * is in `reads` and its value is in this range. */
    uint64_t reads;
    double least, most;
} gt_condition;

static inline uint64_t gt_parameter_bit(int parameter) {
    return parameter == GAIT_NONE ? 0 : (uint64_t)1 << (unsigned)parameter % 64;
}

gait_status gt_condition_parse(gait_graph *graph, const char *text, gt_condition *condition,
                               gait_error *error);

static inline bool gt_term_holds(const gait_character *character, const gt_term *term) {
    double left = gt_operand_value(character, term->left);
    double right = gt_operand_value(character, term->right);
    return term->accepts & (left < right ? GT_LESS : left > right ? GT_GREATER : GT_EQUAL);
}

/* Returns the first term of the first clause that holds, or GAIT_NONE. */
static inline int gt_condition_test(const gait_character *character,
                                    const gt_condition *condition) {
    int first = 0;
    bool holds = true;
    for (int i = 0; i < condition->count; i++) {
        holds = holds && gt_term_holds(character, &condition->terms[i]);
        if (!condition->terms[i].ends_clause) continue;
        if (holds) return first;
        first = i + 1;
        holds = true;
    }
    return condition->count == 0 ? 0 : GAIT_NONE;
}

/* Uses up the triggers of the clause that begins with term `first`. */
void gt_condition_consume(gait_character *character, const gt_condition *condition, int first);

#endif
