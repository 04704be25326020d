/* Gameplay leads, and the feet still hold. A scripted capsule starts, runs, plants, jumps and
 * stops. A tracker says what it is doing, and a switch of distance nodes plays along. */
#include "distance_slide.h"

/* The demo character's clips go at 1.4 m/s, gain and lose that at 1.75 m/s^2, and leap at this. */
static const double SPEED = 1.4;
static const double BRAKING = 1.75;
static const double LEAP = 2.45;

static const double HALF_TURN = 3.14159265358979323846;
/* In radians a second: how fast the capsule turns, and below what a clip has done turning. */
static const double TURN_RATE = 10;
static const double TURNED_RATE = 0.5;

/* Each part is the graph's node of that number. */
typedef enum part { IDLE, RUN, START, JUMP, STOP, PLANT, OTHER_STOP, OTHER_PLANT, PARTS } part;

/* The other stop and plant are mirror images: they lead with the other foot. */
enum { MIRRORED = OTHER_STOP - STOP, SWITCH = PARTS };

static const struct {
    const char *clip, *marker;
    gait_approach approach;
} CAST[OTHER_STOP] = {
    {"idle", NULL, GAIT_APPROACH_LOOP},      {"walk", NULL, GAIT_APPROACH_LOOP},
    {"start", "start", GAIT_APPROACH_AWAY},  {"jump", "apex", GAIT_APPROACH_BOTH},
    {"stop", "stop", GAIT_APPROACH_TOWARDS}, {"plant", "plant", GAIT_APPROACH_BOTH}};

static const gait_clip *clips[PARTS];
static gait_curve *curves[PARTS];
static gauge feet;

static part source_of(int of) {
    return (part)(of < OTHER_STOP ? of : of - MIRRORED);
}

static gait_graph *build_graph(bool locked) {
    gait_graph *graph;
    must(gait_graph_create(NULL, NULL, &graph, &error));
    for (int i = 0; i < PARTS; i++) {
        gait_distance_options options;
        gait_distance_options_init(&options, sizeof options);
        options.approach = CAST[source_of(i)].approach;
        options.root_motion = source_of(i) == PLANT; /* the capsule takes its turn from the clip */
        must(gait_graph_add_distance(graph, clips[i], curves[i], &options, NULL, &error));
    }
    must(gait_graph_add_switch(graph, NULL, &error));
    gait_attach_options transition;
    gait_attach_options_init(&transition, sizeof transition);
    transition.transition = GAIT_TRANSITION_INERTIALIZE;
    for (int i = 0; i < PARTS; i++)
        must(gait_graph_attach(graph, SWITCH, i, &transition, &error));
    if (locked) must(gait_graph_add_foot_lock(graph, feet.legs, NULL, &error));
    must(gait_graph_finish(graph, SWITCH, &error));
    return graph;
}

/* The player: forwards for 6 m, then back, with a leap on the way. Returns false at the end. */
static bool steer(gait_body *body, int *stage, double push) {
    double z = body->position.z;
    if (*stage == 0 && z > 6) *stage = 1;
    if (*stage == 1 && z < 2) {
        *stage = 2;
        body->velocity.y = LEAP;
        body->grounded = 0;
    }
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
    if (!within) return RUN;
    return source_of(playing) == wanted ? playing : wanted;
}

/* Of a clip and its mirror image, the one whose feet are nearer the character's at a distance. */
static part on_the_right_foot(part wanted, double distance) {
    double time = gait_curve_time(curves[wanted], distance);
    part other = (part)(wanted + MIRRORED);
    return feet_apart(&feet, clips[other], time) < feet_apart(&feet, clips[wanted], time) ? other
                                                                                          : wanted;
}

/* The time of the cycle at which its feet are nearest the character's. */
static double in_step(void) {
    double from = gait_clip_from(clips[RUN]);
    double best = from;
    double least = INFINITY;
    for (int frame = 0; from + frame * DT < gait_clip_to(clips[RUN]); frame++) {
        double apart = feet_apart(&feet, clips[RUN], from + frame * DT);
        if (apart < least) {
            least = apart;
            best = from + frame * DT;
        }
    }
    return best;
}

static part animate(gait_character *hero, playback how, const gait_situation *now, part playing,
                    double moved) {
    part next = part_for(now, playing);
    bool changes = next != playing;
    if (how != BY_TIME && changes && next >= STOP)
        next = on_the_right_foot(next, now->distance + moved);
    must(gait_character_play(hero, next, GAIT_AUTO, &error));
    if (how != BY_TIME) {
        if (changes && next == RUN) must(gait_character_seek(hero, RUN, in_step(), &error));
        must(gait_character_set_distance(hero, RUN, moved, &error));
        if (next > RUN) must(gait_character_set_distance(hero, next, now->distance, &error));
    } else if (changes && next > RUN) {
        must(gait_character_seek_marker(hero, next, now->seconds, &error));
    }
    must(gait_character_animate(hero, DT, &error));
    return next;
}

static double play(playback how, double speed, double braking) {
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
        double turned = gait_character_delta(hero).yaw;
        yaw += turned;
        /* A plant that was entered late leaves part of the turn to the capsule, once its own is
         * done. */
        if (fabs(turned) < DT * TURNED_RATE && stage > 0 && body.velocity.z < 0)
            yaw += fmax(-DT * TURN_RATE, fmin(copysign(HALF_TURN, yaw) - yaw, DT * TURN_RATE));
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
    gait_mirror *mirror;
    must(gait_mirror_create(gait_pack_skeleton(pack), NULL, NULL, &mirror, &error));
    for (int i = 0; i < PARTS; i++) {
        clips[i] = find_clip(pack, CAST[source_of(i)].clip);
        if (i >= OTHER_STOP) must(gait_mirror_clip(mirror, clips[i], &clips[i], &error));
        gait_basis basis = i == JUMP ? GAIT_BASIS_HEIGHT : GAIT_BASIS_POSITION;
        must(gait_curve_of_clip(clips[i], CAST[source_of(i)].marker, basis, NULL, &curves[i],
                                &error));
    }
    gauge_open(&feet, clips, PARTS);
    expect(print_slides(play).worst <= GOAL, "matched and locked feet slide too much");
    gauge_close(&feet);
    for (int i = 0; i < PARTS; i++)
        gait_curve_destroy(curves[i]);
    gait_mirror_destroy(mirror);
    gait_pack_destroy(pack);
    return 0;
}
