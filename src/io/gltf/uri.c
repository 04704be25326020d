/* Decoding, encoding and following the URIs of a glTF. See uri.h. */
#include "io/gltf/uri.h"

#include <string.h>

#define LETTERS "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz"
#define DIGITS "0123456789"

static const char hex_digits[] = DIGITS "ABCDEF";

static size_t scheme_length(const char *uri) {
    size_t length = strspn(uri, LETTERS DIGITS "+-.");
    return uri[length] == ':' ? length : 0;
}

bool gt_uri_is_data(const char *uri) {
    return gt_starts_ignoring_case(uri, "data:");
}

bool gt_uri_is_relative(const char *uri) {
    return scheme_length(uri) == 0 && *uri != '/' && *uri != '\\';
}

/* Percent-decodes in place, and returns the new length. A percent sign that starts no escape is
 * kept. */
static size_t percent_decode(char *text) {
    char *to = text;
    for (const char *at = text; *at; at++) {
        bool escape =
            *at == '%' && gt_ascii_hex_value(at[1]) >= 0 && gt_ascii_hex_value(at[2]) >= 0;
        *to++ = (char)(escape ? 16 * gt_ascii_hex_value(at[1]) + gt_ascii_hex_value(at[2]) : *at);
        if (escape) at += 2;
    }
    *to = '\0';
    return (size_t)(to - text);
}

/* Decodes base64 in place. It also accepts the URL-safe alphabet and white space. */
static gait_status decode_base64(gt_bytes *bytes, gait_error *error) {
    static const char alphabet[] = LETTERS DIGITS "+/";
    signed char values[256];
    memset(values, -1, sizeof values);
    for (int i = 0; alphabet[i]; i++)
        values[(unsigned char)alphabet[i]] = (signed char)i;
    values['-'] = values['+'];
    values['_'] = values['/'];
    size_t size = 0;
    uint32_t bits = 0;
    uint32_t bit_count = 0;
    for (size_t i = 0; i < bytes->size; i++) {
        unsigned char letter = bytes->data[i];
        if (values[letter] < 0 && strchr("= \t\r\n", letter)) continue;
        if (values[letter] < 0)
            return GT_FAIL(error, GAIT_ERROR_DATA, "character %zu of its data is not base64", i);
        bits = bits << 6 | (uint32_t)values[letter];
        bit_count += 6;
        if (bit_count < 8) continue;
        bit_count -= 8;
        bytes->data[size++] = (unsigned char)(bits >> bit_count);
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
    *bytes =
        (gt_bytes){(unsigned char *)data, strchr(data, '%') ? percent_decode(data) : strlen(data)};
    bool base64 = (size_t)(comma - uri) >= strlen(mark) &&
                  gt_starts_ignoring_case(comma - strlen(mark), mark);
    return base64 ? decode_base64(bytes, error) : GAIT_OK;
}

/* Fetches a URI's path, with or without percent-decoding. Exporters on Windows write
 * backslashes. */
static gait_status fetch_path(gt_arena *arena, const gt_side_files *files, const char *name,
                              bool decode, gt_fetch_mode mode, gt_file *file, gait_error *error) {
    char *path = gt_format(arena, "%s", name);
    if (!path) return GT_NO_MEMORY(error);
    if (decode) percent_decode(path);
    for (char *slash = strchr(path, '\\'); slash; slash = strchr(slash, '\\'))
        *slash = '/';
    return files->fetch(files, arena, path, mode, file, error);
}

static gait_status fetch_uri(gt_arena *arena, const gt_side_files *files, const char *uri,
                             gt_fetch_mode mode, gt_file *file, gait_error *error) {
    const char *name = gt_starts_ignoring_case(uri, "file:///") ? uri + strlen("file://") : uri;
    /* A scheme of one letter is a Windows drive. */
    if (scheme_length(name) > 1 || strspn(name, "/\\") > 1)
        return GT_FAIL(error, GAIT_ERROR_UNSUPPORTED,
                       "gait never uses the network; save the file beside the glTF and name it");
    gait_status status = fetch_path(arena, files, name, true, mode, file, error);
    /* Some exporters leave the percent signs in a file name unescaped. */
    if (status == GAIT_ERROR_NOT_FOUND && strchr(name, '%'))
        status = fetch_path(arena, files, name, false, mode, file, error);
    return status == GAIT_ERROR_NOT_FOUND ? GAIT_ERROR_IO : status;
}

gait_status gt_uri_fetch(gt_arena *arena, const gt_side_files *files, const char *uri,
                         gt_fetch_mode mode, gt_file *file, gait_error *error) {
    *file = (gt_file){.path = NULL};
    gait_status status = fetch_uri(arena, files, uri, mode, file, error);
    if (status == GAIT_OK || !error) return status;
    error->status = status;
    gt_error_within(error, "\"%.300s\"", uri);
    return status;
}

const char *gt_uri_file_name(const char *uri) {
    const char *name = uri;
    for (const char *at = uri; *at; at++) {
        if (*at == '/' || *at == '\\') name = at + 1;
        if (*at == '%' &&
            (gt_starts_ignoring_case(at, "%2F") || gt_starts_ignoring_case(at, "%5C")))
            name = at + 3;
    }
    return name;
}

char *gt_uri_from_path(gt_arena *arena, const char *path) {
    char *uri = gt_arena_alloc(arena, strlen(path) + 1, 3);
    char *to = uri;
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
