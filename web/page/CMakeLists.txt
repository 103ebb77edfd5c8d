# The site: the files of site/, and the editor as two modules, one of which uses threads.
enable_language(CXX)
set(CMAKE_CXX_FLAGS_RELEASE "-Os -DNDEBUG")
set(site ${LOAM_WEB_OUTPUT}/site)
set(unpacked ${LOAM_DEPENDENCY_SOURCES})
set(editor ${loam_SOURCE_DIR}/apps/editor)

# stb and tinygltf are only headers, which hold their code too.
file(CONFIGURE OUTPUT stb.c CONTENT [[
#define STB_IMAGE_IMPLEMENTATION
#define STB_IMAGE_RESIZE_IMPLEMENTATION
#define STBI_ONLY_PNG
#define STBI_ONLY_JPEG
#define STBI_NO_STDIO
#include <stb_image.h>
#include <stb_image_resize.h>
]])
file(CONFIGURE OUTPUT tinygltf.cpp CONTENT [[
#define TINYGLTF_IMPLEMENTATION
#define TINYGLTF_NOEXCEPTION
#include <tiny_gltf.h>
]])

add_library(page_libraries STATIC stb.c ${unpacked}/imgui/imgui.cpp ${unpacked}/imgui/imgui_draw.cpp
    ${unpacked}/imgui/imgui_tables.cpp ${unpacked}/imgui/imgui_widgets.cpp)
target_include_directories(page_libraries SYSTEM PUBLIC ${unpacked}/imgui ${unpacked}/stb ${unpacked}/stb/deprecated)
target_compile_options(page_libraries PRIVATE -Os -w)

# Only the glTF reader throws, and code that can catch is larger and slower.
set(meshopt ${unpacked}/meshoptimizer/src)
add_library(page_gltf STATIC tinygltf.cpp ${meshopt}/indexcodec.cpp ${meshopt}/vertexcodec.cpp
    ${meshopt}/vertexfilter.cpp ${loam_SOURCE_DIR}/src/render/models/gltf.cpp)
target_include_directories(page_gltf PRIVATE ${loam_SOURCE_DIR}/src ${unpacked}/tinygltf ${unpacked}/json/include
    ${meshopt})
target_compile_definitions(page_gltf PRIVATE TINYGLTF_NO_STB_IMAGE TINYGLTF_NO_STB_IMAGE_WRITE)
target_compile_options(page_gltf PRIVATE -Oz -w)
set_source_files_properties(${loam_SOURCE_DIR}/src/render/models/gltf.cpp PROPERTIES COMPILE_OPTIONS -fexceptions)
target_link_options(page_gltf INTERFACE -fexceptions)
target_link_libraries(page_gltf PRIVATE loam loam_dependencies)

# The renderer, without its headless canvas.
file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${loam_SOURCE_DIR}/src/render/*.c)
list(FILTER sources EXCLUDE REGEX "/(canvas|egl)\\.c$")
add_library(loam_render STATIC ${sources})
loam_configure(loam_render)
loam_embed_shaders(loam_render)
target_include_directories(loam_render PRIVATE ${loam_SOURCE_DIR}/src)
target_link_libraries(loam_render PUBLIC loam PRIVATE loam_dependencies page_gltf page_libraries)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${editor}/model/*.c ${editor}/ui/*.c ${editor}/ui/*.cpp)
add_library(page OBJECT ${sources} autosave.c files.c input.c page.c remote.c restore.c tab.c)
loam_configure(page)
set_target_properties(page PROPERTIES CXX_STANDARD 17)
target_include_directories(page PRIVATE ${editor})
target_link_libraries(page PUBLIC loam_render loam_formats loam_png page_libraries)

function(page_module name)
    add_executable(${name})
    target_link_libraries(${name} PRIVATE page)
    set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${site}
        LINK_DEPENDS ${CMAKE_CURRENT_SOURCE_DIR}/imports.js)
    target_link_options(${name} PRIVATE -O2 --no-entry "SHELL:--js-library ${CMAKE_CURRENT_SOURCE_DIR}/imports.js"
        -sMODULARIZE -sEXPORT_NAME=loadEditor -sALLOW_MEMORY_GROWTH -sINITIAL_MEMORY=64MB -sFORCE_FILESYSTEM
        -sMIN_WEBGL_VERSION=2 -sMAX_WEBGL_VERSION=2 -sEXPORTED_RUNTIME_METHODS=ccall,FS,GL ${ARGN})
endfunction()

page_module(editor -sENVIRONMENT=web)
# A thread that starts on the page's own needs a worker that is already running.
page_module(editor-threads -sENVIRONMENT=web,worker -pthread -Wno-pthreads-mem-growth
    -sPTHREAD_POOL_SIZE=Module.workers -sPTHREAD_POOL_SIZE_STRICT=0)

add_executable(loam-web-bench EXCLUDE_FROM_ALL ${loam_SOURCE_DIR}/bench/web/main.c)
loam_configure(loam-web-bench)
target_link_libraries(loam-web-bench PRIVATE loam)
target_link_options(loam-web-bench PRIVATE -sALLOW_MEMORY_GROWTH -sSINGLE_FILE)

find_file(LOAM_PAGE_FONT Roboto-Regular.ttf REQUIRED NO_CMAKE_FIND_ROOT_PATH DOC "The page's font"
    PATHS /usr/share/fonts /usr/local/share/fonts PATH_SUFFIXES truetype/roboto/unhinted/RobotoTTF google-roboto TTF)
configure_file(${LOAM_PAGE_FONT} ${site}/font.ttf COPYONLY)

file(GLOB files CONFIGURE_DEPENDS site/*)
add_custom_target(site ALL ${CMAKE_COMMAND} -E copy_if_different ${files} ${site} DEPENDS editor editor-threads)

set(notices "The font is Roboto, by Google, under the Apache License 2.0.\n")
foreach(licence ${loam_SOURCE_DIR}/LICENSE zstd/LICENSE xxhash/LICENSE cjson/LICENSE libpng/LICENSE zlib/README
        imgui/LICENSE.txt stb/LICENSE tinygltf/LICENSE json/LICENSE.MIT meshoptimizer/LICENSE.md)
    get_filename_component(path ${licence} ABSOLUTE BASE_DIR ${unpacked})
    file(READ ${path} text)
    string(REGEX REPLACE "^/.*" "Loam" licence ${licence})
    string(APPEND notices "\n==== ${licence} ====\n\n${text}")
endforeach()
file(WRITE ${site}/licences.txt "${notices}")
