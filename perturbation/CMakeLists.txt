add_library(hadal_perturbation STATIC
  exact.cpp
  ladder_builder.cpp
  ladder_tables.cpp
  limbs.cpp
  orbit_builder.cpp
  reference.cpp
  series.cpp
  viewport.cpp)
target_link_libraries(hadal_perturbation PUBLIC hadal_kernels Boost::headers PkgConfig::multiprecision)
