// The textures of the ground layers, blended by weight and by height.
//
// Each is read at two scales, four times apart, that grow with distance. So no view holds more than a few repeats of
// either, and there is detail at every distance.

uniform mediump sampler2DArray layer_bumps;

struct material {
    vec3 albedo;
    vec3 slope; // Of the bumps, along the local axes
    float roughness, height;
};

// Where a pixel lies, and how that changes from pixel to pixel.
struct footprint {
    vec3 place, across, down;
};

// In repeats of a texture: the distance at which its own scale starts to give way to the next.
const float FIRST_SCALE_RANGE = 3.0;

void add_scale(inout material sum, layer source, footprint at, mat3x2 plane, float scale, float weight)
{
    float rate = source.frame.w * exp2(-2.0 * scale);
    vec3 place = vec3(plane * (at.place + source.frame.xyz) * rate + 0.37 * scale, source.grain.z);
    vec2 across = plane * at.across * rate, down = plane * at.down * rate;
    vec4 texel = textureGrad(layer_albedos, place, across, down) * 2.0 - 1.0;
    float contrast = weight * pow(source.grain.x, max(scale, 0.0));
    sum.albedo += texel.rgb * contrast;
    sum.height += texel.a * weight;
#if !PHONE
    sum.slope += (textureGrad(layer_bumps, place, across, down).xy * 4.0 - 2.008) * contrast * plane;
#endif
}

material read_layer(layer source, footprint at, vec3 facing, float range)
{
    float scales = clamp(0.5 * log2(range * source.frame.w * source.grain.w / FIRST_SCALE_RANGE), -1.0, 4.999);
    float finer = floor(scales), share = scales - finer;
    // Close up the texture keeps its own scale, and the finer one is grain on it.
    vec2 weights = finer < 0.0 ? vec2(0.6 * (1.0 - share), 1.0) : sqrt(vec2(1.0 - share, share));
    material sum = material(vec3(1.0), vec3(0.0), source.colour.w, 0.0);
    for (int side = 0; side < 3; side++) {
        float weight = max(facing.x, max(facing.y, facing.z));
        if (weight <= 0.0) {
            break;
        }
        vec3 chosen = weight == facing.y ? vec3(0, 1, 0) : weight == facing.x ? vec3(1, 0, 0) : vec3(0, 0, 1);
        facing *= 1.0 - chosen;
        mat3x2 plane = mat3x2(1.0 - chosen.x, 0.0, 0.0, chosen.y - 1.0, chosen.x, chosen.y);
        add_scale(sum, source, at, plane, finer, weight * weights.x);
        add_scale(sum, source, at, plane, finer + 1.0, weight * weights.y);
    }
    sum.albedo = max(sum.albedo, 0.1) * source.colour.rgb;
    return sum;
}

// Takes the greatest weight out of the eight, and gives it with its place among them.
float take_greatest(inout vec4 first, inout vec4 second, out int slot)
{
    vec4 greater = max(first, second);
    float weight = max(max(greater.x, greater.y), max(greater.z, greater.w));
    bool is_first = any(equal(first, vec4(weight)));
    vec4 found = is_first ? first : second;
    int index = found.x == weight ? 0 : found.y == weight ? 1 : found.z == weight ? 2 : 3;
    vec4 kept = vec4(notEqual(ivec4(0, 1, 2, 3), ivec4(index)));
    first *= is_first ? kept : vec4(1.0);
    second *= is_first ? vec4(1.0) : kept;
    slot = is_first ? index : index + 4;
    return weight;
}

int layer_in(ivec2 palette, int slot)
{
    return ((slot < 4 ? palette.x : palette.y) >> (8 * (slot & 3))) & 31;
}

material blend_layers(vec4 first, vec4 second, ivec2 palette, footprint at, vec3 normal, vec3 mottling)
{
    // A cliff takes its texture from the side.
    vec3 facing = normal * normal * vec3(1.0, 1.3, 1.0);
    facing = normalize(max(facing - (PHONE == 1 ? 0.85 : 0.6) * max(facing.x, max(facing.y, facing.z)), 0.0));

    // Taking off the weight of the first layer that is left out lets each fade to nothing before it is dropped.
    const int BLENDED = PHONE == 1 ? 2 : 3;
    ivec4 slots = ivec4(0);
    vec4 weights = vec4(0.0);
    for (int i = 0; i <= BLENDED; i++) {
        int slot;
        weights[i] = take_greatest(first, second, slot);
        slots[i] = slot;
    }
    weights = weights - max(weights[BLENDED], 0.1 * weights.x) + vec4(1e-3, 0.0, 0.0, 0.0);

    material sum = material(vec3(0.0), vec3(0.0), 0.0, 0.0);
    float total = 0.0, range = length(at.place);
    for (int i = 0; i < BLENDED && weights.x > 0.0; i++) {
        layer source = layers[layer_in(palette, slots.x)];
        material one = read_layer(source, at, facing, range);
        float weight = weights.x * sqrt(weights.x) * exp2(4.5 * one.height);
        sum.albedo += one.albedo * max(1.0 + mottling * source.grain.y, 0.3) * weight;
        sum.slope += one.slope * weight;
        sum.roughness += one.roughness * weight;
        sum.height += one.height * weight;
        total += weight;
        weights = weights.yzww;
        slots = slots.yzww;
    }
    return material(sum.albedo / total, sum.slope / total, sum.roughness / total, sum.height / total);
}
