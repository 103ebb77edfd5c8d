// Generates worlds of each shape and domain, saves and reopens them, and prints hashes that no platform may change.
// Usage: hashes THREADS FOLDER
#include <loam/loam.h>

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

typedef struct recipe {
    const char *name, *settings;
} recipe;

static const recipe recipes[] = {
    {"island", "{\"seed\": 7, \"size\": [300, 260], \"height\": 30, \"arenas\": 1, \"arena_spacing\": 90, "
               "\"arena_radius\": 6}"},
    {"mountains", "{\"shape\": \"mountains\", \"size\": [1400, 200], \"cell\": 2, \"feature_size\": 130, "
                  "\"height\": 40, \"base\": 3.3}"},
    {"hills", "{\"shape\": \"hills\", \"size\": [100, 70], \"cell\": 0.7, \"height\": 9, \"erosion\": 0.2, "
              "\"level_radius\": 8}"},
    {"dunes-torus", "{\"shape\": \"dunes\", \"size\": [130, 97], \"wrap\": true, \"height\": 12}"},
    {"plateau-torus", "{\"shape\": \"plateau\", \"size\": [256, 256], \"wrap\": true, \"height\": 25}"},
    {"endless", "{\"shape\": \"mountains\", \"endless\": true, \"feature_size\": 64, \"height\": 20}"},
};

enum {
    RECIPES = sizeof recipes / sizeof recipes[0],
    SIDE = 96
};

static void require(bool done, const loam_error *error)
{
    if (!done) {
        fprintf(stderr, "hashes: %s\n", error->message);
        exit(1);
    }
}

// FNV-1a, which owes nothing to the library.
static uint64_t hash_bytes(uint64_t hash, const void *bytes, size_t size)
{
    for (size_t i = 0; i < size; i++) {
        hash = (hash ^ ((const unsigned char *)bytes)[i]) * 0x100000001b3u;
    }
    return hash;
}

static uint64_t hash_samples(const loam_world *world, loam_terrain land, int32_t level, loam_window window)
{
    static float samples[SIDE * SIDE];
    const loam_channel channels[] = {LOAM_CHANNEL_HEIGHT, LOAM_CHANNEL_WATER, LOAM_CHANNEL_FLOW, LOAM_CHANNEL_SEDIMENT};
    uint64_t hash = 0;
    for (int i = 0; i < 4; i++) {
        loam_error error;
        require(loam_read_samples(world, land, channels[i], level, window, samples, &error), &error);
        hash = hash_bytes(hash, samples, i < 2 ? sizeof samples : SIDE * SIDE);
    }
    return hash;
}

static uint64_t hash_waters(const loam_world *world, loam_terrain land, const loam_rect *area)
{
    loam_error error;
    loam_waters *waters = loam_waters_create(world, land, area, &error);
    require(waters != NULL, &error);
    uint64_t hash = 0;
    for (int32_t i = 0; i < waters->river_count; i++) {
        for (int32_t point = 0; point < waters->rivers[i].count; point++) {
            hash = hash_bytes(hash, &waters->rivers[i].points[point], offsetof(loam_river_point, reserved));
        }
    }
    for (int32_t i = 0; i < waters->lake_count; i++) {
        hash = hash_bytes(hash, waters->lakes[i].outline, (size_t)waters->lakes[i].count * sizeof(loam_vec3));
    }
    loam_waters_destroy(waters);
    return hash;
}

static void print_terrain(const loam_world *world, loam_terrain land, const char *name)
{
    loam_error error;
    loam_terrain_info info = loam_terrain_info_defaults();
    require(loam_terrain_get_info(world, land, &info, &error), &error);
    // Endless land is read a million kilometres out.
    const bool endless = info.domain == LOAM_DOMAIN_ENDLESS;
    const int64_t first = endless ? -1000000000 : 0;
    const loam_rect area = {{(double)first, (double)first}, {(double)first + SIDE, (double)first + SIDE}};
    const uint64_t fine = hash_samples(world, land, 0, (loam_window){first, first, SIDE, SIDE});
    const uint64_t coarse = hash_samples(world, land, 1, (loam_window){first / 2, first / 2, SIDE, SIDE});
    const loam_ray ray = {{(double)first + 3.3, 200, (double)first - 1.7}, {0.1, -1, 0.07}, INFINITY};
    const double answers[] = {loam_height_at(world, land, ray.origin.x, ray.origin.z),
                              loam_cast_ray(world, land, ray).distance};
    printf("%-14s terrain %016" PRIx64 " samples %016" PRIx64 " waters %016" PRIx64 " answers %016" PRIx64 "\n", name,
           info.hash, fine ^ coarse, hash_waters(world, land, endless ? &area : NULL),
           hash_bytes(0, answers, sizeof answers));
}

static void print_noise(void)
{
    static float values[2][19 * 5 * 11];
    const loam_noise_grid grid = {{-1e9, 3, 7e8}, {1.7, 2.3, 3.1}, 19, 5, 11};
    loam_noise_desc desc = loam_noise_defaults();
    uint64_t hash = 0;
    for (int ridged = 0; ridged < 2; ridged++) {
        loam_error error;
        desc.style = ridged ? LOAM_NOISE_RIDGED : LOAM_NOISE_FBM;
        require(loam_noise_grid_2d(&desc, grid, values[0], &error) &&
                    loam_noise_grid_3d(&desc, grid, values[1], &error),
                &error);
        hash = hash_bytes(hash, values, sizeof values);
    }
    printf("%-14s %016" PRIx64 "\n", "noise", hash);
}

static const char edits[] =
    "[{\"tool\": \"noise\", \"brush\": [0, 0, 70], \"mode\": \"add\"}, {\"tool\": \"raise\", \"brush\": [9.1, -3.3, "
    "21]},"
    " {\"tool\": \"landform\", \"rect\": [-90, -60, -20, 10], \"feather\": 9, \"amplitude\": 12},"
    " {\"tool\": \"erode\", \"brush\": [0, 0, 40], \"passes\": 8}, {\"tool\": \"smooth\", \"brush\": [20, 9, 15]},"
    " {\"tool\": \"flatten\", \"brush\": [40, 40, 12], \"strength\": 0.7},"
    " {\"tool\": \"stamp\", \"brush\": [-40, 50, 12], \"heights\": [0.1, 2, 3, 0.7], \"turn\": 33},"
    " {\"tool\": \"road\", \"points\": [[-70, -70], [70, 60], [60, -50], [-60, 70]], \"closed\": true},"
    " {\"tool\": \"valley\", \"points\": [[-100, 90], [90, 100]]}, {\"tool\": \"water\", \"brush\": [0, 95, 9]},"
    " {\"tool\": \"paint\", \"brush\": [5, 5, 30], \"strength\": 0.4}, {\"tool\": \"hole\", \"brush\": [1, 2, 3]}]";

// One list of edits, with every tool that changes ground, must give one result.
static void print_edits(loam_world *world, loam_terrain land)
{
    static loam_layer_mix layers[SIDE * SIDE];
    loam_error error;
    loam_terrain_info info = loam_terrain_info_defaults();
    loam_batch *batch = loam_batch_create(world, &error);
    require(batch && loam_batch_add_json(batch, land, false, edits, &error) && loam_batch_apply(batch, &error) &&
                loam_terrain_get_info(world, land, &info, &error) &&
                loam_read_layers(world, land, 0, (loam_window){100, 80, SIDE, SIDE}, layers, &error),
            &error);
    loam_batch_destroy(batch);
    printf("%-14s terrain %016" PRIx64 " layers %016" PRIx64 "\n", "edits", info.hash,
           hash_bytes(0, layers, sizeof layers));
}

static const char digs[] =
    "[{\"tool\": \"dig\", \"brush\": [1.1, 2.2, 6]}, {\"tool\": \"build\", \"brush\": [7, 3, 4], \"shape\": \"cube\", "
    "\"falloff\": 0.5},"
    " {\"tool\": \"smooth\", \"brush\": [4, 3, 7]}, {\"tool\": \"flatten\", \"brush\": [-6, 0, 5], \"strength\": 0.6},"
    " {\"tool\": \"paint\", \"brush\": [0, 5, 6]}]";

// Its hash, and that of its meshes round a place on the ground.
static void print_voxels(loam_world *world, loam_terrain land, const char *script, const char *name)
{
    loam_error error;
    loam_terrain_info info = loam_terrain_info_defaults();
    loam_batch *batch = loam_batch_create(world, &error);
    require(batch && loam_batch_add_json(batch, land, false, script, &error) && loam_batch_apply(batch, &error) &&
                loam_terrain_get_info(world, land, &info, &error),
            &error);
    loam_batch_destroy(batch);
    const loam_vec3 eye = loam_drop(world, land, 12, -7, 1);
    land = info.caves.id ? info.caves : land;
    loam_voxel_mesh_desc dressed = loam_voxel_mesh_defaults();
    dressed.layers = true;
    loam_voxel_stream_desc desc = loam_voxel_stream_defaults();
    desc.distances[0] = 8;
    desc.load_radius = 50;
    desc.mesh = &dressed;
    loam_voxel_stream *stream = loam_voxel_stream_create(world, land, &desc, &error);
    require(stream && loam_voxel_stream_finish(stream, &eye, 1, &error) &&
                loam_terrain_get_info(world, land, &info, &error),
            &error);
    const loam_voxel_pieces view = loam_voxel_stream_get_pieces(stream);
    uint64_t sum = 0;
    for (const loam_voxel_piece *piece = view.pieces; piece < view.pieces + view.count; piece++) {
        const size_t count = piece->mesh->vertex_count;
        sum +=
            hash_bytes(hash_bytes(hash_bytes(0, piece->mesh->positions, 12 * count), piece->mesh->normals, 12 * count),
                       piece->mesh->layers, 8 * count);
    }
    loam_voxel_stream_destroy(stream);
    printf("%-14s terrain %016" PRIx64 " meshes %016" PRIx64 "\n", name, info.hash, sum);
}

static void print_volumes(loam_world *world, loam_terrain heights)
{
    print_voxels(world, heights, "[{\"tool\": \"excavate\", \"brush\": [12, -7, 5]}]", "excavated");
    for (loam_voxel_shape shape = LOAM_VOXEL_CAVES; shape <= LOAM_VOXEL_ARCHES; shape++) {
        loam_voxel_desc desc = loam_voxel_defaults();
        desc.shape = shape;
        desc.endless = shape == LOAM_VOXEL_CAVES;
        desc.cell = 0.9;
        print_voxels(world, loam_voxel_create(world, &desc, NULL), digs,
                     shape == LOAM_VOXEL_CAVES ? "caves" : "arches");
    }
}

int main(int argc, char **argv)
{
    if (argc != 3) {
        fputs("Usage: hashes THREADS FOLDER\n", stderr);
        return 2;
    }
    loam_error error;
    loam_world_desc host = loam_world_defaults();
    host.threads = (int32_t)strtol(argv[1], NULL, 10);
    loam_world *world = loam_world_create(&host, &error);
    require(world != NULL, &error);
    loam_terrain lands[RECIPES];
    for (int i = 0; i < RECIPES; i++) {
        loam_generate_desc desc = loam_generate_defaults();
        desc.version = 1;
        require(loam_fields_from_json(loam_generate_fields(), &desc, recipes[i].settings, &error), &error);
        lands[i] = loam_generate(world, &desc, &error);
        require(lands[i].id != 0, &error);
    }
    require(loam_world_save(world, argv[2], &error), &error);
    loam_world_destroy(world);

    world = loam_world_open(argv[2], &host, &error);
    require(world != NULL, &error);
    for (int i = 0; i < RECIPES; i++) {
        print_terrain(world, lands[i], recipes[i].name);
    }
    print_edits(world, lands[0]);
    print_volumes(world, lands[0]);
    print_noise();
    loam_world_destroy(world);
    return 0;
}
