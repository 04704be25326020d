/* The job preview: what an editor needs to show clips as the other jobs would write them. Its
 * outputs are the pack, a description of each clip's source, and the model without animations. */
#include "convert/config.h"
#include "convert/graph/play.h"
#include "core/sort.h"
#include "pose/clip.h"
#include "scene/scene.h"

#include <math.h>

/* Below this many keys per second, the keys are taken to be key poses and not frames. */
static const double SPARSEST_FRAME_RATE = 9;
static const double USUAL_FRAME_RATE = 30;

/* The median rate of the keys of the track that has the most, or 0 if none has two. */
static double densest_key_rate(gait_job *job, const gt_animation *animation) {
    const gt_track *densest = NULL;
    for (int i = 0; i < animation->track_count; i++)
        if (!densest || animation->tracks[i].count > densest->count)
            densest = &animation->tracks[i];
    if (!densest || densest->count < 2) return 0;
    int count = densest->count - 1;
    gt_keyed *gaps = gt_job_allocate(job, (size_t)count, sizeof *gaps);
    if (!gaps) return 0;
    for (int i = 0; i < count; i++)
        gaps[i].key = (double)densest->times[i + 1] - densest->times[i];
    if (!gt_sort(&job->arena.allocator, gaps, count)) {
        gait_error error;
        gt_job_check(job, NULL, GT_NO_MEMORY(&error), &error);
    }
    return gaps[count / 2].key > 0 ? 1 / gaps[count / 2].key : 0;
}

/* The number of frames after the first. */
static double frame_steps(gait_job *job, const gt_document *document, const gt_job_clip *clip) {
    double duration = clip->summary.duration;
    double steps = clip->compiled->keys.frames.count - 1;
    if (document->scene)
        steps = duration * densest_key_rate(job, &document->scene->animations[clip->animation]);
    return round(steps > SPARSEST_FRAME_RATE * duration ? steps : duration * USUAL_FRAME_RATE);
}

static bool add_clip_sources(gait_job *job, const gt_document *document) {
    gt_tree tree = gt_tree_make(&job->arena);
    gt_tree_node *list = gt_tree_array(&tree);
    for (int i = 0; i < document->count; i++) {
        const gt_job_clip *clip = &document->clips[i];
        gt_tree_node *entry = gt_tree_push(&tree, list, gt_tree_object(&tree));
        gt_tree_set(&tree, entry, "file", gt_json_of_text(&tree, clip->file));
        gt_tree_set(&tree, entry, "clip", gt_json_of_text(&tree, gt_job_clip_pattern(job, clip)));
        gt_tree_set_whole(&tree, entry, "index", document->scene ? i : clip->animation);
        gt_tree_set(&tree, entry, "lastFrame",
                    gt_json_of_number(&tree, frame_steps(job, document, clip)));
        gt_tree_set(&tree, entry, "settings", gt_config_json(job, &tree, &clip->settings));
    }
    gt_bytes text;
    gait_error error;
    return gt_job_check(job, document->path,
                        gt_tree_print(&tree, list, GT_JSON_COMPACT, &text, &error), &error) &&
           GT_APPEND(job, job->parts, job->part_count,
                     ((gait_job_output){"clips.json", text.data, text.size}));
}

/* Without its animations the model is smaller, and is the same whatever the clips' options are. */
static bool add_bare_model(gait_job *job, gt_document *document) {
    gait_error error;
    for (int i = gait_scene_animation_count(document->scene) - 1; i >= 0; i--)
        if (!gt_job_check(job, document->path,
                          gait_scene_remove_animation(document->scene, i, &error), &error))
            return false;
    gait_save_options options;
    gait_save_options_init(&options, sizeof options);
    options.portable = 1;
    const gait_job_output *outputs = NULL;
    int count = 0;
    bool saved = gt_job_encode_scene(job, document->scene, "model.glb", &options, &outputs, &count);
    gt_document_relay_notices(job, document);
    return saved && GT_APPEND(job, job->parts, job->part_count, *outputs);
}

/* A scene gives the very bytes that the job pack writes. */
static bool add_preview_pack(gait_job *job, gt_document *document) {
    gait_job_output pack = {.name = "clips.gait"};
    if (document->scene) {
        if (!gt_document_finish_pack(job, document)) return false;
    } else if (!gt_document_add_graph(job, document) || !gt_document_describe(job, document)) {
        return false;
    }
    pack.bytes = gt_document_pack_bytes(job, document, &pack.size);
    return pack.bytes && GT_APPEND(job, job->parts, job->part_count, pack);
}

bool gt_run_preview(gait_job *job, gt_document *document) {
    return add_preview_pack(job, document) && add_clip_sources(job, document) &&
           (!document->scene || add_bare_model(job, document));
}
