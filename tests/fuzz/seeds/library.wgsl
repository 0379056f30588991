#define_import_path kit::library
const HALF = 0.5;
struct Pair { gain: f32 }
fn lift(v: f32) -> f32 { return Pair(v).gain * sqrt(v); }
