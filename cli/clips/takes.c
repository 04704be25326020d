#include "clips/takes.h"

#include "base/report.h"
#include "clips/document.h"
#include "files/lookup.h"
#include "files/paths.h"

#include <ctype.h>
#include <string.h>
#include <strings.h>

/* What tools call a take that nobody named, less any number. */
static const char *const stock_names[] = {
    "",      "mixamo.com", "take",       "unreal take", "default take",   "animation",
    "anim",  "animstack",  "action",     "armature",    "armatureaction", "scene",
    "layer", "baselayer",  "base layer", "motion",      "untitled",       "default"};

static bool is_stock_part(const char *part, size_t length) {
    while (length > 0 &&
           (isdigit((unsigned char)part[length - 1]) || strchr(" ._", part[length - 1])))
        length--;
    for (int i = 0; i < COUNT_OF(stock_names); i++)
        if (strlen(stock_names[i]) == length && strncasecmp(part, stock_names[i], length) == 0)
            return true;
    return false;
}

/* Blender joins the names of object, take and layer: "Armature|mixamo.com|Layer0". */
static bool says_nothing(const char *name) {
    for (;;) {
        size_t length = strcspn(name, "|");
        if (!is_stock_part(name, length)) return false;
        if (!name[length]) return true;
        name += length + 1;
    }
}

/* Whether some node has a track of this many keys. */
static bool has_keys(const gait_scene *scene, int take, int enough) {
    gait_track track;
    gait_track_init(&track, sizeof track);
    for (int node = 0; node < gait_scene_node_count(scene); node++)
        for (int property = GAIT_PROPERTY_TRANSLATION; property <= GAIT_PROPERTY_SCALE; property++)
            if (gait_scene_track(scene, take, node, (gait_property)property, &track) &&
                track.count >= enough)
                return true;
    return false;
}

/* A single pose is a clip only if someone has named it. */
static bool is_empty(const gait_scene *scene, int take, bool keeps_morphs) {
    if (!has_keys(scene, take, 1)) return !keeps_morphs;
    return says_nothing(gait_scene_animation_name(scene, take)) && !has_keys(scene, take, 2);
}

/* The file's name; with a number, if a take has that already. `number` is the next one to try. */
static const char *free_name(const lookup *taken, const char *path, int *number) {
    for (;;) {
        const char *name =
            *number == 1 ? path_stem(path) : format("%s-%d", path_stem(path), *number);
        ++*number;
        if (!lookup_get(taken, name)) return name;
    }
}

bool tidy_takes(gait_scene *scene, const char *path, bool keeps_morphs) {
    lookup *taken = lookup_create();
    for (int take = 0; take < gait_scene_animation_count(scene); take++)
        if (!is_empty(scene, take, keeps_morphs))
            lookup_set(taken, gait_scene_animation_name(scene, take), 1);
    int number = 1;
    gait_error error;
    gait_status status = GAIT_OK;
    for (int take = 0; take < gait_scene_animation_count(scene) && status == GAIT_OK;) {
        const char *name = gait_scene_animation_name(scene, take);
        if (is_empty(scene, take, keeps_morphs)) {
            notice("%s: the take \"%s\" %s, and is dropped", path, name,
                   path_is(path, ".fbx") ? "is empty" : "moves no joint");
            status = gait_scene_remove_animation(scene, take, &error);
            continue;
        }
        if (says_nothing(name) && strcmp(name, path_stem(path)) != 0)
            status =
                gait_scene_rename_animation(scene, take, free_name(taken, path, &number), &error);
        take++;
    }
    return check(path, status, &error);
}
