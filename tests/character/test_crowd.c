/* A crowd against the same characters played one call at a time. */
#include "support/heap.h"
#include "support/played.h"

#include <hero.h>

enum { COUNT = 9, FRAMES = 12, SKIN_JOINTS = HERO_NODES - 1 };

static const double DT = 1.0 / 30;

static gait_pack *pack;
static gait_character *members[COUNT], *twins[COUNT];
static gait_worker *workers[2];
static gait_crowd crowd;
static _Alignas(64) gait_matrix matrices[COUNT * HERO_NODES], expected[COUNT * HERO_NODES];
static test_heap heap;

static gait_character *make(int index) {
    const gait_clip *clips[] = {gait_pack_clip(pack, HERO_WALK),
                                gait_pack_clip(pack, HERO_ARC_LEFT)};
    gait_character *character;
    assert_ok(gait_character_of_clips(clips, 1 + index % 2, NULL, GAIT_SYNC_NONE, &heap.allocator,
                                      &character, &failure));
    assert_ok(gait_character_seek(character, 0, 0.1 * index, &failure));
    assert_ok(gait_character_set_weight(character, index % 2, 0.7, 0.2, &failure));
    return character;
}

static int set_up(void **state) {
    (void)state;
    heap_init(&heap);
    pack = hero_pack(NULL);
    for (int i = 0; i < COUNT; i++) {
        members[i] = make(i);
        twins[i] = make(i);
    }
    for (int i = 0; i < 2; i++)
        assert_ok(
            gait_worker_create(gait_pack_skeleton(pack), &heap.allocator, &workers[i], &failure));
    return 0;
}

static int tear_down(void **state) {
    (void)state;
    for (int i = 0; i < COUNT; i++)
        gait_character_destroy(members[i]), gait_character_destroy(twins[i]);
    gait_worker_destroy(workers[0]);
    gait_worker_destroy(workers[1]);
    gait_pack_destroy(pack);
    return 0;
}

static void begin(void) {
    gait_crowd_init(&crowd, sizeof crowd);
    crowd.characters = members;
    crowd.count = COUNT;
    crowd.matrices = matrices;
    crowd.dt = DT;
    memset(matrices, 0, sizeof matrices);
    memset(expected, 0, sizeof expected);
}

static void play_twin(ptrdiff_t i) {
    assert_ok(gait_character_tick(twins[i], DT, NULL, &failure));
    int interval = crowd.intervals ? crowd.intervals[i] : 1;
    if (!crowd.matrices || interval == 0 || ((ptrdiff_t)crowd.frame + i) % interval != 0) return;
    gait_pose *pose = pose_of(pack);
    gait_matrix base = gait_mover_matrix(gait_character_mover(twins[i]));
    gait_matrix model[HERO_NODES];
    gait_matrix *to = crowd.skin == 0 ? model : expected + i * HERO_NODES;
    if (crowd.detail) gait_pose_set_detail(pose, crowd.detail[i], crowd.others);
    assert_ok(gait_character_pose(twins[i], pose, &failure));
    assert_ok(gait_pose_matrices(pose, crowd.in_world ? &base : NULL, to, sizeof *to, &failure));
    if (crowd.skin == 0)
        assert_ok(gait_pose_skinning(pose, 0, model, sizeof *model, expected + i * SKIN_JOINTS,
                                     sizeof *model, &failure));
    gait_pose_destroy(pose);
}

static void assert_same_states(void) {
    for (int i = 0; i < COUNT; i++)
        assert_memory_equal(gait_character_block(members[i], GAIT_BLOCK_STATE),
                            gait_character_block(twins[i], GAIT_BLOCK_STATE),
                            gait_character_block_size(twins[i], GAIT_BLOCK_STATE));
}

/* The cut moves each frame, and the later range goes first. */
static void assert_plays_like_its_twins(void) {
    long allocations = heap.allocations;
    for (int frame = 0; frame < FRAMES; frame++, crowd.frame++) {
        int cut = frame % (COUNT + 1);
        assert_ok(gait_crowd_update(&crowd, cut, COUNT, workers[frame % 2], &failure));
        assert_ok(gait_crowd_update(&crowd, 0, cut, workers[0], &failure));
        for (int i = 0; i < COUNT; i++)
            play_twin(i);
        assert_memory_equal(matrices, expected, sizeof matrices);
        assert_same_states();
    }
    assert_int_equal(heap.allocations, allocations);
}

TEST(ranges_and_workers_change_no_bit) {
    begin();
    assert_plays_like_its_twins();
    begin();
    crowd.skin = 0;
    crowd.in_world = 1;
    assert_plays_like_its_twins();
    begin();
    crowd.count = 1000000; /* its matrices bypass the cache; only the first few are ever touched */
    assert_plays_like_its_twins();
    begin();
    crowd.matrices = NULL;
    assert_plays_like_its_twins();
}

TEST(levels_of_detail_leave_root_motion_exact) {
    static const int detail[COUNT] = {99, 8, 0, 16, 99, 8, 24, 1, 16};
    static const int intervals[COUNT] = {1, 2, 3, 0, 1, 4, 4, 1, 100};
    for (int others = GAIT_DETAIL_REST; others <= GAIT_DETAIL_SKIP; others++) {
        begin();
        crowd.detail = detail;
        crowd.intervals = intervals;
        crowd.others = others;
        assert_plays_like_its_twins();
        crowd.count = 1000000; /* as above */
        assert_plays_like_its_twins();
    }
}

TEST(matrices_3x4_are_the_first_three_rows) {
    static const int detail[COUNT] = {99, 8, 0, 16, 99, 8, 24, 1, 16};
    static gait_matrix_3x4 rows[COUNT * HERO_NODES];
    for (int skin = GAIT_NONE; skin <= 0; skin++) {
        begin();
        memset(rows, 0, sizeof rows);
        crowd.skin = skin;
        crowd.in_world = 1;
        crowd.detail = detail;
        crowd.others = GAIT_DETAIL_SKIP;
        gait_crowd small = crowd;
        small.matrices_3x4 = rows;
        assert_fails(gait_crowd_update(&small, 0, COUNT, workers[0], &failure), GAIT_ERROR_ARGUMENT,
                     "not both");
        small.matrices = NULL;
        assert_ok(gait_crowd_update(&small, 0, COUNT, workers[0], &failure));
        for (int i = 0; i < COUNT; i++)
            play_twin(i);
        for (int i = 0; i < COUNT * HERO_NODES; i++)
            for (int element = 0; element < 12; element++)
                assert_true(rows[i].m[element] == expected[i].m[element % 4 * 4 + element / 4]);
    }
}

TEST(bad_arguments_change_nothing) {
    static const int intervals[COUNT] = {[COUNT - 1] = -1};
    begin();
    assert_fails(gait_crowd_update(&crowd, 0, COUNT + 1, workers[0], &failure), GAIT_ERROR_ARGUMENT,
                 "no range");
    assert_fails(gait_crowd_update(&crowd, 0, COUNT, NULL, &failure), GAIT_ERROR_ARGUMENT,
                 "worker");
    crowd.dt = NAN;
    assert_fails(gait_crowd_update(&crowd, 0, COUNT, workers[0], &failure), GAIT_ERROR_ARGUMENT,
                 "dt");
    crowd.dt = DT;
    crowd.intervals = intervals;
    assert_fails(gait_crowd_update(&crowd, 0, COUNT, workers[0], &failure), GAIT_ERROR_ARGUMENT,
                 "character 8");
    crowd.skin = 1;
    assert_fails(gait_crowd_update(&crowd, 0, COUNT, workers[0], &failure), GAIT_ERROR_ARGUMENT,
                 "no skin 1");
    assert_same_states();
}

static gait_dvec3 go_nowhere(void *context, const gait_move_request *request) {
    (void)context, (void)request;
    return (gait_dvec3){NAN, 0, 0};
}

TEST(one_character_s_physics_failing_stops_no_other) {
    gait_physics physics[COUNT] = {[3] = {go_nowhere, NULL}, [5] = {go_nowhere, NULL}};
    gait_mover_options options;
    gait_mover_options_init(&options, sizeof options);
    options.mode = GAIT_MODE_ACCEL;
    for (int i = 0; i < COUNT; i++)
        assert_ok(gait_mover_reset(gait_character_mover(members[i]), &options, &failure));
    begin();
    crowd.physics = physics;
    assert_fails(gait_crowd_update(&crowd, 0, COUNT, workers[0], &failure), GAIT_ERROR_ARGUMENT,
                 "character 3");
    for (int i = 0; i < COUNT; i++)
        assert_int_equal(gait_mover_place(gait_character_mover(members[i])).position.z > 0,
                         !physics[i].move);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        CASE(ranges_and_workers_change_no_bit), CASE(levels_of_detail_leave_root_motion_exact),
        CASE(matrices_3x4_are_the_first_three_rows), CASE(bad_arguments_change_nothing),
        CASE(one_character_s_physics_failing_stops_no_other)};
    return cmocka_run_group_tests(tests, set_up, tear_down);
}
