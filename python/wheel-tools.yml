# What builds the wheels. tools/build-wheel installs it into build-wheel/tools.
channels: [conda-forge, nodefaults]
dependencies:
  - auditwheel>=6.4
  - ccache
  - cli11=2
  - cmake
  - cpp-httplib
  - eigen=5
  - fmt=12
  - gxx=14  # the newest that CUDA 12.8 accepts
  - hdf5=1.12.2=nompi*
  - hdf5-static  # the shared library brings curl, OpenSSL and Kerberos; later versions have no static one
  - libboost-devel=1.91
  - libhwy=1.4
  - ninja
  - nlohmann_json=3
  - patchelf
  - python=3.13
  - sysroot_linux-64=2.28
  - tomlplusplus=3
  - zlib
