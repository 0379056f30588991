// Running totals, within one workgroup.
// The Buffers pane shows the result.

const LANES = 256u;

@group(0) @binding(0)
var<storage> values: array<f32, LANES>;
@group(0) @binding(1)
var<storage, read_write> totals: array<f32, LANES>;

var<workgroup> partial: array<f32, LANES>;

@compute @workgroup_size(LANES)
fn scan(@builtin(local_invocation_index) lane: u32) {
    var total = values[lane] - 0.5;
    for (var reach = 1u; reach < LANES; reach *= 2u) {
        partial[lane] = total;
        workgroupBarrier();
        if lane >= reach {
            total += partial[lane - reach];
        }
        workgroupBarrier();
    }
    totals[lane] = total;
}
