#include "io/fbx/scan.h"

#include "core/number.h"
#include "io/fbx/fbx.h"
#include "io/gltf/document.h"

#include <string.h>

enum {
    TYPE_WORDS = 3,    /* between a property's name and its value: type, label and flags */
    WORD = 4,          /* bytes of a binary length or flag */
    CUBIC_FLAG = 0x8,  /* in a key's flags */
    NEAR = 16 << 10,   /* bytes: a model's properties follow its name within these */
    LONGEST_TYPE = 128 /* bytes that the type words take in a text file */
};

bool gt_fbx_is_binary(const gt_input *input) {
    return strncmp((const char *)input->bytes, GT_FBX_BINARY_START, strlen(GT_FBX_BINARY_START)) ==
           0;
}

/* Moves `*at` past the next occurrence. */
static bool pass(const gt_input *input, const char *text, size_t *at) {
    size_t size = strlen(text);
    while (*at + size <= input->size) {
        const unsigned char *found =
            memchr(input->bytes + *at, *text, input->size - size + 1 - *at);
        if (!found) break;
        *at = (size_t)(found - input->bytes) + 1;
        if (memcmp(found, text, size) != 0) continue;
        *at += size - 1;
        return true;
    }
    return false;
}

/* In a binary file: three strings, each 'S' and a length, then three doubles, each after a 'D'. */
static bool binary_is_unusual(const gt_input *input, size_t at, double usual) {
    for (int i = 0; i < TYPE_WORDS; i++) {
        if (at + 1 + WORD > input->size || input->bytes[at] != 'S') return false;
        size_t size = gt_read_u32(input->bytes + at + 1);
        if (size > LONGEST_TYPE) return false;
        at += 1 + WORD + size;
    }
    for (int axis = 0; axis < 3; axis++, at += 1 + sizeof(double)) {
        double number;
        if (at + 1 + sizeof number > input->size || input->bytes[at] != 'D') return false;
        memcpy(&number, input->bytes + at + 1, sizeof number);
        if (fabs(number - usual) > GT_FBX_ROUNDING) return true;
    }
    return false;
}

static bool text_is_unusual(const char *at, double usual) {
    if (*at != '"') return false;
    for (int comma = 0; comma < TYPE_WORDS + 3; comma++) {
        at += strcspn(at, ",\n");
        if (*at != ',') return false;
        at += 1 + strspn(at + 1, " \t");
        double number = 0;
        (void)gt_number_scan(at, GT_DECIMAL_POINT, &number);
        if (comma >= TYPE_WORDS && fabs(number - usual) > GT_FBX_ROUNDING) return true;
    }
    return false;
}

static void copy_name(const unsigned char *text, size_t size, char name[GT_FBX_NAME_SIZE]) {
    size = size < GT_FBX_NAME_SIZE ? size : GT_FBX_NAME_SIZE - 1;
    memcpy(name, text, size);
    name[size] = '\0';
}

/* A model is "Model::NAME" in a text file. In a binary one it is NAME, 0, 1, "Model", after a
 * length whose last byte is zero. */
static bool find_model(const gt_input *input, size_t before, char name[GT_FBX_NAME_SIZE]) {
    bool binary = gt_fbx_is_binary(input);
    const char *mark = binary ? "\0\1Model" : "Model::";
    const size_t size = sizeof "Model::" - 1;
    for (size_t back = size; back < before && back < NEAR; back++) {
        const unsigned char *at = input->bytes + before - back, *start = at;
        if (*at != (unsigned char)*mark || memcmp(at, mark, size) != 0) continue;
        while (binary && start > input->bytes && start[-1] != 0)
            start--;
        if (binary)
            copy_name(start, (size_t)(at - start), name);
        else
            copy_name(at + size, strcspn((const char *)at + size, "\""), name);
        return true;
    }
    return false;
}

bool gt_fbx_next_unusual(const gt_input *input, const char *property, double usual, size_t *at,
                         char model[GT_FBX_NAME_SIZE]) {
    bool binary = gt_fbx_is_binary(input);
    while (pass(input, property, at)) {
        bool unusual = binary ? binary_is_unusual(input, *at, usual)
                              : text_is_unusual((const char *)input->bytes + *at, usual);
        if (unusual && find_model(input, *at, model)) return true;
    }
    return false;
}

/* The kind, "LimbNode" or the older "Limb", follows a model's name. Attributes have kinds too. */
bool gt_fbx_next_bone(const gt_input *input, size_t *at, char model[GT_FBX_NAME_SIZE]) {
    static const char binary_start[] = "ModelS", kind[] = "Limb";
    const size_t before = sizeof binary_start - 1 + WORD + sizeof kind - 1;
    while (pass(input, kind, at)) {
        if (*at <= before) continue;
        const char *end = (const char *)input->bytes + *at, *line = end;
        bool binary = gt_fbx_is_binary(input);
        while (!binary && line > (const char *)input->bytes && end - line < NEAR &&
               line[-1] != '\n')
            line--;
        bool of_model = binary ? memcmp(end - before, binary_start, strlen(binary_start)) == 0
                               : *(end - sizeof kind) == '"' &&
                                     strncmp(line + strspn(line, " \t"), "Model:", 6) == 0;
        if (of_model && find_model(input, *at, model)) return true;
    }
    return false;
}

/* 'i', a count, whether it is compressed, a size, and the flags. Keys share one set of flags unless
 * their tangents differ, so a list that is worth compressing has cubic keys. */
static bool binary_is_cubic(const gt_input *input, size_t at) {
    const size_t header = 1 + 3 * WORD;
    if (at + header > input->size || input->bytes[at] != 'i') return false;
    size_t count = gt_read_u32(input->bytes + at + 1);
    if (gt_read_u32(input->bytes + at + 1 + WORD) != 0) return true;
    for (at += header; count-- > 0 && at + WORD <= input->size; at += WORD)
        if (gt_read_u32(input->bytes + at) & CUBIC_FLAG) return true;
    return false;
}

/* ": *2 { a: 264,4 }" */
static bool text_is_cubic(const char *at) {
    if (*at != ':') return false;
    for (at += 1 + strcspn(at + 1, ":}"); *at == ':' || *at == ',';) {
        unsigned flags = 0;
        for (at += 1 + strspn(at + 1, " \t\r\n"); *at >= '0' && *at <= '9'; at++)
            flags = 10 * flags + (unsigned)(*at - '0');
        if (flags & CUBIC_FLAG) return true;
    }
    return false;
}

bool gt_fbx_has_cubic_keys(const gt_input *input) {
    bool binary = gt_fbx_is_binary(input);
    for (size_t at = 0; pass(input, "KeyAttrFlags", &at);)
        if (binary ? binary_is_cubic(input, at) : text_is_cubic((const char *)input->bytes + at))
            return true;
    return false;
}

/* "DeformPercent: 50", or a 'D' and a double. The property of that name goes on otherwise. */
bool gt_fbx_has_shape_weights(const gt_input *input) {
    for (size_t at = 0; pass(input, "DeformPercent", &at);) {
        const char *next = (const char *)input->bytes + at;
        double percent = 0;
        if (*next == 'D' && at + 1 + sizeof percent <= input->size)
            memcpy(&percent, next + 1, sizeof percent);
        if (*next == ':') {
            next += strspn(next, ": \t");
            (void)gt_number_scan(next, GT_DECIMAL_POINT, &percent);
        }
        if (fabs(percent) > GT_FBX_ROUNDING) return true;
    }
    return false;
}

/* Whether one of a file's `key` records has a string that starts so: after ': "', or after an 'S'
 * and a length. */
static bool says(const gt_input *input, const char *key, const char *start) {
    for (size_t at = 0; pass(input, key, &at);) {
        const char *next = (const char *)input->bytes + at;
        next += *next == 'S' && at + 1 + WORD <= input->size ? 1 + WORD : strspn(next, ": \t\"");
        if (strncmp(next, start, strlen(start)) == 0) return true;
    }
    return false;
}

bool gt_fbx_has_dual_quaternions(const gt_input *input) {
    return says(input, "SkinningType", "DualQuaternion") || says(input, "SkinningType", "Blend");
}

bool gt_fbx_is_from_blender(const gt_input *input) {
    return says(input, "Creator", "Blender");
}
