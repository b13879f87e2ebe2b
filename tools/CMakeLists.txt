file(GLOB sources CONFIGURE_DEPENDS cli/*.cpp)
add_executable(hadal_command ${sources})
target_link_libraries(hadal_command PRIVATE hadal_engine CLI11::CLI11 nlohmann_json::nlohmann_json ${CMAKE_DL_LIBS})
target_compile_definitions(hadal_command PRIVATE HADAL_VERSION="${PROJECT_VERSION}")
# CLI11 takes longer to compile than all of these files' own code, so they are compiled as one.
target_compile_options(hadal_command PRIVATE -O0)
set_target_properties(hadal_command PROPERTIES
  OUTPUT_NAME hadal RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}
  UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0
  BUILD_RPATH $ORIGIN INSTALL_RPATH $ORIGIN/../${CMAKE_INSTALL_LIBDIR}/hadal)

if(HADAL_MPI)
  find_package(MPI QUIET COMPONENTS C)
endif()
if(MPI_FOUND)
  add_library(hadal_mpi MODULE mpi/mpi_cluster.cpp)
  target_link_libraries(hadal_mpi PRIVATE hadal_options MPI::MPI_C)
  target_compile_definitions(hadal_mpi PRIVATE OMPI_SKIP_MPICXX MPICH_SKIP_MPICXX)
  set_target_properties(hadal_mpi PROPERTIES
    LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR} INSTALL_RPATH_USE_LINK_PATH ON)
  add_dependencies(hadal_command hadal_mpi)
else()
  message(STATUS "Building without MPI")
endif()
