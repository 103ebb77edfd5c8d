# The npm package: the core as a WebAssembly module, the TypeScript that wraps it, and a tarball of both.
find_program(NODE node REQUIRED)
set(here ${CMAKE_CURRENT_SOURCE_DIR})
set(generated ${here}/src/generated)
set(exports ${CMAKE_CURRENT_BINARY_DIR}/exports.json)
file(GLOB headers CONFIGURE_DEPENDS ${loam_SOURCE_DIR}/include/loam/*.h bridge/*.h)
file(GLOB scripts CONFIGURE_DEPENDS src/*.ts src/three/*.ts)
file(GLOB tools CONFIGURE_DEPENDS tools/*.js)

add_custom_command(OUTPUT ${generated}/abi.ts ${exports}
    COMMAND ${NODE} ${here}/tools/write_abi.js ${CMAKE_C_COMPILER} ${exports}
    DEPENDS ${headers} ${scripts} ${tools}
    COMMENT "Reading the C headers")

# Asyncify adds code to each function that may be on the stack when a hook suspends the call, and it must assume that of
# any function that calls through a pointer. The functions below are spared, since nothing that they call reads a
# world's files, reports progress or runs jobs. A name that matches nothing only makes the module larger.
string(JOIN "," never_waiting ZSTD* HUF* FSE* cJSON* print_value parse_value parse_string print_string_ptr *printf* pad
    out fmt_fp pop_arg qsort* bsearch trinkle sift fclose fflush __* strto* png_* inflate* crc32*
    lm_allocate* lm_release lm_reserve lm_log
    lm_epoch_collect lm_error_* lm_generator_* v1_* lm_json_* lm_fields_* lm_solid_* lm_network_* lm_bedrock_*)
# These are spared because no call that has an Async form reaches them.
string(JOIN "," never_waiting ${never_waiting} loam_collider* lm_collider_* loam_voxel_stream_* loam_voxel_mesh_*
    loam_march_cubes lm_mesh_chunk loam_walker_* loam_sweep_* loam_sight_lines loam_foundation_at loam_tile_*
    loam_waters_* loam_arena_* loam_stream_update loam_stroke_* loam_world_open* loam_world_watch loam_undo loam_redo
    loam_grain_* loam_model_* loam_swatch_* loam_batch_add_json)

add_executable(package_module bridge/bridge.c bridge/files.c ${exports})
target_include_directories(package_module PRIVATE ${loam_SOURCE_DIR}/src)
loam_configure(package_module)
set_target_properties(package_module PROPERTIES
    OUTPUT_NAME loam RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}
    LINK_DEPENDS "${exports};${here}/bridge/imports.js")
target_link_libraries(package_module PRIVATE loam_package_formats loam_dependencies)
# ENVIRONMENT=web keeps imports of Node's modules, which trouble bundlers, out of the loader. It still runs in Node.
target_link_options(package_module PRIVATE --no-entry -sENVIRONMENT=web -sMODULARIZE -sEXPORT_ES6 -sWASM_BIGINT
    -sALLOW_MEMORY_GROWTH -sTOTAL_STACK=2MB -sEXPORTED_FUNCTIONS=@${exports} -sEXPORTED_RUNTIME_METHODS=FS
    -sBINARYEN_EXTRA_PASSES=-Oz
    -sASYNCIFY "-sASYNCIFY_IMPORTS=host_pause,host_progress,host_measure,host_read" "-sASYNCIFY_REMOVE=${never_waiting}"
    "SHELL:--js-library ${here}/bridge/imports.js")
# bridge/files.c replaces these functions of src/base/system.h, so that they reach Node's disk.
foreach(name reads_disk absolute_path same_folder anchor_open anchor_close anchor_is_at anchor_measure anchor_read)
    target_link_options(package_module PRIVATE -Wl,--wrap=lm_${name})
endforeach()

add_custom_command(OUTPUT ${generated}/fields.ts
    COMMAND ${NODE} ${here}/tools/write_fields.js ${CMAKE_C_COMPILER} ${CMAKE_CURRENT_BINARY_DIR}/loam.wasm
    DEPENDS package_module ${tools}
    COMMENT "Reading the field tables")

get_directory_property(version DIRECTORY ${loam_SOURCE_DIR} DEFINITION PROJECT_VERSION)
set(tarball ${LOAM_WEB_OUTPUT}/loam-terrain-${version}.tgz)
add_custom_command(OUTPUT ${tarball}
    COMMAND ${NODE} ${here}/tools/pack.js ${CMAKE_CURRENT_BINARY_DIR} ${LOAM_WEB_OUTPUT} ${version}
    DEPENDS package_module ${generated}/abi.ts ${generated}/fields.ts ${scripts} ${tools} package.json tsconfig.json
        README.md example/index.html ${loam_SOURCE_DIR}/docs/javascript.md
    COMMENT "Packing loam-terrain")

add_custom_target(package_types DEPENDS ${generated}/abi.ts ${generated}/fields.ts)
add_custom_target(package_tarball ALL DEPENDS ${tarball})
add_dependencies(package_tarball package_types)
