#include "model/terrains/generator.h"

#include "model/common/array.h"
#include "model/terrains/new_terrain.h"

#include <assert.h>
#include <math.h>
#include <string.h>

// Chooses the smallest power of two for the cell that keeps within `most_samples`.
static void limit_samples(const generator_state *generator, loam_generate_desc *desc)
{
    const double cell = exp2(ceil(log2(fmax(desc->size.x, desc->size.z) / (generator->most_samples - 1))));
    if (generator->most_samples > 0 && cell > 1 && isnan(desc->cell) && desc->samples.x == 0 && !desc->endless) {
        desc->cell = cell;
        messages_post(generator->messages, LOAM_LOG_NOTE,
                      "Cells are %g m, to suit this device. Set Cell for finer ground.", cell);
    }
}

static loam_terrain generate_heightfield(const generator_state *generator, const loam_properties *properties,
                                         loam_error *error)
{
    const open_document *document = generator->document;
    loam_generate_desc desc = *(const loam_generate_desc *)generator->forms[LOAM_KIND_HEIGHTFIELD].values;
    desc.properties = properties;
    limit_samples(generator, &desc);
    const loam_terrain made =
        (document->never_waits ? loam_generate_on_demand : loam_generate)(document->world, &desc, error);
    // This call also loads the new terrain's coarsest level of detail.
    loam_stream_set_waiting(document->world, !document->never_waits);
    return made;
}

static loam_terrain generate_voxels(const generator_state *generator, const loam_properties *properties,
                                    loam_error *error)
{
    loam_voxel_desc desc = *(const loam_voxel_desc *)generator->forms[LOAM_KIND_VOXEL].values;
    desc.properties = properties;
    return loam_voxel_create(generator->document->world, &desc, error);
}

static const struct {
    loam_terrain (*generate)(const generator_state *generator, const loam_properties *properties, loam_error *error);
    bool has_preview;
} kinds[] = {
    [LOAM_KIND_HEIGHTFIELD] = {generate_heightfield, true},
    [LOAM_KIND_VOXEL] = {generate_voxels, false},
};
static_assert(COUNT_OF(kinds) == GENERATOR_KINDS, "each kind needs a row");

bool generator_init(generator_state *generator)
{
    const loam_generate_desc heightfield = loam_generate_defaults();
    const loam_voxel_desc voxels = loam_voxel_defaults();
    return form_init(&generator->forms[LOAM_KIND_HEIGHTFIELD], loam_generate_fields(), &heightfield) &&
           form_init(&generator->forms[LOAM_KIND_VOXEL], loam_voxel_fields(), &voxels);
}

void generator_free(generator_state *generator)
{
    for (int32_t kind = 0; kind < GENERATOR_KINDS; kind++) {
        form_free(&generator->forms[kind]);
    }
}

form *generator_form(generator_state *generator)
{
    assert((int32_t)generator->kind < GENERATOR_KINDS);
    return &generator->forms[generator->kind];
}

bool generator_has_preview(const generator_state *generator)
{
    return kinds[generator->kind].has_preview;
}

const char *generator_problem(const generator_state *generator)
{
    const char *problem = form_problem(&generator->forms[generator->kind]);
    const loam_error *conflict = &generator->preview->problem;
    return !problem && generator_has_preview(generator) && conflict->code != LOAM_OK ? conflict->message : problem;
}

static bool run_generate(void *context, loam_error *error)
{
    generator_state *generator = context;
    const loam_properties properties = new_terrain_properties(generator->document->world, "terrain", strlen("terrain"));
    generator->made = kinds[generator->kind].generate(generator, &properties, error);
    return generator->made.id != 0;
}

static void finish_generate(void *context, bool succeeded)
{
    const generator_state *generator = context;
    if (succeeded) {
        new_terrain_show(generator->selection, generator->viewer, generator->made);
    }
}

void generator_start(generator_state *generator)
{
    static const task generate_task = {"Generating", run_generate, finish_generate, .is_undoable = true};
    if (!form_problem(generator_form(generator)) && tasks_claim_world(generator->tasks)) {
        tasks_start(generator->tasks, &generate_task, generator);
    }
}
