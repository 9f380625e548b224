// Enqueues the commands of one piece on one device.
#pragma once

#include "runtime/execution/siting.hpp"

namespace yoke::core {

/// Used under the device's right to issue commands, in the order of its members.
class PieceIssuer {
 public:
  /// The kernel goes to `queue`. Adds the commands to `flight`, and the bytes that other devices
  /// gave up for it to `fetched`.
  PieceIssuer(const Request& request, std::size_t device, cl_command_queue queue, Flight& flight,
              Fetched& fetched);
  PieceIssuer(const PieceIssuer&) = delete;
  PieceIssuer& operator=(const PieceIssuer&) = delete;
  ~PieceIssuer();

  /// One of these three for each memory that the piece touches, with the bytes that it needs.
  void use_host(std::size_t memory, const scheduler::Footprint& footprint, const Region& need);
  void use_replica(std::size_t memory, const Region& need);
  void use_window(std::size_t memory, cl_mem window, Bytes origin, const Region& need);
  /// Gives a staged memory's `region` the values in `data`, which is laid out like it.
  void preload(std::size_t memory, std::byte* data, const Region& region);

  /// Without `timed`, the kernel has an event only if the flight has them throughout.
  void run(const scheduler::Box& groups, bool timed);

  /// Downloads `region` after the kernel, to the memory's home or to `data`.
  void send_home(std::size_t memory, const Region& region);
  void send_to(std::size_t memory, std::byte* data, const Region& region);
  void flush();

 private:
  /// The part of a box in which all work-groups have one size.
  struct Block {
    scheduler::Index3 first_item, first_group, items, local;
  };

  void upload(std::size_t memory, const Region& region);
  void set_arguments();
  void set_memory_argument(cl_uint index, cl_uint& hidden);
  void enqueue_blocks(Block block, unsigned dimension);
  void enqueue(const Block& block);
  void return_to_host();

  const Request& request_;
  const Device& device_;
  const DeviceKernel& kernel_;
  Link& link_;
  Flight& flight_;
  Fetched& fetched_;
  PerMemory<DeviceSide> sides_;
  PerMemory<Replica*> replicas_;
  /// Buffers made for this piece, each with the bytes of it that the kernel may write.
  PerMemory<std::pair<cl::Memory, Region>> temporary_;
  boost::container::small_vector<cl_event, 4> waits_;
  cl_command_queue queue_;
  bool timed_ = false;
  bool zeroed_ = false;
};

/// Whether an error is a driver's, rather than that of data which no device could have got.
bool is_device_fault(const std::exception_ptr& error);

}  // namespace yoke::core
