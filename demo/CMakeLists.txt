# The demo character.
