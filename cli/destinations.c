/* Names the outputs of a run, and keeps them from replacing the user's files. */
#include "files.h"
#include "paths.h"
#include "text.h"

#include <ctype.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

const char *output_extension(const input *from) {
    if (path_is(from->path, ".vrm")) return ".vrm";
    return path_is(from->path, ".vrma") ? ".vrma" : ".glb";
}

typedef struct naming {
    const input_list *inputs;
    const char *folder;
    bool has_sidecars;
    lookup *wanted;       /* The names that the inputs would get without renumbering. */
    lookup *next_numbers; /* For each name in use, the next number to try appending. */
} naming;

/* Names that would clash have the same key. */
static const char *key_of(const naming *names, const input *from, const char *name) {
    char *key = format("%s%s", name, names->has_sidecars ? "" : output_extension(from));
    for (char *letter = key; *letter; letter++)
        *letter = (char)tolower((unsigned char)*letter);
    return key;
}

/* The input that an output of this name would replace, or NULL. */
static const input *input_named(const naming *names, const input *from, const char *name) {
    if (!names->folder) return NULL;
    const char *file = format("%s%s", name, output_extension(from));
    return input_at(names->inputs, path_join(names->folder, file));
}

static const char *give_name(naming *names, const input *from) {
    const char *name = path_without_extension(from->relative);
    const char *key = key_of(names, from, name);
    const input *replaced = input_named(names, from, name);
    int number = lookup_get(names->next_numbers, key);
    /* An input that would replace itself keeps its name, for check_not_an_input to refuse. */
    bool replaces_itself = replaced && same_file(replaced->path, from->path);
    if (replaces_itself || (number == 0 && !replaced)) {
        if (number == 0) lookup_set(names->next_numbers, key, 2);
        return name;
    }
    if (number == 0) number = 2;
    const char *other = format("%s-%d", name, number);
    while (lookup_get(names->wanted, key_of(names, from, other)) || input_named(names, from, other))
        other = format("%s-%d", name, ++number);
    lookup_set(names->next_numbers, key, number + 1);
    notice("%s: another input has the name \"%s\", so its output is named \"%s\"", from->path, name,
           other);
    return other;
}

const char **distinct_names(const input_list *inputs, int count, const char *folder,
                            bool has_sidecars) {
    naming names = {inputs, folder, has_sidecars, lookup_create(), lookup_create()};
    const char **given = allocate((size_t)count, sizeof *given);
    for (int i = 0; i < count; i++) {
        const input *from = &inputs->items[i];
        lookup_set(names.wanted, key_of(&names, from, path_without_extension(from->relative)), 1);
    }
    for (int i = 0; i < count; i++)
        given[i] = give_name(&names, &inputs->items[i]);
    return given;
}

/* Reads the JSON chunk of a GLB file, for the caller to free. Gives NULL for any other file. */
static char *read_glb_json(const char *path) {
    FILE *stream = is_regular_file(path) ? fopen(path, "rb") : NULL;
    if (!stream) return NULL;
    unsigned char header[20];
    char *json = NULL;
    if (fread(header, sizeof header, 1, stream) == 1 && memcmp(header, "glTF", 4) == 0) {
        size_t size = 0;
        for (int i = 15; i >= 12; i--) /* The chunk's length, with its low byte first. */
            size = size << 8 | header[i];
        if (size < INT32_MAX) json = malloc(size + 1);
        if (json) json[fread(json, 1, size, stream)] = 0;
    }
    fclose(stream);
    return json;
}

static bool is_users_model(const char *path) {
    static const char *const marks[] = {"\"gaitRootMotion\"", "\"gaitClip\"",
                                        "\"flutter3dRootMotion\"", "\"generator\":\"gait "};
    char *json = read_glb_json(path);
    bool is_foreign = json != NULL;
    for (int i = 0; is_foreign && i < COUNT_OF(marks); i++)
        is_foreign = !strstr(json, marks[i]);
    free(json);
    return is_foreign;
}

bool back_up_model(const char *path, const char **backup) {
    *backup = NULL;
    if (!is_users_model(path)) return true;
    size_t size;
    const char *bytes = read_file(path, INT32_MAX, &size);
    if (!bytes) return false;
    *backup = format("%s.bak", path);
    for (int number = 2; file_identity(*backup); number++)
        *backup = format("%s.%d.bak", path, number);
    gait_error error;
    return gait_file_write(*backup, bytes, size, &error) == GAIT_OK || FAIL("%s", error.message);
}

void settle_backup(const char *path, const char *backup) {
    if (!backup) return;
    size_t size, old_size;
    const char *bytes = read_file(path, INT32_MAX, &size);
    const char *old = read_file(backup, INT32_MAX, &old_size);
    if (bytes && old && size == old_size && memcmp(bytes, old, size) == 0)
        remove(backup);
    else
        notice("%s: the model that was here is kept as %s", path, path_name(backup));
}

bool check_sidecar_path(const char *path) {
    if (!is_regular_file(path)) return true; /* Saving decides about anything else. */
    size_t size;
    const char *bytes = read_file(path, INT32_MAX, &size);
    bool spared = gait_is_sidecar(bytes, size, NULL);
    return spared || FAIL("%s: a sidecar would replace this file, which is no sidecar", path);
}

bool check_not_an_input(const request *asked, const input_list *inputs, const char *path) {
    if (!input_at(inputs, path) && !same_file(path, flag_text(asked, "config"))) return true;
    return FAIL("%s: an output would replace this input, which -o does not name", path);
}

void require_extension(const char *flag, const char *path, const char *extensions) {
    if (!path_is(path, extensions))
        refuse("%s %s: the name must end in %s%s", flag, path,
               path_extension(extensions) == extensions ? "" : "one of ", extensions);
}
