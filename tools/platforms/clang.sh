# shellcheck shell=bash disable=SC2034,SC2154
# conda-forge's newest Clang with libc++. Its C++ libraries are built for libstdc++, so those whose
# interfaces hold the standard library's types are built here, from Debian's sources.
folder=$PWD/build/clang
source tools/platforms/conda.sh
source tools/platforms/sources.sh

build_platform() {
  conda_environment clangxx fmt libcxx-devel
  tools/scripts/install-packages dpkg-dev
  suite=trixie
  toolchain=(-DCMAKE_C_COMPILER="$prefix/bin/clang" -DCMAKE_CXX_COMPILER="$prefix/bin/clang++"
    -DCMAKE_CXX_FLAGS=-stdlib=libc++ -DCMAKE_INSTALL_RPATH="$prefix/lib")
  local quickly=(-DCMAKE_CXX_FLAGS_RELEASE=-O0 -DBUILD_SHARED_LIBS=OFF -DCMAKE_UNITY_BUILD=ON -DCMAKE_CXX_STANDARD=20)
  from_source catch2 with_cmake "${quickly[@]}" -DCATCH_INSTALL_DOCS=OFF
  from_source imath with_cmake
  from_source openexr with_cmake -DOPENEXR_{BUILD_TOOLS,INSTALL_EXAMPLES}=OFF -DCMAKE_CXX_FLAGS_RELEASE=-O0
  suite=bookworm from_source onetbb with_cmake -DCMAKE_CXX_FLAGS_RELEASE=-O1 -DTBB_{TEST,STRICT}=OFF -DTBBMALLOC_BUILD=OFF -DTBB_DISABLE_HWLOC_AUTOMATIC_SEARCH=ON
  conda_build "${toolchain[@]}" -DCMAKE_CXX_FLAGS='-stdlib=libc++ -DFMT_HEADER_ONLY'
  check_for_macos
}

# Type-checks the same sources for an ARM Mac, against the system's headers, which Zig carries. It
# has none of the frameworks that httplib's options would need.
check_for_macos() {
  [[ -d $prefix/ziglang ]] || build-venv/bin/pip install --quiet --disable-pip-version-check --target "$prefix" ziglang==0.17.1
  local mac=(--no-default-config --target=arm64-apple-macos15 -fsyntax-only -DHADAL_HAS_NEON -nostdlibinc
    -isystem "$prefix/include/c++/v1" -isystem "$prefix/ziglang/lib/libc/include/any-darwin-any" -idirafter "$prefix/include")
  ninja -C "$folder" -t commands "${targets[@]}" | grep -E ' -c .*\.(cpp|cxx)$' |
    sed -E 's/ -MD .* -c / /; s/ -(m|stdlib|DHADAL_HAS_(SSE|AVX)|DCPPHTTPLIB_)[^ ]*//g' |
    xargs -d '\n' -P "$(nproc)" -I{} sh -c '{} "$@"' - "${mac[@]}"
}
