/* Distance matching on any file's first clip that starts or stops, such as a capture. There is no
 * tracker here: the node takes its distance from a prediction, or from the distance covered. */
#include "distance_slide.h"

/* Seconds over which a clip's speed is taken, at its end that is far from the marker. */
static const double STRIDE = 0.5;

static const gait_clip *clip;
static gait_curve *curve;
static gauge feet;
static bool stops;
static double clip_speed, clip_braking;

/* The clip's speed, and the even braking that loses it in the time that the clip takes to. */
static void measure_clip(void) {
    double marker = gait_curve_marker(curve);
    double far = stops ? gait_clip_from(clip) : gait_clip_to(clip);
    double inwards = stops ? 1 : -1;
    clip_speed =
        fabs(gait_curve_distance(curve, far) - gait_curve_distance(curve, far + inwards * STRIDE)) /
        STRIDE;
    double time = marker;
    double speed = 0;
    while (speed < 0.9 * clip_speed && (time - far) * inwards > 0) {
        time -= inwards * DT;
        gait_delta velocity = gait_motion_velocity(gait_clip_path(clip), time);
        speed = hypot(velocity.x, velocity.z);
    }
    clip_braking = clip_speed / fabs(marker - time);
}

static gait_graph *build_graph(bool locked) {
    gait_graph *graph;
    gait_distance_options options;
    gait_distance_options_init(&options, sizeof options);
    options.approach = stops ? GAIT_APPROACH_TOWARDS : GAIT_APPROACH_AWAY;
    options.root_motion = 1; /* the capsule takes any turn from the clip */
    must(gait_graph_create(NULL, NULL, &graph, &error));
    must(gait_graph_add_distance(graph, clip, curve, &options, NULL, &error));
    if (locked) must(gait_graph_add_foot_lock(graph, feet.legs, NULL, &error));
    must(gait_graph_finish(graph, 0, &error));
    return graph;
}

/* A stop begins as fast as the clip's length allows. Either moves in the clip's direction. */
static void set_off(const gait_movement *movement, double length, gait_body *body) {
    gait_delta whole =
        gait_motion_delta(gait_clip_path(clip), gait_clip_from(clip), gait_clip_to(clip));
    double amount =
        stops ? fmin(movement->max_speed, sqrt(2 * movement->braking * length)) : movement->braking;
    amount /= hypot(whole.x, whole.z);
    *(stops ? &body->velocity : &body->acceleration) =
        (gait_dvec3){whole.x * amount, 0, whole.z * amount};
}

static double play(playback how, double speed, double braking) {
    gait_graph *graph = build_graph(how == LOCKED);
    gait_character *actor;
    gait_movement movement;
    gait_body body;
    gait_forecast stop;
    must(gait_character_create(graph, NULL, &actor, &error));
    gait_movement_init(&movement, sizeof movement);
    gait_body_init(&body, sizeof body);
    movement.max_speed = speed * clip_speed;
    movement.braking = braking * clip_braking;
    double length = fabs(gait_curve_distance(curve, stops ? -INFINITY : INFINITY));
    set_off(&movement, length, &body);
    must(gait_predict_stop(&movement, &body, &stop, &error));
    if (how == BY_TIME) must(gait_character_seek_marker(actor, 0, stop.seconds, &error));

    double distance = stop.distance;
    double yaw = 0;
    while ((stops ? distance > 0 : distance < length) &&
           gait_character_time(actor, 0) < gait_clip_to(clip)) {
        must(gait_movement_step(&movement, &body, DT, &error));
        must(gait_predict_stop(&movement, &body, &stop, &error));
        distance = stops ? stop.distance : hypot(body.position.x, body.position.z);
        if (how != BY_TIME) must(gait_character_set_distance(actor, 0, distance, &error));
        must(gait_character_animate(actor, DT, &error));
        yaw += gait_character_delta(actor).yaw;
        place_actor(actor, body.position, yaw);
        gauge_watch(&feet, actor);
    }
    gait_character_destroy(actor);
    gait_graph_destroy(graph);
    return gauge_read(&feet);
}

int main(int argc, char **argv) {
    gait_pack *pack = load_pack(argc, argv);
    for (int i = 0; !curve && i < 2 * gait_pack_clip_count(pack); i++) {
        clip = gait_pack_clip(pack, i / 2);
        stops = i % 2 == 0;
        (void)gait_curve_of_clip(clip, stops ? "stop" : "start", GAIT_BASIS_POSITION, NULL, &curve,
                                 NULL);
    }
    expect(curve, "no clip starts or stops");
    measure_clip();
    printf("%s %s at %.2f s, with a speed of %.3g and a braking of %.3g\n", gait_clip_name(clip),
           stops ? "stops" : "starts", gait_curve_marker(curve), clip_speed, clip_braking);
    gauge_open(&feet, &clip, 1);
    expect(print_slides(play).mean <= GOAL, "matched and locked feet slide too much");
    gauge_close(&feet);
    gait_curve_destroy(curve);
    gait_pack_destroy(pack);
    return 0;
}
