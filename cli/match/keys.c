#include "match/keys.h"

#include <stddef.h>

static const option flags[] = {{"mirror", OPTION_CHOICE, "auto|no|yes",
                                "Match mirror images too (auto: if the skeleton has two sides).",
                                .implied = "yes"},
                               {0}};

/* The words of each choice are in the order of the library's enum. */
static const option tag[] = {{"kind", OPTION_CHOICE, .value = "user|doNotUse|noEntry|cost|trait"},
                             {"name", .kind = OPTION_TEXT},
                             {"range", .kind = OPTION_RANGE},
                             {"cost", OPTION_NUMBER, .least = 0.001, .most = 1000},
                             {0}};

static const option clip[] = {
    {"match-skip", .kind = OPTION_SWITCH},
    {"match-rate", OPTION_NUMBER, .least = 0.01, .most = 100, .repeats = true},
    {"match-cost", OPTION_NUMBER, .least = 0.001, .most = 1000},
    {"match-ends", OPTION_CHOICE, .value = "extrapolate|stop|skip"},
    {"match-before", .kind = OPTION_TEXT},
    {"match-after", .kind = OPTION_TEXT},
    {"match-entry", .kind = OPTION_AXIS},
    {"match-exit", .kind = OPTION_AXIS},
    {"tags", OPTION_RECORD, .fields = tag, .repeats = true},
    {0}};

static const option feature[] = {
    {"kind", OPTION_CHOICE,
     "trajectory2d|trajectory3d|distance|momentum2d|momentum3d|momentumTurn|boneLocation|"
     "boneVelocity|boneLocationVelocity|boneFacing|boneHeight|boneAxis",
     .required = true},
    {"name", .kind = OPTION_TEXT},
    {"joint", .kind = OPTION_TEXT},
    {"axis", OPTION_CHOICE, .value = "x|y|z|yaw"},
    {"times", OPTION_NUMBER, .least = -10, .most = 10, .repeats = true},
    {"marker", .kind = OPTION_TEXT},
    {"lead", OPTION_NUMBER, .most = 1e6},
    {"tail", OPTION_NUMBER, .most = 1e6},
    {"weight", OPTION_NUMBER, .most = 1e6},
    {"second-weight", OPTION_NUMBER, .most = 1e6},
    {"past-weight", OPTION_NUMBER, .most = 1e6},
    {"responds", .kind = OPTION_SWITCH},
    {0}};

static const option point[] = {{"clip", OPTION_TEXT, .required = true},
                               {"x", OPTION_NUMBER, .least = -1e6, .most = 1e6, .required = true},
                               {"y", OPTION_NUMBER, .least = -1e6, .most = 1e6},
                               {0}};

static const option space[] = {
    {"points", OPTION_RECORD, .fields = point, .repeats = true, .required = true},
    {"steps", OPTION_INTEGER, .least = 1, .most = 32},
    {0}};

static const option pair[] = {
    {"left", OPTION_TEXT, .required = true}, {"right", OPTION_TEXT, .required = true}, {0}};

static const option section[] = {{"poses-per-second", OPTION_NUMBER, .least = 1, .most = 240},
                                 {"balance", OPTION_NUMBER, .most = 1},
                                 {"smoothing", OPTION_NUMBER, .most = 2},
                                 {"edge", OPTION_NUMBER, .most = 10},
                                 {"keep-glitches", .kind = OPTION_SWITCH},
                                 {"hold-standing", .kind = OPTION_SWITCH},
                                 {"features", OPTION_RECORD, .fields = feature, .repeats = true},
                                 {"spaces", OPTION_RECORD, .fields = space, .repeats = true},
                                 {"mirror-pairs", OPTION_RECORD, .fields = pair, .repeats = true},
                                 {"mirror-normal", .kind = OPTION_AXIS},
                                 {0}};

const option_group match_options = {"Matching", flags};
const option_group match_clip_keys = {NULL, clip};
const option match_section = {"match", OPTION_RECORD, .fields = section};
