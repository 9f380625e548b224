// Runs the helper, and builds launch models from a few words.
#pragma once

#include <filesystem>

#include "kernels/launch_model.hpp"
#include "kernels/protocol.hpp"

namespace yoke::testing {

using scheduler::Bytes;
using scheduler::Region;

/// A folder that is removed with its contents.
class TemporaryFolder {
 public:
  TemporaryFolder();
  ~TemporaryFolder();
  TemporaryFolder(const TemporaryFolder&) = delete;
  TemporaryFolder& operator=(const TemporaryFolder&) = delete;

  const std::filesystem::path& path() const { return path_; }
  std::string write(const std::string& name, const std::string& contents) const;

 private:
  std::filesystem::path path_;
};

struct Outcome {
  bool succeeded;
  /// With the errors.
  std::string output;
};

Outcome run_command(const std::string& command);

kernels::ProgramSummary summarise(const kernels::Request& request);
/// Throws if the source does not compile.
kernels::ProgramSummary compile(const std::string& source, const std::string& options = "");

template <typename T>
kernels::Binding value(const T& number) {
  kernels::Binding binding;
  binding.value.assign(reinterpret_cast<const char*>(&number), sizeof number);
  return binding;
}

/// Gets the next allocation unless one is named.
kernels::Binding buffer(Bytes bytes, int allocation = kernels::Binding::kNoAllocation,
                        Bytes offset = 0);
inline kernels::Binding words(Bytes count) { return buffer(4 * count); }
/// Of 4-byte pixels.
kernels::Binding image(std::int64_t width, std::int64_t height, std::int64_t depth = 1);

/// The bytes of the 4-byte elements [begin, end), in each of `rows` rows of `pitch` elements.
inline Region elements(Bytes begin, Bytes end, Bytes rows = 1, Bytes pitch = 0) {
  return Region(4 * begin, 4 * end).repeated(rows, 4 * pitch);
}

scheduler::Grid grid(const std::vector<std::uint64_t>& global,
                     const std::vector<std::uint64_t>& local);

/// A launch of the last kernel of a source.
class Launch {
 public:
  Launch(const std::string& source, const scheduler::Grid& grid,
         std::vector<kernels::Binding> bindings, const std::string& options = "");

  const kernels::KernelSummary& kernel() const { return program_.kernels.back(); }
  const kernels::LaunchModel& model() const { return model_; }
  const kernels::Verdict& verdict() const { return model_.verdict(); }
  const scheduler::Footprint& whole(int allocation) const { return model_.whole().at(allocation); }
  kernels::Travel::Kind travel(int allocation) const {
    return verdict().travel.at(allocation).kind;
  }
  /// The groups [begin, end) along the verdict's dimension.
  kernels::Footprints piece(scheduler::Groups begin, scheduler::Groups end) const {
    return model_.footprints(model_.grid().slab(verdict().dimension, {begin, end}));
  }

 private:
  kernels::ProgramSummary program_;
  kernels::LaunchModel model_;
};

}  // namespace yoke::testing
