add_library(hadal_kernels STATIC
  arithmetic/assertion.cpp
  cpu/probe.cpp
  cpu/scalar_kernels.cpp
  cpu/targets.cpp
  gpu/host_device.cpp
  gpu/host_rational.cpp
  gpu/host_textures.cpp)
set_source_files_properties(gpu/host_rational.cpp gpu/host_textures.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
# As one file, these share one copy of each one-lane kernel.
set_target_properties(hadal_kernels PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
target_compile_options(hadal_kernels PRIVATE ${HADAL_HOT_CODE})
target_link_libraries(hadal_kernels PUBLIC hadal_options hadal_platform Threads::Threads PRIVATE hwy::hwy)

if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
  set(HADAL_VECTOR_TARGETS sse4 avx2 avx512 CACHE STRING "Instruction sets to build, oldest first")
elseif(CMAKE_SYSTEM_PROCESSOR MATCHES "aarch64|arm64")
  set(HADAL_VECTOR_TARGETS neon CACHE STRING "Instruction sets to build, oldest first")
endif()
set(sse4_flags -march=x86-64-v2)
set(avx2_flags -march=x86-64-v3)
set(avx512_flags -march=x86-64-v4)
if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU")
  # Highway marks its functions +crypto, and GCC inlines them only into their like. No such
  # instruction is used. Nor can GCC tell here that a NEON mask is empty, so it warns of the fields
  # that a stage does not load, and that only lanes in such a mask would store.
  set(neon_flags -march=armv8-a+crypto -Wno-maybe-uninitialized)
endif()
# GCC otherwise copies batches in 128-bit pieces, each of which stalls the load that follows.
include(CheckCXXSourceCompiles)
foreach(option move-max store-max)
  # GCC 16 deprecates the second, in a warning that -Werror lets pass.
  string(MAKE_C_IDENTIFIER HADAL_HAS_${option} is_known)
  set(CMAKE_REQUIRED_FLAGS -m${option}=256)
  check_cxx_source_compiles("int main() {}" ${is_known} FAIL_REGEX deprecated)
  unset(CMAKE_REQUIRED_FLAGS)
  if(${is_known})
    list(APPEND avx2_flags -m${option}=256)
    list(APPEND avx512_flags -m${option}=512)
  endif()
endforeach()

if(this_machine_only AND EXISTS /proc/cpuinfo)
  # As in targets.cpp.
  set(sse4_needs sse4_2 popcnt)
  set(avx2_needs avx2 fma bmi2)
  set(avx512_needs avx512vl avx512dq avx512bw)
  file(STRINGS /proc/cpuinfo features REGEX "^(flags|Features)" LIMIT_COUNT 1)
  separate_arguments(features)
  set(newest "")
  foreach(target IN LISTS HADAL_VECTOR_TARGETS)
    list(REMOVE_ITEM ${target}_needs ${features} "")
    if(NOT ${target}_needs)
      set(newest ${target})
    endif()
  endforeach()
  set(HADAL_VECTOR_TARGETS ${newest})
  message(STATUS "Building for this machine only, with the instruction set: ${newest}")
  if(fma IN_LIST features)
    # The one-lane kernels then need no second copy for processors without it.
    target_compile_options(hadal_kernels PRIVATE -mfma)
  endif()
endif()

# GCC would turn this file's loops over lanes into scatters, which are slower than the loops.
set_source_files_properties(cpu/vector_kernels.cpp PROPERTIES COMPILE_OPTIONS -fno-tree-vectorize)
# Only these objects use more than the baseline, and targets.cpp calls one only if it can run.
# With exceptions, GCC allows for each vector instruction to throw, which slows the compile.
foreach(target IN LISTS HADAL_VECTOR_TARGETS)
  add_library(hadal_${target} OBJECT cpu/vector_kernels.cpp cpu/vector_peak.cpp cpu/vector_pictures.cpp)
  # These take as long to compile as all the rest, which two lanes on old processors do not repay.
  if(NOT target STREQUAL sse4)
    target_sources(hadal_${target} PRIVATE cpu/vector_rational.cpp cpu/vector_textures.cpp)
  endif()
  target_link_libraries(hadal_${target} PRIVATE hadal_options hwy::hwy)
  target_compile_options(hadal_${target} PRIVATE ${${target}_flags} ${HADAL_HOT_CODE}
    -falign-loops=64 -fno-exceptions)
  target_compile_definitions(hadal_${target} PRIVATE
    HADAL_VECTOR_ENTRY=run_${target} HADAL_PEAK_ENTRY=peak_${target} HADAL_PICTURE_ENTRY=picture_${target}
    HADAL_TEXTURED_ENTRY=textured_${target} HADAL_RATIONAL_ENTRY=rational_${target}
    HWY_COMPILE_ONLY_STATIC HWY_DISABLE_PCLMUL_AES)
  target_sources(hadal_kernels PRIVATE $<TARGET_OBJECTS:hadal_${target}>)
  string(TOUPPER ${target} name)
  target_compile_definitions(hadal_kernels PRIVATE HADAL_HAS_${name})
endforeach()

add_library(hadal_gpu OBJECT gpu/gpu.cpp gpu/gpu_processor.cpp gpu/scheduler.cpp gpu/tile_runner.cpp
  gpu/workspace.cpp shade/processor.cpp)
set_target_properties(hadal_gpu PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
target_compile_options(hadal_gpu PRIVATE ${HADAL_OTHER_CODE})
target_link_libraries(hadal_gpu PRIVATE hadal_options)
target_sources(hadal_kernels PRIVATE $<TARGET_OBJECTS:hadal_gpu>)

if(HADAL_HAS_CUDA)
  # Nothing of NVIDIA's is linked. The kernels are embedded as data, and the driver is loaded when a
  # GPU is first wanted, so the binary starts without one.
  hadal_embed_fatbin(hadal_kernels gpu/cuda_kernels.cu)
  target_sources(hadal_gpu PRIVATE gpu/cuda_context.cpp gpu/cuda_device.cpp gpu/cuda_driver.cpp)
  target_include_directories(hadal_gpu SYSTEM PRIVATE ${HADAL_CUDA_INCLUDE})
else()
  target_sources(hadal_gpu PRIVATE gpu/no_cuda.cpp)
endif()
