// Histories in packets.
#pragma once

#include "session/packet.hpp"
#include "store/history_file.hpp"

#include <vector>

namespace apollo::runtime {

void pack_records(PacketWriter &out, const std::vector<Record> &records);
std::vector<Record> unpack_records(PacketReader &in);

void pack_histories(PacketWriter &out, const std::vector<HistoryFile> &files);
std::vector<HistoryFile> unpack_histories(PacketReader &in);

} // namespace apollo::runtime
