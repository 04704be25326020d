/* The figures that a job gives for each clip, and the job inspect, which writes them as JSON.
 * Scripts rely on its keys: add to them, but change none. */
#include "convert/retarget.h"
#include "scene/curves.h"

#include <math.h>

/* Contacts are added in order of time. */
static bool add_contact(gait_job *job, gait_clip_figures *figures, int node, const char *name,
                        gait_contact_interval contact) {
    int index = 0;
    while (index < figures->foot_count && figures->feet[index].node != node)
        index++;
    if (index == figures->foot_count &&
        !GT_APPEND(job, figures->feet, figures->foot_count,
                   ((gait_foot_figures){.node = node, .name = name})))
        return false;
    return GT_APPEND(job, figures->feet[index].contacts, figures->feet[index].contact_count,
                     contact);
}

static double rise_of(const gait_summary *summary) {
    gait_dvec3 offset = summary->cycle_offset;
    gait_dvec3 up = summary->up_axis;
    double rise = offset.x * up.x + offset.y * up.y + offset.z * up.z;
    return fabs(rise) > 1e-9 * summary->character_height ? rise : 0;
}

static const char *scene_node(gait_job *job, const gait_scene *scene, int node) {
    return gt_name_or_number(job, gait_scene_node_name(scene, node), node);
}

static const char *joint_label(gait_job *job, const gait_clip *compiled, int joint) {
    return gt_name_or_number(job, gait_skeleton_joint_name(gait_clip_skeleton(compiled), joint),
                             joint);
}

static bool describe_analysed(gait_job *job, const gait_scene *scene, const gt_job_clip *clip) {
    gait_clip_figures *figures = clip->figures;
    figures->character_node = scene_node(job, scene, clip->summary.character_node);
    figures->root_node = scene_node(job, scene, clip->summary.root_node);
    const char **names =
        (const char **)gt_job_allocate(job, (size_t)clip->summary.contact_count, sizeof *names);
    if (!names) return false;
    for (int i = 0; i < clip->summary.contact_count; i++)
        names[i] = gt_job_format(job, "%s", scene_node(job, scene, clip->summary.contact_nodes[i]));
    figures->contact_nodes = names;
    /* Baking a root bone adds nodes, which may move the scene's own copies of these names. */
    if (figures->character_node)
        figures->character_node = gt_job_format(job, "%s", figures->character_node);
    if (figures->root_node) figures->root_node = gt_job_format(job, "%s", figures->root_node);
    for (int i = 0;; i++) {
        gait_contact_interval contact;
        int node = gait_analysis_footfall(clip->analysis, i, &contact.plant, &contact.lift);
        if (node == GAIT_NONE) return true;
        if (!add_contact(job, figures, node, gt_job_format(job, "%s", scene_node(job, scene, node)),
                         contact))
            return false;
    }
}

static bool describe_packed(gait_job *job, gt_job_clip *clip) {
    gait_clip_figures *figures = clip->figures;
    figures->root_node = joint_label(job, clip->compiled, clip->summary.root_node);
    for (int i = 0; i < gait_clip_footfall_count(clip->compiled); i++) {
        gait_contact_interval contact;
        int joint = gait_clip_footfall(clip->compiled, i, &contact.plant, &contact.lift);
        if (!add_contact(job, figures, joint, joint_label(job, clip->compiled, joint), contact))
            return false;
    }
    for (int i = 0; i < figures->foot_count; i++)
        if (!GT_APPEND(job, figures->contact_nodes, clip->summary.contact_count,
                       figures->feet[i].name))
            return false;
    return true;
}

bool gt_document_describe(gait_job *job, gt_document *document) {
    const gait_clip_figures **all = (const gait_clip_figures **)gt_job_allocate(
        job, (size_t)document->count, sizeof(const gait_clip_figures *));
    if (!all) return false;
    for (int i = 0; i < document->count; i++) {
        gt_job_clip *each = &document->clips[i];
        each->figures->name = gt_job_clip_title(each);
        each->figures->location = gt_job_clip_location(job, each);
        each->figures->summary = &each->summary;
        each->figures->rise = rise_of(&each->summary);
        each->figures->compiled = each->compiled;
        if (!(document->scene ? describe_analysed(job, document->scene, each)
                              : describe_packed(job, each)))
            return false;
        all[i] = each->figures;
    }
    job->figures.clips = all;
    job->figures.clip_count = document->count;
    job->figures.pack = document->pack;
    return gt_job_is_ok(job);
}

static gt_tree_node *vector_json(gt_tree *tree, gait_dvec3 vector) {
    gt_tree_node *list = gt_tree_array(tree);
    gt_tree_push(tree, list, gt_json_of_number(tree, vector.x));
    gt_tree_push(tree, list, gt_json_of_number(tree, vector.y));
    gt_tree_push(tree, list, gt_json_of_number(tree, vector.z));
    return list;
}

static gt_tree_node *foot_json(gt_tree *tree, const gait_foot_figures *foot) {
    gt_tree_node *entry = gt_tree_object(tree);
    gt_tree_node *plants = gt_tree_array(tree);
    gt_tree_node *lifts = gt_tree_array(tree);
    for (int i = 0; i < foot->contact_count; i++) {
        gt_tree_push(tree, plants, gt_json_of_number(tree, foot->contacts[i].plant));
        gt_tree_push(tree, lifts, gt_json_of_number(tree, foot->contacts[i].lift));
    }
    gt_tree_set(tree, entry, "node", gt_json_of_text(tree, foot->name));
    gt_tree_set(tree, entry, "plants", plants);
    gt_tree_set(tree, entry, "lifts", lifts);
    return entry;
}

static gt_tree_node *feet_json(gt_tree *tree, const gait_clip_figures *figures) {
    gt_tree_node *list = gt_tree_array(tree);
    for (int i = 0; i < figures->foot_count; i++)
        gt_tree_push(tree, list, foot_json(tree, &figures->feet[i]));
    return list;
}

static gt_tree_node *contacts_json(gt_tree *tree, const gait_clip_figures *figures) {
    gt_tree_node *list = gt_tree_array(tree);
    for (int i = 0; i < figures->summary->contact_count; i++)
        gt_tree_push(tree, list, gt_json_of_text(tree, figures->contact_nodes[i]));
    return list;
}

static gt_tree_node *clip_json(gt_tree *tree, const gait_clip_figures *figures) {
    const gait_summary *summary = figures->summary;
    gt_tree_node *entry = gt_tree_object(tree);
    gt_tree_set(tree, entry, "name", gt_json_of_text(tree, figures->name));
    gt_tree_set(tree, entry, "source", gt_json_of_text(tree, gt_source_name(summary->source)));
    gt_tree_set(tree, entry, "reason", gt_json_of_text(tree, summary->reason));
    gt_tree_set(tree, entry, "from", gt_json_of_number(tree, summary->from));
    gt_tree_set(tree, entry, "to", gt_json_of_number(tree, summary->to));
    gt_tree_set(tree, entry, "duration", gt_json_of_number(tree, summary->duration));
    gt_tree_set(tree, entry, "characterHeight", gt_json_of_number(tree, summary->character_height));
    gt_tree_set(tree, entry, "characterNode", gt_json_of_text(tree, figures->character_node));
    gt_tree_set(tree, entry, "rootNode", gt_json_of_text(tree, figures->root_node));
    gt_tree_set(tree, entry, "contactNodes", contacts_json(tree, figures));
    gt_tree_set(tree, entry, "upAxis", vector_json(tree, summary->up_axis));
    gt_tree_set(tree, entry, "travelDirection", vector_json(tree, summary->travel_direction));
    gt_tree_set(tree, entry, "extractsRotation", gt_tree_boolean(tree, summary->extracts_rotation));
    gt_tree_set(tree, entry, "loops", gt_tree_boolean(tree, summary->loops));
    gt_tree_set(tree, entry, "cycleOffset", vector_json(tree, summary->cycle_offset));
    gt_tree_set(tree, entry, "cycleDistance", gt_json_of_number(tree, summary->cycle_distance));
    gt_tree_set(tree, entry, "cycleRotation", gt_json_of_number(tree, summary->cycle_rotation));
    gt_tree_set(tree, entry, "rise", gt_json_of_number(tree, figures->rise));
    gt_tree_set(tree, entry, "averageSpeed", gt_json_of_number(tree, summary->average_speed));
    gt_tree_set(tree, entry, "pathLength", gt_json_of_number(tree, summary->path_length));
    gt_tree_set(tree, entry, "stored", gt_tree_boolean(tree, summary->stored));
    gt_tree_set(tree, entry, "seam", gt_json_of_number(tree, summary->seam));
    gt_tree_set(tree, entry, "slide", gt_json_of_number(tree, summary->slide));
    gt_tree_set(tree, entry, "confidence", gt_json_of_number(tree, summary->confidence));
    gt_tree_set(tree, entry, "notice", gt_json_of_text(tree, summary->notice));
    gt_tree_set(tree, entry, "feet", feet_json(tree, figures));
    return entry;
}

static bool list_curve_names(gait_job *job, const gt_document *document, const gt_job_clip *clip,
                             gt_tree *tree, gt_tree_node *list) {
    if (!document->scene) {
        const gait_skeleton *skeleton = gait_clip_skeleton(clip->compiled);
        for (int i = 0; i < gait_clip_curve_count(clip->compiled); i++) {
            const char *name =
                gait_skeleton_curve_name(skeleton, gait_clip_curve(clip->compiled, i));
            gt_tree_push(tree, list, gt_json_of_text(tree, name));
        }
        return true;
    }
    gt_scene_curves curves;
    gait_error error;
    gait_status status = gt_list_curves(&document->scene->animations[clip->animation], 1,
                                        &job->arena, &curves, &error);
    for (int i = 0; i < curves.count; i++)
        gt_tree_push(tree, list, gt_json_of_text(tree, curves.items[i].target.name));
    return gt_job_clip_check(job, clip, status, &error);
}

static bool check_slide(gait_job *job, const gt_document *document, double limit) {
    bool all = true;
    for (int i = 0; i < document->count; i++) {
        const gt_job_clip *each = &document->clips[i];
        if (isnan(each->summary.slide) && isfinite(limit))
            return GT_JOB_FAIL(
                job, "%s: a pack does not record slide; check the files that it was made from",
                document->path);
        if (each->summary.slide > limit)
            all = GT_JOB_FAIL(
                job, "%s: clip \"%s\": the feet slide %.3g heights a second; `maxSlide` is %g",
                document->path, gt_job_clip_title(each), each->summary.slide, limit);
    }
    return all;
}

static bool write_json(gait_job *job, const gt_document *document) {
    gt_tree tree = gt_tree_make(&job->arena);
    gt_tree_node *root = gt_tree_object(&tree);
    gt_tree_set(&tree, root, "file", gt_json_of_text(&tree, document->path));
    gt_tree_node *clips = gt_tree_set(&tree, root, "clips", gt_tree_array(&tree));
    for (int i = 0; i < document->count; i++) {
        const gt_job_clip *each = &document->clips[i];
        gt_tree_node *entry = gt_tree_push(&tree, clips, clip_json(&tree, each->figures));
        gt_tree_node *curves = gt_tree_set(&tree, entry, "curves", gt_tree_array(&tree));
        if (!list_curve_names(job, document, each, &tree, curves)) return false;
    }
    gt_bytes text;
    gait_error error;
    if (!gt_job_check(job, document->path,
                      gt_tree_print(&tree, root, GT_JSON_COMPACT, &text, &error), &error))
        return false;
    gt_job_print(job, "%s\n", gt_escape(job, (const char *)text.data, GT_MEDIUM_JSON));
    return gt_job_flush(job);
}

/* Prints the rig's parts, or its map for the clips of another file. */
static bool inspect_rig(gait_job *job, gt_document *document, const char *clips_path) {
    if (!document->scene)
        return GT_JOB_FAIL(job,
                           "%s: a pack takes no more clips; give the files that it was made from",
                           document->path);
    if (!clips_path) return gt_job_print_rig(job, document->scene, document->path);
    gait_scene *clips = NULL;
    bool printed = gt_job_load_clips(job, &(gt_job_file){.path = clips_path}, &clips) &&
                   gt_job_print_map(job, document->scene, clips, clips_path);
    gait_scene_destroy(clips);
    return printed;
}

bool gt_run_inspect(gait_job *job, gt_document *document) {
    const char *clips_path = gt_setting_text(&job->options, "mapFor");
    if (clips_path || gt_setting_on(&job->options, "rig"))
        return inspect_rig(job, document, clips_path);
    return gt_document_describe(job, document) &&
           (!gt_setting_on(&job->options, "json") || write_json(job, document)) &&
           check_slide(job, document, gt_setting_number(&job->options, "maxSlide", INFINITY));
}
