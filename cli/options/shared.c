#include "options/shared.h"

#include <stddef.h>

static const option inputs[] = {
    {"clip", OPTION_TEXT, "NAME", "A clip to work on, or #N for the Nth from 0. Repeatable.",
     .repeats = true},
    {"config", OPTION_PATH, "FILE", .help = "JSON that gives options, names and markers per clip."},
    {"asset-root", OPTION_PATH, "DIR",
     .help = "Let a glTF refer to files in this folder, besides those in its own."},
    {"jobs", OPTION_INTEGER, "N", "Cores to use (all). Results do not depend on it.", .least = 1,
     .most = 1024, .letter = 'j'},
    {0}};

static const option extraction[] = {
    {"range", OPTION_RANGE, "FROM:TO",
     .help = "Use this part of each clip, in seconds. Either end may be left out."},
    {"source", OPTION_CHOICE, "auto|root|contacts",
     .help = "Where travel comes from (auto: the root, else the feet)."},
    {"root", OPTION_TEXT, "NODE", .help = "The node whose travel is tried first."},
    {"character", OPTION_TEXT, "NODE",
     .help = "Give results in this node's space, not the scene's. It must not move."},
    {"contact", OPTION_TEXT, "NODE", "A node that touches the ground. Repeatable.",
     .repeats = true},
    {"up", OPTION_AXIS, "x|y|z|X,Y,Z",
     .help = "The up axis (y). That of a BVH file is detected, and turned to +Y."},
    {"lateral", OPTION_SWITCH, .help = "Take side-to-side sway too, and not only a curved path."},
    {"no-lateral", OPTION_SWITCH, .help = "Keep a clip that does not turn to a straight line."},
    {"vertical", OPTION_SWITCH, .help = "Take jumps and crouches too, and not only climbs."},
    {"no-vertical", OPTION_SWITCH, .help = "Leave every change of height in the pose."},
    {"rotation", OPTION_CHOICE, "auto|off|root|contacts",
     .help = "Where the turn comes from (auto: the root, else the feet)."},
    {"snap", OPTION_ANGLE, "DEGREES",
     "Straight travel this near an axis follows it (0 for a root, 10 for feet).", .most = 90},
    {"min-travel", OPTION_NUMBER, "SHARE", "Less travel, in character heights, is sway (0.1).",
     .most = 1e6},
    {"min-turn", OPTION_ANGLE, "DEGREES", "A smaller turn is twist (10).", .most = 3600},
    {"samples", OPTION_NUMBER, "PER_SECOND", "How densely clips are analysed (60).", .least = 1,
     .most = 10000},
    {"smoothing", OPTION_NUMBER, "AMOUNT",
     "Of travel from the feet: 0 follows them exactly, 1 is constant speed.", .most = 1},
    {"center", OPTION_SWITCH, .help = "Start every clip at the origin, facing +Z."},
    {"no-center", OPTION_SWITCH,
     .help = "Keep each clip's position and facing, even those of a capture."},
    {"loop", OPTION_CHOICE, "close|find|yes|no",
     "Close a cycle whose ends nearly meet; find the best cycle in a take; or just say whether "
     "a clip loops.",
     .implied = "close"},
    {0}};

static const option bvh[] = {
    {"scale", OPTION_NUMBER, "FACTOR", "Multiply lengths: 0.01 makes centimetres metres.",
     .least = 1e-6, .most = 1e6},
    {"height", OPTION_NUMBER, "LENGTH", "Scale the character to this height.", .least = 1e-6,
     .most = 1e6},
    {"keep-first-frame", OPTION_SWITCH, .help = "Keep a leading T-pose frame."},
    {0}};

static const option compiling[] = {
    {"tolerance", OPTION_NUMBER, "SHARE",
     "The most that compiling may move a joint, in character heights (0.0005).", .least = 1e-7,
     .most = 1},
    {0}};

static const option keys[] = {
    {"name", OPTION_TEXT, .help = "The clip's new name."},
    {"markers", OPTION_MOMENTS, .help = "Named moments of the clip."},
    {"events", OPTION_MOMENTS, .help = "Moments for a game to hear of."},
    {"additive", OPTION_SWITCH, .help = "Compile differences from the first pose."},
    {0}};

const option_group input_options = {"Input", inputs};
const option_group extraction_options = {"Extraction", extraction};
const option_group bvh_options = {"BVH input", bvh};
const option_group compile_options = {"Compiling", compiling};
const option_group clip_keys = {NULL, keys};
