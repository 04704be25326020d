#include "clips/document.h"

#include "base/report.h"
#include "clips/load.h"
#include "files/paths.h"

#include <string.h>

#include <gait/bake.h>

bool check(const char *place, gait_status status, const gait_error *error) {
    if (status == GAIT_OK) return true;
    return place ? FAIL("%s: %s", place, error->message) : FAIL("%s", error->message);
}

bool clip_check(const clip *of, gait_status status, const gait_error *error) {
    return status == GAIT_OK || check(clip_place(of), status, error);
}

const char *clip_place(const clip *of) {
    if (strcmp(of->name, path_stem(of->file)) == 0) return of->file; /* which names it already */
    if (!*of->name) return format("%s: clip #%d", of->file, of->animation);
    return format("%s: clip \"%s\"", of->file, of->name);
}

const char *clip_title(const clip *of) {
    const char *given = setting_text(&of->settings, "name");
    return given ? given : of->name;
}

void document_tell_notices(document *opened) {
    while (gait_scene_notice(opened->scene, opened->notices_told))
        notice("%s: %s", opened->path, gait_scene_notice(opened->scene, opened->notices_told++));
}

/* Lists the scene's animations that are not listed yet, as clips of that file. */
static void list_clips(document *opened, const request *asked, const char *file) {
    while (opened->count < gait_scene_animation_count(opened->scene)) {
        clip found = {.file = file, .animation = opened->count};
        found.name = format("%s", gait_scene_animation_name(opened->scene, found.animation));
        found.settings = config_settings(&asked->config, file, found.name, &asked->flags);
        APPEND(opened->clips, opened->count, found);
    }
}

static bool find_animation(const void *scene, const char *name, int *index, gait_error *error) {
    return gait_scene_find_animation(scene, name, index, error) == GAIT_OK;
}

static bool merge_file(document *opened, const request *asked, const char *file) {
    gait_scene *clips = NULL;
    gait_error error;
    bool merged = load_scene(asked, file, FILE_CLIPS, &clips) &&
                  check(file, gait_scene_merge(opened->scene, clips, &error), &error);
    for (int i = 0; gait_scene_notice(clips, i); i++)
        notice("%s: %s", file, gait_scene_notice(clips, i));
    gait_scene_destroy(clips);
    list_clips(opened, asked, file);
    return merged;
}

bool document_open(document *opened, const request *asked, const input *files, int count) {
    *opened = (document){.path = files[0].path};
    if (!load_scene(asked, opened->path, count > 1 ? FILE_CHARACTER : FILE_ALONE, &opened->scene))
        return false;
    document_tell_notices(opened);
    list_clips(opened, asked, opened->path);
    bool merged = true;
    for (int i = 1; i < count; i++)
        merged &= merge_file(opened, asked, files[i].path);
    document_tell_notices(opened);
    if (!merged) return false;
    return document_choose(opened, &asked->flags, find_animation, opened->scene);
}

void document_close(document *opened) {
    for (int i = 0; i < opened->count; i++)
        gait_analysis_destroy(opened->clips[i].analysis);
    gait_pack_destroy(opened->pack);
    gait_scene_destroy(opened->scene);
    *opened = (document){0};
}
