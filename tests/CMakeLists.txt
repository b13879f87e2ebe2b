find_package(Catch2 QUIET)
if(NOT Catch2_FOUND)
  message(STATUS "Catch2 is not installed, so there are no tests")
  return()
endif()

add_executable(hadal_tests EXCLUDE_FROM_ALL
  engine/bench_test.cpp
  engine/cache_test.cpp
  engine/glitch_test.cpp
  engine/interior_test.cpp
  engine/outputs_test.cpp
  engine/pitfalls_test.cpp
  engine/plan_test.cpp
  engine/precision_test.cpp
  engine/scene_test.cpp
  kernels/arithmetic_test.cpp
  kernels/gpu_test.cpp
  perturbation/exact_test.cpp
  perturbation/reference_test.cpp
  support/minibrots.cpp
  support/scenes.cpp
  tools/command_test.cpp)
target_link_libraries(hadal_tests PRIVATE hadal_engine nlohmann_json::nlohmann_json)
target_compile_definitions(hadal_tests PRIVATE HADAL_COMMAND="$<TARGET_FILE:hadal_command>")
add_dependencies(hadal_tests hadal_command)
# The tests' own code takes no time to run and, optimised or file by file, minutes to compile.
target_compile_options(hadal_tests PRIVATE -O0)
set_target_properties(hadal_tests PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)

if(Catch2_VERSION VERSION_LESS 3)
  add_library(hadal_test_main OBJECT EXCLUDE_FROM_ALL support/catch2_main.cpp)
  target_link_libraries(hadal_test_main PUBLIC Catch2::Catch2)
  target_compile_options(hadal_test_main PRIVATE -O0)
  target_link_libraries(hadal_tests PRIVATE hadal_test_main)
else()
  target_link_libraries(hadal_tests PRIVATE Catch2::Catch2WithMain)
endif()

# Sanitized kernels run a hundred times slower.
set(except $<$<BOOL:${HADAL_SANITIZE}>:~[slow]>)
foreach(group kernels perturbation precision pitfalls engine command gpu)
  add_test(NAME ${group} COMMAND hadal_tests [${group}]${except})
  set_tests_properties(${group} PROPERTIES TIMEOUT 600)
endforeach()
set_tests_properties(gpu PROPERTIES SKIP_REGULAR_EXPRESSION "SKIPPED")

if(NOT HADAL_SANITIZE)
  add_test(NAME selftest COMMAND hadal_command selftest)
  add_test(NAME install COMMAND bash ${CMAKE_CURRENT_SOURCE_DIR}/consumer/install_test.sh ${PROJECT_BINARY_DIR})
endif()
