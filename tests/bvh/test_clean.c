/* What the reader works out about a BVH file: its up axis, its unit, and which frames are junk. */
#include "support/bvh.h"

#include "core/error.h"

enum { FRAMES = 40, RATE = 100 };

/* The figure travels along Z with its arm down, apart from these faults. */
typedef struct take {
    double step;                /* The distance travelled in each frame. */
    int raised_from, raised_to; /* frames with the arm out */
    int moved_from, moved_to;   /* frames in which the whole body is elsewhere */
    bool z_up;
} take;

static gait_load_options defaults(void) {
    gait_load_options options;
    gait_load_options_init(&options, sizeof options);
    return options;
}

static void load(take walk, gait_load_options options) {
    char text[4096] = BVH_FIGURE;
    gt_append(text, sizeof text, "Frames: %d\nFrame Time: %g\n", FRAMES, 1.0 / RATE);
    for (int frame = 0; frame < FRAMES; frame++) {
        int aside = frame >= walk.moved_from && frame < walk.moved_to ? 30 : 0;
        int arm = frame >= walk.raised_from && frame < walk.raised_to ? 0 : -90;
        gt_append(text, sizeof text, walk.z_up ? "%d -%g 10 0 90 0" : "%d 10 %g 0 0 0", aside,
                  walk.step * frame);
        gt_append(text, sizeof text, " %d 0 0 0 0 0\n", arm);
    }
    assert_ok(bvh_load(text, &options));
}

TEST(a_leading_t_pose_is_dropped_unless_kept) {
    gait_load_options options = defaults();
    load((take){.step = 0.1, .raised_to = 1}, options);
    assert_int_equal(bvh_frame_count(), FRAMES - 1);
    assert_contains(bvh_notices(), "as a T-pose");
    assert_position(BVH_HAND, 0, 0, 10, 0.1);
    options.keep_first_frame = 1;
    load((take){.step = 0.1, .raised_to = 1}, options);
    assert_int_equal(bvh_frame_count(), FRAMES);
    assert_position(BVH_HAND, 0, 8, 18, 0);
}

TEST(a_held_t_pose_and_great_speed_are_no_jumps) {
    load((take){.step = 9, .raised_to = FRAMES}, defaults());
    assert_int_equal(bvh_frame_count(), FRAMES);
    assert_string_equal(bvh_notices(), "");
}

TEST(jumps_of_the_body_are_dropped_at_the_ends) {
    load((take){.step = 0.1, .moved_to = 2}, defaults());
    assert_contains(bvh_notices(), "Dropped the first 2 frames");
    assert_position(BVH_HIPS, 0, 0, 10, 0.2);
    load((take){.step = 0.1, .moved_from = FRAMES - 1, .moved_to = FRAMES}, defaults());
    assert_contains(bvh_notices(), "Dropped the last frame");
    assert_position(BVH_HIPS, 1, 0, 10, 0.1 * (FRAMES - 2));
}

TEST(jumps_in_the_middle_are_reported_and_kept) {
    load(
        (take){
            .step = 0.1, .raised_from = 10, .raised_to = FRAMES, .moved_from = 20, .moved_to = 21},
        defaults());
    assert_int_equal(bvh_frame_count(), FRAMES);
    assert_contains(bvh_notices(), "frames 10, 20, 21;");
}

TEST(z_up_is_detected_or_given) {
    gait_load_options options = defaults();
    for (int given = 0; given < 2; given++) {
        options.up.z = given;
        load((take){.step = 0.1, .z_up = true}, options);
        assert_int_equal(count_of("stands along Z", bvh_notices()), !given);
        assert_position(BVH_ARM, 0.1, 0, 18, 1);
        assert_position(BVH_FOOT, 0.1, 0, 0, 1);
        assert_near(bvh_position(bvh_scene, BVH_ARM, -1).y -
                        bvh_position(bvh_scene, BVH_FOOT, -1).y,
                    18, 1e-4);
    }
    options.up = (gait_dvec3){0, 1, 0};
    load((take){.step = 0.1, .z_up = true}, options);
    assert_position(BVH_ARM, 0.1, 0, -1, 18);
}

TEST(a_figure_that_lies_or_walks_on_all_fours_stays_y_up) {
    assert_ok(bvh_load(BVH_FIGURE "Frames: 1\nFrame Time: 1\n0 1 0 0 90 0 0 0 0 0 0 0", NULL));
    assert_position(BVH_ARM, 0, 0, 1, 8);
    assert_ok(bvh_load("HIERARCHY ROOT Hips { OFFSET 0 10 0 JOINT Hind { OFFSET 0 -10 0 }\n"
                       "JOINT Chest { OFFSET 0 0 25 JOINT Fore { OFFSET 0 -10 0 } } }\n"
                       "MOTION Frames: 0 Frame Time: 1",
                       NULL));
    assert_position(3, -1, 0, 0, 25);
}

TEST(units_change_only_when_asked) {
    gait_load_options options = defaults();
    options.scale = 0.01;
    load((take){.step = 0.1}, options);
    assert_position(BVH_ARM, 0.1, 0, 0.18, 0.01);
    options = defaults();
    options.height = 1.8;
    load((take){.step = 0.1, .z_up = true}, options);
    assert_position(BVH_ARM, 0.1, 0, 1.8, 0.1);
    options.height = 1e300;
    assert_fails(gait_scene_load("take.bvh", &options, NULL, &bvh_scene, &failure),
                 GAIT_ERROR_ARGUMENT, "too large");
}

RUN(CASE(a_leading_t_pose_is_dropped_unless_kept), CASE(a_held_t_pose_and_great_speed_are_no_jumps),
    CASE(jumps_of_the_body_are_dropped_at_the_ends),
    CASE(jumps_in_the_middle_are_reported_and_kept), CASE(z_up_is_detected_or_given),
    CASE(a_figure_that_lies_or_walks_on_all_fours_stays_y_up), CASE(units_change_only_when_asked))
