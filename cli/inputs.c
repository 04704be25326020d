/* Turns the files and folders of a command line into a list of input files, leaving out earlier
 * outputs. */
#include "files.h"
#include "paths.h"
#include "text.h"

#include <errno.h>
#include <inttypes.h>
#include <string.h>

struct ledger {
    const char *folder, *path;
    lookup *checksums; /* NULL if there is no ledger yet */
};

/* 64-bit FNV-1a. */
static const uint64_t FNV_BASIS = 0xCBF29CE484222325;
static const uint64_t FNV_PRIME = 0x100000001B3;

static uint64_t add_bytes(uint64_t hash, const char *bytes, size_t size) {
    for (size_t i = 0; i < size; i++)
        hash = (hash ^ (unsigned char)bytes[i]) * FNV_PRIME;
    return hash;
}

/* NULL for a folder, a pipe or a file that cannot be read. */
static FILE *open_regular(const char *path) {
    return is_regular_file(path) ? fopen(path, "rb") : NULL;
}

/* A file's line in the ledger; NULL if it is outside the folder or cannot be read. */
static const char *checksum(const ledger *outputs, const char *path) {
    const char *folder = resolved_path(outputs->folder);
    const char *file = resolved_path(path);
    if (!folder || !file) return NULL;
    const char *prefix = path_join(folder, "");
    FILE *stream = strncmp(file, prefix, strlen(prefix)) == 0 ? open_regular(file) : NULL;
    if (!stream) return NULL;
    const char *name = file + strlen(prefix);
    uint64_t hash = add_bytes(FNV_BASIS, name, strlen(name) + 1);
    char chunk[BUFSIZ];
    while (!feof(stream) && !ferror(stream))
        hash = add_bytes(hash, chunk, fread(chunk, 1, sizeof chunk, stream));
    fclose(stream);
    return format("%016" PRIx64, hash);
}

static ledger *ledger_open(const char *folder) {
    ledger *outputs = allocate(1, sizeof *outputs);
    outputs->folder = folder;
    outputs->path = path_join(folder, ".gait-outputs");
    FILE *stream = open_regular(outputs->path);
    if (!stream) return outputs;
    outputs->checksums = lookup_create();
    char line[17];
    while (fscanf(stream, "%16s", line) == 1)
        lookup_set(outputs->checksums, line, 1);
    fclose(stream);
    return outputs;
}

static bool ledger_has(const ledger *outputs, const char *path) {
    const char *line = outputs->checksums ? checksum(outputs, path) : NULL;
    return line && lookup_get(outputs->checksums, line);
}

bool ledger_add(const ledger *outputs, const char *path) {
    const char *line = checksum(outputs, path);
    if (!line || (outputs->checksums && lookup_get(outputs->checksums, line))) return true;
    /* One short write in append mode, which the system does not interleave with others. */
    FILE *stream = fopen(outputs->path, "ab");
    if (stream) fprintf(stream, "%s\n", line);
    if (stream && fclose(stream) == 0) return true;
    return FAIL("%s: cannot write: %s", outputs->path, strerror(errno));
}

typedef struct search {
    input_list found;
    input_list folders; /* Each is searched once, even if links lead back to it. */
    const char *extensions, *output;
    /* The folder of -o, or the one that it will be made in. May be NULL. */
    const char *output_home;
    int seen; /* The files with a wanted extension, whether listed or not. */
} search;

const input *input_at(const input_list *inputs, const char *path) {
    const char *identity = file_identity(path);
    int number = identity ? lookup_get(inputs->by_identity, identity) : 0;
    return number > 0 ? &inputs->items[number - 1] : NULL;
}

static void add(input_list *list, const char *path, const char *relative) {
    const char *identity = file_identity(path);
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

/* Lists a folder's files, and queues its folders. */
static void search_folder(search *state, input folder) {
    if (!state->found.outputs && same_file(folder.path, state->output_home))
        state->found.outputs = ledger_open(state->output);
    const char **names;
    int count = list_folder(folder.path, &names);
    if (count < 0) state->found.complete = false;
    for (int i = 0; i < count; i++) {
        const char *path = path_join(folder.path, names[i]);
        const char *relative = path_join(folder.relative, names[i]);

        if (is_folder(path)) {
            add_new(&state->folders, path, relative);
        } else if (path_is(path, state->extensions) && !is_output(state, path)) {
            add_new(&state->found, path, relative);
            state->seen++;
        }
    }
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
                    .output = flag_text(asked, "output")};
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
