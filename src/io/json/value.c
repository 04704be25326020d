/* Looks up and checks the values of parsed JSON. See value.h. */
#include "io/json/value.h"

#include "core/number.h"

#include <math.h>
#include <string.h>

const gt_json *gt_json_get(const gt_json *object, const char *key) {
    const gt_json *found = NULL;
    if (!gt_json_is(object, GT_JSON_OBJECT)) return NULL;
    GT_JSON_EACH (member, object)
        if (*member->key == *key && strcmp(member->key, key) == 0) found = member;
    return found;
}

const char *gt_json_text(const gt_json *object, const char *key) {
    const gt_json *member = gt_json_get(object, key);
    return gt_json_is(member, GT_JSON_STRING) ? member->text : NULL;
}

bool gt_json_says(const gt_json *object, const char *key, const char *text) {
    const char *member = gt_json_text(object, key);
    return member && strcmp(member, text) == 0;
}

bool gt_json_is_true(const gt_json *value) {
    return gt_json_is(value, GT_JSON_BOOLEAN) && *value->text == 't';
}

double gt_json_as_number(const gt_json *value) {
    double number = NAN;
    if (gt_json_is(value, GT_JSON_NUMBER))
        (void)gt_number_scan(value->text, GT_DECIMAL_POINT, &number);
    return number;
}

static bool is_whole_below(double number, double limit) {
    return number >= 0 && number < limit && number == (double)(int64_t)number;
}

int gt_json_as_index(const gt_json *value, int count) {
    double number = gt_json_as_number(value);
    return is_whole_below(number, count) ? (int)number : GAIT_NONE;
}

void gt_json_blame(gait_error *error, const gt_json *value) {
    char path[sizeof error->message / 4] = "";
    const gt_json *at = value;
    while (!at->is_root)
        at--;
    while (at != value) {
        int index = 0;
        for (at++; at + at->span <= value; at += at->span)
            index++;
        if (at->key)
            gt_append(path, sizeof path, "%s%s", *path ? "." : "", at->key);
        else
            gt_append(path, sizeof path, "[%d]", index);
    }
    if (*path) gt_error_within(error, "%s", path);
}

gait_status gt_json_within(gait_status status, const gt_json *value, gait_error *error) {
    if (status != GAIT_OK && status != GAIT_ERROR_MEMORY) gt_json_blame(error, value);
    return status;
}

static gait_status check_kind(const gt_json *value, gt_json_kind kind, gait_error *error) {
    static const char *const names[] = {"null",     "true or false", "a number",
                                        "a string", "an array",      "an object"};
    if (value->kind == kind) return GAIT_OK;
    return GT_JSON_BAD(error, value, "expected %s, but found %s", names[kind], names[value->kind]);
}

gait_status gt_json_member(const gt_json *object, const char *key, gt_json_kind kind, gt_need need,
                           const gt_json **member, gait_error *error) {
    const gt_json *found = gt_json_get(object, key);
    if (!found && need == GT_REQUIRED) return GT_JSON_BAD(error, object, "\"%s\" is missing", key);
    /* Some exporters write null for what they leave out. */
    if (!found || (need == GT_OPTIONAL && found->kind == GT_JSON_NULL)) return GAIT_OK;
    *member = found;
    return check_kind(found, kind, error);
}

gait_status gt_json_size(const gt_json *object, const char *key, gt_need need, size_t *size,
                         gait_error *error) {
    const gt_json *member = NULL;
    GT_TRY(gt_json_member(object, key, GT_JSON_NUMBER, need, &member, error));
    if (!member) return GAIT_OK;
    double number = gt_json_as_number(member);
    if (!is_whole_below(number, (double)UINT32_MAX))
        return GT_JSON_BAD(error, member, "%.*s is not a whole number from 0 to 4 billion",
                           (int)member->size, member->text);
    *size = (size_t)number;
    return GAIT_OK;
}

gait_status gt_json_check_index(const gt_json *value, int count, int *index, gait_error *error) {
    GT_TRY(check_kind(value, GT_JSON_NUMBER, error));
    *index = gt_json_as_index(value, count);
    if (*index != GAIT_NONE) return GAIT_OK;
    return GT_JSON_BAD(error, value, "%.*s is no index into a list of %d", (int)value->size,
                       value->text, count);
}

gait_status gt_json_index(const gt_json *object, const char *key, gt_need need, int count,
                          int *index, gait_error *error) {
    const gt_json *member = NULL;
    GT_TRY(gt_json_member(object, key, GT_JSON_NUMBER, need, &member, error));
    return member ? gt_json_check_index(member, count, index, error) : GAIT_OK;
}

static gait_status check_number(const gt_json *value, double *number, gait_error *error) {
    GT_TRY(check_kind(value, GT_JSON_NUMBER, error));
    *number = gt_json_as_number(value);
    return isfinite(*number) ? GAIT_OK : GT_JSON_BAD(error, value, "the number is too large");
}

gait_status gt_json_number(const gt_json *object, const char *key, gt_need need, double *number,
                           gait_error *error) {
    const gt_json *member = NULL;
    GT_TRY(gt_json_member(object, key, GT_JSON_NUMBER, need, &member, error));
    return member ? check_number(member, number, error) : GAIT_OK;
}

gait_status gt_json_check_numbers(const gt_json *array, double *numbers, size_t count,
                                  gait_error *error) {
    GT_TRY(check_kind(array, GT_JSON_ARRAY, error));
    if (array->size != count)
        return GT_JSON_BAD(error, array, "expected %zu numbers, but found %u", count, array->size);
    GT_JSON_EACH (item, array)
        GT_TRY(check_number(item, numbers++, error));
    return GAIT_OK;
}

gait_status gt_json_numbers(const gt_json *object, const char *key, gt_need need, double *numbers,
                            size_t count, gait_error *error) {
    const gt_json *array = NULL;
    GT_TRY(gt_json_member(object, key, GT_JSON_ARRAY, need, &array, error));
    return array ? gt_json_check_numbers(array, numbers, count, error) : GAIT_OK;
}

gait_status gt_json_word(const gt_json *object, const char *key, gt_need need,
                         const char *const *words, int count, int *word, gait_error *error) {
    const gt_json *member = NULL;
    GT_TRY(gt_json_member(object, key, GT_JSON_STRING, need, &member, error));
    if (!member) return GAIT_OK;
    for (*word = 0; *word < count; ++*word)
        if (strcmp(member->text, words[*word]) == 0) return GAIT_OK;
    char choices[sizeof error->message / 4] = "";
    for (int i = 0; i < count; i++)
        gt_append(choices, sizeof choices, "%s%s", i > 0 ? ", " : "", words[i]);
    return GT_JSON_BAD(error, member, "\"%s\" is none of %s", member->text, choices);
}

gait_status gt_json_objects(gt_arena *arena, const gt_json *object, const char *key,
                            gt_json_list *list, gait_error *error) {
    const gt_json *array = NULL;
    GT_TRY(gt_json_member(object, key, GT_JSON_ARRAY, GT_OPTIONAL, &array, error));
    *list = (gt_json_list){GT_ARENA_NEW(arena, const gt_json *, gt_json_count(array)), 0};
    if (!list->items) return GT_NO_MEMORY(error);
    GT_JSON_EACH (item, array) {
        GT_TRY(check_kind(item, GT_JSON_OBJECT, error));
        list->items[list->count++] = item;
    }
    return GAIT_OK;
}
