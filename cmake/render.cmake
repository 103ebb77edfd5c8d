# libloam_render and loam-render. They need the headers of GLES and EGL, and load the driver when they run.
loam_library(loam_render render)
pkg_check_modules(LOAM_GL REQUIRED egl glesv2)
target_include_directories(loam_render SYSTEM PRIVATE ${LOAM_GL_INCLUDE_DIRS})
pkg_check_modules(LOAM_STB REQUIRED IMPORTED_TARGET stb)

# tinygltf is C++, and so is the one file that uses it.
enable_language(CXX)
pkg_check_modules(LOAM_TINYGLTF REQUIRED IMPORTED_TARGET tinygltf)
find_library(LOAM_MESHOPTIMIZER meshoptimizer REQUIRED)
target_sources(loam_render PRIVATE ${PROJECT_SOURCE_DIR}/src/render/models/gltf.cpp)
set_target_properties(loam_render PROPERTIES CXX_STANDARD 14 CXX_VISIBILITY_PRESET hidden)

loam_embed_shaders(loam_render)
loam_publish(loam_render DESCRIPTION "Loam's renderer for OpenGL ES 3.0 and OpenGL 3.3" CXX
    LINK loam_dependencies PkgConfig::LOAM_STB PkgConfig::LOAM_TINYGLTF ${LOAM_MESHOPTIMIZER} ${CMAKE_DL_LIBS}
    PACKAGES stb tinygltf LIBRARIES ${LOAM_MESHOPTIMIZER} ${CMAKE_DL_LIBS})

pkg_check_modules(LOAM_PICTURES REQUIRED IMPORTED_TARGET libpng)
file(GLOB sources CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/apps/render/*.c)
add_executable(loam-render ${sources})
loam_configure(loam-render)
target_link_libraries(loam-render PRIVATE loam_render loam_cli_support PkgConfig::LOAM_PICTURES)

add_executable(loam-render-bench ${PROJECT_SOURCE_DIR}/bench/render/main.c ${PROJECT_SOURCE_DIR}/bench/render/floor.c)
loam_configure(loam-render-bench)
target_include_directories(loam-render-bench SYSTEM PRIVATE ${LOAM_GL_INCLUDE_DIRS})
target_link_libraries(loam-render-bench PRIVATE loam_render)
