/* A document is what every job works on: a scene or a pack, and the clips that were chosen from it,
 * each with its settings. load.c opens one, and analyze.c analyses and compiles it. */
#ifndef GT_CONVERT_DOCUMENT_H
#define GT_CONVERT_DOCUMENT_H

#include "convert/files.h"
#include "convert/options.h"
#include "convert/text.h"

/* Seconds by which a time from the user may miss a clip, as it may be rounded to milliseconds. */
#define GT_TIME_SLACK 0.001

typedef struct gt_job_clip {
    const char *file;     /* The input that it came from. */
    const char *name;     /* Its name in that input. */
    int index_in_file;    /* Its index among that input's clips. */
    bool shares_name;     /* Another clip of that input has its name. */
    gt_settings settings; /* From the config and the job's options. */
    int animation;        /* Its index in the scene or the pack. */
    bool is_draft;        /* The animation is an edited copy, because the source is to be kept. */
    int source;           /* The animation that a draft was copied from. */
    /* Analysis sets these. A clip of a pack has only a summary. */
    gait_extract_options options;
    gait_analysis *analysis;
    gait_summary summary;
    const gait_clip *compiled;
    gait_clip_figures *figures;
} gt_job_clip;

typedef struct gt_document {
    const char *path;   /* The first input. */
    gait_scene *scene;  /* NULL if the input is a pack. */
    gait_pack *pack;    /* NULL until the document is compiled. */
    gt_job_clip *clips; /* In the scene's order. */
    int count;
    int notices_relayed;
} gt_document;

/* Loads the first input, merges in the clips of the others, and keeps those that the option `clip`
 * names. A single input may be a pack, unless the job needs a scene. */
bool gt_document_open(gait_job *job, gt_document *document, bool needs_scene);

/* Applies each clip's settings, analyses it, and closes its loop if the settings ask for that. */
bool gt_document_analyze(gait_job *job, gt_document *document);

/* Sets the document's `pack` and each clip's `compiled`, unless the input is a pack already. */
bool gt_document_compile(gait_job *job, gt_document *document);

/* The compiled document's pack as the bytes of a file, or NULL. */
const void *gt_document_pack_bytes(gait_job *job, const gt_document *document, size_t *size);

/* Adds a match database to the compiled document's pack (database.c). */
bool gt_document_add_database(gait_job *job, gt_document *document);

/* Stores each clip's setting `role` in the compiled document's pack (pack.c). */
bool gt_document_store_roles(gait_job *job, gt_document *document);

/* Adds the job's graph file, if it has one, to the compiled document's pack. The pack also gets the
 * distance curves and the match database that the graph needs (pack.c). */
bool gt_document_add_graph(gait_job *job, gt_document *document);

/* Compiles the document, adds all else that a pack holds, and fills the job's figures (pack.c). */
bool gt_document_finish_pack(gait_job *job, gt_document *document);

/* Fills the job's figures for each clip (inspect.c). */
bool gt_document_describe(gait_job *job, gt_document *document);

/* The index of the chosen clip with that name or "#N", or GAIT_NONE. */
int gt_document_find(const gt_document *document, const char *name);

/* Relays the notices that the scene has gained since the last call. */
void gt_document_relay_notices(gait_job *job, gt_document *document);

void gt_document_close(gt_document *document);

/* The clip's name in outputs, which its settings may have changed. */
const char *gt_job_clip_title(const gt_job_clip *clip);

/* A config's pattern that fits this clip and no other of its file: its name, or else "#N". */
const char *gt_job_clip_pattern(gait_job *job, const gt_job_clip *clip);

/* Returns the text that starts a message about a clip, such as: hero.glb: clip "walk". */
const char *gt_job_clip_location(gait_job *job, const gt_job_clip *clip);

/* gt_job_check, with the clip as the location. */
bool gt_job_clip_check(gait_job *job, const gt_job_clip *clip, gait_status status,
                       const gait_error *error);

/* Whether the option `up` was used to rotate the file as it was loaded, so that +Y is up now. */
bool gt_is_rotated_on_loading(const char *path);

/* "root", "contacts" or "none". */
const char *gt_source_name(gait_source source);

/* Drops the empty takes of a scene, and names those called "mixamo.com" or "Take 001" after their
 * file. A take that moves no node or morph target stays only with `keeps_all`. */
bool gt_tidy_takes(gait_job *job, gait_scene *scene, const char *path, bool keeps_all);

/* Parses the route before any input is loaded, so that a mistake in it is found at once. */
bool gt_drive_read_route(gait_job *job);

/* The last step of each kind of job. The document has been opened and analysed. */
bool gt_run_inspect(gait_job *job, gt_document *document);
bool gt_run_extract(gait_job *job, gt_document *document);
bool gt_run_bake(gait_job *job, gt_document *document);
bool gt_run_trace(gait_job *job, gt_document *document);
bool gt_run_curve(gait_job *job, gt_document *document);
bool gt_run_pack(gait_job *job, gt_document *document);
bool gt_run_drive(gait_job *job, gt_document *document);
bool gt_run_view(gait_job *job, gt_document *document);
bool gt_run_preview(gait_job *job, gt_document *document);

#endif
