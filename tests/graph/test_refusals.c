/* Bad input gets an error that names its cause, and changes nothing. */
#include "support/rig.h"

#define assert_refused(call, text) assert_fails(call, GAIT_ERROR_ARGUMENT, text)

static int loose_blend(void) {
    return rig_blend(GAIT_NONE, true);
}

TEST(a_graph_must_be_a_tree) {
    rig_begin(RIG_PLAIN);
    int top = loose_blend();
    int middle = rig_switch(top);
    int bottom = rig_blend(middle, true);
    assert_refused(gait_graph_attach(rig_graph, bottom, top, NULL, &failure), "cycle");
    assert_refused(gait_graph_attach(rig_graph, top, top, NULL, &failure), "cycle");
    assert_refused(gait_graph_attach(rig_graph, top, bottom, NULL, &failure), "already");
    assert_refused(gait_graph_attach(rig_graph, top, 9, NULL, &failure), "no node 9");
    assert_refused(gait_graph_finish(rig_graph, top, &failure),
                   "node 2 (blend): it has no children");
    int walk = rig_path(GAIT_NONE, path_walk, 1);
    assert_refused(gait_graph_attach(rig_graph, walk, top, NULL, &failure), "takes no children");
    assert_refused(gait_graph_finish(rig_graph, top, &failure),
                   "node 3 (player): it is not attached");
    assert_refused(gait_character_create(rig_graph, NULL, &rig, &failure), "not finished");
    assert_ok(gait_graph_attach(rig_graph, bottom, walk, NULL, &failure));
    assert_refused(gait_graph_finish(rig_graph, middle, &failure), "not the top");
    assert_ok(gait_graph_finish(rig_graph, top, &failure));
    assert_refused(gait_graph_add_switch(rig_graph, NULL, &failure), "finished already");
    assert_ok(gait_character_create(rig_graph, NULL, &rig, &failure));
    assert_delta(rig_tick(1), 0, 2, 0);
}

TEST(options_are_checked) {
    rig_begin(RIG_PLAIN);
    assert_refused(gait_graph_add_player(rig_graph, NULL, NULL, NULL, &failure),
                   "clip or a motion");
    next_play.speed = NAN;
    assert_refused(gait_graph_add_player(rig_graph, NULL, &next_play, NULL, &failure), "speed");
    next_play.speed = 1;
    assert_refused(gait_graph_add_blend_space(rig_graph, 3, 1, NULL, &failure),
                   "1 or 2 dimensions");
    int space = rig_space(GAIT_NONE, 1, 1);
    int walk = rig_path(GAIT_NONE, path_walk, 1);
    next_attach.join = GAIT_JOIN_OVER;
    assert_refused(gait_graph_attach(rig_graph, space, walk, &next_attach, &failure), "layer");
    next_attach.join = GAIT_JOIN_BLEND;
    assert_ok(gait_graph_attach(rig_graph, space, walk, &next_attach, &failure));
    rig_path(space, path_walk, 1);
    assert_refused(gait_graph_finish(rig_graph, space, &failure), "nodes 1 and 2 are both at");
}

TEST(depth_is_limited) {
    rig_begin(RIG_PLAIN);
    int top = loose_blend();
    int node = top;
    for (int i = 0; i < 1000; i++)
        node = rig_switch(node);
    rig_path(node, path_walk, 1);
    assert_fails(gait_graph_finish(rig_graph, top, &failure), GAIT_ERROR_LIMIT, "64 deep");
}

TEST(bad_steering_leaves_the_state_as_it_was) {
    rig_begin(RIG_INERTIALIZE);
    int top = rig_one_shot(GAIT_NONE);
    int blend = rig_blend(top, true);
    int space = rig_space(blend, 2, 1);
    int walk = rig_path(space, path_walk, 1);
    int shot = rig_path(top, path_stop, 1);
    rig_finish();
    assert_ok(gait_character_play(rig, shot, 1, &failure));
    rig_tick(0.1);
    char before[1024];
    size_t size = gait_character_block_size(rig, GAIT_BLOCK_STATE);
    assert_true(size <= sizeof before);
    memcpy(before, gait_character_block(rig, GAIT_BLOCK_STATE), size);
    static const double numbers[] = {NAN, INFINITY, -INFINITY, 1e300};
    for (int i = 0; i < 4; i++) {
        double bad = numbers[i];
        assert_refused(gait_character_tick(rig, bad, NULL, &failure), "dt is");
        assert_refused(gait_character_set_weight(rig, space, bad, 0, &failure),
                       "the weight must be");
        assert_refused(gait_character_set_weight(rig, space, 0, bad, &failure), "length must be");
        assert_refused(gait_character_set_point(rig, space, 0, bad, &failure), "y must be");
        assert_refused(gait_character_set_speed(rig, walk, bad, &failure), "the speed must be");
        assert_refused(gait_character_seek(rig, walk, bad, &failure), "the time must be");
        assert_refused(gait_character_play(rig, shot, bad, &failure), "length must be");
        assert_refused(gait_character_stop(rig, shot, bad, &failure), "length must be");
        assert_refused(gait_character_inertialize(rig, bad, &failure), "length must be");
    }
    assert_refused(gait_character_set_weight(rig, walk, 1, 0, &failure), "not a child of a blend");
    assert_refused(gait_character_set_point(rig, walk, 0, 0, &failure), "blend space is needed");
    assert_refused(gait_character_play(rig, blend, 0, &failure), "neither");
    assert_refused(gait_character_seek(rig, -1, 0, &failure), "no node -1");
    assert_refused(gait_character_restore(rig, GAIT_BLOCK_STATE, before, 8, &failure), "8 bytes");
    assert_memory_equal(before, gait_character_block(rig, GAIT_BLOCK_STATE), size);
}

TEST(extreme_steering_stays_finite) {
    static const double numbers[] = {0, 1e-300, 1e-9, 0.01, 1, 5e4};
    rig_begin(RIG_PLAIN);
    int group = rig_sync(GAIT_SYNC_TIME);
    int top = rig_one_shot(GAIT_NONE);
    int players[3];
    int blend = rig_blend(top, true);
    for (int i = 0; i < 3; i++) {
        next_play.sync = i < 2 ? group : GAIT_NONE;
        next_play.wrap = i < 2 ? GAIT_WRAP_LOOP : GAIT_WRAP_ONCE;
        next_play.to = i == 1 ? 0 : 1;
        next_attach.transition = GAIT_TRANSITION_INERTIALIZE;
        players[i] = i < 2 ? rig_line(blend, 1, 2, 1) : rig_path(top, path_arc, 1);
    }
    rig_finish();
    uint64_t seed = 1;
    for (int i = 0; i < 100; i++) {
        double n[5];
        double sign = i % 7 < 2 ? -1 : 1;
        for (int k = 0; k < 5; k++)
            n[k] = numbers[(int)random_between(&seed, 0, 6)];
        assert_ok(gait_character_set_weight(rig, players[i % 2], n[0], n[1], &failure));
        assert_ok(gait_character_set_speed(rig, players[i % 3], i % 5 ? n[2] : -n[2], &failure));
        if (i % 4 == 0) assert_ok(gait_character_play(rig, players[2], n[3], &failure));
        gait_delta delta = rig_tick(sign * n[4]);
        assert_true(isfinite(delta.x + delta.y + delta.z + delta.yaw));
    }
}

RUN(CASE(a_graph_must_be_a_tree), CASE(options_are_checked), CASE(depth_is_limited),
    CASE(bad_steering_leaves_the_state_as_it_was), CASE(extreme_steering_stays_finite))
