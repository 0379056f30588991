struct Bone { float2x3 m; float2x2 n; };
RWStructuredBuffer<Bone> bones : register(u0);
cbuffer Settings { float3 offset; float gain[2]; };
groupshared uint total;
[numthreads(4, 1, 1)] void bend(uint id : SV_DispatchThreadID) {
    Bone b = bones[0];
    InterlockedAdd(total, id);
    GroupMemoryBarrierWithGroupSync();
    b.n[1][0] = fmod(gain[1], total);
    bones[1] = b;
    bones[id].m[1] = offset;
}
