/* Builds small ASCII FBX files, in metres and at 30 frames a second. They have the bones A, B and
 * C, each the parent of the next, with the ids 1 to 3, and the take "clip" with the layers 11
 * to 13. */
#ifndef TESTS_IO_FBX_TEXT_H
#define TESTS_IO_FBX_TEXT_H

#include "support/gltf.h"

enum { A, B, C, BASE_LAYER = 11, FBX_TEXT_SIZE = 8192 };

/* Values of KeyAttrFlags. */
enum { HOLD = 0x2, HOLD_NEXT = 0x102, LINEAR = 0x4, AUTO = 0x108, TCB = 0x208, SLOPES = 0x408 };

#define P(name, value) "P: \"" name "\", \"\", \"\", \"\"," value "\n"
#define TICKS_PER_SECOND 46186158000.0

/* What a test adds to the file. Anything may be left out. */
typedef struct fbx_text {
    const char *header, *sections;
    const char *settings, *bones[3], *layers[3]; /* Properties. */
    double start, stop;                          /* Of the take, in seconds. */
    char objects[FBX_TEXT_SIZE], connections[FBX_TEXT_SIZE];
    int curve_count;
} fbx_text;

typedef struct fbx_curve {
    int object;           /* An id. The default is A's. */
    const char *property; /* The default is the translation. */
    const char *axis;     /* The default is X. */
    int layer;            /* Counted from 0. */
    int count;            /* The default is 2. */
    double times[4];
    const char *values;
    int flags;
    float data[3];
    uint32_t weights; /* In place of data[2]. */
    const char *more; /* Records. */
} fbx_curve;

static inline const char *or_else(const char *text, const char *otherwise) {
    return text ? text : otherwise;
}

#define ADD_OBJECTS(text, ...) gt_append((text)->objects, FBX_TEXT_SIZE, __VA_ARGS__)
#define CONNECT(text, ...) gt_append((text)->connections, FBX_TEXT_SIZE, __VA_ARGS__)
#define ADD_CURVE(text, ...) add_curve(text, (fbx_curve){__VA_ARGS__})

static inline void add_curve(fbx_text *text, fbx_curve curve) {
    int id = 100 + 2 * text->curve_count++;
    int count = curve.count ? curve.count : 2;
    int32_t bits[3];
    memcpy(bits, curve.data, sizeof bits);
    ADD_OBJECTS(text, "AnimationCurveNode: %d\nAnimationCurve: %d {\nKeyTime: *%d { a: ", id,
                id + 1, count);
    for (int i = 0; i < count; i++)
        ADD_OBJECTS(text, "%s%.0f", i ? "," : "", curve.times[i] * TICKS_PER_SECOND);
    ADD_OBJECTS(text,
                "}\nKeyValueFloat: *%d { a: %s }\nKeyAttrFlags: *1 { a: %d }\n"
                "KeyAttrDataFloat: *4 { a: %d,%d,%d,0 }\n%s\n}\n",
                count, curve.values, curve.flags, bits[0], bits[1],
                curve.weights ? (int32_t)curve.weights : bits[2], or_else(curve.more, ""));
    CONNECT(text, "C: \"OO\",%d,%d\nC: \"OP\",%d,%d,\"%s\"\nC: \"OP\",%d,%d,\"d|%s\"\n", id,
            BASE_LAYER + curve.layer, id, curve.object ? curve.object : 1,
            or_else(curve.property, "Lcl Translation"), id + 1, id, or_else(curve.axis, "X"));
}

static inline gait_status load_fbx(const fbx_text *text) {
    static char file[4 * FBX_TEXT_SIZE];
    *file = 0;
    gt_append(file, sizeof file,
              "; FBX 7.4.0\nFBXHeaderExtension: { %s }\nGlobalSettings: { Properties70: {\n" P(
                  "UnitScaleFactor", "100") P("TimeMode", "6") "%s} }\n%s\nObjects: {\n",
              or_else(text->header, ""), or_else(text->settings, ""), or_else(text->sections, ""));
    for (int i = 0; i < 3; i++)
        gt_append(file, sizeof file,
                  "Model: %d, \"Model::%c\", \"LimbNode\" { Properties70: {\n%s} }\n"
                  "AnimationLayer: %d { Properties70: {\n%s} }\n",
                  i + 1, 'A' + i, or_else(text->bones[i], ""), BASE_LAYER + i,
                  or_else(text->layers[i], ""));
    gt_append(file, sizeof file,
              "AnimationStack: 10, \"AnimStack::clip\" { Properties70: {\n" P("LocalStart", "%.0f")
                  P("LocalStop", "%.0f") "} }\n%s}\nConnections: {\n",
              text->start * TICKS_PER_SECOND, text->stop * TICKS_PER_SECOND, text->objects);
    for (int i = 0; i < 3; i++)
        gt_append(file, sizeof file, "C: \"OO\",%d,%d\nC: \"OO\",%d,10\n", i + 1, i,
                  BASE_LAYER + i);
    gt_append(file, sizeof file, "%s}\n", text->connections);
    put_file("made.fbx", file);
    return load("made.fbx");
}

#define LOAD_FBX(...) assert_ok(load_fbx(&(fbx_text){__VA_ARGS__}))

#endif
