cmake_minimum_required(VERSION 3.22)
project(hadal VERSION 0.1.0 DESCRIPTION "An arbitrary-depth deep-zoom engine" LANGUAGES C CXX)

option(HADAL_CUDA "Build the CUDA back end if the toolkit is found" ON)
option(HADAL_MPI "Build the module for clusters if MPI is found" ON)
option(HADAL_TESTS "Add the tests, which only the target hadal_tests builds" ON)
option(HADAL_SANITIZE "Build with the address and undefined-behaviour sanitizers" OFF)
option(HADAL_WERROR "Treat warnings as errors" OFF)

include(GNUInstallDirs)
include(cmake/Compiler.cmake)
include(cmake/Dependencies.cmake)
include(cmake/Cuda.cmake)

add_subdirectory(kernels)
add_subdirectory(perturbation)
add_subdirectory(engine)
add_subdirectory(tools)
include(cmake/Install.cmake)

if(HADAL_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
