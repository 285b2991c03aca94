#!/bin/sh
# Adds the app in this folder to the desktop's menu, for the present user.
set -eu
here=$(cd "$(dirname "$0")" && pwd)
share=${XDG_DATA_HOME:-$HOME/.local/share}
mkdir -p "$share/applications"
{
    grep -v -e '^Exec=' -e '^Icon=' "$here/eyesign.desktop"
    printf 'Exec="%s/eyesign"\nIcon=%s/eyesign.png\n' "$here" "$here"
} > "$share/applications/eyesign.desktop"
echo "eyesign is now in the menu."
