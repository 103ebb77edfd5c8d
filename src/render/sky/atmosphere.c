// Single Rayleigh scattering by molecules and Mie scattering by dust, after Nishita et al., "Display of the Earth
// Taking into Account Atmospheric Scattering". An even glow stands in for multiple scattering.
#include "render/sky/atmosphere.h"

#include "base/maths/maths.h"

enum {
    BEARINGS = 48,
    ELEVATIONS = 32,
    STEPS = 14
};

#define EARTH_RADIUS 6.36e6
#define AIR_DEPTH 6e4
#define VIEWER_ALTITUDE 300.0
#define SUN_RADIANCE 3.6 ///< The radiance of white ground that faces the sun, above the air.

// Molecules and dust each thin out with height. Coefficients are per metre at sea level, for red, green and blue.
#define MOLECULE_HEIGHT 8000.0
#define DUST_HEIGHT 1200.0
#define DUST_FORWARDNESS 0.72
static const double molecule_scattering[3] = {5.8e-6, 13.5e-6, 33.1e-6};
static const double dust_scattering[3] = {1.75e-5, 2.15e-5, 2.7e-5};
static const double ozone_absorption[3] = {3.3e-6, 2.6e-6, 0.15e-6};
// The visible sky is darkened towards the zenith, as by a polarising filter, or tone mapping would bleach it.
static const double deepening[3] = {0.42, 0.31, 0.19};

/// The air along a path, as the metres of sea-level air that would hold as much.
typedef struct air_mass {
    double molecules, dust;
} air_mass;

// Chapman's function, in an approximation that is exact at the zenith and at the horizon.
static double mass_to_space(double altitude, double cosine, double scale_height)
{
    const double radius = (EARTH_RADIUS + altitude) / scale_height;
    const double level = sqrt(0.5 * PI * radius);
    const double upward = level / ((level - 1) * fabs(cosine) + 1);
    const double lowest_density = exp(MIN(radius * (1 - sqrt(1 - cosine * cosine)), 50));
    return scale_height * exp(-altitude / scale_height) * (cosine >= 0 ? upward : 2 * level * lowest_density - upward);
}

static air_mass mass_to_sun(double altitude, double cosine)
{
    return (air_mass){mass_to_space(altitude, cosine, MOLECULE_HEIGHT), mass_to_space(altitude, cosine, DUST_HEIGHT)};
}

static double transmittance(air_mass mass, int channel)
{
    return exp(-(molecule_scattering[channel] + ozone_absorption[channel]) * mass.molecules -
               1.15 * dust_scattering[channel] * mass.dust);
}

// Marches from the viewer to the top of the air, and adds the light that is scattered towards the viewer to `radiance`.
static void add_scattered_light(loam_vec3 direction, loam_vec3 sun, double radiance[3])
{
    const double start = EARTH_RADIUS + VIEWER_ALTITUDE, top = EARTH_RADIUS + AIR_DEPTH, rise = start * direction.y;
    const double length = sqrt(rise * rise + top * top - start * start) - rise;
    const double cosine = vec3_dot(direction, sun), g = DUST_FORWARDNESS;
    const double molecule_phase = 3 / (16 * PI) * (1 + cosine * cosine);
    const double dust_phase = (1 - g * g) / (4 * PI * pow(1 + g * g - 2 * g * cosine, 1.5));
    // Light that has bounced before comes mostly from the sky overhead, so it is blue, and outlasts the sunset.
    const air_mass overhead = mass_to_sun(12000, sun.y + 0.06);
    const double glow_share = (0.01 + 0.062 * sqrt(MAX(sun.y, 0))) * transmittance(overhead, 1);
    const double glow[3] = {0.76 * glow_share, 1.08 * glow_share, 1.55 * glow_share};
    air_mass passed = {0, 0};
    for (int step = 0; step < STEPS; step++) {
        const double near = pow((double)step / STEPS, 3) * length, far = pow((step + 1.0) / STEPS, 3) * length;
        const loam_vec3 point = vec3_add(vec3_scale(direction, 0.5 * (near + far)), (loam_vec3){0, start, 0});
        const double altitude = vec3_length(point) - EARTH_RADIUS;
        const air_mass here = {exp(-altitude / MOLECULE_HEIGHT) * (far - near),
                               exp(-altitude / DUST_HEIGHT) * (far - near)};
        const air_mass to_sun = mass_to_sun(altitude, vec3_dot(vec3_normalise(point), sun));
        const air_mass to_eye = {passed.molecules + 0.5 * here.molecules, passed.dust + 0.5 * here.dust};
        for (int channel = 0; channel < 3; channel++) {
            const double molecules = molecule_scattering[channel] * here.molecules,
                         dust = 0.75 * dust_scattering[1] * here.dust;
            const double direct = transmittance(to_sun, channel) * (molecules * molecule_phase + dust * dust_phase);
            radiance[channel] +=
                PI * SUN_RADIANCE * transmittance(to_eye, channel) * (direct + glow[channel] * (molecules + dust));
        }
        passed = (air_mass){passed.molecules + here.molecules, passed.dust + here.dust};
    }
}

void lm_atmosphere_update(atmosphere *air, const gl_api *gl, double sun_height)
{
    if (air->table.name && fabs(air->sun_height - sun_height) < 0.05) {
        return;
    }
    const loam_vec3 sun = {lm_cos_degrees(sun_height), lm_sin_degrees(sun_height), 0};
    uint16_t texels[ELEVATIONS][BEARINGS][4] = {0};
    loam_vec3 sum = {0};
    double total_weight = 0;
    // Texels crowd towards the horizon and towards the sun, where the sky changes fastest.
    for (int row = 0; row < ELEVATIONS; row++) {
        const double v = (double)row / (ELEVATIONS - 1), up = MAX(v * v, 0.012), level = sqrt(1 - up * up);
        for (int column = 0; column < BEARINGS; column++) {
            const double bearing = 2 * asin((double)column / (BEARINGS - 1));
            double radiance[3] = {0};
            add_scattered_light((loam_vec3){level * cos(bearing), up, level * sin(bearing)}, sun, radiance);
            for (int channel = 0; channel < 3; channel++) {
                texels[row][column][channel] =
                    half_bits((float)(radiance[channel] * (1 - deepening[channel] * up / (up + 0.09))));
            }
            const double weight = up * v / MAX(cos(bearing / 2), 0.1);
            sum = vec3_add(sum, vec3_scale((loam_vec3){radiance[0], radiance[1], radiance[2]}, weight));
            total_weight += weight;
        }
    }
    const air_mass to_sun = mass_to_sun(VIEWER_ALTITUDE, sun.y);
    air->sun_height = sun_height;
    air->skylight = vec3_scale(sum, 1 / total_weight);
    air->sunlight = vec3_scale(
        (loam_vec3){transmittance(to_sun, 0), transmittance(to_sun, 1), transmittance(to_sun, 2)}, SUN_RADIANCE);
    if (!air->table.name) {
        air->table =
            (texture){0, UNIT_SKY, {GL_RGBA16F, GL_RGBA, GL_HALF_FLOAT, 8}, FILTER_LINEAR, BEARINGS, ELEVATIONS, 0};
        lm_texture_allocate(gl, &air->table);
    }
    lm_texture_write(gl, &air->table, 0, texels);
}
