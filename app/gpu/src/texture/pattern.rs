//! Made-up pictures, chosen by a texture's name.

use std::f32::consts::{PI, TAU};

use glam::{Vec2, Vec3, Vec4, vec2, vec3};

use crate::guess::{Name, TOWARDS_LIGHT, noise};
use shaderscope_inspect::choices;

choices! {
    Pattern {
        Landscape = "landscape", Sky = "sky", Normals = "normal map", Noise = "noise", Height = "height map",
        Material = "material map", Glyphs = "glyphs", Identity = "identity table", Ramp = "ramp", Cloud = "cloud",
        Matcap = "matcap", Depth = "depth", Grey = "grey", White = "white", Black = "black", Zero = "zero",
    }
}

impl Pattern {
    pub(crate) fn for_name(name: &Name, is_volume: bool) -> Self {
        const BY_NAME: [(&str, Pattern); 13] = [
            ("noise random dither", Pattern::Noise),
            ("shadow ao ssao occlusion *mask white", Pattern::White),
            ("normal norm bump nrm", Pattern::Normals),
            ("metal rough orm specular gloss brdf", Pattern::Material),
            ("emissi", Pattern::Black),
            ("matcap", Pattern::Matcap),
            ("env environment sky skybox skydome equirect panorama irradiance hdri", Pattern::Sky),
            ("height displace terrain", Pattern::Height),
            ("depth", Pattern::Depth),
            ("font glyph sdf msdf", Pattern::Glyphs),
            ("lut", Pattern::Identity),
            ("ramp gradient palette colormap", Pattern::Ramp),
            ("chroma cb cr cbcr uv+plane u+plane v+plane uv+tex+!color", Pattern::Grey),
        ];
        match BY_NAME.iter().find(|(patterns, _)| name.matches(patterns)) {
            Some((_, Self::Identity)) if !is_volume => Self::Ramp,
            Some(&(_, pattern)) => pattern,
            None if is_volume => Self::Cloud,
            None => Self::Landscape,
        }
    }

    /// Whether a digit in a corner can show the layer and the mip level without spoiling the data.
    pub(super) fn takes_labels(self) -> bool {
        matches!(self, Self::Landscape | Self::Sky | Self::Cloud)
    }

    /// `at` runs from 0 to 1 from the top left. `seed` differs for every texel.
    pub(super) fn colour(self, at: Vec3, seed: u32) -> Vec4 {
        let uv = at.truncate();
        let waves = uv * TAU * 6.0;
        let rgb = match self {
            Self::Landscape => landscape(uv),
            Self::Sky => sky(direction_on_panorama(uv)),
            Self::Normals => vec3(waves.x.sin() * 0.25, waves.y.sin() * 0.25, 1.0).normalize() * 0.5 + 0.5,
            Self::Noise => {
                return Vec4::from_array([0, 1, 2, 3].map(|channel| noise(seed.wrapping_mul(4) + channel)));
            }
            Self::Height => Vec3::splat(0.3 + 0.2 * (uv.x * TAU * 2.0).sin() * (uv.y * TAU).cos()),
            Self::Material => vec3(1.0, if is_dark_square(uv * 8.0) { 0.45 } else { 0.8 }, 0.2),
            Self::Glyphs => {
                return Vec4::splat(f32::from(is_in_digit(
                    (uv.x * 4.0) as u32 + (uv.y * 3.0) as u32 * 4,
                    (uv * vec2(4.0, 3.0)).fract() * 1.4 - 0.2,
                )));
            }
            Self::Identity => at,
            Self::Ramp => {
                (vec3(0.0, 0.15, 0.3) + uv.x * 0.7 + 0.45).map(|turn| (turn * TAU).cos()) * 0.45 + 0.5
            }
            Self::Cloud => {
                let density = (1.2 - at.distance(Vec3::splat(0.5)) * 2.4
                    + 0.15 * (waves.x.sin() * (at.z * 25.0).sin()))
                .clamp(0.0, 1.0);
                return ((at * 0.6 + 0.4) * (density * 0.8 + 0.2)).extend(density);
            }
            Self::Depth => {
                Vec3::splat((0.5 + uv.distance(vec2(0.4, 0.45)).powi(2) * 4.0).min(0.98 - 0.2 * uv.y))
            }
            Self::Matcap => {
                let across = (uv * 2.0 - 1.0) * vec2(1.0, -1.0);
                let normal = across.extend((1.0 - across.length_squared()).max(0.0).sqrt());
                Vec3::splat(0.2 + 0.7 * normal.dot(TOWARDS_LIGHT).max(0.0))
            }
            Self::Grey => Vec3::splat(0.5),
            Self::White => Vec3::ONE,
            Self::Black => Vec3::ZERO,
            Self::Zero => return Vec4::ZERO,
        };
        rgb.extend(1.0)
    }
}

fn is_dark_square(at: Vec2) -> bool {
    (at.x.floor() + at.y.floor()) as i32 & 1 == 0
}

/// The sun is at the top left and the colour bars at the bottom, so any flip or turn shows.
fn landscape(uv: Vec2) -> Vec3 {
    const HORIZON: f32 = 0.6;
    let ridge =
        |height: f32, phase: f32| HORIZON - height * (1.0 - ((uv.x * 2.5 + phase).fract() * 2.0 - 1.0).abs());
    if uv.y > 0.92 {
        let bars = [
            Vec3::X,
            Vec3::Y,
            Vec3::Z,
            vec3(0.0, 1.0, 1.0),
            vec3(1.0, 0.0, 1.0),
            vec3(1.0, 1.0, 0.0),
            Vec3::ONE,
            Vec3::ZERO,
        ];
        bars[(uv.x * 8.0) as usize % 8] * 0.8 + 0.1
    } else if uv.y > HORIZON {
        let nearness = uv.y - HORIZON + 0.12;
        if is_dark_square(vec2((uv.x - 0.5) * 2.5, 1.2) / nearness) {
            vec3(0.2, 0.42, 0.36)
        } else {
            vec3(0.85, 0.84, 0.72)
        }
    } else if uv.y > ridge(0.12, 0.4) {
        vec3(0.24, 0.22, 0.42)
    } else if uv.y > ridge(0.1 + 0.2 * uv.x, 0.05) {
        vec3(0.48, 0.4, 0.6)
    } else if uv.distance(vec2(0.26, 0.24)) < 0.1 {
        vec3(1.0, 0.97, 0.8)
    } else {
        vec3(0.2, 0.45, 0.85).lerp(vec3(1.0, 0.68, 0.45), (uv.y / HORIZON).powi(2))
    }
}

pub(super) fn sky(direction: Vec3) -> Vec3 {
    let haze = vec3(0.86, 0.88, 0.9);
    let across = vec2(direction.x, direction.z) / (direction.y.abs() + 0.05);
    let hills = 0.03 + 0.03 * (direction.x * 9.0).sin() * (direction.z * 7.0 + 1.0).cos();
    if direction.y < 0.0 {
        let ground =
            if is_dark_square(across * 2.0) { vec3(0.28, 0.36, 0.24) } else { vec3(0.36, 0.43, 0.28) };
        return haze.lerp(ground, (0.5 - direction.y * 3.0).min(1.0));
    } else if direction.y < hills {
        return vec3(0.45, 0.53, 0.6);
    }
    let clouds = ((across.x * 1.3 + (across.y * 1.7).sin()).sin() * (across.y * 1.1 + 0.7).sin() - 0.35)
        .clamp(0.0, 0.6);
    let sun = ((direction.dot(TOWARDS_LIGHT) - 0.975) * 55.0).clamp(0.0, 1.0).powi(3);
    haze.lerp(vec3(0.16, 0.38, 0.82), direction.y.sqrt())
        .lerp(Vec3::ONE, clouds)
        .lerp(vec3(1.0, 0.98, 0.9), sun)
}

fn direction_on_panorama(uv: Vec2) -> Vec3 {
    let (around, down) = ((uv.x - 0.5) * TAU, uv.y * PI);
    vec3(around.cos() * down.sin(), down.cos(), around.sin() * down.sin())
}

pub(super) fn place_on_panorama(direction: Vec3) -> Vec2 {
    vec2(direction.z.atan2(direction.x) / TAU + 0.5, direction.y.acos() / PI)
}

/// The faces are +X, -X, +Y, -Y, +Z, -Z.
pub(super) fn direction_on_cube(face: u32, uv: Vec2) -> Vec3 {
    let Vec2 { x: u, y: v } = uv * 2.0 - 1.0;
    let faces = [[1.0, -v, -u], [-1.0, -v, u], [u, 1.0, v], [u, -1.0, -v], [u, -v, 1.0], [-u, -v, -1.0]];
    Vec3::from_array(faces[face as usize % 6]).normalize()
}

/// Whether a point of the unit square lies on the last digit of `number`.
pub(super) fn is_in_digit(number: u32, at: Vec2) -> bool {
    // Five rows of three dots, one octal digit a row.
    const DIGITS: [u16; 10] =
        [0o75557, 0o26227, 0o71747, 0o71717, 0o55711, 0o74717, 0o74757, 0o71111, 0o75757, 0o75717];
    let is_inside = at.min_element() >= 0.0 && at.max_element() < 1.0;
    is_inside && DIGITS[number as usize % 10] >> (14 - (at.y * 5.0) as u32 * 3 - (at.x * 3.0) as u32) & 1 == 1
}
