//! The values that follow the clock, the frame, the mouse and the camera.

use glam::{Mat4, Vec2, Vec3, Vec4, vec2, vec3, vec4};

use crate::{Camera, Convention};
use shaderscope_inspect::choices;

pub(crate) const TOWARDS_LIGHT: Vec3 = vec3(-0.267, 0.713, 0.648);

/// In fractions of the frame, from its top left.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Mouse {
    pub position: [f32; 2],
    /// Where the button went down, while it is held.
    pub pressed_at: Option<[f32; 2]>,
    /// Where the last drag began, and how far it got.
    pub last_drag: Option<[[f32; 2]; 2]>,
}

impl Default for Mouse {
    fn default() -> Self {
        Self { position: [0.5; 2], pressed_at: None, last_drag: None }
    }
}

/// What differs from one frame to the next.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Moment {
    pub size: [u32; 2],
    pub time: f64,
    pub mouse: Mouse,
}

impl Moment {
    /// The seconds that one frame is taken to last.
    pub const STEP: f64 = 1.0 / 60.0;
}

/// The units of the positions that we make up.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Space {
    /// Around the origin, seen through the orbit camera.
    World,
    Clip,
    /// From the top left.
    Pixels,
}

/// Everything that a made-up value may depend on.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Setting {
    pub(crate) moment: Moment,
    pub(crate) frame: u32,
    pub(crate) camera: Camera,
    pub(crate) convention: Convention,
    pub(crate) space: Space,
    /// The length of the shortest array that a count might refer to.
    pub(crate) element_count: usize,
}

choices! {
    Source {
        Time = "time", DeltaTime = "delta-time", Frame = "frame", Mouse = "mouse", Drag = "drag", Date = "date",
        Resolution = "resolution", Width = "width", Height = "height", Aspect = "aspect", TexelSize = "texel-size",
        Viewport = "viewport", ElementCount = "element-count",
        Model = "model", View = "view", Projection = "projection", ViewProjection = "view-projection",
        InverseView = "inverse-view", InverseProjection = "inverse-projection",
        InverseViewProjection = "inverse-view-projection", Identity = "identity",
        CameraPosition = "camera-position", CameraForward = "camera-forward", CameraRight = "camera-right",
        CameraUp = "camera-up",
        LightPosition = "light-position", TowardsLight = "towards-light", FromLight = "from-light",
        LightMatrix = "light-matrix",
        Colour = "color", Position = "position", Extent = "extent", FarCorner = "far-corner", Rectangle = "rectangle",
        Velocity = "velocity", Index = "index", Noise = "noise",
    }
}

/// A repeatable number in `0..1`.
pub(crate) fn noise(seed: u32) -> f32 {
    let mixed =
        (0..2).fold(seed.wrapping_add(0x9e37_79b9), |bits, _| (bits ^ bits >> 16).wrapping_mul(0x045d_9f3b));
    ((mixed ^ mixed >> 16) >> 8) as f32 / (1 << 24) as f32
}

impl Setting {
    /// For values that are compiled into a pipeline, and so cannot follow the frame.
    pub(crate) fn for_constants() -> Self {
        let moment = Moment { size: [512; 2], time: 0.0, mouse: Mouse::default() };
        Self {
            moment,
            frame: 0,
            camera: Camera::default(),
            convention: Convention::WebGpu,
            space: Space::Clip,
            element_count: 4,
        }
    }

    pub(crate) fn size(&self) -> Vec2 {
        vec2(self.moment.size[0] as f32, self.moment.size[1] as f32)
    }

    fn view(&self) -> Mat4 {
        if self.space == Space::World { self.camera.view() } else { Mat4::IDENTITY }
    }

    fn projection(&self) -> Mat4 {
        let (size, top) = (self.size(), self.convention.top());
        match self.space {
            Space::World => {
                self.convention.perspective(Camera::FIELD_OF_VIEW, size.x / size.y, Camera::NEAR, Camera::FAR)
            }
            Space::Clip => Mat4::IDENTITY,
            Space::Pixels => {
                Mat4::from_translation(vec3(-1.0, top, 0.5))
                    * Mat4::from_scale(vec3(2.0 / size.x, -2.0 * top / size.y, 0.001))
            }
        }
    }

    pub(crate) fn view_projection(&self) -> Mat4 {
        self.projection() * self.view()
    }

    /// The first of many things lies at the origin, and the rest around it.
    fn position(&self, element: Option<u32>) -> Vec3 {
        let Some(element) = element else { return Vec3::ZERO };
        let spot = Vec3::from_array([0, 1, 2].map(|axis| noise(element.wrapping_mul(3).wrapping_add(axis))));
        match self.space {
            Space::Pixels => (self.size() * (spot.truncate() * 0.65 + 0.03)).floor().extend(0.0),
            _ if element == 0 => Vec3::ZERO,
            Space::World => spot * 1.8 - 0.9,
            Space::Clip => (spot.truncate() * 1.6 - 0.8).extend(0.0),
        }
    }

    fn extent(&self) -> Vec3 {
        if self.space == Space::Pixels { (self.size() * 0.28).floor().extend(1.0) } else { Vec3::splat(0.2) }
    }

    fn pixel(&self, [x, y]: [f32; 2]) -> Vec2 {
        vec2(x, if self.convention.starts_at_bottom() { 1.0 - y } else { y }) * self.size()
    }
}

impl Source {
    pub(crate) fn moves(self) -> bool {
        matches!(self, Self::Time | Self::Frame | Self::Date)
    }

    pub(crate) fn is_mouse(self) -> bool {
        matches!(self, Self::Mouse | Self::Drag)
    }

    pub(crate) fn uses_camera(self) -> bool {
        self.projects()
            || matches!(
                self,
                Self::View | Self::InverseView | Self::InverseProjection | Self::InverseViewProjection
            )
            || matches!(self, Self::CameraPosition | Self::CameraForward | Self::CameraRight | Self::CameraUp)
    }

    pub(crate) fn projects(self) -> bool {
        matches!(self, Self::Projection | Self::ViewProjection | Self::LightMatrix)
    }

    pub fn is_matrix(self) -> bool {
        self.projects()
            || matches!(self, Self::Model | Self::View | Self::Identity)
            || matches!(self, Self::InverseView | Self::InverseProjection | Self::InverseViewProjection)
    }

    /// A vector or scalar is the first column. `element` counts array elements or instances.
    pub(crate) fn value(self, setting: &Setting, rows: usize, element: Option<u32>) -> Mat4 {
        let size = setting.size();
        let index = element.unwrap_or_default();
        let axis = |axis: Vec3| setting.camera.view().inverse().transform_vector3(axis).extend(0.0);
        let column = match self {
            Self::Model if setting.space == Space::World => {
                return Mat4::from_translation(setting.position(element) * 4.0);
            }
            Self::Model | Self::Identity => return Mat4::IDENTITY,
            Self::View => return setting.view(),
            Self::Projection => return setting.projection(),
            Self::ViewProjection => return setting.view_projection(),
            Self::InverseView => return setting.view().inverse(),
            Self::InverseProjection => return setting.projection().inverse(),
            Self::InverseViewProjection => return setting.view_projection().inverse(),
            Self::LightMatrix => {
                let view = glam::camera::rh::view::look_at_mat4(TOWARDS_LIGHT * 4.0, Vec3::ZERO, Vec3::Y);
                return setting.convention.perspective(Camera::FIELD_OF_VIEW, 1.0, 1.0, 10.0) * view;
            }
            Self::Time => Vec4::splat(setting.moment.time as f32),
            Self::DeltaTime => Vec4::splat(Moment::STEP as f32),
            Self::Frame => Vec4::splat(setting.frame as f32),
            Self::Mouse => {
                let (at, pressed) =
                    (setting.pixel(setting.moment.mouse.position), setting.moment.mouse.pressed_at);
                let pressed = pressed.map_or(Vec2::ZERO, |pressed| setting.pixel(pressed));
                vec4(at.x, at.y, pressed.x, pressed.y)
            }
            // As on Shadertoy: where the last drag ended and began, and zero before the first.
            Self::Drag => setting.moment.mouse.last_drag.map_or(Vec4::ZERO, |[start, end]| {
                let (start, end) = (setting.pixel(start), setting.pixel(end));
                vec4(
                    end.x,
                    end.y,
                    if setting.moment.mouse.pressed_at.is_some() { start.x } else { -start.x },
                    -start.y,
                )
            }),
            // A fixed day, so that a run can be repeated.
            Self::Date => vec4(2024.0, 5.0, 21.0, 36_600.0 + setting.moment.time as f32),
            Self::Resolution if rows == 4 => vec4(size.x, size.y, 1.0 / size.x, 1.0 / size.y),
            Self::Resolution => vec4(size.x, size.y, 1.0, 1.0),
            Self::Width => Vec4::splat(size.x),
            Self::Height => Vec4::splat(size.y),
            Self::Aspect => vec4(size.x / size.y, 1.0, 1.0, 1.0),
            Self::TexelSize => vec4(1.0 / size.x, 1.0 / size.y, size.x, size.y),
            Self::Viewport => vec4(0.0, 0.0, size.x, size.y),
            Self::ElementCount => Vec4::splat(setting.element_count as f32),
            Self::CameraPosition if setting.space == Space::World => setting.camera.position().extend(1.0),
            Self::CameraPosition => vec4(0.0, 0.0, setting.camera.distance as f32, 1.0),
            Self::CameraForward => axis(Vec3::NEG_Z),
            Self::CameraRight => axis(Vec3::X),
            Self::CameraUp => axis(Vec3::Y),
            Self::LightPosition => {
                (Mat4::from_rotation_y(index as f32 * 2.4).transform_vector3(TOWARDS_LIGHT) * 3.0).extend(1.0)
            }
            Self::TowardsLight => TOWARDS_LIGHT.extend(0.0),
            Self::FromLight => (-TOWARDS_LIGHT).extend(0.0),
            Self::Colour => {
                let hue = vec3(0.0, -0.33, -0.67) + 0.07 + index as f32 * 0.382;
                (hue.map(|turn| (turn * std::f32::consts::TAU).cos()) * 0.33 + 0.62).extend(1.0)
            }
            // In pixels, four numbers are a place and a size.
            Self::Position if rows == 4 && setting.space == Space::Pixels => {
                let (at, extent) = (setting.position(element), setting.extent());
                vec4(at.x, at.y, extent.x, extent.y)
            }
            Self::Position => setting.position(element).extend(1.0),
            Self::Extent => setting.extent().extend(setting.extent().y),
            Self::FarCorner => (setting.position(element) + setting.extent()).extend(1.0),
            // It reads as left, top, width, height and as left, top, right, bottom.
            Self::Rectangle if setting.space == Space::Pixels => {
                vec4(size.x * 0.1, size.y * 0.1, size.x * 0.8, size.y * 0.8).floor()
            }
            Self::Rectangle => vec4(0.1, 0.1, 0.8, 0.8),
            Self::Velocity => {
                (Vec3::from_array([7, 8, 9].map(|axis| noise(index.wrapping_mul(5).wrapping_add(axis))))
                    * 0.2
                    - 0.1)
                    .extend(0.0)
            }
            Self::Index => Vec4::splat(index as f32),
            Self::Noise => {
                Vec4::from_array([0, 1, 2, 3].map(|axis| noise(index.wrapping_mul(4).wrapping_add(axis))))
            }
        };
        Mat4::from_cols(column, Vec4::ZERO, Vec4::ZERO, Vec4::ZERO)
    }
}
