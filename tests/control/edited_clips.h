/* A controller of the demo character's clips, after a test has changed them in `scene`. */
#ifndef TESTS_CONTROL_EDITED_CLIPS_H
#define TESTS_CONTROL_EDITED_CLIPS_H

#include "control/steered.h"

#include <string.h>

enum { MOST_KEYS = 256 };

static gait_scene *scene;

static inline void begin_scene(void) {
    steered_end();
    assert_ok(hero_create(NULL, &scene, &failure));
}

/* Makes a character of the scene's idle and one or two other animations. */
static inline void finish_scene(int first, int second) {
    int animations[] = {HERO_IDLE, first, second};
    assert_ok(gait_pack_create(scene, NULL, NULL, &pack, &failure));
    for (int i = 0; i < 3 && animations[i] != GAIT_NONE; i++) {
        char name[] = {(char)('A' + i), '\0'};
        if (i < 2) assert_ok(gait_scene_rename_animation(scene, animations[i], name, &failure));
        assert_ok(gait_pack_add_clip(pack, scene, animations[i], NULL, NULL, &failure));
    }
    gait_scene_destroy(scene);
    assert_ok(gait_pose_create(gait_pack_skeleton(pack), NULL, &pose, &failure));
    assert_ok(gait_controller_create(pack, NULL, NULL, &controller, &failure));
    steered_character(GAIT_STYLE_BLEND);
}

/* Makes a controller of the scene's idle, walk and run, and perhaps one more animation. */
static inline void finish_named_scene(int fourth) {
    assert_ok(gait_pack_create(scene, NULL, NULL, &pack, &failure));
    const int animations[] = {HERO_IDLE, HERO_WALK, HERO_RUN, fourth};
    for (int i = 0; i < 4 && animations[i] != GAIT_NONE; i++)
        assert_ok(gait_pack_add_clip(pack, scene, animations[i], NULL, NULL, &failure));
    gait_scene_destroy(scene);
    assert_ok(gait_controller_create(pack, NULL, NULL, &controller, &failure));
}

/* Checks the first letters of the cast's clips: the idle's, and then the cycles'. */
static inline void assert_cast(const char *letters) {
    char cast[8] = "";
    gait_part part;
    gait_part_init(&part, sizeof part);
    for (int i = 0; i < 7 && gait_controller_part(controller, i, &part); i++)
        cast[i] = gait_clip_name(part.clip)[0];
    assert_string_equal(cast, letters);
    steered_end();
}

static inline void raise_hips(int animation, float lift) {
    static float values[MOST_KEYS][3];
    gait_track track;
    gait_track_init(&track, sizeof track);
    assert_true(gait_scene_track(scene, animation, HERO_HIPS, GAIT_PROPERTY_TRANSLATION, &track));
    memcpy(values, track.values, (size_t)track.count * sizeof *values);
    for (int key = 0; key < track.count; key++)
        values[key][1] += lift;
    track.values = values[0];
    assert_ok(gait_scene_set_track(scene, animation, &track, &failure));
}

#endif
