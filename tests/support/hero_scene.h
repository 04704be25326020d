/* The demo character, for tests that only read it. */
#ifndef TESTS_HERO_SCENE_H
#define TESTS_HERO_SCENE_H

#include "hero.h"
#include "support/check.h"

/* It is built on first use, and lasts until the end of the program. */
static inline gait_scene *hero(void) {
    static gait_scene *scene;
    if (!scene) assert_ok(hero_create(NULL, &scene, &failure));
    return scene;
}

#endif
