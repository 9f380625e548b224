#pragma once

#include "runtime/icd/context.hpp"

struct _cl_sampler : yoke::icd::Object<_cl_sampler, CL_INVALID_SAMPLER> {
  /// As Clang's CLK_* constants, which is how the core takes a sampler.
  std::uint32_t bits() const {
    return normalised | (addressing - CL_ADDRESS_NONE) << 1 |
           (filter == CL_FILTER_LINEAR ? 0x20 : 0x10);
  }

  yoke::icd::Ref<_cl_context> context;
  cl_bool normalised = CL_TRUE;
  cl_addressing_mode addressing = CL_ADDRESS_CLAMP;
  cl_filter_mode filter = CL_FILTER_NEAREST;
  std::vector<cl_sampler_properties> properties;
};
