add_library(hadal_perturbation STATIC
  exact.cpp
  ladder_builder.cpp
  ladder_tables.cpp
  limbs.cpp
  orbit_builder.cpp
  reference.cpp
  series.cpp
  spirals.cpp
  squarer.cpp
  viewport.cpp)
# The inner loop of a square runs a quarter faster when it lies within one cache line.
set_source_files_properties(limbs.cpp PROPERTIES COMPILE_OPTIONS -falign-loops=64)
target_link_libraries(hadal_perturbation PUBLIC hadal_kernels Boost::headers PkgConfig::multiprecision)
