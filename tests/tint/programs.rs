//! Makes a WGSL program from a seed, to try the uniformity analysis on.
//!
//! A program has few operations that need uniformity and few values that vary, so that its verdict
//! hangs on single rules. Every value is a `u32`.

const DECLARATIONS: &str = "\
struct Pair { first: u32, rest: array<u32, 2> }
struct Alike { @builtin(workgroup_id) group: vec3u, @builtin(num_workgroups) groups: vec3u }
struct Mixed { @builtin(workgroup_id) group: vec3u, @builtin(local_invocation_id) own: vec3u }
@group(0) @binding(0) var<uniform> settings: vec4u;
@group(0) @binding(1) var<storage> table: array<u32>;
@group(0) @binding(2) var<storage, read_write> results: array<u32>;
@group(0) @binding(3) var<storage, read_write> counter: atomic<u32>;
@group(0) @binding(4) var picture: texture_2d<f32>;
@group(0) @binding(5) var depths: texture_depth_2d;
@group(0) @binding(6) var smoothly: sampler;
@group(0) @binding(7) var nearer: sampler_comparison;
@group(0) @binding(8) var canvas: texture_storage_2d<r32uint, read_write>;
@group(0) @binding(9) var stencil: texture_storage_2d<r32uint, read>;
override level = 2u;
var<private> note: u32;
var<private> lent: u32;
var<workgroup> tile: array<u32, 2>;
";

/// In a template, `#` is any value and `?` any condition.
const NEUTRAL: &[&str] = &[
    "(# + #)",
    "(# ^ #)",
    "min(#, #)",
    "select(#, #, ?)",
    "u32(?)",
    "vec2u(#, #).x",
    "array(#, #)[# % 2u]",
    "table[#]",
    "textureLoad(stencil, vec2u(#)).x",
    "u32(textureSampleLevel(picture, smoothly, vec2f(f32(#)), 0.0).x)",
    "u32(textureGather(0, picture, smoothly, vec2f(f32(#))).x)",
];
const UNIFORM: &[&str] = &[
    "1u",
    "3u",
    "settings.x",
    "settings.y",
    "level",
    "arrayLength(&results)",
    "textureDimensions(canvas).x",
];
const VARYING: &[&str] = &[
    "note",
    "results[0]",
    "atomicLoad(&counter)",
    "atomicAdd(&counter, 1u)",
    "textureLoad(canvas, vec2u()).x",
];
const DERIVATIVES: &[&str] = &[
    "u32(dpdx(f32(#)))",
    "u32(fwidthFine(f32(#)))",
    "u32(textureSample(picture, smoothly, vec2f(f32(#))).x)",
    "u32(textureSampleBias(picture, smoothly, vec2f(), f32(#)).x)",
    "u32(textureSampleCompare(depths, nearer, vec2f(), f32(#)))",
];
const SUBGROUP_OPERATIONS: &[&str] = &[
    "subgroupAdd(#)",
    "subgroupMax(#)",
    "u32(subgroupAny(?))",
    "subgroupBallot(?).x",
    "subgroupBroadcast(#, 1)",
    "subgroupBroadcastFirst(#)",
    "u32(subgroupElect())",
    "subgroupExclusiveAdd(#)",
    "subgroupShuffle(#, # % 4u)",
    "subgroupShuffleUp(#, # % 4u)",
    "subgroupShuffleXor(#, # % 4u)",
    "quadBroadcast(#, 2u)",
    "quadSwapX(#)",
];
const BARRIERS: &[&str] = &["workgroupBarrier();", "storageBarrier();", "textureBarrier();"];

#[derive(Clone, Copy, PartialEq)]
enum Shape {
    Scalar,
    Vector,
    Array,
    Pair,
}

impl Shape {
    const ALL: [Self; 6] = [Self::Scalar, Self::Scalar, Self::Scalar, Self::Vector, Self::Array, Self::Pair];

    fn name(self) -> &'static str {
        match self {
            Self::Scalar => "u32",
            Self::Vector => "vec2u",
            Self::Array => "array<u32, 2>",
            Self::Pair => "Pair",
        }
    }

    fn constructor(self) -> &'static str {
        match self {
            Self::Scalar => "#",
            Self::Vector => "vec2u(#, 1u)",
            Self::Array => "array(2u, #)",
            Self::Pair => "Pair(#, array(1u, 2u))",
        }
    }

    /// The ways to a scalar inside it.
    fn accessors(self) -> &'static [&'static str] {
        match self {
            Self::Scalar => &[""],
            Self::Vector => &[".x", ".y"],
            Self::Array => &["[0]", "[# % 2u]"],
            Self::Pair => &[".first", ".rest[1]", ".rest[# % 2u]"],
        }
    }
}

/// A variable, or what a pointer points to.
#[derive(Clone)]
struct Place {
    text: String,
    shape: Shape,
    /// Places with one root may not go to one call.
    root: usize,
}

#[derive(Clone, Copy, PartialEq)]
enum Parameter {
    Value,
    Pointer(Shape),
    PrivatePointer,
}

#[derive(Clone)]
struct Function {
    name: String,
    parameters: Vec<Parameter>,
    has_result: bool,
}

#[derive(Clone, Copy, Default)]
struct Exits {
    may_break: bool,
    may_continue: bool,
    may_return: bool,
}

#[derive(Default)]
struct Writer {
    state: u64,
    is_fragment: bool,
    has_subgroups: bool,
    has_filters: bool,
    /// How often a leaf varies, in percent.
    variety: usize,
    /// How many more operations may need uniformity.
    demands: usize,
    names: usize,
    functions: Vec<Function>,
    has_result: bool,
    values: Vec<String>,
    varying: Vec<String>,
    places: Vec<Place>,
}

pub(crate) fn program(seed: u64) -> String {
    let mut writer = Writer { state: seed, ..Writer::default() };
    writer.is_fragment = writer.chance(45);
    writer.has_subgroups = writer.chance(30);
    writer.has_filters = writer.chance(25);
    writer.variety = writer.pick(&[6, 12, 20, 35]);
    let mut text = String::from(if writer.has_subgroups { "enable subgroups;\n" } else { "" });
    if writer.has_filters && writer.chance(30) {
        text += &format!("{};\n", writer.filter());
    }
    text += DECLARATIONS;
    for _ in 0..writer.below(4) {
        text += &writer.function();
    }
    text + &writer.entry_point()
}

impl Writer {
    /// Random numbers of our own, so that a seed means the same program for good.
    fn below(&mut self, bound: usize) -> usize {
        for _ in 0..2 {
            self.state =
                (self.state ^ self.state >> 29).wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
        }
        (self.state >> 33) as usize % bound
    }

    fn chance(&mut self, percent: usize) -> bool {
        self.below(100) < percent
    }

    fn pick<T: Clone>(&mut self, choices: &[T]) -> T {
        choices[self.below(choices.len())].clone()
    }

    fn name(&mut self, stem: &str) -> String {
        self.names += 1;
        format!("{stem}{}", self.names)
    }

    fn filter(&mut self) -> String {
        let is_derivative = !self.has_subgroups || self.is_fragment && self.chance(50);
        let rule = if is_derivative { "derivative_uniformity" } else { "subgroup_uniformity" };
        format!("diagnostic({}, {rule})", self.pick(&["off", "off", "info", "warning", "error", "error"]))
    }

    fn attribute(&mut self) -> String {
        if self.has_filters && self.chance(15) { format!("@{} ", self.filter()) } else { String::new() }
    }

    fn fill(&mut self, template: &str, depth: usize) -> String {
        let fill = |letter| match letter {
            '#' => self.value(depth),
            '?' => self.condition(depth),
            _ => letter.to_string(),
        };
        template.chars().map(fill).collect()
    }

    fn fill_any(&mut self, templates: &[&str], depth: usize) -> String {
        let template = self.pick(templates);
        self.fill(template, depth)
    }

    fn place(&mut self) -> Place {
        let index = self.below(self.places.len());
        self.places[index].clone()
    }

    fn scalar_in(&mut self, place: &Place, depth: usize) -> String {
        place.text.clone() + &self.fill_any(place.shape.accessors(), depth)
    }

    fn value(&mut self, depth: usize) -> String {
        if depth > 0 && self.chance(35) {
            return match self.below(10) {
                0 if self.demands > 0 => self.demanding_value(depth - 1),
                1..=4 => self.call(true, depth - 1).unwrap_or_else(|| self.value(0)),
                _ => self.fill_any(NEUTRAL, depth - 1),
            };
        }
        if self.chance(self.variety) {
            return self.pick(&self.varying.clone());
        }
        match self.below(10) {
            0..=5 if !self.places.is_empty() => {
                let place = self.place();
                self.scalar_in(&place, 0)
            }
            6 | 7 if !self.values.is_empty() => self.pick(&self.values.clone()),
            _ => self.pick(UNIFORM).to_owned(),
        }
    }

    fn condition(&mut self, depth: usize) -> String {
        match self.below(12) {
            0 | 1 if depth > 0 => self.fill_any(&["(? && ?)", "(? || ?)", "!(?)"], depth - 1),
            2 if depth > 0 && self.chance(20) => self.fill_any(&["true", "(false && ?)", "(true || ?)"], 1),
            _ => self.fill_any(&["(# > 2u)", "(# == 1u)", "(# != #)"], depth),
        }
    }

    fn demanding_value(&mut self, depth: usize) -> String {
        self.demands -= 1;
        if self.has_subgroups && self.chance(75) {
            self.fill_any(SUBGROUP_OPERATIONS, depth)
        } else if self.is_fragment {
            self.fill_any(DERIVATIVES, depth)
        } else {
            self.fill_any(&["workgroupUniformLoad(&tile[# % 2u])", "workgroupUniformLoad(&tile)[1]"], depth)
        }
    }

    fn demanding_statement(&mut self) -> String {
        self.demands += 1;
        if !self.is_fragment && self.chance(if self.has_subgroups { 25 } else { 70 }) {
            self.demands -= 1;
            return self.pick(BARRIERS).to_owned();
        }
        let value = self.demanding_value(0);
        if self.chance(50) { format!("_ = {value};") } else { format!("{} = {value};", self.target()) }
    }

    fn call(&mut self, needs_result: bool, depth: usize) -> Option<String> {
        let fitting: Vec<_> =
            self.functions.iter().filter(|callee| callee.has_result || !needs_result).cloned().collect();
        let callee = (!fitting.is_empty()).then(|| self.pick(&fitting))?;
        let (mut arguments, mut roots) = (Vec::new(), Vec::new());
        for parameter in callee.parameters {
            arguments.push(match parameter {
                Parameter::Value => self.value(depth),
                Parameter::PrivatePointer if self.varying.iter().any(|name| name == "(*borrowed)") => {
                    "borrowed".to_owned()
                }
                Parameter::PrivatePointer => "&lent".to_owned(),
                Parameter::Pointer(shape) => {
                    let fits = |place: &&Place| {
                        let has_part = shape == Shape::Scalar && place.shape != Shape::Vector;
                        (place.shape == shape || has_part) && !roots.contains(&place.root)
                    };
                    let places: Vec<_> = self.places.iter().filter(fits).cloned().collect();
                    let place = (!places.is_empty()).then(|| self.pick(&places))?;
                    roots.push(place.root);
                    format!("&{}", if place.shape == shape { place.text } else { self.scalar_in(&place, 0) })
                }
            });
        }
        Some(format!("{}({})", callee.name, arguments.join(", ")))
    }

    fn target(&mut self) -> String {
        let place = self.place();
        self.scalar_in(&place, 0)
    }

    fn variable(&mut self) -> String {
        let (name, shape) = (self.name("v"), self.pick(&Shape::ALL));
        let start =
            if self.chance(70) { format!(" = {}", self.fill(shape.constructor(), 1)) } else { String::new() };
        self.places.push(Place { text: name.clone(), shape, root: self.names });
        format!("var {name}: {}{start};", shape.name())
    }

    fn pointer(&mut self) -> String {
        let (name, mut place) = (self.name("p"), self.place());
        if place.shape != Shape::Vector && self.chance(50) {
            place = Place { text: self.scalar_in(&place, 0), shape: Shape::Scalar, ..place };
        }
        let declaration = format!("let {name} = &{};", place.text);
        self.places.push(Place { text: format!("(*{name})"), ..place });
        declaration
    }

    fn assignment(&mut self) -> String {
        match self.below(10) {
            0..=2 => {
                let place = self.place();
                format!("{} = {};", place.text, self.fill(place.shape.constructor(), 2))
            }
            3 => format!("{} += {};", self.target(), self.value(1)),
            4 => format!("{}++;", self.target()),
            5 if self.chance(40) => self.fill_any(&["note = #;", "results[#] = #;"], 1),
            _ => format!("{} = {};", self.target(), self.value(2)),
        }
    }

    fn exit(&mut self, exits: Exits) -> Option<String> {
        Some(match self.below(8) {
            0..=2 if exits.may_break => "break;".to_owned(),
            3..=5 if exits.may_continue => "continue;".to_owned(),
            6 if exits.may_return => self.fill(if self.has_result { "return #;" } else { "return;" }, 1),
            7 if self.is_fragment && self.chance(50) => "discard;".to_owned(),
            _ => return None,
        })
    }

    fn scoped(&mut self, write: impl FnOnce(&mut Self) -> String) -> String {
        let (values, places) = (self.values.len(), self.places.len());
        let text = write(self);
        self.values.truncate(values);
        self.places.truncate(places);
        text
    }

    fn statements(&mut self, most: usize, depth: usize, exits: Exits) -> String {
        (0..=self.below(most)).map(|_| self.statement(depth, exits) + "\n").collect()
    }

    fn block(&mut self, depth: usize, exits: Exits) -> String {
        self.scoped(|this| {
            let (attribute, body) = (this.attribute(), this.statements(3, depth, exits));
            let exit = this.chance(50).then(|| this.exit(exits)).flatten();
            format!("{attribute}{{\n{body}{}}}", exit.unwrap_or_default())
        })
    }

    fn statement(&mut self, depth: usize, exits: Exits) -> String {
        match self.below(if depth > 0 { 24 } else { 13 }) {
            0 => self.variable(),
            1 => {
                let (name, value) = (self.name("n"), self.value(2));
                self.values.push(name.clone());
                format!("let {name} = {value};")
            }
            2 => self.pointer(),
            3..=5 => self.call(false, 1).map_or_else(|| self.assignment(), |call| call + ";"),
            6 if self.demands > 0 => {
                self.demands -= 1;
                self.demanding_statement()
            }
            7 if self.chance(8) => self.exit(exits).unwrap_or_default(),
            6..=12 => self.assignment(),
            13..=17 => self.attribute() + &self.choice(depth - 1, exits),
            18 | 19 => self.attribute() + &self.switch(depth - 1, exits),
            20..=22 => self.attribute() + &self.scoped(|this| this.repetition(depth - 1, exits)),
            _ => self.block(depth - 1, exits),
        }
    }

    fn choice(&mut self, depth: usize, exits: Exits) -> String {
        let text = format!("if {} {}", self.condition(2), self.block(depth, exits));
        match self.below(6) {
            0 => format!("{text} else {}", self.choice(depth, exits)),
            1 | 2 => format!("{text} else {}", self.block(depth, exits)),
            _ => text,
        }
    }

    fn switch(&mut self, depth: usize, exits: Exits) -> String {
        let labels: &[&str] = self.pick(&[
            &["default"][..],
            &["case 1u", "default"],
            &["case 0u, 2u", "case default, 3u", "case 1u"],
        ]);
        let head = format!("switch {} {}{{\n", self.value(1), self.attribute());
        let case = |label| format!("{label} {}\n", self.block(depth, Exits { may_break: true, ..exits }));
        head + &labels.iter().map(case).collect::<String>() + "}"
    }

    fn repetition(&mut self, depth: usize, outer: Exits) -> String {
        let exits = Exits { may_break: true, may_continue: true, ..outer };
        match self.below(5) {
            0 => format!("while {} {}", self.condition(1), self.block(depth, exits)),
            1 => {
                let (name, start) = (self.name("k"), self.value(0));
                self.places.push(Place { text: name.clone(), shape: Shape::Scalar, root: self.names });
                let update =
                    if self.chance(50) { format!("{name}++") } else { self.assignment().replace(';', "") };
                format!(
                    "for (var {name} = {start}; {name} < ({}); {update}) {}",
                    self.value(1),
                    self.block(depth, exits)
                )
            }
            _ => {
                let (attribute, own) =
                    (self.attribute(), if self.chance(30) { self.variable() } else { String::new() });
                let has_break_if = self.chance(50);
                let body = self.scoped(|this| {
                    let mut body = this.statements(2, depth, exits);
                    if !has_break_if {
                        let leaves = outer.may_return && !this.has_result && this.chance(25);
                        body += &format!(
                            "if {} {{ {}; }}\n",
                            this.condition(1),
                            if leaves { "return" } else { "break" }
                        );
                    }
                    body + &this.block(depth, exits)
                });
                let mut continuing = String::new();
                if has_break_if || self.chance(50) {
                    continuing = format!(
                        "continuing {}{{\n{}",
                        self.attribute(),
                        self.statements(2, depth.min(1), Exits::default())
                    );
                    continuing += &self.fill(if has_break_if { "break if ?; }" } else { "}" }, 1);
                }
                format!("loop {attribute}{{ {own}\n{body}\n{continuing}}}")
            }
        }
    }

    fn begin(&mut self, has_result: bool) {
        self.has_result = has_result;
        self.values.clear();
        self.places.clear();
        self.varying = VARYING.iter().map(|&text| text.to_owned()).collect();
        self.varying.extend((!self.is_fragment).then(|| "tile[1]".to_owned()));
    }

    /// `probes` ends it with an operation that tells whether some value, or the control flow, is uniform.
    fn body(&mut self, probes: bool) -> String {
        let mut text = format!("{}{{\n{}\n", self.attribute(), self.variable());
        let depth = self.pick(&[1, 2, 2, 3]);
        text += &self.statements(
            if depth == 3 { 2 } else { 4 },
            depth,
            Exits { may_return: true, ..Exits::default() },
        );
        if probes {
            let condition = format!("{} > 0u", self.target());
            text += &format!("if {condition} {{ {} }}\n", self.demanding_statement());
        }
        text + &self.fill(if self.has_result { "return #;\n}\n" } else { "}\n" }, 1)
    }

    fn function(&mut self) -> String {
        let (name, has_result) = (self.name("work"), self.chance(60));
        self.begin(has_result);
        let (mut parameters, mut declared) = (Vec::new(), Vec::new());
        for _ in 0..self.below(4) {
            let (name, shape) = (self.name("a"), self.pick(&Shape::ALL));
            if self.chance(50) {
                declared.push(format!("{name}: u32"));
                parameters.push(Parameter::Value);
                self.values.push(name);
            } else if self.chance(10) && !parameters.contains(&Parameter::PrivatePointer) {
                declared.push("borrowed: ptr<private, u32>".to_owned());
                parameters.push(Parameter::PrivatePointer);
                self.varying.push("(*borrowed)".to_owned());
            } else {
                declared.push(format!("{name}: ptr<function, {}>", shape.name()));
                parameters.push(Parameter::Pointer(shape));
                let is_sugared = shape != Shape::Scalar && self.chance(30);
                let text = if is_sugared { format!("(*&*{name})") } else { format!("(*{name})") };
                self.places.push(Place { text, shape, root: self.names });
            }
        }
        self.demands = usize::from(self.chance(25));
        let (attribute, probes) = (self.attribute(), self.chance(10));
        let result = if has_result { "-> u32 " } else { "" };
        let text = format!("{attribute}fn {name}({}) {result}{}", declared.join(", "), self.body(probes));
        self.functions.push(Function { name, parameters, has_result });
        text
    }

    fn entry_point(&mut self) -> String {
        self.begin(false);
        let (stage, mut parameters, varying, alike): (_, _, &[&str], &[&str]) = match self.below(4) {
            _ if self.is_fragment => (
                "@fragment",
                "@builtin(position) at: vec4f, @location(0) @interpolate(flat) kind: u32".to_owned(),
                &["u32(at.x)", "kind"],
                &[],
            ),
            0 => ("@compute @workgroup_size(8)", "ids: Mixed".to_owned(), &["ids.own.x", "ids.group.x"], &[]),
            1 => (
                "@compute @workgroup_size(8)",
                "ids: Alike, @builtin(global_invocation_id) own: vec3u".to_owned(),
                &["own.x"],
                &["ids.group.x", "ids.groups.y"],
            ),
            _ => (
                "@compute @workgroup_size(8)",
                "@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32".to_owned(),
                &["lane"],
                &["group.x"],
            ),
        };
        self.varying.extend(varying.repeat(3).into_iter().map(str::to_owned));
        self.values.extend(alike.iter().map(|&text| text.to_owned()));
        if self.has_subgroups {
            let names = ["subgroup_size", "subgroup_invocation_id", "subgroup_id", "num_subgroups"];
            for name in &names[..if self.is_fragment { 2 } else { 4 }] {
                parameters += &format!(", @builtin({name}) {name}: u32");
                self.values.push((*name).to_owned());
            }
        }
        self.demands = self.below(3);
        let (attribute, probes) = (self.attribute(), self.chance(80));
        format!("{stage} {attribute}fn main({parameters}) {}", self.body(probes))
    }
}
