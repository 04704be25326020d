/* Building JSON and printing it. See tree.h. */
#include "io/json/tree.h"

#include "core/names.h"
#include "core/number.h"
#include "io/platform/encoding.h"

#include <math.h>
#include <stdio.h>

enum { FIRST_BLOCK_BYTES = 1 << 12, MAX_BLOCK_BYTES = 1 << 18, FIRST_ARRAY_CAPACITY = 4 };

struct gt_tree_node {
    gt_json_kind kind;
    bool is_whole; /* A number that is held in `whole`. Any other is held as its `text`. */
    union {
        int64_t whole;
        struct {
            /* A string's contents, or the spelling of a number or a boolean. */
            const char *text;
            size_t size;
        };
        struct {
            gt_tree_node **items;
            int count, capacity;
        };
        /* The members form a list, for their order, and a binary trie on the bits of their keys'
         * hashes, for lookup. The first member is the head of one and the root of the other. */
        struct {
            gt_tree_member *first, *last;
        };
    };
};

gt_tree gt_tree_make(gt_arena *arena) {
    return (gt_tree){.arena = arena, .block_size = FIRST_BLOCK_BYTES};
}

/* A bump allocator of zeroed memory, because the arena calls malloc for each request. */
static void *allocate(gt_tree *tree, size_t size) {
    size = (size + sizeof(int64_t) - 1) / sizeof(int64_t) * sizeof(int64_t);
    if (size > tree->free_size) {
        bool is_large = size > tree->block_size / 4;
        unsigned char *block = gt_arena_alloc(tree->arena, is_large ? size : tree->block_size, 1);
        tree->failed |= !block;
        if (!block || is_large) return block;
        tree->free_space = block;
        tree->free_size = tree->block_size;
        if (tree->block_size < MAX_BLOCK_BYTES) tree->block_size *= 2;
    }
    tree->free_space += size;
    tree->free_size -= size;
    return tree->free_space - size;
}

static const char *copy_text(gt_tree *tree, const char *text, size_t size) {
    char *copy = allocate(tree, size + 1);
    return copy ? memcpy(copy, text, size) : NULL;
}

static gt_tree_node *new_node(gt_tree *tree, gt_json_kind kind) {
    gt_tree_node *node = allocate(tree, sizeof *node);
    if (node) node->kind = kind;
    return node;
}

/* The text is not copied. It is NULL if copying it has failed. */
static gt_tree_node *new_scalar(gt_tree *tree, gt_json_kind kind, const char *text, size_t size) {
    gt_tree_node *node = text ? new_node(tree, kind) : NULL;
    if (!node) return NULL;
    node->text = text;
    node->size = size;
    return node;
}

static gt_tree_node *new_number(gt_tree *tree, const char *text) {
    size_t size = strlen(text);
    return new_scalar(tree, GT_JSON_NUMBER, copy_text(tree, text, size), size);
}

gt_tree_node *gt_tree_object(gt_tree *tree) {
    return new_node(tree, GT_JSON_OBJECT);
}

gt_tree_node *gt_tree_array(gt_tree *tree) {
    return new_node(tree, GT_JSON_ARRAY);
}

gt_tree_node *gt_tree_boolean(gt_tree *tree, bool truth) {
    const char *text = truth ? "true" : "false";
    return new_scalar(tree, GT_JSON_BOOLEAN, text, strlen(text));
}

gt_tree_node *gt_tree_whole(gt_tree *tree, int64_t number) {
    gt_tree_node *node = new_node(tree, GT_JSON_NUMBER);
    if (!node) return NULL;
    node->is_whole = true;
    node->whole = number;
    return node;
}

gt_tree_node *gt_tree_double(gt_tree *tree, double number) {
    char text[GT_NUMBER_SIZE];
    tree->overflowed |= !isfinite(number);
    gt_number_print(number, text);
    return new_number(tree, text);
}

gt_tree_node *gt_tree_float(gt_tree *tree, float number) {
    char text[GT_NUMBER_SIZE];
    tree->overflowed |= !isfinite(number);
    gt_number_print_float(number, text);
    return new_number(tree, text);
}

gt_tree_node *gt_tree_floats(gt_tree *tree, const float *numbers, int count) {
    gt_tree_node *array = gt_tree_array(tree);
    for (int i = 0; i < count; i++)
        gt_tree_push(tree, array, gt_tree_float(tree, numbers[i]));
    return array;
}

gt_tree_node *gt_tree_doubles(gt_tree *tree, const double *numbers, int count) {
    gt_tree_node *array = gt_tree_array(tree);
    for (int i = 0; i < count; i++)
        gt_tree_push(tree, array, gt_tree_double(tree, numbers[i]));
    return array;
}

gt_tree_node *gt_tree_rounded(gt_tree *tree, double number, int digits) {
    char text[GT_NUMBER_SIZE];
    gt_number_print_digits(number, digits, text);
    return isfinite(number) ? new_number(tree, text) : NULL;
}

gt_tree_node *gt_tree_raw_text(gt_tree *tree, const char *text, size_t size) {
    return new_scalar(tree, GT_JSON_STRING, copy_text(tree, text, size), size);
}

gt_tree_node *gt_tree_text(gt_tree *tree, const char *text) {
    if (!text) return NULL;
    if (!gt_utf8_find_invalid(text)) return gt_tree_raw_text(tree, text, strlen(text));
    char *escaped = allocate(tree, GT_ESCAPED_BYTE_SIZE * strlen(text) + 1);
    if (!escaped) return NULL;
    return new_scalar(tree, GT_JSON_STRING, escaped, gt_text_escape_invalid(escaped, text));
}

gt_tree_node *gt_tree_copy(gt_tree *tree, const gt_json *value) {
    if (!value) return gt_tree_object(tree);
    if (value->kind == GT_JSON_NULL) return NULL;
    if (value->kind == GT_JSON_NUMBER && strspn(value->text, "0123456789") == value->size) {
        int whole = gt_json_as_index(value, INT32_MAX);
        if (whole != GAIT_NONE) return gt_tree_whole(tree, whole);
    }
    if (value->kind < GT_JSON_ARRAY) return new_scalar(tree, value->kind, value->text, value->size);
    gt_tree_node *copy = new_node(tree, value->kind);
    GT_JSON_EACH (item, value) {
        if (item->key)
            gt_tree_set(tree, copy, item->key, gt_tree_copy(tree, item));
        else
            gt_tree_push(tree, copy, gt_tree_copy(tree, item));
    }
    return copy;
}

bool gt_tree_is(const gt_tree_node *node, gt_json_kind kind) {
    return node && node->kind == kind;
}

/* Walks a hash trie to the link that holds a key's member, or to the empty one where it belongs.
 * The multiplication carries the key's last byte into the top bits of the hash. */
static gt_tree_member **find_link(gt_tree_member **link, const char *key) {
    uint64_t hash = gt_name_hash(key, strlen(key)) * 0x9E3779B97F4A7C15U;
    for (; *link && !((*link)->key && strcmp((*link)->key, key) == 0); hash <<= 1)
        link = &(*link)->branches[hash >> 63];
    return link;
}

static gt_tree_member *find_member(const gt_tree_node *object, const char *key) {
    gt_tree_member *root = gt_tree_is(object, GT_JSON_OBJECT) ? object->first : NULL;
    return *find_link(&root, key);
}

gt_tree_node *gt_tree_set(gt_tree *tree, gt_tree_node *object, const char *key,
                          gt_tree_node *value) {
    tree->failed |= !gt_tree_is(object, GT_JSON_OBJECT);
    if (tree->failed) return NULL;
    gt_tree_member **link = find_link(&object->first, key);
    if (!*link) {
        gt_tree_member *member = allocate(tree, sizeof *member);
        if (!member) return NULL;
        member->key = copy_text(tree, key, strlen(key));
        if (object->last) object->last->next = member;
        object->last = member;
        *link = member;
    }
    (*link)->value = value;
    return value;
}

void gt_tree_set_whole(gt_tree *tree, gt_tree_node *object, const char *key, int64_t number) {
    gt_tree_set(tree, object, key, gt_tree_whole(tree, number));
}

void gt_tree_set_text(gt_tree *tree, gt_tree_node *object, const char *key, const char *text) {
    gt_tree_set(tree, object, key, gt_tree_text(tree, text));
}

void gt_tree_set_list(gt_tree *tree, gt_tree_node *object, const char *key, gt_tree_node *array) {
    if (gt_tree_count(array) > 0)
        gt_tree_set(tree, object, key, array);
    else
        gt_tree_remove(object, key);
}

gt_tree_node *gt_tree_open(gt_tree *tree, gt_tree_node *object, const char *key,
                           gt_json_kind kind) {
    gt_tree_node *value = gt_tree_get(object, key);
    return gt_tree_is(value, kind) ? value : gt_tree_set(tree, object, key, new_node(tree, kind));
}

/* The member stays in the list and the trie as a tombstone, with no key. */
void gt_tree_remove(gt_tree_node *object, const char *key) {
    gt_tree_member *member = find_member(object, key);
    if (member) member->key = NULL;
}

gt_tree_node *gt_tree_push(gt_tree *tree, gt_tree_node *array, gt_tree_node *value) {
    tree->failed |= !gt_tree_is(array, GT_JSON_ARRAY) || array->count > INT32_MAX / 16;
    if (tree->failed) return NULL;
    if (array->count == array->capacity) {
        int capacity = array->capacity > 0 ? 2 * array->capacity : FIRST_ARRAY_CAPACITY;
        gt_tree_node **items = allocate(tree, (size_t)capacity * sizeof(gt_tree_node *));
        if (!items) return NULL;
        for (int i = 0; i < array->count; i++)
            items[i] = array->items[i];
        array->items = items;
        array->capacity = capacity;
    }
    array->items[array->count++] = value;
    return value;
}

void gt_tree_remove_at(gt_tree_node *array, int index) {
    if (index < 0 || index >= gt_tree_count(array)) return;
    array->count--;
    for (int i = index; i < array->count; i++)
        array->items[i] = array->items[i + 1];
}

void gt_tree_change_whole(gt_tree_node *node, int64_t number) {
    if (gt_tree_is_whole(node)) node->whole = number;
}

bool gt_tree_is_whole(const gt_tree_node *node) {
    return node && node->is_whole;
}

int64_t gt_tree_as_whole(const gt_tree_node *node) {
    if (!gt_tree_is(node, GT_JSON_NUMBER)) return 0;
    double number = 0;
    if (node->is_whole)
        number = (double)node->whole;
    else
        (void)gt_number_scan(node->text, GT_DECIMAL_POINT, &number);
    return (int64_t)fmin(fmax(number, 0), 0x1p53);
}

const char *gt_tree_as_text(const gt_tree_node *node) {
    return gt_tree_is(node, GT_JSON_STRING) ? node->text : NULL;
}

gt_tree_node *gt_tree_get(const gt_tree_node *object, const char *key) {
    const gt_tree_member *member = find_member(object, key);
    return member ? member->value : NULL;
}

static const gt_tree_member *skip_removed(const gt_tree_member *member) {
    while (member && !member->key)
        member = member->next;
    return member;
}

const gt_tree_member *gt_tree_first(const gt_tree_node *object) {
    return gt_tree_is(object, GT_JSON_OBJECT) ? skip_removed(object->first) : NULL;
}

const gt_tree_member *gt_tree_next(const gt_tree_member *member) {
    return skip_removed(member->next);
}

int gt_tree_member_count(const gt_tree_node *object) {
    int count = 0;
    for (const gt_tree_member *at = gt_tree_first(object); at; at = gt_tree_next(at))
        count++;
    return count;
}

int gt_tree_count(const gt_tree_node *array) {
    return gt_tree_is(array, GT_JSON_ARRAY) ? array->count : 0;
}

gt_tree_node *gt_tree_at(const gt_tree_node *array, int index) {
    return index >= 0 && index < gt_tree_count(array) ? array->items[index] : NULL;
}

/* A tree is printed twice: first with no buffer, to measure it, and then into one of that size. */
typedef struct json_printer {
    unsigned char *buffer;
    uint64_t size;
    bool indented;
} json_printer;

static void print_bytes(json_printer *out, const char *bytes, size_t size) {
    if (out->buffer) memcpy(out->buffer + out->size, bytes, size);
    out->size += size;
}

static void print_char(json_printer *out, char byte) {
    print_bytes(out, &byte, 1);
}

static void print_line_break(json_printer *out) {
    if (out->indented) print_char(out, '\n');
}

static void print_indent(json_printer *out, int depth) {
    size_t size = out->indented ? 2 * (size_t)depth : 0;
    if (out->buffer) memset(out->buffer + out->size, ' ', size);
    out->size += size;
}

static void print_whole(json_printer *out, int64_t number) {
    char text[GT_NUMBER_SIZE];
    char *start = text + sizeof text;
    uint64_t magnitude = number < 0 ? 0 - (uint64_t)number : (uint64_t)number;
    do {
        *--start = (char)('0' + magnitude % 10);
        magnitude /= 10;
    } while (magnitude > 0);
    if (number < 0) *--start = '-';
    print_bytes(out, start, (size_t)(text + sizeof text - start));
}

static void print_escape(json_printer *out, char byte) {
    static const char special[] = "\"\\\b\f\n\r\t";
    static const char letters[] = "\"\\bfnrt";
    static const char hex[] = "0123456789abcdef";
    const char *found = byte ? strchr(special, byte) : NULL;
    if (found)
        print_bytes(out, (char[]){'\\', letters[found - special]}, 2);
    else
        print_bytes(out, (char[]){'\\', 'u', '0', '0', hex[byte >> 4], hex[byte & 15]}, 6);
}

/* Escapes only what JSON requires. */
static void print_string(json_printer *out, const char *text, size_t size) {
    size_t printed = 0;
    print_char(out, '"');
    for (size_t i = 0; i < size; i++) {
        if ((unsigned char)text[i] >= ' ' && text[i] != '"' && text[i] != '\\') continue;
        print_bytes(out, text + printed, i - printed);
        print_escape(out, text[i]);
        printed = i + 1;
    }
    print_bytes(out, text + printed, size - printed);
    print_char(out, '"');
}

static void print_node(json_printer *out, const gt_tree_node *node, int depth);

/* Prints an array's item, or with a key an object's member. */
static void print_item(json_printer *out, const char *key, const gt_tree_node *value, bool is_last,
                       int depth) {
    print_indent(out, depth);
    if (key) {
        print_string(out, key, strlen(key));
        print_bytes(out, ": ", out->indented ? 2 : 1);
    }
    print_node(out, value, depth);
    if (!is_last) print_char(out, ',');
    print_line_break(out);
}

static void print_container(json_printer *out, const gt_tree_node *node, int depth) {
    bool is_object = node->kind == GT_JSON_OBJECT;
    print_char(out, is_object ? '{' : '[');
    print_line_break(out);
    for (const gt_tree_member *at = gt_tree_first(node); at; at = gt_tree_next(at))
        print_item(out, at->key, at->value, !gt_tree_next(at), depth + 1);
    for (int i = 0; i < gt_tree_count(node); i++)
        print_item(out, NULL, node->items[i], i == node->count - 1, depth + 1);
    print_indent(out, depth);
    print_char(out, is_object ? '}' : ']');
}

static void print_node(json_printer *out, const gt_tree_node *node, int depth) {
    if (!node)
        print_bytes(out, "null", strlen("null"));
    else if (node->kind >= GT_JSON_ARRAY)
        print_container(out, node, depth);
    else if (node->kind == GT_JSON_STRING)
        print_string(out, node->text, node->size);
    else if (node->is_whole)
        print_whole(out, node->whole);
    else
        print_bytes(out, node->text, node->size);
}

gait_status gt_tree_print(const gt_tree *tree, const gt_tree_node *root, gt_json_layout layout,
                          gt_bytes *text, gait_error *error) {
    if (tree->overflowed)
        return GT_FAIL(error, GAIT_ERROR_DATA, "a number overflowed, so the input is out of range");
    if (tree->failed) return GT_NO_MEMORY(error);
    json_printer out = {.indented = layout == GT_JSON_INDENTED};
    print_node(&out, root, 0);
    print_line_break(&out);
    if (out.size > INT32_MAX)
        return GT_FAIL(error, GAIT_ERROR_LIMIT, "the JSON would pass the limit of 2 GB");
    *text = (gt_bytes){gt_arena_alloc(tree->arena, (size_t)out.size + 1, 1), (size_t)out.size};
    if (!text->data) return GT_NO_MEMORY(error);
    out.buffer = text->data;
    out.size = 0;
    print_node(&out, root, 0);
    print_line_break(&out);
    return GAIT_OK;
}
