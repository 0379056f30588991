import super::levels::{lift as raise, ONE};
@if(A && !(B || C)) { const X = 1.0; const Y = 2.0; } @elif(B) { const X = 3.0; const Y = X; } @else { const X = 5.0; const Y = 6.0; }
override gain: f32 = 2.0;
@fragment fn paint() -> @location(0) vec4f { return vec4f(raise(X), Y, ONE, gain); }
