#include "base/report.h"
#include "clips/compile.h"
#include "clips/findings.h"
#include "clips/load.h"
#include "curve/curves.h"
#include "files/destinations.h"
#include "files/output.h"
#include "match/database.h"
#include "options/shared.h"
#include "text/escape.h"
#include "text/layout.h"
#include "text/numbers.h"

static const table_column columns[] = {{"clip", false},     {"seconds", true}, {"loops", false},
                                       {"footfalls", true}, {"markers", true}, {"poses", true},
                                       {"error", true}};

static const char *kibibytes(size_t bytes) {
    return format("%s KiB", rounded((double)bytes / 1024, 1));
}

static void print_contents(const document *packed, const char *path) {
    const gait_skeleton *skeleton = gait_pack_skeleton(packed->pack);
    printf("%s: %s and %s in %s\n%s", for_terminal(path), counted(packed->count, "clip"),
           counted(gait_skeleton_joint_count(skeleton), "joint"),
           kibibytes(gait_pack_size(packed->pack)), packed->count > 0 ? "\n" : "");
    table rows = {.columns = columns, .column_count = COUNT_OF(columns)};
    for (int i = 0; i < packed->count; i++) {
        const gait_clip *each = packed->clips[i].compiled;
        const char *cells[COUNT_OF(columns)] = {
            node_label(gait_clip_name(each), i),
            rounded(gait_clip_to(each) - gait_clip_from(each), 2),
            gait_clip_loops(each) ? "yes" : "no",
            format("%d", gait_clip_footfall_count(each)),
            format("%d", gait_clip_marker_count(each)),
            kibibytes(gait_clip_size(each)),
            rounded(gait_clip_max_error(each) / gait_skeleton_height(skeleton), 5)};
        table_add(&rows, cells);
    }
    table_print(&rows, stdout);
    const gait_database *database = gait_pack_database(packed->pack, 0);
    if (database) print_database(database, gait_skeleton_height(skeleton));
}

/* A game finds its clips by name. */
static void tell_twins(const document *packed) {
    for (int i = 0; i < packed->count; i++) {
        const clip *each = &packed->clips[i];
        const gait_clip *found = each->compiled;
        gait_pack_find_clip(packed->pack, clip_title(each), &found, NULL);
        if (found != each->compiled)
            notice("%s: an earlier clip has its name, so only \"#%d\" finds it in the pack",
                   clip_place(each), i);
    }
}

static bool save(const document *packed, const char *path) {
    size_t size = gait_pack_size(packed->pack);
    void *bytes = allocate(size, 1);
    gait_error error;
    if (!check(path, gait_pack_save(packed->pack, bytes, size, &error), &error) ||
        !write_file(path, bytes, size))
        return false;
    tell_twins(packed);
    print_contents(packed, path);
    return true;
}

static bool run(const request *asked) {
    const char *path = setting_text(&asked->flags, "output");
    require_extension("-o", path, PACK_FILES);
    document opened;
    bool matches = setting_on(&asked->flags, "match");
    bool succeeded = document_collect(&opened, asked) &&
                     (opened.scene || fail_for_pack(opened.path)) && document_compile(&opened) &&
                     curves_store(&opened) && (!matches || document_add_database(&opened, asked)) &&
                     save(&opened, path);
    document_close(&opened);
    return succeeded;
}

static const option options[] = {
    {"output", OPTION_PATH, "OUT.gait", "The pack to write.", .letter = 'o', .required = true},
    {"match", OPTION_SWITCH, .help = "Add a motion matching database, and show what it covers."},
    {0}};

static const option_group own = {"Options", options};

const command pack_command = {
    .name = "pack",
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
    .groups = {&own, &match_options, &compile_options, DOCUMENT_OPTIONS},
    .run = run};
