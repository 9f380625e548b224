// Atomics that combine, and kernels whose work-groups talk to each other.
#include "tests/runtime/idioms/trial.hpp"

namespace idioms {

TEST_CASE("atomics of one operator combine from private copies, on top of the old values") {
  const std::string operation = GENERATE("add", "sub", "min", "max", "and", "or", "xor");
  const std::string type = GENERATE("int", "uint");
  // Few operands reach each bin, and most bins none, so a wrong identity would show.
  splits("kernel void k(global uint* in, global " + type + R"(* bins) {
      uint value = in[get_global_id(0)];
      if (value % 256 == 0) atomic_)" +
             operation + "(&bins[value / 256 % 512], value * 2654435761u); }",
         kLine, {.in = kBytes, .in_each = 2048, .out_each = 2048}, random_ints(kN),
         random_bits<std::byte>(2048));
}

TEST_CASE("add, sub, inc and dec count as one operator") {
  splits(R"(
    kernel void k(global int* in, global int* total) {
      int value = in[get_global_id(0)];
      if (value & 1) atomic_inc(total); else atomic_add(total, value);
      if (value & 2) atomic_dec(total); else atomic_sub(total, 3);
    })",
         kLine, {.in = kBytes, .in_each = 4, .out_each = 4}, random_ints(kN), random_ints(1));
}

TEST_CASE("different operators combine where each has bytes of its own") {
  splits(R"(
    kernel void k(global int* in, global int* statistics) {
      int value = in[get_global_id(0)];
      atomic_min(&statistics[0], value);
      atomic_max(&statistics[1], value);
      atomic_add(&statistics[2], value);
    })",
         kLine, {.in = kBytes, .in_each = 12, .out_each = 12}, random_ints(kN), Ints{0, 0, 1000});
}

TEST_CASE("64-bit atomics carry between their halves") {
  splits(R"(
    #pragma OPENCL EXTENSION cl_khr_int64_base_atomics : enable
    kernel void k(global uint* in, global ulong* total) { atom_add(total, (ulong)in[get_global_id(0)]); })",
         kLine, {.in = kBytes, .in_each = 8, .out_each = 8}, random_ints(kN),
         random_bits<std::uint64_t>(1));
}

TEST_CASE("local atomics whose results are used do not stop a split") {
  splits(R"(
    kernel void k(global int* in, global int* counts) {
      local int positive, last;
      if (get_local_id(0) == 0) positive = last = 0;
      barrier(CLK_LOCAL_MEM_FENCE);
      if (in[get_global_id(0)] > 0) atomic_max(&last, atomic_inc(&positive));
      barrier(CLK_LOCAL_MEM_FENCE);
      if (get_local_id(0) == 0) counts[get_group_id(0)] = last;
    })",
         kLine, {.in = kBytes + kBytes / 64, .out = kBytes / 64}, random_ints(kN),
         random_ints(kN / 64));
}

TEST_CASE("an atomic whose result is used runs whole") {
  runs_whole(R"(
    kernel void k(global int* in, global int* count, global int* slots) {
      if (in[get_global_id(0)] > 0) slots[atomic_inc(count)] = 1;
    })",
             kLine, "atomic", random_ints(kN), Ints{0}, random_ints(kN));
}

TEST_CASE("two operators on the same bytes run whole") {
  runs_whole(R"(
    kernel void k(global uint* word) {
      atomic_add(word, 256);
      atomic_or(word, 1 << get_global_id(0) % 8);
    })",
             kLine, "atomic", random_ints(1));
}

TEST_CASE("a compare-and-swap loop runs whole") {
  runs_whole(R"(
    kernel void k(global int* total) {
      if (get_local_id(0) != 0) return;
      for (int seen = 0, old; (old = atomic_cmpxchg(total, seen, seen + 3)) != seen;) seen = old;
    })",
             kLine, "atomic", Ints{0});
}

TEST_CASE("the last group to finish sees the other groups' results") {
  runs_whole(R"(
    kernel void k(volatile global int* partial, global int* finished, global int* total) {
      if (get_local_id(0) != 0) return;
      partial[get_group_id(0)] = get_group_id(0);
      mem_fence(CLK_GLOBAL_MEM_FENCE);
      if (atomic_inc(finished) != get_num_groups(0) - 1) return;
      for (int group = 0; group < get_num_groups(0); ++group) *total += partial[group];
    })",
             NDRange({256}).local({64}), "atomic", random_ints(4), Ints{0}, Ints{0});
}

TEST_CASE("a group that waits for an earlier one runs whole") {
  // Split, the later groups would spin for ever on their own device's copy.
  runs_whole(R"(
    kernel void k(volatile global int* ready) {
      int group = get_group_id(0);
      while (group > 0 && ready[group - 1] == 0) {}
      ready[group] = group + 1;
    })",
             NDRange({4}).local({1}), "may wait", Ints(4));
}

}  // namespace idioms
