#include "base/maths/maths.h"

// Taylor's series in Horner's form, for an angle within 45 degrees of zero. `first` is 1 for the cosine, and 2 for
// the sine over the angle.
static double alternating_series(double radians, int first)
{
    double sum = 1.0;
    for (int n = first + 16; n >= first; n -= 2) {
        sum = 1.0 - sum * radians * radians / (double)(n * (n + 1));
    }
    return sum;
}

static double sine_after_quarters(double degrees, int quarters)
{
    if (!isfinite(degrees)) {
        return NAN;
    }
    const double turn = fmod(degrees, 360.0);
    const int64_t nearest = floor_to_int(turn / 90.0 + 0.5);
    const double radians = (turn - 90.0 * (double)nearest) * (PI / 180.0);
    const int64_t quarter = (nearest + quarters) & 3;
    const double value = quarter & 1 ? alternating_series(radians, 1) : radians * alternating_series(radians, 2);
    return quarter & 2 ? 0.0 - value : value;
}

double lm_sin_degrees(double degrees)
{
    return sine_after_quarters(degrees, 0);
}

double lm_cos_degrees(double degrees)
{
    return sine_after_quarters(degrees, 1);
}

camera_axes lm_axes_towards(loam_vec3 forward, loam_vec3 up)
{
    const loam_vec3 choices[] = {vec3_normalise(up), {0, 0, -1}, {0, 1, 0}};
    camera_axes axes = {.forward = vec3_normalise(forward)};
    for (int32_t i = 0; i < 3 && vec3_length(axes.right) < 1e-6; i++) {
        axes.right = vec3_cross(axes.forward, choices[i]);
    }
    axes.right = vec3_normalise(axes.right);
    axes.up = vec3_cross(axes.right, axes.forward);
    return axes;
}
