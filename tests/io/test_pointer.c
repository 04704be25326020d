/* Channels whose target is given by KHR_animation_pointer. */
#include "support/gltf.h"
#include "support/paths.h"

#define POINTER(to)                                                                                \
    "{\"path\": \"pointer\", \"extensions\": {\"KHR_animation_pointer\": {\"pointer\": \"" to      \
    "\"}}}"
#define HIPS_TARGET "/animations/0/channels/0/target"
#define MORPH_TARGET "/animations/0/channels/1/target"
#define POINTED "/extensions/KHR_animation_pointer/pointer"

static const char *pointing_walker(void) {
    return EDITED(WALKER, HIPS_TARGET, POINTER("/nodes/1/translation"), MORPH_TARGET,
                  POINTER("/nodes/4/weights"), "/animations/1/channels/0/target",
                  POINTER("/nodes/2/rotation"), "/animations/1/channels/2/target",
                  POINTER("/nodes/3/scale"));
}

TEST(reads_pointers_as_tracks_and_keeps_them_while_unedited) {
    assert_ok(load(pointing_walker()));
    assert_string_equal(notices(), "");
    assert_vec(position_at(WALK, HIPS, 1), 0, 1, 2);
    assert_non_null(
        gt_animation_track(&loaded->animations[KINDS], LEFT_FOOT, GAIT_PROPERTY_ROTATION));
    assert_non_null(
        gt_animation_track(&loaded->animations[KINDS], RIGHT_FOOT, GAIT_PROPERTY_SCALE));
    gt_tree_node *json = round_trip("out.gltf", NULL);
    assert_string_equal(tree_text(json, HIPS_TARGET POINTED), "/nodes/1/translation");
    assert_false(tree_has(json, HIPS_TARGET "/node"));
}

TEST(extracts_and_bakes_with_each_target_once) {
    OUTPUT_OF("extract", pointing_walker(), "--clip", "walk", "-o", "in-place.gltf");
    gt_tree_node *json = tree_parse(file_bytes("in-place.gltf", NULL));
    assert_string_equal(tree_text(json, HIPS_TARGET), "{\"path\":\"translation\",\"node\":1}");
    assert_string_equal(tree_text(json, MORPH_TARGET POINTED), "/nodes/4/weights");
    assert_ok(load("in-place.gltf"));
    assert_vec(position_at(WALK, HIPS, 1), 0, 1, 0);

    const char *const sources[] = {"in.gltf", "in-place.gltf"};
    for (int i = 0; i < 4; i++) {
        OUTPUT_OF("bake", sources[i / 2], "--clip", "walk", "-o", "baked.gltf",
                  i % 2 ? "--root-bone" : NULL);
        assert_ok(load("baked.gltf"));
        assert_string_equal(notices(), ""); /* two channels with one target would give one */
        assert_vec(position_at(WALK, HIPS, 1), 0, 1, 2);
    }
}

TEST(drops_an_overridden_channel_from_an_edited_clip) {
    assert_ok(load(EDITED(WALKER, "/animations/0/channels/-",
                          "{\"sampler\": 0, \"target\": " POINTER("/nodes/1/translation") "}")));
    assert_contains(notices(), "several channels with one target");
    set_keys(loaded, WALK, HIPS, GAIT_PROPERTY_TRANSLATION, GAIT_INTERPOLATION_LINEAR,
             (float[]){0, 1}, (float[]){0, 1, 0, 0, 1, 3}, 2);
    gt_tree_node *json = round_trip("out.gltf", NULL);
    assert_int_equal(tree_count(json, "/animations/0/channels"), 2);
    assert_int_equal(tree_count(json, "/animations/0/samplers"), 2);
    assert_vec(position_at(WALK, HIPS, 1), 0, 1, 3);
}

TEST(refuses_a_pointer_to_no_node) {
    assert_fails(load(EDITED(WALKER, HIPS_TARGET, POINTER("/nodes/5/scale"))), GAIT_ERROR_DATA,
                 "animations[0].channels[0].target");
}

RUN(CASE(reads_pointers_as_tracks_and_keeps_them_while_unedited),
    CASE(extracts_and_bakes_with_each_target_once),
    CASE(drops_an_overridden_channel_from_an_edited_clip), CASE(refuses_a_pointer_to_no_node))
