//! Each convention, on a picture that is not symmetric.

use crate::support::{Folder, assert_close, fragment};

/// A counter-clockwise triangle, with Y up, in the quarter where X and Y are positive.
const CORNER: &str = "@vertex fn place(@builtin(vertex_index) i: u32) -> @builtin(position) vec4f {
        var corners = array(vec2f(0.0, 0.0), vec2f(1.0, 0.0), vec2f(0.0, 1.0));
        return vec4f(corners[i], 0.5, 1.0); }
    @fragment fn paint(@builtin(position) at: vec4f, @builtin(front_facing) front: bool) -> @location(0) vec4f {
        return vec4f(at.y, at.z, f32(front), dpdy(at.y)); }";

#[test]
fn clip_space_pixel_origin_and_front_face() {
    let folder = Folder::with(CORNER);
    for (convention, row, expected) in [
        ("webgpu", 3, [3.5, 0.5, 1.0, 1.0]),
        ("bevy", 3, [3.5, 0.5, 1.0, 1.0]),
        ("d3d", 3, [3.5, 0.5, 0.0, 1.0]),
        ("vulkan", 4, [4.5, 0.5, 0.0, 1.0]),
        ("opengl", 3, [4.5, 0.75, 1.0, 1.0]),
    ] {
        let pixel = |row| {
            folder.run(&format!("--size 8x8 --convention {convention} --pixel 4,{row}"))["pixel"].take()
        };
        assert_close(&pixel(row), &expected);
        assert!(pixel(7 - row).is_null(), "{convention}");
    }
}

#[test]
fn a_mesh_is_upright_near_side_out_and_front_facing() {
    let folder = Folder::with(
        "@group(0) @binding(0) var<uniform> mvp: mat4x4f;
         struct Out { @builtin(position) clip: vec4f, @location(0) normal: vec3f }
         @vertex fn place(@location(0) position: vec3f, @location(1) normal: vec3f) -> Out { return Out(mvp * vec4f(position, 1.0), normal); }
         @fragment fn paint(in: Out, @builtin(front_facing) front: bool) -> @location(0) vec4f { return vec4f(in.normal, f32(front)); }",
    );
    let top = |convention| {
        folder.run(&format!("--size 64x64 --pixel 30,14 --convention {convention}"))["pixel"].take()
    };
    let expected: Vec<f64> = serde_json::from_value(top("webgpu")).unwrap();
    assert!(expected[1] > 0.5 && expected[2] > 0.0 && expected[3] == 1.0, "{expected:?}");
    for convention in ["vulkan", "d3d", "opengl", "bevy"] {
        assert_close(&top(convention), &expected);
    }
}

#[test]
fn a_texture_is_upright_from_either_origin() {
    let sample = "@group(0) @binding(0) var image: texture_2d<f32>;";
    let folder = Folder::with(&fragment(sample, "textureLoad(image, vec2u(at.xy), 0)"));
    image::RgbaImage::from_fn(1, 2, |_, y| [255 * (1 - y as u8), 0, 0, 255].into())
        .save(folder.path("top.png"))
        .unwrap();
    for convention in ["webgpu", "opengl"] {
        assert_close(
            &folder.run(&format!("--size 1x2 --texture image=top.png --pixel 0,0 --convention {convention}"))
                ["pixel"],
            &[1.0, 0.0, 0.0, 1.0],
        );
    }
}

#[test]
fn linear_colours_are_encoded_for_a_png() {
    let folder = Folder::with(&fragment("", "vec4f(0.5)"));
    let grey = |options: &str| folder.picture(&format!("--size 1x1 {options}"))[(0, 0)].0[0];
    assert_eq!(
        [
            grey(""),
            grey("--convention bevy"),
            grey("--color linear"),
            grey("--convention bevy --color encoded")
        ],
        [128, 188, 188, 128]
    );
}
