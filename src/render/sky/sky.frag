// The sky, its clouds and the sun's disc, drawn wherever the depth is still at the far plane.

in vec3 ray;

out vec4 colour;

void main()
{
    vec3 direction = normalize(ray);
    vec4 cloudy = cloudy_sky(direction);
    vec3 sky = cloudy.rgb;
    float clear = pow(max(1.0 - cloudy.w, 0.0), 4.0);
    float off_sun = distance(direction, loam_sun.xyz);
    float disc = 30.0 * smoothstep(0.0075 + loam_forward.w, 0.0065, off_sun) + 0.9 * exp(-off_sun * 45.0);
    sky += loam_sun_colour.rgb * disc * clear * smoothstep(-0.002, 0.002, direction.y);

    // The haze's tint thins out upwards. Far below the horizon there is less air to glow.
    sky *= mix(vec3(1.0), loam_haze.rgb, loam_haze.w > 0.0 ? exp(-8.0 * max(direction.y, 0.0)) : 0.0);
    sky = mix(sky, 0.6 * loam_skylight.rgb + 0.1 * sky,
              smoothstep(0.02, -0.75, direction.y) * step(loam_fog_colour.w, 0.0));
    loam_air air = loam_fog_over(loam_air(vec3(0.0), vec3(1.0)), direction * 1e5);
    colour = loam_tone_map(sky * air.clearness + air.glow);

    // Smooth gradients would show bands at eight bits.
    float dither = fract(dot(gl_FragCoord.xy, vec2(0.7548777, 0.5698403))) - 0.5;
    colour.rgb += loam_choices.x < 0.5 ? dither / 255.0 : 0.0;
}
