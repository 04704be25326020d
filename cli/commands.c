/* The subcommands and their flags, as the help describes them. */
#include "command.h"

static option input_rows[] = {
    {"clip", .value = "NAME", .help = "A clip to work on, or #N for the Nth from 0. Repeatable."},
    {"config", .value = "FILE", .help = "JSON that gives options, names and markers per clip.",
     .is_own = true, .kind = GAIT_OPTION_PATH},
    {"asset-root", .value = "DIR",
     .help = "Let a glTF refer to files in this folder, besides those in its own."},
    {"map", .value = "FILE",
     .help = "JSON that overrules which joint follows which, when clips are retargeted."},
    {"jobs", .value = "N", .help = "Cores to use (all). Results do not depend on it.",
     .letter = 'j', .is_own = true, .kind = GAIT_OPTION_INTEGER},
    {0}};
static const option_group input_options = {"Input", input_rows};

static option extraction_rows[] = {
    {"range", .value = "FROM:TO",
     .help = "Use this part of each clip, in seconds. Either end may be left out."},
    {"source", .help = "Where travel comes from (auto: the root, else the feet)."},
    {"root", .value = "NODE", .help = "The node whose travel is tried first."},
    {"character", .value = "NODE",
     .help = "Give results in this node's space, not the scene's. It must not move."},
    {"contact", .value = "NODE", .help = "A node that touches the ground. Repeatable."},
    {"up", .value = "x|y|z|X,Y,Z",
     .help = "The up axis (y). That of a BVH file is detected, and turned to +Y."},
    {"lateral", .help = "Take side-to-side sway too, and not only a curved path."},
    {"no-lateral", .help = "Keep a clip that does not turn to a straight line."},
    {"vertical", .help = "Take jumps and crouches too, and not only climbs."},
    {"no-vertical", .help = "Leave every change of height in the pose."},
    {"rotation", .help = "Where the turn comes from (auto: the root, else the feet)."},
    {"snap", .value = "DEGREES",
     .help = "Straight travel this near an axis follows it (0 for a root, 10 for feet)."},
    {"min-travel", .value = "FRACTION",
     .help = "Less travel, in character heights, is sway (0.1)."},
    {"min-turn", .value = "DEGREES", .help = "A smaller turn is twist (10)."},
    {"samples", .value = "PER_SECOND", .help = "How densely clips are analysed (60)."},
    {"smoothing", .value = "AMOUNT",
     .help = "Of travel from the feet: 0 follows them exactly, 1 is constant speed."},
    {"center", .help = "Start every clip at the origin, facing +Z."},
    {"no-center", .help = "Keep each clip's position and facing, even those of a capture."},
    {"loop",
     .help =
         "Close a cycle whose ends nearly meet; find the best cycle in a take; or just say whether "
         "a clip loops."},
    {0}};
static const option_group extraction_options = {"Extraction", extraction_rows};

static option bvh_rows[] = {
    {"scale", .value = "FACTOR", .help = "Multiply lengths: 0.01 makes centimetres metres."},
    {"height", .value = "LENGTH", .help = "Scale the character to this height."},
    {"keep-first-frame", .help = "Keep a leading T-pose frame."},
    {0}};
static const option_group bvh_options = {"BVH input", bvh_rows};

static option compile_rows[] = {
    {"tolerance", .value = "FRACTION",
     .help = "The most that compiling may move a joint, in character heights (0.0005)."},
    {0}};
static const option_group compile_options = {"Compiling", compile_rows};

static option match_rows[] = {
    {"mirror", .help = "Match mirror images too (auto: if the skeleton has two sides)."}, {0}};
static const option_group match_options = {"Matching", match_rows};

static option rewrite_rows[] = {
    {"output", .value = "OUT",
     .help = "A .glb, .gltf, .vrm, .vrma or .bvh file; or a folder, which gets a .glb for each "
             "input, or a "
             "VRM file for each of those.",
     .letter = 'o', .required = true},
    {"name", .value = "NAME", .help = "The name of the resulting clip, if there is only one."},
    {"merge", .help = "Write one file: the first input's character, with the clips of all.",
     .is_own = true, .kind = GAIT_OPTION_SWITCH},
    {"loop-suffix", .help = "End the names of cycles in \"-loop\", for Godot."},
    {0}};
static const option_group rewrite_options = {"Options", rewrite_rows};

static option lock_rows[] = {
    {"lock-feet", .help = "Bend the legs so that planted feet stand still."},
    {"leg", .value = "[HIP,]FOOT",
     .help = "Lock just the legs that are named, for a rig whose legs are not found. Implies "
             "--lock-feet."},
    {0}};
static const option_group lock_options = {"Foot locking", lock_rows};

/* Every subcommand lists these after its own options. */
#define DOCUMENT_OPTIONS &input_options, &extraction_options, &bvh_options

static option inspect_rows[] = {
    {"json", .help = "Print a line of JSON for each file, with angles in radians."},
    {"max-slide", .value = "LIMIT",
     .help = "Exit with 1 if planted feet slide faster, in character heights a second."},
    {"rig", .help = "Print the spine, head, limbs and fingers that gait finds, and no clips."},
    {"map-for", .value = "CLIPS",
     .help = "Print which joint of that file each joint would follow, as a map to edit."},
    {0}};
static const option_group inspect_options = {"Options", inspect_rows};

static const command inspect_command = {
    .name = "inspect",
    .kind = GAIT_JOB_INSPECT,
    .usage = "FILE_OR_FOLDER...",
    .summary = "Say how each clip travels, and why.",
    .description = "Distance and speed are in the file's units. Seam is how far the last pose is "
                   "from the first, in character heights; slide is how fast planted feet move, in "
                   "character heights a second.",
    .examples = {{"What is in this file?", "hero.glb"},
                 {"One clip, for a script", "hero.glb --clip walk --json"},
                 {"Fail a build if any clip skates", "clips/ --max-slide 0.05"}},
    .groups = {&inspect_options, DOCUMENT_OPTIONS}};

static option extract_rows[] = {
    {"keep-source", .help = "Keep each source clip, and add \"NAME (in place)\"."},
    {"sidecar", .value = "OUT.json",
     .help = "Write the motion to this file too, for importers that drop extras. With several "
             "inputs, a folder."},
    {"format", .help = "The extra that holds the motion (gait)."},
    {0}};
static const option_group extract_options = {NULL, extract_rows};

static const command extract_command = {
    .name = "extract",
    .kind = GAIT_JOB_EXTRACT,
    .usage = "FILE_OR_FOLDER... -o OUT",
    .summary = "Make clips play in place, with their motion stored beside them.",
    .description = "The motion goes into each animation's extras, as gaitRootMotion. All else in "
                   "the file stays as it is, and so does a clip that has its motion already.",
    .examples = {{"Every clip of a character", "hero.glb -o hero-in-place.glb"},
                 {"One clip, with its jump", "hero.glb --clip leap --vertical -o out.glb"},
                 {"A folder of captures, in metres", "takes/ --scale 0.01 -o in-place/"}},
    .groups = {&rewrite_options, &extract_options, DOCUMENT_OPTIONS}};

static option bake_rows[] = {
    {"root-bone", .value = "NAME",
     .help = "Put all travel on one root joint at the ground, for Godot, Unreal and O3DE."},
    {0}};
static const option_group bake_options = {"Baking", bake_rows};

static const command bake_command = {
    .name = "bake",
    .kind = GAIT_JOB_BAKE,
    .usage = "FILE_OR_FOLDER... -o OUT",
    .summary = "Put travel into the clips' keys.",
    .description = "It is the stored motion if a clip has any, which undoes \"gait extract\"; else "
                   "what the feet imply.",
    .examples = {{"Make in-place cycles travel", "hero.glb -o hero-travelling.glb"},
                 {"Make downloaded clips ready for Godot",
                  "hero.fbx clips/ --merge --root-bone -o hero.glb"}},
    .groups = {&rewrite_options, &bake_options, &lock_options, DOCUMENT_OPTIONS}};

static option graph_rows[] = {{"graph", .value = "GRAPH.json",
                               .help = "A graph file, to compile into the pack.", .is_own = true,
                               .kind = GAIT_OPTION_PATH},
                              {0}};
static const option_group graph_options = {"Graph", graph_rows};

static option playing_rows[] = {
    {"graph", .value = "GRAPH.json", .help = "A graph file to play, in place of a pack's own.",
     .is_own = true, .kind = GAIT_OPTION_PATH},
    {"parameters", .value = "VALUES.csv",
     .help = "Play the graph: CSV with the column time, and one for each parameter to set.",
     .is_own = true, .kind = GAIT_OPTION_PATH},
    {0}};
static const option_group playing_options = {"Graph", playing_rows};

static option trace_rows[] = {
    {"output", .value = "OUT",
     .help = "A .csv file; or an .svg picture of the path from above, with footprints.",
     .letter = 'o'},
    {"weight", .value = "W",
     .help = "Of the --clip before it (1). A sum above 1 is normalised; below 1, the rest stands "
             "still."},
    {"sync", .help = "Keep the clips in step."},
    {"rate", .value = "HZ", .help = "Ticks, and rows, a second (60)."},
    {"seconds", .value = "S", .help = "How long to play (one cycle)."},
    {"start", .value = "T", .help = "The time on the clip's clock to start from (its first key)."},
    {"speed", .value = "X", .help = "Play faster or slower; backwards if negative (1)."},
    {"wrap", .help = "What a clip does at its ends (loop)."},
    {"axis-x",
     .help =
         "The root's path along X: as extracted, all in the pose, dropped, or all the actor's."},
    {"axis-y", .help = "The same along Y."},
    {"axis-z", .help = "The same along Z."},
    {"axis-yaw", .help = "The same for its turn."},
    {0}};
static const option_group trace_options = {"Options", trace_rows};

static const command trace_command = {
    .name = "trace",
    .kind = GAIT_JOB_TRACE,
    .usage = "FILE...",
    .summary = "Play clips through the runtime, and print the actor's path.",
    .description = "The CSV has the columns time,x,y,z,yaw. It starts from a row of zeros, and its "
                   "yaw is in radians and unwrapped. The file may be a pack.",
    .examples = {{"One cycle", "hero.glb --clip walk"},
                 {"Eight laps of a turn, as a picture",
                  "hero.glb --clip arc_left --seconds 8 -o arc.svg"},
                 {"A blend, with the feet in step",
                  "hero.glb --clip walk --weight 0.7 --clip run --weight 0.3 --sync"}},
    .groups = {&trace_options, &playing_options, &compile_options, DOCUMENT_OPTIONS}};

static option curve_rows[] = {
    {"marker", .value = "start|stop|plant|apex|SECONDS",
     .help = "What to find in the clip; or a time, or the name of one of its markers or a pack's "
             "curves.",
     .required = true},
    {"basis", .help = "What adds up (position; height for an apex)."},
    {"negate", .help = "Make the curve rise instead."},
    {"rates", .help = "Add the speed, the velocity in the character's frame, and the turn rate."},
    {"rate", .value = "HZ", .help = "Rows a second (one for each key)."},
    {"output", .value = "OUT", .help = "A .csv file, or an .svg plot.", .letter = 'o'},
    {0}};
static const option_group curve_options = {"Options", curve_rows};

static const command curve_command = {
    .name = "curve",
    .kind = GAIT_JOB_CURVE,
    .usage = "FILE --clip NAME --marker M",
    .summary = "Print or plot a clip's distance to a marker.",
    .description = "The CSV has the columns time,distance: positive before the marker, zero on it "
                   "and negative after. It follows the root's whole path, whatever is extracted. "
                   "The file may be a pack.",
    .examples = {{"How far a stop has left to go", "hero.glb --clip stop --marker stop"},
                 {"A jump's height below its apex, as a plot",
                  "hero.glb --clip jump --marker apex -o jump.svg"},
                 {"Radians turned since 0.75 s",
                  "hero.glb --clip plant --marker 0.75 --basis rotation --negate"}},
    .groups = {&curve_options, &compile_options, DOCUMENT_OPTIONS}};

static option pack_rows[] = {
    {"output", .value = "OUT.gait", .help = "The pack to write.", .letter = 'o', .required = true},
    {"cast", .help = "Print what the locomotion controller uses each clip for.", .is_own = true,
     .kind = GAIT_OPTION_SWITCH},
    {"match", .help = "Add a motion matching database, and show what it covers."},
    {0}};
static const option_group pack_options = {"Options", pack_rows};

static const command pack_command = {
    .name = "pack",
    .kind = GAIT_JOB_PACK,
    .usage = "FILE_OR_FOLDER... -o OUT.gait",
    .summary = "Compile a skeleton and its clips for the runtime.",
    .description =
        "The first file gives the skeleton, and all give clips. The table shows the size "
        "of each clip's poses, and the farthest that compiling moved a joint, in "
        "character heights.",
    .examples = {{"Every clip of a character", "hero.glb -o hero.gait"},
                 {"A character, and a folder of clips with names and events",
                  "hero.fbx clips/ --config clips.json -o hero.gait"},
                 {"Captures for motion matching", "clips/ --match -o hero.gait"}},
    .groups = {&pack_options, &graph_options, &match_options, &compile_options, DOCUMENT_OPTIONS}};

static option drive_rows[] = {
    {"path", .value = "ROUTE.csv",
     .help = "The route: CSV with the columns time,x,z, and yaw for strafing.", .is_own = true,
     .kind = GAIT_OPTION_PATH},
    {"stick", .value = "STICK.csv",
     .help = "In place of a route: CSV of wanted velocities, time,x,z, and yaw for strafing.",
     .is_own = true, .kind = GAIT_OPTION_PATH},
    {"style", .help = "How the controller chooses clips (auto)."},
    {"output", .value = "OUT", .help = "A .glb, .gltf or .bvh file.", .letter = 'o',
     .required = true},
    {"rate", .value = "HZ", .help = "Keys a second (60)."},
    {"take", .value = "NAME", .help = "The name of the resulting clip (drive)."},
    {"soften", .value = "SECONDS",
     .help = "Average out jitter over this spread of time (0.02; 0 for a stick)."},
    {"no-lock", .help = "Do not lock the feet."},
    {0}};
static const option_group drive_options = {"Options", drive_rows};

static const command drive_command = {
    .name = "drive",
    .kind = GAIT_JOB_DRIVE,
    .usage = "FILE_OR_FOLDER... --path|--stick|--parameters IN.csv -o OUT",
    .summary = "Steer a character along a route or by a stick, into one clip.",
    .description =
        "The first file gives the character, and all give clips. The route is in the clips' units, "
        "seconds and radians, unless its header names others. The result starts on its first point "
        "and lasts as long as it does. A stick's rows are each held until the next.",
    .examples = {{"A folder of captures", "clips/ --path route.csv -o walk.glb"},
                 {"What a player would see",
                  "hero.glb --stick stick.csv --style blend -o out.glb"}},
    .groups = {&drive_options, &playing_options, &match_options, &compile_options,
               DOCUMENT_OPTIONS}};

static option view_rows[] = {
    {"output", .value = "OUT.html", .help = "The page to write.", .letter = 'o', .required = true},
    {"match", .help = "Build the match database as pack --match does, and show its poses."},
    {"merge", .help = "Changes nothing: a page always merges its inputs.", .is_own = true,
     .kind = GAIT_OPTION_SWITCH},
    {0}};
static const option_group view_options = {"Options", view_rows};

static const command view_command = {
    .name = "view",
    .kind = GAIT_JOB_VIEW,
    .usage = "[FILE_OR_FOLDER...] -o OUT.html",
    .summary = "Write a page that shows, edits, saves and plays clips.",
    .description = "The page holds the input files and gait itself, and works offline. The first "
                   "file gives the character, and all give clips. The file may be a pack.",
    .examples = {{"An empty page, to drop files on", "-o gait.html"},
                 {"Look at a character's clips, and steer it", "hero.glb -o hero.html"},
                 {"A folder of captures, in metres", "captures/ --height 1.8 -o captures.html"}},
    .groups = {&view_options, &graph_options, &match_options, &compile_options, DOCUMENT_OPTIONS}};

const command *const commands[] = {&inspect_command, &extract_command, &bake_command,
                                   &trace_command,   &curve_command,   &pack_command,
                                   &drive_command,   &view_command,    NULL};
