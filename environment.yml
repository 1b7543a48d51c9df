# All that it takes to build and run Heddle on any Linux, with no root. See docs/install.md.
name: heddle
channels:
  - conda-forge
  - nodefaults
dependencies:
  - clangdev 22.*
  - llvmdev 22.*
  - lld 22.*
  - llvm-openmp 22.*
  - cmake >=3.25
  - cmocka
  - git
  - jansson
  - make
  - ninja
  - ocl-icd
  - opencl-headers
  - openblas
  - pkg-config
  - python >=3.9
  - sleef
  - tbb-devel
  - xxhash
