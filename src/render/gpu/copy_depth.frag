// Writes the bits of each depth as four bytes, the lowest first.

uniform highp sampler2D depths;

out vec4 colour;

void main()
{
    uint bits = floatBitsToUint(texelFetch(depths, ivec2(gl_FragCoord.xy), 0).r);
    colour = vec4((uvec4(bits) >> uvec4(0, 8, 16, 24)) & 255u) / 255.0;
}
