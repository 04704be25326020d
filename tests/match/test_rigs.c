/* Mirroring and matching on the demo character, rebuilt with other bone axes, names and units. */
#include "core/rotation.h"
#include "support/heap.h"
#include "support/matching.h"

#include <stdlib.h>

enum { CLIPS = 4, KEYS = 256 };
static const hero_clip SOURCES[CLIPS] = {HERO_ARC_LEFT, HERO_WALK, HERO_RUN, HERO_STOP};

typedef struct variant {
    bool twisted, nameless;
    double unit;
    double facing; /* of the whole rig */
    double askew;  /* of its performances, from that */
    bool zeroed;   /* Its rest rotations are dropped, as in a BVH file, which leaves no body. */
} variant;

/* A joint's transform once its own axes and its parent's are rotated. */
static gait_transform turned(gait_transform t, const gt_quat *axes, int joint, int parent,
                             double unit) {
    gt_quat back = parent == GAIT_NONE ? GT_QUAT_IDENTITY : gt_quat_inverse(axes[parent]);
    t.translation =
        gt_vec_floats(gt_quat_apply(back, gt_vec_scale(gt_vec_from(t.translation), unit)));
    t.rotation =
        gt_quat_floats(gt_quat_mul(gt_quat_mul(back, gt_quat_from(t.rotation)), axes[joint]));
    return t;
}

static void copy_track(gait_scene *to, int clip, gait_track track, const gt_quat *axes,
                       double unit) {
    float values[4 * KEYS];
    bool turns = track.property == GAIT_PROPERTY_ROTATION;
    size_t width = turns ? 4 : 3;
    assert_true(track.count <= KEYS);
    for (int key = 0; key < track.count; key++) {
        gait_transform t = {.rotation.w = 1};
        void *part = turns ? (void *)&t.rotation : &t.translation;
        memcpy(part, track.values + key * width, width * sizeof(float));
        t = turned(t, axes, track.node, gait_scene_node_parent(to, track.node), unit);
        memcpy(values + key * width, turns ? (void *)&t.rotation : &t.translation,
               width * sizeof(float));
    }
    track.values = values;
    assert_ok(gait_scene_set_track(to, clip, &track, &failure));
}

static void turn_performance(gait_scene *scene, int clip, double yaw) {
    gait_quat rotation = gt_quat_floats(gt_quat_yaw(yaw));
    gait_track track;
    gait_track_init(&track, sizeof track);
    track.node = HERO_ARMATURE;
    track.property = GAIT_PROPERTY_ROTATION;
    track.count = 1;
    track.times = (const float[]){0};
    track.values = (const float[]){rotation.x, rotation.y, rotation.z, rotation.w};
    assert_ok(gait_scene_set_track(scene, clip, &track, &failure));
}

static gait_pack *pack_of(variant how) {
    gait_scene *hero, *scene;
    gait_pack *pack;
    gt_quat axes[HERO_NODES];
    gait_quat rests[HERO_NODES];
    uint64_t seed = 5;
    assert_ok(hero_create(NULL, &hero, &failure));
    assert_ok(gait_scene_create(NULL, &scene, &failure));
    for (int j = 0; j < HERO_NODES; j++) {
        gt_quat any = {random_between(&seed, -1, 1), random_between(&seed, -1, 1),
                       random_between(&seed, -1, 1), 0.3};
        axes[j] = how.twisted ? gt_quat_unit(any) : GT_QUAT_IDENTITY;
        int parent = gait_scene_node_parent(hero, j);
        const char *name = how.nameless ? NULL : gait_scene_node_name(hero, j);
        gait_transform rest = turned(*gait_scene_node_rest(hero, j), axes, j, parent, how.unit);
        if (j == HERO_ARMATURE)
            rest.rotation =
                gt_quat_floats(gt_quat_mul(gt_quat_yaw(how.facing), gt_quat_from(rest.rotation)));
        rests[j] = rest.rotation;
        if (how.zeroed) rest.rotation = (gait_quat){0, 0, 0, 1};
        assert_ok(gait_scene_add_nodes(scene, &name, &parent, &rest, 1, &failure));
    }
    for (int clip = 0; clip < CLIPS; clip++) {
        gait_track track;
        gait_track_init(&track, sizeof track);
        assert_ok(
            gait_scene_add_animation(scene, hero_clip_facts(SOURCES[clip]).name, NULL, &failure));
        for (int j = 0; how.zeroed && j < HERO_NODES; j++)
            set_keys(scene, clip, j, GAIT_PROPERTY_ROTATION, GAIT_INTERPOLATION_LINEAR,
                     (const float[]){0}, &rests[j].x, 1);
        for (int i = 0; i < 2 * HERO_NODES; i++)
            if (gait_scene_track(hero, SOURCES[clip], i / 2, (gait_property)(i % 2), &track))
                copy_track(scene, clip, track, axes, how.unit);
        if (how.askew != 0) turn_performance(scene, clip, how.facing + how.askew);
    }
    assert_ok(gait_pack_build(scene, NULL, NULL, &pack, &failure));
    gait_scene_destroy(hero);
    gait_scene_destroy(scene);
    return pack;
}

static int other_side(int joint) {
    int apart = HERO_RIGHT_SHOULDER - HERO_LEFT_SHOULDER;
    return joint < HERO_LEFT_SHOULDER    ? joint
           : joint < HERO_RIGHT_SHOULDER ? joint + apart
                                         : joint - apart;
}

/* What each joint's transform does to the mesh around it: its skinning matrix. */
static gt_vec skinned(const gait_matrix *now, const gait_matrix *rest, int joint, gt_vec offset) {
    const float *r = rest[joint].m;
    const float *m = now[joint].m;
    gt_vec out = {m[12], m[13], m[14]};
    for (int c = 0; c < 12; c += 4) {
        double along = r[c] * offset.x + r[c + 1] * offset.y + r[c + 2] * offset.z;
        out = gt_vec_add(out, gt_vec_scale((gt_vec){m[c], m[c + 1], m[c + 2]}, along));
    }
    return out;
}

static gt_vec image_of(gt_vec v, variant how) {
    return how.facing == 0 ? (gt_vec){-v.x, v.y, v.z} : (gt_vec){v.x, v.y, -v.z};
}

static void check_mirror(variant how) {
    gait_pack *pack = pack_of(how);
    gait_mirror *mirror;
    gait_pose *pose;
    const gait_clip *clips[2] = {gait_pack_clip(pack, 0)};
    gait_matrix models[3][HERO_NODES];
    assert_ok(gait_mirror_create(gait_pack_skeleton(pack), NULL, NULL, &mirror, &failure));
    assert_ok(gait_mirror_clip(mirror, clips[0], &clips[1], &failure));
    assert_ok(gait_pose_create(gait_pack_skeleton(pack), NULL, &pose, &failure));
    assert_ok(gait_pose_matrices(pose, NULL, models[2], sizeof(gait_matrix), &failure));
    for (int side = 0; side < 2; side++) {
        gait_character *player;
        assert_ok(gait_character_of_clips(&clips[side], 1, NULL, GAIT_SYNC_NONE, NULL, &player,
                                          &failure));
        assert_ok(gait_character_tick(player, 1.3, NULL, &failure));
        assert_near(gait_character_delta(player).yaw, DEGREES(side ? -58.5 : 58.5), 0.01);
        gait_matrix actor = gait_mover_matrix(gait_character_mover(player));
        assert_ok(gait_character_pose(player, pose, &failure));
        assert_ok(gait_pose_matrices(pose, &actor, models[side], sizeof(gait_matrix), &failure));
        gait_character_destroy(player);
    }
    for (int j = 0; j < HERO_NODES; j++) {
        assert_int_equal(gait_mirror_partner(mirror, j), other_side(j));
        gt_vec offset = {0.1, 0.2, 0.3};
        gt_vec a = skinned(models[0], models[2], j, offset);
        gt_vec b = skinned(models[1], models[2], other_side(j), image_of(offset, how));
        assert_near(gt_vec_distance(a, image_of(b, how)), 0, 1e-4 * how.unit);
    }
    assert_true(gait_clip_footfall_count(clips[0]) > 1);
    for (int i = 0; i < gait_clip_footfall_count(clips[0]); i++)
        assert_int_equal(gait_clip_footfall(clips[1], i, NULL, NULL),
                         other_side(gait_clip_footfall(clips[0], i, NULL, NULL)));
    gait_pose_destroy(pose);
    gait_mirror_destroy(mirror);
    gait_pack_destroy(pack);
}

TEST(a_mirrored_clip_is_the_image_of_its_source_whatever_the_axes_and_names) {
    check_mirror((variant){false, false, 1, 0, 0, false});
    check_mirror((variant){true, false, 100, 0, 0, false});
    check_mirror((variant){true, true, 1, 0, 0, false});
    check_mirror((variant){false, true, 1, PI / 2, 0, false});
}

/* The walk's second half is the image of its first, so the two must blend without harm. */
TEST(a_rig_whose_rest_pose_is_no_body_is_mirrored_joint_for_joint) {
    gait_pack *pack = pack_of((variant){.twisted = true, .unit = 1, .zeroed = true});
    const gait_clip *clips[2] = {gait_pack_clip(pack, 1)};
    gait_mirror *mirror;
    gait_pose *poses[2];
    assert_ok(gait_mirror_create(gait_pack_skeleton(pack), NULL, NULL, &mirror, &failure));
    assert_ok(gait_mirror_clip(mirror, clips[0], &clips[1], &failure));
    for (int i = 0; i < 2; i++) {
        assert_ok(gait_pose_create(gait_pack_skeleton(pack), NULL, &poses[i], &failure));
        assert_ok(gait_pose_sample(poses[i], clips[i], 0.1 + 0.5 * i, &failure));
    }
    for (int j = 0; j < HERO_NODES; j++) {
        gait_transform a = gait_pose_joint(poses[0], j);
        gait_transform b = gait_pose_joint(poses[1], j);
        assert_near(gt_quat_angle(gt_quat_from(a.rotation), gt_quat_from(b.rotation)), 0,
                    DEGREES(2));
        assert_near(gt_vec_distance(gt_vec_from(a.translation), gt_vec_from(b.translation)), 0,
                    0.02);
    }
    gait_pose_destroy(poses[0]);
    gait_pose_destroy(poses[1]);
    gait_mirror_destroy(mirror);
    gait_pack_destroy(pack);
}

static gait_status mirror_stick(const gait_allocator *allocator, void *options) {
    gait_mirror *mirror;
    const gait_clip *clip = stick_clip_of(STICK_ARC);
    gait_status status =
        gait_mirror_create(gait_clip_skeleton(clip), options, allocator, &mirror, &failure);
    if (status == GAIT_OK) status = gait_mirror_clip(mirror, clip, &clip, &failure);
    if (status == GAIT_OK)
        assert_int_equal(gait_mirror_partner(mirror, STICK_LEFT_FOOT),
                         options ? STICK_HEAD : STICK_RIGHT_FOOT);
    if (status == GAIT_OK)
        assert_int_equal(gait_mirror_partner(mirror, STICK_RIGHT_FOOT),
                         options ? GAIT_NONE : STICK_LEFT_FOOT);
    gait_mirror_destroy(mirror);
    return status;
}

TEST(pairs_can_be_overridden) {
    gait_mirror_options options;
    gait_mirror_options_init(&options, sizeof options);
    options.pairs = (int[]){STICK_LEFT_FOOT, STICK_HEAD, STICK_HIPS, STICK_RIGHT_FOOT};
    options.pair_count = 1;
    options.normal = (gait_dvec3){1, 0, 0};
    assert_survives_no_memory(mirror_stick, NULL);
    assert_ok(mirror_stick(NULL, &options));
    options.pair_count = 2;
    assert_fails(mirror_stick(NULL, &options), GAIT_ERROR_ARGUMENT, "cannot be a mirror pair");
}

enum { TICKS = 600 };

static void steer(const gait_database *database, int *poses) {
    rig_begin(RIG_PLAIN);
    assert_ok(gait_graph_add_matching(rig_graph, database, NULL, NULL, &failure));
    rig_finish();
    for (int i = 0; i < TICKS; i++) {
        rig_stick(0, sin(i / 90.0) * (i < 450 ? 0.4 : 0), i < 300 ? 0.3 : i < 450 ? 1 : 0);
        rig_tick(1.0 / 60);
        poses[i] = rig_match(0).pose;
    }
    assert_true(rig_match(0).jumps > 2);
}

static gait_pack *matched_pack(variant how, int *poses) {
    gait_pack *pack = pack_of(how);
    base_begin(gait_pack_clip(pack, 0));
    next_use.mirror = 1;
    for (int i = 0; i < CLIPS; i++)
        base_add(gait_pack_clip(pack, i));
    base_finish();
    steer(base, poses);
    return pack;
}

TEST(other_bone_axes_and_units_choose_the_same_frames) {
    int plain[TICKS], other[TICKS];
    gait_pack_destroy(matched_pack((variant){false, false, 1, 0, 0, false}, plain));
    gait_pack_destroy(matched_pack((variant){true, false, 100, 0, 0, false}, other));
    assert_memory_equal(plain, other, sizeof plain);
}

/* Walks towards a yaw, then measures the hips' position and the facing that the thighs show. */
static gait_delta walk_towards(const gait_pack *pack, double yaw, bool by_path) {
    rig_begin(RIG_PLAIN);
    assert_ok(
        gait_graph_add_matching(rig_graph, gait_pack_database(pack, 0), NULL, NULL, &failure));
    rig_finish();
    gait_trajectory *trajectory = gait_character_trajectory(rig, 0);
    gait_dvec3 path[] = {{0, 0, 0}, {100 * sin(yaw), 0, 100 * cos(yaw)}};
    if (by_path)
        assert_ok(gait_trajectory_set_path(trajectory, path, 2, &failure));
    else
        rig_stick(0, 0.4 * sin(yaw), 0.4 * cos(yaw));
    rig_run(6, 360);
    gait_dvec3 before = gait_mover_place(gait_character_mover(rig)).position;
    rig_run(2, 120);
    gait_matrix actor = gait_mover_matrix(gait_character_mover(rig));
    gait_matrix world[HERO_NODES];
    gait_pose *pose;
    assert_ok(gait_pose_create(gait_pack_skeleton(pack), NULL, &pose, &failure));
    assert_ok(gait_character_pose(rig, pose, &failure));
    assert_ok(gait_pose_matrices(pose, &actor, world, sizeof *world, &failure));
    gait_pose_destroy(pose);
    const float *left = world[HERO_LEFT_THIGH].m;
    const float *right = world[HERO_RIGHT_THIGH].m;
    return (gait_delta){actor.m[12] - before.x, 0, actor.m[14] - before.z,
                        atan2f(right[14] - left[14], left[12] - right[12])};
}

TEST(a_rig_that_faces_along_any_axis_walks_forwards_where_it_is_steered) {
    for (int quarter = -1; quarter <= 2; quarter++) {
        int poses[TICKS];
        gait_pack *pack = matched_pack((variant){true, true, 1, quarter * PI / 2, 0, false}, poses);
        assert_ok(gait_pack_add_database(pack, base, &failure));
        assert_near(gait_database_facing(gait_pack_database(pack, 0)), quarter * PI / 2, 1e-12);
        for (int i = 0; i < 6; i++) {
            /* No clip here turns about, so a path lies no more than two radians aside. */
            double yaw = quarter * PI / 2 + (i % 2 ? 0.9 * i - 2.5 : 0.3 + i);
            gait_delta went = walk_towards(pack, yaw, i % 2);
            assert_true(went.x * sin(yaw) + went.z * cos(yaw) > 2);
            assert_near(remainder(atan2(went.x, went.z) - yaw, 2 * PI), 0, DEGREES(10));
            assert_near(remainder(went.yaw - yaw, 2 * PI), 0, DEGREES(25));
        }
        gait_pack_destroy(pack);
    }
}

TEST(a_capture_that_faces_any_way_walks_straight_ahead_in_a_database) {
    for (int degrees = -150; degrees < 180; degrees += 45) {
        gait_pack *pack = pack_of((variant){false, false, 1, PI, DEGREES(degrees), false});
        const gait_clip *stop = gait_pack_clip(pack, CLIPS - 1);
        base_begin(stop);
        base_add(stop);
        base_finish();
        /* The first point of the trajectory: a third of a second at 1.4 m/s, along -Z. */
        const double *point = base_values(base_pose(stop, 0.2, false), 0);
        assert_near(point[0], 0, 0.05);
        assert_near(point[1], -1.4 / 3, 0.05);
        gait_pack_destroy(pack);
    }
}

TEST(clips_that_only_go_straight_still_follow_a_sharp_turn) {
    for (int degrees = 90; degrees < 300; degrees += 45) {
        double yaw = DEGREES(degrees);
        base_of_hero(HERO_IDLE, HERO_RUN);
        base_finish();
        rig_matching();
        rig_stick(0, 0.4 * sin(yaw), 0.4 * cos(yaw));
        rig_run(7, 420);
        gait_dvec3 velocity = gait_mover_real_velocity(gait_character_mover(rig));
        assert_true(hypot(velocity.x, velocity.z) > 1);
        assert_near(remainder(atan2(velocity.x, velocity.z) - yaw, 2 * PI), 0, DEGREES(5));
    }
}

TEST(clips_that_only_strafe_or_go_backwards_still_face_ahead) {
    for (hero_clip clip = HERO_WALK_BACK; clip <= HERO_STRAFE_RIGHT; clip++) {
        base_of_hero(clip, clip);
        base_finish();
        assert_near(gait_database_facing(base), 0, 0);
    }
}

typedef struct file {
    void *bytes;
    size_t size;
} file;

static gait_status load(const gait_allocator *allocator, void *context) {
    gait_pack *pack;
    gait_status status = gait_pack_load(((file *)context)->bytes, ((file *)context)->size,
                                        allocator, &pack, &failure);
    gait_pack_destroy(pack);
    return status;
}

TEST(a_database_plays_the_same_from_a_saved_pack) {
    int built[TICKS], loaded[TICKS];
    gait_pack *pack = matched_pack((variant){false, false, 1, 0, 0, false}, built);
    gait_pack *other = pack_of((variant){false, false, 1, 0, 0, false});
    assert_fails(gait_pack_add_database(other, base, &failure), GAIT_ERROR_ARGUMENT,
                 "not in the pack");
    assert_ok(gait_pack_add_database(pack, base, &failure));
    file saved = {malloc(gait_pack_size(pack)), gait_pack_size(pack)};
    assert_ok(gait_pack_save(pack, saved.bytes, saved.size, &failure));
    gait_pack_destroy(pack);
    gait_pack_destroy(other);
    assert_ok(gait_pack_load(saved.bytes, saved.size, NULL, &pack, &failure));
    assert_null(gait_pack_database(pack, 1));
    steer(gait_pack_database(pack, 0), loaded);
    assert_memory_equal(built, loaded, sizeof built);
    assert_survives_no_memory(load, &saved);
    gait_pack_destroy(pack);
    free(saved.bytes);
}

RUN(CASE(a_rig_whose_rest_pose_is_no_body_is_mirrored_joint_for_joint),
    CASE(clips_that_only_go_straight_still_follow_a_sharp_turn),
    CASE(a_capture_that_faces_any_way_walks_straight_ahead_in_a_database),
    CASE(a_rig_that_faces_along_any_axis_walks_forwards_where_it_is_steered),
    CASE(clips_that_only_strafe_or_go_backwards_still_face_ahead),
    CASE(a_mirrored_clip_is_the_image_of_its_source_whatever_the_axes_and_names),
    CASE(pairs_can_be_overridden), CASE(other_bone_axes_and_units_choose_the_same_frames),
    CASE(a_database_plays_the_same_from_a_saved_pack))
