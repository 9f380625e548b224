#include "runtime/icd/context.hpp"

#include "runtime/icd/answer.hpp"

_cl_context::~_cl_context() {
  std::for_each(on_destruction.rbegin(), on_destruction.rend(), [](const auto& call) { call(); });
}

namespace yoke::icd {
namespace {

cl_context create_context_from_type(const cl_context_properties* properties, cl_device_type type,
                                    _cl_context::Notify notify, void* user_data) {
  require(notify || !user_data);
  auto context = make<_cl_context>();
  context->properties = read_properties(properties, CL_INVALID_PROPERTY, [](auto name, auto value) {
    require(name == CL_CONTEXT_PLATFORM || name == CL_CONTEXT_INTEROP_USER_SYNC,
            CL_INVALID_PROPERTY);
    if (name == CL_CONTEXT_PLATFORM) checked(reinterpret_cast<cl_platform_id>(value));
  });
  require_device_of_type(type);
  require_hardware(CL_DEVICE_NOT_AVAILABLE);
  context->notify = notify;
  context->user_data = user_data;
  return context.detach();
}

cl_context create_context(const cl_context_properties* properties, cl_uint count,
                          const cl_device_id* devices, _cl_context::Notify notify,
                          void* user_data) {
  require(count > 0);
  for (cl_device_id device : list_of(count, devices)) checked(device);
  return create_context_from_type(properties, CL_DEVICE_TYPE_ALL, notify, user_data);
}

void get_context_info(cl_context handle, cl_context_info name, std::size_t room, void* to,
                      std::size_t* size) {
  const _cl_context& context = checked(handle);
  const Answer answer{room, to, size};
  switch (name) {
    case CL_CONTEXT_REFERENCE_COUNT:
      return answer.value<cl_uint>(context.references());
    case CL_CONTEXT_NUM_DEVICES:
      return answer.value<cl_uint>(1);
    case CL_CONTEXT_DEVICES:
      return answer.value<cl_device_id>(the_device());
    case CL_CONTEXT_PROPERTIES:
      return answer.list(context.properties);
    default:
      throw Refusal{CL_INVALID_VALUE};
  }
}

void set_context_destructor(cl_context context, void(CL_CALLBACK* callback)(cl_context, void*),
                            void* user_data) {
  const std::lock_guard lock(checked(context).mutex);
  require(callback != nullptr);
  context->on_destruction.emplace_back([=] { callback(context, user_data); });
}

}  // namespace

void add_context_calls(cl_icd_dispatch& table) {
  table.clCreateContext = kEntry<create_context>;
  table.clCreateContextFromType = kEntry<create_context_from_type>;
  table.clRetainContext = kEntry<retain<_cl_context>>;
  table.clReleaseContext = kEntry<release<_cl_context>>;
  table.clGetContextInfo = kEntry<get_context_info>;
  table.clSetContextDestructorCallback = kEntry<set_context_destructor>;
}

}  // namespace yoke::icd
