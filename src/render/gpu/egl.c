#include "render/gpu/egl.h"

#include "base/error.h"
#include "base/memory.h"

#include <EGL/eglext.h>
#include <dlfcn.h>
#include <string.h>

#define DRIVER_CURE "install one, such as Debian's libegl1, libegl-mesa0 and libgl1-mesa-dri"

enum {
    MOST_DEVICES = 16
};

static const struct {
    const char *name;
    size_t offset;
} functions[] = {
#define LOCATE(name) {"egl" #name, offsetof(headless_context, name)},
    EGL_FUNCTIONS(LOCATE)
#undef LOCATE
};

// ISO C has no cast from an object pointer to a function pointer.
static bool store_function(void *place, void *function)
{
    memcpy(place, &function, sizeof function);
    return function != NULL;
}

// The library is never unloaded: drivers leave threads and exit handlers behind.
static bool load_library(headless_context *egl, loam_error *error)
{
    void *library = dlopen("libEGL.so.1", RTLD_NOW | RTLD_LOCAL);
    bool found = library && store_function(&egl->load, dlsym(library, "eglGetProcAddress"));
    for (int32_t i = 0; found && i < COUNT_OF(functions); i++) {
        found = store_function((char *)egl + functions[i].offset, dlsym(library, functions[i].name));
    }
    return found || FAIL(error, LOAM_ERROR_GRAPHICS, "there is no graphics driver (libEGL.so.1); " DRIVER_CURE);
}

static bool try_display(headless_context *egl, EGLDisplay display)
{
    const bool desktop = egl->api == EGL_OPENGL_API;
    const EGLint wanted[] = {EGL_SURFACE_TYPE, 0, EGL_RENDERABLE_TYPE, desktop ? EGL_OPENGL_BIT : EGL_OPENGL_ES3_BIT,
                             EGL_NONE};
    const EGLint embedded[] = {EGL_CONTEXT_MAJOR_VERSION, 3, EGL_NONE};
    const EGLint core[] = {
        EGL_CONTEXT_MAJOR_VERSION,           3,       EGL_CONTEXT_MINOR_VERSION, 3, EGL_CONTEXT_OPENGL_PROFILE_MASK,
        EGL_CONTEXT_OPENGL_CORE_PROFILE_BIT, EGL_NONE};
    EGLConfig config = NULL;
    EGLint count = 0;
    if (display == EGL_NO_DISPLAY || !egl->Initialize(display, NULL, NULL) || !egl->BindAPI(egl->api) ||
        !egl->ChooseConfig(display, wanted, &config, 1, &count) || count == 0) {
        return false;
    }
    egl->display = display;
    egl->context = egl->CreateContext(display, config, EGL_NO_CONTEXT, desktop ? core : embedded);
    if (egl->context != EGL_NO_CONTEXT && lm_headless_make_current(egl, NULL)) {
        return true;
    }
    lm_headless_close(egl);
    return false;
}

bool lm_headless_open(headless_context *egl, bool desktop, loam_error *error)
{
    *egl = (headless_context){.api = desktop ? EGL_OPENGL_API : EGL_OPENGL_ES_API};
    if (!load_library(egl, error)) {
        return false;
    }
    PFNEGLQUERYDEVICESEXTPROC list_devices = NULL;
    PFNEGLGETPLATFORMDISPLAYEXTPROC get_display = NULL;
    if (store_function(&get_display, egl->load("eglGetPlatformDisplayEXT"))) {
        // Mesa lists its software device after the GPUs.
        EGLDeviceEXT devices[MOST_DEVICES];
        EGLint count = 0;
        if (!store_function(&list_devices, egl->load("eglQueryDevicesEXT")) ||
            !list_devices(MOST_DEVICES, devices, &count)) {
            count = 0;
        }
        for (EGLint i = 0; i < count; i++) {
            if (try_display(egl, get_display(EGL_PLATFORM_DEVICE_EXT, devices[i], NULL))) {
                return true;
            }
        }
        if (try_display(egl, get_display(EGL_PLATFORM_SURFACELESS_MESA, NULL, NULL))) {
            return true;
        }
    }
    return FAIL(error, LOAM_ERROR_GRAPHICS, "no graphics driver offers %s without a display; " DRIVER_CURE,
                desktop ? "OpenGL 3.3" : "OpenGL ES 3.0");
}

bool lm_headless_make_current(const headless_context *egl, loam_error *error)
{
    egl->BindAPI(egl->api);
    return egl->GetCurrentContext() == egl->context ||
           egl->MakeCurrent(egl->display, EGL_NO_SURFACE, EGL_NO_SURFACE, egl->context) ||
           FAIL(error, LOAM_ERROR_GRAPHICS, "the canvas cannot be made current; another thread may be using it");
}

// The display stays initialised, since other canvases and the host share it.
void lm_headless_close(headless_context *egl)
{
    if (egl->context != EGL_NO_CONTEXT) {
        if (egl->GetCurrentContext() == egl->context) {
            egl->MakeCurrent(egl->display, EGL_NO_SURFACE, EGL_NO_SURFACE, EGL_NO_CONTEXT);
        }
        egl->DestroyContext(egl->display, egl->context);
        egl->context = EGL_NO_CONTEXT;
    }
}
