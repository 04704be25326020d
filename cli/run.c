/* Runs each subcommand: gives a job its files, lends it threads, writes its output and prints its
 * results. */
#include "batch.h"
#include "messages.h"
#include "paths.h"
#include "text.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* The build makes the viewer's page (viewer/). If it could not, `viewer_lacks` says why. */
extern const char *const viewer_page[];
extern const char viewer_lacks[];

enum { LARGEST_CONFIG = 16 << 20, LARGEST_ROUTE = 256 << 20 }; /* Bytes. */

/* What the job's callbacks work with. A process runs one job at a time. */
static struct {
    request *asked;
    const command *chosen;
    char **arguments;
    /* The config's bytes, or NULL. They are kept, because a pipe can be read only once. */
    const char *config;
    size_t config_size;

    gait_draft *draft; /* The output file, once there has been something to write to it. */
    bool holds_interrupts;
} host;

static void share_among_cores(void *context, int count, void (*task)(int index, void *work),
                              void *work) {
    (void)context;
    parallel_for(count, thread_count(host.asked), task, work);
}

static bool check_write(gait_status status, const gait_error *error) {
    return status == GAIT_OK || FAIL("%s", error->message);
}

/* An interrupt waits until the draft is gone. A pipe has none, and may block for ever. */
static bool start_draft(const char *path) {
    host.holds_interrupts = is_regular_file(path) || !file_identity(path);
    if (host.holds_interrupts) interrupts_hold();
    gait_error error;
    return check_write(gait_draft_create(path, NULL, &host.draft, &error), &error);
}

/* The file is opened only once there is something to write, so an earlier failure leaves none. */
static bool write_output(void *context, const void *bytes, size_t size) {
    (void)context;
    print_messages(host.asked->job, false);
    const char *path = flag_text(host.asked, "output");
    if (!path || strcmp(path, "-") == 0) /* A failure is reported when the command ends. */
        return fwrite(bytes, 1, size, stdout) == size && !interrupted();
    if (!host.draft && !start_draft(path)) return false;
    gait_error error;
    return check_write(gait_draft_append(host.draft, bytes, size, &error), &error) &&
           !interrupted();
}

/* Keeps the output file, if there is one, only if the job succeeded. Returns the job's status, or
 * that of a failure to keep the file. */
static gait_status finish_output(gait_status status) {
    gait_error error;
    if (host.draft && status == GAIT_OK && !interrupted() &&
        !check_write(gait_draft_commit(host.draft, &error), &error))
        status = GAIT_ERROR_IO;
    gait_draft_destroy(host.draft);
    host.draft = NULL;
    if (host.holds_interrupts) interrupts_release();
    host.holds_interrupts = false;
    return status;
}

static bool finish_step(const request *asked, gait_status status) {
    print_messages(asked->job, true);
    return status == GAIT_OK;
}

/* The command reads these files itself, because they may be pipes. */
static bool add_text_file(const request *asked, gait_file_role role, const char *path,
                          size_t largest) {
    size_t size;
    const char *bytes = read_file(path, largest, &size);
    return bytes &&
           finish_step(asked, gait_job_add_file(asked->job, role, path, bytes, size, NULL));
}

/* Adds the file that a flag names, if the flag is given. */
static bool add_flagged_file(const request *asked, const char *flag, gait_file_role role,
                             size_t largest) {
    const char *path = flag_text(asked, flag);
    return !path || add_text_file(asked, role, path, largest);
}

/* Prints the notices, but leaves any errors for finish_step, so that results can come first. */
static gait_status run_job(const request *asked, const input *files, int count) {
    for (int i = 0; i < count; i++)
        gait_job_add_file(asked->job, GAIT_FILE_INPUT, files[i].path, NULL, 0, NULL);
    gait_status status = gait_job_run(asked->job, NULL);
    print_messages(asked->job, false);
    const gait_job_figures *figures = gait_job_get_figures(asked->job);
    for (int i = 0; i < figures->config_entry_count; i++)
        if (figures->config_entries_used[i]) asked->config_entries_used[i] = true;
    return finish_output(status);
}

/* Runs one job on all the files and folders of the request. */
static bool run_merged(const request *asked) {
    input_list inputs = list_inputs(asked, SCENE_FILES);
    return inputs.complete && finish_step(asked, run_job(asked, inputs.items, inputs.count));
}

static bool save_scene(const request *asked) {
    interrupts_hold();
    gait_status status = gait_job_save(asked->job, NULL);
    interrupts_release();
    return finish_step(asked, status);
}

static void print_outcome(const request *asked, const char *path, const char *more) {
    puts(for_terminal(format("%s: %s%s", path, gait_job_get_figures(asked->job)->outcome, more)));
}

static bool inspect_file(const request *asked, const input_list *inputs, int index,
                         const void *context) {
    (void)context;

    gait_status status = run_job(asked, &inputs->items[index], 1);
    const gait_job_figures *figures = gait_job_get_figures(asked->job);
    if (!flag_text(asked, "json") && figures->clips) {
        print_clips(inputs->items[index].path, figures);
        if (inputs->is_batch) putchar('\n');
    }
    return finish_step(asked, status);
}

static bool run_inspect(const request *asked) {
    input_list inputs = list_inputs(asked, SCENE_FILES " " PACK_FILES);
    return run_batch(asked, &inputs, inspect_file, NULL);
}

/* Where extract and bake put their outputs. */
typedef struct plan {
    const char *output, *sidecar; /* The sidecar may be NULL. */
    const char **names;           /* Each input's name in an output folder. */
    int files_in_each;
    bool is_batch;
} plan;

/* A path of the plan for one input: itself, or a file in it if it is a folder. */
static const char *destination(const plan *run, const char *path, int index,
                               const char *extension) {
    if (!path || !names_folder(path, run->is_batch)) return path;
    return path_join(path, format("%s%s", run->names[index], extension));
}

static void print_locked_slides(const gait_job_figures *figures) {
    for (int i = 0; i < figures->clip_count; i++) {
        const gait_clip_figures *clip = figures->clips[i];
        if (isnan(clip->locked_slide)) continue;
        puts(for_terminal(format("%s: slide %.3f before locking, %.3f after", clip->location,
                                 clip->summary->slide, clip->locked_slide)));
    }
}

static bool rewrite_file(const request *asked, const input_list *inputs, int index,
                         const void *context) {
    const plan *run = context;
    const char *path =
        destination(run, run->output, index, output_extension(&inputs->items[index]));

    const char *sidecar = destination(run, run->sidecar, index, ".json");
    if (path != run->output && !check_not_an_input(asked, inputs, path)) return false;
    if (sidecar && !check_not_an_input(asked, inputs, sidecar)) return false;
    if (sidecar != run->sidecar && !check_sidecar_path(sidecar)) return false;

    gait_job_set(asked->job, "output", path, NULL);
    if (sidecar) gait_job_set(asked->job, "sidecar", sidecar, NULL);
    if (!finish_step(asked, run_job(asked, &inputs->items[index], run->files_in_each)))
        return false;
    print_locked_slides(gait_job_get_figures(asked->job));
    const char *backup = NULL;
    if (path != run->output && !inputs->outputs && !back_up_model(path, &backup)) return false;
    bool succeeded = (path == run->output || make_folders_for(path)) &&
                     (sidecar == run->sidecar || make_folders_for(sidecar)) && save_scene(asked) &&
                     (path == run->output || !inputs->outputs || ledger_add(inputs->outputs, path));
    settle_backup(path, backup);
    if (succeeded) print_outcome(asked, path, "");

    return succeeded;
}

static void check_destination(const char *flag, const char *path, const char *extensions,
                              bool is_batch) {
    if (!names_folder(path, is_batch))
        require_extension(flag, path, extensions);
    else if (path_is(path, extensions) && !is_folder(path))
        refuse("%s %s: several inputs need a folder for their outputs, or --merge", flag, path);
}

static bool run_rewrite(const request *asked) {
    input_list inputs = list_inputs(asked, SCENE_FILES);
    bool merges = flag_text(asked, "merge");
    plan run = {.files_in_each = merges ? inputs.count : 1,
                .output = flag_text(asked, "output"),
                .sidecar = flag_text(asked, "sidecar"),
                .is_batch = inputs.is_batch && !merges};
    check_destination("-o", run.output, WRITTEN_FILES, run.is_batch);
    if (run.sidecar) check_destination("--sidecar", run.sidecar, ".json", run.is_batch);
    if (inputs.count == 0) return false;
    const char *folder = names_folder(run.output, run.is_batch) ? run.output : NULL;
    run.names = distinct_names(&inputs, merges ? 1 : inputs.count, folder, run.sidecar != NULL);
    if (merges) return inputs.complete && rewrite_file(asked, &inputs, 0, &run);
    return run_batch(asked, &inputs, rewrite_file, &run);
}

static bool run_extract(const request *asked) {
    const char *path = flag_text(asked, "output");
    bool drops_motion = path_is(path, ".bvh") && !flag_text(asked, "sidecar");
    for (int i = 0; drops_motion && i < asked->file_count; i++)
        if (same_file(path, asked->files[i]))
            return FAIL(
                "%s: BVH has no place for the motion, so replacing this input would lose it; "
                "add --sidecar OUT.json, or write another file",
                path);
    if (!run_rewrite(asked)) return false;
    if (drops_motion)
        notice("%s: BVH has no place for the motion; --sidecar OUT.json keeps it", path);
    return true;
}

/* Runs trace or curve. */
static bool run_plot(const request *asked) {
    const char *path = flag_text(asked, "output");
    if (path && *path_extension(path)) require_extension("-o", path, ".csv .svg");
    return run_merged(asked);
}

static bool run_pack(const request *asked) {
    const char *path = flag_text(asked, "output");
    require_extension("-o", path, PACK_FILES);
    if (!run_merged(asked)) return false;
    print_pack(path, gait_job_get_figures(asked->job));
    if (flag_text(asked, "cast")) print_cast(gait_job_get_figures(asked->job)->pack);
    return true;
}

static bool run_drive(const request *asked) {
    const char *path = flag_text(asked, "output");
    require_extension("-o", path, WRITTEN_FILES);
    const char *route = flag_text(asked, "path");
    const char *stick = flag_text(asked, "stick");
    if (!!route + !!stick + !!flag_text(asked, "parameters") != 1)
        refuse("give either --path ROUTE.csv or --stick STICK.csv, or --parameters for a graph");
    if (!add_flagged_file(asked, "path", GAIT_FILE_ROUTE, LARGEST_ROUTE) ||
        !add_flagged_file(asked, "stick", GAIT_FILE_STICK, LARGEST_ROUTE) || !run_merged(asked) ||
        !save_scene(asked))
        return false;
    print_outcome(asked, path, "");
    return true;
}

static bool run_view(const request *asked) {
    const char *path = flag_text(asked, "output");
    require_extension("-o", path, ".html .htm");
    if (*viewer_lacks)
        return FAIL("this gait has no viewer: %s. In its source folder, `make viewer` installs "
                    "what is missing and builds it",
                    viewer_lacks);
    if (!run_merged(asked)) return false;
    print_outcome(asked, path, "; open it in a browser");
    return true;
}

static bool (*const RUNNERS[])(const request *asked) = {
    [GAIT_JOB_INSPECT] = run_inspect, [GAIT_JOB_EXTRACT] = run_extract,
    [GAIT_JOB_BAKE] = run_rewrite,    [GAIT_JOB_TRACE] = run_plot,
    [GAIT_JOB_CURVE] = run_plot,      [GAIT_JOB_PACK] = run_pack,
    [GAIT_JOB_DRIVE] = run_drive,     [GAIT_JOB_VIEW] = run_view};

static gait_status add_config(const request *asked) {
    if (!host.config) return GAIT_OK;
    return gait_job_add_file(asked->job, GAIT_FILE_CONFIG, flag_text(asked, "config"), host.config,
                             host.config_size, NULL);
}

static bool run_with_config(const command *chosen, request *asked) {
    const char *path = flag_text(asked, "config");
    if (path) host.config = read_file(path, LARGEST_CONFIG, &host.config_size);
    if (path && (!host.config || !finish_step(asked, add_config(asked)))) return false;
    if (!add_flagged_file(asked, "graph", GAIT_FILE_GRAPH, LARGEST_CONFIG) ||
        !add_flagged_file(asked, "parameters", GAIT_FILE_PARAMETERS, LARGEST_ROUTE))
        return false;
    asked->config_entries_used =
        allocate_shared((size_t)gait_job_get_figures(asked->job)->config_entry_count);
    if (!RUNNERS[chosen->kind](asked)) return false;
    gait_job_report_unused_config(asked->job, asked->config_entries_used);
    return finish_step(asked, GAIT_OK);
}

/* Gives a request a job, and reads the command line into both. */
static void start_job(request *asked) {
    gait_job_host services;
    gait_job_host_init(&services, sizeof services);
    services.parallel_for = share_among_cores;
    services.write = write_output;
    services.page = viewer_page;
    gait_error error;
    if (gait_job_create(host.chosen->kind, &services, NULL, &asked->job, &error) != GAIT_OK)
        exit(exit_code(FAIL("%s", error.message)));
    parse_arguments(host.chosen, host.arguments, asked);
}

static void renew_job(void) {
    gait_job_destroy(host.asked->job);
    request fresh = {0};
    start_job(&fresh);
    add_config(&fresh); /* If memory runs out, the job keeps that error for its run. */
    skip_messages(fresh.job);
    host.asked->job = fresh.job;
}

bool run_command(const command *chosen, char **arguments) {
    static request asked;
    asked.renew_job = renew_job;
    host.asked = &asked;
    host.chosen = chosen;
    host.arguments = arguments;
    report_usage_of(chosen->name);
    start_job(&asked);
    bool succeeded = run_with_config(chosen, &asked);
    gait_job_destroy(asked.job);
    return succeeded;
}
