# rattler-build build --recipe packaging/conda
context:
  version: 0.1.0

package:
  name: heddle
  version: ${{ version }}

source:
  git: ../..

build:
  number: 0
  skip: not linux
  script:
    # GNU ld would let a short string share the end of a path, which conda moves when it installs the package.
    - >-
      cmake -G Ninja -B build -DCMAKE_BUILD_TYPE=Release -DBUILD_TESTING=OFF -DCMAKE_INSTALL_PREFIX="$PREFIX"
      -DHEDDLE_LLVM_CONFIG="$PREFIX/bin/llvm-config" -DCMAKE_{EXE,SHARED,MODULE}_LINKER_FLAGS=-fuse-ld=lld
    - cmake --build build
    - cmake --install build

requirements:
  build:
    - cmake >=3.25
    - ninja
    - pkg-config
    - python >=3.9
  # Heddle is built by the clang that it will run, as its plugins suit no other.
  host:
    - clangdev 22.*
    - llvmdev 22.*
    - lld 22.*
    - llvm-openmp 22.*
    - jansson
    - ocl-icd
    - opencl-headers
    - openblas
    - sleef
    - if: x86_64
      then: sysroot_linux-64 2.28.*
      else: sysroot_linux-aarch64 2.28.*
    - tbb-devel
    - xxhash
  run:
    - ${{ pin_compatible("clang", upper_bound="x.x.x") }}
    - ${{ pin_compatible("clangxx", upper_bound="x.x.x") }}
    - clang-tools 22.*
    - llvm-tools 22.*
    - lld 22.*
    - llvm-openmp
    - libopenblas
    - libstdcxx
    - ocl-icd
    - sleef

tests:
  - script: tests/install/first_programs.sh
    requirements:
      run:
        - opencl-headers
    files:
      source:
        - examples/
        - tests/

about:
  summary: A GPU in software, for CUDA, HIP, OpenCL and OpenMP offload
  license: Apache-2.0 WITH LLVM-exception
  license_file: LICENSE
