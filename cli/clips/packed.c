/* A .gait file as a document. */
#include "clips/compile.h"

#include "base/report.h"
#include "files/read.h"
#include "options/shared.h"

#include <math.h>

/* Bytes: some days of capture. */
static const size_t LARGEST = (size_t)2047 << 20;

static double distance(gait_delta a, gait_delta b) {
    return hypot(hypot(b.x - a.x, b.z - a.z), b.y - a.y);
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

/* A pack keeps what playing needs, and not how that was found. */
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

static void tell_unused_options(const request *asked, const char *path) {
    const option_group *const groups[] = {&compile_options, &extraction_options, &bvh_options};
    const char *list = "";
    for (int i = 0; i < COUNT_OF(groups); i++)
        for (const option *row = groups[i]->options; row->name; row++) {
            const setting *flag = setting_find(&asked->flags, row->name);
            if (flag && flag->option == row) /* not one that a subcommand added itself */
                list = format("%s --%s", list, row->name);
        }
    if (*list) notice("%s: a pack is compiled already, so this has no effect:%s", path, list);
}

bool document_open_pack(document *opened, const request *asked, const char *path) {
    *opened = (document){.path = path};
    size_t size;
    const char *bytes = read_file(path, LARGEST, &size);
    gait_error error;
    if (!bytes || !check(path, gait_pack_load(bytes, size, NULL, &opened->pack, &error), &error))
        return false;
    tell_unused_options(asked, path);
    for (int i = 0; i < gait_pack_clip_count(opened->pack); i++) {
        clip found = {.file = path, .animation = i, .compiled = gait_pack_clip(opened->pack, i)};
        found.name = gait_clip_name(found.compiled);
        found.settings = config_settings(&asked->config, path, found.name, &asked->flags);
        found.summary = summarise(found.compiled, i);
        APPEND(opened->clips, opened->count, found);
    }
    return document_choose(opened, &asked->flags, find_clip, opened->pack);
}
