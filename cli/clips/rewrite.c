#include "clips/rewrite.h"

#include "base/report.h"
#include "base/signals.h"
#include "files/batch.h"
#include "files/destinations.h"
#include "files/paths.h"
#include "text/escape.h"
#include "text/numbers.h"

#include <gait/io.h>

#include <string.h>

static const char LOOP_SUFFIX[] = "-loop";

typedef struct plan {
    rewrite_step *step;
    const char *output, *sidecar; /* NULL: no sidecar */
    const char **names;           /* each input's name in an output folder */
    int files_in_each;
    bool is_batch;
} plan;

static const option options[] = {
    {"output", OPTION_PATH, "OUT",
     "A .glb, .gltf, .vrm, .vrma or .bvh file; or a folder, which gets a .glb for each input, or a "
     "VRM file for each of those.",
     .letter = 'o', .required = true},
    {"name", OPTION_TEXT, "NAME", .help = "The name of the resulting clip, if there is only one."},
    {"merge", OPTION_SWITCH,
     .help = "Write one file: the first input's character, with the clips of all."},
    {"loop-suffix", OPTION_SWITCH, .help = "End the names of cycles in \"-loop\", for Godot."},
    {0}};

const option_group rewrite_options = {"Options", options};

bool clip_replace(gait_scene *scene, const clip *old, int replacement) {
    gait_error error;
    gait_status status = gait_scene_replace_animation(scene, old->animation, replacement, &error);
    if (status == GAIT_OK)
        status = gait_scene_rename_animation(scene, old->animation, clip_title(old), &error);
    return clip_check(old, status, &error);
}

const char *describe_clips(const tally *tallies) {
    const char *text = NULL;
    for (const tally *each = tallies; each->fate; each++) {
        if (each->count == 0) continue;
        text = text ? format("%s, %d %s", text, each->count, each->fate)
                    : format("%s %s", counted(each->count, "clip"), each->fate);
    }
    return text ? text : "no clips";
}

static bool add_loop_suffix(gait_scene *scene, const clip *of) {
    const char *name = gait_scene_animation_name(scene, of->animation);
    size_t length = strlen(name), suffix = strlen(LOOP_SUFFIX);
    if (!of->summary.loops ||
        (length >= suffix && strcmp(name + length - suffix, LOOP_SUFFIX) == 0))
        return true;
    gait_error error;
    name = format("%s%s", name, LOOP_SUFFIX);
    return clip_check(of, gait_scene_rename_animation(scene, of->animation, name, &error), &error);
}

/* A BVH file holds one clip. */
static bool keep_only_clip(document *opened) {
    if (opened->count > 1)
        return FAIL("%s: a BVH file holds one clip, and here are %d; choose one with --clip",
                    opened->path, opened->count);
    for (int i = gait_scene_animation_count(opened->scene) - 1; i >= 0; i--)
        if (i != opened->clips[0].animation) gait_scene_remove_animation(opened->scene, i, NULL);
    return true;
}

/* --format is for the chosen clips; the others pass through as they are. */
static void limit_format(const document *opened, gait_save_options *how) {
    int *chosen = allocate((size_t)opened->count, sizeof *chosen);
    for (int i = 0; i < opened->count; i++)
        chosen[i] = opened->clips[i].animation;
    how->format_animations = chosen;
    how->format_animation_count = (size_t)opened->count;
}

static bool save(document *opened, const request *asked, const char *path, const char *sidecar) {
    if (path_is(path, ".bvh") && !keep_only_clip(opened)) return false;
    gait_save_options how;
    gait_save_options_init(&how, sizeof how);
    how.sidecar = sidecar;
    if (!path_is(path, ".bvh")) limit_format(opened, &how);
    if (setting_equals(&asked->flags, "format", "flutter3d"))
        how.motion_format = GAIT_MOTION_FORMAT_FLUTTER3D;
    gait_error error;
    interrupts_hold();
    gait_status status = gait_scene_save(opened->scene, path, &how, &error);
    interrupts_release();
    return check(NULL, status, &error);
}

static bool change(document *opened, const request *asked, rewrite_step *step,
                   const char **outcome) {
    if (setting_find(&asked->flags, "name") && opened->count > 1)
        refuse("%s: --name is for one clip, and here are %d; choose one with --clip", opened->path,
               opened->count);
    if (!document_analyze(opened, asked) || !step(opened, asked, outcome)) return false;
    for (int i = 0; i < opened->count && setting_on(&asked->flags, "loop-suffix"); i++)
        if (!add_loop_suffix(opened->scene, &opened->clips[i])) return false;
    document_tell_notices(opened);
    return true;
}

/* A path of the plan for one input: itself, or a file in it if it is a folder. */
static const char *destination(const plan *run, const char *path, int index,
                               const char *extension) {
    if (!path || !names_folder(path, run->is_batch)) return path;
    return path_join(path, format("%s%s", run->names[index], extension));
}

static bool rewrite_file(const request *asked, const input_list *inputs, int index,
                         const void *context) {
    const plan *run = context;
    const char *path =
        destination(run, run->output, index, output_extension(&inputs->items[index]));
    const char *outcome = "";
    const char *sidecar = destination(run, run->sidecar, index, ".json");
    if (path != run->output && !spares_inputs(asked, inputs, path)) return false;
    if (sidecar && !spares_inputs(asked, inputs, sidecar)) return false;
    if (sidecar != run->sidecar && !spares_other_json(sidecar)) return false;

    document opened;
    bool succeeded = document_open(&opened, asked, &inputs->items[index], run->files_in_each) &&
                     change(&opened, asked, run->step, &outcome) &&
                     (path == run->output || make_folders_for(path)) &&
                     (sidecar == run->sidecar || make_folders_for(sidecar)) &&
                     save(&opened, asked, path, sidecar) &&
                     (path == run->output || !inputs->outputs || ledger_add(inputs->outputs, path));
    if (succeeded) puts(for_terminal(format("%s: %s", path, outcome)));
    document_close(&opened);
    return succeeded;
}

static void check_destination(const char *flag, const char *path, const char *extensions,
                              bool is_batch) {
    if (!names_folder(path, is_batch))
        require_extension(flag, path, extensions);
    else if (path_is(path, extensions) && !is_folder(path))
        refuse("%s %s: several inputs need a folder for their outputs, or --merge", flag, path);
}

bool run_rewrite(const request *asked, rewrite_step *step) {
    input_list inputs = list_inputs(asked, SCENE_FILES);
    bool merges = setting_on(&asked->flags, "merge");
    plan run = {.step = step,
                .files_in_each = merges ? inputs.count : 1,
                .output = setting_text(&asked->flags, "output"),
                .sidecar = setting_text(&asked->flags, "sidecar"),
                .is_batch = inputs.is_batch && !merges};
    check_destination("-o", run.output, WRITTEN_FILES, run.is_batch);
    if (run.sidecar) check_destination("--sidecar", run.sidecar, ".json", run.is_batch);
    if (inputs.count == 0) return false;
    const char *folder = names_folder(run.output, run.is_batch) ? run.output : NULL;
    run.names = distinct_names(&inputs, merges ? 1 : inputs.count, folder, run.sidecar != NULL);
    if (merges) return inputs.complete && rewrite_file(asked, &inputs, 0, &run);
    return run_batch(asked, &inputs, rewrite_file, &run);
}
