#include "compile/compile.h"

#include "core/sized.h"
#include "pose/pose.h"

#include <string.h>

GT_NO_TAIL_PADDING(gait_build_options, additive);

static const gait_build_options DEFAULTS = {
    .reference_time = -INFINITY, .tolerance = 0.0005, .center = 1};

void gait_build_options_init(gait_build_options *options, size_t size) {
    gt_sized_init(options, size, &DEFAULTS, sizeof DEFAULTS);
}

static gait_status read_options(const gait_build_options *given, gait_build_options *options,
                                gait_error *error) {
    gait_build_options_init(options, sizeof *options);
    GT_TRY(gt_sized_read(options, sizeof *options, given, "gait_build_options", error));
    if (!(options->tolerance > 0) || !isfinite(options->tolerance))
        return GT_FAIL(error, GAIT_ERROR_ARGUMENT, "the tolerance must be above 0");
    if (isnan(options->reference_time))
        return GT_FAIL(error, GAIT_ERROR_ARGUMENT, "the reference time is not a number");
    return GAIT_OK;
}

int gt_names_append(char *names, size_t *size, const char *name) {
    size_t place = *size, length = strlen(name) + 1;
    if (names) memcpy(names + place, name, length);
    *size += length;
    return (int)place;
}

/* Hands over a pack that was made, or destroys one that failed. */
static gait_status deliver(gait_status status, gait_pack **pack) {
    if (status == GAIT_OK) return GAIT_OK;
    gait_pack_destroy(*pack);
    *pack = NULL;
    return status;
}

gait_status gait_pack_create(const gait_scene *scene, const gait_build_options *options,
                             const gait_allocator *allocator, gait_pack **pack, gait_error *error) {
    if (pack) *pack = NULL;
    if (!scene || !pack)
        return GT_FAIL(error, GAIT_ERROR_ARGUMENT, "no scene, or no place for the pack");
    gait_build_options known;
    GT_TRY(read_options(options, &known, error));
    GT_TRY(gt_pack_create(allocator, pack, error));
    gt_arena scratch = gt_arena_make(allocator);
    gait_status status = gt_build_skeleton(*pack, scene, &known, &scratch, error);
    gt_arena_free(&scratch);
    return deliver(status, pack);
}

static gait_status check_nodes(const gait_skeleton *skeleton, const gait_scene *scene,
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

static gait_status compile(gait_pack *pack, const gait_scene *scene, int animation,
                           const gait_build_options *options, gait_error *error) {
    gt_arena scratch = gt_arena_make(&pack->arena.allocator);
    gait_analysis *analysis;
    GT_TRY(gait_analyze(scene, animation, options->extract, &scratch.allocator, &analysis, error));
    gait_status status = gt_build_clip(pack, scene, analysis, options, &scratch, error);
    if (status != GAIT_OK) gt_error_within(error, "clip \"%s\"", scene->animations[animation].name);
    gt_arena_free(&scratch);
    gait_analysis_destroy(analysis);
    return status;
}

gait_status gait_pack_add_clip(gait_pack *pack, const gait_scene *scene, int animation,
                               const gait_build_options *options, const gait_clip **clip,
                               gait_error *error) {
    if (clip) *clip = NULL;
    if (!pack || !scene) return GT_FAIL(error, GAIT_ERROR_ARGUMENT, "no pack, or no scene");
    gait_build_options known;
    GT_TRY(read_options(options, &known, error));
    GT_TRY(check_nodes(pack->skeleton, scene, error));
    if (known.reference_pose && !gt_skeleton_same(known.reference_pose->skeleton, pack->skeleton))
        return GT_FAIL(error, GAIT_ERROR_ARGUMENT, "the reference pose is of another skeleton");
    GT_TRY(compile(pack, scene, animation, &known, error));
    if (clip) *clip = pack->clips[pack->clip_count - 1];
    return GAIT_OK;
}

gait_status gait_pack_build(const gait_scene *scene, const gait_build_options *options,
                            const gait_allocator *allocator, gait_pack **pack, gait_error *error) {
    GT_TRY(gait_pack_create(scene, options, allocator, pack, error));
    gait_build_options known;
    gait_status status = read_options(options, &known, error);
    known.name = NULL;
    for (int i = 0; status == GAIT_OK && i < scene->animation_count; i++)
        status = gait_pack_add_clip(*pack, scene, i, &known, NULL, error);
    return deliver(status, pack);
}
