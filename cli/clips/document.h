/* A scene, and the clips of it that the user chose, each with its settings. */
#ifndef CLI_CLIPS_DOCUMENT_H
#define CLI_CLIPS_DOCUMENT_H

#include "files/inputs.h"

#include <gait/pack.h>

/* Seconds by which a user's time may miss a clip: what one rounded to milliseconds is off by. */
#define TIME_SLACK 0.001

typedef struct clip {
    const char *file;  /* that it came from */
    const char *name;  /* that it has there */
    settings settings; /* the config's and the flags */
    int animation;
    bool is_draft; /* the animation is a changed copy, as the source is to be kept */
    int source;    /* of a draft */
    /* Once it is analysed: */
    gait_extract_options options;
    gait_analysis *analysis;
    gait_summary summary;
    const gait_clip *compiled; /* see compile.h */
} clip;

typedef struct document {
    const char *path;  /* of the first file */
    gait_scene *scene; /* NULL if the file is a pack */
    gait_pack *pack;   /* see compile.h */
    clip *clips;       /* in the scene's order */
    int count;
    int notices_told;
} document;

/* Loads the first file, merges in the clips of the others, and keeps those that --clip names. Close
 * the document even after a failure. */
bool document_open(document *opened, const request *asked, const input *files, int count);

/* Finds a clip by the library's rules, which know "#N" and list the nearest names. */
typedef bool clip_finder(const void *owner, const char *name, int *index, gait_error *error);

/* The last step of opening: keeps every clip that a --clip names, if there is one. */
bool document_choose(document *opened, const settings *flags, clip_finder *find, const void *owner);

/* The index among the chosen clips of the one that a --clip names, or GAIT_NONE. */
int document_find(const document *opened, const char *name);

/* For a subcommand that needs one clip and was not told which: the first cycle that travels,
 * else the first clip that does, with a notice. There must be a clip. */
int document_default_clip(const document *opened);

/* Applies each clip's settings, analyses them all, and tells of doubts. */
bool document_analyze(document *opened, const request *asked);

/* Passes on what the library has had to say since the last call. */
void document_tell_notices(document *opened);

void document_close(document *opened);

/* The name that a clip goes by in outputs: the one that its settings give, if they do. */
const char *clip_title(const clip *of);

/* "hero.glb: clip "walk"", to begin a message. */
const char *clip_place(const clip *of);

/* Reports a failed call of the library as a fault of that clip. True for GAIT_OK. */
bool clip_check(const clip *of, gait_status status, const gait_error *error);

/* The same for a file, or for NULL if the message names it already. */
bool check(const char *place, gait_status status, const gait_error *error);

#endif
