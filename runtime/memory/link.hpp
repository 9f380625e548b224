// Moves regions between host memory and one device's private memory.
#pragma once

#include "runtime/devices/command.hpp"
#include "runtime/memory/bounce.hpp"
#include "runtime/memory/image_layout.hpp"

namespace yoke::core {

/// On both sides, `origin` is the offset in the allocation of the memory's first byte.
struct HostSide {
  std::byte* data = nullptr;
  Bytes origin = 0;
  bool locked = false;
  /// Whether the bytes belong to a transfer too large for the caches.
  bool streaming = false;
};

struct DeviceSide {
  cl_mem memory = nullptr;
  Bytes origin = 0;
  const ImageLayout* image = nullptr;
};

/// Copies in one direction on one queue.
struct Transfers {
  cl_command_queue queue = nullptr;
  /// Events cost more than a small copy does. Without them, the queue must be seen to finish.
  bool has_events = true;
  /// What the first command waits for.
  cl::Event after{};

  Bytes bytes = 0;
  std::vector<Command> commands{};
  boost::container::small_vector<std::shared_ptr<Bounce>, 2> bounces{};
};

class Link {
 public:
  /// The most bytes in one step of a pipeline.
  static constexpr Bytes kStep = 8 << 20;

  Link(const Device& device, Threads& threads);

  /// These enqueue the copies and add them to `transfers`.
  void upload(Transfers& transfers, const DeviceSide& to, const HostSide& from,
              const Region& region);
  void download(Transfers& transfers, const HostSide& to, const DeviceSide& from,
                const Region& region);
  /// Enqueues zeros for some of `region` on `queue`, and returns that part.
  static Region clear(cl_command_queue queue, const DeviceSide& to, const Region& region);

  /// Blocks until the bytes have arrived. Even if it throws, no copy into host memory follows.
  void finish(Transfers& transfers);

  /// Blocking copies, which return what the trace needs.
  Transfers upload_now(const DeviceSide& to, const HostSide& from, const Region& region);
  Transfers download_now(const HostSide& to, const DeviceSide& from, const Region& region);

 private:
  enum class Direction { up, down };

  void transfer(Direction direction, Transfers& transfers, const HostSide& host,
                const DeviceSide& device, const Region& region);
  void bounce(Direction direction, Transfers& transfers, const HostSide& host,
              const DeviceSide& device, const Rect& rect);
  static cl::Event enqueue(Direction direction, Transfers& transfers, std::byte* host,
                           Bytes host_pitch, const DeviceSide& device, const Rect& rect);
  Transfers transfer_now(Direction direction, const HostSide& host, const DeviceSide& device,
                         const Region& region);

  const Device& device_;
  Threads& threads_;
  SlotRing small_up_, small_down_, large_up_, large_down_;
  /// By how much recent uploads through slots exceed the downloads.
  std::atomic<Bytes> surplus_ = 0;
};

}  // namespace yoke::core
