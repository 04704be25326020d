/* A call that runs out of memory leaves its objects as they were: made again, it succeeds, and the
 * job's outcome has the bytes that it has when nothing fails. */
#include "support/heap.h"
#include "support/matching.h"

static gait_status outcome;

static bool ran_out(gait_status status) {
    if (status == GAIT_ERROR_MEMORY)
        outcome = status;
    else
        assert_ok(status);
    return status == GAIT_ERROR_MEMORY;
}

/* Only one allocation of a job fails, so a second try must succeed. */
#define INSIST(call) (ran_out(call) ? assert_ok(call) : (void)0)

static struct {
    char bytes[1 << 16];
    size_t size;
} first, now;

static void keep(const void *bytes, size_t size) {
    assert_true(size <= sizeof now.bytes - now.size);
    memcpy(now.bytes + now.size, bytes, size);
    now.size += size;
}

/* Ends a job. Its first run is the one in which nothing fails. */
static gait_status conclude(void) {
    gait_status status = outcome;
    if (status == GAIT_OK) first = now;
    assert_int_equal(now.size, first.size);
    assert_memory_equal(now.bytes, first.bytes, now.size);
    outcome = GAIT_OK;
    now.size = 0;
    return status;
}

static const float TIMES[] = {0, 0.5F};
static const gait_transform ROOT_KEYS[] = {{{0, 1, 0}, {0, 0, 0, 1}, {1, 1, 1}},
                                           {{0, 1, 1}, {0, 0, 0, 1}, {1, 1, 1}}};

static gait_scene *make_scene(const gait_allocator *allocator) {
    static const char *const NAMES[] = {"Hips", "Head"};
    static const int PARENTS[] = {GAIT_NONE, 0};
    static const int JOINTS[] = {0, 1};
    static const float PLACES[] = {0, 1, 0, 0, 1, 1};
    gait_track track;
    gait_track_init(&track, sizeof track);
    track.times = TIMES;
    track.values = PLACES;
    track.count = 2;
    gait_mesh mesh;
    gait_mesh_init(&mesh, sizeof mesh);
    mesh.positions = &ROOT_KEYS[0].translation;
    mesh.count = 1;
    gait_scene *scene;
    INSIST(gait_scene_create(allocator, &scene, &failure));
    INSIST(gait_scene_add_nodes(scene, NAMES, PARENTS, ROOT_KEYS, 2, &failure));
    INSIST(gait_scene_add_skin(scene, JOINTS, NULL, 2, NULL, &failure));
    INSIST(gait_scene_add_mesh(scene, &mesh, &failure));
    INSIST(gait_scene_add_animation(scene, "take", NULL, &failure));
    INSIST(gait_scene_set_track(scene, 0, &track, &failure));
    INSIST(gait_scene_add_marker(scene, 0, "step", 0.25, &failure));
    INSIST(gait_scene_add_marker_range(scene, 0, "hit", 0.125, 0.25, &failure));
    INSIST(gait_scene_set_curve(scene, 0, "grip", &track, &failure));
    INSIST(gait_scene_rename_animation(scene, 0, "walk", &failure));
    return scene;
}

static gait_status stroll(void *context, int frame, gait_pose *pose, gait_delta *actor,
                          gait_error *error) {
    *actor = (gait_delta){0, 0, frame, 0};
    return gait_pose_sample(pose, context, 0, error);
}

static gait_status pack_job(const gait_allocator *allocator, void *context) {
    (void)context;
    gait_scene *scene = make_scene(allocator);
    gait_pack *pack;
    gait_database *database;
    const gait_clip *walk, *recorded;
    INSIST(gait_pack_create(scene, NULL, allocator, &pack, &failure));
    INSIST(gait_pack_add_clip(pack, scene, 0, NULL, &walk, &failure));
    gait_performer performer = {stroll, (void *)walk};
    INSIST(
        gait_record(scene, gait_pack_skeleton(pack), "stroll", 0.5, 3, &performer, NULL, &failure));
    assert_int_equal(gait_scene_animation_count(scene), 2);
    INSIST(gait_pack_add_clip(pack, scene, 1, NULL, &recorded, &failure));
    assert_delta(gait_motion_delta(gait_clip_motion(recorded), 0, 0.5), 0, 2, 0);
    INSIST(gait_database_create(gait_pack_skeleton(pack), NULL, allocator, &database, &failure));
    INSIST(gait_database_add_clip(database, walk, NULL, &failure));
    INSIST(gait_database_finish(database, &failure));
    INSIST(gait_pack_add_database(pack, database, &failure));
    now.size = gait_pack_size(pack);
    assert_ok(gait_pack_save(pack, now.bytes, sizeof now.bytes, &failure));
    gait_database_destroy(database);
    gait_pack_destroy(pack);
    gait_scene_destroy(scene);
    return conclude();
}

TEST(a_scene_is_filled_recorded_and_packed) {
    assert_survives_no_memory(pack_job, NULL);
}

static gait_status curves_job(const gait_allocator *allocator, void *context) {
    (void)context;
    static const double SECONDS[] = {0, 1};
    static const double DISTANCES[] = {2, 0};
    static const gait_delta KEYS[] = {{0, 0, 0, 0}, {0, 0, 2, 0}};
    gait_motion *given, *found;
    gait_curve *typed, *measured;
    gait_trajectory *trajectory;
    INSIST(gait_motion_create(SECONDS, KEYS, 2, allocator, &given, &failure));
    INSIST(gait_extract_root(TIMES, ROOT_KEYS, 2, 1.8, NULL, NULL, allocator, &found, &failure));
    INSIST(gait_curve_create(SECONDS, DISTANCES, 2, GAIT_BASIS_POSITION, false, allocator, &typed,
                             &failure));
    INSIST(gait_curve_of_motion(given, 1, GAIT_BASIS_POSITION, allocator, &measured, &failure));
    INSIST(gait_trajectory_create(NULL, allocator, &trajectory, &failure));
    assert_delta(gait_motion_delta(found, 0, 0.5), 0, 1, 0);
    assert_near(gait_curve_time(typed, 0.5), 0.75, 1e-9);
    assert_near(gait_curve_time(measured, 0.5), 0.75, 1e-9);
    gait_trajectory_destroy(trajectory);
    gait_curve_destroy(typed), gait_curve_destroy(measured);
    gait_motion_destroy(given), gait_motion_destroy(found);
    return conclude();
}

TEST(motions_curves_and_trajectories_are_made) {
    assert_survives_no_memory(curves_job, NULL);
}

static gait_curve *stop_curve;
static gait_legs *legs;

enum { SYNC, WALK, RUNNING, STRAFE, JUMP, STOP, MATCHING, PICKER, SPACE, BLEND, SWITCH, SHOTS };

static void add_nodes(gait_graph *graph) {
    static const hero_clip CLIPS[] = {HERO_WALK, HERO_RUN, HERO_STRAFE_LEFT, HERO_JUMP};
    gait_play_options play;
    gait_play_options_init(&play, sizeof play);
    play.markers = (gait_marker[]){{"step", 0.1, 0}, {"hit", 0.2, 0.1}};
    play.marker_count = 2;
    gait_picker_options pick;
    gait_picker_options_init(&pick, sizeof pick);
    pick.marker = "stop";
    INSIST(gait_graph_add_sync(graph, GAIT_SYNC_FOOTFALLS, &play.sync, &failure));
    for (int node = WALK; node <= JUMP; node++) {
        if (node == JUMP) play.sync = GAIT_NONE;
        INSIST(gait_graph_add_player(graph, rig_hero(CLIPS[node - WALK]), &play, NULL, &failure));
    }
    INSIST(gait_graph_add_distance(graph, rig_hero(HERO_STOP), stop_curve, NULL, NULL, &failure));
    INSIST(gait_graph_add_matching(graph, base, NULL, NULL, &failure));
    INSIST(gait_graph_add_picker(graph, base, &pick, NULL, &failure));
    INSIST(gait_graph_add_blend_space(graph, 2, 1.5, NULL, &failure));
    INSIST(gait_graph_add_blend(graph, true, NULL, &failure));
    INSIST(gait_graph_add_switch(graph, NULL, &failure));
    INSIST(gait_graph_add_one_shot(graph, NULL, &failure));
    INSIST(gait_graph_add_motion_warp(graph, JUMP, NULL, NULL, &failure));
    INSIST(gait_graph_add_leash(graph, 0.1, 0.1, NULL, &failure));
    INSIST(gait_graph_add_leg_warp(graph, legs, NULL, NULL, &failure));
    INSIST(gait_graph_add_foot_lock(graph, legs, NULL, &failure));
    const gait_skeleton *skeleton = gait_clip_skeleton(rig_hero(HERO_WALK));
    gait_reach_options reach;
    gait_reach_options_init(&reach, sizeof reach);
    reach.hand = HERO_LEFT_HAND;
    INSIST(gait_graph_add_reach(graph, skeleton, &reach, NULL, &failure));
    gait_look_options look;
    gait_look_options_init(&look, sizeof look);
    look.head = HERO_HEAD;
    INSIST(gait_graph_add_look_at(graph, skeleton, &look, NULL, &failure));
}

static gait_status graph_job(const gait_allocator *allocator, void *context) {
    (void)context;
    static const int PARENTS[] = {[WALK] = SPACE, SPACE, SPACE, SHOTS,  SWITCH,
                                  BLEND,          BLEND, BLEND, SWITCH, SHOTS};
    gait_graph *graph;
    gait_character *character;
    INSIST(gait_graph_create(NULL, allocator, &graph, &failure));
    add_nodes(graph);
    for (int node = SWITCH; node >= WALK; node--)
        INSIST(gait_graph_attach(graph, PARENTS[node], node, NULL, &failure));
    INSIST(gait_graph_finish(graph, SHOTS, &failure));
    INSIST(gait_character_create(graph, allocator, &character, &failure));
    assert_ok(gait_character_set_point(character, SPACE, 0.2, 2, &failure));
    assert_ok(gait_character_tick(character, 0.3, NULL, &failure));
    keep(gait_character_block(character, GAIT_BLOCK_STATE),
         gait_character_block_size(character, GAIT_BLOCK_STATE));
    gait_character_destroy(character);
    gait_graph_destroy(graph);
    return conclude();
}

TEST(a_graph_gains_every_kind_of_node) {
    const gait_clip *stop = rig_hero(HERO_STOP);
    base_of_hero(HERO_STOP, HERO_STOP);
    base_finish();
    assert_ok(gait_curve_of_clip(stop, "stop", GAIT_BASIS_POSITION, NULL, &stop_curve, &failure));
    assert_ok(gait_legs_create(gait_clip_skeleton(stop), &stop, 1, NULL, NULL, &legs, &failure));
    assert_survives_no_memory(graph_job, NULL);
    gait_legs_destroy(legs);
    gait_curve_destroy(stop_curve);
}

RUN(CASE(a_scene_is_filled_recorded_and_packed), CASE(motions_curves_and_trajectories_are_made),
    CASE(a_graph_gains_every_kind_of_node))
