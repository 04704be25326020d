/* Parses the conditions of transitions, such as "roll && (speed > 0.5 || !grounded)", and
 * multiplies their parentheses out into disjunctive normal form. */
#include "graph/parameters.h"

enum { MAX_CONDITION_TERMS = 64, MAX_CONDITION_DEPTH = 8 };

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

typedef struct condition_reader {
    const gait_graph *graph;
    const char *next;
    int depth; /* The parentheses that are open. */
} condition_reader;

/* A part of a condition, as clauses. */
typedef struct clause_list {
    gt_term terms[MAX_CONDITION_TERMS];
    int count;
} clause_list;

/* Moves past a sign, if it comes next. */
static bool take_condition_sign(condition_reader *reader, const char *sign) {
    size_t length = strlen(sign);
    reader->next += strspn(reader->next, " ");
    if (strncmp(reader->next, sign, length) != 0) return false;
    reader->next += length;
    return true;
}

static gait_status append_terms(clause_list *list, const gt_term *terms, int count,
                                gait_error *error) {
    if (list->count + count > MAX_CONDITION_TERMS)
        return GT_FAIL(error, GAIT_ERROR_LIMIT,
                       "a condition has at most %d terms, once its parentheses are multiplied out",
                       MAX_CONDITION_TERMS);
    memcpy(list->terms + list->count, terms, (size_t)count * sizeof *terms);
    list->count += count;
    return GAIT_OK;
}

static int clause_length(const gt_term *first) {
    int length = 1;
    while (!first[length - 1].ends_clause)
        length++;
    return length;
}

/* Replaces `list` by `list && other`, which has a clause for each pair of their clauses. */
static gait_status multiply_clauses(clause_list *list, const clause_list *other,
                                    gait_error *error) {
    clause_list own = *list;
    list->count = 0;
    for (const gt_term *a = own.terms; a < own.terms + own.count; a += clause_length(a)) {
        for (const gt_term *b = other->terms; b < other->terms + other->count;
             b += clause_length(b)) {
            GT_TRY(append_terms(list, a, clause_length(a), error));
            list->terms[list->count - 1].ends_clause = false;
            GT_TRY(append_terms(list, b, clause_length(b), error));
        }
    }
    return GAIT_OK;
}

static gait_status read_condition_term(condition_reader *reader, bool negated, gt_term *term,
                                       gait_error *error) {
    bool compared = false;
    *term = (gt_term){.right = gt_operand_of(reader->graph, GAIT_NONE),
                      .accepts = GT_LESS | GT_GREATER,
                      .ends_clause = true};
    GT_TRY(gt_operand_read(reader->graph, &reader->next, &term->left, error));
    for (int i = 0; !compared && i < GT_COUNT(COMPARISON_SIGNS); i++) {
        compared = take_condition_sign(reader, COMPARISON_SIGNS[i].sign);
        if (compared) term->accepts = COMPARISON_SIGNS[i].accepts;
    }
    if (compared) GT_TRY(gt_operand_read(reader->graph, &reader->next, &term->right, error));
    if (negated) term->accepts ^= GT_LESS | GT_EQUAL | GT_GREATER;
    /* Such a term would become true as the trigger lapses, when no machine is looking. */
    if ((negated || compared) && (term->left.is_trigger || term->right.is_trigger))
        return GT_BAD_ARGUMENT(error, "a trigger cannot be negated or compared");
    return GAIT_OK;
}

static gait_status read_condition_chain(condition_reader *reader, bool is_or, bool negated,
                                        clause_list *list, gait_error *error);

/* A term, or a condition in parentheses. Either may follow a "!". */
static gait_status read_condition_factor(condition_reader *reader, bool negated, clause_list *list,
                                         gait_error *error) {
    if (take_condition_sign(reader, "!")) negated = !negated;
    if (!take_condition_sign(reader, "(")) {
        list->count = 1;
        return read_condition_term(reader, negated, list->terms, error);
    }
    if (++reader->depth > MAX_CONDITION_DEPTH)
        return GT_FAIL(error, GAIT_ERROR_LIMIT, "parentheses nest at most %d deep",
                       MAX_CONDITION_DEPTH);
    GT_TRY(read_condition_chain(reader, true, negated, list, error));
    reader->depth--;
    if (take_condition_sign(reader, ")")) return GAIT_OK;
    return GT_BAD_ARGUMENT(error, "expected ) at \"%s\"", reader->next);
}

/* Reads parts that are joined by ||, or else by &&. Negation swaps the two (De Morgan's laws). */
static gait_status read_condition_chain(condition_reader *reader, bool is_or, bool negated,
                                        clause_list *list, gait_error *error) {
    list->count = 0;
    do {
        clause_list part;
        GT_TRY(is_or ? read_condition_chain(reader, false, negated, &part, error)
                     : read_condition_factor(reader, negated, &part, error));
        GT_TRY(list->count == 0 || is_or != negated
                   ? append_terms(list, part.terms, part.count, error)
                   : multiply_clauses(list, &part, error));
    } while (take_condition_sign(reader, is_or ? "||" : "&&"));
    return GAIT_OK;
}

/* Widens a condition's filter to pass every value for which a term can hold. */
static void admit_term(gait_graph *graph, gt_condition *condition, const gt_term *term) {
    bool is_bounded = term->right.parameter == GAIT_NONE;
    double least = is_bounded && !(term->accepts & GT_LESS) ? term->right.number : -INFINITY;
    double most = is_bounded && !(term->accepts & GT_GREATER) ? term->right.number : INFINITY;
    condition->least = gt_min(condition->least, least);
    condition->most = gt_max(condition->most, most);
    int parameters[] = {term->left.parameter, term->right.parameter};
    for (int i = 0; i < GT_COUNT(parameters); i++) {
        condition->reads |= gt_parameter_bit(parameters[i]);
        if (parameters[i] != GAIT_NONE) graph->parameters[parameters[i]].is_tested = true;
    }
}

gait_status gt_condition_parse(gait_graph *graph, const char *text, gt_condition *condition,
                               gait_error *error) {
    condition_reader reader = {graph, text, 0};
    clause_list list = {.count = 0};
    if (*text) GT_TRY(read_condition_chain(&reader, true, false, &list, error));
    if (*reader.next)
        return GT_BAD_ARGUMENT(error, "expected &&, ||, <, <=, >, >=, == or != at \"%s\"",
                               reader.next);
    *condition = (gt_condition){
        .text = gt_arena_copy(&graph->arena, text, strlen(text) + 1, 1),
        .terms = gt_arena_copy(&graph->arena, list.terms, (size_t)list.count, sizeof(gt_term)),
        .count = list.count,
        .least = INFINITY,
        .most = -INFINITY};
    if (!condition->text || !condition->terms) return GT_NO_MEMORY(error);
    for (int i = 0; i < list.count; i++)
        admit_term(graph, condition, &list.terms[i]);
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
