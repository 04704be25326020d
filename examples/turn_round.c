/* A walker paces a floor. The clip only ever walks forward, so at each end the game turns the actor
 * round, and the same root motion carries it back. */
#include "common.h"

static const double REACH = 3;
static const double DT = 1.0 / 60; /* metres from the floor's middle; seconds */

/* What went past the end is walked on the way back, so no distance is lost. */
static bool turn_at_the_end(gait_mover *actor) {
    gait_place place = gait_mover_place(actor);
    if (fabs(place.position.z) <= REACH) return false;
    place.rotation = place.position.z > 0 ? (gait_dquat){0, 1, 0, 0} : (gait_dquat){0, 0, 0, 1};
    place.position.z = copysign(2 * REACH, place.position.z) - place.position.z;
    must(gait_mover_set_place(actor, place, &error));
    return true;
}

int main(int argc, char **argv) {
    gait_pack *pack = load_pack(argc, argv);
    const gait_clip *walk = find_clip(pack, "walk");
    gait_character *walker;
    gait_pose *pose;
    must(gait_character_of_clips(&walk, 1, NULL, GAIT_SYNC_NONE, NULL, &walker, &error));
    must(gait_pose_create(gait_pack_skeleton(pack), NULL, &pose, &error));
    gait_mover *actor = gait_character_mover(walker);

    int turns = 0;
    for (int tick = 1; tick <= 20 * 60; tick++) {
        must(gait_character_tick(walker, DT, NULL, &error));
        must(gait_character_pose(walker, pose, &error));
        if (!turn_at_the_end(actor)) continue;
        printf("%5.2f s: turns round at z = %+.0f\n", tick * DT,
               gait_mover_place(actor).position.z);
        turns++;
    }
    /* 28 m: 3 to the first end, four lengths of 6, and 1 more. */
    expect(turns == 5, "the walker did not turn five times");
    expect(fabs(gait_mover_place(actor).position.z - 2) < 0.001, "the walker lost distance");

    gait_pose_destroy(pose);
    gait_character_destroy(walker);
    gait_pack_destroy(pack);
    return 0;
}
