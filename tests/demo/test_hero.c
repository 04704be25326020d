/* The demo character keeps the promises of hero.h, on which other tests rest. */
#include "support/check.h"

#include "hero.h"
#include "scene/poser.h"

#define EXACT 2e-6 /* m: what keys in floats allow */
#define ANKLE_HEIGHT 0.08

static gait_scene *hero;

/* Runs a check on each clip, with posers of its travelling and its in-place version. */
static void for_each_clip(void (*check)(hero_clip clip, gt_poser *moving, gt_poser *in_place)) {
    assert_ok(hero_create(NULL, &hero, &failure));
    for (hero_clip clip = HERO_IDLE; clip < HERO_CLIPS; clip++) {
        gt_arena arena = gt_arena_make(NULL);
        gt_poser posers[2];
        for (int i = 0; i < 2; i++) {
            const gt_animation *animation = &hero->animations[clip + i * HERO_IN_PLACE];
            assert_ok(gt_poser_init(&posers[i], &arena, hero, animation, NULL, &failure));
        }
        check(clip, &posers[0], &posers[1]);
        gt_arena_free(&arena);
    }
    gait_scene_destroy(hero);
}

static int last_key(hero_clip clip) {
    return (int)lround(hero_clip_facts(clip).duration * HERO_RATE);
}

static gt_vec joint_at(gt_poser *poser, int node, double key) {
    gt_poser_seek(poser, (float)(key / HERO_RATE));
    return gt_poser_position(poser, node);
}

static gt_vec carried(gait_delta place, gt_vec point) {
    return gt_vec_add(gt_vec_rotate_yaw(point, gt_sin_cos(place.yaw)),
                      (gt_vec){place.x, 0, place.z});
}

/* How far a joint of the foot is from where the footprint has it. */
static double off_print(gt_poser *poser, int foot, int node, const hero_plant *plant, double key) {
    gt_vec local = {0, ANKLE_HEIGHT, 0};
    if (node != foot) local = gt_vec_add(local, gt_vec_from(hero->nodes[node].rest.translation));
    return gt_vec_distance(joint_at(poser, node, key), carried(plant->print, local));
}

static void check_plant(hero_clip clip, gt_poser *poser, int foot, const hero_plant *plant) {
    int heel = foot + HERO_LEFT_HEEL - HERO_LEFT_FOOT;
    int toe = foot + HERO_LEFT_TOE - HERO_LEFT_FOOT;
    double between_keys = clip == HERO_JUMP ? 0.006 : clip == HERO_RUN ? 0.003 : 0.001;
    for (int half = 0; half <= 2 * last_key(clip); half++) {
        double key = half / 2.0;
        double time = key / HERO_RATE;
        double tolerance = half % 2 ? between_keys : EXACT;
        if (time < plant->land - 1e-9 || time > plant->lift + 1e-9) continue;
        double heel_off = off_print(poser, foot, heel, plant, key);
        double toe_off = off_print(poser, foot, toe, plant, key);
        bool flat = time >= plant->flat && time <= plant->roll;
        assert_near(flat ? fmax(heel_off, toe_off) : fmin(heel_off, toe_off), 0, tolerance);
    }
}

static void check_plants(hero_clip clip, gt_poser *moving, gt_poser *in_place) {
    (void)in_place;
    for (hero_side side = HERO_LEFT; side <= HERO_RIGHT; side++) {
        hero_plant plant;
        int count = 0;
        for (; hero_clip_plant(clip, side, count, &plant); count++)
            check_plant(clip, moving, side == HERO_LEFT ? HERO_LEFT_FOOT : HERO_RIGHT_FOOT, &plant);
        assert_true(count > 0);
    }
}

TEST(planted_feet_stay_on_their_prints) {
    for_each_clip(check_plants);
}

static void check_poses(hero_clip clip, gt_poser *moving, gt_poser *in_place) {
    double seam = 0;
    for (int node = HERO_HIPS; node < HERO_NODES; node++) {
        gt_vec first = joint_at(in_place, node, 0);
        seam = fmax(seam, gt_vec_distance(first, joint_at(in_place, node, last_key(clip))));
    }
    assert_true(hero_clip_facts(clip).loops ? seam < EXACT : seam > 0.1 || clip == HERO_PLANT);
    for (int key = 0; key <= last_key(clip); key++) {
        gait_delta place = hero_path(clip, (double)key / HERO_RATE);
        assert_near(gt_vec_length(gt_vec_horizontal(joint_at(in_place, HERO_HIPS, key))), 0, 0.1);
        joint_at(moving, HERO_HIPS, key);
        for (int node = HERO_HIPS; node < HERO_NODES; node++) {
            gt_vec joint = gt_poser_position(moving, node);
            gt_vec expected = carried(place, gt_poser_position(in_place, node));
            assert_near(gt_vec_distance(joint, expected), 0, EXACT);
            assert_true(joint.y > -EXACT);
        }
    }
}

TEST(the_path_carries_the_in_place_pose_above_the_ground) {
    for_each_clip(check_poses);
}

TEST(paths_end_where_the_header_says) {
    const double radius = 1.4 / DEGREES(45);
    const double side = radius * (1 - sqrt(0.5));
    const double ends[HERO_CLIPS][3] = {
        [HERO_WALK] = {0, 1.4, 0},
        [HERO_RUN] = {0, 2.8, 0},
        [HERO_WALK_BACK] = {0, -1, 0},
        [HERO_STRAFE_LEFT] = {0.56, 0, 0},
        [HERO_STRAFE_RIGHT] = {-0.56, 0, 0},
        [HERO_ARC_LEFT] = {side, radius * sqrt(0.5), 45},
        [HERO_ARC_RIGHT] = {-side, radius * sqrt(0.5), -45},
        [HERO_START] = {0, 1.75, 0},
        [HERO_STOP] = {0, 1.54, 0},
        [HERO_PLANT] = {0, 1.33 - 2.03, -180},
        [HERO_JUMP] = {0, 1.5, 0},
    };
    for (hero_clip clip = HERO_IDLE; clip < HERO_CLIPS; clip++) {
        assert_delta(hero_path(clip, 0), 0, 0, 0);
        assert_delta(hero_path(clip, hero_clip_facts(clip).duration), ends[clip][0], ends[clip][1],
                     ends[clip][2]);
    }
    assert_near(hero_path(HERO_PLANT, hero_clip_facts(HERO_PLANT).marker_time).z, 1.33, 1e-9);
    assert_near(hero_path(HERO_JUMP, hero_clip_facts(HERO_JUMP).marker_time).y, 9.81 / 32, 1e-9);
}

RUN(CASE(planted_feet_stay_on_their_prints),
    CASE(the_path_carries_the_in_place_pose_above_the_ground),
    CASE(paths_end_where_the_header_says))
