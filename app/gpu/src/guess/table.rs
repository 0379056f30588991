//! The one table of defaults. The first rule that fits a name and a type wins.

use glam::{Mat4, Vec4};

use super::{Name, Setting, Source};
use crate::Camera;
use crate::data::Leaf;
use crate::mesh::pulled_vertex;
use shaderscope_inspect::Choice;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Guess {
    Follows(Source),
    /// What we took it for, and its value.
    Fixed(&'static str, [f32; 4]),
    /// A column of a matrix that is declared as separate vectors.
    Column(Source, usize),
    /// A part of each vertex of a sphere, for a shader that reads its vertices from a buffer.
    Pulled(VertexPart),
    /// A colour in the four bytes of an integer.
    PackedColour,
    /// Bevy's 3x3 identity, with its nine numbers in a `mat2x4` and a scalar.
    PackedIdentity,
    /// Nothing in the name told us.
    Unknown,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum VertexPart {
    Position,
    Normal,
    Uv,
}

impl Guess {
    pub(crate) const ZERO: Self = Self::Fixed("zero", [0.0; 4]);

    pub(crate) const INITIALISER: &str = "initialiser";
    pub(crate) const PALE: Self = Self::Fixed("pale color", [1.0, 0.93, 0.85, 1.0]);

    /// Colours and places that stand side by side differ, so that a gradient or a line between them shows.
    pub(crate) fn varied(self, element: Option<u32>, earlier: impl Iterator<Item = Self>) -> Option<u32> {
        let twins = || earlier.filter(|&other| other == self).count() as u32;
        match (self, element) {
            (Self::Follows(Source::Colour), _) => Some(element.unwrap_or(0).wrapping_add(twins())),
            (Self::Follows(Source::Position), Some(element)) => Some(element.wrapping_add(twins() * 101)),
            _ => element,
        }
    }

    pub(crate) fn label(self) -> &'static str {
        match self {
            Self::Follows(source) => source.name(),
            Self::Fixed(label, _) => label,
            Self::Column(..) => "matrix column",
            Self::Pulled(_) => "sphere",
            Self::PackedColour => "packed color",
            Self::PackedIdentity => "identity",
            Self::Unknown => "by type",
        }
    }

    pub(crate) fn source(self) -> Option<Source> {
        if let Self::Follows(source) = self { Some(source) } else { None }
    }

    /// By columns.
    pub(crate) fn value(self, setting: &Setting, leaf: Leaf, element: Option<u32>) -> [[f64; 4]; 4] {
        let column = |values| Mat4::from_cols(Vec4::from_array(values), Vec4::ZERO, Vec4::ZERO, Vec4::ZERO);
        let matrix = match self {
            Self::Follows(Source::Colour) if !leaf.is_float() => {
                Source::Colour.value(setting, leaf.rows, element) * 255.0
            }
            Self::Follows(source) => source.value(setting, leaf.rows, element),
            Self::Column(source, index) => column(source.value(setting, 4, element).col(index).to_array()),
            Self::Pulled(part) => {
                let vertex = pulled_vertex(element.unwrap_or(0));
                column(
                    match part {
                        VertexPart::Position => vertex.position.extend(1.0),
                        VertexPart::Normal => vertex.normal.extend(0.0),
                        VertexPart::Uv => vertex.uv.extend(0.0).extend(0.0),
                    }
                    .to_array(),
                )
            }
            Self::Fixed(_, values) => column(values),
            // Opaque whichever end holds alpha.
            Self::PackedColour => {
                return [[[0xffd0_e8ff_u32, 0xffe0_90ff, 0xffff_c0ff][element.unwrap_or(0) as usize % 3].into();
                    4]; 4];
            }
            Self::PackedIdentity => Mat4::from_cols(Vec4::X, Vec4::X, Vec4::ZERO, Vec4::ZERO),
            Self::Unknown if leaf.columns > 1 => Mat4::IDENTITY,
            Self::Unknown if !leaf.is_float() => column([1.0; 4]),
            Self::Unknown if leaf.rows > 2 => Source::Colour.value(setting, leaf.rows, element),
            Self::Unknown => column([0.5; 4]),
        };
        matrix.to_cols_array_2d().map(|column| column.map(f64::from))
    }
}

/// The types that a rule is for.
#[derive(Clone, Copy)]
enum For {
    Any,
    Matrix,
    Scalar,
    Float,
    Floats,
    Integer,
    Integers,
    Vector,
    Vec2,
    Vec3Or4,
    Vec4,
    /// A vector inside an array, or an attribute of an instance.
    ElementVector,
    ElementScalar,
}

impl For {
    fn accepts(self, leaf: Leaf, is_element: bool) -> bool {
        let rows = if leaf.columns == 1 { leaf.rows } else { 0 };
        match self {
            Self::Matrix => rows == 0,
            Self::Any => rows > 0,
            Self::Scalar => rows == 1,
            Self::Float => rows == 1 && leaf.is_float(),
            Self::Floats => rows > 0 && leaf.is_float(),
            Self::Integer => rows == 1 && !leaf.is_float(),
            Self::Integers => rows > 0 && !leaf.is_float(),
            Self::Vector => rows > 1,
            Self::Vec2 => rows == 2,
            Self::Vec3Or4 => rows > 2 && leaf.is_float(),
            Self::Vec4 => rows == 4,
            Self::ElementVector => rows > 1 && is_element,
            Self::ElementScalar => rows == 1 && is_element,
        }
    }
}

const fn all(label: &'static str, value: f32) -> Guess {
    Guess::Fixed(label, [value; 4])
}

const fn grey(label: &'static str, value: f32) -> Guess {
    Guess::Fixed(label, [value, value, value, 1.0])
}

/// See [`Name::matches`] for the patterns.
#[rustfmt::skip]
const RULES: &[(For, &str, Guess)] = {
    use For::*;
    use Guess::{Fixed, Follows as F, PackedColour};
    use Source as S;
    &[
        (Matrix, "joint bone skin pose normal *color *colour uv texture tex yuv rotation", F(S::Identity)),
        (Matrix, "^light+!model+!world ^shadow ^cascade light+from", F(S::LightMatrix)),
        (Matrix, "*inv+*view+*proj *inv+vp *inv+mvp *inv+*cam+*proj *inv+*clip unproject", F(S::InverseViewProjection)),
        (Matrix, "*inv+*proj", F(S::InverseProjection)),
        (Matrix, "*inv+*view *inv+*cam", F(S::InverseView)),
        (Matrix, "*inv", F(S::Identity)),
        (Matrix, "*view+*proj *mvp vp pv wvp pvm *cam+*proj *model+*proj", F(S::ViewProjection)),
        (Matrix, "*proj *persp *ortho =p", F(S::Projection)),
        (Matrix, "*view mv =v look", F(S::View)),
        (Matrix, "model world object local instance =m", F(S::Model)),

        (Any, "pad padding+!left+!top unused reserved dummy", Guess::ZERO),
        (Floats, "^grading+exposure ^grading+lift", Guess::ZERO),
            (Floats, "^grading+gamma", all("one", 1.0)),
            (Vec4, "i+mouse", F(S::Drag)),
        (Vec4, "date", F(S::Date)),
        (Floats, "frame+rate fps", all("frame rate", 60.0)),
        (Floats, "sample+rate", all("sample rate", 44100.0)),
        (Vector, "channel+resolution tex+resolution", Fixed("texture size", [256.0, 256.0, 1.0, 1.0])),
        (Floats, "delta+time dt =delta timestep time+step frame+time delta+seconds =deltat delta+t", F(S::DeltaTime)),
        (Any, "time+scale time+speed lifetime life duration", all("duration", 1.0)),
        (Any, "start+time spawn+time time+offset", Guess::ZERO),
        (Floats, "time =t seconds elapsed clock secs millis", F(S::Time)),
        (Scalar, "frame+!size+!width+!height+!rate tick =time", F(S::Frame)),
        (Vector, "mouse cursor+!color+!size pointer", F(S::Mouse)),
        (Floats, "texel inv+size inverse+size inv+resolution inverse+resolution rcp pixel+step", F(S::TexelSize)),
        (Vec2, "pixel+size", F(S::TexelSize)),
        (Floats, "aspect", F(S::Aspect)),
        (Vec4, "viewport+!size scissor clip+rect clip+bounds content+mask", F(S::Viewport)),
        (Vec4, "uv+rect tex+rect uv+bounds tex+coords src+rect source+rect crop =uv =uvs src+uv uv+offset+scale", Fixed("whole texture", [0.0, 0.0, 1.0, 1.0])),
        (Vec4, "uv+transform scale+offset scale+bias tiling", Fixed("scale and offset", [1.0, 1.0, 0.0, 0.0])),
        (Vec4, "rect bounds bbox+!min+!max aabb+!min+!max quad", F(S::Rectangle)),
        (Vec4, "affine transform", Fixed("identity", [1.0, 0.0, 0.0, 1.0])),
        (Vector, "uv+min uv+offset uv+origin uv+top tex+min tex+top atlas+pos atlas+offset uv+start uv+pos", Guess::ZERO),
        (Vector, "uv+max uv+size uv+scale uv+bottom tex+max tex+bottom atlas+scale uv+end", all("whole texture", 1.0)),
        (Vector, "resolution res screen+!pos+!offset+!origin viewport+!pos+!offset+!origin window canvas surface+size target+size", F(S::Resolution)),
        (ElementVector, "size extent dim dims dimension wh", F(S::Extent)),
        (Vector, "tile+size cell+size glyph+size block+size grid+size", all("cell size", 16.0)),
        (Vector, "size dim dims dimension extent", F(S::Resolution)),
        (Any, "line+width stroke+width border+width outline+width thickness =border =stroke+!color", all("line width", 2.0)),
        (Scalar, "cell+width cell+height tile+width tile+height", all("cell size", 16.0)),
        (ElementScalar, "width height =w =h", F(S::Extent)),
        (Scalar, "width =w resolution+x res+x size+x screen+x screen+w viewport+w", F(S::Width)),
        (Scalar, "height+!scale =h resolution+y res+y size+y screen+y screen+h viewport+h", F(S::Height)),
        (Scalar, "resolution", F(S::Width)),

        (Float, "*near", all("near plane", Camera::NEAR)),
        (Float, "far zfar max+dist fog+end", all("far plane", Camera::FAR)),
        (Float, "*fov", all("field of view", Camera::FIELD_OF_VIEW)),
        (Vec3Or4, "ambient", grey("ambient light", 0.12)),
        (Float, "ambient", all("ambient light", 0.15)),
        (Vec3Or4, "^directional+*col", Fixed("sunlight", [2.6, 2.5, 2.3, 1.0])),
        (Vec3Or4, "^light+*dir ^sun+*dir to+light to+sun", F(S::TowardsLight)),
        (Vec3Or4, "^light+*pos ^sun+*pos =light =sun", F(S::LightPosition)),
        (Vec3Or4, "sky+*col", Fixed("sky color", [0.45, 0.62, 0.88, 1.0])),
        (Vec3Or4, "ground+*col", Fixed("ground color", [0.3, 0.26, 0.2, 1.0])),
        (Vec3Or4, "^light+*col ^sun+*col ^light+diffuse radiance ^light+intensity", Fixed("light color", [1.0, 0.96, 0.9, 1.0])),
        (Floats, "^light+range ^light+radius ^light+distance", all("light range", 20.0)),
        (Float, "^light+linear ^light+quadratic", all("attenuation", 0.02)),
        (Vec3Or4, "forward front ^camera+*dir cam+*dir view+*dir look+*dir", F(S::CameraForward)),
        (Vec3Or4, "right", F(S::CameraRight)),
        (Vec3Or4, "up", F(S::CameraUp)),
        (Vec3Or4, "target look+at", Guess::ZERO),
        (Vec3Or4, "eye ^camera+*pos *cam+*pos ^view+*pos ^camera+origin =camera viewer ray+origin", F(S::CameraPosition)),

        (Vec3Or4, "emissi emit", grey("no emission", 0.0)),
        (Vec3Or4, "specular", grey("specular color", 0.5)),
        (Vec3Or4, "tint multipl modulate factor white", grey("white", 1.0)),
        (Vec3Or4, "background bg clear shadow+*col", Fixed("background", [0.08, 0.1, 0.16, 1.0])),
        (Vec3Or4, "sky fog zenith horizon", Fixed("sky color", [0.45, 0.62, 0.88, 1.0])),
        (Vec3Or4, "*color *colour col rgb rgba albedo diffuse palette fg foreground fill", F(S::Colour)),
        (Vector, "*color *colour rgba", F(S::Colour)),
        (Integer, "*color+!mode+!space+!type+!count+!index+!offset *colour+!mode rgba fg bg", PackedColour),
        (Float, "white", all("one", 1.0)),
        (Floats, "reflectance", all("reflectance", 0.5)),
        (Floats, "transmission clearcoat anisotropy", Guess::ZERO),
        (Floats, "rough", all("roughness", 0.45)),
        (Floats, "metal", all("metalness", 0.1)),
        (Floats, "shin gloss specular+power specular+exp", all("shininess", 32.0)),
        (Floats, "ior refract", all("index of refraction", 1.5)),
        (Floats, "gamma", all("gamma", 2.2)),
        (Floats, "cutoff threshold knee", all("threshold", 0.3)),
        (Floats, "bias eps epsilon tolerance", all("bias", 0.002)),
        (Floats, "fog density", all("density", 0.05)),
        (Floats, "sigma blur spread", all("blur", 4.0)),
        (Floats, "corner border+radi", all("corner radius", 8.0)),

        (Integers, "mode flag type kind index idx id enable disable use has is debug flip invert offset base start first \
                    layer level lod mip channel format option mask slot variant", Guess::ZERO),
        (Integer, "clip+num clip+count ^clip+=count rect+lights ^cluster+data ^probes+count offsets+counts", Guess::ZERO),
        (Integer, "light+count light+num lights+!rect", all("light count", 1.0)),
        (Integer, "iter steps", all("iterations", 64.0)),
        (Integer, "samples sample+count octave bounce taps radius kernel passes", all("samples", 4.0)),
        (Integer, "=m =k rows cols columns dim stride", all("dimension", 16.0)),
        (Integer, "count num len length size =n total elements particles capacity", F(S::ElementCount)),
        (Any, "seed random rand rng", all("seed", 7.0)),
        (Vec4, "rotation quat orientation rot", Fixed("no rotation", [0.0, 0.0, 0.0, 1.0])),
        (Floats, "angle rotation rot phase hue lod mip level mode flag enable flip invert debug type kind index is use has", Guess::ZERO),
        (Vec2, "*dir axis", Fixed("direction", [1.0, 0.0, 0.0, 0.0])),
        (Vec3Or4, "normal *dir axis", Fixed("direction", [0.0, 1.0, 0.0, 0.0])),
        (Vector, "vel velocity", F(S::Velocity)),
        (ElementVector, "max end bottom+right p+b to", F(S::FarCorner)),
        (ElementVector, "*pos center centre origin offset translat location min start top+left from xy point", F(S::Position)),
        (ElementScalar, "=x =y left top", F(S::Position)),
        (ElementScalar, "radius size", F(S::Extent)),
        (Floats, "*pos center centre origin offset translat shift pan scroll jitter min =x =y =z left top depth", Guess::ZERO),
        (Floats, "scale zoom exposure intensity strength gain opacity alpha brightness contrast saturation factor \
                  multipl speed mass max power ratio dpi occlusion ao weight radius size amplitude", all("one", 1.0)),
        (Floats, "freq", all("frequency", 4.0)),
        (Floats, "step stride", all("step", 0.1)),
    ]
};

pub(crate) fn guess(name: &Name, leaf: Leaf, is_element: bool) -> Guess {
    let by_rule = |name: &Name| {
        let rule = RULES
            .iter()
            .find(|(types, patterns, _)| types.accepts(leaf, is_element) && name.matches(patterns));
        rule.map(|&(_, _, guess)| guess)
    };
    // `time.value` is told by what it is a member of.
    let is_bland = name.matches("=value =values =data =val =inner =matrix =mat =m =v =member =items");
    if name.matches("transpose+local transpose+model")
        && name.words().last().is_some_and(|last| last.len() == 1)
    {
        return Guess::PackedIdentity;
    }
    let between_spaces = (leaf.columns > 1).then(|| between_spaces(name)).flatten();
    let outer = || is_bland.then(|| by_rule(&name.outer())).flatten();
    between_spaces.or_else(|| by_rule(name)).or_else(outer).unwrap_or(Guess::Unknown)
}

/// Vectors named like `model_matrix_2`, which follow one another in the order of their columns.
pub(crate) fn matrix_column<'a>(
    identifier: &str,
    leaf: Leaf,
    earlier: impl Iterator<Item = &'a str>,
) -> Option<Guess> {
    let name = Name::new(identifier);
    let is_numbered = identifier.ends_with(|c: char| c.is_ascii_digit())
        || name.words().last().is_some_and(|last| last.len() == 1);
    let is_matrix = name.matches("matrix mat mtx transform+!uv model+!*pos+!norm row column =m");
    let stem = identifier.get(..identifier.len().checked_sub(1)?)?;
    let index = earlier.filter(|other| other.len() == identifier.len() && other.starts_with(stem)).count();
    let source = if name.matches("normal") { Source::Identity } else { Source::Model };
    (is_numbered && is_matrix && leaf.rows > 1 && leaf.columns == 1)
        .then_some(Guess::Column(source, index % 4))
}

/// Matrices named like `clip_from_world` or `objectToView`.
fn between_spaces(name: &Name) -> Option<Guess> {
    let words = name.words();
    let link = words.iter().position(|word| word == "from" || word == "to")?;
    // The model matrix is the identity, so local space is world space.
    let space = |words: &[String]| {
        words.iter().find_map(|word| match word.as_str() {
            "local" | "object" | "model" | "mesh" | "world" => Some(0),
            "view" | "camera" | "eye" => Some(1),
            "clip" | "projection" | "ndc" | "screen" => Some(2),
            _ => None,
        })
    };
    let (before, after) = (space(&words[..link])?, space(&words[link..])?);
    Some(Guess::Follows(match if words[link] == "to" { (before, after) } else { (after, before) } {
        (0, 1) => Source::View,
        (0, 2) => Source::ViewProjection,
        (1, 2) => Source::Projection,
        (1, 0) => Source::InverseView,
        (2, 0) => Source::InverseViewProjection,
        (2, 1) => Source::InverseProjection,
        _ => Source::Identity,
    }))
}
