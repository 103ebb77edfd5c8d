// One layer of cloud over the clear sky.

const float CLOUD_HEIGHT = 2200.0;

// Above zero inside a cloud. `blur` is the metres that a pixel covers.
float cloud_thickness(vec2 place, float blur, bool is_detailed)
{
    float level = log2(blur / 128.0);
    float shape = loam_deviation(textureLod(loam_noise, place / 32768.0, level)).x;
    shape += 0.42 * loam_deviation(textureLod(loam_noise, place.yx / 8192.0, level + 2.0)).x;
    if (is_detailed) {
        shape += 0.11 * loam_deviation(textureLod(loam_noise, place / 4096.0, level + 3.0)).y;
    }
    return shape + 4.4 * loam_sky_tint.w - 2.0 - 0.1 / (loam_sky_tint.w + 0.01) + 0.25;
}

vec3 cloudy_sky(vec3 direction, float spread, bool is_detailed)
{
    vec3 sky = loam_sky(direction);
    if (direction.y <= 0.0 || loam_sky_tint.w <= 0.0) {
        return sky;
    }
    // The layer curves down to the horizon, and stays overhead however high the eye is.
    float range = CLOUD_HEIGHT * 2.0 / (direction.y + sqrt(direction.y * direction.y + 0.006));
    vec2 place = loam_pattern.xz + direction.xz * range + vec2(8.0, 0.0) * loam_sun.w;
    float blur = range * spread / (direction.y + 0.08);
    float thickness = cloud_thickness(place, blur, is_detailed);
    if (thickness <= 0.0) {
        return sky;
    }
    // What lies a little farther off is, to the eye, under the cloud; what lies towards the sun shades it.
    float sunward = cloud_thickness(place + loam_sun.xz * 260.0 - direction.xz * 200.0, blur + 60.0, false);
    float cosine = dot(direction, loam_sun.xyz);
    float lit = exp(-0.75 * max(0.65 * sunward + 0.35 * thickness, 0.0)) *
                (0.75 + 0.25 * smoothstep(-0.4, 0.5, thickness - sunward));
    float silver = 0.6 + 1.2 * pow(max(cosine, 0.0), 10.0);
    vec3 cloud = loam_sun_colour.rgb * (0.07 + lit * silver) + loam_skylight.rgb * 0.85;
    float cover = (1.0 - exp(-2.4 * thickness * thickness - 0.5 * thickness)) * exp(-range / 36000.0);
    return mix(sky, cloud, cover * smoothstep(0.0, 0.06, direction.y));
}
