//! The one place that calls glslang, whose HLSL front end is deprecated. The `glslang` crate cannot
//! ask for debug information, so this goes to the C interface.

#![allow(unsafe_code)]

use std::ffi::{CStr, CString, c_char};
use std::sync::Once;

use glslang_sys::*;

use super::{Compile, Compiled};
use crate::glslang::pieces;
use crate::text::{Syntax, check_nesting};
use crate::{Stage, limits};

/// Deletes the program before the shader that it refers to.
pub(super) struct Handles {
    program: *mut glslang_program_t,
    shader: *mut glslang_shader_t,
}

impl Drop for Handles {
    fn drop(&mut self) {
        // SAFETY: both come from glslang, and nothing uses them after this.
        unsafe {
            glslang_program_delete(self.program);
            glslang_shader_delete(self.shader);
        }
    }
}

fn stage(stage: Stage) -> glslang_stage_t {
    use glslang_stage_t::*;
    [
        Vertex,
        TesselationControl,
        TesselationEvaluation,
        Geometry,
        Fragment,
        Compute,
        RayGeneration,
        Intersect,
        AnyHit,
        ClosestHit,
        Miss,
        Callable,
        Task,
        Mesh,
    ][stage as usize]
}

fn c_string(text: &str) -> CString {
    CString::new(text.replace('\0', " ")).unwrap_or_default()
}

/// # Safety
/// `text` is null, or a C string.
unsafe fn owned(text: *const c_char) -> String {
    // SAFETY: as the caller promises.
    if text.is_null() {
        String::new()
    } else {
        unsafe { CStr::from_ptr(text) }.to_string_lossy().into_owned()
    }
}

/// Freeing `spent` takes an eighth of the time, and can wait until the reply is sent.
pub(super) fn compile(job: &Compile, spent: &mut Vec<Handles>) -> Compiled {
    let spread = attempt(job, true, spent);
    // Preprocessed text loses some of HLSL's literals, such as `'a'` and `1.#INF`.
    let may_be_lossy = spread.words.is_empty() && job.hlsl_entry.is_some() && job.text.contains(['\'', '#']);
    may_be_lossy.then(|| attempt(job, false, spent)).filter(|whole| !whole.words.is_empty()).unwrap_or(spread)
}

fn attempt(job: &Compile, spreads_tokens: bool, spent: &mut Vec<Handles>) -> Compiled {
    type Messages = glslang_messages_t;
    type ShaderOptions = glslang_shader_options_t;
    static INITIALISED: Once = Once::new();
    static LIMITS: glslang::limits::ResourceLimits = glslang::limits::DEFAULT_LIMITS;

    let (code, entry) = (c_string(&job.text), job.hlsl_entry.as_deref().map(c_string));
    let rules = Messages::SPV_RULES.0 | Messages::VULKAN_RULES.0;
    let dialect = match entry {
        Some(_) => Messages::READ_HLSL.0 | Messages::HLSL_OFFSETS.0 | Messages::HLSL_LEGALIZATION.0,
        None if job.is_relaxed => Messages::RELAXED_ERRORS.0,
        None => 0,
    };
    let (client_version, target_language_version) = match job.is_modern {
        true => (glslang_target_client_version_t::Vulkan1_3, glslang_target_language_version_t::SPIRV1_6),
        false => (glslang_target_client_version_t::Vulkan1_0, glslang_target_language_version_t::SPIRV1_0),
    };
    let input = glslang_input_t {
        language: if entry.is_some() { glslang_source_t::HLSL } else { glslang_source_t::GLSL },
        stage: stage(job.stage),
        client: glslang_client_t::Vulkan,
        client_version,
        target_language: glslang_target_language_t::SPIRV,
        target_language_version,
        code: code.as_ptr(),
        default_version: 100,
        default_profile: glslang_profile_t::None,
        force_default_version_and_profile: 0,
        forward_compatible: 0,
        messages: glslang_messages_t(rules | dialect | if job.wants_tree { Messages::AST.0 } else { 0 }),
        // `ResourceLimits` is a transparent wrapper.
        resource: std::ptr::from_ref(&LIMITS).cast(),
        callbacks: glsl_include_callbacks_t {
            include_system: None,
            include_local: None,
            free_include_result: None,
        },
        callbacks_ctx: std::ptr::null_mut(),
    };
    let relaxed = if job.is_relaxed { ShaderOptions::VULKAN_RULES_RELAXED.0 } else { 0 };
    let mut result = Compiled::default();

    // SAFETY: `input` and the strings that it points to outlive every use of the handles but their deletion.
    // Each call comes after those that glslang's C interface requires before it.
    unsafe {
        INITIALISED.call_once(|| _ = glslang_initialize_process());
        let (shader, program) = (glslang_shader_create(&input), glslang_program_create());
        spent.push(Handles { shader, program });
        glslang_shader_set_options(
            shader,
            ShaderOptions::AUTO_MAP_BINDINGS.0 | ShaderOptions::AUTO_MAP_LOCATIONS.0 | relaxed,
        );
        entry.iter().for_each(|entry| glslang_shader_set_entry_point(shader, entry.as_ptr()));
        if glslang_shader_preprocess(shader, &input) == 0 {
            result.log = owned(glslang_shader_get_info_log(shader));
            return result;
        }
        let earlier_log = owned(glslang_shader_get_info_log(shader)).len();

        // glslang records lines and no columns, so each piece gets a line of its own.
        let preprocessed = owned(glslang_shader_get_preprocessed_code(shader));
        result.excess = check_nesting(&preprocessed, Syntax::C, limits::GLSLANG_CHAIN_LENGTH).err();
        if result.excess.is_some() {
            return Compiled { preprocessed: Some(preprocessed), ..result };
        }
        let spread: String =
            pieces(&preprocessed).flat_map(|piece| [&preprocessed[piece.bytes()], "\n"]).collect();
        glslang_shader_set_preprocessed_code(
            shader,
            c_string(if spreads_tokens { &spread } else { &job.text }).as_ptr(),
        );
        result.preprocessed = spreads_tokens.then_some(preprocessed);
        let is_parsed = glslang_shader_parse(shader, &input) != 0;
        result.log =
            owned(glslang_shader_get_info_log(shader)).get(earlier_log..).unwrap_or_default().to_owned();
        result.tree = owned(glslang_shader_get_info_debug_log(shader));
        if !is_parsed {
            return result;
        }

        glslang_program_add_shader(program, shader);
        let is_linked =
            glslang_program_link(program, rules | dialect) != 0 && glslang_program_map_io(program) != 0;
        result.log += &owned(glslang_program_get_info_log(program));
        if is_linked {
            let mut options = glslang_spv_options_t {
                generate_debug_info: true,
                disable_optimizer: true,
                ..std::mem::zeroed()
            };
            glslang_program_set_source_file(program, input.stage, c"shader".as_ptr());
            glslang_program_SPIRV_generate_with_options(program, input.stage, &mut options);
            result.words = vec![0; glslang_program_SPIRV_get_size(program)];
            glslang_program_SPIRV_get(program, result.words.as_mut_ptr());
        }
    }
    result
}
