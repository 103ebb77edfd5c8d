// Texture splatting: blends the ground layers' textures by weight and by height, with triplanar mapping, and lights
// them.
//
// Each texture is read at two scales, four times apart, that grow with distance. So no view holds more than a few
// repeats of either, and there is detail at every distance.

uniform mediump sampler2DArray layer_bumps;

struct material {
    vec3 albedo;
    vec3 slope; // Of the bumps, along the local axes
    float roughness, height;
};

// Where a pixel lies, and the base 2 logarithms of its distance and of the metres that it covers.
struct footprint {
    vec3 place;
    float range, blur;
};

// Anisotropic reads cost several times as much. These textures are noise, which can bear a little aliasing instead.
footprint footprint_of(vec3 place)
{
    vec3 across = dFdx(place), down = dFdy(place);
    float longer = sqrt(max(dot(across, across), dot(down, down))), shorter = length(cross(across, down)) / longer;
    return footprint(place, 0.5 * log2(dot(place, place)), log2(max(shorter, 0.4 * longer)));
}

// The logarithm of the distance, in repeats of a texture, at which its own scale starts to give way to the next.
const float FIRST_SCALE_RANGE = 2.15;

// One texture read: colour and height from -1 to 1, and the bump map's slope.
struct texture_sample {
    vec4 texel;
    vec2 slope;
};

// `levels` are the mipmap levels of the albedo and of the bumps.
texture_sample read_texture(vec3 place, vec2 levels)
{
    vec4 texel = textureLod(layer_albedos, place, levels.x) * 2.0 - 1.0;
    return texture_sample(texel, PHONE == 1 ? vec2(0.0) : textureLod(layer_bumps, place, levels.y).xy * 4.0 - 2.008);
}

// Stochastic tiling, since the features of a user's texture are easily seen to repeat. Noise cuts the ground into
// winding bands, and each band has the texture at another offset.
texture_sample read_stochastic(vec3 place, vec2 levels)
{
    float band = 0.9 * loam_deviation(textureLod(loam_noise, place.xy / 32.0, 1.0)).x;
    const vec3 SHIFT = vec3(0.382, 0.573, 0.0);
    texture_sample one = read_texture(place + floor(band) * SHIFT, levels),
                   other = read_texture(place + (floor(band) + 1.0) * SHIFT, levels);
    float share = smoothstep(0.38, 0.62, fract(band) + 0.15 * (other.texel.a - one.texel.a));
    return texture_sample(mix(one.texel, other.texel, share), mix(one.slope, other.slope, share));
}

texture_sample read_scale(vec2 place, float image, vec2 levels, float scale)
{
    vec3 moved = vec3(place + 0.37 * scale, image);
    if (USER_TEXTURES == 1 && image >= 8.0 && scale < 3.0) {
        return read_stochastic(moved, levels);
    }
    return read_texture(moved, levels);
}

// Triplanar mapping, reduced to the two projections that the ground faces most. Each axis is 0, 1 or 2 for x, y or z.
struct triplanar {
    ivec2 axes;
    vec2 weights;
};

triplanar triplanar_of(vec3 normal)
{
    vec3 shares = normal * normal * vec3(1.0, 0.8, 1.0);
    float high = max(shares.x, shares.z), low = min(shares.x, shares.z);
    int wall = shares.x >= shares.z ? 0 : 2;
    float most = max(high, shares.y), middle = clamp(shares.y, low, high), least = min(low, shares.y);
    vec2 weights = max(vec2(most, middle) - max(least, 0.65 * most), vec2(1e-6, 0.0));
    return triplanar(shares.y >= high ? ivec2(1, wall) : ivec2(wall, shares.y > low ? 1 : 2 - wall),
                     PHONE == 1 ? vec2(1.0, 0.0) : normalize(weights));
}

// The scales and mipmap levels at which a layer is read for one pixel, which all projections share.
struct sampling {
    vec3 place;  // In repeats of the finer scale
    vec2 levels; // Of that scale
    float image, finer;
    vec2 weights, contrasts; // Of the finer scale and the coarser
};

sampling sampling_of(layer source, footprint at)
{
    float scales = clamp(0.5 * (at.range + source.grain.w - FIRST_SCALE_RANGE), -1.0, 4.999);
    float finer = floor(scales), share = scales - finer, size = source.frame.w * exp2(-2.0 * finer);
    // Close up, the texture keeps its own scale, and the finer scale only adds detail.
    vec2 weights = finer < 0.0 ? vec2(0.6 * (1.0 - share), 1.0) : sqrt(vec2(1.0 - share, share));
    float level = at.blur + log2(size * 512.0);
    return sampling((at.place + source.frame.xyz) * size,
                    vec2(PHONE == 1 ? floor(level + 0.7) : level, floor(level - 0.3)), source.grain.z, finer, weights,
                    weights * exp2(source.grain.x * vec2(max(finer, 0.0), finer + 1.0)));
}

void add_projection(inout material sum, sampling at, int axis, float weight)
{
    vec2 place = vec2(axis == 0 ? at.place.z : at.place.x, axis == 1 ? at.place.z : -at.place.y);
    texture_sample fine = read_scale(place, at.image, at.levels, at.finer);
    texture_sample coarse = read_scale(0.25 * place, at.image, at.levels - 2.0, at.finer + 1.0);
    vec2 contrasts = weight * at.contrasts, slope = fine.slope * contrasts.x + coarse.slope * contrasts.y;
    sum.albedo += fine.texel.rgb * contrasts.x + coarse.texel.rgb * contrasts.y;
    sum.height += weight * dot(vec2(fine.texel.a, coarse.texel.a), at.weights);
    sum.slope += axis == 0   ? vec3(0.0, -slope.y, slope.x)
                 : axis == 1 ? vec3(slope.x, 0.0, slope.y)
                             : vec3(slope.x, -slope.y, 0.0);
}

material read_layer(layer source, footprint at, triplanar sides)
{
    material sum = material(vec3(1.0), vec3(0.0), source.colour.w, 0.0);
    sampling chosen = sampling_of(source, at);
    add_projection(sum, chosen, sides.axes.x, sides.weights.x);
    if (sides.weights.y > 0.0) {
        add_projection(sum, chosen, sides.axes.y, sides.weights.y);
    }
    sum.albedo = max(sum.albedo, 0.1) * source.colour.rgb;
    return sum;
}

// A bitonic merge: sorts four numbers that rise and then fall, or fall and then rise, into falling order.
ivec4 merged(ivec4 keys)
{
    keys = ivec4(max(keys.xy, keys.zw), min(keys.xy, keys.zw));
    return ivec4(max(keys.xz, keys.yw), min(keys.xz, keys.yw)).xzyw;
}

ivec4 sorted(ivec4 keys)
{
    return merged(ivec4(max(keys.xz, keys.yw), min(keys.xz, keys.yw)).xzwy);
}

// Returns the float bits of the four greatest of eight weights, greatest first, each with its index in its lowest three
// bits.
ivec4 greatest_weights(vec4 first, vec4 second)
{
    return merged(max(sorted(floatBitsToInt(first) & ~7 | ivec4(0, 1, 2, 3)),
                      sorted(floatBitsToInt(second) & ~7 | ivec4(4, 5, 6, 7)).wzyx));
}

int layer_in(ivec2 palette, int slot)
{
    return ((slot < 4 ? palette.x : palette.y) >> (8 * (slot & 3))) & 31;
}

material blend_layers(vec4 first, vec4 second, ivec2 palette, footprint at, vec3 normal, vec3 mottling)
{
    // Subtracting the weight of the first layer that is left out lets each layer fade to nothing before it is dropped.
    const int BLENDED = PHONE == 1 ? 2 : 3;
    ivec4 slots = greatest_weights(first, second);
    vec4 weights = intBitsToFloat(slots);
    weights = weights - max(weights[BLENDED], (PHONE == 1 ? 0.4 : 0.17) * weights.x) + vec4(1e-3, 0.0, 0.0, 0.0);

    triplanar sides = triplanar_of(normal);
    material sum = material(vec3(0.0), vec3(0.0), 0.0, 0.0);
    float total = 0.0;
    for (int i = 0; i < BLENDED && weights.x > 0.0; i++) {
        layer source = layers[layer_in(palette, slots.x & 7)];
        material one = read_layer(source, at, sides);
        // Height blending: a layer wins where its texture is high or its bumps are steep, and others settle on its
        // ledges.
        float steepening = one.slope.y - normal.y * dot(one.slope, normal);
        float weight = weights.x * weights.x * exp2(6.0 * one.height + 7.0 * clamp(steepening, -1.0, 1.0));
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

// Lights the ground. `surface` holds the local normal, and in w how hollow the ground is. `exposure` holds the shares
// of the sky's and the sun's light that vegetation and clouds let through.
vec3 shade_ground(material ground, vec3 position, vec4 surface, vec2 exposure)
{
    vec3 smooth_normal = to_world(surface.xyz);
    vec3 bump = ground.slope - surface.xyz * dot(ground.slope, surface.xyz);
    vec3 normal = to_world(normalize(surface.xyz - bump));
    vec4 occlusion = loam_occlusion_at(position);
    float sun = max(dot(normal, loam_sun.xyz), 0.0) * smoothstep(-0.08, 0.1, dot(smooth_normal, loam_sun.xyz));
    sun *= loam_terrain_sunlight(occlusion, VOXELS == 1 ? max(position.y - occlusion.w, 0.0) : 0.0) * exposure.y;
    if (sun > 0.0) {
        sun *= loam_cascade_light(position, smooth_normal, true);
    }
    float openness = occlusion.z * clamp(1.0 - 1.2 * surface.w, 0.4, 1.0);
    vec3 ambient =
        loam_ambient_among(0.02 + ground.albedo, normal, openness) * mix(vec3(0.62, 0.68, 0.45), vec3(1.0), exposure.x);

    // The sky is brightest towards the sun, which keeps bumps visible in the shade.
    ambient *= max(1.0 + 1.1 * dot(normal - smooth_normal, loam_sun.xyz), 0.3);

    float gloss = 0.0;
    if (PHONE == 0 && ground.roughness < 0.84) {
        vec3 view = normalize(position), halfway = normalize(loam_sun.xyz - view);
        float width = pow(ground.roughness, 4.0), cosine = max(dot(normal, halfway), 0.0);
        float spread = cosine * cosine * (width - 1.0) + 1.0, glancing = dot(halfway, view);
        gloss = (0.84 - ground.roughness) * 0.025 * width / (spread * spread * max(glancing * glancing, 0.1));
    }
    return ground.albedo * ambient + (ground.albedo + gloss) * loam_sun_colour.rgb * sun;
}
