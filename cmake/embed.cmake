# Turns shaders into one C file of strings, each named for its file: sky/sky.frag becomes lm_sky_frag.
# Usage: cmake -DOUTPUT=FILE.c -DFOLDER=src/render -P embed.cmake
file(GLOB_RECURSE shaders ${FOLDER}/*.glsl ${FOLDER}/*.vert ${FOLDER}/*.frag)
set(source "#include \"render/gpu/shaders.h\"\n")
foreach(shader ${shaders})
    get_filename_component(name ${shader} NAME)
    string(MAKE_C_IDENTIFIER ${name} name)
    file(READ ${shader} bytes HEX)
    string(REGEX REPLACE "(..)" "0x\\1," bytes "${bytes}")
    string(APPEND source "const char lm_${name}[] = {${bytes}0};\n")
endforeach()
file(WRITE ${OUTPUT} "${source}")
