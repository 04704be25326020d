/* The meaning of the joints and channels of a BVH file, and the errors for a bad one. */
#include "support/bvh.h"
#include "support/heap.h"
#include "support/json_tree.h"

#include <stdio.h>

#define ONE_FRAME "MOTION\nFrames: 1\nFrame Time: 0.1\n"
#define ROW "0 10 0 0 0 0 0 0 0 0 0 0\n"
#define TWO_FRAMES BVH_FIGURE "Frames: 2\nFrame Time: 0.5\n"

static gait_load_options y_up(void) {
    gait_load_options options;
    gait_load_options_init(&options, sizeof options);
    options.up.y = 1;
    return options;
}

TEST(joints_and_frames_become_nodes_and_keys) {
    assert_ok(bvh_load(TWO_FRAMES ROW "1 10 2 0 0 90 -90 0 0 0 0 0\n", NULL));
    assert_int_equal(gait_scene_node_count(bvh_scene), BVH_NODES);
    assert_string_equal(gait_scene_node_name(bvh_scene, BVH_HAND), "Arm_End");
    assert_string_equal(gait_scene_animation_name(bvh_scene, 0), "take");
    assert_string_equal(bvh_notices(), "");
    assert_position(BVH_HAND, 0, 8, 18, 0);
    assert_position(BVH_HAND, 0.5, 1, 10, 2);
    assert_position(BVH_FOOT, 0.25, 0.5, 0, 1);
}

static void turn_point(double point[3], int axis, double degrees) {
    double a = point[(axis + 1) % 3];
    double b = point[(axis + 2) % 3];
    double angle = DEGREES(degrees);
    point[(axis + 1) % 3] = a * cos(angle) - b * sin(angle);
    point[(axis + 2) % 3] = a * sin(angle) + b * cos(angle);
}

TEST(the_last_rotation_channel_turns_first_in_every_order) {
    const double angles[3] = {25, -130, 410};
    gait_load_options options = y_up();
    for (int order = 0; order < 27; order++) {
        const int axes[3] = {order % 3, order / 3 % 3, order / 9};
        char text[256];
        snprintf(text, sizeof text,
                 "HIERARCHY ROOT a { OFFSET 0 0 0 CHANNELS 3 %crotation %crotation %crotation\n"
                 "End Site { OFFSET 1 2 3 } }\n" ONE_FRAME "25 -130 410",
                 'X' + axes[0], 'X' + axes[1], 'X' + axes[2]);
        double point[3] = {1, 2, 3};
        for (int i = 2; i >= 0; i--)
            turn_point(point, axes[i], angles[i]);
        assert_ok(bvh_load(text, &options));
        assert_position(1, 0, point[0], point[1], point[2]);
    }
}

TEST(position_channels_replace_the_offset_on_any_joint) {
    gait_load_options options = y_up();
    assert_ok(bvh_load("HIERARCHY ROOT a { OFFSET 5 5 5 " BVH_SIX "JOINT b { OFFSET 0 3 0 " BVH_SIX
                       "JOINT c { OFFSET 1 2 3 CHANNELS 1 Yposition } } }\n" ONE_FRAME
                       "1 0 0 90 0 0  0 4 0 0 0 0  7",
                       &options));
    assert_position(0, 0, 1, 0, 0);
    assert_position(1, 0, -3, 0, 0);
    assert_position(2, 0, -10, 1, 3);
    assert_position(2, -1, 6, 10, 8);
}

TEST(travel_is_found_below_a_still_root) {
    assert_ok(bvh_load("HIERARCHY ROOT Reference { OFFSET 0 0 0 " BVH_THREE
                       "JOINT Hips { OFFSET 0 10 0 CHANNELS 1 Zposition\n"
                       "JOINT Head { OFFSET 0 8 0 } JOINT Foot { OFFSET 0 -10 0 } } }\n"
                       "MOTION\nFrames: 3\nFrame Time: 0.5\n0 0 0 0\n0 0 0 7\n0 0 0 14\n",
                       NULL));
    gt_tree_node *clips = tree_at(tree_parse(OUTPUT_OF("inspect", "--json", "take.bvh")), "/clips");
    assert_string_equal(tree_text(clips, "/0/rootNode"), "Hips");
    assert_near(tree_number(clips, "/0/cycleOffset/2"), 14, 1e-4);
}

TEST(names_keep_spaces_and_prefixes) {
    assert_ok(bvh_load("HIERARCHY\nROOT  mixamorig:Hips \n{ OFFSET 0 0 0\n"
                       "JOINT Bip01 L Thigh{ OFFSET 0 1 0 }\nJOINT Hüfte\n{ OFFSET 0 1 0 } }\n"
                       "MOTION\nFrames: 0\nFrame Time: 0\n",
                       NULL));
    assert_string_equal(gait_scene_node_name(bvh_scene, 0), "mixamorig:Hips");
    assert_string_equal(gait_scene_node_name(bvh_scene, 1), "Bip01 L Thigh");
    assert_string_equal(gait_scene_node_name(bvh_scene, 2), "Hüfte");
    assert_int_equal(gait_scene_animation_count(bvh_scene), 0);
}

TEST(a_count_that_is_a_little_off_gets_a_notice) {
    assert_ok(bvh_load(TWO_FRAMES ROW ROW ROW, NULL));
    assert_int_equal(bvh_frame_count(), 3);
    assert_contains(bvh_notices(), "states 2 frames and has 3");
    assert_ok(bvh_load(TWO_FRAMES ROW, NULL));
    assert_contains(bvh_notices(), "states 2 frames and has 1");
}

TEST(errors_name_the_file_the_line_and_the_cause) {
    const char *cases[][2] = {
        {TWO_FRAMES ROW "0 10 0 0\n", "take.bvh: line 31: the row is cut short, at 4 of its 12"},
        {TWO_FRAMES "0 10 0 0\n" ROW, "line 30: the row is cut short"},
        {TWO_FRAMES ROW "0 " ROW, "line 31: the row is longer"},
        {TWO_FRAMES ROW "0 nan " ROW, "line 31: expected a number, found \"nan\""},
        {TWO_FRAMES ROW "1e99 " ROW, "found \"1e99\""},
        {TWO_FRAMES ROW "0,10,0 " ROW, "found \"0,10,0\""},
        {BVH_FIGURE "Frames: 100\nFrame Time: 1\n" ROW, "ends after 1 of its 100 frames"},
        {BVH_FIGURE "Frames: 2\nFrame Time: 0\n" ROW ROW, "line 29: the frame time"},
        {"HIERARCHY\r\nROOT a\r\n{\r\nOFFSET 0 0\r\n}", "line 5: expected three numbers"},
        {"HIERARCHY\rROOT a\r{ OFFSET 0 0 0 CHANNELS 1 Wrotation }", "line 3: expected a channel"},
        {"HIERARCHY\nROOT a\n{ OFFSET 0 0 0 CHANNELS 10", "from 0 to 9 channels"},
        {"HIERARCHY\nROOT a\n{ OFFSET 0 0 0\nMOTION", "expected JOINT, End Site or }"},
        {"time,x,z\n", "line 1: expected HIERARCHY"}};
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++)
        assert_fails(bvh_load(cases[i][0], NULL), GAIT_ERROR_DATA, cases[i][1]);
    assert_fails(bvh_load(BVH_FIGURE "Frames: 2\nFrame Time: 1e9\n" ROW ROW, NULL),
                 GAIT_ERROR_LIMIT, "over the limit");
}

TEST(a_file_cut_at_any_byte_is_refused_or_gets_a_notice) {
    const char text[] = TWO_FRAMES ROW ROW;
    for (size_t size = 0; size < strlen(text) - 1; size++) {
        gait_status status = bvh_load_bytes(text, size, NULL);
        if (status == GAIT_OK)
            assert_contains(bvh_notices(), "states 2 frames");
        else
            assert_fails(status, GAIT_ERROR_DATA, "take.bvh: ");
    }
}

static gait_status load_and_save(const gait_allocator *allocator, void *path) {
    gait_scene *scene = NULL;
    gait_status status = gait_scene_load(path, NULL, allocator, &scene, &failure);
    if (status == GAIT_OK) status = gait_scene_save(scene, "again.bvh", NULL, &failure);
    gait_scene_destroy(scene);
    return status;
}

TEST(any_allocation_may_fail) {
    assert_ok(bvh_load("\xEF\xBB\xBF" TWO_FRAMES ROW ROW ROW, NULL));
    assert_survives_no_memory(load_and_save, "take.bvh");
}

RUN(CASE(joints_and_frames_become_nodes_and_keys),
    CASE(the_last_rotation_channel_turns_first_in_every_order),
    CASE(position_channels_replace_the_offset_on_any_joint),
    CASE(travel_is_found_below_a_still_root), CASE(names_keep_spaces_and_prefixes),
    CASE(a_count_that_is_a_little_off_gets_a_notice),
    CASE(errors_name_the_file_the_line_and_the_cause),
    CASE(a_file_cut_at_any_byte_is_refused_or_gets_a_notice), CASE(any_allocation_may_fail))
