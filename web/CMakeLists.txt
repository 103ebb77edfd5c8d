# What is compiled to WebAssembly: the core, once, and the page and the npm package on top of it.
# scripts/web.sh configures this with Emscripten.
cmake_minimum_required(VERSION 3.21)
project(loam_web LANGUAGES C)

set(LOAM_WEB_OUTPUT ${PROJECT_BINARY_DIR} CACHE PATH "Where the site and the packed package go")
if(NOT CMAKE_BUILD_TYPE)
    set(CMAKE_BUILD_TYPE Release)
endif()
set(CMAKE_C_FLAGS_RELEASE "-O2 -DNDEBUG")

# Code that is compiled for threads also links into a module without them, so one compilation serves both.
add_compile_options(-pthread)

add_subdirectory(.. loam)
include(formats.cmake)

foreach(part package page)
    if(EXISTS ${PROJECT_SOURCE_DIR}/${part}/CMakeLists.txt)
        add_subdirectory(${part})
    endif()
endforeach()
