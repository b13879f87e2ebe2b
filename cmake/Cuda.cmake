# Sets HADAL_HAS_CUDA, and the architectures unless the user has chosen them.
set(HADAL_HAS_CUDA OFF)
if(HADAL_CUDA AND NOT HADAL_SANITIZE)
  find_program(CMAKE_CUDA_COMPILER nvcc HINTS ENV CUDA_PATH /usr/local/cuda PATH_SUFFIXES bin)
endif()
if(NOT HADAL_CUDA OR HADAL_SANITIZE OR NOT CMAKE_CUDA_COMPILER)
  message(STATUS "Building without CUDA")
  return()
endif()

execute_process(COMMAND ${CMAKE_CUDA_COMPILER} --version OUTPUT_VARIABLE nvcc_says)
if(NOT nvcc_says MATCHES "release ([0-9]+)" OR CMAKE_MATCH_1 LESS 12)
  message(STATUS "Building without CUDA: C++20 needs toolkit 12 or later")
  return()
endif()

if(NOT CMAKE_CUDA_ARCHITECTURES AND NOT DEFINED ENV{CUDAARCHS})
  # The kernels use nothing newer than 7.5, so one PTX is assembled for every architecture, in a
  # third of the time. Code for one also runs on later ones of its major version, and PTX on all.
  execute_process(COMMAND ${CMAKE_CUDA_COMPILER} --list-gpu-arch OUTPUT_VARIABLE known)
  set(HADAL_CUDA_CODES -gencode=arch=compute_75,code=compute_75)
  foreach(architecture 75 80 86 89 90 100 120)
    if(known MATCHES "compute_${architecture}\n")
      list(APPEND HADAL_CUDA_CODES -gencode=arch=compute_75,code=sm_${architecture})
    endif()
  endforeach()
  set(CMAKE_CUDA_ARCHITECTURES OFF)
endif()

enable_language(CUDA)
if(NOT CMAKE_CUDA20_STANDARD_COMPILE_OPTION)
  # CMake before 3.25.2 does not know that nvcc has C++20.
  set(CMAKE_CUDA20_STANDARD_COMPILE_OPTION -std=c++20)
  set(CMAKE_CUDA20_EXTENSION_COMPILE_OPTION -std=c++20)
endif()
set(CMAKE_CUDA_STANDARD 20)
find_package(CUDAToolkit REQUIRED)
set(HADAL_HAS_CUDA ON)
