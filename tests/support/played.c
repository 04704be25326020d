/* Implements the test helpers of played.h. */
#include "support/played.h"

#include "support/world.h"

#include <hero.h>

enum { MOST_KEYS = 16, MOST_FLOATS = 12 };

static void random_value(uint64_t *seed, gait_property property, double size, float *value) {
    for (int i = 0; i < 3; i++)
        value[i] = (float)((property == GAIT_PROPERTY_SCALE) + random_between(seed, -size, size));
    if (property != GAIT_PROPERTY_ROTATION) return;
    value[3] = sqrtf(1 - value[0] * value[0] - value[1] * value[1] - value[2] * value[2]);
}

static void random_track(uint64_t *seed, gait_scene *scene, int animation, int node,
                         gait_property property, bool uneven) {
    static const double sizes[] = {0.1, 0.3, 0.1};
    double kind = random_between(seed, 0, 1);
    gait_interpolation how = kind < 0.1   ? GAIT_INTERPOLATION_STEP
                             : kind < 0.2 ? GAIT_INTERPOLATION_CUBIC
                                          : GAIT_INTERPOLATION_LINEAR;
    int count = kind > 0.9 ? 1 : MOST_KEYS;
    int width = property == GAIT_PROPERTY_ROTATION ? 4 : 3;
    ptrdiff_t stride = how == GAIT_INTERPOLATION_CUBIC ? 3 * width : width;
    float times[MOST_KEYS];
    float values[MOST_KEYS * MOST_FLOATS] = {0};
    for (int key = 0; key < count; key++) {
        bool shifted = uneven && key > 0 && key < count - 1;
        times[key] = (float)(0.5 + (key + (shifted ? random_between(seed, -0.4, 0.4) : 0)) /
                                       (MOST_KEYS - 1));
        float *value = values + key * stride + (how == GAIT_INTERPOLATION_CUBIC ? width : 0);
        random_value(seed, property, sizes[property], value);
        for (int i = 0; how == GAIT_INTERPOLATION_LINEAR && property == GAIT_PROPERTY_ROTATION &&
                        key % 3 == 1 && i < 4;
             i++)
            value[i] = -value[i];
        if (how == GAIT_INTERPOLATION_CUBIC) {
            value[-width] = (float)random_between(seed, -2, 2);
            value[width] = value[-width];
        }
    }
    set_keys(scene, animation, node, property, how, times, values, count);
}

static void add_tree(uint64_t *seed, gait_scene *scene, int joints) {
    int parents[MOST_PLAYED_JOINTS], skin[MOST_PLAYED_JOINTS];
    gait_transform rests[MOST_PLAYED_JOINTS];
    gait_matrix binds[MOST_PLAYED_JOINTS];
    for (int i = 0; i < joints; i++) {
        parents[i] = i == joints - 1 ? GAIT_NONE : (int)random_between(seed, i + 1, joints);
        float values[3][4];
        for (int property = 0; property < 3; property++)
            random_value(seed, property, 0.2, values[property]);
        memcpy(&rests[i].translation, values[GAIT_PROPERTY_TRANSLATION], sizeof rests->translation);
        memcpy(&rests[i].rotation, values[GAIT_PROPERTY_ROTATION], sizeof rests->rotation);
        memcpy(&rests[i].scale, values[GAIT_PROPERTY_SCALE], sizeof rests->scale);
        rests[i].translation.y += 0.3F;
        skin[i] = joints - 1 - i;
        binds[i] = gait_delta_matrix((gait_delta){0.01 * i, -1, 0.5, i});
    }
    assert_ok(gait_scene_add_nodes(scene, NULL, parents, rests, joints, &failure));
    assert_ok(gait_scene_add_skin(scene, skin, binds, joints, NULL, &failure));
}

gait_scene *tangle(uint64_t seed, int joints, int animations, bool uneven) {
    static const double keyed[] = {0.2, 0.7, 0.15};
    gait_scene *scene;
    assert_ok(gait_scene_create(NULL, &scene, &failure));
    add_tree(&seed, scene, joints);
    for (int animation = 0; animation < animations; animation++) {
        assert_ok(gait_scene_add_animation(scene, "tangle", NULL, &failure));
        for (int i = 0; i < 3 * joints; i++)
            if (random_between(&seed, 0, 1) < keyed[i % 3])
                random_track(&seed, scene, animation, i / 3, i % 3, uneven);
    }
    return scene;
}

gait_build_options uncentred(void) {
    gait_build_options options;
    gait_build_options_init(&options, sizeof options);
    options.center = 0;
    return options;
}

gait_pack *pack_of(const gait_scene *scene, const gait_build_options *options) {
    gait_pack *pack;
    assert_ok(gait_pack_build(scene, options, NULL, &pack, &failure));
    return pack;
}

gait_pose *pose_of(const gait_pack *pack) {
    gait_pose *pose;
    assert_ok(gait_pose_create(gait_pack_skeleton(pack), NULL, &pose, &failure));
    return pose;
}

gait_pack *hero_pack(const gait_build_options *options) {
    gait_scene *scene;
    gait_pack *pack;
    assert_ok(hero_create(NULL, &scene, &failure));
    assert_ok(gait_pack_create(scene, options, NULL, &pack, &failure));
    for (int clip = 0; clip < HERO_CLIPS; clip++)
        assert_ok(gait_pack_add_clip(pack, scene, clip, options, NULL, &failure));
    gait_scene_destroy(scene);
    return pack;
}

static gait_dvec3 origin_of(const gait_matrix *matrix) {
    return (gait_dvec3){matrix->m[12], matrix->m[13], matrix->m[14]};
}

gait_dvec3 posed_place(const gait_pose *pose, int joint, gait_delta place) {
    gait_matrix model[MOST_PLAYED_JOINTS];
    assert_ok(gait_pose_matrices(pose, NULL, model, sizeof *model, &failure));
    return world_carry(place, origin_of(&model[joint]));
}

double played_gap(const gait_clip *clip, const gait_scene *scene, int animation, int samples) {
    gait_pose *pose;
    gait_matrix model[MOST_PLAYED_JOINTS];
    assert_ok(gait_pose_create(gait_clip_skeleton(clip), NULL, &pose, &failure));
    uint64_t seed = 5;
    double worst = 0;
    double ends[] = {gait_clip_from(clip), gait_clip_to(clip)};
    for (int i = 0; i < samples + 2; i++) {
        double time = i < 2 ? ends[i] : random_between(&seed, ends[0], ends[1]);
        assert_ok(gait_pose_sample(pose, clip, time, &failure));
        assert_ok(gait_pose_matrices(pose, NULL, model, sizeof *model, &failure));
        gait_delta place = gait_motion_at(gait_clip_motion(clip), time);
        for (int joint = 0; joint < gait_scene_node_count(scene); joint++) {
            /* Ancestors of the root belong to the actor, and travel with it. */
            bool above = false;
            for (int up = gait_clip_root(clip); up != GAIT_NONE;
                 up = gait_scene_node_parent(scene, up))
                above |= gait_scene_node_parent(scene, up) == joint;
            if (above && gait_clip_motion(clip)) continue;
            double gap = world_gap(world_carry(place, origin_of(&model[joint])),
                                   world_place(scene, animation, joint, time));
            if (!(gap <= worst)) worst = isnan(gap) ? INFINITY : gap;
        }
    }
    gait_pose_destroy(pose);
    return worst;
}

double pose_gap(const gait_pose *a, const gait_pose *b, int joints) {
    gait_matrix first[MOST_PLAYED_JOINTS], second[MOST_PLAYED_JOINTS];
    assert_ok(gait_pose_matrices(a, NULL, first, sizeof *first, &failure));
    assert_ok(gait_pose_matrices(b, NULL, second, sizeof *second, &failure));
    double worst = 0;
    for (int i = 0; i < 16 * joints; i++) {
        double gap = fabsf(first[i / 16].m[i % 16] - second[i / 16].m[i % 16]);
        if (!(gap <= worst)) worst = isnan(gap) ? INFINITY : gap;
    }
    return worst;
}

gait_step step_at(const gait_clip *clip, double time, double weight, gait_join join) {
    gait_step step;
    gait_step_init(&step, sizeof step);
    step.clip = clip;
    step.time_before = time;
    step.time = time;
    step.weight = weight;
    step.join = join;
    return step;
}
