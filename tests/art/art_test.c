// The built-in textures and models.
#include <loam/art.h>

#include "support/check.h"

enum {
    SIDE = LOAM_SWATCH_SIDE
};

static loam_swatch swatch;

static double step_between_columns(int left, int right)
{
    double sum = 0;
    for (int row = 0; row < SIDE; row++) {
        sum += abs(swatch.shades[row * SIDE + left][3] - swatch.shades[row * SIDE + right][3]);
    }
    return sum / SIDE;
}

TEST(swatches_average_to_their_colour_and_tile)
{
    loam_error error;
    for (loam_layer layer = 0; layer < LOAM_BUILT_IN_LAYERS; layer++) {
        assert_done(loam_swatch_bake(NULL, layer, &swatch, &error), &error);
        double green = 0, roughest = 0;
        for (int i = 0; i < SIDE * SIDE; i++) {
            green += swatch.shades[i][1];
        }
        for (int column = 1; column < SIDE; column++) {
            roughest = fmax(roughest, step_between_columns(column - 1, column));
        }
        assert_near(green / (SIDE * SIDE), 127.5, 6);
        require(roughest > 0 && step_between_columns(SIDE - 1, 0) < 1.2 * roughest);
    }
    require(!loam_swatch_bake(NULL, LOAM_LAYER_NONE, &swatch, &error));
    assert_error(&error, LOAM_ERROR_ARGUMENT, "a layer from 0");
}

TEST(a_plain_picture_gives_its_colour_and_a_flat_swatch)
{
    static uint8_t pixels[SIDE * SIDE][4];
    for (int i = 0; i < SIDE * SIDE; i++) {
        memcpy(pixels[i], (uint8_t[]){200, 100, 5, 255}, 4);
    }
    loam_error error;
    loam_colour mean;
    assert_done(loam_swatch_from_image(NULL, pixels[0], NULL, &swatch, &mean, &error), &error);
    assert_near(255 * mean.red, 200, 0.01);
    assert_near(255 * mean.blue, 5, 0.01);
    assert_near(swatch.shades[777][0], 127.5, 0.6);
    assert_near(swatch.slopes[777][1], 127.5, 0.6);
}

TEST(each_species_of_the_usual_models_is_a_sound_mesh_that_stands_on_its_foot)
{
    static const loam_scatter scatter;
    loam_error error;
    for (int32_t kind = 0; kind < 4 * LOAM_MAX_SPECIES; kind++) {
        const char *name = loam_model_species(loam_scatter_model(&scatter, kind % 4), kind / 4);
        loam_model *model = loam_model_create(NULL, name ? name : "scrub", &error);
        assert_done(model, &error);
        require(model->index_count > 0 && model->index_count % 3 == 0);
        double lowest = INFINITY;
        for (int32_t i = 0; i < model->index_count; i++) {
            require(model->indices[i] < (uint32_t)model->vertex_count);
            const loam_model_vertex *vertex = &model->vertices[model->indices[i]];
            assert_near(hypotf(hypotf(vertex->normal[0], vertex->normal[1]), vertex->normal[2]), 1, 1e-3);
            require(vertex->image < (float)model->image_count);
            lowest = fmin(lowest, vertex->position[1]);
        }
        require(lowest <= 0.1 && lowest > -2);
        loam_model_destroy(model);
    }
    assert_null(loam_model_create(NULL, "palm", &error));
    assert_error(&error, LOAM_ERROR_ARGUMENT, "'palm'");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(swatches_average_to_their_colour_and_tile),
        cmocka_unit_test(a_plain_picture_gives_its_colour_and_a_flat_swatch),
        cmocka_unit_test(each_species_of_the_usual_models_is_a_sound_mesh_that_stands_on_its_foot),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
