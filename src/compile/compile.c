/* The public functions that compile a scene into a pack. The skeleton comes from skeleton.c. Each
 * animation is analysed, made in place, and given compressed keys by keying.c. */
#include "compile/compile.h"

#include "compile/keying.h"
#include "core/sized.h"
#include "core/sort.h"
#include "extract/analysis.h"
#include "pose/pose.h"

#include <string.h>

/* Compiling one analysed animation. */

/* Copies the clip's name and its markers, sorted by time. */
static gait_status copy_names_and_markers(const gt_animation *animation, const char *name,
                                          gt_arena *arena, gait_clip *clip, gait_error *error) {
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
        const gt_marker *marker = &animation->markers[order[i].index];
        double early = gt_max(clip->from - marker->time, 0);
        markers[i].time = order[i].key;
        markers[i].name = gt_names_append(names, &size, marker->name);
        markers[i].length = (float)gt_max(marker->length - early, 0);
    }
    clip->names = names;
    clip->names_size = (int)size;
    clip->markers = markers;
    clip->marker_count = count;
    return GAIT_OK;
}

/* Copies the footfalls, sorted and clamped to the clip. Those stored in a file may be out of order,
 * or reach outside a cut range. */
static gait_status copy_clip_footfalls(const gt_footfalls *found, gt_arena *arena, gait_clip *clip,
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
        double plant = gt_max(fall.plant, clip->from);
        double lift = gt_min(fall.lift, clip->to);
        if (plant <= lift)
            falls[clip->footfalls.count++] = (gt_footfall){plant, lift, fall.contact, 0};
    }
    return GAIT_OK;
}

static gait_status compile_in_place_clip(gait_pack *pack, const gait_scene *scene,
                                         const gait_analysis *analysis, const gt_in_place *in_place,
                                         const gait_build_options *options, gt_arena *scratch,
                                         gait_error *error) {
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
    GT_TRY(copy_names_and_markers(animation, options->name ? options->name : animation->name,
                                  scratch, &clip, error));
    GT_TRY(copy_clip_footfalls(&analysis->footfalls, scratch, &clip, error));
    gt_keying keying = {.clip = &clip,
                        .tolerance = options->tolerance * pack->skeleton->height,
                        .scratch = scratch,
                        .arena = gt_arena_make(&scratch->allocator)};
    gt_keying_input source = {scene, animation, gt_affine_rotation(&analysis->ground),
                              options->reference_pose, options->reference_time};
    gait_status status = gt_keying_run(&keying, &source, error);
    if (status == GAIT_OK) status = gt_build_clip_curves(animation, options, scratch, &clip, error);
    if (status == GAIT_OK) status = gt_pack_add_clip(pack, &clip, error);
    gt_arena_free(&keying.arena);
    return status;
}

static gait_status compile_analysed_clip(gait_pack *pack, const gait_scene *scene,
                                         const gait_analysis *analysis,
                                         const gait_build_options *options, gt_arena *scratch,
                                         gait_error *error) {
    gt_in_place in_place;
    bool centred = options->center || analysis->starts_at_origin;
    GT_TRY(gt_analysis_in_place(scene, analysis, centred, scratch, &in_place, error));
    gait_status status =
        compile_in_place_clip(pack, scene, analysis, &in_place, options, scratch, error);
    gt_animation_free(&scratch->allocator, &in_place.animation);
    return status;
}

/* The public functions. */

GT_NO_TAIL_PADDING(gait_build_options, additive);

static const gait_build_options DEFAULT_BUILD_OPTIONS = {
    .reference_time = -INFINITY, .tolerance = 0.0005, .center = 1};

void gait_build_options_init(gait_build_options *options, size_t size) {
    gt_sized_init(options, size, &DEFAULT_BUILD_OPTIONS, sizeof DEFAULT_BUILD_OPTIONS);
}

static gait_status read_build_options(const gait_build_options *given, gait_build_options *options,
                                      gait_error *error) {
    gait_build_options_init(options, sizeof *options);
    GT_TRY(gt_sized_read(options, sizeof *options, given, "gait_build_options", error));
    if (!(options->tolerance > 0) || !isfinite(options->tolerance))
        return GT_FAIL(error, GAIT_ERROR_ARGUMENT, "the tolerance must be above 0");
    if (isnan(options->reference_time))
        return GT_FAIL(error, GAIT_ERROR_ARGUMENT, "the reference time is not a number");
    return GAIT_OK;
}

/* Returns the status, and destroys the pack if it is a failure. */
static gait_status destroy_pack_on_failure(gait_status status, gait_pack **pack) {
    if (status == GAIT_OK) return GAIT_OK;
    gait_pack_destroy(*pack);
    *pack = NULL;
    return status;
}

gait_status gait_pack_create(const gait_scene *scene, const gait_build_options *options,
                             const gait_allocator *allocator, gait_pack **pack, gait_error *error) {
    if (pack) *pack = NULL;
    if (!scene || !pack)
        return GT_FAIL(error, GAIT_ERROR_ARGUMENT, "the scene or the pointer for the pack is NULL");
    gait_build_options checked;
    GT_TRY(read_build_options(options, &checked, error));
    GT_TRY(gt_pack_create(allocator, pack, error));
    gt_arena scratch = gt_arena_make(allocator);
    gait_status status = gt_build_skeleton(*pack, scene, &checked, &scratch, error);
    gt_arena_free(&scratch);
    return destroy_pack_on_failure(status, pack);
}

static gait_status check_scene_fits_skeleton(const gait_skeleton *skeleton, const gait_scene *scene,
                                             gait_error *error) {
    if (scene->node_count != skeleton->joint_count)
        return GT_FAIL(error, GAIT_ERROR_ARGUMENT, "the scene has %d nodes, and the skeleton %d",
                       scene->node_count, skeleton->joint_count);
    for (int i = 0; i < scene->node_count; i++)
        if (scene->nodes[i].parent != skeleton->joints[i].parent)
            return GT_FAIL(error, GAIT_ERROR_ARGUMENT,
                           "node %d, \"%s\", has another parent in the skeleton", i,
                           scene->nodes[i].name);
    return GAIT_OK;
}

gait_status gt_pack_add_analysed_clip(gait_pack *pack, const gait_scene *scene,
                                      const gait_analysis *analysis,
                                      const gait_build_options *options, const gait_clip **clip,
                                      gait_error *error) {
    gt_arena scratch = gt_arena_make(&pack->arena.allocator);
    gait_status status = compile_analysed_clip(pack, scene, analysis, options, &scratch, error);
    if (status != GAIT_OK)
        gt_error_within(error, "clip \"%s\"", scene->animations[analysis->summary.animation].name);
    if (status == GAIT_OK && clip) *clip = pack->clips[pack->clip_count - 1];
    gt_arena_free(&scratch);
    return status;
}

gait_status gait_pack_add_clip(gait_pack *pack, const gait_scene *scene, int animation,
                               const gait_build_options *options, const gait_clip **clip,
                               gait_error *error) {
    if (clip) *clip = NULL;
    if (!pack || !scene) return GT_FAIL(error, GAIT_ERROR_ARGUMENT, "no pack, or no scene");
    gait_build_options checked;
    GT_TRY(read_build_options(options, &checked, error));
    GT_TRY(check_scene_fits_skeleton(pack->skeleton, scene, error));
    if (checked.reference_pose &&
        !gt_skeleton_same(checked.reference_pose->skeleton, pack->skeleton))
        return GT_FAIL(error, GAIT_ERROR_ARGUMENT, "the reference pose is of another skeleton");
    gait_analysis *analysis;
    GT_TRY(
        gait_analyze(scene, animation, checked.extract, &pack->arena.allocator, &analysis, error));
    gait_status status = gt_pack_add_analysed_clip(pack, scene, analysis, &checked, clip, error);
    gait_analysis_destroy(analysis);
    return status;
}

gait_status gait_pack_build(const gait_scene *scene, const gait_build_options *options,
                            const gait_allocator *allocator, gait_pack **pack, gait_error *error) {
    GT_TRY(gait_pack_create(scene, options, allocator, pack, error));
    gait_build_options checked;
    gait_status status = read_build_options(options, &checked, error);
    checked.name = NULL;
    for (int i = 0; status == GAIT_OK && i < scene->animation_count; i++)
        status = gait_pack_add_clip(*pack, scene, i, &checked, NULL, error);
    return destroy_pack_on_failure(status, pack);
}
