#include "io/gltf/uri.h"

#include <errno.h>
#include <string.h>

#define LETTERS "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz"
#define DIGITS "0123456789"

static const char hex_digits[] = DIGITS "ABCDEF";

static bool has_scheme(const char *uri, const char *scheme) {
    char start[8] = "";
    gt_append(start, strlen(scheme) + 1, "%.7s", uri);
    return gt_equal_ignoring_case(start, scheme);
}

static size_t scheme_length(const char *uri) {
    size_t length = strspn(uri, LETTERS DIGITS "+-.");
    return uri[length] == ':' ? length : 0;
}

bool gt_uri_is_data(const char *uri) {
    return has_scheme(uri, "data:");
}

bool gt_uri_is_relative(const char *uri) {
    return scheme_length(uri) == 0 && *uri != '/' && *uri != '\\';
}

static int hex_value(char digit) {
    const char *found = digit ? strchr(hex_digits, digit >= 'a' ? digit - 'a' + 'A' : digit) : NULL;
    return found ? (int)(found - hex_digits) : -1;
}

/* In place; returns the new length. A percent sign that starts no escape stands for itself. */
static size_t unescape(char *text) {
    char *to = text;
    for (const char *at = text; *at; at++) {
        bool escape = *at == '%' && hex_value(at[1]) >= 0 && hex_value(at[2]) >= 0;
        *to++ = (char)(escape ? 16 * hex_value(at[1]) + hex_value(at[2]) : *at);
        if (escape) at += 2;
    }
    *to = '\0';
    return (size_t)(to - text);
}

/* In place. Takes the URL-safe alphabet too, and line breaks. */
static gait_status decode_base64(gt_bytes *bytes, gait_error *error) {
    static const char alphabet[] = LETTERS DIGITS "+/";
    signed char values[256];
    memset(values, -1, sizeof values);
    for (int i = 0; alphabet[i]; i++)
        values[(unsigned char)alphabet[i]] = (signed char)i;
    values['-'] = values['+'];
    values['_'] = values['/'];
    size_t size = 0;
    uint32_t bits = 0, held = 0;
    for (size_t i = 0; i < bytes->size; i++) {
        unsigned char letter = bytes->data[i];
        if (values[letter] < 0 && strchr("= \t\r\n", letter)) continue;
        if (values[letter] < 0)
            return GT_FAIL(error, GAIT_ERROR_DATA, "character %zu of its data is not base64", i);
        bits = bits << 6 | (uint32_t)values[letter];
        held += 6;
        if (held < 8) continue;
        held -= 8;
        bytes->data[size++] = (unsigned char)(bits >> held);
    }
    bytes->size = size;
    return GAIT_OK;
}

gait_status gt_uri_decode(gt_arena *arena, const char *uri, gt_bytes *bytes, gait_error *error) {
    static const char mark[] = ";base64";
    const char *comma = strchr(uri, ',');
    if (!comma) return GT_FAIL(error, GAIT_ERROR_DATA, "a data URI needs a comma before its data");
    char *data = gt_arena_copy(arena, comma + 1, strlen(comma), 1);
    if (!data) return GT_NO_MEMORY(error);
    *bytes = (gt_bytes){(unsigned char *)data, strchr(data, '%') ? unescape(data) : strlen(data)};
    bool base64 = (size_t)(comma - uri) >= strlen(mark) && has_scheme(comma - strlen(mark), mark);
    return base64 ? decode_base64(bytes, error) : GAIT_OK;
}

/* Exporters on Windows write backslashes, and some leave a percent sign unescaped. */
static const char *resolve(gt_arena *arena, const char *folder, const char *name, bool escaped) {
    char *copy = gt_format(arena, "%s", name);
    if (!copy) return NULL;
    if (escaped) unescape(copy);
    for (char *slash = strchr(copy, '\\'); slash; slash = strchr(slash, '\\'))
        *slash = '/';
    const char *path = *copy == '/' ? copy : gt_format(arena, "%s/%s", folder, copy);
    return path ? gt_path_resolve(arena, path) : NULL;
}

static gait_status locate(gt_arena *arena, const gt_document *document, const char *uri,
                          const char **path, gait_error *error) {
    const char *name = has_scheme(uri, "file://") && uri[7] == '/' ? uri + 7 : uri;
    /* A scheme of one letter is a drive. */
    if (scheme_length(name) > 1 || strspn(name, "/\\") > 1)
        return GT_FAIL(error, GAIT_ERROR_UNSUPPORTED,
                       "gait never uses the network; save the file beside the glTF and name it");
    *path = resolve(arena, document->folder, name, true);
    if (!*path && errno == ENOENT) *path = resolve(arena, document->folder, name, false);
    if (!*path) return gt_file_fail("read it", error);
    if (gt_path_is_inside(*path, document->folder) ||
        gt_path_is_inside(*path, document->asset_root))
        return GAIT_OK;
    return GT_FAIL(error, GAIT_ERROR_IO,
                   "it lies outside the input's folder; allow its folder with --asset-root");
}

gait_status gt_uri_locate(gt_arena *arena, const gt_document *document, const char *uri,
                          const char **path, gait_error *error) {
    gait_status status = locate(arena, document, uri, path, error);
    if (status != GAIT_OK) gt_error_within(error, "\"%.300s\"", uri);
    return status;
}

const char *gt_uri_file_name(const char *uri) {
    const char *name = uri;
    for (const char *at = uri; *at; at++) {
        if (*at == '/' || *at == '\\') name = at + 1;
        if (*at == '%' && (has_scheme(at, "%2F") || has_scheme(at, "%5C"))) name = at + 3;
    }
    return name;
}

char *gt_uri_from_path(gt_arena *arena, const char *path) {
    char *uri = gt_arena_alloc(arena, strlen(path) + 1, 3), *to = uri;
    for (const unsigned char *at = (const unsigned char *)path; uri && *at; at++) {
        if (strchr(LETTERS DIGITS "-._~/", *at)) {
            *to++ = (char)*at;
            continue;
        }
        *to++ = '%';
        *to++ = hex_digits[*at >> 4];
        *to++ = hex_digits[*at & 15];
    }
    return uri;
}
