/* The options that several subcommands take. */
#ifndef CLI_OPTIONS_SHARED_H
#define CLI_OPTIONS_SHARED_H

#include "options/option.h"

/* Which clips, and how the run goes. */
extern const option_group input_options;

/* A config may give these too. */
extern const option_group extraction_options, bvh_options, compile_options, clip_keys;

/* What every subcommand that opens a document lists after its own options. */
#define DOCUMENT_OPTIONS &input_options, &extraction_options, &bvh_options

#endif
