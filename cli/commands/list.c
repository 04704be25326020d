/* The subcommands, in the order of the help. */
#include "command.h"

extern const command inspect_command;
extern const command extract_command;
extern const command bake_command;
extern const command trace_command;
extern const command curve_command;
extern const command pack_command;
extern const command drive_command;
extern const command view_command;

const command *const commands[] = {
    &inspect_command, //
    &extract_command, //
    &bake_command,    //
    &trace_command,   //
    &curve_command,   //
    &pack_command,    //
    &drive_command,   //
    &view_command,    //
    NULL,
};
