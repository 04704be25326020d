/* Parses the conditions of transitions, such as "roll && speed > 0.5 || !grounded". */
#include "graph/parameters.h"

enum { MAX_CONDITION_TERMS = 64 };

/* A sign comes before any other that it begins with. */
static const struct {
    const char *sign;
    uint8_t accepts;
} COMPARISON_SIGNS[] = {{"<=", GT_LESS | GT_EQUAL},
                        {">=", GT_GREATER | GT_EQUAL},
                        {"==", GT_EQUAL},
                        {"!=", GT_LESS | GT_GREATER},
                        {"<", GT_LESS},
                        {">", GT_GREATER}};

/* Moves past a sign, if the text begins with it. */
static bool take_condition_sign(const char **text, const char *sign) {
    size_t length = strlen(sign);
    if (strncmp(*text, sign, length) != 0) return false;
    *text += length;
    return true;
}

static gait_status read_condition_term(const gait_graph *graph, const char **text, gt_term *term,
                                       gait_error *error) {
    *text += strspn(*text, " ");
    bool negated = take_condition_sign(text, "!");
    bool compared = false;
    *term = (gt_term){.right = gt_operand_of(graph, GAIT_NONE),
                      .accepts = negated ? GT_EQUAL : GT_LESS | GT_GREATER};
    GT_TRY(gt_operand_read(graph, text, &term->left, error));
    for (int i = 0; !negated && !compared && i < GT_COUNT(COMPARISON_SIGNS); i++) {
        compared = take_condition_sign(text, COMPARISON_SIGNS[i].sign);
        if (compared) term->accepts = COMPARISON_SIGNS[i].accepts;
    }
    if (compared) GT_TRY(gt_operand_read(graph, text, &term->right, error));
    /* Such a term would become true as the trigger lapses, when no machine is looking. */
    if ((negated || compared) && (term->left.is_trigger || term->right.is_trigger))
        return GT_BAD_ARGUMENT(error, "a trigger cannot be negated or compared");
    return GAIT_OK;
}

gait_status gt_condition_parse(gait_graph *graph, const char *text, gt_condition *condition,
                               gait_error *error) {
    gt_term terms[MAX_CONDITION_TERMS];
    int count = 0;
    const char *next = text;
    for (bool goes_on = *text != 0; goes_on; count++) {
        if (count == MAX_CONDITION_TERMS)
            return GT_FAIL(error, GAIT_ERROR_LIMIT, "a condition has at most %d terms", count);
        GT_TRY(read_condition_term(graph, &next, &terms[count], error));
        terms[count].ends_clause = !take_condition_sign(&next, "&&");
        goes_on = !terms[count].ends_clause || take_condition_sign(&next, "||");
    }
    if (*next) return GT_BAD_ARGUMENT(error, "expected &&, || or a comparison at \"%s\"", next);
    *condition =
        (gt_condition){gt_arena_copy(&graph->arena, text, strlen(text) + 1, 1),
                       gt_arena_copy(&graph->arena, terms, (size_t)count, sizeof *terms), count};
    if (!condition->text || !condition->terms) return GT_NO_MEMORY(error);
    for (const gt_term *term = terms; term < terms + count; term++) {
        if (term->left.parameter != GAIT_NONE)
            graph->parameters[term->left.parameter].is_tested = true;
        if (term->right.parameter != GAIT_NONE)
            graph->parameters[term->right.parameter].is_tested = true;
    }
    return GAIT_OK;
}

void gt_condition_consume(gait_character *character, const gt_condition *condition, int first) {
    for (int i = first; i < condition->count; i++) {
        int parameter = condition->terms[i].left.parameter;
        if (gt_is_trigger(character->graph, parameter))
            gt_parameter_values(character)[parameter] = GT_TRIGGER_UNSET;
        if (condition->terms[i].ends_clause) return;
    }
}
