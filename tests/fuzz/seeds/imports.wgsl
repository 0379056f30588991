#define_import_path kit::imports
#import kit::library::{lift as raise, Pair}
#define GROUP 1
@group(#{GROUP}) @binding(0) var<uniform> pair: Pair;
@fragment fn paint() -> @location(0) vec4f {
#if GROUP == 1
    return vec4f(raise(pair.gain) + kit::library::HALF);
#else ifdef DARK
    return vec4f();
#endif
}
