/* Overwrites the folders in a file's paths. See hidden_folders.h. */
#include "io/hidden_folders.h"

#include "io/fbx/records/records.h"
#include "io/formats.h"

static bool is_slash(char c) {
    return c == '/' || c == '\\';
}

static bool names_its_root(const char *path) {
    return (gt_ascii_is_letter(path[0]) && path[1] == ':' && is_slash(path[2])) ||
           gt_starts_ignoring_case(path, "file:");
}

static bool leaves_its_folder(const char *path, bool keeps_parent_paths) {
    if (strncmp(path, "..", 2) == 0) return !keeps_parent_paths && is_slash(path[2]);
    return is_slash(path[0]) || names_its_root(path);
}

/* The folder becomes "../" and letters, which no reader follows. The letters come from 16 bits of a
 * hash, so that two textures of one name from different folders stay different. */
static void overwrite_folder(char *path, size_t length) {
    while (length > 0 && !is_slash(path[length - 1]))
        length--;
    if (length <= strlen("../x/")) return;
    uint64_t hash = 0;
    for (size_t i = 0; i < length; i++)
        hash = (hash * 31 + (unsigned char)path[i]) % 65521;
    for (size_t i = 3; i < length; i++)
        path[i] = (char)('a' + (hash >> i % 4 * 4 & 15));
    memset(path, '.', 2);
    path[2] = '/';
    path[length - 1] = '/';
}

/* Paths are also inside comments, and inside the blocks of settings that MotionBuilder stores.
 * There only a drive or "file:" marks one, and it ends at a control character. */
static void hide_inside(char *bytes, size_t size) {
    for (size_t at = 0; at + strlen("file:") < size; at++) {
        if (!names_its_root(bytes + at) || (at > 0 && gt_ascii_is_letter(bytes[at - 1]))) continue;
        size_t length = 0;
        while (at + length < size && (unsigned char)bytes[at + length] >= ' ')
            length++;
        overwrite_folder(bytes + at, length);
        at += length;
    }
}

/* Finds a record's strings in the file's bytes, where they follow the record's start in order, and
 * hides their folders. An object's name is skipped, because the parser has rearranged it. */
static void hide_in_record(const gt_fbx_record *record, char *bytes, size_t end,
                           bool keeps_parent_paths) {
    size_t at = record->offset;
    for (int i = 0; i < record->value_count; i++) {
        const gt_fbx_value *value = &record->values[i];
        if (value->kind == GT_FBX_BYTES)
            hide_inside(bytes + ((const char *)value->bytes - bytes), value->size);
        const char *text = gt_fbx_text(record, i);
        if (!strpbrk(text, "/\\") || strstr(text, "::")) continue;
        size_t length = strlen(text);
        while (at + length <= end && memcmp(bytes + at, text, length) != 0)
            at++;
        if (at + length > end) return;
        if (leaves_its_folder(text, keeps_parent_paths))
            overwrite_folder(bytes + at, length);
        else
            hide_inside(bytes + at, length);
        at += length;
    }
}

/* Content is an embedded image, which must stay as it is. */
static void hide_in_records(const gt_fbx_record *record, char *bytes, size_t size,
                            bool keeps_parent_paths) {
    for (; record; record = record->next) {
        size_t end = record->next ? record->next->offset : size;
        if (!gt_fbx_equal(record->name, "Content"))
            hide_in_record(record, bytes, end, keeps_parent_paths);
        hide_in_records(record->children, bytes, end, keeps_parent_paths);
    }
}

/* The JSON is edited as text, because printing it again would change a GLB's chunk sizes. */
static void hide_in_uris(char *json, bool keeps_parent_paths) {
    static const char key[] = "\"uri\"";
    for (char *at = strstr(json, key); at; at = strstr(at, key)) {
        at += strlen(key);
        size_t gap = strspn(at, " \t\r\n:");
        if (!memchr(at, ':', gap) || at[gap] != '"') continue;
        char *uri = at + gap + 1;
        /* Finds the end of the last folder. A backslash that starts an escape such as \u00e9 is
         * part of a name. */
        size_t folder = 0;
        for (at = uri; *at && *at != '"'; at++) {
            if (*at == '\\' && at[1]) at++;
            if (is_slash(*at)) folder = (size_t)(at + 1 - uri);
        }
        if (leaves_its_folder(uri, keeps_parent_paths)) overwrite_folder(uri, folder);
    }
}

static gait_status hide_in_fbx(unsigned char *bytes, size_t size, bool keeps_parent_paths,
                               const gait_allocator *allocator) {
    gait_error error;
    gt_fbx_file file = {
        .bytes = bytes, .size = size, .error = &error, .arena = gt_arena_make(allocator)};
    gait_status status = gt_fbx_parse(&file);
    if (status == GAIT_OK)
        hide_in_records(file.root.children, (char *)bytes, size, keeps_parent_paths);
    /* In version 6100 the footer repeats the document's paths. */
    memset(bytes + size - file.footer_size, 0, file.footer_size);
    gt_arena_free(&file.arena);
    return status == GAIT_ERROR_MEMORY ? status : GAIT_OK;
}

gait_status gt_hide_folders(gt_file file, bool keeps_parent_paths,
                            const gait_allocator *allocator) {
    enum { GLB_JSON_START = 20 };
    char *text = (char *)file.bytes.data;
    gt_file_format format = gt_detect_format(file.bytes.data, file.path);
    if (format == GT_FORMAT_FBX)
        return hide_in_fbx(file.bytes.data, file.bytes.size, keeps_parent_paths, allocator);
    if (format == GT_FORMAT_GLTF) hide_in_uris(text, keeps_parent_paths);
    if (format == GT_FORMAT_GLB && file.bytes.size > GLB_JSON_START)
        hide_in_uris(text + GLB_JSON_START, keeps_parent_paths);
    return GAIT_OK;
}
