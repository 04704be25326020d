/* Morph weights, named curves and marker lengths in glTF files, configs and packs. */
#include "support/gltf.h"

#define POINTER(text)                                                                              \
    "{\"path\": \"pointer\", \"extensions\": {\"KHR_animation_pointer\": {\"pointer\": \"" text    \
    "\"}}}"

static const char CONFIG[] =
    "{\"version\": 1, \"clips\": [{\"clip\": \"walk\","
    " \"markers\": {\"hit\": [{\"time\": 0.25, \"length\": 0.5}, 0.875]},"
    " \"curves\": [{\"name\": \"grip\", \"times\": [0, 1], \"values\": [2, 4]}]}]}";

static gait_pack *pack;
static gait_pose *pose;

static void compile(const char *path) {
    gait_pose_destroy(pose);
    gait_pack_destroy(pack);
    assert_ok(load(path));
    assert_ok(gait_pack_build(loaded, NULL, NULL, &pack, &failure));
    assert_ok(gait_pose_create(gait_pack_skeleton(pack), NULL, &pose, &failure));
}

static double curve_at(int clip, const char *name, double time) {
    int curve;
    assert_ok(gait_skeleton_find_curve(gait_pack_skeleton(pack), name, &curve, &failure));
    assert_ok(gait_pose_sample(pose, gait_pack_clip(pack, clip), time, &failure));
    return gait_pose_curve(pose, curve);
}

/* The walker, with a named target that rests at 0.125, and whose weight is the clip's time. */
static const char *smiler(void) {
    return EDITED(WALKER, "/meshes/0/extras", "{\"targetNames\": [\"smile\"]}", "/meshes/0/weights",
                  "[0.125]", "/animations/0/samplers/1/output", "0");
}

TEST(morph_weights_become_curves) {
    compile(smiler());
    int target;
    assert_int_equal(gait_skeleton_curve_morph(gait_pack_skeleton(pack), 0, &target), BODY);
    assert_int_equal(target, 0);
    assert_near(curve_at(WALK, "Body.smile", 0.75), 0.75, 1e-6);
    assert_near(curve_at(KINDS, "Body.smile", 2), 0.125, 0);
}

TEST(pointers_become_curves) {
    static const char *const cases[][2] = {
        {POINTER("/nodes/4/weights/0"), "Body.#0"},
        {POINTER("/nodes/4/weights"), "Body.#0"},
        {POINTER("/nodes/1/extras/grip"), "Hips.grip"},
        {POINTER("/materials/0/alphaCutoff"), "/materials/0/alphaCutoff"}};
    for (int i = 0; i < GT_COUNT(cases); i++) {
        compile(EDITED(WALKER, "/animations/0/channels/1/target", cases[i][0],
                       "/animations/0/samplers/1/output", "0"));
        assert_near(curve_at(WALK, cases[i][1], 0.25), 0.25, 1e-6);
    }
}

static void assert_annotated(const char *path, const char *clip_name) {
    int clip;
    compile(path);
    assert_ok(gait_scene_find_animation(loaded, clip_name, &clip, &failure));
    assert_near(curve_at(clip, "grip", 0.5), 3, 1e-6);
    assert_near(gait_clip_marker_length(gait_pack_clip(pack, clip), 0), 0.5, 0);
    assert_near(gait_clip_marker_length(gait_pack_clip(pack, clip), 1), 0, 0);
}

TEST(a_config_survives_extract_bake_and_merge) {
    command_scratch();
    put_file("config.json", CONFIG);
    OUTPUT_OF("extract", HERO_FILE, "--clip", "walk", "--config", "config.json", "-o", "still.glb");
    assert_annotated("still.glb", "walk");
    OUTPUT_OF("bake", "still.glb", "--clip", "walk", "-o", "baked.glb");
    assert_annotated("baked.glb", "walk");
    OUTPUT_OF("extract", HERO_FILE, "--merge", "baked.glb", "--clip", "walk (2)", "-o", "both.glb");
    assert_annotated("both.glb", "walk (2)");
}

TEST(inspect_lists_the_curves_of_files_and_packs) {
    const char *path = smiler();
    put_file("config.json", CONFIG);
    static const char listed[] = "\"curves\":[\"Body.smile\",\"grip\"]";
    assert_contains(OUTPUT_OF("inspect", "--json", path, "--config", "config.json"), listed);
    OUTPUT_OF("pack", path, "--config", "config.json", "-o", "walker.gait");
    const char *json = OUTPUT_OF("inspect", "--json", "walker.gait");
    assert_contains(json, listed);
    assert_contains(json, "\"curves\":[]");
}

TEST(bad_curves_are_refused_with_their_place) {
    assert_fails(load(EDITED(WALKER, "/animations/0/extras/gaitClip",
                             "{\"curves\": [{\"name\": \"a\", \"times\": [1, 0], "
                             "\"values\": [0, 0]}]}")),
                 GAIT_ERROR_DATA, "gaitClip.curves[0]");
    put_file("config.json", "{\"version\": 1, \"clips\": [{\"curves\": {\"name\": \"a\", "
                            "\"times\": [0, 1], \"values\": 1}}]}");
    assert_exit(GAIT("inspect", WALKER, "--config", "config.json"), 1, "2 times and 1 values");
}

static gait_status play_backwards(void *context, int frame, gait_pose *shown, gait_delta *actor,
                                  gait_error *error) {
    (void)context, (void)actor;
    return gait_pose_sample(shown, gait_pack_clip(pack, WALK), 1 - frame / 4.0, error);
}

TEST(a_recording_keeps_both_kinds) {
    const char *path = smiler();
    put_file("config.json", CONFIG);
    OUTPUT_OF("extract", path, "--clip", "walk", "--config", "config.json", "-o", "source.glb");
    compile("source.glb");
    int clip;
    assert_ok(gait_record(loaded, gait_pack_skeleton(pack), "back", 1, 5,
                          &(gait_performer){play_backwards, NULL}, &clip, &failure));
    assert_ok(gait_scene_save(loaded, "recorded.gltf", NULL, &failure));
    assert_int_equal(count_of("\"Body.smile\"", file_bytes("recorded.gltf", NULL)), 0);
    compile("recorded.gltf");
    assert_near(curve_at(clip, "Body.smile", 0.25), 0.75, 1e-6);
    assert_near(curve_at(clip, "grip", 0.25), 3.5, 1e-6);
}

RUN(CASE(morph_weights_become_curves), CASE(pointers_become_curves),
    CASE(a_config_survives_extract_bake_and_merge),
    CASE(inspect_lists_the_curves_of_files_and_packs),
    CASE(bad_curves_are_refused_with_their_place), CASE(a_recording_keeps_both_kinds))
