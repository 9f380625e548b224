// Yoke, on each of its kinds of memory.
#pragma once

#include "samples/bench/contenders/contender.hpp"
#include "samples/bench/host_arrays.hpp"

namespace samples::bench {

/// A job's arrays in one kind of memory. Several contenders may take turns on them.
class YokeArrays {
 public:
  virtual ~YokeArrays() = default;
  virtual void reset() = 0;
  virtual void forget_inputs() {}
  virtual void run(YokeKernel& kernel) = 0;
  virtual bool verify() = 0;

  /// The one-off cost of pinning or allocating.
  std::string note;
};

std::shared_ptr<YokeArrays> on_vectors(const Job& job, std::shared_ptr<const HostArrays> host);
std::shared_ptr<YokeArrays> on_pinned_vectors(const Job& job, yoke::Runtime& runtime);
std::shared_ptr<YokeArrays> on_buffers(const Job& job, yoke::Runtime& runtime);

/// The job's kernel, once every device has built it.
yoke::Kernel build_kernel(const Job& job, yoke::Runtime& runtime);

class YokeContender : public Contender {
 public:
  enum class Policy { fixed, adaptive };

  YokeContender(yoke::Kernel kernel, std::shared_ptr<YokeArrays> arrays, Policy policy)
      : kernel_{std::move(kernel)}, arrays_(std::move(arrays)), policy_(policy) {}

  void reset() override { arrays_->reset(); }
  bool verify() override { return arrays_->verify(); }
  bool learns() const override { return policy_ == Policy::adaptive; }
  std::string note() const override;

  yoke::Report last_report() const { return kernel_.last.report(); }

 private:
  void forget_inputs() override { arrays_->forget_inputs(); }
  void run() override { arrays_->run(kernel_); }

  YokeKernel kernel_;
  std::shared_ptr<YokeArrays> arrays_;
  Policy policy_;
};

}  // namespace samples::bench
