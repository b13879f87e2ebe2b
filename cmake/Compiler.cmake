if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_VISIBILITY_INLINES_HIDDEN ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

# Settings for all of Hadal's own code. Contraction is off because float pairs depend on each
# rounding, and so that every back end gives the same bits.
add_library(hadal_options INTERFACE)
target_include_directories(hadal_options INTERFACE ${PROJECT_SOURCE_DIR})
set(cxx_flags -ffp-contract=off -fno-math-errno -Wall -Wextra -Wshadow)
if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU" AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 13)
  # GCC 12 sees overlapping copies in std::string's own code.
  list(APPEND cxx_flags -Wno-restrict)
endif()
if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU")
  # Collecting its garbage less often saves GCC a twentieth of its time, for 300 MB more. In kB.
  list(APPEND cxx_flags --param=ggc-min-heapsize=900000)
endif()
if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU" AND CMAKE_SYSTEM_PROCESSOR MATCHES "aarch64|arm64")
  # It would note, at each pair of doubles, that GCC 9 passed them in another way.
  list(APPEND cxx_flags -Wno-psabi)
endif()
if(MINGW AND CMAKE_CXX_COMPILER_ID STREQUAL "GNU")
  # Windows aligns the stack to 16 bytes, yet GCC spills wider vectors there with aligned moves. And
  # one object holds more than 32768 sections.
  list(APPEND cxx_flags -Wa,-muse-unaligned-vector-move -Wa,-mbig-obj)
endif()
if(WIN32)
  target_compile_definitions(hadal_options INTERFACE NOMINMAX WIN32_LEAN_AND_MEAN _WIN32_WINNT=0x0A00)
endif()
if(HADAL_WERROR)
  list(APPEND cxx_flags -Werror)
endif()
set(HADAL_PLAIN_FLAGS ${cxx_flags})
if(HADAL_SANITIZE STREQUAL "thread")
  set(sanitizers -fsanitize=thread)
elseif(HADAL_SANITIZE)
  set(sanitizers -fsanitize=address,undefined,float-cast-overflow -fno-sanitize-recover=all)
  if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU")
    # Checks are then calls, which compile far sooner than inline ones.
    list(APPEND cxx_flags --param=asan-instrumentation-with-call-threshold=0)
  endif()
endif()
if(HADAL_SANITIZE)
  list(APPEND cxx_flags ${sanitizers} -g1 -D_GLIBCXX_ASSERTIONS)
  target_link_options(hadal_options INTERFACE ${sanitizers})
endif()
target_compile_options(hadal_options INTERFACE "$<$<COMPILE_LANGUAGE:CXX>:${cxx_flags}>")

# For the arithmetic, for the code around it, and for code that only reads options and prints. -O3
# unrolls loops until they spill. Under the sanitizers, optimising takes longer than it saves.
set(HADAL_HOT_CODE $<IF:$<BOOL:${HADAL_SANITIZE}>,-O1,-O2>)
set(HADAL_OTHER_CODE $<IF:$<BOOL:${HADAL_SANITIZE}>,-O0,-O2>)
set(HADAL_COLD_CODE $<IF:$<BOOL:${HADAL_SANITIZE}>,-O0,-O1>)
