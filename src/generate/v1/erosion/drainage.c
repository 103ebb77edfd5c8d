// Sets up the erosion of a landform: the constants of its stream-power law, and whether it has rivers and lakes.
#include "generate/v1/erosion/drainage.h"

#include "base/maths/maths.h"

// Up to an erosion of 0.6, all streams cut deeper as it rises. Beyond that only the large ones do, and they widen their
// floors, so that the peaks keep their height.
static erosion_law law_of(const landform *form)
{
    const loam_generate_desc *desc = &form->desc;
    const float erosion = MIN((float)desc->erosion, 0.6f), depth = erosion * (0.3f + erosion);
    const float young = MAX(0, 1 - 2.5f * erosion), age = ((float)desc->erosion - erosion) / 0.4f;
    const float smooth = 1 - (float)desc->roughness;
    const float soft = form->has_user_shape ? 0.3f : 0.55f * (1 - (float)desc->ridges) + 0.45f * smooth;
    // Land that lies almost all under the sea is eroded as it was before it sank.
    const bool has_shore = desc->island || form->sea < 0.5f;
    return (erosion_law){
        .length = depth * (0.285f - 0.08f * smooth) * (1 - 0.12f * age),
        .hillside = 1e-4f + 6e-3f * smooth * smooth,
        .age = age,
        .uplift = form->has_user_shape ? 1 : 1 + depth * (0.5f + 1.3f * depth) + 0.35f * age,
        .creep = 0.004f + 0.032f * soft * soft * soft,
        .talus = 3.9f - 1.1f * smooth + 0.2f * age + 30 * young * young,
        .floor_width = (0.012f + 0.05f * (float)desc->valleys) * (1 - young + 2.5f * age),
        .outlet = has_shore ? form->sea - 0.025f : -INFINITY,
        .silting = 0.02f * young,
    };
}

static void decide_water(drainage *land)
{
    const landform *form = land->form;
    const erosion_lattice *grid = &land->levels[0];
    const double feature = form->desc.feature_size;
    // A torus of a few samples squeezes its cells until a river would fill them.
    const bool has_room = fmin(grid->x.spacing, grid->z.spacing) >= 6 * form->grid.cell;
    const bool wet = form->desc.erosion >= 0.1 && !form->has_sand && form->sea < 1 && has_room;
    land->has_rivers = wet && form->desc.rivers;
    land->has_lakes = wet && form->desc.lakes;
    land->river_area = (float)fmax(0.3, 12 * grid->x.spacing * grid->z.spacing / (feature * feature));
}

static bool solve(drainage *land, block *part, loam_error *error)
{
    return part->key.level > 0 ? lm_solve_block(land, part, error) : lm_solve_basin(land, part, error);
}

void lm_drainage_init(drainage *land, const landform *form, const loam_allocator *allocator)
{
    *land = (drainage){
        .form = form,
        .allocator = allocator,
        .law = law_of(form),
        .keeps_bedrock = form->has_user_shape || form->desc.erosion < 0.3,
        .solve = solve,
    };
    lm_lattices_init(land);
    decide_water(land);
    lm_block_cache_init(land);
}

void lm_drainage_free(drainage *land)
{
    lm_block_cache_free(land);
}
