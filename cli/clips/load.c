#include "clips/load.h"

#include "base/report.h"
#include "clips/document.h"
#include "clips/takes.h"
#include "files/paths.h"
#include "options/shared.h"

#include <gait/io.h>

bool is_turned_on_loading(const char *path) {
    return path_is(path, ".bvh");
}

static void set_bvh_options(const settings *given, gait_load_options *options) {
    /* Of the two, the later one comes from the more particular source. */
    const setting *scale = setting_find(given, "scale"), *height = setting_find(given, "height");
    if (scale && (!height || scale > height))
        options->scale = scale->numbers[0];
    else if (height)
        options->height = height->numbers[0];
    const setting *up = setting_find(given, "up");
    if (up) options->up = (gait_dvec3){up->numbers[0], up->numbers[1], up->numbers[2]};
    options->keep_first_frame = setting_on(given, "keep-first-frame");
}

bool fail_for_pack(const char *path) {
    return FAIL("%s: a pack is compiled for playing; give the files that it was made from", path);
}

bool load_scene(const request *asked, const char *path, file_role role, gait_scene **scene) {
    if (path_is(path, PACK_FILES)) return fail_for_pack(path);
    settings given = config_settings(&asked->config, path, NULL, &asked->flags);
    gait_load_options options;
    gait_load_options_init(&options, sizeof options);
    options.asset_root = setting_text(&given, "asset-root");
    if (is_turned_on_loading(path)) set_bvh_options(&given, &options);

    gait_error error;
    gait_status status = gait_scene_load(path, &options, NULL, scene, &error);
    if (!check(NULL, status, &error)) return false;

    for (const option *row = bvh_options.options; row->name; row++)
        if (!is_turned_on_loading(path) && setting_find(&asked->flags, row->name))
            notice("%s: --%s is for BVH files only, and leaves this one as it is", path, row->name);
    if (path_is(path, ".fbx")) return tidy_takes(*scene, path, false);
    return role == FILE_ALONE || tidy_takes(*scene, path, role == FILE_CHARACTER);
}
