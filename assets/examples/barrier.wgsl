// A prefix sum, with a barrier that some
// lanes never reach. Problems says why.

const LANES = 256u;

@group(0) @binding(0)
var<storage, read_write> totals: array<f32, LANES>;

var<workgroup> partial: array<f32, LANES>;

@compute @workgroup_size(LANES)
fn scan(@builtin(local_invocation_index) lane: u32) {
    var total = 1.0;
    for (var reach = 1u; reach < LANES; reach *= 2u) {
        partial[lane] = total;
        workgroupBarrier();
        if lane >= reach {
            total += partial[lane - reach];
            workgroupBarrier();
        }
    }
    totals[lane] = total;
}
