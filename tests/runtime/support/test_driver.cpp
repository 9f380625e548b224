#include "tests/runtime/support/test_driver.hpp"

#include <CL/cl_icd.h>
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <set>
#include <thread>
#include <tuple>
#include <utility>
#include <vector>

namespace test_driver {
namespace {

cl_icd_dispatch real;

/// Never destroyed, as PoCL may still call back at exit.
struct State {
  std::vector<cl_device_id> devices;
  std::mutex bytes_mutex;  // guards the next line
  std::map<int, std::size_t> bytes, peak;
  std::mutex mutex;  // guards all below
  std::optional<Fault::Plan> plan;
  long calls = 0;
  std::string failed;
  /// Queues in which a command was terminated, and their events from then on.
  std::set<cl_command_queue> dead_queues;
  std::set<cl_event> dead_events;
  /// User events that hold commands back.
  std::vector<cl_event> gates;
}& state = *new State;

template <class T, class Function, class Object>
T ask(Function function, Object object, cl_uint what) {
  T value{};
  function(object, what, sizeof(std::array<T, 1>), &value, nullptr);
  return value;
}

int number_of(cl_device_id device) {
  return static_cast<int>(std::ranges::find(state.devices, device) - state.devices.begin());
}
int number_of(cl_context context) {
  return number_of(ask<cl_device_id>(real.clGetContextInfo, context, CL_CONTEXT_DEVICES));
}
int number_of(cl_command_queue queue) {
  return number_of(ask<cl_context>(real.clGetCommandQueueInfo, queue, CL_QUEUE_CONTEXT));
}
int number_of(cl_program program) {
  return number_of(ask<cl_context>(real.clGetProgramInfo, program, CL_PROGRAM_CONTEXT));
}
int number_of(cl_kernel kernel) {
  return number_of(ask<cl_context>(real.clGetKernelInfo, kernel, CL_KERNEL_CONTEXT));
}
int number_of(cl_event event) {
  return number_of(ask<cl_context>(real.clGetEventInfo, event, CL_EVENT_CONTEXT));
}

enum class Fate { succeeds, fails, terminates, terminates_late, stalls };

template <class Object>
Fate fate(const char* call, Object object) {
  std::unique_lock lock(state.mutex);
  if (!state.plan) return Fate::succeeds;
  const Fault::Plan plan = *state.plan;
  if (plan.call.empty() ? call == std::string_view("clGetDeviceInfo") : plan.call != call)
    return Fate::succeeds;
  if ((plan.terminate || plan.stall) && !std::string_view(call).starts_with("clEnqueue"))
    return Fate::succeeds;
  if (plan.device != kAnyDevice && plan.device != number_of(object)) return Fate::succeeds;
  const long number = state.calls++;
  const bool fails = number >= plan.first && number - plan.first < plan.count;
  if (fails) state.failed = call;
  lock.unlock();
  std::this_thread::sleep_for(plan.delay);
  if (!fails) return Fate::succeeds;
  if (plan.terminate) return plan.late ? Fate::terminates_late : Fate::terminates;
  return plan.stall ? Fate::stalls : Fate::fails;
}

/// Holds back all that is enqueued from now on. Needs the mutex.
void close_gate(cl_command_queue queue) {
  if (!state.plan) return;
  state.gates.push_back(real.clCreateUserEvent(
      ask<cl_context>(real.clGetCommandQueueInfo, queue, CL_QUEUE_CONTEXT), nullptr));
  real.clEnqueueBarrierWithWaitList(queue, 1, &state.gates.back(), nullptr);
}

template <auto Entry, class Result, class Object, class... Arguments>
Result wrapped(const char* name, Object object, Arguments... arguments) {
  const Fate result = fate(name, object);
  const std::tuple last{object, arguments...};
  constexpr std::size_t kLast = sizeof...(Arguments);
  if constexpr (std::is_pointer_v<Result>) {
    if (result == Fate::succeeds) return (real.*Entry)(object, arguments...);
    if (cl_int* status = std::get<kLast>(last)) *status = CL_OUT_OF_RESOURCES;
    return nullptr;
  } else if constexpr (std::is_same_v<std::tuple_element_t<kLast, std::tuple<Object, Arguments...>>,
                                      cl_event*>) {
    if (result == Fate::fails) return CL_OUT_OF_RESOURCES;
    const std::lock_guard lock(state.mutex);
    const cl_event* waits = std::get<kLast - 1>(last);
    const bool orphan = std::any_of(waits, waits + std::get<kLast - 2>(last),
                                    [](cl_event e) { return state.dead_events.contains(e); });
    if (result == Fate::stalls) close_gate(object);
    if (result == Fate::terminates_late && !orphan && !state.dead_queues.contains(object)) {
      std::tuple unseen = last;
      std::get<kLast>(unseen) = nullptr;
      std::apply(real.*Entry, unseen);
    }
    if (result == Fate::terminates || result == Fate::terminates_late || orphan)
      state.dead_queues.insert(object);
    if (!state.dead_queues.contains(object)) return (real.*Entry)(object, arguments...);
    cl_event* event = std::get<kLast>(last);
    const cl_int status = real.clEnqueueMarkerWithWaitList(object, 0, nullptr, event);
    if (event) {
      real.clRetainEvent(*event);
      state.dead_events.insert(*event);
    }
    return status;
  } else {
    return result == Fate::succeeds ? (real.*Entry)(object, arguments...) : CL_OUT_OF_RESOURCES;
  }
}

template <auto Entry, class Result, class... Arguments>
void wrap(Result (*&slot)(Arguments...), const char* name) {
  static const char* const own_name = name;
  slot = [](Arguments... arguments) { return wrapped<Entry, Result>(own_name, arguments...); };
}

cl_mem create_buffer(cl_context context, cl_mem_flags flags, std::size_t size, void* host,
                     cl_int* status) {
  constexpr std::size_t kLargestPoisoned = 64 << 20;
  std::vector<char> poison(host || size > kLargestPoisoned ? 0 : size, '\xA5');
  cl_mem memory = wrapped<&cl_icd_dispatch::clCreateBuffer, cl_mem>(
      "clCreateBuffer", context, flags | (poison.empty() ? 0 : CL_MEM_COPY_HOST_PTR), size,
      poison.empty() ? host : poison.data(), status);
  if (!memory || host) return memory;
  auto* note = new std::pair(number_of(context), size);
  real.clSetMemObjectDestructorCallback(
      memory,
      [](cl_mem, void* data) {
        const std::unique_ptr<std::pair<int, std::size_t>> own(
            static_cast<std::pair<int, std::size_t>*>(data));
        const std::lock_guard lock(state.bytes_mutex);
        state.bytes[own->first] -= own->second;
      },
      note);
  const std::lock_guard lock(state.bytes_mutex);
  state.peak[note->first] = std::max(state.peak[note->first], state.bytes[note->first] += size);
  return memory;
}

bool is_dead(cl_event event) {
  const std::lock_guard lock(state.mutex);
  return state.dead_events.contains(event);
}

cl_int wait_for_events(cl_uint count, const cl_event* events) {
  if (fate("clWaitForEvents", events[0]) != Fate::succeeds) return CL_OUT_OF_RESOURCES;
  const cl_int status = real.clWaitForEvents(count, events);
  return std::any_of(events, events + count, is_dead) ? CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST
                                                      : status;
}

cl_int finish(cl_command_queue queue) {
  const cl_int status = wrapped<&cl_icd_dispatch::clFinish, cl_int>("clFinish", queue);
  const std::lock_guard lock(state.mutex);
  return state.dead_queues.contains(queue) ? CL_OUT_OF_RESOURCES : status;
}

cl_int event_info(cl_event event, cl_event_info what, std::size_t size, void* value,
                  std::size_t* written) {
  const cl_int status = real.clGetEventInfo(event, what, size, value, written);
  if (what == CL_EVENT_COMMAND_EXECUTION_STATUS && value && is_dead(event))
    *static_cast<cl_int*>(value) = CL_OUT_OF_RESOURCES;
  return status;
}

cl_int device_info(cl_device_id device, cl_device_info what, std::size_t size, void* value,
                   std::size_t* written) {
  const cl_int status = wrapped<&cl_icd_dispatch::clGetDeviceInfo, cl_int>(
      "clGetDeviceInfo", device, what, size, value, written);
  if (what == CL_DEVICE_HOST_UNIFIED_MEMORY && value && device == state.devices.at(kDiscrete))
    *static_cast<cl_bool*>(value) = CL_FALSE;
  return status;
}

cl_platform_id find_pocl() {
  std::array<cl_platform_id, 16> platforms{};
  clGetPlatformIDs(platforms.size(), platforms.data(), nullptr);
  for (cl_platform_id platform : platforms) {
    std::array<char, 256> name{};
    if (platform) clGetPlatformInfo(platform, CL_PLATFORM_NAME, name.size(), name.data(), nullptr);
    if (std::string_view(name.data()) == "Portable Computing Language") return platform;
  }
  throw std::runtime_error("the tests need PoCL; install pocl-opencl-icd");
}

}  // namespace

void install() {
  cl_platform_id platform = find_pocl();
  state.devices.resize(kDiscrete + 1);
  clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, state.devices.size(), state.devices.data(), nullptr);
  // Every object of a driver starts with a pointer to one table of its entry points.
  cl_icd_dispatch& table = **reinterpret_cast<cl_icd_dispatch**>(platform);
  const std::size_t skew = reinterpret_cast<std::uintptr_t>(&table) % getpagesize();
  mprotect(reinterpret_cast<char*>(&table) - skew, skew + sizeof table, PROT_READ | PROT_WRITE);
  real = table;
#define WRAP(name) wrap<&cl_icd_dispatch::name>(table.name, #name)
  WRAP(clBuildProgram);
  WRAP(clCreateCommandQueue);
  WRAP(clCreateKernel);
  WRAP(clCreateProgramWithBinary);
  WRAP(clCreateProgramWithSource);
  WRAP(clEnqueueFillBuffer);
  WRAP(clEnqueueMarkerWithWaitList);
  WRAP(clEnqueueNDRangeKernel);
  WRAP(clEnqueueReadBuffer);
  WRAP(clEnqueueReadBufferRect);
  WRAP(clEnqueueWriteBuffer);
  WRAP(clEnqueueWriteBufferRect);
  WRAP(clFlush);
  WRAP(clGetEventProfilingInfo);
  WRAP(clGetKernelWorkGroupInfo);
  WRAP(clSetKernelArg);
#undef WRAP
  table.clCreateBuffer = create_buffer;
  table.clFinish = finish;
  table.clGetDeviceInfo = device_info;
  table.clGetEventInfo = event_info;
  table.clWaitForEvents = wait_for_events;
}

Fault::Fault(Plan plan) {
  const std::lock_guard lock(state.mutex);
  state.plan = std::move(plan);
  state.calls = 0;
  state.failed.clear();
}

Fault::~Fault() {
  const std::lock_guard lock(state.mutex);
  state.plan.reset();
  state.dead_queues.clear();
  for (cl_event gate : std::exchange(state.gates, {})) {
    real.clSetUserEventStatus(gate, CL_COMPLETE);
    real.clReleaseEvent(gate);
  }
  for (cl_event event : std::exchange(state.dead_events, {})) real.clReleaseEvent(event);
}

long Fault::calls() {
  const std::lock_guard lock(state.mutex);
  return state.calls;
}

std::string Fault::failed() {
  const std::lock_guard lock(state.mutex);
  return state.failed;
}

std::size_t peak_bytes(unsigned device) {
  const std::lock_guard lock(state.bytes_mutex);
  const int number = static_cast<int>(device);
  return std::exchange(state.peak[number], state.bytes[number]);
}

}  // namespace test_driver
