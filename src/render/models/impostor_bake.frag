// Writes a model's albedo and normals into its impostor atlases.

uniform mediump sampler2DArray model_images;

in vec3 place, tint;
in vec4 surface;

layout(location = 0) out vec4 colour; // The square root of the albedo, which suits eight bits
layout(location = 1) out vec4 normal; // xyz: the normal. w: openness

void main()
{
    vec4 texel = texture(model_images, place, -3.0);
    if (texel.a < 0.5) {
        discard;
    }
    colour = vec4(sqrt(texel.rgb * tint), 1.0);
    normal = vec4(0.5 + 0.5 * normalize(surface.xyz), surface.w);
}
