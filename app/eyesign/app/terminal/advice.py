"""What to do on the command line about something that the window settles with a click."""

WHICH_FACE_ADVICE = "Say where the bed is with --area, such as --area 0 0 0.5 1 for the left half"
