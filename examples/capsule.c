/* The four root motion modes on one course (capsule_course.h). The clip walks straight on at
 * 1.4 m/s. The player pushes the stick for 3 m/s, and a little to the left. */
#include "capsule_course.h"
#include "common.h"

static const double DT = 1.0 / 60;
static const gait_dvec3 STICK = {3, 0.3, 0};

typedef struct outcome {
    double early_speed, highest;
    gait_dvec3 end;
    bool fell, bumped;
} outcome;

static outcome run_course(const gait_clip *walk, gait_mode mode) {
    gait_character *hero;
    must(gait_character_of_clips(&walk, 1, NULL, GAIT_SYNC_NONE, NULL, &hero, &error));
    gait_mover *actor = gait_character_mover(hero);
    gait_mover_options options;
    gait_mover_options_init(&options, sizeof options);
    gait_dvec3 up = {0, 0, 1};
    gait_dvec3 forward = {1, 0, 0};
    must(gait_space_make(up, forward, false, 1, &options.space, &error));
    options.mode = mode;
    must(gait_mover_reset(actor, &options, &error));
    must(gait_mover_set_velocity(actor, STICK, &error));

    controller body = controller_make();
    gait_physics physics = {controller_move, &body};
    outcome result = {0};
    for (int tick = 1; tick <= 10 * 60; tick++) {
        must(gait_character_tick(hero, DT, &physics, &error));
        result.end = gait_mover_place(actor).position;
        result.highest = fmax(result.highest, result.end.z);
        if (tick == 30) result.early_speed = gait_mover_real_velocity(actor).x;
    }
    result.fell = body.fell;
    result.bumped = body.bumped;
    controller_free(&body);
    gait_character_destroy(hero);
    return result;
}

static void check(gait_mode mode, outcome result) {
    bool solid = mode != GAIT_MODE_TRANSLATE;
    bool steered = mode == GAIT_MODE_IGNORE || mode == GAIT_MODE_VELOCITY;
    expect(fabs(result.early_speed - (mode == GAIT_MODE_IGNORE ? 3 : 1.4)) < 0.05, "wrong speed");
    expect(fabs(result.highest - (solid ? RAMP + 3 * STAIR : 0)) < 0.01, "wrong climb");
    expect(fabs(result.end.x - (solid ? WALL_AT - RADIUS : 14)) < 0.01, "wrong end");
    expect(result.fell == solid && result.bumped == solid, "wrong fall or bump");
    expect(fabs(result.end.z) < 0.01, "not back on the floor");
    expect(steered ? result.end.y > 1 : fabs(result.end.y) < 0.05, "wrong direction");
}

int main(int argc, char **argv) {
    static const char *const names[] = {"ignore", "translate", "velocity", "accel"};
    gait_pack *pack = load_pack(argc, argv);
    dInitODE();
    printf("mode       speed  climbed  fell  bumped  ahead   left\n");
    for (gait_mode mode = GAIT_MODE_IGNORE; mode <= GAIT_MODE_ACCEL; mode++) {
        outcome result = run_course(find_clip(pack, "walk"), mode);
        printf("%-9s %6.2f %8.2f %5s %7s %6.2f %6.2f\n", names[mode], result.early_speed,
               result.highest, result.fell ? "yes" : "no", result.bumped ? "yes" : "no",
               result.end.x, result.end.y);
        check(mode, result);
    }
    dCloseODE();
    gait_pack_destroy(pack);
    return 0;
}
