/* Every kind of node in one graph, steered at random. A host's space, its scale and the actor's
 * orientation must change nothing but the numbers, and a snapshot must hold all that matters. */
#include "support/everything.h"

enum { TICKS = 500, SEEDS = 2 };

static void assert_same_point(gait_dvec3 a, gait_dvec3 b, double tolerance) {
    assert_near(hypot(hypot(a.x - b.x, a.y - b.y), a.z - b.z), 0, tolerance);
}

static void assert_same_events(game *a, game *b, double tolerance) {
    gait_event ours, theirs;
    gait_event_init(&ours, sizeof ours);
    gait_event_init(&theirs, sizeof theirs);
    while (gait_character_poll(a->character, &ours)) {
        assert_true(gait_character_poll(b->character, &theirs));
        assert_int_equal(ours.kind, theirs.kind);
        assert_int_equal(ours.node, theirs.node);
        assert_near(ours.seconds, theirs.seconds, tolerance);
    }
    assert_false(gait_character_poll(b->character, &theirs));
}

static void assert_plays_as_ours(const gait_space *space, double scale, gait_dquat tilt) {
    for (uint64_t seed = 1; seed <= SEEDS; seed++) {
        game ours = game_open(seed, NULL, 1, (gait_dquat){0, 0, 0, 1});
        game theirs = game_open(seed, space, scale, tilt);
        for (int tick = 0; tick < TICKS; tick++) {
            game_tick(&ours), game_tick(&theirs);
            assert_same_delta(gait_character_delta(theirs.character),
                              gait_character_delta(ours.character), 1e-5);
            assert_same_point(game_position(&theirs), game_position(&ours), 1e-4);
            assert_near(hero_apart(theirs.pose, ours.pose), 0, 2e-3);
            assert_same_events(&ours, &theirs, 1e-5);
        }
        game_close(&ours), game_close(&theirs);
    }
}

TEST(a_z_up_left_handed_host_in_centimetres_plays_the_same) {
    gait_space space;
    assert_ok(
        gait_space_make((gait_dvec3){0, 0, 1}, (gait_dvec3){1, 0, 0}, true, 100, &space, &failure));
    assert_plays_as_ours(&space, 1, (gait_dquat){0, 0, 0, 1});
}

TEST(a_giant_on_a_wall_plays_the_same) {
    assert_plays_as_ours(NULL, 7, (gait_dquat){0.1, 0.7, 0.7, -0.1});
}

static void copy_block(const game *from, game *to, gait_block block) {
    assert_ok(gait_character_restore(to->character, block,
                                     gait_character_block(from->character, block),
                                     gait_character_block_size(from->character, block), &failure));
}

/* Before each tick the copy plays something else, and is then rolled back to the original. */
TEST(a_snapshot_of_any_tick_replays_to_the_same_bits) {
    for (uint64_t seed = 1; seed <= SEEDS; seed++) {
        game original = game_open(seed, NULL, 1, (gait_dquat){0, 0, 0, 1});
        game copy = game_open(seed, NULL, 1, (gait_dquat){0, 0, 0, 1});
        for (int tick = 0; tick < TICKS; tick++) {
            copy.seed = ~original.seed;
            game_tick(&copy);
            copy_block(&original, &copy, GAIT_BLOCK_STATE);
            copy_block(&original, &copy, GAIT_BLOCK_HISTORY);
            assert_ok(gait_pose_copy(copy.pose, original.pose, &failure));
            copy.seed = original.seed;
            game_tick(&original), game_tick(&copy);
            assert_memory_equal(gait_character_block(copy.character, GAIT_BLOCK_STATE),
                                gait_character_block(original.character, GAIT_BLOCK_STATE),
                                gait_character_block_size(copy.character, GAIT_BLOCK_STATE));
            assert_near(hero_apart(copy.pose, original.pose), 0, 0);
            assert_same_events(&original, &copy, 0);
        }
        game_close(&original), game_close(&copy);
    }
}

TEST(ticks_of_any_length_leave_a_whole_character) {
    static const double LENGTHS[] = {86400, -86400, 1e-300, -1e-9, 1000.3, 5e-324};
    game wild = game_open(1, NULL, 1, (gait_dquat){0, 0, 0, 1});
    game calm = game_open(1, NULL, 1, (gait_dquat){0, 0, 0, 1});
    for (int tick = 0; tick < TICKS; tick++) {
        assert_ok(gait_character_tick(wild.character, LENGTHS[tick % 6], NULL, &failure));
        game_tick(&wild);
        assert_true(isfinite(game_position(&wild).x));
        assert_near(hero_apart(wild.pose, calm.pose), 0, 2 * HERO_HEIGHT);
    }
    game_close(&wild), game_close(&calm);
}

RUN(CASE(a_z_up_left_handed_host_in_centimetres_plays_the_same),
    CASE(a_giant_on_a_wall_plays_the_same), CASE(a_snapshot_of_any_tick_replays_to_the_same_bits),
    CASE(ticks_of_any_length_leave_a_whole_character))
