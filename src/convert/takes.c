/* Exporters leave takes that hold nothing, and give the others meaningless names. This drops the
 * former, and names the latter after their file. */
#include "convert/document.h"
#include "core/text.h"
#include "scene/scene.h"

#include <stdlib.h>
#include <string.h>

/* The names that tools give to a take that nobody named, without any trailing number. */
static const char *const stock_names[] = {
    "",      "mixamo.com", "take",       "unreal take", "default take",   "animation",
    "anim",  "animstack",  "action",     "armature",    "armatureaction", "scene",
    "layer", "baselayer",  "base layer", "motion",      "untitled",       "default"};

static bool is_stock_part(const char *part, size_t length) {
    while (length > 0 && strchr("0123456789 ._", part[length - 1]))
        length--;
    for (int i = 0; i < GT_COUNT(stock_names); i++)
        if (strlen(stock_names[i]) == length && gt_starts_ignoring_case(part, stock_names[i]))
            return true;
    return false;
}

/* Blender joins the names of object, take and layer: "Armature|mixamo.com|Layer0". */
static bool is_stock_name(const char *name) {
    for (;;) {
        size_t length = strcspn(name, "|");
        if (!is_stock_part(name, length)) return false;
        if (!name[length]) return true;
        name += length + 1;
    }
}

/* A take's tracks are those of nodes and morph weights and, with `keeps_all`, any others. */
typedef struct take_summary {
    int most_keys; /* In any one track. */
    bool moves;
} take_summary;

static take_summary summarise_take(const gait_scene *scene, int take, bool keeps_all) {
    const gt_animation *animation = &scene->animations[take];
    take_summary summary = {0, false};
    for (int i = 0; i < animation->track_count; i++) {
        const gt_track *track = &animation->tracks[i];
        bool is_morph = track->curves && track->curves->morph != GAIT_NONE;
        if (track->node == GAIT_NONE && !is_morph && !keeps_all) continue;
        summary.most_keys = gt_imax(summary.most_keys, track->count);
        for (int key = 1; key < track->count && !summary.moves; key++)
            for (int k = 0; k < track->width; k++)
                summary.moves |= gt_track_value(track, key)[k] != gt_track_value(track, 0)[k];
    }
    return summary;
}

/* A single pose is a clip only if someone has named it. So is a held pose, in a file that also has
 * a take that moves. */
static bool is_empty(const gait_scene *scene, int take, bool keeps_all, bool has_motion) {
    take_summary summary = summarise_take(scene, take, keeps_all);
    if (summary.most_keys == 0) return true;
    return is_stock_name(gait_scene_animation_name(scene, take)) &&
           (summary.most_keys == 1 || (has_motion && !summary.moves));
}

/* Unnamed takes become "STEM", "STEM-2", "STEM-3" and so on. Returns a name's number in that
 * series, or 0 if it is not in it. */
static long number_in_series(const char *name, const char *stem) {
    size_t length = strlen(stem);
    if (strncmp(name, stem, length) != 0) return 0;
    if (!name[length]) return 1;
    if (name[length] != '-' || name[length + 1] < '1' || name[length + 1] > '9') return 0;
    char *end;
    long number = strtol(name + length + 1, &end, 10);
    return !*end && number > 1 ? number : 0;
}

bool gt_tidy_takes(gait_job *job, gait_scene *scene, const char *path, bool keeps_all) {
    const char *stem = gt_file_stem(job, path);
    int limit = 2 * gait_scene_animation_count(scene) + 2;
    bool *taken = gt_job_allocate(job, (size_t)limit, sizeof *taken);
    if (!taken) return false;
    bool has_motion = false;
    for (int take = 0; take < gait_scene_animation_count(scene); take++)
        has_motion |= summarise_take(scene, take, keeps_all).moves;
    for (int take = 0; take < gait_scene_animation_count(scene); take++) {
        long own = number_in_series(gait_scene_animation_name(scene, take), stem);
        if (own > 0 && own < limit && !is_empty(scene, take, keeps_all, has_motion))
            taken[own] = true;
    }
    int number = 1;
    gait_error error;
    gait_status status = GAIT_OK;
    for (int take = 0; take < gait_scene_animation_count(scene) && status == GAIT_OK;) {
        const char *name = gait_scene_animation_name(scene, take);
        if (is_empty(scene, take, keeps_all, has_motion)) {
            GT_NOTICE(job, "%s: the take \"%s\" %s, and is dropped", path, name,
                      gt_file_is(path, ".fbx") ? "is empty" : "moves no joint");
            status = gait_scene_remove_animation(scene, take, &error);
            continue;
        }
        if (is_stock_name(name) && strcmp(name, stem) != 0) {
            while (taken[number])
                number++;
            name = number == 1 ? stem : gt_job_format(job, "%s-%d", stem, number);
            status = gait_scene_rename_animation(scene, take, name, &error);
            number++;
        }
        take++;
    }
    return gt_job_check(job, path, status, &error);
}
