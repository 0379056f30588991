//! What `--help` says after the options. A test runs these examples.

pub(super) const GENERAL: &str = "\
Examples:
  shaderscope water.wgsl                 open the window, which follows every save
  shaderscope check shaders              diagnostics for a folder
  shaderscope run water.wgsl -o out.png  draw one frame
  shaderscope help run                   a command's own options and examples

Exit status:
  0  done
  1  the shader has an error, or the result cannot be had from it
  2  a wrong call, an unreadable file, no adapter or no display";

pub(super) const CHECK: &str = "\
Examples:
  shaderscope check shaders --watch
  shaderscope check fog.frag -D DENSE -I shaders --json";

pub(super) const IR: &str = "\
Example:
  shaderscope ir water.wgsl --compact";

pub(super) const AST: &str = "\
Example:
  shaderscope ast fog.frag";

pub(super) const SPIRV: &str = "\
Examples:
  shaderscope spirv water.wgsl
  shaderscope spirv fog.frag --optimize -o fog.spv";

pub(super) const ANALYZE: &str = "\
Examples:
  shaderscope analyze water.wgsl --only memory,interface
  shaderscope analyze water.wgsl --structs rust";

pub(super) const TRANSLATE: &str = "\
Example:
  shaderscope translate fog.frag --to wgsl";

pub(super) const DIFF: &str = "\
Example:
  shaderscope diff old/water.wgsl water.wgsl";

pub(super) const RUN: &str = "\
Examples:
  shaderscope run water.wgsl --time 2.5 --size 640x360 -o out.png
  shaderscope run fog.frag --set density=0.2 --pixel 10,20
  shaderscope run blur.wgsl --texture source=photo.png -o out.png";

pub(super) const PROBE: &str = "\
Examples:
  shaderscope probe water.wgsl                         any NaN or bad index in the frame
  shaderscope probe water.wgsl --pixel 100,300         every value at one pixel
  shaderscope probe fog.frag --at 13:30 -o fog.png     one expression over the frame
  shaderscope probe prefix-sum.wgsl --invocation 5 --trace";

pub(super) const COMPLETIONS: &str = "\
Put one of these lines in your shell's start-up file:
  bash        source <(shaderscope completions bash)
  zsh         source <(shaderscope completions zsh)
  fish        shaderscope completions fish | source
  elvish      eval (shaderscope completions elvish | slurp)
  PowerShell  shaderscope completions powershell | Out-String | Invoke-Expression";
