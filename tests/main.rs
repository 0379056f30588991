//! End-to-end tests, through the binary and the window. They are one program, since each would link wgpu.

#[path = "../app/cli/assets.rs"]
mod assets;
mod support;

mod advice;
mod analysis_panes;
mod changes;
mod command_line;
mod conventions;
mod diagnostics;
mod dialects;
mod editors;
mod exports;
mod foreign_spirv;
mod fuzz;
mod imports;
mod inputs;
mod interface;
#[cfg(unix)]
mod limits;
mod links;
mod listing;
mod manual;
mod memory;
mod navigation;
mod preview;
mod probe;
mod probe_programs;
mod probe_window;
mod real_window;
mod restoring;
mod round_trip;
mod saved_forms;
mod saving;
mod scenes;
mod shell;
mod survival;
mod terminal;
mod tint;
mod uniformity;
mod valid_wgsl;
mod vulkan_samples;
mod window;
