/* Every width of vector against plain C, and matrices against their definitions. */
#include "pose/kernels.h"
#include "support/heap.h"
#include "support/played.h"
#include "support/world.h"

enum { JOINTS = 139 }; /* more than one chunk and one batch, and no whole number of groups */

static gait_scene *scene;
static gait_pack *pack;
static const gait_clip *clips[3]; /* the last is additive */

static int set_up(void **state) {
    (void)state;
    scene = tangle(7, JOINTS, 2, false);
    gait_build_options options = uncentred();
    gait_extract_options extract;
    gait_extract_options_init(&extract, sizeof extract);
    extract.rotation = GAIT_TURNING_OFF;
    extract.min_travel = 1e9;
    extract.samples_per_second = 4;
    options.tolerance = 0.02;
    options.extract = &extract;
    pack = pack_of(scene, &options);
    options.additive = 1;
    assert_ok(gait_pack_add_clip(pack, scene, 1, &options, NULL, &failure));
    for (int i = 0; i < 3; i++)
        clips[i] = gait_pack_clip(pack, i);
    return 0;
}

static int tear_down(void **state) {
    (void)state;
    gait_pack_destroy(pack);
    gait_scene_destroy(scene);
    return 0;
}

static void fill(gait_mix *mix, uint64_t *seed, const gait_mask *mask, const gait_pose *source) {
    gait_mix_clear(mix);
    for (int count = (int)random_between(seed, 1, 12); count > 0; count--) {
        gait_join join = (gait_join)fmax(0, random_between(seed, -3, 3));
        int clip = join == GAIT_JOIN_ADD ? 2 : count % 2;
        gait_step step =
            step_at(clips[clip], random_between(seed, 0, 3), random_between(seed, 0, 0.6), join);
        if (join != GAIT_JOIN_BLEND && count % 3 == 0) step.mask = mask;
        if (join != GAIT_JOIN_ADD && count % 5 == 0) {
            step.clip = NULL;
            step.pose = source;
        }
        assert_ok(gait_mix_add(mix, &step, &failure));
    }
}

TEST(every_width_gives_the_bits_of_plain_c) {
    static gait_matrix results[GT_SIMD_EIGHT + 1][2][JOINTS];
    gait_pose *pose = pose_of(pack);
    gait_pose *source = pose_of(pack);
    gait_matrix base = gait_delta_matrix((gait_delta){1, 2, 3, 4});
    gait_mix *mix;
    gait_mask *mask;
    uint64_t seed = 1;
    assert_ok(gait_mix_create(12, NULL, &mix, &failure));
    assert_ok(gait_mask_create(gait_pack_skeleton(pack), NULL, &mask, &failure));
    for (int joint = 0; joint < JOINTS; joint++)
        assert_ok(gait_mask_set_joint(mask, joint, joint % 3 / 2.0, &failure));
    assert_ok(gait_pose_sample(source, clips[0], 0.8, &failure));
    for (int round = 0; round < 30; round++) {
        fill(mix, &seed, mask, source);
        for (int simd = GT_SIMD_NONE; simd <= GT_SIMD_EIGHT; simd++) {
            gait_matrix *model = results[simd][0];
            gait_matrix *skinning = results[simd][1];
            assert_true((int)gt_pose_set_simd(pose, simd) <= simd);
            assert_ok(gait_mix_pose(mix, pose, &failure));
            assert_ok(gait_pose_matrices(pose, &base, model, sizeof *model, &failure));
            assert_ok(gait_pose_skinning(pose, 0, model, sizeof *model, skinning, sizeof *model,
                                         &failure));
            assert_true(isfinite(model[0].m[12]));
            assert_memory_equal(results[simd], results[GT_SIMD_NONE], sizeof *results);
        }
    }
    gait_mask_destroy(mask);
    gait_mix_destroy(mix);
    gait_pose_destroy(pose);
    gait_pose_destroy(source);
}

static gait_dvec3 applied(const gait_matrix *matrix, gait_dvec3 p) {
    const float *m = matrix->m;
    assert_true(m[3] == 0 && m[7] == 0 && m[11] == 0 && m[15] == 1);
    return (gait_dvec3){m[0] * p.x + m[4] * p.y + m[8] * p.z + m[12],
                        m[1] * p.x + m[5] * p.y + m[9] * p.z + m[13],
                        m[2] * p.x + m[6] * p.y + m[10] * p.z + m[14]};
}

typedef struct padded {
    float before;
    gait_matrix matrix;
} padded;

TEST(matrices_follow_the_hierarchy_at_any_stride) {
    static padded model[JOINTS], skinning[JOINTS];
    static gait_matrix packed[JOINTS];
    gait_pose *pose = pose_of(pack);
    gait_delta actor = {1, 2, 3, 4};
    gait_matrix base = gait_delta_matrix(actor);
    assert_ok(gait_pose_matrices(pose, &base, &model->matrix, sizeof *model, &failure));
    assert_ok(gait_pose_matrices(pose, &base, packed, sizeof *packed, &failure));
    assert_ok(gait_pose_skinning(pose, 0, &model->matrix, sizeof *model, &skinning->matrix,
                                 sizeof *skinning, &failure));
    for (int i = 0; i < JOINTS; i++) {
        int joint = JOINTS - 1 - i;
        gait_dvec3 vertex = {0.3, -0.2, 0.1};
        gait_dvec3 bound = world_carry((gait_delta){0.01 * i, -1, 0.5, i}, vertex);
        gait_dvec3 expected = world_carry(actor, world_point(scene, GAIT_NONE, joint, 0, bound));
        assert_near(world_gap(applied(&model[joint].matrix, bound), expected), 0, 1e-5);
        assert_near(world_gap(applied(&skinning[i].matrix, vertex), expected), 0, 1e-5);
        assert_memory_equal(&packed[i], &model[i].matrix, sizeof *packed);
        assert_true(model[i].before == 0 && skinning[i].before == 0);
    }
    assert_fails(gait_pose_matrices(pose, NULL, packed, 62, &failure), GAIT_ERROR_ARGUMENT,
                 "stride");
    assert_fails(gait_pose_skinning(pose, 1, packed, 64, &model->matrix, 64, &failure),
                 GAIT_ERROR_ARGUMENT, "no skin 1");
    assert_fails(gait_pose_sample(pose, clips[0], NAN, &failure), GAIT_ERROR_ARGUMENT,
                 "not a number");
    gait_pose_destroy(pose);
}

TEST(matrices_3x4_are_the_first_three_rows_at_every_width) {
    static gait_matrix model[JOINTS], skinning[JOINTS];
    static struct {
        gait_matrix_3x4 matrix;
        float after;
    } rows[JOINTS];
    gait_pose *pose = pose_of(pack);
    assert_ok(gait_pose_sample(pose, clips[0], 0.8, &failure));
    assert_ok(gait_pose_matrices(pose, NULL, model, sizeof *model, &failure));
    assert_ok(gait_pose_skinning(pose, 0, model, sizeof *model, skinning, sizeof *model, &failure));
    for (int simd = GT_SIMD_NONE; simd <= GT_SIMD_EIGHT; simd++)
        for (int skin = GAIT_NONE; skin <= 0; skin++) {
            gt_pose_set_simd(pose, simd);
            assert_ok(gait_pose_skinning_3x4(pose, skin, model, sizeof *model, &rows->matrix,
                                             sizeof *rows, &failure));
            for (int i = 0; i < JOINTS; i++) {
                const float *columns = (skin == 0 ? skinning : model)[i].m;
                for (int element = 0; element < 12; element++)
                    assert_true(rows[i].matrix.m[element] ==
                                columns[element % 4 * 4 + element / 4]);
                assert_true(rows[i].after == 0);
            }
        }
    assert_fails(gait_pose_skinning_3x4(pose, 0, model, 64, &rows->matrix, 44, &failure),
                 GAIT_ERROR_ARGUMENT, "48 or more");
    gait_pose_destroy(pose);
}

TEST(an_extent_ends_after_the_last_group_that_differs) {
    gait_pose *pose = pose_of(pack);
    const gait_skeleton *skeleton = pose->skeleton;
    for (int simd = GT_SIMD_NONE; simd <= GT_SIMD_EIGHT; simd++)
        for (int value = 0; value < 10 * GT_LANES; value++) {
            gt_pose_set_simd(pose, simd);
            gait_pose_reset(pose);
            ((float *)&pose->groups[5])[value] += 1;
            pose->groups[1].scale[0][0] += 1;
            gt_extent extent =
                gt_kernels_of(pose)->extent(pose->groups, skeleton->rest, skeleton->group_count);
            assert_int_equal(extent.groups, 6);
            assert_int_equal(extent.vector_groups, value < 4 * GT_LANES ? 2 : 6);
        }
    gait_pose_destroy(pose);
}

TEST(a_level_of_detail_rests_or_skips_the_last_ranks) {
    static gait_matrix whole[JOINTS], few[JOINTS];
    gait_pose *full = pose_of(pack);
    gait_pose *pose = pose_of(pack);
    gait_pose *rest = pose_of(pack);
    assert_ok(gait_pose_sample(full, clips[0], 1, &failure));
    assert_ok(gait_pose_matrices(full, NULL, whole, sizeof *whole, &failure));
    assert_ok(gait_pose_copy(pose, full, &failure));
    gait_pose_set_detail(pose, 20, GAIT_DETAIL_REST);
    assert_ok(gait_pose_sample(pose, clips[0], 1, &failure));
    gait_pose_set_detail(pose, 20, GAIT_DETAIL_SKIP);
    assert_ok(gait_pose_matrices(pose, NULL, few, sizeof *few, &failure));
    for (int joint = 0; joint < JOINTS; joint++) {
        bool kept = gait_skeleton_joint_rank(gait_pack_skeleton(pack), joint) < 24;
        gait_transform local = gait_pose_joint(pose, joint);
        gait_transform expected = gait_pose_joint(kept ? full : rest, joint);
        assert_memory_equal(&local, &expected, sizeof local);
        assert_memory_equal(&few[joint], kept ? &whole[joint] : &(gait_matrix){{0}}, sizeof *few);
    }
    gait_pose_destroy(full);
    gait_pose_destroy(pose);
    gait_pose_destroy(rest);
}

static gait_status make_all(const gait_allocator *allocator, void *context) {
    gait_pose *pose = NULL;
    gait_mask *mask = NULL;
    gait_mix *mix = NULL;
    gait_worker *worker = NULL;
    gait_status status = gait_pose_create(context, allocator, &pose, &failure);
    if (status == GAIT_OK) status = gait_mask_create(context, allocator, &mask, &failure);
    if (status == GAIT_OK) status = gait_mix_create(4, allocator, &mix, &failure);
    if (status == GAIT_OK) status = gait_worker_create(context, allocator, &worker, &failure);
    gait_worker_destroy(worker);
    gait_mix_destroy(mix);
    gait_mask_destroy(mask);
    gait_pose_destroy(pose);
    return status;
}

TEST(making_survives_any_allocation_failing) {
    assert_survives_no_memory(make_all, (void *)gait_pack_skeleton(pack));
}

int main(void) {
    const struct CMUnitTest tests[] = {CASE(every_width_gives_the_bits_of_plain_c),
                                       CASE(matrices_follow_the_hierarchy_at_any_stride),
                                       CASE(matrices_3x4_are_the_first_three_rows_at_every_width),
                                       CASE(an_extent_ends_after_the_last_group_that_differs),
                                       CASE(a_level_of_detail_rests_or_skips_the_last_ranks),
                                       CASE(making_survives_any_allocation_failing)};
    return cmocka_run_group_tests(tests, set_up, tear_down);
}
