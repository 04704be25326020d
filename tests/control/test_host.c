/* The controller in a host: physics, other spaces, a graph of the host's, and rollback. */
#include "control/steered.h"
#include "support/heap.h"

/* A floor at y = 0 that drops by a metre beyond x = 3, and a wall at z = 2. */
static gait_dvec3 move_in_course(void *context, const gait_move_request *request) {
    double *falling = context;
    gait_dvec3 at = request->place.position;
    gait_dvec3 offset = request->offset;
    double floor = at.x > 3 ? -1 : 0;
    offset.z = fmin(offset.z, 2 - at.z);
    *falling = at.y > floor && offset.y == 0 ? *falling + 9.8 * request->dt : 0;
    offset.y = fmax(offset.y - *falling * request->dt, floor - at.y);
    return offset;
}

static double falling_speed;
static const gait_physics COURSE = {move_in_course, &falling_speed};

static void enter_course(gait_style style) {
    steered_character(style);
    assert_ok(gait_mover_set_mode(gait_character_mover(hero), GAIT_MODE_ACCEL, &failure));
    play(2 * DT, &COURSE);
}

TEST(it_stands_at_a_wall_facing_it_and_walks_away_again) {
    steered_begin(ALL_CLIPS);
    for (gait_style style = GAIT_STYLE_BLEND; style <= GAIT_STYLE_MATCHING; style++) {
        enter_course(style);
        assert_ok(gait_character_steer(hero, along(0, WALK_SPEED), NULL, &failure));
        play(3, &COURSE);
        assert_int_equal(play(1, &COURSE), 1 << HERO_IDLE);
        assert_true(doing().blocked);
        assert_near(doing().facing.z, 1, 1e-3);
        assert_true(joint_position(HERO_LEFT_FOOT).x > joint_position(HERO_RIGHT_FOOT).x);
        assert_ok(gait_character_steer(hero, along(180, WALK_SPEED), NULL, &failure));
        play(2, &COURSE);
        assert_false(doing().blocked);
        assert_true(position().z < 2 - 1.3 * WALK_SPEED);
    }
}

TEST(it_walks_along_a_wall_that_it_grazes) {
    steered_begin(THREE_CLIPS);
    enter_course(GAIT_STYLE_BLEND);
    assert_ok(gait_character_steer(hero, along(-45, WALK_SPEED), NULL, &failure));
    play(3, &COURSE);
    assert_int_equal(play(1, &COURSE), 1 << HERO_WALK);
    assert_near(position().z, 2, 1e-9);
}

TEST(it_steps_and_does_not_glide_along_a_wall_that_it_meets_almost_head_on) {
    steered_begin(THREE_CLIPS);
    for (int degrees = 4; degrees < 20; degrees += 4) {
        enter_course(GAIT_STYLE_BLEND);
        assert_ok(gait_character_steer(hero, along(-degrees, RUN_SPEED), NULL, &failure));
        play(2, &COURSE);
        int planted = 0;
        for (int frame = 0; frame < 120; frame++) {
            gait_dvec3 left = joint_position(HERO_LEFT_TOE);
            gait_dvec3 right = joint_position(HERO_RIGHT_TOE);
            assert_int_equal(play(DT, &COURSE), 1 << HERO_WALK);
            planted += fmin(apart(left, joint_position(HERO_LEFT_TOE)),
                            apart(right, joint_position(HERO_RIGHT_TOE))) < 0.1 * DT;
        }
        assert_true(planted > 80);
    }
}

/* Under a gravity of 8 heights, 14.4 m/s^2, a jump of 0.45 m lasts half a second. */
TEST(it_jumps_to_the_height_and_lands_with_or_without_a_clip_or_physics) {
    for (int i = 0; i < 8; i++) {
        const gait_physics *physics = i & 1 ? &COURSE : NULL;
        if (i % 4 == 0) steered_begin(i ? ALL_CLIPS : THREE_CLIPS);
        if (physics)
            enter_course(GAIT_STYLE_AUTO);
        else
            steered_character(GAIT_STYLE_AUTO);
        assert_ok(gait_character_steer(hero, along(180, i & 2 ? RUN_SPEED : 0), NULL, &failure));
        play(2, physics);
        assert_ok(gait_character_jump(hero, 0.45, &failure));
        double standing = joint_position(HERO_HIPS).y;
        play(0.1, physics);
        assert_false(doing().airborne);
        assert_true(joint_position(HERO_HIPS).y < standing - 0.05);
        assert_true(fmin(joint_position(HERO_LEFT_TOE).y, joint_position(HERO_RIGHT_TOE).y) >
                    -0.01);
        play(0.3, physics);
        assert_true(doing().airborne);
        assert_near(position().y, 0.45, 0.01);
        assert_true(joint_position(HERO_LEFT_TOE).y > 0.3 && joint_position(HERO_HIPS).y < 1.55);
        assert_int_equal(doing().role == GAIT_ROLE_JUMP, i >= 4);
        play(0.32, physics);
        assert_false(doing().airborne);
        play(1, physics);
        assert_near(position().y, 0, 1e-6);
        assert_int_equal(doing().role, i & 2 ? GAIT_ROLE_CYCLE : GAIT_ROLE_IDLE);
    }
}

TEST(it_falls_from_a_ledge) {
    steered_begin(ALL_CLIPS);
    enter_course(GAIT_STYLE_AUTO);
    assert_ok(gait_character_steer(hero, along(90, WALK_SPEED), NULL, &failure));
    while (position().y > -0.8)
        play(DT, &COURSE);
    assert_true(doing().airborne);
    play(0.5, &COURSE);
    assert_false(doing().airborne);
    assert_int_equal(doing().role, GAIT_ROLE_CYCLE);
}

/* Ground at a gradient along -Z, which the actor keeps to. */
static gait_dvec3 move_on_slope(void *gradient, const gait_move_request *request) {
    gait_dvec3 offset = request->offset;
    offset.y = -offset.z * *(double *)gradient;
    return offset;
}

TEST(a_runner_is_airborne_soon_after_a_ledge_and_never_on_a_slope) {
    steered_begin(THREE_CLIPS);
    enter_course(GAIT_STYLE_BLEND);
    assert_ok(gait_character_steer(hero, along(90, 6), NULL, &failure));
    while (position().y > -0.35)
        play(DT, &COURSE);
    assert_true(doing().airborne);

    double gradient = -0.7;
    enter_course(GAIT_STYLE_BLEND);
    assert_ok(gait_character_steer(hero, along(180, 6), NULL, &failure));
    for (int frame = 0; frame < 180; frame++) {
        play(DT, &(gait_physics){move_on_slope, &gradient});
        assert_false(doing().airborne);
    }
}

TEST(its_steps_are_shorter_on_a_steep_slope) {
    steered_begin(THREE_CLIPS);
    double widest[2] = {0, 0};
    for (int steep = 0; steep < 2; steep++) {
        double gradient = 0.55 * steep;
        enter_course(GAIT_STYLE_BLEND);
        assert_ok(gait_character_steer(hero, along(180, WALK_SPEED), NULL, &failure));
        for (int frame = 0; frame < 240; frame++) {
            play(DT, &(gait_physics){move_on_slope, &gradient});
            double gap = joint_position(HERO_LEFT_FOOT).z - joint_position(HERO_RIGHT_FOOT).z;
            if (frame > 150) widest[steep] = fmax(widest[steep], gap);
        }
    }
    assert_near(widest[1] / widest[0], 0.7, 0.1);
}

TEST(no_foot_goes_through_the_floor_in_a_landing) {
    steered_begin(ALL_CLIPS);
    for (int i = 1; i <= 4; i++) {
        steered_character(GAIT_STYLE_BLEND);
        play(1, NULL);
        double floor = joint_position(HERO_LEFT_TOE).y;
        assert_ok(gait_character_jump(hero, 0.3 * i, &failure));
        for (int frame = 0; frame < 90; frame++) {
            play(DT, NULL);
            assert_true(joint_position(HERO_LEFT_TOE).y > floor - 0.02);
        }
    }
}

TEST(it_steers_in_the_hosts_space_and_scale) {
    gait_mover_options options;
    gait_mover_options_init(&options, sizeof options);
    assert_ok(gait_space_make((gait_dvec3){0, 0, 1}, (gait_dvec3){1, 0, 0}, true, 100,
                              &options.space, &failure));
    steered_begin(THREE_CLIPS);
    steered_character(GAIT_STYLE_AUTO);
    assert_ok(gait_mover_reset(gait_character_mover(hero), &options, &failure));
    assert_ok(gait_mover_set_scale(gait_character_mover(hero), 2, &failure));
    gait_dvec3 wish = {-168, 224, 0}; /* Twice the walk, in centimetres. */
    assert_int_equal(hold(wish, NULL, 2), 1 << HERO_IDLE | 1 << HERO_WALK);
    assert_near(apart(travel_in_a_second(), wish), 0, 3);
    assert_near(apart(doing().facing, (gait_dvec3){-0.6, 0.8, 0}), 0, 0.01);
}

TEST(it_is_a_node_that_a_switch_can_leave_and_come_back_to) {
    gait_graph *graph;
    int top, steered, resting;
    steered_begin(THREE_CLIPS);
    assert_ok(gait_graph_create(NULL, NULL, &graph, &failure));
    assert_ok(gait_graph_add_switch(graph, &top, &failure));
    assert_ok(gait_graph_add_controller(graph, controller, &steered, &failure));
    assert_fails(gait_graph_add_controller(graph, controller, NULL, &failure), GAIT_ERROR_ARGUMENT,
                 "already");
    assert_ok(gait_graph_add_player(graph, gait_pack_clip(pack, 0), NULL, &resting, &failure));
    assert_ok(gait_graph_attach(graph, top, steered, NULL, &failure));
    assert_ok(gait_graph_attach(graph, top, resting, NULL, &failure));
    assert_ok(gait_graph_finish(graph, top, &failure));
    assert_ok(gait_character_create(graph, NULL, &hero, &failure));
    hold(along(90, 1), NULL, 2);
    assert_ok(gait_character_play(hero, resting, 0.2, &failure));
    hold(along(180, 1), NULL, 0.3);
    assert_near(apart(travel_in_a_second(), along(0, 0)), 0, 1e-6);
    assert_ok(gait_character_play(hero, steered, 0.2, &failure));
    play(1.5, NULL);
    assert_near(apart(travel_in_a_second(), along(180, 1)), 0, 0.03);
    gait_character_destroy(hero);
    hero = NULL;
    gait_graph_destroy(graph);
}

static void play_at_random(gait_character *character, uint64_t seed, int ticks, bool poses) {
    for (int tick = 0; tick < ticks; tick++) {
        gait_dvec3 facing = along(random_between(&seed, 0, 360), 1);
        gait_dvec3 wish =
            along(random_between(&seed, 0, 360), fmax(random_between(&seed, -1, 4), 0));
        if (tick % 40 == 0)
            assert_ok(gait_character_steer(character, wish, tick % 120 ? NULL : &facing, &failure));
        if (tick % 170 == 100) assert_ok(gait_character_jump(character, 0.4, &failure));
        double dt = tick % 13 ? random_between(&seed, -0.005, 0.05) : 0;
        assert_ok(gait_character_tick(character, dt, NULL, &failure));
        if (poses) assert_ok(gait_character_pose(character, pose, &failure));
    }
}

TEST(a_server_that_rolls_back_and_never_poses_gets_the_same_bits_without_allocating) {
    test_heap heap;
    heap_init(&heap);
    gait_character *server;
    steered_begin(ALL_CLIPS);
    steered_character(GAIT_STYLE_MATCHING);
    assert_ok(gait_character_create(gait_controller_graph(controller), &heap.allocator, &server,
                                    &failure));
    size_t size = gait_character_block_size(hero, GAIT_BLOCK_STATE);
    for (uint64_t seed = 1; seed < 40; seed++) {
        assert_ok(gait_character_restore(server, GAIT_BLOCK_STATE,
                                         gait_character_block(hero, GAIT_BLOCK_STATE), size,
                                         &failure));
        play_at_random(hero, seed, 101 + 7 * (int)seed, true);
        play_at_random(server, seed, 101 + 7 * (int)seed, false);
        assert_memory_equal(gait_character_block(hero, GAIT_BLOCK_STATE),
                            gait_character_block(server, GAIT_BLOCK_STATE), size);
    }
    assert_int_equal(heap.allocations, 1);
    gait_character_destroy(server);
}

TEST(a_damaged_snapshot_is_refused_or_safe_to_play) {
    static const double numbers[] = {NAN, -1, 1e17, -1e17, 1e-310, 0.999, 0};
    steered_begin(ALL_CLIPS);
    steered_character(GAIT_STYLE_MATCHING);
    hold(along(0, WALK_SPEED), NULL, 2);
    hold(along(0, 0), NULL, 0.15);
    size_t size = gait_character_block_size(hero, GAIT_BLOCK_STATE);
    char *good = malloc(2 * size);
    char *bad = good + size;
    memcpy(good, gait_character_block(hero, GAIT_BLOCK_STATE), size);
    int refused = 0;
    for (size_t at = 0; at < size; at += sizeof(double)) {
        for (size_t i = 0; i < sizeof numbers / sizeof *numbers; i++) {
            memcpy(bad, good, size);
            memcpy(bad + at, &numbers[i], sizeof(double));
            if (gait_character_restore(hero, GAIT_BLOCK_STATE, bad, size, NULL) != GAIT_OK) {
                refused++;
                continue;
            }
            play(3 * DT, NULL);
            assert_true(isfinite(apart(position(), along(0, 0))));
        }
    }
    free(good);
    assert_true(refused > 100);
}

RUN(CASE(a_runner_is_airborne_soon_after_a_ledge_and_never_on_a_slope),
    CASE(its_steps_are_shorter_on_a_steep_slope), CASE(no_foot_goes_through_the_floor_in_a_landing),
    CASE(it_steps_and_does_not_glide_along_a_wall_that_it_meets_almost_head_on),
    CASE(it_stands_at_a_wall_facing_it_and_walks_away_again),
    CASE(it_walks_along_a_wall_that_it_grazes),
    CASE(it_jumps_to_the_height_and_lands_with_or_without_a_clip_or_physics),
    CASE(it_falls_from_a_ledge), CASE(it_steers_in_the_hosts_space_and_scale),
    CASE(it_is_a_node_that_a_switch_can_leave_and_come_back_to),
    CASE(a_server_that_rolls_back_and_never_poses_gets_the_same_bits_without_allocating),
    CASE(a_damaged_snapshot_is_refused_or_safe_to_play))
