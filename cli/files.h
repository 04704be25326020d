/* Which files a run reads, and where its outputs go (inputs.c and destinations.c). */
#ifndef CLI_FILES_H
#define CLI_FILES_H

#include "command.h"
#include "platform/platform.h"

/* Tells gait's earlier outputs from the user's own models, where the output folder is inside an
 * input folder. A hidden file there holds a checksum of the name and bytes of each output, so one
 * that has been edited or renamed counts as the user's. */
typedef struct ledger ledger;

/* Records a file that was just written. Several processes may do so at once. */
bool ledger_add(const ledger *outputs, const char *path);

/* What a folder is searched for. */
#define SCENE_FILES ".glb .gltf .vrm .vrma .bvh .fbx"
#define PACK_FILES ".gait"

typedef struct input {
    const char *path;
    const char *relative; /* Its path within the folder that was searched, or else its bare name. */
} input;

typedef struct input_list {
    input *items;
    int count;
    lookup *by_identity; /* Maps a file's identity to its index plus one. */
    ledger *outputs;     /* NULL unless -o is a folder inside one that is searched. */
    bool is_batch;       /* Several files or a folder were named, so many results are expected. */
    bool complete;       /* False once a folder has been reported as unreadable or empty. */
} input_list;

/* Lists the request's input files in the order given. A folder adds, sorted, the files in and below
 * it that have one of `extensions`. That skips hidden files, files that are listed already, the
 * file that -o names, and gait's earlier outputs in the folder that -o names. */
input_list list_inputs(const request *asked, const char *extensions);

/* The input that a path leads to, by whatever name, or NULL. */
const input *input_at(const input_list *inputs, const char *path);

/* What a scene can be saved as. */
#define WRITTEN_FILES ".glb .gltf .bvh .vrm .vrma"

/* The extension of an input's output in a folder: a VRM model or animation keeps its own, and all
 * else becomes ".glb". */
const char *output_extension(const input *from);

/* Names the outputs of the first `count` inputs, without extension. Each keeps its input's name and
 * subfolders. A number is appended where two outputs would have one name, ignoring case, or where
 * an output would replace another input in `folder`. `folder` is NULL if -o names a file. With
 * `has_sidecars`, names must differ even if their extensions do. */
const char **distinct_names(const input_list *inputs, int count, const char *folder,
                            bool has_sidecars);

/* An output folder may already hold a model of the user's with an output's name. Unless the file at
 * `path` bears gait's marks, this copies it to a free name that ends in ".bak", and sets `backup`
 * to that. Otherwise `backup` is NULL. Returns false after reporting an error. */
bool back_up_model(const char *path, const char **backup);

/* Once `path` has been saved, or has failed to be: tells of the backup if it differs from what is
 * there now, and otherwise removes it. `backup` may be NULL. */
void settle_backup(const char *path, const char *backup);

/* Returns true if a sidecar may be written to a path: nothing is there, or only an earlier sidecar.
 * Otherwise it reports an error. */
bool check_sidecar_path(const char *path);

/* Returns true unless a path is one of the inputs or the config, which it reports as an error. */
bool check_not_an_input(const request *asked, const input_list *inputs, const char *path);

/* Refuses as bad usage an output whose extension is none of a list such as ".glb .gltf". */
void require_extension(const char *flag, const char *path, const char *extensions);

#endif
