/* Plans a skeleton's matrices for the batch kernel, and chooses between that and the kernels for
 * one pose. See batch.h. */
#include "pose/batch.h"

#include "pose/kernels.h"

static int batch_parent_rank(const gait_skeleton *skeleton, int rank) {
    int parent = skeleton->links[rank].parent;
    return parent == GAIT_NONE ? GAIT_NONE : skeleton->joints[parent].rank;
}

/* A joint's model matrix is needed only until its last child is done, so a few slots serve them
 * all, and stay in the first-level cache. Gives each rank a slot, and returns how many there are.
 * Slot 0 is the base's. `work` has room for two integers for each joint, and is zeroed. */
static int assign_matrix_slots(const gait_skeleton *skeleton, int *slots, int *work) {
    int *last_children = work;
    int *free_slots = work + skeleton->joint_count;
    int free_count = 0;
    int slot_count = 1;
    for (int rank = 0; rank < skeleton->joint_count; rank++) {
        int parent = batch_parent_rank(skeleton, rank);
        if (parent != GAIT_NONE) last_children[parent] = rank;
    }
    for (int rank = 0; rank < skeleton->joint_count; rank++) {
        int parent = batch_parent_rank(skeleton, rank);
        if (parent != GAIT_NONE && last_children[parent] == rank)
            free_slots[free_count++] = slots[parent];
        slots[rank] = free_count > 0 ? free_slots[--free_count] : slot_count++;
        if (last_children[rank] == 0) free_slots[free_count++] = slots[rank];
    }
    return slot_count;
}

static void copy_rest_to_batch(const gait_skeleton *skeleton, int rank, gt_batch_joint *joint) {
    for (int row = 0; row < 3; row++) {
        for (int column = 0; column < 4; column++)
            joint->rest[column][row] = skeleton->rest_locals[rank / 4].m[row][column][rank % 4];
        joint->rest_scale[row] = skeleton->rest[rank / GT_LANES].scale[row][rank % GT_LANES];
        joint->is_scaled |= joint->rest_scale[row] != 1;
    }
}

static int longest_skin(const gait_skeleton *skeleton) {
    int longest = 0;
    for (int i = 0; i < skeleton->skin_count; i++)
        longest = gt_imax(longest, skeleton->skins[i].count);
    return longest;
}

gait_status gt_batch_init(gt_batch *batch, const gait_skeleton *skeleton, gt_arena *arena,
                          gait_error *error) {
    int count = skeleton->joint_count;
    int *slots = GT_ARENA_NEW(arena, int, 3 * count);
    if (!slots) return GT_NO_MEMORY(error);
    int slot_count = assign_matrix_slots(skeleton, slots, slots + count);
    *batch = (gt_batch){.joints = GT_ARENA_NEW(arena, gt_batch_joint, count),
                        .next_outputs = GT_ARENA_NEW(arena, int, longest_skin(skeleton)),
                        .base = GT_ARENA_NEW(arena, gt_batch_matrix, slot_count),
                        .model = GT_ARENA_NEW(arena, gait_matrix, count)};
    if (!batch->joints || !batch->next_outputs || !batch->base || !batch->model)
        return GT_NO_MEMORY(error);
    for (int i = 0; i < GT_BATCH_POSES; i++) {
        void *groups = gt_arena_copy(arena, skeleton->rest, 1, gt_pose_size(skeleton));
        if (!groups) return GT_NO_MEMORY(error);
        batch->poses[i] = gt_pose_view(skeleton, groups);
    }
    for (int rank = 0; rank < count; rank++) {
        gt_batch_joint *joint = &batch->joints[rank];
        int parent = batch_parent_rank(skeleton, rank);
        joint->model = batch->base + slots[rank];
        joint->parent = batch->base + (parent == GAIT_NONE ? 0 : slots[parent]);
        joint->output = skeleton->links[rank].joint;
        copy_rest_to_batch(skeleton, rank, joint);
    }
    return GAIT_OK;
}

void gt_batch_begin(gt_batch *batch, int skin, gt_matrix_format format, size_t stride) {
    const gait_skeleton *skeleton = batch->poses[0].skeleton;
    const gt_skin_run *run = gt_skeleton_skin(skeleton, skin);
    batch->count = 0;
    batch->format = format;
    batch->stride = stride;
    for (int i = 0; i < GT_BATCH_POSES; i++) {
        batch->poses[i].animated_groups = skeleton->group_count;
        batch->poses[i].written_joints = skeleton->joint_count;
        batch->bases[i] = (gait_matrix)GT_MATRIX_IDENTITY;
    }
    if (run == batch->skin) return;
    batch->skin = run;
    for (int rank = 0; rank < skeleton->joint_count; rank++)
        batch->joints[rank].output = run ? GAIT_NONE : skeleton->links[rank].joint;
    for (int i = 0; run && i < run->count; i++) {
        int rank = skeleton->joints[skeleton->skin_joints[run->first + i]].rank;
        batch->next_outputs[i] = batch->joints[rank].output;
        batch->joints[rank].output = i;
    }
}

static void write_one_of_batch(const gt_batch *batch, int index) {
    const gait_pose *pose = &batch->poses[index];
    const gt_kernels *kernels = gt_kernels_of(pose);
    gt_matrices output = {batch->outputs[index], batch->stride};
    gt_matrices model = {(char *)batch->model, sizeof(gait_matrix)};
    bool is_3x4 = batch->format == GT_MATRIX_3X4;
    kernels->matrices(pose, &batch->bases[index], batch->skin || is_3x4 ? model : output,
                      batch->outputs[gt_imin(index + 1, batch->count - 1)]);
    if (is_3x4)
        kernels->skinning_3x4(pose, batch->skin, model, output);
    else if (batch->skin)
        kernels->skinning(pose, *batch->skin, model, output);
}

void gt_batch_write(gt_batch *batch, size_t ahead) {
    bool is_uniform = batch->count == GT_BATCH_POSES;
    for (int i = 1; i < batch->count; i++)
        is_uniform &= batch->poses[i].written_joints == batch->poses[0].written_joints;
    batch->ahead = ahead;
    if (is_uniform) gt_kernels_of(batch->poses)->batch_matrices(batch);
    for (int i = 0; !is_uniform && i < batch->count; i++)
        write_one_of_batch(batch, i);
    batch->count = 0;
}
