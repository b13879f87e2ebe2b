file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
add_library(hadal_perturbation STATIC ${sources})
# The inner loop of a square runs a quarter faster when it lies within one cache line.
# Boost takes longer to compile than these files do.
target_compile_options(hadal_perturbation PRIVATE -falign-loops=64 ${HADAL_HOT_CODE})
# libgcc's complex division fuses on ARM and not on x86-64. Done in place, it rounds alike on both.
target_compile_options(hadal_perturbation PRIVATE $<$<CXX_COMPILER_ID:GNU>:-fcx-fortran-rules>)
set_target_properties(hadal_perturbation PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
# The transform may fuse, as it says. Its wide vectors pass only between functions of its own.
set_source_files_properties(orbit/fft_passes.cpp PROPERTIES
  SKIP_UNITY_BUILD_INCLUSION ON COMPILE_OPTIONS "-ffp-contract=fast;-Wno-psabi")
target_link_libraries(hadal_perturbation PUBLIC hadal_kernels Boost::headers PkgConfig::multiprecision)
