/* Feet and pelvis on slopes and steps. */
#include "support/rig_legs.h"

static const double DT = 1.0 / 60;

/* The plane y = slope_x * x + slope_z * z, raised by `step` where x > 0; in gait's space. */
typedef struct terrain {
    double slope_x, slope_z, step;
    gait_space space;
    double riser; /* Adds a step of this height every half metre along +Z. */
} terrain;

static terrain land;

static double height_at(gait_dvec3 p) {
    return land.slope_x * p.x + land.slope_z * p.z + (p.x > 0 ? land.step : 0) +
           land.riser * floor(2 * p.z);
}

static gait_dvec3 from_host(gait_dvec3 point) {
    gait_space back = gait_space_inverse(&land.space);
    return gait_space_point(&back, point);
}

static bool cast(void *context, gait_dvec3 from, gait_dvec3 to, gait_dvec3 *point,
                 gait_dvec3 *normal) {
    (void)context;
    from = from_host(from);
    to = from_host(to);
    double height = height_at(from);
    if (height > from.y || height < to.y) return false;
    *point = gait_space_point(&land.space, (gait_dvec3){from.x, height, from.z});
    *normal = gait_space_point(&land.space, (gait_dvec3){-land.slope_x, 1, -land.slope_z});
    return true;
}

static void start(hero_clip clip, double slope_x, double slope_z, double step) {
    land = (terrain){slope_x, slope_z, step, {{0, 0, 0, 1}, 1}, 0};
    rig_begin(RIG_PLAIN);
    rig_clip(GAIT_NONE, rig_hero(clip));
    rig_finish_locked(rig_legs());
}

static const gait_pose *step_on(const gait_ground *ground) {
    static gait_pose *pose;
    if (!pose)
        assert_ok(gait_pose_create(gait_clip_skeleton(rig_hero(HERO_IDLE)), NULL, &pose, &failure));
    rig_tick(DT);
    assert_ok(gait_character_pose_on(rig, ground, pose, &failure));
    return pose;
}

static const gait_pose *step_for(int ticks) {
    while (--ticks)
        step_on(&(gait_ground){cast, NULL});
    return step_on(&(gait_ground){cast, NULL});
}

/* How far a joint is from the ground, at right angles to it. */
static double clearance(const gait_pose *pose, int joint) {
    gait_dvec3 place = from_host(rig_joint(pose, joint));
    return (place.y - height_at(place)) /
           sqrt(1 + land.slope_x * land.slope_x + land.slope_z * land.slope_z);
}

static const int SOLES[] = {HERO_LEFT_HEEL, HERO_LEFT_TOE, HERO_RIGHT_HEEL, HERO_RIGHT_TOE_TIP};

/* The soles lie on the ground as the idle's do on a level one. */
static void assert_stands(const gait_pose *pose) {
    gait_pose *level;
    assert_ok(gait_pose_create(gait_clip_skeleton(rig_hero(HERO_IDLE)), NULL, &level, &failure));
    assert_ok(gait_pose_sample(level, rig_hero(HERO_IDLE), 0, &failure));
    for (int i = 0; i < 4; i++)
        assert_near(clearance(pose, SOLES[i]), hero_joint(level, SOLES[i]).y, 0.001);
    gait_pose_destroy(level);
}

TEST(feet_lie_on_a_slope) {
    start(HERO_IDLE, 0.3, -0.4, 0);
    assert_stands(step_for(40));
}

TEST(the_host_may_have_another_up_hand_and_unit) {
    start(HERO_IDLE, 0.3, -0.4, 0);
    gait_mover_options options;
    gait_mover_options_init(&options, sizeof options);
    assert_ok(gait_space_make((gait_dvec3){0, 0, 1}, (gait_dvec3){1, 0, 0}, true, 100, &land.space,
                              &failure));
    options.space = land.space;
    assert_ok(gait_mover_reset(gait_character_mover(rig), &options, &failure));
    assert_stands(step_for(40));
}

TEST(the_pelvis_goes_down_with_the_lower_foot_and_comes_back) {
    start(HERO_IDLE, 0, 0, 0);
    double level = hero_joint(step_for(40), HERO_HIPS).y;
    double later = hero_joint(step_for(60), HERO_HIPS).y;
    for (int up = 0; up < 2; up++) {
        start(HERO_IDLE, 0, 0, up ? 0.25 : -0.25);
        const gait_pose *pose = step_for(40);
        assert_stands(pose);
        assert_near(hero_joint(pose, HERO_HIPS).y, level + fmin(land.step, 0), 0.001);
        for (int tick = 0; tick < 60; tick++)
            pose = step_on(NULL);
        assert_near(hero_joint(pose, HERO_HIPS).y, later, 0.001);
    }
}

TEST(a_cliff_is_not_stood_on) {
    start(HERO_IDLE, 0, 0, -3);
    const gait_pose *pose = step_for(40);
    land.step = 0;
    assert_stands(pose);
}

TEST(a_walk_up_a_slope_neither_lags_nor_slides) {
    start(HERO_WALK, 0, 0.25, 0);
    rig_drive(0, 0.25 * 1.3, 1.3);
    const gait_pose *pose = step_for(72); /* the left foot is flat */
    gait_dvec3 toe = rig_joint(pose, HERO_LEFT_TOE);
    double rest = clearance(pose, HERO_LEFT_TOE);
    for (int tick = 0; tick < 60; tick++) {
        pose = step_for(1);
        if (tick < 18) assert_near(world_gap(rig_joint(pose, HERO_LEFT_TOE), toe), 0, 0.002);
        assert_true(clearance(pose, HERO_LEFT_TOE) > rest - 0.002);
        assert_true(clearance(pose, HERO_RIGHT_TOE) > rest - 0.002);
    }
}

TEST(a_capsule_that_pops_up_a_step_leaves_the_body_where_it_was) {
    start(HERO_IDLE, 0, 0, 0.2);
    double hips = rig_joint(step_for(40), HERO_HIPS).y;
    assert_ok(gait_mover_set_place(gait_character_mover(rig),
                                   (gait_place){{0, 0.2, 0}, {0, 0, 0, 1}}, &failure));
    assert_near(rig_joint(step_for(1), HERO_HIPS).y, hips, 0.001);
}

TEST(a_ramp_does_not_lift_a_body_whose_actor_goes_through_it) {
    start(HERO_WALK, 0, 0, 0);
    double level = 0;
    for (int tick = 0; tick < 60; tick++)
        level = fmax(level, hero_joint(step_for(1), HERO_HIPS).y);
    start(HERO_WALK, 0, 0.25, 0);
    for (int tick = 0; tick < 240; tick++)
        assert_true(rig_joint(step_for(1), HERO_HIPS).y < level + 0.01);
}

TEST(heels_and_toes_clear_the_risers_up_and_down) {
    for (int up = -1; up <= 1; up += 2) {
        start(HERO_WALK, 0, 0, 0);
        land.riser = 0.14 * up;
        gait_mover *actor = gait_character_mover(rig);
        double hips = 0;
        for (int tick = 0; tick < 360; tick++) {
            gait_place place = gait_mover_place(actor);
            place.position.y = height_at(place.position);
            assert_ok(gait_mover_set_place(actor, place, &failure));
            const gait_pose *pose = step_for(1);
            for (int i = 0; tick > 30 && i < 4; i++)
                assert_near(fmin(clearance(pose, SOLES[i]), 0), 0, 0.015);
            /* The actor pops by a whole riser, and the body does not. */
            if (tick > 30) assert_near(rig_joint(pose, HERO_HIPS).y, hips, 0.05);
            hips = rig_joint(pose, HERO_HIPS).y;
        }
    }
}

/* The fraction of a climb in which the body has neither a ball nor a heel on a tread. */
static double time_in_the_air(double start_at) {
    start(HERO_WALK, 0, 0, 0);
    land.riser = 0.14;
    gait_mover *actor = gait_character_mover(rig);
    assert_ok(gait_mover_set_place(actor, (gait_place){{0, 0, start_at}, {0, 0, 0, 1}}, &failure));
    const int soles[] = {HERO_LEFT_HEEL, HERO_LEFT_TOE, HERO_RIGHT_HEEL, HERO_RIGHT_TOE};
    int floating = 0;
    for (int tick = 0; tick < 330; tick++) {
        gait_place place = gait_mover_place(actor);
        place.position.y = height_at(place.position);
        assert_ok(gait_mover_set_place(actor, place, &failure));
        const gait_pose *pose = step_for(1);
        double least = INFINITY;
        for (int i = 0; i < 4; i++)
            least = fmin(least, clearance(pose, soles[i]));
        floating += tick >= 30 && least > 0.07;
    }
    return floating / 300.0;
}

TEST(a_foot_that_lands_just_short_of_a_step_does_not_stand_on_air) {
    for (int i = 0; i < 5; i++)
        assert_near(time_in_the_air(0.02 * i), 0, 0.02);
}

TEST(an_answer_that_is_no_number_is_no_ground) {
    start(HERO_IDLE, 0, 0, NAN);
    const gait_pose *pose = step_for(5);
    land.step = 0;
    assert_stands(pose);
}

RUN(CASE(a_foot_that_lands_just_short_of_a_step_does_not_stand_on_air), CASE(feet_lie_on_a_slope),
    CASE(the_host_may_have_another_up_hand_and_unit),
    CASE(the_pelvis_goes_down_with_the_lower_foot_and_comes_back), CASE(a_cliff_is_not_stood_on),
    CASE(a_walk_up_a_slope_neither_lags_nor_slides),
    CASE(a_capsule_that_pops_up_a_step_leaves_the_body_where_it_was),
    CASE(a_ramp_does_not_lift_a_body_whose_actor_goes_through_it),
    CASE(heels_and_toes_clear_the_risers_up_and_down),
    CASE(an_answer_that_is_no_number_is_no_ground))
