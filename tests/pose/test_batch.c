/* A batch's matrices against those of its poses one by one, and poses that are used again. */
#include "pose/batch.h"
#include "support/played.h"

#include <hero.h>

enum { TANGLED_JOINTS = 139, MOST_STRIDE = 2 * sizeof(gait_matrix) };

typedef struct output {
    _Alignas(64) char bytes[TANGLED_JOINTS * MOST_STRIDE];
} output;

static gait_pack *packs[2];

static int set_up(void **state) {
    (void)state;
    gait_scene *scene = tangle(7, TANGLED_JOINTS, 2, false);
    gait_build_options options = uncentred();
    options.tolerance = 0.02;
    packs[0] = pack_of(scene, &options);
    packs[1] = hero_pack(NULL);
    gait_scene_destroy(scene);
    return 0;
}

static int tear_down(void **state) {
    (void)state;
    gait_pack_destroy(packs[0]);
    gait_pack_destroy(packs[1]);
    return 0;
}

/* Samples a clip or stays at rest, and may then change one joint. */
static void pose_at_random(const gait_pack *pack, uint64_t *seed, bool rests, gait_pose *pose) {
    const gait_clip *clip = gait_pack_clip(pack, (int)random_between(seed, 0, 2));
    if (rests)
        gait_pose_reset(pose);
    else
        assert_ok(gait_pose_sample(pose, clip, random_between(seed, 0, 1), &failure));
    if (random_between(seed, 0, 1) < 0.8) return;
    gait_transform changed = {{1, -2, 3}, {0.6F, 0, 0, -0.8F}, {2, -1, 0.5F}};
    int joint = (int)random_between(seed, 0, pose->skeleton->joint_count);
    assert_ok(gait_pose_set_joint(pose, joint, &changed, &failure));
}

/* Goes through a pose that assumes nothing about which joints are at rest. */
static void write_alone(const gait_pose *pose, const gait_matrix *base, int skin,
                        gt_matrix_format format, size_t stride, output *to) {
    static gait_matrix model[TANGLED_JOINTS];
    gait_pose whole = gt_pose_view(pose->skeleton, pose->groups);
    void *bytes = to->bytes;
    assert_ok(gait_pose_matrices(&whole, base, model, sizeof *model, &failure));
    if (format == GT_MATRIX_3X4)
        assert_ok(
            gait_pose_skinning_3x4(&whole, skin, model, sizeof *model, bytes, stride, &failure));
    else if (skin == GAIT_NONE)
        assert_ok(gait_pose_matrices(&whole, base, bytes, stride, &failure));
    else
        assert_ok(gait_pose_skinning(&whole, skin, model, sizeof *model, bytes, stride, &failure));
}

static void assert_batch_is_as_alone(const gait_pack *pack, gt_batch *batch, int round,
                                     uint64_t *seed) {
    static output written[GT_BATCH_POSES], expected[GT_BATCH_POSES];
    gt_matrix_format format = (gt_matrix_format)(round % 3);
    int skin = round / 3 % 2 ? 0 : GAIT_NONE;
    size_t packed = format == GT_MATRIX_3X4 ? sizeof(gait_matrix_3x4) : sizeof(gait_matrix);
    size_t stride = round / 6 % 2 ? MOST_STRIDE : packed;
    memset(written, 0, sizeof written);
    memset(expected, 0, sizeof expected);
    gt_batch_begin(batch, skin, format, stride);
    batch->count = round < 24 ? GT_BATCH_POSES : round % GT_BATCH_POSES;
    for (int i = 0; i < batch->count; i++) {
        pose_at_random(pack, seed, round / 12 == 1, &batch->poses[i]);
        if (i % 2) batch->bases[i] = gait_delta_matrix((gait_delta){1, 2, 3, i});
        batch->outputs[i] = written[i].bytes;
        write_alone(&batch->poses[i], &batch->bases[i], skin, format, stride, &expected[i]);
    }
    gt_batch_write(batch, 0);
    gt_simd_fence();
    assert_true(memcmp(written, expected, sizeof written) == 0);
}

TEST(a_batch_gives_the_bits_of_its_poses_alone_at_every_width) {
    uint64_t seed = 1;
    for (int i = 0; i < GT_COUNT(packs); i++)
        for (int simd = GT_SIMD_NONE; simd <= GT_SIMD_EIGHT; simd++) {
            gt_arena arena = gt_arena_make(NULL);
            gt_batch batch;
            assert_ok(gt_batch_init(&batch, gait_pack_skeleton(packs[i]), &arena, &failure));
            for (int lane = 0; lane < GT_BATCH_POSES; lane++)
                gt_pose_set_simd(&batch.poses[lane], simd);
            for (int round = 0; round < 36; round++)
                assert_batch_is_as_alone(packs[i], &batch, round, &seed);
            gt_arena_free(&arena);
        }
}

TEST(a_pose_keeps_nothing_of_what_it_held_before) {
    uint64_t seed = 1;
    for (int i = 0; i < GT_COUNT(packs); i++) {
        gait_pose *used = pose_of(packs[i]);
        const gait_clip *clip = gait_pack_clip(packs[i], 0);
        for (int round = 0; round < 100; round++) {
            gait_pose *fresh = pose_of(packs[i]);
            pose_at_random(packs[i], &seed, false, used);
            gait_pose_set_detail(used, round, GAIT_DETAIL_REST);
            gait_pose_set_detail(fresh, round, GAIT_DETAIL_REST);
            assert_ok(gait_pose_sample(used, clip, 0.3, &failure));
            assert_ok(gait_pose_sample(fresh, clip, 0.3, &failure));
            assert_memory_equal(used->groups, fresh->groups, gt_pose_size(used->skeleton));
            gait_pose_set_detail(used, TANGLED_JOINTS, GAIT_DETAIL_REST);
            gait_pose_destroy(fresh);
        }
        gait_pose_destroy(used);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        CASE(a_batch_gives_the_bits_of_its_poses_alone_at_every_width),
        CASE(a_pose_keeps_nothing_of_what_it_held_before)};
    return cmocka_run_group_tests(tests, set_up, tear_down);
}
