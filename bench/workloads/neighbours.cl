// Lennard-Jones and Coulomb forces from neighbour lists, faded out at the cutoff.
// An atom's w is its charge. Neighbour k of atom i is at lists[k * n + i].
__kernel void neighbours(__global float4 *forces, __global const float4 *atoms, __global const int *lists,
                         __global const int *counts, float cutoff2, int n)
{
    index_t i = get_global_id(0);
    if (i >= n)
        return;

    float4 self = atoms[i];
    float3 force = 0.0f;
    int count = counts[i];
    for (int k = 0; k < count; k++) {
        float4 other = atoms[lists[k * n + i]];
        float3 delta = self.xyz - other.xyz;
        float r2 = dot(delta, delta);
        if (r2 < cutoff2) {
            float inverse = rsqrt(r2), inverse2 = inverse * inverse;
            float inverse6 = inverse2 * inverse2 * inverse2;
            float coulomb = self.w * other.w * inverse;
            float strength = inverse6 * (2.0f * inverse6 - 1.0f) + coulomb;
            force += delta * (strength * inverse2 * (cutoff2 - r2));
        }
    }
    forces[i] = (float4)(force, 0.0f);
}
