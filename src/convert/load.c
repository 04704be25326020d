/* Opens a job's inputs as a document: loads and merges scenes, or loads a pack, and chooses the
 * clips to work on. */
#include "convert/retarget.h"

#include "core/scalar.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* A file is used alone, or merged with others as their character or for its clips. */
typedef enum file_role { FILE_ALONE, FILE_CHARACTER, FILE_CLIPS } file_role;

/* Finds a clip as gait_scene_find_animation does: it accepts "#N", and a failure suggests the
 * nearest names. */
typedef bool clip_finder(const void *owner, const char *name, int *index, gait_error *error);

const char *gt_job_clip_location(gait_job *job, const gt_job_clip *clip) {
    if (strcmp(clip->name, gt_file_stem(job, clip->file)) == 0)
        return clip->file; /* The file names it already. */
    if (!*clip->name) return gt_job_format(job, "%s: clip #%d", clip->file, clip->animation);
    return gt_job_format(job, "%s: clip \"%s\"", clip->file, clip->name);
}

const char *gt_job_clip_title(const gt_job_clip *clip) {
    const char *given = gt_setting_text(&clip->settings, "name");
    return given ? given : clip->name;
}

/* A name such as "walk (2)" may come from merging, and changes when the other "walk" goes. */
const char *gt_job_clip_pattern(gait_job *job, const gt_job_clip *clip) {
    if (*clip->name && !clip->shares_name && !strpbrk(clip->name, "*?[\\#(")) return clip->name;
    return gt_job_format(job, "#%d", clip->index_in_file);
}

void gt_document_relay_notices(gait_job *job, gt_document *document) {
    while (gait_scene_notice(document->scene, document->notices_relayed))
        gt_job_relay(job, document->path, GAIT_OK,
                     gait_scene_notice(document->scene, document->notices_relayed++));
}

bool gt_job_clip_check(gait_job *job, const gt_job_clip *clip, gait_status status,
                       const gait_error *error) {
    return gt_job_check(job, status == GAIT_OK ? NULL : gt_job_clip_location(job, clip), status,
                        error);
}

const char *gt_source_name(gait_source source) {
    if (source == GAIT_SOURCE_NONE) return "none";
    return source == GAIT_SOURCE_ROOT ? "root" : "contacts";
}

/* With `by_title`, the name that a config gives to the clip matches too. */
static bool is_named(const gt_job_clip *clip, const char *name, bool by_title) {
    return strcmp(clip->name, name) == 0 ||
           (by_title && strcmp(gt_job_clip_title(clip), name) == 0);
}

int gt_document_find(const gt_document *document, const char *name) {
    for (int i = 0; i < document->count; i++)
        if (is_named(&document->clips[i], name, true)) return i;
    for (int i = 0; name[0] == '#' && i < document->count; i++)
        if (document->clips[i].animation == strtol(name + 1, NULL, 10)) return i;
    return GAIT_NONE;
}

static bool choose_clips(gait_job *job, gt_document *document, const gt_settings *settings,
                         clip_finder *find, const void *owner) {
    if (!gt_setting_find(settings, "clip")) return true;
    /* The job's own option `name` is ignored here, because it would match every clip. */
    bool by_title = !gt_setting_find(settings, "name");
    bool *chosen = gt_job_allocate(job, (size_t)document->count, sizeof *chosen);
    if (!chosen) return false;
    for (const gt_setting *setting = settings->items;
         setting && setting < settings->items + settings->count; setting++) {
        if (!gt_setting_is(setting, "clip")) continue;
        int index = GAIT_NONE;
        for (int i = 0; i < document->count; i++)
            if (is_named(&document->clips[i], setting->text, by_title)) {
                index = i;
                chosen[i] = true;
            }
        gait_error error;
        if (index == GAIT_NONE && !find(owner, setting->text, &index, &error))
            return gt_job_check(job, document->path, error.status, &error);
        chosen[index] = true;
    }
    int kept = 0;
    for (int i = 0; i < document->count; i++)
        if (chosen[i]) document->clips[kept++] = document->clips[i];
    document->count = kept;
    return true;
}

bool gt_is_rotated_on_loading(const char *path) {
    return gt_file_is(path, ".bvh");
}

static void set_bvh_options(const gt_settings *given, gait_load_options *options) {
    /* If both `scale` and `height` are set, the later one wins, because it comes from the more
     * specific part of the config. */
    const gt_setting *scale = gt_setting_find(given, "scale");
    const gt_setting *height = gt_setting_find(given, "height");
    if (scale && (!height || scale > height))
        options->scale = scale->numbers[0];
    else if (height)
        options->height = height->numbers[0];
    const gt_setting *up = gt_setting_find(given, "up");
    if (up) options->up = (gait_dvec3){up->numbers[0], up->numbers[1], up->numbers[2]};
    options->keep_first_frame = gt_setting_on(given, "keepFirstFrame");
}

static bool shows_meshes(gait_job_kind kind) {
    return kind != GAIT_JOB_INSPECT && kind != GAIT_JOB_TRACE && kind != GAIT_JOB_CURVE &&
           kind != GAIT_JOB_PACK;
}

/* The takes of an FBX file are always tidied. Those of a glTF are tidied only when it is merged
 * with others, because otherwise it keeps every name and index. */
static bool load_scene(gait_job *job, const gt_job_file *file, file_role role, gait_scene **scene) {
    const char *path = file->path;
    if (gt_file_is(path, ".gait"))
        return GT_JOB_FAIL(
            job, "%s: a pack is compiled for playing; give the files that it was made from", path);
    gt_settings given = gt_config_settings(job, path, NULL);
    gait_load_options options;
    gait_load_options_init(&options, sizeof options);
    options.asset_root = gt_setting_text(&given, "assetRoot");
    options.skip_textures = role == FILE_CLIPS || !shows_meshes(job->kind);
    if (gt_is_rotated_on_loading(path)) set_bvh_options(&given, &options);

    gait_error error;
    gait_status status =
        file->bytes ? gait_scene_load_memory(file->bytes, file->size, path, job->host.side_files,
                                             &options, &job->arena.allocator, scene, &error)
                    : gait_scene_load(path, &options, &job->arena.allocator, scene, &error);
    if (!gt_job_check(job, NULL, status, &error)) return false;

    for (const gait_option *row = gt_bvh_options; row->name; row++)
        if (!gt_is_rotated_on_loading(path) && gt_setting_find(&job->options, row->name))
            GT_NOTICE(job, "%s: `%s` is for BVH files only, and leaves this one as it is", path,
                      row->name);
    if (gt_file_is(path, ".fbx")) return gt_tidy_takes(job, *scene, path, role != FILE_CLIPS);
    return role == FILE_ALONE || gt_tidy_takes(job, *scene, path, role == FILE_CHARACTER);
}

/* Marks the clips from `first` on that have the name of another of them. */
static void mark_shared_names(gt_document *document, int first) {
    for (int i = first; i < document->count; i++)
        for (int j = first; j < document->count && !document->clips[i].shares_name; j++)
            document->clips[i].shares_name =
                i != j && strcmp(document->clips[i].name, document->clips[j].name) == 0;
}

/* Takes the clips from `first` on whose settings say `remove` out of the list and the scene. */
static bool remove_clips(gait_job *job, gt_document *document, int first) {
    int kept = first;
    for (int i = first; i < document->count; i++) {
        gt_job_clip clip = document->clips[i];
        gait_error error;
        if (!gt_setting_on(&clip.settings, "remove")) {
            clip.animation = kept;
            document->clips[kept++] = clip;
        } else if (!gt_job_clip_check(job, &clip,
                                      gait_scene_remove_animation(document->scene, kept, &error),
                                      &error)) {
            return false;
        }
    }
    document->count = kept;
    return true;
}

/* Adds the animations that have no clip yet, as clips of that file. */
static bool list_clips(gait_job *job, gt_document *document, const char *file) {
    int first = document->count;
    while (document->count < gait_scene_animation_count(document->scene)) {
        gt_job_clip found = {
            .file = file, .animation = document->count, .index_in_file = document->count - first};
        found.name =
            gt_job_format(job, "%s", gait_scene_animation_name(document->scene, found.animation));
        found.settings = gt_config_clip_settings(job, file, found.name, found.index_in_file);
        if (!GT_APPEND(job, document->clips, document->count, found)) return false;
    }
    /* Only editors ask for patterns, and the comparison is quadratic. */
    if (job->kind == GAIT_JOB_VIEW || job->kind == GAIT_JOB_PREVIEW)
        mark_shared_names(document, first);
    return !job->out_of_memory && remove_clips(job, document, first);
}

static bool find_animation(const void *scene, const char *name, int *index, gait_error *error) {
    return gait_scene_find_animation(scene, name, index, error) == GAIT_OK;
}

bool gt_job_load_clips(gait_job *job, const gt_job_file *file, gait_scene **clips) {
    return load_scene(job, file, FILE_CLIPS, clips);
}

static bool merge_file(gait_job *job, gt_document *document, const gt_job_file *input) {
    const char *file = input->path;
    gait_scene *clips = NULL;
    bool merged =
        gt_job_load_clips(job, input, &clips) && gt_job_merge(job, document->scene, clips, file);
    for (int i = 0; gait_scene_notice(clips, i); i++)
        gt_job_relay(job, file, GAIT_OK, gait_scene_notice(clips, i));
    gait_scene_destroy(clips);
    return list_clips(job, document, file) && merged;
}

static bool open_scenes(gait_job *job, gt_document *document) {
    int count = job->input_count;
    if (!load_scene(job, job->inputs, count > 1 ? FILE_CHARACTER : FILE_ALONE, &document->scene))
        return false;
    gt_document_relay_notices(job, document);
    if (!list_clips(job, document, document->path)) return false;
    bool merged = true;
    for (int i = 1; i < count && gt_job_progress(job, "load", i, count); i++)
        merged &= merge_file(job, document, &job->inputs[i]);
    gt_document_relay_notices(job, document);
    if (!merged || !gt_job_is_ok(job)) return false;
    return choose_clips(job, document, &job->options, find_animation, document->scene);
}

static double distance(gait_delta a, gait_delta b) {
    return gt_hypot(gt_hypot(b.x - a.x, b.z - a.z), b.y - a.y);
}

static void summarise_motion(const gait_motion *motion, gait_summary *summary) {
    const gait_delta *keys;
    int count = gait_motion_keys(motion, NULL, &keys);
    for (int i = 1; i < count; i++)
        summary->path_length += distance(keys[i - 1], keys[i]);
    gait_delta cycle = gait_delta_between(keys[0], keys[count - 1]);
    double length = distance((gait_delta){0}, cycle);
    summary->source = GAIT_SOURCE_ROOT;
    summary->reason = "the pack holds its motion";
    summary->cycle_offset = (gait_dvec3){cycle.x, cycle.y, cycle.z};
    summary->cycle_distance = length;
    summary->cycle_rotation = cycle.yaw;
    summary->extracts_rotation = cycle.yaw != 0;
    if (summary->duration > 0) summary->average_speed = length / summary->duration;
    if (length > 0)
        summary->travel_direction =
            (gait_dvec3){cycle.x / length, cycle.y / length, cycle.z / length};
}

/* A pack keeps what playing needs, but not how it was found, so some figures are NaN. */
static gait_summary summarise(const gait_clip *compiled, int index) {
    gait_summary summary = {.size = sizeof summary,
                            .reason = "the pack holds no motion for it",
                            .from = gait_clip_from(compiled),
                            .to = gait_clip_to(compiled),
                            .duration = gait_clip_to(compiled) - gait_clip_from(compiled),
                            .character_height = gait_skeleton_height(gait_clip_skeleton(compiled)),
                            .up_axis = {0, 1, 0},
                            .seam = NAN,
                            .slide = NAN,
                            .confidence = NAN,
                            .root_node = gait_clip_root(compiled),
                            .character_node = GAIT_NONE,
                            .loops = gait_clip_loops(compiled),
                            .stored = true,
                            .animation = index};
    if (gait_clip_motion(compiled)) summarise_motion(gait_clip_motion(compiled), &summary);
    return summary;
}

static bool find_clip(const void *pack, const char *name, int *index, gait_error *error) {
    const gait_clip *found;
    if (gait_pack_find_clip(pack, name, &found, error) != GAIT_OK) return false;
    for (*index = 0; gait_pack_clip(pack, *index) != found; ++*index) {
    }
    return true;
}

static void report_unused_options(gait_job *job, const char *path) {
    const gait_option *const tables[] = {gt_compile_options, gt_extraction_options, gt_bvh_options};
    int count = 0;
    for (int i = 0; i < GT_COUNT(tables); i++)
        for (const gait_option *row = tables[i]; row->name; row++) {
            if (!gt_setting_find(&job->options, row->name)) continue;
            if (count++ == 0)
                GT_NOTICE(job, "%s: a pack is compiled already, so this has no effect:", path);
            gt_job_append_mention(job, row->name);
        }
}

static bool open_pack(gait_job *job, gt_document *document) {
    const char *path = document->path;
    gt_job_file file = job->inputs[0];
    gait_error error;
    if (!gt_job_read(job, &file) ||
        !gt_job_check(
            job, path,
            gait_pack_load(file.bytes, file.size, &job->arena.allocator, &document->pack, &error),
            &error))
        return false;
    report_unused_options(job, path);
    for (int i = 0; i < gait_pack_clip_count(document->pack); i++) {
        gt_job_clip found = {.file = path,
                             .animation = i,
                             .index_in_file = i,
                             .compiled = gait_pack_clip(document->pack, i)};
        found.name = gait_clip_name(found.compiled);
        found.settings = gt_config_clip_settings(job, path, found.name, i);
        if (gt_setting_on(&found.settings, "remove")) continue;
        found.summary = summarise(found.compiled, i);
        if (!GT_APPEND(job, document->clips, document->count, found)) return false;
    }
    return choose_clips(job, document, &job->options, find_clip, document->pack);
}

bool gt_document_open(gait_job *job, gt_document *document, bool needs_scene) {
    document->path = job->inputs[0].path;
    if (!gt_job_progress(job, "load", 0, job->input_count)) return false;
    bool is_pack = job->input_count == 1 && gt_file_is(document->path, ".gait");
    if (!(is_pack && !needs_scene ? open_pack(job, document) : open_scenes(job, document)))
        return false;
    for (int i = 0; i < document->count; i++) {
        gt_job_clip *clip = &document->clips[i];
        clip->figures = gt_job_allocate(job, 1, sizeof *clip->figures);
        if (!clip->figures) return false;
        clip->figures->locked_slide = NAN;
    }
    return gt_job_progress(job, "load", job->input_count, job->input_count);
}

void gt_document_close(gt_document *document) {
    for (int i = 0; i < document->count; i++)
        gait_analysis_destroy(document->clips[i].analysis);
    gait_pack_destroy(document->pack);
    gait_scene_destroy(document->scene);
    *document = (gt_document){0};
}
