// The distance from the camera at which a scattered model is replaced by its impostor, a billboard that the public
// interface calls a card. Every renderer uses this rule.
#include <loam/scatter.h>

#include "base/maths/maths.h"

/// An impostor stands upright, so a rule whose models lean with the slope this much or more gets none.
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
