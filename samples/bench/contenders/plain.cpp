#include "samples/bench/contenders/plain.hpp"

#include <fmt/core.h>

namespace samples::bench {

PlainContender::PlainContender(const Job& job, PlainKernel kernel, Memory memory,
                               std::shared_ptr<const HostArrays> host)
    : job_(job), kernel_(std::move(kernel)), memory_(memory), host_(std::move(host)) {
  const PlainQueue& queue = kernel_.queue();
  for (const Bytes bytes : host_->data().arrays) {
    const PlainMemory buffer =
        memory == Memory::in_place ? queue.wrap(bytes) : queue.allocate(bytes.size());
    locks_and_buffers_.push_back(buffer);
    arrays_.push_back(buffer.get());
  }
  if (memory != Memory::locked) return;
  const double seconds = seconds_of([&] {
    for (const Bytes bytes : host_->data().arrays)
      locks_and_buffers_.push_back(queue.page_lock(bytes));
  });
  note_ = fmt::format("locking took {:.1f} ms, once", 1e3 * seconds);
}

void PlainContender::reset() {
  host_->reset();
  if (memory_ != Memory::resident) return;
  // Outputs go too, so that an earlier result cannot pass for the next one.
  for (std::size_t i = 0; i < arrays_.size(); ++i) kernel_.queue().write(arrays_[i], (*host_)[i]);
  kernel_.queue().finish();
}

bool PlainContender::verify() {
  if (memory_ == Memory::resident) fetch();
  kernel_.queue().finish();
  return job_.verify(host_->data());
}

void PlainContender::run() {
  if (memory_ == Memory::ordinary || memory_ == Memory::locked) send();
  for (int step = 0; step < job_.steps; ++step)
    job_.launch.plain(kernel_, arrays_, job_.whole(step));
  if (memory_ != Memory::resident) fetch();
  kernel_.queue().finish();
}

void PlainContender::send() const {
  for (std::size_t i = 0; i < arrays_.size(); ++i) {
    if (job_.arrays[i].is_read()) kernel_.queue().write(arrays_[i], (*host_)[i]);
  }
}

void PlainContender::fetch() const {
  for (std::size_t i = 0; i < arrays_.size(); ++i) {
    if (!job_.arrays[i].is_written()) continue;
    if (memory_ == Memory::in_place) {
      kernel_.queue().publish(arrays_[i], job_.arrays[i].bytes());
    } else {
      kernel_.queue().read(arrays_[i], (*host_)[i]);
    }
  }
}

}  // namespace samples::bench
