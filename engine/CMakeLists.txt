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
  render/stream.cpp
  render/survey.cpp
  scene/limits.cpp
  scene/numbers.cpp
  scene/options.cpp)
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
  checks/verify.cpp)
target_link_libraries(hadal_engine PUBLIC hadal_engine_objects)
