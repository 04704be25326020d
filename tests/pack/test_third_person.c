/* The graph of the third-person example, which has a controller inside a state machine. */
#include "hero.h"
#include "support/command.h"
#include "support/played.h"

#include <gait/graph_file.h>

static gait_pack *pack;
static gait_graph *graph;

static gait_character *new_hero(void) {
    if (!graph) {
        gait_scene *scene;
        assert_ok(gait_scene_load(BUILD_DIR "/hero_moves.glb", NULL, NULL, &scene, &failure));
        assert_ok(gait_pack_build(scene, NULL, NULL, &pack, &failure));
        gait_scene_destroy(scene);
        const char *text = file_bytes(SOURCE_DIR "/examples/third_person.json", NULL);
        assert_ok(gait_graph_parse(pack, text, NULL, &graph, &failure));
    }
    gait_character *hero;
    assert_ok(gait_character_create(graph, NULL, &hero, &failure));
    return hero;
}

enum { MOST_EVENTS = 16 };

typedef struct outcome {
    gait_dvec3 position;
    gait_event_kind kinds[MOST_EVENTS];
    double times[MOST_EVENTS];
    int count;
} outcome;

/* It walks, attacks, runs, jumps, rolls, turns and stops, over about 20 m. */
static outcome play_course(int rate) {
    static const struct {
        int fifth; /* Of a second, so that it falls on a tick at every rate. */
        const char *parameter;
        double value;
    } orders[] = {{2, "moveZ", 1.4}, {10, "attack", 1}, {16, "moveZ", 4}, {21, "jump", 1},
                  {27, "roll", 1},   {36, "moveZ", 0},  {36, "moveX", 3}, {42, "moveX", 0}};
    gait_character *hero = new_hero();
    outcome found = {0};
    gait_event event;
    gait_event_init(&event, sizeof event);
    for (int tick = 0; tick < 10 * rate; tick++) {
        for (size_t i = 0; i < sizeof orders / sizeof *orders; i++)
            if (orders[i].fifth * rate == 5 * tick)
                assert_ok(gait_character_set(hero, orders[i].parameter, orders[i].value, &failure));
        assert_ok(gait_character_tick(hero, 1.0 / rate, NULL, &failure));
        while (gait_character_poll(hero, &event)) {
            if (event.kind < GAIT_EVENT_MODE) continue;
            assert_in_range(found.count, 0, MOST_EVENTS - 1);
            found.kinds[found.count] = event.kind;
            found.times[found.count++] = (double)tick / rate + event.seconds;
        }
    }
    found.position = gait_mover_place(gait_character_mover(hero)).position;
    gait_character_destroy(hero);
    return found;
}

/* The file's hit window is 0.32 to 0.48 s into the attack. The roll lasts 1.1 s, less its fade. */
TEST(path_and_events_agree_between_15_and_240_hz) {
    static const gait_event_kind kinds[] = {GAIT_EVENT_MARKER_BEGIN, GAIT_EVENT_MARKER_END,
                                            GAIT_EVENT_MODE, GAIT_EVENT_MODE};
    static const double times[] = {2.32, 2.48, 5.4, 5.4 + 1.1 - 0.25};
    outcome finest = play_course(240);
    for (int rate = 15; rate <= 240; rate *= 2) {
        outcome each = play_course(rate);
        assert_near(hypot(each.position.x - finest.position.x, each.position.z - finest.position.z),
                    0, 0.02);
        assert_int_equal(each.count, 4);
        for (int i = 0; i < each.count; i++) {
            assert_int_equal(each.kinds[i], kinds[i]);
            assert_near(each.times[i], times[i], 1e-5);
        }
    }
}

/* Unlocked, the crossfade takes a toe up to 0.11 m under the floor. */
TEST(toes_stay_above_the_floor_from_any_moment_of_a_stride_into_the_roll) {
    for (int rolls_at = 90; rolls_at < 130; rolls_at += 2) {
        gait_character *hero = new_hero();
        gait_pose *pose = pose_of(pack);
        assert_ok(gait_character_set(hero, "moveZ", 4, &failure));
        for (int tick = 0; tick < rolls_at + 15; tick++) {
            assert_ok(gait_character_set(hero, "roll", tick == rolls_at, &failure));
            assert_ok(gait_character_tick(hero, 1.0 / 60, NULL, &failure));
            assert_ok(gait_character_pose(hero, pose, &failure));
            assert_true(posed_place(pose, HERO_LEFT_TOE_TIP, (gait_delta){0}).y > -0.015);
            assert_true(posed_place(pose, HERO_RIGHT_TOE_TIP, (gait_delta){0}).y > -0.015);
        }
        gait_pose_destroy(pose);
        gait_character_destroy(hero);
    }
}

RUN(CASE(path_and_events_agree_between_15_and_240_hz),
    CASE(toes_stay_above_the_floor_from_any_moment_of_a_stride_into_the_roll))
