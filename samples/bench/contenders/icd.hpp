// The hand-written OpenCL contender, unchanged, on Yoke's ICD.
#pragma once

#include "samples/bench/contenders/plain.hpp"

namespace samples::bench {

/// The ICD's device. The driver is loaded here rather than registered, so that the loader goes on
/// listing only the vendors' devices and both can be timed in one run.
PlainDevice icd_device();

class IcdContender : public PlainContender {
 public:
  using PlainContender::PlainContender;

  bool learns() const override { return true; }
};

}  // namespace samples::bench
