/* .gait packs. What loads must also play. */
#include "pack/checksum.h"
#include "support.h"

#include <stdlib.h>
#include <string.h>

/* Byte offsets, from docs/pack.md. */
enum { CHECKSUM = 12, FILE_SIZE = 16, SECTION_COUNT = 24, TABLE = 32 };
enum { ROW_CHECKSUM = 4, ROW_SIZE = 8, ROW = 16 };

static uint64_t get(const uint8_t *at) {
    uint64_t number;
    memcpy(&number, at, sizeof number);
    return number;
}

static void seal(const uint8_t *bytes, size_t size, uint8_t *checksum) {
    static gt_crc crc;
    if (crc.tables[0][1] == 0) gt_crc_init(&crc);
    uint32_t sum = gt_crc_of(&crc, bytes, size);
    memcpy(checksum, &sum, sizeof sum);
}

/* Recomputes the checksums, or they would reject every mutation. */
static void mend_checksums(uint8_t *bytes, size_t size) {
    if (size < TABLE || get(bytes + SECTION_COUNT) > (size - TABLE) / ROW) return;
    size_t table_end = TABLE + ROW * (size_t)get(bytes + SECTION_COUNT);
    size_t at = table_end;
    for (uint8_t *row = bytes + TABLE; row < bytes + table_end; row += ROW) {
        if (get(row + ROW_SIZE) > size - at) break;
        seal(bytes + at, (size_t)get(row + ROW_SIZE), row + ROW_CHECKSUM);
        at += (size_t)get(row + ROW_SIZE);
    }
    seal(bytes + FILE_SIZE, table_end - FILE_SIZE, bytes + CHECKSUM);
}

static void play(const gait_clip *clip, gait_pose *pose, gait_matrix *matrices) {
    gait_character *character;
    (void)gait_pose_sample(pose, clip, gait_clip_to(clip), NULL);
    if (gait_character_of_clips(&clip, 1, NULL, (gait_sync)0, NULL, &character, NULL) != GAIT_OK)
        return;
    for (int tick = 0; tick < 3; tick++) {
        (void)gait_character_tick(character, 0.4, NULL, NULL);
        (void)gait_character_pose(character, pose, NULL);
        (void)gait_pose_matrices(pose, NULL, matrices, sizeof *matrices, NULL);
    }
    gait_character_destroy(character);
}

static void match(const gait_database *database, gait_pose *pose) {
    gait_graph *graph = NULL;
    gait_character *character = NULL;
    if (gait_graph_create(NULL, NULL, &graph, NULL) == GAIT_OK &&
        gait_graph_add_matching(graph, database, NULL, NULL, NULL) == GAIT_OK &&
        gait_graph_finish(graph, 0, NULL) == GAIT_OK)
        (void)gait_character_create(graph, NULL, &character, NULL);
    for (int tick = 0; character && tick < 8; tick++) {
        (void)gait_trajectory_set_stick(gait_character_trajectory(character, 0),
                                        (gait_dvec3){tick % 2, 0, tick < 4}, NULL);
        (void)gait_character_tick(character, 0.3, NULL, NULL);
        (void)gait_character_pose(character, pose, NULL);
        (void)gait_database_tag(database, tick, 0);
    }
    gait_character_destroy(character);
    gait_graph_destroy(graph);
}

static void play_all(const gait_pack *pack) {
    const gait_skeleton *skeleton = gait_pack_skeleton(pack);
    gait_pose *pose;
    if (gait_pose_create(skeleton, NULL, &pose, NULL) != GAIT_OK) return;
    gait_matrix *matrices = calloc((size_t)gait_skeleton_joint_count(skeleton), sizeof *matrices);
    for (int i = 0; matrices && i < gait_pack_clip_count(pack); i++)
        play(gait_pack_clip(pack, i), pose, matrices);
    if (gait_pack_database(pack, 0)) match(gait_pack_database(pack, 0), pose);
    free(matrices);
    gait_pose_destroy(pose);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    uint8_t *copy = malloc(size);
    gait_pack *pack;
    if (!copy) return 0;
    memcpy(copy, bytes, size);
    mend_checksums(copy, size);
    if (gait_pack_load(copy, size, NULL, &pack, NULL) == GAIT_OK) {
        play_all(pack);
        gait_pack_destroy(pack);
    }
    free(copy);
    return 0;
}
