/* Gameplay leads, and the feet still hold. A scripted capsule starts, runs, plants, jumps and
 * stops. A tracker says what it is doing, and a switch of distance nodes plays along. */
#include "distance_slide.h"

/* The demo character's clips go at 1.4 m/s, gain and lose that at 1.75 m/s^2, and leap at this. */
static const double SPEED = 1.4, BRAKING = 1.75, LEAP = 2.45;

static const double HALF_TURN = 3.14159265358979323846, TURN_RATE = 10; /* radians, a second */

/* Each part is the graph's node of that number. */
typedef enum part { IDLE, RUN, START, STOP, PLANT, JUMP, PARTS, SWITCH = PARTS } part;

static const struct {
    const char *clip, *marker;
    gait_approach approach;
} CAST[PARTS] = {{"idle", NULL, GAIT_APPROACH_LOOP},     {"walk", NULL, GAIT_APPROACH_LOOP},
                 {"start", "start", GAIT_APPROACH_AWAY}, {"stop", "stop", GAIT_APPROACH_TOWARDS},
                 {"plant", "plant", GAIT_APPROACH_BOTH}, {"jump", "apex", GAIT_APPROACH_BOTH}};

static const gait_clip *clips[PARTS];
static gait_curve *curves[PARTS];
static gauge feet;

static gait_graph *build_graph(bool locked) {
    gait_graph *graph;
    must(gait_graph_create(NULL, NULL, &graph, &error));
    for (int i = 0; i < PARTS; i++) {
        gait_distance_options options;
        gait_distance_options_init(&options, sizeof options);
        options.approach = CAST[i].approach;
        options.root_motion = i == PLANT; /* the capsule takes its turn from the clip */
        must(gait_graph_add_distance(graph, clips[i], curves[i], &options, NULL, &error));
    }
    must(gait_graph_add_switch(graph, NULL, &error));
    for (int i = 0; i < PARTS; i++)
        must(gait_graph_attach(graph, SWITCH, i, NULL, &error));
    if (locked) must(gait_graph_add_foot_lock(graph, feet.legs, NULL, &error));
    must(gait_graph_finish(graph, SWITCH, &error));
    return graph;
}

/* The player: forwards for 6 m, then back, with a leap on the way. Returns false at the end. */
static bool steer(gait_body *body, int *stage, double push) {
    double z = body->position.z;
    if (*stage == 0 && z > 6) *stage = 1;
    if (*stage == 1 && z < 2) *stage = 2, body->velocity.y = LEAP, body->grounded = 0;
    if (*stage == 2 && z < -2) *stage = 3;
    if (*stage >= 3 && body->velocity.z == 0) ++*stage;
    body->acceleration.z = *stage == 0 ? push : *stage < 3 ? -push : 0;
    return *stage * DT < 1;
}

/* An action's clip plays while the distance is within its curve; before and after, the cycle. */
static part part_for(const gait_situation *now, part playing) {
    static const part PART_OF[] = {[GAIT_ACTION_START] = START,
                                   [GAIT_ACTION_STOP] = STOP,
                                   [GAIT_ACTION_PLANT] = PLANT,
                                   [GAIT_ACTION_JUMP] = JUMP};
    if (now->action == GAIT_ACTION_NONE) return playing == JUMP ? RUN : playing;
    part wanted = PART_OF[now->action];
    bool within = now->distance <= gait_curve_distance(curves[wanted], -INFINITY) &&
                  now->distance >= gait_curve_distance(curves[wanted], INFINITY);
    return within ? wanted : RUN;
}

static part animate(gait_character *hero, way how, const gait_situation *now, part playing,
                    double moved) {
    part next = part_for(now, playing);
    must(gait_character_play(hero, next, GAIT_AUTO, &error));
    if (how != BY_TIME) {
        must(gait_character_set_distance(hero, RUN, moved, &error));
        if (next > RUN) must(gait_character_set_distance(hero, next, now->distance, &error));
    } else if (next != playing && next > RUN) {
        must(gait_character_seek_marker(hero, next, now->seconds, &error));
    }
    must(gait_character_animate(hero, DT, &error));
    return next;
}

static double play(way how, double speed, double braking) {
    gait_graph *graph = build_graph(how == LOCKED);
    gait_character *hero;
    gait_tracker *tracker;
    gait_movement movement;
    gait_body body;
    gait_situation now;
    must(gait_character_create(graph, NULL, &hero, &error));
    must(gait_tracker_create(NULL, NULL, &tracker, &error));
    gait_movement_init(&movement, sizeof movement);
    gait_body_init(&body, sizeof body);
    gait_situation_init(&now, sizeof now);
    movement.max_speed = speed * SPEED;
    movement.braking = braking * BRAKING;

    part playing = IDLE;
    double yaw = 0;
    for (int stage = 0; steer(&body, &stage, movement.braking);) {
        double before = body.position.z;
        must(gait_movement_step(&movement, &body, DT, &error));
        must(gait_tracker_update(tracker, &movement, &body, &now, &error));
        playing = animate(hero, how, &now, playing, fabs(body.position.z - before));
        yaw += gait_character_delta(hero).yaw;
        /* A fade, or a plant cut short, leaves part of the turn to the capsule. */
        if (playing != PLANT && stage > 0 && body.velocity.z < 0)
            yaw += fmax(-DT * TURN_RATE, fmin(-HALF_TURN - yaw, DT * TURN_RATE));
        place_actor(hero, body.position, yaw);
        gauge_watch(&feet, hero);
    }
    gait_tracker_destroy(tracker);
    gait_character_destroy(hero);
    gait_graph_destroy(graph);
    return gauge_read(&feet);
}

int main(int argc, char **argv) {
    gait_pack *pack = load_pack(argc, argv);
    for (int i = 0; i < PARTS; i++) {
        clips[i] = find_clip(pack, CAST[i].clip);
        gait_basis basis = i == JUMP ? GAIT_BASIS_HEIGHT : GAIT_BASIS_POSITION;
        must(gait_curve_of_clip(clips[i], CAST[i].marker, basis, NULL, &curves[i], &error));
    }
    gauge_open(&feet, clips, PARTS);
    expect(print_slides(play) <= GOAL, "matched and locked feet slide too much");
    gauge_close(&feet);
    for (int i = 0; i < PARTS; i++)
        gait_curve_destroy(curves[i]);
    gait_pack_destroy(pack);
    return 0;
}
