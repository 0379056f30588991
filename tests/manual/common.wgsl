fn falloff(distance: f32) -> f32 { return exp(-distance * distance); }
