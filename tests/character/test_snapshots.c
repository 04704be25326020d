/* A snapshot may come from anywhere: from another graph, or damaged on its way. */
#include "graph/instance.h"
#include "support/everything.h"
#include "support/matching.h"

#include <float.h>

static size_t tracker_block_size(const gait_tracker *tracker) {
    size_t size;
    assert_non_null(gait_tracker_block(tracker, &size));
    return size;
}

static size_t mover_block_size(const gait_mover *mover) {
    size_t size;
    assert_non_null(gait_mover_block(mover, &size));
    return size;
}

enum { ROOM = 1 << 15 };

static const gait_dquat LEVEL = {0, 0, 0, 1};

/* Snapshots start at its second byte, as one in a network packet is not aligned. */
static _Alignas(double) uint8_t packets[3][ROOM];

static uint8_t *save(const gait_character *character, gait_block block, int packet) {
    size_t size = gait_character_block_size(character, block);
    assert_true(size < ROOM);
    return memcpy(packets[packet] + 1, gait_character_block(character, block), size);
}

static void assert_rig_refuses(const uint8_t *snapshot, size_t size, const char *cause) {
    assert_int_equal(gait_character_block_size(rig, GAIT_BLOCK_STATE), size);
    const uint8_t *before = save(rig, GAIT_BLOCK_STATE, 1);
    assert_int_equal(gait_character_restore(rig, GAIT_BLOCK_STATE, snapshot, size, &failure),
                     GAIT_ERROR_DATA);
    assert_non_null(strstr(failure.message, cause));
    assert_memory_equal(gait_character_block(rig, GAIT_BLOCK_STATE), before, size);
    rig_run(0.5, 15);
}

static void match_with(hero_clip last) {
    base_of_hero(HERO_IDLE, last);
    base_finish();
    rig_matching();
    rig_stick(0, 0, 1);
    rig_run(2, 60);
}

TEST(a_snapshot_fits_a_database_that_is_built_again_and_no_other) {
    match_with(HERO_RUN);
    size_t size = gait_character_block_size(rig, GAIT_BLOCK_STATE);
    const uint8_t *running = save(rig, GAIT_BLOCK_STATE, 0);
    match_with(HERO_RUN);
    assert_ok(gait_character_restore(rig, GAIT_BLOCK_STATE, running, size, &failure));
    match_with(HERO_WALK);
    assert_rig_refuses(running, size, "another graph");
}

static void play(hero_clip clip, bool blends, gait_wrap wrap) {
    rig_begin(RIG_PLAIN);
    int top = blends ? rig_blend(GAIT_NONE, true) : rig_switch(GAIT_NONE);
    next_play.wrap = wrap;
    rig_clip(top, rig_hero(clip));
    rig_finish();
}

TEST(other_clips_nodes_options_and_versions_are_refused) {
    play(HERO_WALK, false, GAIT_WRAP_LOOP);
    size_t size = gait_character_block_size(rig, GAIT_BLOCK_STATE);
    uint8_t *walking = save(rig, GAIT_BLOCK_STATE, 0);
    play(HERO_RUN, false, GAIT_WRAP_LOOP);
    assert_rig_refuses(walking, size, "another graph");
    play(HERO_WALK, true, GAIT_WRAP_LOOP);
    assert_rig_refuses(walking, size, "another graph");
    play(HERO_WALK, false, GAIT_WRAP_ONCE);
    assert_rig_refuses(walking, size, "another graph");
    play(HERO_WALK, false, GAIT_WRAP_LOOP);
    assert_ok(gait_character_restore(rig, GAIT_BLOCK_STATE, walking, size, &failure));
    walking[offsetof(gt_stamp, version)] ^= 1;
    assert_rig_refuses(walking, size, "version");
}

TEST(every_real_snapshot_is_taken_even_after_odd_ticks) {
    static const double LENGTHS[] = {86400, -86400, 1e-300, -1e-9, 1000.3, 5e-324};
    game wild = game_open(3, NULL, 1, LEVEL);
    for (int tick = 0; tick < 3000; tick++) {
        if (tick % 11 == 10)
            assert_ok(gait_character_tick(wild.character, LENGTHS[tick % 6], NULL, &failure));
        else
            game_tick(&wild);
        for (gait_block block = GAIT_BLOCK_STATE; block <= GAIT_BLOCK_HISTORY; block++)
            assert_ok(gait_character_restore(wild.character, block, save(wild.character, block, 0),
                                             gait_character_block_size(wild.character, block),
                                             &failure));
    }
    game_close(&wild);
}

static size_t any_below(uint64_t *seed, size_t count) {
    return (size_t)random_between(seed, 0, (double)count) % count;
}

static void damage(uint8_t *bytes, size_t size, uint64_t *seed) {
    static const double REALS[] = {NAN, INFINITY, -INFINITY, 0, -1, 1e-300, 1e6, -1e17, FLT_MAX};
    static const int32_t WHOLES[] = {-2, -1, 0, 1, 2, 7, 33, 1000, INT32_MAX, INT32_MIN};
    double real = REALS[any_below(seed, GT_COUNT(REALS))];
    float single = (float)real;
    size_t at = any_below(seed, size);
    switch (any_below(seed, 4)) {
    case 0:
        memcpy(bytes + at / 8 * 8, &real, sizeof real);
        break;
    case 1:
        memcpy(bytes + at / 4 * 4, &single, sizeof single);
        break;
    case 2:
        memcpy(bytes + at / 4 * 4, &WHOLES[any_below(seed, GT_COUNT(WHOLES))], sizeof *WHOLES);
        break;
    default:
        bytes[at] ^= (uint8_t)(1U << any_below(seed, 8));
    }
}

TEST(a_damaged_snapshot_is_refused_or_plays_on) {
    enum { TRIALS = 12000 };
    game sound = game_open(1, NULL, 1, LEVEL);
    game hurt = game_open(1, NULL, 1, LEVEL);
    uint64_t seed = 13;
    int taken = 0;
    for (int trial = 0; trial < TRIALS; trial++) {
        if (trial % 8 == 7) game_tick(&sound);
        for (gait_block block = GAIT_BLOCK_STATE; block <= GAIT_BLOCK_HISTORY; block++)
            assert_true(game_restore_and_play(&hurt, block, save(sound.character, block, 0), 0));
        gait_block block = trial % 3 ? GAIT_BLOCK_STATE : GAIT_BLOCK_HISTORY;
        uint8_t *bytes = save(sound.character, block, 2);
        damage(bytes, gait_character_block_size(sound.character, block), &seed);
        taken += game_restore_and_play(&hurt, block, bytes, 3);
        assert_true(isfinite(gt_vec_length(game_position(&hurt))));
    }
    assert_in_range(taken, TRIALS / 10, TRIALS * 9 / 10);
    game_close(&sound);
    game_close(&hurt);
}

static void assert_mover_takes_or_refuses(gait_mover *mover, const uint8_t *bytes, int *taken) {
    const uint8_t *before = memcpy(packets[1], mover, mover_block_size(mover));
    if (gait_mover_restore(mover, bytes, mover_block_size(mover), &failure) != GAIT_OK) {
        assert_memory_equal(mover, before, mover_block_size(mover));
        return;
    }
    ++*taken;
    assert_memory_equal(mover, bytes, mover_block_size(mover));
    assert_ok(gait_mover_feed(mover, (gait_delta){0, 0, 0.1, 0.1}, 0.02, &failure));
    assert_ok(gait_mover_move(mover, 0.02, NULL, &failure));
    assert_true(gt_vec_finite(gait_mover_place(mover).position));
    assert_in_range(gait_mover_mode(mover), 0, GAIT_MODE_ACCEL);
}

/* It starts, stops, reverses and jumps in turn. */
static gait_action track(gait_tracker *tracker, int tick) {
    gait_body body;
    gait_movement movement;
    gait_situation now;
    gait_movement_init(&movement, sizeof movement);
    gait_situation_init(&now, sizeof now);
    gait_body_init(&body, sizeof body);
    body.position.z = tick * 0.01;
    body.velocity = (gait_dvec3){0, tick % 7 == 0, tick % 4};
    body.acceleration.z = tick % 3 - 1;
    body.grounded = tick % 7 != 0;
    assert_ok(gait_tracker_update(tracker, &movement, &body, &now, &failure));
    return now.action;
}

TEST(movers_and_trackers_check_their_snapshots_too) {
    enum { TRIALS = 4000 };
    gait_mover *mover;
    gait_tracker *tracker;
    assert_ok(gait_mover_create(NULL, NULL, &mover, &failure));
    assert_ok(gait_tracker_create(NULL, NULL, &tracker, &failure));
    uint8_t *bytes = packets[0] + 1;
    uint64_t seed = 7;
    int movers = 0;
    int trackers = 0;
    for (int trial = 0; trial < TRIALS; trial++) {
        assert_ok(gait_mover_reset(mover, NULL, &failure));
        damage(memcpy(bytes, mover, mover_block_size(mover)), mover_block_size(mover), &seed);
        assert_mover_takes_or_refuses(mover, bytes, &movers);

        size_t size = tracker_block_size(tracker);
        track(tracker, trial);
        const uint8_t *sound = memcpy(packets[2], tracker, size);
        damage(memcpy(bytes, sound, size), size, &seed);
        if (gait_tracker_restore(tracker, bytes, size, &failure) == GAIT_OK) {
            trackers++;
            assert_in_range(track(tracker, trial + 1), 0, GAIT_ACTION_JUMP);
        } else {
            assert_memory_equal(tracker, sound, size);
        }
        assert_ok(gait_tracker_restore(tracker, sound, size, &failure));
    }
    assert_in_range(movers, TRIALS / 10, TRIALS * 95 / 100);
    assert_in_range(trackers, TRIALS / 10, TRIALS * 95 / 100);
    gait_mover_destroy(mover);
    gait_tracker_destroy(tracker);
}

RUN(CASE(movers_and_trackers_check_their_snapshots_too),
    CASE(a_snapshot_fits_a_database_that_is_built_again_and_no_other),
    CASE(other_clips_nodes_options_and_versions_are_refused),
    CASE(every_real_snapshot_is_taken_even_after_odd_ticks),
    CASE(a_damaged_snapshot_is_refused_or_plays_on))
