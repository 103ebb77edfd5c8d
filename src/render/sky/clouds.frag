// Ray marches a layer of cumulus, under a veil of cirrus, for one texel of the panorama that clouds.glsl reads. The
// layer curves down to the horizon, and stays overhead wherever the eye goes.

uniform vec4 settings[3]; // [0] xy: the size of a texel, z: metres that the clouds have drifted
uniform highp sampler3D billows;

out vec4 colour;

const float CLOUD_BASE = 1500.0, CLOUD_DEPTH = 1700.0, CIRRUS_HEIGHT = 7000.0, CURVATURE = 0.5 / 2.5e6;

float range_to(float height, vec3 direction)
{
    return 2.0 * height / (direction.y + sqrt(direction.y * direction.y + 4.0 * CURVATURE * height));
}

// Converts an eye-relative position to x and z in the drifting pattern, and the height over the layer's base.
vec3 cloud_place(vec3 position)
{
    return vec3(position.x + settings[0].z, position.y + CURVATURE * dot(position.xz, position.xz) - CLOUD_BASE,
                position.z);
}

// The coarse shape of the clouds, which is above zero inside a heap with a flat base. One unit is a few hundred metres.
float heap(vec3 place)
{
    float share = place.y / CLOUD_DEPTH;
    float plan = loam_deviation(textureLod(loam_noise, place.xz / 32768.0 + vec2(0.31, 0.07), 0.0)).x;
    return min(plan + loam_cloud_bias(), 2.6) - 2.0 * share - 1.3 * share * share * share - 2.2 * exp(-place.y / 70.0) +
           0.3;
}

float billow(vec3 place, float period)
{
    return textureLod(billows, place / period, 0.0).r - 0.72;
}

float billowed(float shape, vec3 place)
{
    return shape + billow(place, 4096.0) * min(1.0 + place.y / 800.0, 1.8);
}

// The optical depth towards the sun.
float depth_sunwards(vec3 place)
{
    vec3 near = place + loam_sun.xyz * 45.0;
    float depth = clamp(2.5 * (billowed(heap(near), near) + billow(near.zxy, 1024.0)), 0.0, 1.0) * 70.0, stride = 160.0;
    for (int i = 0; i < 2; i++, stride *= 3.0) {
        vec3 there = place + loam_sun.xyz * stride;
        depth += clamp(1.2 * billowed(heap(there), there) + 0.1, 0.0, 1.2) * stride;
    }
    return depth * 0.011;
}

// Returns the sunlight and the skylight that are scattered towards the eye, and the opacity.
vec3 march_cumulus(vec3 direction)
{
    float cosine = dot(direction, loam_sun.xyz), silver = 0.85 + 2.2 * pow(max(cosine, 0.0), 8.0);
    float range = range_to(CLOUD_BASE, direction), end = min(range_to(CLOUD_BASE + CLOUD_DEPTH, direction), 7e4);
    float jitter = fract(dot(gl_FragCoord.xy, vec2(0.7548777, 0.5698403))), clearness = 1.0;
    vec3 sum = vec3(0.0);
    range += jitter * (16.0 + 0.004 * range);
    for (int i = 0; i < 110 && range < end && clearness > 0.03; i++) {
        vec3 place = cloud_place(direction * range);
        float stride = 16.0 + 0.004 * range, shape = heap(place);
        shape = shape > -0.8 ? billowed(shape, place) : shape + 0.5;
        float gap = -shape;
        if (shape > -0.3) {
            shape += 0.85 * billow(place.zxy, 1024.0) - 0.5 * billow(place.yzx, 512.0) * exp(-range / 15000.0) - 0.05;
        }
        if (shape > 0.0) {
            // Scraps at the edge of a heap are thin.
            float body = smoothstep(-0.7, 0.45, heap(place));
            float depth = depth_sunwards(place) + 0.5 * shape;
            float hidden = clearness * (1.0 - exp(-0.022 * stride * min(1.8 * shape, 1.0) * body));
            // Light that has bounced many times reaches far deeper than the beam does.
            float sunlight = 0.42 * silver * exp(-depth) + 0.25 / (1.0 + 0.42 * depth);
            // Lumps that hang from the base catch light from all round.
            float skylight = 0.4 + 0.6 * smoothstep(20.0, 500.0, place.y) +
                             (1.0 - clamp(place.y / 260.0, 0.0, 1.0)) *
                                 (0.2 + 0.75 * billow(place, 4096.0) + 0.5 * billow(place.zxy, 1024.0));
            sum += vec3(sunlight, skylight, 1.0) * hidden * exp(-range / 34000.0) * smoothstep(7e4, 5e4, range);
            clearness -= hidden;
        }
        range += max(stride, min(gap - 0.2, 2.0) * (170.0 + 0.006 * range));
    }
    return sum / 0.97;
}

float cirrus(vec3 direction)
{
    float range = range_to(CIRRUS_HEIGHT, direction), level = log2(range / 16000.0);
    vec2 place = direction.xz * range / 32768.0;
    vec2 broad = loam_deviation(textureLod(loam_noise, place * 0.25 + 0.4, 2.0)).xy;
    vec2 drawn_out = mat2(0.25, 0.5, -0.15, 1.0) * place + 0.012 * broad;
    vec2 wisps = loam_deviation(textureLod(loam_noise, drawn_out, level)).xy;
    float frays = loam_deviation(textureLod(loam_noise, place * 3.0 + 0.02 * wisps, level + 1.5)).y;
    float veil = max(0.6 * broad.x + 0.35 * wisps.x + 0.17 * wisps.y + 0.13 * frays, 0.0);
    return 0.3 * (1.0 - exp(-0.8 * veil * veil)) * exp(-range / 70000.0) * min(20.0 * loam_sky_tint.w, 1.0);
}

void main()
{
    vec2 place = gl_FragCoord.xy * settings[0].xy;
    float bearing = 6.2831853 * (place.x - 0.5), up = pow(0.82 * place.y + 0.2, 2.0) - 0.04;
    vec3 direction = vec3(sin(bearing), 0.0, -cos(bearing)) * sqrt(max(1.0 - up * up, 0.0)) + vec3(0.0, up, 0.0);
    vec3 sum = march_cumulus(direction);
    sum += vec3(0.7, 1.0, 1.0) * cirrus(direction) * max(1.0 - 1.3 * sum.z, 0.0);
    colour = vec4(sqrt(sum * vec3(0.5, 1.0, 1.0)), 1.0);
}
