// The little vector arithmetic that the editor needs. It cannot use the maths of src/, which is private.
#pragma once

#include <loam/base.h>

#include <math.h>

/// One degree in radians.
#define DEGREE (3.14159265358979323846 / 180)

static inline double clamp(double value, double low, double high)
{
    return fmin(fmax(value, low), high);
}

/// point + direction * distance
static inline loam_vec3 add_scaled(loam_vec3 point, loam_vec3 direction, double distance)
{
    return (loam_vec3){point.x + direction.x * distance, point.y + direction.y * distance,
                       point.z + direction.z * distance};
}

static inline double dot(loam_vec3 a, loam_vec3 b)
{
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

static inline double distance_between(loam_vec3 a, loam_vec3 b)
{
    const loam_vec3 gap = add_scaled(a, b, -1);
    return sqrt(dot(gap, gap));
}
