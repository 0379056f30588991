const ONE = 1.0;
fn lift(v: f32) -> f32 { @if(BRIGHT) let unused = 1; return sqrt(v); }
