/* An analysed animation as a clip. */
#include "compile/compile.h"
#include "compile/keying.h"
#include "core/sort.h"
#include "extract/analysis.h"

static gait_status copy_names(const gt_animation *animation, const char *name, gt_arena *arena,
                              gait_clip *clip, gait_error *error) {
    int count = animation->marker_count;
    size_t size = 0;
    gt_names_append(NULL, &size, name);
    for (int i = 0; i < count; i++)
        gt_names_append(NULL, &size, animation->markers[i].name);
    char *names = size <= INT32_MAX ? GT_ARENA_NEW(arena, char, size) : NULL;
    gt_keyed *order = GT_ARENA_NEW(arena, gt_keyed, count);
    gt_clip_marker *markers = GT_ARENA_NEW(arena, gt_clip_marker, count);
    if (!names || !order || !markers) return GT_NO_MEMORY(error);
    for (int i = 0; i < count; i++)
        order[i] = (gt_keyed){gt_clamp(animation->markers[i].time, clip->from, clip->to), i};
    if (!gt_sort(&arena->allocator, order, count)) return GT_NO_MEMORY(error);
    size = 0;
    gt_names_append(names, &size, name);
    for (int i = 0; i < count; i++) {
        markers[i].time = order[i].key;
        markers[i].name = gt_names_append(names, &size, animation->markers[order[i].index].name);
    }
    clip->names = names, clip->names_size = (int)size;
    clip->markers = markers, clip->marker_count = count;
    return GAIT_OK;
}

/* Footfalls that a file stored may reach past a cut, or be out of order. */
static gait_status copy_footfalls(const gt_footfalls *found, gt_arena *arena, gait_clip *clip,
                                  gait_error *error) {
    gt_keyed *order = GT_ARENA_NEW(arena, gt_keyed, found->count);
    gt_footfall *falls = GT_ARENA_NEW(arena, gt_footfall, found->count);
    if (!order || !falls) return GT_NO_MEMORY(error);
    for (int i = 0; i < found->count; i++)
        order[i] = (gt_keyed){found->falls[i].plant, i};
    if (!gt_sort(&arena->allocator, order, found->count)) return GT_NO_MEMORY(error);
    clip->footfalls = (gt_footfalls){found->contacts, falls, found->contact_count, 0};
    for (int i = 0; i < found->count; i++) {
        gt_footfall fall = found->falls[order[i].index];
        double plant = gt_max(fall.plant, clip->from), lift = gt_min(fall.lift, clip->to);
        if (plant <= lift)
            falls[clip->footfalls.count++] = (gt_footfall){plant, lift, fall.contact, 0};
    }
    return GAIT_OK;
}

static gait_status compile(gait_pack *pack, const gait_scene *scene, const gait_analysis *analysis,
                           const gt_in_place *in_place, const gait_build_options *options,
                           gt_arena *scratch, gait_error *error) {
    const gt_animation *animation = &in_place->animation;
    const gait_summary *summary = &analysis->summary;
    gait_clip clip = {.skeleton = pack->skeleton,
                      .from = summary->from,
                      .to = summary->to,
                      .motion = in_place->motion,
                      .path = in_place->path,
                      .loops = summary->loops != 0,
                      .additive = options->additive != 0,
                      .root = summary->root_node};
    GT_TRY(copy_names(animation, options->name ? options->name : animation->name, scratch, &clip,
                      error));
    GT_TRY(copy_footfalls(&analysis->footfalls, scratch, &clip, error));
    gt_keying keying = {.clip = &clip,
                        .tolerance = options->tolerance * pack->skeleton->height,
                        .scratch = scratch,
                        .arena = gt_arena_make(&scratch->allocator)};
    gt_source source = {scene, animation, gt_affine_rotation(&analysis->ground),
                        options->reference_pose, options->reference_time};
    gait_status status = gt_keying_run(&keying, &source, error);
    if (status == GAIT_OK) status = gt_pack_add_clip(pack, &clip, error);
    gt_arena_free(&keying.arena);
    return status;
}

gait_status gt_build_clip(gait_pack *pack, const gait_scene *scene, const gait_analysis *analysis,
                          const gait_build_options *options, gt_arena *scratch, gait_error *error) {
    gt_in_place in_place;
    bool centred = options->center || analysis->starts_at_origin;
    GT_TRY(gt_analysis_in_place(scene, analysis, centred, scratch, &in_place, error));
    gait_status status = compile(pack, scene, analysis, &in_place, options, scratch, error);
    gt_animation_free(&scratch->allocator, &in_place.animation);
    return status;
}
