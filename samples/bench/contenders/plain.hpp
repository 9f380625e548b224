// Hand-written OpenCL on one device. Nothing here makes a yoke::Runtime.
#pragma once

#include "samples/bench/contenders/contender.hpp"
#include "samples/bench/host_arrays.hpp"

namespace samples::bench {

class PlainContender : public Contender {
 public:
  enum class Memory {
    /// Write, run, read, as most programs do.
    ordinary,
    /// The same, from page-locked memory.
    locked,
    /// No copies, for a device that shares the host's memory.
    in_place,
    /// The data is on the device before a run, and stays there.
    resident
  };

  /// `kernel` is the job's. Contenders that do not lock their arrays may share them.
  PlainContender(const Job& job, PlainKernel kernel, Memory memory,
                 std::shared_ptr<const HostArrays> host);

  void reset() override;
  bool verify() override;
  std::string note() const override { return note_; }

 private:
  void run() override;
  void send() const;
  void fetch() const;

  const Job& job_;
  PlainKernel kernel_;
  Memory memory_;
  std::shared_ptr<const HostArrays> host_;
  std::vector<std::shared_ptr<void>> locks_and_buffers_;
  std::vector<cl_mem> arrays_;
  std::string note_;
};

}  // namespace samples::bench
