# libgait-io: the file formats.
