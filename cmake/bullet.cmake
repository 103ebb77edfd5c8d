# libloam_bullet. A game that compiles Bullet itself names its target in LOAM_BULLET_TARGET.
set(LOAM_BULLET_PACKAGE bullet CACHE STRING "Bullet's name in pkg-config, such as bullet or bullet-float64")
set(LOAM_BULLET_TARGET "" CACHE STRING "A target with Bullet's headers and libraries, in place of the package")
set(bullet_needs "")
if(NOT LOAM_BULLET_TARGET)
    pkg_check_modules(LOAM_BULLET_LIBRARY REQUIRED IMPORTED_TARGET GLOBAL ${LOAM_BULLET_PACKAGE})
    set(LOAM_BULLET_TARGET PkgConfig::LOAM_BULLET_LIBRARY)
    set(bullet_needs PACKAGES ${LOAM_BULLET_PACKAGE})
endif()

enable_language(CXX)
loam_library(loam_bullet physics)
file(GLOB sources CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/src/physics/engine/*.cpp)
target_sources(loam_bullet PRIVATE ${sources})
set_target_properties(loam_bullet PROPERTIES CXX_STANDARD 14 CXX_VISIBILITY_PRESET hidden)
loam_publish(loam_bullet DESCRIPTION "Loam's colliders in Bullet" CXX
    LINK ${LOAM_BULLET_TARGET} ${bullet_needs})
