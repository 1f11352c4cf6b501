# Builds and tests the project with no root; see docs/installing.md. Add cuda-toolkit for a GPU.
name: giveortake
channels: [conda-forge]
dependencies:
  - catch2
  - ccache
  - cli11
  - cmake
  - cpp-httplib
  - cxx-compiler
  - c-compiler
  - eigen
  - fmt
  - hdf5
  - libboost-devel
  - libhwy
  - ninja
  - nlohmann_json
  - pkg-config
  - tomlplusplus
