/* The jobs' side of retargeting: joint maps, the report on each merged clip, and what inspect
 * prints about a rig. A map is a JSON object whose keys are the character's joints, and whose
 * values are the joints that they follow, or null. */
#include "convert/retarget.h"

#include "io/json/value.h"
#include "retarget/stance.h"

#include <gait/retarget.h>

#include <string.h>

typedef struct joint_map {
    const gait_scene *character, *clips;
    gait_joint_pair *pairs;
    int count;
} joint_map;

/* `source` is NULL to leave the joint at rest. */
static bool add_pair(gait_job *job, joint_map *map, const char *location, const char *joint,
                     const char *source) {
    gait_joint_pair pair = {GAIT_NONE, GAIT_NONE};
    gait_error error;
    gait_status status = gait_scene_find_node(map->character, joint, &pair.joint, &error);
    if (status != GAIT_OK) gt_error_within(&error, "in the character");
    if (status == GAIT_OK && source) {
        status = gait_scene_find_node(map->clips, source, &pair.source, &error);
        if (status != GAIT_OK) gt_error_within(&error, "in the clips");
    }
    return gt_job_check(job, location, status, &error) &&
           GT_APPEND(job, map->pairs, map->count, pair);
}

static bool read_map_file(gait_job *job, const char *path, const char *clips_path, joint_map *map) {
    const char *text = gt_job_read_json_text(job, &(gt_job_file){.path = path});
    if (!text) return false;
    char *copy = (char *)gt_job_format(job, "%s", text); /* Parsing overwrites it. */
    if (job->out_of_memory) return false;
    const gt_json *root;
    gait_error error;
    if (!gt_job_check(job, path, gt_json_parse(&job->arena, copy, strlen(copy), 0, &root, &error),
                      &error))
        return false;
    if (root->kind != GT_JSON_OBJECT)
        return GT_JOB_FAIL(job, "%s: expected an object, as {\"joint\": \"its source\"}", path);
    const char *location = gt_job_format(job, "%s: for %s", path, clips_path);
    GT_JSON_EACH(member, root) {
        if (member->kind != GT_JSON_STRING && member->kind != GT_JSON_NULL)
            return GT_JOB_FAIL(job, "%s: \"%s\": expected a joint's name, or null", path,
                               member->key);
        if (!add_pair(job, map, location, member->key,
                      member->kind == GT_JSON_NULL ? NULL : member->text))
            return false;
    }
    return true;
}

static bool create_retargeter(gait_job *job, gait_scene *character, const gait_scene *clips,
                              const char *path, gait_retargeter **retargeter) {
    gt_settings settings = gt_config_settings(job, path, NULL);
    joint_map map = {.character = character, .clips = clips};
    const char *map_path = gt_setting_text(&settings, "map");
    if (map_path && !read_map_file(job, map_path, path, &map)) return false;
    for (int i = 0; i < settings.count; i++) {
        const gt_settings *record = settings.items[i].record;
        if (gt_setting_is(&settings.items[i], "pairs") &&
            !add_pair(job, &map, gt_job_format(job, "%s: for %s", job->config.path, path),
                      gt_setting_text(record, "joint"), gt_setting_text(record, "source")))
            return false;
    }
    gait_error error;
    return gt_job_check(
        job, path,
        gait_retargeter_create(character, clips, map.pairs, map.count, retargeter, &error), &error);
}

bool gt_job_merge(gait_job *job, gait_scene *character, const gait_scene *clips, const char *path) {
    if (gait_scene_animation_count(clips) == 0) return true;
    if (character->mesh_count == 0 && clips->mesh_count > 0 && job->kind != GAIT_JOB_PACK)
        GT_NOTICE(job,
                  "%s: its mesh is left out, because the first input gives the character, and that "
                  "has none; put this file first to keep it",
                  path);
    gait_retargeter *retargeter = NULL;
    bool merged = create_retargeter(job, character, clips, path, &retargeter);
    for (int i = 0; merged && i < gait_scene_animation_count(clips); i++) {
        gait_retarget_report report;
        gait_retarget_report_init(&report, sizeof report);
        gait_error error;
        merged =
            gt_job_check(job, path, gait_retargeter_apply(retargeter, i, &report, &error), &error);
        if (merged && !report.copied)
            GT_NOTICE(job,
                      "%s: retargeted \"%s\": limb error %s degrees, sole height %s and slide %s a "
                      "second, in leg lengths",
                      path, gait_scene_animation_name(character, report.animation),
                      gt_rounded(job, report.limb_error / GT_DEGREE, 1),
                      gt_rounded(job, report.sole_error, 3), gt_rounded(job, report.slide, 3));
    }
    gait_retargeter_destroy(retargeter);
    return merged;
}

/* A name that finds the node again: its own, or "#N" if an earlier node has that too. */
static const char *unique_node_name(gait_job *job, const gait_scene *scene, int node) {
    const char *name = gait_scene_node_name(scene, node);
    int first = GAIT_NONE;
    if (*name) gait_scene_find_node(scene, name, &first, NULL);
    return gt_name_or_number(job, first == node ? name : "", node);
}

static bool print_json(gait_job *job, const char *path, gt_tree *tree, const gt_tree_node *root,
                       gt_json_layout layout) {
    gt_bytes text;
    gait_error error;
    gait_status status = gt_tree_print(tree, root, layout, &text, &error);
    if (!gt_job_check(job, path, status, &error)) return false;
    /* Escaping the whole text would also escape the line breaks of its layout. */
    for (const char *line = (const char *)text.data; *line;) {
        size_t length = strcspn(line, "\n");
        gt_job_print(job, "%s\n",
                     gt_escape(job, gt_job_format(job, "%.*s", (int)length, line), GT_MEDIUM_JSON));
        line += length + (line[length] != 0);
    }
    return gt_job_flush(job);
}

bool gt_job_print_map(gait_job *job, gait_scene *character, const gait_scene *clips,
                      const char *path) {
    gait_retargeter *retargeter;
    if (!create_retargeter(job, character, clips, path, &retargeter)) return false;
    gt_body body;
    gait_error error;
    gait_status status = gt_body_find(character, NULL, GAIT_NONE, NULL, &job->arena, &body, &error);
    gt_tree tree = gt_tree_make(&job->arena);
    gt_tree_node *root = gt_tree_object(&tree);
    for (int i = 0; status == GAIT_OK && i < body.joint_count; i++) {
        int source = gait_retargeter_source(retargeter, body.joints[i]);
        const char *name = source == GAIT_NONE ? NULL : unique_node_name(job, clips, source);
        gt_tree_set(&tree, root, unique_node_name(job, character, body.joints[i]),
                    gt_json_of_text(&tree, name));
    }
    gait_retargeter_destroy(retargeter);
    return gt_job_check(job, path, status, &error) &&
           print_json(job, path, &tree, root, GT_JSON_INDENTED);
}

/* Prints rows of joints under their labels, or gathers them in a JSON object. */
typedef struct rig_printer {
    gait_job *job;
    const gait_scene *scene;
    gt_tree tree;
    gt_tree_node *parts; /* NULL for text. */
} rig_printer;

static void print_joints(rig_printer *printer, const char *label, const int *joints, int count) {
    gait_job *job = printer->job;
    gt_tree_node *list = NULL;
    const char *line = "";
    for (int i = 0; i < count; i++) {
        if (joints[i] == GAIT_NONE) continue;
        const char *name = unique_node_name(job, printer->scene, joints[i]);
        line = gt_job_format(job, "%s%s%s", line, *line ? ", " : "", name);
        if (!printer->parts) continue;
        if (!list)
            list =
                gt_tree_set(&printer->tree, printer->parts, label, gt_tree_array(&printer->tree));
        gt_tree_push(&printer->tree, list, gt_json_of_text(&printer->tree, name));
    }
    if (*line && !printer->parts)
        gt_job_print(job, "  %-18s %s\n", label, gt_escape(job, line, GT_MEDIUM_TERMINAL));
}

static void print_limb(rig_printer *printer, const gt_anatomy *anatomy, int index) {
    gait_job *job = printer->job;
    const gt_body_limb *limb = &anatomy->legs[index];
    bool is_leg = index < anatomy->leg_count;
    const char *side = index % 2 ? "right" : "left";
    const char *number =
        is_leg && anatomy->leg_count > 2 ? gt_job_format(job, " %d", index / 2 + 1) : "";
    if (!is_leg && limb->root != limb->joints[0])
        print_joints(printer, gt_job_format(job, "%s clavicle", side),
                     &printer->scene->nodes[limb->joints[0]].parent, 1);
    print_joints(printer, gt_job_format(job, "%s %s%s", side, is_leg ? "leg" : "arm", number),
                 limb->joints, limb->bone_count);
    print_joints(printer, gt_job_format(job, "%s %s%s", side, is_leg ? "foot" : "hand", number),
                 &limb->end, 1);
    print_joints(printer, gt_job_format(job, "%s toe%s", side, number), &limb->toe, 1);
    for (int i = 0; i < limb->finger_count; i++)
        print_joints(printer,
                     i ? gt_job_format(job, "%s finger %d", side, i)
                       : gt_job_format(job, "%s thumb", side),
                     limb->fingers[i].joints, limb->fingers[i].count);
}

bool gt_job_print_rig(gait_job *job, const gait_scene *scene, const char *path) {
    gt_rig *rig = gt_job_allocate(job, 1, sizeof *rig);
    gait_error error;
    if (!rig ||
        !gt_job_check(job, path,
                      gt_rig_describe(scene, GT_SURVEYED_CLIPS, &job->arena, rig, &error), &error))
        return false;
    const gt_anatomy *anatomy = &rig->anatomy;
    rig_printer printer = {job, rig->scene, gt_tree_make(&job->arena), NULL};
    gt_tree_node *root = gt_tree_object(&printer.tree);
    if (gt_setting_on(&job->options, "json")) {
        gt_tree_set(&printer.tree, root, "file", gt_json_of_text(&printer.tree, path));
        gt_tree_set(&printer.tree, root, "facing", gt_json_of_number(&printer.tree, rig->facing));
        printer.parts = gt_tree_set(&printer.tree, root, "parts", gt_tree_object(&printer.tree));
    } else if (anatomy->leg_count == 0) {
        gt_job_print(job, "%s: no pair of legs, so its joints pair by name alone\n",
                     gt_escape(job, path, GT_MEDIUM_TERMINAL));
    } else {
        gt_job_print(job, "%s: %s and %s, facing %s degrees from +Z\n",
                     gt_escape(job, path, GT_MEDIUM_TERMINAL),
                     gt_counted(job, anatomy->leg_count, "leg"),
                     gt_counted(job, anatomy->arm_count, "arm"),
                     gt_rounded(job, rig->facing / GT_DEGREE, 0));
    }
    print_joints(&printer, "hips", &rig->hips, 1);
    if (anatomy->leg_count > 0) {
        print_joints(&printer, "spine", anatomy->spine.joints, anatomy->spine.count);
        print_joints(&printer, "neck", anatomy->neck.joints, anatomy->neck.count - 1);
        print_joints(&printer, "head", &anatomy->head, 1);
        print_joints(&printer, "tail", anatomy->tail.joints, anatomy->tail.count);
    }
    for (int i = 0; i < anatomy->leg_count + anatomy->arm_count; i++)
        print_limb(&printer, anatomy, i);
    return printer.parts ? print_json(job, path, &printer.tree, root, GT_JSON_COMPACT)
                         : gt_job_flush(job);
}
