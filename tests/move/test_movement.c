/* The movement model and its predictions. */
#include "support/world.h"

static gait_movement movement;
static gait_body body;
static gait_forecast ahead;

static void begin(double speed, double friction) {
    gait_movement_init(&movement, sizeof movement);
    gait_body_init(&body, sizeof body);
    movement.friction = friction;
    body.velocity.z = speed;
}

static void step(double dt) {
    assert_ok(gait_movement_step(&movement, &body, dt, &failure));
}

TEST(braking_with_friction_has_its_closed_form) {
    begin(4, 2);
    assert_ok(gait_predict_stop(&movement, &body, &ahead, &failure));
    assert_near(ahead.distance, 0.6137, 1e-4);
    assert_near(ahead.seconds, 0.3466, 1e-4);
    for (int power = 6; power < 300; power += 7) {
        begin(4, pow(10, -power));
        assert_ok(gait_predict_stop(&movement, &body, &ahead, &failure));
        assert_near(ahead.distance, 1, 1e-6);
    }
}

/* A game's own: Euler steps, a cut-off at 10 cm/s, and more gravity on the way down. */
static void host_step(void *context, gait_body *moved, double dt) {
    (void)context;
    gait_dvec3 *v = &moved->velocity;
    if (!moved->grounded) {
        v->y -= (v->y > 0 ? 10 : 25) * dt;
    } else if (moved->acceleration.z != 0) {
        v->z = fmax(-4, fmin(v->z + moved->acceleration.z * dt, 4));
    } else {
        v->z -= (2 * v->z + 8) * dt;
        if (v->z < 0.1) v->z = 0;
    }
    moved->position.y += v->y * dt;
    moved->position.z += v->z * dt;
    if (moved->position.y < 0) {
        moved->position.y = 0;
        moved->grounded = 1;
    }
}

TEST(the_predicted_stop_is_where_it_stops_from_20_to_240_hz) {
    for (int rate = 20; rate <= 240; rate++) {
        for (int hosted = 0; hosted < 2; hosted++) {
            begin(4 + rate % 7, 2);
            movement.step = hosted ? host_step : NULL;
            movement.step_seconds = 1.0 / rate;
            assert_ok(gait_predict_stop(&movement, &body, &ahead, &failure));
            int ticks = 0;
            for (; body.velocity.z > 0; ticks++)
                hosted ? host_step(NULL, &body, 1.0 / rate) : step(1.0 / rate);
            assert_near(world_gap(body.position, ahead.position), 0, 1e-9);
            assert_near(ahead.seconds * rate, ticks, 1);
        }
    }
}

TEST(a_step_is_the_same_however_it_is_cut) {
    uint64_t seed = 1;
    for (int round = 0; round < 300; round++) {
        begin(random_between(&seed, -6, 6), round % 3 ? random_between(&seed, 0, 5) : 0);
        body.velocity.x = random_between(&seed, -6, 6);
        if (round % 4) body.acceleration = (gait_dvec3){random_between(&seed, -9, 9), 0, 3};
        if (round % 5 == 0) {
            body.velocity.y = random_between(&seed, 0, 5);
            body.grounded = 0;
        }
        gait_body whole = body;
        assert_ok(gait_movement_step(&movement, &whole, 1.5, &failure));
        for (int i = 0; i < 97; i++)
            step(1.5 / 97);
        assert_near(world_gap(body.position, whole.position), 0, 1e-8);
        assert_near(world_gap(body.velocity, whole.velocity), 0, 1e-8);
    }
}

TEST(starts_and_plants_follow_the_acceleration) {
    begin(0, 0);
    body.acceleration.z = 8;
    step(0.25);
    assert_ok(gait_predict_start(&movement, &body, &ahead, &failure));
    assert_place(ahead.position, 0, 0, 0, 1e-12);
    assert_near(ahead.distance, -0.25, 1e-12);
    step(0.75);
    assert_place(body.position, 0, 0, 3, 1e-12);
    body.acceleration.z = -8;
    assert_ok(gait_predict_plant(&movement, &body, &ahead, &failure));
    assert_place(ahead.position, 0, 0, 4, 1e-12);
    assert_near(ahead.seconds, 0.5, 1e-12);
}

TEST(a_flight_has_its_apex_and_its_landing_whatever_is_up) {
    begin(5, 0);
    movement.up = (gait_dvec3){0, 0, 7};
    movement.gravity = 10;
    body.velocity.x = 2;
    body.grounded = 0;
    body.ground = -3.75;
    assert_ok(gait_predict_apex(&movement, &body, &ahead, &failure));
    assert_place(ahead.position, 1, 0, 1.25, 1e-12);
    assert_ok(gait_predict_landing(&movement, &body, &ahead, &failure));
    assert_place(ahead.position, 3, 0, -3.75, 1e-12);
    assert_near(ahead.distance, 6.25, 1e-12);
    step(9);
    assert_place(body.position, 3.25, 0, -3.75, 1e-12);
    assert_true(body.grounded);
}

TEST(the_hosts_model_gives_the_other_predictions_too) {
    begin(4, 0);
    movement.step = host_step;
    movement.step_seconds = 0.001;
    body.acceleration.z = -8;
    assert_ok(gait_predict_plant(&movement, &body, &ahead, &failure));
    assert_near(ahead.distance, 1, 0.01);
    body.acceleration.z = 4;
    assert_ok(gait_predict_start(&movement, &body, &ahead, &failure));
    assert_place(ahead.position, 0, 0, -2, 0.01);
    body.velocity.y = 5;
    body.grounded = 0;
    assert_ok(gait_predict_apex(&movement, &body, &ahead, &failure));
    assert_near(ahead.distance, 1.25, 0.01);
    assert_ok(gait_predict_landing(&movement, &body, &ahead, &failure));
    assert_near(ahead.seconds, 0.5 + sqrt(0.1), 0.01);
}

static void coast(void *context, gait_body *moved, double dt) {
    (void)context;
    moved->position.z += moved->velocity.z * dt;
}

TEST(what_never_happens_is_an_error_and_no_hang) {
    begin(4, 2);
    movement.braking = 0;
    movement.gravity = 0;
    assert_ok(gait_predict_stop(&movement, &body, &ahead, &failure));
    assert_true(ahead.distance == 2 && ahead.seconds == INFINITY);
    movement.friction = 0;
    body.velocity.y = 1;
    body.grounded = 0;
    for (int hosted = 0; hosted < 2; hosted++) {
        movement.step = hosted ? coast : NULL;
        assert_fails(gait_predict_stop(&movement, &body, &ahead, &failure), GAIT_ERROR_NOT_FOUND,
                     "no braking");
        assert_fails(gait_predict_plant(&movement, &body, &ahead, &failure), GAIT_ERROR_NOT_FOUND,
                     "never plants");
        assert_fails(gait_predict_apex(&movement, &body, &ahead, &failure), GAIT_ERROR_NOT_FOUND,
                     "no gravity");
        assert_fails(gait_predict_landing(&movement, &body, &ahead, &failure), GAIT_ERROR_NOT_FOUND,
                     "never lands");
    }
    body.grounded = 1;
    step(2);
    assert_place(body.position, 0, 0, 8, 1e-12);
    assert_fails(gait_movement_step(&movement, &body, -1, &failure), GAIT_ERROR_ARGUMENT, "dt");
    body.velocity.x = NAN;
    assert_fails(gait_movement_step(&movement, &body, 1, &failure), GAIT_ERROR_ARGUMENT,
                 "velocity");
}

RUN(CASE(braking_with_friction_has_its_closed_form),
    CASE(the_predicted_stop_is_where_it_stops_from_20_to_240_hz),
    CASE(a_step_is_the_same_however_it_is_cut), CASE(starts_and_plants_follow_the_acceleration),
    CASE(a_flight_has_its_apex_and_its_landing_whatever_is_up),
    CASE(the_hosts_model_gives_the_other_predictions_too),
    CASE(what_never_happens_is_an_error_and_no_hang))
