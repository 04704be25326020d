#include "files/inputs.h"

#include "base/report.h"
#include "files/paths.h"

#include <dirent.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

typedef struct search {
    input_list found;
    input_list folders; /* each is searched once, however links lead back to it */
    const char *extensions, *output;
    int seen; /* files of the right kind, listed or not */
} search;

static input identify(const char *path, const char *relative) {
    struct stat facts;
    if (stat(path, &facts) != 0) return (input){.path = path, .relative = relative};
    return (input){path, relative, facts.st_dev, facts.st_ino};
}

const input *input_at(const input_list *inputs, const char *path) {
    input wanted = identify(path, NULL);
    for (int i = 0; wanted.inode && i < inputs->count; i++)
        if (inputs->items[i].inode == wanted.inode && inputs->items[i].device == wanted.device)
            return &inputs->items[i];
    return NULL;
}

/* Adds what is not there yet, and says whether it did. */
static bool add_new(input_list *list, const char *path, const char *relative) {
    if (input_at(list, path)) return false;
    APPEND(list->items, list->count, identify(path, relative));
    return true;
}

static int is_visible(const struct dirent *entry) {
    return entry->d_name[0] != '.';
}

static int by_name(const struct dirent **a, const struct dirent **b) {
    return strcmp((*a)->d_name, (*b)->d_name);
}

/* Lists a folder's files, and queues its folders. */
static void search_folder(search *state, input folder) {
    struct dirent **entries = NULL;
    int count = scandir(folder.path, &entries, is_visible, by_name);
    if (count < 0) state->found.complete = FAIL("%s: %s", folder.path, strerror(errno));
    for (int i = 0; i < count; i++) {
        const char *path = path_join(folder.path, entries[i]->d_name);
        const char *relative = path_join(folder.relative, entries[i]->d_name);
        free(entries[i]);
        if (same_file(path, state->output)) continue;
        if (is_folder(path)) {
            add_new(&state->folders, path, relative);
        } else if (path_is(path, state->extensions)) {
            add_new(&state->found, path, relative);
            state->seen++;
        }
    }
    free((void *)entries);
}

static void search_tree(search *state, const char *top) {
    state->folders = (input_list){0};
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
    for (int i = 0; i < asked->file_count; i++) {
        const char *path = asked->files[i];
        if (is_folder(path))
            search_tree(&state, path);
        else
            APPEND(state.found.items, state.found.count, identify(path, path_name(path)));
    }
    return state.found;
}
