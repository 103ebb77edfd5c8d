# Flags, help and messages for Loam's programs, which include it as "support/cli.h".
file(GLOB sources CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/apps/cli/support/*.c)
add_library(loam_cli_support STATIC ${sources})
loam_configure(loam_cli_support)
target_include_directories(loam_cli_support PUBLIC ${PROJECT_SOURCE_DIR}/apps/cli)
target_link_libraries(loam_cli_support PUBLIC loam)
