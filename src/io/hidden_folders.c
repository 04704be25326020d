#include "io/hidden_folders.h"

#include "io/fbx/records/records.h"
#include "io/platform/encoding.h"

static bool is_slash(char c) {
    return c == '/' || c == '\\';
}

static bool leaves_its_folder(const char *path, bool keeps_parent_paths) {
    if (strncmp(path, "..", 2) == 0) return !keeps_parent_paths && is_slash(path[2]);
    bool has_drive = path[0] && path[1] == ':' && is_slash(path[2]);
    return has_drive || is_slash(path[0]) || gt_starts_ignoring_case(path, "file:");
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
    path[0] = path[1] = '.';
    path[2] = path[length - 1] = '/';
}

/* A record's texts are in the file as they are, in order, after the record's start. */
static void hide_in_records(const gt_fbx_record *record, char *bytes, size_t size,
                            bool keeps_parent_paths) {
    for (; record; record = record->next) {
        size_t at = record->offset;
        for (int i = 0; i < record->value_count; i++) {
            const char *path = gt_fbx_text(record, i);
            if (!leaves_its_folder(path, keeps_parent_paths)) continue;
            size_t length = strlen(path);
            while (at + length <= size && memcmp(bytes + at, path, length) != 0)
                at++;
            if (at + length > size) break;
            overwrite_folder(bytes + at, length);
            at += length;
        }
        hide_in_records(record->children, bytes, size, keeps_parent_paths);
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
        /* An escape other than a slash's belongs to the name, and ends no folder. */
        size_t folder = 0;
        for (at = uri; *at && *at != '"'; at++) {
            if (*at == '\\' && at[1]) at++;
            if (is_slash(*at)) folder = (size_t)(at + 1 - uri);
        }
        if (leaves_its_folder(uri, keeps_parent_paths)) overwrite_folder(uri, folder);
    }
}

gait_status gt_hide_folders(unsigned char *bytes, size_t size, bool keeps_parent_paths,
                            const gait_allocator *allocator) {
    enum { GLB_JSON_START = 20 };
    char *text = (char *)bytes;
    const char *start = text + strspn(text, GT_UTF8_MARK);
    start += strspn(start, " \t\r\n");
    bool is_glb = size > GLB_JSON_START && strncmp(text, "glTF", 4) == 0;
    if (is_glb || *start == '{') {
        hide_in_uris(text + (is_glb ? GLB_JSON_START : 0), keeps_parent_paths);
        return GAIT_OK;
    }
    gait_error error;
    gt_fbx_file file = {
        .bytes = bytes, .size = size, .error = &error, .arena = gt_arena_make(allocator)};
    gait_status status = gt_fbx_parse(&file);
    if (status == GAIT_OK) hide_in_records(file.root.children, text, size, keeps_parent_paths);
    gt_arena_free(&file.arena);
    return status == GAIT_ERROR_MEMORY ? status : GAIT_OK;
}
