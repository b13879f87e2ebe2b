add_library(hadal_engine_objects OBJECT
  colour/colouring.cpp
  colour/palette.cpp
  formats/atomic_file.cpp
  formats/exr_reader.cpp
  formats/exr_writer.cpp
  formats/load_scene.cpp
  formats/png_reader.cpp
  formats/png_writer.cpp
  formats/scene_file.cpp
  render/frame.cpp
  render/job_tables.cpp
  render/pixel_source.cpp
  render/place.cpp
  render/plan.cpp
  render/reference_cache.cpp
  render/render.cpp
  render/spiral_search.cpp
  render/stream.cpp
  render/survey.cpp
  scene/limits.cpp
  scene/numbers.cpp
  scene/options.cpp)
# Library headers take far longer to compile than these files do.
set_target_properties(hadal_engine_objects PROPERTIES UNITY_BUILD ON)
target_include_directories(hadal_engine_objects PUBLIC include)
target_link_libraries(hadal_engine_objects PUBLIC
  hadal_perturbation fmt::fmt OpenEXR::OpenEXR OpenEXR::OpenEXRCore PkgConfig::deflate PNG::PNG
  TBB::tbb tomlplusplus::tomlplusplus ZLIB::ZLIB)

# What users link. It exports the public headers' functions alone, and hides every dependency.
add_library(hadal SHARED)
add_library(hadal::hadal ALIAS hadal)
target_link_libraries(hadal PRIVATE hadal_engine_objects)
target_link_options(hadal PRIVATE LINKER:--exclude-libs,ALL)
target_compile_features(hadal INTERFACE cxx_std_17)
target_include_directories(hadal INTERFACE
  $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include> $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
set_target_properties(hadal PROPERTIES
  VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR})

# What the command and the tests link: the same, with its insides and the checks.
add_library(hadal_engine STATIC
  checks/bench.cpp
  checks/builtin_views.cpp
  checks/checked_frame.cpp
  checks/compare.cpp
  checks/difference_picture.cpp
  checks/machine.cpp
  checks/selftest.cpp
  checks/verify.cpp)
set_target_properties(hadal_engine PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
target_compile_options(hadal_engine PRIVATE -O1)
target_include_directories(hadal_engine PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
target_link_libraries(hadal_engine PUBLIC hadal_engine_objects)

file(GLOB examples CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/examples/*.toml)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${examples})
foreach(example IN LISTS examples)
  get_filename_component(name ${example} NAME_WE)
  file(READ ${example} text)
  string(APPEND views "{\"${name}\", parse_scene(R\"toml(${text})toml\")},\n")
endforeach()
file(CONFIGURE OUTPUT builtin_views.inc CONTENT "@views@" @ONLY)
