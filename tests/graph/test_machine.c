/* Parameters and the state machine, on motions whose travel is known in closed form. */
#include "support/rig.h"

#include <stdio.h>

static void add_parameter(const char *name, gait_parameter_kind kind, double hold) {
    gait_parameter parameter;
    gait_parameter_init(&parameter, sizeof parameter);
    parameter.name = name;
    parameter.kind = kind;
    parameter.hold = hold;
    assert_ok(gait_graph_add_parameter(rig_graph, &parameter, &failure));
}

/* The options of the next transition. Each use resets them. */
static gait_transition_options next;

static gait_status try_transition(int from, int to, const char *when, double seconds) {
    next.when = when;
    next.seconds = seconds;
    gait_status status = gait_graph_add_transition(rig_graph, from, to, &next, &failure);
    gait_transition_options_init(&next, sizeof next);
    return status;
}

#define TRANSITION(...) assert_ok(try_transition(__VA_ARGS__))
#define SET(name, value) assert_ok(gait_character_set(rig, name, value, &failure))

/* The states stand, walk at 2 m/s, and roll 3 m in 0.5 s. */
enum { TOP, MACHINE, STAND, WALK, ROLL };

static void begin_machine(double hold, int roll_mode) {
    static const gait_marker markers[] = {{"tuck", 0.1, 0}, {"safe", 0.2, 0.2}};
    rig_begin(RIG_PLAIN);
    gait_transition_options_init(&next, sizeof next);
    add_parameter("speed", GAIT_PARAMETER_NUMBER, 0);
    add_parameter("armed", GAIT_PARAMETER_BOOLEAN, 0);
    add_parameter("roll", GAIT_PARAMETER_TRIGGER, hold);
    rig_blend(GAIT_NONE, true);
    assert_ok(gait_graph_add_machine(rig_graph, NULL, &failure));
    assert_ok(gait_graph_attach(rig_graph, TOP, MACHINE, NULL, &failure));
    rig_line(MACHINE, 0, 0, 10);
    rig_line(MACHINE, 0, 20, 10);
    next_play.wrap = GAIT_WRAP_ONCE;
    next_play.markers = markers;
    next_play.marker_count = 2;
    next_attach.mode = roll_mode;
    rig_line(MACHINE, 0, 3, 0.5);
}

static int current(void) {
    return gait_character_state(rig, MACHINE);
}

static double actor_z(void) {
    return gait_mover_place(gait_character_mover(rig)).position.z;
}

static const int RATES[] = {1, 15, 16, 60, 97, 240};
/* NOLINTNEXTLINE(bugprone-macro-parentheses): `rate` is declared here */
#define EACH_RATE(rate) for (const int *rate = RATES; (rate) < RATES + 6; (rate)++)

/* Plays one second, and returns its events. `times` gets the moment of each. */
static const char *play_second(int rate, double *times) {
    static const char *const words[] = {"end", "loop", "", "", "", "mode", "(", ")"};
    static char all[256];
    gait_event event;
    gait_event_init(&event, sizeof event);
    *all = 0;
    for (int tick = 0; tick < rate; tick++) {
        rig_tick(1.0 / rate);
        while (gait_character_poll(rig, &event)) {
            size_t length = strlen(all);
            (void)snprintf(all + length, sizeof all - length, "%s%s ", words[event.kind],
                           event.name);
            *times++ = (double)tick / rate + event.seconds;
        }
    }
    return all;
}

TEST(conditions_compare_and_combine) {
    static const struct {
        const char *when;
        bool holds;
    } cases[] = {{"speed > 1.5", true},
                 {"speed>2", false},
                 {"speed >= 2", true},
                 {"speed <= 1e0", false},
                 {"-3 < speed", true},
                 {"speed == 2", true},
                 {"speed != 2", false},
                 {"armed < speed", true},
                 {"!armed", true},
                 {"speed && armed", false},
                 {"armed && roll || speed", true},
                 {"roll", false},
                 {"armed == false && speed > true", true},
                 {"armed && (roll || speed)", false},
                 {"(armed || speed > 1) && (roll || speed < 3)", true},
                 {"!(armed || speed > 2)", true},
                 {"!(!armed && (speed == 2 || armed))", false},
                 {"!(armed && speed)", true},
                 {"speed > 1 && speed < 3", true}};
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        begin_machine(0, GAIT_AUTO);
        TRANSITION(STAND, WALK, cases[i].when, 0);
        rig_finish();
        SET("speed", 2);
        rig_tick(0.01);
        assert_int_equal(current(), cases[i].holds ? WALK : STAND);
    }
}

/* A character whose conditions were all false skips its machine, until a parameter wakes it. */
TEST(a_parameter_wakes_a_machine_that_has_settled) {
    static const char *const conditions[] = {
        "speed > 1",     "speed >= 2", "speed == 2",   "1 < speed",
        "armed < speed", "speed",      "!(speed < 2)", "speed < -4 || speed > 1 && !armed"};
    for (size_t i = 0; i < sizeof conditions / sizeof *conditions; i++) {
        begin_machine(0, GAIT_AUTO);
        TRANSITION(STAND, WALK, conditions[i], 0);
        rig_finish();
        rig_run(1, 4);
        assert_int_equal(current(), STAND);
        SET("speed", 2);
        assert_near(rig_tick(0.5).z, 1, 1e-6);
    }
}

/* Each state goes 1 m/s faster than the last, and is left after 0.02 s, in a fade of 1 s. An
 * interrupted fade closes the same fraction of every gap, so the speed follows a recurrence. */
TEST(any_number_of_states_can_be_fading_at_once) {
    enum { STATES = 20 };
    double speed = 0;
    double distance = 0;
    for (int i = 1; i < STATES; i++) {
        double seconds = i + 1 < STATES ? 0.02 : 1;
        double later = speed + (i - speed) * seconds;
        distance += (speed + later) / 2 * seconds;
        speed = later;
    }
    distance += speed * (2 - 1 - 0.02 * (STATES - 1));
    EACH_RATE(rate) {
        rig_begin(RIG_PLAIN);
        gait_transition_options_init(&next, sizeof next);
        assert_ok(gait_graph_add_machine(rig_graph, NULL, &failure));
        for (int i = 0; i < STATES; i++) {
            int added = rig_line(0, 0, 10 * i, 10);
            next.exit_time = 0.02;
            if (i > 0) TRANSITION(added - 1, added, NULL, 1);
        }
        rig_finish();
        rig_run(2, *rate);
        assert_near(actor_z(), distance, 1e-4);
    }
}

TEST(an_exit_time_falls_within_a_tick) {
    EACH_RATE(rate) {
        begin_machine(0, GAIT_AUTO);
        next.exit_time = 0.31;
        TRANSITION(STAND, WALK, NULL, 0.2);
        rig_finish();
        rig_run(1, *rate);
        assert_near(actor_z(), 2 * (1 - 0.31 - 0.2 / 2), 1e-5);
    }
}

/* Either fade gives up half of its time: the smoothstep's mean is a half too. */
TEST(a_roll_has_the_same_path_and_events_at_any_rate) {
    for (int how = 0; how <= GAIT_TRANSITION_INERTIALIZE; how++) {
        EACH_RATE(rate) {
            double times[8] = {0};
            begin_machine(0, GAIT_AUTO);
            TRANSITION(GAIT_NONE, ROLL, "roll", 0);
            next.transition = how;
            TRANSITION(ROLL, STAND, NULL, 0.1);
            rig_finish();
            SET("roll", 1);
            assert_string_equal(play_second(*rate, times), "tuck (safe )safe end ");
            assert_near(times[1], 0.2, 1e-5);
            assert_near(times[3], 0.5, 1e-5);
            assert_near(actor_z(), how == GAIT_TRANSITION_INERTIALIZE ? 3.3 : 2.7, 1e-4);
            assert_int_equal(current(), STAND);
        }
    }
}

/* The roll lasts 0.5 s, so a hitch of 8.05 s restarts it 16 times. */
TEST(a_state_that_restarts_within_a_hitch_keeps_its_events) {
    begin_machine(0, GAIT_AUTO);
    TRANSITION(STAND, ROLL, "roll", 0);
    TRANSITION(ROLL, ROLL, NULL, 0);
    rig_finish();
    SET("roll", 1);
    assert_near(rig_tick(8.05).z, 6 * 8.05, 1e-4);
    int counts[GAIT_EVENT_MARKER_END + 1] = {0};
    gait_event event;
    gait_event_init(&event, sizeof event);
    while (gait_character_poll(rig, &event))
        counts[event.kind]++;
    assert_int_equal(counts[GAIT_EVENT_END], 16);
    assert_int_equal(counts[GAIT_EVENT_MARKER_BEGIN], 16);
    assert_int_equal(counts[GAIT_EVENT_MARKER_END], 16);
}

TEST(a_held_trigger_waits_for_its_transition) {
    for (int waits = 0; waits < 2; waits++) {
        EACH_RATE(rate) {
            double times[16] = {0};
            begin_machine(waits ? 0.45 : 0.35, GAIT_AUTO);
            TRANSITION(STAND, ROLL, "roll", 0);
            TRANSITION(ROLL, STAND, NULL, 0);
            rig_finish();
            SET("roll", 1);
            rig_tick(0.11);
            assert_near(gait_character_get(rig, "roll"), 0, 0);
            SET("roll", 1);
            assert_string_equal(play_second(*rate, times),
                                waits ? "(safe )safe end tuck (safe )safe end "
                                      : "(safe )safe end ");
            assert_near(actor_z(), waits ? 6 : 3, 1e-4);
        }
    }
}

TEST(priority_wins_then_order_and_a_cycle_ends) {
    for (int priority = 0; priority < 2; priority++) {
        begin_machine(0, GAIT_AUTO);
        TRANSITION(STAND, WALK, "armed", 0.2);
        next.priority = priority;
        TRANSITION(GAIT_NONE, ROLL, "roll", 0.2);
        TRANSITION(WALK, STAND, "speed", 0.2);
        rig_finish();
        SET("armed", 7);
        assert_near(gait_character_get(rig, "armed"), 1, 0);
        SET("roll", 1);
        rig_tick(0.01);
        /* Without priority it gets to the roll by way of the walk. */
        char text[512];
        gait_character_explain(rig, text, sizeof text);
        assert_contains(text, priority ? "0.01 s ago, #2 -> #4, from any state, when roll"
                                       : "#3 -> #4, from any state, when roll");
    }
    begin_machine(0, GAIT_AUTO);
    TRANSITION(STAND, WALK, "!armed", 0.2);
    TRANSITION(WALK, STAND, "!armed", 0.2);
    rig_finish();
    assert_near(rig_tick(1).z, 0, 0);
}

/* The host moves the actor at 1 m/s, except during the roll. */
TEST(a_state_hands_the_mode_over_and_back) {
    for (gait_mode mode = GAIT_MODE_TRANSLATE; mode <= GAIT_MODE_ACCEL; mode += 2) {
        EACH_RATE(rate) {
            double times[8] = {0};
            begin_machine(0, (int)mode);
            next.exit_time = 0.13;
            TRANSITION(STAND, ROLL, NULL, 0);
            TRANSITION(ROLL, WALK, NULL, 0);
            rig_finish();
            gait_mover *mover = gait_character_mover(rig);
            assert_ok(gait_mover_set_mode(mover, GAIT_MODE_IGNORE, &failure));
            rig_run(0, 2);
            assert_ok(gait_mover_set_velocity(mover, (gait_dvec3){0, 0, 1}, &failure));
            assert_string_equal(play_second(*rate, times), "mode tuck (safe )safe end mode ");
            assert_near(times[0], 0.13, 1e-5);
            assert_near(times[5], 0.63, 1e-5);
            assert_near(actor_z(), 3.5, 1e-5);
            assert_int_equal(gait_mover_mode(mover), GAIT_MODE_IGNORE);
        }
    }
}

TEST(with_physics_first_the_mode_is_announced_a_tick_ahead) {
    begin_machine(0, GAIT_MODE_ACCEL);
    TRANSITION(STAND, ROLL, "roll", 0);
    rig_finish();
    gait_mover_options options;
    gait_mover_options_init(&options, sizeof options);
    options.physics_first = 1;
    options.mode = GAIT_MODE_IGNORE;
    assert_ok(gait_mover_reset(gait_character_mover(rig), &options, &failure));
    SET("roll", 1);
    assert_ok(gait_character_animate(rig, 0.05, &failure));
    assert_true(gait_mover_mode_changed(gait_character_mover(rig)));
    assert_string_equal(rig_events(), "mode");
    assert_near(gait_mover_take(gait_character_mover(rig)).z, 0.3, 1e-6);
}

TEST(parameters_drive_inputs) {
    begin_machine(0, GAIT_AUTO);
    next_attach.fade_in = 0.5;
    int side = rig_line(TOP, 40, 0, 10);
    assert_ok(gait_graph_bind(rig_graph, side, "weight", "armed", &failure));
    assert_ok(gait_graph_bind(rig_graph, side, "speed", "speed", &failure));
    rig_finish();
    SET("speed", 0.5);
    assert_near(rig_tick(1).x, 0, 0);
    for (int tick = 0; tick < 5; tick++) {
        SET("armed", 1); /* Setting it again must not restart the fade. */
        rig_tick(0.1);
    }
    assert_near(rig_tick(1).x, 4 * 0.5 / 2, 1e-5);
}

TEST(mistakes_are_refused) {
    begin_machine(0, GAIT_AUTO);
    assert_fails(try_transition(STAND, WALK, "sped > 1", 0), GAIT_ERROR_NOT_FOUND,
                 "the nearest: \"speed\"");
    assert_fails(try_transition(STAND, WALK, "speed = 1", 0), GAIT_ERROR_ARGUMENT, "at \"= 1\"");
    assert_fails(try_transition(STAND, WALK, "armed &&", 0), GAIT_ERROR_ARGUMENT, "expected a");
    assert_fails(try_transition(STAND, WALK, "(armed", 0), GAIT_ERROR_ARGUMENT, "expected )");
    assert_fails(try_transition(STAND, WALK, "(((((((((1)))))))))", 0), GAIT_ERROR_LIMIT, "8 deep");
    assert_fails(try_transition(STAND, WALK, "(1||2)&&(1||2)&&(1||2)&&(1||2)&&(1||2)", 0),
                 GAIT_ERROR_LIMIT, "64 terms");
    assert_fails(try_transition(STAND, WALK, "!(armed || roll)", 0), GAIT_ERROR_ARGUMENT,
                 "a trigger");
    assert_fails(try_transition(STAND, WALK, "!roll", 0), GAIT_ERROR_ARGUMENT, "a trigger cannot");
    assert_fails(try_transition(STAND, MACHINE, NULL, 0), GAIT_ERROR_ARGUMENT, "not a state");
    assert_fails(gait_graph_bind(rig_graph, WALK, "pace", "speed", &failure), GAIT_ERROR_NOT_FOUND,
                 "it has \"speed\", \"time\"");
    assert_fails(gait_graph_bind(rig_graph, WALK, "speed", "speed, 1", &failure),
                 GAIT_ERROR_ARGUMENT, "takes 1 value");
    assert_fails(gait_graph_bind(rig_graph, WALK, "weight", "speed", &failure), GAIT_ERROR_ARGUMENT,
                 "not a child of a blend");
    TRANSITION(WALK, STAND, NULL, 0);
    assert_fails(gait_graph_finish(rig_graph, TOP, &failure), GAIT_ERROR_ARGUMENT, "it has none");
    begin_machine(0, GAIT_AUTO);
    rig_finish();
    assert_fails(gait_character_set(rig, "speed", NAN, &failure), GAIT_ERROR_ARGUMENT, "NaN");
    assert_fails(gait_character_set(rig, NULL, 1, &failure), GAIT_ERROR_ARGUMENT, "no name");
}

RUN(CASE(conditions_compare_and_combine), CASE(a_parameter_wakes_a_machine_that_has_settled),
    CASE(any_number_of_states_can_be_fading_at_once), CASE(an_exit_time_falls_within_a_tick),
    CASE(a_roll_has_the_same_path_and_events_at_any_rate),
    CASE(a_state_that_restarts_within_a_hitch_keeps_its_events),
    CASE(a_held_trigger_waits_for_its_transition), CASE(priority_wins_then_order_and_a_cycle_ends),
    CASE(a_state_hands_the_mode_over_and_back),
    CASE(with_physics_first_the_mode_is_announced_a_tick_ahead), CASE(parameters_drive_inputs),
    CASE(mistakes_are_refused))
