file(GLOB sources CONFIGURE_DEPENDS cli/*.cpp)
add_executable(hadal_command ${sources})
target_link_libraries(hadal_command PRIVATE hadal_engine CLI11::CLI11 nlohmann_json::nlohmann_json)
target_compile_definitions(hadal_command PRIVATE HADAL_VERSION="${PROJECT_VERSION}")
# CLI11 takes longer to compile than all of these files' own code, so they are compiled as one.
target_compile_options(hadal_command PRIVATE -O0)
set_target_properties(hadal_command PROPERTIES
  OUTPUT_NAME hadal RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}
  UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
