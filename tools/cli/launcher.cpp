#include "tools/cli/launcher.hpp"

#include <dlfcn.h>
#include <fmt/core.h>

#include <cstdlib>
#include <stdexcept>

namespace hadal::cli {
namespace {

bool is_one_of_several() {
  const auto counts_several = [](const char* variable) {
    const char* size = std::getenv(variable);
    return size != nullptr && std::atoi(size) > 1;
  };
  // Without PMIx, srun's tasks are separate jobs.
  return counts_several("OMPI_COMM_WORLD_SIZE") || counts_several("PMI_SIZE") ||
         (std::getenv("PMIX_RANK") != nullptr && counts_several("SLURM_STEP_NUM_TASKS"));
}

}  // namespace

std::unique_ptr<engine::Cluster> join_cluster() {
  if (!is_one_of_several()) return nullptr;
  // Open MPI's own modules look for its symbols globally.
  void* module = dlopen("libhadal_mpi.so", RTLD_NOW | RTLD_GLOBAL);
  void* join = module != nullptr ? dlsym(module, "hadal_join_cluster") : nullptr;
  if (join == nullptr) {
    throw std::runtime_error(fmt::format(
        "running on several ranks needs a Hadal that was built with MPI ({})", dlerror()));
  }
  return std::unique_ptr<engine::Cluster>(reinterpret_cast<engine::Cluster* (*)()>(join)());
}

}  // namespace hadal::cli
