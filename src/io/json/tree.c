#include "io/json/tree.h"

#include "core/number.h"

#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

static json_object *made(gt_tree *tree, json_object *value) {
    if (!value) tree->failed = true;
    return value;
}

json_object *gt_tree_object(gt_tree *tree) {
    return made(tree, json_object_new_object());
}

json_object *gt_tree_array(gt_tree *tree) {
    return made(tree, json_object_new_array_ext(4));
}

json_object *gt_tree_boolean(gt_tree *tree, bool truth) {
    return made(tree, json_object_new_boolean(truth));
}

json_object *gt_tree_whole(gt_tree *tree, int64_t number) {
    return made(tree, json_object_new_int64(number));
}

json_object *gt_tree_double(gt_tree *tree, double number) {
    char text[GT_NUMBER_SIZE];
    tree->overflowed |= !isfinite(number);
    gt_number_print(number, text);
    return made(tree, json_object_new_double_s(number, text));
}

json_object *gt_tree_float(gt_tree *tree, float number) {
    char text[GT_NUMBER_SIZE];
    tree->overflowed |= !isfinite(number);
    gt_number_print_float(number, text);
    return made(tree, json_object_new_double_s(number, text));
}

json_object *gt_tree_floats(gt_tree *tree, const float *numbers, int count) {
    json_object *array = gt_tree_array(tree);
    for (int i = 0; i < count; i++)
        gt_tree_push(tree, array, gt_tree_float(tree, numbers[i]));
    return array;
}

json_object *gt_tree_doubles(gt_tree *tree, const double *numbers, int count) {
    json_object *array = gt_tree_array(tree);
    for (int i = 0; i < count; i++)
        gt_tree_push(tree, array, gt_tree_double(tree, numbers[i]));
    return array;
}

/* The bytes of the well-formed UTF-8 character that starts here, or 0. */
static size_t character_size(const unsigned char *at) {
    if (*at < 0x80) return 1;
    size_t size = *at < 0xC2 ? 0 : *at < 0xE0 ? 2 : *at < 0xF0 ? 3 : *at < 0xF5 ? 4 : 0;
    for (size_t i = 1; i < size; i++)
        if ((at[i] & 0xC0) != 0x80) return 0;
    int start = at[0] << 8 | at[1];
    bool overlong = (start >= 0xE080 && start < 0xE0A0) || (start >= 0xF080 && start < 0xF090);
    bool surrogate = start >= 0xEDA0 && start < 0xEE00;
    return overlong || surrogate || start >= 0xF490 ? 0 : size;
}

json_object *gt_tree_text(gt_tree *tree, const char *text) {
    unsigned char *clean = malloc(2 * strlen(text) + 1), *to = clean;
    if (!clean) return made(tree, NULL);
    for (const unsigned char *at = (const unsigned char *)text; *at;) {
        size_t size = character_size(at);
        if (size == 0) {
            *to++ = 0xC0 | *at >> 6;
            *to++ = *at++ & 0xBF;
        }
        while (size-- > 0)
            *to++ = *at++;
    }
    json_object *value = json_object_new_string_len((const char *)clean, (int)(to - clean));
    free(clean);
    return made(tree, value);
}

static json_object *copy_number(gt_tree *tree, const gt_json *value) {
    if (strspn(value->text, "0123456789") == value->size) {
        int whole = gt_json_as_index(value, INT32_MAX);
        if (whole != GAIT_NONE) return gt_tree_whole(tree, whole);
    }
    char *text = gt_alloc(NULL, (size_t)value->size + 1, 1);
    if (!text) return made(tree, NULL);
    memcpy(text, value->text, value->size);
    json_object *copy = json_object_new_double_s(0, text);
    gt_free(NULL, text);
    return made(tree, copy);
}

json_object *gt_tree_copy(gt_tree *tree, const gt_json *value) {
    if (!value) return gt_tree_object(tree);
    if (value->kind == GT_JSON_NULL) return NULL;
    if (value->kind == GT_JSON_BOOLEAN) return gt_tree_boolean(tree, gt_json_is_true(value));
    if (value->kind == GT_JSON_NUMBER) return copy_number(tree, value);
    if (value->kind == GT_JSON_STRING)
        return made(tree, json_object_new_string_len(value->text, (int)value->size));
    json_object *copy = value->kind == GT_JSON_OBJECT ? gt_tree_object(tree) : gt_tree_array(tree);
    GT_JSON_EACH (item, value) {
        if (item->key)
            gt_tree_set(tree, copy, item->key, gt_tree_copy(tree, item));
        else
            gt_tree_push(tree, copy, gt_tree_copy(tree, item));
    }
    return copy;
}

static json_object *placed(gt_tree *tree, json_object *value, bool done) {
    if (done) return value;
    json_object_put(value);
    return made(tree, NULL);
}

json_object *gt_tree_set(gt_tree *tree, json_object *object, const char *key, json_object *value) {
    return placed(tree, value, object && json_object_object_add(object, key, value) == 0);
}

json_object *gt_tree_push(gt_tree *tree, json_object *array, json_object *value) {
    return placed(tree, value, array && json_object_array_add(array, value) == 0);
}

void gt_tree_set_whole(gt_tree *tree, json_object *object, const char *key, int64_t number) {
    gt_tree_set(tree, object, key, gt_tree_whole(tree, number));
}

void gt_tree_set_text(gt_tree *tree, json_object *object, const char *key, const char *text) {
    gt_tree_set(tree, object, key, gt_tree_text(tree, text));
}

void gt_tree_set_list(gt_tree *tree, json_object *object, const char *key, json_object *array) {
    if (gt_tree_count(gt_tree_set(tree, object, key, array)) == 0) gt_tree_remove(object, key);
}

void gt_tree_remove(json_object *object, const char *key) {
    if (json_object_is_type(object, json_type_object)) json_object_object_del(object, key);
}

json_object *gt_tree_get(json_object *object, const char *key) {
    return json_object_is_type(object, json_type_object) ? json_object_object_get(object, key)
                                                         : NULL;
}

json_object *gt_tree_open(gt_tree *tree, json_object *object, const char *key, json_type type) {
    json_object *member = gt_tree_get(object, key);
    if (json_object_is_type(member, type)) return member;
    return gt_tree_set(tree, object, key,
                       type == json_type_array ? gt_tree_array(tree) : gt_tree_object(tree));
}

int gt_tree_count(json_object *array) {
    return json_object_is_type(array, json_type_array) ? (int)json_object_array_length(array) : 0;
}

json_object *gt_tree_at(json_object *array, int index) {
    bool there = index >= 0 && index < gt_tree_count(array);
    return there ? json_object_array_get_idx(array, (size_t)index) : NULL;
}

/* Where its buffer cannot grow, json-c leaves a piece out and goes on; only errno tells. A malloc
 * that succeeds may set errno too, but the buffer is kept, so a second try then needs none. */
static const char *print_whole(json_object *root, int flags, size_t *size) {
    for (int tries = 0; tries < 2; tries++) {
        errno = 0;
        const char *text = json_object_to_json_string_length(root, flags, size);
        if (errno == 0) return text;
    }
    return NULL;
}

gait_status gt_tree_print(const gt_tree *tree, gt_arena *arena, json_object *root, bool indented,
                          gt_bytes *text, gait_error *error) {
    if (tree->overflowed)
        return GT_FAIL(error, GAIT_ERROR_DATA, "a number overflowed, so the input is out of range");
    int flags = JSON_C_TO_STRING_NOSLASHESCAPE |
                (indented ? JSON_C_TO_STRING_PRETTY | JSON_C_TO_STRING_SPACED : 0);
    const char *printed = tree->failed ? NULL : print_whole(root, flags, &text->size);
    text->data = printed ? gt_arena_copy(arena, printed, text->size + 1, 1) : NULL;
    if (!text->data) return GT_NO_MEMORY(error);
    if (indented) text->data[text->size++] = '\n';
    return GAIT_OK;
}
