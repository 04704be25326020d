#include "base/report.h"
#include "clips/compile.h"
#include "clips/load.h"
#include "files/destinations.h"
#include "match/database.h"
#include "options/shared.h"
#include "text/escape.h"
#include "text/numbers.h"
#include "view/page.h"

static bool add_database(document *opened, const request *asked) {
    if (!setting_on(&asked->flags, "match")) return true;
    return opened->scene ? document_add_database(opened, asked) : fail_for_pack(opened->path);
}

static bool run(const request *asked) {
    const char *path = setting_text(&asked->flags, "output");
    require_extension("-o", path, ".html .htm");
    if (*viewer_lacks)
        return FAIL("this gait has no viewer: %s. In its source folder, `make viewer` installs "
                    "what is missing and builds it",
                    viewer_lacks);
    request turned = setting_on(&asked->flags, "match") ? facing_ahead(asked) : *asked;
    document opened;
    bool succeeded = document_collect(&opened, &turned) && document_compile(&opened) &&
                     add_database(&opened, asked) && page_write(&opened, path);
    if (succeeded)
        printf("%s: %s; open it in a browser\n", for_terminal(path), counted(opened.count, "clip"));
    document_close(&opened);
    return succeeded;
}

static const option options[] = {
    {"output", OPTION_PATH, "OUT.html", "The page to write.", .letter = 'o', .required = true},
    {"match", OPTION_SWITCH,
     .help = "Build the match database as pack --match does, and show its poses."},
    {0}};

static const option_group own = {"Options", options};

const command view_command = {
    .name = "view",
    .usage = "FILE_OR_FOLDER... -o OUT.html",
    .summary = "Write a page that shows and plays the clips.",
    .description = "The page holds the model, the clips and libgait itself, and works offline. The "
                   "first file gives the character, and all give clips. The file may be a pack.",
    .examples = {{"Look at a character's clips, and steer it", "hero.glb -o hero.html"},
                 {"A folder of captures, in metres", "captures/ --height 1.8 -o captures.html"}},
    .groups = {&own, &match_options, &compile_options, DOCUMENT_OPTIONS},
    .run = run};
