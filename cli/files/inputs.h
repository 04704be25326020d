/* From the files and folders of a command line to a list of files. */
#ifndef CLI_FILES_INPUTS_H
#define CLI_FILES_INPUTS_H

#include "command.h"
#include "files/ledger.h"
#include "files/lookup.h"

/* What a folder is searched for. */
#define SCENE_FILES ".glb .gltf .vrm .vrma .bvh .fbx"
#define PACK_FILES ".gait"

typedef struct input {
    const char *path;
    const char *relative; /* to the folder that it was found in; else its bare name */
} input;

typedef struct input_list {
    input *items;
    int count;
    lookup *by_identity; /* one more than each item's index, by its device and inode */
    ledger *outputs;     /* if -o is a folder that a search comes through; else NULL */
    bool is_batch;       /* several were named, or a folder: the user expects many results */
    bool complete;       /* false once a folder has been reported as unreadable or empty */
} input_list;

/* Files keep their order. A folder gives the files in and below it that have one of `extensions`,
 * sorted, but for hidden ones, those listed already, the file that -o names, and earlier outputs in
 * the folder that it names. */
input_list list_inputs(const request *asked, const char *extensions);

/* The input that a path leads to, by whatever name, or NULL. */
const input *input_at(const input_list *inputs, const char *path);

#endif
