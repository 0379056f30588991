//! Which way is up, and the other things that graphics APIs disagree on.

use glam::Mat4;
use glam::camera::rh::proj;
use shaderscope_inspect::Home;

use shaderscope_inspect::choices;

choices! {
    Convention { WebGpu = "webgpu", Vulkan = "vulkan", D3d = "d3d", OpenGl = "opengl", Bevy = "bevy" }
}

choices! {
    /// What the shader's output means. Linear colours are encoded as sRGB to be shown.
    Colour { Linear = "linear", Encoded = "encoded" }
}

impl Convention {
    pub(crate) fn of(home: Home) -> Self {
        match home {
            Home::WebGpu => Self::WebGpu,
            Home::Vulkan => Self::Vulkan,
            Home::Direct3D => Self::D3d,
            Home::OpenGl | Home::Shadertoy => Self::OpenGl,
            Home::Bevy => Self::Bevy,
        }
    }

    pub(crate) fn colour(self) -> Colour {
        if self == Self::Bevy { Colour::Linear } else { Colour::Encoded }
    }

    /// Whether row 0 of a frame or texture is its bottom. Such frames are drawn upside down and
    /// turned over when read, so that positions and derivatives come out right by themselves.
    pub(crate) fn starts_at_bottom(self) -> bool {
        self == Self::OpenGl
    }

    pub(crate) fn negates_clip_y(self) -> bool {
        matches!(self, Self::Vulkan | Self::OpenGl)
    }

    pub(crate) fn has_signed_clip_depth(self) -> bool {
        self == Self::OpenGl
    }

    pub(crate) fn reverses_depth(self) -> bool {
        self == Self::Bevy
    }

    /// The clip-space Y of the picture's top edge.
    pub(crate) fn top(self) -> f32 {
        if self == Self::Vulkan { -1.0 } else { 1.0 }
    }

    /// Whether a front face is clockwise in the finished picture.
    pub(crate) fn winds_clockwise(self) -> bool {
        self == Self::D3d
    }

    pub(crate) fn front_face(self) -> wgpu::FrontFace {
        if self.winds_clockwise() == self.starts_at_bottom() {
            wgpu::FrontFace::Ccw
        } else {
            wgpu::FrontFace::Cw
        }
    }

    pub(crate) fn perspective(self, field_of_view: f32, aspect: f32, near: f32, far: f32) -> Mat4 {
        match self {
            Self::WebGpu | Self::D3d => proj::directx::perspective(field_of_view, aspect, near, far),
            Self::Vulkan => proj::vulkan::perspective(field_of_view, aspect, near, far),
            Self::OpenGl => proj::opengl::perspective(field_of_view, aspect, near, far),
            Self::Bevy => proj::directx::perspective_infinite_reverse(field_of_view, aspect, near),
        }
    }
}
