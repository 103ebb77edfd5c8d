# Builds the editor, loam-edit. Its model needs no window, and is a library that the tests and the benchmark link too.
enable_language(CXX)
set(editor_folder ${PROJECT_SOURCE_DIR}/apps/editor)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${editor_folder}/model/*.c)
add_library(loam_editor_model STATIC ${sources})
loam_configure(loam_editor_model)
target_include_directories(loam_editor_model PUBLIC ${editor_folder})
target_link_libraries(loam_editor_model PUBLIC loam_formats loam_render Threads::Threads)
if(LOAM_BULLET)
    target_compile_definitions(loam_editor_model PRIVATE EDITOR_HAS_BULLET)
    target_link_libraries(loam_editor_model PUBLIC loam_bullet)
endif()

pkg_check_modules(LOAM_WINDOW REQUIRED IMPORTED_TARGET sdl2 imgui glesv2)
find_file(LOAM_EDITOR_FONT NAMES Roboto-Regular.ttf DejaVuSans.ttf DOC "The editor's font"
    PATHS /usr/share/fonts /usr/local/share/fonts
    PATH_SUFFIXES truetype/roboto/unhinted/RobotoTTF google-roboto TTF truetype/dejavu dejavu-sans-fonts)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${editor_folder}/ui/*.c ${editor_folder}/ui/*.cpp)
add_executable(loam-edit ${editor_folder}/main.c ${editor_folder}/window.c ${sources})
loam_configure(loam-edit)
set_target_properties(loam-edit PROPERTIES CXX_STANDARD 17)
target_compile_definitions(loam-edit PRIVATE EDITOR_FONT="${LOAM_EDITOR_FONT}")
target_link_libraries(loam-edit PRIVATE loam_editor_model loam_cli_support PkgConfig::LOAM_WINDOW PkgConfig::LOAM_PICTURES)

# web/ compiles the page's C. This target is left out of the build, and only tells the linter how to compile those files.
file(GLOB sources CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/web/page/*.c)
add_library(loam_page_for_lint OBJECT EXCLUDE_FROM_ALL ${sources})
loam_configure(loam_page_for_lint)
target_link_libraries(loam_page_for_lint PRIVATE loam_editor_model)
