/* Reads the members of a description's objects into structs, by tables of keys. */
#include "core/names.h"
#include "pack/graph/kinds.h"
#include "pose/checks.h"

enum { MAX_OBJECT_KEYS = 64, MAX_CHOICES = 8, MAX_CHOICES_TEXT = 96 };

static const char *listed_name(const void *names, int index) {
    return ((const char *const *)names)[index];
}

/* gt_names_find for an array, without its "#N". */
static gait_status find_listed_name(const char *noun, const char *const *list, int count,
                                    const char *wanted, int *index, gait_error *error) {
    GT_TRY(gt_names_find(&(gt_names){noun, (const void *)list, listed_name, count}, wanted, index,
                         error));
    if (strcmp(list[*index], wanted) == 0) return GAIT_OK;
    return GT_FAIL(error, GAIT_ERROR_NOT_FOUND, "no %s is named \"%s\"", noun, wanted);
}

static gait_status find_key_choice(const char *choices, const char *word, int *index,
                                   gait_error *error) {
    char text[MAX_CHOICES_TEXT] = "";
    const char *words[MAX_CHOICES] = {text};
    int count = 1;
    gt_append(text, sizeof text, "%s", choices);
    for (char *bar = strchr(text, '|'); bar && count < MAX_CHOICES; bar = strchr(bar + 1, '|')) {
        *bar = 0;
        words[count++] = bar + 1;
    }
    return find_listed_name("choice", words, count, word, index, error);
}

static gait_status read_key_vector(const gt_item *list, gt_vec *vector, gait_error *error) {
    bool valid = list->span == 4;
    for (int i = 1; valid && i < list->span; i++)
        valid = list[i].kind == GT_ITEM_NUMBER;
    if (!valid) return GT_BAD_DATA(error, "expected a list of three numbers");
    *vector = (gt_vec){list[1].number, list[2].number, list[3].number};
    return GAIT_OK;
}

static gait_status convert_key_value(gt_builder *builder, const gt_key *key, const gt_item *value,
                                     void *field, gait_error *error) {
    const char *text = gt_item_text(builder->description, value);
    int index;
    switch (key->type) {
    case GT_KEY_NUMBER:
    case GT_KEY_DEGREES:
        *(double *)field = value->number * (key->type == GT_KEY_DEGREES ? GT_DEGREE : 1);
        return GAIT_OK;
    case GT_KEY_INTEGER:
    case GT_KEY_FLAG:
        if (value->number != floor(value->number) || fabs(value->number) > INT32_MAX)
            return GT_BAD_DATA(error, "expected a whole number, not %g", value->number);
        *(int *)field = (int)value->number;
        return GAIT_OK;
    case GT_KEY_CHOICE:
        return find_key_choice(key->choices, text, field, error);
    case GT_KEY_TEXT:
        *(const char **)field = text;
        return GAIT_OK;
    case GT_KEY_CLIP:
        return gait_pack_find_clip(builder->pack, text, (const gait_clip **)field, error);
    case GT_KEY_MASK:
        GT_TRY(find_listed_name("mask", builder->mask_names, builder->mask_count, text, &index,
                                error));
        *(const gait_mask **)field = builder->masks[index];
        return GAIT_OK;
    case GT_KEY_NODE:
        return gait_graph_find_node(builder->graph, text, field, error);
    case GT_KEY_JOINT:
        return gait_skeleton_find_joint(gait_pack_skeleton(builder->pack), text, field, error);
    case GT_KEY_VECTOR:
        return read_key_vector(value, field, error);
    default:
        *(const gt_item **)field = value;
        return GAIT_OK;
    }
}

static gt_item_kind item_kind_of_key(gt_key_type type) {
    if (type <= GT_KEY_INTEGER) return GT_ITEM_NUMBER;
    if (type == GT_KEY_FLAG) return GT_ITEM_BOOLEAN;
    if (type <= GT_KEY_JOINT) return GT_ITEM_TEXT;
    return type <= GT_KEY_MARKERS ? GT_ITEM_LIST : GT_ITEM_OBJECT;
}

gait_status gt_key_read(gt_builder *builder, const gt_key *key, const gt_item *value, void *field,
                        gait_error *error) {
    /* A number may be given as a boolean, as a parameter's default is. */
    bool is_truth = key->type == GT_KEY_NUMBER && value->kind == GT_ITEM_BOOLEAN;
    if (key->type != GT_KEY_ANY && !is_truth)
        GT_TRY(gt_item_expect(builder->description, value, item_kind_of_key(key->type), error));
    return gt_item_blame(builder->description, value,
                         convert_key_value(builder, key, value, field, error), error);
}

static const gt_key *key_in_tables(const gt_key_tables *tables, const char *name) {
    for (const gt_key *const *table = tables->keys; *table; table++)
        for (const gt_key *key = *table; key->name; key++)
            if (strcmp(key->name, name) == 0) return key;
    return NULL;
}

bool gt_member_is_input(const gt_description *description, const gt_key_tables *tables,
                        const gt_item *member) {
    const char *name = gt_item_key(description, member);
    if (member->kind <= GT_ITEM_NUMBER && key_in_tables(tables, name)) return false;
    for (const gt_node_input *const *table = tables->inputs; *table; table++)
        for (const gt_node_input *input = *table; input->name; input++)
            if (strcmp(input->name, name) == 0) return true;
    return false;
}

static gait_status refuse_unknown_key(const gt_key_tables *tables, const char *name,
                                      gait_error *error) {
    const char *names[MAX_OBJECT_KEYS];
    int count = 0;
    for (const gt_key *const *table = tables->keys; *table; table++)
        for (const gt_key *key = *table; key->name && count < MAX_OBJECT_KEYS; key++)
            names[count++] = key->name;
    for (const gt_node_input *const *table = tables->inputs; *table; table++)
        for (const gt_node_input *input = *table; input->name && count < MAX_OBJECT_KEYS; input++)
            if (!key_in_tables(tables, input->name)) names[count++] = input->name;
    int index;
    return find_listed_name("key", names, count, name, &index, error);
}

gait_status gt_keys_read(gt_builder *builder, const gt_item *object, const gt_key_tables *tables,
                         void *settings, gait_error *error) {
    const gt_description *description = builder->description;
    GT_TRY(gt_item_expect(description, object, GT_ITEM_OBJECT, error));
    GT_EACH_ITEM(member, object) {
        const char *name = gt_item_key(description, member);
        if (gt_item_get(description, object, name) != member)
            return gt_item_blame(description, member, GT_BAD_DATA(error, "it is given twice"),
                                 error);
        if (gt_member_is_input(description, tables, member)) continue;
        const gt_key *key = key_in_tables(tables, name);
        if (!key)
            return gt_item_blame(description, member, refuse_unknown_key(tables, name, error),
                                 error);
        GT_TRY(gt_key_read(builder, key, member, (char *)settings + key->offset, error));
    }
    for (const gt_key *const *table = tables->keys; *table; table++)
        for (const gt_key *key = *table; key->name; key++)
            if (key->required && !gt_item_get(description, object, key->name))
                return gt_item_blame(description, object,
                                     GT_BAD_DATA(error, "\"%s\" is missing", key->name), error);
    return GAIT_OK;
}
