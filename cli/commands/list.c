/* The subcommands, in the order of the help. */
#include "command.h"

extern const command inspect_command;
extern const command extract_command;
extern const command bake_command;
extern const command trace_command;
<<<<<<< HEAD
extern const command curve_command;
=======
>>>>>>> 69f3cdf (Speed up, test and show foot locking)
extern const command pack_command;

const command *const commands[] = {
    &inspect_command, //
    &extract_command, //
    &bake_command,    //
    &trace_command,   //
<<<<<<< HEAD
    &curve_command,   //
=======
>>>>>>> 69f3cdf (Speed up, test and show foot locking)
    &pack_command,    //
    NULL,
};
