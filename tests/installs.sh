#!/usr/bin/env bash
# Installs the committed tree from Git and from its packages, and tries each binary away from the checkout.
set -euo pipefail

cd "$(dirname "$0")/.."
root=$PWD
target=$(cargo metadata --format-version 1 --no-deps | sed 's/.*"target_directory":"\([^"]*\)".*/\1/')
scratch=$(mktemp -d)

# Cargo takes any copy of our packages for the same one, and would mix their builds.
forget_our_builds() { cargo clean --quiet --workspace --profile dev --manifest-path "$root/Cargo.toml" --target-dir "$target"; }
trap 'forget_our_builds; rm -rf "$scratch"' EXIT

# Unoptimised, so that the tests' compiled dependencies serve.
install_as() {
    forget_our_builds
    cargo install --locked --debug --target-dir "$target" --root "$scratch/$1" "${@:2}"
}

# A window that has drawn its text and pictures has thousands of colours.
shows_a_window() {
    local display server window colours=0
    exec 3< <(exec Xvfb -displayfd 1 -nolisten tcp -screen 0 1280x800x24 -fbdir . 2>/dev/null)
    server=$!
    read -r display <&3
    DISPLAY=:$display "$1" &
    window=$!
    for _ in {1..60}; do
        colours=$(od -An -v -tx4 -w4 Xvfb_screen0 | sort -u | wc -l)
        if ((colours > 2000)) || ! kill -0 $window; then break; fi
        sleep 1
    done
    kill $window $server || true
    echo "The window has $colours colours."
    ((colours > 2000))
}

try() (
    program=$scratch/$1/bin/shaderscope
    cd "$scratch/$1"
    export XDG_DATA_HOME=$PWD/data XDG_RUNTIME_DIR=$PWD
    unset WAYLAND_DISPLAY
    echo 'void mainImage(out vec4 colour, vec2 at) { colour = vec4(0.25, 0.5, at.x, 1.0); }' >toy.glsl
    "$program" run toy.glsl --pixel 3,0 -o toy.png | grep -F '[0.25,0.5,3.5,1.0]'
    "$program" desktop-entry
    shows_a_window "$program"
    echo "The binary from $1 works."
)

install_as git --git "file://$root" --rev "$(git rev-parse HEAD)"
try git

# The libraries are in no registry, so the unpacked ones stand in for them.
cargo package --locked --workspace --no-verify --target-dir "$scratch/packed"
for package in "$scratch"/packed/package/*.crate; do tar -xzf "$package" -C "$scratch"; done
cd "$scratch"/shaderscope-[0-9]*
echo '[patch.crates-io]' >>Cargo.toml
for library in "$scratch"/shaderscope-[a-z]*; do
    name=$(basename "$library")
    echo "${name%-*} = { path = '$library' }" >>Cargo.toml
done
cargo update --workspace
install_as packages --path .
try packages
