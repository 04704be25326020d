# Whole conversion jobs. They are part of libgait-io, because they read and write its formats.
file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)
target_sources(gait-io PRIVATE ${sources})
