/* Whole conversions, as the gait command does them. These functions are in libgait-io.
 *
 * A job takes input files and options, and gives output files, figures and messages as data.
 * Create it, set options, add files, run it once, and read or save the results. docs/convert.md has
 * an example. Everything that a job hands out lasts until the job is destroyed.
 *
 * A call that fails adds its errors to the job's messages, and copies the first to `error`. After
 * that, every call on the job that returns a status fails in the same way. */
#ifndef GAIT_CONVERT_H
#define GAIT_CONVERT_H

#include "extract.h"
#include "io.h"
#include "pack.h"

#ifdef __cplusplus
extern "C" {
#endif

/* One conversion, with its inputs, options and results. */
typedef struct gait_job gait_job;

/* Each does what the subcommand of that name does. */
typedef enum gait_job_kind {
    GAIT_JOB_INSPECT = 0, /* Analyses clips. With `json`, it outputs a line of JSON. */
    GAIT_JOB_EXTRACT = 1, /* Makes clips play in place. The output is a scene. */
    GAIT_JOB_BAKE = 2,    /* Puts travel into the keys. The output is a scene. */
    GAIT_JOB_TRACE = 3,   /* Plays clips. The output is the actor's path, as CSV or SVG. */
    GAIT_JOB_CURVE = 4,   /* Measures distance to a marker. The output is CSV or SVG. */
    GAIT_JOB_PACK = 5,    /* Compiles clips. The output is a .gait pack. */
    GAIT_JOB_DRIVE = 6,   /* Records the locomotion controller. The output is a scene. */
    GAIT_JOB_VIEW = 7,    /* The output is the viewer's page, with the inputs, if any, in it. */
    /* For editors; it has no subcommand. The outputs are the pack that GAIT_JOB_PACK would write,
     * each clip's source and settings as JSON, and the model. See docs/convert.md. */
    GAIT_JOB_PREVIEW = 8
} gait_job_kind;

/* The services that a program offers to its job. Every field may be NULL, which is the default. */
typedef struct gait_job_host {
    size_t size;   /* Set by the init function. */
    void *context; /* The first argument of each function below. */
    /* Calls task(i, work) once for each i below `count`, on any threads, and returns when all have
     * finished. Tasks use the job's allocator. Default: they run in turn. */
    void (*parallel_for)(void *context, int count, void (*task)(int index, void *work), void *work);
    /* Reports that `done` of the `total` steps of a stage, such as "load", have finished. Returning
     * false cancels the job. It is called only on the thread that runs the job. */
    bool (*progress)(void *context, const char *stage, int done, int total);
    /* Receives an output that is not a scene piece by piece, so that the job need not hold all of
     * it. Returning false cancels the job. Default: the job keeps the output. */
    bool (*write)(void *context, const void *bytes, size_t size);
    /* Supplies the buffers and images that an input in memory refers to. Default: it has none. */
    const gait_file_reader *side_files;
    /* For GAIT_JOB_VIEW: the page up to its data, as strings that end with NULL. Default: the
     * output is only the data's script elements and the closing tags. */
    const char *const *page;
} gait_job_host;

/* What a job uses a file for. */
typedef enum gait_file_role {
    GAIT_FILE_INPUT = 0,  /* The first gives the character, and all give clips. */
    GAIT_FILE_CONFIG = 1, /* Options for each clip, in the format of docs/config.md. */
    GAIT_FILE_ROUTE = 2,  /* For GAIT_JOB_DRIVE: the route, as CSV. */
    GAIT_FILE_STICK = 3,  /* For GAIT_JOB_DRIVE, in place of a route: wanted velocities, as CSV. */
    GAIT_FILE_GRAPH = 4,  /* For pack, view, trace and drive: a graph file (docs/graphs.md). */
    GAIT_FILE_PARAMETERS = 5 /* For trace and drive: a graph's parameters over time, as CSV. */
} gait_file_role;

/* The type of an option's value, and how that is written as text. */
typedef enum gait_option_kind {
    GAIT_OPTION_SWITCH = 0,  /* "true" or "false". */
    GAIT_OPTION_TEXT = 1,    /* A name. */
    GAIT_OPTION_PATH = 2,    /* The name of a file or folder. */
    GAIT_OPTION_CHOICE = 3,  /* One of the words in `choices`. */
    GAIT_OPTION_NUMBER = 4,  /* A number from `least` to `most`. */
    GAIT_OPTION_INTEGER = 5, /* A whole number from `least` to `most`. */
    GAIT_OPTION_ANGLE = 6,   /* Radians; or degrees, if "Degrees" is appended to the name. */
    GAIT_OPTION_RANGE = 7,   /* "FROM:TO" in seconds. Either end may be left out. */
    GAIT_OPTION_AXIS = 8,    /* "x", "-z" or "X,Y,Z". */
    GAIT_OPTION_TIMES = 9,   /* Only in a config: names, each with times in seconds. */
    GAIT_OPTION_RECORD = 10  /* Only in a config: an object whose keys are `fields`. */
} gait_option_kind;

/* Describes an option, so that a host can build its flags or controls. */
typedef struct gait_option {
    const char *name;                 /* In camel case, as in a config: "minTravel". */
    gait_option_kind kind;            /* The type of its value. */
    const char *choices;              /* The words of a choice: "one|two". Else NULL. */
    double least, most;               /* The range of a number. That of an angle is in degrees. */
    const char *implied;              /* The value that it takes when given none, or NULL. */
    bool repeats;                     /* Whether every use counts, rather than only the last. */
    bool required;                    /* Whether it must be given. */
    const struct gait_option *fields; /* The keys of a record, ending with a NULL name. */
} gait_option;

/* How serious a message is. */
typedef enum gait_message_kind {
    GAIT_MESSAGE_NOTICE = 0, /* Worth telling the user, but the job goes on. */
    GAIT_MESSAGE_ERROR = 1,  /* The inputs cannot be converted. */
    GAIT_MESSAGE_MISUSE = 2  /* The options are invalid, or contradict each other. */
} gait_message_kind;

/* An option that a message names. The text spells it as `name`, between backticks; a host may put
 * its own flag or control there. */
typedef struct gait_mention {
    const char *option; /* The option's name. */
    int start, length;  /* The bytes of the text that name it, with the backticks. */
} gait_mention;

/* A notice or an error for the user. */
typedef struct gait_message {
    gait_message_kind kind;       /* How serious it is. */
    const char *text;             /* UTF-8 that quotes the inputs: see gait_text_escape. */
    const gait_mention *mentions; /* The options that it concerns, in the order of the text. */
    int mention_count;            /* The number of `mentions`. */
} gait_message;

/* An interval in which a foot is on the ground, in seconds. */
typedef struct gait_contact_interval {
    double plant, lift; /* The clip times at which it lands and leaves. */
} gait_contact_interval;

/* When one foot of a clip is on the ground. */
typedef struct gait_foot_figures {
    const char *name;                /* The node's name, or "#N" if it has none. */
    int node;                        /* The node's index in the scene. */
    gait_contact_interval *contacts; /* Its footfalls, in order of time. */
    int contact_count;               /* The number of `contacts`. */
} gait_foot_figures;

/* What a job found out about one clip. */
typedef struct gait_clip_figures {
    const char *name;            /* Its name in the outputs. It may be empty. */
    const char *location;        /* Its file and name, as messages give them. */
    const gait_summary *summary; /* Its analysis. What a pack does not record is NaN. */
    const char *character_node;  /* The name of the summary's character node, or NULL. */
    const char *root_node;       /* The name of the summary's root node, or NULL. */
    const char **contact_nodes;  /* The names of the summary's contact nodes. */
    gait_foot_figures *feet;     /* When each foot is on the ground. */
    int foot_count;              /* The number of `feet`. */
    double rise;                 /* How much higher it ends than it starts, in the file's units. */
    double locked_slide;         /* Slide after foot locking, in heights a second; else NaN. */
    const gait_clip *compiled;   /* The compiled clip, or NULL if the job compiles nothing. */
} gait_clip_figures;

/* What a job did as a whole. */
typedef struct gait_job_figures {
    const char *outcome; /* A few words: "2 clips baked from the feet". May be empty. */
    int clip_count;      /* The number of clips that were chosen. */
    const gait_clip_figures *const *clips; /* Their figures, or NULL after an early failure. */
    const gait_pack *pack;           /* The compiled clips, or NULL if the job compiles nothing. */
    double route_error;              /* Mean distance from the route, in heights; else NaN. */
    int config_entry_count;          /* The number of entries in the config's "clips". */
    const bool *config_entries_used; /* For each, whether it matched a clip or a file. */
} gait_job_figures;

/* A file that a job made, in memory. */
typedef struct gait_job_output {
    const char *name;  /* The option `output`, or a name derived from it. It may be empty. */
    const void *bytes; /* The file's contents. */
    size_t size;       /* Their length in bytes. */
} gait_job_output;

/* Sets the defaults. */
GAIT_API void gait_job_host_init(gait_job_host *host, size_t size);

/* Creates a job with no files and the default options. `host` may be NULL. */
GAIT_API gait_status gait_job_create(gait_job_kind kind, const gait_job_host *host,
                                     const gait_allocator *allocator, gait_job **job,
                                     gait_error *error);

/* Frees the job and all that it has handed out. */
GAIT_API void gait_job_destroy(gait_job *job);

/* Sets an option for all clips, overruling the config. A NULL value turns a switch on, and gives
 * another option its implied value. The option `output` names the output, and its extension chooses
 * the format. */
GAIT_API gait_status gait_job_set(gait_job *job, const char *option, const char *value,
                                  gait_error *error);

/* Adds a file. If `bytes` is NULL, `name` is a path that the job reads. Otherwise the name gives
 * the format and appears in messages, and an input's bytes must last until the job has run. A
 * config is checked at once. */
GAIT_API gait_status gait_job_add_file(gait_job *job, gait_file_role role, const char *name,
                                       const void *bytes, size_t size, gait_error *error);

/* Does the work. It writes no file. A job that is cancelled fails with GAIT_ERROR_IO. */
GAIT_API gait_status gait_job_run(gait_job *job, gait_error *error);

/* Gives the outputs of a job that has run, as bytes. */
GAIT_API gait_status gait_job_outputs(gait_job *job, const gait_job_output **outputs, int *count,
                                      gait_error *error);

/* Writes the outputs of a job that has run to files. All are written whole, or none is touched. */
GAIT_API gait_status gait_job_save(gait_job *job, gait_error *error);

/* The figures so far. A job that failed may have some. */
GAIT_API const gait_job_figures *gait_job_get_figures(const gait_job *job);

/* The notices and errors so far, in order. Returns NULL past the last. */
GAIT_API const gait_message *gait_job_message(const gait_job *job, int index);

/* Adds a notice of the config's entries that matched nothing, which may be misspelt. `used` is the
 * figures' `config_entries_used`, or the union of those of several jobs that share the config. */
GAIT_API void gait_job_report_unused_config(gait_job *job, const bool *used);

/* The option of that name, if that kind of job takes it; else NULL. */
GAIT_API const gait_option *gait_job_option(gait_job_kind kind, const char *name);

/* The rest is for programs that put jobs in front of users, so that they all behave alike. */

/* Whether a file's bytes are a sidecar that gait wrote, and so are safe to replace. */
GAIT_API bool gait_is_sidecar(const void *bytes, size_t size, const gait_allocator *allocator);

/* Copies text, showing control characters and invalid UTF-8 as \x1b or \u202e. The copy is cut off
 * unless `size` is more than six times the length of the text. */
GAIT_API void gait_text_escape(const char *text, char *escaped, size_t size);

/* The columns that text takes on a terminal, in any locale. */
GAIT_API int gait_text_width(const char *text);

/* The word that a user most likely meant to type, or NULL if none is close. */
GAIT_API const char *gait_text_nearest(const char *typed, const char *const *words, int count);

#ifdef __cplusplus
}
#endif

#endif
