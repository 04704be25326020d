/* The demo character's feet: their travel, footfalls and slide. And soles with no joints. */
#include "hero.h"
#include "support/analysis.h"
#include "support/heap.h"
#include "support/walker.h"

static gait_scene *make_hero(void) {
    gait_scene *scene;
    assert_ok(hero_create(NULL, &scene, &failure));
    return scene;
}

TEST(every_clip_in_place_gets_its_path_back) {
    gait_scene *scene = make_hero();
    for (hero_clip clip = HERO_WALK; clip < HERO_CLIPS; clip++) {
        next_options()->rotation = GAIT_TURNING_CONTACTS;
        const gait_analysis *analysis = analyse(scene, HERO_IN_PLACE + (int)clip);
        assert_int_equal(analysed.source, GAIT_SOURCE_CONTACTS);
        for (int quarter = 1; quarter <= 4; quarter++) {
            double time = analysed.duration * quarter / 4;
            gait_delta path = hero_path(clip, time);
            assert_place(gait_analysis_offset(analysis, time), path.x, 0, path.z,
                         0.03 * analysed.path_length);
            assert_near(gait_analysis_turn(analysis, time), path.yaw, DEGREES(4));
        }
    }
    analyse(scene, HERO_IN_PLACE + HERO_IDLE);
    assert_int_equal(analysed.source, GAIT_SOURCE_NONE);
    gait_scene_destroy(scene);
}

static void assert_plants(const gait_analysis *analysis, hero_clip clip, hero_side side) {
    int node;
    int foot = side == HERO_LEFT ? HERO_LEFT_FOOT : HERO_RIGHT_FOOT;
    int index = 0;
    double plant, lift;
    hero_plant truth;
    for (int i = 0; (node = gait_analysis_footfall(analysis, i, &plant, &lift)) != GAIT_NONE; i++) {
        if (node != foot) continue;
        assert_true(hero_clip_plant(clip, side, index++, &truth));
        assert_near(plant, fmax(truth.land, 0), 0.02);
        assert_near(lift, fmin(truth.lift, analysed.duration), 0.02);
    }
    assert_true(!hero_clip_plant(clip, side, index, &truth) ||
                truth.land > analysed.duration - 0.02);
}

TEST(footfalls_are_the_same_whatever_the_source) {
    gait_scene *scene = make_hero();
    for (int animation = 0; animation < 2 * HERO_CLIPS; animation++) {
        if (animation == HERO_IN_PLACE + HERO_PLANT)
            next_options()->rotation = GAIT_TURNING_CONTACTS;
        const gait_analysis *analysis = analyse(scene, animation);
        assert_int_equal(analysed.contact_count, 2);
        assert_plants(analysis, animation % HERO_CLIPS, HERO_LEFT);
        assert_plants(analysis, animation % HERO_CLIPS, HERO_RIGHT);
    }
    gait_scene_destroy(scene);
}

TEST(slide_is_the_speed_of_planted_feet) {
    gait_scene *scene = make_hero();
    analyse(scene, HERO_WALK);
    assert_near(analysed.slide, 0, 0.002);
    next_options()->source = GAIT_SOURCE_ROOT;
    const gait_analysis *analysis = analyse(scene, HERO_IN_PLACE + HERO_WALK);
    /* A little less than the speed, since a foot is stiller as it turns round to swing. */
    assert_near(analysed.slide * HERO_HEIGHT / 1.4, 0.9, 0.1);
    assert_plants(analysis, HERO_WALK, HERO_LEFT);
    gait_scene_destroy(scene);
}

TEST(slide_is_the_same_however_the_motion_is_stored) {
    gait_scene *scene = make_hero();
    gait_track track;
    gait_track_init(&track, sizeof track);
    assert_true(gait_scene_track(scene, HERO_WALK, HERO_HIPS, GAIT_PROPERTY_TRANSLATION, &track));
    float times[256];
    gait_vec3 positions[256];
    assert_in_range(track.count, 2, 256);
    memcpy(times, track.times, (size_t)track.count * sizeof *times);
    memcpy(positions, track.values, (size_t)track.count * sizeof *positions);
    for (int key = 0; key < track.count; key++) /* 0.18 m/s too fast for the feet */
        positions[key].z += 0.18F * times[key];
    set_keys(scene, HERO_WALK, HERO_HIPS, GAIT_PROPERTY_TRANSLATION, GAIT_INTERPOLATION_LINEAR,
             times, &positions->x, track.count);
    int copy;
    assert_ok(gait_extract(scene, analyse(scene, HERO_WALK), NULL, &copy, &failure));
    double slide = analysed.slide;
    assert_near(slide, 0.18 / HERO_HEIGHT, 0.01);
    assert_ok(gait_bake(scene, analyse(scene, copy), NULL, &copy, &failure));
    assert_near(analysed.slide, slide, 1e-4);
    const gait_analysis *baked = analyse(scene, copy);
    assert_near(analysed.slide, slide, 1e-4);
    assert_ok(gait_bake_root_bone(scene, &baked, 1, NULL, NULL, &failure));
    analyse(scene, copy);
    assert_near(analysed.slide, slide, 1e-3);
    gait_scene_destroy(scene);
}

TEST(feet_that_glide_are_never_planted) {
    gait_scene *scene = stick_figure();
    const gait_analysis *analysis = analyse(scene, add_path(scene, "hover", path_walk, 1));
    assert_int_equal(analysed.contact_count, 2);
    assert_int_equal(gait_analysis_footfall(analysis, 0, NULL, NULL), GAIT_NONE);
    assert_true(analysed.slide > 0.5); /* and they are seen to slide */
    gait_scene_destroy(scene);
}

TEST(named_contacts_replace_those_found) {
    gait_scene *scene = make_hero();
    next_options()->contact_nodes = (const int[]){HERO_RIGHT_TOE, HERO_LEFT_TOE};
    next_options()->contact_count = 2;
    analyse(scene, HERO_IN_PLACE + HERO_WALK);
    assert_int_equal(analysed.contact_nodes[0], HERO_RIGHT_TOE);
    assert_place(analysed.cycle_offset, 0, 0, 1.4, 0.03);
    gait_scene_destroy(scene);
}

TEST(a_jump_rises_by_its_root_and_goes_on_by_its_feet) {
    gait_scene *scene = make_hero();
    next_options()->vertical = 1;
    const gait_analysis *analysis = analyse(scene, HERO_IN_PLACE + HERO_JUMP);
    assert_near(analysed.cycle_offset.z, 1.5, 0.05);
    assert_true(gait_analysis_offset(analysis, 1.15).y > 0.2);
    gait_scene_destroy(scene);
}

enum { PEG_KEYS = 61 };

/* A leg that is one stiff bone from the hip, 1 long, whose tip goes back at 0.6 a second along the
 * ground for half of each second, and is drawn up as it returns. */
static void add_peg(gait_scene *scene, int node, double phase) {
    static const gait_vec3 corners[] = {
        {0, -1, 0}, {0.05F, -0.5F, 0}, {0, -0.5F, 0.05F}, {0, 0, 0}};
    gait_mesh mesh;
    gait_mesh_init(&mesh, sizeof mesh);
    mesh.positions = corners;
    mesh.count = 4;
    mesh.node = node;
    assert_ok(gait_scene_add_mesh(scene, &mesh, &failure));
    float times[PEG_KEYS];
    gait_vec3 positions[PEG_KEYS];
    gait_quat turns[PEG_KEYS];
    for (int i = 0; i < PEG_KEYS; i++) {
        double cycle = fmod(i / 60.0 + phase, 1);
        double pitch = asin(0.15 - 0.6 * fabs(cycle - 0.5));
        double up = cos(pitch) - 1 + 0.1 * fmax(-sin(2 * PI * cycle), 0);
        times[i] = (float)i / 60;
        positions[i] = (gait_vec3){gait_scene_node_rest(scene, node)->translation.x, (float)up, 0};
        turns[i] = (gait_quat){(float)sin(pitch / 2), 0, 0, (float)cos(pitch / 2)};
    }
    set_keys(scene, 0, node, GAIT_PROPERTY_TRANSLATION, GAIT_INTERPOLATION_LINEAR, times,
             &positions->x, PEG_KEYS);
    set_keys(scene, 0, node, GAIT_PROPERTY_ROTATION, GAIT_INTERPOLATION_LINEAR, times, &turns->x,
             PEG_KEYS);
}

TEST(legs_with_no_foot_joints_stand_on_their_meshes) {
    static const int parents[] = {GAIT_NONE, 0, 0, 0};
    static const int joints[] = {0, 1, 2, 3};
    static const gait_vec3 positions[] = {{0, 1, 0}, {0, 0.8F, 0}, {0.1F, 0, 0}, {-0.1F, 0, 0}};
    gait_transform rests[4];
    for (int i = 0; i < 4; i++)
        rests[i] = (gait_transform){positions[i], {0, 0, 0, 1}, {1, 1, 1}};
    gait_scene *scene;
    assert_ok(gait_scene_create(NULL, &scene, &failure));
    assert_ok(gait_scene_add_nodes(scene, NULL, parents, rests, 4, &failure));
    assert_ok(gait_scene_add_skin(scene, joints, NULL, 4, NULL, &failure));
    assert_ok(gait_scene_add_animation(scene, "walk", NULL, &failure));
    add_peg(scene, 2, 0);
    add_peg(scene, 3, 0.5);
    analyse(scene, 0);
    assert_int_equal(analysed.contact_count, 2);
    assert_place(analysed.cycle_offset, 0, 0, 0.6, 0.012);
    /* The joints move with the body, but the tips that touch stand still. */
    assert_near(analysed.slide, 0, 0.02);
    gait_scene_destroy(scene);
}

static gait_status analyse_everything(const gait_allocator *allocator, void *scene) {
    gait_extract_options options;
    gait_extract_options_init(&options, sizeof options);
    options.rotation = GAIT_TURNING_CONTACTS;
    options.vertical = 1;
    gait_analysis *analysis;
    gait_status status = gait_analyze(scene, HERO_IN_PLACE + HERO_ARC_LEFT, &options, allocator,
                                      &analysis, &failure);
    gait_analysis_destroy(analysis);
    return status;
}

TEST(any_allocation_may_fail) {
    gait_scene *scene = make_hero();
    assert_survives_no_memory(analyse_everything, scene);
    gait_scene_destroy(scene);
}

static gait_delta short_steps(double time) {
    return (gait_delta){0, 0, 0.9 * time, 0};
}

/* The left foot's joints never lie flat, so it needs a handle, and the only one is the right's. */
TEST(a_foot_adopts_no_handle_of_the_other_foot) {
    walker how = walker_on(short_steps);
    gait_scene *scene = walker_scene(&how);
    float times[61];
    gait_vec3 left[61];
    gait_vec3 handle[61];
    for (int i = 0; i <= 60; i++) {
        times[i] = (float)i / 60;
        left[i] = world_local(scene, 0, WALKER_FEET, times[i]).translation;
        left[i].y += 0.01F * (1 - times[i]) * times[i] * 4;
        handle[i] = world_local(scene, 0, WALKER_FEET + 2, times[i]).translation;
        handle[i].y += 1;
        handle[i].x = -0.05F;
    }
    set_keys(scene, 0, WALKER_FEET, GAIT_PROPERTY_TRANSLATION, GAIT_INTERPOLATION_LINEAR, times,
             &left->x, 61);
    set_keys(scene, 0, WALKER_POLE, GAIT_PROPERTY_TRANSLATION, GAIT_INTERPOLATION_LINEAR, times,
             &handle->x, 61);
    for (int node = WALKER_FEET; node < WALKER_FEET + 4; node++) {
        gait_mesh sole;
        gait_mesh_init(&sole, sizeof sole);
        sole.positions = &(gait_vec3){0, 0, 0};
        sole.count = 1;
        sole.node = node;
        assert_ok(gait_scene_add_mesh(scene, &sole, &failure));
    }
    double plant;
    double lift;
    assert_int_equal(gait_analysis_footfall(analyse(scene, 0), 0, &plant, &lift), WALKER_FEET);
    assert_near(lift - plant, 0.6, 0.06);
    gait_scene_destroy(scene);
}

RUN(CASE(a_foot_adopts_no_handle_of_the_other_foot), CASE(every_clip_in_place_gets_its_path_back),
    CASE(footfalls_are_the_same_whatever_the_source), CASE(slide_is_the_speed_of_planted_feet),
    CASE(slide_is_the_same_however_the_motion_is_stored), CASE(feet_that_glide_are_never_planted),
    CASE(named_contacts_replace_those_found),
    CASE(a_jump_rises_by_its_root_and_goes_on_by_its_feet),
    CASE(legs_with_no_foot_joints_stand_on_their_meshes), CASE(any_allocation_may_fail))
