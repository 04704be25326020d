/* FBX node transforms, each against the position that its definition gives. */
#include "fbx_text.h"

#define AT(xyz) P("Lcl Translation", xyz)
#define ROTATED(xyz) P("Lcl Rotation", xyz)
#define SCALED(xyz) P("Lcl Scaling", xyz)
#define assert_rests_at(node, x, y, z) assert_vec(position_at(GAIT_NONE, node, 0), x, y, z)

TEST(applies_each_rotation_order) {
    /* Quarter turns about X, Y and Z take (x, y, z) to (x, -z, y), (z, y, -x) and (-y, x, z). */
    static const double expected[6][3] = {{3, 2, -1}, {2, 1, -3}, {-2, 1, 3},
                                          {-1, 3, 2}, {1, -3, 2}, {3, -2, 1}};
    for (int order = 0; order < GT_COUNT(expected); order++) {
        char properties[256] = "";
        gt_append(properties, sizeof properties, ROTATED("90,90,90") P("RotationOrder", "%d"),
                  order);
        LOAD_FBX(.bones = {properties, AT("1,2,3")});
        assert_rests_at(B, expected[order][0], expected[order][1], expected[order][2]);
    }
}

TEST(undoes_the_post_rotation_and_then_applies_the_pre_rotation) {
    LOAD_FBX(.bones = {P("PreRotation", "90,0,0") P("PostRotation", "0,0,90"), AT("1,0,0")});
    assert_rests_at(B, 0, 0, -1);
}

TEST(takes_rotation_active_from_the_template) {
    fbx_text text = {.sections = "Definitions: { ObjectType: \"Model\" { PropertyTemplate: \"\" {"
                                 "Properties70: {" P("RotationActive", "0") "} } } }",
                     .bones = {P("PreRotation", "0,0,90"), AT("1,0,0")}};
    assert_ok(load_fbx(&text));
    assert_rests_at(B, 1, 0, 0);
    text.bones[A] = P("PreRotation", "0,0,90") P("RotationActive", "1");
    assert_ok(load_fbx(&text));
    assert_rests_at(B, 0, 1, 0);
}

TEST(folds_pivots_and_offsets_into_the_node) {
    LOAD_FBX(.bones = {SCALED("2,2,2") P("ScalingPivot", "1,0,0") P("ScalingOffset", "0,0,3")
                           ROTATED("0,0,90") P("RotationPivot", "0,1,0")
                               P("RotationOffset", "5,0,0")});
    assert_rests_at(A, 6, 0, 3);
    assert_int_equal(gait_scene_node_count(loaded), 3);
}

TEST(inherits_an_uneven_scale_in_three_ways) {
    /* B's X axis lies along A's Y. */
    static const char *const kinds[] = {AT("1,0,0") ROTATED("0,0,90") P("InheritType", "0"),
                                        AT("1,0,0") ROTATED("0,0,90") P("InheritType", "1"),
                                        AT("1,0,0") ROTATED("0,0,90") P("InheritType", "2")};
    static const double lengths[] = {2, 3, 1};
    for (int kind = 0; kind < GT_COUNT(kinds); kind++) {
        LOAD_FBX(.bones = {SCALED("2,3,4"), kinds[kind], AT("1,0,0")});
        assert_rests_at(C, 2, lengths[kind], 0);
        assert_int_equal(gait_scene_node_count(loaded), kind == 1 ? 3 : 4);
    }
}

TEST(undoes_an_even_scale_without_a_helper) {
    LOAD_FBX(.bones = {SCALED("2,2,2"), AT("1,0,0") P("InheritType", "2"), AT("0,1,0")});
    assert_rests_at(C, 2, 1, 0);
    assert_int_equal(gait_scene_node_count(loaded), 3);
}

TEST(undoes_a_scale_that_only_a_take_makes_uneven) {
    fbx_text text = {
        .bones = {"", AT("1,0,0") ROTATED("0,0,90") P("InheritType", "2"), AT("0,1,0")}};
    ADD_CURVE(&text, .property = "Lcl Scaling", .times = {0, 1}, .values = "1,3");
    assert_ok(load_fbx(&text));
    assert_near(position_at(0, C, 0.5).x, 2 - 1, 1e-3);
    assert_vec(position_at(0, C, 1), 3 - 1, 0, 0);
}

TEST(converts_left_handed_axes) {
    LOAD_FBX(.settings = P("UpAxis", "2") P("FrontAxis", "1") P("CoordAxis", "0"),
             .bones = {AT("1,2,3") ROTATED("0,0,90"), AT("1,0,0")});
    assert_rests_at(A, 1, 3, 2);
    assert_rests_at(B, 1, 3, 3);
}

TEST(keeps_nodes_of_one_name_apart) {
    fbx_text text = {.objects = "Model: 4, \"Model::A\", \"LimbNode\"\n"};
    ADD_CURVE(&text, .object = 4, .times = {0, 1}, .values = "0,1");
    assert_ok(load_fbx(&text));
    assert_string_equal(gait_scene_node_name(loaded, 3), "A");
    assert_vec(position_at(0, 3, 1), 1, 0, 0);
    assert_vec(position_at(0, A, 1), 0, 0, 0);
}

TEST(makes_joints_of_fixed_ends_but_not_of_sliding_markers) {
    fbx_text text = {
        .objects = "Model: 4, \"Model::End\", \"Null\"\nModel: 5, \"Model::Marker\", \"Null\"\n",
        .connections = "C: \"OO\",4,3 C: \"OO\",5,3\n"};
    ADD_CURVE(&text, .object = 5, .times = {0, 1}, .values = "0,1");
    assert_ok(load_fbx(&text));
    assert_int_equal(loaded->skins->count, 4);
    assert_string_equal(gait_scene_node_name(loaded, loaded->skins->joints[3]), "End");
}

RUN(CASE(makes_joints_of_fixed_ends_but_not_of_sliding_markers), CASE(applies_each_rotation_order),
    CASE(undoes_the_post_rotation_and_then_applies_the_pre_rotation),
    CASE(takes_rotation_active_from_the_template), CASE(folds_pivots_and_offsets_into_the_node),
    CASE(inherits_an_uneven_scale_in_three_ways), CASE(undoes_an_even_scale_without_a_helper),
    CASE(undoes_a_scale_that_only_a_take_makes_uneven), CASE(converts_left_handed_axes),
    CASE(keeps_nodes_of_one_name_apart))
