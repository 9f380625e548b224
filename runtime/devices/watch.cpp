#include "runtime/devices/watch.hpp"

#include <fmt/core.h>

#include <future>
#include <map>

namespace yoke::core::cl {
namespace {

/// Never destroyed, since handles may be released while the process exits.
struct Watched {
  std::mutex mutex;  // guards `contexts`
  std::map<cl_context, std::weak_ptr<Watch>> contexts;
};

Watched& watched() {
  static auto* const all = new Watched;
  return *all;
}

}  // namespace

std::shared_ptr<Watch> Watch::begin(cl_context context, cl_device_id device,
                                    std::chrono::seconds patience) {
  auto watch = std::make_shared<Watch>(context, device, patience);
  const std::lock_guard lock(watched().mutex);
  std::erase_if(watched().contexts, [](const auto& entry) { return entry.second.expired(); });
  watched().contexts[context] = watch;
  return watch;
}

std::shared_ptr<Watch> Watch::of(cl_context context) {
  const std::lock_guard lock(watched().mutex);
  const auto found = watched().contexts.find(context);
  return found == watched().contexts.end() ? nullptr : found->second.lock();
}

Watch::Watch(cl_context context, cl_device_id device, std::chrono::seconds patience)
    : context_(context), device_(device), patience_(patience) {
  ++count;
}

Watch::~Watch() { --count; }

void Watch::run(std::function<bool()> call) {
  if (state_ != State::answering) return;
  std::packaged_task<bool()> task(std::move(call));
  std::future<bool> answer = task.get_future();
  std::thread thread(std::move(task));
  if (answer.wait_for(patience_) == std::future_status::timeout) {
    state_ = State::silent;
    return thread.detach();
  }
  thread.join();
  if (!answer.get()) state_ = State::refused;
}

void Watch::check() {
  constexpr Seconds kLately = 0.05;
  if (now() - answered_ > kLately) {
    // Making a queue takes a round trip, and none of the device's threads.
    run([context = context_, device = device_] {
      const Driver driver(context);
      cl_command_queue queue = driver->clCreateCommandQueue(context, device, 0, nullptr);
      return queue && driver->clReleaseCommandQueue(queue) == CL_SUCCESS;
    });
    answered_ = now();
  }
  if (state_ == State::answering) return;
  throw Failure(CL_DEVICE_NOT_AVAILABLE,
                state_ == State::refused
                    ? "the connection to its server failed"
                    : fmt::format("its server failed to answer within {} s (YOKE_REMOTE_TIMEOUT)",
                                  patience_.count()));
}

}  // namespace yoke::core::cl
