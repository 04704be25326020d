/* The public calls of a job: setting it up, running its steps, and handing out its results. */
#include "convert/config.h"
#include "convert/document.h"
#include "convert/graph/play.h"
#include "core/sized.h"

#include <math.h>
#include <string.h>

GT_NO_TAIL_PADDING(gait_job_host, page);

/* By gait_job_kind. */
static const struct kind {
    const char *name;
    bool (*run)(gait_job *job, gt_document *document);
    bool needs_scene;  /* Its input must be a scene, not a pack. */
    bool writes_scene; /* Its output is the document's scene. */
} KINDS[] = {{"inspect", gt_run_inspect, false, false}, {"extract", gt_run_extract, true, true},
             {"bake", gt_run_bake, true, true},         {"trace", gt_run_trace, false, false},
             {"curve", gt_run_curve, false, false},     {"pack", gt_run_pack, true, false},
             {"drive", gt_run_drive, true, true},       {"view", gt_run_view, false, false},
             {"preview", gt_run_preview, false, false}};

void gait_job_host_init(gait_job_host *host, size_t size) {
    gt_sized_init(host, size, &(gait_job_host){0}, sizeof *host);
}

gait_status gait_job_create(gait_job_kind kind, const gait_job_host *host,
                            const gait_allocator *allocator, gait_job **job, gait_error *error) {
    if (job) *job = NULL;
    if (!job || !gt_job_tables(kind))
        return GT_FAIL(error, GAIT_ERROR_ARGUMENT, "no such kind of job, or nowhere to put it");
    gait_job_host known;
    gait_job_host_init(&known, sizeof known);
    GT_TRY(gt_sized_read(&known, sizeof known, host, "gait_job_host", error));
    *job = gt_alloc(allocator, 1, sizeof **job);
    if (!*job) return GT_NO_MEMORY(error);
    **job = (gait_job){.kind = kind,
                       .host = known,
                       .arena = gt_arena_make(allocator),
                       .figures = {.outcome = "", .route_error = NAN}};
    return GAIT_OK;
}

void gait_job_destroy(gait_job *job) {
    if (!job) return;
    if (job->document) gt_document_close(job->document);
    gt_free(&job->arena.allocator, job->output);
    gt_arena_free(&job->arena);
    gt_free(&job->arena.allocator, job);
}

static gait_status status_of(const gait_job *job, gait_error *error) {
    if (error && !gt_job_is_ok(job)) *error = job->error;
    return job->error.status;
}

/* Checks that a job has not failed, and that the call is made before or after gait_job_run,
 * whichever it requires. */
static gait_status check_stage(const gait_job *job, bool has_run, gait_error *error) {
    if (!job) return GT_FAIL(error, GAIT_ERROR_ARGUMENT, "no job");
    GT_TRY(status_of(job, error));
    if ((job->document != NULL) == has_run) return GAIT_OK;
    return GT_FAIL(error, GAIT_ERROR_ARGUMENT, "the job has %s",
                   has_run ? "not run" : "run already");
}

static bool set_option(gait_job *job, const char *name, const char *value) {
    bool in_degrees;
    const gait_option *option = gt_option_find(gt_job_tables(job->kind), name, &in_degrees);
    if (!option) return GT_JOB_MISUSE(job, "%s has no option \"%s\"", KINDS[job->kind].name, name);
    const char *text = option->kind == GAIT_OPTION_SWITCH ? "true" : option->implied;
    if (value) text = gt_job_format(job, "%s", value);
    if (!text) return GT_JOB_MISUSE(job, "`%s` needs a value", option->name);
    gt_setting parsed;
    const char *expected = gt_setting_parse(job, option, text, in_degrees, &parsed);
    if (expected)
        return GT_JOB_MISUSE(job, "`%s` takes %s, not \"%s\"", option->name, expected, text);
    return GT_APPEND(job, job->options.items, job->options.count, parsed);
}

gait_status gait_job_set(gait_job *job, const char *option, const char *value, gait_error *error) {
    GT_TRY(check_stage(job, false, error));
    set_option(job, option ? option : "", value);
    return status_of(job, error);
}

static bool add_file(gait_job *job, gait_file_role role, gt_job_file file) {
    if (role == GAIT_FILE_INPUT) return GT_APPEND(job, job->inputs, job->input_count, file);
    bool is_json = role == GAIT_FILE_CONFIG || role == GAIT_FILE_GRAPH;
    const char *text = is_json ? gt_job_read_json_text(job, &file) : gt_job_read_text(job, &file);
    if (!text) return false;
    if (role == GAIT_FILE_CONFIG) return gt_config_read(job, file.path, text);
    if (role == GAIT_FILE_GRAPH) {
        job->graph_path = file.path;
        job->graph_text = text;
        return true;
    }
    if (role == GAIT_FILE_PARAMETERS) {
        job->parameters_path = file.path;
        job->parameters_text = text;
        return true;
    }
    if (job->route_text) return GT_JOB_MISUSE(job, "give one route or one stick, not two");
    job->route_is_stick = role == GAIT_FILE_STICK;
    job->route_path = file.path;
    job->route_text = text;
    return true;
}

gait_status gait_job_add_file(gait_job *job, gait_file_role role, const char *name,
                              const void *bytes, size_t size, gait_error *error) {
    GT_TRY(check_stage(job, false, error));
    if (!name || (unsigned)role > GAIT_FILE_PARAMETERS)
        return GT_FAIL(error, GAIT_ERROR_ARGUMENT, "a file needs a name and a role");
    add_file(job, role, (gt_job_file){gt_job_format(job, "%s", name), bytes, size});
    return status_of(job, error);
}

/* A weight belongs to the clip before it, or to the only clip if none is named. */
static bool check_weights(gait_job *job) {
    bool clip_lacks_weight = !gt_setting_find(&job->options, "clip");
    for (int i = 0; i < job->options.count; i++) {
        const gt_setting *setting = &job->options.items[i];
        if (gt_setting_is(setting, "clip")) clip_lacks_weight = true;
        if (!gt_setting_is(setting, "weight")) continue;
        if (!clip_lacks_weight)
            return GT_JOB_MISUSE(job, "`weight` %s: each weight follows the `clip` that it is for",
                                 setting->text);
        clip_lacks_weight = false;
    }
    return true;
}

static bool check_options(gait_job *job) {
    if (job->input_count == 0 && job->kind != GAIT_JOB_VIEW)
        return GT_JOB_MISUSE(job, "there is no input file");
    for (const gait_option *const *table = gt_job_tables(job->kind); *table; table++)
        for (const gait_option *option = *table; option->name; option++)
            if (option->required && !gt_setting_find(&job->options, option->name))
                return GT_JOB_MISUSE(job, "`%s` is missing", option->name);
    if (job->kind == GAIT_JOB_DRIVE && job->route_text && gt_job_plays_graph(job))
        return GT_JOB_MISUSE(job, "a graph is driven by its parameters, not by a route or a stick");
    if (job->kind == GAIT_JOB_DRIVE && !job->route_text && !gt_job_plays_graph(job))
        return GT_JOB_MISUSE(job, "there is no route to follow, and no stick");
    if (gt_setting_find(&job->options, "scale") && gt_setting_find(&job->options, "height"))
        return GT_JOB_MISUSE(job, "give `scale` or `height`, not both");
    return check_weights(job);
}

static bool run_steps(gait_job *job, gt_document *document) {
    const struct kind *kind = &KINDS[job->kind];
    bool matches = gt_setting_on(&job->options, "match");
    /* With no inputs, the job view writes an empty page. */
    if (job->input_count == 0) return kind->run(job, document);
    if (job->kind == GAIT_JOB_DRIVE && job->route_text && !gt_drive_read_route(job)) return false;
    if (!gt_document_open(job, document, kind->needs_scene || matches)) return false;
    if (gt_setting_find(&job->options, "name") && document->count > 1)
        return GT_JOB_MISUSE(job,
                             "%s: `name` is for one clip, and here are %d; choose one with `clip`",
                             document->path, document->count);
    return gt_document_analyze(job, document) && kind->run(job, document);
}

gait_status gait_job_run(gait_job *job, gait_error *error) {
    GT_TRY(check_stage(job, false, error));
    job->document = gt_job_allocate(job, 1, sizeof *job->document);
    if (job->document && check_options(job) && run_steps(job, job->document)) gt_job_flush(job);
    return status_of(job, error);
}

static const char *output_name(const gait_job *job) {
    const char *name = gt_setting_text(&job->options, "output");
    return name ? name : "";
}

static bool set_save_options(gait_job *job, gait_save_options *options) {
    const gt_document *document = job->document;
    gait_save_options_init(options, sizeof *options);
    options->sidecar = gt_setting_text(&job->options, "sidecar");
    if (gt_setting_equals(&job->options, "format", "flutter3d"))
        options->motion_format = GAIT_MOTION_FORMAT_FLUTTER3D;
    if (job->kind == GAIT_JOB_DRIVE || gt_file_is(output_name(job), ".bvh")) return true;

    /* The format applies to the chosen clips. The others pass through as they are. */
    int *chosen = gt_job_allocate(job, (size_t)document->count, sizeof *chosen);
    if (!chosen) return false;
    for (int i = 0; i < document->count; i++)
        chosen[i] = document->clips[i].animation;
    options->format_animations = chosen;
    options->format_animation_count = (size_t)document->count;
    return true;
}

gait_status gait_job_outputs(gait_job *job, const gait_job_output **outputs, int *count,
                             gait_error *error) {
    if (!outputs || !count)
        return GT_FAIL(error, GAIT_ERROR_ARGUMENT, "nowhere to put the outputs");
    *outputs = NULL;
    *count = 0;
    GT_TRY(check_stage(job, true, error));
    gait_save_options options;
    if (KINDS[job->kind].writes_scene) {
        if (set_save_options(job, &options))
            gt_job_encode_scene(job, job->document->scene, output_name(job), &options, outputs,
                                count);
    } else if (job->kind == GAIT_JOB_PREVIEW) {
        *outputs = job->parts;
        *count = job->part_count;
    } else if (!job->host.write) {
        gait_job_output *list = NULL;
        gait_job_output only = {output_name(job), job->output, job->output_size};
        if (GT_APPEND(job, list, *count, only)) *outputs = list;
    }
    return status_of(job, error);
}

gait_status gait_job_save(gait_job *job, gait_error *error) {
    GT_TRY(check_stage(job, true, error));
    const char *path = output_name(job);
    gait_save_options options;
    gait_error cause;
    if (job->kind == GAIT_JOB_PREVIEW) {
        (void)GT_JOB_MISUSE(job, "a preview is not saved; take its outputs");
    } else if (!*path) {
        (void)GT_JOB_MISUSE(job, "`output` is missing");
    } else if (KINDS[job->kind].writes_scene) {
        if (set_save_options(job, &options))
            gt_job_check(job, NULL, gait_scene_save(job->document->scene, path, &options, &cause),
                         &cause);
    } else if (!job->host.write) {
        gt_job_check(job, NULL, gait_file_write(path, job->output, job->output_size, &cause),
                     &cause);
    }
    return status_of(job, error);
}

const gait_job_figures *gait_job_get_figures(const gait_job *job) {
    return job ? &job->figures : NULL;
}

const gait_message *gait_job_message(const gait_job *job, int index) {
    /* There may be no memory to keep this message in. */
    static const gait_message no_memory = {.kind = GAIT_MESSAGE_ERROR, .text = "out of memory"};
    if (!job || index < 0) return NULL;
    if (index < job->message_count) return &job->messages[index];
    return index == job->message_count && job->out_of_memory ? &no_memory : NULL;
}
