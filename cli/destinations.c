/* Names the outputs of a run, and keeps them from replacing the user's files. */
#include "files.h"
#include "paths.h"
#include "text.h"

#include <ctype.h>
#include <stdint.h>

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
