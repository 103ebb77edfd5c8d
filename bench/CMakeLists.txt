file(GLOB sources CONFIGURE_DEPENDS *.c *.cpp)
add_executable(loam-bench ${sources})
loam_configure(loam-bench)
target_compile_definitions(loam-bench PRIVATE SOURCE_FOLDER="${PROJECT_SOURCE_DIR}" BUILD_FOLDER="${PROJECT_BINARY_DIR}")
# Peers that are compiled here get every advantage. Loam is the ordinary release build.
target_compile_options(loam-bench PRIVATE -O3 -march=native -ffp-contract=fast)
find_library(EMBREE_LIBRARY embree3 REQUIRED)
target_link_libraries(loam-bench PRIVATE loam loam_bullet ${LOAM_BULLET_TARGET} loam_editor_model
    PkgConfig::LOAM_IMAGES ${EMBREE_LIBRARY})

add_executable(loam-web-bench web/main.c)
loam_configure(loam-web-bench)
target_link_libraries(loam-web-bench PRIVATE loam)
