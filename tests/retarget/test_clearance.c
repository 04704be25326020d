/* Builds whose flesh would go through the floor, where the demo character's does not. */
#include "builds.h"

/* The least height of a joint's box in the walk. */
static double lowest_of_box(const gait_scene *scene, int joint, box shape) {
    double lowest = INFINITY;
    for (int frame = 0; frame < HERO_RATE; frame++)
        for (int i = 0; i < 8; i++) {
            gait_vec3 corner = box_corner(shape, i);
            gait_dvec3 point = world_point(scene, HERO_WALK, joint, (double)frame / HERO_RATE,
                                           (gait_dvec3){corner.x, corner.y, corner.z});
            lowest = fmin(lowest, point.y);
        }
    return lowest;
}

/* Retargets to a build with a box on a joint and on its twin. The box must just clear the floor,
 * and be deep under it on the same build without the box. */
static void assert_box_clears(build how, const gait_scene *source, int joint, int twin, box shape) {
    gait_scene *scenes[2];
    for (int has_box = 0; has_box < 2; has_box++) {
        scenes[has_box] = built(how);
        add_flesh(scenes[has_box]);
        for (int side = 0; has_box && side < 2; side++)
            add_box(scenes[has_box], side ? twin : joint, shape);
        assert_ok(gait_scene_merge(scenes[has_box], source, &failure));
    }
    assert_true(lowest_of_box(scenes[0], joint, shape) < -0.04);
    assert_near(lowest_of_box(scenes[1], joint, shape), 0.005, 0.015);
    gait_scene_destroy(scenes[0]);
    gait_scene_destroy(scenes[1]);
}

static box cube(float radius) {
    return (box){{-radius, -radius, -radius}, {radius, radius, radius}};
}

TEST(a_large_fist_on_a_long_arm_stays_above_the_floor) {
    const build squat = {.thigh = -0.85F, .shin = -0.85F, .arm_droop = -1.2F, .is_nameless = true};
    assert_box_clears(squat, hero(), HERO_LEFT_HAND, HERO_RIGHT_HAND, cube(0.25F));
}

TEST(a_large_head_stays_above_the_floor_in_a_deep_bow) {
    gait_scene *source = hero_copy();
    hold_turned(source, HERO_SPINE, (gait_dvec3){1, 0, 0}, 2.2);
    assert_box_clears(STOCKY, source, HERO_HEAD, HERO_HEAD, cube(0.5F));
    gait_scene_destroy(source);
}

TEST(a_long_heel_stays_above_the_floor_as_it_strikes) {
    float ankle = built_position(STOCKY, HERO_LEFT_FOOT).y;
    box shoe = {{-0.04F, -ankle, -0.4F}, {0.04F, 0, 0}};
    assert_box_clears(STOCKY, hero(), HERO_LEFT_FOOT, HERO_RIGHT_FOOT, shoe);
}

RUN(CASE(a_large_fist_on_a_long_arm_stays_above_the_floor),
    CASE(a_large_head_stays_above_the_floor_in_a_deep_bow),
    CASE(a_long_heel_stays_above_the_floor_as_it_strikes))
