// Drawing a world with OpenGL ES 3.0 or OpenGL 3.3 core, in the host's context or in a headless canvas. This is
// libloam_render. It links to no GL library: the host gives it a function loader.
//
// Rendering is camera-relative: positions on the GPU are measured from the eye, along the world's axes. Matrices are
// column-major. A renderer's calls need its context to be current. Its world may be edited between those calls, and
// must outlive the renderer.
#ifndef LOAM_RENDER_H
#define LOAM_RENDER_H

#include "appearance.h"
#include "art.h"
#include "base.h"
#include "colormap.h"
#include "fields.h"
#include "voxel_mesh.h"

typedef struct loam_renderer loam_renderer;

/// Finds a GL function by name, as SDL_GL_GetProcAddress does.
typedef void *loam_gl_loader(const char *name);

/// A quality preset.
typedef enum loam_tier {
    LOAM_TIER_FULL,
    LOAM_TIER_PHONE, ///< Fewer triangles, shadows and texture reads.
} loam_tier;

typedef struct loam_renderer_desc {
    uint32_t struct_size;
    loam_tier tier;
    loam_gl_loader *load;
    int32_t tile_megabytes; ///< The most GPU memory for terrain tiles. The default is 48.
    int32_t shadow_size;    ///< Texels along a shadow cascade's side. The default is 1536; the phone tier halves it.
    loam_layer_function *layer_function; ///< Chooses the layers of voxels, or NULL for the built-in rules.
    void *context;
} loam_renderer_desc;

LOAM_API void loam_renderer_desc_init(loam_renderer_desc *desc, size_t size);

static inline loam_renderer_desc loam_renderer_defaults(void)
{
    loam_renderer_desc desc;
    loam_renderer_desc_init(&desc, sizeof desc);
    return desc;
}

/// A renderer for the current context, or NULL. It allocates through the world, and works on the world's threads.
LOAM_API loam_renderer *loam_renderer_create(const loam_world *world, const loam_renderer_desc *desc,
                                             loam_error *error);

/// Accepts NULL.
LOAM_API void loam_renderer_destroy(loam_renderer *renderer);

typedef struct loam_camera {
    uint32_t struct_size;
    bool reversed_depth;    ///< Depth is 1 at the near plane, and the host clears it to 0.
    bool zero_to_one_depth; ///< The host has set glClipControl to GL_ZERO_TO_ONE.
    loam_vec3 eye, look;    ///< The camera's position, and a point that it looks at.
    loam_vec3 up;           ///< The default is +y. When the camera looks along it, north is at the top.
    double field_of_view;   ///< Degrees from the bottom of the picture to the top. The default is 50.
    double near_plane;      ///< The default is 0.1 m.
    double far_plane;       ///< The default is infinite.
} loam_camera;

LOAM_API void loam_camera_init(loam_camera *camera, size_t size);

static inline loam_camera loam_camera_defaults(void)
{
    loam_camera camera;
    loam_camera_init(&camera, sizeof camera);
    return camera;
}

/// Moves `camera` to the south of a terrain, or of LOAM_WHOLE_WORLD, and above it, so that it fills a picture whose
/// width over height is `aspect`. Hidden terrains do not count towards the whole world.
LOAM_API bool loam_camera_frame(loam_camera *camera, const loam_world *world, loam_terrain terrain, double aspect,
                                loam_error *error);

/// Gives the view-projection matrix that Loam draws with, from eye-relative positions to clip space, for the host's own
/// objects.
LOAM_API bool loam_camera_matrix(const loam_camera *camera, double aspect, float matrix[16], loam_error *error);

LOAM_API bool loam_renderer_set_camera(loam_renderer *renderer, const loam_camera *camera, loam_error *error);

typedef enum loam_pass {
    LOAM_PASS_GROUND = 1 << 0,
    LOAM_PASS_SKY = 1 << 1,
    LOAM_PASS_FOG = 1 << 2, ///< Haze too.
    LOAM_PASS_WATER = 1 << 3,
    LOAM_PASS_SHADOWS = 1 << 4, ///< Cascaded shadow maps.
    LOAM_PASS_RELIEF = 1 << 5,  ///< Terrain and cloud shadows at any distance, and ambient occlusion in valleys.
    LOAM_PASS_GRASS = 1 << 6,
    LOAM_PASS_SCATTER = 1 << 7,
    /// Planar reflections in still water, which draw the land and its trees a second time.
    LOAM_PASS_REFLECTIONS = 1 << 8,
    LOAM_PASS_ALL = 0x7fffffff,
} loam_pass;

/// All but the first are debug views, which show the ground alone.
typedef enum loam_view {
    LOAM_VIEW_LIT,
    LOAM_VIEW_GREY,    ///< Lit, without layers or haze.
    LOAM_VIEW_NORMALS, ///< World x, y and z, from -1 to 1, as red, green and blue.
    LOAM_VIEW_LAYERS,  ///< A flat colour for the layer of greatest weight.
    LOAM_VIEW_LEVELS,  ///< A colour for each level of detail.
    LOAM_VIEW_WIREFRAME,
} loam_view;

typedef enum loam_output {
    LOAM_OUTPUT_DISPLAY,     ///< Tone mapped and sRGB encoded.
    LOAM_OUTPUT_TONE_MAPPED, ///< For a framebuffer that encodes sRGB itself.
    LOAM_OUTPUT_LINEAR,      ///< HDR, without exposure. White ground under a high sun is about 3.
} loam_output;

/// Draws the host's shadow casters into a cascade, with `matrix`. The framebuffer, viewport and depth state are already
/// set, and must not be changed. It may bind its own programs, vertex arrays, buffers and textures, but must not call
/// the renderer.
typedef void loam_caster_function(void *context, const float matrix[16], int32_t cascade);

/// A frame draws at most this many decals, and chooses the nearest.
#define LOAM_MAX_DECALS 32

typedef enum loam_decal_shape {
    LOAM_DECAL_BLOT, ///< Soft and ragged, as a scorch mark is.
    LOAM_DECAL_RECTANGLE,
} loam_decal_shape;

/// A mark that lies on the ground and its grass, cast from straight above.
typedef struct loam_decal {
    loam_vec3 centre; ///< The decal reaches as far above and below this point as it is long.
    loam_vec2 size;
    double turn; ///< Degrees about y. At 0 the top of its image is north.
    loam_colour colour;
    double opacity;
    loam_decal_shape shape;
    const char *image; ///< The path or asset name of a picture that multiplies colour and opacity, or NULL.
    uint64_t reserved[4];
} loam_decal;

/// An impostor (billboard) for a distant model, for a host that draws the model's mesh itself when it is near.
typedef struct loam_card {
    const char *model;  ///< As a scatter rule would name it. Cards of one model draw faster if adjacent in the list.
    loam_vec3 position; ///< The model's foot.
    double turn;        ///< Degrees about y.
    double scale;
    /// For a dithered cross-fade: the fraction of the impostor's pixels that are drawn, from 0 to 1. The host's mesh
    /// should discard the pixels where loam_is_cards_pixel is true. From 0.5 up, the impostor casts the shadow.
    double fade;
    uint64_t reserved[2];
} loam_card;

typedef struct loam_frame {
    uint32_t struct_size;
    uint32_t passes; ///< Bits of loam_pass. The default is all.
    uint32_t mask;   ///< Chooses terrains by their display.mask. The default has every bit.
    loam_view view;
    loam_output output;
    double time;             ///< Seconds, which move water, clouds and grass.
    const loam_light *light; ///< NULL for that of the oldest terrain drawn.
    loam_caster_function *draw_casters;
    void *context;
    const loam_decal *decals; ///< Later ones cover earlier ones.
    int32_t decal_count;
    int32_t card_count;
    const loam_card *cards; ///< The host's impostors, which are drawn with the scatter.
    bool hold_colormaps;    ///< Postpones rebaking colormaps, as during a long animation of the ground.
    double headlamp; ///< The strength of a lamp at the eye, which lights caves. 1 is a good torch, and the default 0.
    /// The time budget for meshing voxels in this frame. With the default, 0, the frame waits until all that it shows
    /// is meshed.
    double meshing_seconds;
} loam_frame;

LOAM_API void loam_frame_init(loam_frame *frame, size_t size);

static inline loam_frame loam_frame_defaults(void)
{
    loam_frame frame;
    loam_frame_init(&frame, sizeof frame);
    return frame;
}

/// Draws the world into the bound framebuffer and viewport, testing and writing depth. It clears nothing: the sky fills
/// the pixels that are still at the far plane. `frame` may be NULL. After a failure the picture may be partly drawn.
///
/// GL state is restored, except for the textures and samplers of units 0 to 15 and uniform buffer bindings 0 and 1,
/// which the host must bind again.
LOAM_API bool loam_render(loam_renderer *renderer, const loam_frame *frame, loam_error *error);

/// A depth-only pass over everything that casts shadows, from any eye-relative matrix. The host's depth function and
/// polygon offset apply. LOD follows the renderer's camera, so that the surfaces match those of loam_render.
LOAM_API bool loam_render_depth(loam_renderer *renderer, const loam_frame *frame, const float matrix[16],
                                loam_error *error);

/// GLSL that gives the host's fragment shaders the light of the last frame. Put it after the #version line. The shadows
/// of trees and of the host's casters are known only within that frame's view.
///
///     float loam_sunlight(vec3 position, vec3 normal);             // 0 in shadow, 1 in the sun
///     vec3 loam_shade(vec3 albedo, vec3 position, vec3 normal);    // linear radiance
///     vec4 loam_finish(vec3 radiance, vec3 position);              // fog, then the frame's output
///     bool loam_is_cards_pixel(vec2 pixel, float fade);            // for gl_FragCoord.xy; see loam_card
LOAM_API const char *loam_light_shader(void);

/// Binds the last frame's lighting to the program in use, which must include that GLSL. It takes four texture units
/// from `first_unit`, and one uniform buffer binding.
LOAM_API bool loam_renderer_bind_light(loam_renderer *renderer, uint32_t first_unit, uint32_t binding,
                                       loam_error *error);

/// Copies a model to the GPU, under the name by which scatter rules ask for it. It replaces any other of that name,
/// built-in ones too. Its images are resampled to 512 x 512.
LOAM_API bool loam_renderer_set_model(loam_renderer *renderer, const char *name, const loam_model *model,
                                      loam_error *error);

/// Draws a terrain that is not endless in the colormap style, whatever its `colormap` property says, with the host's
/// own bands, colour function or grain. Everything is copied except the function's context, and `rect` and `part` are
/// ignored. Call it again to rebake the whole colormap, or with `desc` NULL to go back to the property. `grain` may be
/// NULL.
LOAM_API bool loam_renderer_set_colormap(loam_renderer *renderer, loam_terrain terrain, const loam_colormap_desc *desc,
                                         const loam_grain_desc *grain, loam_error *error);

/// Counts from the last loam_render. Patches, triangles and instances are those of the camera's view, without shadow
/// passes.
typedef struct loam_renderer_stats {
    uint64_t patches, triangles, instances;
    uint64_t blades; ///< Grass blades, including those that the GPU culls. `instances` counts only scatter.
    uint64_t tiles_uploaded;
    uint64_t gpu_bytes;    ///< All GPU memory that the renderer holds, except `target_bytes`.
    uint64_t tile_bytes;   ///< The part of that in terrain tiles.
    uint64_t target_bytes; ///< Render targets: shadow maps of every kind, clouds and reflections.
    /// Above 0 while a later frame of the same view would show more: ground or meshes are still loading, or shadows
    /// have not caught up with a stroke.
    uint64_t pending;
    uint64_t reserved[16];
} loam_renderer_stats;

LOAM_API loam_renderer_stats loam_renderer_get_stats(const loam_renderer *renderer);

/// An offscreen GL context and framebuffer, made through EGL with no display.
typedef struct loam_canvas loam_canvas;

typedef struct loam_canvas_desc {
    uint32_t struct_size;
    int32_t width, height;
    int32_t samples; ///< For multisample anti-aliasing. The default is 4, or as many as the driver has.
    bool desktop;    ///< OpenGL 3.3 core in place of OpenGL ES 3.0.
    bool opaque;     ///< Faster: there is no alpha, and the sky is relied on to cover the previous picture.
} loam_canvas_desc;

LOAM_API void loam_canvas_desc_init(loam_canvas_desc *desc, size_t size);

static inline loam_canvas_desc loam_canvas_defaults(void)
{
    loam_canvas_desc desc;
    loam_canvas_desc_init(&desc, sizeof desc);
    return desc;
}

/// Makes a canvas current on this thread, or returns NULL. It prefers a GPU to a software driver.
LOAM_API loam_canvas *loam_canvas_create(const loam_canvas_desc *desc, loam_error *error);

/// Destroy its renderers first. Accepts NULL.
LOAM_API void loam_canvas_destroy(loam_canvas *canvas);

/// Returns the loader to put in loam_renderer_desc.load.
LOAM_API loam_gl_loader *loam_canvas_get_loader(const loam_canvas *canvas);

/// The driver's name for the device.
LOAM_API const char *loam_canvas_get_device(const loam_canvas *canvas);

/// Sets the camera's `reversed_depth` and `zero_to_one_depth` for the most precise depth that the driver supports.
LOAM_API void loam_canvas_choose_depth(const loam_canvas *canvas, loam_camera *camera);

/// Makes the canvas current, binds it, and clears it to transparent black and to the camera's far plane.
LOAM_API bool loam_canvas_begin(loam_canvas *canvas, const loam_camera *camera, loam_error *error);

/// Copies out 4 bytes of RGBA for each pixel, from the top row down.
LOAM_API bool loam_canvas_read_pixels(loam_canvas *canvas, uint8_t *pixels, loam_error *error);

/// Copies out each pixel's depth in metres along the camera's axis, from the top row down. Infinite where nothing is.
LOAM_API bool loam_canvas_read_depths(loam_canvas *canvas, float *depths, loam_error *error);

#endif
