// Takes the place of the CUDA back end in a build without nvcc.
#include "kernels/cuda/cuda_backend.hpp"

namespace giveortake {

GpuSurvey survey_gpus() {
  return {.obstacle = "this program was built without CUDA; install the CUDA Toolkit, then run 'make clean all'"};
}

void probe(const Gpu& /*gpu*/) { throw std::logic_error(survey_gpus().obstacle); }

std::unique_ptr<Backend> make_cuda_backend(const std::vector<Gpu>& /*gpus*/, const LaunchLimits& /*limits*/) {
  throw std::logic_error(survey_gpus().obstacle);
}

}  // namespace giveortake
