# The gait command.
