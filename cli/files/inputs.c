#include "files/inputs.h"

#include "base/report.h"
#include "files/destinations.h"
#include "files/paths.h"

#include <dirent.h>
#include <errno.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

typedef struct search {
    input_list found;
    input_list folders; /* each is searched once, however links lead back to it */
    const char *extensions, *output;
    const char *output_home; /* the folder of -o, or the one that it will be made in; or NULL */
    int seen;                /* files of the right kind, listed or not */
} search;

/* Text that is the same for every name of one file; NULL if there is no such file. */
static const char *identity_of(const char *path) {
    struct stat facts;
    if (stat(path, &facts) != 0) return NULL;
    return format("%jx:%jx", (uintmax_t)facts.st_dev, (uintmax_t)facts.st_ino);
}

const input *input_at(const input_list *inputs, const char *path) {
    const char *identity = identity_of(path);
    int number = identity ? lookup_get(inputs->by_identity, identity) : 0;
    return number > 0 ? &inputs->items[number - 1] : NULL;
}

static void add(input_list *list, const char *path, const char *relative) {
    const char *identity = identity_of(path);
    APPEND(list->items, list->count, ((input){path, relative}));
    if (identity) lookup_set(list->by_identity, identity, list->count);
}

static void add_new(input_list *list, const char *path, const char *relative) {
    if (!input_at(list, path)) add(list, path, relative);
}

/* The path itself if it is a folder; else the nearest folder above it that exists. */
static const char *nearest_folder(const char *path) {
    while (*path && !is_folder(path)) {
        size_t length = *path_name(path) ? (size_t)(path_name(path) - path) : strlen(path) - 1;
        path = format("%.*s", (int)length, path);
    }
    return *path ? path : ".";
}

/* The file that -o names is the user's to replace. In a folder that it names, only what gait wrote
 * is an output, and the user's own models are inputs like any other. */
static bool is_output(const search *state, const char *path) {
    return same_file(path, state->output) ||
           (state->found.outputs && ledger_has(state->found.outputs, path));
}

static int is_visible(const struct dirent *entry) {
    return entry->d_name[0] != '.';
}

static int by_name(const struct dirent **a, const struct dirent **b) {
    return strcmp((*a)->d_name, (*b)->d_name);
}

/* Lists a folder's files, and queues its folders. */
static void search_folder(search *state, input folder) {
    if (!state->found.outputs && same_file(folder.path, state->output_home))
        state->found.outputs = ledger_open(state->output);
    struct dirent **entries = NULL;
    int count = scandir(folder.path, &entries, is_visible, by_name);
    if (count < 0) state->found.complete = FAIL("%s: %s", folder.path, strerror(errno));
    for (int i = 0; i < count; i++) {
        const char *path = path_join(folder.path, entries[i]->d_name);
        const char *relative = path_join(folder.relative, entries[i]->d_name);
        free(entries[i]);
        if (is_folder(path)) {
            add_new(&state->folders, path, relative);
        } else if (path_is(path, state->extensions) && !is_output(state, path)) {
            add_new(&state->found, path, relative);
            state->seen++;
        }
    }
    free((void *)entries);
}

static void search_tree(search *state, const char *top) {
    state->folders = (input_list){.by_identity = lookup_create()};
    state->seen = 0;
    add_new(&state->folders, top, "");
    for (int i = 0; i < state->folders.count; i++)
        search_folder(state, state->folders.items[i]);
    if (state->seen == 0)
        state->found.complete = FAIL("%s: no file in this folder is %s", top, state->extensions);
    state->found.is_batch = true;
}

input_list list_inputs(const request *asked, const char *extensions) {
    search state = {.found = {.is_batch = asked->file_count > 1, .complete = true},
                    .extensions = extensions,
                    .output = setting_text(&asked->flags, "output")};
    state.found.by_identity = lookup_create();
    if (state.output && names_folder(state.output, !path_is(state.output, WRITTEN_FILES)))
        state.output_home = nearest_folder(state.output);
    for (int i = 0; i < asked->file_count; i++) {
        const char *path = asked->files[i];
        if (is_folder(path))
            search_tree(&state, path);
        else
            add(&state.found, path, path_name(path));
    }
    return state.found;
}
