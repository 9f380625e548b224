#include "runtime/icd/sampler.hpp"

#include "runtime/icd/answer.hpp"
#include "runtime/icd/machine.hpp"

namespace yoke::icd {
namespace {

cl_sampler create_sampler_with_properties(cl_context context, const cl_sampler_properties* list) {
  auto sampler = make<_cl_sampler>();
  sampler->context = &checked(context);
  require(machine().images, CL_INVALID_OPERATION);
  sampler->properties = read_properties(list, CL_INVALID_VALUE, [&](auto name, auto value) {
    if (name == CL_SAMPLER_NORMALIZED_COORDS) {
      sampler->normalised = value != 0;
    } else if (name == CL_SAMPLER_ADDRESSING_MODE) {
      require(value >= CL_ADDRESS_NONE && value <= CL_ADDRESS_MIRRORED_REPEAT);
      sampler->addressing = value;
    } else {
      require(name == CL_SAMPLER_FILTER_MODE &&
              (value == CL_FILTER_NEAREST || value == CL_FILTER_LINEAR));
      sampler->filter = value;
    }
  });
  return sampler.detach();
}

cl_sampler create_sampler(cl_context context, cl_bool normalised, cl_addressing_mode addressing,
                          cl_filter_mode filter) {
  const std::array<cl_sampler_properties, 7> list{CL_SAMPLER_NORMALIZED_COORDS,
                                                  normalised,
                                                  CL_SAMPLER_ADDRESSING_MODE,
                                                  addressing,
                                                  CL_SAMPLER_FILTER_MODE,
                                                  filter,
                                                  0};
  cl_sampler sampler = create_sampler_with_properties(context, list.data());
  sampler->properties.clear();
  return sampler;
}

void get_sampler_info(cl_sampler handle, cl_sampler_info name, std::size_t room, void* to,
                      std::size_t* size) {
  const _cl_sampler& sampler = checked(handle);
  const Answer answer{room, to, size};
  switch (name) {
    case CL_SAMPLER_REFERENCE_COUNT:
      return answer.value<cl_uint>(sampler.references());
    case CL_SAMPLER_CONTEXT:
      return answer.value<cl_context>(sampler.context.get());
    case CL_SAMPLER_NORMALIZED_COORDS:
      return answer.value<cl_bool>(sampler.normalised);
    case CL_SAMPLER_ADDRESSING_MODE:
      return answer.value<cl_addressing_mode>(sampler.addressing);
    case CL_SAMPLER_FILTER_MODE:
      return answer.value<cl_filter_mode>(sampler.filter);
    case CL_SAMPLER_PROPERTIES:
      return answer.list(sampler.properties);
    default:
      throw Refusal{CL_INVALID_VALUE};
  }
}

}  // namespace

void add_sampler_calls(cl_icd_dispatch& table) {
  table.clCreateSampler = kEntry<create_sampler>;
  table.clCreateSamplerWithProperties = kEntry<create_sampler_with_properties>;
  table.clRetainSampler = kEntry<retain<_cl_sampler>>;
  table.clReleaseSampler = kEntry<release<_cl_sampler>>;
  table.clGetSamplerInfo = kEntry<get_sampler_info>;
}

}  // namespace yoke::icd
