//! The orbit camera behind every made-up matrix.

use glam::{Mat4, Vec3};
use serde::{Deserialize, Serialize};

/// Looks at the origin. Angles are in degrees.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Camera {
    pub yaw: f64,
    pub pitch: f64,
    pub distance: f64,
}

impl Default for Camera {
    fn default() -> Self {
        Self { yaw: 30.0, pitch: 18.0, distance: 3.2 }
    }
}

impl Camera {
    pub(crate) const FIELD_OF_VIEW: f32 = std::f32::consts::FRAC_PI_4;
    pub(crate) const NEAR: f32 = 0.1;
    pub(crate) const FAR: f32 = 100.0;

    pub fn orbit(&mut self, yaw: f64, pitch: f64) {
        self.yaw = (self.yaw + yaw) % 360.0;
        self.pitch = (self.pitch + pitch).clamp(-89.0, 89.0);
    }

    pub fn approach(&mut self, factor: f64) {
        self.distance = (self.distance / factor).clamp(0.2, 80.0);
    }

    pub(crate) fn position(self) -> Vec3 {
        let (yaw, pitch) = (self.yaw.to_radians() as f32, self.pitch.to_radians() as f32);
        Vec3::new(yaw.sin() * pitch.cos(), pitch.sin(), yaw.cos() * pitch.cos()) * self.distance as f32
    }

    pub(crate) fn view(self) -> Mat4 {
        glam::camera::rh::view::look_at_mat4(self.position(), Vec3::ZERO, Vec3::Y)
    }
}
