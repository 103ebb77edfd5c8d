// How far from the camera a model gives way to its impostor, for every renderer.
#include "base/maths/maths.h"
#include <loam/scatter.h>

/// An impostor stands upright, so it cannot show a model that leans with the slope more than this.
#define MOST_IMPOSTOR_ALIGNMENT 0.3

double loam_scatter_card_distance(const loam_scatter_rule *rule)
{
    if (rule->align >= MOST_IMPOSTOR_ALIGNMENT || rule->card_distance == 0) {
        return INFINITY;
    }
    if (isnan(rule->card_distance)) {
        return rule->radius >= 120 ? CLAMP(0.3 * rule->radius, 50, 120) : INFINITY;
    }
    return rule->card_distance < rule->radius ? rule->card_distance : INFINITY;
}
