#include "session/history_packet.hpp"

namespace apollo::runtime {

void pack_records(PacketWriter &out, const std::vector<Record> &records) {
  out.count(records.size());
  for (const auto &[problem, winner, timings] : records) {
    out.text(problem.tag).count(problem.coordinates.size());
    for (const double coordinate : problem.coordinates)
      out.number(coordinate);
    out.text(winner).count(timings.size());
    for (const auto &[alternative, cost, measurements] : timings)
      out.text(alternative).number(cost).count(measurements);
  }
}

std::vector<Record> unpack_records(PacketReader &in) {
  std::vector<Record> records(in.count());
  for (auto &[problem, winner, timings] : records) {
    problem.tag = in.text();
    problem.coordinates.resize(in.count());
    for (double &coordinate : problem.coordinates)
      coordinate = in.number();
    winner = in.text();
    timings.resize(in.count());
    for (Timing &timing : timings)
      timing = {in.text(), in.number(), static_cast<std::uint32_t>(in.count())};
  }
  return records;
}

void pack_histories(PacketWriter &out, const std::vector<HistoryFile> &files) {
  out.count(files.size());
  for (const auto &[machine, subjects] : files) {
    out.text(machine).count(subjects.size());
    for (const auto &[id, version, records] : subjects)
      pack_records(out.text(id).text(version), records);
  }
}

std::vector<HistoryFile> unpack_histories(PacketReader &in) {
  std::vector<HistoryFile> files(in.count());
  for (auto &[machine, subjects] : files) {
    machine = in.text();
    subjects.resize(in.count());
    for (StoredSubject &subject : subjects)
      subject = {in.text(), in.text(), unpack_records(in)};
  }
  return files;
}

} // namespace apollo::runtime
