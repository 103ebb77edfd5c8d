// Composites the cloud panorama over the clear sky.

// Holds the square roots of three values: half the scattered sunlight, the scattered skylight, and the opacity.
uniform mediump sampler2D cloud_panorama;

// Returns the sky's radiance, and the clouds' opacity in w.
vec4 cloudy_sky(vec3 direction)
{
    vec3 sky = loam_sky(direction);
    if (direction.y <= 0.0 || loam_choices.w <= 0.0) {
        return vec4(sky, 0.0);
    }
    vec2 place = vec2(atan(direction.x, 1e-9 - direction.z) / 6.2831853 + 0.5, (sqrt(direction.y + 0.04) - 0.2) / 0.82);
    vec3 cloud = textureLod(cloud_panorama, place, 0.0).xyz;
    cloud *= cloud;
    vec3 light = 2.0 * cloud.x * loam_sun_colour.rgb + cloud.y * (0.8 * loam_skylight.rgb + 0.35 * sky);
    return vec4(sky * (1.0 - cloud.z) + light, cloud.z);
}
