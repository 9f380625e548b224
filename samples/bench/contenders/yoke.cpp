#include "samples/bench/contenders/yoke.hpp"

#include <fmt/format.h>

namespace samples::bench {
namespace {

class Vectors : public YokeArrays {
 public:
  Vectors(const Job& job, std::shared_ptr<const HostArrays> host)
      : job_(job), host_(std::move(host)) {}

  void pin(yoke::Runtime& runtime) {
    const double seconds = seconds_of([&] {
      for (const Bytes bytes : host_->data().arrays) pins_.push_back(runtime.pin(bytes));
    });
    note = fmt::format("pinning took {:.1f} ms, once", 1e3 * seconds);
  }

  void reset() override { host_->reset(); }
  void run(YokeKernel& kernel) override {
    job_.launch.on_ranges(kernel, host_->data().arrays, job_.whole(0));
  }
  bool verify() override { return job_.verify(host_->data()); }

 private:
  const Job& job_;
  std::shared_ptr<const HostArrays> host_;
  std::vector<yoke::Pin> pins_;
};

class Buffers : public YokeArrays {
 public:
  Buffers(const Job& job, yoke::Runtime& runtime) : job_(job), runtime_(runtime) {
    const double seconds = seconds_of([&] {
      for (const Array& array : job.arrays)
        buffers_.push_back(runtime.buffer<std::byte>(array.bytes()));
    });
    note = fmt::format("allocating took {:.1f} ms, once", 1e3 * seconds);
    for (std::size_t i = 0; i < buffers_.size(); ++i) refill(i);
  }

  void reset() override {
    for (std::size_t i = 0; i < buffers_.size(); ++i) {
      if (job_.arrays[i].is_written()) refill(i);
    }
  }

  void forget_inputs() override {
    if (job_.resident) return;
    for (std::size_t i = 0; i < buffers_.size(); ++i) {
      if (job_.arrays[i].is_read()) buffers_[i].modify();
    }
  }

  void run(YokeKernel& kernel) override {
    for (int step = 0; step < job_.steps; ++step)
      job_.launch.on_buffers(kernel, buffers_, job_.whole(step));
    if (job_.resident) return runtime_.finish();
    for (std::size_t i = 0; i < buffers_.size(); ++i) {
      if (job_.arrays[i].is_written()) buffers_[i].read();
    }
  }

  bool verify() override {
    std::vector<yoke::View<const std::byte>> views;
    Data data;
    for (const auto& buffer : buffers_) {
      // Only reading leaves the devices' copies valid, and a check writes nothing.
      const std::span<const std::byte> bytes = views.emplace_back(buffer.read()).span();
      data.arrays.emplace_back(const_cast<std::byte*>(bytes.data()), bytes.size());
    }
    return job_.verify(data);
  }

 private:
  void refill(std::size_t array) {
    const yoke::View<std::byte> view = buffers_[array].write();
    job_.arrays[array].fill(view.span());
  }

  const Job& job_;
  yoke::Runtime& runtime_;
  std::vector<yoke::Buffer<std::byte>> buffers_;
};

}  // namespace

std::shared_ptr<YokeArrays> on_vectors(const Job& job, std::shared_ptr<const HostArrays> host) {
  return std::make_shared<Vectors>(job, std::move(host));
}

std::shared_ptr<YokeArrays> on_pinned_vectors(const Job& job, yoke::Runtime& runtime) {
  auto vectors = std::make_shared<Vectors>(job, std::make_shared<HostArrays>(job));
  vectors->pin(runtime);
  return vectors;
}

std::shared_ptr<YokeArrays> on_buffers(const Job& job, yoke::Runtime& runtime) {
  return std::make_shared<Buffers>(job, runtime);
}

yoke::Kernel build_kernel(const Job& job, yoke::Runtime& runtime) {
  const yoke::Program program = runtime.build(job.source);
  program.wait();
  return job.choose(program.kernel(job.kernel));
}

std::string YokeContender::note() const {
  const yoke::Report report = last_report();
  double groups = 0, mib_in = 0, mib_out = 0;
  std::size_t pieces = 0;
  for (const yoke::DeviceReport& device : report.devices) {
    groups += static_cast<double>(device.groups);
    mib_in += 0x1p-20 * static_cast<double>(device.bytes_in);
    mib_out += 0x1p-20 * static_cast<double>(device.bytes_out);
    pieces += device.pieces.size();
  }
  std::vector<double> shares;
  shares.reserve(report.devices.size());
  for (const auto& device : report.devices)
    shares.push_back(100 * static_cast<double>(device.groups) / groups);
  const std::string work = fmt::format("{:.1f}% in {} pieces, {:.0f} MiB up, {:.0f} down",
                                       fmt::join(shares, ":"), pieces, mib_in, mib_out);
  return learns() && !arrays_->note.empty() ? work + "; " + arrays_->note : work;
}

}  // namespace samples::bench
