/* A character's memory: snapshots, allocation, and many threads on one graph. */
#include "support/heap.h"
#include "support/rig.h"

#include <pthread.h>
#include <stdlib.h>

enum { THREADS = 4 };

typedef struct nodes {
    int space, ways[3], shot;
} nodes;

/* A graph with a node of every kind. */
static nodes build(void) {
    nodes ids;
    rig_begin(RIG_PLAIN);
    int group = rig_sync(GAIT_SYNC_FOOTFALLS);
    int top = rig_one_shot(GAIT_NONE);
    int ways = rig_switch(top);
    ids.space = rig_space(ways, 2, 2);
    ids.ways[0] = ids.space;
    for (hero_clip clip = HERO_IDLE; clip <= HERO_STRAFE_LEFT; clip++) {
        next_play.sync = group;
        rig_clip(ids.space, rig_hero(clip));
    }
    ids.ways[1] = rig_blend(ways, true);
    rig_clip(ids.ways[1], rig_hero(HERO_ARC_LEFT));
    rig_clip(ids.ways[1], rig_hero(HERO_RUN));
    next_attach.transition = GAIT_TRANSITION_INERTIALIZE;
    ids.ways[2] = rig_clip(ways, rig_hero(HERO_WALK));
    next_play.wrap = GAIT_WRAP_ONCE;
    next_play.speed = 4;
    ids.shot = rig_clip(top, rig_hero(HERO_JUMP));
    rig_finish();
    return ids;
}

typedef struct session {
    nodes ids;
    gait_character *character;
    gait_pose *pose; /* or NULL, as on a server */
    uint64_t seed;
    int ticks;
    uint64_t hash; /* A hash of the poses and the events, or 0 after a failure. */
} session;

static void hash_in(session *self, const void *bytes, size_t size) {
    for (size_t i = 0; i < size; i++)
        self->hash = self->hash * 31 + ((const unsigned char *)bytes)[i];
}

/* It asserts nothing, since only the main thread may. */
static void *play(void *context) {
    session *self = context;
    gait_character *hero = self->character;
    gait_matrix model[HERO_NODES];
    gait_event event;
    gait_event_init(&event, sizeof event);
    uint64_t seed = self->seed;
    bool failed = false;
    self->hash = 1;
    for (int i = 0; i < self->ticks; i++) {
        int choice = (int)random_between(&seed, 0, 30);
        double forward = random_between(&seed, -2, 5);
        double dt = random_between(&seed, 0, 0.05);
        failed |= gait_character_set_point(hero, self->ids.space, 0.2, forward, NULL);
        if (choice < 4)
            failed |= gait_character_play(
                hero, choice < 3 ? self->ids.ways[choice] : self->ids.shot, 0.3, NULL);
        failed |= gait_character_tick(hero, dt, NULL, NULL);
        if (!self->pose) continue;
        while (gait_character_poll(hero, &event))
            hash_in(self, &event.seconds, sizeof event.seconds);
        failed |= gait_character_pose(hero, self->pose, NULL);
        failed |= gait_pose_matrices(self->pose, NULL, model, sizeof *model, NULL);
        hash_in(self, model, sizeof model);
    }
    if (failed) self->hash = 0;
    return NULL;
}

static session open_session(nodes ids, const gait_allocator *allocator, int ticks) {
    session made = {.ids = ids, .seed = 1, .ticks = ticks};
    assert_ok(gait_character_create(rig_graph, allocator, &made.character, &failure));
    assert_ok(
        gait_pose_create(gait_clip_skeleton(rig_hero(HERO_WALK)), allocator, &made.pose, &failure));
    return made;
}

static void close_session(session *self) {
    gait_character_destroy(self->character);
    gait_pose_destroy(self->pose);
}

static void copy_block(gait_character *to, const gait_character *from, gait_block block) {
    assert_ok(gait_character_restore(to, block, gait_character_block(from, block),
                                     gait_character_block_size(from, block), &failure));
}

static void assert_same_state(const gait_character *a, const gait_character *b) {
    assert_memory_equal(gait_character_block(a, GAIT_BLOCK_STATE),
                        gait_character_block(b, GAIT_BLOCK_STATE),
                        gait_character_block_size(a, GAIT_BLOCK_STATE));
}

TEST(a_snapshot_replays_to_the_same_bits) {
    nodes ids = build();
    session first = open_session(ids, NULL, 20);
    session again = open_session(ids, NULL, 20);
    play(&first);
    for (int round = 2; round < 50; round++) {
        copy_block(again.character, first.character, GAIT_BLOCK_STATE);
        copy_block(again.character, first.character, GAIT_BLOCK_HISTORY);
        assert_ok(gait_character_pose(again.character, again.pose, &failure));
        assert_near(hero_apart(again.pose, first.pose), 0, 1e-5);
        copy_block(again.character, first.character, GAIT_BLOCK_HISTORY);
        again.seed = (uint64_t)round;
        first.seed = again.seed;
        play(&first), play(&again);
        assert_true(first.hash != 0 && first.hash == again.hash);
        assert_same_state(first.character, again.character);
        again.seed += 100;
        play(&again);
    }
    close_session(&first), close_session(&again);
}

TEST(a_server_that_never_poses_has_the_same_state) {
    session client = open_session(build(), NULL, 500);
    session server = client;
    server.character = rig;
    server.pose = NULL;
    play(&client), play(&server);
    assert_same_state(client.character, rig);
    close_session(&client);
}

TEST(a_tick_that_skips_the_tree_gives_the_same_bits) {
    nodes ids = build();
    session coasting = open_session(ids, NULL, 7);
    session steered = open_session(ids, NULL, 7);
    gait_event a, b;
    gait_event_init(&a, sizeof a), gait_event_init(&b, sizeof b);
    for (int i = 0; i < 3000; i++) {
        steered.seed = (uint64_t)i;
        coasting.seed = steered.seed;
        if (i % 100 == 0) play(&coasting), play(&steered);
        double dt = i % 9 * 0.01;
        assert_ok(gait_character_set_speed(steered.character, ids.shot, 4, &failure));
        assert_ok(gait_character_tick(steered.character, dt, NULL, &failure));
        assert_ok(gait_character_tick(coasting.character, dt, NULL, &failure));
        assert_same_state(coasting.character, steered.character);
        while (gait_character_poll(steered.character, &a)) {
            assert_true(gait_character_poll(coasting.character, &b));
            assert_memory_equal(&a, &b, sizeof a);
        }
        assert_false(gait_character_poll(coasting.character, &b));
    }
    close_session(&coasting), close_session(&steered);
}

TEST(a_tick_allocates_nothing) {
    test_heap heap;
    heap_init(&heap);
    session counted = open_session(build(), &heap.allocator, 500);
    long made = heap.allocations;
    play(&counted);
    assert_int_equal(heap.allocations, made);
    close_session(&counted);
    assert_int_equal(heap.live, 0);
}

static gait_status make_three(const gait_allocator *allocator, void *size) {
    const gait_clip *clips[] = {rig_hero(HERO_IDLE), rig_hero(HERO_WALK), rig_hero(HERO_RUN)};
    gait_play_options marked;
    gait_play_options_init(&marked, sizeof marked);
    marked.markers = &(gait_marker){"step", 0.5, 0};
    marked.marker_count = 1;
    gait_character *hero;
    gait_status status =
        gait_character_of_clips(clips, 3, &marked, GAIT_SYNC_FOOTFALLS, allocator, &hero, &failure);
    *(size_t *)size = gait_character_block_size(hero, GAIT_BLOCK_STATE);
    gait_character_destroy(hero);
    return status;
}

TEST(three_clips_fit_512_bytes_and_survive_no_memory) {
    size_t size;
    assert_survives_no_memory(make_three, &size);
    assert_ok(make_three(NULL, &size));
    assert_in_range(size, 1, 512);
}

/* ThreadSanitizer finds here any write to what characters share. */
TEST(threads_share_a_graph_and_its_clips) {
    nodes ids = build();
    session sessions[THREADS + 1];
    pthread_t threads[THREADS];
    for (int i = 0; i <= THREADS; i++)
        sessions[i] = open_session(ids, NULL, 1000);
    for (int i = 0; i < THREADS; i++)
        assert_int_equal(pthread_create(&threads[i], NULL, play, &sessions[i]), 0);
    for (int i = 0; i < THREADS; i++)
        assert_int_equal(pthread_join(threads[i], NULL), 0);
    play(&sessions[THREADS]);
    for (int i = 0; i <= THREADS; i++) {
        assert_true(sessions[i].hash != 0 && sessions[i].hash == sessions[THREADS].hash);
        close_session(&sessions[i]);
    }
}

RUN(CASE(a_snapshot_replays_to_the_same_bits), CASE(a_server_that_never_poses_has_the_same_state),
    CASE(a_tick_that_skips_the_tree_gives_the_same_bits), CASE(a_tick_allocates_nothing),
    CASE(three_clips_fit_512_bytes_and_survive_no_memory),
    CASE(threads_share_a_graph_and_its_clips))
