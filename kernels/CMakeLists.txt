add_library(hadal_kernels STATIC
  cpu/probe.cpp
  cpu/scalar_kernels.cpp
  cpu/targets.cpp
  gpu/host_device.cpp
  gpu/scheduler.cpp
  gpu/tile_runner.cpp)
# As one file, these share one copy of each one-lane kernel.
set_target_properties(hadal_kernels PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
target_compile_options(hadal_kernels PRIVATE ${HADAL_HOT_CODE} ${HADAL_KERNEL_CODE})
target_link_libraries(hadal_kernels PUBLIC hadal_options Threads::Threads PRIVATE hwy::hwy)

if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
  set(HADAL_VECTOR_TARGETS sse4 avx2 avx512 CACHE STRING "Instruction sets to build, oldest first")
elseif(CMAKE_SYSTEM_PROCESSOR MATCHES "aarch64|arm64")
  set(HADAL_VECTOR_TARGETS neon CACHE STRING "Instruction sets to build, oldest first")
endif()
set(sse4_flags -march=x86-64-v2)
set(avx2_flags -march=x86-64-v3)
set(avx512_flags -march=x86-64-v4)
# GCC otherwise copies batches in 128-bit pieces, each of which stalls the load that follows.
include(CheckCXXCompilerFlag)
check_cxx_compiler_flag(-mmove-max=256 HADAL_HAS_MOVE_MAX)
if(HADAL_HAS_MOVE_MAX)
  list(APPEND avx2_flags -mmove-max=256 -mstore-max=256)
  list(APPEND avx512_flags -mmove-max=512 -mstore-max=512)
endif()

# Only these objects use more than the baseline, and targets.cpp calls one only if it can run.
foreach(target IN LISTS HADAL_VECTOR_TARGETS)
  add_library(hadal_${target} OBJECT cpu/vector_kernels.cpp cpu/vector_peak.cpp)
  target_link_libraries(hadal_${target} PRIVATE hadal_options hwy::hwy)
  target_compile_options(hadal_${target} PRIVATE ${${target}_flags} ${HADAL_HOT_CODE} ${HADAL_KERNEL_CODE}
    -falign-loops=64)
  target_compile_definitions(hadal_${target} PRIVATE
    HADAL_VECTOR_ENTRY=run_${target} HADAL_PEAK_ENTRY=peak_${target}
    HWY_COMPILE_ONLY_STATIC HWY_DISABLE_PCLMUL_AES)
  target_sources(hadal_kernels PRIVATE $<TARGET_OBJECTS:hadal_${target}>)
  string(TOUPPER ${target} name)
  target_compile_definitions(hadal_kernels PRIVATE HADAL_HAS_${name})
endforeach()

if(HADAL_HAS_CUDA)
  # The runtime is linked statically and finds the driver itself, so the binary starts without one.
  add_library(hadal_cuda OBJECT gpu/cuda_device.cu)
  set_target_properties(hadal_cuda PROPERTIES CUDA_VISIBILITY_PRESET hidden)
  target_link_libraries(hadal_cuda PRIVATE hadal_options)
  target_compile_options(hadal_cuda PRIVATE
    ${HADAL_CUDA_CODES} --expt-relaxed-constexpr --fmad=false --threads=0 -Xcompiler=-ffp-contract=off
    -Xptxas=--warn-on-spills,--warn-on-local-memory-usage
    $<$<BOOL:${HADAL_WERROR}>:--Werror=all-warnings -Xptxas=--warning-as-error>)
  target_sources(hadal_kernels PRIVATE $<TARGET_OBJECTS:hadal_cuda>)
  target_link_libraries(hadal_kernels PRIVATE CUDA::cudart_static)
else()
  target_sources(hadal_kernels PRIVATE gpu/no_cuda.cpp)
endif()
