// The CUDA back end, unchanged, compiled as C++ against this folder's cuda_runtime.h.
#define THRUST_DEVICE_SYSTEM THRUST_DEVICE_SYSTEM_CPP
#include "kernels/cuda/cuda_backend.cu"  // NOLINT(bugprone-suspicious-include)
