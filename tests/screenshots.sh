#!/usr/bin/env bash
# Draws the gallery's pictures, and takes the manual's from the real window. `./dev screenshots` gives it a display.
set -euo pipefail

cd "$(dirname "$0")/.."
scratch=$(mktemp -d)
trap 'kill $(jobs -p) 2>/dev/null; rm -rf "$scratch"' EXIT
unset WAYLAND_DISPLAY
export XDG_RUNTIME_DIR=$scratch

# As the tests are built, so that their compiled dependencies serve.
build() {
    cargo test --locked --workspace --test e2e --no-run --message-format json |
        sed -n 's|.*"executable":"\([^"]*/shaderscope\)".*|\1|p'
}

# Waits until the window has stopped changing, and leaves its picture in now.png.
settle() {
    local before=none now
    for _ in {1..60}; do
        sleep 0.7
        import -window "$window" "$scratch/now.png"
        now=$(identify -format '%#' "$scratch/now.png")
        [[ $now == "$before" ]] && return
        before=$now
    done
    echo "the window never came to rest" >&2
    return 1
}

press() { for keys; do xdotool key "$keys" && settle; done; }

# Types into the palette that the keys open, and takes the first entry.
choose() {
    press "$1"
    xdotool type "$2"
    settle
    press Return
}

# A new user's window of this size in points, with its clock stopped at 0.
start() {
    XDG_DATA_HOME=$(mktemp -d -p "$scratch") WINIT_X11_SCALE_FACTOR=1.5 "$program" &
    window=$(timeout 60 xdotool search --sync --onlyvisible --name shaderscope)
    xdotool windowmove "$window" 0 0 windowsize --sync "$window" $(($1 * 3 / 2)) $(($2 * 3 / 2))
    xdotool mousemove 2399 1599 windowfocus --sync "$window"
    sleep 3 # The keys are for a shader that is running.
    press space r
}

finish() {
    convert "$scratch/now.png" -strip "docs/$1.png"
    xdotool key ctrl+q
    wait
}

program=$(build)
for picture in assets/gallery/*.png; do
    "$program" run "assets/examples/$(basename "$picture" .png)" --size 112x80 -o "$picture" >/dev/null
done
program=$(build)

start 1440 860
press F1
choose ctrl+g glow
finish window

start 1440 860
choose ctrl+p lantern.glsl
press F1 alt+4
choose ctrl+g 20:21
press v x
finish debugging

start 1280 800
choose ctrl+p padding.wgsl
choose ctrl+shift+p "Light theme"
choose ctrl+shift+p "Show Memory"
finish welcome

start 720 860
choose ctrl+p barrier.wgsl
choose ctrl+shift+p "Shade divergence"
press F8 ctrl+7
finish narrow
