#include "support/walker.h"

#include "support/analysis.h"

#include <stdlib.h>

enum { MOST_LEGS = 8, MOST_NODES = WALKER_FEET + 2 * MOST_LEGS };

static const double LIFT = 0.15; /* A foot's height in mid-swing, in metres. */

walker walker_on(test_path path) {
    return (walker){.path = path,
                    .seconds = 1,
                    .legs = 2,
                    .period = 1,
                    .duty = 0.6,
                    .rate = 60,
                    .width = 0.3,
                    .unit = 1};
}

/* Legs alternate left and right, in rows from front to back. */
static gait_delta stance_of(const walker *how, int leg) {
    int row = leg / 2;
    int rows = how->legs / 2;
    return (gait_delta){(leg % 2 ? -0.5 : 0.5) * how->width, 0, 0.4 * ((rows - 1) / 2.0 - row), 0};
}

static gait_delta footprint(const walker *how, int leg, double cycle) {
    double middle = (cycle + (double)leg / how->legs + how->duty / 2) * how->period;
    gait_delta stance = stance_of(how, leg);
    stance.x -= how->lean;
    return gait_delta_then(how->path(middle), stance);
}

/* How far through its swing a leg is, from 0 to 1. It is 0 while the foot is planted. */
static double swing_at(const walker *how, int leg, double time) {
    double phase = time / how->period - (double)leg / how->legs;
    return fmax(phase - floor(phase) - how->duty, 0) / (1 - how->duty);
}

/* The seconds since mid-stance while a foot is planted. They run back in its swing, so a foot that
 * pivots or rolls with them returns as it began. */
static double stance_clock(const walker *how, int leg, double time) {
    double phase = time / how->period - (double)leg / how->legs;
    double stance = fmin((phase - floor(phase)) / how->duty, 1);
    return how->duty * how->period * (stance - 0.5 - swing_at(how, leg, time));
}

static double pivot_at(const walker *how, int leg, double time) {
    double tremor = how->trembles ? DEGREES(0.5) * sin(47 * time + leg) : 0;
    return tremor + how->pivot * stance_clock(how, leg, time);
}

static double pitch_at(const walker *how, int leg, double time) {
    return how->tilt * sin(PI * swing_at(how, leg, time)) +
           how->roll * stance_clock(how, leg, time);
}

static gait_delta foot_at(const walker *how, int leg, double time) {
    double cycle = floor(time / how->period - (double)leg / how->legs);
    double swing = swing_at(how, leg, time);
    double s = swing * swing * (3 - 2 * swing);
    gait_delta a = footprint(how, leg, cycle);
    gait_delta b = footprint(how, leg, cycle + 1);
    return (gait_delta){a.x + (b.x - a.x) * s, a.y + (b.y - a.y) * s + LIFT * sin(PI * swing),
                        a.z + (b.z - a.z) * s,
                        a.yaw + (b.yaw - a.yaw) * s + pivot_at(how, leg, time)};
}

/* In its parent's space. */
static gait_delta node_at(const walker *how, int node, double time) {
    gait_delta path = how->path(time);
    double stepped = sin(PI * how->legs * time / how->period);
    gait_delta hips = {0, 1 + how->bob * stepped * stepped, 0, 0};
    gait_delta left_out = path;
    left_out.z += how->surge * sin(2 * PI * how->legs * time / how->period);
    gait_delta body = how->travels ? path : (gait_delta){0, 0, 0, how->turns ? path.yaw : 0};
    if (node == WALKER_HIPS) return gait_delta_then(body, hips);
    gait_delta foot = gait_delta_between(left_out, foot_at(how, (node - WALKER_FEET) / 2, time));
    return how->beside ? gait_delta_then(body, foot) : gait_delta_between(hips, foot);
}

static void key_node(const walker *how, gait_scene *scene, int node) {
    int count = (int)round(how->seconds * how->rate) + 1;
    float *times = calloc(count, sizeof *times);
    gait_vec3 *positions = calloc(count, sizeof *positions);
    gait_quat *turns = calloc(count, sizeof *turns);
    for (int i = 0; i < count; i++) {
        gait_delta at = node_at(how, node, i / how->rate);
        times[i] = (float)(i / how->rate);
        positions[i] = (gait_vec3){(float)(at.x * how->unit), (float)(at.y * how->unit),
                                   (float)(at.z * how->unit)};
        double pitch =
            node < WALKER_FEET ? 0 : pitch_at(how, (node - WALKER_FEET) / 2, i / how->rate) / 2;
        double yaw = at.yaw / 2;
        turns[i] = (gait_quat){(float)(cos(yaw) * sin(pitch)), (float)(sin(yaw) * cos(pitch)),
                               (float)(-sin(yaw) * sin(pitch)), (float)(cos(yaw) * cos(pitch))};
    }
    set_keys(scene, 0, node, GAIT_PROPERTY_TRANSLATION, GAIT_INTERPOLATION_LINEAR, times,
             &positions->x, count);
    set_keys(scene, 0, node, GAIT_PROPERTY_ROTATION, GAIT_INTERPOLATION_LINEAR, times, &turns->x,
             count);
    free(times);
    free(positions);
    free(turns);
}

static gait_transform rest(const walker *how, double x, double y, double z) {
    gait_vec3 place = {(float)(x * how->unit), (float)(y * how->unit), (float)(z * how->unit)};
    return (gait_transform){place, {0, 0, 0, 1}, {1, 1, 1}};
}

gait_scene *walker_scene(const walker *how) {
    int count = WALKER_FEET + 2 * how->legs;
    int joints[MOST_NODES];
    int parents[MOST_NODES] = {GAIT_NONE, WALKER_ROOT, WALKER_HIPS, WALKER_HEAD, WALKER_ROOT};
    gait_transform rests[MOST_NODES] = {
        rest(how, 0, 0, 0), rest(how, 0, 1, 0), rest(how, 0.8 * how->lean, 0.8, 0),
        rest(how, 0, how->drags ? -1.8 : -1, -1), rest(how, 0, 0, 0.5)};
    for (int leg = 0; leg < how->legs; leg++) {
        int foot = WALKER_FEET + 2 * leg;
        gait_delta stance = stance_of(how, leg);
        parents[foot] = how->beside ? WALKER_ROOT : WALKER_HIPS;
        parents[foot + 1] = foot;
        rests[foot] = rest(how, stance.x, how->beside ? 0 : -1, stance.z);
        rests[foot + 1] = rest(how, 0, 0, 0.12);
    }
    for (int i = 0; i < count; i++)
        joints[i] = i;
    gait_scene *scene;
    assert_ok(gait_scene_create(NULL, &scene, &failure));
    assert_ok(gait_scene_add_nodes(scene, NULL, parents, rests, count, &failure));
    assert_ok(gait_scene_add_skin(scene, joints, NULL, count, NULL, &failure));
    assert_ok(gait_scene_add_animation(scene, "walk", NULL, &failure));
    key_node(how, scene, WALKER_HIPS);
    for (int node = WALKER_FEET; node < count; node += 2)
        key_node(how, scene, node);
    return scene;
}

const gait_analysis *analyse_walker(const walker *how) {
    gait_scene *scene = walker_scene(how);
    const gait_analysis *analysis = analyse(scene, 0);
    gait_scene_destroy(scene);
    return analysis;
}
