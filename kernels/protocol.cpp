#include "kernels/protocol.hpp"

#include "kernels/accesses.hpp"
#include "kernels/archive.hpp"
#include "kernels/validation.hpp"

namespace yoke::kernels {

// The archive finds these by argument-dependent lookup, which skips unnamed namespaces.
static auto fields(Request& r) {
  return std::tie(r.source, r.options, r.file_name, r.macros, r.files);
}
static auto fields(Node& n) { return std::tie(n.op, n.bits, n.index, n.value, n.operands); }
static auto fields(Access& a) {
  return std::tie(a.kind, a.combine, a.parameter, a.address, a.bytes, a.width, a.possible,
                  a.certain, a.data_dependent, a.steers_loop, a.where);
}
static auto fields(Scope& s) { return std::tie(s.condition, s.accesses, s.scopes); }
static auto fields(Accesses& a) {
  return std::tie(a.nodes, a.body, a.whole_because, a.synchronises);
}
static auto fields(Parameter& p) {
  return std::tie(p.name, p.type, p.kind, p.number, p.number_bytes, p.bytes, p.alignment, p.written,
                  p.shapes_footprints, p.image_dimensions, p.image_array, p.image_buffer);
}
static auto fields(KernelSummary& k) {
  return std::tie(k.name, k.parameters, k.required_local, k.sees_groups, k.follows_pointers,
                  k.accesses, k.unknown_because);
}
static auto fields(IncludedFile& f) { return std::tie(f.path, f.digest, f.name); }
static auto fields(ProgramSummary& p) {
  return std::tie(p.kernels, p.rewritten, p.rewritten_options, p.includes, p.absent,
                  p.unsettled_macros, p.failure);
}

std::string encode(const Request& request) { return Writer::encode(request); }
std::string encode(const ProgramSummary& summary) { return Writer::encode(summary); }

Request decode_request(std::string_view bytes) { return Reader::decode<Request>(bytes); }

ProgramSummary decode_summary(std::string_view bytes) {
  auto summary = Reader::decode<ProgramSummary>(bytes);
  for (const KernelSummary& kernel : summary.kernels) validate(kernel);
  return summary;
}

}  // namespace yoke::kernels
