/* Loads a pack, and steers its character along +X: example-tutorial dwarf.gait */
#include <gait/gait.h>

#include <stdio.h>
#include <stdlib.h>

static gait_error error;

/* Ends the program with gait's message if a call has failed. */
static void must(gait_status status) {
    if (status == GAIT_OK) return;
    (void)fprintf(stderr, "%s\n", error.message);
    exit(EXIT_FAILURE);
}

int main(int argc, char **argv) {
    /* A game would use its own file system here. The bytes must outlive the pack. */
    static char bytes[16 << 20];
    FILE *file = argc == 2 ? fopen(argv[1], "rb") : NULL;
    if (!file) {
        (void)fputs("give the path of a .gait file\n", stderr);
        return EXIT_FAILURE;
    }
    size_t size = fread(bytes, 1, sizeof bytes, file);
    (void)fclose(file);

    gait_pack *pack;
    gait_controller *controller;
    gait_character *hero;
    gait_pose *pose;
    must(gait_pack_load(bytes, size, NULL, &pack, &error));
    const gait_skeleton *skeleton = gait_pack_skeleton(pack);
    must(gait_controller_create(pack, NULL, NULL, &controller, &error));
    must(gait_character_create(gait_controller_graph(controller), NULL, &hero, &error));
    must(gait_pose_create(skeleton, NULL, &pose, &error));
    gait_matrix *joints = calloc((size_t)gait_skeleton_joint_count(skeleton), sizeof *joints);
    gait_mover *actor = gait_character_mover(hero);

    for (int frame = 1; frame <= 300; frame++) {
        /* The player holds the stick for three seconds, and then lets go. */
        gait_dvec3 velocity = {frame <= 180 ? 2.0 : 0.0, 0, 0};
        must(gait_character_steer(hero, velocity, NULL, &error));
        must(gait_character_tick(hero, 1.0 / 60, NULL, &error));

        must(gait_character_pose(hero, pose, &error));
        gait_matrix world = gait_mover_matrix(actor);
        must(gait_pose_matrices(pose, &world, joints, sizeof *joints, &error));
        /* A game would draw the character with `joints` here. */

        if (frame % 60 == 0)
            printf("%d s: x = %.0f m\n", frame / 60, gait_mover_place(actor).position.x);
    }

    free(joints);
    gait_pose_destroy(pose);
    gait_character_destroy(hero);
    gait_controller_destroy(controller);
    gait_pack_destroy(pack);
    return 0;
}
